#include <fmt/core.h>

#include <algorithm>

#include "analysis/gpu/guards.hpp"
#include "analysis/gpu/scheme.hpp"
#include "analysis/guardrails/planner.hpp"
#include "base/shell.hpp"
#include "base/text.hpp"
#include "model/validation/formats.hpp"

namespace podfit::guardrails {
namespace {

/// The GPU nodes of one pool that take the same taint.
struct Pool {
  std::vector<NodeId> open;  ///< Those that have none, in the order of their names.
  std::set<PodId> tenants;
  std::string present;  ///< A taint that another of them has.
};

/// A workload, with what the scheduler reads of each of its samples.
struct Placed {
  Workload* workload;
  std::vector<PodSpec> specs;
};

class Tainting {
 public:
  Tainting(Planner& planner, std::string name, const Taint& taint, const Pool& pool)
      : m_planner(planner), m_cluster(planner.cluster), m_name(std::move(name)), m_taint(taint), m_pool(pool) {
    for (const auto node : pool.open) m_is_open.set(node, true);
  }

  void plan(const std::vector<Placed>& workloads) {
    const auto subject = m_name.empty() ? "the GPU nodes of no pool" : "pool " + m_name;
    if (m_pool.open.empty()) return m_planner.note_present(subject, "it has the taint " + m_pool.present);
    if (!m_planner.sees(subject, {"Node"})) return;
    if (auto reason = obstacle(workloads); !reason.empty()) return m_planner.leave_out(subject, std::move(reason));
    std::vector<std::string> commands;
    for (const auto id : m_pool.open) {
      auto& node = m_trial.nodes.emplace_back(m_cluster.nodes()[id]);
      node.taints.push_back(m_taint);
      commands.push_back(fmt::format("kubectl taint node {} {}", shell_word(node.name.text()), m_taint.str()));
    }
    // A node that an autoscaler adds would have the taint too.
    if (const auto node_pool = m_cluster.objects().find("NodePool.karpenter.sh", {}, m_name)) {
      const auto written =
          constant(R"({"value": "present", "effect": "NoSchedule"})").with("key", Value::string(m_taint.key.text()));
      const auto& taints = node_pool["spec"]["template"]["spec"]["taints"];
      m_trial.objects.push_back(
          node_pool.with({"spec", "template", "spec", "taints"}, (taints ? taints : Value::array()).appended(written)));
    }
    if (!m_planner.passes(subject, m_trial)) return;
    auto why = fmt::format(
        "Keeps pods that need no GPU off {}. It evicts none. Put it in the settings of the node pool too, or new nodes "
        "will lack it.",
        subject);
    if (m_gains_toleration) {
      why += std::ranges::count(m_planner.plan.guardrails, "tolerations", &Guardrail::group) > 0
                 ? " Its GPU pods tolerate it only through the Kyverno policy, so apply the manifests first."
                 : " Its GPU pods tolerate it only because admission adds the toleration.";
    }
    m_planner.add_commands(std::move(commands), std::move(why));
  }

 private:
  bool is_here(PodId pod) const {
    const auto& live = m_cluster.pod(pod);
    return live.is_active() && live.node != k_no_node && m_is_open.contains(live.node);
  }

  /// Whether the pod selects one of the nodes, and, if it asks for GPUs, that node has them.
  bool may_come(const PodSpec& spec, bool for_gpus) const {
    return std::ranges::any_of(m_pool.open, [&](NodeId id) {
      const auto& node = m_cluster.nodes()[id];
      const auto is_offered = [&](const Amount& each) {
        return m_planner.inventory.is_gpu_resource(each.resource.text()) &&
               amount_of(node.allocatable, each.resource) > 0;
      };
      return (!for_gpus || std::ranges::any_of(spec.amounts, is_offered)) && spec.node_selector.matches(node.labels) &&
             spec.required_nodes.matches(node);
    });
  }

  /// What is plain without a simulation. The workloads that need one are added to the trial.
  std::string obstacle(const std::vector<Placed>& workloads) {
    for (const auto id : m_pool.open) {
      if (!validation::dns_subdomain(m_cluster.nodes()[id].name.text()).empty())
        return "a node's name is not a valid one";
    }
    const auto is_for_others = [&](const Node& node) {
      return !m_is_open.contains(m_cluster.nodes().find(node.name)) &&
             std::ranges::none_of(node.taints, gpu::keeps_pods_off);
    };
    if (std::ranges::none_of(m_cluster.nodes(), is_for_others)) return "no other node takes pods that need no GPU";
    for (const auto& [name, home] : m_planner.inventory.homes) {
      for (const auto pod : home.strays) {
        if (is_here(pod) && !tolerates(m_cluster.spec_of(pod).tolerations, m_taint))
          return fmt::format("the pod {} does not tolerate {}", m_cluster.full_name(pod), m_taint.str());
      }
    }
    for (const auto& each : workloads) {
      if (auto reason = weigh(*each.workload, each.specs); !reason.empty()) return reason;
    }
    return {};
  }

