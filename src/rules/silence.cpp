#include "rules/silence.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "model/kinds.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_prefix = "ignore.podfit/";

struct Annotation {
  std::string rule;
  Value written;
  std::string fault;  ///< Why it has no effect; empty if it has.
  bool is_used = false;
};

class Silencer {
 public:
  Silencer(CheckResult& result, const Config& config, const RelativePath& path_of, bool is_whole_view)
      : m_result(result),
        m_config(config),
        m_path_of(path_of),
        m_is_whole_view(is_whole_view),
        m_used(config.ignores.size()) {
    for (const auto& outcome : result.outcomes) m_annotations.push_back(annotations_of(outcome.applied.manifest));
  }

  void run() {
    filter(m_result.findings);
    std::vector<Finding> more;
    for (std::size_t slot = 0; slot < m_annotations.size(); ++slot) {
      for (const auto& annotation : m_annotations[slot]) report(annotation, slot, more);
    }
    filter(more);
    std::vector<Finding> unused;
    for (std::size_t index = 0; index < m_used.size(); ++index) {
      const auto& ignore = m_config.ignores[index];
      if (m_used[index] || !had_its_chance(ignore)) continue;
      unused.push_back({.rule = "unused-ignore",
                        .severity = Severity::Note,
                        .message = "this ignore matches no finding",
                        .labels = {{ignore.written}}});
    }
    filter(unused);
    for (auto* part : {&more, &unused}) std::ranges::move(*part, std::back_inserter(m_result.findings));
  }

 private:
  std::vector<Annotation> annotations_of(const Value& manifest) const {
    std::vector<Annotation> found;
    std::vector<Value> holders = {manifest};
    if (const auto& pod_template = template_of(manifest); !pod_template.same_node(manifest))
      holders.push_back(pod_template);
    for (const auto& holder : holders) {
      for (const auto& [key, reason] : holder["metadata"]["annotations"].members()) {
        if (!key.starts_with(k_prefix)) continue;
        const auto rule = key.substr(k_prefix.size());
        found.push_back({rule, reason, fault_of(rule, reason)});
      }
    }
    return found;
  }

  std::string fault_of(const std::string& rule, const Value& reason) const {
    if (!m_config.allows_annotations) return "the settings forbid ignore annotations (allowIgnoreAnnotations: false)";
    if (find_rule(rule) == nullptr) return unknown_rule_message(rule);
    if (is_predicted_failure(rule)) return "no annotation can silence " + rule + ", which is a predicted failure";
    const auto text = reason.text();
    const bool is_reason =
        text.find_first_not_of(" \t\n") != std::string_view::npos && text != "true" && text != "false";
    return is_reason ? "" : "the annotation for " + rule + " needs a reason as its value";
  }

  void filter(std::vector<Finding>& findings) {
    std::erase_if(findings, [&](const Finding& finding) {
      if (!m_config.is_on(*find_rule(finding.rule))) return true;
      // Both are asked, so that neither seems unused.
      const bool by_annotation = is_annotated(finding);
      const bool is_silenced = is_ignored(finding) || by_annotation;
      m_result.ignored += is_silenced ? 1 : 0;
      return is_silenced;
    });
    for (auto& finding : findings) {
      const auto named = m_config.rules.find(finding.rule);
      if (named != m_config.rules.end() && named->second.severity) finding.severity = *named->second.severity;
    }
  }

  bool is_annotated(const Finding& finding) {
    if (!finding.slot) return false;
    bool any = false;
    for (auto& annotation : m_annotations[*finding.slot]) {
      if (annotation.rule == finding.rule && annotation.fault.empty()) any = annotation.is_used = true;
    }
    return any;
  }

  /// The file of its object, though its first label may be in another.
  const SourceFile* file_of(const Finding& finding) const {
    if (finding.slot) return m_result.outcomes[*finding.slot].applied.manifest.span().file;
    return finding.labels.empty() ? nullptr : finding.labels.front().span.file;
  }

  const std::string& path_of(const SourceFile* file) {
    const auto [entry, is_new] = m_paths.try_emplace(file);
    if (is_new && file != nullptr) entry->second = m_path_of(*file);
    return entry->second;
  }

  bool is_ignored(const Finding& finding) {
    const auto object = finding.object.value_or(ObjectName());
    bool any = false;
    for (std::size_t index = 0; index < m_used.size(); ++index) {
      const auto& ignore = m_config.ignores[index];
      const bool has_rule = ignore.rules.empty() ? !is_predicted_failure(finding.rule)
                                                 : std::ranges::count(ignore.rules, finding.rule) > 0;
      if (has_rule && matches_pattern(ignore.kind, object.kind) &&
          matches_pattern(ignore.namespace_name, object.namespace_name) && matches_pattern(ignore.name, object.name) &&
          matches_path(ignore.path, path_of(file_of(finding)))) {
        any = m_used[index] = true;
      }
    }
    return any;
  }

  bool could_fire(std::string_view rule) const {
    const auto& entry = *find_rule(rule);
    // Which of its rules can fire depends on the flags of an outage, and no other rule does there.
    if (rule.starts_with("outage-") || rule == "drain-blocked" || m_result.question == CheckResult::Question::Outage)
      return false;
    // What a change does not show may still be needed for the cluster's own GPUs.
    if (rule.starts_with("gpu-")) return false;
    const bool is_of_drift = rule == "live-drift" || rule == "consequential-default" || rule == "missing-object";
    if (m_result.question == CheckResult::Question::Why || rule == "harmless-difference" ||
        is_of_drift != (m_result.question == CheckResult::Question::Drift))
      return false;
    return m_config.is_on(entry) && (m_is_whole_view || !entry.rule->needs_snapshot);
  }

  /// An ignore for a folder that this run does not look at may well be needed by another run.
  bool had_its_chance(const Ignore& ignore) {
    if (ignore.rules.empty() && m_result.question != CheckResult::Question::Check) return false;
    if (!std::ranges::all_of(ignore.rules, [&](const std::string& rule) { return could_fire(rule); })) return false;
    return std::ranges::any_of(m_result.outcomes, [&](const ObjectOutcome& outcome) {
      return matches_path(ignore.path, path_of(outcome.applied.manifest.span().file));
    });
  }

  void report(const Annotation& annotation, std::size_t slot, std::vector<Finding>& findings) const {
    const auto& applied = m_result.outcomes[slot].applied;
    const bool is_faulty = !annotation.fault.empty();
    if (!is_faulty && (annotation.is_used || !applied.refusals.empty() || !could_fire(annotation.rule))) return;
    const auto name = name_of(applied.manifest);
    findings.push_back({.rule = is_faulty ? "invalid-ignore" : "unused-ignore",
                        .severity = is_faulty ? Severity::Warning : Severity::Note,
                        .message = name.str() + ": " +
                                   (is_faulty ? annotation.fault : annotation.rule + " is ignored, but does not fire"),
                        .object = name,
                        .labels = {{annotation.written.span()}},
                        .slot = slot,
                        .key = annotation.rule});
  }

  CheckResult& m_result;
  const Config& m_config;
  const RelativePath& m_path_of;
  bool m_is_whole_view;
  std::vector<bool> m_used;
  std::vector<std::vector<Annotation>> m_annotations;
  std::map<const SourceFile*, std::string> m_paths;
};

}  // namespace

void silence(CheckResult& result, const Config& config, const RelativePath& path_of, bool is_whole_view) {
  Silencer(result, config, path_of, is_whole_view).run();
}

}  // namespace podfit
