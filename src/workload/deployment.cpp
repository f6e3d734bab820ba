#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/disruption_budget.hpp"
#include "model/owners.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_hash_label = "pod-template-hash";

/// One of a Deployment's ReplicaSets.
struct Revision {
  std::string name;
  Replicas replicas;
  bool is_new = false;
  std::int64_t created = 0;
  /// The Deployment's replicas, without and with its surge, when this set was last scaled.
  std::int64_t scaled_for = 0;
  std::int64_t scaled_for_with_surge = 0;
};

bool same_template(const Value& a, const Value& b) {
  const auto plain = [](const Value& each) { return each.with({"metadata", "labels", k_hash_label}, Value()); };
  return equivalent(plain(a), plain(b));
}

Value replica_set_of(const Value& owner, const Value& pod_template, std::string_view hash) {
  const auto label = label_value("Deployment", hash);
  const auto metadata =
      Value::object({{"name", Value::string(fmt::format("{}-{}", owner["metadata"]["name"].text(), hash))},
                     {"namespace", owner["metadata"]["namespace"]},
                     {"ownerReferences", owner_references(owner)}});
  const auto spec = Value::object({{"selector", owner["spec"]["selector"].with({"matchLabels", k_hash_label}, label)},
                                   {"template", pod_template.with({"metadata", "labels", k_hash_label}, label)}});
  return Value::object({{"apiVersion", Value::string("apps/v1")},
                        {"kind", Value::string("ReplicaSet")},
                        {"metadata", metadata},
                        {"spec", spec}});
}

class Deployment final : public CopyableController<Deployment> {
 public:
  explicit Deployment(const Applied& applied)
      : m_replicas(count_or(applied.spec()["replicas"], 1)),
        m_paused(applied.spec()["paused"].is_true()),
        m_recreates(applied.spec()["strategy"]["type"].text() == "Recreate"),
        m_new_set(
            replica_set_of(applied.object, template_of(applied.object), template_hash(template_of(applied.object)))),
        m_sample(pod_from_template(m_new_set, template_of(m_new_set))) {
    if (!m_recreates && m_replicas > 0) {
      const auto& rolling = applied.spec()["strategy"]["rollingUpdate"];
      m_surge = scaled_count(rolling["maxSurge"], m_replicas, true);
      m_unavailable = std::min(scaled_count(rolling["maxUnavailable"], m_replicas, false), m_replicas);
      if (m_surge == 0 && m_unavailable == 0) m_unavailable = 1;
    }
    find_revisions(applied);
  }

  bool sync(PodControl& control) override {
    // ReplicaSets act at once on what the Deployment asked of them, before it takes its next step.
    if (std::exchange(m_is_first_sync, false) && plan(control)) return true;
    bool acted = false;
    for (auto& set : m_sets)
      acted = (set.replicas.pod ? set.replicas.sync(control, this) : shrink_only(set, control)) || acted;
    return acted || plan(control);
  }

  bool is_done(const Cluster& cluster) const override {
    const auto is_settled = [&](const Revision& set) {
      return set.replicas.active(cluster) == set.replicas.wanted &&
             (m_paused || set.replicas.wanted == (set.is_new ? m_replicas : 0));
    };
    return std::ranges::all_of(m_sets, is_settled) && (m_paused || std::ranges::any_of(m_sets, &Revision::is_new));
  }

