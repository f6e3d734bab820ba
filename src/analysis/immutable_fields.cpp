#include "analysis/immutable_fields.hpp"

#include <map>

#include "analysis/failures.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "model/validation.hpp"
#include "simulation/ignored_differences.hpp"

namespace podfit {
namespace {

/// With its defaults, and with the status that decides what an update may do.
Value as_deployed(const Value& manifest) {
  auto object = with_defaults(manifest);
  if (kind_of(object) != "PersistentVolumeClaim") return object;
  return object.with({"status", "phase"}, Value::string("Bound"))
      .with({"status", "capacity"}, object["spec"]["resources"]["requests"]);
}

/// False for one that the API server never took, and for a Job that deletes itself.
bool may_be_deployed(const Value& manifest) {
  return !manifest["spec"]["ttlSecondsAfterFinished"] && !check_served(manifest) && !check_fields(manifest) &&
         !validate(with_defaults(manifest));
}

}  // namespace

std::vector<Finding> refused_as_updates(std::span<const Value> before, std::span<const ObjectOutcome> outcomes,
                                        const SyncPlan& plan, const Delivery& delivery, const Cluster& cluster) {
  std::map<ObjectKey, Value> earlier;
  for (const auto& object : before) earlier[object_key(object)] = object;
  std::vector<Finding> findings;
  for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
    const auto& applied = outcomes[slot].applied;
    const auto& manifest = applied.manifest;
    const auto& turn = plan.turns[slot];
    const auto* written = find_in(earlier, object_key(manifest));
    const bool is_made_anew = turn.is_hook || turn.forces || manifest["metadata"]["generateName"];
    if (written == nullptr || is_made_anew || applied.old || !applied.stored || !applied.refusals.empty() ||
        *written == manifest || !may_be_deployed(*written))
      continue;
    const auto old = as_deployed(*written);
    const auto sent =
        delivery.respects_ignored ? IgnoredDifferences(delivery.ignore_differences).keep_live(manifest, old) : manifest;
    const auto updated = with_defaults(sent).with("status", old["status"]);
    const auto invalidity = validate(updated, old);
    if (!invalidity) continue;
    auto& finding =
        findings.emplace_back(refusal_finding({{manifest, updated, old, {Refusal::from(invalidity)}}}, cluster));
    finding.rule = "immutable-field-changed";
    finding.severity = Severity::Warning;
    finding.message = name_of(manifest).str() +
                      ": an immutable field differs from the old side, so the update will be refused wherever that is "
                      "deployed";
    finding.help = how_to_recreate(plan, turn, delivery);
    finding.slot = slot;
  }
  return findings;
}

}  // namespace podfit
