#include "report/layers.hpp"

#include <fmt/core.h>

#include "admission/observed.hpp"
#include "report/json_parts.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

struct FieldChange {
  std::string field;
  std::string before;  ///< Empty if it is added.
  std::string after;   ///< Empty if it is removed.
};

std::vector<FieldChange> changes_by(const Trail::Layer& layer) {
  std::vector<FieldChange> changes;
  const auto brief = [](const Value& tree, const Path& path) {
    const auto text = brief_value(tree, path);
    return text.empty() ? "\"\"" : text;
  };
  reconcile(layer.before, layer.after, [&](const Deviation& deviation) {
    const auto& [path, old, now] = deviation;
    auto field = pod_field(now ? layer.after : layer.before, path);
    // LimitRanger's note only repeats the values that it set.
    if (!field.ends_with("kubernetes.io/limit-ranger"))
      changes.push_back({std::move(field), old ? brief(old, {}) : "", now ? brief(now, {}) : ""});
    return Origin();
  });
  return changes;
}

std::vector<std::pair<std::string_view, const Trail*>> trails_of(const WorkloadOutcome& workload) {
  std::vector<std::pair<std::string_view, const Trail*>> trails;
  trails.reserve(workload.roles.size());
  for (const auto& role : workload.roles) trails.emplace_back(role.name, &role.trail);
  if (trails.empty()) trails.emplace_back("", &workload.trail);
  return trails;
}

}  // namespace

std::string layers_text(const ObjectOutcome& outcome) {
  std::string out;
  const auto place = to_string(outcome.applied.manifest["metadata"]["name"].span());
  for (const auto& [role, trail] : trails_of(*outcome.workload)) {
    out += role.empty() ? "  layers, in order:\n" : fmt::format("  layers of {}, in order:\n", printable(role));
    out += fmt::format("    1. the manifest{}\n", place.empty() ? "" : " (" + printable(place) + ')');
    std::size_t number = 1;
    for (const auto& layer : trail->layers) {
      out += fmt::format("    {}. {}\n", ++number, printable(layer.actor));
      for (const auto& [field, before, after] : changes_by(layer)) {
        const auto text = before.empty() ? after : fmt::format("{} → {}", before, after.empty() ? "removed" : after);
        out += fmt::format("       {}: {}\n", printable(field), printable(text));
      }
    }
  }
  return out;
}

Value layers_json(const ObjectOutcome& outcome) {
  const auto change_json = [](const FieldChange& change) {
    return Value::object({{"field", Value::string(change.field)},
                          {"before", text_or_null(change.before)},
                          {"after", text_or_null(change.after)}});
  };
  std::vector<Value> layers;
  for (const auto& entry : trails_of(*outcome.workload)) {
    const auto add = [&](const Trail::Layer& layer) {
      layers.push_back(Value::object({{"role", text_or_null(entry.first)},
                                      {"actor", Value::string(layer.actor)},
                                      {"observed", Value::boolean(layer.is_observed)},
                                      {"changes", array_of(changes_by(layer), change_json)}}));
    };
    add({"the manifest", {}, {}});
    for (const auto& layer : entry.second->layers) add(layer);
  }
  return Value::array(std::move(layers));
}

}  // namespace podfit
