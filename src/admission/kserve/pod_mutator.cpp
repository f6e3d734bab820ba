#include "admission/kserve/inheritance.hpp"
#include "admission/kserve/storage.hpp"
#include "admission/kserve/webhook.hpp"
#include "base/text.hpp"

namespace podfit::admission {
namespace {

using namespace serving;

Value with_accelerator(const Value& spec, const Value& annotations) {
  const auto& accelerator = annotations["serving.kserve.io/gke-accelerator"];
  for (const auto& container : spec["containers"].items()) {
    if (accelerator && container["resources"]["limits"]["nvidia.com/gpu"])
      return spec.with({"nodeSelector", "cloud.google.com/gke-accelerator"}, given_by("KServe", accelerator));
  }
  return spec;
}

Value with_agent(const Value& spec, const Value& annotations, const KServeConfig& config) {
  const auto& containers = spec["containers"];
  for (const auto key : {k_logger_annotation, k_batcher_annotation, k_puller_annotation}) {
    if (!annotations[key] || item_named(containers, "agent")) continue;
    const auto settings = config.section("agent");
    const auto agent =
        Value::object(
            {{"name", Value::string("agent")}, {"image", settings["image"]}, {"resources", resources_from(settings)}})
            .with("securityContext", containers.at(0)["securityContext"]);
    return spec.with("containers", containers.appended(given_by("KServe", agent, annotations[key].span())));
  }
  return spec;
}

}  // namespace

void mutate_kserve_pod(Request& request) {
  const auto metadata = request.object["metadata"];
  if (request.old || !metadata["labels"][k_service_label] || kind_of(request.object) != "Pod" ||
      request.namespace_object()["metadata"]["labels"]["control-plane"]) {
    return;
  }
  const KServeConfig config(request.cluster);
  const auto& annotations = metadata["annotations"];
  auto spec = with_accelerator(request.spec(), annotations);
  if (const auto& uri = annotations[k_source_annotation]; uri && !annotations[k_puller_annotation]) {
    const auto name = annotations[k_storage_container_annotation].text();
    const auto custom = storage_container_for(request.cluster, uri.text(), name);
    if (!custom && !name.empty() && !request.is_reinvocation)
      request.unknowns.push_back("its ClusterStorageContainer " + quote(name) + " is not seen, or is not for pods");
    spec = with_model(spec, {.uri = uri, .storage_container = custom}, config);
  }
  request.mutate("KServe pod webhook", request.object.with("spec", with_agent(spec, annotations, config)));
}

}  // namespace podfit::admission
