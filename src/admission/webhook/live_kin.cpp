#include "admission/webhook/live_kin.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/observed.hpp"
#include "model/defaults.hpp"

namespace podfit::admission {
namespace {

/// Missing unless it is sure to be the one that the pod was made from.
Value revision_template(const Value& pod, const Value& owner, const Objects& objects) {
  const auto kind = owner["kind"].text();
  if (kind == "Job" || (kind == "ReplicaSet" && controller_of(owner))) return owner["spec"]["template"];
  const auto hash = pod["metadata"]["labels"]["controller-revision-hash"].str();
  const auto name = kind == "StatefulSet" ? hash : fmt::format("{}-{}", owner["metadata"]["name"].text(), hash);
  return objects.find("ControllerRevision", pod["metadata"]["namespace"].text(), name)["data"]["spec"]["template"];
}

Value as_its_controller_sent(const Value& pod, const Value& pod_template) {
  const auto metadata = pod["metadata"]
                            .without("managedFields")
                            .with("labels", pod_template["metadata"]["labels"])
                            .with("annotations", pod_template["metadata"]["annotations"]);
  return with_defaults(pod.without("status").with("metadata", metadata).with("spec", pod_template["spec"]));
}

bool has_item_named(const Value& list, const Value& name) {
  return std::ranges::any_of(list.items(), [&](const Value& each) { return each["name"] == name; });
}

Value without_limit_range_values(Value container, const Value& pod, std::string_view list) {
  const auto resources = container["resources"];
  for (const auto* side : {"requests", "limits"}) {
    for (const auto& member : resources[side].members()) {
      if (is_set_by_limit_ranger(pod, list, container["name"].text(), side, member.key))
        container = container.with({"resources", side, member.key}, Value());
    }
  }
  return container;
}

}  // namespace

std::optional<LiveKin> live_kin(const Request& request) {
  if (request.object["metadata"]["ownerReferences"].origin() == nullptr) return std::nullopt;
  const auto& reference = controller_of(request.object);
  const auto name = reference["name"].text();
  const auto kind = reference["kind"].text();
  // Each revision of a Deployment, and each run of a CronJob, has an owner of its own.
  const auto stem = kind == "ReplicaSet" || kind == "Job" ? name.substr(0, name.rfind('-')) : name;
  const auto& objects = request.cluster.objects();
  std::optional<LiveKin> newest;
  const auto made = [](const Value& pod) { return pod["metadata"]["creationTimestamp"].text(); };
  for (const auto& pod : objects.list("Pod", request.namespace_name, stem.substr(0, 50))) {
    const auto& its = controller_of(pod);
    if (!its || (newest && made(pod) <= made(newest->pod))) continue;
    const auto owner = objects.find(its["kind"].text(), request.namespace_name, its["name"].text());
    const auto& above = controller_of(owner);
    const bool is_kin = its["kind"].text() == kind ? its["name"].text() == name || above["name"].text() == stem
                                                   : above["kind"].text() == kind && above["name"].text() == name;
    if (const auto written = is_kin ? revision_template(pod, owner, objects) : Value())
      newest = LiveKin{pod, as_its_controller_sent(pod, written)};
  }
  return newest;
}

Value with_containers_of(const LiveKin& kin, Value pod, const std::string& actor,
                         const std::function<bool(std::string_view)>& is_taken) {
  const Origin origin{Origin::Kind::Admission, actor};
  const auto& live = kin.pod["spec"];
  const auto can_mount = [&](const Value& mount) {
    const auto volumes = pod["spec"]["volumes"];
    if (mount["name"].text().starts_with("kube-api-access-")) return false;
    if (has_item_named(volumes, mount["name"])) return true;
    const auto volume =
        std::ranges::find(live["volumes"].items(), mount["name"], [](const Value& each) { return each["name"]; });
    if (volume == live["volumes"].items().end() || has_item_named(kin.submitted["spec"]["volumes"], mount["name"]))
      return false;
    pod = pod.with({"spec", "volumes"}, volumes.appended(stamped(*volume, origin)));
    return true;
  };
  for (const std::string_view list : {"initContainers", "containers"}) {
    const auto own = pod["spec"][list];
    std::vector<Value> items(own.items().begin(), own.items().end());
    // Only among init containers does the order change what a pod needs.
    bool is_in_front = list == "initContainers";
    std::ptrdiff_t front = 0;
    for (const auto& container : live[list].items()) {
      const auto& name = container["name"];
      if (!is_taken(name.text()) || has_item_named(pod["spec"]["containers"], name) ||
          has_item_named(pod["spec"]["initContainers"], name)) {
        is_in_front = is_in_front && !has_item_named(kin.submitted["spec"][list], name);
        continue;
      }
      Value mounts;
      for (const auto& mount : container["volumeMounts"].items()) {
        if (can_mount(mount)) mounts = mounts.appended(mount);
      }
      const auto taken = without_limit_range_values(container.with("volumeMounts", mounts), kin.pod, list);
      items.insert(is_in_front ? items.begin() + front++ : items.end(), stamped(taken, origin));
    }
    if (items.size() != own.items().size()) pod = pod.with({"spec", list}, Value::array(std::move(items), own.span()));
  }
  return pod;
}

bool take_observed(Request& request, const std::string& actor, const Value& changed) {
  const auto known = request.trail.layers.size();
  if (!changed.same_node(request.object)) request.mutate(actor, changed);
  if (request.trail.layers.size() == known) return false;
  request.trail.layers.back().is_observed = true;
  return true;
}

}  // namespace podfit::admission
