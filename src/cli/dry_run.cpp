#include "cli/dry_run.hpp"

#include <algorithm>

#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"

namespace podfit::cli {
namespace {

/// Only what admission reads of each.
std::map<std::string, Value> policies_in(const Cluster& cluster, std::string_view namespace_name) {
  std::map<std::string, Value> found;
  const auto& objects = cluster.objects();
  const auto add = [&](const std::vector<Value>& list) {
    for (const auto& each : list)
      found[name_of(each).str()] = each.without("metadata").without("status").without("description").without("secrets");
  };
  for (const auto* kind : {"LimitRange", "ResourceQuota", "ServiceAccount"}) add(objects.list(kind, namespace_name));
  for (const auto* kind : {"PriorityClass", "RuntimeClass"}) add(objects.list(kind));
  if (const auto space = objects.find("Namespace", {}, namespace_name)) {
    const auto& metadata = space["metadata"];
    auto read = Value::object().with("labels", metadata["labels"]);
    for (const auto& [key, value] : metadata["annotations"].members()) {
      if (!key.starts_with("kubectl.kubernetes.io/")) read = read.with({"annotations", key}, value);
    }
    found[name_of(space).str()] = read;
  }
  return found;
}

bool bears_on(const std::string& name, const Value& policy, const Value& pod) {
  const auto is_named_by = [&](std::string_view field, char separator) {
    return name.ends_with(separator + pod["spec"][field].str());
  };
  if (name.starts_with("ServiceAccount ")) return is_named_by("serviceAccountName", '/');
  if (name.starts_with("RuntimeClass ")) return is_named_by("runtimeClassName", ' ');
  if (name.starts_with("PriorityClass "))
    return is_named_by("priorityClassName", ' ') || policy["globalDefault"].is_true();
  return true;
}

bool extends_admission(const ObjectName& name) {
  const auto group = api_group(name.api_version);
  return group == "admissionregistration.k8s.io" || group.ends_with("kyverno.io") || group.ends_with("gatekeeper.sh");
}

/// Whether `live` holds all that was written, and beyond it only members that may be defaults.
bool holds(const Value& live, const Value& written) {
  if (written.is_object())
    return std::ranges::all_of(written.members(),
                               [&](const Member& each) { return holds(live[each.key], each.value); });
  if (written.is_array()) return std::ranges::equal(live.items(), written.items(), holds);
  return !written || live.text() == written.text();
}

}  // namespace

DryRunner::DryRunner(Inputs& inputs) : m_client(*inputs.source.client()) {
  for (const auto& object : inputs.change.objects) {
    const auto name = name_of(object);
    if (!m_policies.contains(name.namespace_name))
      m_policies[name.namespace_name] = policies_in(inputs.cluster, name.namespace_name);
    if (extends_admission(name) && m_altered_extension.empty() && !m_error) find_altered_extension(object);
  }
  inputs.settings.dry_run = [this](const Value& submitted, const Cluster& cluster, Admitted& admitted) {
    admit(submitted, cluster, admitted);
  };
}

void DryRunner::find_altered_extension(const Value& manifest) {
  const auto name = name_of(manifest);
  const auto live =
      m_client.discover(name.api_version, name.kind).and_then([&](const std::optional<api::Resource>& resource) {
        return resource ? m_client.get(*resource, name.namespace_name, name.name) : Result<api::Reply>(api::Reply());
      });
  if (!live) {
    m_error = live.error();
  } else if (!live->is_ok() || !holds(live->body, manifest.without("metadata").without("status"))) {
    m_altered_extension = name.str();
  }
}

std::string DryRunner::altered_policy(const Value& pod, const Cluster& cluster) const {
  if (!m_altered_extension.empty()) return m_altered_extension;
  const auto namespace_name = pod["metadata"]["namespace"].text();
  const auto& before = m_policies.find(namespace_name)->second;
  const auto after = policies_in(cluster, namespace_name);
  for (const auto& [one, other] : {std::pair(&after, &before), std::pair(&before, &after)}) {
    for (const auto& [name, policy] : *one) {
      const auto* twin = find_in(*other, name);
      if (bears_on(name, policy, pod) && (twin == nullptr || !equivalent(policy, *twin))) return name;
    }
  }
  return {};
}

void DryRunner::admit(const Value& submitted, const Cluster& cluster, Admitted& admitted) {
  if (m_error || !m_policies.contains(submitted["metadata"]["namespace"].text())) return;
  if (const auto altered = altered_policy(admitted.object, cluster); !altered.empty()) {
    admitted.dry_run.skipped = "the change alters " + altered + ", and the server sees the cluster before the change";
    return;
  }
  const auto request = dry_run_request(submitted);
  const auto [entry, is_new] = m_answers.try_emplace(to_json(request));
  if (is_new) {
    auto reply = m_client.dry_run({"v1", "Pod", "pods", true}, request);
    if (!reply) {
      m_error = reply.error();
      return;
    }
    entry->second = {reply->status, reply->body, std::move(reply->warnings)};
  }
  take_answer(entry->second, submitted, cluster, admitted);
}

Result<> DryRunner::status() const { return m_error ? Result<>(fail(*m_error)) : Result<>(); }

}  // namespace podfit::cli
