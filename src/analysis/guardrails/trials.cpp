#include "analysis/guardrails/trials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "autoscaler/autoscaler.hpp"
#include "model/kinds.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit::guardrails {
namespace {

/// More would make a careless maximum slow to try.
constexpr std::int64_t k_most_added_replicas = 1000;

bool can_grow(const Workload& workload) {
  return workload.autoscaler && workload.samples.size() == 1 && is_replicated(kind_of(workload.object)) &&
         workload.samples.front().most > workload.samples.front().desired;
}

Value at_its_maximum(const Workload& workload) {
  auto manifest = workload.object.without("status");
  if (!can_grow(workload)) return manifest;
  const auto& sample = workload.samples.front();
  return manifest.with({"spec", "replicas"},
                       Value::integer(std::min(sample.most, sample.desired + k_most_added_replicas)));
}

/// Whether its rollouts may have old and new pods at once, which a restart does not try.
bool may_surge(const Value& object) {
  const auto kind = kind_of(object);
  const auto& spec = object["spec"];
  if (kind == "DaemonSet") return spec["updateStrategy"]["rollingUpdate"]["maxSurge"].integer_or(1) != 0;
  return (kind == "Deployment" || kind == k_rollout_kind) && spec["template"] &&
         spec["strategy"]["type"].text() != "Recreate";
}

std::string words_of(const WorkloadOutcome& outcome) {
  if (!outcome.message.empty()) return outcome.message;
  if (!outcome.victims.empty()) return "it would preempt " + outcome.victims.front().name;
  return outcome.unknowns.empty() ? "it would have fewer pods" : outcome.unknowns.front();
}

}  // namespace

Trials::Trials(Cluster& cluster, const SimulationSettings& settings)
    : m_cluster(cluster), m_settings(settings), m_scheduler(cluster, settings.scheduler) {
  m_forks.emplace_back(cluster);
}

bool Trials::may_grow(Symbol pool) {
  return autoscaler::ceiling_of(autoscaler_context(m_cluster, m_settings), pool).has_value();
}

void Trials::undo_to(std::size_t depth) {
  while (m_forks.size() > depth) m_forks.pop_back();
}

bool Trials::Fate::is_worse_than(const Fate& before) const {
  return (fails && !before.fails) || (is_unknown && !before.is_unknown && !before.fails) || running < before.running ||
         victims > before.victims;
}

std::optional<Trials::Fate> Trials::play_stage(const Workload& workload, Stage stage, std::vector<PodId>& pods) {
  if (stage == Stage::Maximum ? !can_grow(workload) : stage == Stage::Rollout && !may_surge(workload.object))
    return std::nullopt;
  auto simulation = *m_settled;  // NOLINT(bugprone-unchecked-optional-access)
  WorkloadOutcome outcome;
  const auto kind = kind_of(workload.object);
  if (stage == Stage::Restart) {
    // A pod stands for those that are like it, and comes back alone.
    const auto count = kind == "Pod" ? std::min<std::ptrdiff_t>(std::ssize(pods), 1) : std::ssize(pods);
    outcome = restart(m_cluster, simulation, {workload.object, {pods.begin(), pods.begin() + count}}, true);
  } else {
    auto manifest = at_its_maximum(workload);
    if (stage == Stage::Rollout)
      manifest = manifest.with({"spec", "template", "metadata", "annotations", "podfit/trial"}, Value::string("1"));
    simulation.apply(0, manifest);
    simulation.scale_up();
    outcome = simulation.outcome(0).workload.value_or(WorkloadOutcome());
  }
  if (stage == Stage::Restart && kind != "CronJob" && !is_failure(outcome)) {
    std::erase_if(pods, [&](PodId pod) { return kind != "Pod" || !m_cluster.pod(pod).exists(); });
    std::ranges::copy(simulation.pods_of(0), std::back_inserter(pods));
  }
  return Fate{is_failure(outcome), outcome.verdict == Verdict::Unknown, outcome.updated_pods + outcome.old_pods,
              outcome.victims.size(), words_of(outcome)};
}

