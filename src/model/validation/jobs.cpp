#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "model/labels.hpp"
#include "model/resources.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

constexpr std::string_view k_time_zones[] = {
#include "time_zones.inc"
};

void check_time_zone(const Field& zone) {
  const auto name = zone.text();

  if (name.empty()) {
    zone.invalid("timeZone must be nil or non-empty string");
  } else if (std::ranges::count(k_time_zones, name) == 0) {
    const bool is_local = lowercase(name) == "local";
    zone.hinting(suggestion(name, k_time_zones))
        .invalid(is_local ? "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones"
                          : fmt::format("unknown time zone {}", name));
  }
}

constexpr auto k_name_labels = std::to_array<std::string_view>({"job-name", "batch.kubernetes.io/job-name"});
constexpr auto k_uid_labels = std::to_array<std::string_view>({"controller-uid", "batch.kubernetes.io/controller-uid"});

void check_indexing(const Field& spec) {
  const auto per_index = spec["backoffLimitPerIndex"];
  const auto failed = spec["maxFailedIndexes"];
  if (failed && !per_index) per_index.required("when maxFailedIndexes is specified");
  if (spec["completionMode"].text() != "Indexed") {
    for (const auto& field : {per_index, failed, spec["successPolicy"]}) {
      if (field) field.invalid("requires indexed completion mode");
    }
    return;
  }
  const auto completions = spec["completions"];
  if (!completions) completions.required("when completion mode is Indexed");
  if (spec["parallelism"].number() > 100000) {
    spec["parallelism"].invalid("must be less than or equal to 100000 when completion mode is Indexed");
  }
  if (completions && failed && failed.number() > completions.number())
    failed.invalid("must be less than or equal to completions");
}

void check_exit_codes(const Field& requirement, const Value& pod_spec) {
  if (!requirement["operator"]) requirement["operator"].required(R"(valid values: ["In" "NotIn"])");
  const auto name = requirement["containerName"];
  if (name &&
      std::ranges::none_of(all_containers(pod_spec), [&](const Value& one) { return one["name"] == name.value(); })) {
    name.invalid("must be one of the container or initContainer names in the pod template");
  }
  const auto values = requirement["values"];
  if (!values) values.invalid(Value(), "at least one value is required");
  const auto codes = values.items();
  std::set<std::int64_t> seen;
  for (const auto& code : codes) {
    if (code.number() == 0 && requirement["operator"].text() == "In") code.invalid("must not be 0 for the In operator");
    if (!seen.insert(code.number()).second) code.duplicate();
  }
  if (!std::ranges::is_sorted(codes, {}, &Field::number)) values.invalid("must be ordered");
}

void check_failure_policy(const Field& spec) {
  for (const auto& rule : spec["podFailurePolicy"]["rules"].items()) {
    const auto action = rule["action"];
    if (!action) action.required(R"(valid values: ["Count" "FailIndex" "FailJob" "Ignore"])");
    if (action.text() == "FailIndex" && !spec["backoffLimitPerIndex"])
      action.invalid("requires the backoffLimitPerIndex to be set");
    const auto codes = rule["onExitCodes"];
    if (codes) check_exit_codes(codes, spec.value()["template"]["spec"]);
    if (codes && rule["onPodConditions"])
      rule.invalid("specifying both OnExitCodes and OnPodConditions is not supported");
    if (!codes && !rule["onPodConditions"])
      rule.invalid("specifying one of OnExitCodes and OnPodConditions is required");
  }
}

void job_spec(const Field& spec) {
  check_indexing(spec);
  check_failure_policy(spec);
  const bool has_policy = static_cast<bool>(spec["podFailurePolicy"]);
  if (const auto replacement = spec["podReplacementPolicy"]) {
    has_policy ? replacement.expect_one_of({"Failed"}) : replacement.expect_one_of({"Failed", "TerminatingOrFailed"});
  }
  const auto restart = spec["template"]["spec"]["restartPolicy"];
  if (restart.text() == "Always") {
    restart.hinting("set restartPolicy to Never or OnFailure").required(R"(valid values: "OnFailure", "Never")");
  } else if (restart.expect_one_of({"OnFailure", "Never"}) && has_policy && restart.text() != "Never") {
    restart.invalid(R"(only "Never" is supported when podFailurePolicy is specified)");
  }
}

