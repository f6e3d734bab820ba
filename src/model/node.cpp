#include "model/node.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/amount_limit.hpp"

namespace podfit {
namespace {

constexpr std::array<std::string_view, 4> k_effects = {"", "NoSchedule", "PreferNoSchedule", "NoExecute"};

TaintEffect effect_of(const Value& holder) {
  const auto index = std::ranges::find(k_effects, holder["effect"].text()) - k_effects.begin();
  return index < std::ssize(k_effects) ? static_cast<TaintEffect>(index) : TaintEffect::Any;
}

std::vector<Requirement> requirements(const Value& expressions) {
  std::vector<Requirement> decoded;
  for (const auto& expression : expressions.items()) decoded.push_back(Requirement::decode(expression));
  return decoded;
}

std::vector<Amount> offered_amounts(const Value& list) {
  auto amounts = scheduler_amounts(resource_list(list));
  for (auto& each : amounts) each.amount = std::min(each.amount, k_largest_amount);
  return amounts;
}

}  // namespace

std::vector<Amount> scheduler_amounts(const ResourceList& list) {
  std::vector<Amount> amounts;
  for (const auto& [name, quantity] : list) {
    const auto amount = std::min(scheduler_amount(name, quantity), k_largest_amount + 1);
    if (amount > 0) amounts.push_back({Symbol(name), amount});
  }
  return amounts;
}

std::int64_t amount_of(const std::vector<Amount>& amounts, Symbol resource) {
  const auto found = std::ranges::find(amounts, resource, &Amount::resource);
  return found == amounts.end() ? 0 : found->amount;
}

std::string Taint::str() const {
  return key.str() + (value.empty() ? "" : '=' + value.str()) + ':' +
         std::string(k_effects.at(static_cast<std::size_t>(effect)));
}

std::vector<Toleration> Toleration::decode_all(const Value& tolerations) {
  std::vector<Toleration> decoded;
  for (const auto& each : tolerations.items()) {
    decoded.push_back({Symbol(each["key"].text()), Symbol(each["value"].text()), each["operator"].text() == "Exists",
                       effect_of(each)});
  }
  return decoded;
}

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) {
    return (each.effect == TaintEffect::Any || each.effect == taint.effect) &&
           (each.key.empty() || each.key == taint.key) && (each.any_value || each.value == taint.value);
  });
}

Node Node::decode(const Value& node) {
  Node decoded;
  decoded.name = Symbol(node["metadata"]["name"].text());
  decoded.labels = Labels(node["metadata"]["labels"]);
  decoded.unschedulable = node["spec"]["unschedulable"].is_true();
  for (const auto& taint : node["spec"]["taints"].items()) {
    decoded.taints.push_back({Symbol(taint["key"].text()), Symbol(taint["value"].text()), effect_of(taint)});
  }
  const auto& status = node["status"];
  decoded.kubelet_version = Symbol(status["nodeInfo"]["kubeletVersion"].text());
  decoded.allocatable = offered_amounts(status[status["allocatable"] ? "allocatable" : "capacity"]);
  decoded.capacity = status["capacity"] ? offered_amounts(status["capacity"]) : decoded.allocatable;
  for (const auto& condition : status["conditions"].items()) {
    if (condition["type"].text() == "Ready") decoded.is_ready = condition["status"].text() == "True";
  }
  const auto& annotations = node["metadata"]["annotations"];
  decoded.is_protected = annotations["karpenter.sh/do-not-disrupt"].text() == "true" ||
                         annotations["cluster-autoscaler.kubernetes.io/scale-down-disabled"].text() == "true";
  for (const auto* key : {"hami.io/node-nvidia-register", "hami.io/device-cordon", "volcano.sh/node-vgpu-register"}) {
    if (annotations[key]) decoded.gpu_annotations = decoded.gpu_annotations.with(key, annotations[key]);
  }
  for (const auto& image : status["images"].items()) {
    const auto size = std::clamp<std::int64_t>(image["sizeBytes"].integer_or(0), 0, k_largest_amount);
    for (const auto& name : image["names"].items()) decoded.images.push_back({Symbol(name.text()), size});
  }
  return decoded;
}

Symbol Node::pool() const {
  static const std::array k_keys = {Symbol("karpenter.sh/nodepool"),
                                    Symbol("eks.amazonaws.com/nodegroup"),
                                    Symbol("cloud.google.com/gke-nodepool"),
                                    Symbol("kubernetes.azure.com/agentpool"),
                                    Symbol("agentpool"),
                                    Symbol("alpha.eksctl.io/nodegroup-name"),
                                    Symbol("kops.k8s.io/instancegroup")};
  if (!named_pool.empty()) return named_pool;
  for (const auto key : k_keys) {
    if (const auto* value = labels.find(key)) return *value;
  }
  return {};
}

Symbol Node::zone() const {
  static const Symbol k_keys[] = {Symbol("topology.kubernetes.io/zone"),
                                  Symbol("failure-domain.beta.kubernetes.io/zone")};
  for (const auto key : k_keys) {
    if (const auto* value = labels.find(key)) return *value;
  }
  return {};
}

NodeTerm NodeTerm::decode(const Value& term) {
  return {requirements(term["matchExpressions"]), requirements(term["matchFields"])};
}

std::vector<NodeTerm> NodeTerm::decode_preferred(const Value& terms) {
  std::vector<NodeTerm> decoded;
  for (const auto& term : terms.items()) {
    decoded.push_back(decode(term["preference"]));
    decoded.back().weight = static_cast<std::int32_t>(term["weight"].integer_or(0));
  }
  return decoded;
}

bool NodeTerm::matches(const Node& node) const {
  return !(labels.empty() && fields.empty()) &&
         std::ranges::all_of(labels, [&](const Requirement& each) { return each.matches(node.labels); }) &&
         std::ranges::all_of(fields, [&](const Requirement& each) { return each.matches(&node.name); });
}

NodeSelector NodeSelector::decode(const Value& selector) {
  NodeSelector decoded;
  for (const auto& term : selector["nodeSelectorTerms"].items()) decoded.terms.push_back(NodeTerm::decode(term));
  return decoded;
}

NodeSelector NodeSelector::from_topologies(const Value& topologies) {
  NodeSelector decoded;
  for (const auto& topology : topologies.items()) {
    decoded.terms.push_back({requirements(topology["matchLabelExpressions"]), {}});
    for (auto& requirement : decoded.terms.back().labels) requirement.op = Requirement::Operator::In;
  }
  return decoded;
}

bool NodeSelector::matches(const Node& node) const {
  return terms.empty() || std::ranges::any_of(terms, [&](const NodeTerm& term) { return term.matches(node); });
}

std::string NodeSelector::str() const {
  std::vector<std::string> texts;
  for (const auto& term : terms) {
    Selector all{term.labels};
    all.requirements.insert(all.requirements.end(), term.fields.begin(), term.fields.end());
    texts.push_back(all.str());
  }
  return join(texts, " or ");
}

}  // namespace podfit
