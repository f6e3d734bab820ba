#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/drift/difference.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/apply.hpp"
#include "model/defaults.hpp"
#include "model/schema_table.hpp"

namespace podfit {
namespace {

using schema::Property;

constexpr std::size_t k_unpaired = -1;

/// What a manifest can decide. An exported one may hold the rest too, and the server does not take it from there.
Value declared_part(const Value& object) {
  auto metadata = object["metadata"];
  for (const auto* key : {"name", "generateName", "namespace", "selfLink", "uid", "resourceVersion", "generation",
                          "creationTimestamp", "deletionGracePeriodSeconds", "managedFields"}) {
    if (!metadata[key].is_missing()) metadata = metadata.without(key);
  }
  if (const auto notes = metadata["annotations"]; notes[k_last_applied])
    metadata = metadata.with("annotations", notes.members().size() > 1 ? notes.without(k_last_applied) : Value());
  return object.without("apiVersion").without("kind").without("status").with("metadata", metadata);
}

/// The same place in each version, and the way there.
struct Place : Difference {
  const Property* property = nullptr;    ///< Of the field that this is, or is an entry of. Null with no schema.
  const schema::Struct* type = nullptr;  ///< Set if this is a struct.

  Place member(const std::string& key) const {
    auto next = *this;
    const bool is_plain = !key.empty() && key.find_first_of(". []\"") == std::string::npos;
    next.field += is_plain ? (field.empty() ? "" : ".") + key : '[' + quote(key) + ']';
    next.pattern += (pattern.empty() ? "" : ".") + key;
    next.manifest_path.emplace_back(key);
    next.live_path.emplace_back(key);
    next.hold(written[key], wanted[key], live[key], applied[key]);
    if (type != nullptr) next.property = type->find(key);
    const bool is_struct = next.property != nullptr && next.property->shape == schema::Shape::Single;
    next.type = is_struct ? next.property->type : nullptr;
    return next;
  }

  void hold(const Value& as_written, const Value& as_wanted, const Value& as_live, const Value& as_applied) {
    const auto present = [](const Value& value) { return value ? value : Value(); };
    written = present(as_written);
    wanted = present(as_wanted);
    live = present(as_live);
    applied = present(as_applied);
    if (as_written.span()) span = as_written.span();
  }
};

bool is_amount(const Place& place) {
  if (place.property != nullptr) return place.property->element == schema::Element::Quantity;
  return std::ranges::any_of(split(place.pattern, '.'),
                             [](std::string_view key) {
                               constexpr std::string_view k_keys[] = {"averageValue", "capacity",  "limits",
                                                                      "requests",     "sizeLimit", "tolerance"};
                               return std::ranges::count(k_keys, key) > 0;
                             }) ||
         (place.pattern.starts_with("spec.metrics[]") && place.pattern.ends_with(".target.value"));
}

bool means_the_same(const Place& place) {
  if (place.wanted == place.live) return true;
  if (!is_amount(place) && !(place.wanted.is_number() && place.live.is_number())) return false;
  const auto left = Quantity::parse(place.wanted.text());
  const auto right = Quantity::parse(place.live.text());
  return left && right && *left == *right;
}

bool is_filled_in(const Value& value) {
  return value.origin() != nullptr ||
         (!value.members().empty() && std::ranges::all_of(value.members(), is_filled_in, &Member::value));
}

/// Whether `whole` has all that `part` has, and at most some members more.
bool includes(const Value& whole, const Value& part) {
  if (part.is_array()) return std::ranges::equal(whole.items(), part.items(), includes);
  if (!part.is_object()) return !part || whole == part || (!whole && part.empty());
  return std::ranges::all_of(part.members(), [&](const Member& each) { return includes(whole[each.key], each.value); });
}

/// For each item of `from`, its index in `to`. Items with the same keys pair up in order. With no keys, items that
/// agree pair up first, and then objects in the order that is left.
std::vector<std::size_t> pair_items(const Value& from, const Value& to, std::span<const std::string> keys) {
  std::vector<std::size_t> pairs(from.items().size(), k_unpaired);
  std::vector<bool> is_taken(to.items().size());
  const auto pair_where = [&](const auto& match) {
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      for (std::size_t other = 0; other < is_taken.size() && pairs[index] == k_unpaired; ++other) {
        if (is_taken[other] || !match(from.at(index), to.at(other))) continue;
        pairs[index] = other;
        is_taken[other] = true;
      }
    }
  };
  if (keys.empty()) {
    pair_where([](const Value& a, const Value& b) { return a == b; });
    pair_where([](const Value& a, const Value& b) { return includes(b, a); });
    pair_where([](const Value& a, const Value& b) { return a.is_object() && b.is_object(); });
    return pairs;
  }
  // One port may be listed for TCP and for UDP.
  pair_where([&](const Value& a, const Value& b) {
    return a["protocol"] == b["protocol"] && std::ranges::all_of(keys, [&](auto& key) { return a[key] == b[key]; });
  });
  // A key may be left to its default.
  pair_where([&](const Value& a, const Value& b) {
    return std::ranges::all_of(keys, [&](auto& key) { return !a[key] || !b[key] || a[key] == b[key]; });
  });
  return pairs;
}

bool has_distinct_names(const Value& list) {
  std::set<std::string_view> names;
  return std::ranges::all_of(list.items(), [&](const Value& item) {
    return item["name"].is_string() && names.insert(item["name"].text()).second;
  });
}

class Comparison {
 public:
  explicit Comparison(const Compared& object) : m_object(object) {}

