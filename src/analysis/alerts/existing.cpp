#include "analysis/alerts/existing.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "document/objects.hpp"
#include "document/yaml.hpp"
#include "model/objects.hpp"

namespace podfit::alerts {
namespace {

class GroupReader {
 public:
  GroupReader(std::vector<ExistingRule>& rules, std::optional<ObjectName> object)
      : m_rules(rules), m_object(std::move(object)) {}

  Result<> read(const Value& groups) {
    if (groups && !groups.is_array()) return fault(groups, "`groups` must be a list");
    for (const auto& group : groups.items()) {
      if (group["name"].text().empty()) return fault(group, "a group needs a `name`");
      if (!group["rules"].is_array() && group["rules"]) return fault(group["rules"], "`rules` must be a list");
      for (const auto& [key, value] : group.members()) {
        constexpr std::string_view k_rules[] = {"rules"};
        if (group["rules"].is_missing() && (key == "alert" || key == "record" || nearest(key, k_rules)))
          return fault(value, fmt::format("a group has its rules under `rules`, and no {}", quote(key)));
      }
      for (const auto& rule : group["rules"].items()) {
        if (auto added = add(group, rule); !added) return added;
      }
    }
    return {};
  }

 private:
  /// An object of a snapshot has no place in a file.
  tl::unexpected<Error> fault(const Value& value, std::string_view cause) const {
    return fail(fmt::format("{}: {}", value.span() || !m_object ? to_string(value.span()) : m_object->str(), cause));
  }

  Result<> add(const Value& group, const Value& rule) {
    const bool is_alert = !rule["alert"].text().empty();
    if (is_alert == !rule["record"].text().empty()) return fault(rule, "a rule needs either `alert` or `record`");
    if (trim(rule["expr"].text()).empty()) return fault(rule, "a rule needs an `expr`, which is a text");
    const auto span = rule.span();
    auto source = span ? fmt::format("{}:{}", span.file->name(), span.file->position(span.begin).line)
                       : m_object.value_or(ObjectName()).str();
    m_rules.push_back({group["name"].str(), rule[is_alert ? "alert" : "record"].str(), is_alert, rule["expr"].str(),
                       std::move(source), rule, m_object});
    return {};
  }

  std::vector<ExistingRule>& m_rules;
  std::optional<ObjectName> m_object;
};

Result<> add_object_rules(const Value& object, std::vector<ExistingRule>& rules) {
  const auto& metadata = object["metadata"];
  ObjectName name{object["apiVersion"].str(), object["kind"].str(), metadata["namespace"].str(),
                  metadata["name"].str()};
  return GroupReader(rules, std::move(name)).read(object["spec"]["groups"]);
}

}  // namespace

Result<std::vector<ExistingRule>> read_rule_file(const SourceFile& file) {
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(file, dropped);
  if (!documents) return fail(documents.error());
  // Prometheus refuses what kubectl drops, such as a key that is there twice.
  if (!dropped.empty()) {
    const auto& first = dropped.front();
    return fail((first.labels.empty() ? file.name() : to_string(first.labels.front().span)) + ": " + first.message);
  }
  std::vector<ExistingRule> rules;
  std::vector<Value> objects;
  bool has_groups = documents->empty();
  for (const auto& document : *documents) {
    const bool is_plain = !document["groups"].is_missing() && !document["kind"];
    if (!is_plain && !document["kind"])
      return fail(to_string(document.span()) + ": this is neither a rule file, which has `groups`, nor a manifest");
    has_groups |= is_plain;
    const auto read = is_plain ? GroupReader(rules, {}).read(document["groups"]) : append_objects(document, objects);
    if (!read) return fail(read.error());
  }
  for (const auto& object : objects) {
    if (kind_of(object) != k_rule_object_kind) continue;
    has_groups = true;
    if (const auto read = add_object_rules(object, rules); !read) return fail(read.error());
  }
  if (!has_groups && !objects.empty()) return fail(file.name() + ": there is no PrometheusRule among its objects");
  return rules;
}

Result<std::vector<ExistingRule>> read_rule_object(const Value& object) {
  std::vector<ExistingRule> rules;
  return add_object_rules(object, rules).map([&] { return std::move(rules); });
}

void merge_rules(std::vector<ExistingRule>& rules, std::vector<ExistingRule> more) {
  // Rules of one name often come in a row, one for each severity, so each earlier one stands for one copy.
  std::multimap<std::pair<std::string, std::string>, std::size_t> earlier;
  for (std::size_t i = 0; i < rules.size(); ++i) earlier.emplace(std::pair(rules[i].group, rules[i].name), i);
  for (auto& rule : more) {
    const auto [first, last] = earlier.equal_range({rule.group, rule.name});
    if (first == last) {
      rules.push_back(std::move(rule));
      continue;
    }
    rules[first->second].is_loaded = rule.is_loaded;
    rules[first->second].last_error = std::move(rule.last_error);
    earlier.erase(first);
  }
}

}  // namespace podfit::alerts
