#include <fmt/core.h>

#include "analysis/alerts/alert.hpp"
#include "base/text.hpp"

namespace podfit::alerts {
namespace {

constexpr std::string_view k_used = "DCGM_FI_DEV_FB_USED";
constexpr std::string_view k_clock_reasons = "DCGM_FI_DEV_CLOCKS_EVENT_REASONS";

class GpuAlerts {
 public:
  explicit GpuAlerts(const Fitting& fitting) : m_fitting(fitting), m_inventory(fitting.inventory) {
    m_host = m_inventory.pick_label(k_used, {"node", "kubernetes_node", "Hostname", "hostname"}, "Hostname");
    // The exporter's chart has `pod` name the exporter, so that label counts only if it ever names another pod.
    m_pod = m_inventory.pick_label(k_used, {"exported_pod", "pod_name"}, "");
    if (m_pod.empty()) m_pod = m_inventory.shows(k_used, R"(pod!="",pod!~".*dcgm.*")") ? "pod" : "exported_pod";
    if (m_pod == "pod_name") m_namespace = "pod_namespace";
    if (m_pod == "pod" || (m_inventory.shows_label(k_used, m_pod) && !m_inventory.shows_label(k_used, m_namespace)))
      m_namespace = "namespace";
    m_card_name = fmt::format("GPU {{{{ $labels.gpu }}}} of {{{{ $labels.{} }}}}", m_host);
  }

  std::vector<Alert> all() const {
    const auto& traits = m_fitting.traits;
    std::vector<Alert> alerts = {memory_pressure()};
    if (!traits.memory_units.empty()) alerts.insert(alerts.end(), {pod_above_declaration(), node_above_declarations()});
    if (traits.has_hami || m_inventory.shows("hami_vgpu_memory_used_bytes") ||
        m_inventory.shows("vGPU_device_memory_usage_in_bytes"))
      alerts.push_back(near_limit());
    alerts.insert(alerts.end(), {throttled(), xid_error(), compute_saturated()});
    return alerts;
  }

 private:
  /// The exporter repeats a card's value for each tenant, or gives the tenants' parts beside it. So it is never a sum.
  std::string by_card(std::string_view vector) const {
    return fmt::format("max by ({}, gpu, UUID, GPU_I_ID) ({})", m_host, vector);
  }

  std::string with_pods(std::string_view more_matchers = {}) const {
    auto vector = selecting(k_used, m_pod == "pod" ? fmt::format(R"(pod!="",pod!~".*dcgm.*"{})", more_matchers)
                                                   : fmt::format(R"({}!=""{})", m_pod, more_matchers));
    return relabelled(relabelled(std::move(vector), "pod", m_pod), "namespace", m_namespace);
  }

  Record gpu_requests() const {
    auto resources = m_fitting.traits.gpu_resources;
    resources.insert("nvidia.com/gpu");
    return {"podfit:pod:gpu_requests", m_fitting.held_requests(std::vector(resources.begin(), resources.end()))};
  }

  /// The pods that are known to run vLLM, by its metrics or by their image.
  std::string vllm_pods() const {
    std::vector<std::string> signs;
    if (const auto queue = m_inventory.pick({"vllm:num_requests_waiting", "vllm_num_requests_waiting"}); !queue.empty())
      signs.push_back(m_fitting.served(queue, queue));
    if (m_inventory.may_have("kube_pod_container_info"))
      signs.push_back(m_fitting.state(R"(kube_pod_container_info{image=~".*vllm.*"})", {"namespace", "pod"}));
    return signs.empty() ? "" : fmt::format("group by (namespace, pod) (\n  {}\n)", join(signs, "\n  or "));
  }

