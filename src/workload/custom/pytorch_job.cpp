#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/validation/formats.hpp"
#include "workload/custom/operators.hpp"
#include "workload/custom/own_pods.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_pytorch_job = "PyTorchJob";
constexpr std::string_view k_training_job_label = "training.kubeflow.org/job-name";
constexpr std::string_view k_training_type_label = "training.kubeflow.org/replica-type";

std::optional<FieldError> pytorch_name_error(const Value& name) {
  const auto faults = validation::dns_1035_label(name.text());
  if (faults.empty()) return std::nullopt;
  return FieldError{
      fmt::format("metadata.name: Invalid value: {}: should match: {}", quote(name.text()), join(faults, ",")), name};
}

std::optional<FieldError> replica_spec_error(const std::string& type, const Value& spec) {
  const auto path = fmt::format("spec.pytorchReplicaSpecs[{}]", type);
  if (type != "Master" && type != "Worker") {
    return FieldError{
        fmt::format(R"({}: Unsupported value: {}: supported values: "Master", "Worker")", path, quote(type)), spec};
  }
  const auto& containers = spec["template"]["spec"]["containers"];
  if (std::ranges::none_of(containers.items(), [](const Value& each) { return each["name"].text() == "pytorch"; })) {
    return FieldError{
        path + ".template.spec.containers: Required value: must have at least one container with name pytorch",
        containers ? containers : spec};
  }
  if (type == "Master" && spec["replicas"].integer_or(0) != 1)
    return FieldError{path + ".replicas: Forbidden: must be 1", spec["replicas"] ? spec["replicas"] : spec};
  return std::nullopt;
}

Value pytorch_template(const Applied& applied, const std::string& type) {
  const auto& specs = applied.spec()["pytorchReplicaSpecs"];
  auto finished = with_operator_labels(specs[type]["template"], k_pytorch_job,
                                       {{"training.kubeflow.org/operator-name", "pytorchjob-controller"},
                                        {k_training_job_label, applied.name()},
                                        {k_training_type_label, lowercase(type)}});
  if (type == "Master")
    finished = with_operator_labels(finished, k_pytorch_job, {{"training.kubeflow.org/job-role", "master"}});
  if (type == "Worker" && specs["Master"]) {
    finished = with_appended(finished, {"spec", "initContainers"},
                             operator_container(k_pytorch_job, "init-pytorch", Value::string("alpine:3.10"),
                                                {"50m", "10Mi"}, {"100m", "20Mi"}));
  }
  const auto policy = specs[type]["restartPolicy"].text();
  return finished.with(
      {"spec", "restartPolicy"},
      label_value(k_pytorch_job, policy.empty() ? "OnFailure" : (policy == "ExitCode" ? "Never" : policy)));
}

OwnPods pytorch_replicas(const Applied& applied, const std::string& type, const Value& spec) {
  static const Symbol k_type(k_training_type_label);
  const Path path = {"spec", "pytorchReplicaSpecs", type};
  const auto finished = pytorch_template(applied, type);
  const auto prefix = label_value(k_pytorch_job, fmt::format("{}-{}-", applied.name(), lowercase(type)));
  const bool is_idle =
      applied.spec()["runPolicy"]["suspend"].is_true() || has_true_condition(applied.object, {"Succeeded", "Failed"});
  Role role{.name = type,
            .site = PodSite::of_template(path / Path{"template"}, type == "Master" ? Path() : path / Path{"replicas"}),
            .trail = operator_trail(applied.object, spec["template"], finished),
            .sample = {pod_from_template(applied.object, finished).with({"metadata", "generateName"}, prefix)},
            .desired = is_idle ? 0 : count_or(spec["replicas"], 1),
            .pods = pods_labelled(applied, k_training_job_label)};
  std::erase_if(role.pods, [&](PodId id) {
    return applied.cluster.shape_of(id).owner_kind != k_pytorch_job ||
           label_of(applied.cluster, id, k_type) != lowercase(type);
  });
  if (const auto& elastic = applied.spec()["elasticPolicy"]; type == "Worker" && !elastic["metrics"].empty())
    role.most = elastic["maxReplicas"];
  note_unused_template(applied, value_at(applied.old, path)["template"], spec["template"], role);
  return {std::move(role), "training.kubeflow.org/replica-index"};
}

}  // namespace

/// As of Kubeflow's training operator 1.9.
std::unique_ptr<Controller> pytorch_job(const Applied& applied) {
  OwnPodsPlan plan{.is_gang = !applied.spec()["elasticPolicy"]};
  const auto& specs = applied.spec()["pytorchReplicaSpecs"];
  const auto deny = [&](const std::optional<FieldError>& error) {
    if (error)
      plan.objections.refusals.push_back(denied_by("validator.pytorchjob.training-operator.kubeflow.org", *error));
  };
  deny(pytorch_name_error(applied.object["metadata"]["name"]));
  for (const auto& [type, spec] : specs.members()) {
    deny(replica_spec_error(type, spec));
    check_template_fields(applied.object, {"spec", "pytorchReplicaSpecs", type, "template"}, plan.objections);
    plan.groups.push_back(pytorch_replicas(applied, type, spec));
  }
  if (plan.groups.empty()) plan.objections.unknowns.emplace_back("it has no spec.pytorchReplicaSpecs");
  // The operator takes its replica types in no fixed order.
  std::ranges::sort(plan.groups, {}, [](const OwnPods& group) { return group.role.name; });
  return controller_of_own_pods(applied, std::move(plan));
}

}  // namespace podfit::workload
