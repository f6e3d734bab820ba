#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "model/node.hpp"

namespace podfit::autoscaler {

/// The `clusterAutoscaler` section of the settings: what only the cloud knows of the node groups.
struct GroupSettings {
  struct Group {
    std::string name;
    Selector nodes = {};  ///< With no requirements, its nodes are those of the pool with its name.
    std::optional<std::int64_t> max_size = {};
    std::optional<Node> from_zero = {};
    double provision_seconds = 0;
    Value written = {};
  };

  std::vector<Group> groups = {};
  double max_provision_seconds = 15 * 60;

  /// `written` may be missing.
  static Result<GroupSettings> decode(const Value& written);
};

/// What Cluster Autoscaler's status ConfigMap says of one group.
struct GroupStatus {
  std::string name;  ///< The cloud's, which may be a URL.
  std::optional<std::int64_t> max_size = {};
  std::int64_t registered = 0;
  bool is_healthy = true;
  bool is_backed_off = false;
  std::string error_code = {};
};

/// From the YAML of 1.30 and later, or the text before it. None if it is neither.
std::vector<GroupStatus> parse_status(std::string_view text);

}  // namespace podfit::autoscaler
