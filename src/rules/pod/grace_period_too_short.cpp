#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr Threshold k_grace_period_too_short_thresholds[] = {
    {"ratio", 2, "The least grace period, as a multiple of the drain time"}};

constexpr std::string_view k_annotation = "podfit/drain-seconds";
constexpr std::int64_t k_default_grace = 30;
/// How the names of flags and variables end, in lower case with dashes, and before any unit.
constexpr std::string_view k_settings[] = {"shutdown-timeout",
                                           "shutdown-grace-period",
                                           "graceful-timeout",
                                           "timeout-graceful-shutdown",
                                           "drain-timeout",
                                           "drain-time",
                                           "termination-drain-duration",
                                           "timeout-per-shutdown-phase",
                                           "timeoutpershutdownphase",
                                           "exit-timeout"};

/// A time that the user wrote, and where.
struct Declared {
  double seconds = 0;
  std::string source = {};
  Span span = {};
};

/// `45`, `45s` or `1m30s`. A number with no unit counts in `bare_unit` seconds.
std::optional<double> seconds_in(std::string_view text, double bare_unit = 1) {
  constexpr double k_longest = 1e8;
  if (text.empty()) return {};
  double total = 0;
  while (!text.empty()) {
    const auto digits = text.substr(0, text.find_first_not_of("0123456789."));
    text.remove_prefix(digits.size());
    const auto unit = text.substr(0, text.find_first_of("0123456789."));
    text.remove_prefix(unit.size());
    const auto number = Quantity::parse(digits);
    if (digits.empty() || !number || !(unit.empty() || is_listed(unit, "ms s m h"))) return {};
    const auto scale = unit.empty() ? bare_unit : unit == "ms" ? 0.001 : unit == "s" ? 1 : unit == "m" ? 60 : 3600;
    total += static_cast<double>(number->milli()) / 1000 * scale;
  }
  return total < k_longest ? std::optional(total) : std::nullopt;
}

/// 0 unless the setting is a time-out for the program's own shutdown, in a unit that is clear.
double drain_in(std::string_view setting, std::string_view value) {
  // Programs differ on whether a bare number is seconds or milliseconds, and from here on it is likely the latter.
  constexpr std::int64_t k_unclear = 1000;
  auto name = lowercase(setting);
  std::ranges::replace_if(name, [](char each) { return each == '_' || each == '.'; }, '-');
  if (name.find("node-drain") != std::string::npos) return 0;
  const auto unit = std::string(split(name, '-').back());
  const bool in_millis = is_listed(unit, "ms millis milliseconds");
  const bool has_unit = in_millis || is_listed(unit, "s sec secs seconds");
  if (has_unit && name.size() > unit.size()) name.resize(name.size() - unit.size() - 1);
  if (std::ranges::none_of(k_settings, [&](std::string_view known) { return name.ends_with(known); })) return 0;
  if (!has_unit && parse_integer(value).value_or(0) >= k_unclear) return 0;
  return seconds_in(value, in_millis ? 0.001 : 1).value_or(0);
}

Declared drain_of(const Value& container) {
  Declared longest;
  const auto consider = [&](std::string_view name, std::string_view value, const Value& place) {
    if (const auto seconds = drain_in(name, value); seconds > longest.seconds)
      longest = {seconds, std::string(name), place.span()};
  };
  // Its time-outs are for the nodes that it drains.
  if (base_name(container["image"].text()).starts_with("kured")) return {};
  for (const auto& each : container["env"].items()) consider(each["name"].text(), each["value"].text(), each["value"]);
  for (const auto& command : commands_of(container)) {
    for (std::size_t i = 0; i < command.size(); ++i) {
      const auto& [text, source] = command[i];
      if (const auto equals = text.find('='); equals != std::string_view::npos) {
        consider(text.substr(0, equals), text.substr(equals + 1), *source);
      } else if (text.starts_with('-') && i + 1 < command.size()) {
        consider(text, command[i + 1].text, *source);
      }
    }
  }
  return longest;
}

Declared sleep_of(const Value& container) {
  const auto& hook = container["lifecycle"]["preStop"];
  if (const auto& seconds = hook["sleep"]["seconds"])
    return {static_cast<double>(std::clamp<std::int64_t>(seconds.integer_or(0), 0, INT32_MAX)), "", seconds.span()};
  Declared total;
  for (const auto& command : commands_of(hook["exec"])) {
    // How long a loop or a branch takes is not known.
    if (is_listed(command[0].text, "while until for if case")) break;
    if (command.size() != 2 || base_name(command[0].text) != "sleep") continue;
    total.seconds += seconds_in(command[1].text).value_or(0);
    total.span = command[1].source->span();
  }
  return total;
}

