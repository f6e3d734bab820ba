#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/labels.hpp"
#include "model/node.hpp"
#include "model/undo_log.hpp"

namespace podfit {

/// A namespace and a name.
using NamespacedName = std::pair<Symbol, Symbol>;

/// What a claim asks for and a volume offers.
struct VolumeTraits {
  Symbol class_name;
  Symbol attributes_class;
  std::int64_t bytes = 0;
  std::vector<Symbol> access_modes;
  bool block = false;
};

struct Claim {
  NamespacedName name;
  VolumeTraits wants;
  Selector selector;
  Symbol volume;
  Symbol selected_node;
  bool bound = false;
  bool lost = false;
  bool terminating = false;
  Value written;  ///< Set for a claim that the change makes.

  static Claim decode(const Value& claim);
  bool is_single_pod() const;
};

struct Volume {
  Symbol name;
  Labels labels;
  VolumeTraits offers;
  NodeSelector nodes;
  NamespacedName claim;  ///< Empty while it is free.
  bool available = true;
  Symbol driver;  ///< Empty if it counts against no CSI driver's limit.
  Symbol handle;

  static Volume decode(const Value& volume);
  /// Whether it may be bound to `wanted`, leaving nodes aside.
  bool suits(const Claim& wanted) const;
};

struct StorageClass {
  Symbol driver;  ///< Empty if it provisions nothing.
  bool waits_for_pod = false;
  NodeSelector allowed_nodes;
};

struct StorageCapacity {
  Symbol class_name;
  Selector nodes;
  std::int64_t bytes = 0;
};

struct NodeDriver {
  Symbol driver;
  std::int64_t volume_limit = -1;  ///< Negative for none.
  std::vector<Symbol> topology_keys;
};

/// The typed records of all storage objects.
struct Storage {
  std::map<NamespacedName, Claim> claims;
  std::map<Symbol, Volume> volumes;
  std::map<Symbol, StorageClass> classes;
  std::map<Symbol, bool> tracks_capacity;  ///< By driver.
  std::map<NamespacedName, StorageCapacity> capacities;
  std::map<Symbol, std::vector<NodeDriver>> node_drivers;
  std::map<Symbol, std::vector<Symbol>> attached_volumes;  ///< By node.

  static bool holds_kind(std::string_view kind);
  /// Adds or replaces the record of `object`, which is of such a kind.
  void put(const Value& object, UndoLog& undo);
  /// Only claims, volumes, classes and drivers: the other kinds are kept by controllers, which would bring them back.
  void erase(const Value& object, UndoLog& undo);
  const NodeDriver* driver_on(Symbol node, Symbol driver) const;
};

/// Null if `key` is not there.
template <class Map>
const typename Map::mapped_type* find_in(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

/// Of a claim or a volume; missing if it names none, which differs from an empty name.
const Value& storage_class_name(const Value& object);

}  // namespace podfit
