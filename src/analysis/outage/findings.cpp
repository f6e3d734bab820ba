#include "analysis/outage/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::outage {
namespace {

using Fate = Harm::Fate;

/// Each search has a budget of its own, so only the worst scenarios get one.
constexpr std::size_t k_most_searches = 3;

std::string event(Mode mode, std::string_view scenario) {
  constexpr std::string_view k_nouns[] = {"loss", "deletion", "drain", "upgrade"};
  return fmt::format("the {} of {}", k_nouns[static_cast<int>(mode)], scenario);
}

std::string_view rule_of(const Harm& harm) {
  return harm.is_unrecoverable() ? "outage-unrecoverable" : (harm.fate == Fate::Unknown ? "not-evaluated" : "");
}

Finding about(const Casualty& casualty, std::string_view rule, Severity severity) {
  Finding finding{.rule = std::string(rule), .severity = severity, .object = casualty.harm.workload};
  add_label(finding, name_label(casualty.outcome.applied.manifest));
  return finding;
}

/// The volumes that only the scenario's nodes can reach, and that hold claims of the workload's pods.
std::vector<std::string> lost_volumes(const Casualty& casualty, const Scenario& scenario, const Cluster& cluster) {
  const auto& storage = cluster.storage();
  std::set<std::string> lost;
  for (const auto pod : casualty.workload.pods) {
    for (const auto name : cluster.pod(pod).claims) {
      const auto* claim = find_in(storage.claims, {cluster.shape_of(pod).namespace_name, name});
      const auto* volume = claim != nullptr ? find_in(storage.volumes, claim->volume) : nullptr;
      if (volume == nullptr || volume->nodes.terms.empty()) continue;
      auto reach = cluster.nodes().matching(volume->nodes);
      for (const auto node : scenario.nodes) reach.set(node, false);
      bool is_reached = false;
      reach.for_each([&](NodeId) { is_reached = true; });
      if (!is_reached) lost.insert(fmt::format("{} (claim {})", volume->name.text(), name.text()));
    }
  }
  return {lost.begin(), lost.end()};
}

bool holds_attached_volume(const Casualty& casualty, const Cluster& cluster) {
  return std::ranges::any_of(casualty.workload.pods, [&](PodId pod) {
    return std::ranges::any_of(cluster.pod(pod).claims, [&](Symbol name) {
      const auto* claim = find_in(cluster.storage().claims, {cluster.shape_of(pod).namespace_name, name});
      return claim != nullptr && claim->wants.access_modes == std::vector{Symbol("ReadWriteOnce")};
    });
  });
}

void say_why_unreplaced(const Casualty& casualty, Mode mode, Finding& finding) {
  const auto fate = casualty.harm.fate;
  auto& text = finding.details.emplace_back().text;
  if (fate == Fate::Lost) {
    text = "It has no controller, so nothing makes it again.";
    finding.help = "run it from a Deployment or a Job";
  } else if (fate == Fate::JobFails) {
    text = "Each pod that is evicted counts as failed, and the Job goes over its backoffLimit.";
    finding.help = "raise backoffLimit, or add a podFailurePolicy rule that ignores the condition DisruptionTarget";
  } else if (fate == Fate::Tolerates) {
    text = "Its pods tolerate node.kubernetes.io/unreachable, so they stay on the failed node, or are put back on it.";
    finding.help = "narrow the toleration to the taints that it is meant for, or give it tolerationSeconds";
  } else if (mode == Mode::Failure) {
    const auto& kind = casualty.harm.workload.kind;
    text = kind == "Job" || kind == "JobSet"
               ? "With podReplacementPolicy Failed, a Job waits until its pod has ended."
               : fmt::format("A {} makes a pod again only once the old one is gone.", kind);
    text += " No kubelet can confirm that, so the pod stays Terminating.";
    finding.help =
        "delete the Node, or taint it node.kubernetes.io/out-of-service once it is off; --deleted shows what follows";
  } else {
    text = "Its controller makes no replacement while another of its pods is not ready.";
  }
}

/// A replacement that fails has the rule of `check` until `reword`, since the search for fixes goes by it.
Finding cause_finding(const Casualty& casualty, Mode mode, const Cluster& cluster) {
  const auto fate = casualty.harm.fate;
  if (fate == Fate::Pending) return pending_finding(casualty.outcome, cluster);
  if (fate == Fate::Rejected) return refusal_finding(casualty.outcome, cluster);
  auto finding = about(casualty, rule_of(casualty.harm), Severity::Note);
  if (fate != Fate::Unknown) say_why_unreplaced(casualty, mode, finding);
  return finding;
}

std::string unknown_reason(const Casualty& casualty) {
  const auto& workload = casualty.outcome.workload;
  if (workload && !workload->unknowns.empty()) return join(workload->unknowns, "; ");
  return "its replacement is up to a controller, a scheduler or an autoscaler that is not modelled";
}

Finding obstacle_finding(const Obstacle& obstacle, const std::string& when) {
  using Kind = DrainBlock::Kind;
  const auto& block = obstacle.blocks.front();
  const auto pods = abridged(obstacle.pods);
  Finding finding{.rule = "drain-blocked", .object = obstacle.object};
  std::string reason;
  if (block.kind == Kind::Budget) {
    const auto& budget = block.budgets.front();
    const auto& spec = budget.object["spec"];
    reason = "it never lets " + pods + " be evicted";
    finding.kubernetes_message = "Cannot evict pod as it would violate the pod's disruption budget.";
    add_label(finding, {(spec["minAvailable"] ? spec["minAvailable"] : spec["maxUnavailable"]).span()});
    finding.details.push_back(
        {budget.desired ? fmt::format("It needs {}, and has {} once all that can be replaced is ready.",
                                      counted(*budget.desired, "healthy pod"), budget.healthy)
                        : "It cannot tell how many pods to expect, since they have no owner with a replica count."});
    finding.help =
        "let it allow one disruption, and leave room for a replacement to turn ready; for pods that are not ready, set "
        "unhealthyPodEvictionPolicy: AlwaysAllow";
  } else if (block.kind == Kind::SeveralBudgets) {
    std::vector<std::string> names;
    names.reserve(block.budgets.size());
    for (const auto& budget : block.budgets) names.push_back(name_of(budget.object).name);
    reason = fmt::format("the budgets {} all select {}", abridged(names), pods);
    finding.kubernetes_message =
        "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.";
    finding.help = "narrow their selectors, so that each pod has one budget";
  } else if (block.kind == Kind::NoController) {
    reason = "it has no controller, so kubectl drain refuses to evict it";
    finding.help = "run it from a Deployment or a Job; with kubectl drain --force it is lost";
  } else {
    reason = block.kind == Kind::ProtectedNode ? "an annotation keeps the node from being disrupted"
                                               : fmt::format("the annotation {} protects {}", block.annotation, pods);
    finding.help = "remove the annotation for the upgrade, or wait until the work is done";
  }
  finding.message = fmt::format("{} blocks {}: {}", obstacle.object.str(), when, reason);
  if (!finding.kubernetes_message.empty())
    finding.details.push_back({"Kubernetes will say: " + finding.kubernetes_message});
  return finding;
}

/// Those that could not be listed, and on which a recovery may hang.
std::vector<std::string> unseen_kinds(const Cluster& cluster, Mode mode) {
  std::vector<std::string> kinds;
  for (const auto* kind : {"Pod", "Deployment", "ReplicaSet", "StatefulSet", "Job", "ReplicationController",
                           "Namespace", "LimitRange", "ResourceQuota", "ServiceAccount", "PriorityClass",
                           "RuntimeClass", "PersistentVolumeClaim", "PersistentVolume", "StorageClass", "CSINode"}) {
    if (cluster.coverage().hides(kind)) kinds.emplace_back(kind);
  }
  if (mode >= Mode::Drain && cluster.may_hide("PodDisruptionBudget")) kinds.emplace_back("PodDisruptionBudget");
  return kinds;
}

std::string conclusion(const OutageReport& report) {
  const auto& all = report.scenarios;
  const auto fails = [](const Played& each) { return each.missing() > 0 || !each.obstacles.empty(); };
  const auto failed = std::ranges::count_if(all, fails);
  const auto unknown = std::ranges::count_if(all, [&](const Played& each) { return each.is_unknown && !fails(each); });
  if (all.size() > 1) {
    const auto total = counted(std::ssize(all), "scenario");
    if (failed + unknown == 0) return "every pod comes back in each of " + total;
    return fmt::format("{} of {} do lasting harm{}", failed, total,
                       unknown > 0 ? fmt::format(", and {} could not be evaluated", unknown) : "");
  }
  const auto& only = all.front();
  const auto when = event(report.mode, only.scenario.name);
  if (!only.obstacles.empty()) return when + " never ends";
  if (failed > 0) return fmt::format("{} cannot come back after {}", counted(only.missing(), "pod"), when);
  return unknown > 0 ? when + " could not be evaluated in full" : "every pod comes back after " + when;
}

class OutageExplainer {
 public:
  OutageExplainer(const Cluster& cluster, const OutageReport& report, const Fixer& fix, CheckResult& result)
      : m_cluster(cluster), m_mode(report.mode), m_fix(fix), m_result(result) {
    for (const auto& played : report.scenarios) {
      for (const auto& harm : played.harms) {
        for (const auto rule : rules_of(harm)) m_scenarios[{rule, harm.workload.str()}].push_back(&played);
      }
      for (const auto& each : played.obstacles) m_scenarios[{"drain-blocked", each.object.str()}].push_back(&played);
    }
  }

