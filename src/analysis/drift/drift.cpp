#include "analysis/drift/drift.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/drift/findings.hpp"
#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/objects.hpp"
#include "simulation/ignored_differences.hpp"

namespace podfit {
namespace {

using Class = Difference::Class;

class Drift {
 public:
  Drift(std::span<const Value> manifests, const Cluster& cluster, const DriftSettings& settings)
      : m_manifests(manifests), m_cluster(cluster), m_settings(settings), m_differences(manifests.size()) {
    m_report.question = CheckResult::Question::Drift;
    for (const auto* kind : {"HorizontalPodAutoscaler", "ScaledObject.keda.sh"}) {
      for (const auto& scaler : cluster.objects().list_everywhere(kind)) note_autoscaler(scaler);
      for (const auto& manifest : manifests) {
        if (kind_of(manifest) == kind) note_autoscaler(manifest);
      }
    }
  }

  DriftResult run() {
    std::map<std::size_t, Compared> compared;
    for (std::size_t slot = 0; slot < m_manifests.size(); ++slot) {
      m_report.outcomes.push_back({{m_manifests[slot]}});
      if (const auto live = locate(slot))
        compare(slot, compared.try_emplace(slot, m_manifests[slot], live).first->second);
    }
    report_limit_range_defaults(m_cluster, m_differences, m_report);
    std::vector<Value> listed;
    for (const auto& [slot, object] : compared) {
      const auto& differences = m_differences[slot];
      std::ranges::move(report_differences(slot, object, differences, m_settings.notes_harmless, m_report),
                        std::back_inserter(listed));
      m_harmless += std::ranges::count(differences, Class::Harmless, &Difference::sorted_as);
      m_report.ignored += std::ranges::count(differences, Class::Ignored, &Difference::sorted_as);
    }
    std::ranges::stable_sort(m_report.findings, {}, &Finding::slot);
    std::ranges::move(m_ignored.unread(), std::back_inserter(m_report.findings));
    m_report.conclusion = conclusion(compared.size());
    m_report.extra = Value::object({{"differences", Value::array(std::move(listed))}});
    const bool has_unknowns = count_of("not-evaluated") > 0;
    return {std::move(m_report), has_unknowns};
  }

 private:
  using Target = std::tuple<std::string, std::string, std::string>;

  std::string usual_namespace() const {
    return m_settings.namespace_name.empty() ? "default" : m_settings.namespace_name;
  }

  void note_autoscaler(const Value& scaler) {
    auto name = name_of(scaler);
    if (name.namespace_name.empty()) name.namespace_name = usual_namespace();
    const auto& target = scaler["spec"]["scaleTargetRef"];
    m_autoscalers.try_emplace(
        {name.namespace_name, target["kind"] ? target["kind"].str() : "Deployment", target["name"].str()}, name.str());
  }

  /// The live object. If there is none to compare, that is reported.
  Value locate(std::size_t slot) {
    const auto& manifest = m_manifests[slot];
    auto& outcome = m_report.outcomes[slot];
    if (const auto invalidity = check_fields(manifest)) {
      outcome.applied.refusals.push_back(Refusal::from(invalidity));
      m_report.findings.push_back(refusal_finding(outcome, m_cluster));
      m_report.findings.back().slot = slot;
      return {};
    }
    const auto name = name_of(manifest);
    const auto kind = kind_of(manifest);
    // A custom resource's scope is not known.
    const auto home = name.namespace_name.empty() && kind != name.kind ? usual_namespace() : name.namespace_name;
    auto live = m_cluster.objects().find(kind, home, name.name);
    if (!live && kind != name.kind) live = m_cluster.objects().find(kind, {}, name.name);
    if (live && kind != "Secret") return outcome.applied.old = live;

    const auto passing = why_it_may_be_gone(manifest);
    const auto unknown = passing.empty() ? why_it_is_unknown(manifest, home) : "";
    if (!passing.empty()) {
      ++m_passed_over;
      if (!m_settings.notes_harmless) return {};
      add_finding(m_report, slot, "harmless-difference", Severity::Note, "not expected in the cluster: " + passing);
    } else if (!unknown.empty()) {
      add_finding(m_report, slot, "not-evaluated", Severity::Note, "not compared: " + unknown);
    } else {
      add_finding(m_report, slot, "missing-object", Severity::Error, "the cluster does not have it").help =
          "it was deleted, or was never applied; apply the manifest, or take it out of Git";
    }
    add_label(m_report.findings.back(), name_label(manifest));
    return {};
  }

  static std::string why_it_may_be_gone(const Value& manifest) {
    const auto& metadata = manifest["metadata"];
    if (metadata["generateName"] && metadata["generateName"].span() == metadata["name"].span())
      return "it gets a new name each time it is created";
    if (metadata["annotations"]["helm.sh/hook"] || metadata["annotations"]["argocd.argoproj.io/hook"])
      return "it is a hook, which may be deleted once it has run";
    if (kind_of(manifest) == "Job" && manifest["spec"]["ttlSecondsAfterFinished"])
      return "it is deleted once it has finished (ttlSecondsAfterFinished)";
    return {};
  }

