#include "source/git.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "source/paths.hpp"
#include "source/process.hpp"

namespace podfit {
namespace {

/// No renderer is given a larger file, and this much is asked of git at one time.
constexpr std::int64_t k_largest_batch = std::int64_t{64} << 20;

Result<std::string> git(const fs::path& folder, std::vector<std::string> arguments, std::string input = {}) {
  const auto verb = arguments.front();
  arguments.insert(arguments.begin(), {"git", "-c", "core.fsmonitor=false"});
  auto outcome = run_command({.arguments = std::move(arguments),
                              // The index is not refreshed, and a partial clone does not fetch.
                              .environment = {{"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_NO_LAZY_FETCH", "1"}},
                              .directory = folder.string(),
                              .input = std::move(input),
                              .most_output = 4 * static_cast<std::size_t>(k_largest_batch)});
  if (outcome.succeeded()) return std::move(outcome.output);
  const auto said = trim(outcome.errors);
  return fail(said.empty() ? fmt::format("git {} {}", verb, outcome.cause) : fmt::format("git {}: {}", verb, said));
}

std::vector<std::string_view> entries_of(std::string_view listing) {
  auto entries = split(listing, '\0');
  std::erase(entries, std::string_view());
  return entries;
}

struct Blob {
  std::string_view mode;
  std::string_view id;
  std::int64_t size;
  fs::path path;
};

/// `<mode> <type> <id> <size>\t<path>`. A tree can be made by hand, so a path that leaves it is left out.
std::vector<Blob> blobs_in(std::string_view listing) {
  std::vector<Blob> blobs;
  for (const auto entry : entries_of(listing)) {
    const auto tab = entry.find('\t');
    auto words = split(entry.substr(0, tab), ' ');
    std::erase(words, std::string_view());
    const fs::path path(entry.substr(tab + 1));
    const auto escapes = [](const fs::path& part) { return part == ".." || part == ".git"; };
    if (words.size() != 4 || path.is_absolute() || std::any_of(path.begin(), path.end(), escapes)) continue;
    blobs.push_back({words[0], words[2], parse_integer(words[3]).value_or(0), path});
  }
  return blobs;
}

/// Never through another link, which could lead out of the scratch folder.
void link(const fs::path& to, const fs::path& place, bool makes_parents) {
  std::error_code ignored;
  if (fs::weakly_canonical(place.parent_path(), ignored) != place.parent_path()) return;
  if (makes_parents) fs::create_directories(place.parent_path(), ignored);
  fs::create_symlink(to, place, ignored);
}

/// Where it is written and where it leads, and where each link in it leads.
std::vector<fs::path> places_of(const std::string& input) {
  std::error_code error;
  auto written = fs::absolute(input, error).lexically_normal();
  if (!written.has_filename()) written = written.parent_path();
  std::vector<fs::path> places = {written, fs::weakly_canonical(written, error)};
  for (fs::recursive_directory_iterator at(written, error), end; !error && at != end; at.increment(error)) {
    std::error_code dangles;
    if (at->path().filename() == ".git") at.disable_recursion_pending();
    if (at->is_symlink(dangles)) places.push_back(fs::canonical(at->path(), dangles));
  }
  std::erase(places, fs::path());
  return places;
}

}  // namespace

Result<Commit> Commit::find(const std::string& ref) {
  const auto top = git({}, {"rev-parse", "--show-toplevel"});
  if (!top) return fail(top.error());
  const auto id = git({}, {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
  if (!id) return fail(fmt::format("git knows no commit {}; a shallow clone may have to fetch it first", quote(ref)));
  return Commit(top->substr(0, top->rfind('\n')), std::string(trim(*id)));
}

Result<std::vector<fs::path>> Commit::changed_files() const {
  std::vector<fs::path> changed;
  for (const auto& listing :
       {git(m_top, {"diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-relative", m_id, "--"}),
        git(m_top, {"ls-files", "-z", "--others", "--exclude-standard"})}) {
    if (!listing) return fail(listing.error());
    for (const auto name : entries_of(*listing)) changed.push_back(m_top / name);
  }
  return changed;
}

Result<> Commit::export_to(const Scratch& scratch) const {
  const auto listing = git(m_top, {"ls-tree", "-r", "-l", "-z", m_id});
  if (!listing) return fail(listing.error());
  auto blobs = blobs_in(*listing);
  std::vector<std::pair<fs::path, fs::path>> links;
  std::erase_if(blobs, [&](const Blob& blob) {
    if (blob.mode == "160000") links.emplace_back(m_top / blob.path, blob.path);
    return blob.mode == "160000" || blob.size > k_largest_batch;
  });
  for (std::span rest(blobs); !rest.empty();) {
    std::string ids;
    std::size_t count = 0;
    for (std::int64_t size = 0; count < rest.size() && size < k_largest_batch; size += rest[count++].size + 100)
      ids.append(rest[count].id).append("\n");
    const auto batch = git(m_top, {"cat-file", "--batch"}, ids);
    if (!batch) return fail(batch.error());
    std::string_view text = *batch;
    for (const auto& blob : rest.first(count)) {
      const auto start = text.find('\n') + 1;
      const auto size = static_cast<std::size_t>(blob.size);
      if (text.substr(0, start).ends_with(" missing\n") || start + size >= text.size())
        return fail(
            fmt::format("git does not have {} of {}; a partial clone must fetch it first", blob.path.string(), m_id));
      const auto content = text.substr(start, size);
      if (blob.mode == "120000") {
        links.emplace_back(content, blob.path);
      } else if (auto written = scratch.put(m_top / blob.path, content); !written) {
        return written;
      }
      text.remove_prefix(start + size + 1);
    }
    rest = rest.subspan(count);
  }
  // Links come last, so that no file is written through one.
  for (const auto& [to, path] : links) link(to, scratch.place_of(m_top / path), true);
  const auto ignored = git(m_top, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  if (!ignored) return fail(ignored.error());
  for (auto name : entries_of(*ignored)) {
    if (name.ends_with('/')) name.remove_suffix(1);
    link(m_top / name, scratch.place_of(m_top / name), false);
  }
  return {};
}

bool any_has_changed(const std::vector<std::string>& inputs, const std::vector<fs::path>& changed) {
  return std::ranges::any_of(inputs, [&](const std::string& input) {
    // A submodule is listed as one file, above the inputs that are in it.
    return input == "-" || std::ranges::any_of(places_of(input), [&](const fs::path& place) {
             return std::ranges::any_of(
                 changed, [&](const fs::path& file) { return is_within(file, place) || is_within(place, file); });
           });
  });
}

}  // namespace podfit
