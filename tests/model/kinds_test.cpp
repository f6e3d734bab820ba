#include "model/kinds.hpp"

#include <gtest/gtest.h>

#include "support/yaml_value.hpp"

namespace podfit {
namespace {

std::optional<UnservedKind> served(const char* api_version, const char* kind) {
  return check_served(Value::object({{"apiVersion", Value::string(api_version)}, {"kind", Value::string(kind)}}));
}

TEST(Kinds, AreFoundByGroup) {
  EXPECT_EQ(api_group("apps/v1"), "apps");
  EXPECT_EQ(api_group("v1"), "");
  EXPECT_EQ(find_builtin_kind("apps", "Deployment")->plural, "deployments");
  EXPECT_FALSE(find_builtin_kind("scheduling.k8s.io", "PriorityClass")->namespaced);
  EXPECT_EQ(find_builtin_kind("serving.knative.dev", "Service"), nullptr);
}

TEST(Kinds, RemovedVersionNamesItsReplacement) {
  const auto unserved = served("extensions/v1beta1", "Deployment");
  ASSERT_TRUE(unserved);
  EXPECT_EQ(unserved->message, R"(no matches for kind "Deployment" in version "extensions/v1beta1")");
  EXPECT_EQ(unserved->hint, "removed in Kubernetes 1.16; use apps/v1");
  EXPECT_EQ(unserved->field, "apiVersion");
  EXPECT_EQ(served("extensions/v1beta1", "Ingress")->hint, "removed in Kubernetes 1.22; use networking.k8s.io/v1");
}

TEST(Kinds, SlipsGetASuggestion) {
  EXPECT_EQ(served("v1", "Deployment")->hint, R"(did you mean "apps/v1"?)");
  EXPECT_EQ(served("apps/v1", "Deploymnet")->hint, R"(did you mean "Deployment"?)");
  EXPECT_EQ(served("v1", "pod")->field, "kind");
}

TEST(Kinds, WhatAClusterMayServeIsAccepted) {
  EXPECT_FALSE(served("autoscaling/v1", "HorizontalPodAutoscaler"));
  EXPECT_FALSE(served("gateway.networking.k8s.io/v1", "HTTPRoute"));
  EXPECT_FALSE(served("resource.k8s.io/v1beta1", "ResourceClaim"));
}

TEST(Kinds, NameFallsBackToGenerateName) {
  EXPECT_EQ(name_of(yaml_value("{kind: Job, metadata: {generateName: hook-, namespace: ml}}")).str(), "Job ml/hook-");
}

}  // namespace
}  // namespace podfit