  /// Reports what this scenario is the worst for.
  void explain(Player& player, const Played& played) {
    for (const auto& obstacle : played.obstacles) {
      if (is_worst(played, "drain-blocked", obstacle.object))
        add(obstacle_finding(obstacle, event(m_mode, played.scenario.name)), nullptr);
    }
    const auto is_news = [&](const Harm& harm) {
      return std::ranges::any_of(rules_of(harm), [&](auto rule) { return is_worst(played, rule, harm.workload); });
    };
    if (std::ranges::any_of(played.harms, is_news))
      player.play(played.scenario, [&](std::vector<Casualty> casualties) { describe(played, std::move(casualties)); });
  }

 private:
  /// Downtime that never ends is part of the graver finding.
  static std::vector<std::string_view> rules_of(const Harm& harm) {
    std::vector<std::string_view> rules;
    if (!rule_of(harm).empty()) rules.push_back(rule_of(harm));
    if (harm.has_downtime && !(harm.is_unrecoverable() && harm.missing == harm.before))
      rules.emplace_back("outage-downtime");
    return rules;
  }

  bool is_worst(const Played& played, std::string_view rule, const ObjectName& object) const {
    const auto* found = find_in(m_scenarios, {rule, object.str()});
    return found != nullptr && found->front() == &played;
  }

