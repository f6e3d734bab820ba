#include <fmt/core.h>

#include "admission/plugin.hpp"
#include "admission/tombstones.hpp"
#include "base/text.hpp"

namespace podfit::admission {

void check_namespace(Request& request) {
  const auto& name = request.namespace_name;
  if (name.empty()) return;
  const auto& written = request.object["metadata"]["namespace"];
  const auto found = request.namespace_object();
  const bool is_pruned = is_known_absent(request.cluster, "Namespace", {}, name);
  if (is_pruned || found["metadata"]["deletionTimestamp"] || found["status"]["phase"].text() == "Terminating") {
    request.forbid("NamespaceLifecycle",
                   fmt::format("unable to create new content in namespace {} because it is being terminated", name),
                   written);
  }
  const bool is_built_in =
      name == "default" || name == "kube-system" || name == "kube-public" || name == "kube-node-lease";
  if (found || is_pruned || is_built_in || !request.cluster.shows("Namespace", name)) return;
  request.refusals.push_back({.plugin = "NamespaceLifecycle",
                              .message = fmt::format("namespaces {} not found", quote(name)),
                              .malformed = true,
                              .culprits = {{written, "neither the cluster nor the change has this namespace"}},
                              .help = missing_object_help(request, "Namespace", {}, name)});
}

}  // namespace podfit::admission
