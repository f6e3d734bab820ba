#include "model/defaults.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "model/app_armor.hpp"
#include "model/derived_defaults.hpp"
#include "model/resources.hpp"
#include "model/schema_table.hpp"

namespace podfit {
namespace {

using schema::Element;
using schema::Property;
using schema::Shape;
using schema::Struct;
using Type = Value::Type;

struct StructDefaults {
  Value (*derive)(Value) = nullptr;
  std::vector<const Property*> filled = {};  ///< Those that gain a value when they are left out.
};

bool is_embedded_struct(const Property& property) {
  return property.type != nullptr && property.shape == Shape::Single && !property.keeps_zero;
}

bool has_constants(const Struct& type) {
  return std::ranges::any_of(type.properties, [](const Property& property) {
    return property.fallback || (is_embedded_struct(property) && has_constants(*property.type));
  });
}

const StructDefaults& defaults_of(const Struct& type) {
  static const auto k_by_struct = [] {
    std::vector<StructDefaults> all(schema::structs().size());
    for (const auto& [name, fill] : schema::derived_defaults()) all[schema::struct_named(name).index].derive = fill;
    for (const auto& owner : schema::structs()) {
      for (const auto& property : owner.properties) {
        if (property.fallback || (is_embedded_struct(property) && has_constants(*property.type))) {
          all[owner.index].filled.push_back(&property);
        }
      }
    }
    return all;
  }();
  return k_by_struct[type.index];
}

Value canonical_quantity(const Value& value, bool in_resource_list) {
  const auto quantity = Quantity::parse(trim(value.text()));
  if (!quantity) return value;
  auto text = (in_resource_list ? quantity->rounded_to_milli() : *quantity).str();
  return value.is_string() && text == value.text() ? value : value.with_scalar(Type::String, text);
}

Value whole_number(const Value& value) {
  if (value.type() != Type::Real) return value;
  const double number = std::strtod(value.str().c_str(), nullptr);
  if (number != std::floor(number) || std::abs(number) >= 0x1p63) return value;
  return value.with_scalar(Type::Integer, std::to_string(static_cast<std::int64_t>(number)));
}

bool is_zero(const Value& value, Element element) {
  if (value.is_object()) return value.empty();
  if (!value.is_string()) return value.is_false() || value.text() == "0";
  return element == Element::Quantity ? value.text() == "0" : element != Element::IntOrString && value.empty();
}

Value decode_struct(const Value& object, const Struct& type);

Value decode_element(const Value& value, const Property& property) {
  switch (property.element) {
    case Element::Struct:
      return value.is_object() ? decode_struct(value, *property.type) : value;
    case Element::Quantity:
      return canonical_quantity(value, property.shape == Shape::Map);
    case Element::Int32:
    case Element::Int64:
    case Element::IntOrString:
      return whole_number(value);
    default:
      return value;
  }
}

/// What a null in a list decodes as.
Value zero_item(const Value& null, const Property& property) {
  if (property.element == Element::Struct) return null.with_members({});
  return property.element == Element::String ? null.with_scalar(Type::String, "")
                                             : null.with_scalar(Type::Integer, "0");
}

Value decode_list(const Value& list, const Property& property) {
  std::vector<Value> items;
  items.reserve(list.items().size());
  bool changed = false;
  for (const auto& item : list.items()) {
    items.push_back(decode_element(item ? item : zero_item(item, property), property));
    changed = changed || !items.back().same_node(item);
  }
  if (items.empty()) return {};
  return changed ? list.with_items(std::move(items)) : list;
}

/// Each member is replaced by what `rewrite` makes of it, and removed if that is missing. Copies only on a change.
template <class Rewrite>
Value rewrite_members(const Value& object, const Rewrite& rewrite) {
  const auto members = object.members();
  std::vector<Member> changed;
  bool is_changed = false;
  for (const auto& member : members) {
    auto value = member.value ? rewrite(member) : Value();
    if (!is_changed && !value.same_node(member.value)) {
      is_changed = true;
      changed.reserve(members.size());
      changed.assign(members.data(), &member);
    }
    if (is_changed && value) changed.push_back({member.key, std::move(value)});
  }
  return is_changed ? object.with_members(std::move(changed)) : object;
}

/// Missing if the server omits it.
Value decode_property(const Value& value, const Property& property) {
  if (property.gated_off) return {};
  if (property.element == Element::Any) return value;
  if (property.shape == Shape::List) return value.is_array() ? decode_list(value, property) : value;
  if (property.shape == Shape::Map) {
    auto map = rewrite_members(value, [&](const Member& entry) { return decode_element(entry.value, property); });
    return map.empty() ? Value() : map;
  }
  auto decoded = decode_element(value, property);
  return !property.keeps_zero && is_zero(decoded, property.element) ? Value() : decoded;
}

Value decode_struct(const Value& object, const Struct& type) {
  if (object.has_note(Value::Note::Defaulted, type.index)) return object;
  auto decoded = rewrite_members(object, [&](const Member& member) {
    const auto* property = type.find(member.key);
    return property != nullptr ? decode_property(member.value, *property) : member.value;
  });
  const auto& defaults = defaults_of(type);
  std::vector<Member> members;
  for (const auto* property : defaults.filled) {
    if (decoded[property->name]) continue;
    if (members.empty()) {
      members.reserve(decoded.members().size() + defaults.filled.size());
      members.assign(decoded.members().begin(), decoded.members().end());
    }
    members.push_back({std::string(property->name),
                       decode_element(property->fallback ? property->fallback : Value::object(), *property)});
  }
  if (!members.empty()) decoded = decoded.with_members(std::move(members));
  if (defaults.derive != nullptr) decoded = defaults.derive(decoded);
  decoded.add_note(Value::Note::Defaulted, type.index);
  return decoded;
}

/// kubectl rewrites an object's annotations to add its own, which turns a null into an empty string.
Value with_null_annotations_empty(Value object) {
  const auto annotations = object["metadata"]["annotations"];
  for (const auto& [key, value] : annotations.members()) {
    if (!value) object = object.with({"metadata", "annotations", key}, value.with_scalar(Type::String, ""));
  }
  return object;
}

bool holds_quantities(std::string_view key) {
  return key == "requests" || key == "limits" || key == "overhead" || key == "hard" || key == "capacity" ||
         key == "sizeLimit" || key == "divisor";
}

bool equivalent(const Value& a, const Value& b, bool are_quantities) {
  if (a.same_node(b)) return true;
  if (a.type() != b.type() || a.members().size() != b.members().size()) return false;
  if (a.is_array())
    return std::ranges::equal(a.items(), b.items(), [](auto& x, auto& y) { return equivalent(x, y, false); });
  if (a.is_object()) {
    return std::ranges::all_of(a.members(), [&](const Member& member) {
      return equivalent(member.value, b[member.key], are_quantities || holds_quantities(member.key));
    });
  }
  if (a.text() == b.text()) return true;
  if (!are_quantities) return false;
  const auto left = Quantity::parse(a.text());
  const auto right = Quantity::parse(b.text());
  return left && right && *left == *right;
}

/// `term` is an affinity term or a spread constraint.
Value with_label_keys_merged(Value term, const Value& labels) {
  if (!term["labelSelector"]) return term;
  for (const auto& [field, op] : {std::pair("matchLabelKeys", "In"), std::pair("mismatchLabelKeys", "NotIn")}) {
    const auto keys = term[field];
    for (const auto& key : keys.items()) {
      const auto& label = labels[key.text()];
      if (!label) continue;
      const auto requirement =
          Value::object({{"key", key}, {"operator", Value::string(op)}, {"values", Value::array({label})}})
              .with_origin({Origin::Kind::ApiDefault, "API default", field, key});
      term = term.with({"labelSelector", "matchExpressions"},
                       term["labelSelector"]["matchExpressions"].appended(requirement));
    }
  }
  return term;
}

Value with_terms_merged(const Value& owner, std::string_view list, const Value& labels) {
  auto terms = std::vector(owner[list].items().begin(), owner[list].items().end());
  for (auto& term : terms) {
    const auto& weighted = term["podAffinityTerm"];
    term = weighted ? term.with("podAffinityTerm", with_label_keys_merged(weighted, labels))
                    : with_label_keys_merged(term, labels);
  }
  const bool same = std::ranges::equal(terms, owner[list].items(), &Value::same_node);
  return same ? owner : owner.with(list, owner[list].with_items(std::move(terms)));
}

}  // namespace

Value with_defaults(const Value& object) {
  if (!object.is_object()) return object;
  const auto* type = schema::struct_of(object);
  return decode_struct(with_null_annotations_empty(object), type != nullptr ? *type : schema::any_object());
}

bool equivalent(const Value& a, const Value& b) { return equivalent(a, b, false); }

Value prepared_for_create(const Value& pod) {
  const auto& labels = pod["metadata"]["labels"];
  auto spec = with_terms_merged(with_app_armor_fields(pod)["spec"], "topologySpreadConstraints", labels);
  for (const auto* side : {"podAffinity", "podAntiAffinity"}) {
    auto terms = spec["affinity"][side];
    if (!terms) continue;
    terms = with_terms_merged(terms, "requiredDuringSchedulingIgnoredDuringExecution", labels);
    terms = with_terms_merged(terms, "preferredDuringSchedulingIgnoredDuringExecution", labels);
    spec = spec.with({"affinity", side}, terms);
  }
  auto status = Value::object({{"phase", Value::string("Pending")}, {"qosClass", Value::string(qos_class(spec))}});
  return pod.with("spec", spec).with("status", std::move(status));
}

}  // namespace podfit
