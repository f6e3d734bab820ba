#include "source/parsed_object.hpp"

#include <simdjson.h>

#include <new>
#include <optional>

#include "document/json.hpp"
#include "document/json_reader.hpp"
#include "document/limits.hpp"
#include "document/member_list.hpp"
#include "document/scalar.hpp"
#include "document/text_window.hpp"

namespace podfit {
namespace {

using simdjson::dom::element;
using Type = simdjson::dom::element_type;

/// What is kept of the member `key`; null for nothing. A projection with no fields keeps everything.
const Projection* choose(const Projection& projection, std::string_view key) {
  if (projection.fields.empty()) return &projection;
  for (const auto& field : projection.fields) {
    if (field.key == key) return &field;
  }
  return nullptr;
}

Value to_value(element value, const Projection& projection) {
  switch (value.type()) {
    case Type::OBJECT: {
      MemberList members;
      const auto object = value.get_object().value_unsafe();
      for (const auto [key, member] : object) {
        if (const auto* field = choose(projection, key)) members.set(std::string(key), to_value(member, *field));
      }
      return std::move(members).finish();
    }
    case Type::ARRAY: {
      std::vector<Value> items;
      const auto array = value.get_array().value_unsafe();
      items.reserve(array.size());
      for (const auto item : array) items.push_back(to_value(item, projection));
      return Value::array(std::move(items));
    }
    case Type::STRING:
      return Value::string(value.get_string().value_unsafe());
    case Type::INT64:
      return Value::integer(value.get_int64().value_unsafe());
    case Type::UINT64:
    case Type::DOUBLE: {
      auto number = real_scalar(value.get_double().value_unsafe());
      return Value::scalar(number.type, number.text);
    }
    case Type::BOOL:
      return Value::boolean(value.get_bool().value_unsafe());
    default:
      return Value::null();
  }
}

template <class Number>
void append_bytes(Number number, std::string& key) {
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// No UTF-8 text holds this byte, so it can end one.
constexpr char k_end_of_text = '\xFF';
constexpr char k_end_of_collection = '\xFE';

void append_value(element value, const Projection& projection, std::string& key) {
  const auto type = value.type();
  key += static_cast<char>(type);
  switch (type) {
    case Type::OBJECT: {
      const auto object = value.get_object().value_unsafe();
      for (auto member = object.begin(), end = object.end(); member != end; ++member) {
        const auto name = member.key();
        if (const auto* field = choose(projection, name)) {
          key.append(name) += k_end_of_text;
          append_value(member.value(), *field, key);
        }
      }
      key += k_end_of_collection;
      break;
    }
    case Type::ARRAY: {
      const auto array = value.get_array().value_unsafe();
      for (const auto item : array) append_value(item, projection, key);
      key += k_end_of_collection;
      break;
    }
    case Type::STRING:
      key.append(value.get_string().value_unsafe()) += k_end_of_text;
      break;
    case Type::INT64:
      append_bytes(value.get_int64().value_unsafe(), key);
      break;
    case Type::UINT64:
    case Type::DOUBLE:
      append_bytes(value.get_double().value_unsafe(), key);
      break;
    case Type::BOOL:
      append_bytes(value.get_bool().value_unsafe(), key);
      break;
    default:
      break;
  }
}

/// Its buffers serve every object that a thread parses.
simdjson::dom::parser& own_parser() {
  thread_local simdjson::dom::parser parser;
  constexpr std::size_t k_usual_size = std::size_t{64} << 10;
  if (parser.capacity() == 0 && parser.allocate(k_usual_size, k_most_depth) != simdjson::SUCCESS)
    throw std::bad_alloc();
  return parser;
}

/// A repeated key takes its last value.
std::optional<element> member_of(element value, std::string_view key) {
  std::optional<element> found;
  if (!value.is_object()) return found;
  const auto object = value.get_object().value_unsafe();
  for (auto member = object.begin(), end = object.end(); member != end; ++member) {
    if (member.key_equals(key)) found = member.value();
  }
  return found;
}

class SimdjsonObject final : public ParsedObject {
 public:
  explicit SimdjsonObject(std::string file_name) : m_file_name(std::move(file_name)) {}

  Result<> parse(std::string_view json, Position start) override {
    m_start = start;
    m_size = json.size();
    m_spelled.clear();
    if (load(json) == simdjson::SUCCESS) return {};
    // The slower reader knows where the fault is, and accepts what Go does: huge integers and lone surrogates.
    const auto value = read_json(json);
    if (!value) {
      m_start = position_after(start, json.substr(0, value.error().offset));
      return fail(where() + ": " + value.error().cause);
    }
    const auto error = load(to_json(*value));
    if (error == simdjson::SUCCESS) return {};
    return fail(where() + ": " +
                (error == simdjson::DEPTH_ERROR ? past_nesting_limit() : simdjson::error_message(error)));
  }

  bool is_complete() const override { return !m_api_version.empty() && !m_kind.empty() && !m_has_items; }
  std::string_view api_version() const override { return m_api_version; }
  std::string_view kind() const override { return m_kind; }
  std::size_t size() const override { return m_size; }

  std::string_view text_at(std::initializer_list<std::string_view> path) const override {
    std::optional<element> value = m_root;
    for (const auto key : path) value = value ? member_of(*value, key) : std::nullopt;
    if (!value) return {};
    if (value->is_string()) return value->get_string().value_unsafe();
    return m_spelled.emplace_back(to_value(*value, {})).text();
  }

  Value project(const Projection& projection) const override { return to_value(m_root, projection); }
  void append_key(const Projection& projection, std::string& key) const override {
    append_value(m_root, projection, key);
  }
  std::string json() const override { return simdjson::minify(m_root); }
  std::string where() const override { return to_string(m_file_name, m_start); }

 private:
  simdjson::error_code load(std::string_view json) {
    m_api_version = m_kind = {};
    m_has_items = false;
    const auto error = own_parser().parse_into_document(m_document, json.data(), json.size()).get(m_root);
    if (error != simdjson::SUCCESS || !m_root.is_object()) return error;
    const auto object = m_root.get_object().value_unsafe();
    for (const auto [key, value] : object) {
      const auto text = value.is_string() ? value.get_string().value_unsafe() : std::string_view();
      if (key == "apiVersion") m_api_version = text;
      if (key == "kind") m_kind = text;
      if (key == "items") m_has_items = value.is_array();
    }
    return error;
  }

  std::string m_file_name;
  Position m_start;
  std::size_t m_size = 0;
  simdjson::dom::document m_document;
  mutable std::vector<Value> m_spelled;  ///< What `text_at` has given of values that are not strings.
  element m_root;
  std::string_view m_api_version;
  std::string_view m_kind;
  bool m_has_items = false;
};

}  // namespace

std::unique_ptr<ParsedObject> ParsedObject::create(std::string file_name) {
  return std::make_unique<SimdjsonObject>(std::move(file_name));
}

}  // namespace podfit
