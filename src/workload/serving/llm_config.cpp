#include "workload/serving/llm_config.hpp"

#include "admission/kserve/config.hpp"
#include "admission/kserve/inheritance.hpp"

namespace podfit::serving {

Value shipped_preset(std::string_view preset) {
  const auto restricted = literal(R"({"name": "main", "securityContext": {"allowPrivilegeEscalation": false,
    "runAsNonRoot": true, "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}})");
  const auto running = [&](std::string_view fields) { return united(restricted, literal(fields)); };
  const auto pod_with = [](const Value& container) {
    return Value::object({{"containers", Value::array({container})}});
  };
  auto server = running(R"({"image": "llm-d/llm-d-cuda:v0.9.0"})");
  auto spec = Value::object();
  if (preset.ends_with("data-parallel")) {
    server =
        server.with({"securityContext", "capabilities", "add"}, literal(R"(["IPC_LOCK", "SYS_RAWIO", "NET_RAW"])"));
    spec = spec.with("worker", pod_with(server));
  }
  spec = spec.with("template", pod_with(server));
  if (preset == "scheduler") {
    spec =
        Value::object().with({"router", "scheduler", "template"},
                             pod_with(running(R"({"image": "llm-d/llm-d-router-endpoint-picker:v0.10.0", "resources": {
                       "requests": {"cpu": "1", "memory": "2Gi"}, "limits": {"cpu": "6", "memory": "16Gi"}}})")));
  } else if (preset.starts_with("prefill-")) {
    spec = Value::object({{"prefill", spec}});
  } else if (preset.starts_with("decode-")) {
    const auto sidecar = running(R"({"name": "llm-d-routing-sidecar", "restartPolicy": "Always",
                                     "image": "llm-d/llm-d-router-disagg-sidecar:v0.10.0"})");
    spec = spec.with({"template", "initContainers"}, Value::array({sidecar}));
  }
  return given_by(std::string(k_kserve_defaults), spec);
}

std::optional<LlmLayer> llm_config(const Applied& applied, std::string_view name) {
  const auto home = operator_config(applied.cluster, "inferenceservice-config")["metadata"]["namespace"].str();
  for (const auto& namespace_name : {applied.namespace_name().str(), home.empty() ? "kserve" : home}) {
    if (const auto found =
            applied.cluster.objects().find("LLMInferenceServiceConfig.serving.kserve.io", namespace_name, name))
      return LlmLayer{actor_of(found), given_by(actor_of(found), found["spec"]), is_from_change(found)};
  }
  return {};
}

Value overlaid_llm_spec(Value base, const Value& patch) {
  if (!base.is_object() || !patch.is_object()) return patch ? patch : base;
  for (const auto& [key, value] : patch.members())
    base = base.with(key, key == "template" || key == "worker" ? overlaid_spec(base[key], value)
                                                               : overlaid_llm_spec(base[key], value));
  return base;
}

}  // namespace podfit::serving
