#include "simulation/sync_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "simulation/change.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

using Phase = SyncPlan::Phase;

constexpr auto k_argo_deletion = "argocd.argoproj.io/hook-delete-policy";
constexpr auto k_helm_deletion = "helm.sh/hook-delete-policy";
constexpr auto k_flux_prune = "kustomize.toolkit.fluxcd.io/prune";

const Value& annotation(const Value& object, std::string_view key) { return object["metadata"]["annotations"][key]; }

/// Whether an annotation, which is a list with commas, has this word. Helm takes its own in any case.
bool lists(const Value& object, std::string_view key, std::string_view word) {
  const auto text =
      key.starts_with("helm.sh/") ? lowercase(annotation(object, key).text()) : annotation(object, key).str();
  return std::ranges::any_of(split(text, ','), [&](std::string_view each) { return trim(each) == word; });
}

/// Flux reads labels as it reads annotations.
bool tells_flux(const Value& object, std::string_view key, std::string_view word) {
  return lowercase(annotation(object, key).text()) == word ||
         lowercase(object["metadata"]["labels"][key].text()) == word;
}

bool is_hook(const Value& object) {
  const auto& helm = annotation(object, k_helm_hook);
  return annotation(object, k_argo_hook) || (helm && helm.text() != "crd-install");
}

std::optional<std::int64_t> number_in(const Value& object, std::string_view key) {
  auto text = annotation(object, key).text();
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto number = parse_integer(text);
  // One step either way must not overflow.
  return number ? std::optional(std::clamp<std::int64_t>(*number, INT64_MIN + 1, INT64_MAX - 1)) : std::nullopt;
}

std::int64_t argo_wave(const Value& object) {
  return number_in(object, k_argo_wave).value_or(number_in(object, k_helm_weight).value_or(0));
}

Value find_live(const Cluster& cluster, const ObjectKey& key) {
  return cluster.objects().find(std::get<0>(key), std::get<1>(key), std::get<2>(key));
}

/// Whether the cluster would be seen to have it.
bool would_show(const Cluster& cluster, const ObjectKey& key) {
  const auto& [kind, namespace_name, name] = key;
  const bool is_in_every_snapshot =
      is_workload_kind(kind) || kind.ends_with("Class") || kind == "PersistentVolumeClaim";
  return cluster.shows(kind, namespace_name) || (is_in_every_snapshot && !cluster.may_hide(kind));
}

bool is_kept(const Value& object) {
  return is_hook(object) || lists(object, k_argo_options, "Prune=false") ||
         lists(object, "helm.sh/resource-policy", "keep") || tells_flux(object, k_flux_prune, "disabled") ||
         tells_flux(object, "kustomize.toolkit.fluxcd.io/reconcile", "disabled");
}

/// The API server refuses to delete these.
bool is_immortal(const ObjectKey& key) {
  const auto& [kind, namespace_name, name] = key;
  return kind == "Namespace" && (name == "default" || name == "kube-system" || name == "kube-public");
}

bool mentions(const Value& tree, std::string_view name) {
  return tree.text() == name ||
         std::ranges::any_of(tree.items(), [&](const Value& item) { return mentions(item, name); }) ||
         std::ranges::any_of(tree.members(), [&](const Member& member) { return mentions(member.value, name); });
}

class Planner {
 public:
  Planner(SyncPlan& plan, const Cluster& cluster, const Delivery& delivery)
      : m_plan(plan), m_objects(plan.objects), m_cluster(cluster), m_delivery(delivery) {}

