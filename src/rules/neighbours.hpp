#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "rules/rule.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit::rules {

/// One namespace, as the change leaves it.
struct Neighbours : Neighbourhood {
  using Neighbourhood::Neighbourhood;

  SelectorIndex refused_budgets{std::vector<Value>()};
  std::map<KindAndName, Value> in_change;  ///< Manifests, of the objects that are accepted.
  bool has_refused_workload = false;
};

/// Those of the subject's namespace.
const Neighbours& neighbours_of(const Subject& subject);

/// Its `spec.replicas` if that is written, or else its name.
Span replicas_span(const Value& manifest);

/// The nodes that the pod selects and that would be large enough if they were empty, whatever their taints.
NodeSet suitable_nodes(const PodSpec& spec, const Nodes& nodes);
/// The suitable nodes that it tolerates and that are not cordoned.
NodeSet eligible_nodes(const PodSpec& spec, const Nodes& nodes);

inline constexpr auto k_required_terms = "requiredDuringSchedulingIgnoredDuringExecution";

/// The manifest's `podAntiAffinity`.
const Value& written_anti_affinity(const Subject& subject);
/// Makes the required anti-affinity term with this index preferred, or else all of them.
Cure prefer_anti_affinity(const Subject& subject, std::optional<std::size_t> only = {});

}  // namespace podfit::rules
