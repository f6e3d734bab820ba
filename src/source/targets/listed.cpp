#include "source/targets/listed.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/settings_reader.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"
#include "source/targets/tree.hpp"

namespace podfit::targets {
namespace {

class Decoder : public SettingsReader {
 public:
  explicit Decoder(fs::path folder) : m_folder(std::move(folder)) {}

  Listed target(const Value& written) {
    fields(written, {"path", "name", "values", "set", "release", "namespace", "snapshot", "context", "charts"});
    if (!written["path"]) refuse(written, "a target needs a path");
    if (written["snapshot"] && written["context"])
      refuse(written["context"], "a target has a snapshot or a context, not both");
    Listed listed{path(written["path"]), word(written["name"])};
    listed.is_named = !listed.name.empty();
    if (!listed.is_named) listed.name = tidy(written["path"].text()).string();
    listed.helm.release = word(written["release"]);
    for (const auto& file : one_or_more(written["values"])) listed.helm.values.push_back({path(file)});
    listed.helm.parameters = parameters(written["set"]);
    listed.namespace_name = word(written["namespace"]);
    for (const auto& file : one_or_more(written["snapshot"])) listed.snapshots.push_back(path(file));
    listed.context = word(written["context"]);
    const auto& charts = written["charts"];
    if (charts && !charts.is_object()) refuse(charts, "expected a mapping from charts to their local copies here");
    for (const auto& [chart, copy] : charts.members()) listed.charts[chart] = path(copy);
    listed.written = written;
    return listed;
  }

 private:
  static std::span<const Value> one_or_more(const Value& value) {
    return !value || value.is_array() ? value.items() : std::span(&value, 1);
  }

  std::string word(const Value& value) {
    if (text(value).empty() && value) refuse(value, "this may not be empty");
    return value.str();
  }

  std::string path(const Value& value) {
    if (!value.is_missing() && (!value.is_string() || value.empty())) refuse(value, "expected a path here");
    const auto joined = tidy(m_folder / value.text()).string();
    return joined == "-" ? "./-" : joined;
  }

  /// A mapping, whose values keep their types, or assignments as `--set` takes them.
  std::vector<HelmOptions::Parameter> parameters(const Value& written) {
    std::vector<HelmOptions::Parameter> all;
    for (const auto& [key, value] : written.members()) {
      if (value.is_array() || value.is_object())
        refuse(value, "expected a single value here; write the key with dots, as in image.tag");
      all.push_back({value.is_string() ? "--set-string" : "--set",
                     key + '=' + (value ? escaped_for_set(value.text()) : "null"), value.span()});
    }
    if (written.is_object()) return all;
    for (const auto& assignment : one_or_more(written)) {
      if (assignment.text().find('=') == std::string_view::npos) refuse(assignment, "expected key=value here");
      all.push_back({"--set", assignment.str(), assignment.span()});
    }
    return all;
  }

  fs::path m_folder;
};

}  // namespace

Result<Listing> read_listing(const std::string& config_path) {
  Listing all;
  // A pipe was drained when the other settings were read, and has no folder for paths to start at.
  if (config_path.empty() || !is_file(config_path)) return all;
  const auto file = read_source_file(config_path);
  if (!file) return fail(file.error());
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(**file, dropped);
  if (!documents) return fail(documents.error());
  if (documents->empty()) return all;
  Decoder decoder(fs::path(config_path).parent_path());
  for (const auto& written : decoder.list(documents->front()["targets"])) {
    auto listed = decoder.target(written);
    listed.file = *file;
    if (listed.is_named && std::ranges::count(all.targets, listed.name, &Listed::name) > 0)
      decoder.refuse(written["name"], "another target has the name " + quote(listed.name));
    all.targets.push_back(std::move(listed));
  }
  for (const auto& written : decoder.list(documents->front()["exclude"])) {
    if (!written.is_string() || written.empty()) decoder.refuse(written, "expected a path here");
    all.excluded.push_back(written.str());
  }
  return decoder.result(std::move(all));
}

bool is_empty(const HelmOptions& options) {
  return options.release.empty() && options.values.empty() && options.parameters.empty();
}

void override_with(HelmOptions& options, const HelmOptions& more) {
  if (!more.release.empty()) options.release = more.release;
  append(options.values, more.values);
  // Helm reads every `--set` before any `--set-string`, so their order alone would not decide.
  const auto key_of = [](const HelmOptions::Parameter& parameter) {
    return parameter.assignment.substr(0, parameter.assignment.find('='));
  };
  std::erase_if(options.parameters, [&](const HelmOptions::Parameter& earlier) {
    return std::ranges::count(earlier.assignment, '=') == 1 &&
           std::ranges::count(more.parameters, key_of(earlier), key_of) > 0;
  });
  append(options.parameters, more.parameters);
}

std::string escaped_for_set(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == ',' || character == '\\' || character == '{') escaped += '\\';
    escaped += character;
  }
  return escaped;
}

}  // namespace podfit::targets
