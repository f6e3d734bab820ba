#pragma once

#include <string>
#include <vector>

#include "admission/admission.hpp"

namespace podfit {

/// What a real API server said to the dry run of a pod.
struct ServerAnswer {
  int status = 0;
  Value body = {};  ///< The pod as admitted, or a `Status`.
  std::vector<std::string> warnings = {};
};

/// The pod to send for one that a controller submits: with no name, since the real one's may be taken.
Value dry_run_request(const Value& submitted);

/// Who refuses a pod with this message: `webhook a.example`, a plugin's name, or else "the server".
std::string refuser(std::string_view message);

/// Puts the server's result in the place of podfit's own, and notes in `admitted.dry_run` how the two differ.
///
/// Quotas stay podfit's to count, since the server sees none of the pods that the change adds or deletes.
void take_answer(const ServerAnswer& answer, const Value& submitted, const Cluster& cluster, Admitted& admitted);

}  // namespace podfit