std::string Trials::enact(const Trial& trial, Played& played) {
  for (const auto& object : trial.objects) {
    const auto applied = apply_object(m_cluster, object, m_settings.plugins);
    if (!applied.refusals.empty()) return "the cluster would refuse it: " + applied.refusals.front().message;
  }
  for (const auto& node : trial.nodes) m_cluster.put_node(node);
  for (auto* workload : trial.admitted) {
    for (auto& sample : workload->samples) {
      auto admitted = admit_pod(sample.submitted, m_cluster, m_settings);
      if (!sample.is_refused && !admitted.refusals.empty())
        return fmt::format("{} could not start again: {}", workload->name(), admitted.refusals.front().message);
      played.samples.emplace_back(&sample, std::move(admitted.object));
    }
  }
  return {};
}

Trials::Played Trials::play(const Trial& trial) {
  Played played;
  m_forks.emplace_back(m_cluster);
  played.refusal = enact(trial, played);
  if (!played.refusal.empty()) return played;
  for (auto* workload : trial.restarted) {
    auto pods = workload->pods;
    const auto had = std::ranges::count_if(pods, [&](PodId pod) { return m_cluster.pod(pod).is_active(); });
    for (const auto stage : {Stage::Restart, Stage::Maximum, Stage::Rollout}) {
      m_forks.emplace_back(m_cluster);
      const auto fate = play_stage(*workload, stage, pods);
      const bool is_suspect = fate && fate->is_worse_than({.running = had});
      if (is_suspect) played.suspects.push_back({workload, stage, *fate});
      const bool stays = stage == Stage::Restart && !is_suspect && kind_of(workload->object) != "CronJob";
      stays ? void(played.pods.emplace_back(workload, pods)) : m_forks.pop_back();
    }
  }
  return played;
}

std::string Trials::harm_to(const Suspect& suspect, const Trial& trial) {
  const auto& [workload, stage, fate] = suspect;
  // Where nodes change, a pod that something else places may have nowhere to go, though it is as unknown as before.
  if (!fate.is_unknown || trial.nodes.empty() || stage != Stage::Restart) {
    const Cluster::Fork fork(m_cluster);
    auto pods = workload->pods;
    if (!fate.is_worse_than(play_stage(*workload, stage, pods).value_or(Fate()))) return {};
  }
  std::string what = stage == Stage::Restart ? "start again" : "roll out";
  if (stage == Stage::Maximum) what = "reach the maximum of " + name_of(workload->autoscaler).str();
  return fmt::format("{} {} not {}: {}", workload->name(), fate.is_unknown ? "might" : "could", what, fate.message);
}

std::string Trials::attempt(const Trial& trial) {
  if (!m_settled && !trial.restarted.empty()) {
    // Pods that wait now would take the room that a restart frees, whatever the guardrail. They keep their quota.
    for (PodId id = 0; id < m_cluster.pod_count(); ++id) {
      if (!m_cluster.pod(id).is_unplaced()) continue;
      m_cluster.update_pod(id, [](Pod& pod) {
        pod.elsewhere = true;
        pod.nominated = k_no_node;
      });
    }
    m_settled.emplace(m_cluster, m_scheduler, m_settings).come_to_rest();
  }
  const auto depth = m_forks.size();
  auto played = play(trial);
  if (!played.refusal.empty() || !played.suspects.empty()) {
    undo_to(depth);
    if (!played.refusal.empty()) return played.refusal;
    for (const auto& suspect : played.suspects) {
      if (auto harm = harm_to(suspect, trial); !harm.empty()) return harm;
    }
    // They fare no better without it.
    played = play(trial);
  }
  for (auto& [workload, pods] : played.pods) workload->pods = std::move(pods);
  for (auto& [sample, admitted] : played.samples) sample->admitted = std::move(admitted);
  return {};
}

}  // namespace podfit::guardrails
