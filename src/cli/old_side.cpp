#include "cli/old_side.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "document/building.hpp"
#include "source/git.hpp"
#include "source/paths.hpp"
#include "source/targets/render.hpp"

namespace podfit::cli {
namespace {

/// Makes a folder the working directory for its life, so that the old side's paths read as the new side's do.
class Visit {
 public:
  explicit Visit(const fs::path& folder) {
    if (folder.empty()) return;
    m_home = fs::current_path();
    fs::current_path(folder);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    std::error_code ignored;
    if (!m_home.empty()) fs::current_path(m_home, ignored);
  }

 private:
  fs::path m_home;
};

/// Relative if it is under `top`, which the old side has a copy of, and otherwise absolute.
std::string portable(const std::string& path, const fs::path& top) {
  std::error_code ignored;
  const auto real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  const auto inner = real.lexically_relative(top);
  if (path.empty() || inner.empty() || *inner.begin() == "..") return path.empty() ? path : real.string();
  return fs::path(path).is_absolute() ? real.lexically_relative(fs::current_path(ignored)).string() : path;
}

void make_portable(TargetQuery& query, const fs::path& top) {
  for (auto& path : query.paths) path = portable(path, top);
  for (auto& values : query.helm.values) values.path = portable(values.path, top);
  query.config_path = portable(query.config_path, top);
}

/// The old side's own values file stands for one that is inside the new side's path.
void substitute(TargetQuery& query, const std::string& base) {
  for (auto& values : query.helm.values) {
    std::error_code ignored;
    const auto inner = query.paths.size() == 1 ? fs::relative(values.path, query.paths.front(), ignored) : fs::path();
    if (!inner.empty() && *inner.begin() != "..") values.path = (base / inner).string();
  }
  query.paths = {base};
}

Value in_copies(const Value& value, const std::function<const SourceFile*(const SourceFile*)>& copy_of) {
  const auto moved = with_children(value, [&](const Value& child) { return in_copies(child, copy_of); });
  const auto span = value.span();
  return span ? moved.with_span({copy_of(span.file), span.begin, span.end}) : moved;
}

}  // namespace

Result<OldSide> OldSide::open(const std::string& base, TargetQuery query) {
  OldSide side;
  const auto commit = Commit::find(base);
  if (is_present(base) && commit)
    return fail(fmt::format("--base: {0} is both a path and a commit; write ./{0} or {0}^0", base));
  if (commit) {
    if (std::ranges::count(query.paths, "-") > 0)
      return fail("--base: no commit holds what is piped in; give the old output as a file");
    auto scratch = Scratch::create();
    if (!scratch) return fail(scratch.error());
    if (auto exported = commit->export_to(*scratch); !exported) return fail("--base: " + exported.error().message);
    side.m_folder = scratch->place_of(fs::current_path());
    fs::create_directories(side.m_folder);
    query.checkout = commit->top().lexically_relative(fs::current_path()).string();
    make_portable(query, commit->top());
    if (std::ranges::any_of(query.paths, [](const std::string& path) { return fs::path(path).is_absolute(); }))
      return fail("--base: a path is outside the repository of the working directory; run podfit in its own");
    side.m_export = std::move(*scratch);
    side.m_label = base + ':';
  } else if (!is_present(base)) {
    return fail(fmt::format("--base: there is no path {}, and {}", quote(base), commit.error().message));
  } else if (fs::is_directory(base) && std::ranges::all_of(query.paths, [&](const std::string& path) {
               return fs::path(path).is_relative() && !path.starts_with("..") && is_present(fs::path(base) / path);
             })) {
    side.m_folder = fs::absolute(base);
    side.m_label = (fs::path(base) / "").string();
    make_portable(query, fs::current_path());
  } else {
    substitute(query, base);
  }

  const Visit visit(side.m_folder);
  const bool had_paths = !query.paths.empty();
  std::erase_if(query.paths, std::not_fn(is_present));
  std::erase_if(query.helm.values, [](const HelmOptions::Values& each) { return !is_present(each.path); });
  if (!is_present(query.config_path)) query.config_path.clear();
  query.names.clear();
  query.names_cluster = false;
  if (!had_paths || !query.paths.empty())
    side.m_targets = find_targets(query).map([](FoundTargets found) { return std::move(found.targets); });
  return side;
}

Result<OldSide::Rendered> OldSide::render(const Target& now, bool is_only_target, const std::string& namespace_name,
                                          const std::string& fallback) const {
  const Visit visit(m_folder);
  const auto known = m_targets.value_or(std::vector<Target>());
  const auto twin =
      is_only_target && known.size() == 1 ? known.begin() : std::ranges::find(known, now.name, &Target::name);
  const auto was_there = [](const TargetSource& source) {
    const auto is_old = [](const std::string& path) { return fs::path(path).is_relative() && is_present(path); };
    return std::ranges::all_of(source.paths, is_old) && std::ranges::all_of(source.found, is_old);
  };
  // A folder may well be older than the settings or the Application that make it a target.
  const bool is_older = !m_folder.empty() && !now.sources.empty() && std::ranges::all_of(now.sources, was_there);
  if (twin == known.end() && !is_older)
    return m_targets || !m_folder.empty() ? Result<Rendered>(Rendered{now, {}}) : fail(m_targets.error());
  const auto& target = twin != known.end() ? *twin : now;
  const auto& own = target.namespace_name.empty() ? fallback : target.namespace_name;
  return podfit::render(target, namespace_name.empty() ? own : namespace_name).map([&](Manifests manifests) {
    return Rendered{target, std::move(manifests)};
  });
}

std::vector<std::string> OldSide::names() const {
  std::vector<std::string> names;
  for (const auto& target : m_targets.value_or(std::vector<Target>())) names.push_back(target.name);
  return names;
}

std::vector<Value> OldSide::relabelled(std::vector<Value> objects,
                                       std::vector<std::shared_ptr<const SourceFile>>& files) const {
  if (m_label.empty()) return objects;
  std::map<const SourceFile*, const SourceFile*> copies;
  const auto copy_of = [&](const SourceFile* file) {
    auto& copy = copies[file];
    if (copy == nullptr)
      copy = files.emplace_back(std::make_shared<const SourceFile>(m_label + file->name(), std::string(file->text())))
                 .get();
    return copy;
  };
  for (auto& object : objects) object = in_copies(object, copy_of);
  return objects;
}

}  // namespace podfit::cli
