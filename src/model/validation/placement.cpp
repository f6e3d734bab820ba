#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

constexpr auto k_operators = std::to_array<std::string_view>({"In", "NotIn", "Exists", "DoesNotExist"});

void label_requirement(const Field& requirement) {
  const auto op = requirement["operator"];
  const auto values = requirement["values"];
  if (op.text() == "In" || op.text() == "NotIn") {
    if (!values) values.required("must be specified when `operator` is 'In' or 'NotIn'");
  } else if (op.text() == "Exists" || op.text() == "DoesNotExist") {
    if (values) values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  } else {
    op.hinting(suggestion(op.text(), k_operators)).invalid("not a valid selector operator");
  }
}

void check_field_requirement(const Field& requirement) {
  const auto op = requirement["operator"];
  const auto values = requirement["values"];
  if (op.text() != "In" && op.text() != "NotIn") {
    op.invalid("not a valid selector operator");
  } else if (values.value().items().size() != 1) {
    values.required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
  }
  if (requirement["key"].text() != "metadata.name") return requirement["key"].invalid("not a valid field selector key");
  for (const auto& name : values.items()) check_text(name, dns_subdomain);
}

void node_selector_term(const Field& term) {
  for (const auto& requirement : term["matchExpressions"].items()) {
    const auto op = requirement.value()["operator"].text();
    if (op != "Gt" && op != "Lt") {
      label_requirement(requirement);
    } else if (requirement.value()["values"].items().size() != 1) {
      requirement["values"].required("must be specified single value when `operator` is 'Lt' or 'Gt'");
    }
    check_text(requirement["key"], qualified_name);
  }
  for (const auto& requirement : term["matchFields"].items()) check_field_requirement(requirement);
}

/// Only required terms have their values checked.
void node_selector(const Field& selector) {
  const auto terms = selector["nodeSelectorTerms"];
  if (!terms) terms.required("must have at least one node selector term");
  for (const auto& term : terms.items()) {
    for (const auto& requirement : term["matchExpressions"].items()) {
      for (const auto& value : requirement["values"].items()) check_text(value, label_value);
    }
  }
}

/// `term` is an affinity term or a spread constraint.
void check_label_keys(const Field& term) {
  const auto& selector = term.value()["labelSelector"];
  for (const auto* name : {"matchLabelKeys", "mismatchLabelKeys"}) {
    if (!term.value()[name]) continue;
    if (!selector) {
      term[name].forbidden("must not be specified when labelSelector is not set");
      continue;
    }
    for (const auto& key : term[name].items()) check_text(key, qualified_name);
  }
  // A pod's selector holds each of these keys once already, merged in by the server.
  for (const auto& key : term["matchLabelKeys"].reported_as(term).items()) {
    const auto uses = std::ranges::count_if(selector["matchExpressions"].items(), [&](const Value& requirement) {
      return requirement["key"] == key.value();
    });
    if (uses > (selector["matchLabels"][key.text()] ? 0 : 1))
      key.invalid("exists in both matchLabelKeys and labelSelector");
  }
  for (const auto& key : term["matchLabelKeys"].items()) {
    if (term.value()["mismatchLabelKeys"].contains(key.text()))
      key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
  }
}

void affinity_term(const Field& term) {
  for (const auto& name : term["namespaces"].items()) check_text(name.reported_as(term["namespace"]), dns_label);
  check_label_keys(term);
  if (!term["topologyKey"]) term["topologyKey"].required("can not be empty");
  check_text(term["topologyKey"], qualified_name);
}

void spread_constraint(const Field& constraint) {
  if (!constraint["topologyKey"]) constraint["topologyKey"].required("can not be empty");
  const auto action = constraint.value()["whenUnsatisfiable"].text();
  if (const auto domains = constraint["minDomains"]; domains && action != "DoNotSchedule") {
    domains.invalid(fmt::format("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {}", action));
  }
  check_label_keys(constraint);
}

void toleration(const Field& field) {
  const auto op = field["operator"];
  const auto value = field["value"].reported_as(op);
  if (!field.value()["key"] && op.text() != "Exists") {
    op.invalid("operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
  }
  if (field.value()["tolerationSeconds"] && field.value()["effect"].text() != "NoExecute") {
    field["effect"].invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
  }
  if (op.text() == "Exists") {
    if (value) value.invalid("value must be empty when `operator` is 'Exists'");
  } else if (const auto faults = label_value(value.text()); !faults.empty() && !op.has_errors()) {
    value.invalid(join(faults, ";"));
  }
}

constexpr auto k_placement_checks = std::to_array<StructCheck>({
    {"LabelSelectorRequirement", label_requirement},
    {"NodeSelector", node_selector},
    {"NodeSelectorTerm", node_selector_term},
    {"PodAffinityTerm", affinity_term},
    {"Toleration", toleration},
    {"TopologySpreadConstraint", spread_constraint},
});

}  // namespace

std::span<const StructCheck> placement_checks() { return k_placement_checks; }

void check_distinct_spread(const Field& constraints) {
  const auto items = constraints.items();
  for (auto constraint = items.begin(); constraint != items.end(); ++constraint) {
    const auto identity = [](const Field& field) {
      return fmt::format("{{{}, {}}}", field.value()["topologyKey"].text(), field.value()["whenUnsatisfiable"].text());
    };
    if (std::any_of(constraint + 1, items.end(),
                    [&](const Field& later) { return identity(later) == identity(*constraint); })) {
      (*constraint)["{topologyKey, whenUnsatisfiable}"].duplicate(identity(*constraint));
    }
  }
}

}  // namespace podfit::validation
