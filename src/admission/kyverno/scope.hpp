#pragma once

#include <string>
#include <string_view>

#include "admission/kyverno/limits.hpp"

namespace podfit::kyverno {

/// The variables that a rule sees. A copy shares the budget.
class Scope {
 public:
  /// In a rule that autogen made, `template_path` is where the pod's `spec` and `metadata` are: `spec.template`.
  Scope(Value variables, std::string_view template_path, Budget& budget)
      : m_variables(std::move(variables)), m_template_path(template_path), m_budget(&budget) {}

  Budget& budget() const { return *m_budget; }
  void set_object(const Value& object) { m_variables = m_variables.with({"request", "object"}, object); }
  /// Adds a rule's `context`. As in Kyverno, an entry that has no value matters only once it is read.
  void load(const Value& context);
  /// With `element` and `elementIndex`.
  Scope at_element(const Value& element, std::size_t index, int nesting) const;

  /// Missing for a key that is not there.
  Value query(std::string_view expression) const;
  /// With each `{{ }}` in keys and strings replaced. The result keeps the spans of the policy.
  Value substitute(const Value& tree) const;

 private:
  Value substitute_text(const Value& written) const;
  Value variable(const Value& definition) const;

  Value m_variables;
  std::string_view m_template_path;
  Budget* m_budget;
};

/// The variable `images`, for the containers of a pod's spec.
Value images_of(const Value& pod_spec);

}  // namespace podfit::kyverno
