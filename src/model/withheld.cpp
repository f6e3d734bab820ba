#include "model/withheld.hpp"

#include <fmt/core.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/text.hpp"
#include "document/json.hpp"
#include "model/app_armor.hpp"
#include "model/apply.hpp"
#include "model/operator_settings.hpp"
#include "model/policy_secrets.hpp"
#include "model/vllm.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_digest_prefix = "withheld:";
constexpr std::string_view k_hex_digits = "0123456789abcdef";
constexpr std::size_t k_digest_bytes = 16;
constexpr std::size_t k_digest_size = k_digest_prefix.size() + (2 * k_digest_bytes);

/// Follows the digest of each word of a container that runs vLLM, and is followed by its share of the card.
constexpr std::string_view k_vllm_note = " --gpu-memory-utilization=";

constexpr std::string_view k_gpu_annotations[] = {
    "ALIYUN_COM_GPU_MEM_IDX",         "gpu-fraction",
    "gpu-fraction-num-devices",       "gpu-memory",
    "hami.io/device-cordon",          "hami.io/gpu-scheduler-policy",
    "hami.io/node-nvidia-register",   "hami.io/node-scheduler-policy",
    "hami.io/vgpu-devices-allocated", "nvidia.com/nouse-gputype",
    "nvidia.com/nouse-gpuuuid",       "nvidia.com/numa-bind",
    "nvidia.com/use-gputype",         "nvidia.com/use-gpuuuid",
    "nvidia.com/vgpu-mode",           "volcano.sh/node-vgpu-register",
    "volcano.sh/vgpu-ids-new",
};

constexpr std::string_view k_modelled_annotations[] = {
    "argocd.argoproj.io/hook",
    "argocd.argoproj.io/sync-options",
    "cluster-autoscaler.kubernetes.io/pod-scale-up-delay",
    "cluster-autoscaler.kubernetes.io/safe-to-evict",
    "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes",
    "cluster-autoscaler.kubernetes.io/scale-down-disabled",
    "controller.kubernetes.io/pod-deletion-cost",
    "deployment.kubernetes.io/desired-replicas",
    "deployment.kubernetes.io/max-replicas",
    "deployment.kubernetes.io/revision",
    "deployment.kubernetes.io/revision-history",
    "deprecated.daemonset.template.generation",
    "helm.sh/hook",
    "helm.sh/resource-policy",
    "karpenter.sh/do-not-disrupt",
    "kubernetes.io/limit-ranger",
    "kustomize.toolkit.fluxcd.io/prune",
    "kustomize.toolkit.fluxcd.io/reconcile",
    "linkerd.io/inject",
    "podfit/anti-affinity-reason",
    "podfit/drain-seconds",
    "pv.kubernetes.io/bind-completed",
    "scheduler.alpha.kubernetes.io/defaultTolerations",
    "scheduler.alpha.kubernetes.io/node-selector",
    "scheduler.alpha.kubernetes.io/tolerationsWhitelist",
    "seccomp.security.alpha.kubernetes.io/pod",
    "storageclass.beta.kubernetes.io/is-default-class",
    "storageclass.kubernetes.io/is-default-class",
    "volume.beta.kubernetes.io/storage-class",
    "volume.kubernetes.io/selected-node",
};

constexpr std::string_view k_modelled_prefixes[] = {k_app_armor_annotation,
                                                    "alpha.jobset.sigs.k8s.io/",
                                                    "autoscaling.knative.dev/",
                                                    "config.alpha.linkerd.io/",
                                                    "config.beta.linkerd.io/",
                                                    "config.linkerd.io/",
                                                    "container.seccomp.security.alpha.kubernetes.io/",
                                                    "ignore.podfit/",
                                                    "inject.istio.io/",
                                                    "internal.serving.kserve.io/",
                                                    "jobset.sigs.k8s.io/",
                                                    "leaderworkerset.sigs.k8s.io/",
                                                    "pod-policies.kyverno.io/",
                                                    "queue.sidecar.serving.knative.dev/",
                                                    "rollout.argoproj.io/",
                                                    "serving.kserve.io/",
                                                    "sidecar.istio.io/"};

/// A URI with a password, a token in the place of a user, or a query, as a signed URL has. Its digest counts too, so
/// that it can be restored.
bool has_credentials(std::string_view text) {
  if (is_withheld(text)) return true;
  const auto start = text.find("://");
  if (start == k_nowhere || text.find_first_of(" \n") < start || text.starts_with("oci:")) return false;
  const auto authority = text.substr(start + 3, text.find('/', start + 3) - start - 3);
  const auto user_end = authority.find('@');
  // Azure's schemes have a container's name there.
  const bool names_container = text.starts_with("wasb") || text.starts_with("abfs");
  return text.find('?', start) != k_nowhere ||
         (user_end != k_nowhere && (!names_container || authority.find(':') < user_end));
}

