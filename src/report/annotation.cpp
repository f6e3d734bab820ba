#include "report/annotation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/text_finding.hpp"
#include "rules/baseline.hpp"

namespace podfit {
namespace {

Place place_at(const Label& label, const Repository& repository, Paths& paths) {
  const auto& [file, begin, end] = label.span;
  // A block's span runs on over the line breaks and the indentation after it.
  const auto last = file->text().substr(begin, end - begin).find_last_not_of(" \t\r\n");
  const auto& path = paths.of(file->name());
  return {path.empty() ? repository.name_of_missing(file->name()) : path, file->position(begin),
          file->position(last == k_nowhere ? begin : begin + last + 1), !path.empty(), printable(flowed(label.text))};
}

/// Its labels, and then its object if they all lead away from that: a chain of origins ends in the workload.
std::vector<Label> labels_with_object(const Finding& finding, const CheckResult& result) {
  std::vector<Label> labels;
  std::ranges::copy_if(finding.labels, std::back_inserter(labels), [](const Label& each) { return !!each.span; });
  if (!finding.slot || !finding.object) return labels;
  const auto& manifest = result.outcomes[*finding.slot].applied.manifest;
  const auto whole = manifest.span();
  const auto name = manifest["metadata"]["name"].span();
  // A label may point into a copy of the file, with its secrets blotted out.
  const auto is_in_object = [&](const Label& each) {
    const auto is_in = [&](Span span) {
      return span && each.span.file->name() == span.file->name() && each.span.begin >= span.begin &&
             each.span.begin < span.end;
    };
    return is_in(whole) || is_in(name);
  };
  if (name && std::ranges::none_of(labels, is_in_object))
    labels.push_back({name, "it concerns " + finding.object->str()});
  return labels;
}

std::vector<Place> places_of(const Finding& finding, const CheckResult& result, const Repository& repository,
                             Paths& paths) {
  std::vector<Place> places;
  for (const auto& label : labels_with_object(finding, result)) places.push_back(place_at(label, repository, paths));
  if (const auto real = std::ranges::find_if(places, &Place::is_on_disk); real != places.end())
    std::rotate(places.begin(), real, real + 1);
  if (!places.empty()) return places;
  const auto target = std::ranges::find(result.targets, finding.target, &TargetSummary::name);
  auto path = target == result.targets.end() ? "" : paths.of(target->snapshot);
  if (path.empty() || path.starts_with('/')) path = repository.stand_in;
  return {{path.empty() ? "cluster" : path}};
}

/// FNV-1a of what a baseline knows it by. Hosts store it, so it must never change.
std::uint64_t identity_hash(const Finding& finding, const CheckResult& result, const Place& place) {
  auto parts = Baseline::identity_of(finding, result);
  // A lone target is named after its path as it was typed.
  if (result.targets.size() < 2) parts.front().clear();
  parts.back() = finding.object || finding.labels.empty() ? "" : place.path;
  std::uint64_t hash = 14695981039346656037U;
  for (const auto& part : parts) {
    for (const char byte : part + '\0') hash = (hash ^ static_cast<unsigned char>(byte)) * 1099511628211U;
  }
  return hash;
}

}  // namespace

const std::string& Paths::of(const std::string& name) {
  const auto [known, is_new] = m_known.try_emplace(name);
  if (is_new) known->second = m_repository.path_of(name);
  return known->second;
}

std::string Annotation::prose() const {
  auto shown = *finding;
  for (auto& fix : shown.fixes) fix.diff.clear();
  auto out = headline;
  if (!places.front().remark.empty()) out += "\n\nHere: " + places.front().remark;
  const auto explanation = replace_all('\n' + explanation_text(shown, false), "\n  ", "\n");
  if (const auto rest = trim(explanation); !rest.empty()) out.append("\n\n").append(rest);
  return out;
}

std::vector<Annotation> annotations_of(const CheckResult& result, const Repository& repository) {
  Paths paths(repository);
  std::map<std::uint64_t, int> seen;
  std::vector<Annotation> annotations;
  annotations.reserve(result.findings.size());
  for (const auto& finding : result.findings) {
    auto places = places_of(finding, result, repository, paths);
    const auto hash = identity_hash(finding, result, places.front());
    const auto tag = result.targets.size() > 1 && !finding.target.empty() ? '[' + finding.target + "] " : "";
    annotations.push_back({&finding, std::move(places), fmt::format("{:016x}:{}", hash, ++seen[hash]),
                           printable(tag + flowed(finding.message))});
  }
  return annotations;
}

}  // namespace podfit
