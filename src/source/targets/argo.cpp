// An Application's sources and sync options, read as Argo CD's repository server and controller read them.

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"
#include "source/targets/declared.hpp"

namespace podfit::targets {
namespace {

using Kind = TargetSource::Kind;

/// `*` also matches a slash, and `{a,b}` either.
bool matches(const std::string& pattern, const std::string& path) {
  const auto close = pattern.find('}');
  const auto open = pattern.rfind('{', close);
  if (close == std::string::npos || open == std::string::npos) return ::fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
  const auto choices = split(std::string_view(pattern).substr(open + 1, close - open - 1), ',');
  return std::ranges::any_of(choices, [&](std::string_view choice) {
    return matches(pattern.substr(0, open) + std::string(choice) + pattern.substr(close + 1), path);
  });
}

/// Argo CD drops a tool's settings that are all zero, and then goes by the files.
bool says_anything(const Value& settings) {
  return std::ranges::any_of(settings.members(), [](const Member& member) {
    return member.value.is_object() ? says_anything(member.value) : !member.value.empty() && !member.value.is_false();
  });
}

/// Commas that are not escaped yet are, unless the whole is a list.
std::string cleaned_parameter(std::string_view value) {
  if (value.starts_with('{') && value.ends_with('}')) return std::string(value);
  std::string cleaned;
  for (const char character : value) {
    if (character == ',' && !cleaned.ends_with('\\')) cleaned += '\\';
    cleaned += character;
  }
  return cleaned;
}

/// From `[name=]image[:tag][@digest]`, as `kustomize edit set image` takes it.
Value image_entry(std::string_view text, Span span) {
  const auto equals = text.find('=');
  auto image = text.substr(equals + 1);
  auto entry = Value::object();
  const auto cut = [&](std::size_t at, std::string_view key) {
    if (at == std::string_view::npos) return;
    if (image.substr(at + 1) != "*") entry = entry.with(key, Value::string(image.substr(at + 1)));
    image = image.substr(0, at);
  };
  cut(image.find('@'), "digest");
  cut(image.find(':', image.rfind('/') + 1), "newTag");
  if (equals == std::string_view::npos) return placed_at(entry.with("name", Value::string(image)), span);
  if (image != "*") entry = entry.with("newName", Value::string(image));
  return placed_at(entry.with("name", Value::string(text.substr(0, equals))), span);
}

class ApplicationReader {
 public:
  ApplicationReader(const Value& application, const Scope& scope)
      : m_spec(application["spec"]), m_scope(scope), m_result(declared_by(application, Delivery::Tool::ArgoCd)) {}

  Candidate read() && {
    read_destination();
    m_sources.assign(m_spec["sources"].items().begin(), m_spec["sources"].items().end());
    if (m_sources.empty()) m_sources = {m_spec["source"] ? m_spec["source"] : m_spec["sourceHydrator"]["drySource"]};
    for (const auto& source : m_sources) {
      if (!source["ref"] || source["path"] || source["chart"]) read_source(source);
    }
    if (m_result.target.sources.empty()) m_result.give_up("it has no source of manifests");
    return std::move(m_result);
  }

 private:
  void read_destination() {
    const auto& destination = m_spec["destination"];
    auto cluster = destination["name"].empty() ? normal_url(destination["server"].text()) : destination["name"].str();
    m_result.destination = cluster == "kubernetes.default.svc" ? "in-cluster" : cluster;
    m_result.target.namespace_name = destination["namespace"].str();
    auto& delivery = m_result.target.delivery;
    const auto& options = m_spec["syncPolicy"]["syncOptions"];
    if (options.contains("CreateNamespace=true")) {
      delivery.created_namespace = destination["namespace"].str();
      delivery.namespace_metadata = m_spec["syncPolicy"]["managedNamespaceMetadata"];
    }
    delivery.replaces = options.contains("Replace=true");
    delivery.forces = options.contains("Force=true");
    delivery.prunes = !options.contains("Prune=false");
    delivery.prunes_last = options.contains("PruneLast=true");
    delivery.respects_ignored = options.contains("RespectIgnoreDifferences=true");
    delivery.ignore_differences = m_spec["ignoreDifferences"];
  }

