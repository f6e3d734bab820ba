#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "simulation/restart.hpp"

namespace podfit::guardrails {

/// The pods of one template.
struct Sample {
  Value submitted;
  Value admitted;  ///< Under the guardrails that are made so far.
  bool is_refused = false;
  std::int64_t desired = 0;
  std::int64_t most = 0;  ///< At its autoscaler's maximum; `desired` if it has no such thing.
};

/// The highest modelled owner of some pods, or a pod that has none. It need have no pods now.
struct Workload {
  Value object;
  std::vector<PodId> pods = {};
  std::vector<Sample> samples = {};
  Value autoscaler = {};

  /// `Deployment ml/web`.
  std::string name() const;
};

/// A namespace, and what runs in it.
struct Home {
  Value object = {};  ///< Missing if the snapshot lacks it.
  std::vector<Workload> workloads = {};
  std::vector<PodId> strays = {};  ///< Pods of which the snapshot holds neither the maker nor the text.

  bool is_empty() const { return workloads.empty() && strays.empty(); }
  /// Which of its pods no sample stands for, in words; empty if there are none.
  std::string unsampled(const Cluster& cluster) const;
};

struct Inventory {
  std::map<std::string, Home> homes;
  std::set<std::string, std::less<>> memory_resources;  ///< In which pods declare GPU memory.

  /// What a pod or a template asks of GPUs, zeros left out.
  ResourceList gpus_of(const Value& pod) const;
  bool is_gpu_resource(std::string_view name) const;
  bool uses_gpus(const Workload& workload) const;
};

/// Of one namespace, or with none named, of all.
Inventory take_inventory(const Cluster& cluster, const SimulationSettings& settings, const std::string& namespace_name);

/// Whether, by its name, it belongs to Kubernetes, a provider or an add-on, whose next release may need anything.
bool is_system_namespace(std::string_view name);

}  // namespace podfit::guardrails
