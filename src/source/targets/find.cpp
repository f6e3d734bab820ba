#include "source/targets/find.hpp"

#include <algorithm>

#include "source/paths.hpp"
#include "source/targets/choice.hpp"
#include "source/targets/search.hpp"

namespace podfit {
namespace {

using targets::Candidate;

Result<std::vector<Candidate>> find_candidates(const TargetQuery& query, std::span<const targets::Listed> listed,
                                               targets::Search& search) {
  const bool names_settings_folder =
      query.paths.size() == 1 && query.paths.front() != "-" &&
      real(query.paths.front()) == real(std::filesystem::path(query.config_path).parent_path());
  if (!listed.empty() && (query.paths.empty() || names_settings_folder)) {
    std::vector<Candidate> all;
    for (const auto& each : listed) {
      auto found = search.under(each);
      if (!found) return found;
      targets::append(all, *found);
    }
    return all;
  }
  if (!query.paths.empty()) return search.under(query.paths);
  auto found = search.under(std::span(&query.folder, 1));
  if (found && std::ranges::all_of(*found, [](const Candidate& each) { return each.target.name.empty(); }))
    return fail(
        "name the manifests to check: files, folders, or - for standard input. With no path, podfit looks for "
        "overlays, charts and Applications, and found none; . takes all the plain manifests here as one change");
  return found;
}

}  // namespace

Result<FoundTargets> find_targets(const TargetQuery& query) {
  const auto listed = targets::read_listing(query.config_path);
  if (!listed) return fail(listed.error());
  targets::Search search(query, *listed);
  return find_candidates(query, listed->targets, search)
      .and_then([&](std::vector<Candidate> candidates) -> Result<std::vector<Target>> {
        if (candidates.empty()) return fail("found nothing to check");
        return targets::choose(std::move(candidates), query);
      })
      .map([&](std::vector<Target> chosen) { return FoundTargets{std::move(chosen), search.skipped_files()}; });
}

}  // namespace podfit