  void read_source(const Value& written) {
    m_source = written;
    const auto url = written["repoURL"].text();
    const auto path = written["path"].text();
    if (url.empty()) return m_result.refuse(written, "this Application needs a source with a repoURL");
    const bool is_chart = !written["chart"].empty() || url.starts_with("oci://");
    const auto root = is_chart ? Result<fs::path>(fail("")) : m_scope.checkout.root_of(m_scope.from, url, path);
    if (!root) {
      const auto copy = copy_of_chart(m_scope, url, written["chart"].empty() ? path : written["chart"].text());
      if (!copy) return m_result.give_up(is_chart ? copy.error().message : root.error().message);
      m_root = m_folder = *copy;
      return read_helm();
    }
    const auto folder = resolve_within(*root, *root, path);
    if (!folder) return m_result.refuse(written["path"], folder.error().message);
    m_root = *root;
    m_folder = *folder;
    if (!is_folder(m_folder)) {
      m_result.target.watched.push_back(m_folder.string());
      return lack(written, written["path"], "this checkout has no folder " + quote(path));
    }
    for (const auto& suffix : {std::string(), '-' + m_result.target.name})
      read_override(m_folder / (".argocd-source" + suffix + ".yaml"));
    read_folder();
  }

  /// What is missing may well be there at a revision that the source is pinned to.
  void lack(const Value& source, const Value& at, const std::string& cause) {
    constexpr std::string_view k_moving[] = {"", "HEAD", "main", "master"};
    const auto revision = source["targetRevision"].text();
    if (std::ranges::count(k_moving, revision) > 0) return m_result.refuse(at, cause);
    m_result.give_up(fmt::format("{}, and revision {} is not checked out", cause, quote(revision)));
  }

  void read_override(const fs::path& path) {
    if (!is_file(path)) return;
    std::vector<Finding> dropped;
    const auto documents = read_source_file(tidy(path).string()).and_then([&](const auto& file) {
      m_result.target.declared_in.push_back(file);
      return parse_yaml_or_json(*file, dropped);
    });
    m_result.claimed.push_back(path.string());
    if (!documents) m_result.target.fault = documents.error().message;
    if (documents && !documents->empty()) m_source = overlaid(m_source, documents->front());
  }

  void read_folder() {
    if (m_source["plugin"]) {
      m_result.claimed.push_back(m_folder.string());
      return m_result.give_up("it is rendered by a plugin");
    }
    const auto is_set = [&](std::string_view tool) { return says_anything(m_source[tool]); };
    if (std::ranges::count_if(std::initializer_list<std::string_view>{"kustomize", "helm", "directory"}, is_set) > 1)
      return m_result.refuse(
          m_source, "Argo CD refuses a source that has settings for more than one of kustomize, helm and directory");
    if (says_anything(m_source["kustomize"])) return read_kustomize();
    if (says_anything(m_source["helm"])) return read_helm();
    if (says_anything(m_source["directory"])) return read_directory();
    if (!kustomization_in(m_folder).empty()) return read_kustomize();
    is_file(m_folder / "Chart.yaml") ? read_helm() : read_directory();
  }

  std::string variable(std::string_view name) const {
    // No commit is made yet, and one that differed between two sides would look like a change.
    constexpr std::string_view k_revision = "0000000000000000000000000000000000000000";
    const std::map<std::string_view, std::string_view> known = {
        {"$", "$"},
        {"ARGOCD_APP_NAME", m_result.target.name},
        {"ARGOCD_APP_NAMESPACE", m_result.target.namespace_name},
        {"ARGOCD_APP_PROJECT_NAME", m_spec["project"].text()},
        {"ARGOCD_APP_REVISION", k_revision},
        {"ARGOCD_APP_REVISION_SHORT", k_revision.substr(0, 7)},
        {"ARGOCD_APP_REVISION_SHORT_8", k_revision.substr(0, 8)},
        {"ARGOCD_APP_SOURCE_PATH", m_source["path"].text()},
        {"ARGOCD_APP_SOURCE_REPO_URL", m_source["repoURL"].text()},
        {"ARGOCD_APP_SOURCE_TARGET_REVISION", m_source["targetRevision"].text()}};
    const auto found = known.find(name);
    return found == known.end() ? "" : std::string(found->second);
  }

