#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "workload/custom/argo_strategy.hpp"
#include "workload/custom/argo_template.hpp"
#include "workload/custom/operators.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

/// One of a Rollout's ReplicaSets. One whose template is not known has no `replicas.pod`, and can only shrink.
struct RolloutSet {
  std::string name = {};
  Replicas replicas = {};
  Value live = {};
};

std::vector<RolloutSet> live_rollout_sets(const Applied& applied) {
  static const Symbol k_hash(k_rollout_hash_label);
  const auto& cluster = applied.cluster;
  const auto home = applied.namespace_name();
  const auto prefix = std::string(applied.name()) + '-';
  std::vector<RolloutSet> sets;
  for (const auto& set : cluster.objects().list("ReplicaSet", home.text(), prefix)) {
    const auto& owner = controller_of(set);
    if (owner["kind"].text() != "Rollout" || owner["name"].text() != applied.name()) continue;
    const auto name = set["metadata"]["name"].str();
    sets.push_back({name,
                    {pod_from_template(set, template_of(set)), count_or(set["spec"]["replicas"], 1),
                     cluster.pods_owned_by(home, "ReplicaSet", name)},
                    set});
  }
  if (cluster.saw("ReplicaSet")) return sets;
  for (const auto id : cluster.shapes_in(home)) {
    const auto* hash = cluster.shape(id).labels.find(k_hash);
    const auto name = cluster.shape(id).owner_name.text();
    if (hash == nullptr || name != prefix + hash->str() || std::ranges::count(sets, name, &RolloutSet::name) > 0)
      continue;
    auto& set =
        sets.emplace_back(RolloutSet{std::string(name), {{}, 0, cluster.pods_owned_by(home, "ReplicaSet", name)}});
    set.replicas.wanted = set.replicas.active(cluster);
  }
  return sets;
}

/// Says what an update runs beside the Rollout's own pods.
void note_rollout_extras(const Applied& applied, Trail& trail) {
  const auto& strategy = applied.spec()["strategy"];
  std::vector<Value> analyses = {strategy["canary"]["analysis"], strategy["blueGreen"]["prePromotionAnalysis"],
                                 strategy["blueGreen"]["postPromotionAnalysis"]};
  for (const auto& step : strategy["canary"]["steps"].items()) {
    analyses.push_back(step["analysis"]);
    if (const auto& experiment = step["experiment"])
      trail.note({fmt::format("an experiment of Rollout {}", applied.name()), "its pods are not simulated",
                  experiment.span()});
  }
  for (const auto& analysis : analyses) {
    for (const auto& reference : analysis["templates"].items()) {
      const bool is_shared = reference["clusterScope"].is_true();
      const std::string kind = is_shared ? "ClusterAnalysisTemplate" : "AnalysisTemplate";
      const auto name = reference["templateName"].text();
      const auto found =
          applied.cluster.objects().find(kind + ".argoproj.io", is_shared ? "" : applied.namespace_name().text(), name);
      const auto runs_job = [](const Value& metric) { return static_cast<bool>(metric["provider"]["job"]); };
      if (found && std::ranges::none_of(found["spec"]["metrics"].items(), runs_job)) continue;
      trail.note(
          {fmt::format("{} {}", kind, name),
           found ? "the pods of its Jobs are not simulated" : "it was not given, so any Job that it runs is left out",
           reference.span()});
    }
  }
}

