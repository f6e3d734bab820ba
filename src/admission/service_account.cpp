#include <fmt/core.h>

#include <algorithm>

#include "admission/plugin.hpp"
#include "admission/tombstones.hpp"
#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::admission {
namespace {

constexpr auto k_actor = "ServiceAccount admission";
constexpr std::string_view k_token_path = "/var/run/secrets/kubernetes.io/serviceaccount";

Value constant(std::string_view json) { return added_by(k_actor, parse_json(json).value_or(Value())); }

/// The real volume's name ends in five random characters.
void mount_token(Request& request) {
  static const auto k_volume = constant(R"({"name":"kube-api-access-xxxxx","projected":{"defaultMode":420,"sources":[
      {"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}},
      {"configMap":{"name":"kube-root-ca.crt","items":[{"key":"ca.crt","path":"ca.crt"}]}},
      {"downwardAPI":{"items":[{"path":"namespace","fieldRef":{"apiVersion":"v1","fieldPath":"metadata.namespace"}}]}}]}})");
  static const auto k_mount =
      constant(fmt::format(R"({{"name":"kube-api-access-xxxxx","readOnly":true,"mountPath":"{}"}})", k_token_path));

  const auto volumes = request.spec()["volumes"];
  const auto present = std::ranges::find_if(
      volumes.items(), [](const Value& volume) { return volume["name"].text().starts_with("kube-api-access-"); });
  const auto mount = present == volumes.items().end() ? k_mount : k_mount.with("name", (*present)["name"]);
  const auto is_token = [](const Value& each) { return each["mountPath"].text() == k_token_path; };
  bool mounted = false;
  for (const auto* list : {"initContainers", "containers"}) {
    std::vector<Value> containers;
    for (const auto& container : request.spec()[list].items()) {
      const auto& mounts = container["volumeMounts"];
      const bool needs_token = std::ranges::none_of(mounts.items(), is_token);
      containers.push_back(needs_token ? container.with("volumeMounts", mounts.appended(mount)) : container);
      mounted = mounted || needs_token;
    }
    if (!containers.empty()) request.set_spec(list, request.spec()[list].with_items(std::move(containers)));
  }
  if (mounted && present == volumes.items().end()) request.set_spec("volumes", volumes.appended(k_volume));
}

}  // namespace

void add_service_account(Request& request) {
  if (request.spec()["serviceAccountName"].empty()) {
    static const auto k_default = added_by(k_actor, Value::string("default"));
    request.set_spec("serviceAccountName", k_default);
    request.set_spec("serviceAccount", k_default);
  }
  const auto written = request.spec()["serviceAccountName"];
  const auto name = written.text();
  const auto account = request.cluster.objects().find("ServiceAccount", request.namespace_name, name);
  // A controller gives every namespace its default account.
  if (!account && name != "default" &&
      (request.cluster.shows("ServiceAccount", request.namespace_name) ||
       is_known_absent(request.cluster, "ServiceAccount", request.namespace_name, name))) {
    const auto reason = fmt::format("error looking up service account {}/{}: serviceaccount {} not found",
                                    request.namespace_name, name, quote(name));
    auto& refusal = request.forbid("ServiceAccount", reason);
    refusal.culprits.push_back({written, fmt::format("namespace {} has no such account", request.namespace_name)});
    refusal.help = missing_object_help(request, "ServiceAccount", request.namespace_name, name);
  }

  const auto& own_choice = request.spec()["automountServiceAccountToken"];
  if (!(own_choice ? own_choice : account["automountServiceAccountToken"]).is_false()) mount_token(request);
  if (const auto& secrets = account["imagePullSecrets"];
      !secrets.empty() && request.spec()["imagePullSecrets"].empty()) {
    const auto actor = fmt::format("ServiceAccount {}/{}", request.namespace_name, name);
    request.set_spec("imagePullSecrets", copied_from(actor, "imagePullSecrets", secrets));
  }
}

}  // namespace podfit::admission
