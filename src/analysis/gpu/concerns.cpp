#include "analysis/gpu/concerns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/gpu/wording.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

/// The most slots that one of its containers asks for.
std::int64_t most_slots_asked(const Tenant& tenant) {
  std::int64_t most = 0;
  for (const auto& container : all_containers(tenant.text["spec"])) {
    for (const auto* resource : {"nvidia.com/gpu", "nvidia.com/gpu.shared"})
      most = std::max(most, quantity_of(container["resources"]["limits"][resource]).value());
  }
  return most;
}

/// A vLLM instance that is held to a part of the card takes its share of that part instead.
bool takes_share_of_card(const Tenant& tenant) { return tenant.vllm_share && !tenant.is_held; }

class NodeInspection {
 public:
  NodeInspection(const NodeLedger& node, const Cluster& cluster, const Limits& limits)
      : m_node(node), m_cluster(cluster), m_limits(limits), m_everyone(node.tenants.size()) {
    std::iota(m_everyone.begin(), m_everyone.end(), 0);
  }

  std::vector<Concern> run() {
    if (m_node.enforcement == Enforcement::Advisory) {
      add(Kind::NotEnforced, m_everyone.size() > 1 ? Severity::Warning : Severity::Note,
          fmt::format("GPU memory is advisory under {}: any tenant can take a whole card",
                      scheme_phrase(m_node.scheme)),
          m_everyone)
          .excess = std::ssize(m_everyone);
    }
    if (!m_node.unevaluated.empty()) {
      add(Kind::Unevaluated, Severity::Note, m_node.unevaluated, m_everyone);
      return std::move(m_found);
    }
    if (m_node.cards.empty() || m_node.tenants.empty()) return std::move(m_found);
    const bool is_overfull = check_memory();
    if (!m_node.is_shared()) return std::move(m_found);
    if (!is_overfull) check_headroom();
    check_density();
    check_tenants();
    for (const auto& group : neighbourhoods()) {
      if (!check_vllm(group)) check_vllm_neighbours(group);
      if (m_node.enforcement == Enforcement::Advisory) check_priorities(group);
      check_training(group);
    }
    return std::move(m_found);
  }

 private:
  using Kind = Concern::Kind;
  using Places = std::vector<std::size_t>;

  /// Tenants that are on one card or, where that is not recorded, that can be.
  struct Neighbourhood {
    std::string where;
    Places tenants;
    std::optional<std::int64_t> memory;
  };

  const Tenant& tenant(std::size_t place) const { return m_node.tenants[place]; }
  std::string name_of(const Card& card) const { return fmt::format("card {} of {}", card.id, m_node.name); }
  const char* certainty() const {
    if (m_node.is_recorded) return "";
    return m_node.scheme == Scheme::Gpushare ? ", as gpushare assigns them" : " in the most even assignment";
  }

  Concern& add(Kind kind, Severity severity, std::string fact, Places tenants) {
    return m_found.emplace_back(Concern{kind, severity, &m_node, std::move(fact), std::move(tenants)});
  }

  template <class Test>
  Places those(const Places& places, const Test& test) const {
    Places found;
    std::ranges::copy_if(places, std::back_inserter(found), [&](std::size_t place) { return test(tenant(place)); });
    return found;
  }

  std::vector<Neighbourhood> neighbourhoods() const {
    if (!m_node.is_recorded) return {{"a card of " + m_node.name, m_everyone, m_node.cards.front().memory}};
    std::vector<Neighbourhood> groups;
    for (const auto& card : m_node.cards) {
      const std::set distinct(card.tenants.begin(), card.tenants.end());
      if (distinct.size() > 1) groups.push_back({name_of(card), Places(distinct.begin(), distinct.end()), card.memory});
    }
    return groups;
  }

  std::string workloads_among(const Places& places) const {
    std::set<std::string> names;
    for (const auto place : places) names.insert(tenant(place).workload.str());
    return abridged(std::vector(names.begin(), names.end()), 2);
  }

