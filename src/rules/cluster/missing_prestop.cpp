#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/withheld.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_missing_prestop_thresholds[] = {{"seconds", 5, "The length of the sleep that is proposed."}};

constexpr std::string_view k_delay_words[] = {
    "shutdowndelay",      "shutdownwait", "waitbeforeshutdown", "lameduck", "requestacceptgracetimeout",
    "shutdowngraceperiod"};

/// A missed scrape harms nobody.
bool is_for_metrics(std::string_view name) {
  return name.find("metrics") != std::string_view::npos || name.ends_with("exporter") || name == "prometheus";
}

/// The container that a Service's port leads to; null if there is none, or if it cannot be told.
const WrittenContainer* server_of(const Subject& subject, const Value& port) {
  const auto& target = port["targetPort"] ? port["targetPort"] : port["port"];
  if (is_for_metrics(port["name"].text())) return nullptr;
  for (const auto& container : subject.containers) {
    if (!container.keeps_running) continue;
    for (const auto& declared : container.admitted["ports"].items()) {
      if (declared[target.is_string() ? "name" : "containerPort"].text() == target.text())
        return is_for_metrics(declared["name"].text()) ? nullptr : &container;
    }
  }
  const bool is_alone = std::ranges::count(subject.containers, false, &WrittenContainer::is_init) == 1;
  return is_alone && !target.is_string() ? &subject.containers.back() : nullptr;
}

bool delays_shutdown(const Value& container) {
  if (const auto& hook = container["lifecycle"]["preStop"]; !hook.empty())
    return !hook["sleep"] || hook["sleep"]["seconds"].integer_or(0) > 0;
  const auto names_delay = [](const Value& word) {
    if (is_withheld(word.text())) return true;
    auto text = lowercase(word.is_object() ? word["name"].text() : word.text());
    std::erase_if(text, [](char each) { return each == '-' || each == '_' || each == '.'; });
    return std::ranges::any_of(k_delay_words,
                               [&](std::string_view each) { return text.find(each) != std::string::npos; });
  };
  return std::ranges::any_of(container["command"].items(), names_delay) ||
         std::ranges::any_of(container["args"].items(), names_delay) ||
         std::ranges::any_of(container["env"].items(), names_delay);
}

Cure sleep_first(const Subject& subject, const WrittenContainer& container) {
  const auto seconds = static_cast<std::int64_t>(std::clamp(subject.threshold("seconds"), 1.0, 3600.0));
  Cure cure{
      fmt::format("sleep {}s in preStop", seconds),
      fmt::format("each pod takes {}s longer to stop", seconds),
      {{Edit::Kind::Set, container.path / Path{"lifecycle", "preStop", "sleep", "seconds"}, Value::integer(seconds)}}};
  // The sleep comes out of the grace period.
  if (const auto grace = subject.pod()["spec"]["terminationGracePeriodSeconds"].integer_or(30); grace < 3 * seconds) {
    const auto longer = std::max<std::int64_t>(grace, 1) + seconds;
    cure.title += fmt::format(", and raise the grace period to {}s", longer);
    cure.edits.push_back(
        {Edit::Kind::Set, subject.pod_spec_path / Path{"terminationGracePeriodSeconds"}, Value::integer(longer)});
  }
  return cure;
}

std::vector<Advice> check_missing_prestop(const Subject& subject) {
  if (subject.pod()["spec"]["restartPolicy"].text() != "Always") return {};
  // The hooks of a pod that exists cannot be changed.
  if (subject.kind() == "Pod" && subject.outcome.applied.old) return {};
  std::vector<Advice> found;
  for (const auto& service : neighbours_of(subject).services.selecting(Labels(subject.pod()["metadata"]["labels"]))) {
    if (service["spec"]["clusterIP"].text() == "None" || is_for_metrics(service["metadata"]["name"].text())) continue;
    for (const auto& port : service["spec"]["ports"].items()) {
      const auto* container = server_of(subject, port);
      if (container == nullptr || std::ranges::count(found, container->name, &Advice::key) > 0 ||
          delays_shutdown(container->admitted))
        continue;
      found.push_back({.message = fmt::format("container {} has no preStop delay, so it stops while Service {} still "
                                              "sends it requests",
                                              quote(container->name), service["metadata"]["name"].text()),
                       .labels = {container->label()},
                       .key = container->name,
                       .cure = sleep_first(subject, *container)});
    }
  }
  return found;
}

}  // namespace

const Rule k_missing_prestop{
    .id = "missing-prestop",
    .severity = Severity::Note,
    .summary = "a pod behind a Service has no preStop delay",
    .harm =
        "A pod gets SIGTERM at the moment that it starts to be taken out of its Services, and proxies and load "
        "balancers need some seconds to catch up. Requests that arrive meanwhile are refused, in every rollout and "
        "drain. The rule is quiet for Jobs, for headless Services and metrics ports, and for a container that has any "
        "preStop hook or a flag that delays its shutdown.",
    .cure = "Add `lifecycle.preStop.sleep` of a few seconds to the container that serves, within the grace period.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1.0
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports:
  - port: 80
)",
    .check = check_missing_prestop,
    .thresholds = k_missing_prestop_thresholds,
};

}  // namespace podfit::rules
