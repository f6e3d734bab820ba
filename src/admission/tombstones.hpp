#pragma once

#include "model/cluster.hpp"

namespace podfit {

// What a snapshot does not show is assumed to exist. A tombstone says that one object does not, because the change
// removes it or makes it only later. It is kept among the cluster's objects, so that a fork takes it back.

inline void put_tombstone(Cluster& cluster, const Value& object) {
  const auto name = object["kind"].str() + '/' + object["metadata"]["name"].str();
  cluster.put_object(Value::object({{"apiVersion", Value::string("podfit/v1")}, {"kind", Value::string("Tombstone")}})
                         .with({"metadata", "name"}, Value::string(name))
                         .with({"metadata", "namespace"}, object["metadata"]["namespace"]));
}

/// Whether it has a tombstone, and has not been made since.
inline bool is_known_absent(const Cluster& cluster, std::string_view kind, std::string_view namespace_name,
                            std::string_view name) {
  return cluster.objects().find("Tombstone.podfit", namespace_name, std::string(kind) + '/' + std::string(name)) &&
         !cluster.objects().find(kind, namespace_name, name);
}

inline bool has_tombstone_of(const Cluster& cluster, std::string_view kind, std::string_view namespace_name) {
  return !cluster.objects().list("Tombstone.podfit", namespace_name, std::string(kind) + '/').empty();
}

}  // namespace podfit
