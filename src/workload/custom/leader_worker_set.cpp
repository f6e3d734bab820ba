#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/disruption_budget.hpp"
#include "workload/custom/operators.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_leader_worker_set = "LeaderWorkerSet";
constexpr std::string_view k_lws_name_label = "leaderworkerset.sigs.k8s.io/name";
constexpr std::string_view k_lws_group_label = "leaderworkerset.sigs.k8s.io/group-index";
constexpr std::string_view k_lws_worker_label = "leaderworkerset.sigs.k8s.io/worker-index";
constexpr std::string_view k_lws_key_label = "leaderworkerset.sigs.k8s.io/group-key";

Path lws_template_path(const Value& set, bool is_leader) {
  const bool has_own = is_leader && set["spec"]["leaderWorkerTemplate"]["leaderTemplate"];
  return {"spec", "leaderWorkerTemplate", has_own ? "leaderTemplate" : "workerTemplate"};
}

std::int64_t lws_group_size(const Value& set) {
  return std::max<std::int64_t>(count_or(set["spec"]["leaderWorkerTemplate"]["size"], 1), 1);
}

bool has_same_lws_groups(const Value& a, const Value& b) {
  const auto is_same = [&](bool is_leader) {
    return is_same_template(value_at(a, lws_template_path(a, is_leader)), value_at(b, lws_template_path(b, is_leader)));
  };
  return lws_group_size(a) == lws_group_size(b) && is_same(true) && is_same(false);
}

/// As of LeaderWorkerSet 0.10. The StatefulSets between it and its pods are left out.
class LeaderWorkerSet final : public CopyableController<LeaderWorkerSet> {
 public:
  explicit LeaderWorkerSet(const Applied& applied)
      : m_set(applied.object),
        m_topology(m_set["metadata"]["annotations"]["leaderworkerset.sigs.k8s.io/exclusive-topology"]),
        m_replicas(count_or(applied.spec()["replicas"], 1)),
        m_size(lws_group_size(m_set)),
        m_old_size(lws_group_size(applied.old)),
        m_shared{pod_for(true, {}), pod_for(false, {})} {
    const auto& rolling = applied.spec()["rolloutStrategy"]["rollingUpdateConfiguration"];
    m_surge = std::min(scaled_count(rolling["maxSurge"], m_replicas, true), m_replicas);
    m_unavailable = rolling["maxUnavailable"] ? scaled_count(rolling["maxUnavailable"], m_replicas, false) : 1;
    m_partition = count_or(rolling["partition"], 0);
    find_groups(applied);
    m_is_rolling = std::ranges::any_of(m_groups, [&](const auto& entry) { return is_due(entry.first, entry.second); });
    find_objections(applied);
  }

  bool sync(PodControl& control) override {
    if (!m_objections.refusals.empty()) return false;
    const auto& cluster = control.cluster();
    const auto wanted = wanted_groups(cluster);
    const auto lowest = lowest_to_replace(cluster, wanted);
    bool acted = false;
    for (auto& [index, group] : m_groups) {
      std::erase_if(group.pods, [&](const auto& entry) { return !cluster.pod(entry.second).exists(); });
      if (index < wanted && !(index >= lowest && is_due(index, group))) continue;
      for (const auto& [worker, id] : group.pods) {
        if (!cluster.pod(id).is_active()) continue;
        control.delete_pod(id);
        acted = true;
      }
    }
    std::erase_if(m_groups, [](const auto& entry) { return entry.second.pods.empty(); });
    // One StatefulSet makes all the leaders, and each leader then gets another for its workers.
    for (std::int64_t index = 0; index < wanted && fill(control, index, 1, acted); ++index) {
    }
    for (auto at = m_groups.begin(); at != m_groups.end() && at->first < wanted; ++at) {
      if (may_have_workers(cluster, at->second) && !fill(control, at->first, m_size, acted)) break;
    }
    return acted;
  }

  bool is_done(const Cluster& cluster) const override {
    return std::ssize(m_groups) == m_replicas && std::ranges::all_of(m_groups, [&](const auto& entry) {
             return entry.first < m_replicas && !is_due(entry.first, entry.second) &&
                    is_whole(cluster, entry.second, &Pod::is_active);
           });
  }

