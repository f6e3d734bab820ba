#include "rules/config.hpp"

#include <charconv>

#include "autoscaler/group_settings.hpp"
#include "document/settings_reader.hpp"
#include "workload/custom/described.hpp"

namespace podfit {
namespace {

constexpr std::int64_t k_config_version = 1;

class Decoder : public SettingsReader {
 public:
  /// A severity alone, or a mapping of the severity and thresholds.
  Config::RuleSettings rule_settings(const Rule& rule, const Value& written) {
    Config::RuleSettings settings{true, {}, {rule.thresholds.begin(), rule.thresholds.end()}};
    const auto& severity = written.is_object() ? written["severity"] : written;
    // YAML reads a bare `off` and `on` as booleans.
    constexpr std::string_view k_levels[] = {"note", "warning", "error", "off", "on"};
    const auto level = !severity || severity.is_true() ? 4 : (severity.is_false() ? 3 : choice(severity, k_levels));
    settings.is_on = level != 3;
    if (level < 3) settings.severity = static_cast<Severity>(level);
    if (!written.is_object()) return settings;

    std::vector<std::string_view> known = {"severity"};
    for (auto& threshold : settings.thresholds) {
      known.push_back(threshold.name);
      if (const auto& value = written[threshold.name]) threshold.value = number(value);
    }
    fields(written, known);
    return settings;
  }

  Ignore ignore(const Value& written) {
    fields(written, {"rules", "path", "namespace", "kind", "name", "reason"});
    const auto pattern = [&](const char* key) { return std::string(text(written[key])); };
    Ignore decoded{{}, pattern("path"), pattern("namespace"), pattern("kind"), pattern("name"), written.span()};
    for (const auto& id : list(written["rules"])) {
      if (find_rule(id.text()) == nullptr) refuse(id, unknown_rule_message(id.text()));
      decoded.rules.push_back(id.str());
    }
    if (decoded.rules.empty() && (decoded.path + decoded.namespace_name + decoded.kind + decoded.name).empty()) {
      refuse(written, "this would ignore everything; give it rules, path, namespace, kind or name");
    }
    return decoded;
  }

 private:
  double number(const Value& value) {
    double read = -1;
    if (!value.is_string()) std::from_chars(value.text().data(), value.text().data() + value.text().size(), read);
    if (read < 0 || read > 1e15) refuse(value, "expected a number that is not negative");
    return read;
  }
};

}  // namespace

Result<Config> Config::decode(const Value& written) {
  Decoder decoder;
  decoder.version(written, k_config_version);
  // `targets` and `exclude` are read where they are used, in source/targets.
  decoder.fields(written, {"version", "poolLabel", "clusterAutoscaler", "sets", "rules", "ignores",
                           "allowIgnoreAnnotations", "targets", "exclude", "kinds", "gpu"});
  Config config;
  if (written["sets"]) config.sets.clear();
  for (const auto& set : decoder.list(written["sets"]))
    config.sets.emplace(k_rule_sets[decoder.choice(set, k_rule_sets)]);
  if (written["rules"] && !written["rules"].is_object())
    decoder.refuse(written["rules"], "expected a mapping of rule ids here");
  for (const auto& [id, settings] : written["rules"].members()) {
    if (const auto* entry = find_rule(id)) {
      config.rules[id] = decoder.rule_settings(*entry->rule, settings);
    } else {
      decoder.refuse(settings, unknown_rule_message(id));
    }
  }
  for (const auto& ignore : decoder.list(written["ignores"])) config.ignores.push_back(decoder.ignore(ignore));
  const auto& allows = written["allowIgnoreAnnotations"];
  if (allows && allows.type() != Value::Type::Boolean) decoder.refuse(allows, "expected true or false");
  config.allows_annotations = !allows.is_false();
  config.pool_label = decoder.text(written["poolLabel"]);
  config.node_groups = written["clusterAutoscaler"];
  if (const auto groups = autoscaler::GroupSettings::decode(config.node_groups); !groups) return fail(groups.error());
  config.kinds = written["kinds"];
  if (const auto checked = workload::check_descriptions(config.kinds); !checked) return fail(checked.error());
  auto gpu = GpuSettings::decode(written["gpu"]);
  if (!gpu) return fail(gpu.error());
  config.gpu = std::move(*gpu);
  return decoder.result(std::move(config));
}

bool Config::is_on(const CatalogueEntry& entry) const {
  const auto named = rules.find(entry.rule->id);
  return named != rules.end() ? named->second.is_on : entry.set == "core" || sets.contains(entry.set);
}

std::span<const Threshold> Config::thresholds_of(const Rule& rule) const {
  const auto named = rules.find(rule.id);
  return named != rules.end() ? named->second.thresholds : rule.thresholds;
}

}  // namespace podfit
