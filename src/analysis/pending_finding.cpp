#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/failures.hpp"
#include "analysis/incomplete_nodes.hpp"
#include "analysis/origins.hpp"
#include "analysis/sidecar_help.hpp"
#include "autoscaler/autoscaler.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

/// With more groups of nodes than this, those that the pod could never use are summed up by pool.
constexpr std::size_t k_most_groups = 8;

/// The request as it would be with nothing injected.
std::int64_t own_amount(const Value& spec, std::string_view resource) {
  auto own = spec.without("overhead");
  for (const auto* list : {"initContainers", "containers"}) {
    std::vector<Value> containers;
    for (const auto& each : spec[list].items()) {
      const bool is_injected = injector_of(each["resources"]["requests"][resource]) != nullptr;
      containers.push_back(is_injected ? each.with({"resources", "requests", resource}, Value()) : each);
    }
    own = own.with(list, Value::array(std::move(containers)));
  }
  return scheduler_amount(resource, pod_requests(own)[std::string(resource)]);
}

/// Whether the cause would be gone if admission had added nothing.
bool is_injected(const Cause& cause, const Value& spec) {
  // What a controller adds, such as a StatefulSet's claims, is what the workload asks for.
  const auto* injector = injector_of(cause.at);
  if (cause.kind != Cause::Kind::Resource) return injector != nullptr && injector->kind != Origin::Kind::Controller;
  return cause.resource != "pods" && own_amount(spec, cause.resource.text()) <= std::max<std::int64_t>(cause.free, 0);
}

/// The nodes that only injected values keep the pod off, or else the nearest.
const Blocker& telling_blocker(const Diagnosis& diagnosis, const Value& spec) {
  const auto found = std::ranges::find_if(diagnosis.blockers, [&](const Blocker& blocker) {
    return std::ranges::all_of(blocker.causes, [&](const Cause& cause) { return is_injected(cause, spec); });
  });
  return found == diagnosis.blockers.end() ? diagnosis.blockers.front() : *found;
}

void point_at_injected(const Cause& cause, const Value& spec, const Cluster& cluster, Finding& finding) {
  if (cause.kind != Cause::Kind::Resource) {
    add_label(finding, origin_label(cause.at));
    finding.details.push_back({"The pod is admitted with a rule that it did not write:", {origin_chain(cause.at, "")}});
    add_label(finding, {spec.span(), "is admitted with a rule from " + injector_of(cause.at)->actor});
    return;
  }
  const auto resource = cause.resource.text();
  for (const auto& container : all_containers(spec)) {
    const auto& request = container["resources"]["requests"][resource];
    if (injector_of(request) == nullptr) continue;
    add_label(finding, request.span()
                           ? origin_label(request)
                           : Label{container["name"].span(), fmt::format("is given {} {} by {}", resource,
                                                                         request.text(), injector_of(request)->actor)});
    finding.details.push_back(describe_injection(container, "requests", resource, cluster));
    if (finding.help.empty()) finding.help = injection_help(request, resource);
  }
  if (finding.help.empty()) finding.help = sidecar_help(spec, "requests", resource, Quantity());
  if (const auto& overhead = spec["overhead"][resource]) {
    add_label(finding, origin_label(overhead));
    finding.details.push_back(
        {"Its runtime adds to the request:", {origin_chain(overhead, fmt::format("overhead.{}", resource))}});
  }
}

void point_at_request(const Cause& cause, const Value& spec, const Cluster& cluster, Finding& finding) {
  const auto resource = cause.resource.text();
  const auto request_of = [&](const Value& holder) { return holder["resources"]["requests"][resource]; };
  const auto holders = request_of(spec) ? std::vector{spec} : all_containers(spec);
  if (holders.empty()) return;
  const auto& largest =
      *std::ranges::max_element(holders, {}, [&](const Value& each) { return quantity_of(request_of(each)); });
  const auto request = request_of(largest);
  // An extended resource is meant to be written as a limit alone.
  const bool is_surprise = request.origin() != nullptr && largest["name"] &&
                           (injector_of(request) != nullptr || !is_extended_resource(resource));
  add_label(finding, is_surprise ? origin_label(request) : Label{request.span(), cause.detail});
  if (is_surprise) finding.details.push_back(describe_injection(largest, "requests", resource, cluster));
  const auto is_it = [&](const Value& each) { return each.same_node(largest); };
  if (request && !is_sidecar(largest) && std::ranges::any_of(spec["initContainers"].items(), is_it)) {
    finding.details.push_back(
        {fmt::format("The {} that init container {} requests stays reserved for the pod's whole life.", resource,
                     quote(largest["name"].text()))});
  }
}

