#include <fmt/core.h>

#include "report/json_parts.hpp"
#include "report/load_test.hpp"
#include "usage/load_conclusion.hpp"

namespace podfit {
namespace {

Value step_index(const usage::LoadTest& test, const usage::LoadStep* step) {
  return step != nullptr ? Value::integer(step - test.steps.data()) : Value::null();
}

Value with_conclusion(const Value& object, const usage::LoadTest& test, const usage::LoadConclusion& conclusion) {
  return object.with("peakBytes", integer_or_null(conclusion.peak))
      .with("growthBytes", integer_or_null(conclusion.growth))
      .with("recommendedBytes", integer_or_null(conclusion.recommended))
      .with("tenants", integer_or_null(conclusion.tenants))
      .with("breakingStep", step_index(test, conclusion.first_break));
}

Value safe_load_json(const usage::LoadTest& test, const usage::SafeLoad& safe) {
  const auto* const step = safe.step;
  return Value::object(
      {{"batch", Value::integer(safe.batch)},
       {"together", Value::boolean(safe.is_together)},
       {"concurrency", step != nullptr && !step->rate ? Value::integer(step->concurrency) : Value::null()},
       {"rate", step != nullptr && step->rate ? Value::real(*step->rate) : Value::null()},
       {"step", step_index(test, step)},
       {"limitingStep", step_index(test, safe.next)}});
}

}  // namespace

CheckResult load_test_result(const LoadReport& report) {
  const auto& test = report.test;
  const auto stored = test.encode();
  std::vector<Value> steps;
  steps.reserve(test.steps.size());
  for (const auto& step : test.steps) {
    steps.push_back(stored["steps"]
                        .at(steps.size())
                        .with("throughput", Value::real(usage::throughput(step)))
                        .with("broke", Value::boolean(usage::broke(test, step)))
                        .with("overDeclaration", Value::boolean(usage::exceeds_declaration(test, step))));
  }
  std::vector<Value> targets;
  for (const auto& target : stored["targets"].items()) {
    const auto conclusion = usage::conclude(test, targets.size());
    const auto safe =
        array_of(conclusion.safe, [&](const usage::SafeLoad& each) { return safe_load_json(test, each); });
    targets.push_back(with_conclusion(target, test, conclusion).with("safe", safe));
  }
  CheckResult result;
  result.findings = report.findings;
  result.extra = Value::object(
      {{"loadTest", with_conclusion(stored.without("kind").without("version"), test, usage::conclude(test))
                        .with("targets", Value::array(std::move(targets)))
                        .with("steps", Value::array(std::move(steps)))
                        .with("remarks", array_of(report.remarks, Value::string))}});
  return result;
}

}  // namespace podfit
