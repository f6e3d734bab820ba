#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "workload/custom/operators.hpp"
#include "workload/custom/parts.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_job_set = "JobSet";
constexpr std::string_view k_job_key_label = "jobset.sigs.k8s.io/job-key";
/// Each Job is admitted for itself, so they cost far more than pods do.
constexpr std::int64_t k_most_jobs_of_set = 1'000;

Value with_exclusive_placement(const Value& pod_template, const Applied& applied, const Value& replicated,
                               std::string_view job_name) {
  constexpr std::string_view k_topology = "alpha.jobset.sigs.k8s.io/exclusive-topology";
  const auto& own = replicated["template"]["metadata"]["annotations"];
  const auto& annotations = own[k_topology] ? own : applied.object["metadata"]["annotations"];
  if (annotations[k_topology].empty()) return pod_template;
  if (!annotations["alpha.jobset.sigs.k8s.io/node-selector"]) {
    return with_exclusive_topology(pod_template, k_job_set, annotations[k_topology], k_job_key_label,
                                   pod_template["metadata"]["labels"][k_job_key_label].text());
  }
  const auto toleration = Value::object({{"key", Value::string("alpha.jobset.sigs.k8s.io/no-schedule")},
                                         {"operator", Value::string("Exists")},
                                         {"effect", Value::string("NoSchedule")}});
  return with_appended(pod_template, {"spec", "tolerations"}, added_by(k_job_set, toleration))
      .with({"spec", "nodeSelector", "alpha.jobset.sigs.k8s.io/namespaced-job"},
            label_value(k_job_set, fmt::format("{}_{}", applied.namespace_name().text(), job_name)));
}

Value job_of_set(const Applied& applied, const Value& replicated, std::int64_t index) {
  const auto name = fmt::format("{}-{}-{}", applied.name(), replicated["name"].text(), index);
  const auto key = template_hash(Value::string(applied.namespace_name().str() + '/' + name));
  auto spec = replicated["template"]["spec"];
  auto finished = with_operator_labels(spec["template"], k_job_set,
                                       {{"jobset.sigs.k8s.io/jobset-name", applied.name()},
                                        {"jobset.sigs.k8s.io/replicatedjob-name", replicated["name"].text()},
                                        {"jobset.sigs.k8s.io/job-index", std::to_string(index)},
                                        {k_job_key_label, key}});
  if (finished["spec"]["restartPolicy"].empty())
    finished = finished.with({"spec", "restartPolicy"}, label_value(k_job_set, "OnFailure"));
  for (const auto& policy : applied.spec()["volumeClaimPolicies"].items())
    finished = with_volumes_for(finished, policy["templates"]);
  if (!spec["completionMode"]) spec = spec.with("completionMode", label_value(k_job_set, "Indexed"));
  spec = spec.with("template", with_exclusive_placement(finished, applied, replicated, name))
             .with("suspend", Value::boolean(applied.spec()["suspend"].is_true()));
  return without_unknown_fields(
      Value::object({{"apiVersion", Value::string("batch/v1")}, {"kind", Value::string("Job")}})
          .with("metadata", replicated["template"]["metadata"]
                                .with("name", Value::string(name))
                                .with("namespace", applied.object["metadata"]["namespace"]))
          .with("spec", spec));
}

bool waits_for_completion(const Value& replicated, const Value& of) {
  return std::ranges::any_of(replicated["dependsOn"].items(), [&](const Value& each) {
    return each["status"].text() == "Complete" && (!of || each["name"] == of["name"]);
  });
}

/// A live JobSet keeps its Jobs. Only a change to their number or containers is sure to be refused in every version.
std::optional<FieldError> changed_jobs_error(const Applied& applied) {
  const auto& now = applied.spec()["replicatedJobs"];
  const auto is_same = [](const Value& a, const Value& b) {
    const auto containers = [](const Value& each) {
      return stored_template(each["template"]["spec"]["template"])["spec"]["containers"];
    };
    return a["name"] == b["name"] && count_or(a["replicas"], 1) == count_or(b["replicas"], 1) &&
           equivalent(containers(a), containers(b));
  };
  if (!applied.old || std::ranges::equal(now.items(), applied.old["spec"]["replicatedJobs"].items(), is_same))
    return std::nullopt;
  return FieldError{"spec.replicatedJobs: Invalid value: …: field is immutable", now,
                    "delete the JobSet and create it again"};
}

