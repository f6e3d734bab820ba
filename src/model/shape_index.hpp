#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "model/pod.hpp"
#include "model/undo_log.hpp"

namespace podfit {

/// Finds the shapes that bear on a pod, with no look at the others. Each list is in rising order.
class ShapeIndex {
 public:
  void add(ShapeId id, const PodShape& shape, UndoLog& undo);

  std::span<const ShapeId> in(Symbol namespace_name) const { return find(m_by_label, {namespace_name, {}, {}}); }
  /// In any namespace, and of any kind of owner.
  std::span<const ShapeId> owned_by(Symbol name) const { return find(m_by_owner, {{}, {}, name}); }
  /// Those whose owner's name is `stem`, a dash and one more word, as a ReplicaSet's is.
  std::span<const ShapeId> owned_under(Symbol namespace_name, Symbol stem) const {
    return find(m_by_owner, {namespace_name, stem, {}});
  }
  std::span<const ShapeId> with_pod_terms() const { return m_with_pod_terms; }
  std::span<const ShapeId> with_host_ports() const { return m_with_host_ports; }
  /// With claims or disks.
  std::span<const ShapeId> with_volumes() const { return m_with_volumes; }

  /// Adds those that `selector` matches, and perhaps others. An empty namespace stands for all.
  void add_selected(const Selector& selector, Symbol namespace_name, std::vector<ShapeId>& shapes) const;
  /// Adds those that have a pod term which selects `shape`, and perhaps others.
  void add_selecting(const PodShape& shape, std::vector<ShapeId>& shapes) const;

 private:
  /// An empty namespace or label stands for any.
  struct Key {
    Symbol namespace_name;
    Symbol label;
    Symbol value;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      return (key.namespace_name.hash() * 1'000'003 + key.label.hash()) * 1'000'003 + key.value.hash();
    }
  };
  using Lists = std::unordered_map<Key, std::vector<ShapeId>, Hash>;

  static std::span<const ShapeId> find(const Lists& lists, const Key& key);
  /// Of the requirements that call for one of some values, the one under which the least is filed; null if there is
  /// none.
  static const Requirement* rarest(const Lists& lists, const Selector& selector, Symbol namespace_name);

  Lists m_by_label;
  Lists m_by_term;
  Lists m_by_owner;
  std::vector<ShapeId> m_with_pod_terms;
  std::vector<ShapeId> m_with_host_ports;
  std::vector<ShapeId> m_with_volumes;
};

}  // namespace podfit
