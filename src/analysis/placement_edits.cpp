#include "analysis/placement_edits.hpp"

namespace podfit {

bool marks_trouble(const Taint& taint) {
  const auto key = taint.key.text();
  return key.starts_with("node.kubernetes.io/") || key.starts_with("node.cloudprovider.kubernetes.io/") ||
         key.starts_with("karpenter.sh/") || key.ends_with("ClusterAutoscaler") || key.ends_with("not-ready") ||
         key.ends_with("impending-node-termination");
}

bool guards_control_plane(const Taint& taint) {
  return taint.key == "node-role.kubernetes.io/control-plane" || taint.key == "node-role.kubernetes.io/master";
}

Value toleration_for(const Taint& taint) {
  auto toleration = Value::object({{"key", Value::string(taint.key.text())},
                                   {"operator", Value::string(taint.value.empty() ? "Exists" : "Equal")}});
  if (!taint.value.empty()) toleration = toleration.with("value", Value::string(taint.value.text()));
  return toleration.with("effect", Value::string(taint.effect == TaintEffect::NoExecute ? "NoExecute" : "NoSchedule"));
}

std::vector<Edit> prefer_terms(const Value& manifest, const Path& parent, std::optional<std::size_t> only) {
  constexpr auto k_required = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr auto k_preferred = "preferredDuringSchedulingIgnoredDuringExecution";
  const auto& written = value_at(manifest, parent);
  const auto terms = written[k_required].items();
  const auto weighted = [&](std::size_t index) {
    return Value::object({{"weight", Value::integer(100)}, {"podAffinityTerm", terms[index]}});
  };
  std::vector<Edit> edits;
  if (only && terms.size() > 1) {
    edits = {{Edit::Kind::Append, parent / Path{k_preferred}, weighted(*only)},
             {Edit::Kind::Remove, parent / Path{k_required, *only}}};
  } else if (written[k_preferred].is_missing()) {
    edits.push_back({Edit::Kind::Rename, parent / Path{k_required}, Value::string(k_preferred)});
    for (std::size_t index = 0; index < terms.size(); ++index)
      edits.push_back({Edit::Kind::Set, parent / Path{k_preferred, index}, weighted(index)});
  } else {
    for (std::size_t index = 0; index < terms.size(); ++index)
      edits.push_back({Edit::Kind::Append, parent / Path{k_preferred}, weighted(index)});
    edits.push_back({Edit::Kind::Remove, parent / Path{k_required}});
  }
  return edits;
}

}  // namespace podfit
