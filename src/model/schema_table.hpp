#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "document/value.hpp"

/// The shape of the API's objects, which drives decoding, defaulting, merging and the simple checks.
namespace podfit::schema {

struct Struct;

enum class Element : std::uint8_t { String, Boolean, Int32, Int64, Quantity, IntOrString, Time, Any, Struct };
enum class Shape : std::uint8_t { Single, List, Map };
enum class Merge : std::uint8_t { Plain, RetainKeys, Replace };

struct Property {
  std::string_view name = {};
  Shape shape = Shape::Single;
  Element element = Element::String;
  const Struct* type = nullptr;  ///< Set for `Element::Struct`.
  bool keeps_zero = false;       ///< Whether `0`, `""`, `false` and `{}` differ from leaving it out.
  bool gated_off = false;
  Value fallback = {};  ///< The default, with its origin.

  Merge merge = Merge::Plain;
  bool merges_items = false;
  std::string_view merge_key = {};  ///< Empty for a list of scalars.

  bool required = false;
  bool checks_unset = false;
  std::string_view format = {};
  std::vector<std::string_view> choices = {};
};

struct Struct {
  std::string_view name;
  std::size_t index = 0;  ///< Its place in `structs()`, for tables that attach code to structs.
  std::vector<Property> properties = {};

  const Property* find(std::string_view property) const;
};

std::span<const Struct> structs();
/// The struct must exist.
const Struct& struct_named(std::string_view name);
/// Null for a custom resource, and for a kind or version that the table does not describe.
const Struct* struct_of(const Value& object);
/// What every object has: `apiVersion`, `kind` and `metadata`.
const Struct& any_object();

/// The table's source.
std::string_view table_text();

/// `value`, marked as filled in by API defaulting.
Value api_default(const Value& value);

}  // namespace podfit::schema
