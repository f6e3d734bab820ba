#include "workload/daemon_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/defaults.hpp"
#include "model/disruption_budget.hpp"
#include "model/tolerations.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_daemon_set = "DaemonSet";
constexpr std::string_view k_generation_label = "pod-template-generation";

Value with_daemon_tolerations(const Value& pod) {
  auto tolerations = pod["spec"]["tolerations"];
  const auto add = [&](const std::string& condition, std::string_view effect) {
    tolerations = with_toleration(tolerations,
                                  added_by(k_daemon_set, exists_toleration("node.kubernetes.io/" + condition, effect)));
  };
  for (const auto* condition : {"not-ready", "unreachable"}) add(condition, "NoExecute");
  for (const auto* condition : {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"})
    add(condition, "NoSchedule");
  if (pod["spec"]["hostNetwork"].is_true()) add("network-unavailable", "NoSchedule");
  return pod.with({"spec", "tolerations"}, tolerations);
}

/// One node, and the set's pods for it.
struct Slot {
  NodeId node;
  bool should_run;
  bool may_stay;  ///< A NoSchedule taint keeps a new pod off, but lets an old one be.
  std::vector<PodId> pods = {};
};

class DaemonSet final : public CopyableController<DaemonSet> {
 public:
  explicit DaemonSet(const Applied& applied) : m_rolls(applied.spec()["updateStrategy"]["type"].text() != "OnDelete") {
    find_revision(applied);
    const auto& cluster = applied.cluster;
    m_pod = with_daemon_tolerations(
        pod_from_template(applied.object, template_of(applied.object),
                          {{std::string(k_revision_label), label_value(k_daemon_set, m_revision)},
                           {std::string(k_generation_label), label_value(k_daemon_set, m_generation)}}));
    find_slots(cluster.nodes());
    for (const auto id : cluster.pods_owned_by(applied.namespace_name(), k_daemon_set, applied.name())) {
      if (const auto node = cluster.pod(id).pinned_to; node != k_no_node) m_slots[node].pods.push_back(id);
    }
    std::ranges::sort(m_slots, {}, [&](const Slot& slot) { return cluster.nodes()[slot.node].name; });
    if (!m_rolls) return;
    const auto& rolling = applied.spec()["updateStrategy"]["rollingUpdate"];
    m_surge = scaled_count(rolling["maxSurge"], m_desired, true);
    m_unavailable =
        std::max<std::int64_t>(scaled_count(rolling["maxUnavailable"], m_desired, true), m_surge == 0 ? 1 : 0);
  }

  bool sync(PodControl& control) override {
    bool acted = false;
    for (auto& slot : m_slots) acted = keep_one_pod(control, slot) || acted;
    if (acted || !m_rolls) return acted;
    return m_surge > 0 ? surge(control) : replace(control);
  }

  bool is_done(const Cluster& cluster) const override {
    return std::ranges::all_of(m_slots, [&](const Slot& slot) {
      const auto [fresh, old] = pair_on(cluster, slot);
      return (!slot.should_run || fresh || old) && (slot.may_stay || !(fresh || old)) && !(m_rolls && old);
    });
  }

  std::int64_t desired() const override { return m_desired; }

  PodRequest sample() const override {
    const auto first = std::ranges::find_if(m_slots, &Slot::should_run);
    return {.pod = m_pod, .node = first == m_slots.end() ? k_no_node : first->node};
  }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    std::vector<PodId> all;
    for (const auto& slot : m_slots) all.insert(all.end(), slot.pods.begin(), slot.pods.end());
    return existing(cluster, std::move(all));
  }

  bool is_updated(const Cluster& cluster, PodId pod) const override {
    static const Symbol k_revision(k_revision_label);
    static const Symbol k_generation(k_generation_label);
    return m_all_pods_are_updated || label_of(cluster, pod, k_revision) == m_revision ||
           label_of(cluster, pod, k_generation) == m_generation;
  }

  std::string strategy() const override {
    return m_rolls ? fmt::format("maxSurge {}, maxUnavailable {}", m_surge, m_unavailable) : "OnDelete";
  }

 private:
  void find_revision(const Applied& applied) {
    const auto& wanted = template_of(applied.object);
    const bool unchanged = applied.old && equivalent(template_of(applied.old), wanted);
    const auto& generation = applied.old["metadata"]["annotations"]["deprecated.daemonset.template.generation"];
    m_all_pods_are_updated = unchanged && !generation;
    m_generation = std::to_string(scaled_count(generation, 0, false) + (unchanged ? 0 : 1));
    if (!applied.old && !applied.cluster.pods_owned_by(applied.namespace_name(), k_daemon_set, applied.name()).empty())
      m_generation = "0";
    m_revision = template_hash(wanted);
    const auto prefix = std::string(applied.name()) + '-';
    for (const auto& revision :
         applied.cluster.objects().list("ControllerRevision", applied.namespace_name().text(), prefix)) {
      if (controller_of(revision)["name"].text() != applied.name() ||
          !equivalent(template_in_revision(applied.object, revision), wanted))
        continue;
      m_revision = revision["metadata"]["labels"][k_revision_label].str();
    }
  }

  /// The controller goes by the template, and so knows nothing that admission adds.
  void find_slots(const Nodes& nodes) {
    const auto& spec = m_pod["spec"];
    const auto tolerations = Toleration::decode_all(spec["tolerations"]);
    auto selected = nodes.matching(Selector::from_map(spec["nodeSelector"]));
    selected &= nodes.matching(
        NodeSelector::decode(spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]));
    const auto tolerated = nodes.tolerated_by(tolerations);
    const auto evicts = [&](const Taint& taint) {
      return taint.effect == TaintEffect::NoExecute && !tolerates(tolerations, taint);
    };
    for (NodeId node = 0; node < nodes.size(); ++node) {
      const bool is_selected =
          selected.contains(node) && (spec["nodeName"].empty() || nodes[node].name == spec["nodeName"].text());
      m_slots.push_back({node, is_selected && tolerated.contains(node),
                         is_selected && std::ranges::none_of(nodes[node].taints, evicts)});
    }
    m_desired = std::ranges::count_if(m_slots, &Slot::should_run);
  }

  /// The updated pod and the old one, of those that are not terminating.
  std::pair<std::optional<PodId>, std::optional<PodId>> pair_on(const Cluster& cluster, const Slot& slot) const {
    std::pair<std::optional<PodId>, std::optional<PodId>> found;
    for (const auto id : slot.pods) {
      if (cluster.pod(id).is_active()) (is_updated(cluster, id) ? found.first : found.second) = id;
    }
    return found;
  }

  bool create(PodControl& control, Slot& slot) const {
    const auto id = control.create_pod({.pod = m_pod, .node = slot.node});
    if (id) slot.pods.push_back(*id);
    return id.has_value();
  }

  bool keep_one_pod(PodControl& control, Slot& slot) const {
    const auto& cluster = control.cluster();
    std::erase_if(slot.pods, [&](PodId id) { return !cluster.pod(id).exists(); });
    const auto [fresh, old] = pair_on(cluster, slot);
    if (!fresh && !old) return slot.should_run && (slot.pods.empty() || m_surge > 0) && create(control, slot);
    const bool is_replaced =
        fresh && old && (m_surge == 0 || cluster.pod(*fresh).is_available() || !cluster.pod(*old).is_available());
    if (slot.may_stay && !is_replaced) return false;
    control.delete_pod(old ? *old : *fresh);
    return true;
  }

  /// Kubernetes takes nodes in the order of a map, so any order is one that it may take.
  static void keep_first(std::vector<std::pair<PodId, Slot*>>& candidates, std::int64_t count,
                         const PodControl& control) {
    const auto kept = candidates.begin() + std::clamp<std::int64_t>(count, 0, std::ssize(candidates));
    std::ranges::partial_sort(candidates, kept, {}, [&](const auto& each) {
      return std::pair(control.deletion_rank(each.first), each.second);
    });
    candidates.erase(kept, candidates.end());
  }

  bool replace(PodControl& control) {
    const auto& cluster = control.cluster();
    std::int64_t unavailable = 0;
    std::vector<PodId> doomed;
    std::vector<std::pair<PodId, Slot*>> candidates;
    for (auto& slot : m_slots) {
      if (!slot.should_run && slot.pods.empty()) continue;
      const auto [fresh, old] = pair_on(cluster, slot);
      const auto only = fresh ? fresh : old;
      if (!only || !cluster.pod(*only).is_available()) {
        ++unavailable;
        if (old) doomed.push_back(*old);
      } else if (old) {
        candidates.emplace_back(*old, &slot);
      }
    }
    keep_first(candidates, m_unavailable - unavailable, control);
    for (const auto& candidate : candidates) doomed.push_back(candidate.first);
    for (const auto id : doomed) control.delete_pod(id);
    return !doomed.empty();
  }

  bool surge(PodControl& control) {
    const auto& cluster = control.cluster();
    std::int64_t surging = 0;
    bool acted = false;
    std::vector<std::pair<PodId, Slot*>> candidates;
    for (auto& slot : m_slots) {
      const auto [fresh, old] = pair_on(cluster, slot);
      if (!old) continue;
      if (fresh) {
        ++surging;
      } else if (!slot.should_run) {
        control.delete_pod(*old);
        acted = true;
      } else if (!cluster.pod(*old).is_available()) {
        acted = create(control, slot) || acted;
      } else {
        candidates.emplace_back(*old, &slot);
      }
    }
    keep_first(candidates, m_surge - surging, control);
    for (const auto& candidate : candidates) acted = create(control, *candidate.second) || acted;
    return acted;
  }

  bool m_rolls;
  std::int64_t m_desired = 0;
  std::int64_t m_surge = 0;
  std::int64_t m_unavailable = 0;
  std::string m_revision;
  std::string m_generation;
  bool m_all_pods_are_updated = false;  ///< For a live set that does not say which generation it is.
  Value m_pod;
  std::vector<Slot> m_slots;
};

}  // namespace

Value daemon_pod_of(const Value& daemon_set) {
  return with_daemon_tolerations(pod_from_template(daemon_set, template_of(daemon_set)));
}

std::unique_ptr<Controller> daemon_set(const Applied& applied) { return std::make_unique<DaemonSet>(applied); }

}  // namespace podfit::workload
