#include "base/invoked.hpp"

namespace podfit {
namespace {

std::string_view invoked_as = "podfit";

}  // namespace

std::string own_command(std::string_view arguments) {
  return std::string(invoked_as).append(arguments.empty() ? "" : " ").append(arguments);
}

void set_invoked_as(std::string_view name) { invoked_as = name; }

}  // namespace podfit
