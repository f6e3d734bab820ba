#include "remedy/commands.hpp"

#include <fmt/core.h>

#include "base/shell.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

Value json_pointer(const Path& path) {
  std::string pointer;
  for (const auto& step : path) {
    const auto* key = std::get_if<std::string>(&step);
    pointer += '/';
    for (const char c : key != nullptr ? *key : std::to_string(std::get<std::size_t>(step))) {
      pointer += c == '/' ? "~1" : (c == '~' ? "~0" : std::string(1, c));
    }
  }
  return Value::string(pointer);
}

/// Missing for an edit that does nothing.
Value operation_for(const Edit& edit, const Value& before, const Value& after) {
  const auto operation = [](std::string_view name, const Path& path) {
    return Value::object({{"op", Value::string(name)}, {"path", json_pointer(path)}});
  };
  auto path = edit.path;
  const bool exists = !value_at(before, path).is_missing();
  if (edit.kind == Edit::Kind::Remove) return exists ? operation("remove", path) : Value();
  if (edit.kind == Edit::Kind::Rename) {
    path.back() = edit.value.str();
    return exists ? operation("move", path).with("from", json_pointer(edit.path)) : Value();
  }
  if (edit.kind == Edit::Kind::Append && exists) return operation("add", path / Path{"-"}).with("value", edit.value);
  // A patch makes no missing parents, and at an index `add` would insert.
  while (path.size() > 1 && !value_at(before, Path(path.begin(), path.end() - 1))) path.pop_back();
  return operation(std::holds_alternative<std::size_t>(path.back()) && exists ? "replace" : "add", path)
      .with("value", value_at(after, path));
}

}  // namespace

std::string kubectl_command(std::string_view verb, const ObjectName& name) {
  // Knative's kind has the name of a built-in one.
  const auto group = api_group(name.api_version);
  const auto kind = name.kind == "Service" && !group.empty() ? fmt::format("service.{}", group) : lowercase(name.kind);
  return fmt::format("kubectl {} {}{}", verb,
                     name.namespace_name.empty() ? "" : "-n " + shell_word(name.namespace_name) + ' ',
                     shell_word(kind + '/' + name.name));
}

std::string patch_command(const Value& object, std::span<const Edit> edits) {
  std::vector<Value> operations;
  auto current = object;
  for (const auto& edit : edits) {
    auto next = apply_edits(current, {&edit, 1});
    if (auto operation = operation_for(edit, current, next)) operations.push_back(std::move(operation));
    current = std::move(next);
  }
  return kubectl_command("patch", name_of(object)) + " --type=json -p " +
         shell_word(to_json(Value::array(std::move(operations))));
}

std::string delete_command(std::span<const PodId> pods, const Cluster& cluster) {
  auto command = "kubectl delete -n " + shell_word(cluster.shape_of(pods.front()).namespace_name.text());
  for (const auto pod : pods) command += ' ' + shell_word("pod/" + cluster.pod(pod).name);
  return command;
}

}  // namespace podfit
