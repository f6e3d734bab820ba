#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_stateful_set = "StatefulSet";

class StatefulSet final : public CopyableController<StatefulSet> {
 public:
  explicit StatefulSet(const Applied& applied)
      : m_set(applied.object),
        m_first(count_or(applied.spec()["ordinals"]["start"], 0)),
        m_end(m_first + count_or(applied.spec()["replicas"], 1)),
        m_partition(m_first + count_or(applied.spec()["updateStrategy"]["rollingUpdate"]["partition"], 0)),
        m_ordered(applied.spec()["podManagementPolicy"].text() != "Parallel"),
        m_rolls(applied.spec()["updateStrategy"]["type"].text() != "OnDelete") {
    const auto& cluster = applied.cluster;
    for (const auto id : cluster.pods_owned_by(applied.namespace_name(), k_stateful_set, applied.name())) {
      const std::string_view name = cluster.pod(id).name;
      if (const auto ordinal = parse_integer(name.substr(name.rfind('-') + 1))) m_pods[*ordinal] = id;
    }
    find_revisions(applied);
  }

  bool sync(PodControl& control) override {
    const auto& cluster = control.cluster();
    // Going on from the last ordinal that was ready keeps a large set linear. Only a deletion can undo that.
    if (std::exchange(m_deletions, cluster.deletions()) != cluster.deletions()) {
      m_ready_until = m_first;
      std::erase_if(m_pods, [&](const auto& entry) { return !cluster.pod(entry.second).exists(); });
    }
    bool acted = false;
    for (auto ordinal = std::max(m_ready_until, m_first); ordinal < m_end; ++ordinal) {
      if (!m_pods.contains(ordinal)) {
        const auto id =
            control.create_pod(request(ordinal, m_rolls && ordinal < m_partition ? m_current_pod : m_updated_pod));
        if (!id) return acted;
        m_pods[ordinal] = *id;
        acted = true;
      }
      const bool is_ready = cluster.pod(m_pods[ordinal]).is_available();
      if (is_ready && ordinal == std::max(m_ready_until, m_first)) m_ready_until = ordinal + 1;
      if (m_ordered && !is_ready) return acted;
    }
    if (const auto surplus = surplus_pods(); !surplus.empty()) {
      acted = scale_down(control, surplus) || acted;
      if (m_ordered) return acted;
    }
    return acted || (m_rolls && replace_next(control));
  }

  bool is_done(const Cluster& cluster) const override {
    if (std::ssize(m_pods) != desired()) return false;
    return std::ranges::all_of(m_pods, [&](const auto& entry) {
      const auto& [ordinal, id] = entry;
      return is_wanted(ordinal) && cluster.pod(id).is_active() &&
             (!m_rolls || ordinal < m_partition || is_updated(cluster, id));
    });
  }

