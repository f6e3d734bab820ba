#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "admission/admission.hpp"
#include "document/edit.hpp"
#include "model/cluster.hpp"
#include "model/pod_site.hpp"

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
  /// Creates or replaces it, as an operator does. What is stored; missing if it is refused.
  virtual Value replace_object(const Value& object) = 0;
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

/// The pods of a custom resource that are of one template.
struct Role {
  std::string name;  ///< "predictor", "Worker". It may be empty where there is only one.
  PodSite site;
  Value most = {};   ///< The most replicas that its operator's autoscaler may ask for, as written; missing if none.
  Trail trail = {};  ///< How the operator put its template together.
  PodRequest sample = {};
  std::int64_t desired = 0;
  std::vector<PodId> pods = {};
  std::int64_t pods_per_replica = 1;  ///< `desired` counts pods, and `most` replicas.
};

/// Pods of which none is of use until all have a node.
struct Gang {
  std::string name;  ///< "group 2". Empty if it is the whole workload.
  std::int64_t size = 0;
  std::vector<PodId> pods = {};
};

/// What stands between a custom resource and its pods.
struct Objections {
  std::vector<Refusal> refusals = {};  ///< Its operator's. A malformed one is of its schema or its own webhook.
  std::vector<std::string> unknowns = {};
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

  /// These are for custom resources. One with no roles has no sample either.
  virtual std::vector<Role> roles(const Cluster& /*cluster*/) const { return {}; }
  virtual std::vector<Gang> gangs(const Cluster& /*cluster*/) const { return {}; }
  virtual Objections objections() const { return {}; }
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

/// A controller that is copied with its owner.
class OwnedController {
 public:
  OwnedController() = default;
  explicit OwnedController(std::unique_ptr<Controller> controller) : m_controller(std::move(controller)) {}
  OwnedController(const OwnedController& other) : m_controller(other ? other->clone() : nullptr) {}
  OwnedController(OwnedController&&) = default;
  OwnedController& operator=(OwnedController&&) = default;

  explicit operator bool() const { return m_controller != nullptr; }
  Controller* operator->() const { return m_controller.get(); }

 private:
  std::unique_ptr<Controller> m_controller;
};

namespace workload {
struct Kind {
  std::string_view name;
  std::unique_ptr<Controller> (*make)(const Applied&);
};
}  // namespace workload

/// Null for a kind that makes no pods, or one that is not modelled.
std::unique_ptr<Controller> make_controller(const Applied& applied);
/// Whether it is one of Kubernetes' own workloads, each of which has one template.
bool is_workload_kind(std::string_view qualified_kind);
/// Whether `make_controller` knows it: such a workload, or a custom resource that is modelled or described.
bool has_controller(const Cluster& cluster, std::string_view qualified_kind);

/// The keys from a built-in workload down to its pod template; none for a Pod.
std::vector<std::string_view> template_path(std::string_view kind);
const Value& template_of(const Value& workload);
Path pod_spec_path_of(const Value& workload);

/// Whether a custom resource of this kind may make pods. One that is not known to be harmless may.
bool may_make_pods(std::string_view api_version, std::string_view kind);

/// The whole Pod of a request, with its defaults. `name` is the request's own, or the generated one.
Value pod_of(const PodRequest& request, std::string_view name, const Nodes& nodes);

}  // namespace podfit
