#include <algorithm>

#include "workload/serving/kinds.hpp"
#include "workload/serving/revisions.hpp"
#include "workload/serving/templates.hpp"

namespace podfit::serving {
namespace {

/// Whether two templates, which have their defaults, are of one revision.
bool is_same_revision(const Value& a, const Value& b, const KnativeConfig& config) {
  const auto agree = [&](const char* field) {
    return a["spec"][field].integer_or(0) == b["spec"][field].integer_or(0);
  };
  return a["metadata"]["name"].text() == b["metadata"]["name"].text() &&
         std::ranges::all_of(
             std::array{"containerConcurrency", "timeoutSeconds", "responseStartTimeoutSeconds", "idleTimeoutSeconds"},
             agree) &&
         are_same_pods(revision_pod(a, {}, {}, config), revision_pod(b, {}, {}, config));
}

workload::Expansion expand_knative_service(const Applied& applied) {
  const auto& written = applied.spec()["template"];
  if (applied.object["apiVersion"].text() != "serving.knative.dev/v1")
    return {.objections = {.unknowns = {"only serving.knative.dev/v1 of a Knative Service is modelled"}}};
  if (written["spec"]["containers"].empty()) {
    const Refusal refusal{"Knative",
                          R"(admission webhook "validation.webhook.serving.knative.dev" denied the request: )"
                          "validation failed: missing field(s): spec.template.spec.containers",
                          true,
                          {{written ? written : applied.spec(), "has no containers"}}};
    return {.objections = {{refusal}}};
  }
  const KnativeConfig config(applied.cluster);
  RevisionRequest request{std::string(applied.name()), with_revision_defaults(written, config)};
  if (applied.old) {
    const auto before = with_revision_defaults(applied.old["spec"]["template"], config);
    request.is_as_before = is_same_revision(before, request.revision_template, config);
  }
  for (const auto& target : applied.spec()["traffic"].items()) request.routed.push_back(target["revisionName"].str());

  // No replica count is given, since `min-scale` is a string.
  Role role{{}, PodSite::of_template({"spec", "template"})};
  for (const auto* list : {"containers", "initContainers"}) {
    const auto containers = request.revision_template["spec"][list].items();
    for (std::size_t index = 0; index < containers.size(); ++index)
      role.site.containers.emplace_back(containers[index]["name"].str(), role.site.spec / Path{list, index});
  }
  workload::Expansion expansion{{revisions_part(applied, std::move(role), request, config)}};
  // What is stored has been accepted, whatever the features are now.
  if (auto refusal = disabled_fields(written, config); refusal && !request.is_as_before)
    expansion.objections.refusals.push_back(std::move(*refusal));
  return expansion;
}

}  // namespace
}  // namespace podfit::serving

namespace podfit::workload {

std::unique_ptr<Controller> knative_service(const Applied& applied) {
  return controller_of_parts(applied, serving::expand_knative_service);
}

}  // namespace podfit::workload
