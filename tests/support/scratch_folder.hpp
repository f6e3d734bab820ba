#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace podfit {

/// A new temporary folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder() : m_path((std::filesystem::temp_directory_path() / "podfit-XXXXXX").string()) {
    if (mkdtemp(m_path.data()) == nullptr) throw std::system_error(errno, std::generic_category(), m_path);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return m_path; }
  std::string path(std::string_view name) const { return (m_path + '/').append(name); }

  /// Creates or replaces a file, and the folders above it. Returns its path.
  std::string write(std::string_view name, std::string_view bytes) const {
    const std::filesystem::path file = path(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file.string();
  }

  /// `text` with this folder left out of every path in it.
  std::string relative(std::string text) const {
    const auto prefix = m_path + '/';
    for (auto at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at))
      text.erase(at, prefix.size());
    return text;
  }

 private:
  std::string m_path;
};

}  // namespace podfit