  std::vector<Difference> run() {
    Place root;
    root.span = m_object.written["metadata"]["name"].span();
    root.type = schema::struct_of(m_object.written);
    if (root.type == nullptr) root.type = &schema::any_object();
    root.written = declared_part(m_object.written);
    root.wanted = declared_part(m_object.wanted);
    root.live = declared_part(m_object.live);
    root.applied = m_object.applied;
    compare_members(root);
    return std::move(m_found);
  }

 private:
  void add(const Difference& place, Difference::Change change) { m_found.emplace_back(place).change = change; }

  void compare(const Place& place) {
    const auto& [wanted, live] = std::tie(place.wanted, place.live);
    if (place.written == live && wanted == live) return;
    if (!wanted && !live) return add(place, Difference::Change::Removed);
    const auto& either = wanted ? wanted : live;
    const bool has_both = wanted && live;
    if ((has_both && wanted.type() != live.type()) || (either.empty() && live.empty())) return compare_whole(place);
    // A probe that only one side has is one difference, and so is a default with all that is in it.
    const bool is_unit = has_both ? !place.written && wanted == live && place.type != nullptr
                                  : place.type != nullptr && place.property->keeps_zero;
    if (either.is_object() && !is_unit) return compare_members(place);
    if (either.is_array()) return compare_lists(place);
    compare_whole(place);
  }

  void compare_whole(const Place& place) {
    if (!place.live) return add(place, Difference::Change::Removed);
    if (!place.wanted) return add(place, Difference::Change::Added);
    if (!means_the_same(place)) return add(place, Difference::Change::Changed);
    // The live object was given its defaults as it was read. One that it did not hold is no difference.
    if (place.written == place.live || is_filled_in(place.live)) return;
    add(place, place.written ? Difference::Change::Changed : Difference::Change::Added);
    m_found.back().means_the_same = true;
  }

  void compare_members(const Place& place) {
    std::set<std::string_view> seen;
    for (const auto* version : {&place.written, &place.wanted, &place.live}) {
      for (const auto& member : version->members()) {
        if (seen.insert(member.key).second) compare(place.member(member.key));
      }
    }
  }

