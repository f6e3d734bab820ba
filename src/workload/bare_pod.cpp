#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

/// Creates the pod once. Nothing brings it back if it is deleted.
class BarePod final : public CopyableController<BarePod> {
 public:
  explicit BarePod(const Applied& applied) : m_pod(applied.object), m_created(applied.old) {
    if (!applied.old) return;
    const auto& cluster = applied.cluster;
    for (const auto shape : cluster.shapes_in(applied.namespace_name())) {
      for (const auto id : cluster.pods_of(shape)) {
        if (cluster.pod(id).name == applied.name()) m_pods.push_back(id);
      }
    }
  }

  bool sync(PodControl& control) override {
    if (m_created) return false;
    const auto id = control.create_pod(sample());
    if (id) m_pods.push_back(*id);
    return m_created = id.has_value();
  }

  bool is_done(const Cluster& /*cluster*/) const override { return m_created; }
  std::int64_t desired() const override { return 1; }
  PodRequest sample() const override { return {m_pod, m_pod["metadata"]["name"].str()}; }
  std::vector<PodId> pods(const Cluster& cluster) const override { return existing(cluster, m_pods); }
  bool is_updated(const Cluster& /*cluster*/, PodId /*pod*/) const override { return true; }

 private:
  Value m_pod;
  bool m_created;
  std::vector<PodId> m_pods;
};

}  // namespace

std::unique_ptr<Controller> bare_pod(const Applied& applied) { return std::make_unique<BarePod>(applied); }

}  // namespace podfit::workload
