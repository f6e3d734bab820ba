#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "source/object_stream.hpp"

namespace podfit {

/// Looks for slips in the objects of one snapshot file.
class Proofreader {
 public:
  explicit Proofreader(std::string path) : m_path(std::move(path)) {}

  /// A sure slip is an error. Any other unknown field is added to `findings`, once for each kind.
  Result<> check(const StreamedObject& object, std::vector<Finding>& findings);

 private:
  /// The place of the field itself if the file can be read again, and else that of its object.
  std::string place_of(const StreamedObject& object, const std::string& slip) const;

  std::string m_path;
  std::map<std::string, std::size_t, std::less<>> m_counts;
  std::set<std::string> m_said;
};

}  // namespace podfit
