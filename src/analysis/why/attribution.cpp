#include "analysis/why/attribution.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/observed.hpp"
#include "admission/webhooks.hpp"
#include "analysis/origins.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/apply.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "model/managed_fields.hpp"
#include "model/withheld.hpp"
#include "workload/kinds.hpp"

namespace podfit::why {
namespace {

constexpr std::string_view k_limit_ranger = "kubernetes.io/limit-ranger";

constexpr std::string_view k_unseen_webhook = "something unknown: perhaps a webhook, which cannot be seen";

struct Template {
  Value value = {};
  std::string name = {};
};

/// The template of the pod's own revision, which may not be its owner's latest.
Template owners_template(const Value& pod, const Cluster& cluster) {
  const auto& reference = controller_of(pod);
  const auto kind = qualified_kind(reference["apiVersion"].text(), reference["kind"].text());
  const auto namespace_name = pod["metadata"]["namespace"].text();
  const auto owner = cluster.objects().find(kind, namespace_name, reference["name"].text());
  if (!owner || !is_workload_kind(kind)) return {};
  Template found{template_of(owner), "the template of " + name_of(owner).str()};
  const auto& hash = pod["metadata"]["labels"]["controller-revision-hash"];
  if (!hash) return found;
  const auto revision_name =
      kind == "StatefulSet" ? hash.str() : fmt::format("{}-{}", reference["name"].text(), hash.text());
  if (const auto revision = cluster.objects().find("ControllerRevision", namespace_name, revision_name))
    return {workload::template_in_revision(owner, revision), found.name};
  const auto& latest = owner["status"]["updateRevision"];
  const auto& generation = pod["metadata"]["labels"]["pod-template-generation"];
  const auto& its_generation = owner["metadata"]["annotations"]["deprecated.daemonset.template.generation"];
  const bool is_old = (latest && latest != hash) || (generation && its_generation && generation != its_generation);
  return is_old ? Template() : found;
}

/// Whether LimitRanger's note on the pod says that it set `spec.<list>[i].resources.<side>.<resource>`.
bool is_noted(const Value& pod, const Path& path) {
  if (path.size() != 6 || to_string(Path{path[3]}) != "resources") return false;
  return is_set_by_limit_ranger(pod, std::get<std::string>(path[1]),
                                value_at(pod, {path[0], path[1], path[2]})["name"].text(),
                                std::get<std::string>(path[4]), std::get<std::string>(path[5]));
}

/// Without what admission is known to add. What a webhook added stays, since nothing tells it from what was written.
Value without_admitted(const Value& pod) {
  auto spec = pod["spec"].without("overhead").without("priority").without("preemptionPolicy").without("nodeName");
  std::vector<Edit> edits;
  for (const std::string list : {"containers", "initContainers"}) {
    for (std::size_t index = 0; index < spec[list].items().size(); ++index) {
      for (const std::string side : {"requests", "limits"}) {
        for (const auto& member : spec[list].at(index)["resources"][side].members()) {
          Path path = {"spec", list, index, "resources", side, member.key};
          if (is_noted(pod, path)) edits.push_back({Edit::Kind::Remove, std::move(path)});
        }
      }
    }
  }
  return apply_edits(pod.with("spec", spec).with({"metadata", "annotations", k_limit_ranger}, Value()), edits);
}

/// The server records the creator's fields before admission runs, so what nobody owns was not submitted.
Value owned_part(const Value& value, const Path& path, const ManagedFields& fields) {
  // Resources that were left empty are recorded as if all that is in them were owned.
  const bool needs_exact = std::ranges::count(path, Path::value_type("resources")) > 0;
  const auto owns = [&](const Path& place) {
    return std::ranges::any_of(fields.owners(place),
                               [&](const FieldOwner& each) { return each.is_exact || !needs_exact; });
  };
  std::vector<Member> members;
  std::vector<Value> items;
  for (const auto& [key, member] : value.members()) {
    if (owns(path / Path{key})) members.push_back({key, owned_part(member, path / Path{key}, fields)});
  }
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    if (owns(path / Path{index})) items.push_back(owned_part(value.at(index), path / Path{index}, fields));
  }
  if (value.is_array()) return value.with_items(std::move(items));
  return value.is_object() ? value.with_members(std::move(members)) : value;
}

Template template_behind(const Value& pod, const Cluster& cluster) {
  if (auto found = owners_template(pod, cluster); found.value) return found;
  if (const auto applied = parse_json(pod["metadata"]["annotations"][k_last_applied].text());
      applied && (*applied)["spec"] && (*applied)["kind"].text() == "Pod") {
    return {*applied, "the manifest that was applied"};
  }
  const ManagedFields fields(pod);
  auto plain = without_admitted(pod);
  if (fields.owners({"spec", "containers"}).empty()) return {plain};
  auto owned = pod.with("spec", owned_part(pod["spec"], {"spec"}, fields));
  for (const auto* map : {"labels", "annotations"})
    owned = owned.with({"metadata", map}, owned_part(pod["metadata"][map], {"metadata", map}, fields));
  return {owned, "what its creator submitted"};
}

bool is_controllers_key(std::string_view key) {
  return key == "pod-template-hash" || key == "controller-revision-hash" || key == "pod-template-generation" ||
         key == "controller-uid" || key == "job-name" || key.starts_with("batch.kubernetes.io/") ||
         key == "statefulset.kubernetes.io/pod-name" || key == "apps.kubernetes.io/pod-index";
}

Value submitted_from(const Value& pod, const Value& pod_template) {
  auto labels = pod_template["metadata"]["labels"];
  for (const auto& [key, value] : pod["metadata"]["labels"].members()) {
    if (is_controllers_key(key)) labels = labels.with(key, value);
  }
  const auto& live = pod["metadata"];
  const auto metadata = Value::object()
                            .with("name", live["name"])
                            .with("namespace", live["namespace"])
                            .with("labels", labels)
                            .with("annotations", pod_template["metadata"]["annotations"].without(k_last_applied))
                            .with("ownerReferences", live["ownerReferences"]);
  return with_defaults(Value::object({{"apiVersion", pod["apiVersion"]}, {"kind", pod["kind"]}, {"metadata", metadata}})
                           .with("spec", pod_template["spec"]));
}

bool is_newer(const Value& object, const Value& pod) {
  const auto& made = pod["metadata"]["creationTimestamp"];
  return made && object["metadata"]["creationTimestamp"].text() > made.text();
}

/// Finds who made each deviation that today's admission does not explain.
class Inquiry {
 public:
  Inquiry(const Value& pod, const Cluster& cluster)
      : m_pod(pod), m_cluster(cluster), m_fields(pod), m_webhooks(mutating_webhooks(cluster, pod)) {}

