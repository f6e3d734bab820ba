#include "admission/plugin.hpp"

namespace podfit::admission {

void add_default_storage_class(Request& request) {
  if (storage_class_name(request.object)) return;
  // Of several defaults the newest counts, and one that the change creates is the newest.
  const auto created = [](const Value& each) {
    const auto time = each["metadata"]["creationTimestamp"].text();
    return time.empty() ? "9999" : time;
  };
  Value chosen;
  for (const auto& each : request.cluster.objects().list("StorageClass")) {
    const auto& annotations = each["metadata"]["annotations"];
    const bool is_default = annotations["storageclass.kubernetes.io/is-default-class"].text() == "true" ||
                            annotations["storageclass.beta.kubernetes.io/is-default-class"].text() == "true";
    if (is_default && (!chosen || created(each) > created(chosen))) chosen = each;
  }
  if (chosen)
    request.set_spec("storageClassName", added_by("DefaultStorageClass admission", chosen["metadata"]["name"]));
}

}  // namespace podfit::admission
