#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "document/edit.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// Edits to one object of the change.
struct ManifestEdit {
  std::size_t slot;
  std::vector<Edit> edits;
  std::vector<Value> added = {};  ///< New objects to put beside it.
};

/// Edits to an object that only the cluster has.
struct LiveEdit {
  Value object;
  std::vector<Edit> edits;
  std::vector<Value> added = {};
};

struct NewNode {
  Node node;
  NodeId like = k_no_node;  ///< It runs the same DaemonSet pods as this one.
};

/// How much a fix disturbs, the least first. A combination costs the sum of its parts.
enum class Invasiveness { Tidy = 1, Rollout = 3, Value = 4, Rule = 5, Policy = 8, Nodes = 14, Drastic = 16, Pool = 20 };

/// Something to try, as data.
struct Candidate {
  std::string title;
  std::string risk;  ///< Empty for a safe one, which leaves the application's behaviour as it is.
  Invasiveness invasiveness;
  std::vector<ManifestEdit> edits = {};
  std::vector<LiveEdit> live_edits = {};
  std::vector<NewNode> nodes = {};
  std::vector<PodId> deleted_pods = {};
  std::vector<Value> created = {};  ///< Objects to create in the cluster, beside no other, such as a NodePool.
};

/// One idea for a cure. Where it needs an amount, its candidates go a little further each, and the first that reaches
/// the goal is the one to take.
struct Proposal {
  enum class Goal { None, NotPending, WithinQuota, WithinMax };

  std::string id;  ///< The same for the same idea, whatever its amount.
  std::function<Candidate(std::size_t)> candidate;
  std::size_t count = 1;
  Goal goal = Goal::None;
  std::size_t role = 0;  ///< The one that it is for, of a workload with several.
};

/// A workload that needs a fix.
struct Situation {
  const Cluster& cluster;          ///< At some point before the workload is applied.
  std::span<const Value> objects;  ///< The change, with the edits that have been tried so far.
  std::span<const ObjectOutcome> unedited;
  std::size_t slot;
  const WorkloadOutcome& workload;  ///< What became of it with those edits.

  const Value& manifest() const { return objects[slot]; }
};

/// Whether it fails, or would hold an extended resource that it never asked for.
bool needs_fix(const WorkloadOutcome& workload);

std::vector<Proposal> propose_fixes(const Situation& situation);

namespace proposals {

using Proposals = std::vector<Proposal>;

void for_injection(const Situation& situation, Proposals& found);
void for_policies(const Situation& situation, Proposals& found);
void for_size(const Situation& situation, Proposals& found);
void for_placement(const Situation& situation, Proposals& found);
void for_nodes(const Situation& situation, Proposals& found);

/// Adds a proposal with one candidate, unless one with its title is there.
void propose(Proposals& found, Candidate candidate);
/// A candidate that edits only the workload.
Candidate editing(const Situation& situation, std::string title, std::string risk, Invasiveness invasiveness,
                  std::vector<Edit> edits);
Edit set(Path path, std::string_view text);

Path pod_spec_path(const Situation& situation);
/// Empty if the manifest does not hold the container.
Path container_path(const Situation& situation, std::string_view name);

/// A LimitRange or ResourceQuota, as the change has it or else as the cluster has. Missing if neither does.
Value find_policy(const Situation& situation, const ObjectName& name);
/// Adds `edits` of such a policy to the candidate: to its manifest if it is in the change.
void edit_policy(const Situation& situation, const Value& policy, std::vector<Edit> edits, Candidate& candidate,
                 std::vector<Value> added = {});

/// The extended resources that a LimitRange gives the pod, each with that LimitRange's name.
std::vector<std::pair<std::string, ObjectName>> injected_resources(const Value& pod);

/// Takes an extended resource out of a LimitRange, and caps it with a quota that refuses no pod which is known.
struct InjectionRemoval {
  std::string title;
  std::string risk;
  std::vector<Edit> edits;
  std::vector<Value> quota;  ///< Empty if the namespace has one on that resource.
};
InjectionRemoval remove_injection(const Cluster& cluster, std::span<const ObjectOutcome> change, const Value& range,
                                  const std::string& resource);

/// Amounts in the scheduler's unit that a person would write. `round_down` gives 0 if there is none.
std::int64_t round_down(std::string_view resource, std::int64_t amount);
std::int64_t round_up(std::string_view resource, std::int64_t amount);
std::string spelled(std::string_view resource, std::int64_t amount);

/// An upper bound on one resource of every container.
struct Cap {
  std::string resource;
  std::int64_t amount;
  bool on_limits = false;    ///< Requests are lowered with the limits where they must be.
  std::int64_t ceiling = 0;  ///< The most that could ever be had, if that is more than `amount`.
};

/// Ever lower caps, from the given ones down to a tenth of what is asked or can be had. Less than that is no fix.
void propose_caps(const Situation& situation, const std::vector<Cap>& highest, Proposal::Goal goal, Proposals& found);
Candidate capped(const Situation& situation, const std::vector<Cap>& caps);

}  // namespace proposals
}  // namespace podfit
