#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "model/resources.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

/// Two entries of a LimitRange item that must not be in the wrong order.
struct Ordering {
  std::string_view lower;
  std::string_view upper;
  std::string_view reported;
  std::string_view shown;
  std::string_view lower_noun;
  std::string_view upper_noun;
};

constexpr auto k_orderings = std::to_array<Ordering>({
    {"min", "max", "min", "min", "min", "max"},
    {"min", "defaultRequest", "defaultRequest", "defaultRequest", "min", "default request"},
    {"defaultRequest", "max", "defaultRequest", "defaultRequest", "default request", "max"},
    {"defaultRequest", "default", "defaultRequest", "defaultRequest", "default request", "default limit"},
    {"min", "default", "default", "min", "min", "default"},
    {"default", "max", "default", "max", "default", "max"},
});

void check_ratio(const Field& item, std::string_view name) {
  const auto entry = item["maxLimitRequestRatio"].entry(name);
  const auto ratio = quantity_of(entry.value());
  if (ratio < Quantity::of(1)) entry.invalid(fmt::format("ratio {} is less than 1", entry.text()));
  const auto& min = item.value()["min"][name];
  const auto& max = item.value()["max"][name];
  if (!min || !max) return;
  const auto widest = static_cast<double>(quantity_of(max).milli()) / static_cast<double>(quantity_of(min).milli());
  if (static_cast<double>(ratio.milli()) / 1000 > widest) {
    entry.invalid(fmt::format("ratio {} is greater than max/min = {:f}", entry.text(), widest));
  }
}

void check_bounds(const Field& item, std::string_view name) {
  const auto& value = item.value();
  const bool is_pod = value["type"].text() == "Pod";
  for (const auto& ordering : k_orderings) {
    const auto& lower = value[ordering.lower][name];
    const auto& upper = value[ordering.upper][name];
    if (!lower || !upper || (is_pod && ordering.reported != "min") || quantity_of(lower) <= quantity_of(upper))
      continue;
    item[ordering.reported].entry(name).invalid(
        value[ordering.shown][name], fmt::format("{} value {} is greater than {} value {}", ordering.lower_noun,
                                                 lower.text(), ordering.upper_noun, upper.text()));
  }
  if (value["maxLimitRequestRatio"][name]) check_ratio(item, name);
  const auto& limit = value["default"][name];
  const auto request = item["defaultRequest"].entry(name);
  if (!is_pod && !may_overcommit(name) && limit && request && quantity_of(limit) != quantity_of(request.value())) {
    request.invalid(fmt::format("default value {} must equal to defaultRequest value {} in {}", limit.text(),
                                request.text(), name));
  }
}

void limit_range_item(const Field& item) {
  constexpr auto k_types = std::to_array<std::string_view>({"Container", "Pod", "PersistentVolumeClaim"});
  const auto type = item["type"];
  if (check_text(type, qualified_name) && type.text().find('/') == std::string_view::npos &&
      std::ranges::count(k_types, type.text()) == 0) {
    type.hinting(suggestion(type.text(), k_types)).invalid("must be a standard limit type or fully qualified");
  }
  std::set<std::string_view> names;
  for (const std::string_view list : {"max", "min", "default", "defaultRequest", "maxLimitRequestRatio"}) {
    if (type.text() == "Pod" && list.starts_with("default")) {
      if (item[list]) item[list].forbidden("may not be specified when `type` is 'Pod'");
      continue;
    }
    for (const auto& member : item.value()[list].members()) {
      names.insert(member.key);
      if (type.text() == "Pod" || type.text() == "Container") {
        check_container_resource_name(item[list].entry(member.key), member.key);
      } else {
        check_resource_name(item[list].entry(member.key), member.key);
      }
    }
  }
  if (type.text() == "PersistentVolumeClaim" && !item.value()["min"]["storage"] && !item.value()["max"]["storage"]) {
    item["limits"].required("either minimum or maximum storage value is required, but neither was provided");
  }
  for (const auto name : names) check_bounds(item, name);
}

void limit_range_spec(const Field& spec) {
  std::set<std::string> types;
  for (const auto& item : spec["limits"].items()) {
    if (!types.emplace(item["type"].text()).second) item["type"].duplicate();
  }
}

constexpr auto k_scopes =
    std::to_array<std::string_view>({"BestEffort", "NotBestEffort", "Terminating", "NotTerminating",
                                     "CrossNamespacePodAffinity", "PriorityClass", "VolumeAttributesClass"});

bool scope_allows(std::string_view scope, std::string_view resource) {
  if (!is_standard_quota_resource(resource) || std::ranges::count(k_scopes, scope) == 0) return true;
  if (scope == "VolumeAttributesClass") return resource == "persistentvolumeclaims" || resource == "requests.storage";
  return resource == "pods" || (scope != "BestEffort" && (resource.ends_with("cpu") || resource.ends_with("memory")));
}

