#include "rules/cluster/breaks_on_restart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "simulation/restart.hpp"
#include "workload/makers.hpp"

namespace podfit::rules {
namespace {

constexpr std::string_view k_policy_kinds[] = {"LimitRange",
                                               "ResourceQuota",
                                               "Namespace",
                                               "PriorityClass",
                                               "RuntimeClass",
                                               "Node",
                                               "ClusterPolicy.kyverno.io",
                                               "Policy.kyverno.io",
                                               "ServingRuntime.serving.kserve.io",
                                               "ClusterServingRuntime.serving.kserve.io"};

using Key = std::tuple<std::string, std::string, std::string>;

Key key_of(const Value& object) {
  return {kind_of(object), object["metadata"]["namespace"].str(), object["metadata"]["name"].str()};
}

bool is_changed_policy(const AppliedObject& applied) {
  const auto& [manifest, stored, old, refusals, trail] = applied;
  const auto kind = qualified_kind(manifest["apiVersion"].text(), manifest["kind"].text());
  if (std::ranges::count(k_policy_kinds, kind) == 0 || !refusals.empty() || !stored) return false;
  if (!old) return kind != "Node";
  const auto body = [](const Value& object) { return object.without("metadata").without("status"); };
  if (!equivalent(body(old), body(stored))) return true;
  return (kind == "Namespace" || kind == "Node") &&
         !equivalent(old["metadata"]["labels"], stored["metadata"]["labels"]);
}

/// Whether pods get something from it without naming it. What they name is followed without a simulation.
bool gives_defaults(const Value& object) {
  return object["kind"].text() == "LimitRange" ||
         (object["kind"].text() == "PriorityClass" && object["globalDefault"].is_true());
}

/// A live workload that changed policies bear on.
struct Exposed : Restartable {
  std::set<std::size_t> policies = {};  ///< Slots of the change, as is `node`. Those of pruned ones follow its last.
  std::optional<std::size_t> node = {};
};

struct Failure {
  const Exposed* exposed;
  WorkloadOutcome outcome;
  std::optional<std::size_t> blamed = {};
};

struct Broken {
  std::string name;
  WorkloadOutcome outcome;
};

/// Which live workloads each policy of the change keeps from starting again.
class Restarts {
 public:
  explicit Restarts(const Surroundings& around) {
    auto& cluster = around.cluster;
    std::vector<Value> manifests;
    manifests.reserve(around.outcomes.size());
    for (const auto& each : around.outcomes) manifests.push_back(each.applied.manifest);
    std::ranges::copy_if(SyncPlan(manifests, cluster, around.settings.delivery).pruned(), std::back_inserter(pruned),
                         gives_defaults);
    auto exposed = find_exposed(around);
    if (exposed.empty()) return;
    const Cluster::Fork whole(cluster);
    Scheduler scheduler(cluster, around.settings.scheduler);
    const Simulation before(cluster, scheduler, around.settings);

    std::vector<Failure> failures;
    {
      const Cluster::Fork fork(cluster);
      deliver_change(cluster, manifests, around.settings);
      // A simulation that holds no runs is cheap to copy, and its controllers do not replace the deleted pods.
      const Simulation settled(cluster, scheduler, around.settings);
      for (const auto& [key, each] : exposed) {
        const auto& [kind, namespace_name, name] = key;
        if (!cluster.objects().find(kind, namespace_name, name)) continue;
        if (auto outcome = try_restart(cluster, settled, each); is_failure(outcome))
          failures.push_back({&each, std::move(outcome)});
      }
    }
    std::erase_if(failures,
                  [&](const Failure& each) { return is_failure(try_restart(cluster, before, *each.exposed)); });
    std::map<std::set<std::size_t>, std::vector<Failure*>> by_policies;
    for (auto& each : failures) by_policies[each.exposed->policies].push_back(&each);
    for (const auto& [policies, group] : by_policies) blame(around, before, policies, group);
    for (auto& [each, outcome, blamed] : failures) {
      if (!blamed && outcome.verdict == Verdict::Pending) blamed = each->node;
      if (blamed) broken[*blamed].push_back({name_of(each->object).str(), std::move(outcome)});
    }
  }

  std::map<std::size_t, std::vector<Broken>> broken;  ///< By the slot of the policy.
  std::vector<Value> pruned;

