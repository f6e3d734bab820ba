#include "admission/kyverno/limits.hpp"

#include "document/limits.hpp"
#include "model/withheld.hpp"

namespace podfit::kyverno {
namespace {

/// No UTF-8 text starts so.
constexpr std::string_view k_unknown_mark = "\xff";

}  // namespace

void Budget::spend(std::size_t steps) {
  if (steps > m_left) throw Unmodelled("is too large to evaluate");
  m_left -= steps;
}

Value Budget::weigh(const Value& value, std::size_t depth) {
  if (depth > k_most_depth) throw Unmodelled("is nested too deeply to evaluate");
  spend(1 + (known(value).text().size() / 8));
  for (const auto& item : value.items()) weigh(item, depth + 1);
  for (const auto& member : value.members()) {
    spend(member.key.size() / 8);
    weigh(member.value, depth + 1);
  }
  return value;
}

Value unknown(std::string_view reason) { return Value::string(std::string(k_unknown_mark).append(reason)); }

Value known(const Value& value) {
  if (value.text().starts_with(k_unknown_mark)) throw Unmodelled(value.str().substr(k_unknown_mark.size()));
  return value;
}

Value readable(const Value& value) {
  if (holds_digest(known(value).text())) throw Unmodelled("reads a value that the snapshot withholds");
  for (const auto& item : value.items()) readable(item);
  for (const auto& member : value.members()) readable(member.value);
  return value;
}

}  // namespace podfit::kyverno
