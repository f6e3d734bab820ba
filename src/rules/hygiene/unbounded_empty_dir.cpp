#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

bool is_written_to(const Subject& subject, const Value& volume) {
  return std::ranges::any_of(subject.containers, [&](const WrittenContainer& container) {
    return container.keeps_running &&
           std::ranges::any_of(container.admitted["volumeMounts"].items(), [&](const Value& mount) {
             return mount["name"] == volume["name"] && !mount["readOnly"].is_true();
           });
  });
}

bool is_for_small_files(const Value& volume) {
  constexpr std::string_view k_words[] = {"cert",   "certs",   "conf",   "config", "run",
                                          "secret", "secrets", "socket", "tls"};
  return std::ranges::find(k_words, split(volume["name"].text(), '-').back()) != std::end(k_words);
}

std::vector<Advice> check_unbounded_empty_dir(const Subject& subject) {
  const auto& volumes = hygiene::written_spec(subject)["volumes"];
  std::vector<std::string> names;
  std::vector<Label> labels;
  std::vector<Edit> edits;
  for (std::size_t index = 0; index < volumes.items().size(); ++index) {
    const auto& volume = volumes.at(index);
    const auto& source = volume["emptyDir"];
    if (!source || source["sizeLimit"] || !source["medium"].empty() || !is_written_to(subject, volume)) continue;
    if (is_for_small_files(volume)) continue;
    names.push_back(quote(volume["name"].text()));
    labels.push_back({source.span()});
    edits.push_back({Edit::Kind::Set, subject.pod_spec_path / Path{"volumes", index, "emptyDir", "sizeLimit"},
                     Value::string("1Gi")});
  }
  if (names.empty() || pod_limits(subject.pod()["spec"]).contains("ephemeral-storage")) return {};
  return {{.message = fmt::format("emptyDir {} {} no sizeLimit, and may fill the node's disk", abridged(names),
                                  names.size() == 1 ? "has" : "have"),
           .labels = std::move(labels),
           .cure = Cure{"set a sizeLimit of 1Gi", "1Gi is a guess, and the pod is evicted if it writes more",
                        std::move(edits)}}};
}

}  // namespace

const Rule k_unbounded_empty_dir{
    .id = "unbounded-empty-dir",
    .severity = Severity::Note,
    .summary = "a scratch volume may fill the node's disk",
    .harm =
        "An `emptyDir` shares the node's disk with every other pod. When it fills that disk, the node takes no new "
        "pods and starts to evict. The rule is quiet for a volume with a `sizeLimit`, one in memory, one named for "
        "certificates, configuration or sockets, one that no long-running container writes to, and a pod with an "
        "`ephemeral-storage` limit, be it from a LimitRange.",
    .cure = "Set a `sizeLimit` on the volume, or an `ephemeral-storage` limit on the containers.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  volumes:
    - name: cache
      emptyDir: {}
  containers:
    - name: app
      image: web:1.4
      volumeMounts:
        - {name: cache, mountPath: /cache}
)",
    .check = check_unbounded_empty_dir,
};

}  // namespace podfit::rules
