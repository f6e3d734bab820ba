#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "usage/observations.hpp"

namespace podfit {

/// The flags that name where measurements come from.
struct UsageOptions {
  std::vector<std::string> files;
  std::string prometheus;
  std::string since;  ///< Empty for 7 days of Prometheus, and for all of a file.
  std::string token_file;
  std::string authority_file;
  std::vector<std::string> headers;  ///< `Name: value`.

  bool empty() const { return files.empty() && prometheus.empty(); }
};

struct UsageNeeds {
  usage::Occupancy occupancy;
  bool with_containers = false;           ///< CPU, memory, throttling and OOM kills too.
  std::set<std::string> namespaces = {};  ///< Of those containers.
};

Result<usage::Observations> read_usage(const UsageOptions& options, const UsageNeeds& needs);

}  // namespace podfit
