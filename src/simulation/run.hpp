#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "admission/resource_quota.hpp"
#include "scheduler/scheduler.hpp"
#include "simulation/outcome.hpp"
#include "simulation/settings.hpp"
#include "workload/controller.hpp"

namespace podfit {

/// A template taken through admission, once for all its pods.
struct ResolvedTemplate {
  Value submitted;
  Admitted admitted;
  std::shared_ptr<const PodSpec> spec;
  std::string scheduling_obstacle = {};
  std::optional<ShapeId> shape = {};  ///< Of its pods that have no labels of their own.
};

/// One applied object, and all that has come of it so far.
struct Run {
  AppliedObject applied;
  OwnedController controller = {};
  std::vector<ResolvedTemplate> templates = {};
  std::vector<PodId> made = {};
  std::vector<Value> owed_claims = {};  ///< Of ephemeral volumes, not yet admitted.
  std::vector<Refusal> refusals = {};   ///< Of the controller's latest try.
  /// The templates whose pods a kubelet has failed, and why. A real controller makes such pods again without end.
  std::vector<Value> turned_away = {};
  std::vector<Refusal> lasting_refusals = {};
  std::vector<std::string> unknowns = {};
  std::string autoscaler_doubt = {};
  std::vector<std::pair<Symbol, std::int64_t>> scores = {};
  std::vector<PodId> victims = {};
  std::vector<PoolLoad> loads = {};
  std::shared_ptr<const Diagnosis> unscaled = {};
  Trail trail = {};                 ///< Of the objects that its controller has written.
  bool replaces_pods = false;       ///< It began with pods of another template.
  bool guesses_at_rollout = false;  ///< It has live pods, and nothing shows which template they are of.
  bool plays_borrower = false;      ///< Its controller is that of the live Rollout which borrows its template.
  bool is_done = false;
  std::size_t most_pods = k_most_pods;
  bool is_truncated = false;  ///< It wants more than `most_pods`, or more templates than are simulated.

  void note_unknown(std::string reason);
  /// Whether the kubelet fails this pod of the run, which has just got its node. No more like it are made then.
  bool note_kubelet_refusal(const Cluster& cluster, PodId pod);
};

/// The most pods of a workload, after `made` pods for those before it. All of them together get about twice
/// `k_most_pods`, and a change that wants no more than `k_most_pods` in all is never cut short.
std::size_t most_pods_after(std::size_t made);

/// The API server's side of one controller's requests.
class PodCreator {
 public:
  PodCreator(Cluster& cluster, const SimulationSettings& settings, Run& run)
      : m_cluster(cluster), m_settings(settings), m_run(run) {}

  /// Nothing if it is refused, and then the run's refusals say why. The pod has no node yet, unless it names one.
  std::optional<PodId> create_pod(const PodRequest& request, std::int64_t now);
  bool create_object(const Value& object);
  Value replace_object(const Value& object);
  void create_owed_claims();

 private:
  ResolvedTemplate& resolve(const PodRequest& request, const std::string& name);
  void refuse(std::vector<Refusal> refusals);
  /// Why the pod's node cannot be predicted; empty if it can.
  std::string obstacle(const ResolvedTemplate& resolved, const Pod& pod) const;

  Cluster& m_cluster;
  const SimulationSettings& m_settings;
  Run& m_run;
};

/// `admit`, with a real server's word in its place if the settings ask for one.
Admitted admit_pod(const Value& pod, const Cluster& cluster, const SimulationSettings& settings);

/// For `autoscaler/autoscaler.hpp`.
namespace autoscaler {
struct Context;
}
autoscaler::Context autoscaler_context(Cluster& cluster, const SimulationSettings& settings);

/// Why the pods of a workload or a pod are admitted by something else first; empty if they are not.
std::string queueing_obstacle(const Value& object);

/// Why a pod with this spec is placed by something that is not modelled; empty if it is not.
std::string scheduling_obstacle(const PodSpec& spec, const Cluster& cluster, const SchedulerConfig& config);

}  // namespace podfit
