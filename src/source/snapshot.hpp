#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "document/value.hpp"
#include "model/cluster.hpp"

namespace podfit {

namespace api {
class Client;
}

/// What a command needs of a cluster. A live one is asked for no more, and the answer is the same as from all of it.
struct Wanted {
  enum class Purpose {
    Check,  ///< All that a simulation reads.
    Why,    ///< That, with Events and the text of each pod that is in trouble.
    Drift,  ///< The objects that `change` names, and the rest of their namespaces.
  };

  Purpose purpose = Purpose::Check;
  std::span<const Value> change = {};
  std::string namespace_name = {};  ///< The one that `Why` is about; empty for all.
  /// If it is set, a live read calls it with `namespace_name` alone, before it starts any cluster-wide list.
  std::function<void(const Cluster&)> on_namespace = {};
  bool with_measurements = false;   ///< Also what metrics-server knows of the nodes, if it answers.
  bool with_devices = false;        ///< Also the ResourceSlices and ResourceClaims, if they may be listed.
  bool with_alerts = false;         ///< The same for PrometheusRules.
  bool with_operator_pods = false;  ///< Also the text of each pod that is of no built-in workload's template.
};

/// Streams snapshot files into an empty cluster. Where they overlap, the first copy of an object counts.
///
/// Nodes and pods become records. Their text is kept only for those that the change names, for ownerless pods, and for
/// one pod of each owner and revision. The findings are of unknown fields in hand-written objects.
Result<std::vector<Finding>> load_snapshot(std::span<const std::string> paths, const Wanted& wanted, Cluster& cluster);

/// The same from a server. What may not be listed everywhere is read in the wanted namespaces, and in `home`.
Result<> load_live(api::Client& client, const std::string& home, const Wanted& wanted, Cluster& cluster);

}  // namespace podfit
