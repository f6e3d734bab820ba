#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.hpp"

namespace podfit {

/// A private folder that goes when this does, or at Ctrl-C. It stands for the root of the file system, so that files
/// which are put into it keep their paths relative to each other.
class Scratch {
 public:
  static Result<Scratch> create();
  Scratch(Scratch&& other) noexcept : m_root(std::exchange(other.m_root, {})) {}
  Scratch& operator=(Scratch&& other) noexcept;
  ~Scratch();

  const std::filesystem::path& root() const { return m_root; }
  /// The place in here of a real path.
  std::filesystem::path place_of(const std::filesystem::path& path) const;

  /// Copies files and folders to their places, but for `.git`. Links are followed, so that no later write reaches the
  /// original. What does not exist is left out.
  Result<> copy(std::span<const std::string> paths) const;
  /// Writes the file at the place of `path`.
  Result<> put(const std::filesystem::path& path, std::string_view bytes) const;

 private:
  explicit Scratch(std::filesystem::path root) : m_root(std::move(root)) {}

  std::filesystem::path m_root;
};

}  // namespace podfit
