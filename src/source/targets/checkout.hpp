#pragma once

#include <map>
#include <optional>

#include "base/result.hpp"
#include "source/manifests.hpp"
#include "source/targets/find.hpp"
#include "source/targets/tree.hpp"

namespace podfit::targets {

/// Host and path, alike for the https, ssh and scp spellings.
std::string normal_url(std::string_view url);

/// `path` from `folder`, or from `root` if it starts with a slash. It is an error if it leads out of `root`.
Result<fs::path> resolve_within(const fs::path& root, const fs::path& folder, std::string_view path);

/// Tells which of the repositories that declarations name is the one at hand. `from` is always the folder that a
/// declaration was found in.
class Checkout {
 public:
  explicit Checkout(const TargetQuery& query) : m_query(query) {}

  /// Keeps a source as evidence for `root_of`.
  void note(const fs::path& from, std::string_view url, std::string_view path);
  /// Where `path` starts, if `url` is this checkout; otherwise why it is not. An empty `url` is any repository.
  Result<fs::path> root_of(const fs::path& from, std::string_view url, std::string_view path);
  /// Whether `url` is one of its remotes, so that a path which it lacks is a mistake.
  bool is_remote(const fs::path& from, std::string_view url);

  /// The objects of a kind in the checkout's files, as they are written, those nearest to `from` first.
  struct Written {
    Value object;
    std::shared_ptr<const SourceFile> file;
    std::size_t nearness = 0;
  };
  std::vector<Written> objects_of_kind(const fs::path& from, const std::string& kind);

 private:
  /// The top of the work tree. Without Git there are several guesses, outermost first.
  std::vector<fs::path> roots(const fs::path& from) const;
  std::optional<fs::path> root_with(const fs::path& from, std::string_view path) const;
  const std::vector<std::string>& remotes(const fs::path& from);

  const TargetQuery& m_query;
  std::map<fs::path, std::vector<std::string>> m_remotes;
  std::map<std::string, std::map<std::string, int>> m_evidence;  ///< By URL and path: how well the checkout fits.
  std::map<std::pair<fs::path, std::string>, std::vector<Written>> m_written;
};

}  // namespace podfit::targets
