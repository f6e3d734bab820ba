#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "model/cluster.hpp"

/// Who is on which card. All memory is in bytes.
namespace podfit::gpu {

enum class Scheme {
  WholeCards,
  TimeSlicing,
  Mps,
  Mig,
  GkeTimeSharing,
  GkeMps,
  Hami,
  Gpushare,
  HandMade,
  Volcano,
  Kai,
  Amd,
  Intel,
  Dra,
};

/// `time-slicing`, `hand-made`.
std::string_view to_string(Scheme scheme);

enum class Enforcement { Exclusive, Enforced, Advisory, Unknown };

/// A pod that holds a card, or a part of one.
struct Tenant {
  PodId pod = 0;
  std::string namespace_name;
  std::string name;
  ObjectName workload;  ///< The highest owner that the snapshot shows, or else the pod itself.
  Value text = {};      ///< As `PodShape::gpu_pod`.
  std::int64_t cards = 1;
  /// What it says that it needs of each card, or what its scheme gives it and holds it to. None if neither.
  std::optional<std::int64_t> declared = {};
  /// Where it says so, if a resource of one of its containers does: that container, the resource, and its unit.
  std::string container = {};
  std::string resource = {};
  std::int64_t unit = 0;
  bool is_held = false;                   ///< It cannot take more than `declared`.
  std::optional<double> vllm_share = {};  ///< The part of a card that it takes at its start, if it runs vLLM.
};

/// A card, or a MIG instance.
struct Card {
  std::string id;  ///< Its UUID where the scheme records one, or else its index.
  std::optional<std::int64_t> memory = {};
  std::int64_t slots = 0;                 ///< The most tenants that the scheme allows; 0 for any number.
  std::vector<std::size_t> tenants = {};  ///< Places among its node's.
  std::int64_t declared = 0;              ///< By them, of this card.
  bool is_healthy = true;
};

/// For how many of the assignments that a scheme may make something is so.
enum class Holds { Never, Sometimes, Always, Unknown };

struct NodeLedger {
  NodeId node = k_no_node;
  std::string name;
  std::string pool;  ///< Empty if it has none.
  std::string product;
  Scheme scheme = Scheme::WholeCards;
  Enforcement enforcement = Enforcement::Unknown;
  std::string evidence = {};     ///< What shows the scheme: `label nvidia.com/gpu.sharing-strategy=mps`.
  std::string unevaluated = {};  ///< Why its cards' tenants are not worked out; empty if they are.
  std::vector<Tenant> tenants = {};
  /// With the recorded assignment if there is one. Otherwise with the best that was found, the most even one.
  std::vector<Card> cards = {};
  bool is_recorded = false;      ///< Or there is only one possible assignment.
  Holds fits = Holds::Unknown;   ///< That no card has more declared than it holds.
  std::vector<Card> worst = {};  ///< If that holds only sometimes, an assignment for which it does not.
  /// The extended resource in which pods declare memory here, if there is one, and its unit: 0 if that is unknown.
  std::string memory_resource = {};
  std::int64_t memory_unit = 0;

  /// Whether two pods can be on one of its cards.
  bool is_shared() const {
    return scheme == Scheme::Mig ? enforcement == Enforcement::Advisory : enforcement != Enforcement::Exclusive;
  }
};

/// Of the nodes that have a GPU, in the order of their names, with the pods that are on them now.
std::vector<NodeLedger> ledgers(const Cluster& cluster);
/// The same for some nodes. It looks up each workload once, so ask for all in one call.
std::vector<NodeLedger> ledgers(const Cluster& cluster, std::span<const NodeId> nodes);

}  // namespace podfit::gpu
