#include "rules/gpu/table.hpp"

#include "rules/config.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_card_memory_thresholds[] = {{"percent", 80, "How much of a shared card's memory may be taken."}};
constexpr Threshold k_card_tenant_thresholds[] = {{"tenants", 4, "How many pods may be on one card."}};

constexpr std::string_view k_pooled_node = R"(
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {nvidia.com/gpu.count: "2", nvidia.com/gpu.memory: "16384"}
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110", example.com/gpu-memory: "32768"}
)";

constexpr std::string_view k_sliced_node = R"(
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels:
    nvidia.com/gpu.count: "1"
    nvidia.com/gpu.memory: "16384"
    nvidia.com/gpu.replicas: "8"
    nvidia.com/gpu.sharing-strategy: time-slicing
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110", nvidia.com/gpu: "8"}
)";

constexpr std::string_view k_one_slot_pod = R"(
apiVersion: v1
kind: Pod
metadata: {name: embedder}
spec:
  containers:
  - {name: app, image: embedder:1, resources: {limits: {nvidia.com/gpu: 1}}}
)";

const Rule k_gpu_memory_exceeds_card{
    .id = "gpu-memory-exceeds-card",
    .severity = Severity::Error,
    .summary = "pods fit a node's GPU memory, and not its cards",
    .harm =
        "The scheduler adds GPU memory up over a node, but a pod's memory comes from one card. The pods start, and "
        "fail under load with CUDA out of memory. It fires when no assignment of pods to cards fits, when the recorded "
        "one does not, or when one pod is larger than any card. In check it is a warning if it was so before, and the "
        "change does not add to it.",
    .cure = "Run fewer pods on a node, add cards, or use a scheduler that counts by card.",
    .example = R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: embedder}
spec:
  replicas: 3
  selector: {matchLabels: {app: embedder}}
  template:
    metadata: {labels: {app: embedder}}
    spec:
      containers:
      - {name: app, image: embedder:1, resources: {limits: {example.com/gpu-memory: 10240}}}
)",
    .example_cluster = k_pooled_node,
    .needs_snapshot = true,
    .controls = k_gpu_failure_controls};

const Rule k_gpu_vllm_overcommitted{
    .id = "gpu-vllm-overcommitted",
    .severity = Severity::Error,
    .summary = "vLLM instances together take more than their card",
    .harm =
        "Each instance takes its gpu-memory-utilization, 0.9 by default, of the whole card as it starts. The one that "
        "starts last crashes. It is a warning if only some assignments of pods to cards put them together, or if "
        "the instances leave less than the card's other tenants declare.",
    .cure = "Lower --gpu-memory-utilization, or give each instance a card.",
    .needs_snapshot = true,
    .controls = k_gpu_failure_controls};

const Rule k_gpu_node_untainted{
    .id = "gpu-node-untainted",
    .severity = Severity::Note,
    .summary = "no taint keeps other pods off GPU nodes",
    .harm =
        "Pods that need no GPU take the CPU and memory that GPU pods need, and keep the node from being removed. It is "
        "a warning if such pods are there now, and quiet if every node has a GPU. Only podfit gpu reports it.",
    .cure = "Let the GPU pods tolerate nvidia.com/gpu, and then taint the nodes with it.",
    .needs_snapshot = true,
    .controls = k_gpu_separation_controls};

const Rule k_gpu_quota_missing{
    .id = "gpu-quota-missing",
    .severity = Severity::Note,
    .summary = "a namespace uses GPUs with no quota on them",
    .harm =
        "One job or autoscaler can take every free card. Kubernetes counts an extended resource only under a requests. "
        "key, and HAMi reads limits. keys of its own. It is a warning if a quota names the resource in a key that "
        "counts nothing. Only podfit gpu reports it.",
    .cure = "Add a ResourceQuota with a key such as requests.nvidia.com/gpu.",
    .needs_snapshot = true,
    .controls = k_gpu_isolation_controls};

const Rule k_gpu_no_priority_order{
    .id = "gpu-no-priority-order",
    .severity = Severity::Note,
    .summary = "the workloads on a shared card all have one priority",
    .harm =
        "When slots run out, none of them can displace another, so the one that matters most waits like the rest. It "
        "is about cards whose memory is not enforced. Only podfit gpu reports it.",
    .cure = "Give the workloads that must run a higher PriorityClass.",
    .needs_snapshot = true,
    .controls = std::span(k_gpu_isolation_controls).first(1)};

const Rule k_gpu_memory_may_exceed_card{
    .id = "gpu-memory-may-exceed-card",
    .severity = Severity::Warning,
    .summary = "pods fit a node's cards in only some assignments",
    .harm =
        "The scheme neither picks a card by its free memory nor records the choice. So the same pods can work today, "
        "and run out of memory after a restart.",
    .cure = "Size the pods so that any that can meet on a card fit it, or use a scheduler that counts by card.",
    .example = R"(
apiVersion: batch/v1
kind: Job
metadata: {name: embedder}
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: app, image: embedder:1, resources: {limits: {example.com/gpu-memory: 10240}}}
)",
    .example_cluster = k_pooled_node,
    .needs_snapshot = true,
    .controls = k_gpu_failure_controls};