  void run() {
    // Charts carry sync options for whoever may need them, so beside Helm's hooks those show nothing.
    const bool has_hooks = std::ranges::any_of(m_objects, is_hook);
    const auto is_for_argo = [&](const Value& each) {
      return annotation(each, k_argo_hook) || annotation(each, k_argo_wave) ||
             (!has_hooks && annotation(each, k_argo_options));
    };
    m_plan.is_argo = m_delivery.tool == Delivery::Tool::ArgoCd || std::ranges::any_of(m_objects, is_for_argo) ||
                     std::ranges::any_of(m_delivery.vanished, is_for_argo);
    if (!m_plan.is_argo && has_hooks) tell_install_from_upgrade();

    const auto order = apply_order(m_objects, m_cluster);
    std::vector<std::optional<Time>> times(m_objects.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) times[order[rank]] = time_of(m_objects[order[rank]], rank);
    if (m_plan.is_argo) hoist_namespaces(times);
    for (const auto slot : order) {
      m_plan.turns[slot] = turn_of(m_objects[slot]);
      m_plan.turns[slot].is_skipped = !times[slot];
      (times[slot] ? m_stages[*times[slot]].slots : m_plan.order).push_back(slot);
    }
    if (m_delivery.prunes) place_pruned();
    number_stages();
    if (m_plan.stages.size() > 1) find_gaps();
  }

 private:
  /// A phase and a wave. Helm runs the hooks of one weight one by one: by name, and then by kind.
  using Time = std::tuple<Phase, std::int64_t, std::string, std::size_t>;

  static Time wave_time(Phase phase, std::int64_t wave) { return {phase, wave, "", 0}; }

  void tell_install_from_upgrade() {
    for (const auto* side : {&m_objects, &m_delivery.vanished}) {
      for (const auto& object : *side) {
        const auto key = object_key(object);
        if (is_hook(object) || std::get<0>(key) == "Namespace" || std::get<0>(key) == "CustomResourceDefinition")
          continue;
        if (find_live(m_cluster, key)) {
          m_may_install = false;
          m_may_upgrade = true;
          return;
        }
        m_may_upgrade = m_may_upgrade && !would_show(m_cluster, key);
      }
    }
  }

  bool runs(const Value& object, const std::string& when) const {
    return (m_may_install && lists(object, k_helm_hook, when + "-install")) ||
           (m_may_upgrade && lists(object, k_helm_hook, when + "-upgrade"));
  }

  /// The first in which it runs; none if it is for another occasion.
  std::optional<Phase> phase_of(const Value& object) const {
    if (!is_hook(object)) return Phase::Main;
    if (lists(object, k_argo_hook, "PreSync")) return Phase::Pre;
    if (lists(object, k_argo_hook, "Sync")) return Phase::Main;
    if (lists(object, k_argo_hook, "PostSync")) return Phase::Post;
    // Argo CD passes over the Helm hook of an object that has one of its own, but not those of other objects.
    for (const auto* other : {"Skip", "SyncFail", "PreDelete", "PostDelete"}) {
      if (lists(object, k_argo_hook, other)) return std::nullopt;
    }
    if (runs(object, "pre")) return Phase::Pre;
    return runs(object, "post") ? std::optional(Phase::Post) : std::nullopt;
  }

  std::optional<Time> time_of(const Value& object, std::size_t rank) const {
    const auto phase = phase_of(object);
    if (!phase) return std::nullopt;
    if (m_plan.is_argo) return wave_time(*phase, argo_wave(object));
    if (*phase == Phase::Main) return wave_time(*phase, 0);
    const auto& metadata = object["metadata"];
    const bool is_generated = metadata["generateName"] && metadata["generateName"].span() == metadata["name"].span();
    return Time(*phase, number_in(object, k_helm_weight).value_or(0), is_generated ? "" : metadata["name"].str(), rank);
  }

  /// Argo CD makes a namespace with the first object that is in it.
  void hoist_namespaces(std::vector<std::optional<Time>>& times) const {
    std::map<std::string_view, std::size_t> namespaces;
    for (std::size_t slot = 0; slot < times.size(); ++slot) {
      if (times[slot] && m_objects[slot]["kind"].text() == "Namespace")
        namespaces[m_objects[slot]["metadata"]["name"].text()] = slot;
    }
    for (std::size_t slot = 0; slot < times.size(); ++slot) {
      const auto* home = find_in(namespaces, m_objects[slot]["metadata"]["namespace"].text());
      if (home != nullptr && times[slot]) times[*home] = std::min(times[*home], times[slot]);
    }
  }

