#pragma once

#include "scheduler/plugin.hpp"

/// HAMi's scheduler: kube-scheduler with an extender that picks a node and cards.
namespace podfit::scheduler {

extern const PluginEntry k_hami_extender;

/// The configured profile of this pod, or HAMi's if it names that and the cluster has it. Null if there is none.
const Profile* find_profile(const PodSpec& spec, const Cluster& cluster, const SchedulerConfig& config);

/// Why HAMi's choice for a pod of its profile cannot be predicted; empty if it can.
std::string hami_obstacle(const PodSpec& spec, const Cluster& cluster);

}  // namespace podfit::scheduler
