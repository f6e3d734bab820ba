#include "source/helm/release.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"
#include "source/process.hpp"
#include "source/scratch.hpp"

namespace podfit::helm {
namespace {

namespace fs = std::filesystem;

constexpr auto k_kube_version = "1.34.0";
constexpr auto k_schema = "values.schema.json";
constexpr std::chrono::seconds k_time_limit = std::chrono::minutes(2);
constexpr std::size_t k_longest_release_name = 53;

Result<> refuse_url(const std::string& path) {
  std::error_code error;
  if (path.find("://") == std::string::npos || fs::exists(path, error)) return {};
  return fail(path + ": podfit fetches nothing; name a local copy");
}

Result<Release::Layer> read_layer(const HelmOptions::Values& given) {
  if (given.path.empty()) return Release::Layer{nullptr, given.written};
  const auto file = refuse_url(given.path).and_then([&] { return read_source_file(normal_path(given.path)); });
  if (!file) return fail(file.error());
  std::vector<Finding> ignored;
  const auto documents = parse_yaml(**file, ignored);
  if (!documents) return fail(documents.error());
  Value values;
  for (const auto& document : *documents) {
    if (!document.is_object()) return fail(to_string(document.span()) + ": values must be a mapping");
    values = overlaid(values, document);
  }
  return Release::Layer{*file, values};
}

bool is_built_in_schema(std::string_view url) {
  constexpr std::string_view k_drafts[] = {"",          "draft-04/",      "draft-06/",
                                           "draft-07/", "draft/2019-09/", "draft/2020-12/"};
  if (url.ends_with('#')) url.remove_suffix(1);
  return std::ranges::any_of(k_drafts, [&](std::string_view draft) {
    const auto rest = "://json-schema.org/" + std::string(draft) + "schema";
    return url == "http" + rest || url == "https" + rest;
  });
}

bool refers_outside(const Value& schema) {
  return std::ranges::any_of(schema.items(), refers_outside) ||
         std::ranges::any_of(schema.members(), [](const Member& member) {
           const auto& [key, value] = member;
           if (!value.is_string()) return refers_outside(value);
           if (key == "$schema") return !is_built_in_schema(value.text());
           return key.starts_with('$') && lowercase(key).ends_with("ref") && !value.text().starts_with('#');
         });
}

/// Helm would fetch what such a schema refers to.
bool has_remote_schema(const Chart& chart) {
  const auto file = chart.read(k_schema);
  if (!file) return false;
  const auto schema = parse_json(file->text());
  return schema ? refers_outside(*schema) : file->text().find('$') != std::string_view::npos;
}

bool needs_staging(const Chart& chart) {
  return has_remote_schema(chart) || std::ranges::any_of(chart.subcharts, [](const Chart& each) {
           return each.slot.empty() || needs_staging(each);
         });
}

/// The command line of one run, and the files that it names. They are all in `m_work`, under names of podfit's own.
class Invocation {
 public:
  Invocation(const Release& release, std::span<const EditedFile> edited, Scratch work, Scratch mirror)
      : m_release(release), m_edited(edited), m_work(std::move(work)), m_mirror(std::move(mirror)) {}

  Result<std::string> run() {
    const auto& options = m_release.options;
    m_arguments = {"helm", "template", "--namespace=" + m_release.namespace_name,
                   "--kube-version=" + (options.kube_version.empty() ? k_kube_version : options.kube_version)};
    for (const auto& version : options.api_versions) m_arguments.push_back("--api-versions=" + version);
    if (!options.skips_crds) m_arguments.emplace_back("--include-crds");
    const auto chart = add_values().and_then([&] { return add_parameters(); }).and_then([&] { return place_chart(); });
    if (!chart) return fail(chart.error());
    m_arguments.insert(m_arguments.end(), {"--", m_release.name(), *chart});

    const auto nothing = m_work.place_of("/none").string();
    auto outcome = run_command({.arguments = m_arguments,
                                .environment = {{"KUBECONFIG", nothing},
                                                {"HELM_KUBEAPISERVER", ""},
                                                {"HELM_KUBECONTEXT", ""},
                                                {"HELM_PLUGINS", nothing},
                                                {"HELM_NO_PLUGINS", "1"},
                                                {"HELM_DEBUG", "false"}},
                                .time_limit = k_time_limit});
    if (outcome.succeeded()) return std::move(outcome.output);
    auto message = m_release.chart.path + ": helm " + outcome.cause;
    if (outcome.end == CommandOutcome::End::NotFound) return fail(message + "; install it to check a chart");
    if (const auto said = with_real_names(outcome.errors); !said.empty()) message += ": " + said;
    return fail(message);
  }

