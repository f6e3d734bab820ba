#include "model/tolerations.hpp"

#include <algorithm>

namespace podfit {
namespace {

bool same_taints(const Value& a, const Value& b) {
  const auto fields = {"key", "operator", "value", "effect"};
  return std::ranges::all_of(fields, [&](const char* field) { return a[field].text() == b[field].text(); });
}

bool same(const Value& a, const Value& b) {
  return same_taints(a, b) && a["tolerationSeconds"].text() == b["tolerationSeconds"].text();
}

}  // namespace

Value exists_toleration(std::string_view key, std::string_view effect) {
  return Value::object(
      {{"key", Value::string(key)}, {"operator", Value::string("Exists")}, {"effect", Value::string(effect)}});
}

Value with_toleration(const Value& tolerations, const Value& added) {
  std::vector<Value> all(tolerations.items().begin(), tolerations.items().end());
  bool found = false;
  for (auto& each : all) {
    if (!same_taints(each, added)) continue;
    if (!same(each, added)) each = added;
    found = true;
  }
  if (!found) all.push_back(added);
  return tolerations.with_items(std::move(all));
}

bool covers(const Value& wide, const Value& narrow) {
  if (same(wide, narrow)) return true;
  const bool any_value = wide["operator"].text() == "Exists";
  if (wide["key"].text() != narrow["key"].text() && !(wide["key"].empty() && any_value)) return false;
  if (wide["effect"].text() != narrow["effect"].text() && !wide["effect"].empty()) return false;
  if (wide["effect"].text() == "NoExecute" &&
      narrow["tolerationSeconds"].integer_or(INT64_MAX) > wide["tolerationSeconds"].integer_or(INT64_MAX)) {
    return false;
  }
  return any_value || (narrow["operator"].text() == "Equal" && narrow["value"].text() == wide["value"].text());
}

Value merge_tolerations(const Value& tolerations, const std::vector<Value>& more) {
  std::vector<Value> all(tolerations.items().begin(), tolerations.items().end());
  all.insert(all.end(), more.begin(), more.end());
  std::vector<Value> kept;
  for (auto each = all.begin(); each != all.end(); ++each) {
    const auto covers_it = [&](const Value& other) { return covers(other, *each); };
    const auto is_wider = [&](const Value& other) { return covers_it(other) && !same(other, *each); };
    if (std::ranges::none_of(kept, covers_it) && std::none_of(each + 1, all.end(), is_wider)) kept.push_back(*each);
  }
  return tolerations.with_items(std::move(kept));
}

}  // namespace podfit
