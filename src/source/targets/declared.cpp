#include "source/targets/declared.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "document/yaml_reader.hpp"
#include "source/targets/render.hpp"

namespace podfit::targets {
namespace {

constexpr std::size_t k_deepest = 12;

std::string_view group_of(const Value& object) {
  const auto version = object["apiVersion"].text();
  return version.substr(0, version.find('/'));
}

std::vector<Candidate> read_declaration(const Value& object, const Scope& scope) {
  const auto kind = object["kind"].text();
  if (kind == "ApplicationSet") return read_application_set(object, scope);
  if (kind == "Application") return {read_application(object, scope)};
  return {kind == "HelmRelease" ? read_helm_release(object, scope) : read_flux_kustomization(object, scope)};
}

std::string identity_of(const Value& object) {
  const auto& metadata = object["metadata"];
  return fmt::format("{} {}/{}", object["kind"].text(), metadata["namespace"].text(), metadata["name"].text());
}

/// Follows the declarations of one file, kustomization or chart.
class Follower {
 public:
  explicit Follower(Scope scope) : m_scope(std::move(scope)) {}

  /// `files` are what the declarations depend on; with none, each depends on its own file.
  Result<> follow(const Manifests& manifests, std::span<const std::shared_ptr<const SourceFile>> files) {
    note_sources(manifests, m_scope);
    m_scope.around.push_back(&manifests);
    for (const auto& object : manifests.objects) {
      if (!is_declaration(object)) continue;
      for (auto& candidate : read_declaration(object, m_scope)) {
        auto& declared_in = candidate.target.declared_in;
        append(declared_in, files);
        for (const auto& file : manifests.files) {
          if (!files.empty() || file.get() != object.span().file) continue;
          declared_in.push_back(file);
        }
        if (auto added = add(std::move(candidate)); !added) return added;
      }
    }
    m_scope.around.pop_back();
    return {};
  }

  Result<> descend(Candidate& parent) {
    auto& target = parent.target;
    if (!target.not_evaluated.empty() || !target.fault.empty()) return {};
    const auto may_declare = [](const TargetSource& source) {
      return std::ranges::any_of(source_inputs(source), may_hold_declarations);
    };
    if (std::ranges::none_of(target.sources, may_declare)) return {};
    const auto manifests = render(target, target.namespace_name.empty() ? "default" : target.namespace_name);
    if (!manifests || std::ranges::none_of(manifests->objects, is_declaration)) return {};
    target.omits_declarations = true;
    parent.is_spent = std::ranges::all_of(manifests->objects, is_for_delivery);

    std::vector<std::shared_ptr<const SourceFile>> files;
    if (manifests->editor || target.sources.front().kind != TargetSource::Kind::Plain) {
      files = manifests->files;
      append(files, target.declared_in);
    }
    auto placed = *manifests;
    for (auto& object : placed.objects) {
      if (object["metadata"]["namespace"].empty() && !target.namespace_name.empty())
        object = object.with({"metadata", "namespace"}, Value::string(target.namespace_name));
    }
    m_parents.push_back(&parent);
    auto followed = follow(placed, files);
    m_parents.pop_back();
    return followed;
  }

  std::vector<Candidate> finish() && { return std::move(m_found); }

 private:
  Result<> add(Candidate candidate) {
    const auto identity = identity_of(candidate.declaration);
    const auto is_itself = [&](const Candidate* parent) { return identity_of(parent->declaration) == identity; };
    if (std::ranges::any_of(m_parents, is_itself)) return {};
    if (!m_seen.insert(identity + to_json(candidate.declaration["spec"]) + candidate.target.not_evaluated).second)
      return {};
    if (m_parents.size() > k_deepest) {
      return fail(fmt::format("{}: targets declare each other more than {} levels deep",
                              to_string(candidate.target.written), k_deepest));
    }
    for (const auto* parent : m_parents) candidate.aliases.push_back(parent->target.name);
    // Flux applies to the cluster that its own object is in.
    if (candidate.destination.empty() && !m_parents.empty()) candidate.destination = m_parents.back()->destination;
    const auto place = m_found.size();
    m_found.emplace_back();
    auto descended = descend(candidate);
    m_found[place] = std::move(candidate);
    return descended;
  }

