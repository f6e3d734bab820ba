#include "source/proofreader.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/text.hpp"
#include "model/slips.hpp"
#include "source/manifests.hpp"

namespace podfit {
namespace {

/// Nobody writes more of one kind by hand, and a generator repeats itself.
constexpr std::size_t k_most_proofread = 200;
constexpr std::uintmax_t k_most_reread_bytes = std::uintmax_t{1} << 20;

/// An API server has checked an object that has a uid, and may know more fields than podfit. But a Node of a dump may
/// have been edited, and no version has these at the top.
Value unchecked_part(const StreamedObject& object) {
  static const auto k_strays =
      Projection::parse("apiVersion kind labels annotations taints unschedulable allocatable capacity");
  if (object.text_at({"metadata", "uid"}).empty()) return object.project({});
  return object.kind() == "Node" ? object.project(k_strays) : Value();
}

}  // namespace

Result<> Proofreader::check(const StreamedObject& object, std::vector<Finding>& findings) {
  auto count = m_counts.find(object.kind());
  if (count == m_counts.end()) count = m_counts.emplace(object.kind(), 0).first;
  if (++count->second > k_most_proofread) return {};
  for (const auto& slip : find_slips(unchecked_part(object))) {
    const bool is_sure = !slip.hint.empty();
    if (!is_sure && !m_said.insert(count->first + slip.text).second) continue;
    const auto message = fmt::format("{}: {} {}: {}", is_sure ? place_of(object, slip.text) : object.where(),
                                     object.kind(), quote(object.text_at({"metadata", "name"})), slip.text);
    if (is_sure) return fail(message + "; " + slip.hint);
    findings.push_back({.rule = "unknown-snapshot-field",
                        .severity = Severity::Warning,
                        .message = message + ", which podfit does not read"});
  }
  return {};
}

std::string Proofreader::place_of(const StreamedObject& object, const std::string& slip) const {
  // What is not a regular file has the largest size.
  std::error_code ignored;
  if (m_path == "-" || std::filesystem::file_size(m_path, ignored) > k_most_reread_bytes) return object.where();
  const auto reread = read_manifests({&m_path, 1});
  for (const auto& each : reread ? std::span<const Value>(reread->objects) : std::span<const Value>()) {
    if (each["kind"].text() != object.kind() || each["metadata"]["name"].text() != object.text_at({"metadata", "name"}))
      continue;
    for (const auto& found : find_slips(each)) {
      if (found.text == slip && found.at.span()) return to_string(found.at.span());
    }
  }
  return object.where();
}

}  // namespace podfit
