#include <fmt/core.h>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

class NodePorts final : public Filter {
 public:
  explicit NodePorts(const Context& context) : m_context(context), m_rivals(context.nodes().size()) {
    for (const auto shape : context.cluster.shape_index().with_host_ports()) {
      if (taken_by(*context.cluster.shape(shape).spec) != nullptr) observe_bound_pods(*this, context.cluster, shape);
    }
  }

  void observe(const PodMove& move) override {
    if (taken_by(m_context.cluster.spec_of(move.pod)) != nullptr) m_rivals[move.node] += move.delta;
  }

  Reasons check(NodeId node) const override { return m_rivals[node] > 0 ? 1 : 0; }
  std::string reason(int /*bit*/) const override {
    return "node(s) didn't have free ports for the requested pod ports";
  }
  bool preemption_may_cure(Reasons /*reasons*/) const override { return true; }

  std::vector<Cause> explain(NodeId node) const override {
    for (const auto pod : m_context.cluster.pods_on(node)) {
      if (const auto* port = taken_by(m_context.cluster.spec_of(pod))) {
        return {{fmt::format("host port {}/{} is taken by pod {}", port->port, port->protocol.text(),
                             m_context.cluster.full_name(pod)),
                 port->written}};
      }
    }
    return {{"a host port is kept for a nominated pod"}};
  }

 private:
  const HostPort* taken_by(const PodSpec& other) const {
    for (const auto& theirs : other.host_ports) {
      for (const auto& wanted : m_context.spec.host_ports) {
        if (wanted.conflicts_with(theirs)) return &wanted;
      }
    }
    return nullptr;
  }

  Context m_context;
  std::vector<int> m_rivals;
};

}  // namespace

std::unique_ptr<Filter> node_ports_filter(const Context& context) {
  return context.spec.host_ports.empty() ? nullptr : std::make_unique<NodePorts>(context);
}

}  // namespace podfit::scheduler
