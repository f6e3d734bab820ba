#include "workload/custom/own_pods.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

/// Keeps one `OwnPods` at its count.
class OwnPodsKeeper {
 public:
  OwnPodsKeeper(const Cluster& cluster, OwnPods group)
      : m_group(std::move(group)), m_replicas{m_group.role.sample.pod, m_group.kept.value_or(m_group.role.desired)} {
    const auto live = std::exchange(m_group.role.pods, {});
    if (m_group.replaces_live_pods) {
      m_retired = {live.begin(), live.end()};
      return;
    }
    m_replicas.pods = live;
    if (m_group.index_label.empty()) return;
    const Symbol key(m_group.index_label);
    for (const auto id : live) {
      if (const auto index = parse_integer(label_of(cluster, id, key))) m_by_index[*index] = id;
    }
  }

  bool sync(PodControl& control) {
    const auto& cluster = control.cluster();
    bool acted = false;
    const auto remove = [&](PodId id) {
      if (!cluster.pod(id).is_active()) return;
      control.delete_pod(id);
      acted = true;
    };
    std::ranges::for_each(m_retired, remove);
    if (is_retiring(cluster)) return acted;
    if (m_group.index_label.empty()) return m_replicas.sync(control) || acted;

    for (auto at = m_by_index.lower_bound(m_replicas.wanted); at != m_by_index.end(); ++at) remove(at->second);
    std::erase_if(m_by_index,
                  [&](const auto& entry) { return cluster.pod(entry.second).phase == Pod::Phase::Deleted; });
    for (std::int64_t index = 0; index < m_replicas.wanted; ++index) {
      if (m_by_index.contains(index)) continue;
      const auto id = control.create_pod(request(index));
      if (!id) break;
      m_replicas.pods.push_back(m_by_index[index] = *id);
      acted = true;
    }
    return acted;
  }

  bool is_done(const Cluster& cluster) const {
    return !is_retiring(cluster) && m_replicas.active(cluster) + finished(cluster) == m_replicas.wanted;
  }

  std::int64_t desired() const { return m_group.role.desired; }
  PodRequest sample() const { return request(0); }
  bool retires(PodId pod) const { return m_retired.contains(pod); }

  /// Of the indexes that it wants, those whose pods have run to their end.
  std::int64_t finished(const Cluster& cluster) const {
    return std::ranges::count_if(m_by_index, [&](const auto& entry) {
      return entry.first < m_replicas.wanted && cluster.pod(entry.second).phase == Pod::Phase::Finished;
    });
  }

  Role role(const Cluster& cluster) const {
    auto role = m_group.role;
    role.sample = sample();
    role.pods = m_replicas.pods;
    role.pods.insert(role.pods.end(), m_retired.begin(), m_retired.end());
    role.pods = existing(cluster, std::move(role.pods));
    return role;
  }

 private:
  bool is_retiring(const Cluster& cluster) const {
    return std::ranges::any_of(m_retired, [&](PodId id) { return cluster.pod(id).exists(); });
  }

  PodRequest request(std::int64_t index) const {
    const auto& pod = m_replicas.pod;
    if (m_group.index_label.empty()) return {pod};
    const auto text = std::to_string(index);
    return {pod,
            pod["metadata"]["generateName"].str() + text,
            {{std::string(m_group.index_label), label_value(controller_of(pod)["kind"].text(), text)}}};
  }

  OwnPods m_group;
  Replicas m_replicas;
  std::map<std::int64_t, PodId> m_by_index;
  std::set<PodId> m_retired;
};

class OwnPodsOperator final : public CopyableController<OwnPodsOperator> {
 public:
  OwnPodsOperator(const Cluster& cluster, OwnPodsPlan plan) : m_plan(std::move(plan)) {
    for (auto& group : std::exchange(m_plan.groups, {})) m_keepers.emplace_back(cluster, std::move(group));
  }

  bool sync(PodControl& control) override {
    if (!m_plan.objections.refusals.empty()) return false;
    bool acted = false;
    for (auto& keeper : m_keepers) acted = keeper.sync(control) || acted;
    return acted;
  }

  bool is_done(const Cluster& cluster) const override {
    return std::ranges::all_of(m_keepers, [&](const OwnPodsKeeper& each) { return each.is_done(cluster); });
  }

  std::int64_t desired() const override {
    std::int64_t total = 0;
    for (const auto& keeper : m_keepers) total += keeper.desired();
    return total;
  }

  PodRequest sample() const override { return m_keepers.empty() ? PodRequest() : m_keepers.front().sample(); }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    std::vector<PodId> all;
    for (const auto& keeper : m_keepers) std::ranges::copy(keeper.role(cluster).pods, std::back_inserter(all));
    return all;
  }

  bool is_updated(const Cluster& /*cluster*/, PodId pod) const override {
    return std::ranges::none_of(m_keepers, [&](const OwnPodsKeeper& each) { return each.retires(pod); });
  }

  std::vector<Role> roles(const Cluster& cluster) const override {
    std::vector<Role> all;
    all.reserve(m_keepers.size());
    for (const auto& keeper : m_keepers) all.push_back(keeper.role(cluster));
    return all;
  }

  std::vector<Gang> gangs(const Cluster& cluster) const override {
    if (!m_plan.is_gang) return {};
    auto size = desired();
    for (const auto& keeper : m_keepers) size -= keeper.finished(cluster);
    return {{{}, size, pods(cluster)}};
  }

  std::string strategy() const override { return m_plan.strategy; }
  Objections objections() const override { return m_plan.objections; }

 private:
  OwnPodsPlan m_plan;
  std::vector<OwnPodsKeeper> m_keepers;
};

}  // namespace

std::unique_ptr<Controller> controller_of_own_pods(const Applied& applied, OwnPodsPlan plan) {
  return std::make_unique<OwnPodsOperator>(applied.cluster, std::move(plan));
}

void note_unused_template(const Applied& applied, const Value& before, const Value& now, Role& role) {
  if (!before || existing(applied.cluster, role.pods).empty() || is_same_template(before, now)) return;
  role.trail.note(
      {fmt::format("the new template of {} in {} {}", role.name, applied.object["kind"].text(), applied.name()),
       "its operator leaves running pods as they are, so only later ones get it", now.span()});
}

}  // namespace podfit::workload
