#include "analysis/why/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/why/complaints.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/owners.hpp"
#include "workload/controller.hpp"
#include "workload/makers.hpp"

namespace podfit::why {
namespace {

constexpr std::string_view k_owner_kinds[] = {"Deployment", "StatefulSet", "DaemonSet",
                                              "Job",        "ReplicaSet",  "ReplicationController"};

using Key = std::tuple<std::string, std::string, std::string>;
Key key_of(const ObjectName& name) { return {name.namespace_name, name.name, name.kind}; }

Value owner_of(const Cluster& cluster, const Value& object) {
  const auto& owner = controller_of(object);
  return cluster.objects().find(qualified_kind(owner["apiVersion"].text(), owner["kind"].text()),
                                object["metadata"]["namespace"].text(), owner["name"].text());
}

/// By the name of the pod's ReplicaSet, which is the Deployment's and the pod's hash; empty if it is not so.
std::string_view deployment_behind(const PodShape& shape) {
  const auto name = shape.owner_name.text();
  const auto* hash = shape.labels.find(Symbol("pod-template-hash"));
  const bool is_so = shape.owner_kind == "ReplicaSet" && hash != nullptr && name.ends_with('-' + hash->str());
  return is_so ? name.substr(0, name.rfind('-')) : std::string_view();
}

/// A ReplicaSet gives way to its Deployment.
Value modelled_owner(const Cluster& cluster, const PodShape& shape) {
  if (std::ranges::count(k_owner_kinds, shape.owner_kind.text()) == 0) return {};
  if (auto deployment = deployment_of(cluster, shape)) return deployment;
  return cluster.objects().find(shape.owner_kind.text(), shape.namespace_name.text(), shape.owner_name.text());
}

std::map<Key, LiveWorkload> all_workloads(const Cluster& cluster, std::string_view namespace_name) {
  std::map<Key, LiveWorkload> found;
  const auto entry = [&](const ObjectName& name, const Value& object) -> LiveWorkload& {
    return found.try_emplace(key_of(name), LiveWorkload{name, object}).first->second;
  };
  const auto& objects = cluster.objects();
  Makers makers(cluster);
  for (const auto& object : custom_workloads(cluster, namespace_name)) {
    // One that podfit cannot follow to its pods is known by the workloads under it.
    const auto controller = make_controller({cluster, object, object});
    if (!controller->roles(cluster).empty() || !controller->objections().refusals.empty())
      entry(name_of(object), object);
  }
  for (const auto kind : k_owner_kinds) {
    for (const auto& object :
         namespace_name.empty() ? objects.list_everywhere(kind) : objects.list(kind, namespace_name)) {
      if (owner_of(cluster, object)["kind"].text() != "Deployment" && !makers.of(object))
        entry(name_of(object), object);
    }
  }
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
    const auto& shape = cluster.shape(id);
    const auto pods = cluster.pods_of(id);
    if (pods.empty() || (!namespace_name.empty() && shape.namespace_name != namespace_name)) continue;
    if (shape.owner_name.empty() || shape.owner_kind == "Node") {
      for (const auto pod : pods)
        entry({"v1", "Pod", shape.namespace_name.str(), cluster.pod(pod).name}, text_of(cluster, pod)).pods = {pod};
      continue;
    }
    auto owner = makers.of(shape);
    if (!owner) owner = modelled_owner(cluster, shape);
    auto& workload =
        entry(owner ? name_of(owner)
                    : ObjectName{{}, shape.owner_kind.str(), shape.namespace_name.str(), shape.owner_name.str()},
              owner);
    workload.pods.insert(workload.pods.end(), pods.begin(), pods.end());
    if (workload.name.api_version.empty())
      workload.name.api_version = controller_of(text_of(cluster, pods.front()))["apiVersion"].str();
  }
  for (auto& [key, workload] : found) {
    std::ranges::sort(workload.pods, {}, [&](PodId id) {
      return std::pair(-cluster.pod(id).created, std::string_view(cluster.pod(id).name));
    });
  }
  return found;
}

bool has_restarted(const Value& pod) {
  const auto restarted = [](const Value& container) { return container["restartCount"].integer_or(0) > 0; };
  return std::ranges::any_of(pod["status"]["containerStatuses"].items(), restarted) ||
         std::ranges::any_of(pod["status"]["initContainerStatuses"].items(), restarted);
}

/// A CronJob keeps its failed Jobs, which say nothing about now once a later one has started.
bool is_superseded(const Cluster& cluster, const Value& job) {
  const auto& owner = controller_of(job);
  if (owner["kind"].text() != "CronJob" || condition_of(job, "Failed")["status"].text() != "True") return false;
  const auto& metadata = job["metadata"];
  return std::ranges::any_of(
      cluster.objects().list("Job", metadata["namespace"].text(), owner["name"].text()), [&](const Value& other) {
        return controller_of(other)["name"] == owner["name"] &&
               other["metadata"]["creationTimestamp"].text() > metadata["creationTimestamp"].text();
      });
}

/// A cheap first look, which may raise a false alarm.
bool may_be_stuck(const Cluster& cluster, const LiveWorkload& workload) {
  const auto& object = workload.object;
  if (workload.name.kind == "Job" &&
      (condition_of(object, "Complete")["status"].text() == "True" || is_superseded(cluster, object))) {
    return false;
  }
  const auto is_troubled = [&](PodId id) {
    const auto text = text_of(cluster, id);
    return text["status"]["phase"].text() != "Succeeded" && (!cluster.pod(id).is_available() || has_restarted(text));
  };
  if (std::ranges::any_of(workload.pods, is_troubled)) return true;
  if (!object || workload.name.kind == "Pod") return false;
  const auto& status = object["status"];
  const auto controller = make_controller({cluster, object, object});
  return !controller->objections().refusals.empty() || object["spec"]["paused"].is_true() ||
         condition_of(object, "Failed") || condition_of(object, "ReplicaFailure") ||
         condition_of(object, "Progressing")["status"].text() == "False" ||
         status["desiredNumberScheduled"].integer_or(0) > status["currentNumberScheduled"].integer_or(0) ||
         !controller->is_done(cluster);
}

/// As kubectl takes it: in any case, in the plural, with its group, or by its short name.
bool is_called(std::string_view kind, std::string_view written) {
  constexpr std::pair<std::string_view, std::string_view> k_short_names[] = {
      {"po", "Pod"},          {"deploy", "Deployment"}, {"rs", "ReplicaSet"},      {"rc", "ReplicationController"},
      {"sts", "StatefulSet"}, {"ds", "DaemonSet"},      {"cj", "CronJob"},         {"isvc", "InferenceService"},
      {"ro", "Rollout"},      {"ksvc", "Service"},      {"lws", "LeaderWorkerSet"}};
  const auto word = lowercase(written.substr(0, written.find('.')));
  const auto plain = lowercase(kind);
  return word == plain || word == plain + 's' || word == plain + "es" ||
         std::ranges::count(k_short_names, std::pair<std::string_view, std::string_view>(word, kind)) > 0;
}

/// Itself, the controllers of its pods, and its own owners as far up as the snapshot shows them.
std::vector<std::pair<std::string, std::string>> family_of(const Cluster& cluster, const LiveWorkload& workload) {
  constexpr int k_most_owners = 8;
  std::vector<std::pair<std::string, std::string>> family = {{workload.name.kind, workload.name.name}};
  for (const auto pod : workload.pods) {
    const auto& shape = cluster.shape_of(pod);
    family.emplace_back(shape.owner_kind.str(), shape.owner_name.str());
    if (!workload.object) family.emplace_back("Deployment", deployment_behind(shape));
  }
  for (const auto& each : workload.is_custom() ? workloads_under(cluster, workload.object) : std::vector<Value>())
    family.emplace_back(each["kind"].str(), each["metadata"]["name"].str());
  auto object = workload.object;
  for (int level = 0; level < k_most_owners && controller_of(object); ++level) {
    family.emplace_back(controller_of(object)["kind"].str(), controller_of(object)["name"].str());
    object = owner_of(cluster, object);
  }
  // Knative's Revisions stand between an InferenceService and its Deployments, and are in no snapshot.
  const auto& labels = workload.object["metadata"]["labels"];
  family.emplace_back("InferenceService", labels["serving.kserve.io/inferenceservice"].str());
  family.emplace_back("Service", labels["serving.knative.dev/service"].str());
  if (workload.name.kind == "Deployment") {
    for (const auto& set :
         cluster.objects().list("ReplicaSet", workload.name.namespace_name, workload.name.name + '-')) {
      if (controller_of(set)["name"].text() == workload.name.name) family.emplace_back("ReplicaSet", name_of(set).name);
    }
  }
  return family;
}

Error not_found(const Cluster& cluster, const Scope& scope, const std::map<Key, LiveWorkload>& workloads) {
  const auto where =
      scope.namespace_name.empty() ? "in any namespace" : "in the namespace " + quote(scope.namespace_name);
  const auto name = scope.name.substr(scope.name.find('/') + 1);
  std::vector<std::string> known;
  std::string hint;
  for (const auto& [key, workload] : workloads) {
    known.push_back(lowercase(workload.name.kind) + '/' + workload.name.name);
    if (workload.name.name == name) hint = known.back();
  }
  if (hint.empty()) hint = nearest(scope.name, std::vector<std::string_view>(known.begin(), known.end())).value_or("");
  const auto hidden = hidden_owner_kinds(cluster, scope.namespace_name);
  return {fmt::format("there is no {} {}{}{}",
                      scope.name.find('/') == std::string::npos ? "pod " + quote(name) : scope.name, where,
                      hidden.empty() ? "" : ", where " + abridged(hidden) + " could not be listed",
                      hint.empty() ? "" : "; did you mean " + hint + '?')};
}

Result<std::vector<LiveWorkload>> named_workloads(const Cluster& cluster, const Scope& scope,
                                                  const std::map<Key, LiveWorkload>& workloads) {
  const auto slash = scope.name.find('/');
  const auto kind = slash == std::string::npos ? "pod" : scope.name.substr(0, slash);
  const auto name = scope.name.substr(slash + 1);
  if (kind.empty() || name.empty()) return fail("name a pod, or kind/name, such as deployment/web");
  std::vector<LiveWorkload> found;
  for (const auto& [key, workload] : workloads) {
    if (is_called("Pod", kind)) {
      if (std::ranges::any_of(workload.pods, [&](PodId id) { return cluster.pod(id).name == name; }))
        found.emplace_back(workload).focus = name;
      continue;
    }
    const auto is_it = [&](const auto& member) { return member.second == name && is_called(member.first, kind); };
    const bool is_history =
        workload.name.name != name && workload.name.kind == "Job" && !may_be_stuck(cluster, workload);
    if (!is_history && std::ranges::any_of(family_of(cluster, workload), is_it)) found.push_back(workload);
  }
  // Between its runs, a CronJob is asked about its next one.
  if (found.empty() && is_called("CronJob", kind)) {
    for (const auto& job : cluster.objects().list_everywhere("CronJob")) {
      const auto its = name_of(job);
      if (its.name == name && (scope.namespace_name.empty() || its.namespace_name == scope.namespace_name))
        found.push_back({its, job});
    }
  }
  // A bare name that no pod has can only mean a workload.
  for (const auto& [key, workload] : workloads) {
    if (found.empty() && slash == std::string::npos && workload.name.name == name) found.push_back(workload);
  }
  if (found.empty()) return fail(not_found(cluster, scope, workloads));
  return found;
}

/// One whose Job is refused leaves nothing behind but an Event.
void add_refused_cron_jobs(const Cluster& cluster, std::string_view namespace_name, std::vector<LiveWorkload>& found) {
  const auto& objects = cluster.objects();
  const auto all =
      namespace_name.empty() ? objects.list_everywhere("CronJob") : objects.list("CronJob", namespace_name);
  if (all.empty()) return;
  const Events events(cluster, namespace_name);
  for (const auto& object : all) {
    LiveWorkload workload{name_of(object), object};
    if (!object["spec"]["suspend"].is_true() && !reported_refusal(cluster, events, workload).message.empty())
      found.push_back(std::move(workload));
  }
  std::ranges::sort(found, {}, [](const LiveWorkload& each) { return key_of(each.name); });
}

}  // namespace

