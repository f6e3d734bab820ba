#include "base/text.hpp"
#include "document/limits.hpp"
#include "source/settings_file.hpp"
#include "source/usage/formats.hpp"
#include "usage/load_test.hpp"

namespace podfit {

bool is_load_test_file(std::string_view text) {
  return trim(text).starts_with('{') && text.find(quote(usage::LoadTest::k_kind)) != k_nowhere;
}

Result<UsageReading> read_load_test_file(const std::string& name, std::string_view text) {
  if (text.size() > k_most_bytes) return fail(name + ": " + past_size_limit("this load test"));
  const auto written = parse_settings_file(std::make_shared<const SourceFile>(name, std::string(text)));
  if (!written) return fail(written.error());
  auto test = usage::LoadTest::decode(*written);
  if (!test) return fail(test.error());
  UsageReading reading;
  reading.observations.load_tests.push_back({name, std::make_shared<const usage::LoadTest>(std::move(*test))});
  return reading;
}

}  // namespace podfit
