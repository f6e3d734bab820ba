#include "document/splice.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "document/hunks.hpp"
#include "document/json.hpp"
#include "document/reviser.hpp"
#include "document/yaml.hpp"

namespace podfit {
namespace {

constexpr auto k_too_intricate =
    "the way this document is written keeps the edit from changing only what it should; edit it by hand";

struct Replacement {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
  std::vector<Value> documents;  ///< What `text` is meant to read as.
};

/// An object as its edits leave it, and then the objects that are to follow it.
using Objects = std::vector<Value>;

/// What is asked of one document.
struct Plan {
  const WrittenDocument* document = nullptr;
  Objects roots = {};
  std::map<std::size_t, Objects> items = {};  ///< By their index in the List.
};

/// As `apply_edits`, but a new value takes the span of the one that it replaces. That tells which text it stands for
/// when other edits have renamed it or moved it up its list.
Value apply_in_place(Value object, std::span<const Edit> edits, const SourceFile& file) {
  for (auto edit : edits) {
    if (edit.kind == Edit::Kind::Set && edit.value.span().file != &file) {
      edit.value = edit.value.with_span(value_at(object, edit.path).span());
    }
    object = apply_edits(object, std::span(&edit, 1));
  }
  return object;
}

/// Null if no object is at `span`.
Objects* objects_at(Plan& plan, Span span) {
  const auto& root = plan.document->root.value;
  span = plan.document->local(span);
  if (root.span() == span) return &plan.roots;
  const auto items = root["items"].items();
  const auto item = std::ranges::lower_bound(items, span.begin, {}, [](const Value& one) { return one.span().begin; });
  if (item == items.end() || item->span() != span) return nullptr;
  return &plan.items.try_emplace(static_cast<std::size_t>(item - items.begin()), Objects{*item}).first->second;
}

Objects wanted_documents(const Plan& plan) {
  auto wanted = plan.roots;
  if (plan.items.empty()) return wanted;
  const auto& list = plan.document->root.value["items"];
  std::vector<Value> items;
  for (std::size_t index = 0; index < list.items().size(); ++index) {
    const auto edited = plan.items.find(index);
    if (edited == plan.items.end()) {
      items.push_back(list.at(index));
    } else {
      items.insert(items.end(), edited->second.begin(), edited->second.end());
    }
  }
  std::erase_if(items, [](const Value& item) { return item.is_missing(); });
  wanted.front() = wanted.front().with("items", list.with_items(std::move(items)));
  return wanted;
}

/// kubectl would read a second object after it, but no other JSON tool would.
bool is_lone_json(const WrittenDocument& document) {
  const auto text = document.file->text();
  return document.is_read_as_json && trim(text.substr(0, document.begin)).empty() &&
         trim(text.substr(document.end)).empty();
}

/// The first item keeps its bytes, and so its indentation.
std::string as_list(std::string_view first, std::span<const Value> more, bool uses_crlf) {
  const std::string newline = uses_crlf ? "\r\n" : "\n";
  const auto item = trim(first);
  auto text = R"({"apiVersion": "v1", "kind": "List", "items": [)" + newline + std::string(item);
  for (const auto& object : more) {
    text += ',';
    const auto json = to_indented_json(object);
    for (const auto line : split(trim(json), '\n')) text.append(newline).append(line);
  }
  return text.append(newline).append("]}").append(first.substr(first.find(item) + item.size()));
}

/// Whether `text` reads as `wanted` in the place of `document`. kubectl turns from JSON to YAML only until it has read
/// a second JSON value, so an edit that makes or adds one can change how the text after it is read.
bool reads_in_place(const WrittenDocument& document, std::string text, Objects wanted) {
  const auto read = [&](std::string content, decltype(&parse_yaml) parse) {
    const SourceFile file(document.file->name(), std::move(content));
    std::vector<Finding> ignored;
    return parse(file, ignored).value_or(Objects());
  };
  const auto above = document.file->text().substr(0, document.begin);
  const auto below = document.file->text().substr(document.end);
  if (!document.is_read_as_json) {
    if (above.ends_with('\n')) return read(std::move(text), parse_yaml) == wanted;
    if (!below.empty()) text += "---\n";
    if (!above.empty()) {
      text.insert(0, "{}");
      wanted.insert(wanted.begin(), Value::object());
    }
  } else if (wanted.size() > 1 && trim(above).empty()) {
    const auto rest = read(std::string("{}").append(below), parse_yaml_or_json);
    if (!rest.empty()) wanted.insert(wanted.end(), rest.begin() + 1, rest.end());
    text += below;
  }
  return read(std::move(text), parse_yaml_or_json) == wanted;
}

Result<Replacement> carry_out(WrittenDocuments& documents, const Plan& plan) {
  const auto& document = *plan.document;
  const auto refuse = [&](const char* reason) { return fail(document.place(document.root.begin) + ": " + reason); };
  auto wanted = wanted_documents(plan);
  if (wanted.front().members().empty() && !wanted.front().is_array())
    return refuse("the edit would leave nothing of this document");
  const bool becomes_list = wanted.size() > 1 && is_lone_json(document);
  auto [text, doubt] = revise(documents, document, wanted.front(),
                              becomes_list ? std::span<const Value>() : std::span(wanted).subspan(1));
  const auto lent_ending = document.text().substr(document.end - document.begin);
  if (text.ends_with(lent_ending)) text.resize(text.size() - lent_ending.size());

  if (becomes_list) {
    text = as_list(text, std::span(wanted).subspan(1), document.file->text().find("\r\n") != std::string_view::npos);
    wanted = {Value::object(
        {{"apiVersion", Value::string("v1")}, {"kind", Value::string("List")}, {"items", Value::array(wanted)}})};
  }

  if (reads_in_place(document, text, wanted))
    return Replacement{document.begin, document.end, std::move(text), std::move(wanted)};
  if (doubt) return fail(*doubt);
  return refuse(k_too_intricate);
}

/// One for each edited document, in the order of the file.
Result<std::vector<Replacement>> replacements_for(const SourceFile& file, std::span<const ObjectEdits> changes) {
  WrittenDocuments documents(file);
  std::map<std::size_t, Plan> plans;
  for (const auto& change : changes) {
    const auto document = documents.around(change.object);
    if (!document) return fail(document.error());
    auto& plan = plans.try_emplace((*document)->begin, Plan{*document, {(*document)->root.value}}).first->second;
    auto* objects = objects_at(plan, change.object);
    if (objects == nullptr) return fail(to_string(change.object) + ": this is neither a document nor a List's item");
    objects->front() = apply_in_place(objects->front(), change.edits, file);
    objects->insert(objects->end(), change.added.begin(), change.added.end());
  }
  std::vector<Replacement> replacements;
  for (const auto& [begin, plan] : plans) {
    auto replacement = carry_out(documents, plan);
    if (!replacement) return fail(replacement.error());
    replacements.push_back(std::move(*replacement));
  }
  return replacements;
}

std::string replaced(std::string_view text, std::size_t begin, std::size_t end,
                     std::span<const Replacement> replacements) {
  std::string out;
  for (const auto& replacement : replacements) {
    out.append(text.substr(begin, replacement.begin - begin)).append(replacement.text);
    begin = replacement.end;
  }
  return out.append(text.substr(begin, end - begin));
}

/// In a file that starts as JSON, only reading all of it shows for certain where kubectl turns to YAML.
bool reads_as_replaced(const SourceFile& file, const std::string& text, std::span<const Replacement> replacements) {
  if (!trim(file.text()).starts_with('{')) return true;
  std::vector<Finding> ignored;
  const auto before = parse_yaml_or_json(file, ignored);
  if (!before) return true;
  Objects wanted;
  for (const auto& document : *before) {
    if (replacements.empty() || document.span().begin < replacements.front().begin) {
      wanted.push_back(document);
      continue;
    }
    wanted.insert(wanted.end(), replacements.front().documents.begin(), replacements.front().documents.end());
    replacements = replacements.subspan(1);
  }
  const SourceFile result(file.name(), text);
  const auto after = parse_yaml_or_json(result, ignored);
  return after && *after == wanted;
}

std::size_t count_lines(std::string_view text) { return static_cast<std::size_t>(std::ranges::count(text, '\n')); }

std::size_t window_begin(std::string_view text, const Replacement& replacement, std::size_t context) {
  auto at = line_begin(text, replacement.begin);
  for (; context > 0 && at > 0; --context) at = line_begin(text, at - 1);
  return at;
}

/// Lines that are added at the end may equal those that follow, and a diff then shows them that much further down.
std::size_t window_end(std::string_view text, const Replacement& replacement, std::size_t context) {
  auto at = replacement.end;
  for (auto lines = count_lines(replacement.text) + 1; lines > 0; --lines) at = next_line(text, at);
  for (; context > 0 && at < text.size(); --context) at = next_line(text, at);
  return at;
}

}  // namespace

Result<std::string> splice(const SourceFile& file, std::span<const ObjectEdits> changes) {
  const auto replacements = replacements_for(file, changes);
  if (!replacements) return fail(replacements.error());
  auto text = replaced(file.text(), 0, file.text().size(), *replacements);
  if (replacements->empty() || reads_as_replaced(file, text, *replacements)) return text;
  return fail(to_string(changes.front().object) + ": " + k_too_intricate);
}

Result<std::string> splice_hunks(const SourceFile& file, std::span<const ObjectEdits> changes, std::size_t context) {
  const auto replacements = replacements_for(file, changes);
  if (!replacements) return fail(replacements.error());
  const auto text = file.text();
  std::string hunks;
  std::size_t lines_added = 0;
  std::size_t lines_removed = 0;
  for (auto next = replacements->begin(); next != replacements->end();) {
    const auto first = next;
    const auto begin = window_begin(text, *first, context);
    auto end = begin;
    for (; next != replacements->end() && window_begin(text, *next, context) <= end; ++next) {
      end = std::max(end, window_end(text, *next, context));
    }
    const auto before = text.substr(begin, end - begin);
    const auto after = replaced(text, begin, end, {first, next});
    const auto line = file.position(begin).line;
    hunks += diff_excerpts({before, line}, {after, line + lines_added - lines_removed}, context);
    lines_added += count_lines(after);
    lines_removed += count_lines(before);
  }
  return hunks;
}

}  // namespace podfit
