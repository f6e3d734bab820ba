#include "usage/metrics.hpp"

#include <algorithm>

namespace podfit::usage {
namespace {

constexpr double k_from_mebibytes = 1 << 20;
constexpr double k_from_percent = 0.01;

constexpr Metric k_known_metrics[] = {
    {"DCGM_FI_DEV_FB_USED", Exporter::Dcgm, Meaning::Used, k_from_mebibytes},
    {"DCGM_FI_DEV_FB_FREE", Exporter::Dcgm, Meaning::Free, k_from_mebibytes},
    {"DCGM_FI_DEV_FB_RESERVED", Exporter::Dcgm, Meaning::Reserved, k_from_mebibytes},
    {"DCGM_FI_DEV_FB_TOTAL", Exporter::Dcgm, Meaning::Total, k_from_mebibytes},
    {"DCGM_FI_DEV_GPU_UTIL", Exporter::Dcgm, Meaning::Busy, k_from_percent},
    {"DCGM_FI_DEV_MEM_COPY_UTIL", Exporter::Dcgm, Meaning::Copying, k_from_percent},
    {"DCGM_FI_PROF_GR_ENGINE_ACTIVE", Exporter::Dcgm, Meaning::EngineActive},
    {"DCGM_FI_PROF_DRAM_ACTIVE", Exporter::Dcgm, Meaning::MemoryActive},
    {"hami_vgpu_memory_used_bytes", Exporter::Hami, Meaning::ContainerUsed},
    {"vGPU_device_memory_usage_in_bytes", Exporter::Hami, Meaning::ContainerUsed},
    {"hami_host_gpu_memory_used_bytes", Exporter::Hami, Meaning::Used},
    {"HostGPUMemoryUsage", Exporter::Hami, Meaning::Used},
    {"hami_host_gpu_utilization_ratio", Exporter::Hami, Meaning::Busy, k_from_percent},
    {"HostCoreUtilization", Exporter::Hami, Meaning::Busy, k_from_percent},
    {"kube_pod_container_status_restarts_total", Exporter::KubeState, Meaning::Restarts},
    {"vllm:kv_cache_usage_perc", Exporter::Vllm, Meaning::Cache},
    {"vllm:gpu_cache_usage_perc", Exporter::Vllm, Meaning::Cache},
    {"vllm:num_requests_waiting", Exporter::Vllm, Meaning::Queue},
};

}  // namespace

std::span<const Metric> known_metrics() { return k_known_metrics; }

const Metric* find_metric(std::string_view name) {
  const auto* const found = std::ranges::find(k_known_metrics, name, &Metric::name);
  return found == std::end(k_known_metrics) ? nullptr : found;
}

}  // namespace podfit::usage
