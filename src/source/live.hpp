#pragma once

#include <functional>
#include <string>

#include "source/api/client.hpp"
#include "source/snapshot_record.hpp"
#include "source/wanted_kinds.hpp"

namespace podfit {

/// Reads a cluster's objects as a snapshot holds them: typed, withheld, and by kind in the server's order.
/// It never asks for a Secret.
class LiveReader {
 public:
  /// Takes each object as one line of JSON.
  using Sink = std::function<Result<>(const std::string&)>;

  /// Asks the server's version, and draws a salt.
  static Result<LiveReader> open(api::Client& client);

  const std::string& salt() const { return m_blank.salt; }

  /// A kind that may not be listed everywhere is listed in the namespaces of `needs`, and in `home`.
  /// `described` is the `kinds` of the settings.
  Result<SnapshotRecord> read(const Needs& needs, const std::string& home, const Value& described,
                              const Sink& sink) const;
  /// Only what lies in the namespaces of `needs`. The rest is recorded as if it were forbidden.
  Result<SnapshotRecord> read_namespaces(const Needs& needs, const Sink& sink) const;

 private:
  LiveReader(api::Client& client, SnapshotRecord blank) : m_client(&client), m_blank(std::move(blank)) {}

  api::Client* m_client;
  SnapshotRecord m_blank;
};

}  // namespace podfit
