#include "remedy/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml_writer.hpp"
#include "model/kinds.hpp"
#include "remedy/file_edits.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_most_fixes = 3;
constexpr std::size_t k_context_lines = 1;

/// As one word of a shell command, whatever it holds.
std::string shell_word(std::string_view text) {
  constexpr std::string_view k_plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-./";
  if (!text.empty() && text.find_first_not_of(k_plain) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

std::string json_pointer(const Path& path) {
  std::string pointer;
  for (const auto& step : path) {
    const auto* key = std::get_if<std::string>(&step);
    pointer += '/';
    for (const char c : key != nullptr ? *key : std::to_string(std::get<std::size_t>(step))) {
      pointer += c == '/' ? "~1" : (c == '~' ? "~0" : std::string(1, c));
    }
  }
  return pointer;
}

std::string patch_command(const LiveEdit& live) {
  std::vector<Value> operations;
  for (const auto& edit : live.edits) {
    const auto* operation = edit.kind == Edit::Kind::Remove ? "remove" : "add";
    operations.push_back(
        Value::object({{"op", Value::string(operation)}, {"path", Value::string(json_pointer(edit.path))}})
            .with("value", edit.value));
  }
  const auto name = name_of(live.object);
  return fmt::format("kubectl patch -n {} {} --type=json -p {}", shell_word(name.namespace_name),
                     shell_word(lowercase(name.kind) + '/' + name.name),
                     shell_word(to_json(Value::array(std::move(operations)))));
}

std::string delete_command(std::span<const PodId> pods, const Cluster& cluster) {
  auto command = "kubectl delete -n " + shell_word(cluster.shape_of(pods.front()).namespace_name.text());
  for (const auto pod : pods) command += ' ' + shell_word("pod/" + cluster.pod(pod).name);
  return command;
}

/// Running pods keep what a LimitRange gave them.
std::optional<std::string> restart_command(const Remedy& remedy, const ObjectOutcome& unedited) {
  const auto name = name_of(unedited.applied.manifest);
  const bool can_restart = name.kind == "Deployment" || name.kind == "StatefulSet" || name.kind == "DaemonSet";
  const bool keeps_pods = unedited.applied.old && remedy.result.updated_pods > remedy.result.scheduled;
  if (!can_restart || !keeps_pods || proposals::injected_resources(unedited.workload->pod).empty()) return std::nullopt;
  return fmt::format("kubectl rollout restart -n {} {}", shell_word(name.namespace_name),
                     shell_word(lowercase(name.kind) + '/' + name.name));
}

void add_diff(const Plan& plan, std::span<const Value> objects, Fix& fix) {
  // A List is one document, which would be parsed anew for every fix.
  constexpr std::size_t k_largest_list = 256 << 10;
  const auto cannot_show = [&](const ManifestEdit& edit) {
    const auto span = objects[edit.slot].span();
    return !span || (span.file->text().size() > k_largest_list && span.file->position(span.begin).column > 1);
  };
  if (std::ranges::any_of(plan, [&](const Candidate& part) { return std::ranges::any_of(part.edits, cannot_show); }))
    return;
  for (const auto& [file, edits] : file_edits(objects, plan)) {
    if (const auto hunks = splice_hunks(*file, edits, k_context_lines)) {
      fix.diff += fmt::format("--- {0}\n+++ {0}\n{1}", file->name(), *hunks);
    } else {
      fix.obstacle = hunks.error().message;
    }
  }
}

void attach_remedies(const Remedies& found, const ObjectOutcome& outcome, std::span<const Value> objects,
                     const Cluster& cluster, Finding& finding) {
  for (const auto& remedy : std::span(found.working).first(std::min(found.working.size(), k_most_fixes))) {
    add_diff(remedy.plan, objects, finding.fixes.emplace_back(describe(remedy, outcome, cluster)));
    if (remedy.plan.front().invasiveness == Invasiveness::Tidy) finding.help.clear();
  }
  if (!found.working.empty()) return;
  if (!found.failed.empty())
    finding.details.push_back({"No fix was found. These were tried, alone and combined:", found.failed});
  if (found.is_cut_short)
    finding.details.push_back({"The search for fixes ran out of its budget here; podfit fix searches for longer."});
}

}  // namespace

Fix describe(const Remedy& remedy, const ObjectOutcome& unedited, const Cluster& cluster) {
  const auto& result = remedy.result;
  Fix fix{.safe = remedy.is_safe(), .verified = result.verdict == Verdict::Runs};
  fix.result = fix.verified
                   ? fmt::format("simulated: {} of {} pods run", result.updated_pods + result.old_pods, result.desired)
                   : "its pods are admitted, but it is not verified yet that they get a node";
  if (fix.verified && !remedy.is_in_order) {
    fix.verified = false;
    fix.result += " if it is applied last; not verified yet in the change's own order, as podfit fix does";
  }
  std::vector<std::string> titles;
  std::vector<std::string> risks;
  std::vector<std::string> afterwards;
  for (const auto& part : remedy.plan) {
    titles.push_back(part.title);
    if (!part.risk.empty() && std::ranges::count(risks, part.risk) == 0) risks.push_back(part.risk);
    for (const auto& live : part.live_edits) {
      fix.commands.push_back(patch_command(live));
      for (const auto& object : live.added) fix.manifest += (fix.manifest.empty() ? "" : "---\n") + to_yaml(object);
    }
    if (!part.deleted_pods.empty()) afterwards.push_back(delete_command(part.deleted_pods, cluster));
  }
  if (auto restart = restart_command(remedy, unedited)) afterwards.push_back(std::move(*restart));
  fix.commands.insert(fix.commands.end(), afterwards.begin(), afterwards.end());
  fix.title = join(titles, ", and ");
  fix.risk = join(risks, "; ");
  return fix;
}

Fix describe_cure(const Candidate& cure) {
  return {.title = cure.title, .safe = cure.risk.empty(), .result = "not verified yet", .risk = cure.risk};
}

void attach_fixes(const std::map<std::size_t, Remedies>& remedies, std::span<const Value> objects,
                  const Cluster& cluster, CheckResult& result) {
  // A diff costs more than its finding, and the first few of a rule show what the rest are like.
  constexpr int k_most_diffs_of_a_rule = 50;
  std::map<std::string, int> diffs;
  for (auto& finding : result.findings) {
    if (finding.cure) {
      const auto& cure = result.cures[*finding.cure];
      auto& fix = finding.fixes.emplace_back(describe_cure(cure));
      if (++diffs[finding.rule] <= k_most_diffs_of_a_rule) add_diff({cure}, objects, fix);
    } else if (const auto* found = calls_for_search(finding) ? find_in(remedies, *finding.slot) : nullptr) {
      attach_remedies(*found, result.outcomes[*finding.slot], objects, cluster, finding);
    }
  }
}

}  // namespace podfit
