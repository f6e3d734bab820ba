#pragma once

#include "rules/rule.hpp"

namespace podfit::rules::hygiene {

/// A port of a Service that leads to a pod.
struct ServedPort {
  Value service;
  Value port;
  Value target;           ///< The pod's port, by name or number.
  std::string container;  ///< Empty if it could be any of several.

  /// Whether it is the usual port of a database or cache, which neither more copies nor restarts are sure to help.
  bool is_of_data_store() const;
};

/// Where Services send clients to a long-running pod or template. Ports that only offer metrics do not count.
std::vector<ServedPort> served_ports(const Subject& subject, const Value& pod);
/// The first such TCP port of one of the subject's containers.
std::optional<ServedPort> served_tcp_port(const Subject& subject, const WrittenContainer& container);
/// A probe that opens a connection to the port.
Value tcp_probe(const ServedPort& port);

bool is_autoscaled(const Subject& subject);
/// Whether a policy limits what may reach the subject's pods, or one of a network plugin's own kinds might.
bool may_be_isolated(const Subject& subject);
/// Whether a Job or a custom resource beside the subject may create Secrets or ConfigMaps.
bool may_generate_config(const Subject& subject);
/// Whether a binding names the default ServiceAccount of the subject's namespace.
bool default_account_has_roles(const Subject& subject);

/// Whether a second pod may be unable to run beside the first: it mounts a claim, or holds something of its node.
bool holds_exclusive_resource(const Value& pod_spec);

inline const Value& written_spec(const Subject& subject) { return value_at(subject.manifest(), subject.pod_spec_path); }

/// Reaching into the node is what a node agent is for, so there it is only a note.
inline std::optional<Severity> milder_for_agents(const Subject& subject) {
  return subject.kind() == "DaemonSet" ? std::optional(Severity::Note) : std::nullopt;
}

}  // namespace podfit::rules::hygiene
