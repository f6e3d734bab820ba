#include "analysis/why/kubelet_messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit::why {
namespace {

/// `secret "a" not found`, `couldn't find key b in ConfigMap ml/a`, or `configmap references non-existent config key:
/// b`.
std::optional<Symptom> missing_config(const std::string& message, const Cluster& cluster,
                                      std::string_view namespace_name) {
  std::string what;
  std::string help =
      fmt::format("create it in the namespace {}, or correct the name; the pod then starts by itself", namespace_name);
  for (const std::string kind : {"ConfigMap", "Secret"}) {
    const auto lead = lowercase(kind) + " \"";
    const auto start = message.find(lead);
    const auto end = message.find("\" not found", start);
    if (end == std::string::npos) continue;
    const auto name = message.substr(start + lead.size(), end - start - lead.size());
    what = fmt::format("{} {}/{}", kind, namespace_name, name);
    const auto known = cluster.objects().list(kind, namespace_name);
    std::vector<std::string_view> names;
    names.reserve(known.size());
    for (const auto& each : known) names.push_back(each["metadata"]["name"].text());
    if (const auto meant = nearest(name, names))
      help = *meant == name ? "it exists now, and the kubelet tries again within minutes"
                            : fmt::format("did you mean the {} {}?", kind, quote(*meant));
  }
  for (const std::string_view lead : {"couldn't find key ", "non-existent config key: ", "non-existent secret key: "}) {
    if (const auto at = message.find(lead); at != std::string::npos) {
      what = "key " + message.substr(at + lead.size());
      help = "add the key, or correct its name; the pod then starts by itself";
    }
  }
  if (what.empty()) return std::nullopt;
  return Symptom{"config-not-found",
                 fmt::format("it waits for the {}, which does not exist", what),
                 "the missing " + what,
                 Severity::Error,
                 message,
                 {},
                 help};
}

}  // namespace

std::string_view exit_meaning(std::int64_t code) {
  switch (code) {
    case 126:
      return "the command cannot be run";
    case 127:
      return "the command was not found";
    case 132:
      return "SIGILL: built for another processor?";
    case 134:
      return "SIGABRT";
    case 137:
      return "SIGKILL";
    case 139:
      return "SIGSEGV";
    case 143:
      return "SIGTERM";
    default:
      return {};
  }
}

std::string pull_help(std::string_view message, std::string_view image, const Value& pod) {
  auto text = lowercase(message);
  // The message quotes the image, whose name may hold any of the words below.
  const auto repository = lowercase(image.substr(0, image.find_first_of(":@", image.rfind('/') + 1)));
  for (auto at = text.find(repository); repository.size() > 4 && at != std::string::npos; at = text.find(repository))
    text.erase(at, repository.size());
  if (contains_any(text, {"no match for platform", "no matching manifest"}))
    return "the image has no build for this node's processor";
  if (contains_any(text, {"toomanyrequests", "429 too many", "rate limit"}))
    return "the registry limits pulls: log in to it, or use a mirror";
  if (contains_any(text, {"unauthorized", "denied", "forbidden", "authentication required", "no basic auth"})) {
    return pod["spec"]["imagePullSecrets"].empty()
               ? "the repository is private or does not exist, and the pod has no imagePullSecrets"
               : "the repository does not exist, or the pod's imagePullSecrets do not open it";
  }
  if (contains_any(text, {"not found", "manifest unknown"})) return "the registry has no such repository or tag";
  if (contains_any(text, {"no such host", "timeout", "connection refused", "x509", "tls:"}))
    return "the node cannot reach the registry, or does not trust it";
  if (contains(text, "pull policy of never")) return "imagePullPolicy is Never, and the node does not have the image";
  return contains(text, "invalid reference format") ? "the name is not a valid image reference"
                                                    : "check the image's name and tag, and the pod's imagePullSecrets";
}

Symptom refused_start(const std::string& headline, const std::string& message, const Cluster& cluster,
                      std::string_view namespace_name) {
  if (auto missing = missing_config(message, cluster, namespace_name)) return std::move(*missing);
  Symptom symptom{"container-cannot-start", headline, "a container that cannot start", Severity::Error, message};
  if (contains(message, "runAsNonRoot"))
    symptom.help = "set securityContext.runAsUser to a number above 0, or build the image with a numeric USER";
  if (contains(message, "exec") && contains_any(message, {"executable file not found", "no such file or directory"}))
    symptom.help = "the image does not hold the container's command";
  if (contains(message, "Multi-Attach"))
    symptom.help = "the volume is attached to another node; a Deployment with such a volume needs strategy Recreate";
  return symptom;
}

std::string evicted_for(std::string_view message) {
  constexpr std::string_view k_lead = "low on resource: ";
  const auto at = message.find(k_lead);
  if (at == std::string_view::npos) return contains_any(message, {"ephemeral", "EmptyDir"}) ? "ephemeral-storage" : "";
  message.remove_prefix(at + k_lead.size());
  return std::string(message.substr(0, message.find('.')));
}

}  // namespace podfit::why
