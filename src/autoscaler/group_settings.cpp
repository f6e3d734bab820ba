#include "autoscaler/group_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "document/settings_reader.hpp"
#include "document/yaml.hpp"
#include "model/validation/formats.hpp"

namespace podfit::autoscaler {
namespace {

constexpr std::int64_t k_largest_size = 1'000'000;

class Decoder : public SettingsReader {
 public:
  GroupSettings::Group group(const Value& written) {
    fields(written, {"name", "minSize", "maxSize", "nodeSelector", "template", "provisionTime"});
    GroupSettings::Group decoded{.name = std::string(text(written["name"])),
                                 .nodes = Selector::from_map(labels(written["nodeSelector"])),
                                 .max_size = size(written["maxSize"]),
                                 .provision_seconds = seconds(written["provisionTime"], 0),
                                 .written = written};
    if (decoded.name.empty()) refuse(written, "a node group needs a name");
    if (size(written["minSize"]).value_or(0) > decoded.max_size.value_or(k_largest_size))
      refuse(written["minSize"], "minSize is above maxSize");
    if (written["template"]) decoded.from_zero = node(written["template"]);
    return decoded;
  }

  double seconds(const Value& value, double fallback) {
    if (!value) return fallback;
    const auto read = value.is_string() ? parse_duration(value.text()).value_or(0) : 0;
    if (read <= 0) refuse(value, "expected a duration, such as 15m");
    return read;
  }

 private:
  std::optional<std::int64_t> size(const Value& value) {
    if (!value) return std::nullopt;
    const auto read = value.type() == Value::Type::Integer ? value.integer_or(-1) : -1;
    if (read < 0 || read > k_largest_size)
      refuse(value, fmt::format("expected a number of nodes, from 0 to {}", k_largest_size));
    return read;
  }

  void check_text(const Value& at, std::string_view written, validation::TextFormat format) {
    if (const auto faults = format(written); !faults.empty()) refuse(at, quote(written) + ": " + faults.front());
  }

  Value labels(const Value& map) {
    if (map && !map.is_object()) refuse(map, "expected a mapping of labels here");
    for (const auto& [key, value] : map.members()) {
      check_text(value, key, validation::qualified_name);
      check_text(value, text(value), validation::label_value);
    }
    return map;
  }

  void check_taint(const Value& taint) {
    constexpr std::string_view k_effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute"};
    fields(taint, {"key", "value", "effect"});
    if (!taint["key"] || !taint["effect"]) refuse(taint, "a taint needs a key and an effect");
    check_text(taint["key"], text(taint["key"]), validation::qualified_name);
    check_text(taint["value"], text(taint["value"]), validation::label_value);
    choice(taint["effect"], k_effects);
  }

  void check_resource(std::string_view name, const Value& amount) {
    constexpr std::string_view k_plain[] = {"cpu", "memory", "ephemeral-storage", "pods"};
    if (std::ranges::count(k_plain, name) == 0 && !is_extended_resource(name) && !is_huge_pages(name)) {
      refuse(amount,
             fmt::format("unknown resource {}; expected cpu, memory, ephemeral-storage, pods, or a name such as "
                         "nvidia.com/gpu",
                         quote(name)));
    }
    if (!Quantity::parse(amount.text()) || amount.text().starts_with('-'))
      refuse(amount, "expected a quantity that is not negative, such as 4 or 16Gi");
  }

  Node node(const Value& written) {
    fields(written, {"labels", "taints", "resources"});
    const auto& resources = written["resources"];
    for (const auto& taint : list(written["taints"])) check_taint(taint);
    for (const auto& [name, amount] : resources.members()) check_resource(name, amount);
    if (!resources["cpu"] || !resources["memory"])
      refuse(resources ? resources : written, "a template needs resources, with cpu and memory");
    return Node::decode(
        Value::object()
            .with({"metadata", "labels"}, labels(written["labels"]))
            .with({"spec", "taints"}, written["taints"])
            .with({"status", "capacity"}, resources["pods"] ? resources : resources.with("pods", Value::integer(110))));
  }
};

std::optional<std::int64_t> as_size(std::optional<std::int64_t> number) {
  return number && *number >= 0 ? std::optional(std::min(*number, k_largest_size)) : std::nullopt;
}

/// Of `Healthy (ready=2 registered=2 cloudProviderTarget=2 (minSize=1, maxSize=5))`.
std::optional<std::int64_t> count_in(std::string_view line, std::string_view mark) {
  const auto at = line.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  line.remove_prefix(at + mark.size());
  return as_size(parse_integer(line.substr(0, line.find_first_not_of("0123456789"))));
}

std::vector<GroupStatus> parse_text_status(std::string_view text) {
  std::vector<GroupStatus> groups;
  for (const auto whole : split(text, '\n')) {
    const auto line = trim(whole);
    const auto key = line.substr(0, line.find(':'));
    const auto value = trim(line.substr(std::min(key.size() + 1, line.size())));
    if (key == "Name" && !value.empty()) groups.push_back({std::string(value)});
    if (groups.empty()) continue;
    auto& group = groups.back();
    if (key == "ScaleUp") group.is_backed_off = value.starts_with("Backoff");
    if (key != "Health") continue;
    group.is_healthy = !value.starts_with("Unhealthy");
    group.max_size = count_in(value, "maxSize=");
    group.registered = count_in(value, " registered=").value_or(0);
  }
  return groups;
}

}  // namespace

Result<GroupSettings> GroupSettings::decode(const Value& written) {
  Decoder decoder;
  decoder.fields(written, {"maxNodeProvisionTime", "nodeGroups"});
  GroupSettings settings;
  settings.max_provision_seconds = decoder.seconds(written["maxNodeProvisionTime"], settings.max_provision_seconds);
  for (const auto& each : decoder.list(written["nodeGroups"])) {
    auto group = decoder.group(each);
    if (std::ranges::count(settings.groups, group.name, &Group::name) > 0)
      decoder.refuse(each["name"], "there is a node group " + quote(group.name) + " already");
    settings.groups.push_back(std::move(group));
  }
  return decoder.result(std::move(settings));
}

std::vector<GroupStatus> parse_status(std::string_view text) {
  if (const auto at = text.find("\nNodeGroups:"); at != std::string_view::npos)
    return parse_text_status(text.substr(at));
  const SourceFile file("status", std::string(text));
  std::vector<Finding> dropped;
  const auto documents = parse_yaml(file, dropped);
  if (!documents || documents->empty()) return {};
  std::vector<GroupStatus> groups;
  for (const auto& group : documents->front()["nodeGroups"].items()) {
    if (group["name"].text().empty()) continue;
    const auto& health = group["health"];
    groups.push_back({group["name"].str(), as_size(health["maxSize"].integer_or(-1)),
                      as_size(health["nodeCounts"]["registered"]["total"].integer_or(0)).value_or(0),
                      health["status"].text() != "Unhealthy", group["scaleUp"]["status"].text() == "Backoff",
                      group["scaleUp"]["backoffInfo"]["errorCode"].str()});
  }
  return groups;
}

}  // namespace podfit::autoscaler
