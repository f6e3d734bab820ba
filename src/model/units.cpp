#include "model/units.hpp"

#include "model/resources.hpp"

namespace podfit {

std::string amount_with_unit(std::string_view resource, std::int64_t amount) {
  auto text = readable_amount(resource, amount);
  if (resource != "cpu" || text.ends_with('m')) return text;
  return text + (text == "1" ? " core" : " cores");
}

}  // namespace podfit