  /// With `$NAME` and `${NAME}` taken from the build environment.
  std::string expanded(std::string_view text) const {
    constexpr std::string_view k_name = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    std::string result;
    for (auto dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
      result += text.substr(0, dollar);
      text.remove_prefix(dollar + 1);
      auto length = text.starts_with('$') ? 1 : std::min(text.find_first_not_of(k_name), text.size());
      auto name = text.substr(0, length);
      if (const auto close = text.find('}'); text.starts_with('{') && close != std::string_view::npos) {
        name = text.substr(1, close - 1);
        length = close + 1;
      }
      result += length == 0 ? "$" : variable(name);
      text.remove_prefix(length);
    }
    return result += text;
  }

  /// A file of values, which may be in another source. Nothing if it cannot be had.
  std::optional<std::string> locate_values(const Value& written, bool may_be_missing) {
    auto root = m_root;
    auto text = written.str();
    auto owner = m_source;
    const auto slash = std::min(text.find('/'), text.size());
    const auto referred = std::ranges::find(m_sources, text.substr(0, slash),
                                            [](const Value& source) { return '$' + source["ref"].str(); });
    const bool is_referred = referred != m_sources.end() && !(*referred)["ref"].empty();
    text = expanded(is_referred ? text.substr(slash) : text);
    if (is_referred) {
      owner = *referred;
      auto found = m_scope.checkout.root_of(m_scope.from, owner["repoURL"].text(), text);
      if (!found && may_be_missing) found = m_scope.checkout.root_of(m_scope.from, owner["repoURL"].text(), ".");
      if (!found) m_result.give_up(fmt::format("for the values {}, {}", written.text(), found.error().message));
      if (!found) return std::nullopt;
      root = *found;
    }
    if (text.find("://") != std::string::npos) {
      m_result.give_up("its values come from " + normal_url(text.substr(0, text.find('?'))));
      return std::nullopt;
    }
    const auto path = resolve_within(root, m_folder, text);
    if (path && is_file(*path)) return path->string();
    if (!path) {
      m_result.refuse(written, path.error().message);
    } else if (m_result.target.watched.push_back(path->string()); !may_be_missing) {
      lack(owner, written, "there is no file " + path->string());
    }
    return std::nullopt;
  }

  void read_helm() {
    const auto& helm = m_source["helm"];
    TargetSource source{Kind::Helm, {m_folder.string()}};
    auto& options = source.helm;
    options.release = helm["releaseName"].empty() ? m_result.target.name : helm["releaseName"].str();
    source.release_namespace = helm["namespace"].str();
    for (const auto& file : helm["valueFiles"].items()) {
      if (const auto path = locate_values(file, helm["ignoreMissingValueFiles"].is_true()))
        options.values.push_back({*path});
    }
    const auto values = embedded_yaml(helm["valuesObject"] ? helm["valuesObject"] : helm["values"]);
    if (!values) m_result.target.fault = values.error().message;
    if (values && !values->empty()) options.values.push_back({.written = *values});
    for (const auto& parameter : helm["parameters"].items()) {
      options.parameters.push_back(
          {parameter["forceString"].is_true() ? "--set-string" : "--set",
           parameter["name"].str() + '=' + cleaned_parameter(expanded(parameter["value"].text())),
           (parameter["value"] ? parameter["value"] : parameter).span()});
    }
    for (const auto& parameter : helm["fileParameters"].items()) {
      if (const auto path = locate_values(parameter["path"], false))
        options.parameters.push_back({"--set-file", parameter["name"].str() + '=' + *path, parameter.span()});
    }
    options.kube_version = helm["kubeVersion"].str();
    for (const auto& version : helm["apiVersions"].items()) options.api_versions.push_back(version.str());
    options.skips_crds = helm["skipCrds"].is_true();
    m_result.target.sources.push_back(std::move(source));
  }

  Value expanded_members(const Value& map) const {
    auto result = map;
    for (const auto& [key, value] : map.members())
      result = result.with(key, value.with_scalar(Value::Type::String, expanded(value.text())));
    return result;
  }

