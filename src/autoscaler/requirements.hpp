#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "model/labels.hpp"

namespace podfit::autoscaler {

/// The values that one label of a node which does not exist yet may still take.
struct Allowed {
  bool is_complement = true;  ///< Any value but `values`.
  std::set<Symbol> values = {};
  std::optional<std::int64_t> least = {};
  std::optional<std::int64_t> most = {};
  std::int64_t min_values = 0;
  bool may_be_absent = true;

  static Allowed only(Symbol value) { return {.is_complement = false, .values = {value}, .may_be_absent = false}; }
  /// From `{operator, values, minValues}`.
  static Allowed decode(const Value& expression);
  static Allowed from(const Requirement& requirement);

  /// `value` is null for a label that is not there.
  bool has(const Symbol* value) const;
  bool has(Symbol value) const { return has(&value); }
  bool is_impossible() const { return !is_complement && values.empty() && !may_be_absent; }
  Allowed intersection(const Allowed& other) const;
  /// A value for the label; nothing if it is best left off.
  std::optional<Symbol> pick() const;
  /// As Karpenter prints it: `kubernetes.io/arch In [amd64]`.
  std::string str(Symbol key) const;
};

/// Karpenter's form of node selectors: one `Allowed` for each label, by its current name.
class Requirements {
 public:
  /// From a list of `{key, operator, values}`.
  static Requirements decode(const Value& expressions);

  void add(Symbol key, const Allowed& allowed);
  void add(const Requirements& more);
  void add(const std::vector<Requirement>& more);

  /// Everything, for a label with no requirement.
  const Allowed& of(Symbol key) const;
  const std::map<Symbol, Allowed>& entries() const { return m_entries; }
  /// Karpenter's words for the first of a pod's requirements that these cannot meet; empty if there is none.
  std::string conflict_with(const Requirements& wanted) const;
  std::string str() const;

 private:
  std::map<Symbol, Allowed> m_entries;
};

struct LabelKeys {
  Symbol pool{"karpenter.sh/nodepool"};
  Symbol capacity_type{"karpenter.sh/capacity-type"};
  Symbol type{"node.kubernetes.io/instance-type"};
  Symbol arch{"kubernetes.io/arch"};
  Symbol os{"kubernetes.io/os"};
  Symbol host{"kubernetes.io/hostname"};
  Symbol zone{"topology.kubernetes.io/zone"};
  Symbol zone_id{"topology.k8s.aws/zone-id"};
  Symbol region{"topology.kubernetes.io/region"};
};
const LabelKeys& label_keys();

/// Whether the instance type decides this label.
bool is_type_label(Symbol key);
/// Whether a node gets this label although its NodePool does not define it.
bool is_well_known_label(Symbol key);
/// Repeats labels under the older and the CSI drivers' names, as a real node has them.
void add_label_aliases(Labels& labels);

}  // namespace podfit::autoscaler
