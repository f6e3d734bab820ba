#include <fmt/core.h>

#include <algorithm>

#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

/// The field that shares the kernel namespace which a sysctl belongs to; empty if it belongs to none.
std::string_view sharing_field(std::string name) {
  std::ranges::replace(name, '/', '.');
  if (name.starts_with("net.")) return "hostNetwork";
  constexpr std::string_view k_ipc[] = {
      "kernel.sem", "kernel.shm",    "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced",
      "kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni"};
  return name.starts_with("fs.mqueue.") || std::ranges::count(k_ipc, name) > 0 ? "hostIPC" : "";
}

}  // namespace

void check_host_sysctls(const Field& spec) {
  if (!spec.value()["securityContext"]["sysctls"]) return;
  for (const auto& sysctl : spec["securityContext"]["sysctls"].items()) {
    const auto field = sharing_field(sysctl.value()["name"].str());
    if (spec.value()[field].is_true())
      sysctl["name"].invalid(fmt::format("may not be specified when '{}' is true", field));
  }
}

void check_host_process(const Field& spec) {
  const auto setting = [](const Value& holder) { return holder["securityContext"]["windowsOptions"]["hostProcess"]; };
  const auto of_pod = setting(spec.value());
  bool any = false;
  bool all = true;
  for (const auto* list : {"initContainers", "containers"}) {
    for (const auto& container : spec[list].items()) {
      const auto own = setting(container.value());
      if (own && of_pod && own != of_pod) {
        container["securityContext"]["windowsOptions"]["hostProcess"].invalid(
            fmt::format("pod hostProcess value must be identical if both are specified, was {}", of_pod.text()));
      }
      const bool is_host_process = (own ? own : of_pod).is_true();
      any = any || is_host_process;
      all = all && is_host_process;
    }
  }
  if (!any) return;
  if (!all)
    spec.invalid(Value::string(""),
                 "If pod contains any hostProcess containers then all containers must be HostProcess containers");
  if (!spec.value()["hostNetwork"].is_true()) {
    spec["hostNetwork"].invalid(Value::boolean(false),
                                "hostNetwork must be true if pod contains any hostProcess containers");
  }
}

}  // namespace podfit::validation