/// What one container needs of the grace period.
struct Need {
  const WrittenContainer* container = nullptr;
  Declared sleep = {};
  Declared drain = {};
  double enough = 0;
};

Advice too_short(const Subject& subject, const Need& need, double grace, double ratio) {
  const auto& [container, sleep, drain, enough] = need;
  const auto path = subject.pod_spec_path / Path{"terminationGracePeriodSeconds"};
  const auto& written = value_at(subject.manifest(), path);
  const auto period =
      fmt::format("the {}grace period of {}s", !written && grace == k_default_grace ? "default " : "", grace);
  Advice advice;
  if (sleep.seconds > 0 && sleep.seconds >= grace) {
    advice.message =
        fmt::format("{} sleeps {}s in preStop, which uses up {}", named(*container), sleep.seconds, period);
  } else if (grace < ratio * drain.seconds) {
    advice.message = fmt::format("{} is under {:g}× the drain time of {:g}s that {} declares", period, ratio,
                                 drain.seconds, drain.source);
  } else {
    advice.message = fmt::format("{} sleeps {}s in preStop and then drains for {:g}s, which is more than {}",
                                 named(*container), sleep.seconds, drain.seconds, period);
  }
  if (written) advice.labels.push_back({written.span(), "then the pod is killed"});
  if (sleep.seconds > 0) advice.labels.push_back({sleep.span, "counts against the grace period"});
  if (drain.seconds > 0) advice.labels.push_back({drain.span, "the drain time"});
  const auto seconds = static_cast<std::int64_t>(std::ceil(std::min<double>(enough, INT32_MAX)));
  advice.cure = {fmt::format("set terminationGracePeriodSeconds to {}", seconds),
                 "rollouts and drains wait that long for a pod that does not exit",
                 {{Edit::Kind::Set, path, Value::integer(seconds)}}};
  return advice;
}

std::vector<Advice> check_grace_period_too_short(const Subject& subject) {
  const auto& on_template = subject.pod()["metadata"]["annotations"][k_annotation];
  const auto& annotation = on_template ? on_template : subject.manifest()["metadata"]["annotations"][k_annotation];
  const auto annotated = seconds_in(annotation.text());
  std::vector<Advice> found;
  if (annotation && !annotated) {
    found.push_back({.message = fmt::format("{} is {}, so the grace period cannot be checked against it", k_annotation,
                                            quote(annotation.text())),
                     .labels = {{annotation.span(), "not a number of seconds"}},
                     .key = "annotation",
                     .help = R"(write the drain time in seconds, such as "45")"});
  }

  const auto ratio = subject.threshold("ratio");
  const auto grace =
      static_cast<double>(subject.pod()["spec"]["terminationGracePeriodSeconds"].integer_or(k_default_grace));
  Need worst;
  for (const auto& container : subject.containers) {
    if (!container.keeps_running) continue;
    const auto sleep = sleep_of(container.written);
    const auto drain =
        annotated ? Declared{*annotated, std::string(k_annotation), annotation.span()} : drain_of(container.written);
    const bool is_used_up = sleep.seconds > 0 && sleep.seconds >= grace;
    // The annotation does not say which container drains, so it is not added to the sleep of one among several.
    const bool overruns = sleep.seconds > 0 && sleep.seconds + drain.seconds > grace &&
                          (!annotated || subject.pod()["spec"]["containers"].items().size() == 1);
    if (!is_used_up && !overruns && grace >= ratio * drain.seconds) continue;
    const auto enough = sleep.seconds + (drain.seconds > 0 ? std::max(ratio, 1.0) * drain.seconds : k_default_grace);
    if (enough > worst.enough) worst = {&container, sleep, drain, enough};
  }
  if (worst.container != nullptr) found.push_back(too_short(subject, worst, grace, ratio));
  return found;
}

}  // namespace

const Rule k_grace_period_too_short{
    .id = "grace-period-too-short",
    .severity = Severity::Warning,
    .summary = "a pod is killed before it can shut down",
    .harm =
        "The grace period covers both the preStop hook and the shutdown after SIGTERM. When it runs out the container "
        "is killed with its requests in flight, on every rollout and drain. A drain time is declared by the annotation "
        "`podfit/drain-seconds` on the object or its template, or else by a flag or environment variable such as "
        "`--graceful-timeout` or `SHUTDOWN_TIMEOUT`. With neither a drain time nor a preStop sleep, any grace period "
        "passes.",
    .cure = "Raise `terminationGracePeriodSeconds` to the preStop sleep plus twice the drain time.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      lifecycle:
        preStop:
          sleep: {seconds: 30}
)",
    .check = check_grace_period_too_short,
    .thresholds = k_grace_period_too_short_thresholds,
};

}  // namespace podfit::rules
