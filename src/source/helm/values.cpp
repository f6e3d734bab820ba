#include "source/helm/values.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/limits.hpp"

namespace podfit::helm {
namespace {

/// Helm's own limit.
constexpr std::int64_t k_highest_index = 65536;

/// `a.b\.c[0].d`. Empty if it is malformed.
Path path_of(std::string_view key) {
  Path path;
  std::string name;
  const auto end_name = [&] {
    if (!name.empty()) path.emplace_back(std::exchange(name, {}));
  };
  for (std::size_t at = 0; at < key.size(); ++at) {
    if (key[at] == '.') {
      end_name();
    } else if (key[at] == '[') {
      end_name();
      const auto close = key.find(']', at);
      const auto index = parse_integer(key.substr(at + 1, close - at - 1)).value_or(-1);
      if (close == std::string_view::npos || index < 0 || index > k_highest_index) return {};
      path.emplace_back(static_cast<std::size_t>(index));
      at = close;
    } else {
      name += key[key[at] == '\\' && at + 1 < key.size() ? ++at : at];
    }
  }
  end_name();
  return path.size() < k_most_depth ? path : Path();
}

Value typed(const std::string& text, bool is_text) {
  if (is_text) return Value::string(text);
  const auto word = lowercase(text);
  if (word == "true" || word == "false") return Value::boolean(word == "true");
  if (word == "null") return Value::null();
  const auto number = parse_integer(text);
  return number && (text == "0" || !text.starts_with('0')) ? Value::integer(*number) : Value::string(text);
}

Value value_of(std::string_view flag, const std::string& written) {
  if (flag == "--set-file") return Value::string(read_bytes(unescaped(written)).value_or(""));
  const bool is_text = flag == "--set-string";
  if (!written.starts_with('{') || !written.ends_with('}')) return typed(unescaped(written), is_text);
  std::vector<Value> items;
  for (const auto item : split(std::string_view(written).substr(1, written.size() - 2), ','))
    items.push_back(typed(unescaped(item), is_text));
  return Value::array(std::move(items));
}

Value assigned(const Value& tree, std::span<const Path::value_type> path, const Value& value) {
  if (path.empty()) return value;
  if (const auto* key = std::get_if<std::string>(&path.front()))
    return tree.with(*key, assigned(tree[*key], path.subspan(1), value));
  const auto index = std::get<std::size_t>(path.front());
  std::vector<Value> items(tree.items().begin(), tree.items().end());
  if (items.size() <= index) items.resize(index + 1, Value::null());
  items[index] = assigned(items[index], path.subspan(1), value);
  return Value::array(std::move(items), tree.span());
}

/// A null takes a default away.
Value without_nulls(const Value& value) {
  if (!value.is_object()) return value ? value : Value();
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    if (member) members.push_back({key, without_nulls(member)});
  }
  return value.with_members(std::move(members));
}

}  // namespace

Values::Values(const Release& release) : m_release(release) {
  read_defaults(release.chart);
  m_merged = without(nullptr);
}

void Values::read_defaults(const Chart& chart) {
  const auto file = chart.read("values.yaml");
  const auto values = first_document(file.get());
  m_defaults[&chart] = chart.archive ? Release::Layer{nullptr, placed_at(values, {})} : Release::Layer{file, values};
  for (const auto& each : chart.subcharts) read_defaults(each);
}

Value Values::without(const SourceFile* file) const {
  auto given = Value::object();
  for (const auto& layer : m_release.layers) {
    if (layer.values && (file == nullptr || layer.file.get() != file)) given = overlaid(given, layer.values);
  }
  // Helm takes them flag by flag, whatever their order.
  for (const std::string_view flag : {"--set", "--set-string", "--set-file"}) {
    for (const auto& parameter : m_release.options.parameters) {
      if (parameter.flag != flag) continue;
      for (const auto& [key, written] : assignments_in(parameter.assignment)) {
        const auto path = path_of(key);
        if (!path.empty()) given = assigned(given, path, placed_at(value_of(flag, written), parameter.span));
      }
    }
  }
  return without_nulls(coalesced(m_release.chart, given, file));
}

Value Values::coalesced(const Chart& chart, const Value& given, const SourceFile* left_out) const {
  const auto& [file, defaults] = m_defaults.at(&chart);
  auto values = overlaid(file && file.get() == left_out ? Value() : defaults, given);
  std::set<std::string> keys;
  for (const auto& each : chart.subcharts) keys.insert(each.name());
  for (const auto& each : chart.metadata["dependencies"].items()) keys.insert(each["alias"].str());
  keys.erase("");
  for (const auto& key : keys) {
    const auto* subchart = chart.subchart(key);
    if (subchart == nullptr) continue;
    const auto inherited = values[key].with("global", overlaid(values[key]["global"], values["global"]));
    values = values.with(key, coalesced(*subchart, inherited, left_out));
  }
  return values;
}

const SourceFile* Values::defaults_file() const { return m_defaults.at(&m_release.chart).file.get(); }

std::vector<Release::Layer> Values::defaults() const {
  std::vector<Release::Layer> layers;
  for (const auto& [chart, layer] : m_defaults) {
    if (layer.file) layers.push_back(layer);
  }
  return layers;
}

}  // namespace podfit::helm