  Origin blame(const Deviation& deviation) {
    const auto field = pod_field(m_pod, deviation.path);
    if (auto actor = routine_actor(field, deviation); !actor.empty())
      return {Origin::Kind::Controller, std::move(actor)};
    if (auto actor = built_in_actor(field, deviation); !actor.empty())
      return {Origin::Kind::Admission, std::move(actor)};
    const auto owners = deviation.observed ? m_fields.owners(deviation.path) : std::vector<FieldOwner>();
    const auto* manager = owners.empty() || !owners.front().is_exact ? nullptr : owners.front().manager;
    const auto creators = m_fields.owners({"spec", "containers"});
    if (manager != nullptr && !creators.empty() && manager != creators.back().manager)
      return {Origin::Kind::Admission, "a later edit by " + manager->str()};
    auto called = called_webhooks(m_webhooks);
    if (auto policy = unread_policy(field, deviation); !policy.empty()) {
      m_blames_webhooks = m_blames_webhooks || !called.empty() || !sees_webhooks();
      return {Origin::Kind::Admission, policy + (called.empty() ? ", most likely" : ", or else " + called)};
    }
    if (!called.empty()) {
      m_blames_webhooks = true;
      return {Origin::Kind::Admission, std::move(called)};
    }
    if (manager != nullptr) return {Origin::Kind::Admission, "its template, as that was when the pod was made"};
    m_blames_webhooks = true;
    return {Origin::Kind::Admission, sees_webhooks() ? "something unknown: a webhook that is gone, or a later edit"
                                                     : std::string(k_unseen_webhook)};
  }

