#include "model/shape_index.hpp"

#include <algorithm>

namespace podfit {
namespace {

void unite(std::vector<ShapeId>& shapes, std::span<const ShapeId> more) {
  if (more.empty() || std::ranges::equal(shapes, more)) return;
  std::vector<ShapeId> both;
  both.reserve(shapes.size() + more.size());
  std::ranges::set_union(shapes, more, std::back_inserter(both));
  shapes = std::move(both);
}

}  // namespace

std::span<const ShapeId> ShapeIndex::find(const Lists& lists, const Key& key) {
  const auto found = lists.find(key);
  return found != lists.end() ? found->second : std::span<const ShapeId>();
}

const Requirement* ShapeIndex::rarest(const Lists& lists, const Selector& selector, Symbol namespace_name) {
  const Requirement* best = nullptr;
  std::size_t fewest = SIZE_MAX;
  for (const auto& each : selector.requirements) {
    if (each.op != Requirement::Operator::In) continue;
    std::size_t count = 0;
    for (const auto value : each.values) count += find(lists, {namespace_name, each.key, value}).size();
    if (count < fewest) std::tie(best, fewest) = std::pair(&each, count);
  }
  return best;
}

void ShapeIndex::add(ShapeId id, const PodShape& shape, UndoLog& undo) {
  const auto file = [&](std::vector<ShapeId>& list) {
    if (!list.empty() && list.back() == id) return;
    list.push_back(id);
    undo.record([&list] { list.pop_back(); });
  };
  const auto& spec = *shape.spec;
  for (const auto home : {shape.namespace_name, Symbol()}) {
    file(m_by_label[{home, {}, {}}]);
    for (const auto& [key, value] : shape.labels.entries()) file(m_by_label[{home, key, value}]);
  }
  file(m_by_owner[{{}, {}, shape.owner_name}]);
  if (const auto dash = shape.owner_name.text().rfind('-'); dash != std::string_view::npos)
    file(m_by_owner[{shape.namespace_name, Symbol(shape.owner_name.text().substr(0, dash)), {}}]);
  if (spec.has_pod_terms()) file(m_with_pod_terms);
  if (!spec.host_ports.empty()) file(m_with_host_ports);
  if (!spec.claim_volumes.empty() || !spec.disks.empty()) file(m_with_volumes);
  for (const auto* terms : {&spec.affinity, &spec.anti_affinity, &spec.preferred_pods}) {
    for (const auto& term : *terms) {
      const auto reach = term.names_namespaces() ? Symbol() : shape.namespace_name;
      if (const auto* needed = rarest(m_by_term, term.selector, reach)) {
        for (const auto value : needed->values) file(m_by_term[{reach, needed->key, value}]);
      } else {
        file(m_by_term[{reach, {}, {}}]);
      }
    }
  }
}

void ShapeIndex::add_selected(const Selector& selector, Symbol namespace_name, std::vector<ShapeId>& shapes) const {
  const auto add_filed = [&](Symbol label, Symbol value) {
    unite(shapes, find(m_by_label, {namespace_name, label, value}));
  };
  if (const auto* needed = rarest(m_by_label, selector, namespace_name)) {
    for (const auto value : needed->values) add_filed(needed->key, value);
  } else if (!selector.matches_nothing) {
    add_filed({}, {});
  }
}

void ShapeIndex::add_selecting(const PodShape& shape, std::vector<ShapeId>& shapes) const {
  if (m_with_pod_terms.empty()) return;
  for (const auto reach : {shape.namespace_name, Symbol()}) {
    unite(shapes, find(m_by_term, {reach, {}, {}}));
    for (const auto& [key, value] : shape.labels.entries()) unite(shapes, find(m_by_term, {reach, key, value}));
  }
}

}  // namespace podfit
