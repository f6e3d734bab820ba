#include "model/shape_index.hpp"

#include <algorithm>

namespace podfit {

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

void ShapeIndex::append_selected(const Selector& selector, Symbol namespace_name, std::vector<ShapeId>& shapes) const {
  const auto append = [&](Symbol label, Symbol value) {
    std::ranges::copy(find(m_by_label, {namespace_name, label, value}), std::back_inserter(shapes));
  };
  if (const auto* needed = rarest(m_by_label, selector, namespace_name)) {
    for (const auto value : needed->values) append(needed->key, value);
  } else if (!selector.matches_nothing) {
    append({}, {});
  }
}

void ShapeIndex::append_selecting(const PodShape& shape, std::vector<ShapeId>& shapes) const {
  if (m_with_pod_terms.empty()) return;
  for (const auto reach : {shape.namespace_name, Symbol()}) {
    std::ranges::copy(find(m_by_term, {reach, {}, {}}), std::back_inserter(shapes));
    for (const auto& [key, value] : shape.labels.entries())
      std::ranges::copy(find(m_by_term, {reach, key, value}), std::back_inserter(shapes));
  }
}

void sort_unique(std::vector<ShapeId>& shapes) {
  if (!std::ranges::is_sorted(shapes)) std::ranges::sort(shapes);
  shapes.erase(std::ranges::unique(shapes).begin(), shapes.end());
}

}  // namespace podfit
