#include "document/json.hpp"

#include <algorithm>

#include "document/encoding.hpp"
#include "document/json_reader.hpp"
#include "document/text_window.hpp"

namespace podfit {
namespace {

void write_string(std::string_view text, std::string& out) {
  constexpr std::string_view k_special = "\"\\\b\f\n\r\t";
  constexpr std::string_view k_letters = "\"\\bfnrt";
  constexpr std::string_view k_hex = "0123456789abcdef";
  out += '"';
  const auto is_plain = [](char byte) { return byte >= ' ' && byte < '\x7F' && byte != '"' && byte != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return static_cast<void>((out += text) += '"');
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto code = static_cast<unsigned char>(text[at]);
    // Terminals obey U+0080 to U+009F too.
    const bool is_wide_control = code == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    if (code >= ' ' && code != '"' && code != '\\' && code != 0x7F && !is_wide_control) continue;
    append_repaired_utf8(text.substr(copied, at - copied), out);
    if (is_wide_control) code = static_cast<unsigned char>(text[++at]);
    if (const auto special = k_special.find(text[at]); special != std::string_view::npos) {
      out += {'\\', k_letters[special]};
    } else {
      out += {'\\', 'u', '0', '0', k_hex[code >> 4], k_hex[code & 0xF]};
    }
    copied = at + 1;
  }
  append_repaired_utf8(text.substr(copied), out);
  out += '"';
}

/// Many readers refuse an integer beyond 64 bits, and accept the same number with a fraction.
void write_real(std::string_view text, std::string& out) {
  constexpr std::size_t k_safe_digits = 18;
  out += text;
  if (text.size() > k_safe_digits && text.find_first_of(".eE") == std::string_view::npos) out += ".0";
}

class JsonWriter {
 public:
  explicit JsonWriter(bool indents) : m_indents(indents) {}

  std::string write(const Value& value) && {
    write_value(value, 0);
    break_line(0);
    return std::move(m_out);
  }

 private:
  void break_line(std::size_t depth) {
    if (m_indents) m_out.append("\n").append(2 * depth, ' ');
  }

  void write_value(const Value& value, std::size_t depth) {
    switch (value.type()) {
      case Value::Type::Missing:
      case Value::Type::Null:
        m_out += "null";
        break;
      case Value::Type::Boolean:
      case Value::Type::Integer:
        m_out += value.text();
        break;
      case Value::Type::Real:
        write_real(value.text(), m_out);
        break;
      case Value::Type::String:
        write_string(value.text(), m_out);
        break;
      case Value::Type::Array:
        write_array(value.items(), depth);
        break;
      case Value::Type::Object:
        write_object(value.members(), depth);
        break;
    }
  }

  void write_array(std::span<const Value> items, std::size_t depth) {
    m_out += '[';
    for (const auto& item : items) {
      if (&item != items.data()) m_out += ',';
      break_line(depth + 1);
      write_value(item, depth + 1);
    }
    if (!items.empty()) break_line(depth);
    m_out += ']';
  }

  void write_object(std::span<const Member> members, std::size_t depth) {
    m_out += '{';
    for (const auto& member : members) {
      if (&member != members.data()) m_out += ',';
      break_line(depth + 1);
      write_string(member.key, m_out);
      m_out += m_indents ? ": " : ":";
      write_value(member.value, depth + 1);
    }
    if (!members.empty()) break_line(depth);
    m_out += '}';
  }

  bool m_indents;
  std::string m_out;
};

}  // namespace

Result<Value> parse_json(std::string_view text) {
  auto value = read_json(text);
  if (value) return std::move(*value);
  const auto [line, column] = position_after({}, text.substr(0, value.error().offset));
  return fail("line " + std::to_string(line) + ", column " + std::to_string(column) + ": " + value.error().cause);
}

std::string to_json(const Value& value) { return JsonWriter(false).write(value); }

std::string to_indented_json(const Value& value) { return JsonWriter(true).write(value); }

}  // namespace podfit
