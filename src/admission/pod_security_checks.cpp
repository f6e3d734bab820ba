#include "admission/pod_security_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "model/app_armor.hpp"
#include "model/resources.hpp"

namespace podfit {
namespace {

using Names = std::initializer_list<std::string_view>;

template <class Texts>
std::string quoted(const Texts& texts) {
  return '"' + join(std::vector<std::string>(texts.begin(), texts.end()), "\", \"") + '"';
}

const char* plural(std::size_t count) { return count == 1 ? "" : "s"; }

/// Who breaks one rule, and with which values.
struct Offence {
  bool by_pod = false;
  std::vector<std::string> names;  ///< Of containers, or of volumes.
  std::set<std::string> values;
  Value at;

  explicit operator bool() const { return by_pod || !names.empty(); }

  void add(const Value& holder, const Value& value) {
    if (!at) at = value ? value : holder["name"];
    if (value && !value.is_object() && !value.is_array()) values.insert(value.str());
    if (holder["containers"]) {
      by_pod = true;
    } else if (names.empty() || names.back() != holder["name"].text()) {
      names.push_back(holder["name"].str());
    }
  }

  /// `pod and containers "a", "b"`.
  std::string who(std::string_view noun = "container") const {
    if (names.empty()) return by_pod ? "pod" : "";
    return fmt::format("{}{}{} {}", by_pod ? "pod and " : "", noun, plural(names.size()), quoted(names));
  }

  const char* use() const { return names.size() == 1 ? "uses" : "use"; }
};

class Checks {
 public:
  Checks(const Value& pod, SecurityLevel level, int minor)
      : m_pod(pod), m_spec(pod["spec"]), m_containers(all_containers(m_spec)), m_minor(minor) {
    const bool restricted = level == SecurityLevel::Restricted;
    const bool linux_rules = minor < 25 || m_spec["os"]["name"].text() != "windows";
    app_armor();
    if (!restricted || minor < 22) baseline_capabilities();
    host_namespaces();
    if (!restricted) host_paths();
    host_ports();
    if (minor >= 34) probe_hosts();
    privileged();
    proc_mount();
    se_linux();
    if (minor < 19) seccomp_annotations();
    if (!restricted && minor >= 19) seccomp(false);
    sysctls();
    host_process();
    if (!restricted) return;
    if (minor >= 8 && linux_rules) privilege_escalation();
    if (minor >= 22 && linux_rules) restricted_capabilities();
    volume_types();
    non_root();
    if (minor >= 23) root_user();
    if (minor >= 19 && linux_rules) seccomp(true);
  }

  std::vector<SecurityViolation> found;

 private:
  /// The containers, and the pod too if `with_pod`, whose security context has a bad value at `path`.
  template <class Predicate>
  Offence offenders(Names path, bool with_pod, const Predicate& is_bad) const {
    Offence offence;
    const auto visit = [&](const Value& holder) {
      const auto* value = &holder["securityContext"];
      for (const auto key : path) value = &(*value)[key];
      if (is_bad(*value)) offence.add(holder, *value);
    };
    if (with_pod) visit(m_spec);
    std::ranges::for_each(m_containers, visit);
    return offence;
  }

  Offence added_capabilities(Names allowed) const {
    Offence offence;
    for (const auto& container : m_containers) {
      for (const auto& added : container["securityContext"]["capabilities"]["add"].items()) {
        if (!is_among(added.text(), allowed)) offence.add(container, added);
      }
    }
    return offence;
  }

  static std::string capabilities_detail(const Offence& offence) {
    return fmt::format("{} must not include {} in securityContext.capabilities.add", offence.who(),
                       quoted(offence.values));
  }

  static bool is_unconfined(const Value& type) {
    return type && !is_among(type.text(), {"RuntimeDefault", "Localhost"});
  }

  void report(const Offence& offence, std::string reason, std::string detail) {
    if (offence) found.push_back({std::move(reason), std::move(detail), offence.at});
  }

  void app_armor() {
    const auto offence = offenders({"appArmorProfile", "type"}, true, is_unconfined);
    auto at = offence.at;
    std::set<std::string> annotations;
    for (const auto& [key, value] : m_pod["metadata"]["annotations"].members()) {
      if (!key.starts_with(k_app_armor_annotation)) continue;
      if (value.empty() || value.text() == "runtime/default" || value.text().starts_with("localhost/")) continue;
      annotations.insert(key + '=' + quote(value.text()));
      at = value;
    }
    if (!offence && annotations.empty()) return;
    std::vector<std::string> values(offence.values.begin(), offence.values.end());
    values.insert(values.end(), annotations.begin(), annotations.end());
    auto who = offence.who();
    if (!annotations.empty()) who += fmt::format("{}annotation{}", offence ? " and " : "", plural(annotations.size()));
    found.push_back({fmt::format("forbidden AppArmor profile{}", plural(values.size())),
                     fmt::format("{} must not set AppArmor profile type to {}", who, quoted(values)), at});
  }

