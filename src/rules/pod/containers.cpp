#include "rules/pod/containers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"

namespace podfit::rules::containers {
namespace {

/// No process starts in less.
constexpr std::int64_t k_least_bytes = 1'000'000;
/// From here on, a count of cores is more likely one of thousandths.
constexpr std::int64_t k_many_cores = 100;
constexpr std::int64_t k_least_bytes_per_core = std::int64_t{512} << 20;

std::vector<std::string_view> pieces(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> found;
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    found.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return found;
}

std::vector<Command> script_commands(const Word& script) {
  std::vector<Command> commands;
  bool continues = false;
  for (const auto line : pieces(script.text, "\n")) {
    if (trim(line).starts_with('#')) continue;
    for (const auto statement : pieces(line, ";&|")) {
      Command words;
      for (const auto word : pieces(statement, " \t\r\"'\\")) words.push_back({word, script.source});
      // What follows the ampersand of `2>&1` is no command.
      if (words.empty() || (words.size() == 1 && parse_integer(words[0].text))) continue;
      if (!continues || commands.empty()) commands.emplace_back();
      commands.back().insert(commands.back().end(), words.begin(), words.end());
      continues = false;
    }
    continues = line.ends_with('\\');
  }
  return commands;
}

}  // namespace

std::string named(const WrittenContainer& container) {
  return fmt::format("{}container {}", container.keeps_running ? "" : "init ", quote(container.name));
}

bool has_wrong_unit(const Subject& subject, const Value& holder, std::string_view side, std::string_view resource) {
  const auto amount = amount_in(holder, side, resource);
  if (resource != "cpu") return amount > 0 && amount < k_least_bytes;
  if (amount / 1000 < k_many_cores) return false;
  const auto memory = std::max(amount_in(holder, "requests", "memory"), amount_in(holder, "limits", "memory"));
  if (memory / k_least_bytes_per_core >= amount / 1000) return false;
  return std::ranges::none_of(subject.around.cluster.nodes().allocatable(Symbol("cpu")),
                              [&](std::int64_t offered) { return offered >= amount; });
}

std::int64_t limit_for(std::string_view resource, std::int64_t request, double ratio) {
  constexpr double k_most = 0x1p62;
  const auto least = std::clamp(std::ceil(static_cast<double>(request) * ratio), 0.0, k_most);
  return proposals::round_up(resource, static_cast<std::int64_t>(least));
}

bool may_raise_limit(const Subject& subject, const WrittenContainer& container, std::string_view resource,
                     std::int64_t limit) {
  const auto& spec = subject.pod()["spec"];
  if (const auto shared = amount_in(spec, "limits", resource); shared > 0 && limit > shared) return false;
  const auto request = static_cast<double>(amount_in(container.admitted, "requests", resource));
  const auto rise = limit - amount_in(container.admitted, "limits", resource);
  for (const auto& range : subject.around.cluster.objects().list("LimitRange", subject.namespace_name())) {
    for (const auto& item : range["spec"]["limits"].items()) {
      const bool is_for_pod = item["type"].text() == "Pod";
      if (const auto& max = item["max"][resource]) {
        const auto most = scheduler_amount(resource, quantity_of(max));
        if (is_for_pod ? rise > most - scheduler_amount(resource, pod_limits(spec)[std::string(resource)])
                       : limit > most)
          return false;
      }
      const auto& ratio = item["maxLimitRequestRatio"][resource];
      if (ratio && static_cast<double>(limit) * 1000 > request * static_cast<double>(quantity_of(ratio).milli()))
        return false;
    }
  }
  return true;
}

std::optional<Advice> tight_limit(const Subject& subject, const WrittenContainer& container, std::string_view resource,
                                  double ratio) {
  const auto& admitted = container.admitted;
  const auto request = amount_in(admitted, "requests", resource);
  const auto limit = amount_in(admitted, "limits", resource);
  if (request <= 0 || limit <= 0 || static_cast<double>(limit) >= ratio * static_cast<double>(request)) return {};
  if (has_wrong_unit(subject, admitted, "requests", resource) || has_wrong_unit(subject, admitted, "limits", resource))
    return {};

  const auto value = [&](std::string_view side) -> const Value& { return admitted["resources"][side][resource]; };
  const auto shown = [&](std::string_view side) {
    const auto* injector = injector_of(value(side));
    if (injector == nullptr && value(side).origin() != nullptr) return value(side).str() + " (copied from the limit)";
    return value(side).str() + (injector != nullptr ? " (from " + injector->actor + ')' : "");
  };
  // Rounded down, so that it never reads as the ratio that it falls short of.
  const auto times = std::floor(static_cast<double>(limit) * 100 / static_cast<double>(request)) / 100;
  Advice advice{fmt::format("{} has a {} limit of {}, {} its request of {}", named(container),
                            resource == "cpu" ? "CPU" : resource, shown("limits"),
                            limit == request ? "no more than" : fmt::format("only {:g}×", times), shown("requests")),
                {},
                container.name};
  if (injector_of(value("limits")) == nullptr) {
    advice.labels.push_back({value("limits").span(), fmt::format("under {:g}× the request", ratio)});
    return advice;
  }
  if (value("limits").span()) advice.labels.push_back(origin_label(value("limits")));
  advice.labels.push_back(container.label("sets no limit of its own"));
  advice.details.push_back(describe_injection(admitted, "limits", resource, subject.around.cluster));
  return advice;
}

Cure raised_limit(const WrittenContainer& container, std::string_view resource, std::int64_t limit, std::string risk) {
  const auto path = [&](const char* side) { return container.path / Path{"resources", side, std::string(resource)}; };
  const auto text = proposals::spelled(resource, limit);
  Cure cure{fmt::format("raise the {} limit to {}", resource == "cpu" ? "CPU" : resource, text), std::move(risk)};
  if (!container.written["resources"]["requests"][resource])
    cure.edits.push_back(
        proposals::set(path("requests"), container.admitted["resources"]["requests"][resource].text()));
  cure.edits.push_back(proposals::set(path("limits"), text));
  return cure;
}

std::vector<Command> commands_of(const Value& holder) {
  Command words;
  for (const auto* list : {"command", "args"}) {
    for (const auto& item : holder[list].items()) words.push_back({item.text(), &item});
  }
  if (words.empty()) return {};
  if (is_listed(base_name(words[0].text), "sh bash ash dash zsh")) {
    for (std::size_t i = 1; i + 1 < words.size(); ++i) {
      const auto flag = words[i].text;
      if (flag.starts_with('-') && !flag.starts_with("--") && flag.find('c') != std::string_view::npos)
        return script_commands(words[words[i + 1].text == "--" && i + 2 < words.size() ? i + 2 : i + 1]);
    }
  }
  return {words};
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const auto end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace podfit::rules::containers
