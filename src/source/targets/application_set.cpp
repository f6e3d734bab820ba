// Expands an ApplicationSet into Applications, as far as that needs neither a cluster nor a network.

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"
#include "source/targets/declared.hpp"
#include "source/targets/set_template.hpp"

namespace podfit::targets {
namespace {

/// A file that only marks its folder.
bool is_blank(const std::filesystem::path& path) {
  const auto file = read_source_file(path.string());
  std::vector<Finding> dropped;
  return file && parse_yaml_or_json(**file, dropped)
                     .map([](const auto& documents) { return documents.empty(); })
                     .value_or(false);
}

constexpr std::size_t k_most_applications = 10'000;

/// Without `goTemplate`, a parameter's name is its whole path.
void flatten(const std::string& name, const Value& value, Value& flat) {
  const auto prefix = name.empty() ? "" : name + '.';
  for (const auto& [key, member] : value.members()) flatten(prefix + key, member, flat);
  for (std::size_t index = 0; index < value.items().size(); ++index)
    flatten(prefix + std::to_string(index), value.at(index), flat);
  if (value && !value.is_object() && !value.is_array()) flat = flat.with(name, value);
}

class Expander {
 public:
  Expander(const Value& set, const Scope& scope)
      : m_set(set), m_scope(scope), m_is_go(set["spec"]["goTemplate"].is_true()) {}

  std::vector<Candidate> expand() {
    std::vector<Candidate> all;
    for (const auto& generator : m_set["spec"]["generators"].items()) {
      const auto applications = applications_of(generator);
      if (!applications) {
        all.push_back(declared_by(m_set, Delivery::Tool::ArgoCd));
        all.back().target.not_evaluated = applications.error().message;
        all.back().target.written = generator.span();
        continue;
      }
      for (const auto& [application, file] : *applications) {
        all.push_back(read_application(application, m_scope));
        all.back().aliases.push_back(m_set["metadata"]["name"].str());
        if (!file.empty()) all.back().target.watched.push_back(file);
      }
    }
    if (!all.empty()) return all;
    all.push_back(declared_by(m_set, Delivery::Tool::ArgoCd));
    all.back().target.not_evaluated = "it generates no Application from this checkout";
    return all;
  }

 private:
  /// The parameters of one Application, or the Application that is made from them.
  struct Row {
    Value values;
    std::string file = {};  ///< That they were read from, if any.
  };
  using Rows = std::vector<Row>;

  Result<Rows> applications_of(const Value& generator) {
    if (!m_set["spec"]["templatePatch"].empty()) return fail("its templatePatch is not modelled");
    auto rows = generate(generator);
    if (!rows) return rows;
    auto pattern = m_set["spec"]["template"];
    for (const auto& [kind, settings] : generator.members())
      pattern = overlaid(pattern, without_blanks(settings["template"]));
    for (auto& row : *rows) {
      const auto filled = fill(pattern, row.values);
      if (!filled) return fail(filled.error());
      row.values = filled->with("kind", Value::string("Application"))
                       .with({"metadata", "namespace"}, m_set["metadata"]["namespace"]);
    }
    return rows;
  }

  /// A generator's own template has to spell out required fields, and leaves those empty that it does not override.
  static Value without_blanks(const Value& value) {
    auto kept = value;
    for (const auto& [key, member] : value.members()) kept = kept.with(key, without_blanks(member));
    return kept.empty() ? Value() : kept;
  }

  Result<Value> fill(const Value& pattern, const Value& parameters) const {
    return fill_template(pattern, parameters, m_is_go);
  }

  Value as_parameters(const Value& tree) const {
    if (m_is_go) return tree;
    auto flat = Value::object();
    flatten("", tree, flat);
    return flat;
  }

  Result<Rows> generate(const Value& generator) {
    auto rows = generate_all(generator);
    const auto& selector = generator["selector"];
    if (!rows || !selector) return rows;
    std::erase_if(*rows, [&](const Row& row) { return !is_selected(selector, row.values); });
    return rows;
  }

  static bool is_selected(const Value& selector, const Value& parameters) {
    auto flat = Value::object();
    flatten("", parameters, flat);
    const auto has_label = [&](const Member& label) {
      return flat[label.key] && flat[label.key].text() == label.value.text();
    };
    const auto holds = [&](const Value& expression) {
      const auto& value = flat[expression["key"].text()];
      const auto operation = expression["operator"].text();
      if (operation == "Exists" || operation == "DoesNotExist") return !value == (operation == "DoesNotExist");
      return (value && expression["values"].contains(value.text())) == (operation == "In");
    };
    return std::ranges::all_of(selector["matchLabels"].members(), has_label) &&
           std::ranges::all_of(selector["matchExpressions"].items(), holds);
  }

  Result<Rows> generate_all(const Value& generator) {
    if (generator["git"]) return from_git(generator["git"]);
    if (generator["matrix"]) return from_matrix(generator["matrix"]["generators"]);
    const auto& list = generator["list"];
    if (!list) {
      const auto kinds = generator.without("selector");
      return fail(fmt::format("its {} generator is not modelled",
                              kinds.members().empty() ? "empty" : kinds.members().front().key));
    }
    const auto more = embedded_yaml(list["elementsYaml"]);
    if (!more) return fail(more.error());
    Rows rows;
    for (const auto* elements : {&list["elements"], &*more}) {
      for (const auto& element : elements->items()) rows.push_back({as_parameters(element)});
    }
    return rows;
  }