/// With no nodes to look at, the scheduler's own sentence still names what they lack.
std::vector<Cause> reported_shortages(const WorkloadOutcome& workload) {
  std::vector<Cause> causes;
  for (const auto& [resource, amount] : pod_requests(workload.stuck_tree["spec"])) {
    const auto& message = workload.diagnosis.message;
    const auto names_it = [&, &name = resource](char end) {
      return message.find("Insufficient " + name + end) != std::string::npos;
    };
    if (names_it(',') || names_it('.'))
      causes.push_back({.detail = {}, .kind = Cause::Kind::Resource, .resource = Symbol(resource)});
  }
  return causes;
}

/// Those of the telling blocker, or of the scheduler's sentence if there is none.
std::vector<Cause> telling_causes(const WorkloadOutcome& workload, const Value& spec) {
  if (!workload.diagnosis.blockers.empty()) return telling_blocker(workload.diagnosis, spec).causes;
  auto causes = reported_shortages(workload);
  const auto is_phantom = [&](const Cause& cause) {
    return is_extended_resource(cause.resource.text()) && is_injected(cause, spec);
  };
  if (std::ranges::any_of(causes, is_phantom)) std::erase_if(causes, std::not_fn(is_phantom));
  return causes;
}

/// A default for CPU or memory is to be expected, and is not to blame for nodes that are full.
std::string blamed_for(const Cause& cause, const Value& spec) {
  if (cause.kind != Cause::Kind::Resource && is_injected(cause, spec)) return injector_of(cause.at)->actor;
  const auto resource = cause.resource.str();
  if (cause.kind == Cause::Kind::Resource && is_injected(cause, spec) &&
      (cause.permanent || is_extended_resource(resource) || cause.free > 0)) {
    for (const auto& container : all_containers(spec)) {
      if (const auto* injector = injector_of(container["resources"]["requests"][resource])) return injector->actor;
    }
    if (const auto* injector = injector_of(spec["overhead"][resource])) return injector->actor;
  }
  switch (cause.kind) {
    case Cause::Kind::Resource:
      if (resource == "pods") return "nodes that hold all the pods they may";
      return cause.permanent ? fmt::format("a {} request that no node can hold", resource)
                             : "too little free " + resource;
    case Cause::Kind::Taint:
      return "the taint " + cause.taint.key.str();
    case Cause::Kind::Affinity:
      return "pod affinity";
    case Cause::Kind::AntiAffinity:
      return "pod anti-affinity";
    case Cause::Kind::Spread:
      return "topology spread";
    default:
      break;
  }
  constexpr std::pair<std::string_view, std::string_view> k_plain_words[] = {
      {"InterPodAffinity", "pod anti-affinity"},  {"NodeUnschedulable", "cordoned nodes"},
      {"NodePorts", "a host port that is taken"}, {"NodeVolumeLimits", "the nodes' volume limits"},
      {"SchedulingGates", "scheduling gates"},    {"PodTopologySpread", "topology spread"}};
  const auto* plain = std::ranges::find(k_plain_words, cause.plugin, [](const auto& each) { return each.first; });
  if (plain != std::end(k_plain_words)) return std::string(plain->second);
  return fmt::format("{} ({})", cause.plugin.starts_with("Volume") ? "a volume" : "the choice of nodes", cause.detail);
}

