// Flux's Kustomizations and HelmReleases, read as its kustomize-controller and helm-controller read them.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "source/targets/declared.hpp"

namespace podfit::targets {
namespace {

using Kind = TargetSource::Kind;

/// Nulls for what `defaults` has and `chosen` lacks, which make Helm forget it.
Value forgetting(const Value& defaults, const Value& chosen) {
  auto nulls = Value::object();
  for (const auto& [key, value] : defaults.members()) {
    if (chosen[key].is_missing()) nulls = nulls.with(key, Value::null());
    if (!chosen[key].is_object()) continue;
    if (const auto inner = forgetting(value, chosen[key]); !inner.empty()) nulls = nulls.with(key, inner);
  }
  return nulls;
}

class FluxReader {
 public:
  FluxReader(const Value& object, const Scope& scope)
      : m_spec(object["spec"]),
        m_namespace(object["metadata"]["namespace"].str()),
        m_scope(scope),
        m_result(declared_by(object, Delivery::Tool::Flux)) {
    m_result.destination = m_spec["kubeConfig"]["secretRef"]["name"].str();
  }

  Candidate kustomization() && {
    auto& target = m_result.target;
    target.namespace_name = m_spec["targetNamespace"].str();
    target.delivery.forces = m_spec["force"].is_true();
    target.delivery.prunes = m_spec["prune"].is_true();
    if (const auto folder = locate(m_spec["sourceRef"], m_spec["path"])) read_folder(*folder);
    return std::move(m_result);
  }

  Candidate release() && {
    auto& target = m_result.target;
    const auto target_namespace = m_spec["targetNamespace"].str();
    target.namespace_name = target_namespace.empty() ? m_namespace : target_namespace;
    target.delivery.tool = Delivery::Tool::Helm;
    if (m_spec["install"]["createNamespace"].is_true()) target.delivery.created_namespace = target.namespace_name;
    const auto chart = locate_chart();
    if (!chart) return std::move(m_result);
    TargetSource source{Kind::Helm, {chart->string()}};
    source.helm.release = m_spec["releaseName"].str();
    if (source.helm.release.empty())
      source.helm.release = target_namespace.empty() ? target.name : target_namespace + '-' + target.name;
    constexpr std::size_t k_longest_release = 53;
    if (source.helm.release.size() > k_longest_release)
      m_result.give_up("Flux shortens a release name as long as its own");
    source.helm.skips_crds = m_spec["install"]["skipCRDs"].is_true() || m_spec["install"]["crds"].text() == "Skip";
    read_values_files(*chart, source.helm);
    for (const auto& reference : m_spec["valuesFrom"].items()) read_values_from(reference, source.helm);
    if (!m_spec["values"].empty()) source.helm.values.push_back({.written = m_spec["values"]});
    if (!m_spec["postRenderers"].empty()) m_result.give_up("its postRenderers are not modelled");
    target.sources.push_back(std::move(source));
    return std::move(m_result);
  }

 private:
  /// The object that was rendered along with it, or else the one that is written nearest to it. Missing if there is
  /// none, or if different ones are as near.
  template <class Predicate>
  Value find(const std::string& kind, Predicate is_wanted) {
    const auto keep = [&](const Value& object, const auto& files) {
      append(m_result.target.declared_in, files);
      return object;
    };
    for (auto level = m_scope.around.size(); level-- > 0;) {
      const auto& manifests = *m_scope.around[level];
      for (const auto& object : manifests.objects) {
        if (object["kind"].text() == kind && is_wanted(object)) return keep(object, manifests.files);
      }
    }
    auto written = m_scope.checkout.objects_of_kind(m_scope.from, kind);
    std::erase_if(written, [&](const Checkout::Written& each) { return !is_wanted(each.object); });
    const auto is_rival = [&](const Checkout::Written& each) {
      return each.nearness == written.front().nearness && each.object != written.front().object;
    };
    if (written.empty() || std::ranges::any_of(written, is_rival)) return {};
    return keep(written.front().object, std::span(&written.front().file, 1));
  }

  Value referred(const Value& reference) {
    const auto wanted = reference["namespace"].empty() ? m_namespace : reference["namespace"].str();
    return find(reference["kind"].str(), [&](const Value& object) {
      const auto& metadata = object["metadata"];
      return metadata["name"] == reference["name"] &&
             (wanted.empty() || metadata["namespace"].empty() || metadata["namespace"].text() == wanted);
    });
  }

  /// Of a ConfigMap in the checkout. A Secret's would be encrypted, or could end up in a report.
  std::optional<Value> data_of(const Value& reference) {
    const auto object = reference["kind"].text() == "ConfigMap" ? referred(reference) : Value();
    return object && !object["sops"] ? std::optional(object["data"]) : std::nullopt;
  }

