#include <fmt/core.h>

#include <algorithm>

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
  explicit Fit(const Context& context) : m_context(context), m_fitting(context.nodes().size(), true) {
    for (const auto& [resource, amount] : context.spec.amounts) {
      if (is_ignored(context.profile, resource.text())) continue;
      auto& need = m_needs.emplace_back(Need{resource, amount, &context.nodes().allocatable(resource), {}});
      need.free = *need.allocatable;
      const auto& requested = context.cluster.requested(resource);
      for (std::size_t node = 0; node < need.free.size(); ++node) need.free[node] -= requested[node];
      m_fitting &= NodeSet::where(need.free.size(), [&](NodeId node) { return need.amount <= need.free[node]; });
    }
  }

  void observe(const PodMove& move) override {
    const auto& amounts = m_context.cluster.spec_of(move.pod).amounts;
    for (auto& need : m_needs) need.free[move.node] -= move.delta * amount_of(amounts, need.resource);
    m_fitting.set(move.node, check(move.node) == 0);
  }

  Reasons check(NodeId node) const override {
    Reasons reasons = 0;
    for (std::size_t i = 0; i < m_needs.size(); ++i) {
      if (m_needs[i].amount > m_needs[i].free[node]) reasons |= Reasons{1} << std::min<std::size_t>(i, 63);
    }
    return reasons;
  }

  void narrow(NodeSet& nodes) const override { nodes &= m_fitting; }
  bool preemption_may_cure(Reasons /*reasons*/) const override { return true; }

  std::string reason(int bit) const override {
    const auto resource = m_needs[bit].resource;
    return resource == "pods" ? "Too many pods" : "Insufficient " + resource.str();
  }

  /// Tells apart a node that is full, one that is too small, and one that lacks the resource.
  std::uint64_t signature(NodeId node) const override {
    std::uint64_t signature = 0;
    for (const auto& need : m_needs) {
      const auto size = (*need.allocatable)[node];
      signature =
          signature * 5 + (need.amount > need.free[node] ? 1 : 0) + (need.amount > size ? 1 : 0) + (size == 0 ? 1 : 0);
    }
    return signature;
  }

  double distance(NodeId node) const override {
    double lacking = 0;
    for (const auto& need : m_needs)
      lacking += std::clamp(1 - static_cast<double>(need.free[node]) / static_cast<double>(need.amount), 0.0, 1.0);
    return lacking;
  }

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    for (const auto& need : m_needs) {
      if (need.amount <= need.free[node]) continue;
      const auto size = (*need.allocatable)[node];
      causes.push_back({.detail = detail(need, size, need.free[node]),
                        .kind = Cause::Kind::Resource,
                        .resource = need.resource,
                        .free = need.free[node],
                        .allocatable = size,
                        .permanent = need.amount > size});
    }
    return causes;
  }

 private:
  struct Need {
    Symbol resource;
    std::int64_t amount;
    const std::vector<std::int64_t>* allocatable;
    std::vector<std::int64_t> free;
  };

  std::string detail(const Need& need, std::int64_t size, std::int64_t free) const {
    const auto name = need.resource.text();
    if (name == "pods" && size == 0) return "pods: the node's status.allocatable has no pods, so it takes none";
    if (name == "pods") return fmt::format("pods: all {} slots are taken", size);
    const auto needs = readable_amount(name, scheduler_amount(name, m_context.spec.requests.find(name)->second));
    if (size == 0) return fmt::format("{}: needs {}, node has none", name, needs);
    return fmt::format("{}: needs {}, {} free of {}", name, needs,
                       readable_amount(name, std::max<std::int64_t>(free, 0)), readable_amount(name, size));
  }

  Context m_context;
  std::vector<Need> m_needs;
  NodeSet m_fitting;
};

}  // namespace

std::unique_ptr<Filter> node_resources_fit_filter(const Context& context) { return std::make_unique<Fit>(context); }

}  // namespace podfit::scheduler