void point_at_causes(const WorkloadOutcome& workload, const Cluster& cluster, Finding& finding) {
  // A pod that was there before keeps what it was admitted with, so only an unchanged template can speak for it.
  const auto& spec = (workload.stuck_tree || workload.is_update ? workload.stuck_tree : workload.pod)["spec"];
  auto causes = telling_causes(workload, spec);
  const auto injected = [&](const Cause& cause) { return workload.stuck_tree && is_injected(cause, spec); };
  std::ranges::stable_partition(causes, injected);
  for (const auto& cause : causes) {
    if (injected(cause)) {
      point_at_injected(cause, spec, cluster, finding);
    } else if (cause.kind == Cause::Kind::Resource) {
      point_at_request(cause, spec, cluster, finding);
    } else if (cause.plugin == "SchedulingGates") {
      add_label(finding, {spec["schedulingGates"].span(), cause.detail});
    } else if (cause.kind == Cause::Kind::Taint) {
      add_label(finding, {spec["tolerations"].span() ? spec["tolerations"].span() : spec.span(), cause.detail});
    } else {
      add_label(finding, {cause.at.span(), cause.detail});
    }
  }
}

std::string subject_of(const Blocker& blocker) {
  if (blocker.nodes.empty()) return "no node";
  const auto first = blocker.nodes.front().str();
  return blocker.nodes.size() == 1 ? first : fmt::format("{} and {} more", first, blocker.nodes.size() - 1);
}

/// One row for each pool, naming what rules out the first of its nodes.
void add_unusable_pools(std::span<const Blocker* const> blockers, const Nodes& nodes, std::vector<Detail::Row>& rows) {
  std::map<Symbol, std::pair<std::int64_t, std::vector<std::string>>> pools;
  for (const auto* blocker : blockers) {
    const auto& why = std::ranges::find_if(blocker->causes, &Cause::permanent)->detail;
    for (const auto name : blocker->nodes) {
      auto& [count, reasons] = pools[nodes[nodes.find(name)].pool()];
      ++count;
      if (reasons.empty() || reasons.back() != why) reasons.push_back(why);
    }
  }
  std::size_t shown = 0;
  std::int64_t hidden = 0;
  for (const auto& [pool, entry] : pools) {
    const auto& [count, reasons] = entry;
    if (++shown > k_most_groups) {
      hidden += count;
      continue;
    }
    rows.push_back(
        {pool.empty() ? counted(count, "other node") : fmt::format("pool {} ({})", pool.text(), counted(count, "node")),
         "never: " + reasons.front() +
             (std::ranges::count(reasons, reasons.front()) < std::ssize(reasons) ? ", or the like" : "")});
  }
  if (hidden > 0)
    rows.push_back({counted(hidden, "node"), fmt::format("never: in {} more pools", shown - k_most_groups)});
}

std::vector<Detail::Row> blocker_rows(const Diagnosis& diagnosis, const Nodes& nodes) {
  const bool is_long = diagnosis.blockers.size() > k_most_groups;
  std::vector<Detail::Row> rows;
  std::vector<const Blocker*> unusable;
  std::size_t groups = 0;
  std::int64_t hidden = 0;
  for (const auto& blocker : diagnosis.blockers) {
    if (is_long && groups > 0 && blocker.is_permanent()) {
      unusable.push_back(&blocker);
    } else if (++groups > k_most_groups) {
      hidden += std::ssize(blocker.nodes);
    } else {
      for (const auto& cause : blocker.causes)
        rows.push_back({&cause == blocker.causes.data() ? subject_of(blocker) : "", cause.detail});
    }
  }
  if (hidden > 0) rows.push_back({counted(hidden, "more node"), "further from fitting; --verbose lists them"});
  add_unusable_pools(unusable, nodes, rows);
  return rows;
}

std::string headline(const WorkloadOutcome& workload) {
  if (workload.is_observed) {
    return fmt::format("{} of {} pods {} Pending", workload.pending, std::max(workload.desired, workload.pending),
                       workload.pending == 1 ? "is" : "are");
  }
  if (workload.pending == 0 && !workload.is_preexisting)
    return fmt::format("{} of {} pods run, and a Pending one holds back the rest",
                       workload.updated_pods + workload.old_pods, workload.desired);
  if (workload.pending == 0)
    return counted(std::ssize(workload.unplaced_live_pods), "pod") +
           " had no node before the change, and still finds none";
  return fmt::format("{} of {} pods can be scheduled", workload.updated_pods, workload.desired);
}

}  // namespace

