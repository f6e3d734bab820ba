#include "admission/inference.hpp"

#include <algorithm>

#include "admission/admission.hpp"
#include "base/text.hpp"

namespace podfit {
namespace {

struct Provider {
  std::string_view name;
  std::string_view label_prefix;
  std::string_view version_mark;  ///< In `kubeletVersion`, which also marks nodes that have no such label.
  bool has_namespace_plugins;     ///< All three have ExtendedResourceToleration.
};

constexpr Provider k_providers[] = {{"EKS", "eks.amazonaws.com/", "-eks-", false},
                                    {"GKE", "cloud.google.com/gke-", "-gke.", false},
                                    {"AKS", "kubernetes.azure.com/", "", true}};

const Provider* provider_of(const Cluster& cluster) {
  for (const auto& node : cluster.nodes()) {
    for (const auto& provider : k_providers) {
      const auto is_its = [&](const Labels::Entry& label) {
        return label.first.text().starts_with(provider.label_prefix);
      };
      const bool has_mark = !provider.version_mark.empty() &&
                            node.kubelet_version.text().find(provider.version_mark) != std::string_view::npos;
      if (has_mark || std::ranges::any_of(node.labels.entries(), is_its)) return &provider;
    }
  }
  return nullptr;
}

/// The template of a live pod's owner. Only a difference from it shows that admission added something.
Value template_of(const Cluster& cluster, const PodShape& shape) {
  return cluster.objects().find(shape.owner_kind.text(), shape.namespace_name.text(),
                                shape.owner_name.text())["spec"]["template"]["spec"];
}

bool gained_toleration(const Cluster& cluster, const PodShape& shape, std::string_view key) {
  const auto is_it = [&](const Toleration& each) {
    return each.key == key && each.any_value && each.effect == TaintEffect::NoSchedule;
  };
  if (std::ranges::none_of(shape.spec->tolerations, is_it)) return false;
  const auto written = template_of(cluster, shape);
  return written && !written["runtimeClassName"] &&
         std::ranges::none_of(Toleration::decode_all(written["tolerations"]), is_it);
}

bool gained_namespace_selector(const Cluster& cluster, const PodShape& shape) {
  if (shape.spec->node_selector.requirements.empty()) return false;
  const auto holder = cluster.objects().find("Namespace", {}, shape.namespace_name.text());
  const auto selector = holder["metadata"]["annotations"]["scheduler.alpha.kubernetes.io/node-selector"].text();
  if (selector.empty()) return false;
  const auto key = trim(split(selector, '=').front());
  const auto written = template_of(cluster, shape);
  return written && !written["nodeSelector"][key] &&
         std::ranges::any_of(shape.spec->node_selector.requirements,
                             [&](const Requirement& each) { return each.key == key; });
}

}  // namespace

std::map<std::string, std::string> infer_admission_plugins(const Cluster& cluster) {
  std::map<std::string, std::string> found;
  if (const auto* provider = provider_of(cluster)) {
    for (const auto plugin : k_optional_plugins) {
      if (plugin != "ExtendedResourceToleration" && !provider->has_namespace_plugins) continue;
      found.emplace(plugin, "the nodes are " + std::string(provider->name) + "'s");
    }
  }
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
    const auto& shape = cluster.shape(id);
    if (shape.owner_name.empty() || cluster.pods_of(id).empty()) continue;
    const auto note = [&](const char* plugin, std::string_view gained) {
      found.emplace(plugin, "pod " + cluster.full_name(cluster.pods_of(id).front()) + " gained " + std::string(gained));
    };
    for (const auto& [resource, amount] : shape.spec->amounts) {
      if (is_extended_resource(resource.text()) && gained_toleration(cluster, shape, resource.text())) {
        note("ExtendedResourceToleration", "a toleration for " + resource.str());
      }
    }
    if (shape.owner_kind != "DaemonSet" && gained_toleration(cluster, shape, "node.kubernetes.io/memory-pressure")) {
      note("PodTolerationRestriction", "a toleration for memory pressure");
    }
    if (gained_namespace_selector(cluster, shape)) note("PodNodeSelector", "its namespace's node selector");
  }
  return found;
}

}  // namespace podfit
