#include "scheduler/volume_binding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit::scheduler {
namespace {

constexpr Reasons k_node_conflict = 1;
constexpr Reasons k_no_volume = 2;
constexpr Reasons k_no_space = 4;
constexpr Reasons k_volume_gone = 8;

bool waits_for_pod(const Storage& storage, const Claim& claim) {
  const auto* its_class = find_in(storage.classes, claim.wants.class_name);
  return !claim.bound && claim.volume.empty() && its_class != nullptr && its_class->waits_for_pod;
}

std::string size_of(const Claim& claim) { return readable_amount("storage", claim.wants.bytes); }

/// The volumes that suit one claim. Local volumes are as many as the nodes, so they are looked up by host.
class Offers {
 public:
  Offers(const Storage& storage, const Claim& claim) {
    for (const auto& [name, volume] : storage.volumes) {
      if (volume.offers.class_name != claim.wants.class_name || !volume.suits(claim)) continue;
      if (volume.claim == claim.name) m_reserved = &volume;
      const auto& terms = volume.nodes.terms;
      const auto* only = terms.size() == 1 && terms[0].labels.size() == 1 ? terms[0].labels.data() : nullptr;
      const bool is_local = only != nullptr && only->key == host_key() && only->op == Requirement::Operator::In &&
                            only->values.size() == 1;
      m_by_host[is_local ? only->values[0] : Symbol()].push_back(&volume);
    }
  }

  /// The one reserved for the claim, or else the smallest that is not `taken`.
  const Volume* best(const Node& node, const std::vector<ClaimBinding>& taken) const {
    if (m_reserved != nullptr) return m_reserved->nodes.matches(node) ? m_reserved : nullptr;
    const auto* host = node.labels.find(host_key());
    const Volume* best = nullptr;
    for (const auto key : {Symbol(), host != nullptr ? *host : Symbol()}) {
      const auto* volumes = find_in(m_by_host, key);
      if (volumes == nullptr) continue;
      for (const auto* volume : *volumes) {
        if (best != nullptr && best->offers.bytes <= volume->offers.bytes) continue;
        if (volume->nodes.matches(node) && std::ranges::count(taken, volume, &ClaimBinding::volume) == 0) best = volume;
      }
    }
    return best;
  }

 private:
  static Symbol host_key() {
    static const Symbol k_key("kubernetes.io/hostname");
    return k_key;
  }

  const Volume* m_reserved = nullptr;
  std::unordered_map<Symbol, std::vector<const Volume*>> m_by_host;
};

class VolumeBinding final : public Filter {
 public:
  struct Plan {
    std::vector<ClaimBinding> bindings;
    std::vector<std::pair<Reasons, const Claim*>> faults;
  };

  explicit VolumeBinding(const Context& context) : m_context(context), m_storage(context.cluster.storage()) {
    for (std::size_t i = 0; i < context.pod.claims.size(); ++i) {
      const auto* claim = context.claim(i);
      if (claim != nullptr && claim->bound) m_bound.push_back(claim);
      if (claim != nullptr && waits_for_pod(m_storage, *claim))
        m_waiting.emplace_back(claim, Offers(m_storage, *claim));
    }
    std::ranges::stable_sort(m_waiting, {}, [](const auto& each) { return each.first->wants.bytes; });
  }

  Plan plan(NodeId id) const {
    const auto& node = m_context.nodes()[id];
    Plan plan;
    for (const auto* claim : m_bound) {
      const auto* volume = find_in(m_storage.volumes, claim->volume);
      if (volume != nullptr && volume->nodes.matches(node)) continue;
      plan.faults.emplace_back(volume == nullptr ? k_volume_gone : k_node_conflict, claim);
      break;
    }
    for (const auto& [claim, offers] : m_waiting) {
      plan.bindings.push_back({claim, claim->selected_node.empty() ? offers.best(node, plan.bindings) : nullptr});
      const auto fault = plan.bindings.back().volume != nullptr ? 0 : provisioning_fault(*claim, node);
      if (fault == 0) continue;
      plan.faults.emplace_back(fault, claim);
      break;
    }
    return plan;
  }

  Reasons check(NodeId node) const override {
    Reasons reasons = 0;
    for (const auto& fault : plan(node).faults) reasons |= fault.first;
    return reasons;
  }

