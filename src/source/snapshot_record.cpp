#include "source/snapshot_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/json.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_api_version = "podfit/v1";
constexpr std::int64_t k_version = 1;

bool is_list_of_names(const Value& list) {
  return list.is_array() && std::ranges::all_of(list.items(), &Value::is_string);
}

Coverage::Names decode_names(const Value& list) {
  Coverage::Names names;
  for (const auto& name : list.items()) names.insert(name.str());
  return names;
}

}  // namespace

bool SnapshotRecord::has_type(std::string_view api_version, std::string_view kind) {
  return kind == "Snapshot" && api_version.starts_with("podfit/");
}

Result<SnapshotRecord> SnapshotRecord::decode(const Value& object) {
  const auto version = object["version"].integer_or(0);
  if (object["apiVersion"].text() != k_api_version || version > k_version) {
    return fail(fmt::format("this snapshot has format {}, and this podfit reads only version {}; upgrade podfit",
                            version > k_version ? fmt::format("version {}", version) : to_json(object["apiVersion"]),
                            k_version));
  }
  const auto taken_at = parse_time(object["takenAt"].text());
  const auto& forbidden = object["forbidden"];
  const std::pair<std::string_view, bool> checks[] = {
      {"version", version > 0},
      {"takenAt", taken_at.has_value()},
      {"serverVersion", object["serverVersion"].is_string()},
      {"salt", object["salt"].is_string() && !object["salt"].empty()},
      {"covered", is_list_of_names(object["covered"])},
      {"forbidden",
       forbidden.is_object() && std::ranges::all_of(forbidden.members(), is_list_of_names, &Member::value)},
  };
  for (const auto& [field, is_valid] : checks) {
    if (!is_valid) return fail(fmt::format("this Snapshot record has no valid `{}`; take the snapshot again", field));
  }
  SnapshotRecord record{{object["context"].str(), object["serverVersion"].str(), taken_at, true, {}},
                        object["salt"].str(),
                        decode_names(object["covered"])};
  for (const auto& [kind, namespaces] : forbidden.members()) record.coverage.forbidden[kind] = decode_names(namespaces);
  return record;
}

Value SnapshotRecord::encode() const {
  std::vector<Member> forbidden;
  forbidden.reserve(coverage.forbidden.size());
  for (const auto& [kind, namespaces] : coverage.forbidden) forbidden.push_back({kind, array_of_texts(namespaces)});
  return Value::object({{"apiVersion", Value::string(k_api_version)},
                        {"kind", Value::string("Snapshot")},
                        {"version", Value::integer(k_version)},
                        {"takenAt", Value::string(format_time(coverage.taken_at.value_or(0)))},
                        {"serverVersion", Value::string(coverage.server_version)},
                        {"context", Value::string(coverage.context)},
                        {"salt", Value::string(salt)},
                        {"covered", array_of_texts(covered)},
                        {"forbidden", Value::object(std::move(forbidden))}});
}

std::string format_time(std::int64_t seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  ::gmtime_r(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::int64_t seconds_now() { return std::time(nullptr); }

}  // namespace podfit
