#include "admission/kyverno/conditions.hpp"
#include "admission/kyverno/kyverno.hpp"
#include "admission/kyverno/patches.hpp"
#include "admission/kyverno/rules.hpp"
#include "admission/kyverno/unevaluated.hpp"
#include "model/schema.hpp"

namespace podfit::kyverno {
namespace {

Value mutated(Value object, const Value& mutation, const Rule& rule, Scope scope, int nesting);

Value after_loop(Value object, const Value& loop, const Rule& rule, const Scope& scope, int nesting) {
  const auto elements = elements_of(loop, scope);
  if (elements.is_missing()) throw RuleError("the list of its foreach is not there");
  // A merge puts its item first, so going backwards keeps the order. Autogen does not copy `order`.
  const bool is_ordered = loop["order"] && rule.template_path.empty();
  const bool descends =
      is_ordered ? loop["order"].text() == "Descending" : static_cast<bool>(loop["patchStrategicMerge"]);
  const auto count = elements.items().size();
  for (std::size_t turn = 0; turn < count; ++turn) {
    const auto index = descends ? count - 1 - turn : turn;
    if (!elements.at(index)) continue;
    auto inner = scope.at_element(elements.at(index), index, nesting);
    inner.load(loop["context"]);
    if (conditions_hold(loop["preconditions"], inner)) object = mutated(object, loop, rule, inner, nesting + 1);
  }
  return object;
}

Value mutated(Value object, const Value& mutation, const Rule& rule, Scope scope, int nesting) {
  if (!mutation["foreach"].empty()) {
    // Nor does autogen copy a nested loop, which is left to the pod.
    if (nesting > 0 && !rule.template_path.empty()) return object;
    for (const auto& loop : mutation["foreach"].items()) {
      object = after_loop(object, loop, rule, scope, nesting);
      scope.set_object(object);
    }
    return object;
  }
  if (const auto& overlay = mutation["patchStrategicMerge"])
    return apply_overlay(object, rule.shifted(scope.substitute(overlay)), actor_of(rule.policy), scope.budget());
  return apply_json_patch(object, scope.substitute(mutation["patchesJson6902"]), actor_of(rule.policy), scope.budget());
}

/// The object as the rule leaves it.
Value after_rule(Rule& rule, const Subject& subject, const Value& variables, const Cluster& cluster) {
  const auto& mutation = rule.written["mutate"];
  Budget budget;
  const auto scope = rule.enter(subject, variables, cluster, budget);
  if (!scope) return subject.object;
  if (!mutation["targets"].empty()) throw Unmodelled("changes other objects (mutate.targets)");
  auto object = mutated(subject.object, mutation, rule, *scope, 0);
  if (object == subject.object) return subject.object;
  if (!rule.doubt.empty()) throw Unmodelled(rule.doubt);
  const auto identity = [](const Value& each) {
    return std::tuple(each["apiVersion"], each["kind"], each["metadata"]["namespace"]);
  };
  if (identity(object) != identity(subject.object) || object["metadata"]["name"] != subject.object["metadata"]["name"])
    throw Unmodelled("changes the name, namespace or kind of the object");
  if (check_fields(object) && !check_fields(subject.object))
    throw Unmodelled("writes a field that the API does not have, or one of the wrong type");
  return object;
}

}  // namespace

void mutate(admission::Request& request) {
  note_cel_policies(request);
  const auto policies = policies_for(request);
  if (policies.empty()) return;
  // The server fills in defaults only after the last policy, so the rules go on from each other's own results.
  auto subject = Subject::of(request);
  Value variables;
  for (const auto& policy : policies) {
    for (const auto& written : policy["spec"]["rules"].items()) {
      auto rule = written["mutate"].empty() ? std::nullopt : Rule::select(policy, written, subject);
      if (!rule) continue;
      if (!variables) variables = subject.variables();
      try {
        const auto object = after_rule(*rule, subject, variables, request.cluster);
        if (object.same_node(subject.object)) continue;
        subject.object = object;
        variables = variables.with({"request", "object"}, object);
        request.mutate(actor_of(policy), object.with({"metadata", "name"}, request.object["metadata"]["name"]));
        if (policy["spec"]["applyRules"].text() == "One") break;
      } catch (const Unmodelled& obstacle) {
        const auto& mutation = written["mutate"];
        rule->note(request.trail, obstacle.what(), mutation["targets"].empty() && touches_scheduling(mutation));
      }
    }
  }
}

}  // namespace podfit::kyverno