  void baseline_capabilities() {
    const auto offence =
        added_capabilities({"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
                            "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"});
    report(offence, "non-default capabilities", capabilities_detail(offence));
  }

  void host_namespaces() {
    std::vector<std::string> shared;
    Value at;
    for (const std::string field : {"hostNetwork", "hostPID", "hostIPC"}) {
      if (!m_spec[field].is_true()) continue;
      shared.push_back(field + "=true");
      if (!at) at = m_spec[field];
    }
    if (at) found.push_back({"host namespaces", join(shared, ", "), at});
  }

  void host_paths() {
    Offence offence;
    for (const auto& volume : m_spec["volumes"].items()) {
      if (volume["hostPath"]) offence.add(volume, volume["hostPath"]);
    }
    report(offence, "hostPath volumes", offence.who("volume"));
  }

  void host_ports() {
    Offence offence;
    for (const auto& container : m_containers) {
      for (const auto& port : container["ports"].items()) {
        if (port["hostPort"].integer_or(0) != 0) offence.add(container, port["hostPort"]);
      }
    }
    const std::vector ports(offence.values.begin(), offence.values.end());
    report(offence, "hostPort",
           fmt::format("{} {} hostPort{} {}", offence.who(), offence.use(), plural(ports.size()), join(ports, ", ")));
  }

  void probe_hosts() {
    Offence offence;
    for (const auto& each : m_containers) {
      for (const auto& handler : {each["livenessProbe"], each["readinessProbe"], each["startupProbe"],
                                  each["lifecycle"]["postStart"], each["lifecycle"]["preStop"]}) {
        for (const auto* action : {"httpGet", "tcpSocket"}) {
          if (!handler[action]["host"].empty()) offence.add(each, handler[action]["host"]);
        }
      }
    }
    std::ranges::sort(offence.names);
    report(offence, "probe or lifecycle host",
           fmt::format("{} {} probe or lifecycle host{} {}", offence.who(), offence.use(),
                       plural(offence.values.size()), quoted(offence.values)));
  }

  void privileged() {
    const auto offence = offenders({"privileged"}, false, [](const Value& value) { return value.is_true(); });
    report(offence, "privileged", offence.who() + " must not set securityContext.privileged=true");
  }

  void proc_mount() {
    const auto offence =
        offenders({"procMount"}, false, [](const Value& value) { return value && value.text() != "Default"; });
    report(offence, "procMount",
           offence.who() + " must not set securityContext.procMount to " + quoted(offence.values));
  }

  void se_linux() {
    std::set<std::string> types;
    bool user = false;
    bool role = false;
    const auto offence = offenders({"seLinuxOptions"}, true, [&](const Value& options) {
      const auto type = options["type"].text();
      const bool allowed = is_among(type, {"", "container_t", "container_init_t", "container_kvm_t"}) ||
                           (m_minor >= 31 && type == "container_engine_t");
      if (!allowed) types.emplace(type);
      user = user || !options["user"].empty();
      role = role || !options["role"].empty();
      return !allowed || !options["user"].empty() || !options["role"].empty();
    });
    std::vector<std::string> faults;
    if (!types.empty()) faults.push_back(fmt::format("type{} {}", plural(types.size()), quoted(types)));
    if (user) faults.emplace_back("user may not be set");
    if (role) faults.emplace_back("role may not be set");
    report(offence, "seLinuxOptions",
           offence.who() + " set forbidden securityContext.seLinuxOptions: " + join(faults, "; "));
  }

  void seccomp_annotations() {
    std::vector<std::string> keys = {"seccomp.security.alpha.kubernetes.io/pod"};
    for (const auto& each : m_containers)
      keys.push_back("container.seccomp.security.alpha.kubernetes.io/" + each["name"].str());
    std::ranges::sort(keys);
    std::vector<std::string> bad;
    Value at;
    for (const auto& key : keys) {
      const auto& value = m_pod["metadata"]["annotations"][key];
      if (!value || is_among(value.text(), {"runtime/default", "docker/default"}) ||
          value.text().starts_with("localhost/"))
        continue;
      bad.push_back(key + '=' + quote(value.text()));
      at = value;
    }
    if (at)
      found.push_back(
          {"seccompProfile", fmt::format("forbidden annotation{} {}", plural(bad.size()), join(bad, ", ")), at});
  }

