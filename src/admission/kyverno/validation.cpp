#include <fmt/core.h>

#include <algorithm>

#include "admission/kyverno/conditions.hpp"
#include "admission/kyverno/denial.hpp"
#include "admission/kyverno/kyverno.hpp"
#include "admission/kyverno/pattern.hpp"
#include "admission/kyverno/rules.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"

namespace podfit::kyverno {
namespace {

Fit enforces(const Value& action) {
  return action.text() == "Enforce" || action.text() == "enforce" ? Fit::Yes : Fit::No;
}

const Value& action_overrides(const Value& policy, const Value& validation) {
  const auto& own = validation["failureActionOverrides"];
  return own.empty() ? policy["spec"]["validationFailureActionOverrides"] : own;
}

Fit is_enforced(const Value& policy, const Value& validation, const Subject& subject) {
  for (const auto& each : action_overrides(policy, validation).items()) {
    const auto& selector = each["namespaceSelector"];
    if (!each["namespaces"].empty() && !fits_any_wildcard(each["namespaces"], subject.namespace_name())) continue;
    if (const auto fit = selects_namespace(selector, subject); fit != Fit::No)
      return fit == Fit::Yes ? enforces(each["action"]) : fit;
  }
  return enforces(validation["failureAction"] ? validation["failureAction"]
                                              : policy["spec"]["validationFailureAction"]);
}

/// Most rules only audit, which costs far less to see than whether they match.
bool may_refuse(const Value& policy, const Value& validation, const Subject& subject) {
  return !validation.empty() &&
         (!action_overrides(policy, validation).empty() || is_enforced(policy, validation, subject) != Fit::No);
}

/// One rule's `validate` on one object.
class Validator {
 public:
  using Outcome = std::optional<Violation>;

  explicit Validator(const Rule& rule) : m_rule(rule) {}

  /// Whether the rule came to a result, and was not skipped.
  bool has_applied() const { return m_has_applied; }

  Outcome check(const Value& validation, const Value& target, const Scope& scope, int nesting = 0) {
    if (validation["deny"]) return deny(validation["deny"], target, scope);
    if (validation["pattern"] || validation["anyPattern"]) return patterns(validation, target, scope, nesting);
    for (const auto* feature : {"cel", "podSecurity", "manifests", "assert"}) {
      if (validation[feature]) throw Unmodelled(fmt::format("uses validate.{}", feature));
    }
    for (const auto& loop : validation["foreach"].items()) {
      const auto elements = elements_of(loop, scope);
      for (std::size_t index = 0; index < elements.items().size(); ++index) {
        const auto& element = elements.at(index);
        if (!element) continue;
        auto inner = scope.at_element(element, index, nesting);
        inner.load(loop["context"]);
        if (!takes_element(loop, inner)) continue;
        const bool is_scoped = element.is_object() && !loop["elementScope"].is_false();
        if (auto violation = check(loop, is_scoped ? element : target, inner, nesting + 1)) {
          violation->message.insert(0, "validation failure: ");
          return violation;
        }
      }
    }
    return {};
  }

 private:
  /// Kyverno passes over an element whose preconditions it cannot evaluate.
  static bool takes_element(const Value& loop, const Scope& scope) {
    try {
      return conditions_hold(loop["preconditions"], scope);
    } catch (const RuleError&) {
      return false;
    }
  }

  /// A message does not change the result, so one that cannot be filled in is given as it is written.
  static std::string filled_in(const Value& message, const Scope& scope) {
    try {
      return scope.substitute(message).str();
    } catch (const Unmodelled&) {
      return message.str();
    }
  }

  std::string own_message(const Scope& scope) const { return filled_in(m_rule.written["validate"]["message"], scope); }

  Outcome deny(const Value& written, const Value& target, const Scope& scope) {
    m_has_applied = true;
    std::vector<Value> held;
    if (!conditions_hold(written["conditions"], scope, &held)) return {};
    std::vector<std::string> parts = {own_message(scope)};
    for (const auto& condition : held) parts.push_back(filled_in(condition["message"], scope));
    std::erase(parts, "");
    const auto actor = actor_of(m_rule.policy);
    Violation violation{parts.empty() ? fmt::format("validation error: rule {} failed", m_rule.name())
                                      : join(parts, "; ")};
    violation.culprits = {{name_in(target), actor + " refuses this"},
                          {held.empty() ? written : held.front()["key"], "by this condition"}};
    return violation;
  }

  static Value name_in(const Value& holder) {
    for (const auto& each : {holder["metadata"]["name"], holder["name"]}) {
      if (each.span()) return each;
    }
    return holder;
  }

  void blame(const Mismatch& mismatch, const Value& target, Violation& violation) const {
    const auto steps = split(mismatch.path, '/');
    violation.field = steps[steps.size() - 2];
    // What the server fills in has no line, so the nearest value above it stands for it.
    auto place = target;
    auto value = target;
    for (const auto step : std::span(steps).subspan(1, steps.size() - 2)) {
      value =
          Value(value.is_array() ? value.at(static_cast<std::size_t>(parse_integer(step).value_or(0))) : value[step]);
      if (value.span()) place = value;
    }
    const auto actor = actor_of(m_rule.policy);
    const bool is_itself = !mismatch.is_absent && place.same_node(mismatch.found);
    const auto* verb = mismatch.is_absent ? "needs" : "does not allow the value of";
    violation.culprits.push_back(
        {is_itself ? place : name_in(place),
         is_itself ? actor + " does not allow this" : fmt::format("{} {} {} here", actor, verb, mismatch.path)});
    violation.culprits.push_back({mismatch.wanted, mismatch.kind == Mismatch::Kind::Forbidden
                                                       ? "the policy forbids it here"
                                                       : "the policy asks for this"});
  }

