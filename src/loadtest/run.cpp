#include "loadtest/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "loadtest/card_watch.hpp"
#include "loadtest/command_load.hpp"
#include "loadtest/http_load.hpp"
#include "loadtest/interruption.hpp"
#include "usage/load_conclusion.hpp"

namespace podfit::loadtest {
namespace {

using End = usage::LoadTest::End;

constexpr int k_tries_after_break = 3;

/// By the nearest rank, so that it is a latency that some request had.
std::optional<double> latency_at(std::vector<double>& latencies, double share) {
  if (latencies.empty()) return {};
  const auto rank = latencies.begin() + std::lround(std::ceil(share * static_cast<double>(latencies.size()))) - 1;
  std::ranges::nth_element(latencies, rank);
  return *rank;
}

usage::LoadStep step_of(const Level& level, Tally& tally) {
  const auto commonest = std::ranges::max_element(tally.causes, {}, [](const auto& each) { return each.second; });
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return {.concurrency = level.concurrency,
          .batch = level.batch,
          .rate = level.rate,
          .start = now.count() - tally.duration,
          .duration = tally.duration,
          .is_cut_short = tally.is_cut_short,
          .requests = tally.successes + tally.errors,
          .errors = tally.errors,
          .commonest_error = tally.errors > 0 ? commonest->first : "",
          .p50 = latency_at(tally.latencies, 0.5),
          .p99 = latency_at(tally.latencies, 0.99)};
}

class Runner {
 public:
  Runner(Plan plan, const Progress& progress) : m_plan(std::move(plan)), m_progress(progress) {}

  Result<Outcome> run(Sampler* sampler) {
    std::vector<std::size_t> all(m_test.targets.size());
    std::iota(all.begin(), all.end(), 0);
    // What a neighbour takes for its first request must not be charged to the target that runs first.
    auto done = all.size() > 1 ? greet().and_then([&] { return watch(sampler); })
                               : watch(sampler).and_then([&] { return greet(); });
    for (const auto target : all) done = done.and_then([&] { return climb({target}); });
    if (all.size() > 1) done = done.and_then([&] { return climb(all); });
    if (!done) return fail(done.error());
    if (m_test.steps.empty()) return fail("the test was stopped before its first step had a result");
    if (m_budget.is_spent) m_test.end = End::Limit;
    if (Interruption::has_come()) m_test.end = End::Interrupted;
    auto remarks = m_watch ? m_watch->fill(m_test) : std::vector<std::string>();
    return Outcome{std::move(m_test), std::move(remarks)};
  }

 private:
  Result<> watch(Sampler* sampler) {
    if (sampler == nullptr) return {};
    auto idle = sampler->read();
    if (!idle) return fail(idle.error());
    if (idle->empty()) return fail(sampler->name() + " shows no card");
    // A command's peak may come at any time, whereas steady load shows it again later.
    if (m_plan.command.empty()) m_blind_seconds = sampler->staleness();
    m_watch.emplace(*sampler, std::move(*idle));
    return {};
  }

  /// A wrong URL, body or key is then an error, and is not taken for a server that broke.
  Result<> greet() {
    if (m_plan.endpoints.empty()) return {};
    auto opened = HttpLoad::open(m_plan, m_budget);
    if (!opened) return fail(opened.error());
    auto& http = m_http.emplace(std::move(*opened));
    for (auto& endpoint : m_plan.endpoints) {
      if (endpoint.awaits_metadata) {
        const auto made = http.ask(endpoint.metadata(), 1)
                              .and_then([&](const std::string& text) { return endpoint.take_metadata(text); })
                              .and_then([&] { return m_plan.check_body(endpoint); });
        if (!made) return fail(fmt::format("{}: {}", endpoint.metadata().name(), made.error().message));
      }
      if (const auto answer = http.ask(endpoint, m_plan.levels.front().batch); !answer)
        return fail(fmt::format("{}: the first request failed: {}", endpoint.name(), answer.error().message));
    }
    return {};
  }

