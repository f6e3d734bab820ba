#include "document/splice.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/diff.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "document/yaml_writer.hpp"

namespace podfit {
namespace {

using enum Edit::Kind;
using testing::StartsWith;

Value json(std::string_view text) { return parse_json(text).value(); }
Value text(std::string_view content) { return Value::string(content); }

class File {
 public:
  explicit File(std::string content) : m_source("f.yaml", std::move(content)) {
    std::vector<Finding> dropped;
    m_documents = parse_yaml_or_json(m_source, dropped).value();
  }

  const SourceFile& source() const { return m_source; }
  const Value& operator[](std::size_t index) const { return m_documents.at(index); }

  /// The new text, or the error.
  std::string after(const std::vector<ObjectEdits>& changes) const {
    const auto result = splice(m_source, changes);
    if (!result) return result.error().message;
    EXPECT_EQ(splice_hunks(m_source, changes, 2).value(), diff_hunks(m_source.text(), *result, 2));
    return *result;
  }

 private:
  SourceFile m_source;
  std::vector<Value> m_documents;
};

std::string spliced_text(std::string content, std::vector<Edit> edits, std::vector<Value> added = {}) {
  const File file(std::move(content));
  return file.after({{file[0].span(), std::move(edits), std::move(added)}});
}

std::string set_a(std::string content, Value value) {
  return spliced_text(std::move(content), {{Set, {"a"}, std::move(value)}});
}

TEST(Splice, AScalarKeepsItsQuotesAndItsComment) {
  EXPECT_EQ(set_a("a:   4  # cores\n", text("500m")), "a:   500m  # cores\n");
  EXPECT_EQ(set_a("a: '4'\n", text("it's")), "a: 'it''s'\n");
  EXPECT_EQ(set_a("a: \"4\"\n", text("500m")), "a: \"500m\"\n");
  EXPECT_EQ(set_a("a: '4'\n", Value::integer(2)), "a: 2\n");
  EXPECT_EQ(set_a("a: # none\n", text("x")), "a: x # none\n");
  EXPECT_EQ(set_a("é: é\na: !!str 4\n", Value::integer(2)), "é: é\na: 2\n");
  EXPECT_EQ(set_a("a: | # script\n    old\nb: 1\n", text("x\ny\n")), "a: | # script\n    x\n    y\nb: 1\n");
}

TEST(Splice, PlainTextIsQuotedOnlyIfItWouldBeMisread) {
  EXPECT_EQ(set_a("a: x\n", text("2")), "a: \"2\"\n");
  EXPECT_EQ(set_a("a: x\nb: 'y'\n", text("no")), "a: 'no'\nb: 'y'\n");
  EXPECT_EQ(set_a("a: x\n", text("p, q")), "a: p, q\n");
  EXPECT_EQ(set_a("{a: x}\n", text("p, q")), "{a: \"p, q\"}\n");
}

TEST(Splice, NewMembersFollowTheIndentation) {
  const std::vector<Edit> edits = {{Append, {"a", "c", "d"}, json(R"({"e":1,"f":2})")}};
  EXPECT_EQ(spliced_text("a:\n  b: 1 # b\n# z\nz: 1\n", edits),
            "a:\n  b: 1 # b\n  c:\n    d:\n    - e: 1\n      f: 2\n# z\nz: 1\n");
  EXPECT_EQ(spliced_text("a:\n    b:\n        - 1\n", edits),
            "a:\n    b:\n        - 1\n    c:\n        d:\n            - e: 1\n              f: 2\n");
}

TEST(Splice, FillsWhatIsEmpty) {
  for (const std::string empty : {"", " {}", " null", " ~"}) {
    EXPECT_EQ(spliced_text("a:" + empty + " # why\nz: 1\n", {{Set, {"a", "b"}, text("c")}}),
              "a: # why\n  b: c\nz: 1\n");
  }
  EXPECT_EQ(spliced_text("a:\n- {}\n", {{Set, {"a", 0U, "b"}, text("c")}}), "a:\n- b: c\n");
  EXPECT_EQ(spliced_text("z: {a, b: }\n", {{Set, {"z", "a"}, text("c")}, {Set, {"z", "b"}, text("d")}}),
            "z: {a: c, b: d }\n");
}

TEST(Splice, KeepsLineEndings) {
  EXPECT_EQ(spliced_text("a: 1\r\nb: 2", {{Set, {"c", "d"}, text("e")}}), "a: 1\r\nb: 2\r\nc:\r\n  d: e");
  EXPECT_EQ(spliced_text("a: 1\r\nb: 2", {{Remove, {"b"}}}), "a: 1");
}

TEST(Splice, ARemovedLineTakesOnlyItsOwnComment) {
  EXPECT_EQ(spliced_text("# top\na: 1 # a\n# b\nb: 2\n", {{Remove, {"a"}}}), "# top\n# b\nb: 2\n");
  EXPECT_EQ(spliced_text("a: # a\n  # inner\n  c: |\n    # text\n  d: 1\nb: 2\n", {{Remove, {"a"}}}),
            "  # inner\nb: 2\n");
  EXPECT_EQ(spliced_text("b: |\n  x\na:\n  # inner\n  c: 1\n", {{Remove, {"a"}}}), "b: |\n  x\n# inner\n");
  EXPECT_EQ(spliced_text("a:\n- x # x\n- w # w\n", {{Remove, {"a", 0U}}, {Set, {"a", 0U}, text("z")}}),
            "a:\n- z # w\n");
}

TEST(Splice, RemovingTheOnlyEntryLeavesAnEmptyCollection) {
  EXPECT_EQ(spliced_text("a: # a\n  b: 1 # b\nz: 1\n", {{Remove, {"a", "b"}}}), "a: {} # a\nz: 1\n");
  EXPECT_EQ(spliced_text("a:\n- b: 1\n", {{Remove, {"a", 0U}}}), "a: []\n");
  EXPECT_EQ(spliced_text("a:\n- b: 1 # b\n", {{Remove, {"a", 0U, "b"}}}), "a:\n- {}\n");
  EXPECT_EQ(spliced_text("a: { b: 1 } # a\n", {{Remove, {"a", "b"}}}), "a: {} # a\n");
}

TEST(Splice, RemovesTheMemberThatSharesALineWithADash) {
  EXPECT_EQ(spliced_text("a:\n- b: 1 # b\n  c: 2 # c\n", {{Remove, {"a", 0U, "b"}}}), "a:\n- c: 2 # c\n");
  EXPECT_EQ(spliced_text("a:\n- b: 1\n  # c\n  c: 2\n", {{Remove, {"a", 0U, "b"}}}), "a:\n- # c\n  c: 2\n");
}

TEST(Splice, FlowStaysFlow) {
  EXPECT_EQ(spliced_text("a: { b: 1, c: 2 }\n", {{Remove, {"a", "b"}}, {Set, {"a", "d", "e"}, text("f")}}),
            "a: { c: 2, d: { e: f } }\n");
  EXPECT_EQ(spliced_text("a: [1,2]\n", {{Append, {"a"}, Value::integer(3)}}), "a: [1,2,3]\n");
  const std::string lines = "a: [ # list\n  1, # one\n  # two\n  2 # last\n]\n";
  EXPECT_EQ(spliced_text(lines, {{Append, {"a"}, text("x")}}),
            "a: [ # list\n  1, # one\n  # two\n  2, # last\n  x\n]\n");
  EXPECT_EQ(spliced_text(lines, {{Remove, {"a", 0U}}}), "a: [ # list\n  # two\n  2 # last\n]\n");
  EXPECT_EQ(spliced_text("a: [1, # one\n  2]\n", {{Remove, {"a", 1U}}}), "a: [1 # one\n  ]\n");
}

TEST(Splice, SettingASubtreeKeepsWhatDidNotChange) {
  EXPECT_EQ(set_a("a:\n  b: 'x' # b\n  c:\n  - 1 # one\n  - 0x2 # two\n", json(R"({"c":[2,3],"b":"x"})")),
            "a:\n  b: 'x' # b\n  c:\n  - 0x2 # two\n  - 3\n");
}

std::string with_preferred_terms(std::string content) {
  const File file(std::move(content));
  std::vector<Edit> edits = {{Rename, {"required"}, text("preferred")}};
  for (const auto& term : file[0]["required"].items()) {
    edits.push_back({Set, {"preferred", edits.size() - 1}, json(R"({"weight":100})").with("term", term)});
  }
  return file.after({{file[0].span(), edits}});
}

TEST(Splice, AWrappedValueKeepsItsText) {
  EXPECT_EQ(with_preferred_terms(R"(required: # spread
  # first
  - selector:
      # ours
      labels: {app: 'web'} # flow

    # by node
    key: "host" # last
  - key: zone # only
  - {key: 'rack'} # braces
)"),
            R"(preferred: # spread
  # first
  - weight: 100
    term:
      selector:
        # ours
        labels: {app: 'web'} # flow

      # by node
      key: "host" # last
  - weight: 100
    term:
      key: zone # only
  - {weight: 100, term: {key: 'rack'}} # braces
)");
  EXPECT_EQ(
      with_preferred_terms("{\n\t\"required\": [\n\t\t{\n\t\t\t\"key\": [1, 2]\n\t\t}\n\t]\n}"),
      "{\n\t\"preferred\": [\n\t\t{\n\t\t\t\"weight\": 100,\n\t\t\t\"term\": {\n\t\t\t\t\"key\": [1, 2]\n\t\t\t}\n"
      "\t\t}\n\t]\n}");
}

TEST(Splice, CopiesTextFromAnotherDocument) {
  const File file("a:\n  b: '1' # b\n---\nc: 1\n");
  EXPECT_EQ(file.after({{file[1].span(), {{Set, {"d", "e"}, file[0]["a"]}}}}),
            "a:\n  b: '1' # b\n---\nc: 1\nd:\n  e:\n    b: '1' # b\n");
}

TEST(Splice, JsonKeepsItsLayout) {
  const std::vector<Edit> edits = {{Remove, {"a"}}, {Append, {"c"}, text("x")}};
  EXPECT_EQ(spliced_text(R"({"a":1,"b":1.0})", edits), R"({"b":1.0,"c":["x"]})");
  EXPECT_EQ(spliced_text(R"({"b": "\/", "a": 1})", edits), R"({"b": "\/", "c": ["x"]})");
  EXPECT_EQ(spliced_text("{\r\n    \"a\": 1,\r\n    \"c\": []\r\n}\r\n", edits),
            "{\r\n    \"c\": [\r\n        \"x\"\r\n    ]\r\n}\r\n");
}

TEST(Splice, AddedObjectsFollowTheirObject) {
  const auto added = json(R"({"kind":"New"})");
  EXPECT_EQ(spliced_text("---\na: 1\n--- # b\nb: 2\n", {}, {added}), "---\na: 1\n---\nkind: New\n--- # b\nb: 2\n");
  EXPECT_EQ(spliced_text("a: 1", {}, {added}), "a: 1\n---\nkind: New");
  EXPECT_EQ(spliced_text("{\"a\":1}\n{\"b\":2}\n", {}, {added}), "{\"a\":1}\n{\"kind\":\"New\"}\n{\"b\":2}\n");
  EXPECT_EQ(spliced_text("{\"a\":1}\n---\nb: 2\n", {}, {added}), "{\"a\":1}\n---\n{\"kind\":\"New\"}\n---\nb: 2\n");
  EXPECT_EQ(spliced_text("{\"a\":1}\nb: 2\n", {}, {added}), "{\"a\":1}\n---\n{\"kind\":\"New\"}\n---\nb: 2\n");
}

TEST(Splice, EditsTheItemsOfAList) {
  const auto changed = [](std::string content, std::size_t document) {
    const File file(std::move(content));
    const auto& items = file[document]["items"];
    return file.after({{items.at(1).span(), {{Set, {"b"}, text("x")}}},
                       {items.at(0).span(), {}, {json(R"({"c":3})")}},
                       {items.at(1).span(), {{Rename, {"b"}, text("d")}}}});
  };
  EXPECT_EQ(changed("items:\n- a: 1\n# b\n- b: 2 # two\n", 0), "items:\n- a: 1\n- c: 3\n# b\n- d: x # two\n");
  EXPECT_EQ(changed(R"({"z":0}{"y":"{\\","items":[{"a":"\"}["},{"b":2}]})", 1),
            R"({"z":0}{"y":"{\\","items":[{"a":"\"}["},{"c":3},{"d":"x"}]})");
  EXPECT_EQ(changed("{\"z\":0}\nitems: [{\"a\": 1}, {b: 2}]\n", 1), "{\"z\":0}\nitems: [{\"a\": 1}, {c: 3}, {d: x}]\n");
}

