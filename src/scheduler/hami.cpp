#include "scheduler/hami.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/withheld.hpp"
#include "scheduler/hami_causes.hpp"

namespace podfit::scheduler {
namespace {

/// Every registered card, and what is on it.
class CardPool {
 public:
  explicit CardPool(const Context& context)
      : m_context(context),
        m_wishes(context.shape.gpu_pod),
        m_cards(context.nodes().size()),
        m_left(hami::Allowance::of(context.cluster, context.shape.namespace_name)) {
    for (NodeId node = 0; node < m_cards.size(); ++node) {
      if (!hami::is_registered(context.nodes()[node])) continue;
      for (const auto& card : hami::cards_of(context.nodes()[node]).value_or(std::vector<hami::Card>()))
        m_cards[node].push_back({card, m_wishes.bars(card)});
      for (const auto pod : context.cluster.pods_on(node)) load(node, hami::held_by(context.cluster, pod), 1);
    }
  }

  /// Whether the move changes what the quota leaves, which bears on every node.
  bool observe(const PodMove& move) {
    const auto shares = hami::held_by(m_context.cluster, move.pod);
    load(move.node, shares, move.delta);
    if (!m_left.is_limited() || m_context.cluster.shape_of(move.pod).namespace_name != m_context.shape.namespace_name)
      return false;
    for (const auto& share : shares) m_left.spend(move.delta * share.memory, move.delta * share.cores);
    return !shares.empty();
  }

  const std::vector<hami::LoadedCard>& cards(NodeId node) const { return m_cards[node]; }
  auto assign(NodeId node) const { return hami::assign(m_wishes, m_cards[node], m_left); }
  Cause cause(NodeId node) const { return hami::cause_of(assign(node).error(), m_wishes, m_left); }

 private:
  void load(NodeId node, const std::vector<hami::Share>& shares, int delta) {
    for (const auto& share : shares) {
      for (auto& each : m_cards[node]) {
        if (each.card.id == share.card) each.add(share, delta);
      }
    }
  }

  Context m_context;
  hami::Wishes m_wishes;
  std::vector<std::vector<hami::LoadedCard>> m_cards;
  hami::Allowance m_left;
};

class CardFit final : public Filter {
 public:
  explicit CardFit(const Context& context)
      : m_nodes(context.nodes()), m_pool(context), m_known(context.nodes().size(), k_stale) {}

  void observe(const PodMove& move) override {
    if (m_pool.observe(move)) std::ranges::fill(m_known, k_stale);
    m_known[move.node] = k_stale;
  }

  Reasons check(NodeId node) const override {
    if (m_known[node] == k_stale) m_known[node] = try_cards(node);
    return m_known[node];
  }

  bool is_extender() const override { return true; }
  Symbol cards_on(NodeId node) const override { return Symbol(hami::encode(m_pool.assign(node).value())); }

  std::string reason(int bit) const override {
    if (bit == k_unregistered) return "node unregistered";
    if (bit == k_too_few_cards) return "NodeInsufficientDevice";
    if (bit == k_any_other) return "NodeUnfitPod";
    const auto& [cards, counts] = m_tallies[static_cast<std::size_t>(bit - k_first_tally)];
    std::vector<std::string> parts;
    for (std::size_t misfit = 0; misfit < counts.size(); ++misfit) {
      if (counts.at(misfit) > 0)
        parts.push_back(
            fmt::format("{}/{} {}", counts.at(misfit), cards, to_string(static_cast<hami::Misfit>(misfit))));
    }
    std::ranges::sort(parts);
    return join(parts, ", ");
  }

  std::vector<Cause> explain(NodeId node) const override {
    if (!m_pool.cards(node).empty()) return {m_pool.cause(node)};
    const auto cards = hami::cards_of(m_nodes[node]);
    return {{.detail = cards ? "HAMi has registered no card on it" : cards.error().message, .permanent = true}};
  }

  /// Nodes whose cards differ in size do not share an explanation.
  std::uint64_t signature(NodeId node) const override {
    const auto& cards = m_pool.cards(node);
    return (check(node) * 31) + static_cast<std::uint64_t>(cards.empty() ? 0 : cards.front().card.memory);
  }

  double distance(NodeId node) const override {
    double least = 1;
    for (const auto& each : m_pool.cards(node)) least = std::min<double>(least, hami::load_of({&each, 1}) / 3);
    return least;
  }

