#pragma once

#include <string>
#include <string_view>

#include "admission/plugin.hpp"

namespace podfit::kyverno {

/// A request, as Kyverno is shown it.
struct Subject {
  Value object;
  Value old;
  Value home;                      ///< Its Namespace; missing if it has none, or none is known.
  std::string requester;           ///< A service account of kube-system; empty if it is not known.
  std::string_view template_path;  ///< `spec.template` for a Deployment. Empty but for Kubernetes' own controllers.

  static Subject of(const admission::Request& request);
  std::string_view kind() const { return object["kind"].text(); }
  std::string_view namespace_name() const { return object["metadata"]["namespace"].text(); }
  std::string_view operation() const { return old ? "UPDATE" : "CREATE"; }
  std::string username() const { return "system:serviceaccount:kube-system:" + requester; }
  Value groups() const;
  /// `request` and Kyverno's other variables.
  Value variables() const;
};

/// Whether the chart's default filters keep the request from every policy.
bool is_filtered(const admission::Request& request);

}  // namespace podfit::kyverno
