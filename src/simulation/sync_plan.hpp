#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/delivery.hpp"
#include "simulation/outcome.hpp"
#include "workload/references.hpp"

namespace podfit {

inline constexpr auto k_argo_hook = "argocd.argoproj.io/hook";
inline constexpr auto k_argo_wave = "argocd.argoproj.io/sync-wave";
inline constexpr auto k_argo_options = "argocd.argoproj.io/sync-options";
inline constexpr auto k_helm_hook = "helm.sh/hook";
inline constexpr auto k_helm_weight = "helm.sh/hook-weight";
inline constexpr auto k_flux_force = "kustomize.toolkit.fluxcd.io/force";

/// When and how each object of a change is sent, and what is pruned on the way.
struct SyncPlan {
  enum class Phase { Pre, Main, Post };

  /// What is applied together: one of Argo CD's waves, one Helm hook, or all that is no hook.
  struct Stage {
    Phase phase = Phase::Main;
    std::int64_t wave = 0;                  ///< Or a Helm hook's weight.
    std::vector<std::size_t> slots = {};    ///< In their `apply_order`.
    std::vector<Value> pruned = {};         ///< Old manifests. They go before its objects come.
    std::vector<std::size_t> removed = {};  ///< Hooks that are deleted once it has succeeded.
  };

  struct Turn {
    std::size_t stage = 0;
    bool is_skipped = false;  ///< A hook of some other occasion.
    bool is_hook = false;
    bool deletes_first = false;  ///< The live object goes, whether or not it could be updated.
    bool replaces = false;       ///< It is sent whole, and not merged.
    bool forces = false;         ///< The live object goes if it cannot be updated.
  };

  /// A workload that the delivery waits for, and that needs an object which is not live and comes in a later stage.
  struct Gap {
    std::size_t slot;
    Reference reference;
    std::size_t provider;
    bool is_certain;  ///< False if nothing shows whether an earlier delivery has made it.
  };

  /// `cluster` is as it is before the change.
  SyncPlan(std::span<const Value> manifests, const Cluster& cluster, const Delivery& delivery);

  std::vector<Value> objects;
  bool is_argo = false;  ///< The rules are Argo CD's. If not they are Helm's, which with no hooks are kubectl's.
  std::vector<Stage> stages;
  std::vector<Turn> turns;         ///< By slot.
  std::vector<std::size_t> order;  ///< Every slot.
  std::vector<Gap> gaps;

  /// Whether all is applied at once, and stays.
  bool is_plain() const { return m_is_plain; }
  /// Whether the next stage waits until this object is healthy, and not only until it is accepted.
  bool waits_for(std::size_t slot) const;
  /// Whether an operator may take over the making of a pruned Secret or ConfigMap, since a custom resource names it.
  bool may_be_generated(const Value& pruned) const;
  std::vector<Value> pruned() const;
  /// "wave 2 of the Sync phase", "a pre-install hook of weight -5".
  std::string describe(std::size_t stage) const;

 private:
  bool m_is_plain = true;
};

/// How to have an object deleted and made anew when it cannot be updated; empty if its delivery has no way.
std::string how_to_recreate(const SyncPlan& plan, const SyncPlan::Turn& turn, const Delivery& delivery);

/// Whether an annotation says how its object is delivered.
bool is_sync_annotation(std::string_view key);
/// For an object that is applied as it stands, whatever once delivered it.
Value without_sync_annotations(const Value& object);

/// The one unknown of a workload that the delivery never reaches.
inline constexpr std::string_view k_held_back = "an earlier wave or hook holds it back";

inline bool is_held_back(const WorkloadOutcome& workload) {
  return !workload.unknowns.empty() && workload.unknowns.front() == k_held_back;
}

inline bool is_skipped(const ObjectOutcome& outcome) {
  return !outcome.applied.stored && outcome.applied.refusals.empty();
}

}  // namespace podfit
