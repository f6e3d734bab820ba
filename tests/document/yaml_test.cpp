#include "document/yaml.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/json.hpp"

namespace podfit {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using Rows = std::initializer_list<std::pair<std::string, std::string>>;

struct Parsed {
  explicit Parsed(std::string text) : file("f", std::move(text)), documents(parse_yaml_or_json(file, dropped)) {}

  /// The documents as JSON with a space between them, or the error.
  std::string str() const {
    if (!documents) return documents.error().message;
    std::string text;
    for (const auto& document : *documents) text += (text.empty() ? "" : " ") + to_json(document);
    return text;
  }
  const Value& root() const { return documents.value().at(0); }
  std::string_view text(Span span) const { return file.text().substr(span.begin, span.end - span.begin); }

  SourceFile file;
  std::vector<Finding> dropped;
  Result<std::vector<Value>> documents;
};

void expect_rows(Rows rows) {
  for (const auto& [text, expected] : rows) {
    const Parsed parsed(text);
    EXPECT_EQ(parsed.str(), expected) << text;
    EXPECT_EQ(parsed.dropped.size(), 0U) << text;
  }
}

std::string repeated(std::string_view text, int times) {
  std::string out;
  for (int count = 0; count < times; ++count) out += text;
  return out;
}

TEST(Yaml, ResolvesScalarsAsKubectlDoes) {
  expect_rows({
      {"[yes, On, Y, NO, off, n, yEs, 'yes']", R"([true,true,true,false,false,false,"yEs","yes"])"},
      {"[0755, 0o17, 089, 0x1F, 0b101, -0x1F, 0b-1, +1, -0]", "[493,15,89,31,5,-31,-1,1,0]"},
      {"[1e3, 1_000, 1.0, 1.10, .5, 1., 1e-6, 1e-7, 1e21, 1e-400]", "[1000,1000,1,1.1,0.5,1,0.000001,1e-7,1e+21,0]"},
      {"[1:30, 2001-01-01, 1e400, ._5, _1, 1e, +, ., 0x1p3]",
       R"(["1:30","2001-01-01","1e400","._5","_1","1e","+",".","0x1p3"])"},
      {"- ~\n- null\n-\n- nULL", R"([null,null,null,"nULL"])"},
      {"[9223372036854775807, -9223372036854775808]", "[9223372036854775807,-9223372036854775808]"},
      {"[9223372036854775808, 123456789012345678.0]", "[9223372036854776000.0,123456789012345680]"},
      {"[!!str 1, !!int '1', !!float 1, !!bool 'yes', ! 1, !own 1, !!binary aGk=]", R"(["1",1,1,true,"1","1","hi"])"},
      {"a: |\n  text", R"({"a":"text\n"})"},
      {"a: |\r\n  b\r\n  c\r\n", R"({"a":"b\nc\n"})"},
  });
}

TEST(Yaml, GivesAWholeFloatTheTypeOfAnInteger) {
  const Parsed parsed("[2.0, 2.5]");
  EXPECT_EQ(parsed.root().at(0).integer_or(0), 2);
  EXPECT_EQ(parsed.root().at(1).type(), Value::Type::Real);
}

TEST(Yaml, TurnsKeysIntoText) {
  expect_rows({
      {"{on: a, n: b, 010: c, 1.50: d}", R"({"true":"a","false":"b","8":"c","1.5":"d"})"},
      {"{1e6: a, 123456789.5: b, .inf: c}", R"({"1e+06":"a","1.2345679e+08":"b",".inf":"c"})"},
      {"[&k 1.50, {*k : a}]", R"([1.5,{"1.5":"a"}])"},
  });
}

TEST(Yaml, ExpandsAliasesAndMerges) {
  expect_rows({
      {"[&a 1, &a [2], *a]", "[1,[2],[2]]"},
      {"[&a [&a 1], *a]", "[[1],1]"},
      {"[&a {k: 1}, {<<: *a, k: 2}]", R"([{"k":1},{"k":2}])"},
      {"[&a {k: 1}, &b {k: 2, j: 3}, {<<: [*a, *b]}]", R"([{"k":1},{"k":2,"j":3},{"k":1,"j":3}])"},
      {"{'<<': {k: 1}}", R"({"<<":{"k":1}})"},
  });
}

TEST(Yaml, SplitsDocumentsAsKubectlDoes) {
  expect_rows({
      {"", ""},
      {"---\n# only a comment\n---\n---\nnull\n---\na: 1\n---\n", R"({"a":1})"},
      {"a: 1\n--- # comment\nb: 2\n---#c\nc: 3", R"({"a":1} {"b":2} {"c":3})"},
      {"a: 1\n...\n# comment\n---\r\n\xEF\xBB\xBFz: 2", R"({"a":1} {"z":2})"},
      {"{\"a\":1.0}{\"b\":\"\\/\"}\n null {}", R"({"a":1} {"b":"/"} {})"},
      {"{\"a\":1}\n---\nb: 2", R"({"a":1} {"b":2})"},
      {"{\"a\": yes, # not JSON\n}", R"({"a":true})"},
  });
}

TEST(Yaml, NamesThePlaceAndCauseOfAnError) {
  expect_rows({
      {"a:\n\tb: 1", "f:2:1: a tab is used to indent; YAML allows only spaces"},
      {"a: 1\n---\né: b: c", "f:3:5: unexpected \":\"; check the indentation, or put the value in quotes"},
      {"a: 1\nb\nc: 2", "f:2:1: expected \"key: value\"; a colon, or the space after it, is missing"},
      {"a: \"b\n---\nc\"", "f:1:4: this quote is never closed"},
      {"a: [1, 2\nb: 3", "f:1:4: this \"[\" is not closed, or a comma is missing after it"},
      {"a: 1\nb: x\x01", "f:2:5: control characters are not allowed"},
      {"a: .inf", "f:1:4: JSON has no .inf; put it in quotes"},
      {"&k .nan: 1\nb: *k", "f:2:4: JSON has no .nan; put it in quotes"},
      {"a: !!int 1.5", "f:1:4: \"1.5\" cannot be read as !!int"},
      {"~: 1", "f:1:1: this cannot be a key; if it is meant as text, put it in quotes"},
      {"[a]: 1", "f:1:1: this cannot be a key; if it is meant as text, put it in quotes"},
      {"<<: 1", "f:1:5: \"<<\" needs a mapping, or a list of mappings"},
      {"a: &x 1\n---\nb: *x", "f:3:4: no anchor &x comes before this alias in its document"},
      {"a: &x [*x]", "f:1:8: the alias *x is inside the value that it names"},
      {"a: 1\n--- {b: 2}", "f:2:1: only a comment may follow \"---\" on its line"},
      {"----\na: 1", "f:1:1: only a comment may follow \"---\" on its line"},
      {"%YAML 1.1\n---\na: 1", "f:2:1: kubectl does not read directives such as %YAML; remove them"},
      {"a: [x?y]", "f:1:5: inside [ ] or { }, kubectl needs quotes around text with a \"?\""},
      {"a: \"\\/\"", "f:1:4: kubectl does not know the escape \\/ in YAML; write a plain /"},
      {"{\"a\": [1,\n", "f:2:1: the JSON is cut off here"},
      {"{\"a\": 1e400}", "f:1:7: this number is too large"},
      {"{}{}\n---\na: 1", "f:2:2: expected a digit, found \"-\""},
  });
}

TEST(Yaml, ReadsAnEscapedSingleQuoteOnlyInDoubleQuotes) {
  expect_rows({
      {R"(["it\'s", "\\'", "\\\'", 'a\', 'a\''b', a\'b, '\''', 'é\uFDD0'])",
       R"(["it's","\\'","\\'","a\\","a\\'b","a\\'b","\\'","é\\uFDD0"])"},
      {"\"k\\'\": | # \\'\n  a\\'\nb: \\uFDD0'", R"({"k'":"a\\'\n","b":"\\uFDD0'"})"},
      {R"([a\'\uFDD0', "\'\ufdd1'"])", R"(["a\\'\\uFDD0'","')"
                                       "\uFDD1'\"]"},
      {R"(a: ["\'", "\q"])", "f:1:12: found unknown escape character"},
      {"a: \\'\nb: \\'\x01", "f:2:6: control characters are not allowed"},
  });
  const Parsed parsed(R"({a: "\'é\'", b: 'c\', d: 1})");
  EXPECT_EQ(parsed.text(parsed.root()["a"].span()), R"(a: "\'é\'")");
  EXPECT_EQ(parsed.text(parsed.root()["d"].span()), "d: 1");
}

TEST(Yaml, ChecksTaggedScalarsAsGoDoes) {
  expect_rows({{"[!!binary 4oLDqQ==]", "[\"\uFFFD\uFFFDé\"]"},
               {"!!float 9223372036854775808", "f:1:1: \"9223372036854775808\" cannot be read as !!float"}});
  for (const std::string time : {"2004-2-29", "2004-02-09  1:2:3", "2004-02-09t23:59:59.5Z", "2004-2-9T1:2:3-05:30"})
    EXPECT_EQ(Parsed("!!timestamp " + time).str(), '"' + time + '"');
  for (const std::string time : {"2001-02-29", "2001-01-01x", "2001-01-01T1:2:3", "2001-01-01 1:2:3Z",
                                 "2001-01-01 24:00:00", "2001-01-01T1:2:3+5:30", "1"})
    EXPECT_THAT(Parsed("!!timestamp " + time).str(), EndsWith("cannot be read as !!timestamp"));
}

TEST(Yaml, RefusesWhatKubectlWouldReadInAnotherWay) {
  for (const auto* text : {"[!!str, a]", "[&a !b, a]", "[!a[0] b]"})
    EXPECT_THAT(Parsed(text).str(), HasSubstr("is a tag, which needs a space")) << text;
  expect_rows({{"[!!str , !!str &a, !!str a!, b]", R"(["","","a!","b"])"},
               {"a: 1\n\uFEFF# joined\nb: 2",
                "f:2:1: this line starts with a byte order mark, as when files are joined; remove it"}});
}

TEST(Yaml, RecognisesATemplate) {
  for (const auto* text : {"name: {{ .Values.name }}", "{{- if .Values.on }}\na: 1", "a: {{ .A }}-b"}) {
    EXPECT_THAT(Parsed(text).str(), HasSubstr("a template that was not rendered")) << text;
  }
  expect_rows({{"a: '{{ $value }}'", R"({"a":"{{ $value }}"})"}});
}

TEST(Yaml, SpansRunFromTheKeyToTheEndOfTheValue) {
  const Parsed parsed(
      "# é\r\nx: 1\r\n---\r\n€: 'q' # comment\r\nlist:\n- a: &n 1\n  b: [c: d, e] \n\n# comment\n"
      "block: |\n  text\n\nnothing:\nalias: *n\n");
  const auto& root = parsed.documents.value().at(1);
  EXPECT_EQ(parsed.text(root["€"].span()), "€: 'q'");
  EXPECT_EQ(parsed.text(root["list"].span()), "list:\n- a: &n 1\n  b: [c: d, e]");
  EXPECT_EQ(parsed.text(root["list"].at(0).span()), "a: &n 1\n  b: [c: d, e]");
  EXPECT_EQ(parsed.text(root["list"].at(0)["b"].at(0).span()), "c: d");
  EXPECT_EQ(parsed.text(root["block"].span()), "block: |\n  text");
  EXPECT_EQ(parsed.text(root["nothing"].span()), "nothing:");
  EXPECT_EQ(parsed.text(root["alias"].span()), "alias: *n");
  EXPECT_EQ(to_string(root.span()), "f:4:1");
}

TEST(Yaml, JsonHasSpansToo) {
  const Parsed parsed("{ \"é\" : [ 1, {\"b\": null} ] }");
  EXPECT_EQ(parsed.text(parsed.root()["é"].span()), "\"é\" : [ 1, {\"b\": null} ]");
  EXPECT_EQ(parsed.text(parsed.root()["é"].at(1).span()), "{\"b\": null}");
}

TEST(Yaml, WarnsOfARepeatedKeyWithTheWinnerFirst) {
  struct Row {
    std::string text, winner, loser;
  };
  for (const auto& row :
       std::initializer_list<Row>{{"k: {a: 1}\nk: {b: 2}", "k: {b: 2}", "k: {a: 1}"},
                                  {R"({"k": {"a": 1}, "k": {"b": 2}})", R"("k": {"b": 2})", R"("k": {"a": 1})"},
                                  {"k: 1\n<<: {k: {b: 2}}", "<<: {k: {b: 2}}", "k: 1"}}) {
    const Parsed parsed(row.text);
    EXPECT_EQ(parsed.str(), R"({"k":{"b":2}})");
    ASSERT_EQ(parsed.dropped.size(), 1U) << row.text;
    EXPECT_EQ(parsed.dropped[0].rule, "duplicate-key");
    EXPECT_EQ(parsed.dropped[0].severity, Severity::Warning);
    EXPECT_EQ(parsed.text(parsed.dropped[0].labels.at(0).span), row.winner);
    EXPECT_EQ(parsed.text(parsed.dropped[0].labels.at(1).span), row.loser);
  }
}

TEST(Yaml, WarnsOfWhatKubectlDrops) {
  const auto full_line = "b: " + std::string(4093, 'x');
  for (const auto& [text, lost] : Rows{{"a: 1\n...\nb: 2\nc: 3\n---\n", "b: 2\nc: 3"},
                                       {"a: 1\n...\n\"open", "\"open"},
                                       {"  a: 1\nb: 2\n", "b: 2"},
                                       {"a: 1\n" + full_line, full_line}}) {
    const Parsed parsed(text);
    EXPECT_EQ(parsed.str(), R"({"a":1})");
    ASSERT_EQ(parsed.dropped.size(), 1U) << text;
    EXPECT_EQ(parsed.dropped[0].rule, "content-dropped");
    EXPECT_EQ(parsed.text(parsed.dropped[0].labels.at(0).span), lost);
  }
  EXPECT_EQ(Parsed(full_line + '\n').root()["b"].text().size(), 4093U);
}

TEST(Yaml, LimitsNestingEvenThroughAliases) {
  const auto nested = [](int depth, const std::string& core) {
    return repeated("[", depth) + core + repeated("]", depth);
  };
  EXPECT_EQ(Parsed(nested(200, "")).str(), nested(200, ""));
  for (const auto& text : {nested(201, ""), repeated("[", 1'000'000), repeated("{\"a\":", 1000),
                           "a: &a " + nested(150, "") + "\nb: " + nested(150, "*a")}) {
    EXPECT_THAT(Parsed(text).str(), EndsWith("the nesting limit of 200 levels"));
  }
}

TEST(Yaml, LimitsAliasExpansionInNodesAndInBytes) {
  std::string bomb = "- &a x\n";
  for (char name = 'b'; name <= 'z'; ++name) {
    bomb += std::string("- &") + name + " [" + repeated(std::string{'*', static_cast<char>(name - 1), ','}, 9) + "]\n";
  }
  EXPECT_THAT(Parsed(bomb).str(), EndsWith("the alias expansion limit"));
  EXPECT_THAT(Parsed("- &a " + std::string(100'000, 'x') + '\n' + repeated("- *a\n", 900)).str(),
              EndsWith("the alias expansion limit"));
}

TEST(Yaml, ReadsAHugeMappingOnOneLine) {
  std::string text = "{";
  for (int key = 0; key < 100'000; ++key) text += "é" + std::to_string(key) + ": 1, ";
  const Parsed parsed(text + "é7: 2}");
  EXPECT_EQ(parsed.root().members().size(), 100'000U);
  EXPECT_EQ(parsed.text(parsed.root()["é7"].span()), "é7: 2");
  EXPECT_EQ(parsed.dropped.size(), 1U);
}

}  // namespace
}  // namespace podfit
