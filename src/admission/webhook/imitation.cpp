#include "admission/webhook/imitation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/observed.hpp"
#include "admission/webhook/live_kin.hpp"
#include "admission/webhook/matching.hpp"
#include "admission/webhook/mesh.hpp"
#include "admission/webhooks.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/defaults.hpp"

namespace podfit::admission {
namespace {

/// They match nearly every pod, and add only variables, tokens and readiness gates.
constexpr std::string_view k_harmless_webhooks[] = {"iam-for-pods.amazonaws.com", "mpod.elbv2.k8s.aws",
                                                    "pod-identity-webhook.amazonaws.com"};

std::vector<Webhook> webhooks_to_imitate(const Request& request) {
  std::vector<Webhook> found;
  for (const auto& called : webhooks_called_for(request, k_mutating_configuration)) {
    const auto name = called.webhook["name"].text();
    if (!is_modelled_webhook(name, request.cluster) && std::ranges::count(k_harmless_webhooks, name) == 0)
      found.push_back({std::string(name), {}});
  }
  return found;
}

/// What the change does to the labels and annotations by which a template steers an injector.
struct Steering {
  bool is_switched_off = false;
  std::string resized_by = {};

  Steering(const Value& old, const Value& pod) {
    for (const auto* map : {"labels", "annotations"}) {
      const auto& before = old["metadata"][map];
      const auto& after = pod["metadata"][map];
      for (const auto* side : {&before, &after}) {
        for (const auto& member : side->members()) read(member.key, before[member.key], after[member.key]);
      }
    }
  }

 private:
  void read(const std::string& key, const Value& before, const Value& after) {
    if (before == after || key.find("istio.io/") != k_nowhere || key.find("linkerd.io/") != k_nowhere) return;
    const bool is_switch =
        key.ends_with("inject") || key.ends_with("injection") || key.ends_with("sidecar") || key.ends_with("/enabled");
    const bool is_size = key.find('/') != k_nowhere && (key.find("cpu") != k_nowhere || key.find("mem") != k_nowhere);
    if (is_switch && before && (!after || after.text() == "false" || after.text() == "disabled")) {
      is_switched_off = true;
    } else if (is_switch || (is_size && (!after || Quantity::parse(after.text())))) {
      resized_by = key;
    }
  }
};

/// Carries over what the live pod has beyond `expected`, wherever the new pod still is as `expected`.
class Imitator {
 public:
  Imitator(const LiveKin& kin, Value expected, Value pod, const std::string& actor)
      : m_kin(kin), m_expected(std::move(expected)), m_pod(std::move(pod)), m_origin{Origin::Kind::Admission, actor} {}

  Value imitate() {
    for (const auto* list : {"initContainers", "containers"}) take_resources(list);
    m_pod = with_containers_of(m_kin, m_pod, m_origin.actor, [&](std::string_view name) {
      return !is_mesh_container(name) && !container_in(m_expected, "containers", name) &&
             !container_in(m_expected, "initContainers", name);
    });
    take_tolerations();
    for (const auto& member : m_kin.pod["spec"]["nodeSelector"].members()) take({"spec", "nodeSelector", member.key});
    for (const auto* field : {"schedulerName", "runtimeClassName", "topologySpreadConstraints"}) take({"spec", field});
    for (const auto* field : {"podAffinity", "podAntiAffinity"}) take({"spec", "affinity", field});
    if (controller_of(m_pod)["kind"].text() != "DaemonSet") take({"spec", "affinity", "nodeAffinity"});
    return m_pod;
  }

 private:
  static Value container_in(const Value& pod, std::string_view list, std::string_view name) {
    for (const auto& each : pod["spec"][list].items()) {
      if (each["name"].text() == name) return each;
    }
    return {};
  }

  void set(const Path& path, const Value& value) {
    const Edit edit{Edit::Kind::Set, path, stamped(value, m_origin)};
    m_pod = apply_edits(m_pod, {&edit, 1});
  }