TEST(Splice, HunksAreNumberedAsInTheWholeFile) {
  std::string content;
  for (int index = 0; index < 40; ++index) content += "---\nkind: A\nname: n" + std::to_string(index) + '\n';
  const File file(content);
  const std::vector<ObjectEdits> changes = {{file[30].span(), {{Remove, {"kind"}}}},
                                            {file[1].span(), {{Set, {"a", "b"}, text("c")}}}};
  EXPECT_EQ(splice_hunks(file.source(), changes, 1).value(),
            "@@ -6,2 +6,4 @@\n name: n1\n+a:\n+  b: c\n ---\n@@ -91,3 +93,2 @@\n ---\n-kind: A\n name: n30\n");
}

TEST(Splice, HunksDoNotReadTheOtherDocuments) {
  const SourceFile file("f.yaml", "a: [\n---\nb: 1\n---\nc: [\n");
  const std::vector<ObjectEdits> changes = {{{&file, 9, 13}, {{Set, {"b"}, text("x")}}}};
  EXPECT_EQ(splice_hunks(file, changes, 0).value(), "@@ -3 +3 @@\n-b: 1\n+b: x\n");
}

TEST(Splice, RefusesToReachThroughAnAnchor) {
  const std::string content = "a: &base\n  cpu: 1\nb: *base\nc:\n  <<: *base\n";
  const auto shared = StartsWith("f.yaml:1:4: the anchor &base shares this value with f.yaml:3:4,");
  EXPECT_THAT(spliced_text(content, {{Set, {"a", "cpu"}, text("x")}}), shared);
  EXPECT_THAT(spliced_text(content, {{Remove, {"a"}}}), shared);
  EXPECT_THAT(spliced_text(content, {{Set, {"b", "cpu"}, text("x")}}),
              StartsWith("f.yaml:3:4: the value to edit comes from the anchor &base,"));
  for (const auto kind : {Set, Remove}) {
    EXPECT_THAT(spliced_text(content + "  z: 1\n", {{kind, {"c", "cpu"}, text("x")}}),
                StartsWith("f.yaml:5:7: the value to edit comes from the anchor &base,"));
  }
}