  Alert memory_pressure() const {
    Alert alert{
        .name = "PodfitGpuMemoryPressure",
        .why =
            "Nothing evicts a pod for GPU memory: the next allocation on a full card fails, in whichever tenant "
            "asks. vLLM takes 90% of a card at its start, so a card that it has to itself does not count.",
        .expression = fmt::format("{0}\n/ (\n  {0}\n  + {1}\n) > 0.9", by_card(k_used), by_card("DCGM_FI_DEV_FB_FREE")),
        .duration = "5m",
        .summary = m_card_name + " has {{ $value | humanizePercentage }} of its memory in use.",
        .advice = "Run podfit gpu --prometheus to see its tenants, and what each takes.",
        .obstacle = m_fitting.lacking({k_used, "DCGM_FI_DEV_FB_FREE"})};
    const auto vllm = vllm_pods();
    if (vllm.empty()) return alert;
    const bool knows_tenants =
        m_fitting
            .lacking({"kube_pod_container_resource_requests", "kube_pod_status_phase", "kube_node_status_allocatable"})
            .empty();
    const bool is_shared = m_fitting.traits.shares_cards;
    if (is_shared && !knows_tenants) return alert;
    alert.records = {
        {"podfit:pod:runs_vllm", vllm},
        {"podfit:pod_card:tenant", fmt::format("group by (namespace, pod, UUID, GPU_I_ID) (\n  {}\n)", with_pods())}};
    // By default the exporter names one tenant of a shared card, so no card is safe on a node with a tenant unnamed.
    const auto* const with_hidden_neighbours = R"(
  unless on (namespace, pod) (
    podfit:pod:gpu_requests
    and on (node) (podfit:pod:gpu_requests unless on (namespace, pod) podfit:pod_card:tenant)
  ))";
    alert.expression += fmt::format(R"(
unless on (UUID, GPU_I_ID) (
  podfit:pod_card:tenant
  and on (namespace, pod) podfit:pod:runs_vllm
  and on (UUID, GPU_I_ID) count by (UUID, GPU_I_ID) (podfit:pod_card:tenant) == 1{}
))",
                                    is_shared ? with_hidden_neighbours : "");
    if (!knows_tenants) return alert;
    // Where the exporter names no tenant at all, the node's pods still show that vLLM is alone.
    alert.records.push_back(gpu_requests());
    const auto nodes = fmt::format(R"(
  count by (node) (group by (namespace, pod, node) (podfit:pod:gpu_requests)){}
  unless on (node) (podfit:pod:gpu_requests unless on (namespace, pod) podfit:pod:runs_vllm))",
                                   is_shared ? " == 1" : "");
    alert.expression += fmt::format("\nunless on ({}) {}", m_host,
                                    m_host == "node" ? '(' + nodes + "\n)" : relabelled(nodes, m_host, "node"));
    return alert;
  }

  Record declared_memory() const {
    std::vector<std::string> parts;
    for (const auto& [resource, unit] : m_fitting.traits.memory_units) {
      const auto requests = selecting("podfit:pod:gpu_requests", "resource=" + quote(sanitized(resource)));
      parts.push_back(fmt::format("{} * {}", requests, unit));
    }
    return {"podfit:pod:gpu_memory_declared_bytes",
            fmt::format("sum by (namespace, pod, node) (\n  {}\n) > 0", join(parts, "\n  or "))};
  }

  std::string lacking_declarations() const {
    return m_fitting.lacking(
        {k_used, "kube_pod_container_resource_requests", "kube_pod_status_phase", "kube_node_status_allocatable"});
  }

  Alert pod_above_declaration() const {
    constexpr std::string_view k_setup =
        "It needs dcgm-exporter 4.5.3-4.8.2 or later, with KUBERNETES_VIRTUAL_GPUS=true and hostPID.";
    // Only beside a total that is of no pod is a pod's value its own, and not the whole card's.
    Alert alert{.name = "PodfitGpuUseAboveDeclaration",
                .why = "The scheduler fills a card by what pods declare, and nothing holds them to it.",
                .expression = fmt::format(R"(sum by (namespace, pod) (
  max by (namespace, pod, UUID, GPU_I_ID) (
    {}
  )
  and on (UUID, GPU_I_ID) {}
) * 1048576
/ max by (namespace, pod) (podfit:pod:gpu_memory_declared_bytes) > 1)",
                                          with_pods(R"(,pod_uid!="")"), selecting(k_used, R"(pod_uid="")")),
                .duration = "10m",
                .summary =
                    "Pod {{ $labels.namespace }}/{{ $labels.pod }} uses {{ $value | humanizePercentage }} of the GPU "
                    "memory that it declares.",
                .advice = "Run podfit gpu --prometheus for a declaration that covers its peak.",
                .records = {gpu_requests(), declared_memory()},
                .caveat = std::string(m_inventory.is_known() ? "" : k_setup),
                .obstacle = lacking_declarations()};
    if (alert.obstacle.empty() && m_inventory.is_known() && !m_inventory.shows_label(k_used, "pod_uid"))
      alert.obstacle = fmt::format("{} is of whole cards there, whatever pod it names. {}", k_used, k_setup);
    return alert;
  }

  Alert node_above_declarations() const {
    Alert alert{
        .name = "PodfitNodeGpuUseAboveDeclarations",
        .why =
            "A node whose cards hold more than its pods declare has less room than the scheduler believes. This "
            "shows even where the exporter cannot tell one tenant from another.",
        .expression = fmt::format("sum by (node) (\n  {}\n) * 1048576\n/ sum by (node) "
                                  "(podfit:pod:gpu_memory_declared_bytes) > 1",
                                  relabelled(by_card(k_used), "node", m_host)),
        .duration = "10m",
        .summary = "The cards of {{ $labels.node }} hold {{ $value | humanizePercentage }} of what its pods declare.",
        .advice = "Run podfit gpu --prometheus to find the pod that declares too little, or nothing.",
        .records = {gpu_requests(), declared_memory()},
        .obstacle = lacking_declarations()};
    if (alert.obstacle.empty() && m_inventory.shows(k_used, m_host + R"(=~".*dcgm.*")"))
      alert.obstacle = fmt::format("{} of {} names the exporter's pod. Give the exporter NODE_NAME.", m_host, k_used);
    return alert;
  }

  Alert near_limit() const {
    const bool is_old =
        !m_inventory.shows("hami_vgpu_memory_used_bytes") && m_inventory.shows("vGPU_device_memory_usage_in_bytes");
    const std::string_view used = is_old ? "vGPU_device_memory_usage_in_bytes" : "hami_vgpu_memory_used_bytes";
    const std::string_view limit = is_old ? "vGPU_device_memory_limit_in_bytes" : "hami_vgpu_memory_limit_bytes";
    return {.name = "PodfitGpuUseNearLimit",
            .why = "HAMi fails an allocation above what a container declares, though the card has room.",
            .expression = fmt::format("{} / ({} > 0) > 0.95", used, limit),
            .duration = "5m",
            .summary =
                "Pod {{ or $labels.podnamespace $labels.exported_namespace $labels.namespace }}/"
                "{{ or $labels.podname $labels.exported_pod $labels.pod }} uses "
                "{{ $value | humanizePercentage }} of the GPU memory that it declares.",
            .advice = "Run podfit gpu --prometheus for a declaration that covers its peak.",
            .caveat = m_inventory.is_known() ? "" : "It has the metric names of HAMi 2.9 and later.",
            .obstacle = m_fitting.lacking({used, limit})};
  }

  /// Empty if the exporter has none of the fields.
  std::string throttling() const {
    const auto mask = m_inventory.pick({k_clock_reasons, "DCGM_FI_DEV_CLOCK_THROTTLE_REASONS"});
    // The bits 0xE8. PromQL has no bitwise operator.
    if (!mask.empty()) return by_card(fmt::format("\n  {0} % 16 >= 8\n  or {0} % 256 >= 32\n", mask));
    if (m_inventory.shows("DCGM_EXP_CLOCK_EVENTS_COUNT"))
      return by_card(
                 "\n  "
                 R"(DCGM_EXP_CLOCK_EVENTS_COUNT{clock_event=~"hw_slowdown|sw_thermal|hw_thermal|hw_power_brake"})"
                 "\n") +
             " > 0";
    if (m_inventory.shows("DCGM_FI_DEV_THERMAL_VIOLATION"))
      return by_card("rate(DCGM_FI_DEV_THERMAL_VIOLATION[5m])") + " / 1e9 > 0.05";
    return {};
  }

  Alert throttled() const {
    const auto expression = throttling();
    return {.name = "PodfitGpuThrottled",
            .why =
                "Heat or a failing power supply slows every tenant of a card, with no error. Idling and the "
                "ordinary power cap lower the clocks too, and do not count.",
            .expression = expression,
            .duration = "10m",
            .summary = m_card_name + " lowers its clocks for heat or power.",
            .advice = "Check the node's cooling and power supply, or replace it.",
            .caveat = m_inventory.is_known()
                          ? ""
                          : fmt::format("It needs {} in dcgm-exporter's list of counters, which lacks it by default.",
                                        k_clock_reasons),
            .obstacle = expression.empty() ? m_fitting.lacking({k_clock_reasons}) : ""};
  }

  Alert xid_error() const {
    Alert alert{
        .name = "PodfitGpuXidError",
        .why = "The driver reports a fault of a card, or of a program on it, as an XID.",
        .advice = "XIDs 13, 31, 43 and 45 mostly come from the program. For others, drain the node and test the card."};
    if (m_inventory.shows("DCGM_EXP_XID_ERRORS_COUNT")) {
      alert.expression = fmt::format("max by ({}, gpu, UUID, xid) (DCGM_EXP_XID_ERRORS_COUNT) > 0", m_host);
      alert.summary = m_card_name + " reported XID {{ $labels.xid }}.";
      return alert;
    }
    alert.why += " The metric is the last code and no count, so this fires for 15 minutes when the code changes.";
    alert.expression = fmt::format("{0} > 0\nunless {0}\n  == {1}", by_card("DCGM_FI_DEV_XID_ERRORS"),
                                   by_card("DCGM_FI_DEV_XID_ERRORS offset 15m"));
    alert.summary = m_card_name + " reported XID {{ $value }}.";
    alert.obstacle = m_fitting.lacking({"DCGM_FI_DEV_XID_ERRORS"});
    return alert;
  }

  Alert compute_saturated() const {
    std::vector<std::string> shares;
    if (m_inventory.may_have("DCGM_FI_PROF_GR_ENGINE_ACTIVE"))
      shares.push_back(by_card("avg_over_time(DCGM_FI_PROF_GR_ENGINE_ACTIVE[10m])"));
    // It counts in percent, and means nothing under MIG.
    if (m_inventory.may_have("DCGM_FI_DEV_GPU_UTIL"))
      shares.push_back(by_card(R"(avg_over_time(DCGM_FI_DEV_GPU_UTIL{GPU_I_ID=""}[10m]))") + " / 100");
    return {.name = "PodfitGpuComputeSaturated",
            .why =
                "On a card that is never idle, requests wait and tenants slow each other. That is normal for "
                "training, so this only informs.",
            .expression = fmt::format("(\n  {}\n) > 0.95", join(shares, "\n  or ")),
            .duration = "30m",
            .severity = "info",
            .summary = m_card_name + " is busy {{ $value | humanizePercentage }} of the time.",
            .advice = "If it serves requests, add replicas or put fewer tenants on it.",
            .obstacle = shares.empty() ? m_fitting.lacking({"DCGM_FI_DEV_GPU_UTIL"}) : ""};
  }

  const Fitting& m_fitting;
  const Inventory& m_inventory;
  std::string m_host;  ///< These three are the exporter's labels.
  std::string m_pod;
  std::string m_namespace = "exported_namespace";
  std::string m_card_name;
};

}  // namespace

std::vector<Alert> gpu_alerts(const Fitting& fitting) {
  if (!fitting.traits.has_nvidia && !fitting.inventory.shows(k_used)) return {};
  return GpuAlerts(fitting).all();
}

}  // namespace podfit::alerts
