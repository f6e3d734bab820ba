#include "document/alignment.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace podfit {
namespace {

/// Gives each unpaired item the first entry that passes `test` and lies between its paired neighbours' entries.
template <class Test>
void pair_items(const Layout& node, std::vector<Fate>& items, const Test& test) {
  const auto* free = node.children.data();
  for (auto item = items.begin(), paired = item; item != items.end(); ++item) {
    if (paired <= item) paired = std::find_if(item, items.end(), [](const Fate& fate) { return fate.node; });
    const auto* limit = paired != items.end() ? paired->node : node.children.data() + node.children.size();
    for (const auto* entry = free; item->node == nullptr && entry < limit; ++entry) {
      if (test(entry->value, *item->value)) item->node = entry;
    }
    if (item->node != nullptr) free = item->node + 1;
  }
}

std::vector<Fate> paired_items(const WrittenDocument& document, const Layout& node, const Value& wanted) {
  std::vector<Fate> items;
  const Layout* last = nullptr;
  for (const auto& item : wanted.items()) {
    const auto span = document.local(item.span());
    const auto* entry = span ? child_at(node, span.begin) : nullptr;
    const bool is_same = entry != nullptr && entry->value.span() == span && (last == nullptr || entry > last);
    if (is_same) last = entry;
    items.push_back({is_same ? entry : nullptr, &item});
  }
  pair_items(node, items, [](const Value& old, const Value& item) { return old == item; });
  pair_items(node, items,
             [](const Value& old, const Value& item) { return old["name"] && old["name"] == item["name"]; });
  pair_items(node, items, [](const Value&, const Value&) { return true; });
  return items;
}

std::vector<Fate> paired_members(const WrittenDocument& document, const Layout& node, const Value& wanted) {
  std::unordered_map<std::string_view, const Layout*> by_key;
  for (const auto& entry : node.children) {
    if (!entry.value.is_missing()) by_key.emplace(entry.key, &entry);
  }
  std::vector<Fate> members;
  std::unordered_set<const Layout*> taken;
  for (const auto& [key, value] : wanted.members()) {
    const auto found = by_key.find(key);
    const auto* entry = found != by_key.end() ? found->second : nullptr;
    if (entry == nullptr && !node.value[key].is_missing()) continue;
    members.push_back({entry, &value, key});
    taken.insert(entry);
  }
  for (auto& member : members) {
    const auto span = document.local(member.value->span());
    const auto* entry = span && member.node == nullptr ? child_at(node, span.begin) : nullptr;
    // A block mapping has the span of its only member, and wrapping the mapping does not rename that.
    if (entry == nullptr || entry->value.span() != span || *member.value == node.value) continue;
    if (taken.insert(entry).second) member.node = entry;
  }
  return members;
}

}  // namespace

std::vector<Fate> align(const WrittenDocument& document, const Layout& node, const Value& wanted) {
  const auto pairs = wanted.is_object() ? paired_members(document, node, wanted) : paired_items(document, node, wanted);
  // The first list is for the start. Each other holds an entry, and then the new ones that follow it.
  std::vector<std::vector<Fate>> lists(1);
  for (const auto& entry : node.children) {
    lists.push_back({{&entry, entry.value.is_missing() ? &entry.value : nullptr, entry.key}});
  }
  const auto list_of = [&](const Layout* entry) { return static_cast<std::size_t>(entry - node.children.data()) + 1; };
  std::size_t current = 0;
  for (const auto& pair : pairs) {
    if (pair.node != nullptr) {
      current = list_of(pair.node);
      lists[current].front() = pair;
      continue;
    }
    while (current + 1 < lists.size() && node.children[current].value.is_missing()) ++current;
    lists[current].push_back(pair);
  }
  std::vector<Fate> fates;
  for (const auto& list : lists) fates.insert(fates.end(), list.begin(), list.end());
  return fates;
}

}  // namespace podfit
