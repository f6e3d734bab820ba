#include "analysis/guardrails/planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"
#include "model/validation/formats.hpp"

namespace podfit::guardrails {

void Planner::note_present(std::string subject, std::string reason) {
  plan.omissions.push_back({group, std::move(subject), std::move(reason), true});
}

void Planner::leave_out(std::string subject, std::string reason) {
  plan.omissions.push_back({group, std::move(subject), std::move(reason)});
}

bool Planner::passes(const std::string& subject, const Trial& trial) {
  auto harm = trials.attempt(trial);
  if (harm.empty()) return true;
  leave_out(subject, std::move(harm));
  return false;
}

void Planner::add(const Value& object, std::string why) {
  const auto name = name_of(object);
  auto file = fmt::format("{}{}{}.{}.yaml", name.namespace_name, name.namespace_name.empty() ? "" : ".",
                          lowercase(name.kind), name.name);
  plan.guardrails.push_back({group, std::move(file), std::move(why), object});
}

void Planner::propose(const Value& object, std::string why, Trial trial) {
  const auto name = name_of(object);
  // It also names a file.
  if (!validation::dns_subdomain(name.name).empty()) return leave_out(name.str(), "its name is not a valid one");
  trial.objects.push_back(object);
  if (passes(name.str(), trial)) add(object, std::move(why));
}

void Planner::add_commands(std::vector<std::string> commands, std::string why) {
  plan.guardrails.push_back({group, group + ".sh", std::move(why), {}, false, std::move(commands)});
}

bool Planner::is_wanted(const std::string& name, const Home& home) const {
  return (request.namespace_name.empty() || name == request.namespace_name) &&
         !home.object["metadata"]["deletionTimestamp"] && home.object["status"]["phase"].text() != "Terminating";
}

bool Planner::may_guard(const std::string& name, const std::string& subject, std::string_view kind) {
  if (!validation::dns_label(name).empty()) {
    leave_out(subject, "the namespace's name is not a valid one");
    return false;
  }
  if (is_system_namespace(name)) {
    leave_out(subject, "the namespace belongs to Kubernetes or an add-on, whose next release may need more");
    return false;
  }
  return sees(subject, {kind}, name);
}

bool Planner::sees(const std::string& subject, std::initializer_list<std::string_view> kinds, std::string_view name) {
  std::vector<std::string> hidden;
  const auto need = [&](std::string_view kind) {
    if (cluster.coverage().hides(kind, name) && std::ranges::count(hidden, kind) == 0) hidden.emplace_back(kind);
  };
  std::ranges::for_each(kinds, need);
  for (const auto& [kind, readable] : cluster.coverage().forbidden) {
    if (has_controller(cluster, kind) || kind == "HorizontalPodAutoscaler" || kind == "ScaledObject.keda.sh")
      need(kind);
  }
  if (!hidden.empty()) leave_out(subject, fmt::format("it depends on {}, which could not be listed", abridged(hidden)));
  return hidden.empty();
}

std::string Planner::free_name(std::string_view kind, std::string_view namespace_name, std::string_view wanted) const {
  // With its namespace and kind, it must fit a file's name.
  constexpr std::size_t k_longest = 120;
  auto stem = wanted.substr(0, k_longest);
  stem = stem.substr(0, stem.find_last_not_of("-.") + 1);
  std::string name(stem);
  for (int number = 2; cluster.objects().find(kind, namespace_name, name); ++number)
    name = fmt::format("{}-{}", stem, number);
  return name;
}

Value new_object(std::string_view api_version, std::string_view kind, std::string_view namespace_name,
                 std::string_view name, Value spec) {
  auto metadata = Value::object({{"name", Value::string(name)}});
  if (!namespace_name.empty()) metadata = metadata.with("namespace", Value::string(namespace_name));
  return Value::object({{"apiVersion", Value::string(api_version)},
                        {"kind", Value::string(kind)},
                        {"metadata", metadata},
                        {"spec", std::move(spec)}});
}

Value constant(std::string_view json) { return parse_json(json).value(); }

}  // namespace podfit::guardrails