  /// Only where the pod's template is known can a webhook that was called be cleared.
  void rule_out_webhooks(bool knows_template, std::vector<Detail::Row>& rows) const {
    if (!sees_webhooks()) {
      if (knows_template && !m_blames_webhooks)
        rows.push_back({"mutating webhooks", "they cannot be seen, but none has changed this pod"});
      return;
    }
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& [name, why_not] : m_webhooks) {
      if (!why_not.empty()) by_reason[why_not].push_back(name);
      if (why_not.empty() && knows_template && !m_blames_webhooks)
        by_reason["it is called, and changed nothing in this pod"].push_back(name);
    }
    if (m_webhooks.empty()) rows.push_back({"mutating webhooks", "the cluster has none"});
    for (const auto& [reason, names] : by_reason)
      rows.push_back({(names.size() == 1 ? "webhook " : "each of ") + abridged(names, 2), reason});
  }

 private:
  bool sees_webhooks() const { return m_cluster.shows("MutatingWebhookConfiguration"); }

  /// What controllers, the scheduler and the plugins that always run add to every pod of its kind.
  std::string routine_actor(std::string_view field, const Deviation& deviation) const {
    const auto owner = controller_of(m_pod)["kind"].str();
    const auto key = deviation.observed["key"].text();
    const auto has = [&](std::string_view part) { return field.find(part) != std::string_view::npos; };
    if (field == "nodeName") return "the scheduler";
    if (has(k_limit_ranger) || has(k_last_applied) || has("kube-api-access") || has("kubernetes.io/serviceaccount") ||
        has("labels.topology.kubernetes.io/") || key.starts_with("node.kubernetes.io/")) {
      return owner == "DaemonSet" && !key.empty() ? "DaemonSet controller" : "admission";
    }
    const bool is_its_own =
        (owner == "DaemonSet" && has("nodeAffinity.required")) ||
        ((owner == "StatefulSet" || owner == "Job") && (field == "hostname" || field == "subdomain")) ||
        (owner == "StatefulSet" && deviation.observed["persistentVolumeClaim"]) ||
        (owner == "Job" && (has("JOB_COMPLETION_INDEX") || has("batch.kubernetes.io/")));
    return is_its_own ? owner + " controller" : "";
  }

  /// A policy that has changed since the pod was made, or that cannot be seen, still leaves marks of its own.
  std::string built_in_actor(std::string_view field, const Deviation& deviation) const {
    const auto& spec = m_pod["spec"];
    const auto namespace_name = m_pod["metadata"]["namespace"].text();
    if (is_noted(m_pod, deviation.path)) {
      if (!m_cluster.shows("LimitRange", namespace_name) && m_cluster.may_hide("LimitRange"))
        return fmt::format("a LimitRange in the namespace {}, as the pod's annotation {} says", namespace_name,
                           k_limit_ranger);
      const auto ranges = m_cluster.objects().list("LimitRange", namespace_name);
      const bool is_sole = ranges.size() == 1 && !is_newer(ranges.front(), m_pod);
      return is_sole ? name_of(ranges.front()).str() + ", as it was when the pod was made"
                     : "a LimitRange that has since been changed or deleted";
    }
    if (field == "priority" || field == "priorityClassName" || field == "preemptionPolicy")
      return spec["priorityClassName"] ? "PriorityClass " + spec["priorityClassName"].str() : "Priority admission";
    if (field.starts_with("overhead")) return "RuntimeClass " + spec["runtimeClassName"].str();
    if (field.starts_with("ephemeralContainers")) return "kubectl debug, or the like";
    if (field.starts_with("imagePullSecrets") && !m_cluster.shows("ServiceAccount", namespace_name))
      return fmt::format("ServiceAccount {}/{}, most likely", namespace_name, spec["serviceAccountName"].text());
    const auto& toleration = deviation.observed;
    if (field == "tolerations" && toleration["operator"].text() == "Exists" &&
        toleration["effect"].text() == "NoSchedule" && is_extended_resource(toleration["key"].text()) &&
        pod_requests(spec).contains(toleration["key"].text())) {
      return "ExtendedResourceToleration admission";
    }
    return {};
  }