class ArgoRollout final : public CopyableController<ArgoRollout> {
 public:
  explicit ArgoRollout(const Applied& applied)
      : m_strategy(RolloutStrategy::decode(applied.spec())), m_others(live_rollout_sets(applied)) {
    const auto found = RolloutTemplate::resolve(applied);
    m_objections = found.objections;
    if (!found.written) return;
    const bool is_first = m_others.empty();
    sort_sets(applied, found);

    const bool is_live = !m_updated.name.empty();
    // The Deployment that lends the template may have the same name, and must get another hash.
    const auto hashed = stored_template(found.written).with("kind", applied.object["kind"]);
    const auto hash = is_live ? hash_of(m_updated, applied) : template_hash(hashed);
    const auto set = found.replica_set(applied.object, hash, hash_of(m_stable, applied));
    if (!is_live) m_unsent = without_unknown_fields(set);
    m_updated.name = set["metadata"]["name"].str();
    m_updated.replicas.pod = pod_from_template(set, template_of(set));
    m_role =
        Role{.name = {}, .site = found.site, .trail = operator_trail(applied.object, found.written, template_of(set))};
    choose_stages(applied, is_live);
    if (m_stages.size() > 1) note_rollout_extras(applied, m_role->trail);
    if (is_first && found.lender["kind"].text() == "Deployment") plan_migration(applied, found.lender);
  }

  /// Edits then go to the lender alone, which has no say in the count or the strategy.
  void speak_for_lender(const Applied& applied) {
    const auto name = fmt::format("Rollout {}", applied.name());
    m_strategy.words += ", as set in " + name;
    if (!m_role) return;
    m_role->name = name;
    m_role->site.holder.reset();
    m_role->site.replicas.clear();
  }

  bool sync(PodControl& control) override {
    if (is_halted()) return false;
    const auto& cluster = control.cluster();
    if (m_unsent) {
      // Webhooks may change the template on its way.
      const auto stored = control.replace_object(m_unsent);
      if (!stored) return false;
      m_updated.replicas.pod = pod_from_template(stored, template_of(stored));
      m_unsent = {};
    }
    if (std::exchange(m_is_first_sync, false) && plan(cluster)) return true;
    bool acted = retire_lent_pods(control);
    const auto sync_set = [&](Replicas& set) {
      if (!set.pod) set.wanted = std::min(set.wanted, set.active(cluster));
      acted = set.sync(control, this) || acted;
    };
    for (auto& other : m_others) sync_set(other.replicas);
    sync_set(m_stable.replicas);
    sync_set(m_updated.replicas);
    return acted || plan(cluster);
  }

  bool is_done(const Cluster& cluster) const override {
    if (is_halted() || m_stages.empty()) return true;
    return m_stage + 1 == m_stages.size() && has_sizes(cluster) && others_wanted() == 0 && m_lent_pods.empty();
  }