  static std::string described(const Value& reference) {
    return fmt::format("{} {}", reference["kind"].text(), reference["name"].text());
  }

  /// The source and the path that an ArtifactGenerator copies to `path` of the artifact.
  std::optional<std::pair<Value, std::string>> copied_from(const Value& reference, const fs::path& path) {
    Value artifact;
    const auto generator = find("ArtifactGenerator", [&](const Value& object) {
      return std::ranges::count(object["spec"]["artifacts"].items(), reference["name"],
                                [](const Value& each) { return each["name"]; }) > 0;
    });
    for (const auto& each : generator["spec"]["artifacts"].items()) {
      if (each["name"] == reference["name"]) artifact = each;
    }
    for (const auto& copy : artifact["copy"].items()) {
      const auto from = copy["from"].text();
      const auto to = copy["to"].text();
      const auto slash = from.find('/');
      if (!from.ends_with("/**") || !to.starts_with("@artifact/") || copy["exclude"]) continue;
      const auto inner = path.lexically_relative(tidy(to.substr(to.find('/') + 1)));
      if (inner.empty() || *inner.begin() == "..") continue;
      for (const auto& source : generator["spec"]["sources"].items()) {
        if ('@' + source["alias"].str() != from.substr(0, slash)) continue;
        return std::pair(source, tidy(fs::path(from.substr(slash, from.size() - slash - 2)).relative_path() / inner));
      }
    }
    return std::nullopt;
  }

  Result<fs::path> root_of(Value reference, std::string& path) {
    if (reference["kind"].text() == "ExternalArtifact") {
      if (const auto copied = copied_from(reference, tidy(fs::path(path).relative_path())))
        std::tie(reference, path) = *copied;
    }
    if (reference["kind"].text() != "GitRepository")
      return fail(fmt::format("its source is {}, which is not this checkout", described(reference)));
    return m_scope.checkout.root_of(m_scope.from, referred(reference)["spec"]["url"].str(), path);
  }

  std::optional<fs::path> locate(const Value& reference, const Value& written) {
    auto path = written.str();
    const auto root = root_of(reference, path);
    if (!root) m_result.give_up(root.error().message);
    if (!root) return std::nullopt;
    m_root = *root;
    const auto folder = resolve_within(m_root, m_root, path);
    if (folder && is_present(*folder)) return *folder;
    if (folder) m_result.target.watched.push_back(folder->string());
    m_result.refuse(written, folder ? "this checkout has no folder " + quote(path) : folder.error().message);
    return std::nullopt;
  }

  std::optional<fs::path> locate_chart() {
    const auto& spec = m_spec["chart"]["spec"];
    const auto& reference = m_spec["chartRef"] ? m_spec["chartRef"] : spec["sourceRef"];
    const auto kind = reference["kind"].text();
    const bool may_be_here = kind == "GitRepository" || kind == "ExternalArtifact";
    if (may_be_here) {
      if (auto chart = locate(reference, spec["chart"]); chart || !m_result.target.fault.empty()) return chart;
    }
    const auto url = referred(reference)["spec"]["url"].str();
    const auto name = spec["chart"] ? spec["chart"].text() : (url.empty() ? reference["name"].text() : "");
    const auto copy = copy_of_chart(m_scope, url, name);
    if (!copy) m_result.give_up(copy.error().message);
    if (!copy) return std::nullopt;
    m_result.target.not_evaluated.clear();
    return m_root = *copy;
  }

  /// They take the place of the chart's own values.
  void read_values_files(const fs::path& chart, HelmOptions& options) {
    const auto& spec = m_spec["chart"]["spec"];
    Value chosen;
    for (const auto& file : spec["valuesFiles"].items()) {
      const auto path = resolve_within(m_root, m_root, file.text());
      if (!path) return m_result.refuse(file, path.error().message);
      if (is_file(*path)) {
        options.values.push_back({path->string()});
        chosen = overlaid(chosen, peek(*path));
      } else if (m_result.target.watched.push_back(path->string()); !spec["ignoreMissingValuesFiles"].is_true()) {
        m_result.refuse(file, "there is no file " + path->string());
      }
    }
    if (options.values.empty()) return;
    const auto nulls = forgetting(peek(chart / "values.yaml"), chosen);
    if (!nulls.empty())
      options.values.insert(options.values.begin(), {.written = placed_at(nulls, spec["valuesFiles"].span())});
  }

