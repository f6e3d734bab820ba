#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "admission/kserve/storage.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "workload/custom/operators.hpp"
#include "workload/custom/parts.hpp"
#include "workload/kinds.hpp"
#include "workload/serving/kinds.hpp"
#include "workload/serving/llm_config.hpp"
#include "workload/serving/templates.hpp"

namespace podfit::serving {
namespace {

/// One of the Deployments or LeaderWorkerSets of an LLMInferenceService.
struct LlmWorkload {
  std::string role;
  Path at;  ///< From the spec to the mapping that has its `template` and `replicas`.
  std::string_view suffix;
  std::string component;
  std::string preset;  ///< The end of the name of the configuration that KServe starts from.
};

std::vector<LlmWorkload> llm_workloads(const Value& spec) {
  const bool is_split = static_cast<bool>(spec["prefill"]);
  std::vector<LlmWorkload> all{
      {is_split ? "decode" : "main", {}, "-kserve", "workload", is_split ? "decode-template" : "template"}};
  if (is_split) all.push_back({"prefill", {"prefill"}, "-kserve-prefill", "workload-prefill", "prefill-template"});
  if (const auto& scheduler = spec["router"]["scheduler"]; scheduler && !scheduler["pool"]["ref"])
    all.push_back({"scheduler", {"router", "scheduler"}, "-kserve-router-scheduler", "router-scheduler", "scheduler"});
  return all;
}

void note_unmodelled_llm_parts(const Value& service, const Value& spec, std::vector<std::string>& unknowns) {
  const auto& scheduler = spec["router"]["scheduler"];
  const auto plugins = scheduler["config"] ? to_json(scheduler["config"]) : std::string();
  const auto mentions = [&](std::string_view plugin) { return plugins.find(plugin) != k_nowhere; };
  if (scheduler["tokenizer"] ||
      std::ranges::any_of(std::array{"token-producer", "precise-prefix-cache", "predicted-latency"}, mentions))
    unknowns.emplace_back("the tokenizer or latency predictor that its scheduler calls for is not modelled");
  if (spec["scaling"] || spec["prefill"]["scaling"]) unknowns.emplace_back("its autoscaling (scaling) is not modelled");
  if (spec["kvCacheOffloading"]["secondary"] || spec["prefill"]["kvCacheOffloading"]["secondary"])
    unknowns.emplace_back("the volumes of its kvCacheOffloading are not modelled");
  if (spec["model"]["lora"]) unknowns.emplace_back("the storage of its LoRA adapters is not modelled");
  if (service["metadata"]["annotations"]["serving.kserve.io/exp-dra-device-class"])
    unknowns.emplace_back("KServe gives its pods device claims, which are not modelled");
}

Value with_llm_names(const Value& pod, const Value& metadata) {
  return with_placeholders(pod, [&](std::string_view expression) {
    constexpr std::string_view k_child = "ChildName .ObjectMeta.Name `";
    if (expression == ".ObjectMeta.Name") return metadata["name"];
    if (expression == ".ObjectMeta.Namespace") return metadata["namespace"];
    if (!expression.starts_with(k_child) || expression.size() > k_child.size() + 40) return Value();
    return Value::string(child_name(metadata["name"].text(), split(expression, '`')[1]));
  });
}

/// Presets are Go templates. A probe's scheme hangs on KServe's TLS setting, and has no bearing on scheduling.
Value without_templated_schemes(Value container) {
  for (const auto* probe : {"readinessProbe", "livenessProbe", "startupProbe"}) {
    if (container[probe]["httpGet"]["scheme"].text().starts_with("{{"))
      container = container.with({probe, "httpGet", "scheme"}, Value());
  }
  return container;
}

/// Whether a template expression is left anywhere but in a container's command line and environment.
bool is_templated(const Value& value) {
  const auto matters = [](const Member& member) {
    return member.key != "command" && member.key != "args" && member.key != "env" && is_templated(member.value);
  };
  return value.text().find("{{") != k_nowhere || std::ranges::any_of(value.items(), is_templated) ||
         std::ranges::any_of(value.members(), matters);
}

bool has_templated_pod(const Value& workload) {
  const auto& group = workload["spec"]["leaderWorkerTemplate"];
  return std::ranges::any_of(std::array{template_of(workload), group["leaderTemplate"], group["workerTemplate"]},
                             [](const Value& pod) { return is_templated(pod["spec"]); });
}

/// A service with the configurations that it names.
struct LlmService {
  Applied applied;
  std::vector<LlmLayer> layers = {};
  Value spec = {};
  std::string fault = {};  ///< Why its pods cannot be foreseen.