  /// Of the cards that have more declared than they hold, in this assignment.
  void add_overflow(Kind kind, Severity severity, const std::vector<Card>& cards, std::string heading) {
    std::set<std::size_t> involved;
    const Card* fullest = nullptr;
    std::int64_t excess = 0;
    for (const auto& card : cards) {
      if (!card.memory || card.declared <= *card.memory) continue;
      excess += card.declared - *card.memory;
      involved.insert(card.tenants.begin(), card.tenants.end());
      if (fullest == nullptr || card.declared - *card.memory > fullest->declared - *fullest->memory) fullest = &card;
    }
    std::string fact = fmt::format("the pods on {} fit the node, and no assignment fits its cards", m_node.name);
    if (fullest != nullptr) {
      const auto amounts =
          fmt::format("{} declared on a card of {}", memory_text(fullest->declared), memory_text(*fullest->memory));
      if (kind == Kind::MayExceedCard) {
        fact = fmt::format("some assignments of the pods on {} put {}", m_node.name, amounts);
      } else if (m_node.is_recorded) {
        fact = fmt::format("{} has {} declared, and holds {}", name_of(*fullest), memory_text(fullest->declared),
                           memory_text(*fullest->memory));
      } else {
        fact += ": the best leaves " + amounts;
      }
    }
    const auto declares = [](const Tenant& each) { return each.declared.has_value(); };
    auto places = those(m_node.is_recorded ? Places(involved.begin(), involved.end()) : m_everyone, declares);
    auto& concern = add(kind, severity, std::move(fact), std::move(places));
    const auto largest =
        std::ranges::max_element(concern.tenants, {}, [&](std::size_t place) { return *tenant(place).declared; });
    if (largest != concern.tenants.end()) concern.culprit = *largest;
    concern.evidence = {std::move(heading), card_rows(m_node, cards)};
    concern.excess = std::max<std::int64_t>(excess, 1);
  }

  /// Whether the cards cannot hold what is declared.
  bool check_memory() {
    const auto largest = std::ranges::max(m_node.cards, {}, &Card::memory).memory;
    const auto oversized = those(m_everyone, [&](const Tenant& each) { return largest && each.declared > largest; });
    for (const auto place : oversized) {
      const auto declared = *tenant(place).declared;
      auto& concern = add(Kind::LargerThanCard, Severity::Error,
                          fmt::format("a pod declares {}, and the largest card of {} holds {}", memory_text(declared),
                                      m_node.name, memory_text(*largest)),
                          {place});
      concern.culprit = place;
      concern.excess = declared - *largest;
    }
    if (!oversized.empty()) return true;
    if (m_node.fits == Holds::Never) {
      add_overflow(Kind::ExceedsCard, Severity::Error, m_node.cards,
                   (m_node.is_recorded ? "On " : "The most even assignment on ") + m_node.name + ':');
      return true;
    }
    if (m_node.fits == Holds::Sometimes)
      add_overflow(Kind::MayExceedCard, Severity::Warning, m_node.worst,
                   "One that does not fit, on " + m_node.name + ':');
    const auto declaring = those(m_everyone, [](const Tenant& each) { return each.declared.has_value(); });
    if (m_node.fits == Holds::Unknown && m_node.is_shared() && !declaring.empty()) {
      add(Kind::Unevaluated, Severity::Note,
          largest ? "it is not known whether every assignment of the pods fits the cards"
                  : "no label gives the cards' memory, so declarations were not held against it",
          declaring);
    }
    return false;
  }

