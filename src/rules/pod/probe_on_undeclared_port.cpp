#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/withheld.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

/// Whether the number stands in the text by itself, as in `--health=:8081`.
bool mentions(const Value& value, std::string_view number) {
  const auto text = value.text();
  const auto is_digit = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
  for (auto at = text.find(number); at != std::string_view::npos; at = text.find(number, at + 1)) {
    if ((at == 0 || !is_digit(at - 1)) && !is_digit(at + number.size())) return true;
  }
  return false;
}

/// The containers of a pod share their ports, so any of them may answer.
bool may_listen(const Value& spec, std::string_view number) {
  for (const auto& container : all_containers(spec)) {
    for (const auto& port : container["ports"].items()) {
      if (port["containerPort"].text() == number) return true;
    }
    for (const auto* list : {"command", "args", "env"}) {
      for (const auto& item : container[list].items()) {
        if (holds_withheld(item) || mentions(item.is_object() ? item["value"] : item, number)) return true;
      }
    }
  }
  return false;
}

bool is_undeclared(const Value& spec, const Value& container, const Value& handler) {
  const auto& port = handler["port"];
  const auto ports = container["ports"].items();
  // The kubelet looks a name up in the probed container alone.
  if (port.is_string()) return std::ranges::none_of(ports, [&](const Value& each) { return each["name"] == port; });
  // No pod has port 0. It is how Knative stores a probe whose port it fills in.
  return port && port.text() != "0" && !ports.empty() && handler["host"].empty() && !may_listen(spec, port.text());
}

/// The probes of one container that use one undeclared port.
struct Stray {
  Value port;
  std::vector<std::string> probes;
  std::vector<Label> labels;
  std::vector<Path> paths;
};

/// As 80 is like 8080, and 8443 like 4843.
bool is_like(std::string_view port, std::string_view declared) {
  return port.starts_with(declared) || port.ends_with(declared) || declared.starts_with(port) ||
         declared.ends_with(port) || std::ranges::is_permutation(port, declared);
}

Advice describe(const WrittenContainer& container, const Stray& stray) {
  std::vector<std::string> declared;
  std::vector<Value> probeable;
  for (const auto& each : container.admitted["ports"].items()) {
    const auto number = each["containerPort"].str();
    declared.push_back(each["name"].empty() ? number : fmt::format("{} ({})", number, each["name"].text()));
    if (!is_listed(each["protocol"].text(), "UDP SCTP")) probeable.push_back(each["containerPort"]);
  }
  Advice advice{fmt::format("the {} {} port {}, but {} declares {}", abridged(stray.probes),
                            stray.probes.size() == 1 ? "probe uses" : "probes use",
                            stray.port.is_string() ? quote(stray.port.text()) : stray.port.str(), named(container),
                            declared.empty() ? "no ports" : "only " + abridged(declared)),
                stray.labels, fmt::format("{}/{}", container.name, stray.port.text())};
  if (probeable.size() != 1) {
    advice.help = "probe the port that it listens on, and declare that port";
    // A number needs no declaration, and a server with several ports often has one more for its health.
    const auto is_meant = [&](const Value& each) { return is_like(stray.port.text(), each.text()); };
    if (!stray.port.is_string() && std::ranges::none_of(probeable, is_meant)) advice.severity = Severity::Note;
    return advice;
  }
  advice.cure = {fmt::format("probe port {}", probeable[0].text()),
                 "the probe fails if it is meant for a health port of its own"};
  for (const auto& path : stray.paths)
    advice.cure->edits.push_back({Edit::Kind::Set, path, Value::integer(probeable[0].integer_or(0))});
  return advice;
}

std::vector<Advice> check_probe_on_undeclared_port(const Subject& subject) {
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    std::map<std::string, Stray> strays;
    for (const std::string probe : {"startup", "readiness", "liveness"}) {
      for (const auto* kind : {"httpGet", "tcpSocket", "grpc"}) {
        const auto& handler = container.written[probe + "Probe"][kind];
        if (!is_undeclared(subject.pod()["spec"], container.admitted, handler)) continue;
        auto& stray = strays[handler["port"].str()];
        stray.port = handler["port"];
        stray.probes.push_back(probe);
        stray.labels.push_back({stray.port.span(), stray.port.is_string() ? "no port has this name" : "not declared"});
        stray.paths.push_back(container.path / Path{probe + "Probe", kind, "port"});
      }
    }
    for (const auto& entry : strays) found.push_back(describe(container, entry.second));
  }
  return found;
}

}  // namespace

const Rule k_probe_on_undeclared_port{
    .id = "probe-on-undeclared-port",
    .severity = Severity::Warning,
    .summary = "a probe uses a port that its container does not declare",
    .harm =
        "A probe on a port name that the container lacks can never succeed. A probe on another number than the "
        "declared ones is often left over from a change of port: the pod never becomes ready, or is restarted again "
        "and again. A number passes if the container declares no ports, if another container of the pod declares it, "
        "or if a command, argument or environment variable mentions it. Since a number needs no declaration, it is "
        "only a note unless the container has just one TCP port, or one that looks like the number.",
    .cure = "Probe the port that the container listens on, best by name, or declare the health port too.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      ports:
        - containerPort: 8080
      readinessProbe:
        httpGet: {path: /ready, port: 80}
)",
    .check = check_probe_on_undeclared_port,
};

}  // namespace podfit::rules
