#include "document/objects.hpp"

namespace podfit {
namespace {

std::optional<std::string> why_not_text(const Value& object, const std::string& key, const std::string& example) {
  const auto& field = object[key];
  if (field.is_string() && !field.empty()) return std::nullopt;
  const auto advice = "a line such as `" + key + ": " + example + '`';
  if (field && !field.is_string()) return "`" + key + "` must be text, as in " + advice;
  return "this object has no `" + key + "`; it needs " + advice;
}

tl::unexpected<Error> fail_at(const Value& value, const std::string& cause) {
  return fail(to_string(value.span()) + ": " + cause);
}

}  // namespace

std::optional<std::string> why_not_an_object(const Value& value) {
  if (!value.is_object()) {
    const std::string found = value.is_array() ? "a list" : value ? "a single value" : "nothing";
    return "expected an object with `apiVersion` and `kind`, found " + found;
  }
  const auto cause = why_not_text(value, "kind", "Pod");
  return cause ? cause : why_not_text(value, "apiVersion", "v1");
}

std::optional<std::string> why_not_an_item(const Value& value) {
  if (value["items"].is_array()) return "a List cannot hold another List";
  return why_not_an_object(value);
}

std::optional<std::string> why_not_a_list(const Value& value) {
  if (value["items"] && !value["items"].is_array()) return "`items` must be a list";
  return why_not_text(value, "kind", "List");
}

Value typed_by_list(const Value& item, const Value& list) {
  constexpr std::string_view k_suffix = "List";
  if (!item.is_object() || !item["kind"].empty() || !item["apiVersion"].empty()) return item;
  auto kind = list["kind"].text();
  if (kind.ends_with(k_suffix)) kind.remove_suffix(k_suffix.size());
  return item.with("apiVersion", list["apiVersion"]).with("kind", list["kind"].with_scalar(Value::Type::String, kind));
}

Result<> append_objects(const Value& document, std::vector<Value>& objects) {
  if (document["items"].is_missing()) {
    if (const auto cause = why_not_an_object(document)) return fail_at(document, *cause);
    objects.push_back(document);
    return {};
  }
  if (const auto cause = why_not_a_list(document)) return fail_at(document, *cause);
  // Looked up once, since a List may have any number of other members.
  const auto type = Value::object().with("apiVersion", document["apiVersion"]).with("kind", document["kind"]);
  for (const auto& item : document["items"].items()) {
    auto object = typed_by_list(item, type);
    if (const auto cause = why_not_an_item(object)) return fail_at(item, *cause);
    objects.push_back(std::move(object));
  }
  return {};
}

}  // namespace podfit
