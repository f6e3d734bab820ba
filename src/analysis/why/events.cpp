#include "analysis/why/events.hpp"

#include <algorithm>

#include "model/withheld.hpp"

namespace podfit::why {
namespace {

/// `spec.containers{app}`.
std::string container_in(std::string_view field_path) {
  const auto open = field_path.find('{');
  if (open == std::string_view::npos || !field_path.ends_with('}')) return {};
  return std::string(field_path.substr(open + 1, field_path.size() - open - 2));
}

}  // namespace

Events::Events(const Cluster& cluster, std::string_view namespace_name) {
  const auto& objects = cluster.objects();
  for (const auto& event :
       namespace_name.empty() ? objects.list_everywhere("Event") : objects.list("Event", namespace_name)) {
    // The core API and events.k8s.io have other names for the same things.
    const auto& subject = event[event["regarding"] ? "regarding" : "involvedObject"];
    auto time = event["metadata"]["creationTimestamp"].text();
    for (const auto& each : {event["eventTime"], event["lastTimestamp"], event["deprecatedLastTimestamp"],
                             event["series"]["lastObservedTime"]})
      time = std::max(time, each.text());
    m_events[{event["metadata"]["namespace"].str(), subject["kind"].str(), subject["name"].str()}].push_back(
        {event["reason"].str(), event[event["note"] ? "note" : "message"].str(),
         container_in(subject["fieldPath"].text()), subject["uid"].str(), std::string(time)});
  }
}

std::vector<Event> Events::about(const Value& object) const {
  const auto& metadata = object["metadata"];
  const auto* all = find_in(m_events, {metadata["namespace"].str(), object["kind"].str(), metadata["name"].str()});
  auto events = all != nullptr ? *all : std::vector<Event>();
  std::erase_if(events, [&](const Event& each) {
    return metadata["uid"] && !each.uid.empty() && each.uid != metadata["uid"].text();
  });
  // Their names end in the time of their first occurrence, which settles a tie within one second.
  std::ranges::reverse(events);
  std::ranges::stable_sort(events, std::greater(), &Event::time);
  for (auto& event : events) event.message = scrubbed(event.message, object);
  return events;
}

}  // namespace podfit::why
