#include "analysis/gpu/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/gpu/guards.hpp"
#include "analysis/gpu/wording.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

Result<> require_named(std::string_view kind, const std::vector<std::string>& names, std::span<const NodeLedger> nodes,
                       std::string NodeLedger::* field) {
  std::set<std::string> known;
  for (const auto& node : nodes) known.insert(node.*field);
  known.erase("");
  for (const auto& name : names) {
    if (known.contains(name)) continue;
    return fail(fmt::format("--{0}: the cluster has no GPU {0} {1}; it has {2}", kind, quote(name),
                            known.empty() ? "none" : abridged(std::vector(known.begin(), known.end()), 8)));
  }
  return {};
}

bool is_chosen(const NodeLedger& node, const Choice& choice) {
  if (!choice.namespace_name.empty() &&
      std::ranges::count(node.tenants, choice.namespace_name, &Tenant::namespace_name) == 0)
    return false;
  return (choice.nodes.empty() && choice.pools.empty()) || std::ranges::count(choice.nodes, node.name) > 0 ||
         std::ranges::count(choice.pools, node.pool) > 0;
}

std::vector<Pool> pools_among(std::span<const NodeLedger> nodes) {
  std::map<std::tuple<std::string, Scheme, Enforcement>, std::vector<std::size_t>> members;
  for (std::size_t place = 0; place < nodes.size(); ++place)
    members[{nodes[place].pool, nodes[place].scheme, nodes[place].enforcement}].push_back(place);
  std::vector<Pool> pools;
  pools.reserve(members.size());
  for (auto& [key, places] : members)
    pools.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), std::move(places)});
  return pools;
}

/// One cause is one finding: that of a workload wherever its pods are, and otherwise that of a pool.
std::vector<Finding> findings_by_cause(const std::vector<Concern>& concerns) {
  std::map<std::tuple<Concern::Kind, std::string, std::string>, std::vector<const Concern*>> causes;
  for (const auto& concern : concerns) {
    const auto subject = concern.culprit ? concern.node->tenants[*concern.culprit].workload.str() : concern.node->pool;
    causes[{concern.kind, subject, concern.kind == Concern::Kind::Unevaluated ? concern.fact : ""}].push_back(&concern);
  }
  std::vector<Finding> findings;
  findings.reserve(causes.size());
  for (auto& [cause, group] : causes) {
    auto finding = finding_of(group);
    const auto& first = *group.front();
    if (first.culprit) {
      finding.object = first.node->tenants[*first.culprit].workload;
      finding.message.insert(0, finding.object->str() + ": ");
    } else {
      if (!first.node->pool.empty()) finding.message.insert(0, "pool " + first.node->pool + ": ");
      finding.key = first.node->pool;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::string conclusion_of(const Survey& survey, const Choice& choice) {
  if (survey.nodes.empty()) {
    return choice.namespace_name.empty() ? "the cluster has no GPU"
                                         : fmt::format("no pod of namespace {} has a GPU", choice.namespace_name);
  }
  std::int64_t cards = 0;
  std::int64_t shared = 0;
  std::int64_t advisory = 0;
  std::int64_t tenants = 0;
  for (const auto& node : survey.nodes) {
    cards += std::ssize(node.cards);
    tenants += std::ssize(node.tenants);
    if (node.is_shared() && node.enforcement != Enforcement::Unknown) shared += std::ssize(node.cards);
    if (node.enforcement == Enforcement::Advisory) advisory += std::ssize(node.cards);
  }
  auto text = fmt::format("{} on {} of {}", counted(tenants, "pod"), cards > 0 ? counted(cards, "card") : "the cards",
                          counted(std::ssize(survey.nodes), "node"));
  if (shared > 0) text += fmt::format("; {} shared, {} with no memory limit", shared, advisory);
  return text;
}

}  // namespace

std::vector<Exposure> Survey::blast_radius(const NodeLedger& node, const Card& card) const {
  std::vector<Exposure> exposed;
  for (const auto place : std::set(card.tenants.begin(), card.tenants.end())) {
    const auto& tenant = node.tenants[place];
    auto found = std::ranges::find(exposed, tenant.workload, &Exposure::workload);
    if (found == exposed.end())
      found = exposed.insert(found, {tenant.workload, 0, replicas.at(tenant.workload.str()), is_serving(tenant)});
    ++found->here;
  }
  return exposed;
}

Result<CheckResult> survey_gpus(const Cluster& cluster, const Limits& limits, const Choice& choice) {
  Survey survey{.nodes = ledgers(cluster), .limits = limits};
  const auto named = require_named("node", choice.nodes, survey.nodes, &NodeLedger::name).and_then([&] {
    return require_named("pool", choice.pools, survey.nodes, &NodeLedger::pool);
  });
  if (!named) return fail(named.error());
  const bool has_other_nodes = survey.nodes.size() < cluster.nodes().size();
  const bool has_gpus = !survey.nodes.empty();
  for (const auto& node : survey.nodes) {
    for (const auto& tenant : node.tenants) ++survey.replicas[tenant.workload.str()];
  }
  std::erase_if(survey.nodes, [&](const NodeLedger& node) { return !is_chosen(node, choice); });
  survey.pools = pools_among(survey.nodes);

  std::vector<Concern> concerns;
  for (const auto& node : survey.nodes) std::ranges::move(concerns_of(node, cluster, limits), back_inserter(concerns));
  std::erase_if(concerns, [&](const Concern& concern) {
    return !choice.namespace_name.empty() && std::ranges::none_of(concern.tenants, [&](std::size_t place) {
      return concern.node->tenants[place].namespace_name == choice.namespace_name;
    });
  });

  CheckResult result;
  result.question = CheckResult::Question::Gpu;
  result.findings = findings_by_cause(concerns);
  // A taint would leave the other pods nowhere to go if every node had a GPU.
  if (has_other_nodes) find_untainted(cluster, survey.nodes, result.findings);
  find_unbounded_namespaces(cluster, survey.nodes, choice.namespace_name, result.findings);
  if (const bool is_hidden = cluster.coverage().hides("Pod"); has_gpus && (is_hidden || !cluster.saw("Pod"))) {
    result.findings.push_back({.rule = "not-evaluated",
                               .severity = Severity::Note,
                               .message = is_hidden ? "not all pods could be listed, so cards may have more tenants"
                                                    : "the snapshot holds no pods, so its cards are taken to be empty",
                               .key = "pods"});
  }
  result.has_unknowns = std::ranges::count(result.findings, "not-evaluated", &Finding::rule) > 0;
  result.conclusion = conclusion_of(survey, choice);
  result.gpu = std::make_shared<const Survey>(std::move(survey));
  return result;
}

}  // namespace podfit::gpu
