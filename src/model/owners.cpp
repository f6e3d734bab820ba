#include "model/owners.hpp"

namespace podfit {

bool seems_of_deployment(const PodShape& shape, const Value& deployment) {
  static const Symbol k_hash("pod-template-hash");
  const auto owner = shape.owner_name.text();
  const auto dash = owner.rfind('-');
  if (shape.owner_kind != "ReplicaSet" || dash == std::string_view::npos ||
      owner.substr(0, dash) != deployment["metadata"]["name"].text())
    return false;
  // A hand-written pod may lack the label.
  const auto* hash = shape.labels.find(k_hash);
  return hash != nullptr ? hash->text() == owner.substr(dash + 1)
                         : Selector::decode(deployment["spec"]["selector"]).matches(shape.labels);
}

Value deployment_of(const Cluster& cluster, const PodShape& shape) {
  if (shape.owner_kind != "ReplicaSet") return {};
  const auto home = shape.namespace_name.text();
  const auto name = shape.owner_name.text();
  if (const auto set = cluster.objects().find("ReplicaSet", home, name)) {
    const auto& above = controller_of(set);
    return above["kind"].text() == "Deployment" ? cluster.objects().find("Deployment", home, above["name"].text())
                                                : Value();
  }
  auto deployment = cluster.objects().find("Deployment", home, name.substr(0, name.rfind('-')));
  return deployment && seems_of_deployment(shape, deployment) ? deployment : Value();
}

}  // namespace podfit
