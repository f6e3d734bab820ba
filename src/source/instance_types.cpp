#include "source/instance_types.hpp"

#include "autoscaler/instance_types.hpp"
#include "source/settings_file.hpp"

namespace podfit {

Result<Value> read_instance_types(const std::string& path) {
  return path.empty() ? Value() : read_settings_file(path).and_then(autoscaler::instance_types_object);
}

Result<> settle_instance_types(const Value& given, Cluster& cluster) {
  if (given) {
    cluster.put_object(given);
    return {};
  }
  for (const auto& embedded : cluster.objects().list_everywhere(autoscaler::k_instance_types_kind)) {
    const auto checked = autoscaler::instance_types_object(embedded);
    // A snapshot's objects have no place to point at.
    if (!checked) {
      const auto& message = checked.error().message;
      return fail("the snapshot's InstanceTypes object" + message.substr(std::min(message.find(": "), message.size())));
    }
    cluster.put_object(*checked);
  }
  return {};
}

}  // namespace podfit
