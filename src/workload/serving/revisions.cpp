#include "workload/serving/revisions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "base/text.hpp"
#include "model/defaults.hpp"
#include "workload/kinds.hpp"
#include "workload/serving/kinds.hpp"
#include "workload/serving/templates.hpp"

namespace podfit::serving {
namespace {

constexpr std::string_view k_knative_service_label = "serving.knative.dev/service";
constexpr std::string_view k_knative_revision_label = "serving.knative.dev/revision";
constexpr std::string_view k_generation_label = "serving.knative.dev/configurationGeneration";

/// A service's pods that are not deleted, each with the name of its revision.
std::vector<std::pair<PodId, std::string>> pods_of_service(const Cluster& cluster, Symbol namespace_name,
                                                           std::string_view service) {
  std::vector<std::pair<PodId, std::string>> found;
  for (const auto shape : cluster.shapes_in(namespace_name)) {
    const auto* label = cluster.shape(shape).labels.find(Symbol(k_knative_service_label));
    if (label == nullptr || label->text() != service) continue;
    for (const auto pod : cluster.pods_of(shape)) {
      if (cluster.pod(pod).is_active())
        found.emplace_back(pod, workload::label_of(cluster, pod, Symbol(k_knative_revision_label)));
    }
  }
  return found;
}

std::int64_t generation_of(const LiveRevision& revision) {
  const auto labelled = parse_integer(revision.deployment["metadata"]["labels"][k_generation_label].text());
  const auto numbered = parse_integer(std::string_view(revision.name).substr(revision.name.rfind('-') + 1));
  return std::clamp<std::int64_t>(labelled.value_or(numbered.value_or(0)), 0, INT32_MAX);
}

/// A scale annotation in either of its spellings, or else the cluster's default, as an integer. Missing if neither is.
Value scale_setting(const Value& revision_template, const KnativeConfig& config, std::string_view which) {
  const auto& annotations = revision_template["metadata"]["annotations"];
  for (const auto& written : {annotations[fmt::format("autoscaling.knative.dev/{}-scale", which)],
                              annotations[fmt::format("autoscaling.knative.dev/{}Scale", which)],
                              config.autoscaler[fmt::format("{}-scale", which)]}) {
    if (const auto count = parse_integer(written.text()))
      return written.with_scalar(Value::Type::Integer, std::to_string(*count));
  }
  return {};
}

class Revisions final : public CopyableController<Revisions> {
 public:
  Revisions(const Cluster& cluster, const Value& deployment, const Value& live, std::vector<PodId> retiring,
            std::string strategy)
      : m_live(live), m_retiring(std::move(retiring)), m_strategy(std::move(strategy)) {
    const auto stored = with_defaults(deployment);
    m_latest = OwnedController(workload::deployment({cluster, stored, live}));
    if (!live || !equivalent(stored["spec"], live["spec"])) m_unsent = deployment;
  }

  bool sync(PodControl& control) override {
    const auto& cluster = control.cluster();
    if (m_unsent) {
      const auto stored = control.replace_object(m_unsent);
      if (!stored) return false;
      m_latest = OwnedController(workload::deployment({cluster, stored, m_live}));
      m_unsent = {};
    }
    if (m_latest->sync(control)) return true;
    const auto is_available = [&](PodId pod) { return cluster.pod(pod).is_available(); };
    if (m_has_moved || std::ranges::count_if(m_latest->pods(cluster), is_available) < desired()) return false;
    m_has_moved = true;
    const auto old = workload::existing(cluster, m_retiring);
    for (const auto pod : old) control.delete_pod(pod);
    return !old.empty();
  }

  bool is_done(const Cluster& cluster) const override {
    return m_latest->is_done(cluster) && (m_has_moved || m_retiring.empty());
  }
  std::int64_t desired() const override { return m_latest->desired(); }
  PodRequest sample() const override { return m_latest->sample(); }
  std::vector<PodId> pods(const Cluster& cluster) const override {
    auto all = m_latest->pods(cluster);
    std::ranges::copy(workload::existing(cluster, m_retiring), std::back_inserter(all));
    return all;
  }
  bool is_updated(const Cluster& cluster, PodId pod) const override { return m_latest->is_updated(cluster, pod); }
  std::string strategy() const override { return m_strategy; }

