#include <fmt/core.h>

#include "admission/plugin.hpp"
#include "admission/tombstones.hpp"
#include "base/text.hpp"
#include "model/tolerations.hpp"

namespace podfit::admission {
namespace {

constexpr auto k_runtime_class_plugin = "RuntimeClass";

Value class_of(const Request& request) {
  return request.cluster.objects().find("RuntimeClass", {}, request.spec()["runtimeClassName"].text());
}

void add_scheduling(Request& request, const Value& scheduling, const std::string& actor) {
  for (const auto& [key, value] : scheduling["nodeSelector"].members()) {
    const auto own = request.spec()["nodeSelector"][key];
    if (!own) {
      request.object =
          request.object.with({"spec", "nodeSelector", key}, copied_from(actor, "scheduling.nodeSelector", value));
    } else if (own != value) {
      request.forbid(
          k_runtime_class_plugin,
          fmt::format("conflict: runtimeClass.scheduling.nodeSelector[{0}] = {1}; pod.spec.nodeSelector[{0}] = {2}",
                      key, value.text(), own.text()),
          own);
    }
  }
  std::vector<Value> more;
  for (const auto& each : scheduling["tolerations"].items())
    more.push_back(copied_from(actor, "scheduling.tolerations", each));
  request.set_spec("tolerations", merge_tolerations(request.spec()["tolerations"], more));
}

}  // namespace

void add_runtime_class(Request& request) {
  const auto named = request.spec()["runtimeClassName"];
  if (named.empty()) return;
  const auto found = class_of(request);
  const auto actor = "RuntimeClass " + named.str();
  if (!found && request.cluster.may_hide("RuntimeClass") &&
      !is_known_absent(request.cluster, "RuntimeClass", {}, named.text())) {
    request.unknowns.push_back(actor + " may add overhead and rules, and the snapshot holds no RuntimeClasses");
  } else if (!found) {
    auto& refusal = request.forbid(k_runtime_class_plugin,
                                   fmt::format("pod rejected: RuntimeClass {} not found", quote(named.text())));
    refusal.culprits.push_back({named, "neither the cluster nor the change has this class"});
    refusal.help = missing_object_help(request, "RuntimeClass", {}, named.text());
  }

  const auto& overhead = found["overhead"]["podFixed"];
  if (const auto own = request.spec()["overhead"]; own.empty()) {
    for (const auto& [resource, quantity] : overhead.members()) {
      request.object =
          request.object.with({"spec", "overhead", resource}, copied_from(actor, "overhead.podFixed", quantity));
    }
  } else if (found["overhead"] && resource_list(own) != resource_list(overhead)) {
    request.forbid(k_runtime_class_plugin, "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead",
                   own);
  }
  if (found["scheduling"]) add_scheduling(request, found["scheduling"], actor);
}

void check_overhead(Request& request) {
  const auto own = request.spec()["overhead"];
  const auto found = class_of(request);
  if (own.empty() || found["overhead"] || (!found && !request.spec()["runtimeClassName"].empty())) return;
  request.forbid(k_runtime_class_plugin,
                 "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead", own);
}

}  // namespace podfit::admission