  static LlmService of(const Applied& applied) {
    LlmService service{applied};
    for (const auto& reference : applied.spec()["baseRefs"].items()) {
      auto layer = llm_config(applied, reference["name"].text());
      if (!layer) {
        service.fault = fmt::format(
            "its pods come from the LLMInferenceServiceConfig {}, which is in neither the change nor the snapshot",
            quote(reference["name"].text()));
        return service;
      }
      service.layers.push_back(std::move(*layer));
    }
    service.layers.push_back({actor_of(applied.object), applied.spec()});
    for (const auto& layer : service.layers) service.spec = overlaid_llm_spec(service.spec, layer.spec);
    return service;
  }

  /// The count that is written, or else the one that the live workload has.
  Value replicas(const Value& merged, const Value& live) const {
    if (applied.object["metadata"]["annotations"]["serving.kserve.io/stop"].text() == "true") return Value::integer(0);
    return Value::integer(workload::count_or(merged["replicas"], workload::count_or(live["spec"]["replicas"], 1)));
  }
};

/// One pod template of a workload.
struct LlmPod {
  Role role;
  Value pod;
  Value merged;  ///< The workload's part of the spec, with its preset under it.
  Value selected;
  bool inherits_change = false;
};

/// `field` is `template` or `worker`.
LlmPod llm_pod(const LlmService& service, const LlmWorkload& each, const std::string& field,
               const KServeConfig& config) {
  const auto& applied = service.applied;
  auto layers = service.layers;
  const auto preset = llm_config(applied, "kserve-config-llm-" + each.preset);
  layers.insert(layers.begin(), preset.value_or(LlmLayer{std::string(k_kserve_defaults), shipped_preset(each.preset)}));
  Assembly assembly;
  Value spec;
  for (const auto& layer : layers) {
    spec = overlaid_llm_spec(spec, layer.spec);
    const auto& so_far = value_at(spec, each.at);
    assembly.step(layer.actor, with_llm_names(Value::object()
                                                  .with({"metadata", "labels"}, so_far["labels"])
                                                  .with({"metadata", "annotations"}, so_far["annotations"])
                                                  .with("spec", so_far[field]),
                                              applied.object["metadata"]));
  }
  const auto selected = given_by(
      "KServe", Value::object({{"app.kubernetes.io/component", Value::string("llminferenceservice-" + each.component)},
                               {"app.kubernetes.io/name", Value::string(applied.name())},
                               {"app.kubernetes.io/part-of", Value::string("llminferenceservice")}}));
  auto pod = assembly.pod.with({"metadata", "labels"}, united(assembly.pod["metadata"]["labels"], selected));
  for (const auto* list : {"containers", "initContainers"})
    pod = pod.with({"spec", list}, each_changed(pod["spec"][list], without_templated_schemes));
  const auto& uri = spec["model"]["uri"];
  if (uri && each.role != "scheduler" && !spec["storageInitializer"]["enabled"].is_false())
    pod = pod.with("spec", with_model(pod["spec"], {.uri = uri, .container = "main"}, config));
  assembly.step("KServe", pod);
  const auto at = Path{"spec"} / each.at;
  return {{each.role, {at / Path{field}, at / Path{"labels"}, at / Path{"replicas"}}, {}, std::move(assembly.trail)},
          pod,
          value_at(spec, each.at),
          selected,
          config.is_changed() || std::ranges::any_of(layers, &LlmLayer::is_changed)};
}

Value with_rollout_bounds(Value workload, const Path& at, const Value& merged) {
  for (const auto* field : {"maxSurge", "maxUnavailable"}) {
    const Edit edit{Edit::Kind::Set, at / Path{field}, merged["rolloutStrategy"][field]};
    if (edit.value) workload = apply_edits(workload, {&edit, 1});
  }
  return workload;
}

workload::Part single_node_part(const LlmService& service, const LlmWorkload& each, const KServeConfig& config) {
  const auto& applied = service.applied;
  auto made = llm_pod(service, each, "template", config);
  const auto name = child_name(applied.name(), each.suffix);
  const auto live = applied.cluster.objects().find("Deployment", applied.namespace_name().text(), name);
  auto deployment =
      deployment_of(name, made.pod, made.selected).with({"spec", "replicas"}, service.replicas(made.merged, live));
  if (each.role == "scheduler") deployment = deployment.with({"spec", "strategy", "type"}, Value::string("Recreate"));
  return {.role = std::move(made.role),
          .object = with_rollout_bounds(deployment, {"spec", "strategy", "rollingUpdate"}, made.merged),
          .is_stale = made.inherits_change && live && differs_from_live(made.pod, template_of(live))};
}

bool is_data_parallel(const Value& merged) {
  return merged["parallelism"]["data"].integer_or(0) > 0 || merged["parallelism"]["dataLocal"].integer_or(0) > 0;
}

/// The LeaderWorkerSet of a workload that has a `worker`.
struct LlmGroups {
  Value set;
  Value live;
  std::vector<Role> roles = {};
  bool is_stale = false;

