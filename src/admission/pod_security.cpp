#include <fmt/core.h>

#include <algorithm>

#include "admission/plugin.hpp"
#include "admission/pod_security_checks.hpp"
#include "base/text.hpp"

namespace podfit::admission {
namespace {

constexpr int k_latest_minor = 34;

/// The violations of the level that the namespace sets for `mode`, as a refusal whose message is their list.
std::optional<Refusal> evaluate(const Request& request, const Value& labels, std::string_view mode) {
  const auto key = fmt::format("pod-security.kubernetes.io/{}", mode);
  const auto& written = labels[key];
  if (!written || written.text() == "privileged") return std::nullopt;
  const bool baseline = written.text() == "baseline";
  const auto version = labels[key + "-version"].text();
  const auto pinned = version.starts_with("v1.") ? parse_integer(version.substr(3)) : std::nullopt;
  const auto minor = static_cast<int>(std::clamp<std::int64_t>(pinned.value_or(k_latest_minor), 0, k_latest_minor));
  const auto violations =
      security_violations(request.object, baseline ? SecurityLevel::Baseline : SecurityLevel::Restricted, minor);
  if (violations.empty()) return std::nullopt;

  Refusal refusal{"PodSecurity", {}};
  std::vector<std::string> parts;
  for (const auto& [reason, detail, at] : violations) {
    parts.push_back(fmt::format("{} ({})", reason, detail));
    refusal.culprits.push_back({at, detail});
  }
  refusal.culprits.push_back({written, "the namespace's level"});
  refusal.facts.push_back({"Namespace " + request.namespace_name, fmt::format("{}={}", key, written.text())});
  refusal.message = fmt::format("PodSecurity \"{}:{}\": {}", baseline ? "baseline" : "restricted",
                                pinned ? version : "latest", join(parts, ", "));
  return refusal;
}

}  // namespace

void check_pod_security(Request& request) {
  const auto labels = request.namespace_object()["metadata"]["labels"];
  if (auto refusal = evaluate(request, labels, "enforce")) {
    refusal->message = forbidden(request.object, "violates " + refusal->message);
    request.refusals.push_back(std::move(*refusal));
  } else if (auto warning = evaluate(request, labels, "warn")) {
    warning->message.insert(0, "would violate ");
    request.warnings.push_back(std::move(*warning));
  }
}

}  // namespace podfit::admission
