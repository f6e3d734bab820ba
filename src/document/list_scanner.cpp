#include "document/list_scanner.hpp"

#include "base/text.hpp"
#include "document/encoding.hpp"
#include "document/json_extent.hpp"
#include "document/json_reader.hpp"
#include "document/kubectl_notice.hpp"
#include "document/limits.hpp"
#include "document/yaml_reader.hpp"

namespace podfit {
namespace {

/// Cuts one JSON object into its items. Distances count from the window's start.
class JsonListScanner {
 public:
  JsonListScanner(TextWindow& text, ListVisitor& visitor)
      : m_text(text), m_visitor(visitor), m_start(text.position()) {}

  Result<> scan() {
    std::size_t at = 1;
    if (next(at) != '}') {
      do {
        const auto key_size = next(at) == '"' ? measure(at, json_value_size) : std::nullopt;
        if (!key_size) return malformed();
        const bool is_items = m_text.ahead().substr(at, *key_size) == "\"items\"";
        at += *key_size;
        if (!take(at, ':')) return malformed();
        next(at);
        if (is_items) return scan_list(at);
        const auto value_size = measure(at, json_value_size);
        if (!value_size) return malformed();
        at += *value_size;
      } while (take(at, ','));
    }
    if (!take(at, '}')) return malformed();
    if (auto checked = check_values(at); !checked) return checked;
    auto visited = m_visitor.document(m_text.ahead().substr(0, at), m_start);
    m_text.skip(at);
    return visited;
  }

 private:
  bool grow() { return m_text.ahead().size() <= k_most_bytes && m_text.grow(); }

  /// Moves `at` past white space, and returns the byte there; zero at the end.
  char next(std::size_t& at) {
    do {
      const auto ahead = m_text.ahead();
      at = std::min(ahead.find_first_not_of(k_json_space, at), ahead.size());
      if (at < ahead.size()) return ahead[at];
    } while (grow());
    return '\0';
  }

  bool take(std::size_t& at, char wanted) {
    if (next(at) != wanted) return false;
    ++at;
    return true;
  }

  bool skip(char wanted) {
    std::size_t at = 0;
    const bool found = take(at, wanted);
    m_text.skip(at);
    return found;
  }

  std::optional<std::size_t> measure(std::size_t at, std::optional<std::size_t> (*size_of)(std::string_view)) {
    do {
      if (const auto size = size_of(m_text.ahead().substr(at))) return *size <= k_most_bytes ? size : std::nullopt;
    } while (grow());
    return std::nullopt;
  }

  /// Of the object of `size` bytes ahead. A value takes two bytes or more, so only a huge one needs to be counted.
  Result<> check_values(std::size_t size) const {
    const auto value = size > 2 * k_most_values ? read_json(m_text.ahead().substr(0, size)) : JsonResult();
    return value ? Result<>() : fail(m_text.error(m_text.position(value.error().offset), value.error().cause));
  }

  /// Has the full reader name the fault ahead. `context` is JSON that stands for what was already skipped.
  tl::unexpected<Error> malformed(std::string_view context = {}) {
    const auto ahead = m_text.ahead().substr(0, k_most_bytes);
    const auto value = read_json(std::string(context).append(ahead));
    const auto at = value ? ahead.size() : value.error().offset - context.size();
    if (value || at == k_most_bytes) {
      return fail(m_text.error(m_text.position(), past_size_limit("this object")));
    }
    return fail(m_text.error(m_text.position(at), value.error().cause));
  }

  /// `at` is where the value of `items` starts.
  Result<> scan_list(std::size_t at) {
    std::string rest(m_text.ahead().substr(0, at));
    const auto head = read_json(rest + "null}");
    if (!head) return malformed();
    m_text.skip(at);
    m_visitor.begin_items(*head);
    if (skip('[')) {
      if (auto scanned = scan_items(); !scanned) return scanned;
      rest += "[]";
    }
    const auto size = measure(0, json_remainder_size);
    if (!size) return malformed(rest);
    const auto list = read_json(std::string(rest).append(m_text.ahead().substr(0, *size)));
    if (!list) return malformed(rest);
    m_text.skip(*size);
    return m_visitor.end_list(*list, m_start);
  }

  Result<> scan_items() {
    if (skip(']')) return {};
    do {
      std::size_t space = 0;
      next(space);
      m_text.skip(space);
      const auto size = measure(0, json_value_size);
      if (size.value_or(0) == 0) return malformed("[0,");
      if (auto checked = check_values(*size); !checked) return checked;
      if (auto visited = m_visitor.item(m_text.ahead().substr(0, *size), m_text.position()); !visited) return visited;
      m_text.skip(*size);
    } while (skip(','));
    if (!skip(']')) return malformed("[{}");
    return {};
  }

  TextWindow& m_text;
  ListVisitor& m_visitor;
  Position m_start;
};

/// Skips blank lines, kubectl's warnings, and the byte order marks of files that were joined.
/// Returns what follows, with its indentation, since that matters to YAML.
std::string_view skip_noise(TextWindow& text) {
  constexpr std::size_t k_lookahead = 16384;
  while (true) {
    const auto ahead = text.ahead(k_lookahead).substr(0, k_lookahead);
    const auto content = is_kubectl_notice(ahead) ? ahead.find('\n') : ahead.find_first_not_of(" \t\r");
    if (ahead.starts_with(k_byte_order_mark)) {
      text.skip(k_byte_order_mark.size());
    } else if (content != k_nowhere && ahead[content] == '\n') {
      text.skip(content + 1);
    } else {
      return ahead;
    }
  }
}

}  // namespace

Result<> scan_lists(TextWindow& text, ListVisitor& visitor) {
  auto ahead = skip_noise(text);
  for (; opens_json_object(ahead); ahead = skip_noise(text)) {
    text.skip(ahead.find('{'));
    if (auto scanned = JsonListScanner(text, visitor).scan(); !scanned) return scanned;
  }
  if (ahead.starts_with('[')) {
    return fail(text.error(text.position(), "expected an object or a List, found a bare array"));
  }
  return scan_yaml(text, visitor);
}

}  // namespace podfit
