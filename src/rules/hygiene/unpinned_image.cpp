#include <fmt/core.h>

#include "base/text.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

bool is_placeholder_image(std::string_view image) {
  // Istio's injector replaces `auto`, and ko replaces `ko://` paths. No real image has the other characters.
  return image.empty() || image == "auto" || image.starts_with("ko://") ||
         image.find_first_of("${<% ") != std::string_view::npos;
}

std::vector<Advice> check_unpinned_image(const Subject& subject) {
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    const auto image = container.written["image"].text();
    if (is_placeholder_image(image) || image.find('@') != std::string_view::npos) continue;
    // A colon before the last slash belongs to the registry's port.
    const auto last_part = split(image, '/').back();
    const bool has_tag = last_part.find(':') != std::string_view::npos;
    if (has_tag && !last_part.ends_with(":latest")) continue;
    found.push_back({.message = fmt::format("container {} runs {}{}, so any restart may change its version",
                                            quote(container.name), image, has_tag ? "" : " with no tag"),
                     .labels = {{container.written["image"].span(), has_tag ? "" : "this means :latest"}},
                     .key = container.name,
                     .help = "name a version or a digest"});
  }
  return found;
}

}  // namespace

const Rule k_unpinned_image{
    .id = "unpinned-image",
    .severity = Severity::Warning,
    .summary = "an image has no fixed version",
    .harm =
        "With `latest`, or with no tag, each pod runs whatever was pushed last when it starts. Replicas drift apart, "
        "a restart becomes an upgrade, and a rollback brings back nothing. An image with a digest is pinned whatever "
        "its tag, and a placeholder that a tool fills in is not judged.",
    .cure = "Name a version, or a digest.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:latest
)",
    .check = check_unpinned_image,
};

}  // namespace podfit::rules
