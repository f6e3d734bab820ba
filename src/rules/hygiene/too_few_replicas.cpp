#include <fmt/core.h>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_too_few_replicas_thresholds[] = {
    {"minimum", 2, "The fewest replicas that a Service should have"}};

std::vector<Advice> check_too_few_replicas(const Subject& subject) {
  const auto kind = subject.kind();
  const bool is_autoscaler = kind == "HorizontalPodAutoscaler";
  if (!is_autoscaler && kind != "Deployment") return {};
  const auto* field = is_autoscaler ? "minReplicas" : "replicas";
  const auto& spec = subject.stored()["spec"];
  const auto& written = subject.manifest()["spec"][field];
  const auto count = spec[field].integer_or(1);
  const auto minimum = static_cast<std::int64_t>(std::clamp(subject.threshold("minimum"), 0.0, 1e6));
  if (count == 0 || count >= minimum) return {};

  auto deployment = subject.stored();
  if (is_autoscaler) {
    const auto& target = spec["scaleTargetRef"];
    if (target["kind"].text() != "Deployment") return {};
    deployment = subject.around.cluster.objects().find("Deployment", subject.namespace_name(), target["name"].text());
  } else if ((!written && !subject.around.has_snapshot()) || hygiene::is_autoscaled(subject) ||
             subject.around.cluster.coverage().hides("HorizontalPodAutoscaler", subject.namespace_name())) {
    return {};
  }
  const auto& pod = deployment["spec"]["template"];
  if (deployment["spec"]["strategy"]["type"].text() == "Recreate" || hygiene::holds_exclusive_resource(pod["spec"]))
    return {};
  const auto ports = hygiene::served_ports(subject, pod);
  if (ports.empty() || std::ranges::any_of(ports, &hygiene::ServedPort::is_of_data_store)) return {};

  Cure cure{fmt::format("set {} to {}", field, minimum),
            "the application must tolerate running as several copies",
            {{Edit::Kind::Set, {"spec", field}, Value::integer(minimum)}}};
  if (is_autoscaler && spec["maxReplicas"].integer_or(0) <= minimum) {
    cure.title += fmt::format(" and maxReplicas to {}", minimum + 1);
    cure.edits.push_back({Edit::Kind::Set, {"spec", "maxReplicas"}, Value::integer(minimum + 1)});
  }
  return {
      {.message = fmt::format("Service {} {} on {}{}", ports.front().service["metadata"]["name"].text(),
                              is_autoscaler ? "may come to depend" : "depends", counted(count, "replica"),
                              count == 1 ? ", so one eviction is an outage" : fmt::format(", fewer than {}", minimum)),
       .labels = {{written.span()}},
       .cure = std::move(cure)}};
}

}  // namespace

const Rule k_too_few_replicas{
    .id = "too-few-replicas",
    .severity = Severity::Note,
    .summary = "a Service depends on too few replicas",
    .harm =
        "With one replica, every crash, eviction and node upgrade is an outage. The rule judges a Deployment behind a"
        " Service, or the minimum of its autoscaler. It is quiet for one that is scaled to zero, and for one that "
        "seems meant to be alone: it uses the `Recreate` strategy, a claim, a database's usual port, or something of "
        "its node. Without a snapshot it is also quiet when `replicas` is left out, since an autoscaler may own the "
        "count.",
    .cure = "Raise `replicas`, or the autoscaler's `minReplicas`.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: web:1.4
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
    - port: 8080
)",
    .check = check_too_few_replicas,
    .scope = Rule::Scope::Objects,
    .thresholds = k_too_few_replicas_thresholds,
};

}  // namespace podfit::rules
