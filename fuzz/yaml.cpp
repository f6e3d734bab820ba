#include "document/yaml.hpp"

#include "document/encoding.hpp"
#include "document/json.hpp"
#include "document/yaml_writer.hpp"
#include "target.hpp"

namespace podfit::fuzz {
namespace {

void check_span(Span span, const SourceFile& file) {
  const auto text = file.text();
  require(span.file == &file && span.begin <= span.end && span.end <= text.size(), "a span lies in its file");
  for (const auto at : {span.begin, span.end})
    require(at == text.size() || starts_character(text[at]), "a span cuts no character");
}

void check_tree(const Value& value, const SourceFile& file) {
  check_span(value.span(), file);
  require(is_utf8(value.text()), "a scalar is valid UTF-8", value.text());
  for (const auto& item : value.items()) check_tree(item, file);
  for (const auto& [key, member] : value.members()) {
    require(&value[key] == &member, "keys are distinct", key);
    check_tree(member, file);
  }
}

bool reads_as(std::string text, const std::vector<Value>& documents, decltype(&parse_yaml) parse) {
  const SourceFile file("f", std::move(text));
  std::vector<Finding> dropped;
  const auto read = parse(file, dropped);
  return read && *read == documents;
}

void check_round_trips(const Value& document) {
  for (const auto& json : {to_json(document), to_indented_json(document)}) {
    const auto read = parse_json(json);
    require(read && *read == document, "JSON that was written reads back", json);
  }
  const auto yaml = to_yaml(document);
  require(reads_as(yaml, {document}, parse_yaml), "YAML that was written reads back", yaml);
}

}  // namespace

void fuzz_yaml(std::string_view bytes) {
  // An API server's answers reach the JSON reader without being decoded.
  if (const auto json = parse_json(bytes); json && *json) check_round_trips(*json);

  const auto text = decoded(bytes);
  if (!text) return;
  const SourceFile file("f", *text);
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(file, dropped);
  if (!documents) return require_place(documents.error(), "f", *text);
  for (const auto& finding : dropped)
    for (const auto& label : finding.labels) check_span(label.span, file);
  for (const auto& document : *documents) {
    check_tree(document, file);
    check_round_trips(document);
  }
  if (text->find('\r') == std::string::npos)
    require(reads_as(replaced(*text, '\n', "\r\n"), *documents, parse_yaml_or_json), "CRLF reads as LF does");
}

}  // namespace podfit::fuzz
