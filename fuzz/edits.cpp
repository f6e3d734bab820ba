#include <fmt/core.h>

#include "document/json.hpp"
#include "document/splice.hpp"
#include "document/yaml.hpp"
#include "target.hpp"

namespace podfit::fuzz {
namespace {

constexpr std::string_view k_new_texts[] = {"500m", "2", "no", "", "a: b", "it's", "p, q", "x\ny\n", "é", "<<", "---"};

/// To a value of a mapping that is not empty.
Path some_path(const Value& root, Dice& dice) {
  Path path;
  for (const auto* at = &root; path.empty() || dice.below(4) != 0; at = &value_at(root, path)) {
    if (!at->members().empty())
      path.emplace_back(dice.one_of(at->members()).key);
    else if (!at->items().empty())
      path.emplace_back(dice.below(at->items().size()));
    else
      break;
  }
  return path;
}

/// Often taken from the document, which lets the fuzzer choose it.
Value some_value(const Value& root, Dice& dice) {
  switch (dice.below(7)) {
    case 0:
      return value_at(root, some_path(root, dice));
    case 1:
      return parse_json(to_json(value_at(root, some_path(root, dice)))).value();
    case 2:
      return Value::object().with(dice.one_of(k_new_texts), some_value(root, dice));
    case 3:
      return Value::array({some_value(root, dice)});
    case 4:
      return dice.below(2) == 0 ? Value::integer(7) : Value::object();
    default:
      return Value::string(dice.one_of(k_new_texts));
  }
}

Edit some_edit(const Value& root, Dice& dice) {
  using enum Edit::Kind;
  const auto path = some_path(root, dice);
  const auto& old = value_at(root, path);
  const auto kind = dice.below(6);
  if (kind == 0 && (path.size() > 1 || root.members().size() > 1)) return {Remove, path};
  if (kind == 1) return {Rename, path, Value::string(dice.one_of(k_new_texts))};
  if (kind <= 3 && old.is_array()) return {Append, path, some_value(root, dice)};
  if (kind <= 3 && (old.is_object() || !old))
    return {Set, path / Path{std::string(dice.one_of(k_new_texts))}, some_value(root, dice)};
  return {Set, path, some_value(root, dice)};
}

/// With the items of each List in its place, since a lone JSON object becomes a List when it gains a neighbour.
std::vector<Value> flattened(std::span<const Value> documents) {
  std::vector<Value> objects;
  for (const auto& document : documents) {
    const auto inner = document["kind"].text() == "List" ? flattened(document["items"].items()) : std::vector{document};
    objects.insert(objects.end(), inner.begin(), inner.end());
  }
  return objects;
}

/// Plans edits to a document or to the items of a List, and appends what it should then read as.
void plan_edits(Value object, bool is_item, Dice& dice, std::vector<ObjectEdits>& changes, std::vector<Value>& wanted) {
  if (!is_item && !object["items"].items().empty() && dice.below(2) == 0) {
    std::vector<Value> items;
    for (const auto& item : object["items"].items()) plan_edits(item, true, dice, changes, items);
    wanted.push_back(object.with("items", Value::array(std::move(items))));
    return;
  }
  if (object.members().empty() || dice.below(4) == 0) return wanted.push_back(object);
  auto& change = changes.emplace_back(ObjectEdits{object.span()});
  for (auto left = 1 + dice.below(3); left > 0; --left) {
    change.edits.push_back(some_edit(object, dice));
    object = apply_edits(object, std::span(change.edits).last(1));
  }
  wanted.push_back(object);
  if (dice.below(6) == 0)
    wanted.push_back(change.added.emplace_back(Value::object().with("added", some_value(object, dice))));
}

}  // namespace

void fuzz_edits(std::string_view bytes) {
  const SourceFile file("f", decoded(bytes).value_or(""));
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(file, dropped);
  if (!documents) return;
  Dice dice(bytes);
  std::vector<ObjectEdits> changes;
  std::vector<Value> wanted;
  for (const auto& document : *documents) plan_edits(document, false, dice, changes, wanted);

  const auto text = splice(file, changes);
  if (!text) return require_place(text.error(), "f", file.text());
  const SourceFile result("f", *text);
  const auto read = parse_yaml_or_json(result, dropped);
  if (!read || (*read != wanted && (wanted.size() != 2 || flattened(*read) != flattened(wanted))))
    require(false, "the text reads as the edited tree", fmt::format("{} | {}", *text, to_json(Value::array(wanted))));
  require(is_utf8(*text), "an edit cuts no character", *text);
  const auto hunks = splice_hunks(file, changes, 1);
  require(hunks && hunks->empty() == (*text == file.text()), "there are hunks just if the text changes", *text);

  for (auto& change : changes) change = {change.object};
  if (const auto same = splice(file, changes)) require(*same == file.text(), "no edit changes no byte", *same);
}

}  // namespace podfit::fuzz
