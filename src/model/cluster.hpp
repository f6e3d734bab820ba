#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/change_log.hpp"
#include "model/coverage.hpp"
#include "model/gpu_settings.hpp"
#include "model/nodes.hpp"
#include "model/objects.hpp"
#include "model/pod.hpp"
#include "model/shape_index.hpp"
#include "model/storage.hpp"
#include "model/undo_log.hpp"

namespace podfit {

/// A pod arriving on a node or leaving it. One that starts to terminate leaves, and arrives again as terminating.
struct PodMove {
  PodId pod;
  NodeId node;
  int delta;  ///< +1 or -1.
  bool terminating;
};

/// How many of some pods are in each state, or by how much one step of a pod changes that.
struct PodCounts {
  std::int32_t existing = 0;
  std::int32_t active = 0;
  std::int32_t available = 0;

  static PodCounts of(const Pod& pod, int sign = 1) {
    return {pod.exists() ? sign : 0, pod.is_active() ? sign : 0, pod.is_available() ? sign : 0};
  }
  PodCounts& operator+=(const PodCounts& more) {
    return *this = {existing + more.existing, active + more.active, available + more.available};
  }
  bool operator==(const PodCounts&) const = default;
};

/// The state of a cluster. Every change can be rolled back, in time proportional to what changed.
class Cluster {
 public:
  /// Undoes every change made during its life. Forks nest.
  class Fork {
   public:
    explicit Fork(Cluster& cluster) : m_cluster(cluster), m_checkpoint(cluster.m_undo.open()) {}
    Fork(const Fork&) = delete;
    Fork& operator=(const Fork&) = delete;
    ~Fork();

   private:
    Cluster& m_cluster;
    std::size_t m_checkpoint;
  };

  Cluster() = default;
  /// For another thread, since even reading fills caches. The copy is in no fork.
  explicit Cluster(const Cluster&) = default;
  Cluster& operator=(const Cluster&) = delete;

  const Nodes& nodes() const { return m_nodes; }
  const Objects& objects() const { return m_objects; }
  const Storage& storage() const { return m_storage; }
  const Coverage& coverage() const { return m_coverage; }
  /// The `kinds` of the settings: custom resources, each with the paths of its templates.
  const Value& described_kinds() const { return m_described_kinds; }
  const GpuSettings& gpu_settings() const { return m_gpu_settings; }
  Labels namespace_labels(Symbol name) const;
  /// Of the namespace's Services, in the order of their names.
  const std::vector<Selector>& service_selectors(Symbol namespace_name) const;

  /// Whether the snapshot held any object of this qualified kind, or says that there is none.
  bool saw(std::string_view kind) const { return m_seen_kinds.contains(kind); }
  /// Whether the absence of such an object from the namespace means that there is none.
  bool shows(std::string_view kind, std::string_view namespace_name = {}) const {
    return saw(kind) && !m_coverage.hides(kind, namespace_name);
  }
  bool has_snapshot() const { return !m_seen_kinds.empty(); }
  const std::set<std::string, std::less<>>& seen_kinds() const { return m_seen_kinds; }
  /// Kinds that every real cluster has, and that the snapshot lacks. If there are any, it is partial.
  std::vector<std::string> missing_kinds() const;
  /// Whether an object of this kind may exist although the snapshot does not show it.
  bool may_hide(std::string_view kind) const {
    return m_coverage.hides(kind) || (!saw(kind) && !missing_kinds().empty());
  }

  std::size_t pod_count() const { return m_pods.size(); }
  const Pod& pod(PodId id) const { return m_pods[id]; }
  const PodShape& shape(ShapeId id) const { return m_shapes[id].shape; }
  const PodShape& shape_of(PodId id) const { return shape(pod(id).shape); }
  const PodSpec& spec_of(PodId id) const { return *shape_of(id).spec; }
  /// `namespace/name`.
  std::string full_name(PodId id) const { return shape_of(id).namespace_name.str() + '/' + pod(id).name; }

  /// In rising order, so that no result depends on what was rolled back.
  std::span<const PodId> pods_on(NodeId node) const { return m_pods_on[node]; }
  /// Finished and deleted ones too.
  std::span<const PodId> pods_of(ShapeId id) const { return m_shapes[id].pods; }
  std::vector<PodId> pods_owned_by(Symbol namespace_name, std::string_view kind, std::string_view name) const;
  std::span<const ShapeId> shapes_in(Symbol namespace_name) const { return m_shape_index.in(namespace_name); }
  std::size_t shape_count() const { return m_shapes.size(); }
  const ShapeIndex& shape_index() const { return m_shape_index; }
  /// Unplaced pods that wait for a node on which they have preempted others.
  const std::set<PodId>& nominated_pods() const { return m_nominated; }
  /// Whether any pod on a node has a priority below this one.
  bool has_pod_below(std::int64_t priority) const;

