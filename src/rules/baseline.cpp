#include "rules/baseline.hpp"

#include "document/settings_reader.hpp"

namespace podfit {
namespace {

constexpr std::int64_t k_baseline_version = 1;
constexpr std::string_view k_kind = "PodfitBaseline";
constexpr std::array<std::string_view, 7> k_fields = {"target", "namespace", "kind", "name", "rule", "key", "severity"};

}  // namespace

Baseline::Identity Baseline::identity_of(const Finding& finding, const CheckResult& result) {
  auto object = finding.object.value_or(ObjectName());
  // A generated name changes with the object's place in the input.
  if (finding.slot) {
    const auto& metadata = result.outcomes[*finding.slot].applied.manifest["metadata"];
    if (metadata["generateName"] && metadata["generateName"].span() == metadata["name"].span())
      object.name = metadata["generateName"].str();
  }
  return {finding.target,
          object.namespace_name,
          object.kind,
          object.name,
          finding.rule,
          finding.key,
          std::string(to_string(finding.severity))};
}

Baseline::Baseline(const CheckResult& result) {
  for (const auto& finding : result.findings) ++m_counts[identity_of(finding, result)];
}

Result<Baseline> Baseline::decode(const Value& written) {
  SettingsReader reader;
  if (written["kind"].text() != k_kind)
    reader.refuse(written, "this is no podfit baseline; --write-baseline makes one");
  reader.version(written, k_baseline_version);
  reader.fields(written, {"kind", "version", "findings"});
  Baseline baseline;
  for (const auto& entry : reader.list(written["findings"])) {
    reader.fields(entry.without("count"), k_fields);
    Identity identity;
    for (std::size_t i = 0; i < identity.size(); ++i) identity[i] = reader.text(entry[k_fields[i]]);
    const auto count = entry["count"] ? entry["count"].integer_or(0) : 1;
    if (count < 1 || count > INT32_MAX) reader.refuse(entry["count"], "expected a count of 1 or more");
    baseline.m_counts[identity] += static_cast<std::int32_t>(count);
  }
  return reader.result(std::move(baseline));
}

Value Baseline::encode() const {
  std::vector<Value> entries;
  entries.reserve(m_counts.size());
  for (const auto& [identity, count] : m_counts) {
    std::vector<Member> members;
    for (std::size_t i = 0; i < identity.size(); ++i) {
      if (!identity[i].empty()) members.push_back({std::string(k_fields[i]), Value::string(identity[i])});
    }
    entries.push_back(Value::object(std::move(members)).with("count", count > 1 ? Value::integer(count) : Value()));
  }
  return Value::object({{"kind", Value::string(k_kind)},
                        {"version", Value::integer(k_baseline_version)},
                        {"findings", Value::array(std::move(entries))}});
}

void Baseline::subtract_from(CheckResult& result) const {
  if (m_counts.empty()) return;
  auto left = m_counts;
  result.baselined += static_cast<std::int64_t>(std::erase_if(result.findings, [&](const Finding& finding) {
    auto identity = identity_of(finding, result);
    if (--left[identity] >= 0) return true;
    // An entry with no target holds for each.
    identity.front().clear();
    return !finding.target.empty() && --left[identity] >= 0;
  }));
}

}  // namespace podfit
