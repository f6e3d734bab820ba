#include "autoscaler/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace podfit::autoscaler {
namespace {

/// Each other name of a label, and its current one.
const auto& aliases() {
  const auto& keys = label_keys();
  static const std::array k_aliases = {std::pair(Symbol("beta.kubernetes.io/arch"), keys.arch),
                                       std::pair(Symbol("beta.kubernetes.io/os"), keys.os),
                                       std::pair(Symbol("beta.kubernetes.io/instance-type"), keys.type),
                                       std::pair(Symbol("failure-domain.beta.kubernetes.io/region"), keys.region),
                                       std::pair(Symbol("failure-domain.beta.kubernetes.io/zone"), keys.zone),
                                       std::pair(Symbol("topology.disk.csi.azure.com/zone"), keys.zone),
                                       std::pair(Symbol("topology.ebs.csi.aws.com/zone"), keys.zone)};
  return k_aliases;
}

Allowed allowed_by(std::string_view op, const std::vector<Symbol>& values) {
  if (op == "In" || op == "NotIn")
    return {.is_complement = op == "NotIn", .values = {values.begin(), values.end()}, .may_be_absent = op == "NotIn"};
  if (op == "DoesNotExist") return {.is_complement = false};
  Allowed allowed{.may_be_absent = false};
  if (op == "Exists") return allowed;
  const auto written = values.size() == 1 ? parse_integer(values.front().text()) : std::nullopt;
  const auto bound = std::clamp(written.value_or(0), INT64_MIN + 1, INT64_MAX - 1);
  if (op == "Gt" || op == "Gte") allowed.least = bound + (op == "Gt" ? 1 : 0);
  if (op == "Lt" || op == "Lte") allowed.most = bound - (op == "Lt" ? 1 : 0);
  allowed.is_complement = written && (allowed.least || allowed.most);
  return allowed;
}

}  // namespace

Allowed Allowed::decode(const Value& expression) {
  auto allowed = allowed_by(expression["operator"].text(), Requirement::decode(expression).values);
  allowed.min_values = expression["minValues"].integer_or(0);
  return allowed;
}

Allowed Allowed::from(const Requirement& requirement) {
  constexpr std::array<std::string_view, 7> k_names = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", ""};
  return allowed_by(k_names.at(static_cast<std::size_t>(requirement.op)), requirement.values);
}

bool Allowed::has(const Symbol* value) const {
  if (value == nullptr) return may_be_absent;
  if (values.contains(*value) == is_complement) return false;
  if (!least && !most) return true;
  const auto number = parse_integer(value->text());
  return number && *number >= least.value_or(INT64_MIN) && *number <= most.value_or(INT64_MAX);
}

Allowed Allowed::intersection(const Allowed& other) const {
  Allowed both{.is_complement = is_complement && other.is_complement,
               .min_values = std::max(min_values, other.min_values),
               .may_be_absent = may_be_absent && other.may_be_absent};
  if (!both.is_complement) {
    for (const auto value : is_complement ? other.values : values) {
      if (has(value) && other.has(value)) both.values.insert(value);
    }
    return both;
  }
  both.least = std::max(least, other.least);
  both.most = most && other.most ? std::min(most, other.most) : std::max(most, other.most);
  both.is_complement = both.least.value_or(INT64_MIN) <= both.most.value_or(INT64_MAX);
  if (both.is_complement) std::ranges::set_union(values, other.values, std::inserter(both.values, both.values.end()));
  return both;
}

std::optional<Symbol> Allowed::pick() const {
  if (!is_complement) return values.empty() ? std::nullopt : std::optional(*values.begin());
  if (may_be_absent) return std::nullopt;
  auto number = least.value_or(std::min<std::int64_t>(most.value_or(0), 0));
  while (number < INT64_MAX && values.contains(Symbol(std::to_string(number)))) ++number;
  return Symbol(std::to_string(number));
}

std::string Allowed::str(Symbol key) const {
  constexpr std::size_t k_shown = 5;
  std::vector<std::string> shown;
  for (const auto value : values) {
    if (shown.size() < k_shown) shown.push_back(value.str());
  }
  if (values.size() > k_shown) shown.push_back(fmt::format("and {} others", values.size() - k_shown));
  auto text = values.empty() ? fmt::format("{} {}", key.text(), is_complement ? "Exists" : "DoesNotExist")
                             : fmt::format("{} {} [{}]", key.text(), is_complement ? "NotIn" : "In", join(shown, " "));
  if (least) text += fmt::format(" >={}", *least);
  if (most) text += fmt::format(" <={}", *most);
  if (min_values > 0) text += fmt::format(" minValues {}", min_values);
  return text;
}

Requirements Requirements::decode(const Value& expressions) {
  Requirements decoded;
  for (const auto& each : expressions.items()) decoded.add(Symbol(each["key"].text()), Allowed::decode(each));
  return decoded;
}

void Requirements::add(Symbol key, const Allowed& allowed) {
  for (const auto& [alias, current] : aliases()) {
    if (key == alias) key = current;
  }
  const auto [entry, is_new] = m_entries.try_emplace(key, allowed);
  if (!is_new) entry->second = entry->second.intersection(allowed);
}

void Requirements::add(const Requirements& more) {
  for (const auto& [key, allowed] : more.m_entries) add(key, allowed);
}

void Requirements::add(const std::vector<Requirement>& more) {
  for (const auto& each : more) add(each.key, Allowed::from(each));
}

const Allowed& Requirements::of(Symbol key) const {
  static const Allowed k_anything;
  const auto found = m_entries.find(key);
  return found != m_entries.end() ? found->second : k_anything;
}

std::string Requirements::conflict_with(const Requirements& wanted) const {
  for (const auto& [key, allowed] : wanted.m_entries) {
    if (!m_entries.contains(key) && !is_well_known_label(key) && !allowed.may_be_absent)
      return fmt::format("label {} does not have known values", quote(key.text()));
    if (of(key).intersection(allowed).is_impossible())
      return fmt::format("key {}, {} not in {}", key.text(), allowed.str(key), of(key).str(key));
  }
  return {};
}

std::string Requirements::str() const {
  std::vector<std::string> parts;
  for (const auto& [key, allowed] : m_entries) {
    if (key != label_keys().host) parts.push_back(allowed.str(key));
  }
  return join(parts, ", ");
}

const LabelKeys& label_keys() {
  static const LabelKeys k_keys;
  return k_keys;
}

bool is_type_label(Symbol key) {
  const auto& keys = label_keys();
  const auto text = key.text();
  if (text.starts_with("karpenter.") && !text.starts_with("karpenter.sh/"))
    return !text.ends_with("nodeclass") && !text.ends_with("tenancy") &&
           !text.starts_with("karpenter.k8s.aws/capacity");
  return key == keys.type || key == keys.arch || key == keys.os || text.starts_with("eks.amazonaws.com/instance-");
}

bool is_well_known_label(Symbol key) {
  const auto& keys = label_keys();
  return is_type_label(key) || key.text().starts_with("karpenter.") || key == keys.zone || key == keys.zone_id ||
         key == keys.region || key == "node.kubernetes.io/windows-build";
}

void add_label_aliases(Labels& labels) {
  for (const auto& [alias, current] : aliases()) {
    if (const auto* value = labels.find(current)) labels.set(alias, *value);
  }
}

}  // namespace podfit::autoscaler
