#include "autoscaler/autoscaler.hpp"

namespace podfit::autoscaler {

std::vector<std::unique_ptr<Autoscaler>> find_autoscalers(const Context& context) {
  std::vector<std::unique_ptr<Autoscaler>> found;
  for (const auto make : {karpenter, cluster_autoscaler, serverless}) {
    if (auto autoscaler = make(context)) found.push_back(std::move(autoscaler));
  }
  return found;
}

void lose_zone(Cluster& cluster, std::string_view zone) {
  cluster.put_object(Value::object({{"apiVersion", Value::string("podfit/v1")}, {"kind", Value::string("LostZone")}})
                         .with({"metadata", "name"}, Value::string(zone)));
}

bool is_lost(const Cluster& cluster, Symbol zone) {
  return static_cast<bool>(cluster.objects().find("LostZone.podfit", {}, zone.text()));
}

std::optional<Ceiling> ceiling_of(const Context& context, Symbol pool) {
  for (const auto& autoscaler : find_autoscalers(context)) {
    if (auto ceiling = autoscaler->ceiling_of(context, pool)) return ceiling;
  }
  return std::nullopt;
}

}  // namespace podfit::autoscaler
