#include "workload/custom/table.hpp"

#include "workload/custom/operators.hpp"
#include "workload/serving/kinds.hpp"

namespace podfit::workload {

std::span<const Kind> custom_kinds() {
  static const std::vector<Kind> k_custom_kinds = {
      {"InferenceService.serving.kserve.io", inference_service},
      {"LLMInferenceService.serving.kserve.io", llm_inference_service},
      {"Service.serving.knative.dev", knative_service},
      {"JobSet.jobset.x-k8s.io", job_set},
      {"LeaderWorkerSet.leaderworkerset.x-k8s.io", leader_worker_set},
      {"PyTorchJob.kubeflow.org", pytorch_job},
      {"RayCluster.ray.io", ray_cluster},
      {"Rollout.argoproj.io", argo_rollout},
  };
  return k_custom_kinds;
}

}  // namespace podfit::workload