TEST(Splice, EditsBesideAnchorsWhatReachesNoFurther) {
  EXPECT_EQ(set_a("a: &unused 1\n", text("x")), "a: &unused x\n");
  EXPECT_EQ(set_a("b: &one 1\na: *one\n", text("x")), "b: &one 1\na: x\n");
  EXPECT_EQ(spliced_text("a: &m {b: 1}\nc:\n  <<: *m\n", {{Set, {"c", "d"}, text("x")}}),
            "a: &m {b: 1}\nc:\n  <<: *m\n  d: x\n");
  EXPECT_EQ(spliced_text("a: &m {b: 1}\nc: *m\n", {{Set, {"a", "b"}, text("x")}, {Set, {"c", "b"}, text("x")}}),
            "a: &m {b: x}\nc: *m\n");
}

TEST(Splice, RefusesWhatWouldReadDifferently) {
  EXPECT_EQ(set_a("a: 1\na: 2\n", text("x")), "a: 1\na: x\n");
  EXPECT_THAT(spliced_text("a: 1\na: 2\nb: 3\n", {{Remove, {"a"}}}),
              StartsWith("f.yaml:1:1: the way this document is written"));
  EXPECT_EQ(spliced_text("a: 1\n", {{Remove, {"a"}}}), "f.yaml:1:1: the edit would leave nothing of this document");
  const File file("a:\n  b: 1\nc: 2\n");
  EXPECT_EQ(file.after({{file[0]["c"].span()}}), "f.yaml:3:1: this is neither a document nor a List's item");
  EXPECT_EQ(file.after({{Span()}}), "f.yaml: the object is not in this file");
}

