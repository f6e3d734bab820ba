#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/failures.hpp"
#include "analysis/origins.hpp"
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
  if (cause.kind != Cause::Kind::Resource) return injector_of(cause.at) != nullptr;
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

void point_at_causes(const WorkloadOutcome& workload, const Cluster& cluster, Finding& finding) {
  if (workload.diagnosis.blockers.empty()) return;
  // A pod that was there before keeps what it was admitted with, so only an unchanged template can speak for it.
  const auto& spec = (workload.stuck_tree || workload.is_update ? workload.stuck_tree : workload.pod)["spec"];
  auto causes = telling_blocker(workload.diagnosis, spec).causes;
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
  if (workload.pending == 0 && !workload.is_preexisting)
    return fmt::format("{} of {} pods run, and a Pending one holds back the rest",
                       workload.updated_pods + workload.old_pods, workload.desired);
  if (workload.pending == 0)
    return counted(std::ssize(workload.unplaced_live_pods), "pod") +
           " had no node before the change, and still finds none";
  return fmt::format("{} of {} pods can be scheduled", workload.updated_pods, workload.desired);
}

}  // namespace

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
  if (workload.pending == 0 && workload.is_update && name.kind == "StatefulSet") {
    finding.help = fmt::format(
        "the controller waits for that pod and will not replace it; after applying, run: kubectl delete pod -n {} {}",
        name.namespace_name, workload.stuck_pod);
  }
  point_at_causes(workload, cluster, finding);
  if (finding.labels.empty())
    add_label(finding,
              manifest["spec"]["replicas"] ? Label{manifest["spec"]["replicas"].span()} : name_label(manifest));

  const auto* lead = workload.pending > 0 ? "Kubernetes will say: " : "Kubernetes says: ";
  finding.details.push_back(
      {diagnosis.message.empty() ? "" : lead + diagnosis.message, blocker_rows(diagnosis, cluster.nodes())});
  if (!diagnosis.remarks.empty()) finding.details.push_back({join(diagnosis.remarks, " ")});
  for (const auto& refusal : workload.refusals)
    finding.details.push_back({"It will also say: " + refusal.message, refusal.facts});
  return finding;
}

}  // namespace podfit
