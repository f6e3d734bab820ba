#include "model/apply.hpp"

#include <algorithm>
#include <optional>

#include "document/json.hpp"
#include "model/managed_fields.hpp"
#include "model/schema_table.hpp"

namespace podfit {
namespace {

using schema::Merge;
using schema::Property;
using schema::Struct;

/// The same place in the three versions of an object.
struct Versions {
  Value manifest;
  Value live;
  Value applied;

  Versions operator[](std::string_view key) const { return {manifest[key], live[key], applied[key]}; }
};

Value merge_property(const Versions& versions, const Property* property);

Value merge_object(const Versions& versions, const Struct* type, Merge merge) {
  std::vector<Member> members;
  for (const auto& [key, value] : versions.manifest.members()) {
    if (value) members.push_back({key, merge_property(versions[key], type != nullptr ? type->find(key) : nullptr)});
  }
  if (merge == Merge::Plain || members.empty()) {
    for (const auto& member : versions.live.members()) {
      if (versions.manifest[member.key].is_missing() && versions.applied[member.key].is_missing()) {
        members.push_back(member);
      }
    }
  }
  return versions.manifest.with_members(std::move(members));
}

/// Finds list items by their merge key. Each is found once, so that items with the same key pair up in order.
class ItemFinder {
 public:
  ItemFinder(const Value& list, std::string_view key) : m_items(list.items()), m_key(key), m_taken(m_items.size()) {}

  std::optional<std::size_t> take(const Value& like) {
    for (std::size_t index = 0; index < m_items.size(); ++index) {
      if (m_taken[index] || identity(m_items[index]) != identity(like)) continue;
      m_taken[index] = true;
      return index;
    }
    return {};
  }
  bool is_taken(std::size_t index) const { return m_taken[index]; }

 private:
  std::string_view identity(const Value& item) const { return m_key.empty() ? item.text() : item[m_key].text(); }

  std::span<const Value> m_items;
  std::string_view m_key;
  std::vector<bool> m_taken;
};

/// The manifest's items keep their order. An item that only the live object has goes before the first of them that it
/// preceded there.
Value merge_list(const Versions& versions, const Property& property) {
  ItemFinder live(versions.live, property.merge_key);
  ItemFinder applied(versions.applied, property.merge_key);
  std::vector<std::pair<Value, std::optional<std::size_t>>> written;
  for (const auto& item : versions.manifest.items()) {
    const auto in_live = live.take(item);
    const auto in_applied = applied.take(item);
    const Versions of_item{item, in_live ? versions.live.at(*in_live) : Value(),
                           in_applied ? versions.applied.at(*in_applied) : Value()};
    written.emplace_back(item.is_object() ? merge_object(of_item, property.type, property.merge) : item, in_live);
  }

  std::vector<Value> items;
  std::size_t next = 0;
  const auto keep_live_before = [&](std::size_t end) {
    for (; next < end; ++next) {
      const auto& item = versions.live.at(next);
      if (!live.is_taken(next) && !applied.take(item)) items.push_back(item);
    }
  };
  for (auto& [item, in_live] : written) {
    keep_live_before(in_live.value_or(0));
    items.push_back(std::move(item));
  }
  keep_live_before(versions.live.items().size());
  return versions.manifest.with_items(std::move(items));
}

/// `property` is null where there is no schema, which makes this a JSON merge patch.
Value merge_property(const Versions& versions, const Property* property) {
  if (versions.manifest.is_object()) {
    if (property == nullptr) return merge_object(versions, nullptr, Merge::Plain);
    if (property->merge != Merge::Replace) return merge_object(versions, property->type, property->merge);
  }
  if (versions.manifest.is_array() && property != nullptr && property->merges_items) {
    return merge_list(versions, *property);
  }
  return versions.manifest;
}

/// What was last sent for the object. Helm, Flux and server-side apply keep no annotation, and remove what they own.
Value last_sent(const Value& live) {
  constexpr std::string_view k_deployers[] = {"argocd-controller", "helm", "helm-controller", "kustomize-controller"};
  if (const auto& annotation = live["metadata"]["annotations"][k_last_applied])
    return parse_json(annotation.text()).value_or(Value());
  const ManagedFields fields(live);
  for (const auto& manager : fields.managers()) {
    if (!manager.subresource.empty() || std::ranges::count(k_deployers, manager.name) == 0) continue;
    // They add labels and annotations of their own each time. A Job's defaults depend on what else is set.
    const auto owned = fields.owned_by(manager).without("metadata");
    return owned.with({"spec", "completions"}, Value());
  }
  return {};
}

}  // namespace

Value merge_applied(const Value& manifest, const Value& live) {
  const auto& annotations = live["metadata"]["annotations"];
  const auto applied = last_sent(live);
  // kubectl always sends a namespace and its own annotation, so neither counts as removed.
  auto sent = manifest.without("status");
  if (annotations && !sent["metadata"]["annotations"]) sent = sent.with({"metadata", "annotations"}, Value::object());
  const Versions versions{sent, live, applied.without("status").with({"metadata", "namespace"}, Value())};
  return merge_object(versions, schema::struct_of(manifest), Merge::Plain);
}

}  // namespace podfit
