#include "source/manifests.hpp"

#include <gtest/gtest.h>

#include "document/json.hpp"
#include "source/settings_file.hpp"
#include "support/scratch_folder.hpp"

namespace podfit {
namespace {

using Rows = std::initializer_list<std::pair<std::string, std::string>>;

std::string pod(const std::string& name) { return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\n"; }

class ManifestsTest : public testing::Test {
 protected:
  /// Each object as `apiVersion kind name;`, or the error.
  std::string read(std::vector<std::string> paths) const {
    for (auto& path : paths) path = folder.path(path);
    const auto manifests = read_manifests(paths);
    if (!manifests) return folder.relative(manifests.error().message);
    std::string text;
    for (const auto& object : manifests->objects) {
      text += object["apiVersion"].str() + ' ' + object["kind"].str() + ' ' + object["metadata"]["name"].str() + ';';
    }
    return text;
  }

  void expect_rows(Rows rows) const {
    for (const auto& [text, expected] : rows) {
      folder.write("f", text);
      EXPECT_EQ(read({"f"}), expected) << text;
    }
  }

  ScratchFolder folder;
};

TEST_F(ManifestsTest, WalksAFolderInOrderAndReadsOnlyManifests) {
  folder.write("d/b.yml", pod("3"));
  folder.write("d/a.yaml", pod("2"));
  folder.write("d/a/z.json", R"({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "1"}})");
  folder.write("d/README.md", "text");
  folder.write("d/.github/ci.yaml", "on: push");
  EXPECT_EQ(read({"d"}), "v1 Pod 1;v1 Pod 2;v1 Pod 3;");
}

TEST_F(ManifestsTest, ReadsAFileOnceHoweverItIsReached) {
  folder.write("d/a.yaml", pod("a"));
  folder.write("outside", pod("b"));
  std::filesystem::create_symlink("a.yaml", folder.path("d/again.yaml"));
  std::filesystem::create_symlink("../outside", folder.path("d/b.yaml"));
  std::filesystem::create_directory_symlink(".", folder.path("d/loop"));
  EXPECT_EQ(read({"d", "d/../d/a.yaml", "d"}), "v1 Pod a;v1 Pod b;");
}

TEST_F(ManifestsTest, FlattensLists) {
  expect_rows({
      {"kind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n---\n" + pod("b"),
       "v1 Pod a;v1 Pod b;"},
      {"apiVersion: batch/v1\nkind: JobList\nitems: [{metadata: {name: a}}]", "batch/v1 Job a;"},
      {"apiVersion: a/v1\nkind: Own\nitems: [{metadata: {name: a}}]", "a/v1 Own a;"},
      {"kind: List\nitems:\n---\n" + pod("b"), "v1 Pod b;"},
  });
}

TEST_F(ManifestsTest, RefusesWhatIsNotAnObject) {
  expect_rows({
      {"# nothing\n", "f: found no objects"},
      {"{}", "f:1:1: this object has no `kind`; it needs a line such as `kind: Pod`"},
      {pod("a") + "---\nkind: Pod", "f:5:1: this object has no `apiVersion`; it needs a line such as `apiVersion: v1`"},
      {"kind: 1", "f:1:1: `kind` must be text, as in a line such as `kind: Pod`"},
      {"- a", "f:1:1: expected an object with `apiVersion` and `kind`, found a list"},
      {"hello", "f:1:1: expected an object with `apiVersion` and `kind`, found a single value"},
      {"kind: List\nitems: 1", "f:1:1: `items` must be a list"},
      {"kind: List\nitems:\n- {apiVersion: v1, kind: List, items: []}", "f:3:3: a List cannot hold another List"},
      {"apiVersion: v1\nkind: List\nitems: [{}]",
       "f:3:9: this object has no `kind`; it needs a line such as `kind: Pod`"},
  });
}

TEST_F(ManifestsTest, NamesAPathThatHoldsNothing) {
  folder.write("d/README.md", "text");
  EXPECT_EQ(read({"d"}), "d: found no .yaml, .yml or .json file");
  EXPECT_EQ(read({"absent"}), "absent: No such file or directory");
  std::filesystem::create_symlink("self.yaml", folder.path("d/self.yaml"));
  EXPECT_EQ(read({"d"}), "d/self.yaml: Too many levels of symbolic links");
}

TEST_F(ManifestsTest, SaysHowToRenderKustomizeAndHelmInput) {
  folder.write("k/kustomization.yaml", "resources: [a.yaml]");
  folder.write("c/Chart.yaml", "apiVersion: v2\nname: c");
  folder.write("flux/kustomization.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec: {}");
  EXPECT_EQ(read({"k/kustomization.yaml"}),
            "k/kustomization.yaml:1:1: this is not a manifest; name the folder of its kustomization instead");
  EXPECT_EQ(
      read({"c/Chart.yaml"}),
      "c/Chart.yaml:1:1: this is not a manifest; name the folder of its chart instead, and give values with --values");
  EXPECT_EQ(read({"flux"}), "kustomize.toolkit.fluxcd.io/v1 Kustomization ;");
}

TEST_F(ManifestsTest, KeepsTheFilesThatSpansAndFindingsPointInto) {
  const std::vector paths = {folder.write("f", "\xEF\xBB\xBF" + pod("a") + "kind: Job\n")};
  const auto manifests = read_manifests(paths).value();
  EXPECT_EQ(folder.relative(to_string(manifests.objects.at(0)["metadata"]["name"].span())), "f:3:12");
  EXPECT_EQ(folder.relative(to_string(manifests.findings.at(0).labels.at(0).span)), "f:4:1");
}

TEST_F(ManifestsTest, ASettingsFileIsExactlyOneDocument) {
  for (const auto& [text, expected] :
       Rows{{"---\n- a: 1", "f:2:1 [{\"a\":1}]"},
            {"{\"a\": 1}", "f:1:1 {\"a\":1}"},
            {"# nothing", "f: the file is empty"},
            {"a: 1\n---\nb: 2", "f:3:1: expected one document, found a second"},
            {"a: 1\na: 2", "f:2:1: this key is given twice; remove one of them, or join their contents"}}) {
    const auto value = read_settings_file(folder.write("f", text));
    EXPECT_EQ(folder.relative(value ? to_string(value->span()) + ' ' + to_json(*value) : value.error().message),
              expected);
  }
}

}  // namespace
}  // namespace podfit
