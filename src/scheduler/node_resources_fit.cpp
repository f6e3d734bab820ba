#include <fmt/core.h>

#include <algorithm>

#include "model/units.hpp"
#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

bool is_ignored(const Profile& profile, std::string_view resource) {
  return is_extended_resource(resource) &&
         (profile.ignored_resources.contains(resource) ||
          profile.ignored_resource_groups.contains(resource.substr(0, resource.find('/'))));
}

class Fit final : public Filter {
 public:
  explicit Fit(const Context& context) : m_context(context) {
    Memo::Key key = {0};
    for (const auto& [resource, amount] : context.spec.amounts) {
      if (is_ignored(context.profile, resource.text())) continue;
      m_needs.push_back(
          {resource, amount, context.nodes().allocatable(resource).data(), context.cluster.requested(resource).data()});
      key.insert(key.end(), {resource.hash(), static_cast<std::uint64_t>(amount)});
    }
    m_answers = context.memo.answers(std::move(key));
  }

  void suppose(const PodMove& move) override {
    const auto& amounts = m_context.cluster.spec_of(move.pod).amounts;
    for (auto& need : m_needs) {
      auto& supposed = need.supposed;
      auto entry = std::ranges::find(supposed, move.node, &Supposed::node);
      if (entry == supposed.end()) entry = supposed.insert(entry, {move.node, 0});
      entry->amount += move.delta * amount_of(amounts, need.resource);
      if (entry->amount == 0) supposed.erase(entry);
    }
  }

  Reasons check(NodeId node) const override {
    Reasons reasons = 0;
    for (std::size_t i = 0; i < m_needs.size(); ++i) {
      if (m_needs[i].amount > m_needs[i].free(node)) reasons |= Reasons{1} << std::min<std::size_t>(i, 63);
    }
    return reasons;
  }

  void narrow(NodeSet& nodes) const override {
    auto& passing = m_answers->passing;
    m_answers->refresh(m_context.cluster.changed_nodes(), m_context.nodes().size(), nodes,
                       [&](NodeId node) { passing.set(node, check(node) == 0); });
    nodes &= passing;
  }

  bool preemption_may_cure(Reasons /*reasons*/) const override { return true; }

  std::string reason(int bit) const override {
    const auto resource = m_needs[bit].resource;
    return resource == "pods" ? "Too many pods" : "Insufficient " + resource.str();
  }

  /// Tells apart a node that is full, one that is too small, and one that lacks the resource.
  std::uint64_t signature(NodeId node) const override {
    std::uint64_t signature = 0;
    for (const auto& need : m_needs) {
      const auto size = need.allocatable[node];
      signature =
          signature * 5 + (need.amount > need.free(node) ? 1 : 0) + (need.amount > size ? 1 : 0) + (size == 0 ? 1 : 0);
    }
    return signature;
  }

  double distance(NodeId node) const override {
    double lacking = 0;
    for (const auto& need : m_needs)
      lacking += std::clamp(1 - static_cast<double>(need.free(node)) / static_cast<double>(need.amount), 0.0, 1.0);
    return lacking;
  }

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    for (const auto& need : m_needs) {
      if (need.amount <= need.free(node)) continue;
      const auto size = need.allocatable[node];
      causes.push_back({.detail = detail(need, size, need.free(node)),
                        .kind = Cause::Kind::Resource,
                        .resource = need.resource,
                        .free = need.free(node),
                        .allocatable = size,
                        .permanent = need.amount > size});
    }
    return causes;
  }

 private:
  struct Supposed {
    NodeId node;
    std::int64_t amount;
  };

  struct Need {
    Symbol resource;
    std::int64_t amount;
    const std::int64_t* allocatable;
    const std::int64_t* requested;
    std::vector<Supposed> supposed = {};  ///< On one node at a time, as a rule.

    std::int64_t free(NodeId node) const {
      auto left = allocatable[node] - requested[node];
      for (const auto& each : supposed) left -= each.node == node ? each.amount : 0;
      return left;
    }
  };

  std::string detail(const Need& need, std::int64_t size, std::int64_t free) const {
    const auto name = need.resource.text();
    if (name == "pods" && size == 0) return "pods: the node's status.allocatable has no pods, so it takes none";
    if (name == "pods") return fmt::format("pods: all {} slots are taken", size);
    const auto needs = readable_amount(name, scheduler_amount(name, m_context.spec.requests.find(name)->second));
    if (size == 0) return fmt::format("{}: needs {}, node has none", name, needs);
    return fmt::format("{}: needs {}, {} free of {}", name, needs,
                       readable_amount(name, std::max<std::int64_t>(free, 0)), amount_with_unit(name, size));
  }

  Context m_context;
  std::vector<Need> m_needs;
  std::shared_ptr<NodeAnswers> m_answers;
};

}  // namespace

std::unique_ptr<Filter> node_resources_fit_filter(const Context& context) { return std::make_unique<Fit>(context); }

}  // namespace podfit::scheduler
