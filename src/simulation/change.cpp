#include "simulation/change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/objects.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

bool is_kyverno_kind(std::string_view kind) { return kind.ends_with(".kyverno.io"); }

bool is_namespaced_kyverno_kind(std::string_view kind) {
  return is_kyverno_kind(kind) &&
         (kind.starts_with("Policy") || kind.starts_with("Namespaced") || kind.starts_with("CleanupPolicy."));
}

Result<Value> with_namespace(const Value& object, const std::string& namespace_name, const std::string& fallback) {
  const auto& written = object["metadata"]["namespace"];
  if ((object["metadata"] && !object["metadata"].is_object()) || (written && !written.is_string())) return object;
  const auto* builtin = find_builtin_kind(api_group(object["apiVersion"].text()), object["kind"].text());
  // Kustomize gives a namespace to every kind that it does not know, and the API server drops it again.
  const auto group = api_group(object["apiVersion"].text());
  const bool is_of_karpenter = group == "karpenter.sh" || group == "karpenter.k8s.aws";
  const bool is_of_kserve = group == "serving.kserve.io";
  const auto kind = kind_of(object);
  const bool is_cluster_policy =
      is_kyverno_kind(kind) && kind.find("Policy.") != k_nowhere && !is_namespaced_kyverno_kind(kind);
  if (is_of_karpenter || is_cluster_policy || (is_of_kserve && kind.starts_with("Cluster")) ||
      (builtin != nullptr && !builtin->namespaced))
    return object.with({"metadata", "namespace"}, Value());
  if (!written.empty() && !namespace_name.empty() && written.text() != namespace_name) {
    return fail(fmt::format("{}: the namespace {} does not match -n {}; leave -n out", to_string(written.span()),
                            quote(written.text()), namespace_name));
  }
  // A custom resource's scope is not known, but one that makes pods needs a namespace for them.
  const bool needs_one = builtin != nullptr || is_of_kserve || is_namespaced_kyverno_kind(kind) ||
                         may_make_pods(object["apiVersion"].text(), object["kind"].text());
  if (!written.empty() || !needs_one) return object;
  const auto& chosen = namespace_name.empty() ? fallback : namespace_name;
  return object.with({"metadata", "namespace"}, Value::string(chosen.empty() ? "default" : chosen));
}

Finding given_twice(const Value& earlier, const Value& later) {
  const auto name = name_of(later);
  const auto first = earlier["metadata"]["name"].span();
  const auto second = later["metadata"]["name"].span();
  return {.rule = "duplicate-object",
          .severity = Severity::Warning,
          .message = fmt::format("{} is given twice, at {} and {}", name.str(), to_string(first), to_string(second)),
          .object = name,
          .labels = {{second, "this one is applied last, and is the one checked"}, {first, "this one is overwritten"}}};
}

int stage_of(std::string_view kind, const Cluster& cluster) {
  constexpr std::string_view k_first[] = {"Node",       "PriorityClass", "RuntimeClass",    "StorageClass",
                                          "LimitRange", "ResourceQuota", "PersistentVolume"};
  constexpr int k_others = std::size(k_first);
  // Policies come right after the namespaces, so that they act on the rest of the change.
  if (kind == "Namespace") return -2;
  if (is_kyverno_kind(kind)) return -1;
  if (const auto* found = std::ranges::find(k_first, kind); found != std::end(k_first))
    return static_cast<int>(found - k_first);
  if (kind.ends_with("WebhookConfiguration") || kind.ends_with(".gatekeeper.sh") ||
      kind.find("AdmissionPolicy") != k_nowhere)
    return k_others - 1;
  if (kind == "PersistentVolumeClaim") return k_others + 1;
  if (kind == "CronJob") return k_others + 4;
  // A custom resource may borrow the template of a built-in workload.
  if (is_workload_kind(kind)) return k_others + 2;
  return has_controller(cluster, kind) ? k_others + 3 : k_others;
}

/// The value of each PriorityClass after the change. The empty name has the global default's.
std::map<std::string, std::int64_t, std::less<>> priorities(std::span<const Value> objects, const Cluster& cluster) {
  std::map<std::string, std::int64_t, std::less<>> values = {{"system-cluster-critical", 2'000'000'000},
                                                             {"system-node-critical", 2'000'001'000}};
  auto classes = cluster.objects().list("PriorityClass");
  std::ranges::copy_if(objects, std::back_inserter(classes),
                       [](const Value& each) { return each["kind"].text() == "PriorityClass"; });
  for (const auto& each : classes) {
    const auto value = static_cast<std::int32_t>(each["value"].integer_or(0));
    values[each["metadata"]["name"].str()] = value;
    if (each["globalDefault"].is_true()) values[""] = value;
  }
  return values;
}

}  // namespace

Result<Change> prepare_change(std::span<const Value> manifests, const std::string& namespace_name,
                              const std::string& fallback) {
  Change change;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> places;
  for (const auto& manifest : manifests) {
    auto object = with_namespace(manifest, namespace_name, fallback);
    if (!object) return fail(object.error());
    const auto metadata = (*object)["metadata"];
    if (const auto& prefix = metadata["generateName"];
        metadata["name"].empty() && prefix.is_string() && !prefix.empty()) {
      const auto name = prefix.str().substr(0, 58) + name_suffix(change.objects.size());
      *object = object->with({"metadata", "name"}, prefix.with_scalar(Value::Type::String, name));
    } else if (!metadata["name"].empty()) {
      const auto [place, is_new] =
          places.try_emplace({kind_of(*object), metadata["namespace"].str(), metadata["name"].str()});
      if (!is_new) change.findings.push_back(given_twice(std::exchange(change.objects[place->second], {}), *object));
      place->second = change.objects.size();
    }
    change.objects.push_back(std::move(*object));
  }
  for (std::size_t index = 0; index < change.objects.size(); ++index) {
    if (change.objects[index]) change.indexes.push_back(index);
  }
  std::erase_if(change.objects, [](const Value& object) { return !object; });
  return change;
}

std::vector<std::size_t> apply_order(std::span<const Value> objects, const Cluster& cluster) {
  auto values = priorities(objects, cluster);
  std::vector<std::pair<int, std::int64_t>> keys;
  for (const auto& object : objects) {
    const auto kind = kind_of(object);
    keys.emplace_back(stage_of(kind, cluster),
                      is_workload_kind(kind) ? -values[template_of(object)["spec"]["priorityClassName"].str()] : 0);
  }
  std::vector<std::size_t> order(objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return keys[index]; });
  return order;
}

std::string name_suffix(std::size_t seed) {
  constexpr std::string_view k_letters = "bcdfghjklmnpqrstvwxz2456789";
  // The multiplier shares no factor with 27, so no suffix repeats before all have been used.
  auto rest = (seed + 1) * 8'868'115;
  std::string suffix;
  for (; suffix.size() < 5; rest /= k_letters.size()) suffix += k_letters[rest % k_letters.size()];
  return suffix;
}

}  // namespace podfit
