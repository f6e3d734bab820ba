#include "simulation/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/tombstones.hpp"
#include "admission/webhook/hami.hpp"
#include "base/text.hpp"
#include "model/amount_limit.hpp"
#include "scheduler/hami.hpp"
#include "simulation/api_replace.hpp"
#include "simulation/change.hpp"
#include "simulation/kubelet.hpp"
#include "workload/references.hpp"

namespace podfit {
namespace {

constexpr std::int64_t k_critical_priority = 2'000'000'000;
/// Each is admitted by itself. This allows a leader and a worker for each node of the largest cluster.
constexpr std::size_t k_most_templates = 10'000;

/// Whether a term's `matchLabelKeys` or `mismatchLabelKeys` name one of `labels`, which makes each pod's spec its own.
bool keys_on(const Value& tree, const std::vector<Member>& labels) {
  const auto names = [&](const Member& label) {
    return tree["matchLabelKeys"].contains(label.key) || tree["mismatchLabelKeys"].contains(label.key);
  };
  return std::ranges::any_of(labels, names) ||
         std::ranges::any_of(tree.items(), [&](const Value& item) { return keys_on(item, labels); }) ||
         std::ranges::any_of(tree.members(), [&](const Member& member) { return keys_on(member.value, labels); });
}

/// A resource of which a node offers more than is counted, and the pod asks enough for that to matter.
const Symbol* past_amount_limit(const PodSpec& spec, const Nodes& nodes) {
  constexpr std::int64_t k_most_pods_on_a_node = 1024;
  for (const auto& [resource, amount] : spec.amounts) {
    if (amount > k_largest_amount / k_most_pods_on_a_node &&
        std::ranges::count(nodes.allocatable(resource), k_largest_amount) > 0)
      return &resource;
  }
  return nullptr;
}

std::vector<Symbol> claims_of(const PodSpec& spec, const PodRequest& request, std::string_view name) {
  auto claims = spec.claims(name);
  for (const auto& [volume, claim] : request.claims) {
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (spec.claim_volumes[i].volume == volume) claims[i] = Symbol(claim["metadata"]["name"].text());
    }
  }
  return claims;
}

Value ephemeral_claim(const ClaimVolume& volume, Symbol namespace_name, Symbol name) {
  return volume.written["volumeClaimTemplate"]
      .with("apiVersion", Value::string("v1"))
      .with("kind", Value::string("PersistentVolumeClaim"))
      .with({"metadata", "name"}, Value::string(name.text()))
      .with({"metadata", "namespace"}, Value::string(namespace_name.text()));
}

}  // namespace

Admitted admit_pod(const Value& pod, const Cluster& cluster, const SimulationSettings& settings) {
  auto admitted = admit(pod, cluster, settings.plugins);
  const auto home = pod["metadata"]["namespace"].text();
  bool is_ahead_of_server =
      has_tombstone_of(cluster, "LimitRange", home) || has_tombstone_of(cluster, "ResourceQuota", home);
  std::vector<Refusal> unstarted;
  for (const auto& [key, written] : references_of(pod)) {
    const auto& [kind, namespace_name, name] = key;
    if (!is_known_absent(cluster, kind, namespace_name, name)) continue;
    is_ahead_of_server = true;
    if (kind == "ConfigMap" || kind == "Secret")
      unstarted.push_back({"kubelet",
                           fmt::format("{} {} not found", lowercase(kind), quote(name)),
                           false,
                           {{written, "is not there"}}});
  }
  if (settings.dry_run && is_ahead_of_server) {
    admitted.dry_run.skipped =
        "the server may have an object that bears on this pod, and that is not there at its turn";
  } else if (settings.dry_run) {
    settings.dry_run(pod, cluster, admitted);
  }
  std::ranges::move(unstarted, std::back_inserter(admitted.refusals));
  return admitted;
}

std::string queueing_obstacle(const Value& object) {
  if (const auto& queue = object["metadata"]["labels"]["kueue.x-k8s.io/queue-name"])
    return "Kueue decides when it starts, in the queue " + quote(queue.text());
  constexpr std::string_view k_own_managers[] = {"", "kubernetes.io/job-controller",
                                                 "jobset.sigs.k8s.io/jobset-controller",
                                                 "kubeflow.org/training-operator", "ray.io/kuberay-operator"};
  const auto& spec = object["spec"];
  const auto manager = (spec["managedBy"] ? spec : spec["runPolicy"])["managedBy"].text();
  return std::ranges::count(k_own_managers, manager) > 0 ? "" : "it is managed by " + quote(manager);
}