  Result<Rows> from_matrix(const Value& generators) {
    if (generators.items().size() != 2) return fail("its matrix must have two generators");
    auto outer = generate(generators.at(0));
    if (!outer) return outer;
    Rows rows;
    for (const auto& left : *outer) {
      // A Git generator's `values` are filled from its own parameters.
      const auto& second = generators.at(1);
      const auto& values = second["git"]["values"];
      auto inner = fill(values ? second.with({"git", "values"}, Value()) : second, left.values)
                       .and_then([&](const Value& filled) {
                         return generate(values ? filled.with({"git", "values"}, values) : filled);
                       });
      if (!inner) return inner;
      for (const auto& right : *inner)
        rows.push_back({overlaid(right.values, left.values), left.file.empty() ? right.file : left.file});
      if (rows.size() > k_most_applications)
        return fail(fmt::format("it generates more than {} Applications", k_most_applications));
    }
    return rows;
  }

  /// Paths from `root`.
  static void list_below(const fs::path& root, const fs::path& folder, bool wants_files,
                         std::vector<std::string>& paths) {
    for (const auto& entry : entries_of(root / folder)) {
      const auto path = folder / entry.filename();
      const bool is_subfolder = is_folder(root / path);
      if (entry == root / folder || (is_subfolder && entry.filename().native().starts_with('.'))) continue;
      if (is_subfolder != wants_files) paths.push_back(path.string());
      if (is_subfolder) list_below(root, path, wants_files, paths);
    }
  }

  Value path_parameters(const fs::path& folder, const fs::path& file, const std::string& prefix) const {
    std::vector<Value> segments;
    for (const auto& segment : folder) segments.push_back(Value::string(segment.native()));
    auto fields = Value::object();
    for (const auto& [key, name] : {std::pair("basename", folder.filename()), std::pair("filename", file.filename())}) {
      if (name.empty()) continue;
      fields = fields.with(key, Value::string(name.native()))
                   .with(key + std::string("Normalized"), Value::string(normalized(name.native())));
    }
    const auto whole = Value::string(folder.native());
    if (m_is_go) {
      const auto path =
          Value::object().with("path", fields.with("path", whole).with("segments", Value::array(segments)));
      return prefix.empty() ? path : Value::object().with(prefix, path);
    }
    const auto name = prefix.empty() ? "path" : prefix + ".path";
    auto flat = Value::object().with(name, whole);
    flatten(name, fields, flat);
    for (std::size_t index = 0; index < segments.size(); ++index)
      flat = flat.with(fmt::format("{}[{}]", name, index), segments[index]);
    return flat;
  }

  Result<Rows> from_git(const Value& git) {
    const bool wants_files = git["directories"].empty();
    const auto& patterns = wants_files ? git["files"] : git["directories"];
    const auto first = patterns.at(0)["path"].text();
    const auto fixed = fs::path(first.substr(0, first.find_first_of("*?["))).parent_path();
    const auto root = m_scope.checkout.root_of(m_scope.from, git["repoURL"].text(), tidy(fixed).native());
    if (!root) return fail(root.error());
    std::vector<std::string> paths;
    list_below(*root, "", wants_files, paths);
    Rows rows;
    for (const auto& path : paths) {
      const auto is_matched = [&](bool by_exclusion) {
        return std::ranges::any_of(patterns.items(), [&](const Value& entry) {
          // Files are matched by `git ls-files`, for which `*` crosses folders.
          return entry["exclude"].is_true() == by_exclusion &&
                 ::fnmatch(entry["path"].str().c_str(), path.c_str(), wants_files ? 0 : FNM_PATHNAME) == 0;
        });
      };
      if (!is_matched(false) || is_matched(true)) continue;
      const auto file = wants_files ? resolve_within(*root, *root, path) : fs::path();
      if (!file) return fail(file.error());
      const auto content = wants_files && !is_blank(*file) ? peek(*file) : Value::object();
      if (!content.is_object() && !content.is_array()) return fail(file->string() + " holds no parameters");
      const auto folder = wants_files ? tidy(fs::path(path).parent_path()) : fs::path(path);
      for (const auto& each : content.is_array() ? content.items() : std::span(&content, 1)) {
        const auto own = overlaid(as_parameters(each), path_parameters(folder, *file, git["pathParamPrefix"].str()));
        const auto values = fill(Value::object().with("values", git["values"]), own);
        if (!values) return fail(values.error());
        rows.push_back({overlaid(own, as_parameters(*values)), file->string()});
      }
    }
    return rows;
  }

  const Value& m_set;
  const Scope& m_scope;
  bool m_is_go;
};

}  // namespace

std::vector<Candidate> read_application_set(const Value& set, const Scope& scope) {
  return Expander(set, scope).expand();
}

}  // namespace podfit::targets
