#include <fmt/core.h>

#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr Threshold k_missing_requests_thresholds[] = {{"cpu-millicores", 100, "The CPU request that the edit sets"},
                                                       {"memory-mib", 128, "The memory request that the edit sets"}};

std::vector<Advice> check_missing_requests(const Subject& subject) {
  const std::pair<std::string, std::string> starters[] = {
      {"cpu", fmt::format("{:.0f}m", subject.threshold("cpu-millicores"))},
      {"memory", fmt::format("{:.0f}Mi", subject.threshold("memory-mib"))}};
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    std::vector<std::string> nouns;
    std::vector<std::string> amounts;
    std::vector<Edit> edits;
    for (const auto& [resource, amount] : starters) {
      if (container.admitted["resources"]["requests"][resource] ||
          subject.pod()["spec"]["resources"]["requests"][resource])
        continue;
      nouns.push_back(resource == "cpu" ? "CPU" : resource);
      amounts.push_back(fmt::format("{} of {}", amount, nouns.back()));
      edits.push_back(proposals::set(container.path / Path{"resources", "requests", resource}, amount));
    }
    if (edits.empty()) continue;
    found.push_back({fmt::format("{} has no {} request", named(container), join(nouns, " or ")),
                     {container.label(container.keeps_running ? "the scheduler reserves none for it"
                                                              : "gets only what others request")},
                     container.name,
                     Cure{"request " + join(amounts, " and "),
                          "that is a guess, and the pod then needs that much room on a node", std::move(edits)}});
  }
  return found;
}

}  // namespace

const Rule k_missing_requests{
    .id = "missing-requests",
    .severity = Severity::Warning,
    .summary = "a container requests no CPU or no memory",
    .harm =
        "The scheduler reserves nothing for it, so it lands on nodes that are already full and no autoscaler adds "
        "room. It then gets the least CPU and is among the first to be evicted. A request that comes from a limit, a "
        "LimitRange or the pod's own resources counts, and so does a written 0.",
    .cure = "Request what the container uses under normal load. The edit's amounts are only a starting point.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
)",
    .check = check_missing_requests,
    .thresholds = k_missing_requests_thresholds,
};

}  // namespace podfit::rules
