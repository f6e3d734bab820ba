#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "base/finding.hpp"
#include "document/edit.hpp"
#include "simulation/outcome.hpp"
#include "simulation/settings.hpp"

namespace podfit {

namespace usage {
struct Observations;
}

/// An edit of the object that a rule is about. It is offered as it is, and replayed only when `podfit fix` takes it.
struct Cure {
  std::string title;  ///< In the imperative: "set a memory limit of 768Mi".
  std::string risk;   ///< Empty only if the application behaves as before.
  std::vector<Edit> edits = {};
  std::vector<Value> added = {};  ///< New objects to put beside it, each with its namespace.
};

/// What a rule has to say about one object.
struct Advice {
  std::string message;        ///< It follows `Deployment ml/web: `, so it does not name the object.
  std::vector<Label> labels;  ///< The first is the line to edit. If none has a place, the object's name is pointed at.
  /// Tells apart one rule's findings on one object, for baselines: a container's name, say. Never a line or an amount.
  std::string key = {};
  std::optional<Cure> cure = {};
  std::optional<Severity> severity = {};  ///< Where it is not the rule's own.
  std::vector<Detail> details = {};
  std::string help = {};  ///< What to do, where no edit says it.
};

/// A container that the user wrote.
struct WrittenContainer {
  std::string name;
  Value admitted;  ///< With its defaults and all that admission gave it. Those values have an `origin()`.
  Value written;   ///< As the manifest has it.
  Path path;       ///< To it, in the manifest.
  bool is_init = false;
  bool keeps_running = true;  ///< False for an init container that is no sidecar.

  /// For a finding about something that it lacks.
  Label label(std::string text = {}) const {
    return {(written["name"] ? written["name"] : written).span(), std::move(text)};
  }
};

/// The whole change, and the cluster around it.
class Surroundings {
 public:
  Surroundings(Cluster& state, std::span<const ObjectOutcome> all, const SimulationSettings& simulated_with);

  /// As the change leaves it: its objects and its pods are in it. A rule that alters it does so in a `Cluster::Fork`.
  Cluster& cluster;
  std::span<const ObjectOutcome> outcomes;
  const SimulationSettings& settings;
  const usage::Observations* measured = nullptr;  ///< Null unless the flags name a source.

  /// The change's accepted workloads in a namespace, whether or not they have pods.
  std::span<const ObjectOutcome* const> workloads_in(std::string_view namespace_name) const;
  /// Whether an object of a kind that is not modelled, in the change or the snapshot, may make pods there.
  bool may_have_unknown_pods(std::string_view namespace_name) const;
  /// Whether a snapshot was given. Without one, the cluster may hold anything that the change does not.
  bool has_snapshot() const { return cluster.has_snapshot(); }

  /// A `T` that is made from these surroundings when it is first asked for, and then serves every subject.
  template <class T>
  T& shared() const {
    auto& kept = m_shared[typeid(T)];
    if (!kept) kept = std::make_shared<T>(*this);
    return *static_cast<T*>(kept.get());
  }

 private:
  mutable std::map<std::type_index, std::shared_ptr<void>> m_shared;
  std::map<std::string, std::vector<const ObjectOutcome*>, std::less<>> m_workloads;
  std::map<std::string, bool, std::less<>> m_unknown_pods;
};

/// A number that `.podfit.yaml` may set for a rule.
struct Threshold {
  std::string_view name;
  double value;
  std::string_view meaning;
};

/// One object of the change, which the API server accepts.
struct Subject {
  const ObjectOutcome& outcome;
  const Surroundings& around;
  std::span<const Threshold> thresholds;
  std::span<const WrittenContainer> containers;  ///< Init containers first; none unless `pod()` is there.
  Path pod_spec_path;                            ///< In the manifest.

  const Value& manifest() const { return outcome.applied.manifest; }
  /// Merged with the live object, with its defaults.
  const Value& stored() const { return outcome.applied.stored; }
  /// Qualified by its group if it is a custom resource.
  std::string kind() const { return qualified_kind(manifest()["apiVersion"].text(), manifest()["kind"].text()); }
  std::string_view name() const { return manifest()["metadata"]["name"].text(); }
  std::string_view namespace_name() const { return manifest()["metadata"]["namespace"].text(); }
  /// Its first pod as admitted; missing if it is no workload that podfit models.
  const Value& pod() const;
  /// Only where `pod()` is there.
  const WorkloadOutcome& workload() const { return *outcome.workload; }
  double threshold(std::string_view threshold_name) const;
};

struct Rule {
  /// Each is checked only of the objects that it is for.
  enum class Scope {
    Workloads,  ///< Those with a `Subject::pod()`.
    Objects,    ///< All.
    Policies,   ///< All, but with the cluster as it is before the change, so that a rule can compare the two.
  };

  std::string_view id;
  Severity severity;
  std::string_view summary;  ///< One short line with no full stop, which also heads a group of its findings.
  std::string_view harm;     ///< A few sentences: what goes wrong, and when the rule stays quiet.
  std::string_view cure;
  std::string_view example = {};                           ///< The smallest manifests on which it fires, as YAML.
  std::string_view example_cluster = {};                   ///< The snapshot that the example needs, if any.
  std::vector<Advice> (*check)(const Subject&) = nullptr;  ///< Null for what the simulation or a reader reports.
  Scope scope = Scope::Workloads;
  std::span<const Threshold> thresholds = {};
  bool needs_snapshot = false;                      ///< It says nothing, or less, without one.
  std::span<const std::string_view> controls = {};  ///< Those of security frameworks that it gives evidence for.
};

/// The explicit tables. `pod` and `cluster` make up the default set.
namespace rules {
std::span<const Rule* const> core_rules();
std::span<const Rule* const> pod_rules();
std::span<const Rule* const> cluster_rules();
std::span<const Rule* const> hygiene_rules();
}  // namespace rules

}  // namespace podfit
