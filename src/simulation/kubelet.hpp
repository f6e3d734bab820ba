#pragma once

#include <optional>

#include "admission/admission.hpp"

namespace podfit {

/// Why the kubelet of `node` refuses a pod that comes to it by `nodeName`, past the scheduler.
/// The message is the pod's status reason and message.
std::optional<Refusal> kubelet_refusal(const Cluster& cluster, const Value& pod, const PodSpec& spec, NodeId node);

/// Why the device plugin of `node` fails a pod, however it came there: a container asks for more than one slot of a
/// shared GPU. Nothing for `k_no_node`.
std::optional<Refusal> shared_slot_refusal(const Cluster& cluster, const Value& pod, NodeId node);

}  // namespace podfit
