#include "autoscaler/autoscaler.hpp"

namespace podfit::autoscaler {

std::vector<std::unique_ptr<Autoscaler>> find_autoscalers(const Context& context) {
  std::vector<std::unique_ptr<Autoscaler>> found;
  for (const auto make : {karpenter, cluster_autoscaler, serverless}) {
    if (auto autoscaler = make(context)) found.push_back(std::move(autoscaler));
  }
  return found;
}

std::optional<Ceiling> ceiling_of(const Context& context, Symbol pool) {
  for (const auto& autoscaler : find_autoscalers(context)) {
    if (auto ceiling = autoscaler->ceiling_of(context, pool)) return ceiling;
  }
  return std::nullopt;
}

}  // namespace podfit::autoscaler
