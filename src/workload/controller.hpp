#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "document/edit.hpp"
#include "model/cluster.hpp"

namespace podfit {

/// One pod that a controller asks for: a template, and the little that sets this pod apart.
struct PodRequest {
  Value pod;              ///< A Pod as the controller submits it. Requests that share this node are admitted once.
  std::string name = {};  ///< Empty to have one generated.
  std::vector<Member> labels = {};
  std::vector<Member> claims = {};  ///< PersistentVolumeClaims to create first if need be, by volume name.
  NodeId node = k_no_node;          ///< The node that a DaemonSet's pod is for.
};

/// The API as a controller uses it.
class PodControl {
 public:
  virtual ~PodControl() = default;
  virtual const Cluster& cluster() const = 0;
  /// Nothing if it is refused.
  virtual std::optional<PodId> create_pod(const PodRequest& request) = 0;
  virtual bool create_object(const Value& object) = 0;
  virtual void delete_pod(PodId pod) = 0;
  /// Where Kubernetes may delete either of two pods, the one with the lower rank goes.
  virtual std::size_t deletion_rank(PodId pod) const = 0;
};

/// An applied object, and what it replaces.
struct Applied {
  const Cluster& cluster;
  Value object;  ///< As stored: merged, with its defaults.
  Value old;     ///< Missing if it is new.

  Symbol namespace_name() const { return Symbol(object["metadata"]["namespace"].text()); }
  std::string_view name() const { return object["metadata"]["name"].text(); }
  const Value& spec() const { return object["spec"]; }
};

/// What Kubernetes' controller for one workload does. It keeps no reference to the cluster, so that a copy can go on
/// in a fork.
class Controller {
 public:
  virtual ~Controller() = default;
  virtual std::unique_ptr<Controller> clone() const = 0;

  /// Takes one step towards the spec. False if there is nothing to do, or nothing that it may do yet.
  virtual bool sync(PodControl& control) = 0;
  /// Whether it has created and deleted all the pods that it is going to, unless one is taken from it.
  virtual bool is_done(const Cluster& cluster) const = 0;

  virtual std::int64_t desired() const = 0;
  /// The pod of the applied template.
  virtual PodRequest sample() const = 0;
  /// Those that it owns and that are not deleted, of every revision.
  virtual std::vector<PodId> pods(const Cluster& cluster) const = 0;
  virtual bool is_updated(const Cluster& cluster, PodId pod) const = 0;
  /// The setting that decides how pods are replaced, for findings.
  virtual std::string strategy() const { return {}; }
};

template <class Derived>
class CopyableController : public Controller {
 public:
  std::unique_ptr<Controller> clone() const override {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }

 private:
  CopyableController() = default;
  friend Derived;
};

/// Null for a kind that makes no pods, or one that is not modelled.
std::unique_ptr<Controller> make_controller(const Applied& applied);
bool is_workload_kind(std::string_view qualified_kind);

/// The keys from a workload down to its pod template; none for a Pod.
std::vector<std::string_view> template_path(std::string_view kind);
const Value& template_of(const Value& workload);
Path pod_spec_path_of(const Value& workload);

/// Whether a custom resource of this kind may make pods. One that is not known to be harmless may.
bool may_make_pods(std::string_view api_version, std::string_view kind);

/// The whole Pod of a request, with its defaults. `name` is the request's own, or the generated one.
Value pod_of(const PodRequest& request, std::string_view name, const Nodes& nodes);

}  // namespace podfit