  /// Empty if the cluster is known not to have it.
  std::string why_it_is_unknown(const Value& manifest, const std::string& home) const {
    const auto kind = kind_of(manifest);
    const auto& coverage = m_cluster.coverage();
    if (kind == "Secret") return "podfit does not read Secrets";
    if (manifest["metadata"]["name"].empty()) return "it has no name";
    if (const auto unserved = check_served(manifest)) return unserved->message;
    if (coverage.hides(kind, kind == "Namespace" ? manifest["metadata"]["name"].str() : home))
      return fmt::format("you may not read the kind {}", kind);
    const bool is_dump = coverage.server_version.empty() && !coverage.taken_at;
    if (!m_cluster.saw(kind) && !coverage.forbidden.contains(kind) && !(is_dump && is_in_whole_dump(manifest)))
      return fmt::format("the snapshot does not cover the kind {}", kind);
    if (!is_dump || m_cluster.saw("Namespace") || manifest["metadata"]["namespace"].empty()) return {};
    const bool shows_namespace = std::ranges::any_of(
        m_cluster.seen_kinds(), [&](const std::string& each) { return !m_cluster.objects().list(each, home).empty(); });
    return shows_namespace ? "" : fmt::format("the snapshot holds nothing of the namespace {}", home);
  }

  /// kubectl's output does not say which kinds were asked for. A whole dump is taken to be of the documented ones.
  bool is_in_whole_dump(const Value& manifest) const {
    const auto* builtin = find_builtin_kind(api_group(manifest["apiVersion"].text()), manifest["kind"].text());
    return builtin != nullptr && m_cluster.missing_kinds().empty() && m_cluster.has_snapshot() &&
           std::ranges::count(split(split(k_snapshot_command, ' ')[2], ','), builtin->plural) > 0;
  }

  void compare(std::size_t slot, const Compared& object) {
    const auto name = name_of(object.live);
    const auto scaler = m_autoscalers.find({name.namespace_name, name.kind, name.name});
    auto& differences = m_differences[slot] = find_differences(object);
    sort_differences(object, scaler != m_autoscalers.end() ? scaler->second : "", differences);
    for (auto& each : differences) {
      // A default that has consequences has them whether or not Argo CD shows it.
      if (each.sorted_as != Class::Harmless && each.sorted_as != Class::ConsequentialDefault &&
          is_ignored(object, each))
        each.sorted_as = Class::Ignored;
    }
  }

  bool is_ignored(const Compared& object, const Difference& each) const {
    if (each.live && m_ignored.is_managed(object.live, object.fields, each.live_path)) return true;
    // The manifest of a custom resource may name no namespace.
    const auto wanted = object.wanted.with({"metadata", "namespace"}, object.live["metadata"]["namespace"]);
    const bool is_wanted = each.wanted || !each.live;
    return (!each.live || m_ignored.selects(object.live, each.live_path)) &&
           (!is_wanted || m_ignored.selects(wanted, each.manifest_path));
  }

  std::int64_t count_of(std::string_view rule) const {
    return std::ranges::count(m_report.findings, rule, &Finding::rule);
  }

  std::string conclusion(std::size_t compared) const {
    const auto drifted = count_of("live-drift");
    std::vector<std::string> parts = {drifted > 0 ? fmt::format("{} drifted", drifted) : "no drift"};
    if (compared == 0) parts.clear();
    if (const auto count = count_of("consequential-default")) parts.push_back(counted(count, "consequential default"));
    if (const auto count = count_of("missing-object")) parts.push_back(fmt::format("{} missing", count));
    if (const auto count = count_of("invalid-object")) parts.push_back(fmt::format("{} invalid", count));
    if (const auto count = count_of("not-evaluated")) parts.push_back(fmt::format("{} not evaluated", count));
    if (m_passed_over > 0) parts.push_back(fmt::format("{} not expected in the cluster", m_passed_over));
    if (m_harmless > 0)
      parts.push_back(counted(m_harmless, "harmless difference") +
                      (m_settings.notes_harmless ? "" : " (see --verbose)"));
    return fmt::format("{}: {}", counted(std::ssize(m_manifests), "object"), join(parts, ", "));
  }

  std::span<const Value> m_manifests;
  const Cluster& m_cluster;
  const DriftSettings& m_settings;
  IgnoredDifferences m_ignored{m_settings.delivery.ignore_differences};
  std::map<Target, std::string> m_autoscalers;
  std::vector<std::vector<Difference>> m_differences;  ///< By slot.
  std::int64_t m_harmless = 0;
  std::int64_t m_passed_over = 0;
  CheckResult m_report;
};

}  // namespace

DriftResult find_drift(std::span<const Value> manifests, const Cluster& cluster, const DriftSettings& settings) {
  return Drift(manifests, cluster, settings).run();
}

}  // namespace podfit
