#include "document/edit.hpp"

namespace podfit {
namespace {

using Steps = std::span<const Path::value_type>;

const Value& child(const Value& parent, const Path::value_type& step) {
  const auto* key = std::get_if<std::string>(&step);
  return key != nullptr ? parent[*key] : parent.at(std::get<std::size_t>(step));
}

Value renamed(const Value& parent, const std::string& key, std::string_view new_key) {
  if (parent[key].is_missing() || key == new_key) return parent;
  std::vector<Member> members;
  for (const auto& member : parent.members()) {
    if (member.key != new_key) members.push_back({member.key == key ? std::string(new_key) : member.key, member.value});
  }
  return parent.with_members(std::move(members));
}

Value edited(const Value& node, Steps steps, const Edit& edit) {
  if (steps.empty()) {
    if (edit.kind == Edit::Kind::Append) return node.appended(edit.value);
    return edit.kind == Edit::Kind::Set ? edit.value : Value();
  }
  const auto& old = child(node, steps.front());
  if (old.is_missing() && (edit.kind == Edit::Kind::Remove || edit.kind == Edit::Kind::Rename)) return node;
  const auto* key = std::get_if<std::string>(&steps.front());
  if (edit.kind == Edit::Kind::Rename && steps.size() == 1)
    return key != nullptr ? renamed(node, *key, edit.value.text()) : node;
  auto changed = edited(old, steps.subspan(1), edit);
  if (key != nullptr) return node.with(*key, std::move(changed));
  if (old.is_missing()) return node;

  std::vector<Value> items(node.items().begin(), node.items().end());
  items[std::get<std::size_t>(steps.front())] = std::move(changed);
  std::erase_if(items, [](const Value& item) { return item.is_missing(); });
  return node.with_items(std::move(items));
}

}  // namespace

std::string to_string(const Path& path) {
  std::string text;
  for (const auto& step : path) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      text.append(text.empty() ? "" : ".").append(*key);
    } else {
      text += '[' + std::to_string(std::get<std::size_t>(step)) + ']';
    }
  }
  return text;
}

Path operator/(Path path, const Path& more) {
  path.insert(path.end(), more.begin(), more.end());
  return path;
}

const Value& value_at(const Value& root, const Path& path) {
  const auto* found = &root;
  for (const auto& step : path) found = &child(*found, step);
  return *found;
}

Value apply_edits(Value root, std::span<const Edit> edits) {
  for (const auto& edit : edits) root = edited(root, edit.path, edit);
  return root;
}

}  // namespace podfit
