#include "analysis/outage/player.hpp"

#include <algorithm>
#include <deque>

#include "autoscaler/autoscaler.hpp"
#include "base/parallel.hpp"
#include "model/kinds.hpp"
#include "model/owners.hpp"

namespace podfit::outage {
namespace {

using Fate = Harm::Fate;

/// The highest of the pod's owners that podfit models, or else its controller, or else itself.
why::LiveWorkload workload_of(const Cluster& cluster, Makers& makers, PodId pod) {
  const auto& shape = cluster.shape_of(pod);
  const auto& objects = cluster.objects();
  const auto home = shape.namespace_name.text();
  if (shape.owner_name.empty())
    return {{"v1", "Pod", std::string(home), cluster.pod(pod).name}, why::text_of(cluster, pod)};
  if (auto maker = makers.of(shape)) return {name_of(maker), maker};
  const auto kind = shape.owner_kind.text();
  const auto name = shape.owner_name.text();
  auto owner = is_workload_kind(kind) ? objects.find(kind, home, name) : Value();
  if (auto deployment = deployment_of(cluster, shape)) owner = std::move(deployment);
  if (owner) return {name_of(owner), owner};
  return {{controller_of(why::text_of(cluster, pod))["apiVersion"].str(), std::string(kind), std::string(home),
           std::string(name)}};
}

/// A pod that is deleted counts against `backoffLimit`, unless a rule of the Job says otherwise.
bool exceeds_backoff_limit(const Value& job, std::int64_t disrupted) {
  const auto& spec = job["spec"];
  const auto ignores_disruption = [](const Value& rule) {
    return rule["action"].text() == "Ignore" &&
           std::ranges::any_of(rule["onPodConditions"].items(),
                               [](const Value& each) { return each["type"].text() == "DisruptionTarget"; });
  };
  return job["kind"].text() == "Job" && disrupted > 0 && !spec["backoffLimitPerIndex"] &&
         std::ranges::none_of(spec["podFailurePolicy"]["rules"].items(), ignores_disruption) &&
         job["status"]["failed"].integer_or(0) > spec["backoffLimit"].integer_or(6) - disrupted;
}

bool waits_for_pod_to_fail(const Value& job) {
  const auto& spec = job["spec"];
  return job["kind"].text() == "Job" && (spec["podReplacementPolicy"].text() == "Failed" || spec["podFailurePolicy"]);
}

}  // namespace

/// One scenario, from the cluster at rest to the cluster at rest again.
class Player::Round {
 public:
  Round(Player& player, const Scenario& scenario)
      : m_player(player), m_cluster(player.m_cluster), m_simulation(player.m_at_rest), m_played{scenario} {}

  Played play(const Inspector& inspect) {
    watch_displaced();
    const auto first_victim = m_simulation.victims().size();
    disrupt();
    follow_victims(first_victim);
    std::vector<Casualty> casualties;
    for (auto& [key, each] : m_followed) {
      judge(each);
      const auto& harm = each.harm;
      if (harm.fate == Fate::Recovers && !harm.has_downtime && !harm.uses_new_nodes) continue;
      m_played.harms.push_back(harm);
      m_played.is_unknown = m_played.is_unknown || harm.fate == Fate::Unknown;
      if (inspect) casualties.push_back(casualty(each));
    }
    if (inspect) inspect(std::move(casualties));
    return std::move(m_played);
  }

 private:
  struct Followed {
    why::LiveWorkload workload;  ///< Its `pods` are those that were displaced.
    Harm harm;
    std::optional<std::size_t> slot = {};  ///< If its controller is played.
    bool was_ready = false;
    std::int64_t disrupted = 0;
  };

  Followed& follow(PodId pod) {
    auto workload = workload_of(m_cluster, m_player.m_makers, pod);
    const auto name = workload.name;
    return m_followed.try_emplace(name.str(), Followed{std::move(workload), {name}}).first->second;
  }