 private:
  Result<std::string> put(const std::string& real_name, std::string_view bytes) {
    const auto name = '/' + std::to_string(m_names.size()) + ".input";
    m_names.emplace_back(m_work.place_of(name).string(), real_name);
    return m_work.put(name, bytes).map([&] { return m_names.back().first; });
  }

  Result<> add_values() {
    for (const auto& [file, values] : m_release.layers) {
      if (!file && !values) continue;
      const auto edited = std::ranges::find(m_edited, file.get(), &EditedFile::file);
      const auto path = !file                      ? put(to_string(values.span()), to_json(values))
                        : edited != m_edited.end() ? put(file->name(), edited->text)
                                                   : put(file->name(), file->text());
      if (!path) return fail(path.error());
      // The flag's value is a line of CSV.
      std::string field;
      for (const char each : *path) field.append(each == '"' ? 2 : 1, each);
      m_arguments.push_back("--values=" +
                            (path->find_first_of(",\"") == std::string::npos ? field : '"' + field + '"'));
    }
    return {};
  }

  Result<> add_parameters() {
    for (const auto& [flag, assignment, span] : m_release.options.parameters) {
      if (flag == "--set" || flag == "--set-string") {
        m_arguments.push_back(std::string(flag).append("=").append(assignment));
        continue;
      }
      if (flag != "--set-file") return fail(quote(flag) + " is not a way to set a chart's values");
      for (const auto& [key, written] : assignments_in(assignment)) {
        const auto name = unescaped(written);
        const auto path = refuse_url(name).and_then([&] { return read_bytes(name); }).and_then([&](const auto& bytes) {
          return put(name, bytes);
        });
        if (!path) return fail(path.error());
        auto& argument = m_arguments.emplace_back("--set-file=" + key + '=');
        for (const char each : *path) argument.append(each == ',' || each == '\\' ? "\\" : "").push_back(each);
      }
    }
    return {};
  }

  /// An absolute path, which Helm takes neither for a URL nor for a repository's chart.
  Result<std::string> place_chart() {
    const auto& chart = m_release.chart;
    const auto is_layer = [&](const EditedFile& each) {
      return std::ranges::any_of(m_release.layers, [&](const auto& layer) { return layer.file.get() == each.file; });
    };
    std::error_code error;
    if (std::ranges::all_of(m_edited, is_layer) && !needs_staging(chart))
      return fs::absolute(chart.path, error).string();
    if (const auto copied = m_mirror.copy(chart.paths()); !copied) return fail(copied.error());
    for (const auto& each : m_edited) {
      if (const auto written = m_mirror.put(each.file->name(), each.text); !written) return fail(written.error());
    }
    m_names.emplace_back(m_work.place_of("/chart").string(), chart.path);
    return stage(chart, "/chart").map([&] { return m_names.back().first; });
  }

  /// Makes a folder of the chart that holds its local dependencies, and no schema that would be fetched.
  Result<> stage(const Chart& chart, const fs::path& folder) {
    const auto place = m_work.place_of(folder);
    std::error_code error;
    if (chart.archive) {
      for (const auto& [path, bytes] : *chart.archive) {
        if (auto written = m_work.put(folder / path, bytes); !written) return written;
      }
    } else if (chart.slot.empty()) {
      fs::create_directories(place, error);
      fs::copy(m_mirror.place_of(chart.path), place, fs::copy_options::recursive, error);
    }
    if (!error && has_remote_schema(chart)) fs::remove(place / k_schema, error);
    for (std::size_t index = 0; !error && index < chart.subcharts.size(); ++index) {
      const auto& each = chart.subcharts[index];
      if (!each.slot.empty() && !needs_staging(each)) continue;
      const bool is_in_place = !each.slot.empty() && !each.archive;
      if (!is_in_place && !each.slot.empty()) fs::remove_all(place / "charts" / each.slot, error);
      auto staged = stage(each, folder / "charts" / (is_in_place ? each.slot : "podfit-" + std::to_string(index)));
      if (!staged) return staged;
    }
    return error ? Result<>(fail(chart.path + ": " + error.message())) : Result<>();
  }

