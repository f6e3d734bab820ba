#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/symbol.hpp"
#include "document/value.hpp"
#include "model/labels.hpp"
#include "model/resources.hpp"

namespace podfit {

using NodeId = std::uint32_t;
inline constexpr NodeId k_no_node = UINT32_MAX;

/// An amount of one resource in the scheduler's unit.
struct Amount {
  Symbol resource;
  std::int64_t amount = 0;

  bool operator==(const Amount&) const = default;
};

/// Zeros are left out. Amounts are capped, as `model/amount_limit.hpp` says.
std::vector<Amount> scheduler_amounts(const ResourceList& list);
std::int64_t amount_of(const std::vector<Amount>& amounts, Symbol resource);

enum class TaintEffect : std::uint8_t { Any, NoSchedule, PreferNoSchedule, NoExecute };

struct Taint {
  Symbol key;
  Symbol value;
  TaintEffect effect = TaintEffect::NoSchedule;

  auto operator<=>(const Taint&) const = default;
  /// `dedicated=ml:NoSchedule`.
  std::string str() const;
};

struct Toleration {
  Symbol key;
  Symbol value;
  bool any_value = false;
  TaintEffect effect = TaintEffect::Any;

  static std::vector<Toleration> decode_all(const Value& tolerations);
};

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint);

struct Node {
  Symbol name;
  Labels labels;
  std::vector<Taint> taints;
  bool unschedulable = false;
  Symbol kubelet_version;
  std::vector<Amount> allocatable;
  std::vector<Amount> capacity;
  bool is_ready = true;        ///< One with no conditions is.
  bool is_deleted = false;     ///< It keeps its id, and counts for nothing.
  bool is_protected = false;   ///< An annotation keeps autoscalers from disrupting it.
  Symbol named_pool;           ///< By the label that the settings name.
  Symbol added_by;             ///< The autoscaler that adds it in a simulation; empty for a real node.
  std::vector<Amount> images;  ///< Each name of each image, with its size in bytes.

  Value gpu_annotations;  ///< Those in which a sharing scheme describes its cards.

  static Node decode(const Value& node);
  /// The fields that `decode` reads, as a `Projection`.
  static constexpr std::string_view k_fields =
      "metadata{name labels annotations{karpenter.sh/do-not-disrupt "
      "cluster-autoscaler.kubernetes.io/scale-down-disabled hami.io/node-nvidia-register hami.io/device-cordon "
      "volcano.sh/node-vgpu-register}} "
      "spec{taints unschedulable} status{allocatable capacity conditions{type status} images nodeInfo{kubeletVersion}}";

  /// The name of its node pool by the settings, or the labels of EKS, GKE, AKS and Karpenter; empty if it has none.
  Symbol pool() const;
  /// Empty if it has none.
  Symbol zone() const;
};

/// Requirements that must all hold. A term with none matches no node.
struct NodeTerm {
  std::vector<Requirement> labels;
  std::vector<Requirement> fields;
  std::int64_t weight = 0;  ///< Of a preferred term.

  static NodeTerm decode(const Value& term);
  static std::vector<NodeTerm> decode_preferred(const Value& terms);
  bool matches(const Node& node) const;
};

/// Terms of which one must hold. With no terms at all, it allows every node.
struct NodeSelector {
  std::vector<NodeTerm> terms;

  /// From `{nodeSelectorTerms}`.
  static NodeSelector decode(const Value& selector);
  /// From a StorageClass's `allowedTopologies`.
  static NodeSelector from_topologies(const Value& topologies);
  bool matches(const Node& node) const;
  std::string str() const;
};

}  // namespace podfit