  void check_headroom() {
    // MPS deals out the whole card in equal parts, so a full one is as it was meant to be.
    if (m_node.scheme == Scheme::Mps || m_node.scheme == Scheme::GkeMps) return;
    for (const auto& card : m_node.cards) {
      if (card.memory.value_or(0) <= 0 || (card.tenants.size() == 1 && tenant(card.tenants.front()).is_held)) continue;
      const auto percent = 100.0 * static_cast<double>(card.declared) / static_cast<double>(*card.memory);
      if (percent <= m_limits.percent) continue;
      auto& concern = add(Kind::Headroom, Severity::Warning,
                          fmt::format("{} has {:.0f}% of its memory declared{}; the limit is {}%",
                                      m_node.is_recorded ? name_of(card) : "a card of " + m_node.name,
                                      std::ceil(percent), certainty(), m_limits.percent),
                          m_node.is_recorded ? card.tenants : m_everyone);
      concern.evidence = {"On " + m_node.name + ':', card_rows(m_node, m_node.cards)};
      concern.excess = std::llround(percent * 100);
    }
  }

  void check_density() {
    const auto report = [&](std::int64_t count, const std::string& where, const char* when, const Places& places) {
      if (static_cast<double>(count) <= m_limits.tenants) return;
      add(Kind::Density, Severity::Warning,
          fmt::format("{} has {}{}; the limit is {}", where, counted(count, "tenant"), when, m_limits.tenants), places)
          .excess = count;
    };
    const auto cards = std::ssize(m_node.cards);
    for (const auto& [where, places, memory] : neighbourhoods()) {
      if (m_node.is_recorded) {
        report(std::ssize(places), where, "", places);
      } else {
        report((std::ssize(places) + cards - 1) / cards, where, " or more, for every assignment", places);
      }
    }
  }

  void check_tenants() {
    const bool is_sliced = m_node.scheme == Scheme::TimeSlicing || m_node.scheme == Scheme::GkeTimeSharing;
    const bool is_refused =
        m_node.scheme == Scheme::GkeTimeSharing || m_cluster.gpu_settings().fails_requests_greater_than_one;
    for (const auto place : m_everyone) {
      const auto& each = tenant(place);
      if (!each.declared && !each.vllm_share && m_node.enforcement == Enforcement::Advisory) {
        add(Kind::Undeclared, m_everyone.size() > 1 ? Severity::Warning : Severity::Note,
            fmt::format("it has a shared card of {}, and declares no GPU memory", m_node.name), {place})
            .culprit = place;
      }
      if (const auto slots = is_sliced ? most_slots_asked(each) : 0; slots > 1) {
        add(Kind::SeveralSlots, Severity::Warning,
            fmt::format("it asks for {0} time-sliced slots of {1}, which {2}", slots, m_node.name,
                        is_refused ? "the kubelet refuses to its next pod" : fmt::format("are not {} cards", slots)),
            {place})
            .culprit = place;
      }
    }
  }

  /// Whether the instances can take more than a card.
  bool check_vllm(const Neighbourhood& group) {
    auto servers = those(group.tenants, takes_share_of_card);
    if (servers.size() < 2) return false;
    constexpr std::int64_t k_whole = 10'000;
    const auto share = [&](std::size_t place) { return std::llround(*tenant(place).vllm_share * k_whole); };
    std::ranges::stable_sort(servers, std::greater(), share);
    const auto sum = [&](std::size_t from, std::size_t to) {
      std::int64_t total = 0;
      for (; from < std::min(to, servers.size()); ++from) total += share(servers[from]);
      return total;
    };
    const auto cards = m_node.is_recorded ? 1 : m_node.cards.size();
    const auto slots = m_node.is_recorded ? 0 : static_cast<std::size_t>(m_node.cards.front().slots);
    const auto most = sum(0, slots > 0 ? slots : servers.size());
    if (most <= k_whole) return false;
    // Of the k * cards + 1 largest, some card has k + 1, which take at least as much as the smallest k + 1 of them.
    auto least = sum(0, servers.size()) / static_cast<std::int64_t>(cards);
    for (std::size_t k = 1; k * cards < servers.size(); ++k) least = std::max(least, sum(k * cards - k, k * cards + 1));
    const bool is_certain = least > k_whole;
    const auto* when = is_certain ? " or more, for every assignment" : ", for some assignments";
    auto& concern = add(
        is_certain ? Kind::VllmExceedsCard : Kind::VllmMayExceedCard, is_certain ? Severity::Error : Severity::Warning,
        fmt::format("the vLLM instances on {} take {:g}% of it{}", group.where,
                    static_cast<double>(is_certain ? least : most) / 100, m_node.is_recorded ? "" : when),
        servers);
    concern.culprit = servers.front();
    concern.excess = sum(0, servers.size());
    concern.evidence.text = "On " + m_node.name + ':';
    for (const auto place : servers) {
      concern.evidence.rows.push_back({tenant(place).namespace_name + '/' + tenant(place).name,
                                       fmt::format("gpu-memory-utilization {:g}", *tenant(place).vllm_share)});
    }
    return true;
  }

