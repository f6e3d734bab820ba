#include "model/validation/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

#include "base/text.hpp"

namespace podfit::validation {
namespace {

constexpr std::int64_t k_int32_max = std::numeric_limits<std::int32_t>::max();
constexpr std::string_view k_name_rule =
    "consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";
constexpr std::string_view k_name_examples =
    "(e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is "
    "'([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_lower_or_digit(char c) { return is_lower(c) || is_digit(c); }
bool is_alphanumeric(char c) { return is_lower_or_digit(c) || (c >= 'A' && c <= 'Z'); }

bool consists_of(std::string_view text, bool (*is_plain)(char), std::string_view others) {
  return !text.empty() &&
         std::ranges::all_of(text, [&](char c) { return is_plain(c) || others.find(c) != std::string_view::npos; });
}

/// As `consists_of`, with `others` only inside.
bool is_word(std::string_view text, bool (*is_plain)(char), std::string_view others) {
  return consists_of(text, is_plain, others) && is_plain(text.front()) && is_plain(text.back());
}

bool is_label(std::string_view text) { return is_word(text, is_lower_or_digit, "-"); }
bool is_subdomain(std::string_view text) { return std::ranges::all_of(split(text, '.'), is_label); }

Faults at_most(std::size_t length, std::string_view text) {
  if (text.size() <= length) return {};
  return {fmt::format("must be no more than {} characters", length)};
}

Faults port_name(std::string_view text) {
  auto faults = at_most(15, text);
  if (!consists_of(text, is_lower_or_digit, "-")) {
    faults.emplace_back("must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)");
  }
  if (std::ranges::none_of(text, is_lower)) faults.emplace_back("must contain at least one letter (a-z)");
  if (text.find("--") != std::string_view::npos) faults.emplace_back("must not contain consecutive hyphens");
  if (text.starts_with('-') || text.ends_with('-')) faults.emplace_back("must not begin or end with a hyphen");
  return faults;
}

Faults env_name(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '='; })) return {};
  return {"a valid environment variable name must consist only of printable ASCII characters other than '='"};
}

Faults config_key(std::string_view text) {
  auto faults = at_most(253, text);
  if (!consists_of(text, is_alphanumeric, "-._")) {
    faults.emplace_back(
        "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or 'KEY_NAME', "
        " or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')");
  }
  if (text == "." || text == "..") {
    faults.push_back(fmt::format("must not be '{}'", text));
  } else if (text.starts_with("..")) {
    faults.emplace_back("must not start with '..'");
  }
  return faults;
}

Faults search_domain(std::string_view text) {
  if (text == ".") return {};
  if (text.ends_with('.')) text.remove_suffix(1);
  const auto is_part = [](std::string_view part) {
    return is_word(part.substr(part.starts_with('_') ? 1 : 0), is_lower_or_digit, "-_");
  };
  if (std::ranges::all_of(split(text, '.'), is_part)) return {};
  return {
      "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and must "
      "start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is "
      "'_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*')"};
}

Faults sysctl_name(std::string_view text) {
  std::string dotted(text);
  std::ranges::replace(dotted, '/', '.');
  const auto is_part = [](std::string_view part) { return is_word(part, is_lower_or_digit, "-_"); };
  if (text.size() <= 253 && std::ranges::all_of(split(dotted, '.'), is_part)) return {};
  return {
      "must have at most 253 characters and match regex "
      "^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$"};
}

/// IPv6 addresses are checked only for their characters.
Faults ip_address(std::string_view text) {
  const auto parts = split(text, '.');
  const bool is_v4 = parts.size() == 4 && std::ranges::all_of(parts, [](std::string_view part) {
                       return consists_of(part, is_digit, "") && parse_integer(part).value_or(256) < 256;
                     });
  if (is_v4 || (std::ranges::count(text, ':') >= 2 && consists_of(text, is_digit, "abcdefABCDEF:."))) return {};
  return {"must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"};
}

