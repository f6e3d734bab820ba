#include "model/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "model/schema_table.hpp"
#include "model/slips.hpp"

namespace podfit {
namespace {

using schema::Element;
using schema::Property;
using schema::Shape;
using schema::Struct;
using Type = Value::Type;

/// In the order in which they win: kubectl reads `metadata` first, a type that parses itself stops the server's
/// decoder at once, and unknown fields count only if all else decodes.
enum class Fault : std::uint8_t { Metadata, Unparsable, Mistyped, Unknown };

struct Problem {
  Fault fault;
  std::string path;
  FieldError error;
};

/// One member on the way from the root to the value in hand.
struct Step {
  const Struct* owner;
  std::string_view key;
  std::optional<std::size_t> index = {};
};

std::string_view json_type(const Value& value) {
  if (value.is_string()) return "string";
  if (value.is_array()) return "array";
  if (value.is_object()) return "object";
  return value.type() == Type::Boolean ? "bool" : "number";
}

std::string go_type(const Property& property, Shape shape) {
  if (shape == Shape::List) return "[]" + go_type(property, Shape::Single);
  if (shape == Shape::Map) return property.element == Element::Quantity ? "v1.ResourceList" : "map[string]string";
  switch (property.element) {
    case Element::Struct:
      return fmt::format("v1.{}", property.type->name);
    case Element::Boolean:
      return "bool";
    case Element::Int32:
    case Element::IntOrString:
      return "int32";
    case Element::Int64:
      return "int64";
    default:
      return "string";
  }
}

std::string type_hint(const Value& value, const Property& property, Shape shape) {
  if (shape == Shape::List) return "write a list: start each item with \"- \"";
  if (shape == Shape::Map || property.element == Element::Struct) {
    return value.is_array() ? "write `key: value` lines, without \"- \"" : "write `key: value` lines here";
  }
  if (value.is_array() || value.is_object()) return "write a single value";
  if (property.element == Element::String || property.element == Element::Time) {
    return fmt::format("put it in quotes: YAML reads it as a {}", value.is_number() ? "number" : "boolean");
  }
  if (property.element == Element::Boolean) return "write true or false, without quotes";
  if (value.is_string() && parse_integer(value.text())) return "remove the quotes";
  if (value.type() == Type::Integer) return "the number is too large";
  return property.element == Element::IntOrString ? "write a whole number or a string" : "write a whole number";
}

/// kubectl writes `3.0` as `3`, so a fraction of zero is no fault.
bool fits_integer(const Value& value, Element element) {
  if (!value.is_number()) return false;
  const double number = std::strtod(value.str().c_str(), nullptr);
  if (number != std::floor(number)) return false;
  if (element == Element::Int64) return parse_integer(value.text()) || std::abs(number) < 0x1p63;
  return number >= std::numeric_limits<std::int32_t>::min() && number <= std::numeric_limits<std::int32_t>::max();
}

/// The path of `depth` steps from `type` to a struct that has `key`, or nothing.
std::string path_below(const Struct& type, std::string_view key, int depth) {
  for (const auto& property : type.properties) {
    if (property.type == nullptr) continue;
    if (depth == 1) {
      if (property.type->find(key) != nullptr) return std::string(property.name);
    } else if (const auto rest = path_below(*property.type, key, depth - 1); !rest.empty()) {
      return fmt::format("{}.{}", property.name, rest);
    }
  }
  return {};
}

class Decoder {
 public:
  /// A lenient one lets through what podfit reads rightly all the same, such as a number for a string, and checks
  /// choices, which no validation will.
  explicit Decoder(bool is_lenient = false) : m_is_lenient(is_lenient) {}

  /// With `is_open`, members that `type` does not know are let through.
  void check_struct(const Value& object, const Struct& type, bool is_open = false) {
    for (const auto& [key, value] : object.members()) {
      // kubectl apply removes nulls before it sends an object.
      if (!value) continue;
      m_steps.push_back({&type, key});
      if (const auto* property = type.find(key)) {
        check_property(value, *property);
      } else if (!is_open) {
        add(Fault::Unknown, "unknown field " + quote(path(m_steps.size())), value, unknown_hint(type, key));
      }
      m_steps.pop_back();
    }
    if (m_is_lenient && object.is_object()) check_choices(object, type);
  }

  std::vector<Problem> take_problems() { return std::move(m_problems); }

 private:
  void check_choices(const Value& object, const Struct& type) {
    for (const auto& property : type.properties) {
      if (property.choices.empty() || property.shape != Shape::Single) continue;
      const auto& value = object[property.name];
      if (value.text().empty() ? !property.required : std::ranges::count(property.choices, value.text()) > 0) continue;
      m_steps.push_back({&type, property.name});
      const auto field = quote(path(m_steps.size()));
      if (value.text().empty()) {
        const std::vector<std::string> choices(property.choices.begin(), property.choices.end());
        add(Fault::Unknown, field + " is missing", object, "write one of " + join(choices, ", "));
      } else {
        const auto meant = nearest(value.text(), property.choices);
        add(Fault::Unknown, fmt::format("unknown value {} for {}", quote(value.text()), field), value,
            meant ? fmt::format("did you mean {}?", quote(*meant)) : "");
      }
      m_steps.pop_back();
    }
  }

  void check_property(const Value& value, const Property& property) {
    if (property.shape == Shape::Single) return check_element(value, property);
    if (property.shape == Shape::List ? !value.is_array() : !value.is_object()) {
      return mistyped(value, property, property.shape);
    }
    for (const auto& member : value.members()) check_element(member.value, property);
    for (std::size_t index = 0; index < value.items().size(); ++index) {
      m_steps.back().index = index;
      check_element(value.at(index), property);
    }
  }

