#include "source/object_stream.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <set>
#include <thread>

#include "document/json.hpp"
#include "support/scratch_folder.hpp"

namespace podfit {
namespace {

using testing::StartsWith;
using Rows = std::initializer_list<std::pair<std::string, std::string>>;

const std::string k_node = R"({"apiVersion":"v1","kind":"Node","name":"a \\\"}]"})";
const std::string k_pod = R"({"apiVersion":"v1","kind":"Pod","name":"é"})";
const std::string k_yaml_list =
    "apiVersion: v1\nitems:\n- apiVersion: &v v1\n  kind: Node\n  name: a \\\"}]\n"
    "- apiVersion: *v\n  kind: Pod\n  name: é\nkind: List\n";

std::string list_of(const std::string& items) {
  return R"({"apiVersion":"v1","items":[)" + items + R"(],"kind":"List"})";
}

class ObjectStreamTest : public testing::Test {
 protected:
  /// What `describe` says of each object, run together, or the error.
  std::string read(std::string_view bytes,
                   const std::function<std::string(const StreamedObject&)>& describe = &StreamedObject::json) const {
    std::string text;
    const auto result = stream_objects(folder.write("f", bytes), [&](const StreamedObject& object) -> Result<> {
      text += describe(object);
      return {};
    });
    return folder.relative(result ? text : result.error().message);
  }

  ScratchFolder folder;
};

TEST_F(ObjectStreamTest, ReadsEveryOrdinaryFormOfADumpAlike) {
  const auto list = list_of(k_node + ',' + k_pod);
  std::string utf16 = "\xFF\xFE";
  for (const char16_t unit : std::u16string_view(u"{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"name\":\"é\"}\r\n")) {
    utf16 += {static_cast<char>(unit), '\0'};
  }
  EXPECT_EQ(read(utf16), k_pod);
  const std::vector<std::string> forms = {
      list,
      to_indented_json(parse_json(list).value()),
      "{\r\n\t\"kind\" : \"List\" , \"items\" : [ " + k_node + " ,\r\n" + k_pod + " ] }\r\n",
      "\xEF\xBB\xBFWarning: v1 Endpoints is deprecated: {\n\n" + list,
      list_of(k_node) + "\nWarning: again\n\xEF\xBB\xBF" + list_of("") + list_of(k_pod),
      k_node + '\n' + k_pod,
      list_of(k_node) + "\n---\napiVersion: v1\nkind: Pod\nname: é",
      k_yaml_list,
      "Warning: a: b\n---\n" + k_yaml_list + "---\n",
      "apiVersion: v1\nitems:\n- " + k_node + "\nkind: List\napiVersion: v1\nkind: Pod\nname: é\n",
  };
  for (const auto& text : forms) {
    EXPECT_EQ(read(text), k_node + k_pod) << text;
  }
}

TEST_F(ObjectStreamTest, ItemsTakeTheirTypeFromAboveOrBelow) {
  for (const auto* text : {R"({"kind":"PodList","apiVersion":"v1","items":[{"name":"é"}]})",
                           R"({"items":[{"name":"é"}],"kind":"PodList","apiVersion":"v1"})",
                           "apiVersion: v1\nitems:\n- name: é\nkind: PodList"}) {
    EXPECT_EQ(read(text), k_pod) << text;
    EXPECT_EQ(read(text, [](const auto& object) { return std::string(object.api_version()).append(object.kind()); }),
              "v1Pod");
  }
}

TEST_F(ObjectStreamTest, AliasesAndMergesMeanWhatTheyDoInAManifest) {
  EXPECT_EQ(read("<<: {apiVersion: v0, kind: Pod}\napiVersion: v1\nname: é"), k_pod);
  EXPECT_EQ(read("items: &all [" + k_pod + "]\nkind: List\nmetadata: {continue: *all}"),
            "f:1:1: this is one page of a longer list; ask for it again with no `limit`");
  EXPECT_EQ(read("items: &all [" + k_pod + "]\nkind: List"), k_pod);
}

TEST_F(ObjectStreamTest, AnErrorDoesNotDependOnWhereAPieceOfTheFileEnds) {
  EXPECT_EQ(read(k_yaml_list + "---" + std::string(1'000'000, ' ') + "a: b\n"),
            "f:10:1: only a comment may follow \"---\" on its line");
  for (std::size_t lines = 0; lines < 140'000; lines += 10'000) {
    const auto text = "a: b\n" + std::string(lines, '\n') + "c:" + std::string(20'000, ' ') + "d: e" +
                      std::string(6'000, ' ') + '\x01';
    EXPECT_THAT(read(text), testing::EndsWith("put the value in quotes")) << lines;
  }
}

TEST_F(ObjectStreamTest, AnEmptyListIsNotAnError) {
  for (const auto& text :
       {list_of(""), std::string(R"({"items":null,"kind":"List"})"), std::string("kind: List\nitems: []")}) {
    EXPECT_EQ(read(text), "") << text;
  }
}

TEST_F(ObjectStreamTest, ADumpThatIsCutOffAnywhereIsAnError) {
  const std::vector<std::string> dumps = {list_of(k_node + ", " + k_pod),
                                          k_yaml_list.substr(0, k_yaml_list.size() - 1)};
  for (const auto& whole : dumps) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      EXPECT_THAT(read(whole.substr(0, size)), StartsWith("f:")) << whole.substr(0, size);
    }
  }
}

