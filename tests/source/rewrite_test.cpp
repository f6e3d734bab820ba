#include "source/rewrite.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <iterator>

#include "source/input_file.hpp"
#include "support/scratch_folder.hpp"

namespace podfit {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::StartsWith;

/// Without the user's own settings.
bool git(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t index = 0; index < arguments.size(); ++index) pointers[index] = arguments[index].data();
  std::string no_settings = "GIT_CONFIG_NOSYSTEM=1";
  const std::array<char*, 2> environment = {no_settings.data(), nullptr};
  pid_t child = 0;
  int status = 1;
  return posix_spawnp(&child, "git", nullptr, nullptr, pointers.data(), environment.data()) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

/// Works in a folder below the top of a repository.
class RewriteTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!git({"init", "--quiet", m_folder.path()})) GTEST_SKIP() << "git is not installed";
    fs::create_directory(m_folder.path("below"));
    fs::current_path(m_folder.path("below"));
  }
  void TearDown() override { fs::current_path(m_start); }

  std::string write(const std::string& name, std::string_view bytes) const {
    return m_folder.write("below/" + name, bytes);
  }

  static Result<Rewrite> rewrite(const std::string& path, std::string_view text) {
    return prepare_rewrite(*read_source_file(path).value(), text);
  }

  /// The file's bytes once git has applied the diff.
  std::string patched(const std::string& path, std::string_view text) const {
    const auto change = rewrite(path, text).value();
    EXPECT_EQ(change.path, path);
    EXPECT_TRUE(git({"apply", "--whitespace=nowarn", m_folder.write("fix.patch", change.diff)})) << change.diff;
    std::ifstream file(path, std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(file), {});
    EXPECT_EQ(bytes, change.after);
    return bytes;
  }

 private:
  ScratchFolder m_folder;
  fs::path m_start = fs::current_path();
};

TEST_F(RewriteTest, GitTakesAnyLineEndingAndByteOrderMark) {
  EXPECT_EQ(patched(write("a.yaml", "a: 1\r\nb: 2\r\n"), "a: 1\r\nb: 3\r\n"), "a: 1\r\nb: 3\r\n");
  EXPECT_EQ(patched(write("a.yaml", "a: 1"), "a: 1\nb: 2"), "a: 1\nb: 2");
  EXPECT_EQ(patched(write("a.yaml", "\xEF\xBB\xBFk: 1\n"), "k: 2\n"), "\xEF\xBB\xBFk: 2\n");
}

TEST_F(RewriteTest, GitTakesUtf16) {
  EXPECT_EQ(patched(write("a.yaml", "\xFF\xFEk\0\n\0x\0\n\0"s), "k\né😀\n"),
            "\xFF\xFEk\0\n\0\xE9\0\x3D\xD8\0\xDE\n\0"s);
  EXPECT_EQ(patched(write("a.yaml", "\xFE\xFF\0k\0\n\0x\0\n"s), "k\n€\n"), "\xFE\xFF\0k\0\n\x20\xAC\0\n"s);
}

TEST_F(RewriteTest, GitTakesAnyName) {
  for (const std::string name : {"my app/a b.yaml", "./c.yaml", "d/../e.yaml", "é \"q\".yaml", "tab\t.yaml"}) {
    write(name, "a: 1\n");
    EXPECT_EQ(patched(name, "a: 2\n"), "a: 2\n") << name;
  }
}

TEST_F(RewriteTest, TheDiffNamesTheTargetFromTheWorkingDirectory) {
  const auto path = write("base/a.yaml", "a: 1\n");
  fs::create_symlink("base/a.yaml", "link.yaml");
  for (const auto& name : {path, "./base/a.yaml"s, "link.yaml"s}) {
    EXPECT_EQ(rewrite(name, "a: 2\n")->diff, "--- a/base/a.yaml\n+++ b/base/a.yaml\n@@ -1 +1 @@\n-a: 1\n+a: 2\n");
  }
  EXPECT_EQ(patched("link.yaml", "a: 2\n"), "a: 2\n");
  EXPECT_EQ(rewrite(path, "a: 2\n")->diff, "");
}

TEST_F(RewriteTest, RefusesAFileThatChangedOrWouldLoseBytes) {
  write("a.yaml", "a: 1 # caf\xE9\n");
  EXPECT_THAT(rewrite("a.yaml", "a: 2\n").error().message, StartsWith("a.yaml: has bytes that are not valid text"));
  EXPECT_THAT(prepare_rewrite(SourceFile("a.yaml", "a: 0\n"), "a: 2\n").error().message,
              StartsWith("a.yaml: changed while podfit was running"));
  EXPECT_EQ(prepare_rewrite(SourceFile("b.yaml", "a: 1\n"), "a: 2\n").error().message,
            "b.yaml: No such file or directory");
}

TEST_F(RewriteTest, StandardInputHasADiffAndNoPath) {
  const auto change = prepare_rewrite(SourceFile("<stdin>", "a: 1\n"), "a: 2\n").value();
  EXPECT_EQ(change.path, "");
  EXPECT_EQ(change.diff, "--- a/<stdin>\n+++ b/<stdin>\n@@ -1 +1 @@\n-a: 1\n+a: 2\n");
}

}  // namespace
}  // namespace podfit