/// `env` for Kyverno's `+(env)`.
std::string_view without_anchor(std::string_view key) {
  const auto open = key.ends_with(')') ? key.find('(') : k_nowhere;
  return open == k_nowhere ? key : key.substr(open + 1, key.size() - open - 2);
}

bool is_autoscaler_status(const Value& object) {
  return object["kind"].text() == "ConfigMap" && object["metadata"]["namespace"].text() == "kube-system" &&
         object["metadata"]["name"].text() == "cluster-autoscaler-status";
}

/// Cluster Autoscaler's status without each `errorMessage`, which is the cloud's free text and may name accounts.
Value without_provider_errors(const Value& status) {
  std::vector<std::string> kept;
  auto dropped_depth = std::string_view::npos;
  for (const auto line : split(status.text(), '\n')) {
    const auto depth = line.find_first_not_of(' ');
    if (dropped_depth != std::string_view::npos && depth > dropped_depth) continue;
    dropped_depth = trim(line).starts_with("errorMessage:") ? depth : std::string_view::npos;
    if (dropped_depth == std::string_view::npos) kept.emplace_back(line);
  }
  auto text = join(kept, "\n");
  return text == status.text() ? status : status.with_scalar(Value::Type::String, text);
}

/// Each of these gives back the very same node where `change` changes nothing.
template <class Change>
Value with_each_item(const Value& array, const Change& change) {
  const auto items = array.items();
  std::vector<Value> changed;
  for (std::size_t index = 0; index < items.size(); ++index) {
    auto item = change(items[index]);
    if (item.same_node(items[index])) continue;
    if (changed.empty()) changed.assign(items.begin(), items.end());
    changed[index] = std::move(item);
  }
  return changed.empty() ? array : array.with_items(std::move(changed));
}

template <class Change>
Value with_each_member(const Value& object, const Change& change) {
  const auto members = object.members();
  std::vector<Member> changed;
  for (std::size_t index = 0; index < members.size(); ++index) {
    auto value = change(members[index].key, members[index].value);
    if (value.same_node(members[index].value)) continue;
    if (changed.empty()) changed.assign(members.begin(), members.end());
    changed[index].value = std::move(value);
  }
  return changed.empty() ? object : object.with_members(std::move(changed));
}

/// Finds the values by the names of their keys, at any depth. So it needs no schema, and also covers the templates in
/// ControllerRevisions and custom resources, which say `extraArgs` or `podAnnotations` too.
struct Walk {
  std::function<Value(const Value&)> replace;
  std::function<void(const Value&)> on_whole = {};  ///< For a text that is withheld in parts.
  bool is_for_old_snapshots = false;  ///< It also visits the GPU settings, which earlier releases withheld.
  Value scrubs_for = {};              ///< The whole object, if its messages are to be scrubbed.

  Value tree(const Value& value, std::string_view its_key = {}) const {
    if (has_credentials(value.text())) return replace(value);
    if (value.is_array()) return with_each_item(value, [&](const Value& item) { return tree(item, its_key); });
    return with_each_member(value, [&](std::string_view key, const Value& each) {
      return member(value, its_key, without_anchor(key), each);
    });
  }

  Value member(const Value& holder, std::string_view holder_key, std::string_view key, const Value& value) const {
    // The keys of these are the user's own, and may be `env` or `command`.
    if (is_among(key, {"labels", "matchLabels", "nodeSelector", "selector", "managedFields"})) return value;
    if (value.is_object() && (key == "annotations" || key.ends_with("Annotations"))) return annotations(value);
    if (is_among(key, {"env", "envs", "envVars", "httpHeaders"}) || key.ends_with("Env") || key.ends_with("EnvVars"))
      return named_values(value);
    if (key == "data" && value.is_object() && is_autoscaler_status(holder)) return autoscaler_status(value);
    if (key == "data" && holder["kind"].text() == "ConfigMap" && value.is_object()) return config_data(holder, value);
    // What a policy asks of objects is a pattern, and holds nobody's value.
    if (holder_key == "rules" && is_among(key, {"exclude", "match", "preconditions", "validate"})) return value;
    if (scrubs_for && value.is_array() && is_among(key, {"args", "command"})) return words(holder, value);
    if (is_secret_throughout(holder, holder_key, key)) return leaves(value);
    if (key == "expression" && is_among(holder_key, {"applyConfiguration", "jsonPatch"}))
      return in_parts(value, secret_literals(value.text()));
    if (key == "patchesJson6902")
      return value.is_string() ? in_parts(value, secret_stretches(value.text())) : leaves(value);
    if (key != "message" || !value.is_string()) return tree(value, key);
    // A container that ran wrote its own message, which may be the end of its log.
    if (holder_key == "terminated" && !is_among(holder["reason"].text(), {"StartError", "ContainerCannotRun"}))
      return leaves(value);
    if (!scrubs_for || !is_among(holder_key, {"conditions", "status", "terminated", "waiting"})) return value;
    auto text = scrubbed(value.text(), scrubs_for);
    return text == value.text() ? value : value.with_scalar(Value::Type::String, text);
  }

