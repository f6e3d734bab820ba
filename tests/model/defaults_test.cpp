#include "model/defaults.hpp"

#include <gtest/gtest.h>

#include "document/json.hpp"
#include "support/yaml_value.hpp"

namespace podfit {
namespace {

Value defaulted(const std::string& api_version, const std::string& kind, const std::string& spec) {
  auto object =
      with_defaults(yaml_value("{apiVersion: " + api_version + ", kind: " + kind + ", spec: {" + spec + "}}"));
  EXPECT_TRUE(with_defaults(object).same_node(object));
  return object;
}

Value pod_spec(const std::string& spec) { return defaulted("v1", "Pod", spec)["spec"]; }

Value pod_template(const std::string& fields) {
  return defaulted("apps/v1", "Deployment", "template: {" + fields + "}")["spec"]["template"];
}

TEST(Defaults, LimitRangeChainLeadsBackToTheWrittenLine) {
  const auto item =
      defaulted("v1", "LimitRange",
                "limits: [{type: Container, max: {nvidia.com/gpu: 1}, min: {cpu: 0.1}}]")["spec"]["limits"]
          .at(0);
  const auto& request = item["defaultRequest"]["nvidia.com/gpu"];
  EXPECT_EQ(request.text(), "1");
  EXPECT_EQ(written(request), "nvidia.com/gpu: 1");
  EXPECT_EQ(request.origin()->from_field, "default");
  EXPECT_EQ(request.origin()->from.origin()->from_field, "max");
  EXPECT_EQ(request.origin()->from.origin()->from.origin(), nullptr);
  EXPECT_EQ(item["defaultRequest"]["cpu"].text(), "100m");
  EXPECT_EQ(item["defaultRequest"]["cpu"].origin()->from_field, "min");
}

TEST(Defaults, OnlyAPodGetsRequestsAndHostPorts) {
  const std::string spec =
      "hostNetwork: true, containers: [{resources: {limits: {memory: 1.5Gi}}, ports: [{containerPort: 80}]}]";
  const auto container = pod_spec(spec)["containers"].at(0);
  EXPECT_EQ(container["resources"]["requests"]["memory"].text(), "1536Mi");
  EXPECT_EQ(container["resources"]["requests"]["memory"].origin()->from_field, "limits");
  EXPECT_EQ(container["ports"].at(0)["hostPort"].integer_or(0), 80);
  const auto in_template = pod_template("spec: {" + spec + "}")["spec"]["containers"].at(0);
  EXPECT_FALSE(in_template["resources"]["requests"]);
  EXPECT_FALSE(in_template["ports"].at(0)["hostPort"]);
}

TEST(Defaults, PodLevelRequestsComeFromContainersThenFromLimits) {
  const auto spec =
      pod_spec("resources: {limits: {cpu: 2, memory: 1Gi}}, containers: [{resources: {limits: {cpu: 1}}}]");
  EXPECT_EQ(to_json(spec["resources"]["requests"]), R"({"cpu":"1","memory":"1Gi"})");
}

TEST(Defaults, TemplateEqualsWhatTheServerReturns) {
  EXPECT_EQ(pod_template("spec: {serviceAccountName: a, hostPID: false, volumes: [{name: v}], tolerations: [], "
                         "containers: [{name: a, image: 'a:1', env: [{name: A, value: ''}]}]}"),
            pod_template("metadata: {creationTimestamp: null}, spec: {serviceAccount: a, serviceAccountName: a, "
                         "dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, "
                         "securityContext: {}, terminationGracePeriodSeconds: 30, volumes: [{name: v, emptyDir: {}}], "
                         "containers: [{name: a, image: 'a:1', env: [{name: A}], resources: {}, "
                         "imagePullPolicy: IfNotPresent, terminationMessagePath: /dev/termination-log, "
                         "terminationMessagePolicy: File}]}"));
}

TEST(Defaults, ZeroStaysWhereItMeansSomething) {
  const auto spec = defaulted("apps/v1", "Deployment", "replicas: 0, selector: {matchLabels: {}}")["spec"];
  EXPECT_EQ(spec["replicas"].integer_or(1), 0);
  EXPECT_EQ(spec["selector"], Value::object());
  EXPECT_EQ(spec["strategy"]["rollingUpdate"]["maxSurge"].text(), "25%");
  EXPECT_EQ(spec["strategy"]["type"].origin()->actor, "API default");
}

TEST(Defaults, PullPolicyFollowsTheTag) {
  for (const auto& [image, policy] : {std::pair("a", "Always"),
                                      {"host:5000/a", "Always"},
                                      {"a:latest", "Always"},
                                      {"a:1", "IfNotPresent"},
                                      {"a@sha256:00", "IfNotPresent"},
                                      {"${IMAGE}", "IfNotPresent"}}) {
    const auto spec = pod_spec(std::string("containers: [{image: '") + image + "'}]");
    EXPECT_EQ(spec["containers"].at(0)["imagePullPolicy"].text(), policy) << image;
  }
}

TEST(Defaults, GatedFieldsAreDropped) {
  const auto spec = pod_spec(
      "volumes: [{name: v, image: {reference: a}}], containers: [{restartPolicy: Always, volumeMounts: [{name: v}]}], "
      "initContainers: [{restartPolicy: Never}, {restartPolicy: Always}]");
  EXPECT_FALSE(spec["volumes"]);
  EXPECT_FALSE(spec["containers"].at(0)["volumeMounts"]);
  EXPECT_FALSE(spec["containers"].at(0)["restartPolicy"]);
  EXPECT_FALSE(spec["initContainers"].at(0)["restartPolicy"]);
  EXPECT_EQ(spec["initContainers"].at(1)["restartPolicy"].text(), "Always");
}

TEST(Defaults, JobCompletesOnceOnlyWithoutParallelism) {
  EXPECT_EQ(defaulted("batch/v1", "Job", "")["spec"]["completions"].integer_or(0), 1);
  EXPECT_FALSE(defaulted("batch/v1", "Job", "parallelism: 2")["spec"]["completions"]);
  EXPECT_FALSE(defaulted("batch/v1", "CronJob", "")["spec"]["jobTemplate"]["spec"]["parallelism"]);
}

TEST(Defaults, StatusAndMalformedPartsAreLeftAlone) {
  const auto object = yaml_value("{apiVersion: v1, kind: Pod, spec: [1], status: {phase: Running, reason: ''}}");
  EXPECT_TRUE(with_defaults(object).same_node(object));
}

TEST(Defaults, EquivalenceComparesQuantitiesByAmount) {
  EXPECT_TRUE(equivalent(yaml_value("limits: {memory: 1Gi}"), yaml_value("limits: {memory: '1073741824'}")));
  EXPECT_FALSE(equivalent(yaml_value("limits: {memory: 1Gi}"), yaml_value("limits: {memory: 1G}")));
  EXPECT_FALSE(equivalent(yaml_value("value: 1k"), yaml_value("value: '1000'")));
}

TEST(Defaults, CreationMergesLabelKeysAndSetsStatus) {
  const auto pod =
      prepared_for_create(yaml_value("{metadata: {labels: {hash: a}}, spec: {topologySpreadConstraints: "
                                     "[{labelSelector: {}, matchLabelKeys: [hash, absent]}]}}"));
  EXPECT_EQ(to_json(pod["spec"]["topologySpreadConstraints"].at(0)["labelSelector"]),
            R"({"matchExpressions":[{"key":"hash","operator":"In","values":["a"]}]})");
  EXPECT_EQ(to_json(pod["status"]), R"({"phase":"Pending","qosClass":"BestEffort"})");
}

}  // namespace
}  // namespace podfit