  /// A policy that may have set the field with no mark, and that is gone or cannot be read.
  std::string unread_policy(std::string_view field, const Deviation& deviation) const {
    if (!deviation.observed || deviation.expected) return {};
    const auto runtime = m_pod["spec"]["runtimeClassName"].str();
    if (!runtime.empty() && (field.starts_with("nodeSelector") || field == "tolerations") &&
        !m_cluster.objects().find("RuntimeClass", {}, runtime))
      return "RuntimeClass " + runtime;
    // Of several LimitRanges, only the last leaves its note.
    const auto namespace_name = m_pod["metadata"]["namespace"].text();
    if (field.find("].resources.") != std::string_view::npos && m_pod["metadata"]["annotations"][k_limit_ranger] &&
        !m_cluster.shows("LimitRange", namespace_name) && m_cluster.may_hide("LimitRange"))
      return fmt::format("a LimitRange in the namespace {}", namespace_name);
    return {};
  }

  const Value& m_pod;
  const Cluster& m_cluster;
  ManagedFields m_fields;
  std::vector<Webhook> m_webhooks;
  bool m_blames_webhooks = false;
};

bool is_routine(const Origin& origin, std::string_view field) {
  const bool is_plain_default = origin.kind == Origin::Kind::ApiDefault && origin.from_field.empty();
  return is_plain_default || origin.kind == Origin::Kind::Controller || origin.actor == "ServiceAccount admission" ||
         origin.actor == "DefaultTolerationSeconds admission" || origin.actor == "Priority admission" ||
         field.ends_with(k_limit_ranger) || field == "preemptionPolicy";
}

struct Listing {
  const Value& pod;
  Value shown = masked(pod);
  std::vector<Detail::Row> rows = {};
  std::set<std::string> actors = {};

  void add(const Value& value, const Path& path) {
    const auto* origin = value.origin();
    if (origin == nullptr || (origin->kind == Origin::Kind::ApiDefault && (value.is_object() || value.is_array()))) {
      for (const auto& [key, member] : value.members()) add(member, path / Path{key});
      for (std::size_t index = 0; index < value.items().size(); ++index) add(value.at(index), path / Path{index});
      return;
    }
    const auto field = pod_field(pod, path);
    if (is_routine(*origin, field)) return;
    const auto* injector = injector_of(value);
    const auto actor =
        injector != nullptr ? injector->actor : fmt::format("an API default, which copies its {}", origin->from_field);
    actors.insert(actor);
    rows.push_back({field, fmt::format("{}, from {}", brief_value(shown, path), actor)});
  }
};

