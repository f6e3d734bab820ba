#include "analysis/gpu/arrivals.hpp"

#include <algorithm>
#include <set>

#include "analysis/failures.hpp"
#include "analysis/gpu/wording.hpp"
#include "model/kinds.hpp"

namespace podfit::gpu {
namespace {

bool is_overflow(Concern::Kind kind) {
  return kind == Concern::Kind::ExceedsCard || kind == Concern::Kind::LargerThanCard;
}

/// The place in the change of each new pod that has a node and may have a GPU.
std::map<PodId, std::size_t> slots_of_new_pods(const Cluster& cluster, std::size_t earlier_pods,
                                               std::span<const ObjectOutcome> outcomes) {
  std::map<std::pair<std::string_view, std::string_view>, PodId> named;
  for (auto pod = static_cast<PodId>(earlier_pods); pod < cluster.pod_count(); ++pod) {
    const auto& shape = cluster.shape_of(pod);
    if (shape.gpu_pod && cluster.pod(pod).holds_node())
      named[{shape.namespace_name.text(), cluster.pod(pod).name}] = pod;
  }
  std::map<PodId, std::size_t> slots;
  for (std::size_t slot = 0; slot < outcomes.size() && !named.empty(); ++slot) {
    if (!outcomes[slot].workload) continue;
    const auto home = outcomes[slot].applied.manifest["metadata"]["namespace"].text();
    for (const auto& placement : outcomes[slot].workload->placements) {
      if (const auto found = named.find({home, placement.pod}); found != named.end()) slots[found->second] = slot;
    }
  }
  return slots;
}

/// The line that sets the share which vLLM takes, if one does.
Span vllm_setting(const Tenant& tenant) {
  for (const auto& container : tenant.text["spec"]["containers"].items()) {
    for (const auto* list : {"args", "command"}) {
      for (const auto& word : container[list].items()) {
        if (word.text().find("gpu-memory-utilization") != std::string_view::npos) return word.span();
      }
    }
  }
  return {};
}

/// Where it declares its memory, or else where it asks for a GPU.
Span declaration_of(const Tenant& tenant) {
  Span asked;
  for (const auto& container : all_containers(tenant.text["spec"])) {
    for (const auto& [resource, amount] : container["resources"]["limits"].members()) {
      if (resource == tenant.resource && container["name"].text() == tenant.container) return amount.span();
      if (!asked && is_extended_resource(resource) && resource.find("gpu") != std::string::npos) asked = amount.span();
    }
  }
  return asked;
}

std::vector<Concern> concerns_of_all(std::span<const NodeLedger> nodes, const Cluster& cluster, const Limits& limits) {
  std::vector<Concern> concerns;
  for (const auto& node : nodes) std::ranges::move(concerns_of(node, cluster, limits), std::back_inserter(concerns));
  return concerns;
}

}  // namespace

Arrivals::Arrivals(const Cluster& cluster, std::size_t earlier_pods, std::span<const ObjectOutcome> outcomes,
                   const Limits& limits, Reach reach)
    : m_limits(limits) {
  const auto slots = slots_of_new_pods(cluster, earlier_pods, outcomes);
  if (slots.empty()) return;
  std::set<NodeId> touched;
  for (const auto& [pod, slot] : slots) touched.insert(cluster.pod(pod).node);
  m_nodes = ledgers(cluster, std::vector(touched.begin(), touched.end()));
  m_concerns = concerns_of_all(m_nodes, cluster, limits);
  // A rollout may only move the trouble from one node to another, which takes every node to tell.
  if (reach == Reach::ForFindings && std::ranges::count(m_concerns, Severity::Error, &Concern::severity) > 0) {
    m_nodes = ledgers(cluster);
    m_concerns = concerns_of_all(m_nodes, cluster, limits);
  }
  for (const auto& concern : m_concerns) {
    const auto is_of_whole_cards = concern.kind == Concern::Kind::Unevaluated && !concern.node->is_shared();
    if (concern.kind == Concern::Kind::NoPriorityOrder || is_of_whole_cards) continue;
    const Tenant* charged = nullptr;
    for (const auto place : concern.tenants) {
      const auto& tenant = concern.node->tenants[place];
      if (slots.contains(tenant.pod) && (charged == nullptr || tenant.declared > charged->declared)) charged = &tenant;
    }
    if (charged != nullptr) m_charges.push_back({&concern, charged, slots.at(charged->pod)});
  }
}

const Tenant* Arrivals::overfilling(std::size_t slot) const {
  for (const auto& charge : m_charges) {
    if (charge.slot == slot && is_overflow(charge.concern->kind)) return charge.tenant;
  }
  return nullptr;
}

/// It compares the excess on the nodes of `charges`, together with those on which the workload has a part in any.
bool Arrivals::was_so_before(const std::vector<Concern>& earlier, std::span<const Charge> charges) const {
  const auto rule = rule_of(charges.front().concern->kind);
  const auto& workload = charges.front().tenant->workload;
  const auto counts = [&](const Concern& each) {
    return each.severity == Severity::Error && rule_of(each.kind) == rule;
  };
  std::set<std::string_view> nodes;
  for (const auto& charge : charges) nodes.insert(charge.concern->node->name);
  for (const auto* side : {&earlier, &m_concerns}) {
    for (const auto& concern : *side) {
      const auto is_its = [&](std::size_t place) { return concern.node->tenants[place].workload == workload; };
      if (counts(concern) && std::ranges::any_of(concern.tenants, is_its)) nodes.insert(concern.node->name);
    }
  }
  const auto excess_of = [&](const std::vector<Concern>& concerns) {
    double total = 0;
    for (const auto& concern : concerns)
      total += counts(concern) && nodes.contains(concern.node->name) ? static_cast<double>(concern.excess) : 0;
    return total;
  };
  return excess_of(m_concerns) <= excess_of(earlier);
}

std::vector<Finding> Arrivals::findings(const Cluster& before, std::span<const ObjectOutcome> outcomes) const {
  std::map<std::tuple<Concern::Kind, std::size_t, std::string>, std::vector<Charge>> causes;
  for (const auto& charge : m_charges) {
    const auto& concern = *charge.concern;
    const bool is_of_pool = concern.kind == Concern::Kind::NotEnforced;
    causes[{concern.kind, is_of_pool ? 0 : charge.slot, is_of_pool ? concern.node->pool : ""}].push_back(charge);
  }
  const bool has_error =
      std::ranges::any_of(m_charges, [](const Charge& each) { return each.concern->severity == Severity::Error; });
  const auto earlier_nodes = has_error ? ledgers(before) : std::vector<NodeLedger>();
  const auto earlier = concerns_of_all(earlier_nodes, before, m_limits);

  std::vector<Finding> found;
  for (const auto& [cause, charges] : causes) {
    const auto kind = std::get<0>(cause);
    const auto& first = *std::ranges::min_element(charges, {}, &Charge::slot);
    const auto& outcome = outcomes[first.slot];
    // Its verdict has a note of its own.
    if (kind == Concern::Kind::Unevaluated && outcome.workload->verdict == Verdict::Unknown) continue;
    std::vector<const Concern*> concerns;
    for (const auto& charge : charges) concerns.push_back(charge.concern);
    auto finding = finding_of(concerns);
    finding.object = name_of(outcome.applied.manifest);
    finding.message.insert(0, finding.object->str() + ": ");
    finding.slot = first.slot;
    finding.key = kind == Concern::Kind::Unevaluated ? "gpu" : std::get<2>(cause);
    if (kind == Concern::Kind::NotEnforced) finding.severity = Severity::Note;
    if (finding.severity == Severity::Error && was_so_before(earlier, charges)) {
      finding.severity = Severity::Warning;
      finding.details.push_back({"It was so before the change, which does not add to it."});
    }
    if (kind == Concern::Kind::VllmExceedsCard || kind == Concern::Kind::VllmMayExceedCard)
      add_label(finding, {vllm_setting(*first.tenant)});
    if (finding.labels.empty()) {
      const auto& tenant = *first.tenant;
      add_label(finding,
                {declaration_of(tenant),
                 tenant.resource.empty() || !tenant.declared ? "" : memory_text(*tenant.declared) + " of one card"});
    }
    if (finding.labels.empty()) add_label(finding, name_label(outcome.applied.manifest));
    found.push_back(std::move(finding));
  }
  return found;
}

}  // namespace podfit::gpu
