#include "workload/custom/argo_template.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "model/validation.hpp"
#include "workload/custom/argo_strategy.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr const char* k_required_terms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr const char* k_preferred_terms = "preferredDuringSchedulingIgnoredDuringExecution";

/// Empty for a kind that a `workloadRef` cannot name.
Path lent_template_path(std::string_view kind) {
  if (kind == "PodTemplate") return {"template"};
  return kind == "Deployment" || kind == "ReplicaSet" ? Path{"spec", "template"} : Path();
}

std::string kind_of_lender(const Value& rollout) { return kind_of(rollout["spec"]["workloadRef"]); }

const Value& chosen_strategy(const Value& rollout) {
  const auto& strategy = rollout["spec"]["strategy"];
  return strategy["blueGreen"] ? strategy["blueGreen"] : strategy["canary"];
}

void borrow_template(const Applied& applied, RolloutTemplate& found) {
  const auto& reference = applied.spec()["workloadRef"];
  const auto kind = kind_of_lender(applied.object);
  const auto name = reference["name"].text();
  const auto path = lent_template_path(kind);
  const auto refuse = [&](const Value& at, const std::string& cause) {
    const auto text = fmt::format("spec.workloadRef: Invalid value: {}: {}", to_json(reference), cause);
    found.objections.refusals.push_back(invalid_rollout(applied.object, {text, at}));
  };
  found.lender = applied.cluster.objects().find(kind, applied.namespace_name().text(), name);
  // A template that holds only metadata of no account, as a live Rollout's does, is no template.
  if (!found.written["spec"]["containers"].empty() || !found.written["metadata"]["labels"].empty()) {
    refuse(found.written, "template must be empty for workload reference rollout");
  } else if (path.empty()) {
    refuse(reference["kind"], fmt::format("workload of type {}/{} is not supported",
                                          api_group(reference["apiVersion"].text()), reference["kind"].text()));
  } else if (!found.lender && applied.cluster.shows(kind, applied.namespace_name().text())) {
    refuse(reference["name"],
           fmt::format("{}s{} {} not found", lowercase(kind), kind == "PodTemplate" ? "" : ".apps", quote(name)));
  } else if (!found.lender) {
    found.objections.unknowns.push_back(fmt::format(
        "its workloadRef names {} {}, which is neither in the change nor in the snapshot", kind, quote(name)));
  }
  found.written = path.empty() ? Value() : value_at(found.lender, path);
  if (!found.written) return;
  if (!found.selector) found.selector = found.lender["spec"]["selector"];
  found.site = PodSite::of_template(path, found.site.replicas);
  found.site.holder = name_of(found.lender);
}

std::optional<FieldError> rollout_error(const Value& rollout, const RolloutTemplate& found) {
  const auto& spec = rollout["spec"];
  if (!found.selector && !spec["workloadRef"])
    return FieldError{"spec.selector: Required value: Rollout has missing field '.spec.selector'", spec};
  const auto set = Value::object({{"apiVersion", Value::string("apps/v1")}, {"kind", Value::string("ReplicaSet")}})
                       .with({"metadata", "name"}, Value::string("rollout"))
                       .with({"metadata", "namespace"}, Value::string("default"))
                       .with({"spec", "replicas"}, spec["replicas"])
                       .with({"spec", "selector"}, found.selector)
                       .with({"spec", "template"}, found.written);
  if (const auto invalidity = found.selector ? validate(with_defaults(set)) : Invalidity())
    return invalidity.errors.front();
  return rollout_strategy_error(spec);
}

Value away_from_stable(const Value& pod_template, const Value& rollout, std::string_view stable_hash) {
  const auto& rule = chosen_strategy(rollout)["antiAffinity"];
  if (!rule || stable_hash.empty()) return pod_template;
  const auto term =
      added_by("Rollout", Value::object({{"topologyKey", Value::string("kubernetes.io/hostname")}}, rule.span())
                              .with({"labelSelector", "matchExpressions"},
                                    Value::array({label_requirement(k_rollout_hash_label, "In", stable_hash)}))
                              .with("namespaces", Value::array({rollout["metadata"]["namespace"]})));
  const auto& preferred = rule[k_preferred_terms];
  return with_appended(pod_template,
                       {"spec", "affinity", "podAntiAffinity", preferred ? k_preferred_terms : k_required_terms},
                       preferred ? preferred.with("podAffinityTerm", term) : term);
}

