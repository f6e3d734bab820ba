#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace podfit {

/// What podfit knows of how a cluster was read. It is all empty for kubectl's output and for hand-written files.
struct Coverage {
  using Names = std::set<std::string, std::less<>>;

  std::string context;
  std::string server_version;            ///< `v1.34.3`.
  std::optional<std::int64_t> taken_at;  ///< Of the oldest snapshot, in seconds since 1970. None if it is read live.
  bool withholds = false;                ///< Values that may be secret are digests; see `model/withheld.hpp`.
  /// The qualified kinds that could not be listed everywhere, each with the namespaces in which it could.
  /// For Namespace, those are the ones that could be read singly.
  std::map<std::string, Names, std::less<>> forbidden;

  /// Whether objects of this kind are unknown in the namespace. With no namespace: whether they are anywhere.
  bool hides(std::string_view kind, std::string_view namespace_name = {}) const {
    const auto found = forbidden.find(kind);
    return found != forbidden.end() && !found->second.contains(namespace_name);
  }
};

}  // namespace podfit