  SyncPlan::Turn turn_of(const Value& object) const {
    SyncPlan::Turn turn{.is_hook = is_hook(object)};
    turn.replaces = m_delivery.replaces || lists(object, k_argo_options, "Replace=true");
    turn.forces =
        m_delivery.forces || lists(object, k_argo_options, "Force=true") || tells_flux(object, k_flux_force, "enabled");
    const auto kind = object["kind"].text();
    if (kind == "CustomResourceDefinition" || kind == "Namespace") {
      turn.forces = false;
      return turn;
    }
    const bool has_policy = !annotation(object, k_helm_deletion).empty() ||
                            (m_plan.is_argo && !annotation(object, k_argo_deletion).empty());
    const bool is_made_anew = !has_policy || lists(object, k_helm_deletion, "before-hook-creation") ||
                              (m_plan.is_argo && lists(object, k_argo_deletion, "BeforeHookCreation"));
    turn.deletes_first = (turn.replaces && turn.forces) || (turn.is_hook && is_made_anew);
    return turn;
  }

  /// Argo CD prunes at the start of a wave, and takes the waves of what it prunes in reverse.
  void place_pruned() {
    std::vector<std::pair<Value, bool>> doomed;
    std::set<std::int64_t> distinct;
    const auto wave_of = [&](const Value& object) { return m_plan.is_argo ? argo_wave(object) : 0; };
    for (const auto& object : m_delivery.vanished) {
      const auto live = find_live(m_cluster, object_key(object));
      if (is_kept(object) || is_kept(live) || is_immortal(object_key(object))) continue;
      doomed.emplace_back(object, m_delivery.prunes_last || lists(object, k_argo_options, "PruneLast=true") ||
                                      lists(live, k_argo_options, "PruneLast=true"));
      distinct.insert(wave_of(object));
    }
    const std::vector waves(distinct.begin(), distinct.end());
    for (const auto& [object, is_last] : doomed) {
      const auto place = std::ranges::lower_bound(waves, wave_of(object)) - waves.begin();
      m_stages[wave_time(Phase::Main, is_last ? INT64_MAX : waves.rbegin()[place])].pruned.push_back(object);
    }
  }

  void number_stages() {
    // Helm deletes the hooks that succeeded once all of their phase have, and Argo CD only when the sync is over.
    std::vector<std::size_t> succeeded;
    for (auto& [time, stage] : m_stages) {
      stage.phase = std::get<0>(time);
      stage.wave = std::get<1>(time);
      if (stage.phase != Phase::Pre && !succeeded.empty()) m_plan.stages.back().removed = std::exchange(succeeded, {});
      for (const auto slot : stage.slots) {
        m_plan.turns[slot].stage = m_plan.stages.size();
        m_plan.order.push_back(slot);
        // One that is a post hook too is made again for those, and nothing between needs it gone.
        if (!m_plan.is_argo && stage.phase == Phase::Pre && !runs(m_objects[slot], "post") &&
            lists(m_objects[slot], k_helm_deletion, "hook-succeeded"))
          succeeded.push_back(slot);
      }
      m_plan.stages.push_back(std::move(stage));
    }
  }

  void find_gaps() {
    std::map<ObjectKey, std::size_t> providers;
    for (const auto slot : m_plan.order) {
      if (!m_plan.turns[slot].is_skipped) providers[object_key(m_objects[slot])] = slot;
    }
    for (const auto slot : m_plan.order) {
      if (m_plan.turns[slot].is_skipped || !m_plan.waits_for(slot)) continue;
      const auto& object = m_objects[slot];
      const auto& home = object["metadata"]["namespace"];
      const bool is_first_install =
          !m_plan.is_argo && m_may_install &&
          (lists(object, k_helm_hook, "pre-install") || lists(object, k_helm_hook, "post-install"));
      const bool is_new_namespace =
          m_cluster.shows("Namespace", home.text()) && !m_cluster.objects().find("Namespace", {}, home.text());
      for (auto& reference : references_of(object)) {
        const auto* provider = find_in(providers, reference.key);
        if (provider == nullptr || m_plan.turns[*provider].stage <= m_plan.turns[slot].stage ||
            find_live(m_cluster, reference.key))
          continue;
        const bool is_certain = is_first_install || would_show(m_cluster, reference.key) ||
                                (is_new_namespace && !std::get<1>(reference.key).empty());
        m_plan.gaps.push_back({slot, std::move(reference), *provider, is_certain});
      }
    }
  }

