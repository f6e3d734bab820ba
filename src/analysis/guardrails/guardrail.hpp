#pragma once

#include <string>
#include <vector>

#include "base/finding.hpp"
#include "document/value.hpp"

/// Manifests that would have prevented an incident, fitted to one cluster.
namespace podfit::guardrails {

/// One document to commit.
struct Guardrail {
  std::string group;  ///< As `--only` names it.
  std::string file;   ///< Its name under `--out`. Several may share one.
  std::string why;    ///< Sentences, for the comment above it.
  Value document;
  bool is_object = true;                   ///< False for what kubectl cannot apply, such as a plain rule file.
  std::vector<std::string> commands = {};  ///< To run by hand. With these, the document may be missing.
};

/// One that is not made, because the cluster has it already or because it would break a running workload.
struct Omission {
  std::string group;
  std::string subject;
  std::string reason;
  bool is_present = false;
};

struct Table {
  std::string title;
  std::vector<std::vector<std::string>> rows;  ///< The first is the header.
};

/// What one group, or all of them, come to.
struct Plan {
  std::vector<Guardrail> guardrails = {};
  std::vector<Omission> omissions = {};
  std::vector<Finding> findings = {};
  std::vector<Table> tables = {};
  Value extra = {};  ///< More members for the JSON report.
};

}  // namespace podfit::guardrails
