// libFuzzer's entry points. All targets are in one program, and the variable PODFIT_TARGET chooses among them.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "target.hpp"

namespace podfit::fuzz {
namespace {

using Target = void (*)(std::string_view bytes);

constexpr std::pair<std::string_view, Target> k_targets[] = {
    {"csv", fuzz_csv},           {"edits", fuzz_edits},     {"kubeconfig", fuzz_kubeconfig},
    {"quantity", fuzz_quantity}, {"scanner", fuzz_scanner}, {"selector", fuzz_selector},
    {"yaml", fuzz_yaml},
};

Target chosen_target() {
  const char* const wanted = std::getenv("PODFIT_TARGET");
  for (const auto& [name, target] : k_targets)
    if (wanted != nullptr && name == wanted) return target;
  fmt::print(stderr, "PODFIT_TARGET names no target; fuzz/run.py sets it\n");
  std::_Exit(2);
}

}  // namespace
}  // namespace podfit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = podfit::fuzz::chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
