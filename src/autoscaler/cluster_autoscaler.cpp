#include "autoscaler/autoscaler.hpp"

namespace podfit::autoscaler {

std::unique_ptr<Autoscaler> cluster_autoscaler(const Context& /*context*/) { return nullptr; }

}  // namespace podfit::autoscaler
