#include "source/object_stream.hpp"

#include <utility>
#include <vector>

#include "document/json.hpp"
#include "document/list_scanner.hpp"
#include "document/objects.hpp"
#include "source/input_file.hpp"
#include "source/object_relay.hpp"

namespace podfit {
namespace {

/// Gives each object its type, and refuses a List that shows signs of being incomplete.
class ObjectFeeder final : public ListVisitor {
 public:
  ObjectFeeder(const TextWindow& text, ObjectRelay& relay) : m_text(text), m_relay(relay) {}

  bool saw_document() const { return m_saw_document; }

  Result<> document(std::string_view json, Position start) override {
    m_saw_document = true;
    if (auto parsed = object().parse(json, start); !parsed) return parsed;
    if (object().kind() == "List") return fail_at(start, "this List has no `items`; the file seems to be cut off");
    return visit_object(start);
  }

  void begin_items(const Value& head) override { set_type(head); }

  Result<> item(std::string_view json, Position start) override {
    if (auto parsed = object().parse(json, start); !parsed) return parsed;
    if (object().is_complete() && m_waiting.empty()) return m_relay.pass();
    if (!m_type["kind"] || !m_type["apiVersion"]) {
      m_waiting.emplace_back(object().json(), start);
      return {};
    }
    return visit_item(json, start);
  }

  Result<> end_list(const Value& list, Position start) override {
    m_saw_document = true;
    // kubectl writes `kind` below the items, so a YAML List that lost its end has lost that too.
    if (!list["kind"].text().ends_with("List")) {
      return fail_at(start, "these items have no `kind: List` above or below them; the file seems to be cut off");
    }
    if (const auto cause = why_not_a_list(list)) return fail_at(start, *cause);
    if (!list["metadata"]["continue"].empty()) {
      return fail_at(start, "this is one page of a longer list; ask for it again with no `limit`");
    }
    set_type(list);
    for (const auto& left : list["items"].items()) m_waiting.emplace_back(to_json(left), start);
    for (const auto& [json, position] : std::exchange(m_waiting, {})) {
      if (auto parsed = object().parse(json, position); !parsed) return parsed;
      if (auto visited = visit_item(json, position); !visited) return visited;
    }
    return {};
  }

 private:
  ParsedObject& object() { return m_relay.object(); }

  tl::unexpected<Error> fail_at(Position position, std::string_view cause) const {
    return fail(m_text.error(position, cause));
  }

  void set_type(const Value& list) {
    m_type = Value::object().with("apiVersion", list["apiVersion"]).with("kind", list["kind"]);
    m_item_type = to_json(typed_by_list(Value::object(), m_type));
    m_item_type.pop_back();
  }

  /// `json` is the text of the object that is parsed.
  Result<> visit_item(std::string_view json, Position start) {
    static const auto k_type_fields = Projection::parse("apiVersion kind");
    if (object().api_version().empty() && object().kind().empty() && json.starts_with('{')) {
      const bool can_splice = object().project(k_type_fields).empty() && json.find('"') != std::string_view::npos;
      const auto typed = can_splice ? (m_item_type + ',').append(json.substr(1))
                                    : to_json(typed_by_list(object().project({}), m_type));
      if (auto parsed = object().parse(typed, start); !parsed) return parsed;
    }
    return visit_object(start);
  }

  Result<> visit_object(Position start) {
    if (object().is_complete()) return m_relay.pass();
    return fail_at(start, why_not_an_item(object().project({})).value_or("this is not an object"));
  }

  const TextWindow& m_text;
  ObjectRelay& m_relay;
  Value m_type;             ///< The present List's `apiVersion` and `kind`, as far as they are known.
  std::string m_item_type;  ///< The JSON that an item with no type of its own starts with.
  std::vector<std::pair<std::string, Position>> m_waiting;  ///< Items whose type is written below them.
  bool m_saw_document = false;
};

}  // namespace

Result<> stream_objects(const std::string& path, const ObjectVisitor& visit) {
  auto file = InputFile::open(path);
  if (!file) return fail(file.error());
  file->allow_gzip();
  Result<bool> has_more = true;
  TextWindow text(file->name(), [&](std::string& buffer) { return (has_more = file->read(buffer)).value_or(false); });
  ObjectRelay relay(file->name(), visit);
  ObjectFeeder feeder(text, relay);
  auto scanned = scan_lists(text, feeder);
  // What the visitor refuses comes earlier in the file than what the reader does.
  if (auto visited = relay.finish(); !visited) return visited;
  if (!has_more) return fail(has_more.error());
  if (scanned && !feeder.saw_document()) return fail(file->name() + ": the file is empty");
  return scanned;
}

}  // namespace podfit