const Rule k_gpu_memory_not_enforced{
    .id = "gpu-memory-not-enforced",
    .severity = Severity::Warning,
    .summary = "a pool shares cards, and nothing limits a tenant's memory",
    .harm =
        "A declared amount is a planning hint. Any tenant can take the whole card, and the next to allocate fails. It "
        "is given once for each pool. It is a note in check, and while no node of the pool has two tenants.",
    .cure = "Have memory enforced with MIG, MPS or HAMi, or cap it inside each application.",
    .example = k_one_slot_pod,
    .example_cluster = k_sliced_node,
    .needs_snapshot = true,
    .controls = k_gpu_isolation_controls};

const Rule k_gpu_memory_undeclared{
    .id = "gpu-memory-undeclared",
    .severity = Severity::Warning,
    .summary = "a tenant of a shared card declares no memory",
    .harm =
        "Nobody can tell whether the card has room for another. It is a note while the tenant is alone on its node.",
    .cure = "Measure its peak, and declare that in an extended resource for GPU memory.",
    .example = k_one_slot_pod,
    .example_cluster = k_sliced_node,
    .needs_snapshot = true,
    .controls = k_gpu_baseline_controls};

const Rule k_gpu_serving_with_training{
    .id = "gpu-serving-with-training",
    .severity = Severity::Warning,
    .summary = "a service shares a card with a job that nothing holds to a share",
    .harm =
        "Training keeps a card busy and keeps the memory that it takes, so the service slows down and may not restart. "
        "Any pod that runs to completion counts as training.",
    .cure = "Give training a pool of its own, or divide the card with MIG.",
    .example = R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: embedder}
spec:
  selector: {matchLabels: {app: embedder}}
  template:
    metadata: {labels: {app: embedder}}
    spec:
      containers:
      - {name: app, image: embedder:1, resources: {limits: {nvidia.com/gpu: 1}}}
---
apiVersion: v1
kind: Pod
metadata: {name: tune}
spec:
  restartPolicy: Never
  containers:
  - {name: app, image: tune:1, resources: {limits: {nvidia.com/gpu: 1}}}
)",
    .example_cluster = k_sliced_node,
    .needs_snapshot = true,
    .controls = k_gpu_separation_controls};

const Rule k_gpu_several_slots{
    .id = "gpu-several-slots",
    .severity = Severity::Warning,
    .summary = "a container asks for more than one time-sliced slot",
    .harm =
        "Two slots are not two cards, and bring no more memory or compute than one. With the device plugin's "
        "failRequestsGreaterThanOne, the kubelet refuses the pod.",
    .cure = "Ask for 1, or select nodes whose cards are not shared.",
    .example = R"(
apiVersion: v1
kind: Pod
metadata: {name: tune}
spec:
  containers:
  - {name: app, image: tune:1, resources: {limits: {nvidia.com/gpu: 2}}}
)",
    .example_cluster = k_sliced_node,
    .needs_snapshot = true,
    .controls = k_gpu_baseline_controls};

}  // namespace

const Rule k_gpu_headroom{
    .id = "gpu-headroom",
    .severity = Severity::Warning,
    .summary = "a shared card has little memory to spare",
    .harm =
        "The driver, each process's CUDA context and any growth under load must fit in what is not declared. Where the "
        "assignment is not recorded, the most even one is judged. It is quiet under MPS, and for a card's only tenant "
        "if that is held to its declaration.",
    .cure = "Move a tenant to another card, or lower declarations that are above the measured peak.",
    .example = R"(
apiVersion: v1
kind: Pod
metadata: {name: embedder}
spec:
  containers:
  - {name: app, image: embedder:1, resources: {limits: {example.com/gpu-memory: 15360}}}
)",
    .example_cluster = k_pooled_node,
    .thresholds = k_card_memory_thresholds,
    .needs_snapshot = true,
    .controls = k_gpu_failure_controls};

const Rule k_gpu_density{
    .id = "gpu-density",
    .severity = Severity::Warning,
    .summary = "a shared card has many tenants",
    .harm =
        "Each tenant adds to the latency of all, and one fault of the card stops them all. Where the assignment is not "
        "recorded, it fires only if it is so for every assignment.",
    .cure = "Offer fewer slots for each card, or add cards.",
    .example = R"(
apiVersion: batch/v1
kind: Job
metadata: {name: embedder}
spec:
  parallelism: 5
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: app, image: embedder:1, resources: {limits: {nvidia.com/gpu: 1}}}
)",
    .example_cluster = k_sliced_node,
    .thresholds = k_card_tenant_thresholds,
    .needs_snapshot = true,
    .controls = k_gpu_failure_controls};

std::span<const Rule* const> gpu_rules() {
  static constexpr const Rule* k_rules[] = {&k_gpu_memory_exceeds_card, &k_gpu_vllm_overcommitted,
                                            &k_gpu_node_untainted, &k_gpu_quota_missing, &k_gpu_no_priority_order};
  return k_rules;
}

std::span<const Rule* const> gpu_advice_rules() {
  static constexpr const Rule* k_rules[] = {&k_gpu_memory_may_exceed_card,
                                            &k_gpu_memory_not_enforced,
                                            &k_gpu_memory_undeclared,
                                            &k_gpu_headroom,
                                            &k_gpu_density,
                                            &k_gpu_serving_with_training,
                                            &k_gpu_several_slots};
  return k_rules;
}

gpu::Limits gpu_limits(const Config& config) {
  return {config.thresholds_of(k_gpu_headroom).front().value, config.thresholds_of(k_gpu_density).front().value};
}

}  // namespace podfit::rules
