#include "remedy/live_fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "remedy/commands.hpp"
#include "remedy/describe.hpp"

namespace podfit {
namespace {

/// Who would undo a patch of the object; empty if nobody is known to.
std::string keeper_of(const Value& object) {
  if (const auto& owner = controller_of(object))
    return fmt::format("{} {}", owner["kind"].text(), owner["name"].text());
  const auto& metadata = object["metadata"];
  const auto is_managed_by = [&](std::string_view prefix) {
    return std::ranges::any_of(metadata["managedFields"].items(),
                               [&](const Value& each) { return each["manager"].text().starts_with(prefix); });
  };
  if (metadata["annotations"]["argocd.argoproj.io/tracking-id"] || metadata["labels"]["argocd.argoproj.io/instance"] ||
      is_managed_by("argocd"))
    return "Argo CD";
  if (metadata["labels"]["kustomize.toolkit.fluxcd.io/name"] || metadata["labels"]["helm.toolkit.fluxcd.io/name"])
    return "Flux";
  return metadata["annotations"]["meta.helm.sh/release-name"] ? "Helm" : "";
}

bool asks_the_same(const Value& one, const Value& other) {
  return pod_requests(one["spec"].without("overhead")) == pod_requests(other["spec"].without("overhead"));
}

/// Whether the scheduler would treat the two pods alike.
bool is_alike(const Value& one, const Value& other) {
  return asks_the_same(one, other) &&
         std::ranges::all_of(std::array{"overhead", "nodeSelector", "tolerations", "priority"},
                             [&](const char* field) { return equivalent(one["spec"][field], other["spec"][field]); });
}

bool only_deletes(const Candidate& part) {
  return !part.deleted_pods.empty() && part.edits.empty() && part.live_edits.empty() && part.nodes.empty();
}

/// Deleting a stuck pod is tried for every workload, and is worth a word only if its successor would be another.
void drop_idle_deletions(Remedies& remedies, const Value& stuck, const Cluster& cluster) {
  const bool sees_limits = !cluster.coverage().hides("LimitRange", stuck["metadata"]["namespace"].text());
  std::erase_if(remedies.working, [&](const Remedy& each) {
    return each.result.verdict != Verdict::Runs && std::ranges::all_of(each.plan, only_deletes) &&
           (!sees_limits || asks_the_same(each.result.pod, stuck));
  });
  std::erase_if(remedies.failed, [](const Detail::Row& row) {
    return row.subject.starts_with("delete the Pending pods") && row.text.starts_with("still pending");
  });
}

/// Adds the step that makes a pod or a Job anew, and says where its edits go if it has any.
void recreate(const why::LiveWorkload& workload, const Value& replayed, bool is_edited, Fix& fix) {
  const auto name = name_of(replayed);
  const bool has_owner = !workload.object;
  const auto& above = controller_of(workload.object);
  const auto source =
      above ? fmt::format("{} {}/{}", above["kind"].text(), name.namespace_name, above["name"].text()) : "its manifest";
  if (is_edited) fix.title += ", in " + (has_owner ? workload.name.str() : source);
  fix.title += fix.title.empty() ? "" : ", and ";
  fix.title += has_owner ? "delete the pod, so that it is made again"
                         : fmt::format("delete the {} and create it again", name.kind);
  // Nothing brings back an object that has no owner, so no command that deletes one is offered.
  if (has_owner && !is_edited) fix.commands.push_back(kubectl_command("delete", name));
}

Fix describe_live(Remedy remedy, std::size_t slot, const SearchInput& input, const why::Replay& replay,
                  const why::LiveWorkload& workload, const Value& stuck, std::vector<std::string>& keepers) {
  // The title then has the order of the commands.
  std::ranges::stable_partition(remedy.plan, std::not_fn(only_deletes));
  bool is_edited = false;
  for (auto& part : remedy.plan) {
    for (auto& edit : std::exchange(part.edits, {})) {
      is_edited = true;
      if (!replay.is_recreated[slot])
        part.live_edits.push_back({workload.object, std::move(edit.edits), std::move(edit.added)});
    }
    for (const auto& live : part.live_edits) {
      const auto keeper = keeper_of(live.object);
      const auto remark = fmt::format("{} is kept by {}", name_of(live.object).str(), keeper);
      if (!keeper.empty() && std::ranges::count(keepers, remark) == 0) keepers.push_back(remark);
    }
  }
  auto fix = describe(remedy, input.unedited[slot], input.cluster);
  // A controller may replace the pods by itself as soon as it is patched.
  if (fix.commands.size() > 1 && std::ranges::any_of(remedy.plan, only_deletes)) {
    for (auto& command : fix.commands) command += command.starts_with("kubectl delete ") ? " --ignore-not-found" : "";
  }
  const bool is_stale = remedy.plan.empty() || is_edited || (stuck && !is_alike(remedy.result.pod, stuck));
  if (replay.is_recreated[slot] && is_stale) recreate(workload, replay.objects[slot], is_edited, fix);
  return fix;
}

}  // namespace

void attach_live_fixes(const SearchInput& input, const why::Replay& replay,
                       std::span<const why::LiveWorkload> workloads, CheckResult& result) {
  std::int64_t budget = k_quick_search;
  auto slots = slots_to_cure(result.findings);
  auto remedies = find_remedies(input, slots, budget);
  confirm_in_order(input, remedies, budget);
  for (auto& finding : result.findings) {
    if (!calls_for_search(finding) || !finding.key.empty() || slots.erase(*finding.slot) == 0) continue;
    const auto slot = *finding.slot;
    const auto& fresh = input.unedited[slot].workload;
    // The cause has gone since the pod was admitted.
    const auto& blockers = result.outcomes[slot].workload->diagnosis.blockers;
    if (replay.is_recreated[slot] && fresh && !needs_fix(*fresh) && fresh->verdict == Verdict::Runs &&
        !blockers.empty())
      remedies[slot].working.push_back({{}, *fresh});
    const auto& stuck = result.outcomes[slot].workload->stuck_tree;
    drop_idle_deletions(remedies[slot], stuck, input.cluster);
    std::vector<std::string> keepers;
    attach_remedies(remedies[slot], finding, [&](const Remedy& remedy) {
      return describe_live(remedy, slot, input, replay, workloads[slot], stuck, keepers);
    });
    if (!keepers.empty())
      finding.help = abridged(keepers) + ", so make the same edit in its source, or the patch may be undone";
  }
}

}  // namespace podfit
