#include "model/tolerations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/gpu/guards.hpp"
#include "analysis/gpu/scheme.hpp"
#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/validation/formats.hpp"

namespace podfit::guardrails {
namespace {

constexpr std::string_view k_kyverno_kind = "ClusterPolicy.kyverno.io";
constexpr std::string_view k_toleration_policy = "podfit-gpu-tolerations";

/// The resources of the GPU nodes that have their vendor's taint, or none yet. Any other taint reserves a node for
/// somebody, and is not for every GPU pod to tolerate.
std::map<Taint, std::set<std::string>> resources_by_taint(const Cluster& cluster) {
  std::map<Taint, std::set<std::string>> found;
  for (const auto& node : cluster.nodes()) {
    const auto sharing = gpu::sharing_of(node, cluster.gpu_settings());
    if (!sharing) continue;
    const auto taint = gpu_taint_of(node, cluster.gpu_settings());
    if (std::ranges::any_of(node.taints, gpu::keeps_pods_off) &&
        std::ranges::count(node.taints, taint.key, &Taint::key) == 0)
      continue;
    std::vector<std::string> names = {sharing->memory_resource};
    for (const auto& group : sharing->groups) names.push_back(group.resource);
    if (sharing->scheme == gpu::Scheme::Hami) names.emplace_back("nvidia.com/gpu");
    if (sharing->scheme == gpu::Scheme::Volcano) names.emplace_back("volcano.sh/vgpu-number");
    for (auto& name : names) {
      if (validation::qualified_name(name).empty()) found[taint].insert(std::move(name));
    }
  }
  return found;
}

/// Whether admission gives the toleration to a pod that asks for the resource and for nothing else.
bool is_given(const Taint& taint, const std::string& resource, const Planner& planner) {
  const auto container =
      constant(R"({"name": "probe", "image": "probe"})").with({"resources", "limits", resource}, Value::string("1"));
  const auto pod =
      new_object("v1", "Pod", "default", "probe", Value::object({{"containers", Value::array({container})}}));
  const auto admitted = admit_pod(with_defaults(pod), planner.cluster, planner.settings).object;
  return tolerates(Toleration::decode_all(admitted["spec"]["tolerations"]), taint);
}

bool has_kyverno(const Cluster& cluster) {
  const auto is_its = [](const Value& each) { return each["metadata"]["name"].text().starts_with("kyverno-"); };
  return !cluster.objects().list(k_kyverno_kind).empty() ||
         std::ranges::any_of(cluster.objects().list("MutatingWebhookConfiguration"), is_its);
}

/// The second condition keeps the toleration from being added twice when the API server calls Kyverno again.
Value toleration_rule(const Taint& taint, const std::set<std::string>& resources) {
  std::vector<std::string> quoted;
  quoted.reserve(resources.size());
  for (const auto& resource : resources) quoted.push_back(quote(resource));
  const auto count = [](const std::string& list, const char* comparison) {
    return Value::object({{"key", Value::string("{{ length(" + list + ") }}")},
                          {"operator", Value::string(comparison)},
                          {"value", Value::integer(0)}});
  };
  const auto conditions = Value::array(
      {count(fmt::format("request.object.spec.[containers, initContainers][].resources.limits.[{}][] | [?@ != '0']",
                         join(quoted, ", ")),
             "GreaterThan"),
       count(fmt::format("request.object.spec.tolerations[?key == '{}' && operator == 'Exists' && effect == "
                         "'NoSchedule'] || `[]`",
                         taint.key.text()),
             "Equals")});
  const auto patch = constant(R"({"op": "add", "path": "/spec/tolerations/-"})")
                         .with("value", exists_toleration(taint.key.text(), "NoSchedule"));
  auto name = "tolerate-" + taint.key.str();
  std::ranges::replace_if(name, [](char c) { return c == '.' || c == '/'; }, '-');
  return Value::object(
             {{"name", Value::string(name)},
              {"match", constant(R"({"any": [{"resources": {"kinds": ["Pod"], "operations": ["CREATE"]}}]})")}})
      .with({"preconditions", "all"}, conditions)
      .with({"mutate", "patchesJson6902"}, Value::string(to_json(Value::array({patch}))));
}

}  // namespace

void plan_tolerations(Planner& planner) {
  const auto& cluster = planner.cluster;
  const auto by_taint = resources_by_taint(cluster);
  if (by_taint.empty()) return;
  const auto subject = fmt::format("ClusterPolicy {}", k_toleration_policy);
  if (cluster.objects().find(k_kyverno_kind, {}, k_toleration_policy))
    return planner.note_present(subject, "the cluster has it");
  auto rules = Value::array();
  for (const auto& entry : by_taint) {
    const auto is_done = [&](const std::string& resource) { return is_given(entry.first, resource, planner); };
    if (!std::ranges::all_of(entry.second, is_done)) rules = rules.appended(toleration_rule(entry.first, entry.second));
  }
  if (rules.empty()) return planner.note_present(subject, "admission already gives GPU pods the toleration");
  if (!planner.sees(subject, {k_kyverno_kind})) return;

  // With `Ignore`, pods can still be made while Kyverno is down.
  const auto policy = new_object("kyverno.io/v1", "ClusterPolicy", {}, k_toleration_policy,
                                 constant(R"({"background": false, "failurePolicy": "Ignore"})").with("rules", rules));
  const std::string why = "Has Kyverno give each pod that asks for a GPU the toleration for the GPU nodes' taint.";
  if (!has_kyverno(cluster)) {
    // It is not tried either, so that no taint counts on it.
    if (planner.request.names_groups) return planner.add(policy, why + " Install Kyverno first.");
    return planner.leave_out(subject, "the cluster shows no Kyverno; --only tolerations makes it anyway");
  }
  Trial trial;
  for (auto& [name, home] : planner.inventory.homes) {
    for (auto& workload : home.workloads) {
      if (planner.inventory.uses_gpus(workload)) trial.admitted.push_back(&workload);
    }
  }
  planner.propose(policy, why, std::move(trial));
}

}  // namespace podfit::guardrails
