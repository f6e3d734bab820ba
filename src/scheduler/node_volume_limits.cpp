#include <fmt/core.h>

#include <algorithm>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

/// A volume as its driver knows it. Until a claim has a volume, the claim's own name stands for the handle.
struct Attachment {
  Symbol driver;
  NamespacedName handle;

  bool operator==(const Attachment&) const = default;
};

void add_attachment(std::vector<Attachment>& all, const Attachment& one) {
  if (!one.driver.empty() && std::ranges::count(all, one) == 0) all.push_back(one);
}

void add_attachments_of(std::vector<Attachment>& all, const Storage& storage, const Pod& pod, Symbol namespace_name) {
  for (const auto name : pod.claims) {
    const auto* claim = find_in(storage.claims, {namespace_name, name});
    if (claim == nullptr) continue;
    if (const auto* volume = find_in(storage.volumes, claim->volume)) {
      add_attachment(all, {volume->driver, {{}, volume->handle}});
    } else if (const auto* its_class = find_in(storage.classes, claim->wants.class_name)) {
      add_attachment(all, {its_class->driver, claim->name});
    }
  }
}

class NodeVolumeLimits final : public Filter {
 public:
  NodeVolumeLimits(const Context& context, std::vector<Attachment> wanted)
      : m_cluster(context.cluster), m_wanted(std::move(wanted)), m_pods(context.nodes().size()) {
    for (const auto id : m_cluster.shape_index().with_volumes()) {
      if (!m_cluster.shape(id).spec->claim_volumes.empty()) observe_bound_pods(*this, m_cluster, id);
    }
  }

  void observe(const PodMove& move) override {
    if (move.delta > 0) {
      m_pods[move.node].push_back(move.pod);
    } else {
      std::erase(m_pods[move.node], move.pod);
    }
  }

  Reasons check(NodeId node) const override { return excess(node) ? 1 : 0; }
  std::string reason(int /*bit*/) const override { return "node(s) exceed max volume count"; }
  bool preemption_may_cure(Reasons /*reasons*/) const override { return true; }

  std::vector<Cause> explain(NodeId node) const override {
    const auto [driver, added, attached] = excess(node).value();
    return {{fmt::format("volumes of {}: needs {} more, {} of {} are attached", driver->driver.text(), added, attached,
                         driver->volume_limit)}};
  }

 private:
  struct Excess {
    const NodeDriver* driver;
    std::int64_t added;
    std::int64_t attached;
  };

  std::optional<Excess> excess(NodeId node) const {
    const auto& storage = m_cluster.storage();
    const auto name = m_cluster.nodes()[node].name;
    const auto* drivers = find_in(storage.node_drivers, name);
    if (drivers == nullptr) return std::nullopt;
    std::vector<Attachment> attached;
    for (const auto pod : m_pods[node])
      add_attachments_of(attached, storage, m_cluster.pod(pod), m_cluster.shape_of(pod).namespace_name);
    auto added = m_wanted;
    std::erase_if(added, [&](const Attachment& each) { return std::ranges::count(attached, each) > 0; });
    if (const auto* lingering = find_in(storage.attached_volumes, name)) {
      for (const auto volume_name : *lingering) {
        if (const auto* volume = find_in(storage.volumes, volume_name))
          add_attachment(attached, {volume->driver, {{}, volume->handle}});
      }
    }
    for (const auto& driver : *drivers) {
      const Excess found{&driver, std::ranges::count(added, driver.driver, &Attachment::driver),
                         std::ranges::count(attached, driver.driver, &Attachment::driver)};
      if (driver.volume_limit >= 0 && found.added > 0 && found.attached + found.added > driver.volume_limit)
        return found;
    }
    return std::nullopt;
  }

  const Cluster& m_cluster;
  std::vector<Attachment> m_wanted;
  std::vector<std::vector<PodId>> m_pods;
};

}  // namespace

std::unique_ptr<Filter> node_volume_limits_filter(const Context& context) {
  std::vector<Attachment> wanted;
  add_attachments_of(wanted, context.cluster.storage(), context.pod, context.shape.namespace_name);
  return wanted.empty() ? nullptr : std::make_unique<NodeVolumeLimits>(context, std::move(wanted));
}

}  // namespace podfit::scheduler
