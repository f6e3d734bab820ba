#include "admission/kyverno/subject.hpp"

#include <algorithm>

#include "admission/kyverno/scope.hpp"
#include "base/text.hpp"
#include "document/edit.hpp"
#include "model/kinds.hpp"

namespace podfit::kyverno {
namespace {

std::string_view template_path_of(const Value& object) {
  constexpr std::string_view k_kinds[] = {"DaemonSet",  "Deployment", "Job", "ReplicaSet", "ReplicationController",
                                          "StatefulSet"};
  const auto kind = kind_of(object);
  if (kind == "CronJob") return "spec.jobTemplate.spec.template";
  return std::ranges::count(k_kinds, kind) > 0 ? "spec.template" : "";
}

std::optional<Path> pod_spec_path(const Value& object) {
  if (kind_of(object) == "Pod") return Path{"spec"};
  if (template_path_of(object).empty()) return std::nullopt;
  Path path;
  for (const auto key : split(template_path_of(object), '.')) path.emplace_back(std::string(key));
  return path / Path{"spec"};
}

/// The API server writes out a container's `resources` even if it is empty.
Value as_sent(const Value& object) {
  const auto spec = pod_spec_path(object);
  if (!spec) return object;
  std::vector<Edit> edits;
  for (const auto* list : {"initContainers", "containers"}) {
    const auto containers = value_at(object, *spec)[list].items();
    for (std::size_t index = 0; index < containers.size(); ++index) {
      if (!containers[index]["resources"])
        edits.push_back({Edit::Kind::Set, *spec / Path{list, index, "resources"}, Value::object()});
    }
  }
  return apply_edits(object, edits);
}

std::string requester_of(const Value& object) {
  constexpr std::pair<std::string_view, std::string_view> k_controllers[] = {
      {"CronJob", "cronjob-controller"},
      {"DaemonSet", "daemon-set-controller"},
      {"Job", "job-controller"},
      {"ReplicaSet", "replicaset-controller"},
      {"ReplicationController", "replication-controller"},
      {"StatefulSet", "statefulset-controller"}};
  const auto& owner = object["metadata"]["ownerReferences"].at(0);
  const auto kind = qualified_kind(owner["apiVersion"].text(), owner["kind"].text());
  const auto* found = std::ranges::find(k_controllers, kind, [](const auto& each) { return each.first; });
  return found != std::end(k_controllers) ? std::string(found->second) : "";
}

}  // namespace

bool is_filtered(const admission::Request& request) {
  constexpr std::string_view k_namespaces[] = {"kube-system", "kube-public", "kube-node-lease", "kyverno"};
  constexpr std::string_view k_kinds[] = {"APIService", "Binding", "Event", "Node", "ReplicaSet"};
  return std::ranges::count(k_namespaces, request.namespace_name) > 0 ||
         std::ranges::count(k_kinds, request.object["kind"].text()) > 0;
}

Subject Subject::of(const admission::Request& request) {
  Subject subject{as_sent(request.object), as_sent(request.old), request.namespace_object(),
                  requester_of(request.object), template_path_of(request.object)};
  const auto& metadata = request.object["metadata"];
  if (!request.is_named && metadata["generateName"] && metadata["name"].origin() != nullptr)
    subject.object = subject.object.with({"metadata", "name"}, Value());
  return subject;
}

Value Subject::groups() const {
  return Value::array({Value::string("system:serviceaccounts"), Value::string("system:serviceaccounts:kube-system"),
                       Value::string("system:authenticated")});
}

Value Subject::variables() const {
  static const auto k_who = unknown("depends on who makes the request");
  static const auto k_other = unknown("reads a part of the request that is not modelled");
  const auto if_known = [&](const Value& value) { return requester.empty() ? k_who : value; };
  const auto version = object["apiVersion"].text();
  const auto kinds = Value::object({{"group", Value::string(api_group(version))},
                                    {"version", Value::string(version.substr(version.find('/') + 1))},
                                    {"kind", object["kind"]}});
  std::vector<Member> request = {
      {"object", object},
      {"oldObject", old ? old : Value::null()},
      {"operation", Value::string(operation())},
      {"kind", kinds},
      {"requestKind", kinds},
      {"dryRun", Value::boolean(false)},
      {"userInfo",
       if_known(Value::object(
           {{"username", Value::string(username())}, {"groups", groups()}, {"uid", k_other}, {"extra", k_other}}))},
      {"roles", k_who},
      {"clusterRoles", k_who}};
  for (const auto* key : {"uid", "resource", "requestResource", "options"}) request.push_back({key, k_other});
  for (const auto* key : {"name", "namespace"}) {
    const auto& value = object["metadata"][kind() == "Namespace" ? "name" : key];
    if (value) request.push_back({key, value});
  }
  const auto spec = pod_spec_path(object);
  return Value::object({{"request", Value::object(std::move(request))},
                        {"serviceAccountName", if_known(Value::string(requester))},
                        {"serviceAccountNamespace", if_known(Value::string("kube-system"))},
                        {"images", spec ? images_of(value_at(object, *spec)) : k_other}});
}

}  // namespace podfit::kyverno