TEST_F(ObjectStreamTest, NamesThePlaceAndCauseOfAnError) {
  const Rows rows = {
      {" \n", "f: the file is empty"},
      {"{\"items\": [\n" + k_pod + ",\n{\"a", "f:3:4: the JSON is cut off here"},
      {"{\"items\": [\n" + k_pod + "\n" + k_pod + "]}", R"(f:3:1: expected "," or "]", found "{")"},
      {"{\"items\": [\n" + k_pod + ",\n]}", R"(f:3:1: expected a JSON value, found "]")"},
      {list_of("{\n\"é\": tru}"), R"(f:2:9: expected a JSON value, found "}")"},
      {"{\"items\": [],\n\"kind\" \"List\"}", R"(f:2:8: expected ":" after the key, found "\"")"},
      {list_of("\n{}"), "f:2:1: this object has no `kind`; it needs a line such as `kind: Pod`"},
      {list_of('\n' + list_of("")), "f:2:1: a List cannot hold another List"},
      {'[' + k_pod + ']', "f:1:1: expected an object or a List, found a bare array"},
      {R"({"kind":"PodList","metadata":{"continue":"x"},"items":[]})",
       "f:1:1: this is one page of a longer list; ask for it again with no `limit`"},
      {"items:\n- " + k_pod,
       "f:1:1: these items have no `kind: List` above or below them; the file seems to be cut off"},
      {"apiVersion: v1\nkind: List\n", "f:1:1: this List has no `items`; the file seems to be cut off"},
      {k_yaml_list + "---\na: b: c", "f:11:5: unexpected \":\"; check the indentation, or put the value in quotes"},
      {k_yaml_list + "...\na: b",
       "f:11:1: this follows the end of its document; start the next document with a \"---\" line, or correct the "
       "indentation"},
      {list_of('\n' + std::string(201, '[') + std::string(201, ']')),
       "f:2:201: this is deeper than the nesting limit of 200 levels"}};
  for (const auto& [text, message] : rows) {
    EXPECT_EQ(read(text), message) << text;
  }
}

TEST_F(ObjectStreamTest, AcceptsWhatGoAccepts) {
  const auto text = list_of(R"({"apiVersion":"v1","kind":"A","a":["\ud83d",")"
                            "\xFF"
                            R"(",100000000000000000000000]})");
  EXPECT_EQ(read(text, [](const auto& object) { return to_json(object.project({})["a"]); }), R"(["�","�",1e+23])");
}

TEST_F(ObjectStreamTest, KnowsWhereEachObjectStartsFarIntoAFile) {
  const auto large = R"({"apiVersion":"v1","kind":"A","a":"é)" + std::string(300'000, 'x') + "\"}";
  EXPECT_EQ(read(list_of('\n' + large + ',' + large + ",\n\n  " + k_pod), &StreamedObject::where),
            "f:2:1f:2:300040f:4:3");
  EXPECT_EQ(read(k_yaml_list + "---\n" + large + "\n---\n " + k_pod, &StreamedObject::where), "f:3:3f:6:3f:11:1f:13:2");
}

TEST_F(ObjectStreamTest, OnlyALineFeedCountsAsANewLine) {
  for (const std::string ending : {"\r", "\u0085", "\u2028", "\u2029"}) {
    for (const std::size_t size : {0, 4093, 4094, 4095}) {
      const auto comment = '#' + std::string(size, 'x') + ending;
      const auto text = "kind: List\n" + comment + "items:\r\n#" + ending + "- " + k_pod + "\n- " + k_pod;
      EXPECT_EQ(read(text, &StreamedObject::where), "f:3:5f:4:3") << size;
    }
  }
}

TEST_F(ObjectStreamTest, ProjectsThroughArrays) {
  const auto projection = Projection::parse("spec{containers{name} absent whole}");
  EXPECT_EQ(
      read("apiVersion: v1\nkind: Pod\nspec: {containers: [{name: a, image: b}, {}], whole: {a: [1.5, ~, true]}, b: 1}",
           [&](const auto& object) { return to_json(object.project(projection)); }),
      R"({"spec":{"containers":[{"name":"a"},{}],"whole":{"a":[1.5,null,true]}}})");
}

TEST_F(ObjectStreamTest, KeysDifferExactlyWhereProjectionsDo) {
  const auto key_of = [&](const std::string& members) {
    return read(R"({"apiVersion":"v1","kind":"A",)" + members + '}', [](const StreamedObject& object) {
      std::string key;
      object.append_key(Projection::parse("a b"), key);
      return key;
    });
  };
  const std::vector<std::string> different = {
      R"("a":1)",           R"("b":1)",           R"("a":"1")",       R"("a":1.5)",
      R"("a":true)",        R"("a":false)",       R"("a":null)",      R"("c":1)",
      R"("a":[])",          R"("a":{})",          R"("a":["x","y"])", R"("a":["x\"y"])",
      R"("a":[["x"],"y"])", R"("a":[["x","y"]])", R"("a":{"b":1})",   R"("a":{},"b":1)"};
  std::set<std::string> keys;
  for (const auto& members : different) keys.insert(key_of(members));
  EXPECT_EQ(keys.size(), different.size());
  EXPECT_EQ(key_of(R"("a": [1], "c": 1)"), key_of(R"("c":2,"a":[1])"));
}

TEST_F(ObjectStreamTest, ReadsAPipeAndStopsAtTheVisitorsError) {
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  std::thread writer([&] { folder.write("pipe", list_of(k_node + ',' + k_pod)); });
  int visits = 0;
  const auto result = stream_objects(folder.path("pipe"), [&](const StreamedObject& object) -> Result<> {
    ++visits;
    return fail(std::string(object.kind()));
  });
  writer.join();
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, "Node");
  EXPECT_EQ(visits, 1);
}

TEST_F(ObjectStreamTest, ReportsAFileThatCannotBeRead) {
  const auto result = stream_objects(folder.path(), [](const StreamedObject&) { return Result<>(); });
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, folder.path() + ": Is a directory");
}

}  // namespace
}  // namespace podfit