/// Unless the selector is manual, the server owns these labels and the selector.
void check_generated_selector(const Field& job) {
  const auto spec = job["spec"];
  const auto labels = spec["template"]["metadata"]["labels"];
  const auto& metadata = job.value()["metadata"];
  Labels generated;
  for (const auto key : k_name_labels) {
    generated.set(Symbol(key), Symbol(metadata["name"].text()));
    if (const auto label = labels.entry(key); label && metadata["name"] && label.value() != metadata["name"]) {
      label.invalid(labels.value(), fmt::format("must be '{}'", metadata["name"].text()));
    }
  }
  for (const auto key : k_uid_labels) {
    generated.set(Symbol(key), Symbol(metadata["uid"].text()));
    if (const auto label = labels.entry(key); label && label.value() != metadata["uid"]) {
      label.hinting("remove this label, which belongs to an earlier Job")
          .invalid(labels.value(), fmt::format("must be '{}'", metadata["uid"] ? metadata["uid"].text() : "<uid>"));
    }
  }
  const auto selector = spec["selector"];
  if (selector && !Selector::decode(selector.value()).matches(generated)) {
    selector.hinting("remove the selector, or set manualSelector: true").invalid("`selector` not auto-generated");
  }
}

void job(const Field& field) {
  const auto spec = field["spec"];
  if (!spec.value()["manualSelector"].is_true()) {
    check_generated_selector(field);
  } else {
    if (!spec["selector"]) spec["selector"].required();
    check_selects_template(spec);
  }
  const auto name = field["metadata"]["name"];
  if (name && spec["completionMode"].text() == "Indexed" && spec["completions"].number() > 0) {
    const auto host = fmt::format("{}-{}", name.text(), spec["completions"].number() - 1);
    if (!dns_label(host).empty()) name.invalid("will not able to create pod with invalid DNS label: " + host);
  }
}

void cron_job_spec(const Field& spec) {
  if (const auto schedule = spec["schedule"]) check_cron_schedule(schedule);
  const auto zone = spec["timeZone"];
  if (zone) check_time_zone(zone);
  const auto job_template = spec["jobTemplate"]["spec"];
  if (const auto selector = job_template["selector"]) selector.invalid("`selector` will be auto-generated");
  if (const auto manual = job_template["manualSelector"]; manual.value().is_true())
    manual.expect_one_of({"nil", "false"});
}

void cron_job(const Field& field) {
  const auto name = field["metadata"]["name"];
  if (name.text().size() > 52)
    name.hinting("each of its Jobs adds 11 characters").invalid("must be no more than 52 characters");
}

constexpr auto k_job_checks = std::to_array<StructCheck>({
    {"CronJob", cron_job},
    {"CronJobSpec", cron_job_spec},
    {"Job", job},
    {"JobSpec", job_spec},
});

}  // namespace

std::span<const StructCheck> job_checks() { return k_job_checks; }

Value with_job_name_labels(const Value& job) {
  const auto& name = job["metadata"]["name"];
  if (!name || job["spec"]["manualSelector"].is_true()) return job;
  auto labels = job["spec"]["template"]["metadata"]["labels"];
  for (const auto key : k_name_labels) {
    if (!labels[key]) labels = labels.with(key, name);
  }
  // Labels that the Job took from its template are the very same map on the server.
  auto metadata = job["metadata"].without("uid");
  if (metadata["labels"].origin() != nullptr) metadata = metadata.with("labels", labels);
  return job.with("metadata", metadata).with({"spec", "template", "metadata", "labels"}, labels);
}

}  // namespace podfit::validation
