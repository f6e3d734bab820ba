#include "admission/kyverno/anchors.hpp"

#include <algorithm>

#include "admission/kyverno/pattern.hpp"
#include "admission/kyverno/scalars.hpp"

namespace podfit::kyverno {
namespace {

bool is_patch_anchor(const Anchor& anchor) { return anchor.is_condition() || anchor.kind == Anchor::Kind::Add; }

bool holds_anchor(const Value& tree, bool only_global = false) {
  return std::ranges::any_of(tree.items(), [&](const Value& item) { return holds_anchor(item, only_global); }) ||
         std::ranges::any_of(tree.members(), [&](const Member& member) {
           const auto anchor = Anchor::of(member.key);
           return (only_global ? anchor.kind == Anchor::Kind::Global : is_patch_anchor(anchor)) ||
                  holds_anchor(member.value, only_global);
         });
}

/// Without its conditions. Missing if nothing else is left, and that goes for a mapping that was written empty, too.
Value without_conditions(const Value& tree) {
  if (tree.is_array()) {
    std::vector<Value> items;
    for (const auto& item : tree.items()) {
      if (auto rest = holds_anchor(item) ? Value() : without_conditions(item); !rest.is_missing())
        items.push_back(rest);
    }
    // Kyverno drops them by their indexes in the list as it was, and so hits other items.
    if (!items.empty() && items.size() + 1 < tree.items().size())
      throw Unmodelled("has several items with anchors in one list");
    return items.empty() && !tree.empty() ? Value() : tree.with_items(std::move(items));
  }
  if (!tree.is_object()) return tree;
  auto result = tree.with_members({});
  for (const auto& [key, value] : tree.members()) {
    const auto anchor = Anchor::of(key);
    if (anchor.is_condition() && !value.is_object() && !value.is_array()) continue;
    if (auto rest = without_conditions(value); !rest.is_missing())
      result = result.with(anchor.is_condition() ? anchor.key : key, rest);
  }
  return result.empty() ? Value() : result;
}

/// Settles the `+()` keys of one mapping, and says whether it had any.
bool settle_additions(Value& overlay, const Value& object) {
  const auto written = overlay;
  for (const auto& [key, value] : written.members()) {
    const auto anchor = Anchor::of(key);
    if (anchor.kind != Anchor::Kind::Add) continue;
    overlay = overlay.without(key);
    if (object[anchor.key].is_missing()) overlay = overlay.with(anchor.key, value);
  }
  return !overlay.same_node(written);
}

/// A scalar is compared as text.
Value as_condition(const Value& value) {
  return value.is_object() || value.is_array() ? value : Value::string(value ? value.text() : "null");
}

/// Each step rewrites the overlay in place, and gives the kind of the condition that failed, if one did.
class AnchorResolver {
 public:
  explicit AnchorResolver(Budget& budget) : m_budget(budget) {}

  Anchor::Kind walk(Value& overlay, const Value& object) {
    m_budget.spend(1 + (overlay.members().size() * overlay.members().size() / 4));
    if (overlay.is_object()) return walk_map(overlay, object);
    return overlay.at(0).is_object() ? walk_list(overlay, object) : Anchor::Kind::None;
  }

 private:
  Anchor::Kind walk_map(Value& overlay, const Value& object) {
    settle_additions(overlay, object);
    const auto written = overlay;
    for (const auto kind : {Anchor::Kind::Global, Anchor::Kind::Condition}) {
      for (auto [key, value] : written.members()) {
        const auto anchor = Anchor::of(key);
        if (anchor.kind != kind) continue;
        const auto& own = object[anchor.key];
        if (own.is_missing()) return kind;
        if (settle_additions(value, own)) {
          overlay = overlay.with(key, value);
        } else if (match_pattern(as_condition(own), as_condition(value), m_budget)) {
          return kind;
        }
      }
    }
    for (auto [key, value] : written.members()) {
      if (is_patch_anchor(Anchor::of(key)) || (!value.is_object() && !value.is_array())) continue;
      const auto failed = walk(value, object[key]);
      overlay = overlay.with(key, value);
      if (failed != Anchor::Kind::None) return failed;
    }
    return Anchor::Kind::None;
  }

  /// An item with anchors is copied for each of the object's items that it selects, and given that one's name.
  Anchor::Kind walk_list(Value& overlay, const Value& list) {
    const auto written = overlay;
    // As in Kyverno, what one of the object's items settles of `+()` stays settled for those after it.
    for (auto item : written.items()) {
      if (!holds_anchor(item)) continue;
      const bool is_global = holds_anchor(item, true);
      bool has_passed = false;
      bool has_failed = list.is_missing() && walk(item, {}) == Anchor::Kind::Global;
      for (const auto& own : list.items()) {
        const auto failed = walk(item, own);
        has_failed = has_failed || failed == Anchor::Kind::Global;
        if (failed != Anchor::Kind::None) continue;
        has_passed = true;
        if (is_global || !own["name"]) continue;
        m_budget.spend(overlay.items().size());
        if (const auto copy = without_conditions(m_budget.weigh(item)))
          overlay = overlay.appended(copy.with("name", own["name"]));
      }
      if (has_failed && !has_passed) return Anchor::Kind::Global;
    }
    return Anchor::Kind::None;
  }

  Budget& m_budget;
};

}  // namespace

Value resolve_anchors(Value overlay, const Value& object, Budget& budget) {
  if (!overlay.is_object()) throw RuleError("its patchStrategicMerge is not a mapping");
  if (AnchorResolver(budget).walk(overlay, object) != Anchor::Kind::None) return {};
  std::vector<Member> members;
  for (const auto& member : overlay.members()) {
    if (!Anchor::of(member.key).is_condition()) members.push_back(member);
  }
  return without_conditions(overlay.with_members(std::move(members)));
}

}  // namespace podfit::kyverno