  void read_kustomize() {
    const auto& kustomize = m_source["kustomize"];
    Value fields;
    const auto set = [&](std::string_view key, const Value& value) {
      if (!value.empty()) fields = fields.with(key, value);
    };
    for (const auto* key : {"namePrefix", "nameSuffix", "namespace", "patches"}) set(key, kustomize[key]);
    std::vector<Value> images;
    for (const auto& image : kustomize["images"].items()) {
      if (image.text().find('*') != std::string_view::npos)
        m_result.give_up("a * in an image override is not modelled");
      images.push_back(image_entry(expanded(image.text()), image.span()));
    }
    set("images", Value::array(images, kustomize["images"].span()));
    std::vector<Value> replicas;
    for (const auto& entry : kustomize["replicas"].items()) {
      const auto count = parse_integer(entry["count"].text());
      if (!count) return m_result.refuse(entry, "the count of replicas must be a whole number");
      replicas.push_back(entry.with("count", entry["count"].with_scalar(Value::Type::Integer, std::to_string(*count))));
    }
    set("replicas", Value::array(replicas, kustomize["replicas"].span()));
    const auto labels = expanded_members(kustomize["commonLabels"]);
    if (!kustomize["labelWithoutSelector"].is_true()) {
      set("commonLabels", labels);
    } else if (!labels.empty()) {
      const auto entry = Value::object({{"pairs", labels}}, labels.span());
      set("labels", Value::array({entry.with("includeTemplates", kustomize["labelIncludeTemplates"])}, labels.span()));
    }
    const auto& annotations = kustomize["commonAnnotations"];
    set("commonAnnotations",
        kustomize["commonAnnotationsEnvsubst"].is_true() ? expanded_members(annotations) : annotations);
    std::vector<Value> components;
    for (const auto& component : kustomize["components"].items()) {
      const auto path = resolve_within(m_root, m_folder, component.text());
      if (!path) return m_result.refuse(component, path.error().message);
      if (is_present(*path) || !kustomize["ignoreMissingComponents"].is_true()) components.push_back(component);
    }
    set("components", Value::array(components, kustomize["components"].span()));
    m_result.target.sources.push_back({.kind = Kind::Kustomize, .paths = {m_folder.string()}, .kustomization = fields});
  }

  void read_directory() {
    TargetSource source;
    list_files(m_folder, source.found);
    m_result.target.watched.push_back(m_folder.string());
    m_result.target.sources.push_back(std::move(source));
  }

  void list_files(const fs::path& folder, std::vector<std::string>& files) {
    constexpr std::string_view k_skip[] = {"+argocd:skip-file-rendering"};
    const auto& directory = m_source["directory"];
    for (const auto& entry : entries_of(folder)) {
      if (entry != folder && is_folder(entry)) {
        if (directory["recurse"].is_true() && entry.filename() != ".git") list_files(entry, files);
        continue;
      }
      const bool is_jsonnet = entry.extension() == ".jsonnet";
      if (entry != folder && !is_jsonnet && !has_manifest_extension(entry)) continue;
      const auto relative = tidy(entry).lexically_relative(m_folder).string();
      if ((!directory["exclude"].empty() && matches(directory["exclude"].str(), relative)) ||
          (!directory["include"].empty() && !matches(directory["include"].str(), relative)) ||
          (entry != folder && mentions(entry, k_skip))) {
        m_result.claimed.push_back(entry.string());
      } else if (is_jsonnet) {
        m_result.give_up("it is written in Jsonnet");
      } else if (const auto path = resolve_within(m_root, m_folder, relative)) {
        files.push_back(path->string());
      } else {
        m_result.refuse(m_source["path"], path.error().message);
      }
    }
  }

  const Value& m_spec;
  const Scope& m_scope;
  Candidate m_result;
  std::vector<Value> m_sources;
  Value m_source;  ///< The one being read, which is in `m_folder` of `m_root`.
  fs::path m_root;
  fs::path m_folder;
};

}  // namespace

Candidate read_application(const Value& application, const Scope& scope) {
  return ApplicationReader(application, scope).read();
}

}  // namespace podfit::targets
