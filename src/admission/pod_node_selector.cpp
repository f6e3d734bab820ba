#include "admission/plugin.hpp"
#include "base/text.hpp"

namespace podfit::admission {

void add_namespace_node_selector(Request& request) {
  constexpr auto k_annotation = "scheduler.alpha.kubernetes.io/node-selector";
  const auto written = request.namespace_object()["metadata"]["annotations"][k_annotation];
  if (written.empty()) return;
  const auto actor = "Namespace " + request.namespace_name;
  for (const auto entry : split(written.text(), ',')) {
    const auto sides = split(entry, '=');
    if (sides.size() != 2) {
      request.refusals.push_back({"PodNodeSelector",
                                  "invalid selector: [" + std::string(entry) + ']',
                                  false,
                                  {{written, "each entry must be key=value"}}});
      return;
    }
    const auto key = trim(sides[0]);
    const auto value =
        Value::string(trim(sides[1])).with_origin({Origin::Kind::Admission, actor, k_annotation, written});
    const auto own = request.spec()["nodeSelector"][key];
    if (!own) {
      request.object = request.object.with({"spec", "nodeSelector", key}, value);
    } else if (own != value) {
      auto& refusal =
          request.forbid("PodNodeSelector", "pod node label selector conflicts with its namespace node label selector");
      refusal.culprits = {{own, actor + " selects " + written.str()}, {written, "the namespace's selector"}};
      return;
    }
  }
}

}  // namespace podfit::admission