  const std::size_t* place_of(const Followed& each) const {
    return find_in(m_player.m_places, each.workload.name.str());
  }

  Value manifest_of(const Followed& each) const {
    if (const auto* place = place_of(each)) return m_player.m_change[*place];
    return each.workload.object ? each.workload.object : object_named(each.workload.name);
  }

  std::vector<PodId> pods_of(const Followed& each) const {
    if (each.slot) return m_simulation.pods_of(*each.slot);
    const auto& shape = m_cluster.shape_of(each.workload.pods.front());
    if (shape.owner_name.empty()) return each.workload.pods;
    return m_cluster.pods_owned_by(shape.namespace_name, shape.owner_kind.text(), shape.owner_name.text());
  }

  bool runs(PodId id) const {
    const auto& pod = m_cluster.pod(id);
    return pod.is_active() && pod.node != k_no_node && m_simulation.has_kubelet(id) &&
           !m_cluster.nodes()[pod.node].is_deleted;
  }

  std::int64_t running(const Followed& each) const {
    return std::ranges::count_if(pods_of(each), [&](PodId id) { return runs(id); });
  }

  bool is_ready(const Followed& each) const {
    return std::ranges::any_of(pods_of(each), [&](PodId id) { return runs(id) && m_cluster.pod(id).is_available(); });
  }

  /// What their controllers do before the outage, and what they fail at, is not the outage's.
  void watch_displaced() {
    for (const auto node : m_played.scenario.nodes) {
      m_played.node_names.push_back(m_cluster.nodes()[node].name.str());
      for (const auto pod : m_cluster.pods_on(node)) {
        if (!m_cluster.pod(pod).is_active() || belongs_to_node(m_cluster.shape_of(pod))) continue;
        follow(pod).workload.pods.push_back(pod);
        ++m_played.displaced;
      }
    }
    std::size_t slots = 0;
    for (auto& [key, each] : m_followed) {
      const auto& object = each.workload.object;
      const bool is_idle = m_player.m_request.mode == Mode::Failure && waits_for_pod_to_fail(object);
      if (!object || each.workload.name.kind == "Pod" || is_idle) continue;
      each.slot = slots++;
      m_simulation.watch(*each.slot, manifest_of(each), object);
    }
    m_simulation.come_to_rest();
    for (auto& [key, each] : m_followed) {
      const auto& object = each.workload.object;
      const bool counts_pods = each.slot && is_workload_kind(kind_of(object));
      const auto wanted = counts_pods ? object["spec"]["replicas"].integer_or(INT64_MAX) : INT64_MAX;
      each.harm.before = std::min(running(each), wanted);
      each.was_ready = is_ready(each);
    }
    m_first_new_node = m_cluster.nodes().size();
  }

  void note_stopped(std::span<const PodId> pods) {
    std::map<std::string, std::int64_t> counts;
    for (const auto pod : pods) ++counts[workload_of(m_cluster, m_player.m_makers, pod).name.str()];
    for (const auto& [key, count] : counts) {
      const auto found = m_followed.find(key);
      if (found == m_followed.end()) continue;
      auto& each = found->second;
      each.disrupted += count;
      const auto& kind = each.workload.name.kind;
      if (kind != "Job" && kind != "Pod" && each.was_ready && !is_ready(each)) each.harm.has_downtime = true;
    }
  }

  void disrupt() {
    Disruption disruption(m_cluster, m_simulation, [&](std::span<const PodId> pods) { note_stopped(pods); });
    const auto& nodes = m_played.scenario.nodes;
    for (const auto& zone : m_played.scenario.zones) autoscaler::lose_zone(m_cluster, zone);
    switch (m_player.m_request.mode) {
      case Mode::Failure:
        return disruption.fail(nodes);
      case Mode::Deletion:
        return disruption.remove(nodes);
      case Mode::Drain:
        return note_blocks(disruption.drain(nodes));
      case Mode::Upgrade:
        return note_blocks(disruption.upgrade(nodes, m_player.m_request.surge));
    }
  }

