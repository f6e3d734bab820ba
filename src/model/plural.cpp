#include "model/plural.hpp"

#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit {

std::string plural_of(std::string_view group, std::string_view kind) {
  if (const auto* builtin = find_builtin_kind(group, kind)) return std::string(builtin->plural);
  auto name = lowercase(kind);
  if (name.ends_with('y') && !name.ends_with("ay") && !name.ends_with("ey"))
    return name.replace(name.size() - 1, 1, "ies");
  return name + (name.ends_with('s') ? "es" : "s");
}

}  // namespace podfit
