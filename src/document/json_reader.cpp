#include "document/json_reader.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>

#include "base/text.hpp"
#include "document/encoding.hpp"
#include "document/limits.hpp"
#include "document/member_list.hpp"
#include "document/scalar.hpp"

namespace podfit {
namespace {

/// Recursive descent. The first error is kept, and ends every loop.
class JsonReader {
 public:
  JsonReader(std::string_view text, std::size_t offset, const SourceFile* file, std::size_t values = 0)
      : m_text(text), m_at(offset), m_file(file), m_values(values) {}

  JsonResult read(bool to_the_end) {
    skip_space();
    auto value = read_value(m_at, 0);
    if (to_the_end) {
      skip_space();
      if (m_at < m_text.size()) expected("nothing more");
    }
    if (m_error) return tl::unexpected(*m_error);
    return value;
  }

  std::size_t offset() const { return m_at; }
  std::size_t values() const { return m_values; }
  const std::vector<Finding>& duplicates() const { return m_duplicates; }

 private:
  char next() const { return m_at < m_text.size() ? m_text[m_at] : '\0'; }

  bool take(char wanted) {
    if (next() != wanted) return false;
    ++m_at;
    return true;
  }

  void skip_space() {
    while (next() == ' ' || next() == '\n' || next() == '\r' || next() == '\t') ++m_at;
  }

  bool take_punctuation(char wanted) {
    skip_space();
    return take(wanted);
  }

  Value stop(JsonError error) {
    if (!m_error) m_error = std::move(error);
    return {};
  }

  Value expected(std::string_view what) {
    if (m_at >= m_text.size()) return stop({m_text.size(), "the JSON is cut off here"});
    auto end = m_at + 1;
    while (end < m_text.size() && !starts_character(m_text[end])) ++end;
    return stop({m_at, "expected " + std::string(what) + ", found " + quote(m_text.substr(m_at, end - m_at))});
  }

  Span span_from(std::size_t begin) const {
    if (m_file == nullptr) return {};
    return {m_file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(m_at)};
  }

  Value read_value(std::size_t begin, std::size_t depth) {
    skip_space();
    if (++m_values > k_most_values) return stop({m_at, past_value_limit(), false});
    if ((next() == '{' || next() == '[') && depth == k_most_depth) return stop({m_at, past_nesting_limit(), false});
    if (take('{')) return read_object(begin, depth + 1);
    if (take('[')) return read_array(begin, depth + 1);
    if (take('"')) {
      auto text = read_string();
      return Value::scalar(Value::Type::String, text, span_from(begin));
    }
    if (next() == '-' || (next() >= '0' && next() <= '9')) return read_number(begin);
    const std::string_view word = next() == 't' ? "true" : next() == 'f' ? "false" : "null";
    if (!std::ranges::all_of(word, [this](char letter) { return take(letter); })) return expected("a JSON value");
    if (word == "null") return Value::scalar(Value::Type::Null, {}, span_from(begin));
    return Value::scalar(Value::Type::Boolean, word, span_from(begin));
  }

  Value read_object(std::size_t begin, std::size_t depth) {
    MemberList members;
    if (take_punctuation('}')) return Value::object({}, span_from(begin));
    do {
      if (!take_punctuation('"')) return expected("a key in double quotes");
      const auto key_begin = m_at - 1;
      const auto key = read_string();
      if (m_error || !take_punctuation(':')) return expected("\":\" after the key");
      auto value = read_value(key_begin, depth);
      if (m_error) return {};
      const auto replaced = members.set(key, std::move(value));
      if (!replaced.span()) continue;
      m_duplicates.push_back(duplicate_key(key, span_from(key_begin), replaced.span()));
      m_values += k_values_of_repeated_key;
    } while (take_punctuation(','));
    if (!take('}')) return expected("\",\" or \"}\"");
    return std::move(members).finish(span_from(begin));
  }

  Value read_array(std::size_t begin, std::size_t depth) {
    std::vector<Value> items;
    if (take_punctuation(']')) return Value::array({}, span_from(begin));
    do {
      skip_space();
      items.push_back(read_value(m_at, depth));
      if (m_error) return {};
    } while (take_punctuation(','));
    if (!take(']')) return expected("\",\" or \"]\"");
    return Value::array(std::move(items), span_from(begin));
  }

  bool take_digits() {
    const auto start = m_at;
    while (next() >= '0' && next() <= '9') ++m_at;
    return m_at > start;
  }

  Value read_number(std::size_t begin) {
    const auto start = m_at;
    take('-');
    if ((!take('0') && !take_digits()) || (take('.') && !take_digits())) return expected("a digit");
    if (take('e') || take('E')) {
      if (!take('+')) take('-');
      if (!take_digits()) return expected("a digit");
    }
    auto number = resolve_json_number(m_text.substr(start, m_at - start));
    if (!number) return stop({start, "this number is too large", false});
    return Value::scalar(number->type, number->text, span_from(begin));
  }

  /// From just after the opening quote.
  std::string read_string() {
    std::string text;
    while (!m_error) {
      const auto start = m_at;
      while (next() != '"' && next() != '\\' && static_cast<unsigned char>(next()) >= ' ') ++m_at;
      append_repaired_utf8(m_text.substr(start, m_at - start), text);
      if (take('"')) break;
      if (take('\\')) {
        read_escape(text);
      } else {
        expected("the string's closing quote");
      }
    }
    return text;
  }

  void read_escape(std::string& text) {
    constexpr std::string_view k_letters = "\"\\/bfnrt";
    constexpr std::string_view k_meanings = "\"\\/\b\f\n\r\t";
    if (const auto at = k_letters.find(next()); at != std::string_view::npos) {
      text += k_meanings[at];
      ++m_at;
      return;
    }
    auto character = take_code_unit("u");
    if (!character) {
      expected("an escape such as \\n or \\u00e9");
      return;
    }
    if (const auto before = m_at; is_high_surrogate(*character)) {
      if (const auto low = take_code_unit("\\u"); low && is_low_surrogate(*low)) {
        character = join_surrogates(*character, *low);
      } else {
        m_at = before;
      }
    }
    append_utf8(*character, text);
  }

  std::optional<char32_t> take_code_unit(std::string_view prefix) {
    if (!m_text.substr(m_at).starts_with(prefix)) return std::nullopt;
    const auto digits = m_text.substr(m_at + prefix.size(), 4);
    std::uint16_t unit = 0;
    const auto count = std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr - digits.data();
    m_at += prefix.size() + static_cast<std::size_t>(count);
    return count == 4 ? std::optional<char32_t>(unit) : std::nullopt;
  }

  std::string_view m_text;
  std::size_t m_at;
  const SourceFile* m_file;
  std::size_t m_values;
  std::vector<Finding> m_duplicates;
  std::optional<JsonError> m_error;
};

}  // namespace

JsonResult read_json(std::string_view text) { return JsonReader(text, 0, nullptr).read(true); }

JsonResult read_json(const SourceFile& file, std::size_t& offset, std::vector<Finding>& dropped, std::size_t& values) {
  JsonReader reader(file.text(), offset, &file, values);
  auto value = reader.read(false);
  if (value) {
    offset = reader.offset();
    values = reader.values();
    std::ranges::copy(reader.duplicates(), std::back_inserter(dropped));
  }
  return value;
}

bool opens_json_object(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('{')) return false;
  text = trim(text.substr(1));
  return text.empty() || text[0] == '"' || text[0] == '}';
}

}  // namespace podfit