bool LiveWorkload::is_custom() const { return object && !is_workload_kind(kind_of(object)); }

Result<std::vector<LiveWorkload>> find_workloads(const Cluster& cluster, const Scope& scope) {
  const auto& namespace_name = scope.namespace_name;
  if (!cluster.saw("Pod") && std::ranges::none_of(k_owner_kinds, [&](auto kind) { return cluster.saw(kind); }) &&
      !cluster.coverage().hides("Pod") && !cluster.missing_kinds().empty()) {
    return fail("the snapshot holds no pods and no workloads; take a whole one with " + own_command("snapshot"));
  }
  if (cluster.coverage().hides("Pod", namespace_name)) {
    return fail(namespace_name.empty() ? "pods could not be listed in all namespaces; name one with -n"
                                       : "pods could not be listed in the namespace " + quote(namespace_name));
  }
  auto workloads = all_workloads(cluster, namespace_name);
  if (workloads.empty() && !namespace_name.empty() && namespace_name != "default" &&
      cluster.shows("Namespace", namespace_name) && !cluster.objects().find("Namespace", {}, namespace_name)) {
    return fail("there is no namespace " + quote(namespace_name));
  }
  const auto counts_pods = [](const auto& entry) {
    const auto& status = entry.second.object["status"];
    return std::ranges::any_of(std::array{"replicas", "active", "currentNumberScheduled"},
                               [&](const char* field) { return status[field].integer_or(0) > 0; });
  };
  if (!cluster.saw("Pod") && std::ranges::any_of(workloads, counts_pods))
    return fail("the snapshot holds workloads and none of their pods; take a whole one with " +
                own_command("snapshot"));
  if (!scope.name.empty()) return named_workloads(cluster, scope, workloads);
  std::vector<LiveWorkload> found;
  for (auto& [key, workload] : workloads) {
    if (may_be_stuck(cluster, workload)) found.push_back(std::move(workload));
  }
  add_refused_cron_jobs(cluster, namespace_name, found);
  return found;
}

std::vector<std::string> hidden_owner_kinds(const Cluster& cluster, std::string_view namespace_name) {
  std::vector<std::string> hidden;
  for (const auto kind : k_owner_kinds) {
    if (cluster.coverage().hides(kind, namespace_name)) hidden.emplace_back(kind);
  }
  return hidden;
}

Value text_of(const Cluster& cluster, PodId pod) {
  return cluster.objects().find("Pod", cluster.shape_of(pod).namespace_name.text(), cluster.pod(pod).name);
}

}  // namespace podfit::why
