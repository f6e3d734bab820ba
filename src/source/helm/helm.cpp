#include "source/helm/helm.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "base/text.hpp"
#include "source/helm/editor.hpp"
#include "source/helm/trace.hpp"

namespace podfit {
namespace {

namespace fs = std::filesystem;

/// Limits on the search for the chart of piped output.
constexpr std::size_t k_most_entries = 20'000;
constexpr std::ptrdiff_t k_most_parent_folders = 5;

std::string chart_name_in(const fs::path& folder) {
  const auto file = helm::Chart{.path = folder.string(), .folder = folder.string()}.read("Chart.yaml");
  return helm::first_document(file.get())["name"].str();
}

/// Empty if there is none near the working directory, or if there are several and none in a usual place.
std::string find_chart(const std::string& name) {
  if (name.empty() || name == "..") return {};
  for (const auto& usual : {std::string("."), name, "charts/" + name}) {
    if (chart_name_in(usual) == name) return usual;
  }
  std::vector<std::string> found;
  std::size_t entries = 0;
  for (std::deque<fs::path> folders = {"."}; !folders.empty() && entries < k_most_entries; folders.pop_front()) {
    const auto folder = folders.front();
    if (chart_name_in(folder) == name) found.push_back(folder.string());
    if (std::distance(folder.begin(), folder.end()) > k_most_parent_folders) continue;
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error), ++entries) {
      std::error_code ignored;
      const auto leaf = at->path().filename().string();
      if (at->is_directory(ignored) && !at->is_symlink(ignored) && !leaf.starts_with('.') && leaf != "node_modules")
        folders.push_back(at->path());
    }
  }
  return found.size() == 1 ? found.front() : "";
}

bool is_piped(const SourceFile& file) {
  std::error_code error;
  return file.name() == "<stdin>" || file.name() == "/dev/stdin" || !fs::is_regular_file(file.name(), error);
}

/// The index of the section that holds the span, if one does.
std::optional<std::size_t> section_at(const std::vector<helm::Section>& sections, const SourceFile& file, Span span) {
  const auto found = std::ranges::upper_bound(sections, span.begin, {}, &helm::Section::end);
  if (span.file != &file || found == sections.end() || span.begin < found->begin) return std::nullopt;
  return found - sections.begin();
}

void add_remarks(const Value& value, const Label& label, Manifests& manifests) {
  manifests.remarks.emplace(std::pair(value.span().file, value.span().begin), label);
  for (const auto& member : value.members()) add_remarks(member.value, label, manifests);
  for (const auto& item : value.items()) add_remarks(item, label, manifests);
}

/// A saved file is what the user edits, so its findings stay in it.
void name_templates(const SourceFile& file, const std::vector<helm::Section>& sections, Manifests& manifests) {
  for (const auto& object : manifests.objects) {
    const auto index = section_at(sections, file, object.span());
    if (!index) continue;
    const auto& section = sections[*index];
    const auto size = file.line(file.position(section.comment).line).size();
    const Span comment{&file, static_cast<std::uint32_t>(section.comment),
                       static_cast<std::uint32_t>(section.comment + size)};
    add_remarks(object, {comment, "rendered from " + section.source}, manifests);
  }
}

class PipeTracer {
 public:
  explicit PipeTracer(Manifests& manifests) : m_manifests(manifests) {
    for (const auto& object : manifests.objects) m_objects.push_back({object});
  }

  void trace(const SourceFile& file, const std::vector<helm::Section>& sections) {
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < m_objects.size(); ++index) {
      if (section_at(sections, file, m_objects[index].object.span())) indexes.push_back(index);
    }
    const auto renderings = helm::read_sections(file.text(), sections, [&](const std::string& source) {
      const auto templates = templates_for(source);
      const auto* found = templates ? templates->locate(source).file : nullptr;
      return found != nullptr ? found->name() : source;
    });
    const auto slots = renderings ? helm::slots_of(*renderings) : std::vector<helm::Slot>();
    if (slots.empty() || slots.size() != indexes.size()) return;