  /// Where the assignment is not recorded, the largest instance is held against the largest declaration.
  void check_vllm_neighbours(const Neighbourhood& group) {
    const auto servers = those(group.tenants, takes_share_of_card);
    if (servers.empty() || !group.memory) return;
    std::int64_t taken = 0;
    std::int64_t declared = 0;
    for (const auto place : group.tenants) {
      const auto& each = tenant(place);
      const bool is_server = takes_share_of_card(each);
      const std::int64_t amount =
          is_server ? std::llround(*each.vllm_share * static_cast<double>(*group.memory)) : each.declared.value_or(0);
      auto& total = is_server ? taken : declared;
      total = m_node.is_recorded ? total + amount : std::max(total, amount);
    }
    if (declared == 0 || taken + declared <= *group.memory) return;
    add(Kind::VllmMayExceedCard, Severity::Warning,
        fmt::format("vLLM takes {} of the {} of {}, where others declare {}{}", memory_text(taken),
                    memory_text(*group.memory), group.where, memory_text(declared),
                    m_node.is_recorded ? "" : ", for some assignments"),
        those(group.tenants, [](const Tenant& each) { return each.vllm_share || each.declared; }))
        .culprit = servers.front();
  }

  void check_training(const Neighbourhood& group) {
    const auto jobs = those(group.tenants, [](const Tenant& each) { return is_batch(each) && !each.is_held; });
    auto involved = those(group.tenants, is_serving);
    if (jobs.empty() || involved.empty()) return;
    auto fact = fmt::format("{} runs to completion on {}, beside the service {}{}", workloads_among(jobs), group.where,
                            workloads_among(involved), m_node.is_recorded ? "" : ", for some assignments");
    involved.insert(involved.end(), jobs.begin(), jobs.end());
    add(Kind::ServingWithTraining, Severity::Warning, std::move(fact), std::move(involved));
  }

  void check_priorities(const Neighbourhood& group) {
    std::set<std::int64_t> priorities;
    std::set<std::string> workloads;
    for (const auto place : group.tenants) {
      priorities.insert(m_cluster.spec_of(tenant(place).pod).priority);
      workloads.insert(tenant(place).workload.str());
    }
    if (workloads.size() < 2 || priorities.size() > 1) return;
    add(Kind::NoPriorityOrder, Severity::Note,
        fmt::format("{} {} {} at the same priority, {}", workloads_among(group.tenants),
                    m_node.is_recorded ? "share" : "can share", group.where, *priorities.begin()),
        group.tenants);
  }

  const NodeLedger& m_node;
  const Cluster& m_cluster;
  const Limits& m_limits;
  Places m_everyone;
  std::vector<Concern> m_found;
};

}  // namespace

bool is_batch(const Tenant& tenant) {
  const auto policy = tenant.text["spec"]["restartPolicy"].text();
  return policy == "Never" || policy == "OnFailure" || tenant.workload.kind.ends_with("Job");
}

bool is_serving(const Tenant& tenant) {
  const auto& kind = tenant.workload.kind;
  return !is_batch(tenant) && (tenant.vllm_share || (kind != "Pod" && kind != "DaemonSet" && kind != "Notebook"));
}

std::vector<Concern> concerns_of(const NodeLedger& node, const Cluster& cluster, const Limits& limits) {
  return NodeInspection(node, cluster, limits).run();
}

}  // namespace podfit::gpu
