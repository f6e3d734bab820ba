#include "autoscaler/autoscaler.hpp"

namespace podfit::autoscaler {

std::unique_ptr<Autoscaler> serverless(const Context& /*context*/) { return nullptr; }

}  // namespace podfit::autoscaler
