#include <fmt/core.h>

#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::optional<Cure> adding_service(const Subject& subject, std::string_view name) {
  const auto& selector = subject.manifest()["spec"]["selector"]["matchLabels"];
  // A Service's name is held to a stricter form than `serviceName` is.
  if (selector.empty() || name.front() < 'a' || name.find('.') != std::string_view::npos) return std::nullopt;
  const auto service = Value()
                           .with("apiVersion", Value::string("v1"))
                           .with("kind", Value::string("Service"))
                           .with({"metadata", "name"}, Value::string(name))
                           .with({"metadata", "namespace"}, Value::string(subject.namespace_name()))
                           .with({"spec", "clusterIP"}, Value::string("None"))
                           .with({"spec", "selector"}, selector);
  return Cure{fmt::format("add the headless Service {}", name), "the pods' DNS names start to resolve", {}, {service}};
}

std::vector<Advice> check_missing_headless_service(const Subject& subject) {
  const auto& written = subject.manifest()["spec"]["serviceName"];
  if (subject.kind() != "StatefulSet" || written.empty() || subject.workload().desired < 2) return {};
  const auto& cluster = subject.around.cluster;
  const auto name = written.text();
  const auto service = cluster.objects().find("Service", subject.namespace_name(), name);
  if (!service) {
    if (!cluster.saw("Service") || cluster.coverage().hides("Service", subject.namespace_name())) return {};
    return {{.message = fmt::format("Service {} does not exist, so its pods have no DNS names", name),
             .labels = {{written.span()}},
             .cure = adding_service(subject, name)}};
  }
  const auto& spec = service["spec"];
  if (spec["clusterIP"].text() != "None" && !spec["clusterIPs"].contains("None")) {
    return {
        {.message = fmt::format("Service {} is not headless, so its pods cannot rely on DNS names of their own", name),
         .labels = {{written.span()}, {service["metadata"]["name"].span(), "this has no clusterIP: None"}},
         .help = "name a Service with clusterIP: None; a live Service must be recreated to become headless"}};
  }
  const auto selector = Selector::from_map(spec["selector"]);
  if (selector.matches(Labels(subject.pod()["metadata"]["labels"]))) return {};
  return {{.message = fmt::format("Service {} selects {}, which its pods lack, so they have no DNS names", name,
                                  selector.str()),
           .labels = {{written.span()}, {spec["selector"].span()}},
           .help = "make the Service's selector match the pod template's labels"}};
}

}  // namespace

const Rule k_missing_headless_service{
    .id = "missing-headless-service",
    .severity = Severity::Warning,
    .summary = "a StatefulSet's serviceName is not its headless Service",
    .harm =
        "The pods of a StatefulSet find each other by DNS names under the Service that `serviceName` names. "
        "Kubernetes promises those names only if that Service exists, is headless and selects the pods, and it checks"
        " none of this. The rule is quiet for a single replica. It calls the Service missing only if the snapshot "
        "holds Services.",
    .cure =
        "Give `serviceName` a Service with `clusterIP: None` that selects the pods. Neither field can be changed on a"
        " live object.",
    .example = R"(apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  replicas: 3
  serviceName: db
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
        - name: app
          image: db:1.4
---
apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  selector: {app: db}
  ports:
    - port: 5432
)",
    .check = check_missing_headless_service,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