  void seccomp(bool required) {
    const auto offence = offenders({"seccompProfile", "type"}, true, is_unconfined);
    report(offence, "seccompProfile",
           offence.who() + " must not set securityContext.seccompProfile.type to " + quoted(offence.values));
    if (offence || !required || m_spec["securityContext"]["seccompProfile"]) return;
    const auto lacking = offenders({"seccompProfile"}, false, [](const Value& value) { return !value; });
    report(lacking, "seccompProfile",
           "pod or " + lacking.who() +
               R"( must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost")");
  }

  void sysctls() {
    constexpr std::pair<std::string_view, int> k_safe_since[] = {{"kernel.shm_rmid_forced", 0},
                                                                 {"net.ipv4.ip_local_port_range", 0},
                                                                 {"net.ipv4.tcp_syncookies", 0},
                                                                 {"net.ipv4.ping_group_range", 0},
                                                                 {"net.ipv4.ip_unprivileged_port_start", 0},
                                                                 {"net.ipv4.ip_local_reserved_ports", 27},
                                                                 {"net.ipv4.tcp_keepalive_time", 29},
                                                                 {"net.ipv4.tcp_fin_timeout", 29},
                                                                 {"net.ipv4.tcp_keepalive_intvl", 29},
                                                                 {"net.ipv4.tcp_keepalive_probes", 29},
                                                                 {"net.ipv4.tcp_rmem", 32},
                                                                 {"net.ipv4.tcp_wmem", 32}};
    Offence offence;
    for (const auto& sysctl : m_spec["securityContext"]["sysctls"].items()) {
      const auto allows = [&](const auto& safe) {
        return safe.first == sysctl["name"].text() && safe.second <= m_minor;
      };
      if (std::ranges::none_of(k_safe_since, allows)) offence.add(sysctl, {});
    }
    report(offence, "forbidden sysctls", join(offence.names, ", "));
  }

  void host_process() {
    const auto offence =
        offenders({"windowsOptions", "hostProcess"}, true, [](const Value& value) { return value.is_true(); });
    report(offence, "hostProcess", offence.who() + " must not set securityContext.windowsOptions.hostProcess=true");
  }

  void privilege_escalation() {
    const auto offence =
        offenders({"allowPrivilegeEscalation"}, false, [](const Value& value) { return !value.is_false(); });
    report(offence, "allowPrivilegeEscalation != false",
           offence.who() + " must set securityContext.allowPrivilegeEscalation=false");
  }

  void restricted_capabilities() {
    const auto keeping =
        offenders({"capabilities", "drop"}, false, [](const Value& drop) { return !drop.contains("ALL"); });
    const auto adding = added_capabilities({"NET_BIND_SERVICE"});
    std::vector<std::string> details;
    if (keeping) details.push_back(keeping.who() + R"( must set securityContext.capabilities.drop=["ALL"])");
    if (adding) details.push_back(capabilities_detail(adding));
    report(adding ? adding : keeping, "unrestricted capabilities", join(details, "; "));
  }

  void volume_types() {
    Offence offence;
    std::set<std::string> types;
    for (const auto& volume : m_spec["volumes"].items()) {
      for (const auto& [key, source] : volume.members()) {
        if (is_among(key, {"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image",
                           "persistentVolumeClaim", "projected", "secret"})) {
          continue;
        }
        offence.add(volume, source);
        types.insert(key);
      }
    }
    report(offence, "restricted volume types",
           fmt::format("{} {} restricted volume type{} {}", offence.who("volume"), offence.use(), plural(types.size()),
                       quoted(types)));
  }

  void non_root() {
    constexpr auto k_reason = "runAsNonRoot != true";
    const auto offence = offenders({"runAsNonRoot"}, true, [](const Value& value) { return value.is_false(); });
    report(offence, k_reason, offence.who() + " must not set securityContext.runAsNonRoot=false");
    if (offence || m_spec["securityContext"]["runAsNonRoot"].is_true()) return;
    const auto lacking = offenders({"runAsNonRoot"}, false, [](const Value& value) { return !value; });
    report(lacking, k_reason, "pod or " + lacking.who() + " must set securityContext.runAsNonRoot=true");
  }

  void root_user() {
    const auto offence = offenders({"runAsUser"}, true, [](const Value& value) { return value.integer_or(1) == 0; });
    report(offence, "runAsUser=0", offence.who() + " must not set runAsUser=0");
  }

  const Value& m_pod;
  const Value& m_spec;
  std::vector<Value> m_containers;
  int m_minor;
};

}  // namespace

std::vector<SecurityViolation> security_violations(const Value& pod, SecurityLevel level, int minor) {
  if (level == SecurityLevel::Privileged) return {};
  return Checks(pod, level, minor).found;
}

}  // namespace podfit
