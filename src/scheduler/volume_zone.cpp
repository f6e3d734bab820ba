#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

/// Each label that ties a volume to a place, and the label that a node may have instead.
const std::vector<std::pair<Symbol, Symbol>>& place_labels() {
  static const Symbol k_zone("topology.kubernetes.io/zone");
  static const Symbol k_region("topology.kubernetes.io/region");
  static const std::vector<std::pair<Symbol, Symbol>> k_labels = {
      {Symbol("failure-domain.beta.kubernetes.io/zone"), k_zone},
      {Symbol("failure-domain.beta.kubernetes.io/region"), k_region},
      {k_zone, k_zone},
      {k_region, k_region}};
  return k_labels;
}

struct Tie {
  const Volume* volume;
  std::pair<Symbol, Symbol> keys;
  std::vector<Symbol> places;
  Value written;

  const Symbol* place_of(const Node& node) const {
    const auto* value = node.labels.find(keys.first);
    return value != nullptr ? value : node.labels.find(keys.second);
  }

  bool allows(const Node& node) const {
    return place_of(node) != nullptr && std::ranges::count(places, *place_of(node)) > 0;
  }
};

/// A node with no such label at all is taken to be in a cluster of one zone.
bool passes(const Node& node, const std::vector<Tie>& ties) {
  return std::ranges::none_of(place_labels(),
                              [&](const auto& keys) { return node.labels.find(keys.first) != nullptr; }) ||
         std::ranges::all_of(ties, [&](const Tie& tie) { return tie.allows(node); });
}

class VolumeZone final : public FixedFilter {
 public:
  VolumeZone(const Nodes& nodes, const std::vector<Tie>& ties)
      : FixedFilter(NodeSet::where(nodes.size(), [&](NodeId node) { return passes(nodes[node], ties); }),
                    "node(s) had no available volume zone"),
        m_nodes(nodes),
        m_ties(ties) {}

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    for (const auto& tie : m_ties) {
      if (tie.allows(m_nodes[node])) continue;
      const auto* place = tie.place_of(m_nodes[node]);
      causes.push_back({.detail = fmt::format("volume {} is in {}, node is in {}", tie.volume->name.text(),
                                              tie.volume->labels.find(tie.keys.first)->text(),
                                              place != nullptr ? place->text() : "none"),
                        .at = tie.written,
                        .permanent = true});
    }
    return causes;
  }

 private:
  const Nodes& m_nodes;
  std::vector<Tie> m_ties;
};

}  // namespace

std::optional<Rejection> volume_zone_pre_filter(const Context& context) {
  for (std::size_t i = 0; i < context.pod.claims.size(); ++i) {
    const auto* claim = context.claim(i);
    if (context.spec.claim_volumes[i].claim.empty()) continue;
    if (claim == nullptr) return missing_claim(context, i);
    if (claim->volume.empty() || context.cluster.storage().volumes.contains(claim->volume)) continue;
    return Rejection{
        fmt::format("persistentvolume {} not found", quote(claim->volume.text())),
        {fmt::format("claim {} names volume {}, which does not exist", claim->name.second.text(), claim->volume.text()),
         context.spec.claim_volumes[i].written}};
  }
  return std::nullopt;
}

std::unique_ptr<Filter> volume_zone_filter(const Context& context) {
  std::vector<Tie> ties;
  for (std::size_t i = 0; i < context.pod.claims.size(); ++i) {
    const auto* claim = context.claim(i);
    const auto* volume = claim != nullptr ? find_in(context.cluster.storage().volumes, claim->volume) : nullptr;
    if (volume == nullptr || context.spec.claim_volumes[i].claim.empty()) continue;
    for (const auto& keys : place_labels()) {
      const auto* value = volume->labels.find(keys.first);
      if (value == nullptr || value->empty()) continue;
      auto& tie = ties.emplace_back(Tie{volume, keys, {}, context.spec.claim_volumes[i].written});
      // Several places are joined by two underscores.
      for (auto rest = value->text(); !rest.empty();) {
        const auto end = std::min(rest.find("__"), rest.size());
        tie.places.emplace_back(rest.substr(0, end));
        rest.remove_prefix(std::min(end + 2, rest.size()));
      }
    }
  }
  return ties.empty() ? nullptr : std::make_unique<VolumeZone>(context.nodes(), ties);
}

}  // namespace podfit::scheduler
