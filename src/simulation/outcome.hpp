#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/pod_site.hpp"
#include "scheduler/diagnosis.hpp"
#include "simulation/api_server.hpp"

namespace podfit {

/// The worst first.
enum class Verdict { Invalid, Pending, Rejected, Unknown, ScalesUp, Runs };

std::string_view to_string(Verdict verdict);

struct Placement {
  std::string pod;
  Symbol node;
};

struct Victim {
  std::string name;  ///< `namespace/name`.
  Symbol node;
  bool has_controller = false;
  Symbol replacement_node = {};  ///< Empty if no replacement finds one.
  bool is_settled = true;        ///< False if its replacement is up to something that is not modelled.
};

/// Nodes of one kind that an autoscaler adds.
struct ScaleUp {
  std::string autoscaler;
  std::string pool;
  std::string type;
  std::int64_t count = 0;
};

/// How far a workload's pods raise one pool's requests, in the scheduler's units.
struct PoolLoad {
  Symbol pool;
  Symbol resource;
  std::int64_t now = 0;
  std::int64_t peak = 0;
};

/// What becomes of a workload when its HorizontalPodAutoscaler asks for all that it may.
struct AtMaximum {
  std::int64_t replicas = 0;
  std::int64_t running = 0;
  Verdict verdict = Verdict::Runs;
};

namespace autoscaler {
struct Answer;
}

/// What becomes of the pods of a custom resource that are of one template.
struct RoleOutcome {
  std::string name;
  PodSite site;
  Value pod;        ///< As admitted.
  Value submitted;  ///< The same, before admission.
  Trail trail;
  std::int64_t desired = 0;
  std::int64_t running = 0;
  Value most = {};  ///< As `Role::most`.
  std::int64_t pods_per_replica = 1;
};

/// Pods that are of no use without each other, of which only some get a node.
struct PartialGang {
  std::string name;
  std::int64_t size = 0;
  std::int64_t placed = 0;
  ResourceList held = {};  ///< What those request.
};

struct WorkloadOutcome {
  Verdict verdict = Verdict::Runs;
  std::int64_t desired = 0;
  std::int64_t scheduled = 0;  ///< Of the pods that the change creates and keeps.
  std::int64_t pending = 0;
  std::int64_t updated_pods = 0;  ///< Of all its pods that have a node at the end, those of the applied template.
  std::int64_t old_pods = 0;
  std::vector<PodId> unplaced_live_pods;  ///< Pending before the change, and still.
  bool is_update = false;
  bool is_unchanged = false;
  bool is_preexisting = false;  ///< It failed like this before the change.
  bool is_observed = false;     ///< It is of the pods as they are now, and its message is the cluster's own.
  std::string strategy;

  std::string message;
  Value pod;                       ///< The first pod as admitted; the template's if none is made.
  Trail trail;                     ///< Of `pod`, from the manifest on.
  std::vector<RoleOutcome> roles;  ///< Of a custom resource. `pod` is of the first that fails, or else of the first.
  std::size_t focus = 0;           ///< That role.
  std::vector<PartialGang> partial_gangs;
  std::vector<Placement> placements;
  std::vector<std::pair<Symbol, std::int64_t>> scores;
  std::vector<Victim> victims;

  std::string stuck_pod;  ///< The one that `diagnosis` is of.
  Value stuck_tree;       ///< That pod as admitted, if the change made it.
  Diagnosis diagnosis;
  std::vector<Refusal> refusals;  ///< Of its pods, or of their claims.
  std::vector<Refusal> warnings;
  DryRun dry_run;
  std::vector<ScaleUp> scale_ups;                                  ///< Those that its pods land on.
  std::vector<std::shared_ptr<const autoscaler::Answer>> answers;  ///< Why no autoscaler adds a node for the stuck pod.
  std::shared_ptr<const Diagnosis>
      unscaled;  ///< Of the first pod that no existing node took, if an autoscaler helps or might.
  std::vector<PoolLoad> loads;
  std::optional<AtMaximum> at_maximum;
  std::vector<std::string> unknowns;  ///< Apart from there being no nodes.
  std::string autoscaler_doubt;       ///< The one of those that says that an autoscaler might add a node.
};

struct ObjectOutcome {
  AppliedObject applied;
  std::optional<WorkloadOutcome> workload = {};
};

/// Where `workload.pod` is written.
PodSite site_of(const Value& manifest, const WorkloadOutcome& workload);

}  // namespace podfit
