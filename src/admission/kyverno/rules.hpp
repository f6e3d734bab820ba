#pragma once

#include <string>
#include <vector>

#include "admission/kyverno/scope.hpp"
#include "admission/kyverno/selection.hpp"

namespace podfit::kyverno {

/// The ClusterPolicies, and then the Policies of the request's namespace, that take part in its admission.
std::vector<Value> policies_for(const admission::Request& request);
/// `ClusterPolicy add-tolerations`, `Policy ml/add-tolerations`.
std::string actor_of(const Value& policy);

/// A rule that is for a subject, or may be.
struct Rule {
  Value policy;
  Value written;
  std::string_view template_path;  ///< Set if it is the copy that autogen makes for a controller.
  std::string doubt = {};          ///< Why it may not apply.

  static std::optional<Rule> select(const Value& policy, const Value& written, const Subject& subject);

  std::string name() const;
  /// A pattern or overlay, moved to where the pod's template is.
  Value shifted(Value tree) const;
  /// With its context loaded. None if its preconditions fail, or an exception lifts it.
  std::optional<Scope> enter(const Subject& subject, const Value& variables, const Cluster& cluster, Budget& budget);
  void note(Trail& trail, std::string_view reason, bool decides = false) const;
};

/// The items that a `foreach` goes through. Missing if its list is a key that is not there.
Value elements_of(const Value& loop, const Scope& scope);

}  // namespace podfit::kyverno