/// Without all that the controller may have added, and without the mappings that this leaves empty.
Value without_rollout_additions(const Value& pod_template, const Applied& applied) {
  auto plain = pod_template.with({"metadata", "labels", k_rollout_hash_label}, Value());
  for (const auto* rollout : {&applied.object, &applied.old}) {
    for (const auto* phase : {"canaryMetadata", "stableMetadata", "previewMetadata", "activeMetadata"}) {
      for (const auto& [field, entries] : chosen_strategy(*rollout)[phase].members()) {
        for (const auto& entry : entries.members()) plain = plain.with({"metadata", field, entry.key}, Value());
      }
    }
  }
  const auto unless_empty = [](const Value& value) { return value.empty() ? Value() : value; };
  const auto is_added = [](const Value& each) {
    const auto& term = each["podAffinityTerm"] ? each["podAffinityTerm"] : each;
    return term["labelSelector"]["matchExpressions"].at(0)["key"].text() == k_rollout_hash_label;
  };
  const auto affinity = plain["spec"]["affinity"];
  auto rules = affinity["podAntiAffinity"];
  for (const auto* list : {k_required_terms, k_preferred_terms}) {
    std::vector<Value> own;
    std::ranges::remove_copy_if(rules[list].items(), std::back_inserter(own), is_added);
    rules = rules.with(list, unless_empty(Value::array(std::move(own))));
  }
  return plain.with({"spec", "affinity"}, unless_empty(affinity.with("podAntiAffinity", unless_empty(rules))));
}

}  // namespace

RolloutTemplate RolloutTemplate::resolve(const Applied& applied) {
  const Path own = {"spec", "template"};
  RolloutTemplate found{.written = applied.spec()["template"],
                        .selector = applied.spec()["selector"],
                        .site = PodSite::of_template(own, {"spec", "replicas"})};
  check_template_fields(applied.object, own, found.objections);
  if (applied.spec()["workloadRef"]) borrow_template(applied, found);
  if (!found.objections.refusals.empty() || !found.objections.unknowns.empty()) return found;
  if (const auto error = rollout_error(applied.object, found))
    found.objections.refusals.push_back(invalid_rollout(applied.object, *error));
  return found;
}

Value RolloutTemplate::replica_set(const Value& rollout, std::string_view hash, std::string_view stable_hash) const {
  const auto& strategy = chosen_strategy(rollout);
  auto finished = away_from_stable(written, rollout, stable_hash);
  for (const auto* phase : stable_hash.empty() ? std::array{"stableMetadata", "activeMetadata"}
                                               : std::array{"canaryMetadata", "previewMetadata"}) {
    for (const auto& [field, entries] : strategy[phase].members()) {
      for (const auto& [key, value] : entries.members()) finished = finished.with({"metadata", field, key}, value);
    }
  }
  finished = with_operator_labels(finished, "Rollout", {{k_rollout_hash_label, hash}});
  const auto metadata =
      Value::object({{"name", Value::string(fmt::format("{}-{}", rollout["metadata"]["name"].text(), hash))},
                     {"namespace", rollout["metadata"]["namespace"]},
                     {"ownerReferences", owner_references(rollout)}});
  return Value::object({{"apiVersion", Value::string("apps/v1")}, {"kind", Value::string("ReplicaSet")}})
      .with("metadata", metadata.with("labels", finished["metadata"]["labels"]))
      .with({"spec", "selector"}, selector.with({"matchLabels", k_rollout_hash_label}, label_value("Rollout", hash)))
      .with({"spec", "template"}, finished);
}

bool RolloutTemplate::is_in(const Value& set, const Applied& applied) const {
  return is_same_template(without_rollout_additions(template_of(set), applied),
                          without_rollout_additions(written, applied));
}

std::vector<ObjectName> rollouts_updated_by(const Cluster& cluster, const Value& object, const Value& old) {
  const auto kind = kind_of(object);
  const auto path = lent_template_path(kind);
  std::vector<ObjectName> names;
  if (path.empty()) return names;
  for (const auto& rollout : cluster.objects().list("Rollout.argoproj.io", object["metadata"]["namespace"].text())) {
    if (kind_of_lender(rollout) == kind && rollout["spec"]["workloadRef"]["name"] == object["metadata"]["name"] &&
        !is_same_template(value_at(object, path), value_at(old, path)))
      names.push_back(name_of(rollout));
  }
  return names;
}

}  // namespace podfit::workload
