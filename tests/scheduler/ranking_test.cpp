#include <fmt/core.h>
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <random>

#include "document/json.hpp"
#include "model/defaults.hpp"
#include "scheduler/scheduler.hpp"
#include "workload/pod_counter.hpp"

namespace podfit {
namespace {

using Totals = std::map<NodeId, std::int64_t>;

/// A cluster that changes at random, within forks and outside them.
class Churn {
 public:
  explicit Churn(unsigned seed) : m_dice(seed) {
    // More nodes than one word has bits, and more hosts than a topology keeps as sets.
    for (auto count = 60 + roll(40); count > 0; --count) cluster.put_node(node(cluster.nodes().size()));
    for (std::size_t count = 0; count < 8; ++count) cluster.add_shape(shape());
    // Pods of one template may have labels of their own, which a selector may or may not name.
    for (ShapeId id = 0; id < 8; ++id) {
      auto sibling = cluster.shape(id);
      sibling.labels.set(Symbol(one_of({"app", "ordinal"})), Symbol("a1"));
      cluster.add_shape(std::move(sibling));
    }
  }
  Churn(const Churn&) = delete;
  Churn& operator=(const Churn&) = delete;
  ~Churn() {
    while (!m_forks.empty()) m_forks.pop_back();
  }

  PodId add_pod() { return cluster.add_pod({.name = "p", .shape = static_cast<ShapeId>(roll(cluster.shape_count()))}); }

  void step() {
    const auto kind = roll(12);
    if (kind == 0) {
      m_forks.emplace_back(cluster);
    } else if (kind == 1 && !m_forks.empty()) {
      m_forks.pop_back();
    } else if (kind <= 3) {
      cluster.put_node(node(roll(cluster.nodes().size() + 5)));
    } else if (kind <= 5 && cluster.pod_count() > 0) {
      cluster.update_pod(static_cast<PodId>(roll(cluster.pod_count())), [&](Pod& pod) {
        pod.terminating = roll(2) == 0;
        pod.phase = roll(2) == 0 ? Pod::Phase::Deleted : Pod::Phase::Ready;
      });
    } else {
      cluster.update_pod(add_pod(), [&](Pod& pod) { pod.node = static_cast<NodeId>(roll(cluster.nodes().size())); });
    }
  }

  Cluster cluster;

 private:
  std::size_t roll(std::size_t sides) { return m_dice() % sides; }
  const char* one_of(std::initializer_list<const char*> choices) { return choices.begin()[roll(choices.size())]; }

  Node node(std::size_t number) {
    const auto zone = roll(8) == 0 ? "" : fmt::format(R"(,"zone":"z{}")", roll(3));
    const auto* taint =
        one_of({"", "", "", R"({"key":"a","effect":"NoSchedule"})", R"({"key":"b","effect":"PreferNoSchedule"})"});
    return Node::decode(*parse_json(fmt::format(
        R"({{"metadata":{{"name":"n{0}","labels":{{"kubernetes.io/hostname":"n{0}"{1}}}}},"spec":{{"taints":[{2}]}},
            "status":{{"allocatable":{{"cpu":"{3}","memory":"8Gi","pods":"9"}}}}}})",
        number, zone, taint, 1 + roll(3))));
  }

  PodShape shape() {
    const auto term = [&] {
      const auto app = roll(3);
      return fmt::format(R"("labelSelector":{{"matchLabels":{{"app":"a{}"}}}},"topologyKey":"{}")", app,
                         one_of({"zone", "kubernetes.io/hostname"}));
    };
    const auto spread = [&](const char* when) {
      return fmt::format(R"({{{},"maxSkew":1,"whenUnsatisfiable":"{}"}})", term(), when);
    };
    const std::string rules[] = {
        R"("tolerations":[{"operator":"Exists"}])",
        fmt::format(R"("topologySpreadConstraints":[{}])", spread("DoNotSchedule")),
        fmt::format(R"("topologySpreadConstraints":[{},{}])", spread("ScheduleAnyway"), spread("ScheduleAnyway")),
        fmt::format(R"("affinity":{{"{}":{{"requiredDuringSchedulingIgnoredDuringExecution":[{{{}}}]}}}})",
                    one_of({"podAffinity", "podAntiAffinity"}), term())};
    const auto app = roll(3);
    const auto cpu = 500 * (1 + roll(2));
    const auto pod = with_defaults(*parse_json(fmt::format(
        R"({{"apiVersion":"v1","kind":"Pod","metadata":{{"namespace":"default","labels":{{"app":"a{}"}}}},
            "spec":{{"containers":[{{"resources":{{"requests":{{"cpu":"{}m"}}}}}}],{}}}}})",
        app, cpu, rules[roll(std::size(rules))])));
    return PodShape::decode(pod, std::make_shared<const PodSpec>(PodSpec::decode(pod)));
  }

  std::mt19937 m_dice;
  std::deque<Cluster::Fork> m_forks;
};

Totals totals_of(const scheduler::Ranking& ranking) {
  Totals totals;
  ranking.nodes().for_each([&](NodeId node) { totals[node] = ranking.total(node); });
  return totals;
}

/// In a cluster that has the same nodes and pods, and no past.
Totals from_scratch(const Cluster& cluster, const SchedulerConfig& config, PodId pod) {
  Cluster fresh;
  for (const auto& node : cluster.nodes()) fresh.put_node(node);
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) fresh.add_shape(cluster.shape(id));
  for (PodId id = 0; id < cluster.pod_count(); ++id) fresh.add_pod(cluster.pod(id));
  return totals_of(Scheduler(fresh, config).cycle_for(pod).rank());
}

TEST(Ranking, WhatIsRememberedAndDoneInBulkAgreesWithOneNodeAtATime) {
  const auto config = SchedulerConfig::standard();
  std::size_t ranked = 0;
  for (unsigned seed = 1; seed <= 6; ++seed) {
    Churn churn(seed);
    const auto& nodes = churn.cluster.nodes();
    Scheduler scheduler(churn.cluster, config);
    for (int round = 0; round < 40; ++round) {
      for (int steps = 0; steps < (round % 10 < 3 ? 12 : 0); ++steps) churn.step();
      const auto pod = churn.add_pod();
      auto& cycle = scheduler.cycle_for(pod);
      const auto& ranking = cycle.rank();
      const auto totals = totals_of(ranking);
      ASSERT_EQ(totals, from_scratch(churn.cluster, config, pod)) << "seed " << seed << ", round " << round;
      for (NodeId node = 0; node < nodes.size(); ++node) ASSERT_EQ(totals.contains(node), !cycle.first_failure(node));
      if (totals.empty()) continue;
      ++ranked;
      const auto best = std::ranges::min_element(
          totals, {}, [&](const auto& each) { return std::pair(-each.second, nodes[each.first].name); });
      ASSERT_EQ(ranking.best(nodes), best->first);
    }
  }
  EXPECT_GT(ranked, 150U);
}

TEST(PodCounter, AgreesWithCountingAgain) {
  Churn churn(7);
  std::vector<PodId> pods;
  pods.reserve(30);
  for (int count = 0; count < 30; ++count) pods.push_back(churn.add_pod());
  const workload::PodCounter counter;
  for (std::size_t round = 0; round < 300; ++round) {
    churn.step();
    const auto known = std::span(pods).first(std::min(round, pods.size()));
    PodCounts expected;
    for (const auto pod : known) expected += PodCounts::of(churn.cluster.pod(pod));
    ASSERT_EQ(counter.count(churn.cluster, known), expected) << "round " << round;
  }
}

}  // namespace
}  // namespace podfit
