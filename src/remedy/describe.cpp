#include "remedy/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "document/diff.hpp"
#include "document/yaml_writer.hpp"
#include "model/kinds.hpp"
#include "remedy/commands.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_most_fixes = 3;
constexpr std::size_t k_context_lines = 1;

/// Running pods keep what a LimitRange gave them.
std::optional<std::string> restart_command(const Remedy& remedy, const ObjectOutcome& unedited) {
  const auto name = name_of(unedited.applied.manifest);
  const bool can_restart = name.kind == "Deployment" || name.kind == "StatefulSet" || name.kind == "DaemonSet";
  const bool keeps_pods = unedited.workload->updated_pods + unedited.workload->old_pods > 0 && unedited.applied.old &&
                          remedy.result.updated_pods > remedy.result.scheduled;
  if (!can_restart || !keeps_pods || proposals::injected_resources(unedited.workload->pod).empty()) return std::nullopt;
  return kubectl_command("rollout restart", name);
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

/// A diff of the sources if it may be proved and is, and otherwise what to add to them.
void add_source_edit(const Plan& plan, const Rendering& rendering, bool may_prove, Fix& fix) {
  const auto edits = rendering.edits_of(plan);
  if (edits.empty()) return;
  const auto files = may_prove ? rendering.editor->edit(edits) : fail("");
  if (!files) {
    fix.obstacle = files.error().message;
    fix.patch = rendering.editor->suggest(edits);
    return;
  }
  for (const auto& [file, text] : *files)
    fix.diff += fmt::format("--- {0}\n+++ {0}\n{1}", file->name(), diff_hunks(file->text(), text, k_context_lines));
}

}  // namespace

Fix describe(const Remedy& remedy, const ObjectOutcome& unedited, const Cluster& cluster) {
  const auto& result = remedy.result;
  Fix fix{.safe = remedy.is_safe(), .verified = result.verdict > Verdict::Unknown};
  fix.result = fix.verified
                   ? fmt::format("simulated: {} of {} pods run", result.updated_pods + result.old_pods, result.desired)
                   : "its pods are admitted, but it is not verified yet that they get a node";
  if (result.verdict == Verdict::ScalesUp) fix.result += " once " + describe_scale_ups(result);
  if (fix.verified && !remedy.is_in_order) {
    fix.verified = false;
    fix.result += " if it is applied last; not verified yet in the change's own order, as podfit fix does";
  }
  std::vector<std::string> titles;
  std::vector<std::string> risks;
  std::vector<std::string> afterwards;
  std::vector<LiveEdit> patches;
  for (const auto& part : remedy.plan) {
    titles.push_back(part.title);
    if (!part.risk.empty() && std::ranges::count(risks, part.risk) == 0) risks.push_back(part.risk);
    for (const auto& live : part.live_edits) {
      // Each edit's path counts on those before it, and two patches of a workload would be two rollouts.
      auto known =
          std::ranges::find(patches, name_of(live.object), [](const LiveEdit& each) { return name_of(each.object); });
      if (known == patches.end()) known = patches.insert(known, {live.object, {}});
      known->edits.insert(known->edits.end(), live.edits.begin(), live.edits.end());
      for (const auto& object : live.added) fix.manifest += (fix.manifest.empty() ? "" : "---\n") + to_yaml(object);
    }
    for (const auto& object : part.created) fix.manifest += (fix.manifest.empty() ? "" : "---\n") + to_yaml(object);
    if (!part.deleted_pods.empty()) afterwards.push_back(delete_command(part.deleted_pods, cluster));
  }
  for (const auto& patch : patches) fix.commands.push_back(patch_command(patch.object, patch.edits));
  if (auto restart = restart_command(remedy, unedited)) afterwards.push_back(std::move(*restart));
  fix.commands.insert(fix.commands.end(), afterwards.begin(), afterwards.end());
  fix.title = join(titles, ", and ");
  fix.risk = join(risks, "; ");
  return fix;
}

void attach_remedies(const Remedies& found, Finding& finding, const std::function<Fix(const Remedy&)>& describe_one) {
  for (const auto& remedy : std::span(found.working).first(std::min(found.working.size(), k_most_fixes))) {
    finding.fixes.push_back(describe_one(remedy));
    if (remedy.plan.empty() || remedy.plan.front().invasiveness == Invasiveness::Tidy) finding.help.clear();
  }
  if (!found.working.empty()) return;
  if (!found.failed.empty())
    finding.details.push_back({"No fix was found. These were tried, alone and combined:", found.failed});
  if (found.is_past_pod_limit)
    finding.details.push_back({"No fix was looked for: it wants more pods than the pod limit lets podfit simulate."});
  if (found.is_cut_short)
    finding.details.push_back(
        {"The search for fixes ran out of its budget here; " + own_command("fix") + " searches for longer."});
}

Fix describe_cure(const Candidate& cure) {
  return {.title = cure.title,
          .safe = cure.risk.empty(),
          .result = "not verified yet; " + own_command("fix") + " does that",
          .risk = cure.risk};
}

void attach_fixes(const std::map<std::size_t, Remedies>& remedies, const FixContext& context, CheckResult& result) {
  // Each proof runs the renderer again, so only the best fixes of the first few failures get one.
  int proofs_left = 3;
  const auto show = [&](const Plan& plan, bool is_worth_proof, Fix& fix) {
    if (context.rendering.editor == nullptr) return add_diff(plan, context.objects, fix);
    add_source_edit(plan, context.rendering, is_worth_proof && proofs_left-- > 0, fix);
  };
  // A diff costs more than its finding, and the first few of a rule show what the rest are like.
  constexpr int k_most_diffs_of_a_rule = 50;
  std::map<std::string, int> diffs;
  for (auto& finding : result.findings) {
    if (finding.cure) {
      const auto& cure = result.cures[*finding.cure];
      auto& fix = finding.fixes.emplace_back(describe_cure(cure));
      if (++diffs[finding.rule] <= k_most_diffs_of_a_rule) show({cure}, false, fix);
    } else if (const auto* found = calls_for_search(finding) ? find_in(remedies, *finding.slot) : nullptr) {
      attach_remedies(*found, finding, [&](const Remedy& remedy) {
        auto fix = describe(remedy, result.outcomes[*finding.slot], context.cluster);
        show(remedy.plan, finding.fixes.empty(), fix);
        return fix;
      });
    }
  }
}

}  // namespace podfit
