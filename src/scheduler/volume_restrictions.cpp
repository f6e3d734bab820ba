#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

class VolumeRestrictions final : public Filter {
 public:
  VolumeRestrictions(const Context& context, std::vector<Symbol> exclusive)
      : m_context(context), m_exclusive(std::move(exclusive)), m_disk_rivals(context.nodes().size()) {
    const auto& cluster = context.cluster;
    for (const auto id : cluster.shape_index().with_volumes()) observe_bound_pods(*this, cluster, id);
  }

  void observe(const PodMove& move) override {
    if (disk_held_by(move.pod) != nullptr) m_disk_rivals[move.node] += move.delta;
    if (claim_held_by(move.pod).empty()) return;
    m_claim_rivals += move.delta;
    if (move.delta > 0) m_claim_holder = move.pod;
  }

  Reasons check(NodeId node) const override {
    if (m_disk_rivals[node] > 0) return 1;
    return m_claim_rivals > 0 ? 2 : 0;
  }

  std::string reason(int bit) const override {
    return bit == 0 ? "node(s) had no available disk"
                    : "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already "
                      "in-use by another pod";
  }

  bool preemption_may_cure(Reasons /*reasons*/) const override { return true; }

  std::vector<Cause> explain(NodeId node) const override {
    const auto& cluster = m_context.cluster;
    std::vector<Cause> causes;
    for (const auto pod : cluster.pods_on(node)) {
      if (const auto* disk = disk_held_by(pod))
        causes.push_back({disk->id + " is in use by pod " + cluster.full_name(pod), disk->written});
    }
    if (m_claim_rivals > 0) {
      causes.push_back({fmt::format("claim {} is ReadWriteOncePod, and pod {} has it",
                                    claim_held_by(m_claim_holder).text(), cluster.full_name(m_claim_holder))});
    }
    return causes;
  }

 private:
  const Disk* disk_held_by(PodId other) const {
    for (const auto& theirs : m_context.cluster.spec_of(other).disks) {
      for (const auto& disk : m_context.spec.disks) {
        if (disk.id == theirs.id && !(disk.read_only && theirs.read_only)) return &disk;
      }
    }
    return nullptr;
  }

  Symbol claim_held_by(PodId other) const {
    if (m_context.cluster.shape_of(other).namespace_name != m_context.shape.namespace_name) return {};
    const auto found = std::ranges::find_first_of(m_exclusive, m_context.cluster.pod(other).claims);
    return found == m_exclusive.end() ? Symbol() : *found;
  }

  Context m_context;
  std::vector<Symbol> m_exclusive;
  std::vector<int> m_disk_rivals;
  int m_claim_rivals = 0;
  PodId m_claim_holder = 0;
};

}  // namespace

Rejection missing_claim(const Context& context, std::size_t index) {
  const auto name = context.pod.claims[index];
  const auto& volume = context.spec.claim_volumes[index];
  auto detail = fmt::format("namespace {} has no claim {}", context.shape.namespace_name.text(), quote(name.text()));
  for (const auto& [key, claim] : context.cluster.storage().claims) {
    if (key.second != name) continue;
    detail += fmt::format("; there is one in {}, but a pod can use only its own namespace's", key.first.text());
    break;
  }
  const auto* words = volume.claim.empty()
                          ? "waiting for ephemeral volume controller to create the persistentvolumeclaim {}"
                          : "persistentvolumeclaim {} not found";
  return {fmt::format(fmt::runtime(words), quote(name.text())), {detail, volume.written}};
}

std::optional<Rejection> volume_restrictions_pre_filter(const Context& context) {
  for (std::size_t i = 0; i < context.pod.claims.size(); ++i) {
    if (context.claim(i) == nullptr && !context.spec.claim_volumes[i].claim.empty()) return missing_claim(context, i);
  }
  return std::nullopt;
}

std::unique_ptr<Filter> volume_restrictions_filter(const Context& context) {
  std::vector<Symbol> exclusive;
  for (std::size_t i = 0; i < context.pod.claims.size(); ++i) {
    if (const auto* claim = context.claim(i); claim != nullptr && claim->is_single_pod())
      exclusive.push_back(claim->name.second);
  }
  if (exclusive.empty() && context.spec.disks.empty()) return nullptr;
  return std::make_unique<VolumeRestrictions>(context, std::move(exclusive));
}

}  // namespace podfit::scheduler
