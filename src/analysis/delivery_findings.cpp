#include "analysis/delivery_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "simulation/dependents.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_claim = "PersistentVolumeClaim";

/// What Kubernetes does about a pod that lacks an object of this kind.
std::string_view consequence(std::string_view kind) {
  if (kind == "ConfigMap" || kind == "Secret") return "its containers cannot start";
  if (kind == "Namespace") return "it is deleted too";
  if (kind == "StorageClass") return "a new claim gets no volume";
  return kind == k_claim ? "a new pod stays Pending" : "a new pod is refused";
}

/// The annotation that gives an object its turn, or else its name.
Label turn_label(const Value& manifest, std::string text) {
  for (const auto* key : {k_argo_wave, k_argo_hook, k_helm_weight, k_helm_hook}) {
    if (const auto span = manifest["metadata"]["annotations"][key].span()) return {span, std::move(text)};
  }
  return name_label(manifest, std::move(text));
}

class DeliveryExplainer {
 public:
  DeliveryExplainer(const SyncPlan& plan, const Cluster& cluster, CheckResult& result)
      : m_plan(plan), m_cluster(cluster), m_result(result) {
    for (const auto& object : plan.pruned()) m_pruned.emplace(object_key(object), object);
    for (std::size_t index = 0; index < result.findings.size(); ++index) {
      const auto& [rule, slot] = std::tie(result.findings[index].rule, result.findings[index].slot);
      if (slot && (rule == "pod-rejected" || rule == "pod-pending" || rule == "invalid-object"))
        m_failures.emplace(*slot, index);
    }
  }

  void explain_gap(const SyncPlan::Gap& gap) {
    const auto& workload = m_result.outcomes[gap.slot].workload;
    if (!workload || workload->desired == 0 || workload->is_unchanged || workload->verdict == Verdict::Invalid) return;
    const auto& provider = m_plan.objects[gap.provider];
    const auto needed = name_of(provider).str();
    const auto now = m_plan.describe(m_plan.turns[gap.slot].stage);
    const auto later = m_plan.describe(m_plan.turns[gap.provider].stage);
    auto* finding = gap.is_certain ? failure_over(gap.slot, gap.reference.key) : nullptr;
    if (finding == nullptr) {
      finding = &add(gap.slot, "needed-too-early", gap.is_certain ? Severity::Error : Severity::Warning,
                     fmt::format("needs {}, which this change applies only after it", needed));
      finding->key = needed;
    }
    relabel(*finding, {gap.reference.name.span(), "is needed in " + now});
    add_label(*finding, turn_label(provider, "comes only with " + later));
    finding->details.push_back(
        {fmt::format("{} comes later in the same change: with {}, which waits for {}.{}{}", needed, later, now,
                     !m_plan.is_argo && now == later ? " Helm takes hooks of one weight by name." : "",
                     gap.is_certain ? ""
                                    : " That works only if an earlier delivery has left it in the cluster, and "
                                      "nothing that podfit was given shows whether one has.")});
    finding->help = m_plan.is_argo ? "give it the same phase and wave, or an earlier one"
                                   : "make it a hook of the same events, with a lower helm.sh/hook-weight";
    if (provider["kind"].text() == k_claim) finding->help = "run the workload later, since a hook's claim is not kept";
  }

  void report_blockage(std::span<const std::size_t> blockers) {
    const auto stage = m_plan.turns[blockers.front()].stage;
    std::vector<std::string> held;
    std::vector<std::string> unpruned;
    for (const auto& later : std::span(m_plan.stages).subspan(stage + 1)) {
      for (const auto slot : later.slots) held.push_back(name_of(m_plan.objects[slot]).str());
      for (const auto& object : later.pruned) unpruned.push_back(name_of(object).str());
    }
    std::vector<std::string> parts;
    if (!held.empty())
      parts.push_back(fmt::format("{} {} never applied", abridged(held), held.size() == 1 ? "is" : "are"));
    if (!unpruned.empty())
      parts.push_back(fmt::format("{} {} never pruned", abridged(unpruned), unpruned.size() == 1 ? "is" : "are"));
    // A claim that waits has no failure of its own to report.
    const auto unexplained =
        std::ranges::find_if(blockers, [&](std::size_t slot) { return !m_failures.contains(slot); });
    const bool is_claim = unexplained != blockers.end();
    const auto slot = is_claim ? *unexplained : blockers.front();
    auto& finding = add(slot, "sync-blocked", is_claim ? Severity::Error : Severity::Warning,
                        fmt::format("the {} stops at {}, so {}", m_plan.is_argo ? "sync" : "release",
                                    m_plan.describe(stage), join(parts, ", and ")));
    for (const auto each : blockers) add_label(finding, turn_label(m_plan.objects[each], "never turns healthy"));
    if (is_claim) {
      finding.details.push_back(
          {"Its StorageClass binds a claim only for a pod (WaitForFirstConsumer), and Argo CD "
           "waits until it is bound."});
    }
    finding.help = is_claim ? "put the claim in the wave of the first pod that mounts it"
                            : "cure its failure, and podfit will predict the pods of what follows";
  }

