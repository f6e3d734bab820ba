#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "workload/kinds.hpp"
#include "workload/serving/component.hpp"
#include "workload/serving/kinds.hpp"
#include "workload/serving/revisions.hpp"

namespace podfit::serving {
namespace {

std::string deployment_mode(const Value& service, const KServeConfig& config) {
  for (const auto& said : {service["status"]["deploymentMode"], service["metadata"]["annotations"][k_mode_annotation],
                           config.section("deploy")["defaultDeploymentMode"]}) {
    const auto mode = current_mode_name(said.text());
    if (mode == "Standard" || mode == "Knative" || mode == "ModelMesh") return std::string(mode);
  }
  return "Knative";
}

bool is_stopped(const Value& service) {
  return service["metadata"]["annotations"]["serving.kserve.io/stop"].text() == "true";
}

/// Why none of its pods can be foreseen; empty if they can.
std::string unmodelled_form(const Value& service, std::string_view mode) {
  if (service["apiVersion"].text() != "serving.kserve.io/v1beta1")
    return "only v1beta1 of an InferenceService is modelled";
  if (mode == "ModelMesh") return "ModelMesh loads its model into shared pods, which are not modelled";
  if (service["spec"]["predictor"]["workerSpec"]) return "a predictor on several nodes (workerSpec) is not modelled";
  return {};
}

Value with_readiness_probe(const Value& container) {
  const auto name = container["name"].text();
  if (container["readinessProbe"] || (name != k_model_container && name != k_transformer_container)) return container;
  const auto port = Value::integer(container["ports"].at(0)["containerPort"].integer_or(8080));
  return container.with("readinessProbe",
                        given_by(std::string(k_kserve_defaults), Value::object().with({"tcpSocket", "port"}, port)));
}

Value rollout_strategy(const Value& written, const KServeConfig& config) {
  if (written["deploymentStrategy"]) return written["deploymentStrategy"];
  const auto deploy = config.section("deploy");
  auto rolling = literal(R"({"maxSurge": "25%", "maxUnavailable": "25%"})");
  for (const auto* field : {"maxSurge", "maxUnavailable"}) {
    const auto& configured = deploy["deploymentRolloutStrategy"]["defaultRollout"][field];
    if (configured.text().ends_with('%') && current_mode_name(deploy["defaultDeploymentMode"].text()) == "Standard")
      rolling = rolling.with(field, configured);
  }
  return Value::object({{"type", Value::string("RollingUpdate")}, {"rollingUpdate", rolling}});
}

/// Standard mode: a Deployment, whose count an autoscaler owns once it is there.
workload::Part standard_part(const Applied& applied, const std::string& key, Component component,
                             const KServeConfig& config) {
  const auto& written = applied.spec()[key];
  const auto selected =
      Value::object({{"app", given_by(std::string(k_kserve_defaults), Value::string("isvc." + component.name))}});
  auto pod = component.assembly.pod;
  pod = pod.with({"metadata", "labels", "app"}, selected["app"])
            .with({"spec", "containers"}, each_changed(pod["spec"]["containers"], with_readiness_probe));
  component.assembly.trail.layers.back().after = pod;
  Role role{key, std::move(component.site), {}, std::move(component.assembly.trail)};

  const auto live = applied.cluster.objects().find("Deployment", applied.namespace_name().text(), component.name);
  const auto autoscaler = pod["metadata"]["annotations"]["serving.kserve.io/autoscalerClass"].text();
  auto count = workload::count_or(live["spec"]["replicas"], 1);
  if (autoscaler == "none") {
    count = workload::count_or(written["minReplicas"], 1);
  } else if (autoscaler != "external") {
    const auto least = std::max<std::int64_t>(workload::count_or(written["minReplicas"], 1), 1);
    const auto most = workload::count_or(written["maxReplicas"], 0);
    count = std::clamp(count, least, std::max(least, most));
    if (most > 0) role.most = written["maxReplicas"];
  }
  const auto deployment = deployment_of(component.name, pod, selected)
                              .with({"spec", "replicas"}, Value::integer(is_stopped(applied.object) ? 0 : count))
                              .with({"spec", "strategy"}, rollout_strategy(written, config));
  return {.role = std::move(role),
          .object = deployment,
          .is_stale = component.inherits_change && live && differs_from_live(pod, template_of(live))};
}

/// The template of the Knative Service that KServe writes for a component.
Value knative_template(Value pod, const Value& written) {
  const auto annotate = [&](std::string_view key, const Value& value) {
    if (!value) return;
    pod = pod.with({"metadata", "annotations", "autoscaling.knative.dev/" + std::string(key)},
                   given_by(std::string(k_kserve_defaults), value.with_scalar(Value::Type::String, value.str())));
  };
  annotate("min-scale", written["minReplicas"] ? written["minReplicas"] : Value::integer(1));
  if (written["maxReplicas"].integer_or(0) != 0) annotate("max-scale", written["maxReplicas"]);
  annotate("target", written["scaleTarget"]);
  annotate("metric", written["scaleMetric"]);
  return pod;
}

bool asks_for_same_revision(const Applied& applied, const std::string& key, const Value& made,
                            const KServeConfig& config) {
  const auto& old = applied.old["spec"][key];
  Objections ignored;
  const auto before = old ? assemble_component(applied.cluster, applied.old, key, config, ignored) : std::nullopt;
  const auto& written = applied.spec()[key];
  return before && old["timeout"] == written["timeout"] &&
         old["containerConcurrency"] == written["containerConcurrency"] &&
         are_same_pods(knative_template(before->assembly.pod, old), made);
}

/// Knative mode: a Knative Service. A canary keeps the revision that was last rolled out.
workload::Part knative_part(const Applied& applied, const std::string& key, Component component,
                            const KServeConfig& config, Objections& objections) {
  const auto& written = applied.spec()[key];
  const KnativeConfig knative(applied.cluster);
  const auto made = knative_template(component.assembly.pod, written);
  component.assembly.trail.layers.back().after = made;
  RevisionRequest request{.service = component.name,
                          .revision_template = with_revision_defaults(made, knative),
                          .is_as_before = asks_for_same_revision(applied, key, made, config),
                          .is_stopped = is_stopped(applied.object)};
  const auto newest = newest_revision(applied.cluster, applied.namespace_name(), component.name);
  // The Knative Service still has the tags that its revisions have resolved.
  auto live =
      applied.cluster.objects().find("Service.serving.knative.dev", applied.namespace_name().text(), component.name);
  if (!live) live = newest.deployment;
  if (component.inherits_change && live && differs_from_live(request.revision_template, template_of(live)))
    request.is_as_before = false;
  if (written["canaryTrafficPercent"].integer_or(100) < 100 && !request.is_stopped) {
    const auto& rolled_out = applied.object["status"]["components"][key]["latestRolledoutRevision"];
    request.routed.push_back(rolled_out ? rolled_out.str() : newest.name);
  }
  if (auto refusal = disabled_fields(made, knative); refusal && !request.is_as_before) {
    refusal->malformed = false;
    objections.refusals.push_back(std::move(*refusal));
  }
  return revisions_part(applied, {key, std::move(component.site), {}, std::move(component.assembly.trail)}, request,
                        knative);
}

workload::Expansion expand_inference_service(const Applied& applied) {
  const KServeConfig config(applied.cluster);
  const auto mode = deployment_mode(applied.object, config);
  for (const auto& reason : {unmodelled_form(applied.object, mode), config.fault()}) {
    if (!reason.empty()) return {.objections = {.unknowns = {reason}}};
  }
  workload::Expansion expansion;
  auto& objections = expansion.objections;
  if (!applied.spec()["canary"].empty()) objections.unknowns.emplace_back("the pods of spec.canary are not modelled");
  for (const std::string key : {"predictor", "transformer", "explainer"}) {
    if (!applied.spec()[key]) continue;
    auto component = assemble_component(applied.cluster, applied.object, key, config, objections);
    if (!component) continue;
    expansion.parts.push_back(mode == "Standard"
                                  ? standard_part(applied, key, std::move(*component), config)
                                  : knative_part(applied, key, std::move(*component), config, objections));
  }
  return expansion;
}

}  // namespace
}  // namespace podfit::serving

namespace podfit::workload {

std::unique_ptr<Controller> inference_service(const Applied& applied) {
  return controller_of_parts(applied, serving::expand_inference_service);
}

}  // namespace podfit::workload