void check_scope_fits(const Field& list, const Value& shown, std::string_view scope, const Value& hard) {
  for (const auto& member : hard.members()) {
    if (scope_allows(scope, member.key)) continue;
    list.hinting(fmt::format("a quota with scope {} cannot limit {}", scope, member.key))
        .invalid(shown, "unsupported scope applied to resource");
  }
}

bool conflict(const Value& scopes) {
  return (scopes.contains("BestEffort") && scopes.contains("NotBestEffort")) ||
         (scopes.contains("Terminating") && scopes.contains("NotTerminating"));
}

void check_scope_requirement(const Field& requirement) {
  const auto scope = requirement["scopeName"];
  const auto op = requirement["operator"];
  const auto values = requirement["values"];
  if (std::ranges::count(k_scopes, scope.text()) == 0) {
    scope.hinting(suggestion(scope.text(), k_scopes)).invalid("unsupported scope");
  } else if (!scope.text().ends_with("Class") && op.text() != "Exists") {
    op.invalid(
        "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, ResourceQuotaScopeNotTerminating, "
        "ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity");
  }
  if (op.text() == "In" || op.text() == "NotIn") {
    if (!values) values.required("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
  } else if (op.text() == "Exists" || op.text() == "DoesNotExist") {
    if (values) values.invalid("must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector");
  } else {
    op.invalid("not a valid selector operator");
  }
}

void quota_spec(const Field& spec) {
  const auto hard = spec["hard"];
  for (const auto& member : hard.value().members()) {
    const auto entry = hard.entry(member.key);
    check_resource_name(entry, member.key);
    if (member.key.find('/') == std::string::npos && !is_standard_quota_resource(member.key)) {
      entry.invalid(Value::string(member.key), "must be a standard resource for quota");
    }
    check_resource_amount(entry, member.key);
  }
  const auto scopes = spec["scopes"];
  for (const auto& scope : scopes.value().items()) {
    if (std::ranges::count(k_scopes, scope.text()) == 0)
      scopes.hinting(suggestion(scope.text(), k_scopes)).invalid("unsupported scope");
    check_scope_fits(scopes, scopes.value(), scope.text(), hard.value());
  }
  if (conflict(scopes.value())) scopes.invalid("conflicting scopes");

  const auto requirements = spec["scopeSelector"]["matchExpressions"];
  Value selected;
  for (const auto& requirement : requirements.items()) {
    const auto& scope = requirement.value()["scopeName"];
    check_scope_fits(requirements, spec.value()["scopeSelector"], scope.text(), hard.value());
    check_scope_requirement(requirement.reported_as(requirements));
    selected = selected.appended(scope);
  }
  if (conflict(selected)) requirements.invalid(scopes.value(), "conflicting scopes");
}

void disruption_budget_spec(const Field& spec) {
  if (spec["minAvailable"] && spec["maxUnavailable"])
    spec.invalid("minAvailable and maxUnavailable cannot be both set");
}

void priority_class(const Field& field) {
  const auto name = field["metadata"]["name"];
  if (!name.text().starts_with("system-")) {
    if (field["value"].number() <= 1000000000) return;
    field["value"].forbidden("maximum allowed value of a user defined priority is 1000000000");
  } else if (name.text() != "system-node-critical" && name.text() != "system-cluster-critical") {
    name.forbidden(
        fmt::format("priority class names with 'system-' prefix are reserved for system use only. error: {} is not a "
                    "known system priority class",
                    name.text()));
  }
}

void storage_class(const Field& field) {
  if (const auto policy = field["reclaimPolicy"]; !policy.text().empty()) policy.expect_one_of({"Delete", "Retain"});
}

void runtime_overhead(const Field& overhead) {
  for (const auto& member : overhead.value()["podFixed"].members()) {
    const auto entry = overhead["podFixed"].reported_as(overhead["limits"]).entry(member.key);
    check_container_resource_name(entry, member.key);
    check_resource_amount(entry, member.key);
  }
}

void service_spec(const Field& spec) {
  const auto ports = spec["ports"].items();
  const bool is_headless = spec["clusterIP"].text() == "None" || spec.value()["clusterIPs"].contains("None");
  if (ports.empty() && !is_headless && spec["type"].text() != "ExternalName") spec["ports"].required();
  std::set<std::string> names;
  for (const auto& port : ports) {
    const auto name = port["name"];
    if (!name && ports.size() > 1) name.hinting("a Service with several ports must name each").required();
    if (name && !names.emplace(name.text()).second) name.duplicate();
  }
}

constexpr auto k_policy_checks = std::to_array<StructCheck>({
    {"LimitRangeItem", limit_range_item},
    {"LimitRangeSpec", limit_range_spec},
    {"Overhead", runtime_overhead},
    {"PodDisruptionBudgetSpec", disruption_budget_spec},
    {"PriorityClass", priority_class},
    {"ResourceQuotaSpec", quota_spec},
    {"ServiceSpec", service_spec},
    {"StorageClass", storage_class},
});

}  // namespace

std::span<const StructCheck> policy_checks() { return k_policy_checks; }

}  // namespace podfit::validation
