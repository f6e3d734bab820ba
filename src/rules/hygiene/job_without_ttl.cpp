#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_job_without_ttl(const Subject& subject) {
  if (subject.kind() != "Job" || subject.stored()["spec"]["ttlSecondsAfterFinished"]) return {};
  const auto& metadata = subject.stored()["metadata"];
  const auto& annotations = metadata["annotations"];
  if (!metadata["ownerReferences"].empty() || annotations["helm.sh/hook"] || annotations["argocd.argoproj.io/hook"])
    return {};
  return {{.message = "it has no ttlSecondsAfterFinished, so it and its pods stay after they finish",
           .labels = {{subject.manifest()["spec"].span()}},
           .cure = Cure{"delete it a day after it finishes",
                        "its logs go with it, and applying the manifest after that runs it again",
                        {{Edit::Kind::Set, {"spec", "ttlSecondsAfterFinished"}, Value::integer(86'400)}}}}};
}

}  // namespace

const Rule k_job_without_ttl{
    .id = "job-without-ttl",
    .severity = Severity::Note,
    .summary = "a finished Job is never deleted",
    .harm =
        "The Job and its pods stay in the API server for good, and the next version cannot be applied under the same "
        "name. The rule is quiet for a Job with an owner, and for one that Helm or Argo CD runs as a hook, since "
        "those are cleaned up for it.",
    .cure =
        "Set `ttlSecondsAfterFinished`. A GitOps controller creates a deleted Job again, so there make it a hook "
        "instead.",
    .example = R"(apiVersion: batch/v1
kind: Job
metadata:
  name: task
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: task
          image: task:1.4
)",
    .check = check_job_without_ttl,
};

}  // namespace podfit::rules
