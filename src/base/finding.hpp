#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/span.hpp"

namespace podfit {

enum class Severity { Note, Warning, Error };

constexpr std::string_view to_string(Severity severity) {
  return severity == Severity::Error ? "error" : (severity == Severity::Warning ? "warning" : "note");
}

struct ObjectName {
  std::string api_version;
  std::string kind;
  std::string namespace_name;  ///< Empty for a cluster-scoped object.
  std::string name;

  bool operator==(const ObjectName&) const = default;
  /// `Deployment ml/classifier`.
  std::string str() const { return kind + ' ' + (namespace_name.empty() ? "" : namespace_name + '/') + name; }
};

/// A place in a user's file, and what to say beside it.
struct Label {
  Span span = {};
  std::string text = {};
};

/// One paragraph under a finding: a sentence, and rows indented below it.
struct Detail {
  struct Row {
    std::string subject;
    std::string text;
  };
  std::string text = {};
  std::vector<Row> rows = {};
};

/// An edit that is offered for a finding.
struct Fix {
  std::string title = {};
  bool safe = false;
  bool verified = false;    ///< The workload ran with it in a simulation.
  std::string result = {};  ///< What that simulation showed.
  std::string risk = {};    ///< Of one that is not safe.
  std::string diff = {};
  bool is_masked = false;     ///< A line that `diff` changes has a secret blotted out, so it must not be applied.
  std::string obstacle = {};  ///< Why it cannot be spliced into its file, if it cannot.
  std::vector<std::string> commands = {};  ///< What it needs outside the user's files.
  std::string manifest = {};               ///< Objects to create there.
  std::string patch = {};                  ///< What to add by hand to the source of a rendered object.
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  std::string message = {};
  std::optional<ObjectName> object = {};
  std::vector<Label> labels = {};  ///< The first is the line to edit.
  std::vector<Detail> details = {};
  std::string kubernetes_message = {};  ///< What Kubernetes itself will say, if anything.
  std::string help = {};                ///< Advice that was not simulated.
  std::vector<Fix> fixes = {};
  std::optional<std::size_t> slot = {};  ///< Its object's place in the change.
  std::string key = {};                  ///< Tells apart one rule's findings on one object.
  std::optional<std::size_t> cure = {};  ///< The place of its edit among the result's cures.
  std::string target = {};               ///< Empty unless the run has several.
};

}  // namespace podfit
