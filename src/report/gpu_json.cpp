#include "analysis/gpu/survey.hpp"
#include "report/gpu.hpp"
#include "report/json_parts.hpp"

namespace podfit {
namespace {

Value enforcement_json(gpu::Enforcement enforcement) {
  constexpr std::string_view k_names[] = {"exclusive", "enforced", "advisory", "unknown"};
  return Value::string(k_names[static_cast<int>(enforcement)]);
}

Value tenant_json(const gpu::Tenant& tenant) {
  return Value::object({{"namespace", Value::string(tenant.namespace_name)},
                        {"name", Value::string(tenant.name)},
                        {"workload", Value::object(identity(tenant.workload))},
                        {"declaredBytes", integer_or_null(tenant.declared)},
                        {"held", Value::boolean(tenant.is_held)}});
}

Value card_json(const gpu::Survey& survey, const gpu::NodeLedger& node, const gpu::Card& card) {
  const auto exposure_json = [](const gpu::Exposure& each) {
    return Value::object(identity(each.workload))
        .with("pods", Value::integer(each.here))
        .with("replicas", Value::integer(each.everywhere))
        .with("losesService", Value::boolean(each.loses_service()));
  };
  const bool is_known = node.unevaluated.empty();
  return Value::object(
      {{"id", Value::string(card.id)},
       {"healthy", Value::boolean(card.is_healthy)},
       {"memoryBytes", integer_or_null(card.memory)},
       {"slots", card.slots > 0 ? Value::integer(card.slots) : Value::null()},
       {"declaredBytes", is_known ? Value::integer(card.declared) : Value::null()},
       {"headroomBytes", is_known && card.memory ? Value::integer(*card.memory - card.declared) : Value::null()},
       {"tenants", array_of(card.tenants, [&](std::size_t place) { return tenant_json(node.tenants[place]); })},
       {"blastRadius", array_of(survey.blast_radius(node, card), exposure_json)}});
}

Value gpu_node_json(const gpu::Survey& survey, const gpu::NodeLedger& node) {
  constexpr std::string_view k_holds[] = {"never", "sometimes", "always", "unknown"};
  const auto* assignment = node.is_recorded ? "recorded" : "possible";
  return Value::object(
      {{"name", Value::string(node.name)},
       {"pool", text_or_null(node.pool)},
       {"product", text_or_null(node.product)},
       {"scheme", Value::string(to_string(node.scheme))},
       {"memory", enforcement_json(node.enforcement)},
       {"evidence", text_or_null(node.evidence)},
       {"notEvaluated", text_or_null(node.unevaluated)},
       {"assignment", node.unevaluated.empty() ? Value::string(assignment) : Value::null()},
       {"fits", Value::string(k_holds[static_cast<int>(node.fits)])},
       {"tenants", array_of(node.tenants, tenant_json)},
       {"cards", array_of(node.cards, [&](const gpu::Card& card) { return card_json(survey, node, card); })}});
}

}  // namespace

Value gpu_json(const gpu::Survey& survey) {
  const auto pool_json = [&](const gpu::Pool& pool) {
    const auto name_json = [&](std::size_t place) { return Value::string(survey.nodes[place].name); };
    return Value::object({{"name", text_or_null(pool.name)},
                          {"scheme", Value::string(to_string(pool.scheme))},
                          {"memory", enforcement_json(pool.enforcement)},
                          {"nodes", array_of(pool.nodes, name_json)}});
  };
  return Value::object(
      {{"pools", array_of(survey.pools, pool_json)},
       {"nodes", array_of(survey.nodes, [&](const gpu::NodeLedger& node) { return gpu_node_json(survey, node); })}});
}

}  // namespace podfit
