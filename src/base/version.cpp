#include "base/version.hpp"

namespace podfit {

std::string_view program_version() {
  return
#include "version.inc"
      ;
}

}  // namespace podfit
