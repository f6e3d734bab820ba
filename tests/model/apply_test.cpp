#include "model/apply.hpp"

#include <gtest/gtest.h>

#include "document/json.hpp"
#include "support/yaml_value.hpp"

namespace podfit {
namespace {

struct MergeRow {
  std::string name;
  std::string type;
  std::string applied;
  std::string live;
  std::string manifest;
  std::string merged;
};

Value object(const std::string& type, const std::string& spec) {
  return yaml_value("{" + type + ", spec: {" + spec + "}}");
}

TEST(Apply, MergesThreeWays) {
  const std::string deployment = "apiVersion: apps/v1, kind: Deployment";
  const std::string pod = "apiVersion: v1, kind: Pod";
  const std::vector<MergeRow> rows = {
      {"omitted field stays", deployment, "", "replicas: 5", "paused: true", "replicas: 5, paused: true"},
      {"removed field goes", deployment, "replicas: 2", "replicas: 5", "paused: true", "paused: true"},
      {"null deletes", deployment, "", "replicas: 5", "replicas: null", ""},
      {"retained keys", deployment, "", "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}",
       "strategy: {type: Recreate}", "strategy: {type: Recreate}"},
      {"items merge by key", pod, "containers: [{name: a}, {name: gone}]",
       "containers: [{name: injected}, {name: a, image: old, tty: true}, {name: gone}, {name: last}]",
       "containers: [{name: new}, {name: a, image: b}]",
       "containers: [{name: new}, {name: injected}, {name: a, image: b, tty: true}, {name: last}]"},
      {"volume changes its type", pod, "", "volumes: [{name: v, emptyDir: {}}]", "volumes: [{name: v, nfs: {}}]",
       "volumes: [{name: v, nfs: {}}]"},
      {"list without a key is replaced", pod, "", "tolerations: [{key: a}]", "tolerations: [{key: b}]",
       "tolerations: [{key: b}]"},
      {"budget's selector is replaced", "apiVersion: policy/v1, kind: PodDisruptionBudget", "",
       "selector: {matchLabels: {a: b}}", "selector: {matchLabels: {c: d}}", "selector: {matchLabels: {c: d}}"},
      {"custom resource", "apiVersion: example.com/v1, kind: Pod", "old: 1", "old: 1, kept: 1, containers: [{name: a}]",
       "containers: [{name: b}]", "kept: 1, containers: [{name: b}]"},
  };
  for (const auto& row : rows) {
    const auto live = object(row.type, row.live)
                          .with({"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"},
                                Value::string(to_json(object(row.type, row.applied))));
    const auto merged = merge_applied(object(row.type, row.manifest), live)["spec"];
    EXPECT_EQ(merged, object(row.type, row.merged)["spec"]) << row.name << ": " << to_json(merged);
  }
}

TEST(Apply, KeepsLiveStatusAndAnnotationsAndTheManifestsSpans) {
  const auto live = yaml_value(R"(
metadata:
  annotations:
    revision: "2"
    kubectl.kubernetes.io/last-applied-configuration: '{"metadata":{"annotations":{}},"status":{}}'
status: {ready: 1}
)");
  const auto merged = merge_applied(yaml_value("{metadata: {name: a}, spec: {replicas: 3}, status: {ready: 9}}"), live);
  EXPECT_EQ(merged["status"], live["status"]);
  EXPECT_EQ(merged["metadata"]["annotations"]["revision"].text(), "2");
  EXPECT_EQ(written(merged["spec"]["replicas"]), "replicas: 3");
}

}  // namespace
}  // namespace podfit
