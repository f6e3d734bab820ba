#include "workload/custom/table.hpp"

namespace podfit::workload {

std::span<const Kind> custom_kinds() {
  static const std::vector<Kind> k_custom_kinds = {};
  return k_custom_kinds;
}

}  // namespace podfit::workload
