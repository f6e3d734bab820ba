#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "workload/controller.hpp"

namespace podfit::rules {
namespace {

/// Beyond this many workloads in a namespace, only one with the object's own name is tried as what was meant.
constexpr std::size_t k_most_compared = 100;

/// Names that differ in their numbers, such as v1 and v2, differ on purpose.
bool is_slip(std::string_view written, std::string_view meant) {
  const auto letters = [](std::string_view text) {
    std::string kept(text);
    std::erase_if(kept, [](char each) { return each >= '0' && each <= '9'; });
    return kept;
  };
  return written.size() > 2 && letters(written) != letters(meant) && nearest(written, {&meant, 1});
}

/// The workloads of the change that the object may have been meant for, its namesakes first.
std::vector<Value> candidates(const Subject& subject, const Neighbours& neighbours, std::string_view name) {
  std::vector<Value> found;
  for (const auto* kind : {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Pod"}) {
    const auto namesake = neighbours.in_change.find({kind, std::string(name)});
    if (namesake != neighbours.in_change.end()) found.push_back(namesake->second);
  }
  if (const auto all = subject.around.workloads_in(subject.namespace_name()); all.size() <= k_most_compared) {
    for (const auto* each : all) found.push_back(each->applied.manifest);
  }
  return found;
}

/// Whether the snapshot would show what the object selects, if that existed.
bool shows(const Cluster& cluster, std::string_view kind) { return cluster.has_snapshot() && !cluster.may_hide(kind); }

/// Such a label is put on a pod while it runs, by an election or a failover.
bool is_set_at_run_time(const Requirement& requirement) {
  const auto key = lowercase(requirement.key.text());
  return std::ranges::any_of(std::array{"role", "active", "leader", "primary", "master"},
                             [&](const char* word) { return key.find(word) != std::string::npos; });
}

/// If one label is all that keeps the selector from the workload's pods, and that looks like a mistake.
std::optional<Advice> near_miss(const Subject& subject, const Neighbours& neighbours, const Selector& selector,
                                const Value& workload) {
  const Labels labels(template_of(workload)["metadata"]["labels"]);
  const auto fails = [&](const Requirement& each) { return !each.matches(labels); };
  if (std::ranges::count_if(selector.requirements, fails) != 1) return std::nullopt;
  const auto& wrong = *std::ranges::find_if(selector.requirements, fails);
  const bool is_service = subject.kind() == "Service";
  const auto path =
      is_service ? Path{"spec", "selector", wrong.key.str()} : Path{"spec", "selector", "matchLabels", wrong.key.str()};
  const auto& written = value_at(subject.manifest(), path);
  if (!written || wrong.values.size() != 1) return std::nullopt;

  const bool is_namesake = workload["metadata"]["name"].text() == subject.name();
  // Pods that another such object selects already were likely not meant.
  if (!is_namesake && !(is_service ? neighbours.services : neighbours.budgets).selecting(labels).empty())
    return std::nullopt;
  for (const auto& [key, value] : labels.entries()) {
    const bool has_other_value =
        key == wrong.key && ((is_namesake && !is_set_at_run_time(wrong)) || is_slip(written.text(), value.text()));
    const bool has_other_key = labels.find(wrong.key) == nullptr && value == written.text() &&
                               std::ranges::count(selector.requirements, key, &Requirement::key) == 0 &&
                               (is_namesake || is_slip(wrong.key.text(), key.text()));
    if (!has_other_value && !has_other_key) continue;
    const auto label = fmt::format("{}={}", key.text(), value.text());
    return Advice{.message = fmt::format("its selector {} matches no pod; those of {} have {}", selector.str(),
                                         name_of(workload).str(), label),
                  .labels = {{written.span()},
                             {template_of(workload)["metadata"]["labels"][key.text()].span(), "the pods' label"}},
                  .cure = Cure{"select " + label,
                               "it is a guess that these are the pods you meant",
                               {has_other_value ? Edit{Edit::Kind::Set, path, Value::string(value.text())}
                                                : Edit{Edit::Kind::Rename, path, Value::string(key.text())}}}};
  }
  return std::nullopt;
}

std::vector<Advice> check_selector(const Subject& subject, const Neighbours& neighbours) {
  auto selector = selector_of(subject.stored());
  if (selector.requirements.empty() || !neighbours.selected_by(selector).empty()) return {};
  // A custom resource that is suspended or refused has neither pods nor a workload in the cluster.
  for (const auto* each : subject.around.workloads_in(subject.namespace_name())) {
    const auto is_selected = [&](const RoleOutcome& role) {
      return selector.matches(Labels(role.pod["metadata"]["labels"]));
    };
    if (std::ranges::any_of(each->workload->roles, is_selected)) return {};
  }
  for (const auto& workload : candidates(subject, neighbours, subject.name())) {
    // A bare pod that is refused is in no group.
    if (selector.matches(Labels(template_of(workload)["metadata"]["labels"]))) return {};
    if (auto advice = near_miss(subject, neighbours, selector, workload)) return {std::move(*advice)};
  }
  if (!shows(subject.around.cluster, "Pod")) return {};
  const auto whole = selector.str();
  if (std::erase_if(selector.requirements, is_set_at_run_time) > 0 && !selector.requirements.empty() &&
      !neighbours.selected_by(selector).empty())
    return {};
  return {{.message = fmt::format("its selector {} matches no pod or pod template in the namespace", whole),
           .labels = {{subject.manifest()["spec"]["selector"].span()}},
           .help = "correct the selector or the namespace, or add the workload to the change"}};
}

std::vector<Advice> check_target(const Subject& subject, const Neighbours& neighbours) {
  const auto& cluster = subject.around.cluster;
  const auto& target = subject.manifest()["spec"]["scaleTargetRef"];
  const auto kind = target["kind"].str();
  const auto name = target["name"].str();
  const auto group = api_group(target["apiVersion"].text());
  if (!is_replicated(kind) || group.find('.') != std::string_view::npos ||
      cluster.objects().find(kind, subject.namespace_name(), name) || !neighbours.pods_of({kind, name}).empty())
    return {};
  Advice advice{fmt::format("its target, {} {}, does not exist", kind, name), {{target["name"].span()}}};
  for (const auto& workload : candidates(subject, neighbours, name)) {
    const auto [its_kind, its_name] = kind_and_name(workload);
    const bool is_near =
        its_name == name || (its_kind == kind && (its_name == subject.name() || is_slip(name, its_name)));
    if (!is_near || !is_replicated(its_kind) || neighbours.autoscaler_of({its_kind, its_name})) continue;
    advice.message += fmt::format("; the change has {} {}", its_kind, its_name);
    advice.labels = {{target[its_name == name ? "kind" : "name"].span()}};
    Cure cure{fmt::format("scale {} {}", its_kind, its_name), "it is a guess that this is the workload you meant"};
    for (const auto& [field, value] : {Member{"apiVersion", workload["apiVersion"]}, Member{"kind", workload["kind"]},
                                       Member{"name", workload["metadata"]["name"]}}) {
      if (target[field] != value)
        cure.edits.push_back({Edit::Kind::Set, {"spec", "scaleTargetRef", field}, Value::string(value.text())});
    }
    advice.cure = std::move(cure);
    return {advice};
  }
  if (!shows(cluster, kind)) return {};
  advice.help = "correct the target or the namespace, or add the workload to the change";
  return {advice};
}

std::vector<Advice> check_selects_nothing(const Subject& subject) {
  const auto kind = subject.kind();
  const bool scales = kind == "HorizontalPodAutoscaler";
  if ((!scales && kind != "Service" && kind != "PodDisruptionBudget") ||
      subject.around.may_have_unknown_pods(subject.namespace_name()))
    return {};
  const auto& neighbours = neighbours_of(subject);
  if (neighbours.has_refused_workload) return {};
  return scales ? check_target(subject, neighbours) : check_selector(subject, neighbours);
}

}  // namespace

const Rule k_selects_nothing{
    .id = "selects-nothing",
    .severity = Severity::Warning,
    .summary = "a Service, budget or autoscaler that selects nothing",
    .harm =
        "Kubernetes accepts a selector that matches no pod and a target that does not exist. The Service then has no "
        "endpoints, the budget protects nothing, and the autoscaler scales nothing. A workload that is scaled to zero "
        "still counts. The rule is quiet where a kind that podfit does not model may make the pods. Without a snapshot "
        "of the pods they may simply be elsewhere, so it then fires only for a near miss within the change.",
    .cure = "Correct the selector or the target, or delete the object.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1.0
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: wbe}
  ports:
  - port: 80
)",
    .check = check_selects_nothing,
    .scope = Rule::Scope::Objects,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
