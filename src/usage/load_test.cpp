#include "usage/load_test.hpp"

#include <fmt/core.h>

#include <charconv>

#include "document/building.hpp"
#include "document/settings_reader.hpp"

namespace podfit::usage {
namespace {

constexpr std::int64_t k_load_test_version = 1;
constexpr std::string_view k_load_ends[] = {"finished", "errors", "limit", "interrupted"};
/// Far above any card or count, and low enough that no sum overflows.
constexpr std::int64_t k_largest_load_figure = std::int64_t{1} << 50;

Value stored(const LoadTarget& target) {
  return Value::object({{"name", Value::string(target.name)},
                        {"command", Value::boolean(target.is_command)},
                        {"namespace", text_or_null(target.namespace_name)},
                        {"workload", text_or_null(target.workload)},
                        {"declaredBytes", integer_or_null(target.declared)}});
}

Value stored(const LoadStep& step) {
  return Value::object({{"target", Value::integer(static_cast<std::int64_t>(step.target))},
                        {"together", Value::boolean(step.is_together)},
                        {"concurrency", Value::integer(step.concurrency)},
                        {"batch", Value::integer(step.batch)},
                        {"rate", real_or_null(step.rate)},
                        {"start", real_or_null(step.start)},
                        {"durationSeconds", real_or_null(step.duration)},
                        {"cutShort", Value::boolean(step.is_cut_short)},
                        {"requests", Value::integer(step.requests)},
                        {"errors", Value::integer(step.errors)},
                        {"commonestError", text_or_null(step.commonest_error)},
                        {"fatal", Value::boolean(step.is_fatal)},
                        {"p50Seconds", real_or_null(step.p50)},
                        {"p99Seconds", real_or_null(step.p99)},
                        {"peakBytes", integer_or_null(step.peak_memory)},
                        {"memoryStale", Value::boolean(step.is_memory_stale)},
                        {"utilization", real_or_null(step.utilization)},
                        {"shareThrottled", real_or_null(step.share_throttled)}});
}

class LoadTestReader : public SettingsReader {
 public:
  void mapping(const Value& object, std::initializer_list<std::string_view> required,
               std::initializer_list<std::string_view> optional) {
    std::vector<std::string_view> known(required);
    known.insert(known.end(), optional);
    fields(object, known);
    for (const auto key : required) {
      if (!object[key]) refuse(object, fmt::format("{} is missing", key));
    }
  }

  std::optional<std::int64_t> whole(const Value& value, std::int64_t least = 0,
                                    std::int64_t most = k_largest_load_figure) {
    if (!value) return {};
    const auto number = value.type() == Value::Type::Integer ? value.integer_or(-1) : -1;
    if (number >= least && number <= most) return number;
    refuse(value, fmt::format("expected a whole number from {} to {}", least, most));
    return {};
  }

  std::optional<double> real(const Value& value, double most = 1e12) {
    if (!value) return {};
    double number = -1;
    if (value.is_number()) std::from_chars(value.text().data(), value.text().data() + value.text().size(), number);
    if (number >= 0 && number <= most) return number;
    refuse(value, fmt::format("expected a number from 0 to {:g}", most));
    return {};
  }

  bool flag(const Value& value) {
    if (value && value.type() != Value::Type::Boolean) refuse(value, "expected true or false");
    return value.is_true();
  }

  std::string words(const Value& value) { return std::string(text(value)); }

  LoadTarget target(const Value& written) {
    mapping(written, {"name"}, {"command", "namespace", "workload", "declaredBytes"});
    return {words(written["name"]), words(written["namespace"]), words(written["workload"]),
            whole(written["declaredBytes"], 1), flag(written["command"])};
  }

  LoadStep step(const Value& written, std::int64_t targets) {
    mapping(written, {"target", "concurrency", "start", "durationSeconds", "requests", "errors"},
            {"together", "batch", "rate", "cutShort", "commonestError", "fatal", "p50Seconds", "p99Seconds",
             "peakBytes", "memoryStale", "utilization", "shareThrottled"});
    const auto requests = whole(written["requests"]).value_or(0);
    return {.target = static_cast<std::size_t>(whole(written["target"], 0, targets - 1).value_or(0)),
            .is_together = flag(written["together"]),
            .concurrency = whole(written["concurrency"], 1).value_or(1),
            .batch = whole(written["batch"], 1).value_or(1),
            .rate = real(written["rate"]),
            .start = real(written["start"]).value_or(0),
            .duration = real(written["durationSeconds"]).value_or(0),
            .is_cut_short = flag(written["cutShort"]),
            .requests = requests,
            .errors = whole(written["errors"], 0, requests).value_or(0),
            .commonest_error = words(written["commonestError"]),
            .p50 = real(written["p50Seconds"]),
            .p99 = real(written["p99Seconds"]),
            .peak_memory = whole(written["peakBytes"]),
            .utilization = real(written["utilization"], 1),
            .share_throttled = real(written["shareThrottled"], 1),
            .is_memory_stale = flag(written["memoryStale"]),
            .is_fatal = flag(written["fatal"])};
  }
};

}  // namespace

Value LoadTest::encode() const {
  const auto all = [](const auto& list) {
    std::vector<Value> values;
    values.reserve(list.size());
    for (const auto& each : list) values.push_back(stored(each));
    return Value::array(std::move(values));
  };
  return Value::object({{"kind", Value::string(k_kind)},
                        {"version", Value::integer(k_load_test_version)},
                        {"end", Value::string(k_load_ends[static_cast<int>(end)])},
                        {"maxP99Seconds", real_or_null(max_p99)},
                        {"maxErrorShare", real_or_null(max_error_share)},
                        {"memorySource", text_or_null(memory_source)},
                        {"card", text_or_null(card)},
                        {"product", text_or_null(product)},
                        {"cardBytes", integer_or_null(card_memory)},
                        {"idleBytes", integer_or_null(idle_memory)},
                        {"targets", all(targets)},
                        {"steps", all(steps)}});
}

Result<LoadTest> LoadTest::decode(const Value& written) {
  LoadTestReader reader;
  if (written["kind"].text() != k_kind)
    reader.refuse(written["kind"] ? written["kind"] : written, fmt::format("expected kind: {}", k_kind));
  reader.version(written, k_load_test_version);
  reader.mapping(written, {"kind", "version", "end", "targets", "steps"},
                 {"maxP99Seconds", "maxErrorShare", "memorySource", "card", "product", "cardBytes", "idleBytes"});
  LoadTest test;
  test.end = static_cast<End>(reader.choice(written["end"], k_load_ends));
  test.max_p99 = reader.real(written["maxP99Seconds"]);
  test.max_error_share = reader.real(written["maxErrorShare"], 1).value_or(test.max_error_share);
  test.memory_source = reader.words(written["memorySource"]);
  test.card = reader.words(written["card"]);
  test.product = reader.words(written["product"]);
  test.card_memory = reader.whole(written["cardBytes"], 1);
  test.idle_memory = reader.whole(written["idleBytes"]);
  for (const auto& each : reader.list(written["targets"])) test.targets.push_back(reader.target(each));
  if (test.targets.empty()) reader.refuse(written["targets"], "expected at least one target");
  for (const auto& each : reader.list(written["steps"]))
    test.steps.push_back(reader.step(each, std::ssize(test.targets)));
  return reader.result(std::move(test));
}

}  // namespace podfit::usage