std::string scheduling_obstacle(const PodSpec& spec, const Cluster& cluster, const SchedulerConfig& config) {
  const auto* profile = scheduler::find_profile(spec, cluster, config);
  if (profile == nullptr) {
    return fmt::format("its pods go to the scheduler {}; if that is a kube-scheduler profile, pass --scheduler-config",
                       quote(spec.scheduler_name.text()));
  }
  if (!profile->unmodelled.empty())
    return fmt::format("its scheduler uses {}, which is not modelled", profile->unmodelled);
  if (spec.has_device_claims) return "its pods claim devices (spec.resourceClaims), which are not modelled";
  if (const auto* resource = past_amount_limit(spec, cluster.nodes()))
    return fmt::format("a node offers more {} than the amount limit of {}", resource->text(),
                       readable_amount(resource->text(), k_largest_amount));
  return profile->is_hami ? scheduler::hami_obstacle(spec, cluster) : "";
}

std::size_t most_pods_after(std::size_t made) { return k_most_pods - std::min(made / 2, k_most_pods - 1); }

void Run::note_unknown(std::string reason) {
  if (!reason.empty() && std::ranges::count(unknowns, reason) == 0) unknowns.push_back(std::move(reason));
}

bool Run::note_kubelet_refusal(const Cluster& cluster, PodId pod) {
  const auto node = cluster.pod(pod).node;
  auto refusal = shared_slot_refusal(cluster, cluster.shape_of(pod).gpu_pod, node);
  const auto own = std::ranges::find(templates, cluster.shape_of(pod).spec, &ResolvedTemplate::spec);
  if (!refusal || own == templates.end()) return false;
  const auto is_it = [&](const Value& submitted) { return submitted.same_node(own->submitted); };
  if (std::ranges::none_of(turned_away, is_it)) turned_away.push_back(own->submitted);
  if (lasting_refusals.empty()) lasting_refusals.push_back(std::move(*refusal));
  refusals = lasting_refusals;
  return true;
}

void PodCreator::refuse(std::vector<Refusal> refusals) {
  if (m_run.refusals.empty()) m_run.refusals = std::move(refusals);
}

bool PodCreator::create_object(const Value& object) {
  auto created = podfit::create_object(m_cluster, object, m_settings.plugins);
  if (created.refusals.empty()) return true;
  refuse(std::move(created.refusals));
  return false;
}

Value PodCreator::replace_object(const Value& object) {
  auto written = podfit::replace_object(m_cluster, object, m_settings.plugins);
  if (written.refusals.empty()) {
    m_run.trail.add(written.trail);
    return written.stored;
  }
  refuse(std::move(written.refusals));
  return {};
}

void PodCreator::create_owed_claims() {
  std::erase_if(m_run.owed_claims, [&](const Value& claim) { return create_object(claim); });
}

ResolvedTemplate& PodCreator::resolve(const PodRequest& request, const std::string& name) {
  const auto& spec = request.pod["spec"];
  const bool is_shared = request.labels.empty() || !(keys_on(spec["affinity"], request.labels) ||
                                                     keys_on(spec["topologySpreadConstraints"], request.labels));
  for (auto& known : m_run.templates) {
    if (!known.submitted.same_node(request.pod)) continue;
    const bool has_this_name = known.admitted.object["metadata"]["name"].text() == name;
    // A refusal names its pod, so one that has a name of its own is admitted for itself.
    const bool serves = has_this_name || (is_shared && (request.name.empty() || known.admitted.refusals.empty()));
    if (serves) return known;
  }
  auto admitted = admit_pod(pod_of(request, name, m_cluster.nodes()), m_cluster, m_settings);
  auto decoded = std::make_shared<const PodSpec>(PodSpec::decode(admitted.object));
  auto unmodelled = scheduling_obstacle(*decoded, m_cluster, m_settings.scheduler);
  return m_run.templates.emplace_back(
      ResolvedTemplate{request.pod, std::move(admitted), std::move(decoded), std::move(unmodelled)});
}

std::string PodCreator::obstacle(const ResolvedTemplate& resolved, const Pod& pod) const {
  const auto& tree = resolved.admitted.object;
  if (!resolved.admitted.unknowns.empty()) return resolved.admitted.unknowns.front();
  for (const Trail* trail :
       std::initializer_list<const Trail*>{&m_run.applied.trail, &m_run.trail, &resolved.admitted.trail}) {
    const auto policy = std::ranges::find_if(trail->unevaluated, &Trail::Unevaluated::decides);
    if (policy != trail->unevaluated.end() && !resolved.admitted.dry_run.is_answered)
      return fmt::format("{} may change what scheduling reads, and {}", policy->subject, policy->reason);
  }
  for (const auto& object : {m_run.applied.stored, tree}) {
    if (auto queued = queueing_obstacle(object); !queued.empty()) return queued;
  }
  if (!tree["spec"]["nodeName"].empty() && !resolved.spec->has_device_claims) return {};
  for (const auto name : pod.claims) {
    const auto* claim = find_in(m_cluster.storage().claims, {m_cluster.shape(pod.shape).namespace_name, name});
    const auto* needed =
        claim == nullptr ? "PersistentVolumeClaim" : (claim->bound ? "PersistentVolume" : "StorageClass");
    const bool is_known =
        claim != nullptr && (claim->bound ? m_cluster.storage().volumes.contains(claim->volume)
                                          : m_cluster.storage().classes.contains(claim->wants.class_name));
    const bool is_absent =
        claim == nullptr
            ? is_known_absent(m_cluster, needed, tree["metadata"]["namespace"].text(), name.text())
            : is_known_absent(m_cluster, needed, {}, (claim->bound ? claim->volume : claim->wants.class_name).text());
    if (!is_known && !is_absent && m_cluster.may_hide(needed))
      return fmt::format("its pods use claims, and the snapshot holds no {}", needed);
  }
  return resolved.scheduling_obstacle;
}

