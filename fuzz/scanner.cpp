#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "document/encoding.hpp"
#include "document/json.hpp"
#include "document/kubectl_notice.hpp"
#include "document/list_scanner.hpp"
#include "document/yaml.hpp"
#include "target.hpp"

namespace podfit::fuzz {
namespace {

/// Writes down what it is told, and puts each List together again.
struct Recorder final : ListVisitor {
  Result<> document(std::string_view json, Position start) override { return add("document", json, start, documents); }
  void begin_items(const Value& head) override { log += "head " + to_json(head) + '\n'; }
  Result<> item(std::string_view json, Position start) override { return add("item", json, start, items); }

  Result<> end_list(const Value& list, Position start) override {
    log += fmt::format("{} {}\n", to_string("list", start), to_json(list));
    documents.push_back(items.empty() ? list : list.with("items", Value::array(std::exchange(items, {}))));
    return {};
  }

  Result<> add(std::string_view what, std::string_view json, Position start, std::vector<Value>& values) {
    log += fmt::format("{} {}\n", to_string(what, start), json);
    const auto value = parse_json(json);
    if (!value) return fail(to_string("f", start) + ": this is not JSON");
    values.push_back(*value);
    return {};
  }

  std::string log;
  std::vector<Value> documents;
  std::vector<Value> items;
  Result<> outcome;
};

Recorder scanned(TextWindow& text) {
  Recorder recorder;
  recorder.outcome = scan_lists(text, recorder);
  if (!recorder.outcome) recorder.log += recorder.outcome.error().message;
  return recorder;
}

Recorder scanned_in_pieces(std::string_view bytes, std::size_t first_size, Dice& dice) {
  TextDecoder decoder;
  auto size = first_size;
  TextWindow text("f", [&](std::string& buffer) {
    const auto piece = bytes.substr(0, size);
    bytes.remove_prefix(piece.size());
    size = 1 + dice.below(std::size_t{2} << dice.below(10));
    require(decoder.decode(piece, buffer).has_value(), "text is text however it is cut");
    return !piece.empty();
  });
  return scanned(text);
}

/// Only a snapshot may hold kubectl's notices, and the marks of files that were joined. A separator that only kubectl
/// knows for one depends on the blank lines before it, which a snapshot skips.
bool may_read_otherwise(std::string_view text) {
  const bool is_odd_separator = text.starts_with("---") && text.size() > 3 && text.find_first_of(" \t\r\n-", 3) != 3;
  return is_odd_separator || is_kubectl_notice(text) || text.starts_with(k_byte_order_mark);
}

}  // namespace

void fuzz_scanner(std::string_view bytes) {
  // The scanner looks this far ahead, so a shorter text is never seen in pieces. A divider stands for as many spaces.
  constexpr std::size_t k_lookahead = 16384;
  Dice dice(bytes);
  std::string padded(bytes);
  const auto divider = bytes.find(k_divider);
  const auto padding = divider != k_nowhere ? k_lookahead - dice.below(2) * dice.below(64) : 0;
  if (divider != k_nowhere) padded.replace(divider, 1, padding, ' ');
  const auto text = decoded(padded);
  if (!text) return;

  TextWindow window("f", std::string_view(*text));
  const auto whole = scanned(window);
  const auto pieces = scanned_in_pieces(padded, padding + 1 + dice.below(bytes.size() + 1), dice);
  if (pieces.log != whole.log) require(false, "pieces read as the whole does", whole.log + " | " + pieces.log);
  if (!whole.outcome) return require_place(whole.outcome.error(), "f", *text);

  for (std::string_view rest = *text; !rest.empty(); rest.remove_prefix(1))
    if (rest[0] != ' ' && may_read_otherwise(rest)) return;
  const SourceFile file("f", *text);
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(file, dropped);
  // Callers refuse what is no object. After JSON, `1"a: b"` is two scalars to kubectl and a YAML mapping to the
  // scanner.
  const auto are_objects = [](const std::vector<Value>& all) { return std::ranges::all_of(all, &Value::is_object); };
  if (documents && dropped.empty() && are_objects(whole.documents) && are_objects(*documents))
    require(*documents == whole.documents, "a snapshot reads as a manifest does", whole.log);
}

}  // namespace podfit::fuzz