  static bool is_secret_throughout(const Value& holder, std::string_view holder_key, std::string_view key) {
    if (is_among(key, {"apiCall", "headerValue", "rayStartParams", "runtimeEnvYAML"}) ||
        (key == "value" && is_among(holder_key, {"redisPassword", "redisUsername"})) ||
        (key == "config" && holder_key == "plugin") || (key == "metadata" && holder_key == "triggers") ||
        (holder_key == "parameters" && is_among(key, {"assign", "values"})) ||
        (key == "parameters" && holder_key == "storage"))
      return true;
    if (is_among(key, {"args", "caBundle", "command", "mountOptions", "userData", "volumeAttributes"})) return true;
    if (is_among(key, {"binaryData", "data", "stringData"}))
      return is_among(holder["kind"].text(), {"ConfigMap", "Secret"}) || holder_key == "patchStrategicMerge";
    if (key == "parameters") return is_among(holder["kind"].text(), {"StorageClass", "VolumeAttributesClass"});
    return key.ends_with("Args") || key.ends_with("Command") || (key == "options" && holder_key == "flexVolume") ||
           (key == "url" && holder_key == "clientConfig");
  }

  Value leaves(const Value& value) const {
    if (value.is_array()) return with_each_item(value, [&](const Value& item) { return leaves(item); });
    if (value.is_object())
      return with_each_member(value, [&](std::string_view, const Value& each) { return leaves(each); });
    return value.text().empty() || value.type() == Value::Type::Boolean ? value : replace(value);
  }

  /// The note is on every word, since any of them may be restored and lose it.
  Value words(const Value& container, const Value& list) const {
    const auto share = gpu::vllm_share_of(container);
    return with_each_item(leaves(list), [&](const Value& word) {
      if (!share || word.text().size() != k_digest_size || !is_withheld(word.text())) return word;
      return word.with_scalar(Value::Type::String, fmt::format("{}{}{}", word.text(), k_vllm_note, *share));
    });
  }

  /// A list of names and values. Custom resources also have maps, and lists of `NAME=value`.
  Value named_values(const Value& list) const {
    if (!list.is_array()) return leaves(list);
    return with_each_item(list, [&](const Value& item) {
      if (!item.is_object()) return leaves(item);
      if (item["name"].text() == "ENABLE_NATIVE_SIDECARS") return item;
      if (item["name"].text() == "CUDA_DISABLE_CONTROL" && !is_for_old_snapshots) return item;
      return with_each_member(item, [&](std::string_view key, const Value& each) {
        return is_among(without_anchor(key), {"name", "valueFrom"}) ? each : leaves(each);
      });
    });
  }

  /// `parts` lie in its text, in order.
  Value in_parts(const Value& written, const std::vector<std::string_view>& parts) const {
    if (on_whole && !parts.empty()) on_whole(written);
    auto rest = written.text();
    std::string text;
    for (const auto part : parts) {
      const auto start = static_cast<std::size_t>(part.data() - rest.data());
      text.append(rest.substr(0, start)).append(replace(Value::string(part)).text());
      rest.remove_prefix(start + part.size());
    }
    return text.append(rest) == written.text() ? written : written.with_scalar(Value::Type::String, text);
  }

  Value config_data(const Value& config_map, const Value& data) const {
    return with_each_member(data, [&](std::string_view key, const Value& each) {
      return is_operator_setting(config_map, key) ? each : leaves(each);
    });
  }

  Value autoscaler_status(const Value& data) const {
    return with_each_member(data, [&](std::string_view key, const Value& each) {
      if (key != "status" || !each.is_string()) return leaves(each);
      return scrubs_for ? without_provider_errors(each) : each;
    });
  }

  Value annotations(const Value& map) const {
    return with_each_member(map, [&](std::string_view key, const Value& each) {
      if (key == k_last_applied) return last_applied(each);
      if (is_for_old_snapshots && std::ranges::count(k_gpu_annotations, key) > 0) return leaves(each);
      return is_modelled_annotation(key) && !has_credentials(each.text()) ? each : leaves(each);
    });
  }

