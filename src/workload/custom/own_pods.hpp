#pragma once

#include "workload/controller.hpp"

/// Operators that make pods themselves, with no built-in workload between.
namespace podfit::workload {

/// The pods of one template.
struct OwnPods {
  Role role;  ///< With its sample, its count and its live pods, finished ones too.
  /// If set, the pods are named after their index, which this label holds. One that has finished is not made again.
  std::string_view index_label = {};
  bool replaces_live_pods = false;        ///< All go before a new one comes.
  std::optional<std::int64_t> kept = {};  ///< How many it keeps, if that is not `role.desired`.
};

struct OwnPodsPlan {
  std::vector<OwnPods> groups = {};
  Objections objections = {};
  std::string strategy = {};
  bool is_gang = false;
};

std::unique_ptr<Controller> controller_of_own_pods(const Applied& applied, OwnPodsPlan plan);

/// For an operator that leaves running pods as they are: says so if their template has changed.
void note_unused_template(const Applied& applied, const Value& before, const Value& now, Role& role);

}  // namespace podfit::workload
