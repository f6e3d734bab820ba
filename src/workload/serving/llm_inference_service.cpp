#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "admission/kserve/storage.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "workload/custom/parts.hpp"
#include "workload/kinds.hpp"
#include "workload/serving/kinds.hpp"
#include "workload/serving/templates.hpp"

namespace podfit::serving {
namespace {

/// One of the Deployments of an LLMInferenceService.
struct LlmWorkload {
  std::string role;
  Path at;  ///< From the spec to the mapping that has its `template` and `replicas`.
  std::string_view suffix;
  std::string_view component;
  std::string_view preset;  ///< The end of the name of the configuration that KServe starts from.
};

/// What scheduling and admission read of the presets that KServe ships.
Value shipped_preset(std::string_view preset) {
  const auto restricted = literal(R"({"name": "main", "securityContext": {"allowPrivilegeEscalation": false,
    "runAsNonRoot": true, "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}})");
  const auto running = [&](std::string_view fields) { return Value::array({united(restricted, literal(fields))}); };
  auto pod = Value::object({{"containers", running(R"({"image": "llm-d/llm-d-cuda:v0.9.0"})")}});
  auto spec = Value::object();
  if (preset == "scheduler") {
    spec = spec.with({"router", "scheduler", "template", "containers"},
                     running(R"({"image": "llm-d/llm-d-router-endpoint-picker:v0.10.0", "resources": {
                       "requests": {"cpu": "1", "memory": "2Gi"}, "limits": {"cpu": "6", "memory": "16Gi"}}})"));
  } else if (preset == "prefill-template") {
    spec = spec.with({"prefill", "template"}, pod);
  } else {
    if (preset == "decode-template") {
      pod = pod.with("initContainers", running(R"({"name": "llm-d-routing-sidecar", "restartPolicy": "Always",
                                                   "image": "llm-d/llm-d-router-disagg-sidecar:v0.10.0"})"));
    }
    spec = spec.with("template", pod);
  }
  return given_by(std::string(k_kserve_defaults), spec);
}

/// A spec that has a part in the result.
struct LlmLayer {
  std::string actor;
  Value spec;
  bool is_changed = false;
};

/// From the service's own namespace, or else from the one that KServe is installed in.
std::optional<LlmLayer> llm_config(const Applied& applied, std::string_view name) {
  const auto home = operator_config(applied.cluster, "inferenceservice-config")["metadata"]["namespace"].str();
  for (const auto& namespace_name : {applied.namespace_name().str(), home.empty() ? "kserve" : home}) {
    if (const auto found =
            applied.cluster.objects().find("LLMInferenceServiceConfig.serving.kserve.io", namespace_name, name))
      return LlmLayer{actor_of(found), given_by(actor_of(found), found["spec"]), is_from_change(found)};
  }
  return {};
}

/// Mappings merge, and those named `template` merge as pod specs.
Value overlaid_llm_spec(Value base, const Value& patch) {
  if (!base.is_object() || !patch.is_object()) return patch ? patch : base;
  for (const auto& [key, value] : patch.members())
    base = base.with(key, key == "template" ? overlaid_spec(base[key], value) : overlaid_llm_spec(base[key], value));
  return base;
}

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

workload::Part llm_part(const Applied& applied, const LlmWorkload& each, std::vector<LlmLayer> layers,
                        const KServeConfig& config) {
  const auto preset = llm_config(applied, fmt::format("kserve-config-llm-{}", each.preset));
  layers.insert(layers.begin(), preset.value_or(LlmLayer{std::string(k_kserve_defaults), shipped_preset(each.preset)}));
  Assembly assembly;
  Value spec;
  for (const auto& layer : layers) {
    spec = overlaid_llm_spec(spec, layer.spec);
    const auto& so_far = value_at(spec, each.at);
    assembly.step(layer.actor, with_llm_names(Value::object()
                                                  .with({"metadata", "labels"}, so_far["labels"])
                                                  .with({"metadata", "annotations"}, so_far["annotations"])
                                                  .with("spec", so_far["template"]),
                                              applied.object["metadata"]));
  }
  const auto selected =
      given_by("KServe", Value::object({{"app.kubernetes.io/component",
                                         Value::string(fmt::format("llminferenceservice-{}", each.component))},
                                        {"app.kubernetes.io/name", Value::string(applied.name())},
                                        {"app.kubernetes.io/part-of", Value::string("llminferenceservice")}}));
  auto pod = assembly.pod.with({"metadata", "labels"}, united(assembly.pod["metadata"]["labels"], selected));
  for (const auto* list : {"containers", "initContainers"})
    pod = pod.with({"spec", list}, each_changed(pod["spec"][list], without_templated_schemes));
  const bool is_scheduler = each.role == "scheduler";
  if (const auto& uri = spec["model"]["uri"]; uri && !is_scheduler && !spec["storageInitializer"]["enabled"].is_false())
    pod = pod.with("spec", with_model(pod["spec"], {.uri = uri, .container = "main"}, config));
  assembly.step("KServe", pod);

  const auto name = child_name(applied.name(), each.suffix);
  const auto live = applied.cluster.objects().find("Deployment", applied.namespace_name().text(), name);
  const auto& merged = value_at(spec, each.at);
  const bool is_off = applied.object["metadata"]["annotations"]["serving.kserve.io/stop"].text() == "true";
  const auto count = workload::count_or(merged["replicas"], workload::count_or(live["spec"]["replicas"], 1));
  auto deployment = deployment_of(name, pod, selected).with({"spec", "replicas"}, Value::integer(is_off ? 0 : count));
  if (is_scheduler) deployment = deployment.with({"spec", "strategy", "type"}, Value::string("Recreate"));
  for (const auto* field : {"maxSurge", "maxUnavailable"}) {
    if (const auto& value = merged["rolloutStrategy"][field])
      deployment = deployment.with({"spec", "strategy", "rollingUpdate", field}, value);
  }
  const auto at = Path{"spec"} / each.at;
  const bool inherits_change = config.is_changed() || std::ranges::any_of(layers, &LlmLayer::is_changed);
  return {.role = {each.role,
                   {at / Path{"template"}, at / Path{"labels"}, at / Path{"replicas"}},
                   {},
                   std::move(assembly.trail)},
          .object = deployment,
          .is_stale = inherits_change && live && differs_from_live(pod, template_of(live))};
}

workload::Expansion expand_llm_service(const Applied& applied) {
  const KServeConfig config(applied.cluster);
  if (const auto fault = config.fault(); !fault.empty()) return {.objections = {.unknowns = {fault}}};
  std::vector<LlmLayer> layers;
  for (const auto& reference : applied.spec()["baseRefs"].items()) {
    auto layer = llm_config(applied, reference["name"].text());
    if (!layer) {
      return {
          .objections = {.unknowns = {fmt::format("its pods come from the LLMInferenceServiceConfig {}, which is in "
                                                  "neither the change nor the snapshot",
                                                  quote(reference["name"].text()))}}};
    }
    layers.push_back(std::move(*layer));
  }
  layers.push_back({actor_of(applied.object), applied.spec()});
  Value spec;
  for (const auto& layer : layers) spec = overlaid_llm_spec(spec, layer.spec);

  workload::Expansion expansion;
  auto& unknowns = expansion.objections.unknowns;
  for (const auto& each : llm_workloads(spec)) {
    if (value_at(spec, each.at)["worker"]) {
      unknowns.push_back(fmt::format("its {} workload spans several nodes (worker), which is not modelled", each.role));
    } else if (auto part = llm_part(applied, each, layers, config); is_templated(template_of(part.object)["spec"])) {
      unknowns.push_back(
          fmt::format("its {} workload has a template expression that podfit does not evaluate", each.role));
    } else {
      expansion.parts.push_back(std::move(part));
    }
  }
  note_unmodelled_llm_parts(applied.object, spec, unknowns);
  return expansion;
}

}  // namespace
}  // namespace podfit::serving

namespace podfit::workload {

std::unique_ptr<Controller> llm_inference_service(const Applied& applied) {
  return controller_of_parts(applied, serving::expand_llm_service);
}

}  // namespace podfit::workload