  void take(const Path& path) {
    const auto& live = value_at(m_kin.pod, path);
    const auto& expected = value_at(m_expected, path);
    // The server has merged the live pod's own labels into a term that has `matchLabelKeys`.
    if (live && !equivalent(live, expected) && equivalent(value_at(m_pod, path), expected) &&
        to_json(live).find("atchLabelKeys") == k_nowhere)
      set(path, live);
  }

  /// LimitRanger's note has only its last pass, so beside one no value that the template leaves open is trusted.
  void take_resources(const std::string& list) {
    const auto& metadata = m_kin.pod["metadata"];
    const auto is_resize = [](const Value& entry) { return entry["subresource"].text() == "resize"; };
    if (std::ranges::any_of(metadata["managedFields"].items(), is_resize)) return;
    const auto containers = m_pod["spec"][list];
    for (std::size_t index = 0; index < containers.items().size(); ++index) {
      const auto name = containers.at(index)["name"].text();
      const auto written = container_in(m_kin.submitted, list, name)["resources"];
      const auto expected = container_in(m_expected, list, name)["resources"];
      const auto live = container_in(m_kin.pod, list, name)["resources"];
      if (containers.at(index).origin() != nullptr || !equivalent(containers.at(index)["resources"], expected))
        continue;
      for (const std::string side : {"requests", "limits"}) {
        for (const auto& [resource, amount] : live[side].members()) {
          const bool may_be_default = metadata["annotations"]["kubernetes.io/limit-ranger"] && !written[side][resource];
          if (!may_be_default && quantity_of(amount) != quantity_of(expected[side][resource]))
            set({"spec", list, index, "resources", side, resource}, amount);
        }
      }
    }
  }

  /// Not those that controllers and plugins add for a node's conditions and for extended resources.
  void take_tolerations() {
    const auto requests = PodSpec::decode(m_kin.pod).requests;
    for (const auto& toleration : m_kin.pod["spec"]["tolerations"].items()) {
      const auto key = toleration["key"].str();
      const auto is_in = [&](const Value& pod) {
        return std::ranges::count(pod["spec"]["tolerations"].items(), toleration) > 0;
      };
      if (key.starts_with("node.kubernetes.io/") || requests.contains(key) || is_in(m_expected) || is_in(m_pod))
        continue;
      m_pod = m_pod.with({"spec", "tolerations"}, m_pod["spec"]["tolerations"].appended(stamped(toleration, m_origin)));
    }
  }

  const LiveKin& m_kin;
  Value m_expected;
  Value m_pod;
  Origin m_origin;
};

}  // namespace

void add_observed_mutations(Request& request, const EnabledPlugins& enabled) {
  if (request.old || request.object["metadata"]["ownerReferences"].origin() == nullptr ||
      kind_of(request.object) != "Pod")
    return;
  auto webhooks = webhooks_to_imitate(request);
  const auto kin = webhooks.empty() ? std::nullopt : live_kin(request);
  if (!kin) return;
  const auto its_own = mutating_webhooks(request.cluster, kin->pod);
  std::erase_if(webhooks, [&](const Webhook& each) {
    return std::ranges::none_of(its_own,
                                [&](const Webhook& its) { return its.name == each.name && its.why_not.empty(); });
  });
  const Steering steering(kin->submitted, request.object);
  if (webhooks.empty() || steering.is_switched_off) return;

  const auto name = kin->pod["metadata"]["name"].text();
  const auto actor = fmt::format("{}, as observed in pod {}", called_webhooks(webhooks), name);
  auto expected = admit(kin->submitted, request.cluster, enabled).object;
  const auto changed = Imitator(*kin, std::move(expected), request.object, actor).imitate();
  if (steering.resized_by.empty()) {
    take_observed(request, actor, changed);
  } else if (!changed.same_node(request.object)) {
    request.trail.note({called_webhooks(webhooks),
                        fmt::format("pod {} shows its work only for the old {}", name, steering.resized_by),
                        {},
                        true});
  }
}

}  // namespace podfit::admission