/// The operator never rewrites a Job's template. Without the live JobSet, only the Job can show whether it is changed.
void keep_live_job(const Value& live, Part& part, Objections& objections) {
  const auto containers = [](const Value& job) { return stored_template(template_of(job))["spec"]["containers"]; };
  if (objections.unknowns.empty() && !equivalent(containers(live), containers(part.object))) {
    objections.unknowns.push_back(fmt::format(
        "its Job {} has other containers, and the snapshot holds no JobSet to say whether it changes, which is refused",
        live["metadata"]["name"].text()));
  }
  part.object = part.object.with("spec", live["spec"].with("suspend", part.object["spec"]["suspend"]));
}

Expansion expand_job_set(const Applied& applied) {
  Expansion expansion{.is_gang = true};
  auto& objections = expansion.objections;
  if (const auto error = changed_jobs_error(applied)) objections.refusals.push_back(denied_by("vjobset.kb.io", *error));
  if (!applied.spec()["volumeClaimPolicies"].empty())
    objections.unknowns.emplace_back("the claims of its volumeClaimPolicies are not modelled");
  const bool is_finished = has_true_condition(applied.object, {"Completed", "Failed"});
  const bool is_started = applied.old && !applied.old["spec"]["suspend"].is_true();
  const auto all = applied.spec()["replicatedJobs"].items();
  for (std::size_t place = 0; place < all.size(); ++place) {
    const auto& replicated = all[place];
    const Path path = {"spec", "replicatedJobs", place, "template", "spec", "template"};
    check_template_fields(applied.object, path, objections);
    Role role{replicated["name"].str(), PodSite::of_template(path, {"spec", "replicatedJobs", place, "replicas"})};
    // A Job that others wait out never runs beside them, so only the last ones are simulated.
    const bool is_earlier =
        std::ranges::any_of(all, [&](const Value& each) { return waits_for_completion(each, replicated); });
    if (is_earlier && !is_started) {
      role.trail.note({fmt::format("{} in JobSet {}", role.name, applied.name()),
                       "it completes before other Jobs start, and only those are scheduled",
                       replicated["name"].span()});
    }
    const auto count = count_or(replicated["replicas"], 1);
    if (count > k_most_jobs_of_set)
      objections.unknowns.push_back(
          fmt::format("only the first {} Jobs of {} were simulated", k_most_jobs_of_set, role.name));
    for (std::int64_t index = 0; index < std::min(count, k_most_jobs_of_set); ++index) {
      Part part{role, job_of_set(applied, replicated, index)};
      if (index == 0)
        part.role.trail.add(operator_trail(applied.object, value_at(applied.object, path), template_of(part.object)));
      const auto name = part.object["metadata"]["name"].str();
      const auto live = applied.cluster.objects().find("Job", applied.namespace_name().text(), name);
      if (!applied.old && controller_of(live)["kind"].text() == k_job_set) keep_live_job(live, part, objections);
      const bool is_live = live || !applied.cluster.pods_owned_by(applied.namespace_name(), "Job", name).empty();
      // A Job that the snapshot lacks has the template that its JobSet was started with.
      if (const auto& before = applied.old["spec"]["replicatedJobs"].at(place);
          is_started && !live && before["name"] == replicated["name"])
        part.object = part.object.with({"spec", "template"}, template_of(job_of_set(applied, before, index)));
      const bool has_its_turn = is_started ? !is_earlier && !waits_for_completion(replicated, {}) : !is_earlier;
      if (is_finished || !(is_live || has_its_turn))
        part.controller = job({applied.cluster, part.object.with({"spec", "suspend"}, Value::boolean(true)), {}});
      if (index + 1 == k_most_jobs_of_set && !part.controller) {
        const auto each = job({applied.cluster, part.object, {}})->desired();
        part.unsimulated = std::min<std::int64_t>((count - k_most_jobs_of_set) * each, INT32_MAX);
      }
      expansion.parts.push_back(std::move(part));
    }
  }
  return expansion;
}

}  // namespace

/// As of JobSet 0.12.
std::unique_ptr<Controller> job_set(const Applied& applied) { return controller_of_parts(applied, expand_job_set); }

}  // namespace podfit::workload