  void follow_pruned() {
    if (m_pruned.empty()) return;
    std::set<ObjectKey> in_change;
    for (const auto slot : m_plan.order) {
      in_change.insert(object_key(m_plan.objects[slot]));
      if (!m_plan.turns[slot].is_skipped) follow_to_manifest(slot);
    }
    std::map<ObjectKey, std::vector<std::string>> users;
    for (const auto* kind :
         {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob", "Pod"}) {
      for (const auto& live : m_cluster.objects().list_everywhere(kind)) {
        if (in_change.contains(object_key(live)) || is_pruned(live) || !may_make_pods_again(live)) continue;
        for (const auto& reference : lost_by(live)) users[reference.key].push_back(name_of(live).str());
      }
    }
    for (const auto& [key, names] : users) {
      auto& finding = add_for_pruned(key, "breaks-on-restart",
                                     fmt::format("is removed, but {} still {} it: {}", abridged(names),
                                                 names.size() == 1 ? "needs" : "need", consequence(std::get<0>(key))));
      finding.help = "keep it, or change those workloads first";
    }
    for (const auto& [key, object] : m_pruned) report_losses(key, object);
  }

 private:
  /// Null unless the object in `slot` fails for the lack of this one.
  Finding* failure_over(std::size_t slot, const ObjectKey& lacked) {
    const auto* index = find_in(m_failures, slot);
    if (index == nullptr) return nullptr;
    auto& finding = m_result.findings[*index];
    const auto& [kind, namespace_name, name] = lacked;
    // The scheduler says that a claim is unbound, and does not name its class.
    auto sign = kind == "StorageClass" ? "unbound" : fmt::format("{} {}", lowercase(kind), quote(name));
    if (kind == "PriorityClass") sign = fmt::format("with name {} was", name);
    if (kind == "Namespace") sign = fmt::format("namespace {} because", name);
    const auto says_it = [&](const Detail& detail) { return lowercase(detail.text).find(sign) != std::string::npos; };
    return std::ranges::any_of(finding.details, says_it) ? &finding : nullptr;
  }

  static void relabel(Finding& finding, Label label) {
    const auto same = std::ranges::find(finding.labels, label.span, &Label::span);
    if (same == finding.labels.end()) return add_label(finding, std::move(label));
    *same = std::move(label);
  }

  Finding& add(std::size_t slot, std::string rule, Severity severity, std::string_view text) {
    const auto name = name_of(m_plan.objects[slot]);
    return m_result.findings.emplace_back(Finding{.rule = std::move(rule),
                                                  .severity = severity,
                                                  .message = fmt::format("{}: {}", name.str(), text),
                                                  .object = name,
                                                  .slot = slot});
  }

  Finding& add_for_pruned(const ObjectKey& key, std::string rule, std::string_view text) {
    const auto& object = m_pruned.at(key);
    const auto name = name_of(object);
    auto& finding = m_result.findings.emplace_back(Finding{.rule = std::move(rule),
                                                           .severity = Severity::Warning,
                                                           .message = fmt::format("{}: {}", name.str(), text),
                                                           .object = name});
    add_label(finding, name_label(object, "the change removes this"));
    return finding;
  }

  bool is_pruned(const Value& object) const {
    return m_pruned.contains(object_key(object)) ||
           m_pruned.contains({"Namespace", "", object["metadata"]["namespace"].str()});
  }

  /// An object that has a controller is spoken for by that, if the snapshot shows it.
  bool may_make_pods_again(const Value& live) const {
    const auto& owner = controller_of(live);
    const auto kind = qualified_kind(owner["apiVersion"].text(), owner["kind"].text());
    const auto home = live["metadata"]["namespace"].str();
    if (owner && (m_pruned.contains({kind, home, owner["name"].str()}) ||
                  (is_workload_kind(kind) && (live["kind"].text() == "Pod" || m_cluster.saw(kind)))))
      return false;
    if (live["kind"].text() == "Job" || live["kind"].text() == "Pod")
      return !dependents_of(m_cluster, live).pods.empty();
    return true;
  }

  std::vector<Reference> lost_by(const Value& object) const {
    auto references = references_of(object);
    std::erase_if(references, [&](const Reference& each) {
      const auto* pruned = find_in(m_pruned, each.key);
      return pruned == nullptr || m_plan.may_be_generated(*pruned);
    });
    return references;
  }

  void follow_to_manifest(std::size_t slot) {
    const auto& applied = m_result.outcomes[slot].applied;
    const auto& written = m_plan.objects[slot];
    auto lost = lost_by(applied.stored ? applied.stored : written);
    if (const ObjectKey home("Namespace", "", written["metadata"]["namespace"].str()); m_pruned.contains(home))
      lost = {{home, written["metadata"]["namespace"]}};
    for (const auto& [key, name] : lost) {
      const auto& pruned = m_pruned.at(key);
      const auto needed = name_of(pruned).str();
      auto* finding = failure_over(slot, key);
      if (finding != nullptr) {
        finding->details.push_back({fmt::format("It needs {}, which this change removes.", needed)});
      } else {
        finding = &add(slot, "breaks-on-restart", Severity::Warning,
                       fmt::format("needs {}, which this change removes: {}", needed, consequence(std::get<0>(key))));
        finding->key = needed;
      }
      relabel(*finding, {name.span(), "the change removes " + needed});
      if (finding->labels.empty()) add_label(*finding, name_label(written));
      add_label(*finding, name_label(pruned, "is no longer in the change"));
      finding->help = fmt::format("keep {}, or stop using it in the same change", needed);
    }
  }

  /// What goes with a pruned object, and cannot be had back from Git.
  void report_losses(const ObjectKey& key, const Value& object) {
    const auto& kind = std::get<0>(key);
    if (kind != "Namespace" && kind != k_claim && kind != "StatefulSet") return;
    std::vector<std::string> lost;
    for (const auto& each : dependents_of(m_cluster, object).objects) {
      const auto its_kind = each["kind"].text();
      const auto name = each["metadata"]["name"].text();
      const bool is_given = name == "default" || name == "kube-root-ca.crt" || its_kind == "Event";
      if (its_kind == k_claim) {
        if (const auto data = data_of(each); !data.empty() && (kind == k_claim || !m_pruned.contains(object_key(each))))
          lost.insert(lost.begin(), kind == k_claim ? data : name_of(each).str());
      } else if (kind == "Namespace" && !is_given && !controller_of(each) && !m_pruned.contains(object_key(each))) {
        lost.push_back(name_of(each).str());
      }
    }
    if (lost.empty()) return;
    auto& finding = add_for_pruned(key, "prunes-live-data", "is removed, and with it " + abridged(lost));
    finding.help =
        "if that is not meant, first mark it with Prune=false, helm.sh/resource-policy: keep, or Flux's "
        "prune: disabled";
  }

  /// Empty if the claim has no volume.
  std::string data_of(const Value& claim) const {
    const auto volume = claim["spec"]["volumeName"].str();
    if (volume.empty()) return {};
    const auto policy =
        m_cluster.objects().find("PersistentVolume", {}, volume)["spec"]["persistentVolumeReclaimPolicy"];
    return policy.text() == "Retain" ? fmt::format("its hold on the volume {}, which is retained", volume)
                                     : "the data on the volume " + volume;
  }

  const SyncPlan& m_plan;
  const Cluster& m_cluster;
  CheckResult& m_result;
  std::map<ObjectKey, Value> m_pruned;
  std::map<std::size_t, std::size_t> m_failures;  ///< From a slot to the place of its finding.
};

}  // namespace

