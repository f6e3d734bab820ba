#pragma once

#include <optional>
#include <string_view>

#include "workload/controller.hpp"

namespace podfit::serving {

/// The `data` of Knative Serving's ConfigMaps, with origins. Each is missing if its ConfigMap is not seen.
struct KnativeConfig {
  Value features;
  Value deployment;
  Value defaults;
  Value autoscaler;

  explicit KnativeConfig(const Cluster& cluster);
};

/// A revision's template as Knative's webhook stores it: its containers have names, resources and probes.
Value with_revision_defaults(const Value& revision_template, const KnativeConfig& config);

/// The pod template of the revision `revision` of `service`, from a template that has its defaults.
Value revision_pod(const Value& revision_template, std::string_view service, std::string_view revision,
                   const KnativeConfig& config);

/// The webhook's denial of a template that sets a field whose feature is known to be off.
std::optional<Refusal> disabled_fields(const Value& revision_template, const KnativeConfig& config);

}  // namespace podfit::serving