void check_range(const Field& field, std::int64_t low, std::int64_t high, std::string_view detail = {}) {
  if (field.number() >= low && field.number() <= high) return;
  field.invalid(Value::integer(field.number()),
                detail.empty() ? fmt::format("must be between {} and {}, inclusive", low, high) : std::string(detail));
}

void check_floor(const Field& field, std::int64_t low, std::string_view detail) {
  check_range(field, low, std::numeric_limits<std::int64_t>::max(), detail);
}

void check_natural(const Field& field) { check_floor(field, 0, "must be greater than or equal to 0"); }

void check_port(const Field& port) {
  if (!port.value().is_string()) return check_range(port, 1, 65535);
  check_text(parse_integer(port.text()) ? port.hinting("remove the quotes: a string is a port's name") : port,
             port_name);
}

void check_no_backsteps(const Field& path) {
  if (std::ranges::count(split(path.text(), '/'), "..") > 0) path.invalid("must not contain '..'");
}

void check_driver_name(const Field& name) {
  if (name.text().size() > 63) name.too_long(63);
  for (const auto& fault : dns_subdomain(lowercase(name.text()))) name.invalid(fault);
}

template <TextFormat format>
void text_check(const Field& field) {
  check_text(field, format);
}

constexpr auto k_formats = std::to_array<std::pair<std::string_view, Check>>({
    {"aboveZero", [](const Field& field) { check_floor(field, 1, "must be greater than 0"); }},
    {"absolutePath",
     [](const Field& field) {
       if (!field.text().starts_with('/')) field.invalid("must be an absolute path");
     }},
    {"amount", check_amount},
    {"className",
     [](const Field& field) {
       if (!field.text().empty()) check_text(field, dns_subdomain);
     }},
    {"configKey", text_check<config_key>},
    {"deadline", [](const Field& field) { check_range(field, 1, k_int32_max); }},
    {"driver", check_driver_name},
    {"envName", text_check<env_name>},
    {"id", [](const Field& field) { check_range(field, 0, k_int32_max); }},
    {"ip", text_check<ip_address>},
    {"label", text_check<dns_label>},
    {"labelValue", text_check<label_value>},
    {"labels", check_labels},
    {"mode", check_file_mode},
    {"natural", check_natural},
    {"noBacksteps", check_no_backsteps},
    {"port", check_port},
    {"portName", text_check<port_name>},
    {"positive", [](const Field& field) { check_floor(field, 1, "must be greater than zero"); }},
    {"projectedPath", check_projected_path},
    {"provisioner", [](const Field& field) { check_text(field, lowercase(field.text()), qualified_name); }},
    {"qualified", text_check<qualified_name>},
    {"relativePath", check_relative_path},
    {"searchDomain", text_check<search_domain>},
    {"share", check_share},
    {"subdomain", text_check<dns_subdomain>},
    {"subdomainPrefix",
     [](const Field& field) {
       for (const auto& fault : dns_subdomain(as_prefix(field.text()))) field.invalid(fault);
     }},
    {"sysctl", text_check<sysctl_name>},
    {"weight", [](const Field& field) { check_range(field, 1, 100, "must be in the range 1-100"); }},
});

}  // namespace

Faults dns_label(std::string_view text) {
  auto faults = at_most(63, text);
  if (is_label(text)) return faults;
  faults.emplace_back(is_subdomain(text)
                          ? "must not contain dots"
                          : "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and "
                            "must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex "
                            "used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')");
  return faults;
}

Faults dns_1035_label(std::string_view text) {
  auto faults = at_most(63, text);
  if (is_label(text) && is_lower(text.front())) return faults;
  faults.emplace_back(
      "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, "
      "and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is "
      "'[a-z]([-a-z0-9]*[a-z0-9])?')");
  return faults;
}

Faults dns_subdomain(std::string_view text) {
  auto faults = at_most(253, text);
  if (is_subdomain(text)) return faults;
  faults.emplace_back(
      "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start "
      "and end with an alphanumeric character (e.g. 'example.com', regex used for validation is "
      "'[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')");
  return faults;
}