  std::int64_t desired() const override { return m_replicas; }
  PodRequest sample() const override { return {m_sample}; }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    std::vector<PodId> all;
    for (const auto& set : m_sets) all.insert(all.end(), set.replicas.pods.begin(), set.replicas.pods.end());
    return existing(cluster, std::move(all));
  }

  bool is_updated(const Cluster& cluster, PodId pod) const override {
    return std::ranges::any_of(
        m_sets, [&](const Revision& set) { return set.is_new && cluster.shape_of(pod).owner_name == set.name; });
  }

  std::string strategy() const override {
    if (m_paused) return "paused";
    return m_recreates ? "Recreate" : fmt::format("maxSurge {}, maxUnavailable {}", m_surge, m_unavailable);
  }

 private:
  void find_revisions(const Applied& applied) {
    const auto& cluster = applied.cluster;
    const auto namespace_name = applied.namespace_name();
    for (const auto& set :
         cluster.objects().list("ReplicaSet", namespace_name.text(), std::string(applied.name()) + '-')) {
      const auto& owner = controller_of(set);
      if (owner["kind"].text() != "Deployment" || owner["name"].text() != applied.name()) continue;
      const auto& metadata = set["metadata"];
      const auto noted = [&](std::string_view key, std::int64_t fallback) {
        return std::clamp<std::int64_t>(parse_integer(metadata["annotations"][key].text()).value_or(fallback), 0,
                                        INT32_MAX);
      };
      const auto wanted = count_or(set["spec"]["replicas"], 1);
      m_sets.push_back({metadata["name"].str(),
                        {pod_from_template(set, template_of(set)), wanted,
                         cluster.pods_owned_by(namespace_name, "ReplicaSet", metadata["name"].text())},
                        same_template(template_of(set), template_of(applied.object)),
                        parse_time(metadata["creationTimestamp"].text()).value_or(0),
                        noted("deployment.kubernetes.io/desired-replicas", m_replicas),
                        noted("deployment.kubernetes.io/max-replicas", wanted)});
    }
    if (!cluster.saw("ReplicaSet")) infer_revisions(applied);
    std::ranges::stable_sort(m_sets, {}, &Revision::created);
    bool found_new = false;
    for (auto& set : m_sets) {
      set.is_new = set.is_new && !std::exchange(found_new, true);
      if (!set.is_new) continue;
      // The applied template is the same but for its spans, which findings need.
      const auto named =
          replica_set_of(applied.object, template_of(applied.object), set.name.substr(applied.name().size() + 1));
      set.replicas.pod = m_sample = pod_from_template(named, template_of(named));
    }
  }

  /// For a snapshot with no ReplicaSets. The newest pods are taken to be of the live Deployment's template.
  void infer_revisions(const Applied& applied) {
    const auto& cluster = applied.cluster;
    for (const auto id : cluster.shape_index().owned_under(applied.namespace_name(), Symbol(applied.name()))) {
      const auto& shape = cluster.shape(id);
      if (!seems_of_deployment(shape, applied.object)) continue;
      const auto name = shape.owner_name.str();
      if (std::ranges::count(m_sets, name, &Revision::name) > 0) continue;
      Revision set{name, {{}, 0, cluster.pods_owned_by(shape.namespace_name, "ReplicaSet", name)}, false, 0, m_replicas,
                   0};
      set.scaled_for_with_surge = set.replicas.wanted = set.replicas.active(cluster);
      for (const auto pod : set.replicas.pods) set.created = std::max(set.created, cluster.pod(pod).created);
      m_sets.push_back(std::move(set));
    }
    if (m_sets.empty() || !applied.old) return;
    std::ranges::max_element(m_sets, {}, &Revision::created)->is_new =
        same_template(template_of(applied.old), template_of(applied.object));
  }

  /// A set whose template is not known cannot replace a pod.
  bool shrink_only(Revision& set, PodControl& control) const {
    set.replicas.wanted = std::min(set.replicas.wanted, set.replicas.active(control.cluster()));
    return set.replicas.sync(control, this);
  }

  Revision* new_set() {
    const auto found = std::ranges::find_if(m_sets, &Revision::is_new);
    return found == m_sets.end() ? nullptr : &*found;
  }

  std::int64_t total_wanted() const {
    std::int64_t total = 0;
    for (const auto& set : m_sets) total += set.replicas.wanted;
    return total;
  }

  bool scale(Revision& set, std::int64_t wanted) const {
    set.scaled_for_with_surge = m_replicas + m_surge;
    const bool was_noted = std::exchange(set.scaled_for, m_replicas) == m_replicas;
    return std::exchange(set.replicas.wanted, wanted) != wanted || (!was_noted && wanted > 0);
  }

  bool add_new_set(PodControl& control) {
    if (!control.create_object(m_new_set)) return false;
    m_sets.push_back(
        {m_new_set["metadata"]["name"].str(), {m_sample}, true, INT64_MAX, m_replicas, m_replicas + m_surge});
    return true;
  }

  /// One step of the Deployment itself: it only changes how many pods each set wants.
  bool plan(PodControl& control) {
    // A change of replicas is dealt with first, even if the template changes with it.
    const auto is_stale = [&](const Revision& set) { return set.replicas.wanted > 0 && set.scaled_for != m_replicas; };
    if (m_paused || std::ranges::any_of(m_sets, is_stale)) return rescale(control.cluster());
    return m_recreates ? recreate(control) : roll(control);
  }

  bool scale_old_sets_to_zero() {
    bool changed = false;
    for (auto& set : m_sets) changed = (!set.is_new && scale(set, 0)) || changed;
    return changed;
  }

  bool recreate(PodControl& control) {
    if (scale_old_sets_to_zero()) return true;
    const auto lingers = [&](const Revision& set) { return !set.is_new && set.replicas.any_exists(control.cluster()); };
    if (std::ranges::any_of(m_sets, lingers)) return false;
    return new_set() == nullptr ? add_new_set(control) : scale(*new_set(), m_replicas);
  }

  bool roll(PodControl& control) {
    if (new_set() == nullptr && !add_new_set(control)) return false;
    const auto& cluster = control.cluster();
    auto& fresh = *new_set();
    const auto room = std::max<std::int64_t>(m_replicas + m_surge - total_wanted(), 0);
    if (scale(fresh, std::min(m_replicas, fresh.replicas.wanted + room))) return true;

    const auto least = m_replicas - m_unavailable;
    auto spare = total_wanted() - least - (fresh.replicas.wanted - fresh.replicas.available(cluster));
    if (spare <= 0) return false;
    auto spare_available = -least;
    for (const auto& set : m_sets) spare_available += set.replicas.available(cluster);
    bool changed = false;
    const auto shrink = [&](Revision& set, std::int64_t most, std::int64_t& allowance) {
      const auto count = std::min(most, allowance);
      if (set.is_new || count <= 0) return;
      allowance -= count;
      changed = scale(set, set.replicas.wanted - count) || changed;
    };
    // Pods that are not available anyway go first, and then as many as availability allows.
    for (auto& set : m_sets) shrink(set, set.replicas.wanted - set.replicas.available(cluster), spare);
    for (auto& set : m_sets) shrink(set, set.replicas.wanted, spare_available);
    return changed;
  }

  bool rescale(const Cluster& cluster) {
    std::vector<Revision*> active;
    for (auto& set : m_sets) {
      if (set.replicas.wanted > 0) active.push_back(&set);
    }
    if (m_sets.empty()) return false;
    auto* fresh = new_set();
    if (active.empty()) active.push_back(fresh != nullptr ? fresh : &m_sets.back());
    if (active.size() == 1) return scale(*active.front(), m_replicas);
    if (fresh != nullptr && fresh->scaled_for == m_replicas && fresh->replicas.wanted == m_replicas &&
        fresh->replicas.available(cluster) == m_replicas) {
      return scale_old_sets_to_zero();
    }
    return !m_recreates && rescale_in_proportion(std::move(active));
  }

  bool rescale_in_proportion(std::vector<Revision*> sets) {
    const auto most = m_replicas + m_surge;
    const auto difference = most - total_wanted();
    // The largest set takes what rounding leaves over: the newer of two equals when growing, else the older.
    if (difference > 0) std::ranges::reverse(sets);
    std::ranges::stable_sort(sets, std::greater(), [](const Revision* set) { return set->replicas.wanted; });
    auto left = difference;
    std::vector<std::int64_t> sizes;
    for (const auto* set : sets) {
      const auto now = set->replicas.wanted;
      const auto share = static_cast<double>(now) * static_cast<double>(most) /
                         static_cast<double>(std::max<std::int64_t>(set->scaled_for_with_surge, 1));
      const auto wish = static_cast<std::int64_t>(std::llround(std::min<double>(share, INT32_MAX))) - now;
      const auto step = left == 0 ? 0 : (difference > 0 ? std::min(wish, left) : std::max(wish, left));
      sizes.push_back(now + step);
      left -= step;
    }
    sizes.front() = std::max<std::int64_t>(sizes.front() + left, 0);
    bool changed = false;
    for (std::size_t i = 0; i < sets.size(); ++i) changed = scale(*sets[i], sizes[i]) || changed;
    return changed;
  }

  std::int64_t m_replicas;
  std::int64_t m_surge = 0;
  std::int64_t m_unavailable = 0;
  bool m_paused;
  bool m_recreates;
  bool m_is_first_sync = true;
  Value m_new_set;
  Value m_sample;
  std::vector<Revision> m_sets;  ///< The oldest first.
};

}  // namespace

std::unique_ptr<Controller> deployment(const Applied& applied) { return std::make_unique<Deployment>(applied); }

}  // namespace podfit::workload