std::string pending_cause(const WorkloadOutcome& workload) {
  const auto& spec = workload.stuck_tree["spec"];
  auto causes = telling_causes(workload, spec);
  // Tainted nodes are set aside for others. If the pod has nodes of its own, what keeps it off those is the cause.
  const auto sets_aside = [](const Cause& cause) {
    return cause.kind == Cause::Kind::Taint && !cause.taint.key.text().starts_with("node.kubernetes.io/");
  };
  const auto& blockers = workload.diagnosis.blockers;
  const auto own = std::ranges::find_if_not(blockers, &Blocker::is_permanent);
  if (own != blockers.end() && std::ranges::all_of(causes, sets_aside)) causes = own->causes;
  std::vector<std::string> parts;
  for (const auto& cause : causes) {
    if (auto part = blamed_for(cause, spec); std::ranges::count(parts, part) == 0) parts.push_back(std::move(part));
  }
  return abridged(parts);
}

std::string describe_scale_ups(const WorkloadOutcome& workload) {
  std::vector<std::string> parts;
  parts.reserve(workload.scale_ups.size());
  for (const auto& [autoscaler, pool, type, count] : workload.scale_ups) {
    parts.push_back(
        fmt::format("{} adds {} to pool {}", autoscaler, counted(count, type.empty() ? "node" : type + " node"), pool));
  }
  return abridged(parts);
}

bool lacks_only_injected_devices(const Diagnosis& diagnosis, const Value& pod) {
  const auto is_device = [&](const Cause& cause) {
    return is_extended_resource(cause.resource.text()) && is_injected(cause, pod["spec"]);
  };
  return std::ranges::any_of(diagnosis.blockers,
                             [&](const Blocker& each) { return std::ranges::all_of(each.causes, is_device); });
}

Finding pending_finding(const ObjectOutcome& outcome, const Cluster& cluster) {
  const auto& workload = *outcome.workload;
  const auto& diagnosis = workload.diagnosis;
  const auto& manifest = outcome.applied.manifest;
  const auto name = name_of(manifest);
  Finding finding{.rule = "pod-pending",
                  .severity = workload.is_preexisting ? Severity::Warning : Severity::Error,
                  .message = fmt::format("{}: {}", name.str(), headline(workload)),
                  .object = name,
                  .kubernetes_message = diagnosis.message};
  describe_rollout(workload, finding);
  describe_failing_group(workload, finding);
  if (workload.pending == 0 && workload.is_update && name.kind == "StatefulSet") {
    finding.help = fmt::format(
        "the controller waits for that pod and will not replace it; after applying, run: kubectl delete pod -n {} {}",
        name.namespace_name, workload.stuck_pod);
  }
  point_at_causes(workload, cluster, finding);
  if (finding.labels.empty())
    add_label(finding,
              manifest["spec"]["replicas"] ? Label{manifest["spec"]["replicas"].span()} : name_label(manifest));
  describe_autoscaling(outcome.applied, finding);

  const auto* lead = workload.pending > 0 && !workload.is_observed ? "Kubernetes will say: " : "Kubernetes says: ";
  finding.details.push_back(
      {diagnosis.message.empty() ? "" : lead + diagnosis.message, blocker_rows(diagnosis, cluster.nodes())});
  if (!diagnosis.remarks.empty()) finding.details.push_back({join(diagnosis.remarks, " ")});
  if (!workload.scale_ups.empty()) finding.details.push_back({"That is after " + describe_scale_ups(workload) + '.'});
  for (const auto& answer : workload.answers) {
    const auto lead_in = answer->autoscaler + " adds no node for it";
    finding.details.push_back(
        {answer->message.empty() ? lead_in + ':' : lead_in + ": " + answer->message, answer->pools});
    if (finding.help.empty()) finding.help = answer->help;
  }
  for (const auto& refusal : workload.refusals)
    finding.details.push_back({"It will also say: " + refusal.message, refusal.facts});
  if (auto gaps = incomplete_nodes_help(workload.pod, cluster.nodes()); !gaps.empty()) finding.help = std::move(gaps);
  return finding;
}

}  // namespace podfit