std::optional<PodId> PodCreator::create_pod(const PodRequest& request, std::int64_t now) {
  if (m_run.made.size() >= m_run.most_pods || m_run.templates.size() > k_most_templates) {
    m_run.is_truncated = true;
    return std::nullopt;
  }
  const auto is_it = [&](const Value& submitted) { return submitted.same_node(request.pod); };
  if (std::ranges::any_of(m_run.turned_away, is_it)) return std::nullopt;
  const Symbol namespace_name(request.pod["metadata"]["namespace"].text());
  for (const auto& entry : request.claims) {
    const bool exists =
        m_cluster.storage().claims.contains({namespace_name, Symbol(entry.value["metadata"]["name"].text())});
    if (!exists && !create_object(entry.value)) return std::nullopt;
  }
  const auto generated = [&] {
    return request.pod["metadata"]["generateName"].str().substr(0, 58) + name_suffix(m_run.made.size());
  };
  Pod pod{.name = request.name.empty() ? generated() : request.name,
          .pinned_to = request.node,
          .created = now,
          .started = now};
  auto& resolved = resolve(request, pod.name);
  const auto& tree = resolved.admitted.object;
  const auto& spec = *resolved.spec;

  const auto usage =
      has_quotas(m_cluster, namespace_name) ? std::optional(QuotaUsage::of_pod(namespace_name, spec)) : std::nullopt;
  auto refusals = resolved.admitted.refusals;
  if (auto denial = admission::hami_quota_denial(m_cluster, tree)) refusals.push_back(std::move(*denial));
  if (usage) {
    std::ranges::move(check_quotas(m_cluster, *usage, tree.with({"metadata", "name"}, Value::string(pod.name))),
                      std::back_inserter(refusals));
  }
  pod.node = m_cluster.nodes().find(Symbol(tree["spec"]["nodeName"].text()));
  if (auto refusal = pod.node == k_no_node ? std::nullopt : kubelet_refusal(m_cluster, tree, spec, pod.node)) {
    pod.elsewhere = spec.priority >= k_critical_priority && refusal->message.starts_with("OutOf");
    if (pod.elsewhere) m_run.note_unknown("its node is full, and a kubelet may evict other pods for a critical one");
    if (!pod.elsewhere) refusals.push_back(std::move(*refusal));
  }
  if (!refusals.empty()) {
    refuse(std::move(refusals));
    return std::nullopt;
  }
  if (usage) charge_quotas(m_cluster, *usage);

  if (!resolved.shape || !request.labels.empty()) {
    auto shape = PodShape::decode(tree, resolved.spec);
    for (const auto& [key, value] : request.labels) shape.labels.set(Symbol(key), Symbol(value.text()));
    resolved.shape = m_cluster.add_shape(std::move(shape));
  }
  pod.shape = *resolved.shape;
  pod.claims = claims_of(spec, request, pod.name);
  for (std::size_t i = 0; i < pod.claims.size(); ++i) {
    const auto& volume = spec.claim_volumes[i];
    if (!volume.claim.empty() || m_cluster.storage().claims.contains({namespace_name, pod.claims[i]})) continue;
    if (auto claim = ephemeral_claim(volume, namespace_name, pod.claims[i]); !create_object(claim))
      m_run.owed_claims.push_back(std::move(claim));
  }

  const auto unmodelled = obstacle(resolved, pod);
  if (m_cluster.nodes().size() > 0) m_run.note_unknown(unmodelled);
  pod.elsewhere = pod.elsewhere || m_cluster.nodes().size() == 0 || !unmodelled.empty();
  if (pod.elsewhere) pod.node = k_no_node;
  if (!pod.elsewhere && pod.node == k_no_node && !tree["spec"]["nodeName"].empty()) {
    pod.reported =
        Symbol(fmt::format("the node {} that it names does not exist", quote(tree["spec"]["nodeName"].text())));
  }
  return m_run.made.emplace_back(m_cluster.add_pod(std::move(pod)));
}

}  // namespace podfit
