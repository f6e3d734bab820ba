#include <algorithm>

#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/withheld.hpp"
#include "workload/kinds.hpp"

namespace podfit {
namespace workload {

Value added_by(std::string_view kind, const Value& value) {
  return value.with_origin({Origin::Kind::Controller, std::string(kind) + " controller"});
}

Value label_value(std::string_view kind, std::string_view text) { return added_by(kind, Value::string(text)); }

Value owner_references(const Value& owner) {
  return added_by(owner["kind"].text(),
                  Value::array({Value::object({{"apiVersion", owner["apiVersion"]},
                                               {"kind", owner["kind"]},
                                               {"name", owner["metadata"]["name"]},
                                               {"uid", Value::string("00000000-0000-0000-0000-000000000000")},
                                               {"controller", Value::boolean(true)}})}));
}

Value pod_from_template(const Value& owner, const Value& pod_template, const std::vector<Member>& labels) {
  auto all_labels = pod_template["metadata"]["labels"];
  for (const auto& [key, value] : labels) {
    if (!all_labels[key]) all_labels = all_labels.with(key, value);
  }
  const auto metadata =
      Value::object()
          .with("generateName", label_value(owner["kind"].text(), owner["metadata"]["name"].str() + '-'))
          .with("namespace", owner["metadata"]["namespace"])
          .with("labels", all_labels)
          .with("annotations", pod_template["metadata"]["annotations"])
          .with("ownerReferences", owner_references(owner));
  return Value::object({{"apiVersion", Value::string("v1")}, {"kind", Value::string("Pod")}, {"metadata", metadata}},
                       pod_template.span())
      .with("spec", pod_template["spec"]);
}

std::string template_hash(const Value& pod_template) {
  std::uint32_t hash = 2166136261;
  // A digest depends on its snapshot's salt, and a name must not.
  for (const char byte : without_digests(to_json(pod_template)))
    hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619;
  auto digits = std::to_string(hash);
  for (char& digit : digits) digit = "456789bcdf"[digit - '0'];
  return digits;
}

std::string_view label_of(const Cluster& cluster, PodId pod, Symbol key) {
  const auto* value = cluster.shape_of(pod).labels.find(key);
  return value != nullptr ? value->text() : std::string_view();
}

Value template_in_revision(const Value& workload, const Value& revision) {
  const auto& written = revision["data"]["spec"]["template"];
  return written ? template_of(with_defaults(workload.with({"spec", "template"}, written.without("$patch")))) : Value();
}

std::int64_t count_or(const Value& value, std::int64_t fallback) {
  return std::clamp<std::int64_t>(value.integer_or(fallback), 0, INT32_MAX);
}

std::vector<PodId> existing(const Cluster& cluster, std::vector<PodId> pods) {
  std::erase_if(pods, [&](PodId id) { return !cluster.pod(id).exists(); });
  return pods;
}

}  // namespace workload

Value pod_of(const PodRequest& request, std::string_view name, const Nodes& nodes) {
  auto pod = request.pod;
  const auto kind = controller_of(pod)["kind"].str();
  if (!pod["metadata"]["name"]) {
    const auto generated = Value::string(name).with_origin({Origin::Kind::ApiDefault, "API default"});
    pod = pod.with({"metadata", "name"}, request.name.empty() ? generated : Value::string(name));
  }
  for (const auto& [key, value] : request.labels) pod = pod.with({"metadata", "labels", key}, value);
  if (kind == "StatefulSet" && pod["metadata"]["generateName"])
    pod = pod.with({"spec", "hostname"}, workload::label_value(kind, name));

  if (!request.claims.empty()) {
    std::vector<Value> volumes;
    volumes.reserve(request.claims.size());
    for (const auto& [volume, claim] : request.claims) {
      const auto source = Value::object({{"claimName", claim["metadata"]["name"]}});
      volumes.push_back(workload::added_by(
          kind, Value::object({{"name", Value::string(volume)}, {"persistentVolumeClaim", source}})));
    }
    std::ranges::copy_if(pod["spec"]["volumes"].items(), std::back_inserter(volumes), [&](const Value& own) {
      return std::ranges::count(request.claims, own["name"].text(), &Member::key) == 0;
    });
    pod = pod.with({"spec", "volumes"}, Value::array(std::move(volumes)));
  }
  if (request.node != k_no_node) {
    const auto by_name = Value::object({{"key", Value::string("metadata.name")},
                                        {"operator", Value::string("In")},
                                        {"values", Value::array({Value::string(nodes[request.node].name.text())})}});
    const auto terms = Value::array({Value::object({{"matchFields", Value::array({by_name})}})});
    pod = pod.with(
        {"spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"},
        workload::added_by(kind, terms));
  }
  return with_defaults(pod);
}

}  // namespace podfit
