#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

const Rule k_load_test_broke{
    "load-test-broke", Severity::Error, "the server fails under a step of a load test",
    "More requests failed or timed out than `--max-errors` allows, or the wrapped command failed. It is only a "
    "warning if a lighter step held and the test has neither `--declared` nor `--max-p99`.",
    "Limit the server's concurrency or batch size to a step that held, or give it more of the card."};

const Rule k_load_test_over_declaration{
    "load-test-over-declaration", Severity::Error, "GPU memory under load is above the declaration",
    "The scheduler fills a shared card by what its tenants declare. One that takes more under load leaves its "
    "neighbours without memory.",
    "Declare what the test recommends, or limit the load to a step that stayed within the declaration."};

const Rule k_load_test_slow{"load-test-slow", Severity::Error, "the 99th percentile of latency is above `--max-p99`",
                            "One request in a hundred, or more, took longer than the limit at this load.",
                            "Keep each replica at the safe concurrency, and add replicas for the rest."};

const Rule k_load_test_throttled{
    "load-test-throttled", Severity::Note, "heat or power slowed the card during a load test",
    "The card lowered its clocks in a tenth of a step's readings or more, so another machine may give other latencies.",
    "Check the card's cooling and power limit, and test on the kind of machine that production has."};

const Rule k_load_test_incomplete{
    "load-test-incomplete", Severity::Error, "a load test did not measure all that it was asked to",
    "It was interrupted, reached a limit, or has no trustworthy reading of memory. A gate that rests on the missing "
    "part does not pass, and the exit status is 2. Otherwise it is a warning, unless the test was interrupted.",
    "Raise `--max-duration` or `--max-requests`, lengthen `--duration`, or name the server's card with `--card`."};

}  // namespace

std::span<const Rule* const> load_test_rules() {
  static const Rule* const k_table[] = {&k_load_test_broke, &k_load_test_over_declaration, &k_load_test_slow,
                                        &k_load_test_throttled, &k_load_test_incomplete};
  return k_table;
}

}  // namespace podfit::rules