  Outcome patterns(const Value& validation, const Value& target, const Scope& scope, int nesting) {
    const bool is_single = static_cast<bool>(validation["pattern"]);
    const auto choices = scope.substitute(is_single ? Value::array({validation["pattern"]}) : validation["anyPattern"]);
    Violation violation;
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < choices.items().size(); ++index) {
      const auto mismatch =
          match_pattern(target, nesting == 0 ? m_rule.shifted(choices.at(index)) : choices.at(index), scope.budget());
      if (mismatch && mismatch->is_skip()) continue;
      m_has_applied = true;
      if (!mismatch) return {};
      const bool is_error = mismatch->kind == Mismatch::Kind::Error;
      violation.is_error = is_error && is_single;
      parts.push_back(fmt::format("rule {}{} {}", m_rule.name(), is_single ? "" : fmt::format("[{}]", index),
                                  is_error ? (is_single ? "execution error: " : "failed: ") + mismatch->cause
                                           : "failed at path " + mismatch->path));
      blame(*mismatch, target, violation);
    }
    if (parts.empty()) return {};
    if (const auto message = own_message(scope); !message.empty())
      parts.insert(parts.begin(), message.ends_with('.') ? message : message + '.');
    violation.message = "validation error: " + join(parts, " ");
    return violation;
  }

  const Rule& m_rule;
  bool m_has_applied = false;
};

/// Whether an update only keeps a violation that the object has already, which is allowed by default.
bool violated_before(const Rule& rule, const Subject& subject, const Cluster& cluster) {
  if (!subject.old || rule.written["validate"]["allowExistingViolations"].is_false()) return false;
  const Subject earlier{subject.old, {}, subject.home, subject.requester, subject.template_path};
  auto same = Rule::select(rule.policy, rule.written, earlier);
  Budget budget;
  const auto scope = same ? same->enter(earlier, earlier.variables(), cluster, budget) : std::nullopt;
  return scope && Validator(*same).check(rule.written["validate"], earlier.object, *scope);
}

/// A mutation that was not evaluated, and that may write the field; empty if there is none.
std::string possible_cure(const Trail& trail, std::span<const Value> policies, const std::string& field) {
  for (const auto& note : trail.unevaluated) {
    if (note.subject.find("MutatingPolicy ") != k_nowhere) return note.subject;
    const auto policy = std::ranges::find(policies, note.subject, actor_of);
    if (policy == policies.end()) continue;
    for (const auto& rule : (*policy)["spec"]["rules"].items()) {
      if (rule["mutate"] && (parse_integer(field) || text_of(rule["mutate"]).find(field) != k_nowhere))
        return note.subject;
    }
  }
  return {};
}

/// Why a rule that is no validation is not evaluated; empty if there is nothing to say of it.
std::string_view other_feature(const Value& rule) {
  if (!rule["verifyImages"].empty()) return "verifies images";
  return rule["generate"].empty() ? "" : "generates other objects";
}

}  // namespace

void validate(admission::Request& request) {
  const auto policies = policies_for(request);
  if (policies.empty()) return;
  const auto subject = Subject::of(request);
  Value variables;
  std::map<std::string_view, Violations> by_webhook;
  for (const auto& policy : policies) {
    const auto& spec = policy["spec"];
    const auto& own_choice = spec["webhookConfiguration"]["failurePolicy"];
    const bool ignores_errors = (own_choice ? own_choice : spec["failurePolicy"]).text() == "Ignore";
    for (const auto& written : spec["rules"].items()) {
      const auto& validation = written["validate"];
      const auto feature = other_feature(written);
      if (feature.empty() && !may_refuse(policy, validation, subject)) continue;
      auto rule = Rule::select(policy, written, subject);
      if (!rule) continue;
      try {
        const auto enforced = feature.empty() ? is_enforced(policy, validation, subject) : Fit::Yes;
        if (enforced == Fit::No) continue;
        if (!variables) variables = subject.variables();
        Budget budget;
        const auto scope = rule->enter(subject, variables, request.cluster, budget);
        if (!scope) continue;
        if (!feature.empty()) throw Unmodelled(std::string(feature));
        Validator validator(*rule);
        auto violation = validator.check(validation, subject.object, *scope);
        if (violation && !(violation->is_error && ignores_errors) &&
            !violated_before(*rule, subject, request.cluster)) {
          if (!rule->doubt.empty()) throw Unmodelled("would refuse the object, but " + rule->doubt);
          if (enforced == Fit::Maybe)
            throw Unmodelled("would refuse the object, but the namespace's labels are not known");
          if (const auto cure = possible_cure(request.trail, policies, violation->field); !cure.empty())
            throw Unmodelled(fmt::format("would refuse the object, unless {} changes it", cure));
          const auto* webhook = ignores_errors ? "validate.kyverno.svc-ignore" : "validate.kyverno.svc-fail";
          by_webhook[webhook][policy["metadata"]["name"].str()][rule->name()] = std::move(*violation);
        }
        if (validator.has_applied() && spec["applyRules"].text() == "One") break;
      } catch (const Unmodelled& obstacle) {
        rule->note(request.trail, obstacle.what());
      }
    }
  }
  for (const auto& [webhook, violations] : by_webhook)
    request.refusals.push_back(denial(request.object, webhook, violations));
}

}  // namespace podfit::kyverno