  static LlmGroups of(const LlmService& service, LlmWorkload each, const KServeConfig& config) {
    const auto& applied = service.applied;
    const auto role = each.role;
    const std::string stage = role == "prefill" ? "-prefill" : "";
    const auto name = child_name(applied.name(), "-kserve-mn" + stage);
    LlmGroups groups{literal(R"({"apiVersion": "leaderworkerset.x-k8s.io/v1", "kind": "LeaderWorkerSet"})")
                         .with({"metadata", "name"}, Value::string(name))
                         .with({"metadata", "namespace"}, applied.object["metadata"]["namespace"]),
                     applied.cluster.objects().find("LeaderWorkerSet.leaderworkerset.x-k8s.io",
                                                    applied.namespace_name().text(), name)};
    each.preset = (role == "main" ? "" : role + '-') + "worker-data-parallel";
    Value merged;
    for (const std::string member : {"leader", "worker"}) {
      each.role = role == "main" ? member : fmt::format("{} {}", role, member);
      each.component = fmt::format("workload-{}{}", member, stage);
      auto made = llm_pod(service, each, member == "leader" ? "template" : "worker", config);
      const auto& running = groups.live["spec"]["leaderWorkerTemplate"][member + "Template"];
      groups.is_stale = groups.is_stale || (made.inherits_change && running && differs_from_live(made.pod, running));
      groups.set = groups.set.with({"spec", "leaderWorkerTemplate", member + "Template"}, made.pod);
      groups.roles.push_back(std::move(made.role));
      merged = made.merged;
    }
    const auto ranks = [&](const char* field) {
      return std::max<std::int64_t>(merged["parallelism"][field].integer_or(1), 1);
    };
    groups.set =
        with_rollout_bounds(groups.set, {"spec", "rolloutStrategy", "rollingUpdateConfiguration"}, merged)
            .with({"spec", "replicas"}, service.replicas(merged, groups.live))
            .with({"spec", "leaderWorkerTemplate", "size"}, Value::integer(ranks("data") / ranks("dataLocal")));
    return groups;
  }
};

/// `before` is the live service. What KServe has written has more in it than a model does, so the models are compared.
workload::Part multi_node_part(const LlmService& service, const LlmService& before, const LlmWorkload& each,
                               const KServeConfig& config) {
  auto groups = LlmGroups::of(service, each, config);
  auto old = groups.live;
  for (const auto& earlier : llm_workloads(before.spec)) {
    if (earlier.at == each.at && !groups.is_stale && value_at(before.spec, each.at)["worker"])
      old = LlmGroups::of(before, earlier, config).set;
  }
  return {.role = {},
          .object = groups.set,
          .controller = workload::leader_worker_set({service.applied.cluster, groups.set, old}),
          .inner_roles = std::move(groups.roles),
          .owner_label = "leaderworkerset.sigs.k8s.io/name"};
}

workload::Expansion expand_llm_service(const Applied& applied) {
  const KServeConfig config(applied.cluster);
  const auto service = LlmService::of(applied);
  for (const auto& fault : {config.fault(), service.fault}) {
    if (!fault.empty()) return {.objections = {.unknowns = {fault}}};
  }
  const auto before = LlmService::of({applied.cluster, applied.old, applied.old});
  workload::Expansion expansion;
  auto& unknowns = expansion.objections.unknowns;
  for (const auto& each : llm_workloads(service.spec)) {
    const auto state = [&](std::string_view what) {
      unknowns.push_back(fmt::format("its {} workload {}", each.role, what));
    };
    const auto& merged = value_at(service.spec, each.at);
    const auto& earlier = value_at(before.spec, each.at);
    if (earlier && !earlier["worker"] != !merged["worker"]) {
      state("gains or loses its worker, and the move between a Deployment and a LeaderWorkerSet is not modelled");
    } else if (merged["worker"] && !is_data_parallel(merged)) {
      state("has a worker without parallelism.data, which is not modelled");
    } else if (auto part = merged["worker"] ? multi_node_part(service, before, each, config)
                                            : single_node_part(service, each, config);
               has_templated_pod(part.object)) {
      state("has a template expression that podfit does not evaluate");
    } else {
      expansion.parts.push_back(std::move(part));
    }
  }
  note_unmodelled_llm_parts(applied.object, service.spec, unknowns);
  return expansion;
}

}  // namespace
}  // namespace podfit::serving

namespace podfit::workload {

std::unique_ptr<Controller> llm_inference_service(const Applied& applied) {
  return controller_of_parts(applied, serving::expand_llm_service);
}

}  // namespace podfit::workload