  void note_blocks(std::vector<DrainBlock> blocks) {
    auto& obstacles = m_played.obstacles;
    for (auto& block : blocks) {
      const bool has_pod = block.kind != DrainBlock::Kind::ProtectedNode;
      auto name = has_pod ? workload_of(m_cluster, m_player.m_makers, block.pod).name
                          : ObjectName{"v1", "Node", {}, block.node.str()};
      if (block.kind == DrainBlock::Kind::Budget) name = name_of(block.budgets.front().object);
      auto known = std::ranges::find(obstacles, name, &Obstacle::object);
      if (known == obstacles.end()) known = obstacles.insert(known, {name});
      if (has_pod) known->pods.push_back(m_cluster.full_name(block.pod));
      known->blocks.push_back(std::move(block));
    }
  }

  /// A replacement may preempt a pod on another node, whose loss is the outage's too.
  void follow_victims(std::size_t first) {
    std::map<std::string, std::set<PodId>> victims;
    for (const auto pod : std::span(m_simulation.victims()).subspan(first)) {
      if (belongs_to_node(m_cluster.shape_of(pod))) continue;
      if (const auto key = workload_of(m_cluster, m_player.m_makers, pod).name.str(); !m_followed.contains(key))
        victims[key].insert(pod);
    }
    for (const auto& [key, pods] : victims) {
      auto& each = follow(*pods.begin());
      each.workload.pods.assign(pods.begin(), pods.end());
      const auto is_missed = [&](PodId id) { return m_simulation.fate_of(id).replacement_node.empty(); };
      each.harm.before = running(each) + std::ranges::count_if(pods, is_missed);
    }
  }

  Fate fate_of(const Followed& each, std::span<const PodId> pods) const {
    const auto any = [&](const auto& holds) {
      return std::ranges::any_of(pods, [&](PodId id) { return holds(m_cluster.pod(id), id); });
    };
    const auto& kind = each.workload.name.kind;
    if (kind == "Pod") return Fate::Lost;
    const auto outcome = each.slot ? m_simulation.outcome(*each.slot, false).workload : std::nullopt;
    const bool is_doubted = outcome && outcome->verdict == Verdict::Unknown;
    if (any([](const Pod& pod, PodId) { return pod.is_unplaced() && pod.created >= k_simulated_epoch; }))
      return is_doubted ? Fate::Unknown : Fate::Pending;
    if (outcome && !outcome->refusals.empty()) return is_doubted ? Fate::Unknown : Fate::Rejected;
    if (any([&](const Pod& pod, PodId id) { return pod.is_active() && !m_simulation.has_kubelet(id); }))
      return Fate::Tolerates;
    const bool is_elsewhere = any([](const Pod& pod, PodId) { return pod.is_active() && pod.elsewhere; });
    return is_elsewhere || (!each.slot && !is_workload_kind(kind)) ? Fate::Unknown : Fate::Waits;
  }

  void judge(Followed& each) const {
    auto& harm = each.harm;
    const auto pods = pods_of(each);
    harm.missing = std::max<std::int64_t>(harm.before - running(each), 0);
    harm.uses_new_nodes = std::ranges::any_of(pods, [&](PodId id) {
      const auto node = m_cluster.pod(id).node;
      return runs(id) && node >= m_first_new_node && !m_cluster.nodes()[node].added_by.empty();
    });
    if (harm.missing > 0) harm.fate = fate_of(each, pods);
    if (each.slot && harm.before > 0 && exceeds_backoff_limit(each.workload.object, each.disrupted)) {
      harm.fate = Fate::JobFails;
      harm.missing = harm.before;
    }
  }

