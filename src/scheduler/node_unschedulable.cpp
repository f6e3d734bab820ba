#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

class NodeUnschedulable final : public FixedFilter {
 public:
  explicit NodeUnschedulable(const Nodes& nodes) : FixedFilter(nodes.uncordoned(), "node(s) were unschedulable") {}
  std::vector<Cause> explain(NodeId /*node*/) const override { return {{.detail = "is cordoned", .permanent = true}}; }
};

}  // namespace

std::unique_ptr<Filter> node_unschedulable_filter(const Context& context) {
  static const Taint k_cordon{Symbol("node.kubernetes.io/unschedulable"), {}, TaintEffect::NoSchedule};
  if (tolerates(context.spec.tolerations, k_cordon)) return nullptr;
  return std::make_unique<NodeUnschedulable>(context.nodes());
}

}  // namespace podfit::scheduler