  SyncPlan& m_plan;
  const std::vector<Value>& m_objects;
  const Cluster& m_cluster;
  const Delivery& m_delivery;
  std::map<Time, SyncPlan::Stage> m_stages;
  bool m_may_install = true;
  bool m_may_upgrade = true;
};

}  // namespace

SyncPlan::SyncPlan(std::span<const Value> manifests, const Cluster& cluster, const Delivery& delivery)
    : objects(manifests.begin(), manifests.end()), turns(manifests.size()) {
  Planner(*this, cluster, delivery).run();
  m_is_plain = stages.size() <= 1 &&
               std::ranges::none_of(turns, [](const Turn& turn) { return turn.is_hook && !turn.is_skipped; });
}

bool SyncPlan::waits_for(std::size_t slot) const {
  const auto kind = std::get<0>(object_key(objects[slot]));
  if (!is_argo) return turns[slot].is_hook && (kind == "Job" || kind == "Pod");
  // Argo CD ships a health check for each of these.
  if (kind == "Rollout.argoproj.io" || kind == "InferenceService.serving.kserve.io" ||
      kind == "Service.serving.knative.dev")
    return true;
  return is_workload_kind(kind) && kind != "CronJob" && kind != "ReplicationController";
}

bool SyncPlan::may_be_generated(const Value& pruned) const {
  const auto key = object_key(pruned);
  if (std::get<0>(key) != "Secret" && std::get<0>(key) != "ConfigMap") return false;
  return std::ranges::any_of(objects, [&](const Value& each) {
    const auto [kind, namespace_name, name] = object_key(each);
    return kind != each["kind"].text() && (namespace_name.empty() || namespace_name == std::get<1>(key)) &&
           (name == std::get<2>(key) || mentions(each["spec"], std::get<2>(key)));
  });
}

std::vector<Value> SyncPlan::pruned() const {
  std::vector<Value> all;
  for (const auto& stage : stages) all.insert(all.end(), stage.pruned.begin(), stage.pruned.end());
  return all;
}

std::string SyncPlan::describe(std::size_t stage) const {
  const auto& [phase, wave, slots, doomed, removed] = stages[stage];
  if (!is_argo) {
    if (phase == Phase::Main) return wave == INT64_MAX ? "the pruning that comes last" : "the release itself";
    return fmt::format("a {} hook of weight {}", annotation(objects[slots.front()], k_helm_hook).text(), wave);
  }
  if (wave == INT64_MAX) return "the pruning that comes last";
  constexpr std::string_view k_names[] = {"PreSync", "Sync", "PostSync"};
  return fmt::format("wave {} of the {} phase", wave, k_names[static_cast<int>(phase)]);
}

bool is_sync_annotation(std::string_view key) {
  return key.starts_with("argocd.argoproj.io/") || key.starts_with("helm.sh/") ||
         key.starts_with("kustomize.toolkit.fluxcd.io/");
}

Value without_sync_annotations(const Value& object) {
  auto plain = object;
  for (const auto* map : {"annotations", "labels"}) {
    for (const auto& [key, value] : object["metadata"][map].members()) {
      if (map == std::string_view("labels") ? key == k_flux_force : is_sync_annotation(key))
        plain = plain.with({"metadata", map, key}, Value());
    }
  }
  return plain;
}

std::string how_to_recreate(const SyncPlan& plan, const SyncPlan::Turn& turn, const Delivery& delivery) {
  if (turn.is_hook) return "give the hook the delete policy that removes it before it is created, which is the default";
  if (delivery.tool == Delivery::Tool::Flux)
    return fmt::format("to have it deleted and made anew, annotate it with {}: enabled", k_flux_force);
  if (!plan.is_argo && !turn.replaces) return {};
  return fmt::format("{}to have it deleted and made anew, annotate it with {}: Force=true,Replace=true",
                     turn.replaces ? "Replace=true alone is still an update; " : "", k_argo_options);
}

}  // namespace podfit