  /// For a pod that is a copy of the one that it replaces.
  WorkloadOutcome outcome_of_copies(std::span<const PodId> pods) const {
    WorkloadOutcome out;
    const auto stuck = std::ranges::find_if(pods, [&](PodId id) {
      return m_cluster.pod(id).is_unplaced() && m_cluster.pod(id).created >= k_simulated_epoch;
    });
    out.verdict = Verdict::Pending;
    out.stuck_pod = m_cluster.pod(*stuck).name;
    out.diagnosis = scheduler::diagnose(m_player.m_scheduler.cycle_for(*stuck));
    out.message = out.diagnosis.message;
    out.answers = m_simulation.answers_for(*stuck);
    out.desired = std::ranges::count_if(pods, [&](PodId id) { return m_cluster.pod(id).is_active(); });
    out.pending = std::ranges::count_if(pods, [&](PodId id) { return m_cluster.pod(id).is_unplaced(); });
    out.updated_pods = out.desired - out.pending;
    return out;
  }

  Casualty casualty(const Followed& each) const {
    Casualty found{each.harm, each.workload, {{manifest_of(each), each.workload.object}}};
    const auto fate = each.harm.fate;
    const auto pods = pods_of(each);
    if (const auto* place = place_of(each)) found.place = *place;
    if (each.slot && (fate <= Fate::Rejected || fate == Fate::Unknown)) {
      found.outcome = m_simulation.outcome(*each.slot);
    } else if (fate == Fate::Pending) {
      found.outcome.workload = outcome_of_copies(pods);
    }
    if (fate <= Fate::Rejected) found.workload.pods = pods;
    return found;
  }

  Player& m_player;
  Cluster& m_cluster;
  Simulation m_simulation;
  Played m_played;
  std::map<std::string, Followed> m_followed;
  std::size_t m_first_new_node = 0;
};

Player::Player(Cluster& cluster, const SimulationSettings& settings, const Request& request,
               std::span<const Value> change)
    : m_cluster(cluster),
      m_settings(settings),
      m_request(request),
      m_change(change),
      m_makers(cluster),
      m_scheduler(cluster, settings.scheduler),
      m_at_rest(cluster, m_scheduler, settings) {
  for (std::size_t place = 0; place < change.size(); ++place) m_places[name_of(change[place]).str()] = place;
  m_at_rest.come_to_rest();
}

Player::Player(const Player& original, Cluster& copy)
    : m_cluster(copy),
      m_settings(original.m_settings),
      m_request(original.m_request),
      m_change(original.m_change),
      m_places(original.m_places),
      m_makers(copy),
      m_scheduler(copy, m_settings.scheduler),
      m_at_rest(original.m_at_rest, copy, m_scheduler) {}

std::vector<Played> Player::play_all(std::span<const Scenario> scenarios) {
  constexpr std::size_t k_least_for_a_thread = 50;
  const auto threads = threads_for(scenarios.size(), k_least_for_a_thread);
  std::deque<Cluster> copies;
  std::vector<std::unique_ptr<Player>> others;
  while (others.size() + 1 < threads) others.emplace_back(new Player(*this, copies.emplace_back(m_cluster)));
  std::vector<Played> all(scenarios.size());
  share_out(scenarios.size(), threads, [&](std::size_t worker, const NextIndex& next) {
    auto& player = worker == 0 ? *this : *others[worker - 1];
    // Or else a namespace would be read in the middle of whichever scenario needs it first.
    for (ShapeId id = 0; scenarios.size() > 1 && id < player.m_cluster.shape_count(); ++id)
      player.m_makers.of(player.m_cluster.shape(id));
    // Zones come last and take longest, so they are handed out first.
    while (const auto turn = next()) all[all.size() - 1 - *turn] = player.play(scenarios[all.size() - 1 - *turn]);
  });
  return all;
}

Played Player::play(const Scenario& scenario, const Inspector& inspect) {
  const Cluster::Fork fork(m_cluster);
  return Round(*this, scenario).play(inspect);
}

}  // namespace podfit::outage
