#include "simulation/ignored_differences.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

using Paths = std::vector<Path>;

Paths children_of(const Value& root, const Path& path) {
  const auto& value = value_at(root, path);
  Paths children;
  for (std::size_t index = 0; index < value.items().size(); ++index) children.push_back(path / Path{index});
  for (const auto& member : value.members()) children.push_back(path / Path{member.key});
  return children;
}

/// Follows a jq path expression through a tree as it reads it. It knows fields, indexes, `[]`, `?`, pipes, and `select`
/// with `==`, `!=`, `startswith`, `endswith` and `contains`, joined by `and` and `or`.
class JqPath {
 public:
  JqPath(std::string_view text, const Value& root) : m_rest(text), m_root(root) {}

  /// Nothing if the expression is outside that subset, whatever the tree.
  std::optional<Paths> run() {
    Paths paths = {{}};
    do {
      paths = take("select") ? select(paths) : steps(std::move(paths));
    } while (m_is_read && take("|"));
    return m_is_read && trim(m_rest).empty() ? std::optional(std::move(paths)) : std::nullopt;
  }

 private:
  bool take(std::string_view token) {
    m_rest = trim(m_rest);
    if (!m_rest.starts_with(token)) return false;
    m_rest.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) { m_is_read = take(token) && m_is_read; }

  std::string_view word() {
    constexpr std::string_view k_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const auto found = m_rest.substr(0, m_rest.find_first_not_of(k_letters));
    m_rest.remove_prefix(found.size());
    return found;
  }

  Value literal() {
    m_rest = trim(m_rest);
    std::string text;
    if (m_rest.starts_with('"')) {
      std::size_t end = 1;
      while (end < m_rest.size() && m_rest[end] != '"') end += m_rest[end] == '\\' ? 2 : 1;
      text = m_rest.substr(0, end + 1);
      m_rest.remove_prefix(text.size());
    } else {
      text = word();
    }
    const auto list = parse_json('[' + text + ']').value_or(Value());
    m_is_read = m_is_read && list.items().size() == 1;
    return list.at(0);
  }

  Paths items_of(const Paths& paths) const {
    Paths found;
    for (const auto& path : paths) std::ranges::move(children_of(m_root, path), std::back_inserter(found));
    return found;
  }

  /// `is_single` keeps one path for each that is given, and so admits no `[]`.
  Paths steps(Paths paths, bool is_single = false) {
    m_is_read = m_is_read && trim(m_rest).starts_with('.');
    while (m_is_read) {
      Value key;
      if (take("?")) continue;
      if (take("[")) {
        if (!is_single && take("]")) {
          paths = items_of(paths);
          continue;
        }
        key = literal();
        expect("]");
      } else if (take(".")) {
        m_is_read = !m_rest.starts_with('.');
        key = m_rest.starts_with('"') ? literal() : Value::string(word());
        if (key.empty()) continue;
      } else {
        break;
      }
      for (auto& path : paths)
        path = path / (key.is_string() ? Path{key.str()} : Path{static_cast<std::size_t>(key.integer_or(0))});
    }
    return paths;
  }

  std::vector<bool> comparison(const Paths& paths) {
    const auto subjects = steps(paths, true);
    std::string_view test;
    if (take("|")) {
      m_rest = trim(m_rest);
      test = word();
      m_is_read = m_is_read && (test == "startswith" || test == "endswith" || test == "contains");
      expect("(");
    } else if (take("!=")) {
      test = "!=";
    } else {
      expect("==");
      test = "==";
    }
    const auto wanted = literal();
    if (!test.ends_with('=')) expect(")");
    std::vector<bool> holds;
    for (const auto& path : subjects) {
      const auto& value = value_at(m_root, path);
      if (test.ends_with('=')) {
        holds.push_back((value == wanted || (!value && !wanted)) == (test == "=="));
      } else if (test == "contains") {
        holds.push_back(value.text().find(wanted.text()) != std::string_view::npos);
      } else {
        holds.push_back(test == "startswith" ? value.text().starts_with(wanted.text())
                                             : value.text().ends_with(wanted.text()));
      }
    }
    return holds;
  }

  Paths select(const Paths& paths) {
    expect("(");
    std::vector<bool> any(paths.size());
    do {
      std::vector<bool> all(paths.size(), true);
      do {
        const auto holds = comparison(paths);
        for (std::size_t i = 0; i < paths.size(); ++i) all[i] = all[i] && holds[i];
      } while (m_is_read && take("and"));
      for (std::size_t i = 0; i < paths.size(); ++i) any[i] = any[i] || all[i];
    } while (m_is_read && take("or"));
    expect(")");
    Paths kept;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (any[i]) kept.push_back(paths[i]);
    }
    return trim(m_rest).starts_with('.') ? steps(std::move(kept)) : kept;
  }

  std::string_view m_rest;
  const Value& m_root;
  bool m_is_read = true;
};

/// RFC 6901.
std::optional<Paths> follow_pointer(std::string_view pointer, const Value& root) {
  if (!pointer.starts_with('/')) return std::nullopt;
  Path path;
  for (const auto token : split(pointer.substr(1), '/')) {
    std::string key;
    for (std::size_t i = 0; i < token.size(); ++i) {
      const auto pair = token.substr(i, 2);
      key += pair == "~1" ? '/' : token[i];
      if (pair == "~0" || pair == "~1") ++i;
    }
    const auto index = value_at(root, path).is_array() ? parse_integer(key) : std::nullopt;
    path = path / (index ? Path{static_cast<std::size_t>(*index)} : Path{key});
  }
  return Paths{path};
}

