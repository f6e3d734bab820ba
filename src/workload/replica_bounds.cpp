#include "workload/replica_bounds.hpp"

#include <algorithm>

#include "model/kinds.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_hpa_kind = "HorizontalPodAutoscaler";
constexpr std::string_view k_keda_kind = "ScaledObject.keda.sh";

bool has_replica_count(const Value& workload) {
  const auto kind = kind_of(workload);
  return is_replicated(kind) || kind == "LeaderWorkerSet.leaderworkerset.x-k8s.io";
}

bool is_scale_target(const Value& reference, const Value& workload, bool is_keda) {
  // Only KEDA has defaults for these.
  const auto kind = is_keda && !reference["kind"] ? "Deployment" : reference["kind"].text();
  const auto api_version = is_keda && !reference["apiVersion"] ? "apps/v1" : reference["apiVersion"].text();
  return kind == workload["kind"].text() && api_group(api_version) == api_group(workload["apiVersion"].text());
}

const Value& written_bound(const Value& autoscaler, bool is_lower) {
  const auto& spec = autoscaler["spec"];
  if (autoscaler["kind"].text() == k_hpa_kind) return spec[is_lower ? "minReplicas" : "maxReplicas"];
  return spec[is_lower ? "minReplicaCount" : "maxReplicaCount"];
}

}  // namespace

std::optional<ReplicaBounds> ReplicaBounds::of(const Value& autoscaler, const Value& workload) {
  const auto& reference = autoscaler["spec"]["scaleTargetRef"];
  if (!reference || reference["name"].text() != workload["metadata"]["name"].text()) return std::nullopt;
  const auto kind = kind_of(autoscaler);
  const bool is_keda = kind == k_keda_kind;
  if ((!is_keda && kind != k_hpa_kind) || !is_scale_target(reference, workload, is_keda) ||
      !has_replica_count(workload))
    return std::nullopt;
  const auto least = written_bound(autoscaler, true).integer_or(is_keda ? 0 : 1);
  const auto most = written_bound(autoscaler, false).integer_or(is_keda ? k_keda_maximum : 0);
  if (least < (is_keda ? 0 : 1) || most < std::max<std::int64_t>(least, 1) || most > INT32_MAX || is_paused(autoscaler))
    return std::nullopt;
  return ReplicaBounds{autoscaler, least, most, is_keda && !autoscaler["spec"]["idleReplicaCount"]};
}

std::optional<ReplicaBounds> ReplicaBounds::find(const Cluster& cluster, const Value& workload) {
  if (!has_replica_count(workload)) return std::nullopt;
  const auto home = workload["metadata"]["namespace"].text();
  for (const auto kind : {k_keda_kind, k_hpa_kind}) {
    for (const auto& autoscaler : cluster.objects().list(kind, home)) {
      if (auto bounds = of(autoscaler, workload); bounds && !is_kept_by_keda(cluster, autoscaler)) return bounds;
    }
  }
  return std::nullopt;
}

Value ReplicaBounds::applied_to(const Value& workload) const {
  const auto asked = workload["spec"]["replicas"].integer_or(1);
  const auto count = std::clamp(asked, least, most);
  if (count == asked || (asked <= 0 && !wakes)) return workload;
  const auto scaled = Value::integer(count).with_origin({Origin::Kind::Controller, name_of(autoscaler).str()});
  return workload.with({"spec", "replicas"}, scaled.with_span(written_bound(autoscaler, count > asked).span()));
}

bool is_paused(const Value& autoscaler) {
  const auto& annotations = autoscaler["metadata"]["annotations"];
  return autoscaler["kind"].text() != k_hpa_kind && (annotations["autoscaling.keda.sh/paused"].text() == "true" ||
                                                     annotations["autoscaling.keda.sh/paused-replicas"]);
}

bool is_kept_by_keda(const Cluster& cluster, const Value& autoscaler) {
  const auto& owner = controller_of(autoscaler);
  return owner["kind"].text() == "ScaledObject" &&
         cluster.objects().find(k_keda_kind, autoscaler["metadata"]["namespace"].text(), owner["name"].text());
}

}  // namespace podfit
