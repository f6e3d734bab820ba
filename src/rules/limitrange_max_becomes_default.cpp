#include <fmt/core.h>

#include "analysis/origins.hpp"
#include "rules/rules.hpp"

namespace podfit::rules {
namespace {

/// People write `max` as a ceiling. API defaulting also makes it every container's limit and, but for a
/// `defaultRequest`, its request.
std::vector<Finding> check(const ObjectOutcome& outcome, const Cluster& /*cluster*/) {
  std::vector<Finding> findings;
  const auto& range = outcome.applied.stored;
  if (range["kind"].text() != "LimitRange") return findings;
  for (const auto& item : range["spec"]["limits"].items()) {
    for (const auto& [resource, limit] : item["default"].members()) {
      if (limit.origin() == nullptr || limit.origin()->from_field != "max" || quantity_of(limit).is_zero()) continue;
      const auto& request = item["defaultRequest"][resource];
      const bool is_requested = request.origin() != nullptr && request.origin()->from_field == "default";
      const bool is_scarce = !may_overcommit(resource);
      findings.push_back(
          {.rule = {},
           .severity = is_scarce ? Severity::Warning : Severity::Note,
           .message = fmt::format("every container that sets no {} gets a {} of {}", resource,
                                  is_requested ? "request and limit" : "limit", limit.text()),
           .labels = {origin_label(limit)},
           .help = is_scarce ? fmt::format("remove this line, and cap it with a ResourceQuota on requests.{} instead",
                                           resource)
                             : fmt::format("set default and defaultRequest for {} beside it", resource)});
    }
  }
  return findings;
}

}  // namespace

const Rule k_limitrange_max_becomes_default{"limitrange-max-becomes-default", check};

}  // namespace podfit::rules