constexpr std::string_view k_path_lists[] = {"jsonPointers", "jqPathExpressions"};

std::optional<Paths> follow(std::string_view list, const Value& text, const Value& root) {
  return list == "jsonPointers" ? follow_pointer(text.text(), root) : JqPath(text.text(), root).run();
}

bool covers(const Paths& selected, const Value& root, const Path& path) {
  const auto is_above = [&](const Path& each) {
    return each.size() <= path.size() && std::equal(each.begin(), each.end(), path.begin());
  };
  if (std::ranges::any_of(selected, is_above)) return true;
  const auto children = children_of(root, path);
  return !children.empty() &&
         std::ranges::all_of(children, [&](const Path& child) { return covers(selected, root, child); });
}

/// The same place in another version of the object. Items that have names are paired by them.
std::optional<Path> counterpart(const Path& path, const Value& from, const Value& to) {
  Path here;
  Path there;
  for (const auto& step : path) {
    here.push_back(step);
    if (const auto* index = std::get_if<std::size_t>(&step)) {
      const auto items = value_at(to, there).items();
      const auto& name = value_at(from, here)["name"];
      const auto named = std::ranges::find(items, name, [](const Value& item) { return item["name"]; });
      const auto place = name ? static_cast<std::size_t>(named - items.begin()) : *index;
      if (place >= items.size()) return std::nullopt;
      there.emplace_back(place);
    } else {
      there.push_back(step);
    }
  }
  return there;
}

void add_leaves(const Value& root, const Path& path, Paths& leaves) {
  const auto children = children_of(root, path);
  if (children.empty()) leaves.push_back(path);
  for (const auto& child : children) add_leaves(root, child, leaves);
}

bool is_identity(const Path& path) {
  const auto text = to_string(path);
  return text == "apiVersion" || text == "kind" || text == "metadata.name" || text == "metadata.namespace";
}

}  // namespace

std::vector<Value> IgnoredDifferences::entries_for(const Value& object) const {
  const auto name = name_of(object);
  const auto matches = [](const Value& pattern, const std::string& text) {
    return ::fnmatch(pattern.str().c_str(), text.c_str(), 0) == 0;
  };
  std::vector<Value> found;
  std::ranges::copy_if(m_entries.items(), std::back_inserter(found), [&](const Value& entry) {
    return matches(entry["group"], std::string(api_group(name.api_version))) && matches(entry["kind"], name.kind) &&
           (entry["name"].empty() || matches(entry["name"], name.name)) &&
           (entry["namespace"].empty() || matches(entry["namespace"], name.namespace_name));
  });
  return found;
}

std::vector<Path> IgnoredDifferences::selected(const Value& object) const {
  Paths all;
  for (const auto& entry : entries_for(object)) {
    for (const auto list : k_path_lists) {
      for (const auto& text : entry[list].items())
        std::ranges::move(follow(list, text, object).value_or(Paths()), std::back_inserter(all));
    }
  }
  return all;
}

bool IgnoredDifferences::selects(const Value& object, const Path& path) const {
  return covers(selected(object), object, path);
}

bool IgnoredDifferences::names_manager(const Value& object, std::string_view manager) const {
  return std::ranges::any_of(entries_for(object),
                             [&](const Value& entry) { return entry["managedFieldsManagers"].contains(manager); });
}

bool IgnoredDifferences::is_managed(const Value& live, const ManagedFields& fields, const Path& path) const {
  return !m_entries.empty() && std::ranges::any_of(fields.owners(path), [&](const FieldOwner& owner) {
    return names_manager(live, owner.manager->name);
  });
}

Value IgnoredDifferences::keep_live(const Value& manifest, const Value& live) const {
  if (entries_for(live).empty()) return manifest;
  const auto ignored = selected(manifest);
  const ManagedFields fields(live);
  Paths leaves;
  add_leaves(manifest, {}, leaves);
  std::vector<Edit> edits;
  for (const auto& path : leaves) {
    const auto there = counterpart(path, manifest, live);
    if (there && value_at(live, *there) && value_at(live, *there) != value_at(manifest, path) &&
        is_managed(live, fields, *there))
      edits.push_back({Edit::Kind::Set, path, value_at(live, *there)});
  }
  std::vector<Edit> removals;
  for (const auto& path : ignored) {
    if (path.empty() || is_identity(path) || !value_at(manifest, Path(path.begin(), path.end() - 1))) continue;
    const auto there = counterpart(path, manifest, live);
    // A list item that the live object lacks is new, and is sent as it is written.
    if (!there) continue;
    if (const auto& kept = value_at(live, *there)) {
      const bool has_place = std::holds_alternative<std::string>(path.back()) || value_at(manifest, path);
      if (has_place && kept != value_at(manifest, path)) edits.push_back({Edit::Kind::Set, path, kept});
    } else if (std::holds_alternative<std::string>(path.back())) {
      removals.push_back({Edit::Kind::Remove, path});
    }
  }
  return apply_edits(apply_edits(manifest, edits), removals);
}

std::vector<Finding> IgnoredDifferences::unread() const {
  std::vector<Finding> notes;
  for (const auto& entry : m_entries.items()) {
    for (const auto list : k_path_lists) {
      for (const auto& text : entry[list].items()) {
        if (follow(list, text, Value())) continue;
        notes.push_back({.rule = "not-evaluated",
                         .severity = Severity::Note,
                         .message = fmt::format("ignoreDifferences: podfit cannot read {} in {}, so it ignores nothing",
                                                quote(text.text()), list),
                         .key = text.str()});
        if (text.span()) notes.back().labels.push_back({text.span()});
      }
    }
  }
  return notes;
}

}  // namespace podfit