  std::int64_t desired() const override { return m_end - m_first; }
  PodRequest sample() const override { return request(m_first, m_updated_pod); }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    const auto ids = std::views::values(m_pods);
    return existing(cluster, {ids.begin(), ids.end()});
  }

  bool is_updated(const Cluster& cluster, PodId pod) const override {
    static const Symbol k_key(k_revision_label);
    const auto revision = label_of(cluster, pod, k_key);
    return revision == m_updated_revision || (m_all_live_pods_are_updated && pod < m_first_new_pod);
  }

  std::string strategy() const override {
    if (!m_rolls) return "OnDelete";
    return m_partition > m_first ? fmt::format("partition {}", m_partition - m_first)
                                 : "one pod at a time, from the highest ordinal";
  }

 private:
  void find_revisions(const Applied& applied) {
    const auto& status = applied.old["status"];
    const auto& wanted = template_of(m_set);
    const bool unchanged = applied.old && equivalent(template_of(applied.old), wanted);
    m_updated_revision = unchanged ? status["updateRevision"].str() : "";
    m_all_live_pods_are_updated = unchanged && m_updated_revision.empty();
    m_first_new_pod = static_cast<PodId>(applied.cluster.pod_count());

    auto current = applied.old ? template_of(applied.old) : wanted;
    const auto prefix = std::string(applied.name()) + '-';
    for (const auto& revision :
         applied.cluster.objects().list("ControllerRevision", applied.namespace_name().text(), prefix)) {
      if (controller_of(revision)["name"].text() != applied.name()) continue;
      const auto held = template_in_revision(m_set, revision);
      if (equivalent(held, wanted)) m_updated_revision = revision["metadata"]["name"].str();
      if (revision["metadata"]["name"] == status["currentRevision"]) current = held;
    }
    if (m_updated_revision.empty()) m_updated_revision = prefix + template_hash(wanted);
    m_updated_pod = revision_pod(wanted, m_updated_revision);
    m_current_pod =
        equivalent(current, wanted)
            ? m_updated_pod
            : revision_pod(current, status["currentRevision"] ? status["currentRevision"].str() : prefix + "current");
  }

  Value revision_pod(const Value& pod_template, const std::string& revision) const {
    const auto pod = pod_from_template(m_set, pod_template,
                                       {{std::string(k_revision_label), label_value(k_stateful_set, revision)}});
    return pod.with({"spec", "subdomain"}, m_set["spec"]["serviceName"]);
  }

  PodRequest request(std::int64_t ordinal, const Value& pod) const {
    const auto name = fmt::format("{}-{}", m_set["metadata"]["name"].text(), ordinal);
    PodRequest made{pod,
                    name,
                    {{"statefulset.kubernetes.io/pod-name", label_value(k_stateful_set, name)},
                     {"apps.kubernetes.io/pod-index", label_value(k_stateful_set, std::to_string(ordinal))}}};
    for (const auto& claim : m_set["spec"]["volumeClaimTemplates"].items()) {
      const auto& volume = claim["metadata"]["name"];
      made.claims.push_back({volume.str(), claim.without("status")
                                               .with("apiVersion", Value::string("v1"))
                                               .with("kind", Value::string("PersistentVolumeClaim"))
                                               .with({"metadata", "name"},
                                                     volume.with_scalar(Value::Type::String, volume.str() + '-' + name))
                                               .with({"metadata", "namespace"}, m_set["metadata"]["namespace"])});
    }
    return made;
  }

  bool is_wanted(std::int64_t ordinal) const { return ordinal >= m_first && ordinal < m_end; }

  /// The highest ordinal first.
  std::vector<PodId> surplus_pods() const {
    std::vector<PodId> surplus;
    for (auto at = m_pods.begin(); at != m_pods.end() && at->first < m_first; ++at) surplus.push_back(at->second);
    for (auto at = m_pods.lower_bound(m_end); at != m_pods.end(); ++at) surplus.push_back(at->second);
    std::ranges::reverse(surplus);
    return surplus;
  }

  bool scale_down(PodControl& control, std::span<const PodId> surplus) const {
    const auto& cluster = control.cluster();
    const auto is_unhealthy = [&](PodId id) { return !cluster.pod(id).is_available(); };
    // In order, a pod that is not ready goes only if no lower one is unready too.
    if (m_ordered && is_unhealthy(surplus.front()) && std::ranges::any_of(surplus.subspan(1), is_unhealthy))
      return false;
    bool acted = false;
    for (const auto id : m_ordered ? surplus.first(1) : surplus) {
      if (cluster.pod(id).terminating) continue;
      control.delete_pod(id);
      acted = true;
    }
    return acted;
  }

  bool replace_next(PodControl& control) const {
    const auto& cluster = control.cluster();
    for (auto ordinal = m_end - 1; ordinal >= m_partition; --ordinal) {
      const auto id = m_pods.at(ordinal);
      if (!is_updated(cluster, id) && !cluster.pod(id).terminating) {
        control.delete_pod(id);
        return true;
      }
      if (!cluster.pod(id).is_available()) break;
    }
    return false;
  }

  Value m_set;
  std::int64_t m_first;
  std::int64_t m_end;
  std::int64_t m_partition;  ///< The lowest ordinal that a rolling update replaces.
  bool m_ordered;
  bool m_rolls;
  std::map<std::int64_t, PodId> m_pods;
  std::int64_t m_ready_until = 0;
  std::uint64_t m_deletions = 0;

  std::string m_updated_revision;
  bool m_all_live_pods_are_updated = false;  ///< For a live set that has no status to say which are.
  PodId m_first_new_pod = 0;
  Value m_updated_pod;
  Value m_current_pod;  ///< What an ordinal below the partition gets.
};

}  // namespace

std::unique_ptr<Controller> stateful_set(const Applied& applied) { return std::make_unique<StatefulSet>(applied); }

}  // namespace podfit::workload