  void compare_lists(const Place& place) {
    std::vector<std::string> keys;
    if (place.property == nullptr) keys = m_object.fields.list_keys(place.live_path);
    if (place.property != nullptr && !place.property->merge_key.empty()) keys.emplace_back(place.property->merge_key);
    const bool merges = place.property != nullptr ? place.property->merges_items : !keys.empty();
    const auto& sample = place.wanted.empty() ? place.live.at(0) : place.wanted.at(0);
    const bool is_one_sided = !place.wanted || !place.live;
    if (!merges && !sample.is_object()) return compare_whole(place);
    if (is_one_sided && place.property == nullptr) return compare_whole(place);
    if (keys.empty() && has_distinct_names(place.wanted) && has_distinct_names(place.live)) keys.emplace_back("name");

    const auto in_live = pair_items(place.wanted, place.live, keys);
    const auto wanted_in_applied = pair_items(place.wanted, place.applied, keys);
    const auto live_in_applied = pair_items(place.live, place.applied, keys);
    // Only the dropping of a gated volume changes the length of a list as it is given its defaults.
    const auto& written = place.written.items().size() == in_live.size() ? place.written : place.wanted;
    const auto compare_item = [&](std::size_t mine, std::size_t theirs) {
      auto item = place;
      const auto applied = theirs != k_unpaired ? live_in_applied[theirs] : wanted_in_applied[mine];
      item.hold(written.at(mine), place.wanted.at(mine), place.live.at(theirs), place.applied.at(applied));
      item.field += '[' + identity(item.live ? item.live : item.wanted, keys, item.live ? theirs : mine) + ']';
      item.pattern += "[]";
      item.manifest_path.emplace_back(std::min(mine, in_live.size()));
      item.live_path.emplace_back(std::min(theirs, live_in_applied.size()));
      item.type = place.property != nullptr ? place.property->type : nullptr;
      item.is_in_replaced = place.is_in_replaced || (!merges && place.written);
      item.wanted&& item.live ? compare(item) : compare_whole(item);
    };
    for (std::size_t index = 0; index < in_live.size(); ++index) compare_item(index, in_live[index]);
    for (std::size_t index = 0; index < live_in_applied.size(); ++index) {
      if (std::ranges::count(in_live, index) == 0) compare_item(k_unpaired, index);
    }

    auto order = in_live;
    std::erase(order, k_unpaired);
    const bool order_counts = !merges || place.pattern.ends_with(".initContainers") || place.pattern.ends_with(".env");
    if (order_counts && !std::ranges::is_sorted(order)) add(place, Difference::Change::Reordered);
  }

  static std::string identity(const Value& item, std::span<const std::string> keys, std::size_t index) {
    std::vector<std::string> parts;
    for (const auto& key : keys) {
      if (item[key]) parts.push_back(fmt::format("{}={}", key, item[key].text()));
    }
    return parts.empty() ? std::to_string(index) : join(parts, ",");
  }

  const Compared& m_object;
  std::vector<Difference> m_found;
};

/// kubectl lists autoscalers as `autoscaling/v2`, in which the one metric of `autoscaling/v1` is spelled otherwise.
Value in_version_of(const Value& live, const Value& object) {
  if (object["apiVersion"].text() != "autoscaling/v1" || live["apiVersion"].text() != "autoscaling/v2") return object;
  auto converted = object.with("apiVersion", live["apiVersion"]);
  const auto& share = object["spec"]["targetCPUUtilizationPercentage"];
  if (!share) return converted;
  const auto target = Value::object({{"type", Value::string("Utilization")}, {"averageUtilization", share}});
  const auto metric =
      Value::object({{"type", Value::string("Resource")},
                     {"resource", Value::object({{"name", Value::string("cpu")}, {"target", target}})}});
  return converted.with({"spec", "targetCPUUtilizationPercentage"}, {})
      .with({"spec", "metrics"}, Value::array({metric}, share.span()));
}

}  // namespace

Compared::Compared(const Value& manifest, Value live_object)
    : written(in_version_of(live_object, manifest)),
      wanted(with_defaults(written)),
      live(std::move(live_object)),
      fields(live) {
  const auto recorded = parse_json(live["metadata"]["annotations"][k_last_applied].text()).value_or(Value());
  if (recorded.is_object()) applied = with_defaults(in_version_of(live, recorded));
}

std::vector<Difference> find_differences(const Compared& object) { return Comparison(object).run(); }

}  // namespace podfit
