#include <fmt/core.h>

#include <algorithm>

#include "analysis/placement_edits.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"

namespace podfit::proposals {
namespace {

constexpr auto k_required = "requiredDuringSchedulingIgnoredDuringExecution";

/// Extends `path` down to the value of `tree` that `wanted` was written as. A live pod's has only its content to go by.
bool descend(const Value& tree, const Value& wanted, Path& path) {
  if (wanted.span() ? tree.span() == wanted.span() : tree == wanted) return true;
  for (const auto& [key, value] : tree.members()) {
    path.emplace_back(key);
    if (descend(value, wanted, path)) return true;
    path.pop_back();
  }
  for (std::size_t index = 0; index < tree.items().size(); ++index) {
    path.emplace_back(index);
    if (descend(tree.at(index), wanted, path)) return true;
    path.pop_back();
  }
  return false;
}

/// Where under `field` of the manifest's pod spec the cause was written; empty if it was not.
Path path_of(const Situation& situation, const Cause& cause, const Path& field) {
  auto path = pod_spec_path(situation) / field;
  const auto depth = path.size();
  const auto& tree = value_at(situation.manifest(), path);
  // An only child can span the same text as its parent, so the search starts below the field.
  const auto parent = tree.is_array() ? Value::array({tree.items().begin(), tree.items().end()}) : tree.with_span({});
  return cause.at && descend(parent, cause.at, path) && path.size() > depth ? path : Path();
}

void soften_term(const Situation& situation, const Cause& cause, Proposals& found) {
  const bool is_anti = cause.kind == Cause::Kind::AntiAffinity;
  const Path rules = {"affinity", is_anti ? "podAntiAffinity" : "podAffinity"};
  const auto path = path_of(situation, cause, rules / Path{k_required});
  if (path.empty()) return;
  const auto parent = pod_spec_path(situation) / rules;
  const auto& term = value_at(situation.manifest(), path);
  auto edits = prefer_terms(situation.manifest(), parent, std::get<std::size_t>(path[parent.size() + 1]));
  const auto key = term["topologyKey"].text();
  const auto domain = key == "kubernetes.io/hostname" ? "node" : key.substr(key.find('/') + 1);
  propose(found, editing(situation,
                         fmt::format("make the {}affinity to {} by {} preferred", is_anti ? "anti-" : "",
                                     Selector::decode(term["labelSelector"]).str(), domain),
                         fmt::format(fmt::runtime(is_anti ? "those pods may share a {}, and fail together"
                                                          : "it may run in another {} than those pods"),
                                     domain),
                         Invasiveness::Rule, std::move(edits)));
}

void soften_spread(const Situation& situation, const Cause& cause, Proposals& found) {
  const auto path = path_of(situation, cause, {"topologySpreadConstraints"});
  if (path.empty()) return;
  propose(found, editing(situation, fmt::format("spread over {} with ScheduleAnyway", cause.at["topologyKey"].text()),
                         "its pods may pile up in one domain, and fail together", Invasiveness::Rule,
                         {set(path / Path{"whenUnsatisfiable"}, "ScheduleAnyway"),
                          {Edit::Kind::Remove, path / Path{"minDomains"}}}));
}

void correct_label(const Situation& situation, const Cause& cause, Proposals& found) {
  const auto& [key, value] = cause.near_miss;
  if (key.empty()) return;
  std::vector<Edit> edits;
  if (auto entry = path_of(situation, cause, {"nodeSelector"}); !entry.empty()) {
    // Found by its content alone, it may be another entry with the same value.
    if (!cause.at.span() && cause.at.text() != value.text()) entry.back() = key.str();
    edits.push_back(cause.at.text() != value.text() ? set(entry, value.text())
                                                    : Edit{Edit::Kind::Rename, entry, Value::string(key.text())});
  } else if (const auto expression = path_of(situation, cause, {"affinity", "nodeAffinity", k_required});
             !expression.empty()) {
    if (cause.at["key"].text() != key.text()) {
      edits.push_back(set(expression / Path{"key"}, key.text()));
    } else if (cause.at["values"].items().size() == 1) {
      edits.push_back(set(expression / Path{"values", std::size_t{0}}, value.text()));
    } else {
      edits.push_back({Edit::Kind::Append, expression / Path{"values"}, Value::string(value.text())});
    }
  }
  propose(found,
          editing(situation,
                  fmt::format("select {}={}, as the nodes have it", key.text(), value.empty() ? "\"\"" : value.text()),
                  "it is a guess that these are the nodes you meant", Invasiveness::Value, std::move(edits)));
}

void tolerate(const Situation& situation, const Blocker& blocker, Proposals& found) {
  std::vector<Edit> edits;
  std::vector<std::string> names;
  bool is_control_plane = false;
  // Every pod tolerates a lost node for five minutes, so such a taint is not always among the causes.
  const auto& nodes = situation.cluster.nodes();
  const auto is_troubled = [&](Symbol name) {
    return nodes.find(name) != k_no_node && std::ranges::any_of(nodes[nodes.find(name)].taints, marks_trouble);
  };
  if (std::ranges::all_of(blocker.nodes, is_troubled)) return;
  for (const auto& cause : blocker.causes) {
    if (cause.plugin == "NodeUnschedulable" || (cause.kind == Cause::Kind::Taint && marks_trouble(cause.taint))) return;
    if (cause.kind != Cause::Kind::Taint) continue;
    const auto& taint = cause.taint;
    edits.push_back({Edit::Kind::Append, pod_spec_path(situation) / Path{"tolerations"}, toleration_for(taint)});
    names.push_back(taint.str());
    is_control_plane = is_control_plane || guards_control_plane(taint);
  }
  propose(found, editing(situation, "tolerate " + abridged(names),
                         is_control_plane ? "it may run beside the control plane"
                                          : "it may run on nodes that were set aside for other work",
                         is_control_plane ? Invasiveness::Drastic : Invasiveness::Rule, std::move(edits)));
}

bool can_be_cured(const Cause& cause) {
  if (cause.kind == Cause::Kind::NodeLabel) return !cause.near_miss.first.empty();
  return cause.kind == Cause::Kind::Resource ? cause.allocatable > 0
                                             : cause.kind != Cause::Kind::Other || !cause.permanent;
}

}  // namespace

void for_placement(const Situation& situation, Proposals& found) {
  constexpr int k_most_groups = 3;
  int groups = 0;
  for (const auto& blocker : situation.workload.diagnosis.blockers) {
    if (!std::ranges::all_of(blocker.causes, can_be_cured)) continue;
    const auto before = found.size();
    for (const auto& cause : blocker.causes) {
      if (cause.kind == Cause::Kind::AntiAffinity || cause.kind == Cause::Kind::Affinity)
        soften_term(situation, cause, found);
      if (cause.kind == Cause::Kind::Spread) soften_spread(situation, cause, found);
      if (cause.kind == Cause::Kind::NodeLabel) correct_label(situation, cause, found);
    }
    tolerate(situation, blocker, found);
    if (found.size() > before && ++groups == k_most_groups) return;
  }
}

}  // namespace podfit::proposals