  std::string with_real_names(std::string_view errors) const {
    std::string text;
    for (auto line : split(errors, '\n')) {
      if (line.starts_with("Error: ")) line.remove_prefix(7);
      if (!trim(line).empty() && !line.starts_with("Use --debug")) text.append(line).push_back('\n');
    }
    for (const auto& [staged, real] : m_names) {
      for (auto at = text.find(staged); at != std::string::npos; at = text.find(staged, at + real.size()))
        text.replace(at, staged.size(), real);
    }
    return std::string(trim(text));
  }

  const Release& m_release;
  std::span<const EditedFile> m_edited;
  Scratch m_work;
  Scratch m_mirror;  ///< The user's folders, with the edits.
  std::vector<std::string> m_arguments;
  std::vector<std::pair<std::string, std::string>> m_names;  ///< Each staged path, and the user's name for it.
};

}  // namespace

std::vector<Assignment> assignments_in(std::string_view parameter) {
  std::vector<Assignment> found(1);
  bool is_value = false;
  bool is_list = false;
  for (std::size_t at = 0; at < parameter.size(); ++at) {
    const char each = parameter[at];
    auto& text = is_value ? found.back().value : found.back().key;
    if (each == '=' && !is_value) {
      is_value = true;
    } else if (each == ',' && !is_list) {
      found.emplace_back();
      is_value = false;
    } else {
      is_list = is_list ? each != '}' : is_value && text.empty() && each == '{';
      text += each;
      if (each == '\\' && at + 1 < parameter.size()) text += parameter[++at];
    }
  }
  if (found.back().key.empty()) found.pop_back();
  return found;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) plain += text[text[at] == '\\' && at + 1 < text.size() ? ++at : at];
  return plain;
}

Value overlaid(const Value& under, const Value& over) {
  if (over.is_missing()) return under;
  if (!under.is_object() || !over.is_object()) return over;
  std::vector<Member> members;
  for (const auto& [key, value] : under.members()) members.push_back({key, overlaid(value, over[key])});
  for (const auto& member : over.members()) {
    if (under[member.key].is_missing()) members.push_back(member);
  }
  return Value::object(std::move(members), over.span() && !over.empty() ? over.span() : under.span());
}

Result<Release> Release::open(const TargetSource& source, const std::string& namespace_name) {
  if (source.paths.size() != 1) return fail("name one chart");
  auto chart = refuse_url(source.paths.front()).and_then([&] { return Chart::open(source.paths.front()); });
  if (!chart) return fail(chart.error());
  Release release{std::move(*chart), source.helm, namespace_name.empty() ? "default" : namespace_name};
  for (const auto& given : source.helm.values) {
    auto layer = read_layer(given);
    if (!layer) return fail(layer.error());
    release.layers.push_back(std::move(*layer));
  }
  return release;
}

std::string Release::name() const {
  if (!options.release.empty()) return options.release;
  auto name = lowercase(chart.name()).substr(0, k_longest_release_name);
  std::ranges::replace_if(
      name, [](char each) { return (each < 'a' || each > 'z') && (each < '0' || each > '9'); }, '-');
  name.erase(name.find_last_not_of('-') + 1).erase(0, name.find_first_not_of('-'));
  return name.empty() ? "release" : name;
}

Result<std::string> Release::render(std::span<const EditedFile> edited) const {
  auto work = Scratch::create();
  auto mirror = Scratch::create();
  if (!work || !mirror) return fail(work ? mirror.error() : work.error());
  return Invocation(*this, edited, std::move(*work), std::move(*mirror)).run();
}

}  // namespace podfit::helm