  Scope m_scope;
  std::vector<const Candidate*> m_parents;
  std::set<std::string> m_seen;
  std::vector<Candidate> m_found;
};

}  // namespace

bool is_declaration(const Value& object) {
  const auto group = group_of(object);
  const auto kind = object["kind"].text();
  return (group == "argoproj.io" && (kind == "Application" || kind == "ApplicationSet")) ||
         (group == "kustomize.toolkit.fluxcd.io" && kind == "Kustomization") ||
         (group == "helm.toolkit.fluxcd.io" && kind == "HelmRelease");
}

bool is_for_delivery(const Value& object) {
  const auto group = group_of(object);
  return is_declaration(object) || group.ends_with(".fluxcd.io") ||
         (group == "argoproj.io" && object["kind"].text() == "AppProject");
}

bool may_hold_declarations(const fs::path& path) {
  constexpr std::string_view k_words[] = {"argoproj.io/v1", "kustomize.toolkit.fluxcd.io/v", "helm.toolkit.fluxcd.io/v",
                                          ".io\\/v"};
  return mentions(path, k_words);
}

void note_sources(const Manifests& manifests, const Scope& scope) {
  const auto note = [&](const Value& source) {
    if (!source["chart"]) scope.checkout.note(scope.from, source["repoURL"].text(), source["path"].text());
  };
  for (const auto& object : manifests.objects) {
    if (!is_declaration(object)) continue;
    const auto& spec = object["spec"]["template"] ? object["spec"]["template"]["spec"] : object["spec"];
    note(spec["source"]);
    std::ranges::for_each(spec["sources"].items(), note);
  }
}

Result<std::vector<Candidate>> follow(const Manifests& manifests, Scope scope) {
  Follower follower(std::move(scope));
  return follower.follow(manifests, {}).map([&] { return std::move(follower).finish(); });
}

Result<std::vector<Candidate>> follow(Candidate& parent, const Scope& scope) {
  Follower follower(scope);
  return follower.descend(parent).map([&] { return std::move(follower).finish(); });
}

void Candidate::give_up(const std::string& reason) {
  if (target.not_evaluated.empty()) target.not_evaluated = reason;
}

void Candidate::refuse(const Value& at, const std::string& cause) {
  if (target.fault.empty()) target.fault = to_string(at.span() ? at.span() : target.written) + ": " + cause;
}

Candidate declared_by(const Value& declaration, Delivery::Tool tool) {
  const auto& metadata = declaration["metadata"];
  const auto& name = metadata["name"].empty() ? metadata["generateName"] : metadata["name"];
  Candidate candidate{{.name = name.str(), .delivery = {tool}, .written = name ? name.span() : declaration.span()}};
  candidate.declaration = declaration;
  if (name.empty()) {
    candidate.target.name = declaration["kind"].str();
    candidate.target.fault =
        fmt::format("{}: this {} has no name", to_string(declaration.span()), candidate.target.name);
  }
  return candidate;
}

Result<std::string> copy_of_chart(const Scope& scope, std::string_view url, std::string_view chart) {
  const auto repository = normal_url(url);
  const auto whole = tidy(fs::path(repository) / fs::path(chart).relative_path());
  for (const auto& wanted : {whole.string(), whole.filename().string()}) {
    for (const auto& [key, copy] : scope.charts) {
      if (normal_url(key) == lowercase(wanted)) return copy;
    }
  }
  return fail(fmt::format("its chart {} is not in this checkout; map it to a local copy with `charts` in .podfit.yaml",
                          whole.string()));
}

Result<Value> embedded_yaml(const Value& text) {
  if (!text.is_string()) return text;
  const SourceFile content("its line", text.str());
  std::vector<Finding> dropped;
  const auto documents = parse_yaml(content, dropped);
  const auto span = text.span();
  if (!documents) return fail(to_string(span) + ": this text is not YAML, at " + documents.error().message);
  if (documents->empty()) return Value();
  // The lines of a literal block are a document of their own, only indented.
  const auto first_line = span ? span.file->text().find('\n', span.begin) : std::string_view::npos;
  if (first_line < span.end) {
    const auto in_place = read_yaml(*span.file, first_line + 1, span.end, dropped);
    if (in_place && *in_place == *documents) return in_place->front();
  }
  return placed_at(documents->front(), span);
}

Value overlaid(const Value& base, const Value& patch) {
  if (patch.is_missing()) return base;
  if (!patch.is_object() || !base.is_object()) return patch;
  auto result = base;
  for (const auto& [key, value] : patch.members()) result = result.with(key, overlaid(base[key], value));
  return result;
}

}  // namespace podfit::targets
