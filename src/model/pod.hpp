#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/labels.hpp"
#include "model/node.hpp"
#include "model/resources.hpp"

namespace podfit {

using PodId = std::uint32_t;
using ShapeId = std::uint32_t;

/// A pod affinity or anti-affinity term.
struct PodTerm {
  Selector selector;
  std::vector<Symbol> namespaces;
  Selector namespace_selector;
  Symbol topology_key;
  std::int64_t weight = 0;  ///< Of a preferred term; negative for anti-affinity.
  Value written;

  /// Otherwise it covers only the namespace of the pod that has it.
  bool names_namespaces() const { return !namespaces.empty() || !namespace_selector.matches_nothing; }
};

struct SpreadConstraint {
  Selector selector;
  Symbol topology_key;
  std::int64_t max_skew = 1;
  std::int64_t min_domains = 1;
  bool required = true;
  bool honors_affinity = true;
  bool honors_taints = false;
  Value written;

  static std::vector<SpreadConstraint> decode_all(const Value& constraints);
};

struct HostPort {
  std::int64_t port = 0;
  Symbol protocol;
  Symbol address;  ///< Empty for every address.
  Value written;

  bool conflicts_with(const HostPort& other) const;
};

/// An inline disk that pods on one node cannot share, unless all of them only read it.
struct Disk {
  std::string id;
  bool read_only = false;
  Value written;
};

/// A volume that stands for a PersistentVolumeClaim.
struct ClaimVolume {
  Symbol volume;
  Symbol claim;  ///< Empty for a generic ephemeral volume, whose claim is named after the pod.
  Value written;
};

/// What the scheduler and quota read of an admitted pod's spec. The pods of one template share it.
struct PodSpec {
  ResourceList requests;
  ResourceList limits;
  std::vector<Amount> amounts;  ///< The requests, and one of `pods`.
  /// CPU and memory as scoring counts them, where a container with no request stands for a small one.
  std::vector<Amount> scored_as_incoming;
  std::vector<Amount> scored_as_bound;

  Symbol scheduler_name;
  Symbol priority_class;
  std::int64_t priority = 0;
  bool may_preempt = true;
  bool best_effort = false;
  bool has_deadline = false;
  bool has_device_claims = false;
  std::vector<std::string> gates;

  std::vector<Toleration> tolerations;
  Selector node_selector;
  NodeSelector required_nodes;  ///< Empty for a DaemonSet's pod, which has `Pod::pinned_to` instead.
  std::vector<NodeTerm> preferred_nodes;
  std::vector<PodTerm> affinity;
  std::vector<PodTerm> anti_affinity;
  std::vector<PodTerm> preferred_pods;
  std::vector<SpreadConstraint> spread;
  std::vector<HostPort> host_ports;
  std::vector<Symbol> images;
  std::vector<Disk> disks;
  std::vector<ClaimVolume> claim_volumes;

  /// `pod` has its defaults.
  static PodSpec decode(const Value& pod);
  /// The fields that `decode` reads, as a `Projection`, but for node affinity.
  static constexpr std::string_view k_fields =
      "metadata{ownerReferences{kind controller}} "
      "spec{containers{name image resources ports{containerPort hostPort protocol hostIP}} "
      "initContainers{name image resources restartPolicy ports{containerPort hostPort protocol hostIP}} "
      "resources overhead hostNetwork schedulerName priorityClassName priority preemptionPolicy activeDeadlineSeconds "
      "resourceClaims{name} schedulingGates tolerations nodeSelector topologySpreadConstraints "
      "affinity{podAffinity podAntiAffinity} "
      "volumes{persistentVolumeClaim gcePersistentDisk awsElasticBlockStore iscsi rbd ephemeral}} "
      "status{containerStatuses{name allocatedResources resources} "
      "initContainerStatuses{name allocatedResources resources}}";

  /// Whether it asks for any device, or has a scheduler that hands out GPUs by annotation.
  bool may_use_gpu() const;
  bool has_pod_terms() const { return !affinity.empty() || !anti_affinity.empty() || !preferred_pods.empty(); }
  /// The names of the claims of a pod called `pod_name`, in the order of `claim_volumes`.
  std::vector<Symbol> claims(std::string_view pod_name) const;
};

/// All that makes pods alike to the scheduler.
struct PodShape {
  Symbol namespace_name;
  Labels labels;
  Symbol owner_kind;  ///< Of its controller; empty for a bare pod.
  Symbol owner_name;
  std::shared_ptr<const PodSpec> spec;
  /// One of the pods, if they may use a GPU: whole if it is simulated, and with `k_gpu_fields` if it is live.
  Value gpu_pod = {};

  static PodShape decode(const Value& pod, std::shared_ptr<const PodSpec> spec);
  static constexpr std::string_view k_fields = "metadata{namespace labels ownerReferences{kind name controller}}";
  static constexpr std::string_view k_gpu_fields =
      "metadata{namespace labels annotations{gpu-fraction gpu-memory gpu-fraction-num-devices nvidia.com/use-gputype "
      "nvidia.com/nouse-gputype nvidia.com/use-gpuuuid nvidia.com/nouse-gpuuuid hami.io/gpu-scheduler-policy "
      "hami.io/node-scheduler-policy}} spec{restartPolicy resourceClaims schedulerName "
      "containers{name image command args env{name value} resources securityContext{privileged}} "
      "initContainers{name image restartPolicy resources}}";
};

/// The entry of `metadata.ownerReferences` that is its controller, if any.
const Value& controller_of(const Value& object);

/// Later than any real timestamp. Simulated pods are created from then on.
inline constexpr std::int64_t k_simulated_epoch = std::int64_t{1} << 32;

struct Pod {
  enum class Phase : std::uint8_t {
    Pending,  ///< With no node, or still starting on one.
    Unready,  ///< Running, and failing its readiness probe. The simulation never heals it.
    Ready,
    Finished,  ///< Succeeded or Failed: it holds nothing but its name.
    Deleted,
  };

  std::string name;
  ShapeId shape = 0;
  NodeId node = k_no_node;
  NodeId nominated = k_no_node;
  NodeId pinned_to = k_no_node;  ///< The one node that a DaemonSet's pod may have.
  Phase phase = Phase::Pending;
  bool terminating = false;
  bool preempted = false;
  bool elsewhere = false;  ///< Placed by something that is not modelled, or on a node that the snapshot lacks.
  std::int32_t deletion_cost = 0;
  std::int32_t restarts = 0;  ///< Of all its containers.
  std::int64_t created = 0;   ///< Seconds since 1970.
  std::int64_t started = 0;
  std::vector<Symbol> claims = {};
  Symbol reported = {};    ///< Why the cluster says that it has no node.
  Symbol protection = {};  ///< The annotation that keeps autoscalers from evicting it, if any.
  Symbol cards = {};       ///< Its GPUs, as HAMi, Volcano or gpushare record them in an annotation.

  bool exists() const { return phase < Phase::Finished; }
  bool is_active() const { return exists() && !terminating; }
  bool is_available() const { return phase == Phase::Ready && !terminating; }
  bool holds_node() const { return exists() && node != k_no_node; }
  bool is_unplaced() const { return is_active() && node == k_no_node && !elsewhere; }
};

}  // namespace podfit
