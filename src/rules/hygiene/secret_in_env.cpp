#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

bool is_placeholder_value(std::string_view value) {
  return value.empty() || value.starts_with('<') || value.starts_with('$') || contains(value, "$(") ||
         contains(value, "${") || contains(value, "{{");
}

bool is_url_with_password(std::string_view value) {
  const auto scheme_end = value.find("://");
  if (scheme_end == std::string_view::npos) return false;
  const auto rest = value.substr(scheme_end + 3);
  const auto authority = rest.substr(0, rest.find_first_of("/?# ,"));
  const auto at = authority.rfind('@');
  const auto colon = authority.find(':');
  return at != std::string_view::npos && colon < at &&
         !is_placeholder_value(authority.substr(colon + 1, at - colon - 1));
}

bool is_credential(const Value& variable) {
  const auto value = trim(variable["value"].text());
  if (is_url_with_password(value) || contains(value, "PRIVATE KEY-----")) return true;
  // These say where the credential is.
  if (is_placeholder_value(value) || value.starts_with('/') || value.starts_with("./") || value.starts_with("vault:") ||
      value.starts_with("arn:") || contains(value, "://"))
    return false;
  // INSERT_API_TOKEN is there for a script to replace.
  if (value != variable["name"].text() && contains(value, variable["name"].text()) && contains(value, "_"))
    return false;
  const auto word = lowercase(value);
  for (const auto* setting : {"true", "false", "yes", "no", "on", "off", "0", "1", "none", "null"}) {
    if (word == setting) return false;
  }

  auto name = '_' + lowercase(variable["name"].text());
  std::ranges::replace_if(name, [](char each) { return each == '-' || each == '.'; }, '_');
  // TLS_SECRET=webhook-tls names a Secret, and MAX_TOKEN=512 is a count.
  if (name.ends_with("_secret"))
    return !contains(value, "-") || value.find_first_not_of("abcdefghijklmnopqrstuvwxyz-/") != std::string_view::npos;
  if (name.ends_with("_token")) return !parse_integer(value);
  // For S3, the access key is the user's name.
  if (name.ends_with("minio_access_key") || name.ends_with("s3_access_key")) return false;
  constexpr std::string_view k_endings[] = {"password",    "passwd",       "passphrase",      "_pass",
                                            "apikey",      "_api_key",     "_secret_key",     "_secretkey",
                                            "_access_key", "_private_key", "_encryption_key", "_signing_key"};
  return std::ranges::any_of(k_endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

/// A report quotes the line that it points at, so that must be one with no credential on it.
bool may_quote(const Span& span, std::span<const Span> values) {
  if (!span) return false;
  const auto line = span.file->position(span.begin).line;
  const auto begin = span.file->line_start(line);
  const auto end = begin + span.file->line(line).size();
  return std::ranges::none_of(
      values, [&](const Span& value) { return value.file == span.file && value.begin < end && value.end > begin; });
}

std::vector<Advice> check_secret_in_env(const Subject& subject) {
  std::vector<std::pair<const WrittenContainer*, Value>> variables;
  std::vector<Span> values;
  for (const auto& container : subject.containers) {
    for (const auto& variable : container.written["env"].items()) {
      if (!is_credential(variable)) continue;
      variables.emplace_back(&container, variable);
      values.push_back(variable["value"].span());
    }
  }
  std::vector<Advice> found;
  for (const auto& [container, variable] : variables) {
    Advice advice{.message = fmt::format("container {} has a credential written out in {}", quote(container->name),
                                         variable["name"].text()),
                  .labels = {},
                  .key = container->name + '/' + variable["name"].str(),
                  .help = "read it from a Secret with valueFrom.secretKeyRef, and replace the credential"};
    for (const auto& span : {variable["name"].span(), container->written["env"].span(), container->label().span}) {
      if (advice.labels.empty() && may_quote(span, values)) advice.labels.push_back({span});
    }
    found.push_back(std::move(advice));
  }
  return found;
}

}  // namespace

const Rule k_secret_in_env{
    .id = "secret-in-env",
    .severity = Severity::Warning,
    .summary = "a credential is written into a manifest",
    .harm =
        "Everyone who can read the repository, the workload or its pods can read the value. The rule looks for "
        "variables named like a password, token or key, for private keys, and for URLs with a password. It is quiet "
        "for switches, paths, placeholders and references to other variables. The finding never shows the value, and "
        "so it offers no diff.",
    .cure =
        "Put the value in a Secret, read it with `valueFrom.secretKeyRef`, and replace the credential, since it stays"
        " in the repository's history.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
      env:
        - name: DB_PASSWORD
          value: not-a-real-one
)",
    .check = check_secret_in_env,
};

}  // namespace podfit::rules
