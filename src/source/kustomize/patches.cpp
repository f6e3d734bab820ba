#include "source/kustomize/patches.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"

namespace podfit::kustomize {
namespace {

/// At each `separator` that is outside the brackets and has no backslash before it.
std::vector<std::string> split_outside(std::string_view text, char separator, std::string_view brackets) {
  std::vector<std::string> parts(1);
  bool is_inside = false;
  for (const char each : text) {
    if (brackets.find(each) != k_nowhere) is_inside = each == brackets.front();
    if (each == separator && parts.back().ends_with('\\')) {
      parts.back().back() = each;
    } else if (each == separator && !is_inside) {
      parts.emplace_back();
    } else {
      parts.back() += each;
    }
  }
  return parts;
}

bool names_item(std::string_view step, const Value& item, std::size_t index) {
  const auto equals = step.find('=');
  if (equals == k_nowhere) return step == "*" || step == std::to_string(index);
  const auto& value = equals == 0 ? item : item[step.substr(0, equals)];
  return value && fits_pattern(value.text(), step.substr(equals + 1));
}

bool fits_requirement(const Value& labels, std::string_view requirement) {
  if (requirement.starts_with('!')) return !labels[trim(requirement.substr(1))];
  const auto key = requirement.substr(0, requirement.find_first_of(" \t\r\n!=<>"));
  const auto rest = trim(requirement.substr(key.size()));
  const auto& label = labels[key];
  if (rest.empty()) return static_cast<bool>(label);
  if (rest.starts_with('<') || rest.starts_with('>')) {
    const auto have = parse_integer(label.text());
    const auto bound = parse_integer(trim(rest.substr(1)));
    return have && bound && (rest.starts_with('>') ? *have > *bound : *have < *bound);
  }
  const auto open = rest.find('(');
  const auto listed = open != k_nowhere ? rest.substr(open + 1, rest.find(')') - open - 1)
                                        : rest.substr(std::min(rest.find_first_not_of("!="), rest.size()));
  const bool is_listed =
      label && std::ranges::any_of(split(listed, ','), [&](auto value) { return trim(value) == label.text(); });
  return is_listed != (rest.starts_with('!') || rest.starts_with("notin"));
}

}  // namespace

std::string json_pointer(const Path& path) {
  std::string pointer;
  for (const auto& step : path) {
    pointer += '/';
    for (const char each : step.index() == 0 ? std::get<0>(step) : std::to_string(std::get<1>(step)))
      pointer += each == '~' ? "~0" : (each == '/' ? "~1" : std::string(1, each));
  }
  return pointer;
}

std::vector<Path> field_paths(const Value& object, std::string_view field_path, bool creates) {
  std::vector<Path> paths(1);
  for (auto step : split_outside(field_path, '.', "[]")) {
    if (step.empty()) continue;
    if (step.starts_with('[') && step.ends_with(']')) step = step.substr(1, step.size() - 2);
    std::vector<Path> longer;
    for (const auto& path : paths) {
      const auto& value = value_at(object, path);
      for (std::size_t index = 0; index < value.items().size(); ++index) {
        if (names_item(step, value.at(index), index)) longer.push_back(path / Path{index});
      }
      if (!value.is_array() && (creates || !value[step].is_missing())) longer.push_back(path / Path{step});
    }
    paths = std::move(longer);
  }
  return paths;
}

bool fits_selector(const Value& labels, std::string_view selector) {
  return std::ranges::all_of(split_outside(selector, ',', "()"), [&](const std::string& requirement) {
    return trim(requirement).empty() || fits_requirement(labels, trim(requirement));
  });
}

bool fits_pattern(std::string_view text, std::string_view pattern) {
  // The library recurses on both, and no name is longer than this.
  constexpr std::size_t k_longest = 2000;
  if (pattern.empty() || text == pattern) return true;
  if (pattern.find_first_of(".*+?|()[]{}^$\\") == k_nowhere || std::max(text.size(), pattern.size()) > k_longest)
    return false;
  try {
    return std::regex_match(text.begin(), text.end(), std::regex(pattern.begin(), pattern.end()));
  } catch (const std::regex_error&) {
    return false;
  }
}

}  // namespace podfit::kustomize