  void describe(const Played& played, std::vector<Casualty> casualties) {
    const auto when = event(m_mode, played.scenario.name);
    for (const auto& each : casualties) {
      if (is_worst(played, "outage-downtime", each.harm.workload)) add(downtime_finding(each, when), &each);
    }
    std::erase_if(casualties,
                  [&](const Casualty& each) { return !is_worst(played, rule_of(each.harm), each.harm.workload); });
    const auto is_curable = [](const Casualty& each) {
      return each.harm.fate <= Fate::Rejected && each.workload.object;
    };
    const auto curable = casualties.size() - std::ranges::stable_partition(casualties, is_curable).size();
    std::vector<Finding> findings;
    findings.reserve(casualties.size());
    for (const auto& each : casualties) findings.push_back(cause_finding(each, m_mode, m_cluster));
    if (m_fix && curable > 0 && ++m_searches <= k_most_searches) {
      m_fix(std::span(casualties).first(curable), std::span(findings).first(curable));
    } else if (m_fix) {
      for (auto& finding : std::span(findings).first(curable)) finding.help = "ask about this scenario alone for fixes";
    }
    for (std::size_t i = 0; i < findings.size(); ++i) {
      reword(casualties[i], played, findings[i]);
      add(std::move(findings[i]), &casualties[i]);
    }
  }

