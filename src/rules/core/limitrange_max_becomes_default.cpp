#include <fmt/core.h>

#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

/// The limit stays what it is, and is only written out. A request that came from it becomes a modest one.
Cure write_defaults(const Value& item, std::size_t index, const std::string& resource, bool is_requested) {
  const Path path = {"spec", "limits", index};
  const auto& limit = item["default"][resource];
  Cure cure{fmt::format("write the default {} limit out", resource),
            {},
            {proposals::set(path / Path{"default", resource}, limit.text())}};
  if (!is_requested || item["maxLimitRequestRatio"][resource]) return cure;
  const auto modest = quantity_of(Value::string(resource == "cpu" ? "100m" : "128Mi"));
  const auto request = std::min(std::max(modest, quantity_of(item["min"][resource])), quantity_of(limit)).str();
  cure.title += ", with a default request of " + request;
  cure.risk = "containers that request nothing are promised less than before";
  cure.edits.push_back(proposals::set(path / Path{"defaultRequest", resource}, request));
  return cure;
}

Cure replace_with_quota(const Subject& subject, const std::string& resource) {
  auto removal =
      proposals::remove_injection(subject.around.cluster, subject.around.outcomes, subject.manifest(), resource);
  return {std::move(removal.title), std::move(removal.risk), std::move(removal.edits), std::move(removal.quota)};
}

std::vector<Advice> check_limitrange_max_becomes_default(const Subject& subject) {
  std::vector<Advice> found;
  const auto items =
      subject.kind() == "LimitRange" ? subject.stored()["spec"]["limits"].items() : std::span<const Value>();
  for (std::size_t index = 0; index < items.size(); ++index) {
    for (const auto& [resource, limit] : items[index]["default"].members()) {
      if (limit.origin() == nullptr || limit.origin()->from_field != "max" || quantity_of(limit).is_zero()) continue;
      const auto& request = items[index]["defaultRequest"][resource];
      const bool is_requested = request.origin() != nullptr && request.origin()->from_field == "default";
      const bool is_scarce = !may_overcommit(resource);
      found.push_back({fmt::format("every container that sets no {} gets a {} of {}", resource,
                                   is_requested ? "request and limit" : "limit", limit.text()),
                       {origin_label(limit)},
                       resource,
                       is_scarce ? replace_with_quota(subject, resource)
                                 : write_defaults(items[index], index, resource, is_requested),
                       is_scarce ? Severity::Warning : Severity::Note});
    }
  }
  return found;
}

}  // namespace

const Rule k_limitrange_max_becomes_default{
    "limitrange-max-becomes-default",
    Severity::Warning,
    "a LimitRange's max is also every container's default",
    "A max reads as a ceiling, but the API server copies it to default and defaultRequest. Every container that does "
    "not set the resource then reserves the maximum, and a max on a GPU gives each of them a GPU. It is a warning for "
    "an extended resource, and a note for CPU and memory.",
    "Cap an extended resource with a ResourceQuota on requests.<resource> instead. For CPU and memory, write default "
    "and defaultRequest beside the max.",
    R"(apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
  - type: Container
    max: {nvidia.com/gpu: "1"}
)",
    {},
    check_limitrange_max_becomes_default,
    Rule::Scope::Objects};

}  // namespace podfit::rules