 private:
  /// A node's reason counts its cards by their misfits, so each such tally gets a bit when it is first seen.
  using Tally = std::pair<std::size_t, std::array<std::size_t, hami::k_misfit_count>>;
  static constexpr Reasons k_stale = ~Reasons{0};
  static constexpr int k_unregistered = 0;
  static constexpr int k_too_few_cards = 1;
  static constexpr int k_first_tally = 2;
  static constexpr int k_any_other = 63;

  Reasons try_cards(NodeId node) const {
    if (m_pool.cards(node).empty()) return Reasons{1} << k_unregistered;
    const auto assigned = m_pool.assign(node);
    if (assigned) return 0;
    if (assigned.error().misfits.empty()) return Reasons{1} << k_too_few_cards;
    const Tally tally(m_pool.cards(node).size(), assigned.error().counts);
    const auto place = std::ranges::find(m_tallies, tally) - m_tallies.begin();
    if (k_first_tally + place >= k_any_other) return Reasons{1} << k_any_other;
    if (place == std::ssize(m_tallies)) m_tallies.push_back(tally);
    return Reasons{1} << (k_first_tally + place);
  }

  const Nodes& m_nodes;
  CardPool m_pool;
  mutable std::vector<Reasons> m_known;
  mutable std::vector<Tally> m_tallies;
};

/// The extender hands back a single node, so its choice outweighs every plugin's score.
class CardLoad final : public ListScorer {
 public:
  explicit CardLoad(const Context& context)
      : m_pool(context),
        m_spreads(context.shape.gpu_pod["metadata"]["annotations"]["hami.io/node-scheduler-policy"].text() ==
                  "spread") {}

  void observe(const PodMove& move) override { m_pool.observe(move); }

  void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) override {
    constexpr float k_precision = 1e7F;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const auto load = std::clamp(hami::load_of(m_pool.cards(nodes[i])), 0.0F, 3.0F);
      scores[i] = static_cast<std::int64_t>((m_spreads ? 3 - load : load) * k_precision);
    }
    scale_to_max(scores);
  }

 private:
  CardPool m_pool;
  bool m_spreads;
};

bool asks_for_cards(const PodSpec& spec) {
  const auto found = spec.limits.find(hami::k_cards);
  return found != spec.limits.end() && !found->second.is_zero();
}

Profile hami_profile(bool has_extender) {
  auto profile = SchedulerConfig::standard().profiles.front();
  profile.name = Symbol(hami::k_scheduler);
  profile.is_hami = true;
  for (const auto resource : hami::k_resources)
    profile.ignored_resources = profile.ignored_resources.appended(Value::string(resource));
  if (!has_extender) return profile;
  profile.filters.push_back({Symbol(k_hami_extender.name)});
  profile.scorers = {{Symbol(k_hami_extender.name)}};
  return profile;
}

}  // namespace

const PluginEntry k_hami_extender = {
    .name = "HAMi",
    .filter = [](const Context& context) -> std::unique_ptr<Filter> { return std::make_unique<CardFit>(context); },
    .scorer = [](const Context& context) -> std::unique_ptr<Scorer> { return std::make_unique<CardLoad>(context); }};

const Profile* find_profile(const PodSpec& spec, const Cluster& cluster, const SchedulerConfig& config) {
  const auto* configured = config.find(spec.scheduler_name);
  if (spec.scheduler_name != hami::k_scheduler || !hami::is_installed(cluster)) return configured;
  static const auto k_with_cards = hami_profile(true);
  static const auto k_without = hami_profile(false);
  return asks_for_cards(spec) ? &k_with_cards : &k_without;
}

std::string hami_obstacle(const PodSpec& spec, const Cluster& cluster) {
  if (const auto device = hami::other_device(spec.limits); !device.empty())
    return fmt::format("HAMi places {}, and only its NVIDIA cards are modelled", device);
  if (!asks_for_cards(spec)) return {};
  for (const auto& node : cluster.nodes()) {
    const auto text = node.gpu_annotations[hami::k_register_annotation].text();
    if (node.is_deleted || text.empty()) continue;
    if (is_withheld(text)) return "the snapshot withholds the cards that HAMi has registered; take a new one";
    if (text.find("\"mig\"") != k_nowhere || text.find(",mig:") != k_nowhere)
      return fmt::format("HAMi cuts MIG instances on demand on {}, which is not modelled", node.name.text());
  }
  return {};
}

}  // namespace podfit::scheduler