  Value last_applied(const Value& annotation) const {
    const auto applied = parse_json(annotation.text()).value_or(Value());
    if (!applied.is_object()) return leaves(annotation);
    if (on_whole) on_whole(annotation);
    const auto changed = tree(applied);
    return changed.same_node(applied) ? annotation
                                      : annotation.with_scalar(Value::Type::String, to_json(changed) + '\n');
  }
};

std::size_t find_digest(std::string_view text, std::size_t from) {
  auto at = text.find(k_digest_prefix, from);
  while (at != std::string_view::npos && !is_withheld(text.substr(at, k_digest_size)))
    at = text.find(k_digest_prefix, at + 1);
  return at;
}

}  // namespace

Value withhold(const Value& object, const std::function<std::string(const Value&)>& stand_in) {
  const auto replace = [&](const Value& value) { return value.with_scalar(Value::Type::String, stand_in(value)); };
  return Walk{.replace = replace, .scrubs_for = object}.tree(object);
}

Value masked(const Value& object) {
  return withhold(object, [](const Value&) { return std::string(k_mask); });
}

std::vector<Value> secret_values(const Value& object) {
  std::vector<Value> values;
  const auto note = [&](const Value& value) { return values.emplace_back(value); };
  Walk{.replace = note, .on_whole = note}.tree(object);
  return values;
}

bool is_withheld(std::string_view text) {
  if (text.size() > k_digest_size && text.substr(k_digest_size).starts_with(k_vllm_note))
    text = text.substr(0, k_digest_size);
  return text.size() == k_digest_size && text.starts_with(k_digest_prefix) &&
         text.find_first_not_of(k_hex_digits, k_digest_prefix.size()) == std::string_view::npos;
}

bool holds_withheld(const Value& value) {
  return is_withheld(value.text()) || std::ranges::any_of(value.items(), holds_withheld) ||
         std::ranges::any_of(value.members(), holds_withheld, &Member::value);
}

bool holds_digest(std::string_view text) { return find_digest(text, 0) != std::string_view::npos; }

std::string without_digests(std::string_view text) {
  std::string result;
  for (auto at = find_digest(text, 0); at != std::string_view::npos; at = find_digest(text, 0)) {
    result.append(text.substr(0, at)).append(k_mask);
    text.remove_prefix(at + k_digest_size);
  }
  return result.append(text);
}

bool is_modelled_annotation(std::string_view key) {
  if (key.ends_with("linkerd.io/proxy-additional-env")) return false;
  return std::ranges::count(k_modelled_annotations, key) > 0 || std::ranges::count(k_gpu_annotations, key) > 0 ||
         std::ranges::any_of(k_modelled_prefixes, [&](std::string_view prefix) { return key.starts_with(prefix); });
}

std::string digest_of(const Value& value, std::string_view salt) {
  // The first byte tells the number 1 from the string "1".
  std::vector<unsigned char> bytes{static_cast<unsigned char>(value.is_string() ? 's' : 'n')};
  bytes.insert(bytes.end(), value.text().begin(), value.text().end());
  std::array<unsigned char, EVP_MAX_MD_SIZE> mac{};
  if (HMAC(EVP_sha256(), salt.data(), static_cast<int>(salt.size()), bytes.data(), bytes.size(), mac.data(), nullptr) ==
      nullptr) {
    throw std::runtime_error("OpenSSL cannot compute HMAC-SHA256");
  }
  std::string digest(k_digest_prefix);
  for (const auto byte : std::span(mac).first(k_digest_bytes))
    digest += {k_hex_digits[byte / 16], k_hex_digits[byte % 16]};
  return digest;
}

void KnownValues::learn(const Value& object, std::string_view salt) {
  const auto note = [&](const Value& value) {
    m_by_digest.try_emplace(digest_of(value, salt), Value::scalar(value.type(), value.str()));
    return value;
  };
  Walk{.replace = note, .on_whole = note, .is_for_old_snapshots = true}.tree(object);
}

std::string KnownValues::restore(std::string json) const {
  if (m_by_digest.empty()) return json;
  auto at = find_digest(json, 0);
  while (at != std::string::npos && !m_by_digest.contains(std::string_view(json).substr(at, k_digest_size)))
    at = find_digest(json, at + k_digest_size);
  if (at == std::string::npos) return json;
  const auto known = [&](const Value& value) {
    const auto found = m_by_digest.find(is_withheld(value.text()) ? value.text().substr(0, k_digest_size) : "");
    return found != m_by_digest.end() ? found->second : value;
  };
  const auto object = parse_json(json);
  return object ? to_json(Walk{.replace = known, .is_for_old_snapshots = true}.tree(*object)) : json;
}

}  // namespace podfit
