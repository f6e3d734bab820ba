#include "workload/controller.hpp"

#include <algorithm>

#include "model/kinds.hpp"
#include "workload/custom/table.hpp"
#include "workload/kinds.hpp"

namespace podfit {
namespace {

using workload::Kind;

constexpr Kind k_kinds[] = {
    {"Pod", workload::bare_pod},
    {"Deployment", workload::deployment},
    {"ReplicaSet", workload::replica_set},
    {"ReplicationController", workload::replica_set},
    {"StatefulSet", workload::stateful_set},
    {"DaemonSet", workload::daemon_set},
    {"Job", workload::job},
    {"CronJob", workload::cron_job},
};

/// API groups that only configure, and single kinds (as `Kind.group`) of groups that also make pods.
constexpr std::string_view k_harmless[] = {"admissionregistration.k8s.io",
                                           "autoscaling.k8s.io",
                                           "cert-manager.io",
                                           "cilium.io",
                                           "cloud.google.com",
                                           "constraints.gatekeeper.sh",
                                           "crd.projectcalico.org",
                                           "elbv2.k8s.aws",
                                           "external-secrets.io",
                                           "gateway.networking.k8s.io",
                                           "karpenter.k8s.aws",
                                           "karpenter.sh",
                                           "kueue.x-k8s.io",
                                           "kyverno.io",
                                           "ScaledObject.keda.sh",
                                           "policies.kyverno.io",
                                           "mutations.gatekeeper.sh",
                                           "expansion.gatekeeper.sh",
                                           "config.gatekeeper.sh",
                                           "networking.gke.io",
                                           "networking.istio.io",
                                           "policy.linkerd.io",
                                           "secrets-store.csi.x-k8s.io",
                                           "security.istio.io",
                                           "snapshot.storage.k8s.io",
                                           "source.toolkit.fluxcd.io",
                                           "telemetry.istio.io",
                                           "templates.gatekeeper.sh",
                                           "traefik.io",
                                           "AlertmanagerConfig.monitoring.coreos.com",
                                           "PodMonitor.monitoring.coreos.com",
                                           "Probe.monitoring.coreos.com",
                                           "PrometheusRule.monitoring.coreos.com",
                                           "ScrapeConfig.monitoring.coreos.com",
                                           "ServiceMonitor.monitoring.coreos.com",
                                           "AnalysisTemplate.argoproj.io",
                                           "AppProject.argoproj.io",
                                           "ClusterAnalysisTemplate.argoproj.io",
                                           "ClusterServingRuntime.serving.kserve.io",
                                           "ClusterStorageContainer.serving.kserve.io",
                                           "LLMInferenceServiceConfig.serving.kserve.io",
                                           "ServingRuntime.serving.kserve.io",
                                           "Route.route.openshift.io",
                                           "SealedSecret.bitnami.com",
                                           "TriggerAuthentication.keda.sh"};

const Kind* find_kind(std::string_view name) {
  for (const auto kinds : {std::span<const Kind>(k_kinds), workload::custom_kinds()}) {
    if (const auto found = std::ranges::find(kinds, name, &Kind::name); found != kinds.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

bool is_workload_kind(std::string_view qualified_kind) {
  return std::ranges::count(k_kinds, qualified_kind, &Kind::name) > 0;
}

bool has_controller(const Cluster& cluster, std::string_view qualified_kind) {
  return find_kind(qualified_kind) != nullptr || workload::description_of(cluster, qualified_kind);
}

std::unique_ptr<Controller> make_controller(const Applied& applied) {
  const auto kind = kind_of(applied.object);
  if (const auto* found = find_kind(kind)) return found->make(applied);
  return workload::description_of(applied.cluster, kind) ? workload::described_kind(applied) : nullptr;
}

std::vector<std::string_view> template_path(std::string_view kind) {
  if (kind == "Pod") return {};
  if (kind == "CronJob") return {"spec", "jobTemplate", "spec", "template"};
  return {"spec", "template"};
}

const Value& template_of(const Value& workload) {
  const auto* found = &workload;
  for (const auto key : template_path(workload["kind"].text())) found = &(*found)[key];
  return *found;
}

Path pod_spec_path_of(const Value& workload) {
  Path path;
  for (const auto key : template_path(workload["kind"].text())) path.emplace_back(std::string(key));
  return path / Path{"spec"};
}

bool may_make_pods(std::string_view api_version, std::string_view kind) {
  const auto group = api_group(api_version);
  return find_builtin_kind(group, kind) == nullptr && std::ranges::count(k_harmless, group) == 0 &&
         std::ranges::count(k_harmless, qualified_kind(api_version, kind)) == 0;
}

}  // namespace podfit
