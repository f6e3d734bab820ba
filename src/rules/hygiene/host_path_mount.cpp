#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

constexpr std::string_view k_sockets[] = {
    "/run/docker.sock",      "/run/containerd/containerd.sock",     "/run/crio/crio.sock",
    "/run/cri-dockerd.sock", "/run/k3s/containerd/containerd.sock", "/run/podman/podman.sock"};
constexpr std::string_view k_private[] = {
    "/etc/kubernetes/pki",  "/etc/shadow",         "/etc/ssh",        "/home",         "/proc",
    "/root/.ssh",           "/var/lib/containerd", "/var/lib/docker", "/var/lib/etcd", "/var/lib/kubelet/pki",
    "/var/lib/kubelet/pods"};

/// With a slash at the end, and `/var/run` as the `/run` that it links to.
std::string normalised(std::string_view path) {
  std::string out = "/";
  for (const auto part : split(path, '/')) {
    if (!part.empty() && part != ".") out.append(part) += '/';
  }
  return out.starts_with("/var/run/") ? out.substr(4) : out;
}

bool holds_any(const std::string& folder, std::span<const std::string_view> paths) {
  return std::ranges::any_of(paths, [&](std::string_view each) { return normalised(each).starts_with(folder); });
}

std::optional<Advice> judge(const Subject& subject, const Value& volume) {
  const auto& path = volume["hostPath"]["path"];
  std::string_view exposed;
  std::vector<Label> writable;
  std::vector<Edit> edits;
  for (const auto& container : subject.containers) {
    const auto mounts = container.written["volumeMounts"].items();
    for (std::size_t index = 0; index < mounts.size(); ++index) {
      const auto& mount = mounts[index];
      if (mount["name"] != volume["name"]) continue;
      const auto folder = normalised(path.str() + '/' + mount["subPath"].str());
      if (folder == "/") {
        exposed = "the node's whole file system";
      } else if (holds_any(folder, k_sockets)) {
        exposed = "control of every container on the node";
      } else if (holds_any(folder, k_private)) {
        exposed = "a view of the node's private data";
      }
      // Sockets and devices take writes through a read-only mount as well.
      const auto type = volume["hostPath"]["type"].text();
      const bool is_special =
          type == "Socket" || type.ends_with("Device") || folder.starts_with("/dev/") || folder.ends_with(".sock/");
      if (mount["readOnly"].is_true() || (is_special && folder != "/dev/")) continue;
      writable.push_back({mount["name"].span(), "not readOnly"});
      edits.push_back(
          {Edit::Kind::Set, container.path / Path{"volumeMounts", index, "readOnly"}, Value::boolean(true)});
    }
  }
  if (!exposed.empty()) {
    return Advice{.message = fmt::format("mounting {} gives it {}", path.text(), exposed),
                  .labels = {{path.span()}},
                  .help = "mount a narrower path, or none; readOnly does not make this one safe"};
  }
  if (writable.empty()) return std::nullopt;
  writable.push_back({path.span()});
  return Advice{.message = fmt::format("it can write to {} on its node", path.text()),
                .labels = std::move(writable),
                .cure = Cure{fmt::format("mount {} read-only", path.text()), "the program fails if it writes there",
                             std::move(edits)}};
}

std::vector<Advice> check_host_path_mount(const Subject& subject) {
  std::vector<Advice> found;
  for (const auto& volume : hygiene::written_spec(subject)["volumes"].items()) {
    auto advice = volume["hostPath"] ? judge(subject, volume) : std::nullopt;
    if (!advice) continue;
    advice->key = volume["name"].str();
    advice->severity = hygiene::milder_for_agents(subject);
    found.push_back(std::move(*advice));
  }
  return found;
}

}  // namespace

const Rule k_host_path_mount{
    .id = "host-path-mount",
    .severity = Severity::Warning,
    .summary = "a pod can write to its node, or read the node's secrets",
    .harm =
        "A writable `hostPath` lets a container fill or alter the node's disk. Some paths give the node away even "
        "when read-only: the container runtime's socket, and folders with credentials or other processes' memory. "
        "Other sockets, single devices and read-only mounts are not reported. For a DaemonSet this is a note, since "
        "node agents often need it.",
    .cure = "Use an `emptyDir` or a claim for data. Otherwise mount the narrowest path that will do, read-only.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  volumes:
    - name: logs
      hostPath: {path: /var/log}
  containers:
    - name: app
      image: web:1.4
      volumeMounts:
        - {name: logs, mountPath: /logs}
)",
    .check = check_host_path_mount,
};

}  // namespace podfit::rules
