#include <fmt/core.h>

#include <algorithm>

#include "analysis/gpu/memory_resource.hpp"
#include "analysis/gpu/scheme.hpp"
#include "analysis/gpu/tenants.hpp"
#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"
#include "document/building.hpp"
#include "model/hami.hpp"
#include "model/kinds.hpp"
#include "model/validation/formats.hpp"

namespace podfit::guardrails {
namespace {

constexpr std::string_view k_admission_api = "admissionregistration.k8s.io/v1";
constexpr std::string_view k_policy_kind = "ValidatingAdmissionPolicy";
constexpr std::string_view k_binding_kind = "ValidatingAdmissionPolicyBinding";

struct Policy {
  std::string name;
  std::string why;
  Value spec;
  Value match_resources = {};
  std::string harm = {};  ///< Of enforcing it; empty if there is none.
};

Value variable(std::string_view name, std::string_view expression) {
  return Value::object({{"name", Value::string(name)}, {"expression", Value::string(expression)}});
}

/// The same checks under another name, as a kustomization's prefix leaves them, count too.
Value live_twin(const Policy& policy, const Cluster& cluster) {
  for (const auto& live : cluster.objects().list(k_policy_kind)) {
    const auto is_same = [&](const char* field) { return live["spec"][field] == policy.spec[field]; };
    if (live["metadata"]["name"].text() == policy.name || (is_same("variables") && is_same("validations"))) return live;
  }
  return {};
}

void propose_policy(Planner& planner, const Policy& policy) {
  const auto subject = fmt::format("{} {}", k_policy_kind, policy.name);
  if (!planner.sees(subject, {k_policy_kind, k_binding_kind})) return;
  const auto twin = live_twin(policy, planner.cluster);
  const auto name = twin ? twin["metadata"]["name"].str() : policy.name;
  if (twin) {
    planner.note_present(subject, "the cluster has it as " + name);
  } else {
    const auto object = new_object(k_admission_api, k_policy_kind, {}, name, policy.spec);
    if (!planner.passes(subject, {{object}})) return;
    planner.add(object, policy.why);
  }

  Value live;
  for (const auto& binding : planner.cluster.objects().list(k_binding_kind)) {
    if (binding["spec"]["policyName"].text() == name && !live["spec"]["validationActions"].contains("Deny"))
      live = binding;
  }
  if (live["spec"]["validationActions"].contains("Deny")) return;
  // What a policy that somebody has edited would refuse is not known.
  const bool is_edited = twin && (twin["spec"]["variables"] != policy.spec["variables"] ||
                                  twin["spec"]["validations"] != policy.spec["validations"]);
  const auto harm = is_edited ? "the cluster's policy differs from the one that podfit has tried" : policy.harm;
  if (planner.request.enforces && !harm.empty()) planner.leave_out("enforcing " + name, harm);
  const bool enforces = planner.request.enforces && harm.empty();
  if (live && !enforces) return;
  const auto spec =
      live ? live["spec"]
           : Value::object({{"policyName", Value::string(name)}}).with("matchResources", policy.match_resources);
  const auto actions = enforces ? constant(R"(["Deny"])") : constant(R"(["Warn", "Audit"])");
  planner.propose(
      new_object(k_admission_api, k_binding_kind, {},
                 live ? live["metadata"]["name"].str() : planner.free_name(k_binding_kind, {}, name),
                 spec.with("validationActions", actions)),
      enforces ? fmt::format("Has {} refuse what breaks it.", name)
               : fmt::format("Has {} warn, and refuse nothing. podfit guardrails --enforce changes that.", name));
}

bool defaults_extended_resource(const Value& range) {
  return std::ranges::any_of(range["spec"]["limits"].items(), [](const Value& item) {
    return item["type"].text() == "Container" &&
           std::ranges::any_of(item["defaultRequest"].members(), [](const Member& each) {
             return is_extended_resource(each.key) && !quantity_of(each.value).is_zero();
           });
  });
}

/// By the time of validation, the server has made a max, a default or a min into a `defaultRequest`.
Policy no_extended_defaults(const Cluster& cluster) {
  auto spec = constant(R"json({
    "failurePolicy": "Fail",
    "matchConstraints": {"resourceRules": [
      {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": ["limitranges"]}]}})json");
  const auto variables = Value::array(
      {variable("requests",
                "dyn(object).?spec.?limits.orValue([]).filter(l, l.type == 'Container' && has(l.defaultRequest))"
                ".map(l, l.defaultRequest)"),
       variable("extended",
                "variables.requests.map(r, r.filter(k, k.contains('/') && !k.contains('kubernetes.io/') && "
                "string(r[k]) != '0')).filter(names, size(names) > 0)")});
  constexpr std::string_view k_cure =
      "to every container that asks for none, since a max or a min becomes a default; cap it with a ResourceQuota";
  const auto check = Value::object(
      {{"expression", Value::string("size(variables.extended) == 0")},
       {"message", Value::string(fmt::format("this LimitRange gives an extended resource {}", k_cure))},
       {"messageExpression",
        Value::string(fmt::format("'this LimitRange gives ' + string(variables.extended[0][0]) + ' {}'", k_cure))}});
  Policy policy{"podfit-no-default-extended-resource",
                "Catches a LimitRange that defaults an extended resource. A max of nvidia.com/gpu is enough: every pod "
                "of its namespace then asks for a GPU, and stays Pending without one.",
                spec.with("variables", variables).with("validations", Value::array({check}))};
  std::vector<std::string> offenders;
  for (const auto& range : cluster.objects().list_everywhere("LimitRange")) {
    if (defaults_extended_resource(range)) offenders.push_back(name_of(range).str());
  }
  if (!offenders.empty())
    policy.why +=
        fmt::format("\nIt is broken now by {}: that stays, but its next update must mend it.", abridged(offenders));
  return policy;
}

/// How pods declare their memory on shared cards.
struct Declarations {
  /// For each resource that takes a part of a card, those of which a container must state one with it.
  std::map<std::string, std::set<std::string>> needed;
  /// Node selectors that lead only to GPU nodes which take no declaration.
  std::set<std::pair<std::string, std::string>> exemptions;
  bool has_shared_cards = false;

  /// The resource that the pod takes with no declaration; empty if there is none.
  std::string undeclared_in(const Value& pod) const {
    const auto& spec = pod["spec"];
    const auto selects = [&](const auto& label) { return spec["nodeSelector"][label.first].text() == label.second; };
    if (std::ranges::any_of(exemptions, selects)) return {};
    for (const auto& container : spec["containers"].items()) {
      const auto asks = [&](const std::string& resource) { return gpu::amount_asked(container, resource) > 0; };
      for (const auto& [slot, memory] : needed) {
        if (asks(slot) && std::ranges::none_of(memory, asks)) return slot;
      }
    }
    return {};
  }
};

std::map<std::string, std::set<std::string>> declarations_on(const Node& node, const gpu::Sharing& sharing) {
  if (sharing.scheme == gpu::Scheme::Hami)
    return {{std::string(hami::k_cards), {std::string(hami::k_memory), std::string(hami::k_percentage)}}};
  if (sharing.scheme == gpu::Scheme::Volcano)
    return {{"volcano.sh/vgpu-number", {"volcano.sh/vgpu-memory", "volcano.sh/vgpu-memory-percentage"}}};
  const bool has_slots = !sharing.groups.empty() && gpu::advertised(node, sharing.groups.front().resource) > 0;
  // A name that is no resource's could end a string of the expression.
  if (!has_slots || sharing.enforcement == gpu::Enforcement::Exclusive ||
      !validation::qualified_name(sharing.memory_resource).empty())
    return {};
  return {{sharing.groups.front().resource, {sharing.memory_resource}}};
}

bool tells_kind_of_node(const Node& node, Symbol key, Symbol value) {
  constexpr std::string_view k_keys[] = {"nvidia.com/gpu.product", "nvidia.com/gpu.sharing-strategy",
                                         "cloud.google.com/gke-accelerator", "node.kubernetes.io/instance-type"};
  return !value.empty() && (value == node.pool() || std::ranges::count(k_keys, key.text()) > 0) &&
         validation::qualified_name(key.text()).empty() && validation::label_value(value.text()).empty();
}

Declarations find_declarations(const Cluster& cluster) {
  Declarations found;
  std::vector<const Node*> declaring;
  for (const auto& node : cluster.nodes()) {
    const auto sharing = node.added_by.empty() ? gpu::sharing_of(node, cluster.gpu_settings()) : std::nullopt;
    if (!sharing) continue;
    found.has_shared_cards = found.has_shared_cards ||
                             (sharing->enforcement == gpu::Enforcement::Advisory && sharing->memory_resource.empty());
    auto needed = declarations_on(node, *sharing);
    if (!needed.empty()) declaring.push_back(&node);
    for (const auto& [slot, memory] : needed) found.needed[slot].insert(memory.begin(), memory.end());
    for (const auto& [key, value] : node.labels.entries()) {
      if (needed.empty() && tells_kind_of_node(node, key, value)) found.exemptions.emplace(key.str(), value.str());
    }
  }
  std::erase_if(found.exemptions, [&](const auto& label) {
    return std::ranges::any_of(declaring, [key = Symbol(label.first), &label](const Node* node) {
      const auto* value = node->labels.find(key);
      return value != nullptr && *value == label.second;
    });
  });
  return found;
}

std::string first_undeclared(const Declarations& declarations, const Planner& planner) {
  for (const auto& [name, home] : planner.inventory.homes) {
    if (is_system_namespace(name)) continue;
    const auto complaint = [](const std::string& who, const std::string& slot) {
      return fmt::format("{} asks for {} and declares no memory, so it could not start again", who, slot);
    };
    for (const auto& workload : home.workloads) {
      for (const auto& sample : workload.samples) {
        for (const auto* pod : {&sample.submitted, &sample.admitted}) {
          if (const auto slot = declarations.undeclared_in(*pod); !slot.empty())
            return complaint(workload.name(), slot);
        }
      }
    }
    for (const auto pod : home.strays) {
      if (const auto slot = declarations.undeclared_in(planner.cluster.shape_of(pod).gpu_pod); !slot.empty())
        return complaint("Pod " + planner.cluster.full_name(pod), slot);
    }
  }
  return {};
}

Value declaration_checks(const Declarations& declarations) {
  auto checks = Value::array();
  for (const auto& [slot, memory] : declarations.needed) {
    auto holds = fmt::format("!('{}' in asked)", slot);
    for (const auto& resource : memory) holds += fmt::format(" || '{}' in asked", resource);
    const auto message = fmt::format("a container that asks for {} shares a card, and must declare its memory with {}",
                                     slot, join(std::vector(memory.begin(), memory.end()), " or "));
    const auto expression = fmt::format("{}variables.asked.all(asked, {})",
                                        declarations.exemptions.empty() ? "" : "variables.exempt || ", holds);
    checks = checks.appended(
        Value::object({{"expression", Value::string(expression)}, {"message", Value::string(message)}}));
  }
  return checks;
}

/// Templates are checked too, since a warning about a controller's pod reaches nobody. An error in the policy must not
/// stop every pod, so it is ignored.
Policy memory_declaration(const Declarations& declarations, const Planner& planner) {
  const auto spec = constant(R"json({
    "failurePolicy": "Ignore",
    "matchConstraints": {"resourceRules": [
      {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]},
      {"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"],
       "resources": ["daemonsets", "deployments", "statefulsets"]},
      {"apiGroups": ["batch"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["jobs"]},
      {"apiGroups": ["batch"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": ["cronjobs"]}]}})json");
  auto variables = Value::array(
      {variable("owner", "has(dyn(object).spec.jobTemplate) ? dyn(object).spec.jobTemplate.spec : dyn(object).spec"),
       variable("pod", "has(variables.owner.template) ? variables.owner.template.spec : variables.owner"),
       variable("asked",
                "variables.pod.containers.map(c, c.?resources.?limits.orValue({}))"
                ".map(limits, limits.filter(k, string(limits[k]) != '0'))")});
  std::string why =
      "Catches a container that takes a part of a shared GPU and does not declare its memory. Nothing keeps room for "
      "it then, and its neighbours fail with CUDA's out of memory.";
  std::vector<std::string> selectors;
  selectors.reserve(declarations.exemptions.size());
  for (const auto& [key, value] : declarations.exemptions)
    selectors.push_back(fmt::format("variables.pod.?nodeSelector[?'{}'].orValue('') == '{}'", key, value));
  if (!selectors.empty()) {
    variables = variables.appended(variable("exempt", join(selectors, " || ")));
    why += " A pod whose nodeSelector leads only to other GPU nodes is exempt.";
  }
  std::set<std::string> system = {"kube-system"};
  for (const auto& [name, home] : planner.inventory.homes) {
    if (is_system_namespace(name) && validation::dns_label(name).empty()) system.insert(name);
  }
  const auto others =
      constant(R"({"key": "kubernetes.io/metadata.name", "operator": "NotIn"})").with("values", array_of_texts(system));
  return {"podfit-declare-gpu-memory", std::move(why),
          spec.with("variables", variables).with("validations", declaration_checks(declarations)),
          Value::object().with({"namespaceSelector", "matchExpressions"}, Value::array({others})),
          first_undeclared(declarations, planner)};
}

}  // namespace

void plan_policies(Planner& planner) {
  propose_policy(planner, no_extended_defaults(planner.cluster));
  const auto declarations = find_declarations(planner.cluster);
  if (!declarations.needed.empty()) return propose_policy(planner, memory_declaration(declarations, planner));
  if (!declarations.has_shared_cards) return;
  planner.leave_out(fmt::format("{} podfit-declare-gpu-memory", k_policy_kind),
                    "the nodes that share a GPU by slots offer no resource in which a pod could declare its memory");
}

}  // namespace podfit::guardrails