TEST(Splice, RefusesToTurnYamlIntoJsonIfThatChangesHowTheRestIsRead) {
  const auto quoted = [](const std::string& content, std::size_t index) {
    const File file(content);
    return file.after({{file[index].span(), {{Set, {"a"}, Value::integer(1)}}}});
  };
  EXPECT_THAT(quoted("{\"a\": x}\ndropped: 1\n", 0), StartsWith("f.yaml:1:1: the way this document is written"));
  EXPECT_THAT(quoted("{}\n{\"a\": x}\n---\nb: 1\n", 1), StartsWith("f.yaml:2:1: the way this document is written"));
  EXPECT_EQ(quoted("{\"a\": x} # c\n---\nb: 1\n", 0), "{\"a\": 1} # c\n---\nb: 1\n");
}

TEST(Splice, RefusesAnAdditionThatWouldChangeHowTheYamlAfterJsonIsRead) {
  for (const auto* content : {"{\"a\":1} b: 2\n", "{\"a\":1}---\nb: 2\n", "{\"a\":1}\n{\"b\": word}\n"})
    EXPECT_THAT(spliced_text(content, {}, {json(R"({"c":3})")}), StartsWith("f.yaml:1:1: the way this")) << content;
}

TEST(Splice, RefusesToAddToWhatOnlyLooksLikeJson) {
  const File file("{}\n\uFEFF{\"a\":1}\n");
  EXPECT_THAT(file.after({{file[1].span(), {}, {json(R"({"b":2})")}}}), StartsWith("f.yaml:2:2: the way this"));
}

