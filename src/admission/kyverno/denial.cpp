#include "admission/kyverno/denial.hpp"

#include <fmt/core.h>

#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"

namespace podfit::kyverno {
namespace {

/// A rule's message, as Go's YAML library writes it under the rule's name.
std::string yaml_scalar(std::string_view text) {
  if (text.find('\n') != k_nowhere) {
    if (text.find(" \n") != k_nowhere || text.ends_with(' ')) return quote(text);
    std::string block = text.ends_with('\n') ? "|" : "|-";
    for (const auto line : split(text.substr(0, text.find_last_not_of('\n') + 1), '\n'))
      block.append(line.empty() ? "\n" : "\n    ").append(line);
    return block;
  }
  if (text.empty()) return quote(text);
  const bool is_plain = text.find(": ") == k_nowhere && text.find(" #") == k_nowhere && !text.ends_with(':') &&
                        !text.ends_with(' ') && text.find_first_of(" #,[]{}&*!|>'\"%@`") != 0 &&
                        !text.starts_with("- ");
  return is_plain ? std::string(text) : '\'' + replace_all(text, "'", "''") + '\'';
}

}  // namespace

Refusal denial(const Value& object, std::string_view webhook, const Violations& violations) {
  const auto& metadata = object["metadata"];
  Refusal refusal{"Kyverno", fmt::format("admission webhook {} denied the request: \n\nresource {}/{}/{} was blocked "
                                         "due to the following policies \n\n",
                                         quote(webhook), object["kind"].text(), metadata["namespace"].text(),
                                         metadata["name"].text())};
  for (const auto& [policy, rules] : violations) {
    refusal.message += policy + ":\n";
    for (const auto& [rule, violation] : rules) {
      refusal.message += fmt::format("  {}: {}\n", rule, yaml_scalar(violation.message));
      refusal.culprits.insert(refusal.culprits.end(), violation.culprits.begin(), violation.culprits.end());
    }
  }
  return refusal;
}

}  // namespace podfit::kyverno
