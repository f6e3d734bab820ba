#include "source/helm/route.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "document/yaml_writer.hpp"
#include "source/helm/trace.hpp"

namespace podfit::helm {
namespace {

bool is_index(const Path::value_type& step) { return std::holds_alternative<std::size_t>(step); }

/// Whether the lists differ only by items that were taken out or put at the end.
bool add_list_differences(const Value& from, const Value& to, const Path& path, std::vector<Edit>& found) {
  std::vector<Edit> edits;
  std::size_t kept = 0;
  for (std::size_t index = 0; index < from.items().size(); ++index) {
    if (from.at(index) == to.at(kept)) {
      ++kept;
    } else {
      edits.insert(edits.begin(), {Edit::Kind::Remove, path / Path{index}});
    }
  }
  if (!edits.empty() && kept < to.items().size()) return false;
  for (const auto& item : to.items().subspan(kept)) edits.push_back({Edit::Kind::Append, path, item});
  std::ranges::move(edits, std::back_inserter(found));
  return true;
}

void add_differences(const Value& from, const Value& to, const Path& path, std::vector<Edit>& found) {
  if (from == to) return;
  if (to.is_missing()) {
    found.push_back({Edit::Kind::Remove, path});
  } else if (from.is_object() && to.is_object()) {
    for (const auto& [key, value] : to.members()) add_differences(from[key], value, path / Path{key}, found);
    for (const auto& [key, value] : from.members()) {
      if (to[key].is_missing()) found.push_back({Edit::Kind::Remove, path / Path{key}});
    }
  } else if (from.is_array() && to.is_array() && from.items().size() == to.items().size()) {
    for (std::size_t index = 0; index < to.items().size(); ++index)
      add_differences(from.at(index), to.at(index), path / Path{index}, found);
  } else if (!from.is_array() || !to.is_array() || !add_list_differences(from, to, path, found)) {
    found.push_back({Edit::Kind::Set, path, to});
  }
}

/// One more than the path has steps.
std::vector<Provenance> chain_along(const RenderedObject& rendered, const Path& path, Reading reading) {
  const Matcher matcher(reading);
  std::vector chain = {rendered.templates->provenance_of(rendered.source, rendered.object, reading)};
  const auto* value = &rendered.object;
  for (const auto& step : path) {
    const auto& child = value_at(*value, {step});
    chain.push_back(is_index(step) ? matcher.of_items(chain.back(), *value).at(std::get<std::size_t>(step))
                                   : matcher.of_member(chain.back(), std::get<std::string>(step), child));
    value = &child;
  }
  return chain;
}

/// Emptying the key of `cpu: {{ .Values.cpu }}` leaves the line, unless a condition stands around it.
bool goes_with_its_key(std::span<const Provenance> chain) {
  const auto* own = chain.back().outline;
  const auto* parent = chain[chain.size() - 2].outline;
  return own == nullptr || parent == nullptr || own->is_from_fill || own->block != parent->block;
}

bool add_values_edits(const RenderedObject& rendered, const Edit& edit, Reading reading, std::vector<Edit>& found) {
  const auto chain = chain_along(rendered, edit.path, reading);
  auto datum = chain.back().datum;
  const auto* outline = chain.back().outline;
  if (!datum && edit.kind == Edit::Kind::Append && outline != nullptr && !outline->fills.empty())
    datum = outline->fills.back();
  if (datum && datum->key && !datum->key->empty()) {
    if (edit.kind == Edit::Kind::Remove && (datum->is_fallback || !goes_with_its_key(chain))) return false;
    found.push_back({edit.kind, *datum->key, edit.value});
    return true;
  }
  if (outline == nullptr || edit.kind != Edit::Kind::Set || value_at(rendered.object, edit.path)) return false;
  if (edit.value.is_array() && !outline->fills.empty() && outline->fills.back().key) {
    found.push_back({edit.kind, *outline->fills.back().key, edit.value});
    return true;
  }
  return !edit.value.members().empty() && std::ranges::all_of(edit.value.members(), [&](const Member& member) {
    return add_values_edits(rendered, {edit.kind, edit.path / Path{member.key}, member.value}, reading, found);
  });
}

/// As YAML, with the value under its last keys, and a comment that says what is above those.
std::string in_words(const std::string& where, const Edit& edit, std::size_t most_keys) {
  if (edit.kind == Edit::Kind::Remove) return fmt::format("# {}: remove {}\n", where, to_string(edit.path));
  auto above = edit.path;
  auto value = edit.kind == Edit::Kind::Append ? Value::array({edit.value}) : edit.value;
  for (; most_keys > 0 && !above.empty() && !is_index(above.back()); above.pop_back(), --most_keys)
    value = Value::object().with(std::get<std::string>(above.back()), value);
  return fmt::format("# {}{}{}\n{}", where, above.empty() ? "" : ", in " + to_string(above),
                     edit.kind == Edit::Kind::Append ? ", after the items that the list has" : "", to_yaml(value));
}

std::string template_name(const RenderedObject& rendered, const Route* route) {
  if (rendered.source.empty()) return to_string(rendered.object.span());
  const auto* file = rendered.templates ? rendered.templates->locate(rendered.source).file : nullptr;
  if (file == nullptr) return rendered.source;
  if (route == nullptr || !rendered.templates->is_on_disk(file)) return one_line(file->name());
  return fmt::format("{}:{}", one_line(file->name()), file->position(route->chain.back().place.begin).line);
}

std::string values_name(const Templates& templates, const Path& key) {
  if (const auto overrider = overrider_of(templates, key); !overrider.empty())
    return "Values, in place of " + one_line(overrider);
  const auto& release = templates.release();
  if (!release.layers.empty() && !release.layers.back().file && release.layers.back().values.span())
    return "Values at " + one_line(to_string(release.layers.back().values.span()));
  const auto* file = templates.reading() == Reading::Guess ? nullptr : values_file_of(templates);
  return one_line(file != nullptr ? file->name() : "Values for the chart " + release.chart.name());
}

/// The lines of a template before the one that declares `kind`.
std::optional<std::string_view> lines_before_kind(std::string_view text, std::string_view kind) {
  for (const auto line : split(text, '\n')) {
    if (line.starts_with("kind:") && replace_all(trim(line.substr(line.find(':') + 1)), "\"", "") == kind)
      return text.substr(0, static_cast<std::size_t>(line.data() - text.data()));
  }
  return std::nullopt;
}

/// The keys that the text names, as those of the top chart.
std::vector<std::string> keys_in(std::string_view text, const Path& chart_key) {
  constexpr std::string_view k_start = ".Values.";
  const auto is_in_key = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_' || each == '.'; };
  std::vector<std::string> names;
  for (auto at = text.find(k_start); at != k_nowhere; at = text.find(k_start, at + 1)) {
    const auto rest = text.substr(at + k_start.size());
    auto key = chart_key;
    for (const auto step : split({rest.begin(), std::ranges::find_if_not(rest, is_in_key)}, '.'))
      key.emplace_back(std::string(step));
    if (auto name = name_of_key(key); std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

std::string dormant_template_for(std::span<const RenderedObject> objects, const RenderedEdits& change) {
  const auto& rendered = objects[change.index];
  if (!change.edits.empty() || change.added.size() != 1 || !rendered.templates) return {};
  const auto own = rendered.templates->locate(rendered.source);
  if (own.chart == nullptr) return {};
  const auto kind = change.added.front()["kind"].text();
  const auto folder = rendered.source.substr(0, rendered.source.size() - own.relative.size());
  // A chart of several components has one for each, which is named most like that component's workload.
  std::ptrdiff_t likeness = -1;
  std::string sentence;
  for (const auto& relative : own.chart->templates()) {
    const auto* file = rendered.templates->locate(folder + relative).file;
    const auto head = file != nullptr ? lines_before_kind(file->text(), kind) : std::nullopt;
    const auto common = std::ranges::mismatch(relative, own.relative).in1 - relative.begin();
    if (!head || common <= likeness) continue;
    likeness = common;
    const auto keys = keys_in(*head, own.values_key);
    const bool is_rendered = std::ranges::count(objects, folder + relative, &RenderedObject::source) > 0;
    sentence = is_rendered
                   ? ""
                   : fmt::format("the chart has a template for a {}, {}; turn it on{}", kind, one_line(file->name()),
                                 keys.empty() ? "" : " (it depends on " + abridged(keys) + ')');
  }
  return sentence;
}

Value for_template(const Value& added, const RenderedObject& neighbour) {
  auto object = like_neighbour(added, neighbour.object);
  const Path path = {"metadata", "namespace"};
  if (!neighbour.templates || !value_at(object, path)) return object;
  const auto& templates = *neighbour.templates;
  const auto place = chain_along(neighbour, path, templates.reading()).back().place;
  const auto line = place ? place.file->line(place.file->position(place.begin).line) : "";
  const bool follows =
      templates.reading() == Reading::Guess
          ? line.find(".Release.Namespace") != k_nowhere
          : line.find("{{") != k_nowhere && value_at(object, path).text() == templates.release().namespace_name;
  return follows ? object.with({"metadata", "namespace"}, Value::string("{{ .Release.Namespace }}")) : object;
}

std::vector<Route> routes_for(const RenderedObject& rendered, std::span<const Edit> edits) {
  std::vector<Edit> differences;
  add_differences(rendered.object, apply_edits(rendered.object, edits), {}, differences);
  std::vector<Route> routes;
  for (const auto& edit : differences) {
    auto& route = routes.emplace_back(Route{edit, {}, {}});
    if (!rendered.templates || edit.path.empty()) continue;
    const auto reading = rendered.templates->reading();
    for (const auto each : {reading, reading == Reading::Exact ? Reading::Dormant : reading}) {
      if (add_values_edits(rendered, edit, each, route.in_values)) break;
      route.in_values.clear();
    }
    route.chain = chain_along(rendered, edit.path, reading);
    if (value_at(rendered.object, edit.path).is_missing()) route.chain.pop_back();
  }
  return routes;
}

std::string suggestion(std::span<const RenderedObject> objects, std::span<const RenderedEdits> changes) {
  std::map<std::string, Value> plain_values;
  std::vector<std::string> parts;
  const auto add = [&](std::string part) {
    if (std::ranges::count(parts, part) == 0) parts.push_back(std::move(part));
  };
  for (const auto& change : changes) {
    const auto& rendered = objects[change.index];
    for (const auto& route : routes_for(rendered, change.edits)) {
      if (route.in_values.empty())
        add(in_words(template_name(rendered, route.chain.empty() ? nullptr : &route), route.edit, 1));
      for (const auto& edit : route.in_values) {
        const auto where = values_name(*rendered.templates, edit.path);
        if (edit.kind == Edit::Kind::Append || std::ranges::any_of(edit.path, is_index)) {
          add(in_words(where, edit, edit.path.size()));
        } else {
          const Edit set{Edit::Kind::Set, edit.path, edit.kind == Edit::Kind::Remove ? Value::null() : edit.value};
          plain_values[where] = apply_edits(plain_values[where], std::span(&set, 1));
        }
      }
    }
    if (const auto own = dormant_template_for(objects, change); !own.empty()) {
      add(fmt::format("# In the values: {}\n", own));
      continue;
    }
    for (const auto& object : change.added) {
      add(fmt::format("# {}, as a new document\n{}", template_name(rendered, nullptr),
                      to_yaml(for_template(object, rendered))));
    }
  }
  for (const auto& [where, values] : plain_values)
    parts.insert(parts.begin(), fmt::format("# {}\n{}", where, to_yaml(values)));
  return join(parts, "---\n");
}

const SourceFile* values_file_of(const Templates& templates) {
  const auto* file = templates.values().defaults_file();
  for (const auto& layer : templates.release().layers) file = layer.file ? layer.file.get() : file;
  return file;
}

std::string overrider_of(const Templates& templates, const Path& key) {
  const auto& release = templates.release();
  const auto name = to_string(key) + '.';
  for (const auto& [flag, assignment, span] : release.options.parameters) {
    for (const auto& each : assignments_in(assignment)) {
      if (name.starts_with(unescaped(each.key) + '.') || name.starts_with(unescaped(each.key) + '['))
        return span ? "the parameter at " + to_string(span) : flag + ' ' + each.key;
    }
  }
  for (auto layer = release.layers.rbegin(); layer != release.layers.rend() && !layer->file; ++layer) {
    if (const auto span = value_at(layer->values, key).span()) return "the value at " + to_string(span);
  }
  return {};
}

Value like_neighbour(const Value& added, const Value& neighbour) {
  return neighbour["metadata"]["namespace"] ? added : added.with({"metadata", "namespace"}, Value());
}

}  // namespace podfit::helm
