#include <fmt/core.h>

#include "base/text.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

bool runs_every_hour(std::string_view schedule) {
  auto fields = split(schedule, ' ');
  std::erase(fields, std::string_view());
  if (fields.size() == 5) return fields[1] == "*" || fields[1] == "*/1";
  // An interval has no time of day to miss.
  return schedule == "@hourly" || schedule.starts_with("@every");
}

std::vector<Advice> check_cronjob_without_deadline(const Subject& subject) {
  const auto& spec = subject.stored()["spec"];
  if (subject.kind() != "CronJob" || spec["startingDeadlineSeconds"] || runs_every_hour(spec["schedule"].text()))
    return {};
  return {{.message = fmt::format("it has no startingDeadlineSeconds, so a run missed at {} may start at any time",
                                  quote(spec["schedule"].text())),
           .labels = {{subject.manifest()["spec"]["schedule"].span()}},
           .cure = Cure{"set startingDeadlineSeconds to 3600",
                        "a run that cannot start within an hour is skipped",
                        {{Edit::Kind::Set, {"spec", "startingDeadlineSeconds"}, Value::integer(3600)}}}}};
}

}  // namespace

const Rule k_cronjob_without_deadline{
    .id = "cronjob-without-deadline",
    .severity = Severity::Note,
    .summary = "a CronJob may start at any time after its schedule",
    .harm =
        "A run that was missed, because the CronJob was suspended, the run before it was still going or the control "
        "plane was down, starts as soon as it can. A job meant for the night then runs at noon. The rule is quiet for"
        " a job that runs every hour or more often, since its next run is never far away.",
    .cure = "Set `startingDeadlineSeconds` to how late a run may start.",
    .example = R"(apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: task
              image: task:1.4
)",
    .check = check_cronjob_without_deadline,
    .scope = Rule::Scope::Objects,
};

}  // namespace podfit::rules
