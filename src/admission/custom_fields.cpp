#include "admission/custom_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>

#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

/// Paths below `spec`, each with its type. `[]` stands for each item of a list, and `*` for each member of a mapping.
struct CustomFields {
  std::string_view kind;
  std::string_view under;
  std::string_view fields;
};

constexpr std::string_view k_component_types =
    "minReplicas:integer maxReplicas:integer canaryTrafficPercent:integer containers.[]:object storageUris.[]:object "
    "labels.*:string annotations.*:string model.runtime:string model.storageUri:string model.modelFormat.name:string";
constexpr std::string_view k_llm_workload_types =
    "replicas:integer template.containers.[]:object worker.containers.[]:object parallelism.data:integer "
    "parallelism.dataLocal:integer";

constexpr CustomFields k_custom_fields[] = {
    {"InferenceService.serving.kserve.io", "predictor.", k_component_types},
    {"InferenceService.serving.kserve.io", "transformer.", k_component_types},
    {"InferenceService.serving.kserve.io", "explainer.", k_component_types},
    {"JobSet.jobset.x-k8s.io", "", "suspend:boolean"},
    {"JobSet.jobset.x-k8s.io", "replicatedJobs.[].", "name:string replicas:integer dependsOn.[]:object"},
    {"LeaderWorkerSet.leaderworkerset.x-k8s.io", "", "replicas:integer leaderWorkerTemplate.size:integer"},
    {"LeaderWorkerSet.leaderworkerset.x-k8s.io", "rolloutStrategy.rollingUpdateConfiguration.",
     "partition:integer maxSurge:integer,string maxUnavailable:integer,string"},
    {"LLMInferenceService.serving.kserve.io", "", "model.uri:string baseRefs.[].name:string"},
    {"LLMInferenceService.serving.kserve.io", "", k_llm_workload_types},
    {"LLMInferenceService.serving.kserve.io", "prefill.", k_llm_workload_types},
    {"LLMInferenceService.serving.kserve.io", "router.scheduler.", k_llm_workload_types},
    {"PyTorchJob.kubeflow.org", "",
     "pytorchReplicaSpecs.*.replicas:integer runPolicy.suspend:boolean elasticPolicy.maxReplicas:integer"},
    {"RayCluster.ray.io", "", "suspend:boolean enableInTreeAutoscaling:boolean"},
    {"RayCluster.ray.io", "workerGroupSpecs.[].",
     "groupName:string replicas:integer minReplicas:integer maxReplicas:integer numOfHosts:integer suspend:boolean"},
    {"Rollout.argoproj.io", "",
     "replicas:integer paused:boolean selector.matchLabels.*:string workloadRef.name:string "
     "strategy.blueGreen.activeService:string strategy.blueGreen.previewReplicaCount:integer"},
    {"Rollout.argoproj.io", "strategy.canary.",
     "maxSurge:integer,string maxUnavailable:integer,string dynamicStableScale:boolean minPodsPerReplicaSet:integer "
     "trafficRouting.maxTrafficWeight:integer steps.[].setWeight:integer steps.[].setCanaryScale.replicas:integer "
     "steps.[].setCanaryScale.weight:integer"},
    {"ScaledObject.keda.sh", "", "minReplicaCount:integer maxReplicaCount:integer"},
    {"Service.serving.knative.dev", "",
     "template.metadata.annotations.*:string template.spec.containers.[]:object traffic.[].revisionName:string"},
};

using FieldVisitor = std::function<void(const std::string& path, const Value& value, std::string_view type)>;

void visit_field(const Value& value, const std::string& path, std::span<const std::string_view> steps,
                 std::string_view type, const FieldVisitor& visit) {
  if (!value) return;
  if (steps.empty()) return visit(path, value, type);
  const auto step = steps.front();
  const auto rest = steps.subspan(1);
  visit(path, value, step == "[]" ? "array" : "object");
  for (std::size_t index = 0; step == "[]" && index < value.items().size(); ++index)
    visit_field(value.at(index), fmt::format("{}[{}]", path, index), rest, type, visit);
  for (const auto& [key, member] : value.members()) {
    if (step == "*" || step == key) visit_field(member, fmt::format("{}.{}", path, key), rest, type, visit);
  }
}

/// Visits each field of the table that is there, and each list and mapping on the way to it.
void visit_custom_fields(const Value& object, const FieldVisitor& visit) {
  const auto kind = kind_of(object);
  for (const auto& entry : k_custom_fields) {
    if (entry.kind != kind) continue;
    for (const auto field : split(entry.fields, ' ')) {
      const auto colon = field.find(':');
      const auto path = std::string(entry.under).append(field.substr(0, colon));
      visit_field(object["spec"], "spec", split(path, '.'), field.substr(colon + 1), visit);
    }
  }
}

std::string_view open_api_type(const Value& value) {
  if (value.is_array() || value.is_object()) return value.is_array() ? "array" : "object";
  if (value.is_string()) return "string";
  if (value.type() == Value::Type::Boolean) return "boolean";
  // kubectl sends 2.0 as 2.
  const auto number = std::strtod(value.str().c_str(), nullptr);
  return value.type() == Value::Type::Integer || std::trunc(number) == number ? "integer" : "number";
}

}  // namespace

Invalidity check_custom_fields(const Value& object) {
  Invalidity invalidity;
  std::vector<std::string> texts;
  visit_custom_fields(object, [&](const std::string& path, const Value& value, std::string_view type) {
    constexpr std::size_t k_most_errors = 100;
    const auto found = open_api_type(value);
    if (type.find(found) != k_nowhere || texts.size() == k_most_errors) return;
    auto text = fmt::format(R"({0}: Invalid value: "{1}": {0} in body must be of type {2}: "{1}")", path, found, type);
    if (std::ranges::count(texts, text) > 0) return;
    texts.push_back(text);
    invalidity.errors.push_back({std::move(text), value});
  });
  if (!invalidity) return invalidity;
  invalidity.message = fmt::format("{} {} is invalid: {}", kind_of(object), quote(object["metadata"]["name"].text()),
                                   texts.size() == 1 ? texts.front() : '[' + join(texts, ", ") + ']');
  return invalidity;
}

std::string unusable_count(const Value& object) {
  std::string reason;
  visit_custom_fields(object, [&](const std::string& path, const Value& value, std::string_view type) {
    const auto text = value.text();
    const bool is_share = value.is_string() && text.ends_with('%');
    const auto count = is_share ? parse_integer(text.substr(0, text.size() - 1)).value_or(-1) : value.integer_or(-1);
    if (reason.empty() && type.starts_with("integer") && (count < 0 || count > INT32_MAX))
      reason = fmt::format("its {} is {}, which podfit cannot take for a count", path, to_json(value));
  });
  return reason;
}

}  // namespace podfit
