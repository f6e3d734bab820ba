#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "document/value.hpp"
#include "model/cluster.hpp"
#include "model/schema.hpp"

namespace podfit {

/// Why an object is not created, or a pod not started.
struct Refusal {
  /// A value that has a part in it, and what to say beside its line.
  struct Culprit {
    Value at;
    std::string text;
  };
  /// A resource that is out of bounds, with the values on both sides.
  struct Bound {
    ObjectName holder;           ///< The LimitRange or ResourceQuota.
    std::string field;           ///< "min", "max" or "maxLimitRequestRatio"; "hard" or "required" for a quota.
    std::string resource;        ///< As the holder spells it.
    std::string container = {};  ///< Empty where the whole pod or claim is bounded.
    Value bound = {};
    Quantity asked = {};
    Quantity used = {};
  };

  std::string plugin;                  ///< Upstream's name for it; "validation" or "kubelet" where it is no plugin.
  std::string message;                 ///< Kubernetes' whole sentence.
  bool malformed = false;              ///< The object itself is at fault, so that no policy would let it in.
  std::vector<Culprit> culprits = {};  ///< The one most worth editing first.
  std::vector<Detail::Row> facts = {};
  std::vector<Bound> bounds = {};
  std::string help = {};

  static Refusal from(const Invalidity& invalidity);
};

/// What came of sending a pod through a real server's admission. All is empty if none was asked.
struct DryRun {
  bool is_answered = false;
  std::vector<Detail::Row> differences = {};  ///< From podfit's own result, which the server's has replaced.
  std::string skipped = {};                   ///< Why podfit's own result was kept.
};

/// What has had a hand in an object, and what may have.
struct Trail {
  /// One plugin, webhook, policy or operator that changed it.
  struct Layer {
    std::string actor;
    Value before;
    Value after;
    bool is_observed = false;  ///< It is taken from a live pod, and not from a model.
  };
  /// A webhook or policy that is for the object, and that is not modelled.
  struct Unevaluated {
    std::string subject;  ///< `webhook pod-identity.example`, `ClusterPolicy add-labels`.
    std::string reason;
    Span at = {};
    bool decides = false;  ///< It visibly touches what scheduling reads, which makes the verdict `unknown`.
  };

  std::vector<Layer> layers = {};  ///< In order.
  std::vector<Unevaluated> unevaluated = {};

  /// Adds it, unless one with the same subject and reason is there.
  void note(Unevaluated policy);
  void add(const Trail& later);
};

struct Admitted {
  Value object;
  /// The first is the one that Kubernetes reports. The others are what it would report next.
  std::vector<Refusal> refusals = {};
  std::vector<Refusal> warnings = {};      ///< Of Pod Security's warn mode.
  std::vector<std::string> unknowns = {};  ///< What the result hangs on, and the snapshot does not show.
  bool priority_is_assumed = false;
  DryRun dry_run = {};
  Trail trail = {};
};

/// The plugins that are off by default and that podfit knows.
inline constexpr std::string_view k_optional_plugins[] = {"ExtendedResourceToleration", "PodNodeSelector",
                                                          "PodTolerationRestriction"};
using EnabledPlugins = std::set<std::string, std::less<>>;

/// Takes a new object, which has its defaults, through the API server: the mutating plugins, validation, and the
/// validating plugins. Only the charge to its quotas is left, since that differs for each pod of a template.
Admitted admit(const Value& object, const Cluster& cluster, const EnabledPlugins& enabled);

/// The same for an update of `old`, on which only webhooks and validation act.
Admitted admit_update(const Value& object, const Value& old, const Cluster& cluster);

/// `pods "web" is forbidden: <reason>`.
std::string forbidden(const Value& object, std::string_view reason);

}  // namespace podfit
