#pragma once

#include <span>
#include <string>

#include "analysis/guardrails/guardrail.hpp"
#include "report/report.hpp"

namespace podfit {

/// A YAML stream, with each document under a comment that says why it is there.
std::string guardrails_yaml(std::span<const guardrails::Guardrail> guardrails);

/// A shell script, with each one's commands under such a comment.
std::string guardrails_script(std::span<const guardrails::Guardrail> guardrails);

/// For a person: what is left to do by hand, what was left out, the tables and the findings.
/// `by_hand` are the guardrails that are neither printed nor applied with the rest.
std::string guardrails_text(const guardrails::Plan& plan, std::span<const guardrails::Guardrail> by_hand,
                            const CheckResult& result, const ReportOptions& options);

/// The members of the JSON report, apart from its findings.
Value guardrails_json(const guardrails::Plan& plan);

}  // namespace podfit
