#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "analysis/guardrails/plan.hpp"
#include "analysis/guardrails/trials.hpp"

namespace podfit::guardrails {

/// What each group works with.
struct Planner {
  const Cluster& cluster;
  const SimulationSettings& settings;
  const Request& request;
  Inventory inventory;
  Trials& trials;
  Plan plan = {};
  std::string group = {};  ///< The one in hand.

  void note_present(std::string subject, std::string reason);
  void leave_out(std::string subject, std::string reason);
  /// False, and the guardrail is left out with the reason, if the trial fails.
  bool passes(const std::string& subject, const Trial& trial);
  /// Adds an object in a file of its own, so that a later run that no longer makes it cannot write over it.
  void add(const Value& object, std::string why);
  /// Tries an object, and adds it if it passes.
  void propose(const Value& object, std::string why, Trial trial = {});
  void add_commands(std::vector<std::string> commands, std::string why);

  /// Whether the request covers the namespace, and it is not being deleted.
  bool is_wanted(const std::string& name, const Home& home) const;
  /// Leaves `subject` out, unless the namespace is a user's and all is known of it that the guardrail depends on.
  bool may_guard(const std::string& name, const std::string& subject, std::string_view kind);
  /// Leaves `subject` out, unless these kinds and the workloads could be listed. With no namespace: everywhere.
  bool sees(const std::string& subject, std::initializer_list<std::string_view> kinds, std::string_view name = {});
  /// `wanted`, with a number after it if an object that applying would overwrite has that name.
  std::string free_name(std::string_view kind, std::string_view namespace_name, std::string_view wanted) const;
};

/// With no namespace, it is cluster-scoped.
Value new_object(std::string_view api_version, std::string_view kind, std::string_view namespace_name,
                 std::string_view name, Value spec);
/// For JSON that the program itself holds.
Value constant(std::string_view json);

void plan_budgets(Planner& planner);
void plan_limit_ranges(Planner& planner);
void plan_pod_security(Planner& planner);
void plan_policies(Planner& planner);
void plan_quotas(Planner& planner);
void plan_taints(Planner& planner);
void plan_tolerations(Planner& planner);
/// The taints as they are now, each with who tolerates it.
void tabulate_taints(Planner& planner);

/// The taint that keeps pods which need no GPU off this node.
Taint gpu_taint_of(const Node& node, const GpuSettings& settings);

}  // namespace podfit::guardrails