 private:
  OwnedController m_latest;
  Value m_unsent;  ///< The latest revision's Deployment, until the API server has taken it.
  Value m_live;
  std::vector<PodId> m_retiring;
  bool m_has_moved = false;  ///< Traffic has gone to the latest revision.
  std::string m_strategy;
};

Value revision_deployment(const Applied& applied, std::string_view revision, const Value& pod) {
  const auto owner = literal(R"({"apiVersion":"serving.knative.dev/v1","kind":"Revision"})")
                         .with({"metadata", "name"}, Value::string(revision));
  const auto selected = Value::object().with(k_knative_revision_label, Value::string(revision));
  return deployment_of(child_name(revision, "-deployment"), pod, selected)
      .with({"metadata", "namespace"}, applied.object["metadata"]["namespace"])
      .with({"metadata", "ownerReferences"}, workload::owner_references(owner));
}

}  // namespace

LiveRevision newest_revision(const Cluster& cluster, Symbol namespace_name, std::string_view service) {
  LiveRevision newest;
  const auto consider = [&](LiveRevision revision) {
    if (newest.name.empty() || generation_of(revision) > generation_of(newest)) newest = std::move(revision);
  };
  // A name that is too long keeps at least this much of its parent's.
  for (const auto& each : cluster.objects().list("Deployment", namespace_name.text(), service.substr(0, 20))) {
    const auto& labels = each["metadata"]["labels"];
    if (labels[k_knative_service_label].text() == service) consider({labels[k_knative_revision_label].str(), each});
  }
  if (!newest.name.empty()) return newest;
  for (const auto& each : pods_of_service(cluster, namespace_name, service)) consider({each.second});
  return newest;
}

workload::Part revisions_part(const Applied& applied, Role role, const RevisionRequest& request,
                              const KnativeConfig& config) {
  const auto& cluster = applied.cluster;
  const auto& written = request.revision_template;
  const auto live = newest_revision(cluster, applied.namespace_name(), request.service);
  const bool is_kept = request.is_as_before && !live.name.empty();
  auto name = is_kept ? live.name : written["metadata"]["name"].str();
  if (name.empty()) name = child_name(request.service, fmt::format("-{:05}", generation_of(live) + 1));

  const auto pod = revision_pod(written, request.service, name, config);
  const auto before = role.trail.layers.empty() ? written : role.trail.layers.back().after;
  role.trail.layers.push_back({"Knative", before, pod});

  std::vector<PodId> retiring;
  std::int64_t running = 0;
  for (const auto& [id, revision] : pods_of_service(cluster, applied.namespace_name(), request.service)) {
    if (revision == name) ++running;
    if (revision != name && std::ranges::count(request.routed, revision) == 0) retiring.push_back(id);
  }
  const auto setting = [&](std::string_view which) { return scale_setting(written, config, which); };
  const auto least = workload::count_or(setting("min"), 0);
  const auto now = is_kept ? workload::count_or(live.deployment["spec"]["replicas"], running) : 0;
  auto count = std::max<std::int64_t>({1, least, now});
  if (now == 0) count = std::max(count, workload::count_or(setting(is_kept ? "activation" : "initial"), 1));
  if (setting("max").integer_or(0) > 0) role.most = setting("max");

  auto deployment = is_kept && live.deployment ? live.deployment : revision_deployment(applied, name, pod);
  // With only its pods in the snapshot, the live Deployment is taken to be like the model.
  const auto old = is_kept && !live.deployment ? with_defaults(deployment) : (is_kept ? live.deployment : Value());
  deployment = deployment.with({"spec", "replicas"}, Value::integer(request.is_stopped ? 0 : count));
  std::string strategy = is_kept || live.name.empty() ? "Knative revisions" : "a new revision beside the old";
  if (least == 0 && now == 0 && retiring.empty()) strategy = workload::k_cold_start;
  return {
      .role = std::move(role),
      .controller = std::make_shared<Revisions>(cluster, deployment, old, std::move(retiring), std::move(strategy))};
}

}  // namespace podfit::serving
