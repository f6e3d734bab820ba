#include "admission/plugin.hpp"
#include "model/tolerations.hpp"

namespace podfit::admission {

void add_extended_resource_tolerations(Request& request) {
  for (const auto& [resource, quantity] : container_total(request.spec(), "requests")) {
    if (!is_extended_resource(resource)) continue;
    const auto added = added_by("ExtendedResourceToleration admission", exists_toleration(resource, "NoSchedule"));
    request.set_spec("tolerations", with_toleration(request.spec()["tolerations"], added));
  }
}

}  // namespace podfit::admission