    std::erase_if(m_manifests.findings, [&](const Finding& each) {
      return !each.labels.empty() && section_at(sections, file, each.labels.front().span);
    });
    std::vector<std::vector<Value>> traced;
    for (const auto& each : *renderings)
      traced.push_back(helm::trace(each, templates_for(each.source).get(), m_manifests));
    for (std::size_t at = 0; at < slots.size(); ++at) {
      auto& rendered = m_objects[indexes[at]];
      rendered.source = (*renderings)[slots[at].rendering].source;
      rendered.templates = templates_for(rendered.source);
      m_manifests.sources.push_back(rendered.object);
      m_manifests.objects[indexes[at]] = traced[slots[at].rendering][slots[at].object];
    }
  }

  void finish() && {
    for (const auto& [name, templates] : m_charts) {
      if (templates) helm::add_files(*templates, m_manifests);
    }
    m_manifests.editor = helm::output_editor(std::move(m_objects));
  }

 private:
  std::shared_ptr<helm::Templates> templates_for(const std::string& source) {
    const auto [entry, is_new] = m_charts.try_emplace(source.substr(0, source.find('/')));
    if (const auto folder = is_new ? find_chart(entry->first) : ""; !folder.empty()) {
      if (auto chart = helm::Chart::open(folder))
        entry->second = std::make_shared<helm::Templates>(helm::Release{std::move(*chart)}, helm::Reading::Guess);
    }
    return entry->second;
  }

  Manifests& m_manifests;
  std::vector<helm::RenderedObject> m_objects;
  std::map<std::string, std::shared_ptr<helm::Templates>> m_charts;
};

}  // namespace

Result<Manifests> render_chart(const TargetSource& source, const std::string& namespace_name) {
  auto release = helm::Release::open(source, namespace_name);
  if (!release) return fail(release.error());
  const auto path = release->chart.path;
  Manifests manifests;
  if (!release->chart.missing.empty()) {
    manifests.lacks_dependencies = true;
    manifests.not_evaluated = "the chart depends on " + abridged(release->chart.missing) +
                              ", which podfit does not fetch; run `helm dependency build " + path + '`';
    return manifests;
  }
  const auto output = release->render();
  if (!output) return fail(output.error());
  const auto templates = std::make_shared<helm::Templates>(std::move(*release), helm::Reading::Exact);
  const auto renderings = helm::read_sections(*output, helm::sections_of(*output), [&](const std::string& name) {
    const auto* file = templates->locate(name).file;
    return file == nullptr ? name : file->name() + (templates->is_on_disk(file) ? " (rendered)" : "");
  });
  if (!renderings) return fail(renderings.error());

  std::vector<std::vector<Value>> traced;
  for (const auto& each : *renderings) traced.push_back(helm::trace(each, templates.get(), manifests));
  std::vector<helm::RenderedObject> objects;
  for (const auto& [index, object] : helm::slots_of(*renderings)) {
    const auto& rendering = (*renderings)[index];
    objects.push_back({rendering.objects[object], rendering.source, templates});
    manifests.objects.push_back(traced[index][object]);
  }
  if (objects.empty()) return fail(path + ": the chart renders no objects with these values");
  helm::add_files(*templates, manifests);
  manifests.editor = helm::chart_editor(std::move(objects));
  return manifests;
}

std::vector<std::string> chart_inputs(const TargetSource& source) {
  auto inputs = source.paths;
  if (inputs.size() == 1) {
    if (const auto chart = helm::Chart::open(inputs.front())) inputs = chart->paths();
  }
  for (const auto& values : source.helm.values) {
    if (!values.path.empty()) inputs.push_back(helm::normal_path(values.path));
  }
  for (const auto& parameter : source.helm.parameters) {
    if (parameter.flag != "--set-file") continue;
    for (const auto& each : helm::assignments_in(parameter.assignment))
      inputs.push_back(helm::normal_path(helm::unescaped(each.value)));
  }
  return inputs;
}

void trace_helm_output(Manifests& manifests) {
  std::optional<PipeTracer> tracer;
  for (const auto& file : std::vector(manifests.files)) {
    const auto sections = helm::sections_of(file->text());
    if (sections.empty()) continue;
    if (!is_piped(*file)) {
      name_templates(*file, sections, manifests);
      continue;
    }
    if (!tracer) tracer.emplace(manifests);
    tracer->trace(*file, sections);
  }
  if (tracer) std::move(*tracer).finish();
}

}  // namespace podfit
