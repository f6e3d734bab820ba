#include "model/schema.hpp"

#include <gtest/gtest.h>

#include "model/schema_table.hpp"
#include "model/validation/formats.hpp"
#include "support/yaml_value.hpp"

namespace podfit {
namespace {

Invalidity check_container(const std::string& fields) {
  return check_fields(yaml_value("{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, " + fields + "}]}}"));
}

TEST(Schema, TableNamesOnlyFormatsAndMergeKeysThatExist) {
  for (const auto& type : schema::structs()) {
    for (const auto& property : type.properties) {
      SCOPED_TRACE(property.name);
      EXPECT_TRUE(property.format.empty() || validation::format_named(property.format) != nullptr);
      EXPECT_TRUE(property.merge_key.empty() || property.type->find(property.merge_key) != nullptr);
    }
  }
}

TEST(Schema, UnknownFieldsAreListedInTheOrderOfTheirKeys) {
  const auto invalid = check_container("resource: {}, Image: a");
  EXPECT_EQ(invalid.message,
            R"(Pod in version "v1" cannot be handled as a Pod: strict decoding error: )"
            R"(unknown field "spec.containers[0].Image", unknown field "spec.containers[0].resource")");
  EXPECT_EQ(written(invalid.errors.at(0).at), "Image: a");
}

TEST(Schema, MistypedFieldWinsOverUnknownOnes) {
  const auto invalid = check_container("aaa: 1, env: [{name: A, value: 1}]");
  EXPECT_EQ(invalid.message, R"(Pod in version "v1" cannot be handled as a Pod: json: cannot unmarshal number into Go )"
                             "struct field EnvVar.spec.containers.env.value of type string");
  EXPECT_EQ(invalid.errors.size(), 2);
}

TEST(Schema, HintsSayWhatToWrite) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"resource: {}", R"(did you mean "resources"?)"},
      {"nodeSelector: {}", R"("nodeSelector" belongs in spec: indent it less)"},
      {"limits: {}", R"("limits" belongs under resources)"},
      {"image: yes", "put it in quotes: YAML reads it as a boolean"},
      {"ports: [{containerPort: '80'}]", "remove the quotes"},
      {"ports: [{containerPort: 3000000000}]", "the number is too large"},
      {"tty: 'true'", "write true or false, without quotes"},
      {"args: a", R"(write a list: start each item with "- ")"},
      {"resources: {limits: {memory: 1GB}}", "write a number with an optional suffix, such as 500m, 2, 512Mi or 4G"},
  };
  for (const auto& [fields, hint] : rows) EXPECT_EQ(check_container(fields).errors.at(0).hint, hint) << fields;
}

TEST(Schema, AcceptsWhatKubectlRepairs) {
  EXPECT_FALSE(check_container("unknown: null, args: [null], ports: [{containerPort: 80.0}]"));
  EXPECT_FALSE(check_container("resources: {limits: {cpu: 0.5, memory: ' 1Gi'}}"));
}

TEST(Schema, CustomResourceHasOnlyItsMetadataChecked) {
  EXPECT_FALSE(check_fields(yaml_value("{apiVersion: example.com/v1, kind: Pod, spec: {containers: 1}}")));
  EXPECT_EQ(
      check_fields(yaml_value("{apiVersion: example.com/v1, kind: A, metadata: {labels: {v: 1}}}")).message,
      "unable to decode: json: cannot unmarshal number into Go struct field ObjectMeta.metadata.labels of type string");
}

}  // namespace
}  // namespace podfit
