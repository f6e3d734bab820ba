#include "document/json.hpp"

#include "document/encoding.hpp"
#include "document/json_extent.hpp"
#include "document/projection.hpp"
#include "support/property.hpp"

namespace podfit {
namespace {

using namespace std::string_literals;
using Rows = std::initializer_list<std::pair<std::string, std::string>>;

/// Rich in what a scanner could mistake for structure.
std::string pick_text() {
  std::string text;
  const auto piece = rc::gen::element<std::string>("a", "\\", "\"", "{", "]", "\n", "é", "😀", "\x7f");
  for (const auto& part : *rc::gen::container<std::vector<std::string>>(piece)) text += part;
  return text;
}

Value pick_collection(int depth) {
  auto value = *rc::gen::arbitrary<bool>() ? Value::array() : Value::object();
  for (int left = *rc::gen::inRange(0, 5); left > 0; --left) {
    const auto choice = *rc::gen::inRange(0, depth > 0 ? 5 : 3);
    const auto child = choice == 0   ? Value::string(pick_text())
                       : choice == 1 ? Value::integer(*rc::gen::arbitrary<std::int64_t>())
                       : choice == 2 ? Value::null()
                                     : pick_collection(depth - 1);
    value = value.is_array() ? value.appended(child) : value.with(pick_text(), child);
  }
  return value;
}

TEST(Json, ReadsAsGoDoesOrSaysWhyNot) {
  for (const auto& [text, expected] :
       Rows{{" [1.0, 1E2, -0, 1.10, true, false, null] ", "[1,100,0,1.1,true,false,null]"},
            {R"(["\ud83d\ude00", "\ud83d\u0041", "\/\u00e9"])", R"(["😀","�A","/é"])"},
            {R"({"b":1,"a":2,"b":3})", R"({"b":3,"a":2})"},
            {"", "line 1, column 1: the JSON is cut off here"},
            {"[1,\n]", "line 2, column 1: expected a JSON value, found \"]\""},
            {"{a:1}", "line 1, column 2: expected a key in double quotes, found \"a\""},
            {"[01]", R"(line 1, column 3: expected "," or "]", found "1")"},
            {"\"a\nb\"", R"(line 1, column 3: expected the string's closing quote, found "\n")"},
            {R"("\u12x")", R"(line 1, column 6: expected an escape such as \n or \u00e9, found "x")"},
            {"1 2", "line 1, column 3: expected nothing more, found \"2\""}}) {
    const auto value = parse_json(text);
    EXPECT_EQ(value ? to_json(*value) : value.error().message, expected) << text;
  }
}

TEST(Json, WritesNoControlCharacterAndNoBrokenUtf8) {
  EXPECT_EQ(to_json(Value::string("\x1b\t\x7f\xc2\x9b\xc2\xa0\xff")), "\"\\u001b\\t\\u007f\\u009b\xc2\xa0�\"");
}

TEST(Json, IndentsByTwoSpaces) {
  EXPECT_EQ(to_indented_json(parse_json(R"({"a":[1,{}],"b":[]})").value()),
            "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}\n");
}

TEST(Json, ReadsBackWhatItWrites) {
  check_property(
      [] {
        const auto value = pick_collection(3);
        RC_ASSERT(parse_json(to_json(value)).value() == value);
        RC_ASSERT(parse_json(to_indented_json(value)).value() == value);
      },
      100);
}

TEST(JsonExtent, FindsTheEndOfAValueAndNoEndInAPartOfIt) {
  check_property(
      [] {
        const auto json = to_json(pick_collection(3));
        RC_ASSERT(json_value_size(json + ",{\"").value() == json.size());
        RC_ASSERT(json_remainder_size(json.substr(1)).value() == json.size() - 1);
        RC_ASSERT(!json_value_size(json.substr(0, *rc::gen::inRange<std::size_t>(0, json.size()))).has_value());
      },
      100);
}

std::string decoded(std::string_view bytes, std::size_t piece) {
  TextDecoder decoder;
  std::string text;
  for (std::size_t at = 0; at < bytes.size() + piece; at += piece) {
    const auto result = decoder.decode(bytes.substr(std::min(at, bytes.size()), piece), text);
    if (!result) return result.error().message;
  }
  return text;
}

TEST(TextDecoder, GivesTheSameTextHoweverTheBytesAreCut) {
  for (const auto& [bytes, text] :
       Rows{{"", ""},
            {"a", "a"},
            {"\xEF\xBB\xBFz€😀", "z€😀"},
            {"\xFF\xFEz\0\xAC\x20\x3D\xD8\x00\xDE"s, "z€😀"},
            {"\xFE\xFF\0z\x20\xAC\xD8\x3D\xDE\x00"s, "z€😀"},
            {"\xFF\xFE\x3D\xD8z\0z"s, "�z�"},
            {"x\xE2\x82y\xFF\xED\xA0\x80z\xF0\x9F", "x�y����z�"},
            {"z\0y\0"s, "this is not text, or it is UTF-16 with no byte order mark; save it as UTF-8"},
            {"\x1F\x8B\x08", "this file is compressed; unpack it with gunzip first"}}) {
    for (std::size_t piece = 1; piece <= bytes.size() + 1; ++piece) EXPECT_EQ(decoded(bytes, piece), text) << piece;
  }
}

TEST(Projection, ParsesNestedFields) {
  const auto projection = Projection::parse("metadata{name labels}\n spec {containers{resources}} kind");
  ASSERT_EQ(projection.fields.size(), 3U);
  EXPECT_EQ(projection.fields[0].fields.at(1).key, "labels");
  EXPECT_EQ(projection.fields[1].fields.at(0).fields.at(0).key, "resources");
  EXPECT_EQ(projection.fields[2].key, "kind");
}

}  // namespace
}  // namespace podfit