  std::int64_t desired() const override { return std::min<std::int64_t>(m_replicas * m_size, INT32_MAX); }
  PodRequest sample() const override { return request(0, 0, m_shared[0]); }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    std::vector<PodId> all;
    for (const auto& [index, group] : m_groups) std::ranges::copy(group.ids(), std::back_inserter(all));
    return existing(cluster, std::move(all));
  }

  bool is_updated(const Cluster& cluster, PodId pod) const override {
    const auto group = m_groups.find(index_of(cluster, pod, k_lws_group_label));
    return group != m_groups.end() && !group->second.is_old;
  }

  std::string strategy() const override {
    return fmt::format("by group, with maxSurge {} and maxUnavailable {}", m_surge, m_unavailable);
  }

  std::vector<Role> roles(const Cluster& cluster) const override {
    std::vector<Role> all;
    for (const bool is_leader : {true, false}) {
      if (!is_leader && m_size == 1) break;
      const auto path = lws_template_path(m_set, is_leader);
      const auto& pod = m_shared[is_leader ? 0 : 1];
      auto& role =
          all.emplace_back(Role{.name = is_leader ? "leader" : "worker",
                                .site = PodSite::of_template(path, {"spec", "replicas"}),
                                .trail = operator_trail(m_set, value_at(m_set, path),
                                                        m_topology.empty() ? pod : pod_for(is_leader, key_of(0))),
                                .sample = request(0, is_leader ? 0 : 1, pod),
                                .desired = is_leader ? m_replicas : desired() - m_replicas,
                                .pods = pods(cluster)});
      std::erase_if(role.pods, [&](PodId id) { return (index_of(cluster, id, k_lws_worker_label) == 0) != is_leader; });
    }
    return all;
  }

  std::vector<Gang> gangs(const Cluster& /*cluster*/) const override {
    std::vector<Gang> all;
    all.reserve(m_groups.size());
    for (const auto& [index, group] : m_groups)
      all.push_back({fmt::format("group {}", index), size_of(group), group.ids()});
    return all;
  }

  Objections objections() const override { return m_objections; }

 private:
  struct Group {
    std::map<std::int64_t, PodId> pods = {};  ///< The leader is 0.
    bool is_old = false;
    std::string key = {};
    std::array<Value, 2> own = {};  ///< Its leader and its worker, if they differ from those of other groups.

    std::vector<PodId> ids() const {
      std::vector<PodId> all;
      all.reserve(pods.size());
      for (const auto& [worker, id] : pods) all.push_back(id);
      return all;
    }
  };

  static std::int64_t index_of(const Cluster& cluster, PodId pod, std::string_view label) {
    return parse_integer(label_of(cluster, pod, Symbol(label))).value_or(-1);
  }

  void find_groups(const Applied& applied) {
    const auto& cluster = applied.cluster;
    const bool is_changed = applied.old && !has_same_lws_groups(applied.old, m_set);
    for (const auto id : existing(cluster, pods_labelled(applied, k_lws_name_label))) {
      const auto index = index_of(cluster, id, k_lws_group_label);
      if (index < 0) continue;
      auto& group = m_groups[index];
      group.pods[index_of(cluster, id, k_lws_worker_label)] = id;
      group.is_old = is_changed;
      group.key = label_of(cluster, id, Symbol(k_lws_key_label));
    }
  }

  void find_objections(const Applied& applied) {
    const auto& templates = applied.spec()["leaderWorkerTemplate"];
    for (const auto* field : {"leaderTemplate", "workerTemplate"})
      check_template_fields(m_set, {"spec", "leaderWorkerTemplate", field}, m_objections);
    if (!templates["volumeClaimTemplates"].empty())
      m_objections.unknowns.emplace_back("the claims of its volumeClaimTemplates are not modelled");
    if (m_set["metadata"]["annotations"]["leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology"])
      m_objections.unknowns.emplace_back("the exclusive topology of its subgroups is not modelled");
  }

  std::string key_of(std::int64_t index) const {
    return template_hash(Value::string(fmt::format("{}/{}", m_set["metadata"]["name"].text(), index)));
  }

  /// With a `key`, it has its group's exclusive topology.
  Value pod_for(bool is_leader, std::string_view key) const {
    auto finished = with_operator_labels(value_at(m_set, lws_template_path(m_set, is_leader)), k_leader_worker_set,
                                         {{k_lws_name_label, m_set["metadata"]["name"].text()}});
    if (!key.empty()) {
      finished = with_exclusive_topology(with_operator_labels(finished, k_leader_worker_set, {{k_lws_key_label, key}}),
                                         k_leader_worker_set, m_topology, k_lws_key_label, key);
    }
    return pod_from_template(m_set,
                             with_volumes_for(finished, m_set["spec"]["leaderWorkerTemplate"]["volumeClaimTemplates"]));
  }

  PodRequest request(std::int64_t index, std::int64_t worker, const Value& pod) const {
    const auto label = [](std::string_view key, std::int64_t number) {
      return Member{std::string(key), label_value(k_leader_worker_set, std::to_string(number))};
    };
    const auto leader = fmt::format("{}-{}", m_set["metadata"]["name"].text(), index);
    return {pod,
            worker == 0 ? leader : fmt::format("{}-{}", leader, worker),
            {label(k_lws_group_label, index), label(k_lws_worker_label, worker)}};
  }

  /// Creates what the group lacks of its first `count` pods. False if one is refused.
  bool fill(PodControl& control, std::int64_t index, std::int64_t count, bool& acted) {
    auto& group = m_groups[index];
    if (!m_topology.empty() && !group.own[0]) {
      const auto key = group.key.empty() ? key_of(index) : group.key;
      group.own = {pod_for(true, key), pod_for(false, key)};
    }
    for (std::int64_t worker = 0; worker < count && !group.is_old; ++worker) {
      if (group.pods.contains(worker)) continue;
      const auto id =
          control.create_pod(request(index, worker, (group.own[0] ? group.own : m_shared)[worker == 0 ? 0 : 1]));
      if (!id) return false;
      group.pods[worker] = *id;
      acted = true;
    }
    return true;
  }

  bool may_have_workers(const Cluster& cluster, const Group& group) const {
    const auto leader = group.pods.find(0);
    if (leader == group.pods.end()) return false;
    const auto& pod = cluster.pod(leader->second);
    if (m_set["spec"]["startupPolicy"].text() == "LeaderReady") return pod.is_available();
    return pod.is_active() && (m_topology.empty() || !pod.is_unplaced());
  }

  std::int64_t size_of(const Group& group) const { return group.is_old ? m_old_size : m_size; }
  bool is_due(std::int64_t index, const Group& group) const { return group.is_old && index >= m_partition; }

  bool is_whole(const Cluster& cluster, const Group& group, bool (Pod::*is_so)() const) const {
    return std::ranges::count_if(group.pods, [&](const auto& entry) { return (cluster.pod(entry.second).*is_so)(); }) >=
           size_of(group);
  }

  bool is_ready(const Cluster& cluster, std::int64_t index, bool must_be_new) const {
    const auto group = m_groups.find(index);
    return group != m_groups.end() && !(must_be_new && is_due(index, group->second)) &&
           is_whole(cluster, group->second, &Pod::is_available);
  }

  /// An update's surge groups are given back as the last of its own become ready.
  std::int64_t wanted_groups(const Cluster& cluster) const {
    if (!m_is_rolling || m_surge == 0) return m_replicas;
    const auto unready = m_replicas - std::ranges::count_if(m_groups, [&](const auto& entry) {
                           return entry.first < m_replicas && is_ready(cluster, entry.first, true);
                         });
    return m_replicas + (unready > m_surge ? m_surge : std::max<std::int64_t>(unready - m_unavailable, 0));
  }

  /// Groups are replaced from the highest down, as many at a time as may be unavailable or are there to spare.
  std::int64_t lowest_to_replace(const Cluster& cluster, std::int64_t wanted) const {
    if (!m_is_rolling) return wanted;
    auto done_from = wanted;
    while (done_from > 0 && is_ready(cluster, done_from - 1, true)) --done_from;
    const auto window = std::max<std::int64_t>(done_from - m_unavailable - (wanted - m_replicas), 0);
    // An unready group further down uses up the allowance, and one within it is replaced at no cost.
    auto lowest = 2 * window - std::ranges::count_if(m_groups, [&](const auto& entry) {
                    return entry.first < window && is_ready(cluster, entry.first, false);
                  });
    const auto is_spared = [&](std::int64_t index) {
      return is_ready(cluster, index, false) && !is_ready(cluster, index, true);
    };
    for (auto at = m_groups.upper_bound(lowest); at != m_groups.begin();) {
      if (--at; at->first < window || is_spared(at->first)) break;
      lowest = at->first;
    }
    return lowest;
  }

  Value m_set;
  Value m_topology;
  std::int64_t m_replicas;
  std::int64_t m_size;
  std::int64_t m_old_size;
  std::array<Value, 2> m_shared;  ///< The leader and the worker.
  std::int64_t m_surge = 0;
  std::int64_t m_unavailable = 1;
  std::int64_t m_partition = 0;
  bool m_is_rolling = false;
  std::map<std::int64_t, Group> m_groups;
  Objections m_objections;
};

}  // namespace

std::unique_ptr<Controller> leader_worker_set(const Applied& applied) {
  return std::make_unique<LeaderWorkerSet>(applied);
}

}  // namespace podfit::workload