void explain_delivery(const SyncPlan& plan, std::span<const std::size_t> blockers, const Cluster& cluster,
                      CheckResult& result) {
  DeliveryExplainer explainer(plan, cluster, result);
  for (const auto& gap : plan.gaps) explainer.explain_gap(gap);
  if (!blockers.empty()) explainer.report_blockage(blockers);
  explainer.follow_pruned();
  for (const auto& object : plan.pruned()) result.pruned.push_back(name_of(object));
}

std::optional<Candidate> close_gaps(const SyncPlan& plan, std::size_t slot) {
  const auto annotate = [](const char* key, std::string_view text) {
    return proposals::set({"metadata", "annotations", key}, text);
  };
  const auto& stage = plan.stages[plan.turns[slot].stage];
  Candidate candidate{{}, {}, Invasiveness::Tidy};
  std::vector<std::string> names;
  for (const auto& gap : plan.gaps) {
    if (gap.slot != slot || !gap.is_certain) continue;
    const auto& provider = plan.objects[gap.provider];
    const auto& from = plan.stages[plan.turns[gap.provider].stage];
    std::vector<Edit> edits;
    if (from.phase != stage.phase) {
      // A hook is deleted before each run, and a claim's data with it.
      if (provider["kind"].text() == k_claim) return std::nullopt;
      candidate.risk = "a hook is deleted and made again each time, and is neither pruned nor uninstalled";
      edits.push_back(plan.is_argo
                          ? annotate(k_argo_hook, stage.phase == SyncPlan::Phase::Pre ? "PreSync" : "Sync")
                          : annotate(k_helm_hook, plan.objects[slot]["metadata"]["annotations"][k_helm_hook].text()));
    }
    if (!plan.is_argo) edits.push_back(annotate(k_helm_weight, std::to_string(stage.wave - 1)));
    if (plan.is_argo && from.wave > stage.wave) edits.push_back(annotate(k_argo_wave, std::to_string(stage.wave)));
    candidate.edits.push_back({gap.provider, std::move(edits)});
    names.push_back(name_of(provider).str());
  }
  if (names.empty()) return std::nullopt;
  candidate.title = fmt::format("apply {} earlier{}", abridged(names), candidate.risk.empty() ? "" : ", as a hook");
  return candidate;
}

}  // namespace podfit
