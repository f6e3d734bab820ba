#include "usage/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "base/text.hpp"

namespace podfit::usage {
namespace {

struct LabelSpelling {
  std::string_view pod;
  std::string_view namespace_name;
};

/// The first that a series has counts.
constexpr std::array<LabelSpelling, 4> k_label_spellings = {
    {{"exported_pod", "namespace"}, {"pod_name", "pod_namespace"}, {"podname", "podnamespace"}, {"pod", "namespace"}}};

std::string_view first_label(const LabelledSeries& series, std::initializer_list<std::string_view> names) {
  for (const auto name : names)
    if (const auto value = series.label(name); !value.empty()) return value;
  return {};
}

bool is_exporter_pod(std::string_view name) {
  return name.find("dcgm-exporter") != k_nowhere || name.find("hami-device-plugin") != k_nowhere ||
         name.starts_with("nvidia-dcgm");
}

}  // namespace

WorkloadLabels::WorkloadLabels(const Dataset& dataset) {
  for (const auto& series : dataset) {
    const auto* const metric = find_metric(series.label("__name__"));
    if (metric == nullptr) continue;
    // HAMi's old labels go with old names, which may stand beside the new ones.
    if (!first_label(series, {"exported_pod", "pod_name"}).empty()) m_renamed.insert(metric->exporter);
  }
}

PodName WorkloadLabels::pod(const LabelledSeries& series, Exporter exporter) const {
  for (const auto& spelling : k_label_spellings) {
    const auto name = series.label(spelling.pod);
    if (name.empty()) continue;
    if (spelling.pod == "pod" && (m_renamed.contains(exporter) || is_exporter_pod(name))) break;
    return {std::string(first_label(series, {"exported_namespace", spelling.namespace_name, "namespace"})),
            std::string(name)};
  }
  return {};
}

std::string part_of(const LabelledSeries& series) {
  return fmt::format("{}/{}/{}", first_label(series, {"exported_container", "ctrname", "container"}),
                     series.label("model_name"), series.label("engine"));
}

std::string node_of(const LabelledSeries& series) {
  // Unless the exporter is told its node, it gives its own pod's name as the host's.
  const auto node = first_label(series, {"node", "kubernetes_node", "node_name", "nodeid", "Hostname", "hostname"});
  return is_exporter_pod(node) ? "" : std::string(node);
}

CardUse card_of(const LabelledSeries& series) {
  const auto index = first_label(series, {"gpu", "device_index", "deviceidx"});
  CardUse card{.id = std::string(first_label(series, {"UUID", "uuid", "device_uuid", "deviceuuid"})),
               .node = node_of(series),
               .index = parse_integer(index),
               .product = std::string(first_label(series, {"modelName", "device_type", "devicetype"}))};
  if (card.id.empty() && !index.empty())
    card.id =
        fmt::format("{}/{}", card.node.empty() ? first_label(series, {"Hostname", "instance"}) : card.node, index);
  if (const auto instance = series.label("GPU_I_ID"); !instance.empty() && !card.id.empty()) {
    card.id += fmt::format("/mig-{}", instance);
    card.product = trim(fmt::format("{} MIG {}", card.product, series.label("GPU_I_PROFILE")));
  }
  return card;
}

}  // namespace podfit::usage