  void check_element(const Value& value, const Property& property) {
    if (!value) return;
    bool fits = true;
    switch (property.element) {
      case Element::String:
      case Element::Time:
        fits = value.is_string();
        break;
      case Element::Boolean:
        fits = value.type() == Type::Boolean;
        break;
      case Element::Int32:
      case Element::Int64:
        fits = fits_integer(value, property.element);
        break;
      case Element::IntOrString:
        fits = value.is_string() || fits_integer(value, Element::Int32);
        break;
      case Element::Quantity:
        if (!m_is_lenient) check_quantity(value);
        break;
      case Element::Struct:
        fits = value.is_object();
        check_struct(value, *property.type);
        break;
      case Element::Any:
        break;
    }
    if (!fits) mistyped(value, property, Shape::Single);
  }

  void check_quantity(const Value& value) {
    const auto quantity = Quantity::parse(trim(value.text()));
    if (quantity) return;
    add(Fault::Unparsable, quantity.error().message, value,
        "write a number with an optional suffix, such as 500m, 2, 512Mi or 4G");
  }

  void mistyped(const Value& value, const Property& property, Shape shape) {
    if (m_is_lenient) {
      const bool is_plain = shape == Shape::Single && !value.is_array() && !value.is_object();
      if (!is_plain || property.element == Element::Struct || property.element == Element::Boolean)
        add(Fault::Mistyped, quote(path(m_steps.size())) + " has the wrong type", value,
            type_hint(value, property, shape));
      return;
    }
    const auto type = go_type(property, shape);
    std::string found(json_type(value));
    if (value.is_number() && type.starts_with("int")) found += ' ' + value.str();
    std::string field(m_steps.back().owner->name);
    for (const auto& step : m_steps) field += fmt::format(".{}", step.key);
    auto fault = property.element == Element::IntOrString ? Fault::Unparsable : Fault::Mistyped;
    if (m_steps.front().key == "metadata") fault = Fault::Metadata;
    add(fault, fmt::format("json: cannot unmarshal {} into Go struct field {} of type {}", found, field, type), value,
        type_hint(value, property, shape));
  }

  std::string unknown_hint(const Struct& type, std::string_view key) const {
    std::vector<std::string_view> names;
    for (const auto& property : type.properties) {
      if (lowercase(property.name) == lowercase(key)) return fmt::format("did you mean {}?", quote(property.name));
      names.push_back(property.name);
    }
    if (const auto meant = nearest(key, names)) return fmt::format("did you mean {}?", quote(*meant));
    for (std::size_t distance = 1; distance <= 2; ++distance) {
      if (distance < m_steps.size()) {
        const auto depth = m_steps.size() - 1 - distance;
        if (m_steps[depth].owner->find(key) != nullptr) {
          return fmt::format("{} belongs {}: indent it less", quote(key),
                             depth == 0 ? "at the top" : "in " + path(depth));
        }
      }
      if (const auto below = path_below(type, key, static_cast<int>(distance)); !below.empty()) {
        return fmt::format("{} belongs under {}", quote(key), below);
      }
    }
    return {};
  }

  std::string path(std::size_t depth) const {
    std::string text;
    for (const auto& step : std::span(m_steps).first(depth)) {
      if (!text.empty()) text += '.';
      text += step.key;
      if (step.index) text += fmt::format("[{}]", *step.index);
    }
    return text;
  }

  void add(Fault fault, std::string text, const Value& at, std::string hint) {
    m_problems.push_back({fault, path(m_steps.size()), {std::move(text), at, std::move(hint)}});
  }

  bool m_is_lenient;
  std::vector<Step> m_steps;
  std::vector<Problem> m_problems;
};

std::string sentence(const Value& object, const std::vector<Problem>& problems) {
  const auto& first = problems.front();
  if (first.fault == Fault::Metadata) return "unable to decode: " + first.error.text;
  auto cause = first.error.text;
  if (first.fault == Fault::Unknown) {
    for (const auto& problem : std::span(problems).subspan(1)) cause += ", " + problem.error.text;
    cause.insert(0, "strict decoding error: ");
  }
  const auto api_version = object["apiVersion"].text();
  return fmt::format("{0} in version {1} cannot be handled as a {0}: {2}", object["kind"].text(),
                     quote(api_version.substr(api_version.find('/') + 1)), cause);
}

}  // namespace

std::vector<FieldError> find_slips(const Value& object) {
  const bool is_node = object["apiVersion"].text() == "v1" && object["kind"].text() == "Node";
  const auto* type = is_node ? &schema::struct_named("SnapshotNode") : schema::struct_of(object);
  Decoder decoder(true);
  decoder.check_struct(object, type != nullptr ? *type : schema::any_object(), type == nullptr);
  std::vector<FieldError> slips;
  for (auto& problem : decoder.take_problems()) slips.push_back(std::move(problem.error));
  return slips;
}

Invalidity check_fields(const Value& object) {
  const auto* type = schema::struct_of(object);
  Decoder decoder;
  decoder.check_struct(object, type != nullptr ? *type : schema::any_object(), type == nullptr);
  auto problems = decoder.take_problems();
  if (problems.empty()) return {};

  // kubectl sends members in the order of their keys.
  std::ranges::stable_sort(problems, {}, [](const Problem& problem) { return std::tie(problem.fault, problem.path); });
  Invalidity invalidity{sentence(object, problems)};
  for (auto& problem : problems) invalidity.errors.push_back(std::move(problem.error));
  return invalidity;
}

}  // namespace podfit