  /// By node. `scored` is the same but for the stand-ins of `PodSpec::scored_as_bound`.
  const std::vector<std::int64_t>& requested(Symbol resource) const { return column(m_requested, resource); }
  const std::vector<std::int64_t>& scored(Symbol resource) const { return column(m_scored, resource); }

  /// What is derived from the cluster stays right by replaying `moves` and `steps`, for as long as `epoch` stays the
  /// same.
  std::uint64_t epoch() const { return m_epoch; }
  std::span<const PodMove> moves() const { return m_moves; }
  std::span<const std::pair<PodId, PodCounts>> steps() const { return m_steps; }
  const ChangeLog& changed_nodes() const { return m_changed_nodes; }
  /// Rises whenever a pod starts to terminate or is gone.
  std::uint64_t deletions() const { return m_deletions; }

  /// A quota's usage as far as it was worked out; null if it was not.
  const ResourceList* quota_usage(const NamespacedName& quota) const { return find_in(m_quota_usage, quota); }
  void set_quota_usage(const NamespacedName& quota, ResourceList used) {
    m_undo.assign(m_quota_usage, quota, std::move(used));
  }

  /// For reading a snapshot; none of these can be rolled back.
  void note_kind(std::string_view kind);
  void set_pool_label(Symbol key) { m_nodes.set_pool_label(key); }
  void describe_kinds(Value kinds) { m_described_kinds = std::move(kinds); }
  void set_gpu_settings(GpuSettings settings) { m_gpu_settings = std::move(settings); }
  void set_coverage(Coverage coverage) { m_coverage = std::move(coverage); }
  bool load_object(const std::string& kind, std::string_view namespace_name, std::string_view name, std::string json);

  /// Adds or replaces an object, which has its defaults, and its typed record. Pods are added with `add_pod`.
  void put_object(const Value& object);
  /// Takes an object and its typed record out. Its pods, if it has any, stay, and so does a node.
  void delete_object(const Value& object);
  void put_node(Node node);
  /// Binds the two to each other, adding the volume if it is new.
  void bind_claim(Claim claim, Volume volume);
  ShapeId add_shape(PodShape shape);
  PodId add_pod(Pod pod);

  /// `edit` may change anything but the pod's shape and claims.
  template <class Edit>
  void update_pod(PodId id, const Edit& edit) {
    auto changed = m_pods[id];
    edit(changed);
    m_undo.record([this, id, old = m_pods[id]] { replace_pod(id, old); });
    replace_pod(id, std::move(changed));
  }

 private:
  using Columns = std::unordered_map<Symbol, std::vector<std::int64_t>>;
  struct ShapeEntry {
    PodShape shape;
    std::vector<PodId> pods;
  };

  std::vector<std::int64_t>& column(Columns& columns, Symbol resource) const;
  void forget_services(const Value& service);
  void replace_pod(PodId id, Pod pod);
  void account(PodId id, int delta);

  UndoLog m_undo;
  Nodes m_nodes;
  Objects m_objects;
  Storage m_storage;
  Coverage m_coverage;
  Value m_described_kinds;
  GpuSettings m_gpu_settings;
  std::set<std::string, std::less<>> m_seen_kinds;
  std::map<NamespacedName, ResourceList> m_quota_usage;

  std::deque<Pod> m_pods;  ///< Deques, so that references last while pods and shapes are added.
  std::deque<ShapeEntry> m_shapes;
  ShapeIndex m_shape_index;
  std::vector<std::vector<PodId>> m_pods_on;
  std::set<PodId> m_nominated;
  std::map<std::int64_t, std::int64_t> m_bound_by_priority;
  mutable Columns m_requested;
  mutable Columns m_scored;
  mutable std::unordered_map<Symbol, std::vector<Selector>> m_service_selectors;

  std::uint64_t m_epoch = 0;
  std::uint64_t m_deletions = 0;
  std::vector<PodMove> m_moves;
  std::vector<std::pair<PodId, PodCounts>> m_steps;
  ChangeLog m_changed_nodes;
};

}  // namespace podfit
