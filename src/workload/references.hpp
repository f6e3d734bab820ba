#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "document/value.hpp"

namespace podfit {

/// A qualified kind, a namespace and a name.
using ObjectKey = std::tuple<std::string, std::string, std::string>;

ObjectKey object_key(const Value& object);

/// An object without which a pod is not created, not scheduled or not started.
struct Reference {
  ObjectKey key;
  Value name;  ///< Where it is written.
};

/// Those of a workload, a pod or a claim, each once. Optional ones, and those that Kubernetes makes, are left out.
std::vector<Reference> references_of(const Value& object);

}  // namespace podfit
