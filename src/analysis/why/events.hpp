#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/cluster.hpp"

namespace podfit::why {

struct Event {
  std::string reason;
  std::string message;    ///< Scrubbed of values that may be secret.
  std::string container;  ///< Empty if it is about the whole object.
  std::string uid;
  std::string time;
};

/// The cluster's Events, by the object that each is about.
class Events {
 public:
  /// An empty namespace stands for all.
  Events(const Cluster& cluster, std::string_view namespace_name);

  /// The latest first. Those of an earlier object with the same name are left out.
  std::vector<Event> about(const Value& object) const;

 private:
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<Event>> m_events;
};

}  // namespace podfit::why
