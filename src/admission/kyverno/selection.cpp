#include "admission/kyverno/selection.hpp"

#include <algorithm>

#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/labels.hpp"
#include "model/withheld.hpp"

namespace podfit::kyverno {
namespace {

Fit fit_if(bool holds) { return holds ? Fit::Yes : Fit::No; }

/// `Kind`, `version/Kind` or `group/version/Kind`. No other form is for the object itself.
bool names_kind(std::string_view written, std::string_view api_version, std::string_view kind) {
  if (written.find('/') == k_nowhere) return fits_wildcard(written, kind);
  const auto parts = split(written, '/');
  const auto version = api_version.substr(api_version.find('/') + 1);
  if (parts.size() > 3 || (parts.size() == 3 && !fits_wildcard(parts[0], api_group(api_version)))) return false;
  return fits_wildcard(parts[parts.size() - 2], version) && fits_wildcard(parts.back(), kind);
}

Fit has_entry(const Value& map, const Member& wanted) {
  auto fit = Fit::No;
  for (const auto& [key, value] : map.members()) {
    if (!fits_wildcard(wanted.key, key)) continue;
    const auto pattern = wanted.value.text();
    const bool is_hidden = (is_withheld(value.text()) && pattern != "*" && pattern != "?*") || is_withheld(pattern);
    fit = std::max(fit, is_hidden ? Fit::Maybe : fit_if(fits_wildcard(pattern, value.text())));
  }
  return fit;
}

Fit selects_requester(const Value& filter, const Subject& subject) {
  const auto& subjects = filter["subjects"];
  if (subjects.empty() && filter["roles"].empty() && filter["clusterRoles"].empty()) return Fit::Yes;
  if (subject.requester.empty()) return Fit::Maybe;
  const auto is_requester = [&](const Value& each) {
    const auto name = each["name"].text();
    if (each["kind"].text() == "User") return fits_wildcard(name, subject.username());
    if (each["kind"].text() == "ServiceAccount")
      return fits_wildcard(each["namespace"].text(), "kube-system") && fits_wildcard(name, subject.requester);
    const auto groups = subject.groups();
    return std::ranges::any_of(groups.items(), [&](const Value& group) { return fits_wildcard(name, group.text()); });
  };
  // A controller has the roles that Kubernetes gives it.
  const auto& roles = filter["clusterRoles"];
  const bool has_role = roles.contains("system:controller:" + subject.requester) ||
                        roles.contains("system:basic-user") || roles.contains("system:discovery") ||
                        roles.contains("system:public-info-viewer");
  return fit_if(filter["roles"].empty() && (roles.empty() || has_role) &&
                (subjects.empty() || std::ranges::any_of(subjects.items(), is_requester)));
}

Fit filter_selects(const Value& filter, const Subject& subject, bool is_autogen) {
  const auto& resources = filter["resources"];
  const auto is_kind = [&](const Value& each) {
    return names_kind(each.text(), subject.object["apiVersion"].text(), subject.kind());
  };
  if (!resources["kinds"].empty() && !(is_autogen && names_pod(filter)) &&
      std::ranges::none_of(resources["kinds"].items(), is_kind))
    return Fit::No;
  if (resources.empty() && filter["subjects"].empty() && filter["roles"].empty() && filter["clusterRoles"].empty())
    return Fit::No;
  const auto& metadata = subject.object["metadata"];
  const auto name = metadata[metadata["name"] ? "name" : "generateName"].text();
  const bool is_namespace = subject.kind() == "Namespace";
  const auto allows = [&](std::string_view field, std::string_view text) {
    return resources[field].empty() || fits_any_wildcard(resources[field], text);
  };
  if (!allows("operations", subject.operation()) || !allows("names", name) ||
      !allows("namespaces", is_namespace ? name : subject.namespace_name()) ||
      (!resources["name"].empty() && !fits_wildcard(resources["name"].text(), name)) ||
      (resources["selector"] && !selects_labels(resources["selector"], metadata["labels"]))) {
    return Fit::No;
  }
  auto fit = selects_requester(filter, subject);
  for (const auto& wanted : resources["annotations"].members())
    fit = std::min(fit, has_entry(metadata["annotations"], wanted));
  if (const auto& selector = resources["namespaceSelector"])
    fit = std::min(fit, is_namespace ? Fit::No : selects_namespace(selector, subject));
  return fit;
}

}  // namespace

std::span<const Value> filters_of(const Value& selection) {
  if (!selection["any"].empty()) return selection["any"].items();
  return selection["all"].empty() ? std::span(&selection, 1) : selection["all"].items();
}

bool names_pod(const Value& filter) {
  return std::ranges::any_of(filter["resources"]["kinds"].items(),
                             [](const Value& kind) { return kind.text() == "Pod" || kind.text().ends_with("/Pod"); });
}

bool selects_labels(const Value& selector, const Value& labels) {
  const auto is_there = [&](const Member& wanted) { return has_entry(labels, wanted) == Fit::Yes; };
  return std::ranges::all_of(selector["matchLabels"].members(), is_there) &&
         (selector["matchExpressions"].empty() ||
          Selector::decode(selector.without("matchLabels")).matches(Labels(labels)));
}

Fit selects_namespace(const Value& selector, const Subject& subject) {
  if (!selector.empty() && !subject.home && !subject.namespace_name().empty()) return Fit::Maybe;
  return fit_if(selects_labels(selector, subject.home["metadata"]["labels"]));
}

Fit selects(const Value& selection, const Subject& subject, bool is_autogen) {
  if (selection.empty()) return Fit::No;
  const bool needs_all = selection["any"].empty();
  auto fit = fit_if(needs_all);
  for (const auto& filter : filters_of(selection)) {
    const auto its = filter_selects(filter, subject, is_autogen);
    fit = needs_all ? std::min(fit, its) : std::max(fit, its);
  }
  return fit;
}

}  // namespace podfit::kyverno
