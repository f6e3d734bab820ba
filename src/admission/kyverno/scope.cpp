#include "admission/kyverno/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "admission/kyverno/jmespath.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"

namespace podfit::kyverno {
namespace {

/// The first `{{ }}` at or after `from` that is not escaped and holds no other. It may hold single braces.
std::optional<std::string_view> find_variable(std::string_view text, std::size_t from) {
  for (auto start = text.find("{{", from); start != k_nowhere; start = text.find("{{", start + 1)) {
    if (start > 0 && text[start - 1] == '\\') continue;
    auto at = text.find_first_of("{}", start + 2);
    while (at != k_nowhere && text[at] == '{') {
      const auto closing = text.find_first_of("{}", at + 1);
      at = closing != k_nowhere && text[closing] == '}' ? text.find_first_of("{}", closing + 1) : k_nowhere;
    }
    if (at != k_nowhere && text.substr(at, 2) == "}}") return text.substr(start, at + 2 - start);
  }
  return std::nullopt;
}

/// A copy that stands at `span` throughout, with no origins.
Value copied_to(const Value& value, Span span) {
  std::vector<Value> items;
  std::vector<Member> members;
  for (const auto& item : value.items()) items.push_back(copied_to(item, span));
  for (const auto& [key, member] : value.members()) members.push_back({key, copied_to(member, span)});
  if (value.is_array()) return Value::array(std::move(items), span);
  if (value.is_object()) return Value::object(std::move(members), span);
  return value ? Value::scalar(value.type(), value.str(), span) : Value::null().with_span(span);
}

Value image_parts(std::string_view image) {
  const auto cut = [&](std::size_t at) {
    const auto tail = at == k_nowhere ? "" : image.substr(at + 1);
    image = image.substr(0, at);
    return tail;
  };
  const auto digest = cut(image.find('@'));
  const auto colon = image.find(':', image.rfind('/') + 1);
  auto tag = cut(colon);
  if (tag.empty() && digest.empty()) tag = "latest";
  const auto host = image.substr(0, image.find('/'));
  const bool has_registry = host != image && (host.find_first_of(".:") != k_nowhere || host == "localhost");
  const auto registry = has_registry ? host : "docker.io";
  const auto path = has_registry ? image.substr(host.size() + 1) : image;
  const auto tagged = fmt::format("{}/{}:{}", registry, path, tag);
  const auto reference = digest.empty() ? tagged : fmt::format("{}/{}@{}", registry, path, digest);
  return Value::object({{"registry", Value::string(registry)},
                        {"path", Value::string(path)},
                        {"name", Value::string(path.substr(path.rfind('/') + 1))},
                        {"reference", Value::string(reference)},
                        {"referenceWithTag", Value::string(tagged)}})
      .with("tag", tag.empty() ? Value() : Value::string(tag))
      .with("digest", digest.empty() ? Value() : Value::string(digest));
}

}  // namespace

Value images_of(const Value& pod_spec) {
  auto images = Value::object();
  for (const auto* list : {"initContainers", "containers"}) {
    for (const auto& container : pod_spec[list].items())
      images = images.with({list, container["name"].text()}, image_parts(container["image"].text()));
  }
  return images;
}

Value Scope::query(std::string_view expression) const {
  std::string text(expression);
  if (!m_template_path.empty()) {
    for (const auto* object : {"request.object", "request.oldObject"}) {
      for (const auto* part : {"spec", "metadata"})
        text = replace_all(text, fmt::format("{}.{}", object, part),
                           fmt::format("{}.{}.{}", object, m_template_path, part));
    }
  }
  return search(text, m_variables, *m_budget);
}

Value Scope::substitute_text(const Value& written) const {
  auto text = written.str();
  for (auto at = text.find("$("); at != k_nowhere; at = text.find("$(", at + 1)) {
    if (at == 0 || text[at - 1] != '\\') throw Unmodelled("has a $() reference");
    text.erase(--at, 1);
    m_budget->spend(text.size() / 8);
  }
  // Each pass replaces the innermost variables.
  for (bool goes_on = true; goes_on && find_variable(text, 0);) {
    m_budget->spend(100 + text.size());
    std::string next;
    std::size_t done = 0;
    while (const auto found = find_variable(text, done)) {
      auto expression = trim(found->substr(2, found->size() - 4));
      goes_on = !expression.starts_with('-');
      if (!goes_on) expression.remove_prefix(1);
      if (expression == "@") throw Unmodelled("uses {{ @ }}");
      const auto value = query(expression);
      if (value.is_missing()) throw RuleError("one of its variables names a key that is not there");
      if (found->size() == text.size()) return copied_to(value, written.span());
      const auto start = static_cast<std::size_t>(found->data() - text.data());
      next.append(text, done, start - done).append(text_of(readable(value)));
      done = start + found->size();
    }
    text = next.append(text, done);
  }
  return written.with_scalar(Value::Type::String, replace_all(text, "\\{{", "{{"));
}

Value Scope::substitute(const Value& tree) const {
  const auto has_variable = [](std::string_view text) {
    return text.find("{{") != k_nowhere || text.find("$(") != k_nowhere;
  };
  m_budget->spend(1 + (tree.text().size() / 8));
  if (tree.is_string()) return has_variable(tree.text()) ? substitute_text(tree) : tree;
  auto result = tree;
  for (const auto& [key, member] : tree.members()) {
    auto value = substitute(member);
    if (!has_variable(key) && value.same_node(member)) continue;
    m_budget->spend(tree.members().size());
    result = has_variable(key) ? result.without(key).with(readable(substitute_text(Value::string(key))).text(), value)
                               : result.with(key, std::move(value));
  }
  std::vector<Value> items;
  for (const auto& item : tree.items()) items.push_back(substitute(item));
  return std::ranges::equal(items, tree.items(), &Value::same_node) ? result : tree.with_items(std::move(items));
}

Value Scope::variable(const Value& definition) const {
  auto value = substitute(definition["value"]);
  if (const auto path = substitute(definition["jmesPath"]); !path.empty()) {
    try {
      value = definition["value"] ? search(path.text(), value, *m_budget) : query(path.text());
    } catch (const RuleError&) {
      if (!definition["default"]) throw;
      value = {};
    }
  }
  if (!value) value = substitute(definition["default"]);
  if (!value) throw RuleError("a variable of its context has no value");
  return value;
}

void Scope::load(const Value& context) {
  for (const auto& entry : context.items()) {
    m_budget->spend(m_variables.members().size());
    const auto name = entry["name"].text();
    if (name.find('.') != k_nowhere) throw Unmodelled("has a context entry with a dot in its name");
    auto value = unknown(fmt::format("looks up {} in its context", quote(name)));
    try {
      if (entry["variable"]) value = variable(entry["variable"]);
    } catch (const Unmodelled& obstacle) {
      value = unknown(obstacle.what());
    }
    m_variables = m_variables.with(name, std::move(value));
  }
}

Scope Scope::at_element(const Value& element, std::size_t index, int nesting) const {
  m_budget->spend(m_variables.members().size());
  auto inner = *this;
  for (const auto& suffix : {std::string(), std::to_string(nesting)}) {
    inner.m_variables = inner.m_variables.with("element" + suffix, element)
                            .with("elementIndex" + suffix, Value::integer(static_cast<std::int64_t>(index)));
  }
  return inner;
}

}  // namespace podfit::kyverno
