#include "source/file_writer.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <iterator>

#include "support/scratch_folder.hpp"

namespace podfit {
namespace {

namespace fs = std::filesystem;

std::string bytes_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::ptrdiff_t files_in(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(FileWriter, KeepsTheMode) {
  const ScratchFolder folder;
  const auto path = folder.write("a.yaml", "old");
  fs::permissions(path, fs::perms{0750});
  ASSERT_TRUE(write_file(path, "new", "old"));
  EXPECT_EQ(bytes_of(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0750});
  EXPECT_EQ(files_in(folder), 1);
}

TEST(FileWriter, FollowsASymbolicLinkEvenToAFileThatIsNotThereYet) {
  const ScratchFolder folder;
  const auto link = folder.path("link.yaml");
  fs::create_symlink("target.yaml", link);
  for (const auto* content : {"first", "second"}) {
    ASSERT_TRUE(write_file(link, content));
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(bytes_of(folder.path("target.yaml")), content);
  }
}

TEST(FileWriter, LeavesAFileThatChangedMeanwhile) {
  const ScratchFolder folder;
  const auto path = folder.write("a.yaml", "theirs");
  const auto result = write_file(path, "ours", "old");
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, path + ": changed while podfit was running, so it was left as it is");
  EXPECT_EQ(bytes_of(path), "theirs");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(FileWriter, AFailedWriteLeavesTheOriginalWhole) {
  const ScratchFolder folder;
  const auto path = folder.write("a.yaml", "old");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  ASSERT_NE(std::signal(SIGXFSZ, SIG_IGN), SIG_ERR);
  const rlimit small{16, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const auto result = write_file(path, std::string(100, 'x'), "old");
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, path + ": cannot write: File too large");
  EXPECT_EQ(bytes_of(path), "old");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(FileWriter, SaysThatTheFolderIsMissing) {
  const ScratchFolder folder;
  const auto result = write_file(folder.path("no/a.yaml"), "new");
  ASSERT_FALSE(result);
  EXPECT_EQ(folder.relative(result.error().message), "no/a.yaml: cannot write: No such file or directory");
}

}  // namespace
}  // namespace podfit
