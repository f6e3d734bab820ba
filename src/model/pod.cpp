#include "model/pod.hpp"

#include <algorithm>

namespace podfit {
namespace {

constexpr std::string_view k_required = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view k_preferred = "preferredDuringSchedulingIgnoredDuringExecution";

std::int64_t int32_or(const Value& value, std::int32_t fallback) {
  return static_cast<std::int32_t>(value.integer_or(fallback));
}

PodTerm pod_term(const Value& term, std::int64_t weight) {
  PodTerm decoded{Selector::decode(term["labelSelector"]), {},     Selector::decode(term["namespaceSelector"]),
                  Symbol(term["topologyKey"].text()),      weight, term};
  for (const auto& name : term["namespaces"].items()) decoded.namespaces.emplace_back(name.text());
  return decoded;
}

void decode_pod_terms(const Value& rules, int sign, std::vector<PodTerm>& required, std::vector<PodTerm>& preferred) {
  for (const auto& term : rules[k_required].items()) required.push_back(pod_term(term, 0));
  for (const auto& term : rules[k_preferred].items()) {
    preferred.push_back(pod_term(term["podAffinityTerm"], sign * int32_or(term["weight"], 0)));
  }
}

/// While a running pod is resized, it holds the larger of what it asks for and what it has.
Value with_held_requests(Value spec, const Value& status) {
  for (const auto& [list, states] :
       {std::pair{"containers", "containerStatuses"}, {"initContainers", "initContainerStatuses"}}) {
    if (status[states].empty()) continue;
    std::vector<Value> containers(spec[list].items().begin(), spec[list].items().end());
    for (const auto& state : status[states].items()) {
      const auto container =
          std::ranges::find(containers, state["name"], [](const Value& each) { return each["name"]; });
      if (container == containers.end() || !state["resources"]) continue;
      for (const auto& held : {state["resources"]["requests"], state["allocatedResources"]}) {
        for (const auto& [name, quantity] : held.members()) {
          if (quantity_of(quantity) <= quantity_of((*container)["resources"]["requests"][name])) continue;
          *container = container->with({"resources", "requests", name}, quantity);
        }
      }
    }
    spec = spec.with(list, Value::array(std::move(containers)));
  }
  return spec;
}

void decode_resources(const Value& spec, PodSpec& decoded) {
  decoded.requests = pod_requests(spec);
  decoded.limits = pod_limits(spec);
  decoded.amounts = scheduler_amounts(decoded.requests);
  decoded.amounts.push_back({Symbol("pods"), 1});
  decoded.best_effort = qos_class(spec) == "BestEffort";

  // kube-scheduler 1.34 scores the incoming pod by its containers alone. Once it is bound its pod-level requests count,
  // and then stand-ins are used only for what it does not request at all.
  ResourceList stand_ins = {{"cpu", Quantity::of_milli(100)}, {"memory", Quantity::of(std::int64_t{200} << 20)}};
  decoded.scored_as_incoming = scheduler_amounts(pod_requests(spec.without("resources"), stand_ins));
  decoded.scored_as_bound = decoded.scored_as_incoming;
  if (!spec["resources"]["requests"].empty()) {
    std::erase_if(stand_ins, [&](const auto& entry) { return decoded.requests.contains(entry.first); });
    decoded.scored_as_bound = scheduler_amounts(pod_requests(spec, stand_ins));
  }
}

void decode_containers(const Value& spec, PodSpec& decoded) {
  const auto add = [&](const Value& container, bool keeps_running) {
    auto image = container["image"].str();
    if (const auto mark = image.find_last_of(":/"); mark == std::string::npos || image[mark] == '/') image += ":latest";
    decoded.images.emplace_back(image);
    for (const auto& port : container["ports"].items()) {
      if (!keeps_running || port["hostPort"].integer_or(0) <= 0) continue;
      const auto address = port["hostIP"].text();
      decoded.host_ports.push_back({port["hostPort"].integer_or(0), Symbol(port["protocol"].text()),
                                    Symbol(address == "0.0.0.0" ? "" : address), port["hostPort"]});
    }
  };
  for (const auto& container : spec["initContainers"].items()) add(container, is_sidecar(container));
  for (const auto& container : spec["containers"].items()) add(container, true);
}

void decode_volume(const Value& volume, PodSpec& decoded) {
  const Symbol name(volume["name"].text());
  const auto add_disk = [&](std::string id, const Value& source) {
    decoded.disks.push_back({std::move(id), source["readOnly"].is_true(), volume});
  };
  if (const auto& claim = volume["persistentVolumeClaim"]["claimName"]) {
    decoded.claim_volumes.push_back({name, Symbol(claim.text()), claim});
  } else if (const auto& ephemeral = volume["ephemeral"]) {
    decoded.claim_volumes.push_back({name, {}, ephemeral});
  } else if (const auto& gce = volume["gcePersistentDisk"]) {
    add_disk("GCE disk " + gce["pdName"].str(), gce);
  } else if (const auto& ebs = volume["awsElasticBlockStore"]) {
    add_disk("EBS volume " + ebs["volumeID"].str(), {});  // never shared, even for reading
  } else if (const auto& iscsi = volume["iscsi"]) {
    add_disk("iSCSI target " + iscsi["iqn"].str(), iscsi);
  } else if (const auto& rbd = volume["rbd"]) {
    for (const auto& monitor : rbd["monitors"].items()) {
      add_disk("RBD image " + rbd["pool"].str() + '/' + rbd["image"].str() + " at " + monitor.str(), rbd);
    }
  }
}

}  // namespace

std::vector<SpreadConstraint> SpreadConstraint::decode_all(const Value& constraints) {
  std::vector<SpreadConstraint> decoded;
  for (const auto& each : constraints.items()) {
    decoded.push_back(
        {Selector::decode(each["labelSelector"]), Symbol(each["topologyKey"].text()), int32_or(each["maxSkew"], 1),
         int32_or(each["minDomains"], 1), each["whenUnsatisfiable"].text() == "DoNotSchedule",
         each["nodeAffinityPolicy"].text() != "Ignore", each["nodeTaintsPolicy"].text() == "Honor", each});
  }
  return decoded;
}

bool HostPort::conflicts_with(const HostPort& other) const {
  return port == other.port && protocol == other.protocol &&
         (address.empty() || other.address.empty() || address == other.address);
}

PodSpec PodSpec::decode(const Value& pod) {
  const auto& spec = pod["spec"];
  PodSpec decoded;
  decode_resources(with_held_requests(spec, pod["status"]), decoded);
  decode_containers(spec, decoded);
  for (const auto& volume : spec["volumes"].items()) decode_volume(volume, decoded);

  decoded.scheduler_name = Symbol(spec["schedulerName"].text());
  decoded.priority_class = Symbol(spec["priorityClassName"].text());
  decoded.priority = int32_or(spec["priority"], 0);
  decoded.may_preempt = spec["preemptionPolicy"].text() != "Never";
  decoded.has_deadline = static_cast<bool>(spec["activeDeadlineSeconds"]);
  decoded.has_device_claims = !spec["resourceClaims"].empty();
  for (const auto& gate : spec["schedulingGates"].items()) decoded.gates.push_back(gate["name"].str());

  const auto& affinity = spec["affinity"];
  decoded.tolerations = Toleration::decode_all(spec["tolerations"]);
  decoded.node_selector = Selector::from_map(spec["nodeSelector"]);
  if (controller_of(pod)["kind"].text() != "DaemonSet") {
    decoded.required_nodes = NodeSelector::decode(affinity["nodeAffinity"][k_required]);
  }
  decoded.preferred_nodes = NodeTerm::decode_preferred(affinity["nodeAffinity"][k_preferred]);
  decode_pod_terms(affinity["podAffinity"], 1, decoded.affinity, decoded.preferred_pods);
  decode_pod_terms(affinity["podAntiAffinity"], -1, decoded.anti_affinity, decoded.preferred_pods);
  decoded.spread = SpreadConstraint::decode_all(spec["topologySpreadConstraints"]);
  return decoded;
}

std::vector<Symbol> PodSpec::claims(std::string_view pod_name) const {
  std::vector<Symbol> names;
  names.reserve(claim_volumes.size());
  for (const auto& each : claim_volumes) {
    names.push_back(each.claim.empty() ? Symbol(std::string(pod_name) + '-' + each.volume.str()) : each.claim);
  }
  return names;
}

bool PodSpec::may_use_gpu() const {
  return has_device_claims || scheduler_name == "kai-scheduler" ||
         std::ranges::any_of(requests, [](const auto& each) { return is_extended_resource(each.first); });
}

PodShape PodShape::decode(const Value& pod, std::shared_ptr<const PodSpec> spec) {
  auto gpu_pod = spec && spec->may_use_gpu() ? pod : Value();
  const auto& owner = controller_of(pod);
  return {Symbol(pod["metadata"]["namespace"].text()),
          Labels(pod["metadata"]["labels"]),
          Symbol(owner["kind"].text()),
          Symbol(owner["name"].text()),
          std::move(spec),
          std::move(gpu_pod)};
}

const Value& controller_of(const Value& object) {
  const auto& owners = object["metadata"]["ownerReferences"];
  std::size_t index = 0;
  while (index < owners.items().size() && !owners.at(index)["controller"].is_true()) ++index;
  return owners.at(index);
}

}  // namespace podfit
