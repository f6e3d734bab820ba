#include "source/api/kubeconfig_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "document/scalar.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"

namespace podfit::api {
namespace {

/// `InputFile` would take a lone dash for standard input.
std::string as_file(const std::string& path) { return path == "-" ? "./-" : path; }

/// The readers show a piece of their input in quotes, after `&`, or as a number. Here it could be a credential,
/// unless it is one character.
Error without_quotation(const Error& error, const SourceFile& file) {
  const auto cause = error.message.find(": ", file.name().size());
  const auto text = error.message.substr(0, error.message.find(", found \"", cause));
  constexpr std::string_view k_marks = "\"&0123456789";
  auto at = text.find_first_of(k_marks, cause);
  while (at != std::string::npos && at + 2 < text.size() && text[at] == '"' && text[at + 2] == '"')
    at = text.find_first_of(k_marks, at + 3);
  if (at == std::string::npos) return {text};
  return {error.message.substr(0, cause) + ": this is not valid YAML or JSON"};
}

void merge(const Value& config, const std::string& noun, Kubeconfig::Entries& entries, KubeconfigFields& fields) {
  std::set<std::string> names;
  for (const auto& item : fields.list(config, noun + 's')) {
    if (item && !item.is_object()) fields.refuse(item, fmt::format("expected a name and a {}", noun));
    auto name = fields.text(item, "name");
    if (!names.insert(name).second) fields.refuse(item, fmt::format("there is a second {} {}", noun, quote(name)));
    const auto body = fields.mapping(item, noun);
    entries.try_emplace(std::move(name), body ? body : Value::object({}, item.span()));
  }
}

}  // namespace

Result<> Kubeconfig::add(const std::string& path) {
  const auto file = read_source_file(as_file(path));
  if (!file) return fail(file.error());
  files.push_back(*file);
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(**file, dropped);
  if (!documents) return fail(without_quotation(documents.error(), **file));
  if (documents->empty()) return {};

  const auto& config = documents->front();
  KubeconfigFields fields;
  const auto is = [&](std::string_view key, std::string_view value) {
    return config[key].empty() || config[key].text() == value;
  };
  if (!config.is_object() || !is("apiVersion", "v1") || !is("kind", "Config"))
    fields.refuse(config, "this is not a kubeconfig, which has apiVersion v1 and kind Config");
  if (!fields.text(config, "current-context").empty() && !current_context) current_context = config["current-context"];
  merge(config, "cluster", clusters, fields);
  merge(config, "user", users, fields);
  merge(config, "context", contexts, fields);
  return fields.outcome();
}

const Value& KubeconfigFields::typed(const Value& parent, std::string_view key, Value::Type type,
                                     std::string_view expected) {
  static const Value k_missing;
  const auto& value = parent[key];
  if (value.type() == type) return value;
  if (value) refuse(value, fmt::format("{} must be {}", key, expected));
  return k_missing;
}

std::string KubeconfigFields::text(const Value& parent, std::string_view key) {
  auto text = typed(parent, key, Value::Type::String, "a string").str();
  if (text.find('\0') != std::string::npos) refuse(parent[key], fmt::format("{} holds a null byte", key));
  return text;
}

bool KubeconfigFields::flag(const Value& parent, std::string_view key) {
  return typed(parent, key, Value::Type::Boolean, "true or false, with no quotes").is_true();
}

Value KubeconfigFields::mapping(const Value& parent, std::string_view key) {
  return typed(parent, key, Value::Type::Object, "a mapping");
}

std::span<const Value> KubeconfigFields::list(const Value& parent, std::string_view key) {
  return typed(parent, key, Value::Type::Array, "a list").items();
}

std::vector<std::string> KubeconfigFields::texts(const Value& parent, std::string_view key) {
  std::vector<std::string> texts;
  for (const auto& item : list(parent, key)) {
    if (item && !item.is_string()) refuse(item, fmt::format("each item of {} must be a string", key));
    texts.push_back(item.str());
  }
  return texts;
}

std::string KubeconfigFields::path(const Value& parent, std::string_view key) {
  auto written = text(parent, key);
  const auto* file = parent[key].span().file;
  if (written.empty() || file == nullptr) return written;
  std::error_code error;
  return (std::filesystem::absolute(file->name(), error).parent_path() / written).lexically_normal().string();
}

std::string KubeconfigFields::content(const Value& parent, const std::string& key) {
  const auto data_key = key + "-data";
  const auto data = text(parent, data_key);
  const auto file_name = path(parent, key);
  if (!data.empty()) {
    if (!file_name.empty()) refuse(parent[key], fmt::format("{} and {} cannot both be given", key, data_key));
    const auto bytes = resolve_tagged(data, "tag:yaml.org,2002:binary");
    if (!bytes) refuse(parent[data_key], data_key + " must be base64");
    return bytes ? bytes->text : "";
  }
  if (file_name.empty()) return {};
  const auto file = read_source_file(file_name);
  // People paste the key itself where its path belongs, so the path is not shown.
  if (!file)
    refuse(parent[key], fmt::format("cannot read the {} file{}", key, file.error().message.substr(file_name.size())));
  else if ((*file)->text().empty())
    refuse(parent[key], fmt::format("the {} file is empty", key));
  return file ? std::string((*file)->text()) : "";
}

void KubeconfigFields::refuse(const Value& place, std::string_view cause) {
  if (!m_fault)
    m_fault = Error{place.span() ? fmt::format("{}: {}", to_string(place.span()), cause) : std::string(cause)};
}

Result<> KubeconfigFields::outcome() const {
  if (m_fault) return fail(*m_fault);
  return {};
}

}  // namespace podfit::api
