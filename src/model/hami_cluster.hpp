#pragma once

#include <vector>

#include "model/cluster.hpp"
#include "model/hami.hpp"

/// What a whole cluster shows of HAMi.
namespace podfit::hami {

inline constexpr std::string_view k_webhook = "vgpu.hami.io";

/// By a node that it has registered, or by its webhook.
bool is_installed(const Cluster& cluster);

/// A resource among these of another maker's device that HAMi shares too; empty if there is none.
std::string other_device(const ResourceList& resources);

/// What the pod's record says that it has. Nothing, as for HAMi, if that cannot be read.
std::vector<Share> held_by(const Cluster& cluster, PodId pod);

/// What HAMi's own quota, the `limits.` keys of a ResourceQuota, leaves a namespace.
struct Allowance {
  struct Limit {
    Value quota = {};  ///< Missing if nothing limits the resource.
    Value hard = {};
    std::int64_t left = INT64_MAX / 2;
  };
  Limit memory = {};
  Limit cores = {};

  static Allowance of(const Cluster& cluster, Symbol namespace_name);
  bool is_limited() const { return memory.quota || cores.quota; }
  bool covers(std::int64_t more_memory, std::int64_t more_cores) const {
    return more_memory <= memory.left && more_cores <= cores.left;
  }
  void spend(std::int64_t more_memory, std::int64_t more_cores) {
    memory.left -= more_memory;
    cores.left -= more_cores;
  }
};

/// For a `gpumem` that was written with a unit of bytes: how HAMi reads it, and what to write. Otherwise empty.
std::string unit_slip(const Request& request);

}  // namespace podfit::hami
