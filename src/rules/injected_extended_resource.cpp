#include <fmt/core.h>

#include <map>

#include "analysis/failures.hpp"
#include "analysis/origins.hpp"
#include "rules/rules.hpp"

namespace podfit::rules {
namespace {

/// A pod that runs with a GPU that it never asked for keeps that GPU from the pods that need one.
std::vector<Finding> check(const ObjectOutcome& outcome, const Cluster& cluster) {
  if (!outcome.workload || outcome.workload->verdict < Verdict::Unknown || outcome.workload->desired == 0) return {};
  const auto& spec = outcome.workload->pod["spec"];
  std::map<std::string, Finding> by_resource;
  for (const auto& container : all_containers(spec)) {
    for (const auto& [resource, request] : container["resources"]["requests"].members()) {
      if (!is_extended_resource(resource) || injector_of(request) == nullptr || quantity_of(request).is_zero())
        continue;
      auto& finding = by_resource[resource];
      finding.severity = Severity::Warning;
      finding.message = fmt::format("each {} holds {} that it never asked for",
                                    outcome.workload->is_unchanged ? "new pod" : "pod", resource);
      finding.help = injection_help(request, resource);
      add_label(finding, origin_label(request));
      add_label(finding, {container["name"].span(), "does not ask for " + resource});
      finding.details.push_back(describe_injection(container, "requests", resource, cluster));
    }
  }
  std::vector<Finding> findings;
  findings.reserve(by_resource.size());
  for (auto& entry : by_resource) findings.push_back(std::move(entry.second));
  return findings;
}

}  // namespace

const Rule k_injected_extended_resource{"injected-extended-resource", check};

}  // namespace podfit::rules
