#pragma once

#include <map>

#include "report/report.hpp"

namespace podfit {

/// A place as the host of a pull request names it.
struct Place {
  std::string path;
  Position begin = {};
  Position end = {};        ///< Just past its last character.
  bool is_on_disk = false;  ///< And not a stand-in.
  std::string remark = {};  ///< Printable.
};

/// A finding, made ready for a host that pins it to a line.
struct Annotation {
  const Finding* finding;
  /// Never none. The first is where it is pinned, in a file on disk if it has any such place.
  std::vector<Place> places;
  /// The same while the finding is, wherever its lines move and whatever its figures and severity. No two are equal.
  std::string fingerprint;

  /// Its message on one printable line, after its target if the run has several.
  std::string headline;
  /// The headline, and the explanation with no excerpt and no diff. Its lines are printable.
  std::string prose() const;
};

/// Asks the repository about each file once.
class Paths {
 public:
  explicit Paths(const Repository& repository) : m_repository(repository) {}
  /// As `Repository::path_of`.
  const std::string& of(const std::string& name);

 private:
  const Repository& m_repository;
  std::map<std::string, std::string> m_known;
};

/// One for each finding, in their order.
std::vector<Annotation> annotations_of(const CheckResult& result, const Repository& repository);

}  // namespace podfit
