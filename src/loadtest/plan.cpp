#include "loadtest/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/duration.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace podfit::loadtest {
namespace {

constexpr double k_most_concurrency = 4096;
constexpr double k_longest_test = 24 * 3600;
constexpr std::size_t k_most_bytes_of_bodies = std::size_t{1} << 30;

/// Reads flags, and keeps the first fault.
struct FlagReader {
  std::optional<Error> fault;

  void refuse(std::string message) {
    if (!fault) fault = Error{std::move(message)};
  }

  double seconds(std::string_view flag, const std::string& text, double fallback, double least = 0.001) {
    const auto parsed = text.empty() ? fallback : parse_duration(text).value_or(-1);
    if (!(parsed >= least && parsed <= k_longest_test))
      refuse(fmt::format("{}: {} is not a time from {:g}s to 24h, such as 500ms or 30s", flag, quote(text), least));
    return parsed;
  }

  std::set<double> numbers(std::string_view flag, std::string_view text, double least, double most) {
    std::set<double> all;
    const bool is_whole = least >= 1;
    for (const auto part : split(text, ',')) {
      const auto word = trim(part);
      double number = 0;
      const auto* const end = std::from_chars(word.data(), word.data() + word.size(), number).ptr;
      if (end == word.data() + word.size() && number >= least && number <= most &&
          (!is_whole || number == std::floor(number))) {
        all.insert(number);
      } else {
        refuse(fmt::format("{}: {} is not a {}number from {} to {}; write a list as 1,2,4", flag, quote(word),
                           is_whole ? "whole " : "", least, most));
      }
    }
    return all;
  }
};

std::vector<Level> levels_of(const Flags& flags, FlagReader& reader) {
  const bool is_stepped = !flags.urls.empty() || std::ranges::any_of(flags.command, [](const std::string& each) {
    return each.find("{{concurrency}}") != k_nowhere;
  });
  const std::string usual = !flags.rate.empty() ? "256" : (is_stepped ? "1,2,4,8,16,32" : "1");
  const auto widths =
      reader.numbers("--concurrency", flags.concurrency.empty() ? usual : flags.concurrency, 1, k_most_concurrency);
  std::vector<std::optional<double>> rates(flags.rate.empty() ? 1 : 0);
  if (!flags.rate.empty()) {
    for (const auto rate : reader.numbers("--rate", flags.rate, 0.01, 100'000)) rates.emplace_back(rate);
    if (widths.size() > 1) reader.refuse("with --rate, --concurrency is one number: the most requests open at once");
  }
  std::vector<Level> levels;
  for (const auto batch : reader.numbers("--batch", flags.batch.empty() ? "1" : flags.batch, 1, 1'000'000)) {
    for (const auto width : widths) {
      for (const auto rate : rates) levels.push_back({std::llround(width), std::llround(batch), rate});
    }
  }
  // A server may keep the memory of a heavy step, or die of it. Either would spoil the lighter ones after it.
  std::ranges::stable_sort(levels, {}, [](const Level& each) {
    return each.rate.value_or(static_cast<double>(each.concurrency)) * static_cast<double>(each.batch);
  });
  return levels;
}

void name_targets(const Flags& flags, std::vector<usage::LoadTarget>& targets, FlagReader& reader) {
  const auto count = targets.size();
  if (!flags.workloads.empty() && flags.workloads.size() != count) reader.refuse("give one --workload for each --url");
  if (flags.declared.size() > 1 && flags.declared.size() != count)
    reader.refuse("give --declared once, or once for each --url");
  if (flags.models.size() > 1 && flags.models.size() != count)
    reader.refuse("give --model once, or once for each --url");
  for (std::size_t index = 0; index < count && !reader.fault; ++index) {
    auto& target = targets[index];
    if (!flags.workloads.empty()) {
      const auto parts = split(flags.workloads[index], '/');
      if (parts.size() < 2 || parts.size() > 3 || std::ranges::any_of(parts, &std::string_view::empty))
        return reader.refuse("--workload: write NAMESPACE/NAME, or NAMESPACE/KIND/NAME");
      target.namespace_name = parts[0];
      target.workload = flags.workloads[index].substr(parts[0].size() + 1);
    }
    if (flags.declared.empty()) continue;
    const auto& text = flags.declared[std::min(index, flags.declared.size() - 1)];
    target.declared = Quantity::parse(text).value_or(Quantity()).value();
    if (target.declared < k_mebibyte || target.declared > k_mebibyte << 30)
      reader.refuse(fmt::format("--declared: {} is not an amount of memory, such as 8Gi or 6000Mi", quote(text)));
  }
}

template <class Field>
std::string distinct_text(const std::vector<Level>& levels, const Field& field) {
  std::vector<std::string> texts;
  for (const auto& level : levels) {
    const auto text = fmt::format("{}", field(level));
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
  return join(texts, ",");
}

}  // namespace

Result<> Plan::check_body(const Endpoint& endpoint) const {
  const auto& heaviest = levels.back();
  if (endpoint.awaits_metadata) return {};
  if (heaviest.batch > 1 && !(endpoint.body && endpoint.body->uses_batch())) {
    return fail(
        "--batch would change nothing: the body has no {{batch}} or {{#batch}}, and no input's shape starts "
        "with -1");
  }
  if (!endpoint.body) return {};
  std::mt19937_64 random(std::random_device{}());
  const auto size = endpoint.body->render(heaviest.batch, random).size();
  const auto copies = endpoints.size() * (endpoint.body->varies() ? static_cast<std::size_t>(heaviest.concurrency) : 1);
  if (size <= BodyTemplate::k_most_bytes && size * copies <= k_most_bytes_of_bodies) return {};
  return fail(fmt::format("at batch {}, one body would be over 256 MiB, or all together over 1 GiB", heaviest.batch));
}

std::vector<std::string> Plan::describe() const {
  std::vector<std::string> lines;
  lines.reserve(endpoints.size());
  for (const auto& each : endpoints) {
    lines.push_back(fmt::format("{} {}{}", each.body || each.awaits_metadata ? "POST" : "GET", each.name(),
                                each.awaits_metadata ? ", after one GET of the model's metadata" : ""));
  }
  const auto width = distinct_text(levels, [](const Level& each) { return each.concurrency; });
  const auto rate = distinct_text(levels, [](const Level& each) { return each.rate.value_or(0); });
  const auto steps = std::ssize(levels) * (endpoints.size() > 1 ? std::ssize(endpoints) + 1 : 1);
  if (endpoints.empty()) lines.push_back(fmt::format("run {} once for each step", blank.targets.front().name));
  lines.push_back(fmt::format("{}: {}, batch {}{}", counted(steps, "step"),
                              levels.front().rate ? rate + " requests a second" : "concurrency " + width,
                              distinct_text(levels, [](const Level& each) { return each.batch; }),
                              endpoints.size() > 1 ? ", alone and then together" : ""));
  lines.push_back(endpoints.empty() ? fmt::format("at most {:g}s each, and {:g}s in all", timeout, max_duration)
                                    : fmt::format("{:g}s each, after a warm-up of {:g}s; at most {:g}s and {} in all",
                                                  duration, warm_up, max_duration, counted(max_requests, "request")));
  if (const auto all = static_cast<double>(steps) * (warm_up + duration); !endpoints.empty() && all >= max_duration)
    lines.push_back(fmt::format("the steps take {:g}s, so --max-duration will leave the last ones out", all));
  return lines;
}

Result<Plan> plan_of(const Flags& flags, double staleness) {
  if (flags.urls.empty() == flags.command.empty())
    return fail("name what to test: either --url, or a command after --");
  if (!flags.command.empty() && flags.command.front().find("://") != k_nowhere) return fail("a URL goes after --url");
  auto endpoints = endpoints_of(flags);
  if (!endpoints) return fail(endpoints.error());
  Plan plan;
  plan.endpoints = std::move(*endpoints);
  plan.command = flags.command;
  for (const auto& each : plan.endpoints) plan.blank.targets.push_back({each.name()});
  if (flags.urls.empty())
    plan.blank.targets.push_back({.name = std::filesystem::path(flags.command.front()).filename(), .is_command = true});

  FlagReader reader;
  name_targets(flags, plan.blank.targets, reader);
  plan.levels = levels_of(flags, reader);
  plan.duration = reader.seconds("--duration", flags.duration, std::max(10.0, 2 * staleness));
  plan.warm_up = reader.seconds("--warm-up", flags.warm_up, std::min(2.0, plan.duration / 5), 0);
  plan.timeout = reader.seconds("--timeout", flags.timeout, flags.urls.empty() ? 600 : 30);
  plan.max_duration = reader.seconds("--max-duration", flags.max_duration, 1800);
  plan.max_requests = flags.max_requests;
  if (!flags.max_p99.empty()) plan.blank.max_p99 = reader.seconds("--max-p99", flags.max_p99, 0);
  plan.blank.max_error_share = flags.max_error_percent / 100;
  if (!(plan.blank.max_error_share >= 0 && plan.blank.max_error_share <= 0.5))
    reader.refuse("--max-errors is a percentage from 0 to 50");
  if (reader.fault) return fail(*reader.fault);
  for (const auto& each : plan.endpoints) {
    if (const auto checked = plan.check_body(each); !checked) return fail(checked.error());
  }
  return plan;
}

}  // namespace podfit::loadtest
