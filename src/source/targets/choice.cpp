#include "source/targets/choice.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit::targets {
namespace {

using Standing = Candidate::Standing;

constexpr std::size_t k_most_listed = 30;

bool is_flux(const Candidate& candidate) {
  return candidate.declaration["apiVersion"].text().find("fluxcd") != std::string_view::npos;
}

/// Flux's objects name no cluster. One that is declared in several folders shows that each folder is one.
void tell_flux_clusters(std::vector<Candidate>& candidates) {
  std::map<std::string, std::set<std::string>> origins;
  for (const auto& each : candidates) {
    const auto& metadata = each.declaration["metadata"];
    if (is_flux(each))
      origins[each.declaration["kind"].str() + ' ' + metadata["namespace"].str() + ' ' + metadata["name"].str()].insert(
          each.origin);
  }
  if (std::ranges::none_of(origins, [](const auto& entry) { return entry.second.size() > 1; })) return;
  for (auto& each : candidates) {
    if (!is_flux(each)) continue;
    if (each.destination.empty()) each.destination = each.origin;
    each.aliases.push_back(each.target.name);
    if (each.origin != ".") each.target.name = each.origin + '/' + each.target.name;
  }
}

/// Those that share a name get the first of these before it that tells some of them apart, and at last a number.
void make_names_distinct(std::vector<Candidate>& candidates) {
  using Qualifier = std::string (*)(const Candidate&);
  constexpr Qualifier k_qualifiers[] = {
      [](const Candidate& each) { return each.declaration ? each.origin : ""; },
      [](const Candidate& each) { return lowercase(each.declaration["kind"].text()); },
      [](const Candidate& each) { return each.declaration["metadata"]["namespace"].str(); }};
  for (const auto qualifier_of : k_qualifiers) {
    std::map<std::string, std::set<std::string>> qualifiers;
    for (const auto& each : candidates) qualifiers[each.target.name].insert(qualifier_of(each));
    for (auto& each : candidates) {
      const auto qualifier = qualifier_of(each);
      if (qualifiers[each.target.name].size() < 2 || qualifier.empty() || qualifier == ".") continue;
      each.aliases.push_back(each.target.name);
      each.target.name = qualifier + '/' + each.target.name;
    }
  }
  std::set<std::string> taken;
  for (auto& each : candidates) {
    const auto name = each.target.name;
    for (int number = 2; !taken.insert(each.target.name).second; ++number)
      each.target.name = fmt::format("{}#{}", name, number);
    if (name != each.target.name) each.aliases.push_back(name);
  }
}

std::string kind_of(const Candidate& candidate) {
  if (candidate.declaration) return candidate.declaration["kind"].str();
  constexpr const char* k_kinds[] = {"manifests", "kustomization", "chart"};
  return k_kinds[static_cast<std::size_t>(candidate.target.sources.front().kind)];
}

std::string cluster_of(const Candidate& candidate) {
  const auto& target = candidate.target;
  if (!target.context.empty()) return "context " + target.context;
  return target.snapshots.empty() ? candidate.destination : join(target.snapshots, ", ");
}

std::string place_of(const Candidate& candidate) {
  if (candidate.declaration) return to_string(candidate.target.written);
  const auto& source = candidate.target.sources.front();
  std::vector<std::string> paths;
  for (const auto* list : {&source.paths, &source.found}) {
    for (const auto& path : *list) paths.push_back(tidy(path).string());
  }
  return abridged(paths, 4);
}

/// One line for each, which ends in what `detail_of` gives unless that is its name.
std::string listing(std::span<const Candidate> candidates, std::string (*detail_of)(const Candidate&)) {
  const auto shown = candidates.first(std::min(candidates.size(), k_most_listed));
  std::size_t width = 0;
  for (const auto& each : shown) width = std::max(width, each.target.name.size());
  std::string text;
  for (const auto& each : shown) {
    const auto detail = detail_of(each);
    const auto line = fmt::format("{:<14}  {:<{}}  {}", kind_of(each), each.target.name, width,
                                  detail == each.target.name ? "" : detail);
    text += "\n  - " + std::string(trim(line));
  }
  if (shown.size() < candidates.size()) text += fmt::format("\n  - and {} more", candidates.size() - shown.size());
  return text;
}

/// A target's own name picks it alone. Otherwise it is a pattern, which may also fit a parent or a destination.
Result<> keep_named(std::vector<Candidate>& candidates, std::span<const std::string> names) {
  std::set<std::string> picked;
  for (const auto& name : names) {
    const auto is_called = [&](const Candidate& each) { return each.target.name == name; };
    if (std::ranges::any_of(candidates, is_called)) {
      picked.insert(name);
      continue;
    }
    const auto fits = [&](const std::string& text) {
      return !text.empty() && (text == name || ::fnmatch(tidy(name).c_str(), text.c_str(), 0) == 0);
    };
    bool is_known = false;
    for (const auto& each : candidates) {
      if (!fits(each.target.name) && !fits(each.destination) && std::ranges::none_of(each.aliases, fits)) continue;
      picked.insert(each.target.name);
      is_known = true;
    }
    if (!is_known)
      return fail(
          fmt::format("--target: no target is called {}; there are:{}", quote(name), listing(candidates, place_of)));
  }
  std::erase_if(candidates, [&](const Candidate& each) { return !picked.contains(each.target.name); });
  return {};
}

Result<> keep_unasked(std::vector<Candidate>& candidates, bool takes_all) {
  if (!takes_all && std::ranges::count(candidates, Standing::OneOfSeveral, &Candidate::standing) > 0) {
    return fail(fmt::format(
        "found {}; name one by its path, pick with --target NAME, take all with --target '*', or list them in "
        ".podfit.yaml, as in `{{version: 1, targets: [{{path: PATH}}]}}`:{}",
        counted(std::ssize(candidates), "target"), listing(candidates, place_of)));
  }
  for (auto& each : candidates) {
    if (each.standing != Standing::Undeclared || !each.target.not_evaluated.empty()) continue;
    each.target.not_evaluated =
        fmt::format("nothing declares this {}; check it with --target {}", kind_of(each), each.target.name);
  }
  return {};
}

Result<> require_one_cluster(std::vector<Candidate> candidates, const TargetQuery& query) {
  if (!query.names_cluster && !query.overrides_clusters) return {};
  std::erase_if(candidates, [&](const Candidate& each) {
    const bool keeps_own =
        !query.overrides_clusters && (!each.target.context.empty() || !each.target.snapshots.empty());
    return keeps_own || !each.target.not_evaluated.empty() || cluster_of(each).empty();
  });
  std::set<std::string> clusters;
  for (const auto& each : candidates) clusters.insert(cluster_of(each));
  if (clusters.size() < 2) return {};
  std::ranges::stable_sort(candidates, {}, cluster_of);
  return fail(
      fmt::format("the flags name one cluster, and the targets are for {}; pick those for it with --target NAME, or "
                  "give each its snapshot or context in .podfit.yaml:{}",
                  clusters.size(), listing(candidates, cluster_of)));
}

Result<> pass_on_flags(std::vector<Candidate>& candidates, const HelmOptions& flags) {
  bool is_used = is_empty(flags);
  for (auto& each : candidates) {
    is_used = is_used || each.has_flags;
    for (auto& source : each.target.sources) {
      if (each.has_flags || source.kind != TargetSource::Kind::Helm) continue;
      override_with(source.helm, flags);
      is_used = true;
    }
  }
  if (is_used) return {};
  return fail("--values, --set, --set-string and --release are for a Helm chart, and no target is one");
}

}  // namespace

Result<std::vector<Target>> choose(std::vector<Candidate> candidates, const TargetQuery& query) {
  tell_flux_clusters(candidates);
  make_names_distinct(candidates);
  const auto chosen =
      (query.names.empty() ? keep_unasked(candidates, query.takes_all) : keep_named(candidates, query.names))
          .and_then([&] { return require_one_cluster(candidates, query); })
          .and_then([&] { return pass_on_flags(candidates, query.helm); });
  if (!chosen) return fail(chosen.error());
  std::vector<Target> all;
  all.reserve(candidates.size());
  for (auto& each : candidates) all.push_back(std::move(each.target));
  return all;
}

}  // namespace podfit::targets
