#include "autoscaler/node_groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

using autoscaler::NodeGroup;

struct Groups {
  explicit Groups(const Surroundings& around)
      : settings(autoscaler::GroupSettings::decode(around.settings.node_groups).value_or(autoscaler::GroupSettings())),
        all(find_node_groups(around.cluster, settings,
                             autoscaler::parse_status(autoscaler::autoscaler_status(around.cluster).text()))) {}

  autoscaler::GroupSettings settings;
  std::vector<NodeGroup> all;
};

/// Whether its name, its labels or its taints say so, or the pod selects it.
bool is_meant_for_devices(const NodeGroup& group, const Value& pod) {
  const auto tells = [](std::string_view text) {
    const auto lower = lowercase(text);
    return lower.find("gpu") != std::string::npos || lower.find("accelerator") != std::string::npos;
  };
  if (tells(group.name)) return true;
  if (!group.pool.empty() && pod["spec"]["nodeSelector"][group.pool_key.text()].text() == group.pool.text())
    return true;
  if (group.templates.empty()) return false;
  const auto& node = group.templates.front().node;
  return std::ranges::any_of(node.labels.entries(), [&](const auto& each) { return tells(each.first.text()); }) ||
         std::ranges::any_of(node.taints, [&](const Taint& each) { return tells(each.key.text()); });
}

bool offers_a_device(const autoscaler::NodeTemplate& made) {
  return std::ranges::any_of(made.node.allocatable,
                             [](const Amount& each) { return is_extended_resource(each.resource.text()); });
}

std::vector<Advice> check_templates(const Subject& subject) {
  const auto& workload = subject.workload();
  const bool lacks_node = workload.pending > 0 || (workload.verdict == Verdict::Unknown && workload.unscaled);
  if (!lacks_node || workload.is_unchanged) return {};
  const auto requests = pod_requests(subject.pod()["spec"]);
  const auto device = std::ranges::find_if(
      requests, [](const auto& each) { return is_extended_resource(each.first) && !each.second.is_zero(); });
  if (device == requests.end()) return {};
  std::vector<Advice> found;
  for (const auto& group : subject.around.shared<Groups>().all) {
    if (group.size > 0 || group.max_size == 0 || std::ranges::any_of(group.templates, offers_a_device) ||
        !is_meant_for_devices(group, subject.pod()))
      continue;
    found.push_back(
        {.message =
             fmt::format("its pods need {}, and the node group {} is empty, with {} that offers it", device->first,
                         group.name, group.templates.empty() ? "no known template" : "no template"),
         .labels = {},
         .key = group.name,
         .help = fmt::format("tell the autoscaler what the group's nodes have (on AWS, the tag "
                             "k8s.io/cluster-autoscaler/node-template/resources/{}), and put the same in the group's "
                             "template in .podfit.yaml",
                             device->first)});
  }
  return found;
}

std::vector<Advice> check_timeouts(const Subject& subject) {
  const auto& workload = subject.workload();
  if (workload.scale_ups.empty() || workload.is_unchanged) return {};
  const auto& [settings, groups] = subject.around.shared<Groups>();
  const auto& nodes = subject.around.cluster.nodes();
  std::vector<Advice> found;
  for (const auto& group : groups) {
    const auto is_awaited = [&](const Placement& each) {
      return each.node.text().starts_with(group.node_prefix()) && !nodes[nodes.find(each.node)].added_by.empty();
    };
    if (!group.settings || group.settings->provision_seconds <= settings.max_provision_seconds ||
        std::ranges::none_of(workload.placements, is_awaited))
      continue;
    const auto& takes = group.settings->written["provisionTime"];
    const auto& allowed = subject.around.settings.node_groups["maxNodeProvisionTime"];
    found.push_back({.message = fmt::format("its pods wait for the node group {}, whose nodes take {}, and Cluster "
                                            "Autoscaler gives up after {}",
                                            group.name, takes.text(), allowed ? allowed.text() : "15m"),
                     .labels = {},
                     .key = group.name,
                     .help = fmt::format("raise its --max-node-provision-time above {}", takes.text())});
  }
  return found;
}

}  // namespace

const Rule k_node_group_without_template{
    .id = "node-group-without-template",
    .severity = Severity::Warning,
    .summary = "a GPU node group may not grow from zero",
    .harm =
        "With no node to copy, Cluster Autoscaler goes by the cloud's description of a group. If that lacks the GPU, "
        "it concludes that a new node would not help, and the pods stay Pending. It is reported only for a changed "
        "workload whose pods ask for a device and find no node.",
    .cure = "Describe the group's nodes to the autoscaler, and in its `template` in the settings, or keep one node.",
    .check = check_templates,
    .needs_snapshot = true};

const Rule k_node_provision_timeout{
    .id = "node-provision-timeout",
    .severity = Severity::Warning,
    .summary = "a new node takes longer than the autoscaler waits",
    .harm =
        "Cluster Autoscaler removes a node that has not come up within --max-node-provision-time, and puts its group "
        "in backoff. GPU nodes, which install drivers first, are the usual case. It is reported only for pods that "
        "wait for a group whose `provisionTime` is in the settings.",
    .cure = "Raise --max-node-provision-time, and `maxNodeProvisionTime` with it, or use an image that starts faster.",
    .check = check_timeouts,
    .needs_snapshot = true};

}  // namespace podfit::rules
