#include "admission/priority.hpp"

#include <fmt/core.h>

#include "admission/plugin.hpp"
#include "admission/tombstones.hpp"

namespace podfit {

Value find_priority_class(const Cluster& cluster, std::string_view name) {
  if (name == "system-cluster-critical") return Value::object({{"value", Value::integer(2'000'000'000)}});
  if (name == "system-node-critical") return Value::object({{"value", Value::integer(2'000'001'000)}});
  if (!name.empty()) return cluster.objects().find("PriorityClass", {}, name);
  // Of several global defaults, the lowest counts.
  Value found;
  for (const auto& each : cluster.objects().list("PriorityClass")) {
    if (each["globalDefault"].is_true() && (!found || each["value"].integer_or(0) < found["value"].integer_or(0)))
      found = each;
  }
  return found;
}

void admission::add_priority(Request& request) {
  const auto named = request.spec()["priorityClassName"];
  const auto found = find_priority_class(request.cluster, named.text());
  if (!found && !named.empty()) {
    request.priority_is_assumed =
        !request.cluster.saw("PriorityClass") && !is_known_absent(request.cluster, "PriorityClass", {}, named.text());
    if (request.priority_is_assumed) return;
    auto& refusal = request.forbid("Priority", fmt::format("no PriorityClass with name {} was found", named.text()));
    refusal.culprits.push_back({named, "neither the cluster nor the change has this class"});
    refusal.help = missing_object_help(request, "PriorityClass", {}, named.text());
    return;
  }

  const auto& name = named.empty() ? found["metadata"]["name"] : named;
  const auto actor = found ? "PriorityClass " + name.str() : "Priority admission";
  if (found && named.empty()) request.set_spec("priorityClassName", copied_from(actor, "name", name));
  const auto compute = [&](std::string_view field, const char* source, const Value& fallback, std::string_view what) {
    const auto computed = found[source] ? copied_from(actor, source, found[source]) : added_by(actor, fallback);
    const auto written = request.spec()[field];
    if (!written) return request.set_spec(field, computed);
    if (written == computed) return;
    request.forbid(
        "Priority",
        fmt::format("the {} ({}) must not be provided in pod spec; priority admission controller computed {} "
                    "from the given PriorityClass name",
                    what, written.text(), computed.text()),
        written);
  };
  compute("priority", "value", Value::integer(0), "integer value of priority");
  compute("preemptionPolicy", "preemptionPolicy", Value::string("PreemptLowerPriority"),
          "string value of PreemptionPolicy");
}

}  // namespace podfit