  void read_values_from(const Value& reference, HelmOptions& options) {
    const auto key = reference["valuesKey"].empty() ? "values.yaml" : reference["valuesKey"].text();
    const auto text = data_of(reference).value_or(Value())[key];
    if (!text) {
      // No Secret is ever read, so an optional one may well be there.
      if (!reference["optional"].is_true() || reference["kind"].text() == "Secret")
        m_result.give_up(fmt::format("its values come from {}, which cannot be read here", described(reference)));
    } else if (!reference["targetPath"].empty()) {
      auto value = text.text();
      const bool is_quoted =
          value.size() > 1 && (value.front() == '"' || value.front() == '\'') && value.back() == value.front();
      if (is_quoted) value = value.substr(1, value.size() - 2);
      options.parameters.push_back({is_quoted ? "--set-string" : "--set",
                                    fmt::format("{}={}", reference["targetPath"].text(), value), text.span()});
    } else if (const auto values = embedded_yaml(text); !values) {
      m_result.target.fault = values.error().message;
    } else if (!values->empty()) {
      options.values.push_back({.written = *values});
    }
  }

  /// What Flux lists in the kustomization that it makes for a folder with none.
  void list_resources(const fs::path& folder, std::vector<fs::path>& resources) {
    for (const auto& entry : entries_of(folder)) {
      const bool is_subfolder = entry != folder && is_folder(entry);
      if (is_subfolder && entry.filename().native().starts_with('.')) continue;
      if (!is_within(real(entry), real(m_root)))
        return m_result.refuse(m_spec["path"], entry.string() + " leads out of the checkout");
      if (is_subfolder && kustomization_in(entry).empty()) {
        list_resources(entry, resources);
      } else if (is_subfolder || entry == folder || entry.extension() == ".yaml" || entry.extension() == ".yml") {
        resources.push_back(tidy(entry));
      }
    }
  }

  Value kustomization_fields(const fs::path& folder) {
    Value fields;
    const auto set = [&](std::string_view key, const Value& value) {
      if (!value.empty()) fields = fields.with(key, value);
    };
    set("namespace", m_spec["targetNamespace"]);
    for (const auto* key : {"namePrefix", "nameSuffix", "images", "patches"}) set(key, m_spec[key]);
    std::vector<Value> components;
    for (const auto& component : m_spec["components"].items()) {
      const auto path = resolve_within(m_root, folder, component.text());
      if (!path) m_result.refuse(component, path.error().message);
      if (path && (is_present(*path) || !m_spec["ignoreMissingComponents"].is_true())) components.push_back(component);
    }
    set("components", Value::array(components, m_spec["components"].span()));
    return fields;
  }

  void read_variables(TargetSource& source) {
    const auto& post_build = m_spec["postBuild"];
    for (const auto& reference : post_build["substituteFrom"].items()) {
      if (const auto data = data_of(reference)) {
        if (!data->empty()) source.substitutions = overlaid(source.substitutions, *data);
      } else if (!reference["optional"].is_true() || reference["kind"].text() == "Secret") {
        source.unread_variables = described(reference);
      }
    }
    if (!post_build["substitute"].empty())
      source.substitutions = overlaid(source.substitutions, post_build["substitute"]);
  }

  void read_folder(const fs::path& folder) {
    TargetSource source{
        .kind = Kind::Kustomize, .paths = {folder.string()}, .kustomization = kustomization_fields(folder)};
    source.load_root = tidy(m_root).string();
    source.common_metadata = m_spec["commonMetadata"];
    read_variables(source);
    if (kustomization_in(folder).empty()) {
      m_result.target.watched.push_back(folder.string());
      std::vector<fs::path> resources;
      list_resources(folder, resources);
      if (!source.kustomization && std::ranges::none_of(resources, is_folder)) {
        source.kind = Kind::Plain;
        source.paths.clear();
        for (const auto& path : resources) source.found.push_back(path.string());
      } else {
        std::vector<Value> listed;
        for (const auto& path : resources) {
          const std::string found[] = {path.string()};
          const auto read = is_folder(path) ? Result<Manifests>(fail("")) : gather_manifests({}, found);
          if (!read || !read->objects.empty())
            listed.push_back(Value::string(path.lexically_relative(folder).native()));
        }
        source.kustomization =
            source.kustomization.with("resources", placed_at(Value::array(listed), m_result.target.written));
      }
    }
    m_result.target.sources.push_back(std::move(source));
  }

  const Value& m_spec;
  std::string m_namespace;
  const Scope& m_scope;
  Candidate m_result;
  fs::path m_root;
};

}  // namespace

Candidate read_flux_kustomization(const Value& kustomization, const Scope& scope) {
  return FluxReader(kustomization, scope).kustomization();
}

Candidate read_helm_release(const Value& release, const Scope& scope) { return FluxReader(release, scope).release(); }

}  // namespace podfit::targets
