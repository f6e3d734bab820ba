#include <algorithm>

#include "admission/plugin.hpp"
#include "model/tolerations.hpp"

namespace podfit::admission {

void add_default_toleration_seconds(Request& request) {
  const auto for_five_minutes = [](std::string_view key) {
    return added_by("DefaultTolerationSeconds admission",
                    exists_toleration(key, "NoExecute").with("tolerationSeconds", Value::integer(300)));
  };
  static const std::vector k_defaults = {for_five_minutes("node.kubernetes.io/not-ready"),
                                         for_five_minutes("node.kubernetes.io/unreachable")};
  for (const auto& added : k_defaults) {
    const auto speaks_of_it = [&](const Value& each) {
      return (each["key"].empty() || each["key"] == added["key"]) &&
             (each["effect"].empty() || each["effect"] == added["effect"]);
    };
    const auto& tolerations = request.spec()["tolerations"];
    if (std::ranges::none_of(tolerations.items(), speaks_of_it))
      request.set_spec("tolerations", tolerations.appended(added));
  }
}

}  // namespace podfit::admission
