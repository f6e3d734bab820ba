#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/hami.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"

namespace podfit::rules {
namespace {

constexpr std::pair<std::string_view, std::string_view> k_groups[] = {{"deployments", "apps"},
                                                                      {"replicasets", "apps"},
                                                                      {"statefulsets", "apps"},
                                                                      {"daemonsets", "apps"},
                                                                      {"jobs", "batch"},
                                                                      {"cronjobs", "batch"},
                                                                      {"ingresses", "networking.k8s.io"},
                                                                      {"horizontalpodautoscalers", "autoscaling"},
                                                                      {"poddisruptionbudgets", "policy"}};

bool is_hami_resource(std::string_view name) {
  return name.find("/gpumem") != std::string_view::npos || name.ends_with("/gpucores");
}

bool is_hami_name(std::string_view name) { return std::ranges::count(split(name, '-'), "hami") > 0; }

bool shows_hami(const Node& node) {
  // Its device plugin runs on the nodes that are labelled gpu=on.
  const auto is_mark = [](const Labels::Entry& label) {
    return label.first.text().find("hami.io/") != std::string_view::npos ||
           (label.first == "gpu" && label.second == "on");
  };
  return hami::is_registered(node) || std::ranges::any_of(node.labels.entries(), is_mark) ||
         std::ranges::any_of(node.allocatable,
                             [](const Amount& each) { return is_hami_resource(each.resource.text()); });
}

bool shows_hami(const PodShape& shape) {
  return is_hami_name(shape.spec->scheduler_name.text()) || is_hami_name(shape.owner_name.text()) ||
         std::ranges::any_of(shape.spec->limits, [](const auto& each) { return is_hami_resource(each.first); });
}

struct Hami {
  explicit Hami(const Surroundings& around) {
    const auto& cluster = around.cluster;
    is_found = std::ranges::any_of(cluster.nodes(), [](const Node& node) { return shows_hami(node); });
    for (ShapeId id = 0; id < cluster.shape_count() && !is_found; ++id) is_found = shows_hami(cluster.shape(id));
    for (const auto* kind : {"DaemonSet", "MutatingWebhookConfiguration"}) {
      for (const auto& object : cluster.objects().list_everywhere(kind))
        is_found = is_found || is_hami_name(object["metadata"]["name"].text());
    }
  }

  bool is_found = false;
};

/// The key that Kubernetes would count in the place of this one; empty if it counts this one, or something else may.
std::string counted_key(std::string_view key, const Subject& subject) {
  if (key.starts_with("count/")) {
    const auto* found = std::ranges::find(k_groups, key.substr(6), [](const auto& each) { return each.first; });
    return found == std::end(k_groups) ? "" : fmt::format("{}.{}", key, found->second);
  }
  const auto domain = key.substr(0, key.find('/'));
  if (domain.ends_with(".storageclass.storage.k8s.io")) {
    const auto rest = key.substr(domain.size());
    return rest == "/storage" || rest == "/limits.storage" ? fmt::format("{}/requests.storage", domain) : "";
  }
  if (key.starts_with("requests.") || domain.ends_with(".k8s.io") || domain.ends_with("openshift.io")) return {};
  const bool is_limit = key.starts_with("limits.");
  const auto resource = is_limit ? key.substr(7) : key;
  if (!is_extended_resource(resource)) return {};
  if (is_limit) {
    // A quota on HAMi's own resources shows that it is there.
    const auto is_hami_key = [](const Member& each) { return is_hami_resource(each.key); };
    if (std::ranges::any_of(subject.stored()["spec"]["hard"].members(), is_hami_key) ||
        subject.around.shared<Hami>().is_found)
      return {};
  }
  return fmt::format("requests.{}", resource);
}

std::vector<Advice> check_quota_key_ignored(const Subject& subject) {
  if (subject.kind() != "ResourceQuota") return {};
  std::vector<Advice> found;
  const auto& hard = subject.manifest()["spec"]["hard"];
  std::set<std::string> taken;
  for (const auto& [key, amount] : hard.members()) {
    const auto counted = counted_key(key, subject);
    if (counted.empty()) continue;
    const Path path = {"spec", "hard", key};
    const bool is_redundant = !hard[counted].is_missing() || !taken.insert(counted).second;
    found.push_back(
        {.message = fmt::format("{}: {} limits nothing, since Kubernetes counts only {}", key, amount.text(), counted),
         .labels = {{amount.span()}},
         .key = key,
         .cure = is_redundant ? Cure{"remove " + key, {}, {{Edit::Kind::Remove, path}}}
                              : Cure{"rename it to " + counted,
                                     "the quota starts to refuse what exceeds it",
                                     {{Edit::Kind::Rename, path, Value::string(counted)}}}});
  }
  return found;
}

}  // namespace

const Rule k_quota_key_ignored{
    .id = "quota-key-ignored",
    .severity = Severity::Warning,
    .summary = "a quota key that Kubernetes accepts and ignores",
    .harm =
        "The API server accepts any quota key with a slash in it, but counts only some. An extended resource is "
        "counted only as `requests.<name>`, and objects outside the core group only as `count/<plural>.<group>`. Any "
        "other spelling shows a usage of zero for ever, and limits nothing. HAMi enforces `limits.` keys itself, so "
        "those are not reported where it is found.",
    .cure = "Spell the key as Kubernetes counts it, such as `requests.nvidia.com/gpu`.",
    .example = R"(apiVersion: v1
kind: ResourceQuota
metadata: {name: gpus}
spec:
  hard:
    limits.nvidia.com/gpu: 4
)",
    .check = check_quota_key_ignored,
    .scope = Rule::Scope::Objects,
};

}  // namespace podfit::rules
