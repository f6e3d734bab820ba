#include "scheduler/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/settings_reader.hpp"
#include "scheduler/plugin.hpp"

namespace podfit {
namespace {

using Names = std::initializer_list<std::string_view>;
using scheduler::PluginEntry;

class Decoder : public SettingsReader {
 public:
  Profile profile(const Value& written) {
    fields(written, {"schedulerName", "plugins", "pluginConfig", "percentageOfNodesToScore"});
    Profile decoded;
    decoded.name = Symbol(written["schedulerName"] ? written["schedulerName"].text() : "default-scheduler");
    decoded.scored_resources = decoded.balanced_resources = {{Symbol("cpu")}, {Symbol("memory")}};
    static const auto k_system_spread = parse_json(R"([
        {"topologyKey":"kubernetes.io/hostname","maxSkew":3,"whenUnsatisfiable":"ScheduleAnyway"},
        {"topologyKey":"topology.kubernetes.io/zone","maxSkew":5,"whenUnsatisfiable":"ScheduleAnyway"}])");
    decoded.default_spread = SpreadConstraint::decode_all(k_system_spread.value());
    plugins(written["plugins"], decoded);
    for (const auto& entry : list(written["pluginConfig"])) {
      fields(entry, {"name", "args"});
      arguments(entry["name"].text(), entry["args"], decoded);
    }
    return decoded;
  }

 private:
  std::int64_t number(const Value& value, std::int64_t fallback, std::int64_t most) {
    const auto read = value ? value.integer_or(-1) : fallback;
    if (read < 0 || read > most) refuse(value, fmt::format("expected a whole number from 0 to {}", most));
    return std::clamp<std::int64_t>(read, 0, most);
  }

  /// A weight of 0, or none, means 1.
  std::vector<Weighted> weighted(const Value& entries, std::int64_t most) {
    std::vector<Weighted> decoded;
    for (const auto& entry : list(entries)) {
      fields(entry, {"name", "weight"});
      if (entry["name"].empty()) refuse(entry, "this entry has no name");
      decoded.push_back({Symbol(entry["name"].text()), std::max<std::int64_t>(number(entry["weight"], 1, most), 1)});
    }
    return decoded;
  }

  /// `inherited` after a `{enabled, disabled}` set. A plugin that is named again keeps its place at `multiPoint`, and
  /// moves to the front at any other extension point.
  std::vector<Weighted> changed(std::vector<Weighted> inherited, const Value& set, bool keeps_place) {
    fields(set, {"enabled", "disabled"});
    for (const auto& off : weighted(set["disabled"], INT32_MAX)) {
      std::erase_if(inherited, [&](const Weighted& each) { return off.name == "*" || each.name == off.name; });
    }
    std::ptrdiff_t moved = 0;
    for (const auto& on : weighted(set["enabled"], INT32_MAX)) {
      const auto found = std::ranges::find(inherited, on.name, &Weighted::name);
      if (found == inherited.end()) {
        inherited.push_back(on);
        continue;
      }
      *found = on;
      if (!keeps_place && found >= inherited.begin() + moved)
        std::rotate(inherited.begin() + moved++, found, found + 1);
    }
    return inherited;
  }

  void plugins(const Value& sets, Profile& decoded) {
    fields(sets, {"multiPoint", "preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score",
                  "reserve", "permit", "preBind", "bind", "postBind"});
    std::vector<Weighted> standard;
    for (const auto& entry : scheduler::plugin_table()) standard.push_back({Symbol(entry.name), entry.weight});
    const auto everywhere = changed(standard, sets["multiPoint"], true);
    const auto at = [&](std::string_view point, auto has_part) {
      auto enabled = changed(everywhere, sets[point], false);
      std::erase_if(enabled, [&](const Weighted& each) {
        const auto* entry = scheduler::find_plugin(each.name.text());
        return entry == nullptr || !has_part(*entry);
      });
      return enabled;
    };
    decoded.pre_filters = at("preFilter", [](const PluginEntry& entry) { return entry.pre_filter != nullptr; });
    decoded.filters = at("filter", [](const PluginEntry& entry) { return entry.filter != nullptr; });
    decoded.scorers = at("score", [](const PluginEntry& entry) { return entry.scorer != nullptr; });
    for (auto& each : decoded.scorers) {
      // So that no total of up to twenty plugins overflows `Points`.
      constexpr std::int64_t k_most_weight = 1'000'000;
      if (each.weight > k_most_weight) decoded.unmodelled = fmt::format("a score weight above {}", k_most_weight);
      each.weight = std::min(each.weight, k_most_weight);
    }
    decoded.honors_gates =
        !at("preEnqueue", [](const PluginEntry& entry) { return entry.name == "SchedulingGates"; }).empty();
    decoded.preempts =
        !at("postFilter", [](const PluginEntry& entry) { return entry.name == "DefaultPreemption"; }).empty();
    for (const auto& set : sets.members()) {
      for (const auto& entry : set.value["enabled"].items()) {
        if (scheduler::find_plugin(entry["name"].text()) == nullptr)
          decoded.unmodelled = "the plugin " + entry["name"].str();
      }
    }
  }