  bool must_stop() {
    m_budget.is_spent = m_budget.is_spent || steady_seconds() >= m_budget.deadline;
    return m_budget.is_spent || Interruption::has_come();
  }

  bool is_past_a_break(const std::vector<std::size_t>& targets, const Level& level) const {
    return std::ranges::any_of(m_test.steps, [&](const usage::LoadStep& step) {
      return step.is_fatal || (usage::broke(m_test, step) && std::ranges::count(targets, step.target) > 0 &&
                               level.is_at_least({step.concurrency, step.batch, step.rate}));
    });
  }

  Result<> climb(const std::vector<std::size_t>& targets) {
    for (const auto& level : m_plan.levels) {
      if (is_past_a_break(targets, level) || must_stop()) continue;
      if (m_watch) m_watch->begin_period(m_blind_seconds);
      auto tallies = apply(targets, level);
      if (!tallies) return fail(tallies.error());
      record(targets, level, *tallies);
    }
    return {};
  }

  Result<std::vector<Tally>> apply(const std::vector<std::size_t>& targets, const Level& level) {
    if (!m_http)
      return run_load_command(m_plan, level, m_budget).map([](const Tally& each) { return std::vector{each}; });
    std::vector<const Endpoint*> endpoints;
    endpoints.reserve(targets.size());
    for (const auto target : targets) endpoints.push_back(&m_plan.endpoints[target]);
    if (m_plan.warm_up > 0) {
      auto warm_up = m_http->run(endpoints, level, m_plan.warm_up);
      const auto is_broken = [&](const Tally& each) { return each.error_share() > m_test.max_error_share; };
      if (std::ranges::any_of(warm_up, is_broken) || warm_up.front().is_cut_short) {
        for (auto& each : warm_up) each.is_cut_short = true;
        return warm_up;
      }
    }
    return m_http->run(endpoints, level, m_plan.duration);
  }

  void record(const std::vector<std::size_t>& targets, const Level& level, std::vector<Tally>& tallies) {
    const auto first = m_test.steps.size();
    if (m_http && std::ranges::all_of(tallies, [](const Tally& each) { return each.successes + each.errors == 0; }))
      return;
    if (m_watch) m_watch->end_period(first, first + targets.size());
    for (std::size_t index = 0; index < targets.size(); ++index) {
      auto& step = m_test.steps.emplace_back(step_of(level, tallies[index]));
      step.target = targets[index];
      step.is_together = targets.size() > 1;
    }
    for (std::size_t index = 0; index < targets.size(); ++index) {
      auto& step = m_test.steps[first + index];
      const auto* const endpoint = m_http ? &m_plan.endpoints[step.target] : nullptr;
      if (usage::broke(m_test, step)) {
        m_test.end = End::Errors;
        step.is_fatal = m_http && is_down(*m_http, m_plan.endpoints[step.target]);
      }
      m_progress(m_test, step, endpoint != nullptr ? complaint_of(*endpoint, tallies[index]) : "");
    }
  }

  bool is_down(HttpLoad& http, const Endpoint& endpoint) {
    for (int tries = 0; tries < k_tries_after_break; ++tries) {
      pause_for(0.5 * tries);
      if (http.ask(endpoint, m_plan.levels.front().batch) || must_stop()) return false;
    }
    return true;
  }

  Plan m_plan;
  const Progress& m_progress;
  usage::LoadTest m_test = m_plan.blank;
  Budget m_budget{steady_seconds() + m_plan.max_duration, m_plan.max_requests};
  double m_blind_seconds = 0;
  std::optional<HttpLoad> m_http;
  std::optional<CardWatch> m_watch;
};

}  // namespace

Result<Outcome> run_load_test(Plan plan, Sampler* sampler, const Progress& progress) {
  return Runner(std::move(plan), progress).run(sampler);
}

}  // namespace podfit::loadtest
