#include <fmt/core.h>

#include <algorithm>

#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_job = "Job";

/// How many pods run at one time. Whether they succeed is beyond prediction, so later ones are not made.
std::int64_t parallel_pods(const Value& job) {
  const auto& spec = job["spec"];
  const auto is_final = [](const Value& condition) {
    const auto type = condition["type"].text();
    return condition["status"].text() == "True" &&
           (type == "Complete" || type == "Failed" || type == "FailureTarget" || type == "SuccessCriteriaMet");
  };
  if (spec["suspend"].is_true() || std::ranges::any_of(job["status"]["conditions"].items(), is_final)) return 0;
  const auto parallelism = count_or(spec["parallelism"], 1);
  const auto succeeded = count_or(job["status"]["succeeded"], 0);
  if (!spec["completions"]) return succeeded > 0 ? count_or(job["status"]["active"], 0) : parallelism;
  return std::clamp<std::int64_t>(count_or(spec["completions"], 1) - succeeded, 0, parallelism);
}

Value pod_of_job(const Value& job) {
  std::vector<Member> labels;
  if (!job["spec"]["manualSelector"].is_true()) {
    const auto name = label_value(k_job, job["metadata"]["name"].text());
    const auto uid = label_value(k_job, "uid-" + template_hash(job["metadata"]));
    labels = {{"batch.kubernetes.io/controller-uid", uid},
              {"batch.kubernetes.io/job-name", name},
              {"controller-uid", uid},
              {"job-name", name}};
  }
  return pod_from_template(job, template_of(job), labels);
}

class Job final : public CopyableController<Job> {
 public:
  Job(const Value& job, std::vector<PodId> pods)
      : m_replicas{pod_of_job(job), parallel_pods(job), std::move(pods)},
        m_indexed(job["spec"]["completionMode"].text() == "Indexed"),
        m_next_index(std::ssize(m_replicas.pods) + count_or(job["status"]["succeeded"], 0)) {}

  bool sync(PodControl& control) override {
    auto count = m_replicas.active(control.cluster());
    if (!m_indexed || count >= m_replicas.wanted) return m_replicas.sync(control);
    const auto before = count;
    for (; count < m_replicas.wanted; ++count, ++m_next_index) {
      const auto id = control.create_pod(request(m_next_index));
      if (!id) break;
      m_replicas.pods.push_back(*id);
    }
    return count != before;
  }

  bool is_done(const Cluster& cluster) const override { return m_replicas.active(cluster) == m_replicas.wanted; }
  std::int64_t desired() const override { return m_replicas.wanted; }
  PodRequest sample() const override { return request(0); }
  std::vector<PodId> pods(const Cluster& cluster) const override { return existing(cluster, m_replicas.pods); }
  bool is_updated(const Cluster& /*cluster*/, PodId /*pod*/) const override { return true; }

 private:
  PodRequest request(std::int64_t index) const {
    if (!m_indexed) return {m_replicas.pod};
    return {.pod = m_replicas.pod,
            .labels = {{"batch.kubernetes.io/job-completion-index", label_value(k_job, std::to_string(index))}}};
  }

  Replicas m_replicas;
  bool m_indexed;
  std::int64_t m_next_index;
};

}  // namespace

std::unique_ptr<Controller> job(const Applied& applied) {
  return std::make_unique<Job>(applied.object,
                               applied.cluster.pods_owned_by(applied.namespace_name(), k_job, applied.name()));
}

/// One run of it: the Job that it makes next. A real one's name ends in the minute that it is for.
std::unique_ptr<Controller> cron_job(const Applied& applied) {
  auto next = applied.spec()["jobTemplate"]
                  .with("apiVersion", Value::string("batch/v1"))
                  .with("kind", Value::string(k_job))
                  .with({"metadata", "name"}, Value::string(fmt::format("{}-00000000", applied.name())))
                  .with({"metadata", "namespace"}, applied.object["metadata"]["namespace"]);
  if (applied.spec()["suspend"].is_true()) next = next.with({"spec", "suspend"}, Value::boolean(true));
  return std::make_unique<Job>(next, std::vector<PodId>());
}

}  // namespace podfit::workload
