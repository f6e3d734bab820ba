#include "analysis/drift.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

using Change = Difference::Change;
using Class = Difference::Class;

constexpr std::string_view k_class_names[] = {"harmless", "ignored", "not-evaluated", "consequential-default",
                                              "live-drift"};
constexpr std::string_view k_change_names[] = {"added", "changed", "removed", "reordered"};

std::string kind_of(const Value& object) { return qualified_kind(object["apiVersion"].text(), object["kind"].text()); }

/// The two sides of an object, with every value that may be secret masked.
struct Shown {
  Value manifest;
  Value wanted;
  Value live;

  explicit Shown(const Compared& object)
      : manifest(masked(object.written)), wanted(masked(object.wanted)), live(masked(object.live)) {}

  Value manifest_value(const Difference& each) const {
    return each.written ? value_at(manifest, each.manifest_path) : Value();
  }
  Value live_value(const Difference& each) const { return each.live ? value_at(live, each.live_path) : Value(); }

  /// `manifest 2, live 5`; empty where the values would say nothing.
  std::string values(const Difference& each) const {
    const auto mine = each.wanted && !each.written ? value_at(wanted, each.manifest_path) : manifest_value(each);
    const auto theirs = live_value(each);
    if (each.change == Change::Reordered || (each.written && mine == theirs)) return {};
    std::vector<std::string> parts;
    if (mine && (each.written || !each.means_the_same))
      parts.push_back((each.written ? "manifest " : "default ") + brief(mine, theirs));
    if (theirs) parts.push_back("live " + brief(theirs, mine));
    return join(parts, ", ");
  }

  static std::string brief(const Value& value, const Value& other) {
    constexpr std::size_t k_widest = 100;
    const bool is_plain = !value.text().empty() && (!value.is_string() || value.text() != other.text());
    auto text = is_plain ? value.str() : to_json(value);
    if (text.size() <= k_widest || is_plain) return text;
    auto end = k_widest;
    while ((text[end] & 0xC0) == 0x80) --end;
    return text.substr(0, end) + "…";
  }
};

std::vector<std::string> fields_of(std::span<const Difference* const> group) {
  std::vector<std::string> fields;
  for (const auto* each : group) fields.push_back(each->field);
  return fields;
}