  Finding downtime_finding(const Casualty& casualty, const std::string& when) const {
    auto finding = about(casualty, "outage-downtime", Severity::Warning);
    finding.message = fmt::format("{} has no ready replica for a while in {}", casualty.harm.workload.str(), when);
    finding.help = casualty.harm.before == 1 ? "run a second replica, in another place"
                                             : "spread its replicas with topologySpreadConstraints";
    if (m_mode >= Mode::Drain && casualty.harm.before > 1) finding.help = "give it a PodDisruptionBudget";
    if (m_mode == Mode::Failure && holds_attached_volume(casualty, m_cluster)) {
      finding.details.push_back(
          {"Its ReadWriteOnce volume stays attached to the failed node for some minutes more, and the replacement "
           "cannot start until then."});
    }
    return finding;
  }

  void reword(const Casualty& casualty, const Played& played, Finding& finding) const {
    const auto& harm = casualty.harm;
    const auto when = event(m_mode, played.scenario.name);
    finding.rule = rule_of(harm);
    if (harm.fate == Fate::Unknown) {
      // With the scenario left out of the message, the text report has one line for all workloads with this reason.
      finding.message = fmt::format("{}: in an outage, {}", harm.workload.str(), unknown_reason(casualty));
      finding.details.push_back({"It is hit by " + when + '.'});
      return;
    }
    finding.severity = Severity::Error;
    finding.message = harm.fate == Fate::Lost
                          ? fmt::format("{} is lost in {}", harm.workload.str(), when)
                          : fmt::format("{}: {} of {} cannot come back after {}", harm.workload.str(), harm.missing,
                                        counted(harm.before, "pod"), when);
    if (const auto lost = lost_volumes(casualty, played.scenario, m_cluster); !lost.empty())
      finding.details.push_back({"No other node can reach the volume " + abridged(lost) + '.'});
    if (harm.has_downtime && harm.missing == harm.before) finding.details.push_back({"It has no ready replica left."});
  }

  void add(Finding finding, const Casualty* casualty) {
    const auto& all = m_scenarios.at({finding.rule, finding.object.value_or(ObjectName()).str()});
    std::vector<std::string> others;
    for (const auto* each : std::span(all).subspan(1)) others.push_back(each->scenario.name);
    if (!others.empty()) finding.details.push_back({"It is also hit by " + event(m_mode, abridged(others, 6)) + '.'});
    finding.slot.reset();
    if (casualty != nullptr) {
      finding.slot = m_result.outcomes.size();
      m_result.outcomes.push_back(casualty->outcome);
      if (finding.rule == "outage-downtime") m_result.outcomes.back().workload.reset();
    }
    m_result.findings.push_back(std::move(finding));
  }

  const Cluster& m_cluster;
  Mode m_mode;
  const Fixer& m_fix;
  CheckResult& m_result;
  /// By rule and object, the worst first.
  std::map<std::pair<std::string_view, std::string>, std::vector<const Played*>> m_scenarios;
  std::size_t m_searches = 0;
};

}  // namespace

CheckResult explain(Cluster& cluster, Player& player, Mode mode, std::span<const Scenario> scenarios,
                    const Fixer& fix) {
  const auto unseen = unseen_kinds(cluster, mode);
  auto report = std::make_shared<OutageReport>(OutageReport{mode, player.play_all(scenarios)});
  for (auto& played : report->scenarios) played.is_unknown = played.is_unknown || !unseen.empty();
  // Of two that do the same harm, the one that takes fewer nodes is the likelier.
  std::ranges::stable_sort(report->scenarios, std::greater(), [](const Played& each) {
    return std::tuple(each.missing(), each.obstacles.size(), each.is_unknown, each.downtimes(),
                      -std::ssize(each.scenario.nodes));
  });
  CheckResult result;
  result.question = CheckResult::Question::Outage;
  OutageExplainer explainer(cluster, *report, fix, result);
  for (const auto& played : report->scenarios) explainer.explain(player, played);
  if (!unseen.empty()) {
    result.findings.push_back(
        {.rule = "not-evaluated",
         .severity = Severity::Note,
         .message = fmt::format("no scenario is known to be safe, since the {} {} could not be seen",
                                unseen.size() == 1 ? "kind" : "kinds", abridged(unseen, 6))});
  }
  result.has_unknowns = std::ranges::any_of(report->scenarios, &Played::is_unknown);
  result.conclusion = conclusion(*report);
  result.outage = std::move(report);
  return result;
}

}  // namespace podfit::outage
