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

std::int64_t Replicas::active(const Cluster& cluster) const {
  return std::ranges::count_if(pods, [&](PodId id) { return cluster.pod(id).is_active(); });
}

std::int64_t Replicas::available(const Cluster& cluster) const {
  return std::ranges::count_if(pods, [&](PodId id) { return cluster.pod(id).is_available(); });
}

bool Replicas::sync(PodControl& control, std::span<const PodId> related) {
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
  for (const auto id : related) {
    if (const auto& each = cluster.pod(id); each.is_active() && each.node != k_no_node) ++crowding[each.node];
  }
  std::vector<PodId> doomed;
  std::ranges::copy_if(pods, std::back_inserter(doomed), [&](PodId id) { return cluster.pod(id).is_active(); });
  const auto last = doomed.begin() + (count - wanted);
  std::ranges::partial_sort(doomed, last, {}, [&](PodId id) {
    const auto& each = cluster.pod(id);
    const auto neighbours = each.node == k_no_node ? 0 : crowding[each.node];
    return std::tuple(!each.is_unplaced(), each.phase, each.deletion_cost, -neighbours, control.deletion_rank(id),
                      -each.created, std::string_view(each.name));
  });
  std::for_each(doomed.begin(), last, [&](PodId id) { control.delete_pod(id); });
  return true;
}

std::unique_ptr<Controller> replica_set(const Applied& applied) { return std::make_unique<ReplicaSet>(applied); }

}  // namespace podfit::workload