TEST(Splice, RefusesADocumentWithARareLineBreak) {
  for (const std::string ending : {"\r", "\u0085", "\u2028", "\u2029"}) {
    EXPECT_THAT(spliced_text("a: [\n  1 # comment" + ending + "]\n", {{Append, {"a"}, text("x")}}),
                StartsWith("f.yaml:2:1: this line holds a lone CR or a Unicode line break"));
  }
  EXPECT_EQ(set_a("{\"a\": 1, \"b\": \"\u2028\"}", text("x")), "{\"a\": \"x\", \"b\": \"\u2028\"}");
}

TEST(Splice, EditsBesideAnEscapedSingleQuote) {
  EXPECT_EQ(set_a("{b: \"\\'\", a: 1, c: '\\'}\n", text("x")), "{b: \"\\'\", a: x, c: '\\'}\n");
}

TEST(YamlWriter, AKeyOfAnyLengthReadsBack) {
  for (const std::size_t size : {1024, 1025}) {
    const auto inner = Value::object().with(std::string(size, 'k'), Value::array({text("a")}));
    const auto value = Value::object().with(std::string(size, 'k'), Value::array({inner}));
    EXPECT_EQ(File(to_yaml(value))[0], value);
  }
}

TEST(YamlWriter, WritesAsKubectlDoes) {
  EXPECT_EQ(to_yaml(json(R"({"a":{"b":[{"c":"1","d":[]},[null,true]]},"on":"x\ny\n","e":{}})")),
            "a:\n  b:\n  - c: \"1\"\n    d: []\n  - - null\n    - true\n\"on\": |\n  x\n  y\ne: {}\n");
}

TEST(YamlWriter, AwkwardTextReadsBack) {
  for (const auto* awkward :
       {"",     " ",  "~",     "<<",    "-",       "- a",    "---",       "a: b",   "a #b",   "a:",     "*a",  "1e3",
        ".inf", "\t", "a\n\n", " a\nb", "a\n\n b", "a\r\nb", "a\n---\nb", "\u2028", "\u0085", "\ufeff", "\\/", "'\""}) {
    const auto value = Value::object().with(awkward, Value::array({text(awkward)}));
    EXPECT_EQ(to_json(File(to_yaml(value))[0]), to_json(value));
  }
}

}  // namespace
}  // namespace podfit