/// Who made the drift, as the end of a sentence.
std::string authors(std::span<const Difference* const> group) {
  std::vector<std::string> names;
  for (const auto* each : group) {
    if (each->manager && !each->is_unapplied && std::ranges::count(names, each->manager->str()) == 0)
      names.push_back(each->manager->str());
  }
  if (!names.empty()) return ", written by " + abridged(names);
  return std::ranges::all_of(group, &Difference::is_unapplied) ? ", which is not applied yet" : "";
}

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
    for (const auto& [slot, object] : compared) report(slot, object);
    std::ranges::stable_sort(m_report.findings, {}, &Finding::slot);
    m_report.conclusion = conclusion(compared.size());
    m_report.extra = Value::object({{"differences", Value::array(std::move(m_listed))}});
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

  Finding& add(std::size_t slot, std::string rule, Severity severity, std::string_view text) {
    auto name = name_of(m_manifests[slot]);
    auto message = fmt::format("{}: {}", name.str(), text);
    return m_report.findings.emplace_back(Finding{.rule = std::move(rule),
                                                  .severity = severity,
                                                  .message = std::move(message),
                                                  .object = std::move(name),
                                                  .slot = slot});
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
      add(slot, "harmless-difference", Severity::Note, "not expected in the cluster: " + passing);
    } else if (!unknown.empty()) {
      add(slot, "not-evaluated", Severity::Note, "not compared: " + unknown);
    } else {
      add(slot, "missing-object", Severity::Error, "the cluster does not have it").help =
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
      if (each.sorted_as != Class::Harmless && m_settings.ignores &&
          m_settings.ignores(m_manifests[slot], object, each))
        each.sorted_as = Class::Ignored;
    }
  }

  void report(std::size_t slot, const Compared& object) {
    const Shown shown(object);
    std::map<Class, std::vector<const Difference*>> groups;
    for (const auto& each : m_differences[slot]) {
      groups[each.sorted_as].push_back(&each);
      if (each.sorted_as != Class::Harmless || m_settings.notes_harmless) list(object, shown, each);
    }
    const auto add_table = [&](Class sorted_as, std::string rule, Severity severity, std::string_view text) -> auto& {
      auto& finding = add(slot, std::move(rule), severity, text);
      auto& rows = finding.details.emplace_back().rows;
      for (const auto* each : groups[sorted_as]) {
        const auto values = shown.values(*each);
        rows.push_back({each->field, values.empty() ? each->reason : values + ": " + each->reason});
        if (severity != Severity::Note) add_label(finding, {each->span, label_text(shown, *each)});
      }
      if (finding.labels.empty()) add_label(finding, name_label(m_manifests[slot]));
      if (severity != Severity::Note) finding.key = join(fields_of(groups[sorted_as]), " ");
      return finding;
    };

    if (auto& drift = groups[Class::LiveDrift]; !drift.empty()) {
      std::ranges::stable_partition(drift, &Difference::apply_undoes);
      const auto what =
          drift.size() == 1 ? drift.front()->field + " differs" : counted(std::ssize(drift), "field") + " differ";
      advise(
          object, drift,
          add_table(Class::LiveDrift, "live-drift", drift.front()->apply_undoes ? Severity::Error : Severity::Warning,
                    what + " from the manifest" + authors(drift)));
    }
    // A LimitRange's have findings of their own.
    if (const auto& gained = groups[Class::ConsequentialDefault];
        !gained.empty() && kind_of(object.live) != "LimitRange") {
      auto& finding =
          add_table(Class::ConsequentialDefault, "consequential-default", Severity::Warning,
                    fmt::format("its pods get {}, which the manifest never wrote", abridged(fields_of(gained))));
      finding.details.push_back({"GitOps shows Synced, since it compares only the fields that the manifest writes."});
      finding.help =
          "write the value that you want in the manifest, or exempt the object from the webhook that adds it";
    }
    if (const auto& unsure = groups[Class::NotEvaluated]; !unsure.empty())
      add_table(Class::NotEvaluated, "not-evaluated", Severity::Note,
                "not compared in full: " + unsure.front()->reason);
    const auto& harmless = groups[Class::Harmless];
    m_harmless += std::ssize(harmless);
    m_report.ignored += std::ssize(groups[Class::Ignored]);
    if (!harmless.empty() && m_settings.notes_harmless)
      add_table(Class::Harmless, "harmless-difference", Severity::Note,
                counted(std::ssize(harmless), "harmless difference"));
  }

  static std::string label_text(const Shown& shown, const Difference& each) {
    if (each.change == Change::Reordered) return "the cluster has these in another order";
    if (!each.live) return "the cluster does not have this";
    if (!each.written) return "the cluster has more here";
    const auto live = shown.live_value(each);
    const auto mine = shown.manifest_value(each);
    return live == mine ? "the cluster has another value" : "the cluster has " + Shown::brief(live, mine);
  }

  static void advise(const Compared& object, std::span<const Difference* const> drift, Finding& finding) {
    const auto is_edit = [](const Difference* each) { return !each->is_unapplied; };
    const auto is_unsigned_removal = [&](const Difference* each) {
      return is_edit(each) && !each->live && !each->manager;
    };
    if (object.fields.empty() && std::ranges::any_of(drift, is_edit)) {
      finding.details.push_back(
          {"The snapshot has no managedFields, so it does not say who did this: give kubectl get "
           "--show-managed-fields, or use podfit snapshot."});
    } else if (std::ranges::any_of(drift, is_unsigned_removal)) {
      finding.details.push_back({"A removal leaves no owner in managedFields. Only the audit log says who made it."});
    }
    if (std::ranges::none_of(drift, is_edit)) {
      finding.help = "apply the manifest";
    } else if (drift.back()->apply_undoes) {
      finding.help = "apply the manifest to undo this, or copy the live value into it";
    } else {
      finding.help =
          "an apply leaves what the manifest does not write, and GitOps does not see it: write it in the "
          "manifest, or take it off the live object";
    }
  }

  void list(const Compared& object, const Shown& shown, const Difference& each) {
    const auto or_null = [](const Value& value) { return value ? value : Value::null(); };
    const auto text = [](const std::string& value) { return value.empty() ? Value::null() : Value::string(value); };
    const auto name = name_of(object.live);
    const auto manager = each.manager.value_or(FieldManager());
    m_listed.push_back(Value::object({{"object", Value::object({{"apiVersion", text(name.api_version)},
                                                                {"kind", text(name.kind)},
                                                                {"namespace", text(name.namespace_name)},
                                                                {"name", text(name.name)}})},
                                      {"path", text(each.field)},
                                      {"class", Value::string(k_class_names[static_cast<int>(each.sorted_as)])},
                                      {"change", Value::string(k_change_names[static_cast<int>(each.change)])},
                                      {"manifest", or_null(shown.manifest_value(each))},
                                      {"live", or_null(shown.live_value(each))},
                                      {"manager", text(manager.name)},
                                      {"operation", text(manager.operation)},
                                      {"subresource", text(manager.subresource)},
                                      {"time", text(manager.time)},
                                      {"notAppliedYet", Value::boolean(each.is_unapplied)},
                                      {"reason", text(each.reason)}}));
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
  std::map<Target, std::string> m_autoscalers;
  std::vector<std::vector<Difference>> m_differences;  ///< By slot.
  std::vector<Value> m_listed;
  std::int64_t m_harmless = 0;
  std::int64_t m_passed_over = 0;
  CheckResult m_report;
};

}  // namespace

DriftResult find_drift(std::span<const Value> manifests, const Cluster& cluster, const DriftSettings& settings) {
  return Drift(manifests, cluster, settings).run();
}

}  // namespace podfit
