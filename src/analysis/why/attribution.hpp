#pragma once

#include <vector>

#include "admission/admission.hpp"

namespace podfit::why {

/// How a live pod came to differ from what its owner wrote.
struct Attribution {
  Value pod;                       ///< The live pod, with an origin on each value that its template does not have.
  std::string template_name = {};  ///< "the template of ReplicaSet ml/web-7d9f"; empty if none is known.
  std::vector<Detail::Row> differences = {};  ///< But for those that every pod has.
  std::vector<Detail::Row> ruled_out = {};
};

Attribution attribute(const Value& pod, const Cluster& cluster, const EnabledPlugins& plugins);

/// Of a part of `Attribution::pod`: whether a webhook set it, and may do so again.
bool is_from_webhook(const Value& value);

/// The pod as its creator submitted it, as far as that can be told.
Value as_submitted(const Value& pod, const Cluster& cluster);

/// The paragraphs that a finding about the pod ends with.
std::vector<Detail> describe(const Attribution& attribution);

}  // namespace podfit::why
