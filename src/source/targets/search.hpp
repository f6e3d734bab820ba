#pragma once

#include "source/targets/declared.hpp"

namespace podfit::targets {

/// Finds the targets under paths, for one query.
class Search {
 public:
  Search(const TargetQuery& query, const Listing& listing);

  /// Those of paths that the user named. What the settings list among them is taken with its settings.
  Result<std::vector<Candidate>> under(std::span<const std::string> paths);
  Result<std::vector<Candidate>> under(const Listed& listed);

  /// The files that walks came upon, that are no Kubernetes objects, and that no target reads.
  std::int64_t skipped_files() const { return std::ssize(m_skipped); }

 private:
  class Pass;

  const TargetQuery& m_query;
  std::span<const Listed> m_listed;
  std::span<const std::string> m_excluded;
  Checkout m_checkout;
  std::set<std::string> m_skipped;
};

}  // namespace podfit::targets
