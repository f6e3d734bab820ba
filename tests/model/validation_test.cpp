#include "model/validation.hpp"

#include <gtest/gtest.h>

#include "model/defaults.hpp"
#include "support/yaml_value.hpp"

namespace podfit {
namespace {

Value object(const std::string& api_version, const std::string& kind, const std::string& spec) {
  return with_defaults(
      yaml_value("{apiVersion: " + api_version + ", kind: " + kind + ", metadata: {name: x}, spec: {" + spec + "}}"));
}

Value pod(const std::string& container, const std::string& spec = "") {
  return object("v1", "Pod", "containers: [{name: a, image: a, " + container + "}], " + spec);
}

Value workload(const std::string& kind, const std::string& spec, const std::string& container = "") {
  return object("apps/v1", kind,
                "selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, "
                "spec: {containers: [{name: a, image: a, " +
                    container + "}]}}, " + spec);
}

Value job(const std::string& spec, const std::string& pod_spec = "restartPolicy: Never") {
  return object("batch/v1", "Job", "template: {spec: {containers: [{name: a, image: a}], " + pod_spec + "}}, " + spec);
}

Value cron_job(const std::string& schedule) {
  return object("batch/v1", "CronJob",
                "schedule: '" + schedule +
                    "', jobTemplate: {spec: {template: {spec: "
                    "{restartPolicy: Never, containers: [{name: a, image: a}]}}}}");
}

Value claim(const std::string& size) {
  return object("v1", "PersistentVolumeClaim",
                "accessModes: [ReadWriteOnce], resources: {requests: {storage: " + size + "}}");
}

struct Row {
  Value object;
  std::string error;
  std::string at;
  Value old = {};
};

void expect_errors(const std::vector<Row>& rows) {
  for (const auto& row : rows) {
    const auto invalid = validate(row.object, row.old);
    ASSERT_EQ(invalid.errors.size(), 1) << row.error << '\n' << invalid.message;
    EXPECT_EQ(invalid.errors[0].text, row.error);
    EXPECT_EQ(written(invalid.errors[0].at).substr(0, row.at.size()), row.at);
  }
}

TEST(Validation, SpeaksTheServersWordsAndPointsAtTheValue) {
  expect_errors({
      {pod("resources: {requests: {cpu: 1}, limits: {cpu: 0.5}}"),
       R"(spec.containers[0].resources.requests: Invalid value: "1": must be less than or equal to cpu limit of 500m)",
       "cpu: 1"},
      {pod("resources: {requests: {nvidia.com/gpu: 1}}"),
       "spec.containers[0].resources.limits: Required value: Limit must be set for non overcommitable resources",
       "nvidia.com/gpu: 1"},
      {workload("Deployment", "", "resources: {limits: {nvidia.com/gpu: 0.25}}"),
       R"(spec.template.spec.containers[0].resources.limits[nvidia.com/gpu]: Invalid value: "250m": must be an integer)",
       "nvidia.com/gpu: 0.25"},
      {pod("resources: {requests: {cpu: 2}}", "resources: {requests: {cpu: 1}}"),
       R"(spec.resources.requests[cpu]: Invalid value: "1": must be greater than or equal to aggregate container requests of 2)",
       "cpu: 1"},
      {pod("volumeMounts: [{name: data, mountPath: /a}]"),
       R"(spec.containers[0].volumeMounts[0].name: Not found: "data")", "name: data"},
      {pod("livenessProbe: {periodSeconds: 1}"),
       "spec.containers[0].livenessProbe: Required value: must specify a handler type", "livenessProbe"},
      {pod("", "tolerations: [{key: a, operator: Exists, value: b}]"),
       R"(spec.tolerations[0].operator: Invalid value: "b": value must be empty when `operator` is 'Exists')",
       "value: b"},
      {workload("Deployment", "replicas: -1"), "spec.replicas: Invalid value: -1: must be greater than or equal to 0",
       "replicas: -1"},
      {workload("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 1}}"),
       "spec.updateStrategy.rollingUpdate.maxSurge: Invalid value: 1: may not be set when maxUnavailable is non-zero",
       "maxSurge: 1"},
      {job("", ""), R"(spec.template.spec.restartPolicy: Required value: valid values: "OnFailure", "Never")",
       "spec: {containers"},
      {cron_job("* * * * 7"), R"(spec.schedule: Invalid value: "* * * * 7": end of range (7) above maximum (6): 7)",
       "schedule"},
      {cron_job("* *"), R"(spec.schedule: Invalid value: "* *": expected exactly 5 fields, found 2: [* *])",
       "schedule"},
      {object("v1", "LimitRange", "limits: [{type: Pod, min: {cpu: 2}, max: {cpu: 1}}]"),
       R"(spec.limits[0].min[cpu]: Invalid value: "2": min value 2 is greater than max value 1)", "cpu: 2"},
      {object("v1", "ResourceQuota", "hard: {cpu: 1}, scopes: [BestEffort]"),
       R"(spec.scopes: Invalid value: ["BestEffort"]: unsupported scope applied to resource)", "scopes"},
      {claim("0"), R"(spec.resources[storage]: Invalid value: "0": must be greater than zero)", "storage: 0"},
  });
}

TEST(Validation, JoinsSeveralErrorsInOneSentence) {
  EXPECT_EQ(validate(workload("ReplicaSet", "replicas: -1, minReadySeconds: -2")).message,
            R"(ReplicaSet.apps "x" is invalid: [spec.replicas: Invalid value: -1: must be greater than or equal to 0, )"
            "spec.minReadySeconds: Invalid value: -2: must be greater than or equal to 0]");
}

TEST(Validation, BlamesAnInjectedLimit) {
  const auto entry = yaml_value("cpu: 400m")["cpu"];
  const auto written_pod = pod("resources: {requests: {cpu: 1}}");
  const auto container = written_pod["spec"]["containers"].at(0).with(
      {"resources", "limits", "cpu"},
      entry.with_origin({Origin::Kind::LimitRange, "LimitRange a/b", "default", entry}));
  const auto invalid = validate(written_pod.with({"spec", "containers"}, Value::array({container})));
  EXPECT_EQ(invalid.errors.at(0).at.origin()->actor, "LimitRange a/b");
}

TEST(Validation, AcceptsWhatOnlyLooksWrong) {
  const auto mounts_claim =
      workload("StatefulSet",
               "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], "
               "resources: {requests: {storage: 1}}}}]",
               "volumeMounts: [{name: data, mountPath: /a}]");
  for (const auto& valid :
       {mounts_claim, cron_job("*/5 1-3,7 ? JAN mon-fri"), cron_job("@hourly"),
        job("").with("metadata", yaml_value("generateName: hook-")),
        object("rbac.authorization.k8s.io/v1", "Role", "").with("metadata", yaml_value("name: 'system:a'"))}) {
    EXPECT_EQ(validate(valid).message, "");
  }
}

TEST(Validation, RefusesChangesToImmutableFields) {
  const auto deployment = workload("Deployment", "");
  expect_errors({
      {deployment, R"(spec.selector: Invalid value: {"matchLabels":{"app":"a"}}: field is immutable)", "app: a",
       deployment.with({"spec", "selector"}, yaml_value("matchLabels: {app: b}"))},
      {job("completions: 2"), "spec.completions: Invalid value: 2: field is immutable", "completions: 2", job("")},
      {workload("StatefulSet", "serviceName: b"),
       "spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', "
       "'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are "
       "forbidden",
       "serviceName: b", workload("StatefulSet", "")},
      {claim("1Gi"), "spec.resources.requests.storage: Forbidden: field can not be less than status.capacity",
       "storage: 1Gi", claim("2Gi").with("status", yaml_value("{phase: Bound, capacity: {storage: 2Gi}}"))},
  });
  EXPECT_EQ(written(validate(pod("tty: true"), pod("")).errors.at(0).at), "tty: true");
}

TEST(Validation, AllowsTheUpdatesThatTheServerAllows) {
  const std::string placed = "restartPolicy: Never, nodeSelector: {a: b}";
  const std::vector<std::pair<Value, Value>> updates = {
      {workload("StatefulSet", "replicas: 3", "tty: true"), workload("StatefulSet", "")},
      {job("", placed), job("suspend: true")},
      {claim("2Gi"), claim("1Gi").with("status", yaml_value("phase: Bound"))},
      {claim("1073741824"), claim("1Gi")},
      {pod("", "tolerations: [{key: a}]"),
       pod("", "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]")},
      {cron_job("TZ=UTC * * * * *"), cron_job("TZ=UTC * * * * *")},
  };
  for (const auto& [now, old] : updates) EXPECT_EQ(validate(now, old).message, "");
}

}  // namespace
}  // namespace podfit
