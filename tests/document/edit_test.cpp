#include "document/edit.hpp"

#include <gtest/gtest.h>

#include "document/json.hpp"

namespace podfit {
namespace {

using enum Edit::Kind;

std::string edited(std::string_view json, const std::vector<Edit>& edits) {
  return to_json(apply_edits(parse_json(json).value(), edits));
}

TEST(Edit, PathsPrintJoinAndLead) {
  const auto path = Path{"spec", "containers"} / Path{0U, "name"};
  EXPECT_EQ(to_string(path), "spec.containers[0].name");
  const auto pod = parse_json(R"({"spec":{"containers":[{"name":"web"}]}})").value();
  EXPECT_EQ(value_at(pod, path).text(), "web");
  EXPECT_TRUE(value_at(pod, {"spec", "containers", 1U, "name"}).is_missing());
}

TEST(Edit, SetReplacesInPlaceAndMakesParents) {
  EXPECT_EQ(edited(R"({"a":1,"b":2})", {{Set, {"a"}, Value::integer(3)}}), R"({"a":3,"b":2})");
  EXPECT_EQ(edited(R"({"a":null})", {{Set, {"a", "b", "c"}, Value::integer(3)}}), R"({"a":{"b":{"c":3}}})");
  EXPECT_EQ(edited(R"({"a":[1]})", {{Set, {"a", 1U}, Value::integer(3)}}), R"({"a":[1]})");
}

TEST(Edit, RemoveTakesOutOnlyWhatIsThere) {
  EXPECT_EQ(edited(R"({"a":[1,2],"b":{"c":1}})", {{Remove, {"a", 0U}}, {Remove, {"b", "c"}}}), R"({"a":[2],"b":{}})");
  EXPECT_EQ(edited(R"({"a":1})", {{Remove, {"b", "c"}}}), R"({"a":1})");
}

TEST(Edit, AppendMakesTheList) {
  EXPECT_EQ(edited("{}", {{Append, {"a"}, Value::integer(1)}, {Append, {"a"}, Value::integer(2)}}), R"({"a":[1,2]})");
}

TEST(Edit, RenameKeepsThePlaceAndDisplacesANamesake) {
  EXPECT_EQ(edited(R"({"a":1,"b":2,"c":3})", {{Rename, {"a"}, Value::string("c")}}), R"({"c":1,"b":2})");
  EXPECT_EQ(edited(R"({"a":1})", {{Rename, {"b"}, Value::string("a")}}), R"({"a":1})");
}

TEST(Edit, EachPathIsReadAfterTheEditsBeforeIt) {
  EXPECT_EQ(edited(R"({"a":[1,2,3]})", {{Remove, {"a", 0U}}, {Remove, {"a", 1U}}}), R"({"a":[2]})");
}

}  // namespace
}  // namespace podfit
