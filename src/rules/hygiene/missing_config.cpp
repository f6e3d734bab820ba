#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<std::string_view> keys_of(const Value& object) {
  std::vector<std::string_view> keys;
  for (const auto* field : {"data", "stringData", "binaryData"}) {
    for (const auto& member : object[field].members()) keys.emplace_back(member.key);
  }
  return keys;
}

class References {
 public:
  explicit References(const Subject& subject) : m_subject(subject) {}

  /// `path` leads to the mapping that names the object.
  void visit(std::string_view kind, const Path& path, const char* name_field = "name") {
    const auto& reference = value_at(m_subject.manifest(), path);
    const auto& name = reference[name_field];
    if (name.empty() || reference["optional"].is_true()) return;
    const auto& cluster = m_subject.around.cluster;
    const auto object = cluster.objects().find(kind, m_subject.namespace_name(), name.text());
    const auto what = fmt::format("{} {}", kind, name.text());
    if (!object) {
      // A controller gives every namespace the first of these.
      if (name.text() == "kube-root-ca.crt" || !cluster.saw(kind) ||
          cluster.coverage().hides(kind, m_subject.namespace_name()) || hygiene::may_generate_config(m_subject))
        return;
      report({.message = fmt::format("{} does not exist, so its pods cannot start", what),
              .labels = {{name.span()}},
              .key = what,
              .help = fmt::format("create it in namespace {}, or mark the reference optional",
                                  m_subject.namespace_name())});
      return;
    }
    // Kubernetes fills in a token's keys.
    if (object["type"].text() == "kubernetes.io/service-account-token") return;
    visit_key(what, object, path / Path{"key"});
    for (std::size_t index = 0; index < reference["items"].items().size(); ++index) {
      visit_key(what, object, path / Path{"items", index, "key"});
    }
  }

  std::vector<Advice> found;

 private:
  void visit_key(const std::string& what, const Value& object, const Path& path) {
    const auto& key = value_at(m_subject.manifest(), path);
    if (!key) return;
    const auto keys = keys_of(object);
    // An empty object is there for something else to fill.
    if (keys.empty() || std::ranges::find(keys, key.text()) != keys.end()) return;
    Advice advice{.message = fmt::format("{} has no key {}, so its pods cannot start", what, quote(key.text())),
                  .labels = {{key.span()}},
                  .key = what + '/' + key.str()};
    if (const auto meant = nearest(key.text(), keys)) {
      advice.cure = Cure{fmt::format("read the key {}", quote(*meant)),
                         "that key is only the closest in spelling",
                         {{Edit::Kind::Set, path, Value::string(*meant)}}};
    } else {
      advice.help = "it has " + abridged(std::vector<std::string>(keys.begin(), keys.end()));
    }
    report(std::move(advice));
  }

  /// Several references to one thing make one finding.
  void report(Advice advice) {
    const auto same = std::ranges::find(found, advice.key, &Advice::key);
    if (same == found.end()) {
      found.push_back(std::move(advice));
      return;
    }
    same->labels.push_back(advice.labels.front());
    if (same->cure && advice.cure) same->cure->edits.push_back(advice.cure->edits.front());
  }

  const Subject& m_subject;
};

std::vector<Advice> check_missing_config(const Subject& subject) {
  References references(subject);
  std::set<std::string_view> used_volumes;
  for (const auto& container : subject.containers) {
    for (std::size_t index = 0; index < container.written["env"].items().size(); ++index) {
      if (!container.written["env"].at(index)["valueFrom"]) continue;
      references.visit("ConfigMap", container.path / Path{"env", index, "valueFrom", "configMapKeyRef"});
      references.visit("Secret", container.path / Path{"env", index, "valueFrom", "secretKeyRef"});
    }
    for (std::size_t index = 0; index < container.written["envFrom"].items().size(); ++index) {
      references.visit("ConfigMap", container.path / Path{"envFrom", index, "configMapRef"});
      references.visit("Secret", container.path / Path{"envFrom", index, "secretRef"});
    }
    for (const auto& mount : container.admitted["volumeMounts"].items()) used_volumes.insert(mount["name"].text());
  }
  const auto& volumes = hygiene::written_spec(subject)["volumes"];
  for (std::size_t index = 0; index < volumes.items().size(); ++index) {
    // The kubelet does not set up a volume that nothing mounts.
    if (!used_volumes.contains(volumes.at(index)["name"].text())) continue;
    const auto path = subject.pod_spec_path / Path{"volumes", index};
    references.visit("ConfigMap", path / Path{"configMap"});
    references.visit("Secret", path / Path{"secret"}, "secretName");
    for (std::size_t source = 0; source < volumes.at(index)["projected"]["sources"].items().size(); ++source) {
      references.visit("ConfigMap", path / Path{"projected", "sources", source, "configMap"});
      references.visit("Secret", path / Path{"projected", "sources", source, "secret"});
    }
  }
  return std::move(references.found);
}

}  // namespace

const Rule k_missing_config{
    .id = "missing-config",
    .severity = Severity::Warning,
    .summary = "a pod needs a ConfigMap, Secret or key that is not there",
    .harm =
        "The pod is scheduled, and then waits in `ContainerCreating` or `CreateContainerConfigError`. An object "
        "counts as missing only if the snapshot holds objects of its kind, and no Job or custom resource of the "
        "change might create it. A key counts as missing from an object that has other keys. Optional references are "
        "not judged.",
    .cure = "Correct the name, add the object or the key, or mark the reference `optional: true`.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
      env:
        - name: LOG_LEVEL
          valueFrom:
            configMapKeyRef: {name: settings, key: loglevel}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  log-level: info
)",
    .check = check_missing_config,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