  void scoring_strategy(const Value& strategy, Profile& decoded) {
    fields(strategy, {"type", "resources", "requestedToCapacityRatio"});
    if (!strategy) return;
    const Names types = {"LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"};
    const auto* type = std::ranges::find(types, strategy["type"].text());
    if (type == types.end()) {
      return refuse(strategy["type"] ? strategy["type"] : strategy,
                    "the type must be LeastAllocated, MostAllocated or RequestedToCapacityRatio");
    }
    decoded.strategy = static_cast<Profile::Strategy>(type - types.begin());
    if (!strategy["resources"].empty()) decoded.scored_resources = weighted(strategy["resources"], 100);
    fields(strategy["requestedToCapacityRatio"], {"shape"});
    auto& shape = decoded.ratio_shape;
    for (const auto& point : list(strategy["requestedToCapacityRatio"]["shape"])) {
      fields(point, {"utilization", "score"});
      const auto utilization = number(point["utilization"], 0, 100);
      if (!shape.empty() && utilization <= shape.back().first) refuse(point, "utilization values must rise");
      shape.emplace_back(utilization, number(point["score"], 0, 10) * 10);
    }
    if (decoded.strategy == Profile::Strategy::RequestedToCapacityRatio && shape.empty()) {
      refuse(strategy, "RequestedToCapacityRatio needs requestedToCapacityRatio.shape");
    }
  }

  void default_spread(const Value& args, Profile& decoded) {
    const auto type = args["defaultingType"] ? args["defaultingType"].text() : "System";
    const auto constraints = list(args["defaultConstraints"]);
    if (type != "List" && type != "System") refuse(args["defaultingType"], "the type must be System or List");
    if (type == "System" && !constraints.empty())
      refuse(args["defaultConstraints"], "defaultConstraints need defaultingType: List");
    if (type != "List") return;
    for (const auto& each : constraints) {
      fields(each, {"maxSkew", "topologyKey", "whenUnsatisfiable", "minDomains", "nodeAffinityPolicy",
                    "nodeTaintsPolicy", "matchLabelKeys"});
    }
    decoded.spread_is_system_default = false;
    decoded.default_spread = SpreadConstraint::decode_all(args["defaultConstraints"]);
  }

  void arguments(std::string_view plugin, const Value& written, Profile& decoded) {
    constexpr std::string_view k_required = "requiredDuringSchedulingIgnoredDuringExecution";
    constexpr std::string_view k_preferred = "preferredDuringSchedulingIgnoredDuringExecution";
    const auto args = written.without("apiVersion").without("kind");
    if (plugin == "NodeResourcesFit") {
      fields(args, {"scoringStrategy", "ignoredResources", "ignoredResourceGroups"});
      scoring_strategy(args["scoringStrategy"], decoded);
      list(decoded.ignored_resources = args["ignoredResources"]);
      list(decoded.ignored_resource_groups = args["ignoredResourceGroups"]);
    } else if (plugin == "NodeResourcesBalancedAllocation") {
      fields(args, {"resources"});
      if (!args["resources"].empty()) decoded.balanced_resources = weighted(args["resources"], 1);
    } else if (plugin == "NodeAffinity") {
      fields(args, {"addedAffinity"});
      fields(args["addedAffinity"], {k_required, k_preferred});
      decoded.added_required_nodes = NodeSelector::decode(args["addedAffinity"][k_required]);
      decoded.added_preferred_nodes = NodeTerm::decode_preferred(args["addedAffinity"][k_preferred]);
    } else if (plugin == "PodTopologySpread") {
      fields(args, {"defaultConstraints", "defaultingType"});
      default_spread(args, decoded);
    } else if (plugin == "InterPodAffinity") {
      fields(args, {"hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods"});
      decoded.hard_affinity_weight = number(args["hardPodAffinityWeight"], 1, 100);
      decoded.ignores_existing_preferences = args["ignorePreferredTermsOfExistingPods"].is_true();
    }
  }
};

}  // namespace

SchedulerConfig SchedulerConfig::standard() { return {{Decoder().profile({})}}; }

Result<SchedulerConfig> SchedulerConfig::decode(const Value& configuration) {
  Decoder decoder;
  if (configuration["kind"].text() != "KubeSchedulerConfiguration" ||
      configuration["apiVersion"].text() != "kubescheduler.config.k8s.io/v1") {
    decoder.refuse(configuration, "expected a KubeSchedulerConfiguration of kubescheduler.config.k8s.io/v1");
  }
  decoder.fields(configuration,
                 {"apiVersion", "kind", "profiles", "extenders", "parallelism", "leaderElection", "clientConnection",
                  "enableProfiling", "enableContentionProfiling", "percentageOfNodesToScore",
                  "podInitialBackoffSeconds", "podMaxBackoffSeconds", "delayCacheUntilActive"});
  SchedulerConfig config;
  for (const auto& written : decoder.list(configuration["profiles"])) {
    auto profile = decoder.profile(written);
    if (config.find(profile.name) != nullptr)
      decoder.refuse(written, "a second profile is named " + quote(profile.name.text()));
    config.profiles.push_back(std::move(profile));
  }
  if (config.profiles.empty()) config = standard();
  if (!decoder.list(configuration["extenders"]).empty()) {
    for (auto& profile : config.profiles) profile.unmodelled = "an extender";
  }
  return decoder.result(std::move(config));
}

const Profile* SchedulerConfig::find(Symbol scheduler_name) const {
  const auto found = std::ranges::find(profiles, scheduler_name, &Profile::name);
  return found == profiles.end() ? nullptr : &*found;
}

}  // namespace podfit
