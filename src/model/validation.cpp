#include "model/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/schema_table.hpp"
#include "model/validation/checks.hpp"

namespace podfit {
namespace {

using schema::Property;
using schema::Struct;
using validation::Check;
using validation::Field;

Check check_of(const Struct& type) {
  static const auto k_by_struct = [] {
    std::vector<Check> all(schema::structs().size());
    for (const auto topic : {validation::container_checks(), validation::job_checks(), validation::placement_checks(),
                             validation::pod_checks(), validation::policy_checks(), validation::volume_checks(),
                             validation::workload_checks()}) {
      for (const auto& [name, check] : topic) all[schema::struct_named(name).index] = check;
    }
    return all;
  }();
  return k_by_struct[type.index];
}

void check_struct(const Field& field, const Struct& type);

void check_element(const Field& field, const Property& property) {
  if (property.type != nullptr) check_struct(field, *property.type);
  if (!property.format.empty()) validation::format_named(property.format)(field);
  if (!property.choices.empty() && std::ranges::count(property.choices, field.text()) == 0) {
    field.unsupported(property.choices);
  }
}

void check_struct(const Field& field, const Struct& type) {
  if (field.value().has_note(Value::Note::Valid, type.index)) return;
  for (const auto& property : type.properties) {
    const bool has_checks = property.type != nullptr || !property.format.empty() || !property.choices.empty();
    if (!has_checks && !property.required) continue;
    const bool is_list = property.shape == schema::Shape::List;
    const bool is_set = static_cast<bool>(field.value()[property.name]);
    if (!is_set && property.required) field[property.name].required();
    const bool always = property.checks_unset || (property.type != nullptr && !property.keeps_zero && !is_list);
    if (!has_checks || !(is_set || always)) continue;
    if (is_list) {
      for (const auto& item : field[property.name].items()) check_element(item, property);
    } else {
      check_element(field[property.name], property);
    }
  }
  if (const auto check = check_of(type)) check(field);
  if (field.is_all_well()) field.value().add_note(Value::Note::Valid, type.index);
}

std::vector<FieldError> errors_of(const Value& object, bool is_new) {
  const auto* type = schema::struct_of(object);
  auto checked = object;
  if (type != nullptr && type->name == "StatefulSet") checked = validation::with_controller_fields(object);
  if (type != nullptr && type->name == "Job" && is_new) checked = validation::with_job_name_labels(object);
  std::vector<FieldError> errors;
  // Most objects are valid, and paths are half of the work.
  for (const bool has_paths : {false, true}) {
    errors.clear();
    const Field root(checked, errors, has_paths);
    validation::check_metadata(root);
    if (type != nullptr) check_struct(root, *type);
    if (errors.empty()) break;
  }
  return errors;
}

std::string sentence(const Value& object, const std::vector<FieldError>& errors) {
  std::vector<std::string> texts;
  texts.reserve(errors.size());
  for (const auto& error : errors) texts.push_back(error.text);
  const auto name = name_of(object);
  const auto group = api_group(name.api_version);
  return fmt::format("{}{}{} {} is invalid: {}", name.kind, group.empty() ? "" : ".", group, quote(name.name),
                     texts.size() == 1 ? texts.front() : '[' + join(texts, ", ") + ']');
}

}  // namespace

Invalidity validate(const Value& object, const Value& old) {
  auto errors = errors_of(object, !old);
  std::unordered_set<std::string> said;
  if (old) {
    // The server tolerates many faults that an object already has, and some checks are only for a new one.
    if (!errors.empty()) {
      for (auto& error : errors_of(old, false)) said.insert(std::move(error.text));
    }
    if (schema::struct_of(object) != nullptr) validation::check_update(Field(object, errors), old);
  }
  Invalidity invalidity;
  for (auto& error : errors) {
    if (said.insert(error.text).second) invalidity.errors.push_back(std::move(error));
  }
  if (invalidity) invalidity.message = sentence(object, invalidity.errors);
  return invalidity;
}

}  // namespace podfit
