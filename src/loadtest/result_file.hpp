#pragma once

#include "usage/load_test.hpp"

namespace podfit::loadtest {

/// Where a result will be saved. It replaces nothing but an earlier result.
class ResultFile {
 public:
  /// It changes nothing, and fails if saving would.
  static Result<ResultFile> reserve(const std::string& path);
  Result<> save(const usage::LoadTest& test) const;

 private:
  ResultFile(std::string path, std::string earlier) : m_path(std::move(path)), m_earlier(std::move(earlier)) {}

  std::string m_path;
  std::string m_earlier;
};

/// Whether a file could be written there now.
Result<> check_writable(const std::string& path);

}  // namespace podfit::loadtest
