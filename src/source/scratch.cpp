#include "source/scratch.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <vector>

#include "source/signals.hpp"

namespace podfit {
namespace {

namespace fs = std::filesystem;

/// `above` holds the real folders that are being copied, so that a link back to one of them ends the walk.
Result<> copy_tree(const fs::path& from, const fs::path& to, std::vector<fs::path>& above) {
  std::error_code error;
  if (fs::is_regular_file(from, error)) {
    fs::create_directories(to.parent_path(), error);
    if (!error) fs::copy_file(from, to, fs::copy_options::skip_existing, error);
    if (!error) fs::permissions(to, fs::perms::owner_write, fs::perm_options::add, error);
    return error ? Result<>(fail(from.string() + ": " + error.message())) : Result<>();
  }
  const auto real = fs::canonical(from, error);
  if (error || !fs::is_directory(real, error) || std::ranges::count(above, real) > 0) return {};
  fs::create_directories(to, error);
  above.push_back(real);
  for (fs::directory_iterator at(from, error), end; !error && at != end; at.increment(error)) {
    const auto name = at->path().filename();
    if (auto copied = name == ".git" ? Result<>() : copy_tree(at->path(), to / name, above); !copied) return copied;
  }
  above.pop_back();
  return error ? Result<>(fail(from.string() + ": " + error.message())) : Result<>();
}

Result<fs::path> new_folder_in(const fs::path& parent) {
  auto pattern = (parent / "podfit-XXXXXX").string();
  if (::mkdtemp(pattern.data()) != nullptr) return pattern;
  return fail("cannot make a temporary folder: " + std::generic_category().message(errno));
}

/// The folder that holds all the others, so that a signal has only one to remove. It goes at the program's end.
class ScratchHome {
 public:
  ScratchHome() = default;
  ScratchHome(const ScratchHome&) = delete;
  ScratchHome& operator=(const ScratchHome&) = delete;
  ~ScratchHome() {
    std::error_code ignored;
    if (!m_path.empty()) fs::remove_all(m_path, ignored);
    remove_at_signal(nullptr);
  }

  Result<fs::path> path() {
    const std::scoped_lock lock(m_mutex);
    if (!m_path.empty()) return m_path;
    std::error_code error;
    auto parent = fs::temp_directory_path(error);
    if (!error) parent = fs::canonical(parent, error);
    if (error) return fail("cannot make a temporary folder: " + error.message());
    const HeldSignals held;
    auto made = new_folder_in(parent);
    if (made) remove_at_signal((m_path = *made).c_str());
    return made;
  }

 private:
  std::mutex m_mutex;
  fs::path m_path;
};

}  // namespace

Result<Scratch> Scratch::create() {
  static ScratchHome home;
  return home.path().and_then(new_folder_in).map([](fs::path root) { return Scratch(std::move(root)); });
}

Scratch& Scratch::operator=(Scratch&& other) noexcept {
  m_root.swap(other.m_root);
  return *this;
}

Scratch::~Scratch() {
  std::error_code ignored;
  if (!m_root.empty()) fs::remove_all(m_root, ignored);
}

fs::path Scratch::place_of(const fs::path& path) const {
  std::error_code ignored;
  return m_root / fs::absolute(path, ignored).lexically_normal().relative_path();
}

Result<> Scratch::copy(std::span<const std::string> paths) const {
  std::vector<fs::path> above = {m_root.parent_path()};
  for (const auto& path : paths) {
    if (auto copied = copy_tree(path, place_of(path), above); !copied) return copied;
  }
  return {};
}

Result<> Scratch::put(const fs::path& path, std::string_view bytes) const {
  const auto place = place_of(path);
  std::error_code ignored;
  fs::create_directories(place.parent_path(), ignored);
  std::ofstream file(place, std::ios::binary);
  file << bytes << std::flush;
  return file ? Result<>() : fail(place.string() + ": " + std::generic_category().message(errno));
}

}  // namespace podfit
