#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/finding.hpp"
#include "document/value.hpp"

namespace podfit {

/// A kind that Kubernetes 1.34 serves by default.
struct BuiltinKind {
  std::string_view group;  ///< Empty for the core group.
  std::string_view kind;
  std::string_view versions;  ///< Separated by commas, the preferred one first.
  std::string_view plural;
  bool namespaced;
};

/// "apps" for "apps/v1", and nothing for "v1".
std::string_view api_group(std::string_view api_version);

/// Null for a custom resource.
const BuiltinKind* find_builtin_kind(std::string_view group, std::string_view kind);

struct UnservedKind {
  std::string message;     ///< What kubectl says.
  std::string hint;        ///< When it was removed and what replaces it, or the likely slip.
  std::string_view field;  ///< The one to edit: "apiVersion" or "kind".
};

/// Set for a removed version, and for a kind or version that one of Kubernetes' own groups does not have.
std::optional<UnservedKind> check_served(const Value& object);

/// Its `apiVersion`, `kind`, namespace and name (or `generateName`), as written.
ObjectName name_of(const Value& object);
/// An object that has this name and nothing else.
Value object_named(const ObjectName& name);

/// The condition of this type in the object's status; missing if it has none.
const Value& condition_of(const Value& object, std::string_view type);

}  // namespace podfit
