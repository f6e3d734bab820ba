#include "source/helm/helm.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/helm/output.hpp"
#include "source/helm/release.hpp"

namespace podfit {

Result<Manifests> render_chart(const TargetSource& source, const std::string& namespace_name) {
  const auto release = helm::Release::open(source, namespace_name);
  if (!release) return fail(release.error());
  const auto& chart = release->chart;
  Manifests manifests;
  if (!chart.missing.empty()) {
    manifests.not_evaluated = "the chart depends on " + abridged(chart.missing) +
                              ", which podfit does not fetch; run `helm dependency build " + chart.path + '`';
    return manifests;
  }
  const auto output = release->render();
  if (!output) return fail(output.error());
  const auto renderings = helm::read_sections(*output, helm::sections_of(*output), [&](const std::string& name) {
    return chart.name_of(name.substr(name.find('/') + 1));
  });
  if (!renderings) return fail(renderings.error());
  for (const auto& each : *renderings) {
    manifests.files.push_back(each.file);
    std::ranges::copy(each.findings, std::back_inserter(manifests.findings));
  }
  for (const auto& slot : helm::slots_of(*renderings))
    manifests.objects.push_back((*renderings)[slot.rendering].objects[slot.object]);
  if (manifests.objects.empty()) return fail(chart.path + ": the chart renders no objects with these values");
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

void trace_helm_output(Manifests& /*manifests*/) {}

}  // namespace podfit
