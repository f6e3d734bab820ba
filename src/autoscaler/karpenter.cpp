#include "autoscaler/autoscaler.hpp"

namespace podfit::autoscaler {

std::unique_ptr<Autoscaler> karpenter(const Context& /*context*/) { return nullptr; }

}  // namespace podfit::autoscaler