  std::string reason(int bit) const override {
    constexpr const char* k_reasons[] = {"node(s) didn't match PersistentVolume's node affinity",
                                         "node(s) didn't find available persistent volumes to bind",
                                         "node(s) did not have enough free storage",
                                         "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)"};
    return k_reasons[bit];
  }

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    for (const auto& [fault, claim] : plan(node).faults) {
      const auto index = std::ranges::find(m_context.pod.claims, claim->name.second) - m_context.pod.claims.begin();
      causes.push_back({.detail = fmt::format("claim {}: {}", claim->name.second.text(), describe(fault, *claim)),
                        .at = claim->written ? claim->written["spec"] : m_context.spec.claim_volumes[index].written,
                        .permanent = fault == k_node_conflict});
    }
    return causes;
  }

 private:
  Reasons provisioning_fault(const Claim& claim, const Node& node) const {
    const auto& its_class = m_storage.classes.at(claim.wants.class_name);
    if (!claim.selected_node.empty() && claim.selected_node != node.name) return k_no_volume;
    if (its_class.driver.empty() || !its_class.allowed_nodes.matches(node)) return k_no_volume;
    const auto* tracked = find_in(m_storage.tracks_capacity, its_class.driver);
    if (tracked == nullptr || !*tracked) return 0;
    const auto has_room = [&](const auto& entry) {
      const auto& capacity = entry.second;
      return capacity.class_name == claim.wants.class_name && capacity.bytes >= claim.wants.bytes &&
             capacity.nodes.matches(node.labels);
    };
    return std::ranges::any_of(m_storage.capacities, has_room) ? 0 : k_no_space;
  }

  std::string describe(Reasons fault, const Claim& claim) const {
    const auto class_name = claim.wants.class_name.text();
    if (fault == k_volume_gone) return fmt::format("its volume {} does not exist", claim.volume.text());
    if (fault == k_node_conflict)
      return fmt::format("its volume {} is tied to {}", claim.volume.text(),
                         m_storage.volumes.at(claim.volume).nodes.str());
    if (fault == k_no_space) return fmt::format("class {} reports no room for {} here", class_name, size_of(claim));
    if (!claim.selected_node.empty())
      return fmt::format("its volume is being provisioned for {}", claim.selected_node.text());
    const auto& its_class = m_storage.classes.at(claim.wants.class_name);
    return fmt::format("no free volume of class {} offers {} here, and the class provisions {}", class_name,
                       size_of(claim), its_class.driver.empty() ? "none" : "only in " + its_class.allowed_nodes.str());
  }

  Context m_context;
  const Storage& m_storage;
  std::vector<const Claim*> m_bound;
  std::vector<std::pair<const Claim*, Offers>> m_waiting;
};

std::string why_unbound(const Storage& storage, const Claim& claim) {
  if (!claim.volume.empty())
    return fmt::format("the volume that it names, {}, is missing, taken or unsuitable", claim.volume.text());
  const auto none_free = "no free volume offers " + size_of(claim);
  if (claim.wants.class_name.empty()) return "it has no StorageClass (its own or a default), and " + none_free;
  const auto* its_class = find_in(storage.classes, claim.wants.class_name);
  const auto* fault = its_class == nullptr
                          ? "does not exist"
                          : (its_class->driver.empty() ? "provisions nothing" : "has not provisioned it");
  return fmt::format("its StorageClass {} {}, and {}", quote(claim.wants.class_name.text()), fault, none_free);
}

}  // namespace

std::optional<Rejection> volume_binding_pre_filter(const Context& context) {
  const auto& storage = context.cluster.storage();
  std::optional<Rejection> unbound;
  for (std::size_t i = 0; i < context.pod.claims.size(); ++i) {
    const auto* claim = context.claim(i);
    if (claim == nullptr) return missing_claim(context, i);
    const auto& at = claim->written ? claim->written["spec"] : context.spec.claim_volumes[i].written;
    const auto name = quote(claim->name.second.text());
    if (claim->lost || claim->terminating) {
      const auto message = claim->lost
                               ? fmt::format("persistentvolumeclaim {} bound to non-existent persistentvolume {}", name,
                                             quote(claim->volume.text()))
                               : fmt::format("persistentvolumeclaim {} is being deleted", name);
      return Rejection{message, {message, at}};
    }
    if (unbound || claim->bound || waits_for_pod(storage, *claim)) continue;
    unbound = {"pod has unbound immediate PersistentVolumeClaims",
               {fmt::format("claim {} is not bound: {}", name, why_unbound(storage, *claim)), at}};
  }
  return unbound;
}

std::unique_ptr<Filter> volume_binding_filter(const Context& context) {
  return context.pod.claims.empty() ? nullptr : std::make_unique<VolumeBinding>(context);
}

std::vector<ClaimBinding> bindings_on(const Context& context, NodeId node) {
  return VolumeBinding(context).plan(node).bindings;
}

}  // namespace podfit::scheduler