 private:
  std::map<Key, Exposed> find_exposed(const Surroundings& around) const {
    const auto& cluster = around.cluster;
    // By kind and name; the policies of a namespace are all filed under it, and a default class under no name, and a
    // custom resource that is for all namespaces under nothing.
    std::map<KindAndName, std::vector<std::size_t>> policies;
    std::map<NodeId, std::size_t> nodes;
    std::set<Key> settled;
    for (std::size_t slot = 0; slot < around.outcomes.size(); ++slot) {
      const auto& [applied, workload] = around.outcomes[slot];
      if (workload && (is_failure(*workload) || workload->is_update)) settled.insert(key_of(applied.manifest));
      if (!is_changed_policy(applied)) continue;
      const auto [kind, namespace_name, name] = key_of(applied.stored);
      if (kind == "Node") {
        nodes[cluster.nodes().find(Symbol(name))] = slot;
      } else {
        policies[namespace_name.empty() ? KindAndName(kind, name) : KindAndName("Namespace", namespace_name)].push_back(
            slot);
      }
      if (applied.stored["globalDefault"].is_true()) policies[{kind, ""}].push_back(slot);
      if (namespace_name.empty() && kind.find('.') != std::string::npos) policies[{}].push_back(slot);
    }
    for (std::size_t index = 0; index < pruned.size(); ++index) {
      const auto [kind, namespace_name, name] = key_of(pruned[index]);
      policies[{namespace_name.empty() ? kind : "Namespace", namespace_name}].push_back(around.outcomes.size() + index);
    }
    nodes.erase(k_no_node);
    if (policies.empty() && nodes.empty()) return {};

    const auto policies_of = [&](const Value& workload) {
      const auto& spec = template_of(workload)["spec"];
      std::set<std::size_t> slots;
      for (const auto& key : {KindAndName("Namespace", workload["metadata"]["namespace"].str()),
                              KindAndName("PriorityClass", spec["priorityClassName"].str()),
                              KindAndName("RuntimeClass", spec["runtimeClassName"].str()), KindAndName()}) {
        if (const auto found = policies.find(key); found != policies.end())
          slots.insert(found->second.begin(), found->second.end());
      }
      return slots;
    };
    const bool has_class =
        std::ranges::any_of(policies, [](const auto& each) { return each.first.first != "Namespace"; });
    std::map<Key, Exposed> exposed;
    Makers makers(cluster);
    for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
      const auto pods = cluster.pods_of(id);
      const auto is_on_changed_node = [&](PodId pod) { return nodes.contains(cluster.pod(pod).node); };
      if (!has_class && !policies.contains({"Namespace", cluster.shape(id).namespace_name.str()}) &&
          std::ranges::none_of(pods, is_on_changed_node))
        continue;
      auto object = maker_of(cluster, id);
      const auto slots = policies_of(object);
      if (auto custom = object ? makers.of(cluster.shape(id)) : Value()) object = std::move(custom);
      if (!object || settled.contains(key_of(object))) continue;
      for (const auto pod : pods) {
        const auto& live = cluster.pod(pod);
        if (!live.is_active() || live.is_unplaced() || (slots.empty() && !is_on_changed_node(pod))) continue;
        auto& entry = exposed.try_emplace(key_of(object), Exposed{{object}, slots}).first->second;
        if (entry.pods.empty() || object["kind"].text() != "Pod") entry.pods.push_back(pod);
        if (!entry.node && is_on_changed_node(pod)) entry.node = nodes.at(live.node);
      }
    }
    // A CronJob has no pods between its runs.
    for (const auto& object : cluster.objects().list_everywhere("CronJob")) {
      auto slots = policies_of(object);
      if (!slots.empty() && !object["spec"]["suspend"].is_true() && !settled.contains(key_of(object)))
        exposed.try_emplace(key_of(object), Exposed{{object}, std::move(slots)});
    }
    return exposed;
  }