  std::string weigh(Workload& workload, const std::vector<PodSpec>& specs) {
    const auto complaint = [&](std::string_view need) {
      return fmt::format("{} {}, and does not tolerate {}", workload.name(), need, m_taint.str());
    };
    const auto is_shut_out = [&](const PodSpec& spec) { return !tolerates(spec.tolerations, m_taint); };
    const bool has_pods_here = std::ranges::any_of(workload.pods, [&](PodId pod) { return is_here(pod); });
    // Its controller goes by the template, before any admission.
    if (has_pods_here && kind_of(workload.object) == "DaemonSet") {
      const auto written = Toleration::decode_all(template_of(workload.object)["spec"]["tolerations"]);
      return tolerates(written, m_taint) ? "" : complaint("runs on its nodes");
    }
    bool is_exposed = has_pods_here && (specs.empty() || std::ranges::any_of(specs, is_shut_out));
    bool asks_for_gpus = false;
    for (std::size_t index = 0; index < specs.size(); ++index) {
      const auto& spec = specs[index];
      if (spec.may_use_gpu() && may_come(spec, true)) {
        if (is_shut_out(spec)) return complaint("can use its GPUs");
        const auto& written = workload.samples[index].submitted["spec"]["tolerations"];
        m_gains_toleration = m_gains_toleration || !tolerates(Toleration::decode_all(written), m_taint);
        asks_for_gpus = true;
      }
      const bool is_choosy = !spec.node_selector.requirements.empty() || !spec.required_nodes.terms.empty();
      if (!is_shut_out(spec) || !is_choosy || kind_of(workload.object) == "DaemonSet" || !may_come(spec, false))
        continue;
      if (has_no_other_node(spec)) return complaint("selects only its nodes");
      is_exposed = true;
    }
    // Such a tenant gets its card by an annotation or a claim.
    const auto is_tenant = [&](PodId pod) { return is_here(pod) && m_pool.tenants.contains(pod); };
    if (is_exposed && !asks_for_gpus && std::ranges::any_of(workload.pods, is_tenant))
      return complaint("uses its GPUs");
    if (is_exposed) m_trial.restarted.push_back(&workload);
    return {};
  }

  bool has_no_other_node(const PodSpec& spec) const {
    const auto& nodes = m_cluster.nodes();
    auto suitable = nodes.matching(spec.node_selector);
    suitable &= nodes.matching(spec.required_nodes);
    suitable &= nodes.tolerated_by(spec.tolerations);
    bool has_other = false;
    suitable.for_each([&](NodeId node) { has_other = has_other || !m_is_open.contains(node); });
    return !has_other;
  }

  Planner& m_planner;
  const Cluster& m_cluster;
  std::string m_name;
  Taint m_taint;
  const Pool& m_pool;
  NodeSet m_is_open{m_cluster.nodes().size(), false};
  Trial m_trial;
  bool m_gains_toleration = false;
};

}  // namespace

Taint gpu_taint_of(const Node& node, const GpuSettings& settings) {
  // These are the keys that each vendor's own DaemonSets tolerate.
  std::string key = "nvidia.com/gpu";
  const auto sharing = gpu::sharing_of(node, settings);
  if (sharing && sharing->scheme == gpu::Scheme::Amd) key = "amd.com/gpu";
  if (sharing && sharing->scheme == gpu::Scheme::Intel) key = sharing->groups.front().resource;
  return {Symbol(key), Symbol("present")};
}

void plan_taints(Planner& planner) {
  const auto& cluster = planner.cluster;
  std::map<std::pair<std::string, Taint>, Pool> pools;
  for (const auto& ledger : gpu::ledgers(cluster)) {
    const auto& node = cluster.nodes()[ledger.node];
    auto& pool = pools[{ledger.pool, gpu_taint_of(node, cluster.gpu_settings())}];
    if (const auto taint = std::ranges::find_if(node.taints, gpu::keeps_pods_off); taint != node.taints.end()) {
      pool.present = taint->str();
      continue;
    }
    pool.open.push_back(ledger.node);
    for (const auto& tenant : ledger.tenants) pool.tenants.insert(tenant.pod);
  }
  std::vector<Placed> workloads;
  if (std::ranges::any_of(pools, [](const auto& each) { return !each.second.open.empty(); })) {
    for (auto& [name, home] : planner.inventory.homes) {
      for (auto& workload : home.workloads) {
        auto& specs = workloads.emplace_back(Placed{&workload, {}}).specs;
        for (const auto& sample : workload.samples) specs.push_back(PodSpec::decode(sample.admitted));
      }
    }
  }
  for (const auto& [key, pool] : pools) Tainting(planner, key.first, key.second, pool).plan(workloads);
}

}  // namespace podfit::guardrails