  std::int64_t desired() const override { return m_strategy.replicas; }
  PodRequest sample() const override { return {m_updated.replicas.pod}; }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    auto all = m_updated.replicas.pods;
    std::ranges::copy(m_stable.replicas.pods, std::back_inserter(all));
    for (const auto& other : m_others) std::ranges::copy(other.replicas.pods, std::back_inserter(all));
    return existing(cluster, std::move(all));
  }

  bool is_updated(const Cluster& cluster, PodId pod) const override {
    return cluster.shape_of(pod).owner_name == m_updated.name;
  }

  std::string strategy() const override { return m_strategy.words; }
  Objections objections() const override { return m_objections; }

  std::vector<Role> roles(const Cluster& cluster) const override {
    if (!m_role) return {};
    auto role = *m_role;
    role.sample = sample();
    role.desired = desired();
    role.pods = pods(cluster);
    return {role};
  }

 private:
  using Stage = RolloutStrategy::Stage;

  static std::string hash_of(const RolloutSet& set, const Applied& applied) {
    return set.name.empty() ? "" : set.name.substr(applied.name().size() + 1);
  }

  bool is_halted() const { return !m_role || !m_objections.refusals.empty(); }

  /// Takes the set of the applied template, and the stable one if that is another, out of `m_others`.
  void sort_sets(const Applied& applied, const RolloutTemplate& found) {
    const auto& status = applied.old["status"];
    const auto name_with = [&](const Value& hash) {
      const auto named = [&](const RolloutSet& set) { return hash_of(set, applied) == hash.text(); };
      if (const auto set = std::ranges::find_if(m_others, named); set != m_others.end()) return set->name;
      // A hand-written snapshot has no status.
      const auto largest = std::ranges::max_element(
          m_others, {}, [&](const RolloutSet& set) { return set.replicas.available(applied.cluster); });
      return hash || largest == m_others.end() || largest->replicas.wanted == 0 ? std::string() : largest->name;
    };
    const auto stable = name_with(status["stableRS"]);
    const auto current = name_with(status["currentPodHash"]);
    const auto take = [&](const auto& is_it) {
      const auto set = std::ranges::find_if(m_others, is_it);
      if (set == m_others.end()) return RolloutSet();
      auto taken = std::move(*set);
      m_others.erase(set);
      return taken;
    };
    m_updated = take([&](const RolloutSet& set) { return set.live && found.is_in(set.live, applied); });
    // A webhook may have changed the live set's template, or the snapshot may lack it.
    const bool is_unchanged =
        !found.lender && applied.old && is_same_template(applied.old["spec"]["template"], found.written);
    const bool is_untold = found.lender && !m_others.empty() && !applied.cluster.saw("ReplicaSet");
    if (is_untold)
      m_objections.unknowns.emplace_back("the snapshot holds no ReplicaSets to say whether its template changes");
    if (m_updated.name.empty() &&
        (is_untold || (is_unchanged && (status["currentPodHash"] || !applied.cluster.saw("ReplicaSet")))))
      m_updated = take([&](const RolloutSet& set) { return set.name == current; });
    m_stable = take([&](const RolloutSet& set) { return set.name == stable; });
  }

  /// An update that is under way goes on from its step, but a pause or an abort that holds it now is not lifted.
  void choose_stages(const Applied& applied, bool is_live) {
    const auto& status = applied.old["status"];
    const bool is_under_way = is_live && hash_of(m_updated, applied) == status["currentPodHash"].text();
    m_stages = m_strategy.stages;
    if (applied.spec()["paused"].is_true()) {
      m_strategy.words = "paused";
      m_stages.clear();
      m_unsent = {};
    } else if (m_stable.name.empty()) {
      m_stages = {m_stages.back()};
    } else if (is_under_way && status["abort"].is_true()) {
      m_strategy.words = "aborted";
      m_stages = {{0, desired()}};
    } else if (is_under_way) {
      const bool is_promoted =
          status["promoteFull"].is_true() || status["blueGreen"]["scaleUpPreviewCheckPoint"].is_true();
      const bool is_held = !status["pauseConditions"].empty();
      const auto step = is_promoted && !is_held ? m_stages[m_stages.size() - (m_strategy.is_basic_canary ? 1 : 2)].step
                                                : count_or(status["currentStepIndex"], 0);
      std::erase_if(m_stages, [&](const Stage& stage) { return stage.step < step; });
      if (is_held) m_stages.resize(1);
    }
  }

  /// Only a Rollout's first revision scales down the Deployment whose template it borrows.
  void plan_migration(const Applied& applied, const Value& lender) {
    const auto when = applied.spec()["workloadRef"]["scaleDown"].text();
    m_migrates_gradually = when == "progressively";
    if (m_migrates_gradually || when == "onsuccess")
      m_lent_pods = deployment({applied.cluster, lender, lender})->pods(applied.cluster);
  }

  bool retire_lent_pods(PodControl& control) {
    const auto ready = m_lent_pods.empty() ? 0 : m_updated.replicas.available(control.cluster());
    if (ready < desired() && (!m_migrates_gradually || ready == 0)) return false;
    bool acted = false;
    for (; std::ssize(m_lent_pods) > std::max<std::int64_t>(desired() - ready, 0); m_lent_pods.pop_back()) {
      if (control.cluster().pod(m_lent_pods.back()).is_active()) control.delete_pod(m_lent_pods.back());
      acted = true;
    }
    return acted;
  }

  std::int64_t others_wanted() const {
    std::int64_t total = 0;
    for (const auto& other : m_others) total += other.replicas.wanted;
    return total;
  }

  /// The stable set's size at this stage, as far as it can have it.
  std::int64_t stable_goal() const {
    const auto goal = m_stages[m_stage].stable;
    return m_stable.replicas.pod ? goal : std::min(goal, m_stable.replicas.wanted);
  }

  bool has_sizes(const Cluster& cluster) const {
    const auto has = [&](const Replicas& set, std::int64_t size) {
      return set.wanted == size && set.active(cluster) == size;
    };
    return has(m_updated.replicas, m_stages[m_stage].updated) && has(m_stable.replicas, stable_goal());
  }

  /// One step of the Rollout itself: it changes how many pods a set wants, or goes on to the next stage.
  bool plan(const Cluster& cluster) {
    if (m_stages.empty()) return false;
    if ((m_strategy.is_basic_canary ? resize_within_bounds(cluster) : resize_at_once()) || shrink_others(cluster))
      return true;
    const bool is_reached = has_sizes(cluster) && m_updated.replicas.available(cluster) == m_updated.replicas.wanted;
    if (!is_reached || m_stage + 1 == m_stages.size()) return false;
    ++m_stage;
    return true;
  }

  static bool resize(Replicas& set, std::int64_t wanted) { return std::exchange(set.wanted, wanted) != wanted; }

  bool resize_at_once() {
    return resize(m_stable.replicas, stable_goal()) || resize(m_updated.replicas, m_stages[m_stage].updated);
  }

  bool resize_within_bounds(const Cluster& cluster) {
    auto& updated = m_updated.replicas;
    auto& stable = m_stable.replicas;
    const auto goal = m_stages[m_stage].updated;
    const auto room = desired() + m_strategy.surge - updated.wanted - stable.wanted - others_wanted();
    const auto grow = [&](Replicas& set, std::int64_t to) {
      return room > 0 && set.wanted < to && resize(set, std::min(to, set.wanted + room));
    };
    // The set that shrinks counts in full, ready or not, and the other as far as it is available.
    const auto shrink = [&](Replicas& set, std::int64_t to, const Replicas& other) {
      const auto needed = desired() - m_strategy.unavailable - std::min(other.wanted, other.available(cluster));
      return resize(set, std::min(set.wanted, std::max(to, needed)));
    };
    if (grow(stable, stable_goal()) || grow(updated, goal)) return true;
    if (others_wanted() > 0) return false;
    return updated.wanted > goal ? shrink(updated, goal, stable) : shrink(stable, stable_goal(), updated);
  }

  /// Sets that are neither stable nor updated lose their unready pods, and then as many as availability allows.
  bool shrink_others(const Cluster& cluster) {
    if (others_wanted() == 0) return false;
    auto spare = m_updated.replicas.available(cluster) + m_stable.replicas.available(cluster) - desired() +
                 m_strategy.unavailable;
    for (const auto& other : m_others) spare += other.replicas.available(cluster);
    bool changed = false;
    for (auto& other : m_others) {
      const auto ready = std::min(other.replicas.wanted, other.replicas.available(cluster));
      const auto count = std::clamp<std::int64_t>(spare, 0, ready);
      spare -= count;
      changed = resize(other.replicas, ready - count) || changed;
    }
    return changed;
  }

  RolloutStrategy m_strategy;
  std::vector<RolloutSet> m_others;
  RolloutSet m_updated;
  RolloutSet m_stable;  ///< With no name if there is none, or if it is the updated one.
  Value m_unsent;       ///< The updated set, until the API server has taken it.
  std::vector<Stage> m_stages;
  std::size_t m_stage = 0;
  bool m_is_first_sync = true;
  std::vector<PodId> m_lent_pods;
  bool m_migrates_gradually = false;
  std::optional<Role> m_role;
  Objections m_objections;
};

}  // namespace

std::unique_ptr<Controller> argo_rollout(const Applied& applied) { return std::make_unique<ArgoRollout>(applied); }

std::unique_ptr<Controller> borrowing_rollout(const Cluster& cluster, const Value& rollout) {
  const Applied applied{cluster, rollout, rollout};
  auto controller = std::make_unique<ArgoRollout>(applied);
  controller->speak_for_lender(applied);
  return controller;
}

}  // namespace podfit::workload