  /// Applies the policies one by one, and blames the last that turns success into failure.
  void blame(const Surroundings& around, Simulation simulation, const std::set<std::size_t>& policies,
             const std::vector<Failure*>& failures) const {
    const Cluster::Fork fork(around.cluster);
    for (const auto slot : policies) {
      if (slot < around.outcomes.size()) {
        simulation.apply(1, around.outcomes[slot].applied.manifest);
      } else {
        simulation.prune(pruned[slot - around.outcomes.size()]);
      }
      for (auto* failure : failures) {
        if (!is_failure(try_restart(around.cluster, simulation, *failure->exposed))) {
          failure->blamed.reset();
        } else if (!failure->blamed) {
          failure->blamed = slot;
        }
      }
    }
  }
};

/// The first written value that the live object does not have.
Span first_difference(const Value& written, const Value& old) {
  if (written.members().empty() && written.items().empty()) return written == old ? Span() : written.span();
  for (const auto& [key, value] : written.members()) {
    if (const auto span = first_difference(value, old[key])) return span;
  }
  for (std::size_t index = 0; index < written.items().size(); ++index) {
    if (const auto span = first_difference(written.at(index), old.at(index))) return span;
  }
  return {};
}

Span line_to_edit(const Subject& subject, const WorkloadOutcome& failure) {
  const auto& manifest = subject.manifest();
  std::vector<Span> spans;
  for (const auto& refusal : failure.refusals) {
    for (const auto& bound : refusal.bounds) spans.push_back(bound.bound.span());
    for (const auto& culprit : refusal.culprits) spans.push_back(culprit.at.span());
  }
  for (const auto& blocker : failure.diagnosis.blockers) {
    for (const auto& cause : blocker.causes) {
      spans.push_back(cause.at.span());
      for (const auto& container : failure.pod["spec"]["containers"].items())
        spans.push_back(container["resources"]["requests"][cause.resource.text()].span());
    }
  }
  const auto whole = manifest.span();
  for (const auto& span : spans) {
    if (span && span.file == whole.file && span.begin >= whole.begin && span.end <= whole.end) return span;
  }
  const auto& old = subject.outcome.applied.old;
  const auto body = manifest.without("apiVersion").without("kind").without("metadata").without("status");
  if (const auto span = body.empty() ? Span() : first_difference(body, old)) return span;
  const auto& labels = manifest["metadata"]["labels"];
  const auto span = first_difference(labels, old["metadata"]["labels"]);
  return span ? span : labels.span();
}

/// For a Pod Security level that is the only news of a namespace.
std::optional<Cure> warn_first(const Subject& subject, const WorkloadOutcome& failure) {
  constexpr auto k_enforce = "pod-security.kubernetes.io/enforce";
  constexpr auto k_warn = "pod-security.kubernetes.io/warn";
  const auto& labels = subject.manifest()["metadata"]["labels"];
  if (subject.kind() != "Namespace" || !labels[k_enforce] || failure.refusals.empty() ||
      failure.refusals.front().plugin != "PodSecurity")
    return std::nullopt;
  const auto& old = subject.outcome.applied.old["metadata"]["labels"][k_enforce];
  if (old == labels[k_enforce]) return std::nullopt;
  const Path parent = {"metadata", "labels"};
  return Cure{fmt::format("only warn of the level {}, until those workloads meet it", labels[k_enforce].text()),
              "pods that break the level are still admitted",
              {{Edit::Kind::Set, parent / Path{k_warn}, Value::string(labels[k_enforce].text())},
               old ? Edit{Edit::Kind::Set, parent / Path{k_enforce}, Value::string(old.text())}
                   : Edit{Edit::Kind::Remove, parent / Path{k_enforce}}}};
}

Advice describe(const std::vector<Broken>& broken) {
  constexpr std::size_t k_most_rows = 10;
  std::vector<std::string> names;
  Detail table{"At the next restart, Kubernetes will say:"};
  for (const auto& [name, outcome] : broken) {
    names.push_back(name);
    if (table.rows.size() < k_most_rows) table.rows.push_back({name, outcome.message});
  }
  if (names.size() > k_most_rows)
    table.rows.push_back({fmt::format("{} more", names.size() - k_most_rows), "fail too"});
  return {.message = fmt::format("{} {} today, but could not start again after this change", abridged(names),
                                 names.size() == 1 ? "runs" : "run"),
          .labels = {},
          .details = {std::move(table)}};
}

std::vector<Advice> check_breaks_on_restart(const Subject& subject) {
  if (!subject.around.has_snapshot() || !is_changed_policy(subject.outcome.applied)) return {};
  const auto* broken = find_in(subject.around.shared<Restarts>().broken,
                               static_cast<std::size_t>(&subject.outcome - subject.around.outcomes.data()));
  if (broken == nullptr) return {};
  auto advice = describe(*broken);
  advice.labels.push_back({line_to_edit(subject, broken->front().outcome)});
  advice.cure = warn_first(subject, broken->front().outcome);
  advice.help = "change those workloads first or in the same change, or loosen this";
  return {std::move(advice)};
}

}  // namespace

std::vector<Finding> broken_by_pruned_policies(const Surroundings& around) {
  if (!around.has_snapshot() || std::ranges::none_of(around.settings.delivery.vanished, gives_defaults)) return {};
  const auto& restarts = around.shared<Restarts>();
  std::vector<Finding> findings;
  for (const auto& [slot, broken] : restarts.broken) {
    if (slot < around.outcomes.size()) continue;
    const auto& policy = restarts.pruned[slot - around.outcomes.size()];
    auto advice = describe(broken);
    findings.push_back({.rule = std::string(k_breaks_on_restart.id),
                        .severity = k_breaks_on_restart.severity,
                        .message = name_of(policy).str() + ": " + advice.message,
                        .object = name_of(policy),
                        .details = std::move(advice.details),
                        .help = "keep it, or first write what it gives into those workloads",
                        .key = "defaults"});
    add_label(findings.back(), name_label(policy, "the change removes this"));
  }
  return findings;
}

const Rule k_breaks_on_restart{
    .id = "breaks-on-restart",
    .severity = Severity::Warning,
    .summary = "pods that run today could not start again",
    .harm =
        "LimitRanges, quotas, Pod Security levels, Kyverno policies, serving runtimes, classes and node labels or "
        "taints act only when a pod is "
        "created or placed. Changing one leaves running pods alone, so the change looks harmless, and the failure "
        "comes with the next rollout, drain or crash of a node. podfit restarts each affected workload in a "
        "simulation, before the change and after it, and reports those that come back only before. A failure that the "
        "change itself brings about is predicted instead. With `--base`, it also reports what the change removes and a "
        "workload still needs.",
    .cure = "Bring the named workloads into line in the same change or before it, or loosen the policy.",
    .example = R"(apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: restricted
)",
    .example_cluster = R"(apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  nodeName: node-1
  containers:
  - {name: web, image: "web:1.0"}
)",
    .check = check_breaks_on_restart,
    .scope = Rule::Scope::Policies,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
