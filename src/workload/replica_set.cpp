#include <algorithm>
#include <tuple>

#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

/// A ReplicaSet or a ReplicationController. A new template leaves the running pods as they are.
class ReplicaSet final : public CopyableController<ReplicaSet> {
 public:
  explicit ReplicaSet(const Applied& applied)
      : m_replicas{
            pod_from_template(applied.object, template_of(applied.object)), count_or(applied.spec()["replicas"], 1),
            applied.cluster.pods_owned_by(applied.namespace_name(), applied.object["kind"].text(), applied.name())} {}

  bool sync(PodControl& control) override { return m_replicas.sync(control); }
  bool is_done(const Cluster& cluster) const override { return m_replicas.active(cluster) == m_replicas.wanted; }
  std::int64_t desired() const override { return m_replicas.wanted; }
  PodRequest sample() const override { return {m_replicas.pod}; }
  std::vector<PodId> pods(const Cluster& cluster) const override { return existing(cluster, m_replicas.pods); }
  bool is_updated(const Cluster& /*cluster*/, PodId /*pod*/) const override { return true; }

 private:
  Replicas m_replicas;
};

}  // namespace

bool Replicas::sync(PodControl& control, const Controller* owner) {
  const auto& cluster = control.cluster();
  const auto before = active(cluster);
  auto count = before;
  for (; count < wanted; ++count) {
    const auto id = control.create_pod({pod});
    if (!id) break;
    pods.push_back(*id);
  }
  if (count <= wanted) return count != before;

  std::vector<int> crowding(cluster.nodes().size());
  for (const auto id : owner != nullptr ? owner->pods(cluster) : std::vector<PodId>()) {
    if (const auto& each = cluster.pod(id); each.is_active() && each.node != k_no_node) ++crowding[each.node];
  }
  using Key = std::tuple<bool, Pod::Phase, std::int32_t, int, std::size_t, std::int64_t, std::string_view, PodId>;
  std::vector<Key> doomed;
  doomed.reserve(static_cast<std::size_t>(count));
  for (const auto id : pods) {
    const auto& each = cluster.pod(id);
    if (!each.is_active()) continue;
    doomed.emplace_back(!each.is_unplaced(), each.phase, each.deletion_cost,
                        each.node == k_no_node ? 0 : -crowding[each.node], control.deletion_rank(id), -each.created,
                        each.name, id);
  }
  const auto last = doomed.begin() + (count - wanted);
  std::partial_sort(doomed.begin(), last, doomed.end());
  std::for_each(doomed.begin(), last, [&](const Key& each) { control.delete_pod(std::get<PodId>(each)); });
  return true;
}

std::unique_ptr<Controller> replica_set(const Applied& applied) { return std::make_unique<ReplicaSet>(applied); }

}  // namespace podfit::workload