Faults path_segment(std::string_view text) {
  if (text == "." || text == "..") return {fmt::format("may not be '{}'", text)};
  Faults faults;
  for (const char banned : {'/', '%'}) {
    if (text.find(banned) != std::string_view::npos) faults.push_back(fmt::format("may not contain '{}'", banned));
  }
  return faults;
}

Faults qualified_name(std::string_view text) {
  const auto parts = split(text, '/');
  if (parts.size() > 2) {
    return {fmt::format(
        "a qualified name must {} {} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')",
        k_name_rule, k_name_examples)};
  }
  Faults faults;
  if (parts.size() == 2) {
    for (const auto& fault : parts[0].empty() ? Faults{"must be non-empty"} : dns_subdomain(parts[0])) {
      faults.push_back("prefix part " + fault);
    }
  }
  const auto name = parts.back();
  if (name.empty()) faults.emplace_back("name part must be non-empty");
  for (const auto& fault : at_most(63, name)) faults.push_back("name part " + fault);
  if (!is_word(name, is_alphanumeric, "-_."))
    faults.push_back(fmt::format("name part must {} {}", k_name_rule, k_name_examples));
  return faults;
}

Faults label_value(std::string_view text) {
  auto faults = at_most(63, text);
  if (text.empty() || is_word(text, is_alphanumeric, "-_.")) return faults;
  faults.push_back(fmt::format(
      "a valid label must be an empty string or {} (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for "
      "validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')",
      k_name_rule));
  return faults;
}

std::string as_prefix(std::string_view name) {
  if (name.size() < 2 || !name.ends_with('-')) return std::string(name);
  return std::string(name.substr(0, name.size() - 2)) + 'a';
}

bool check_text(const Field& field, TextFormat format) { return check_text(field, field.text(), format); }

bool check_text(const Field& field, std::string_view text, TextFormat format) {
  const auto faults = format(text);
  for (const auto& fault : faults) field.invalid(Value::string(text), fault);
  return faults.empty();
}

void check_labels(const Field& labels) {
  for (const auto& member : labels.value().members()) {
    const auto label = labels[member.key].reported_as(labels);
    check_text(label, member.key, qualified_name);
    check_text(label, label_value);
  }
}

void check_annotations(const Field& annotations) {
  constexpr std::size_t k_most_bytes = 262144;
  std::size_t bytes = 0;
  for (const auto& [key, value] : annotations.value().members()) {
    for (const auto& fault : qualified_name(lowercase(key))) {
      annotations[key].reported_as(annotations).invalid(Value::string(key), fault);
    }
    bytes += key.size() + value.text().size();
  }
  if (bytes > k_most_bytes) annotations.too_long(k_most_bytes);
}

void check_relative_path(const Field& path) {
  if (path.text().starts_with('/')) path.invalid("must be a relative path");
  check_no_backsteps(path);
}

void check_projected_path(const Field& path) {
  check_relative_path(path);
  if (path.text().starts_with("..") && !path.text().starts_with("../")) path.invalid("must not start with '..'");
}

void check_file_mode(const Field& mode) {
  check_range(mode.hinting("a mode with no leading zero is decimal: 0644 is 420"), 0, 0777,
              "must be a number between 0 and 0777 (octal), both inclusive");
}

void check_amount(const Field& amount) {
  if (!amount.value().is_string()) return check_natural(amount);
  const auto text = amount.text();
  if (text.ends_with('%') && consists_of(text.substr(0, text.size() - 1), is_digit, "")) return;
  amount.hinting(parse_integer(text) ? "remove the quotes" : "")
      .invalid(
          "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', regex used "
          "for validation is '[0-9]+%')");
}

void check_share(const Field& share) {
  check_amount(share);
  const auto text = share.text();
  if (text.ends_with('%') && parse_integer(text.substr(0, text.size() - 1)).value_or(0) > 100) {
    share.invalid("must not be greater than 100%");
  }
}

Check format_named(std::string_view name) {
  for (const auto& [known, check] : k_formats) {
    if (known == name) return check;
  }
  throw std::logic_error("the schema names an unknown format " + std::string(name));
}

}  // namespace podfit::validation
