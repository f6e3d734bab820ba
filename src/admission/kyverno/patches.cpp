#include "admission/kyverno/patches.hpp"

#include <algorithm>
#include <functional>

#include "admission/kyverno/anchors.hpp"
#include "base/text.hpp"
#include "document/building.hpp"
#include "document/yaml.hpp"
#include "model/kinds.hpp"
#include "model/patches.hpp"

namespace podfit::kyverno {
namespace {

Value stamped(const Value& value, const std::string& actor, const std::function<Span(Span)>& place) {
  const auto copy = with_children(value, [&](const Value& child) {
                      return stamped(child, actor, place);
                    }).with_span(place(value.span()));
  return copy.with_origin({Origin::Kind::Admission, actor, {}, copy});
}

/// A merge sets one key at a time, and looks for each item's twin.
void pay_for_merge(const Value& patch, Budget& budget) {
  const auto width = patch.members().size() + patch.items().size();
  budget.spend(width * width);
  for (const auto& item : patch.items()) pay_for_merge(item, budget);
  for (const auto& member : patch.members()) pay_for_merge(member.value, budget);
}

/// `after`, with the nodes of `before` wherever a patch has only repeated them.
Value keeping_unchanged(const Value& before, const Value& after, Budget& budget) {
  if (before.same_node(after) || before == after) return before;
  if (before.type() != after.type() || (!after.is_array() && !after.is_object())) return after;
  budget.spend(before.items().size() * after.items().size());
  std::vector<Member> members;
  for (const auto& [key, value] : after.members())
    members.push_back({key, keeping_unchanged(before[key], value, budget)});
  if (after.is_object()) return after.with_members(std::move(members));
  std::vector<Value> items;
  for (const auto& item : after.items()) {
    auto twin = std::ranges::find(before.items(), item);
    if (twin == before.items().end() && item["name"])
      twin = std::ranges::find(before.items(), item["name"], [](const Value& each) { return each["name"]; });
    items.push_back(twin != before.items().end() ? keeping_unchanged(*twin, item, budget) : item);
  }
  return before.with_items(std::move(items));
}

/// The policy's line for a place in a literal block; else the whole string.
Span line_in_policy(Span inner, Span block) {
  if (!inner || !block) return block;
  const auto& file = *block.file;
  const auto first = file.position(block.begin).line;
  const auto line = first + inner.file->position(inner.begin).line;
  if (file.line(first).find(": |") == k_nowhere || line > file.position(block.end).line) return block;
  const auto text = trim(file.line(line));
  if (text.empty()) return block;
  const auto begin = static_cast<std::uint32_t>(text.data() - file.text().data());
  return {&file, begin, begin + static_cast<std::uint32_t>(text.size())};
}

/// Whether each step of the pointer is there. For `add`, the last may be new.
bool reaches(const Value& object, std::string_view pointer, bool adds) {
  const auto tokens = split(pointer, '/');
  const auto path = pointer_path(object, pointer);
  auto value = object;
  for (std::size_t index = 0; index < path.size(); ++index) {
    const bool may_be_new = adds && index + 1 == path.size();
    if (value.is_array()) {
      const auto size = std::ssize(value.items()) + (may_be_new ? 1 : 0);
      const auto place = may_be_new && tokens[index + 1] == "-" ? 0 : parse_integer(tokens[index + 1]).value_or(size);
      if (place >= size || place < -size) return false;
    }
    if (may_be_new) return value.is_array() || value.is_object();
    value = value_at(value, {path[index]});
    if (value.is_missing()) return false;
  }
  return true;
}

Value one_operation(const Value& object, const Value& operation) {
  return json_patched(object, Value::array({operation}));
}

/// An `add` makes what is missing above it: a list if an index comes next, and else a mapping.
Value with_parents(Value object, const Value& operation) {
  const auto pointer = operation["path"].text();
  for (auto end = pointer.find('/', 1); end != k_nowhere; end = pointer.find('/', end + 1)) {
    const auto parent = pointer.substr(0, end);
    if (value_at(object, pointer_path(object, parent))) continue;
    if (!reaches(object, parent, true)) break;
    const auto next = pointer.substr(end + 1, pointer.find('/', end + 1) - end - 1);
    const auto& like = operation["value"];
    const auto holder = next == "-" || parse_integer(next) ? like.with_items({}) : like.with_members({});
    object = one_operation(object, operation.with("path", Value::string(parent)).with("value", holder));
  }
  return object;
}

Value after_operation(Value object, Value operation) {
  const auto op = operation["op"].str();
  const auto pointer = operation["path"].str();
  if (!pointer.starts_with('/') || std::ranges::count(pointer, '/') > 50)
    throw RuleError("a JSON patch has a bad path");
  const bool takes_value = op == "add" || op == "replace" || op == "test";
  const bool takes_from = op == "move" || op == "copy";
  if (takes_value ? operation["value"].is_missing()
                  : (takes_from ? !operation["from"].text().starts_with('/') : op != "remove"))
    throw RuleError("a JSON patch is malformed");
  if (op == "test") {
    if (readable(value_at(object, pointer_path(object, pointer))) == readable(operation["value"])) return object;
    throw RuleError("the test of a JSON patch does not hold");
  }
  if (op == "add") object = with_parents(object, operation);
  if (!reaches(object, pointer, op == "add" || takes_from) ||
      (takes_from && !reaches(object, operation["from"].text(), false))) {
    if (op == "remove") return object;
    throw RuleError("a JSON patch names a path that is not there");
  }
  // To add at -1 is to append.
  const auto last = pointer.rfind('/');
  if (const auto index = parse_integer(pointer.substr(last + 1)).value_or(0);
      index < 0 && (op == "add" || takes_from)) {
    if (value_at(object, pointer_path(object, pointer.substr(0, last))).is_array())
      operation = operation.with(
          "path", Value::string(pointer.substr(0, last + 1) + (index == -1 ? "-" : std::to_string(index + 1))));
  }
  return one_operation(object, operation);
}

}  // namespace

Value apply_overlay(const Value& object, const Value& overlay, const std::string& actor, Budget& budget) {
  pay_for_merge(budget.weigh(overlay), budget);
  const auto patch = resolve_anchors(overlay, object, budget);
  if (!patch) return object;
  const bool has_schema = find_builtin_kind(api_group(object["apiVersion"].text()), object["kind"].text()) != nullptr;
  const auto patched = merge_patched(object, stamped(patch, actor, std::identity()), has_schema);
  return keeping_unchanged(object, budget.weigh(patched), budget);
}

Value apply_json_patch(const Value& object, const Value& text, const std::string& actor, Budget& budget) {
  const SourceFile file("patchesJson6902", readable(text).str());
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(file, dropped);
  if (!documents || documents->size() != 1 || !documents->front().is_array())
    throw RuleError("its patchesJson6902 is not a list of operations");
  const auto operations =
      stamped(budget.weigh(documents->front()), actor, [&](Span inner) { return line_in_policy(inner, text.span()); });
  auto patched = object;
  for (const auto& operation : operations.items()) patched = budget.weigh(after_operation(patched, operation));
  return keeping_unchanged(object, patched, budget);
}

}  // namespace podfit::kyverno
