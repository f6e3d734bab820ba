#include "source/helm/templates.hpp"

#include "base/text.hpp"

namespace podfit::helm {

Templates::Templates(Release release, Reading reading)
    : m_release(std::move(release)), m_reading(reading), m_values(m_release) {
  read_helpers(m_release.chart);
}

Templates::File& Templates::file_of(const Chart& chart, const std::string& relative) {
  const auto [entry, is_new] = m_files.try_emplace({chart.path, relative});
  auto& file = entry->second;
  if (is_new) file.text = chart.read(relative);
  if (is_new && chart.archive) m_packed.insert(file.text.get());
  return file;
}

const Template& Templates::parsed(File& file) {
  if (!file.parsed) file.parsed = parse_template(*file.text).value_or(Template());
  return *file.parsed;
}

/// All charts share one set of names, in which a chart's own come before its subcharts'.
void Templates::read_helpers(const Chart& chart) {
  for (const auto& relative : chart.templates()) {
    auto& file = file_of(chart, relative);
    if (!file.text || file.text->text().find("define") == std::string_view::npos) continue;
    for (const auto& [name, body] : parsed(file).definitions) m_helpers.emplace(name, &body);
  }
  for (const auto& each : chart.subcharts) read_helpers(each);
}

Templates::Located Templates::locate(const std::string& source) {
  Located located{&m_release.chart, source.substr(source.find('/') + 1)};
  while (located.relative.starts_with("charts/")) {
    const auto key = std::string(split(located.relative, '/').at(1));
    located.chart = located.chart->subchart(key);
    located.relative.erase(0, std::string_view("charts//").size() + key.size());
    located.values_key.emplace_back(key);
    if (located.chart == nullptr) return {};
  }
  if (('/' + located.relative + '/').find("/../") != std::string::npos) return {};
  located.file = file_of(*located.chart, located.relative).text.get();
  return located.file != nullptr ? located : Located();
}

Term Templates::context_of(const Located& located) const {
  const auto& metadata = located.chart->metadata;
  const auto text = [](std::string_view each) { return Term::of(Value::string(each)); };
  const auto known = [&](std::string_view each) { return m_reading == Reading::Guess ? Term() : text(each); };
  const auto name =
      located.values_key.empty() ? located.chart->name() : std::get<std::string>(located.values_key.back());
  return Term::dict({{"Values",
                      {.kind = Term::Kind::Data,
                       .datum = {value_at(m_values.merged(), located.values_key), located.values_key},
                       .is_top_of_values = true}},
                     {"Chart", Term::dict({{"Name", text(name)},
                                           {"Version", text(metadata["version"].text())},
                                           {"AppVersion", text(metadata["appVersion"].text())},
                                           {"Annotations", {}},
                                           {"IsRoot", Term::of(Value::boolean(located.values_key.empty()))}})},
                     {"Release", Term::dict({{"Name", known(m_release.name())},
                                             {"Namespace", known(m_release.namespace_name)},
                                             {"Service", text("Helm")},
                                             {"Revision", {}},
                                             {"IsInstall", {}},
                                             {"IsUpgrade", {}}})},
                     {"Capabilities", {}},
                     {"Files", {}},
                     {"Subcharts", {}},
                     {"Template", {}}});
}

Provenance Templates::provenance_of(const std::string& source, const Value& object, Reading reading) {
  const auto located = locate(source);
  if (located.file == nullptr) return {};
  const auto [entry, is_new] = m_outlines.try_emplace({source, reading});
  if (is_new && located.relative.starts_with("templates/")) {
    const auto& body = parsed(file_of(*located.chart, located.relative)).body;
    entry->second = outlines_of(sketch_of(body, context_of(located), m_helpers, reading));
  }
  auto provenance = Matcher(reading).of_object(object, entry->second);
  if (!provenance.place) provenance.place = {located.file, 0, static_cast<std::uint32_t>(located.file->line(1).size())};
  return provenance;
}

std::vector<std::shared_ptr<const SourceFile>> Templates::files() const {
  std::vector<std::shared_ptr<const SourceFile>> files;
  for (const auto& [name, file] : m_files) {
    if (is_on_disk(file.text.get())) files.push_back(file.text);
  }
  for (const auto& layers : {m_values.defaults(), m_release.layers}) {
    for (const auto& layer : layers) {
      if (layer.file) files.push_back(layer.file);
    }
  }
  return files;
}

}  // namespace podfit::helm
