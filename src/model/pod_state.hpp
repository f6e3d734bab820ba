#pragma once

#include "model/pod.hpp"

namespace podfit {

/// How a live pod fares, which says nothing of which pod it is.
struct PodState {
  Pod pod;  ///< With no name, shape, node, claims or times.
  Symbol nominated;
  bool of_daemon_set = false;
  bool is_troubled = false;

  /// Beside `k_fields`, it reads whether `spec.nodeName` is empty.
  static PodState decode(const Value& live);
  static constexpr std::string_view k_fields =
      "metadata{deletionTimestamp ownerReferences{kind controller} "
      "annotations{controller.kubernetes.io/pod-deletion-cost karpenter.sh/do-not-disrupt "
      "cluster-autoscaler.kubernetes.io/safe-to-evict hami.io/vgpu-devices-allocated volcano.sh/vgpu-ids-new "
      "ALIYUN_COM_GPU_MEM_IDX}} "
      "status{phase nominatedNodeName conditions{type status reason message} "
      "containerStatuses{restartCount state{waiting{reason}}} initContainerStatuses{restartCount "
      "state{waiting{reason}}}}";
};

}  // namespace podfit
