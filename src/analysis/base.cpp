#include "analysis/base.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/headroom.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

using Identity = std::tuple<std::string, std::string, std::string>;

Identity identity_of(const Value& object) {
  const auto& metadata = object["metadata"];
  return {qualified_kind(object["apiVersion"].text(), object["kind"].text()), metadata["namespace"].str(),
          metadata[metadata["generateName"] ? "generateName" : "name"].str()};
}

/// What kinds of thing keep it from running, without their amounts.
std::set<std::string> causes_of(const ObjectOutcome& outcome) {
  std::set<std::string> causes;
  for (const auto& refusal : outcome.workload ? outcome.workload->refusals : outcome.applied.refusals) {
    const auto reason = std::min(refusal.message.find(" is forbidden: "), refusal.message.find(" is invalid: "));
    if (refusal.bounds.empty()) causes.insert(refusal.message.substr(reason == std::string::npos ? 0 : reason));
    for (const auto& bound : refusal.bounds)
      causes.insert(bound.holder.str() + ' ' + bound.field + ' ' + bound.resource);
  }
  if (outcome.workload && !outcome.workload->diagnosis.blockers.empty()) {
    for (const auto& cause : outcome.workload->diagnosis.blockers.front().causes)
      causes.insert(std::string(cause.plugin) + ' ' + cause.resource.str() + cause.taint.key.str());
  }
  return causes;
}

std::int64_t shortfall(const ObjectOutcome& outcome) {
  return outcome.workload ? outcome.workload->desired - outcome.workload->updated_pods : 0;
}

bool is_failure(const Finding& finding) {
  return finding.slot &&
         (finding.rule == "pod-pending" || finding.rule == "pod-rejected" || finding.rule == "invalid-object");
}

/// The objects that are new, gone or not as they were.
std::int64_t count_changed(const CheckResult& before, const CheckResult& after) {
  std::multimap<Identity, const Value*> old;
  for (const auto& each : before.outcomes) old.emplace(identity_of(each.applied.manifest), &each.applied.manifest);
  std::int64_t changed = 0;
  for (const auto& each : after.outcomes) {
    const auto identity = identity_of(each.applied.manifest);
    const auto twin = old.lower_bound(identity);
    const bool was_there = twin != old.end() && twin->first == identity;
    changed += was_there && *twin->second == each.applied.manifest ? 0 : 1;
    if (was_there) old.erase(twin);
  }
  return changed + std::ssize(old);
}

}  // namespace

std::vector<Value> vanished_objects(std::span<const Value> before, std::span<const Value> after) {
  std::set<Identity> kept;
  for (const auto& object : after) kept.insert(identity_of(object));
  std::vector<Value> vanished;
  std::ranges::copy_if(before, std::back_inserter(vanished), [&](const Value& object) {
    return !object["metadata"]["generateName"] && !kept.contains(identity_of(object));
  });
  return vanished;
}

void subtract_base(const CheckResult& before, CheckResult& result) {
  using Key = std::tuple<Identity, std::string, std::string>;
  const auto key_of = [](const Finding& finding, const CheckResult& side) {
    const auto name = finding.object.value_or(ObjectName());
    return Key(finding.slot ? identity_of(side.outcomes[*finding.slot].applied.manifest)
                            : Identity(name.kind, name.namespace_name, name.name),
               finding.rule, finding.key);
  };
  std::multimap<Key, const Finding*> known;
  for (const auto& finding : before.findings) known.emplace(key_of(finding, before), &finding);
  const auto is_known = [&](const Finding& finding) {
    if (finding.rule == "not-evaluated" || (!finding.object && finding.labels.empty())) return false;
    const auto twin = known.find(key_of(finding, result));
    if (twin == known.end() || twin->second->severity < finding.severity) return false;
    if (is_failure(finding)) {
      const auto& was = before.outcomes[*twin->second->slot];
      const auto& now = result.outcomes[*finding.slot];
      if (shortfall(now) > shortfall(was) || !std::ranges::includes(causes_of(was), causes_of(now))) return false;
    }
    if (finding.rule == "headroom-exceeded" && utilization_of(finding, result) > utilization_of(finding, before))
      return false;
    // Its message holds the amounts.
    if (finding.rule.starts_with("gpu-") && finding.severity == Severity::Error &&
        finding.message != twin->second->message)
      return false;
    known.erase(twin);
    return true;
  };
  result.changed = count_changed(before, result);
  result.in_base = static_cast<std::int64_t>(std::erase_if(result.findings, is_known));
}

}  // namespace podfit