void rule_out_policies(const Value& pod, const Cluster& cluster, const std::set<std::string>& actors,
                       std::vector<Detail::Row>& rows) {
  const auto namespace_name = pod["metadata"]["namespace"].text();
  const auto acted = [&](const std::string& name) {
    return std::ranges::any_of(actors, [&](const std::string& actor) {
      return actor == name || actor.starts_with(name + ',') ||
             (name.starts_with("LimitRange") && actor.starts_with("a LimitRange"));
    });
  };
  const auto ranges = cluster.objects().list("LimitRange", namespace_name);
  for (const auto& range : ranges) {
    if (!acted(name_of(range).str()))
      rows.push_back(
          {name_of(range).str(), is_newer(range, pod) ? "it is newer than the pod" : "it gave this pod nothing"});
  }
  if (ranges.empty() && !acted("LimitRange") &&
      (cluster.shows("LimitRange", namespace_name) || !cluster.may_hide("LimitRange")))
    rows.push_back({"LimitRanges", "the namespace has none"});
  const auto runtime = pod["spec"]["runtimeClassName"].str();
  if (runtime.empty()) rows.push_back({"RuntimeClasses", "the pod names none"});
  if (!runtime.empty() && cluster.objects().find("RuntimeClass", {}, runtime) && !acted("RuntimeClass " + runtime))
    rows.push_back({"RuntimeClass " + runtime, "it gave this pod nothing"});
}

}  // namespace

bool is_from_webhook(const Value& value) {
  const auto* origin = value.origin();
  return origin != nullptr && (origin->actor.starts_with("webhook ") ||
                               origin->actor.starts_with("one of the webhooks ") || origin->actor == k_unseen_webhook);
}

Value as_submitted(const Value& pod, const Cluster& cluster) {
  return submitted_from(pod, template_behind(pod, cluster).value);
}

Attribution attribute(const Value& pod, const Cluster& cluster, const EnabledPlugins& plugins) {
  const auto pod_template = template_behind(pod, cluster);
  const auto expected = admit(submitted_from(pod, pod_template.value), cluster, plugins).object;
  Inquiry inquiry(pod, cluster);
  std::vector<Detail::Row> removed;
  Attribution found{reconcile(expected, pod,
                              [&](const Deviation& deviation) {
                                if (deviation.observed) return inquiry.blame(deviation);
                                // What only today's admission adds is no loss, and nor are the terms that a DaemonSet
                                // replaces.
                                const auto field = pod_field(expected, deviation.path);
                                if (deviation.expected.origin() == nullptr &&
                                    field.find("nodeAffinity") == std::string::npos && field != "tolerations") {
                                  removed.push_back({field, "is gone, by " + inquiry.blame(deviation).actor});
                                }
                                return Origin();
                              }),
                    pod_template.name};
  Listing listing{found.pod};
  listing.add(found.pod["spec"], {"spec"});
  for (const auto* map : {"labels", "annotations"}) listing.add(found.pod["metadata"][map], {"metadata", map});
  found.differences = std::move(listing.rows);
  found.differences.insert(found.differences.end(), removed.begin(), removed.end());
  inquiry.rule_out_webhooks(!pod_template.name.empty(), found.ruled_out);
  rule_out_policies(pod, cluster, listing.actors, found.ruled_out);
  return found;
}

std::vector<Detail> describe(const Attribution& attribution) {
  constexpr std::size_t k_most_rows = 16;
  const auto name = attribution.pod["metadata"]["name"].text();
  const auto& source = attribution.template_name;
  Detail differences{.rows = attribution.differences};
  if (differences.rows.size() > k_most_rows) {
    differences.rows.resize(k_most_rows);
    differences.rows.push_back(
        {fmt::format("{} more", attribution.differences.size() - k_most_rows), "--explain lists them all"});
  }
  if (differences.rows.empty()) {
    differences.text =
        source.empty()
            ? fmt::format("Nothing shows how pod {} was submitted, so a webhook's additions cannot be told apart.",
                          name)
            : fmt::format("Pod {} matches {}, but for what every pod gains.", name, source);
  } else {
    differences.text = fmt::format("Pod {} has these beyond {}:", name, source.empty() ? "what was written" : source);
  }
  if (attribution.ruled_out.empty()) return {differences};
  return {differences, {"Ruled out:", attribution.ruled_out}};
}

}  // namespace podfit::why
