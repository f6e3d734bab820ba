#include "source/targets/search.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "document/json.hpp"
#include "source/input_file.hpp"

namespace podfit::targets {
namespace {

using Kind = TargetSource::Kind;
using Standing = Candidate::Standing;

/// A file of declarations, a kustomization or a chart, with the targets that it leads to.
struct Root {
  fs::path marker;
  std::optional<Candidate> own = {};  ///< None for a file.
  Manifests manifests = {};           ///< Of a file.
  std::optional<std::size_t> walk = {};
  std::vector<Candidate> declared = {};
  Coverage coverage = {};  ///< What those read.
  bool is_covered = false;
};

/// A named path that is no kustomization and no chart.
struct Plain {
  std::string path;
  std::optional<Tree> tree = {};             ///< Of a folder.
  std::vector<std::size_t> undeclared = {};  ///< The kustomizations and charts in it, as places among the candidates.
};

void cover(Coverage& coverage, const Candidate& candidate) {
  coverage.add(candidate.claimed);
  for (const auto& source : candidate.target.sources) coverage.add(source_inputs(source));
}

/// The files as whole folders where all of `tree` in those is among them, so that a file which is deleted there counts
/// as a change.
void add_files(const fs::path& folder, const Tree& tree, std::span<const std::string> files, TargetSource& source) {
  const std::set<std::string> kept(files.begin(), files.end());
  std::set<fs::path> mixed;
  const auto mix = [&](fs::path path) {
    for (path = tidy(path); path != tidy(folder) && path.has_relative_path() && mixed.insert(path).second;)
      path = tidy(path.parent_path());
  };
  for (const auto& each : tree.rendered) mix(each.paths.front());
  for (const auto& file : tree.plain) {
    if (!kept.contains(file)) mix(file);
  }
  for (const auto& file : files) {
    auto top = tidy(file);
    while (tidy(top.parent_path()) != tidy(folder) && !mixed.contains(tidy(top.parent_path()))) top = top.parent_path();
    auto& list = top == tidy(file) && !is_folder(top) ? source.found : source.paths;
    if (list.empty() || list.back() != top) list.push_back(top == "-" ? "./-" : top.string());
  }
}

}  // namespace

class Search::Pass {
 public:
  /// `listed` is the entry of the settings whose path this is, if any.
  Pass(Search& search, std::span<const std::string> paths, const Listed* listed)
      : m_search(search), m_query(search.m_query), m_paths(paths), m_listed(listed) {
    m_taken.add(m_query.snapshots);
    for (const auto& each : search.m_listed) {
      m_taken.add(each.snapshots);
      for (const auto& [chart, copy] : each.charts) m_copies.add(std::span(&copy, 1));
    }
  }

  Result<std::vector<Candidate>> run() && {
    for (const auto& path : m_paths) {
      if (auto added = add_path(path); !added) return fail(added.error());
    }
    if (auto followed = follow_roots(); !followed) return fail(followed.error());
    take_roots();
    take_plain();
    return std::move(m_found);
  }

 private:
  /// The same in any copy of the checkout.
  std::string name_of(const fs::path& path, bool is_walked) const {
    const bool is_from_walk = is_walked && m_paths.size() == 1;
    const auto start = real(is_from_walk ? m_paths.front() : m_query.folder);
    if (m_listed == nullptr && path.is_absolute() && !is_within(real(path), start)) return tidy(path).string();
    if (m_listed == nullptr) return real(path).lexically_relative(start).string();
    return is_walked ? tidy(m_listed->name / real(path).lexically_relative(start)).string() : m_listed->name;
  }

  Scope scope_at(const fs::path& from) const {
    static const ChartCopies k_none;
    return {m_search.m_checkout, m_listed != nullptr ? m_listed->charts : k_none, tidy(from)};
  }

  /// Takes the entries of the settings that have this path, and says if there are any.
  Result<bool> take_listed(const fs::path& path) {
    bool is_listed = false;
    for (const auto& listed : m_listed == nullptr ? m_search.m_listed : std::span<const Listed>()) {
      if (real(source_at(listed.path).paths.front()) != real(path)) continue;
      is_listed = true;
      const auto found = m_search.under(listed);
      if (!found) return fail(found.error());
      m_taken.add(std::span(&listed.path, 1));
      for (const auto& each : *found) cover(m_taken, each);
      append(m_found, *found);
    }
    return is_listed;
  }

  Result<> add_path(const std::string& path) {
    const auto source = source_at(path);
    if (path != "-" && !m_seen.insert(real(source.paths.front())).second) return {};
    const auto before = m_found.size();
    const auto is_listed = take_listed(source.paths.front());
    if (!is_listed) return fail(is_listed.error());
    if (*is_listed) {
      // The user named the one target and the cluster, so there is no doubt which is meant.
      if (m_query.overrides_clusters && m_found.size() == before + 1) {
        m_found.back().target.snapshots.clear();
        m_found.back().target.context.clear();
      }
    } else if (source.kind != Kind::Plain) {
      add_rendered(source, std::nullopt);
    } else if (path != "-" && is_folder(path)) {
      return add_walk(path);
    } else {
      m_plain.push_back({path});
      add_file(path, false);
    }
    return {};
  }

  /// A pattern that covers the walked folder itself does not count, since the user has named that.
  void leave_out_excluded(const fs::path& folder, const Tree& tree) {
    if (m_search.m_excluded.empty()) return;
    const auto start = real(folder).lexically_relative(real(fs::path(m_query.config_path).parent_path()));
    auto paths = tree.plain;
    append(paths, tree.kustomized);
    for (const auto& source : tree.rendered) paths.push_back(source.paths.front());
    for (const auto& pattern : m_search.m_excluded) {
      if (start != "." && matches_path(pattern, start.string())) continue;
      for (const auto& path : paths) {
        if (matches_path(pattern, tidy(start / tidy(path).lexically_relative(tidy(folder))).string()))
          m_taken.add(std::span(&path, 1));
      }
    }
  }

  Result<> add_walk(const std::string& folder) {
    m_plain.push_back({folder, walk(folder)});
    const auto& tree = *m_plain.back().tree;
    leave_out_excluded(folder, tree);
    for (const auto& listed : m_listed == nullptr ? m_search.m_listed : std::span<const Listed>()) {
      const auto path = real(source_at(listed.path).paths.front());
      if (!is_within(path, real(folder)) || !m_seen.insert(path).second) continue;
      if (const auto taken = take_listed(path); !taken) return fail(taken.error());
      m_has_declared = true;
    }
    for (const auto& source : outermost(tree.rendered)) {
      if (!m_copies.covers(source.paths.front()) && m_seen.insert(real(source.paths.front())).second)
        add_rendered(source, m_plain.size() - 1);
    }
    for (const auto& file : tree.plain) add_file(file, true);
    // What a kustomization reads counts as it renders it. An Application that merely lies beside one counts as it is.
    std::optional<Coverage> read;
    for (const auto& file : tree.kustomized) {
      if (!may_hold_declarations(file)) continue;
      if (!read) {
        read.emplace();
        for (const auto& source : tree.rendered) read->add(source_inputs(source));
      }
      if (!read->covers(file)) add_file(file, true);
    }
    return {};
  }

  void add_rendered(TargetSource source, std::optional<std::size_t> walk) {
    Root root{marker_of(source), Candidate{{.name = name_of(source.paths.front(), walk.has_value())}}};
    root.walk = walk;
    auto& own = *root.own;
    own.aliases = source.paths;
    if (source.kind == Kind::Helm) {
      if (m_listed != nullptr) source.helm = m_listed->helm;
      override_with(source.helm, m_query.helm);
      own.has_flags = true;
      own.target.delivery.tool = Delivery::Tool::Helm;
    }
    if (m_listed != nullptr) own.target.namespace_name = m_listed->namespace_name;
    own.target.sources = {std::move(source)};
    m_roots.push_back(std::move(root));
  }

  /// A file that cannot be read is left to the target that reads it.
  void add_file(const std::string& path, bool is_walked) {
    if (!may_hold_declarations(path) || (is_walked && m_taken.covers(path))) return;
    const std::string files[] = {is_walked ? tidy(path).string() : path};
    auto manifests = is_walked ? gather_manifests({}, files) : read_manifests(files);
    if (!manifests || std::ranges::none_of(manifests->objects, is_declaration)) return;
    note_sources(*manifests, scope_at(fs::path(path).parent_path()));
    m_roots.push_back({.marker = path, .manifests = std::move(*manifests)});
  }

  /// A root that another leads to is covered. Of those that lead to each other, the first stays.
  Result<> follow_roots() {
    std::vector<Root*> leading;
    for (auto& root : m_roots) {
      root.is_covered =
          (root.walk && m_taken.covers(root.marker)) ||
          std::ranges::any_of(leading, [&](const Root* other) { return other->coverage.covers(root.marker); });
      if (root.is_covered) continue;
      const auto scope = scope_at(root.marker.parent_path());
      auto declared = root.own ? follow(*root.own, scope) : follow(root.manifests, scope);
      if (!declared) return fail(declared.error());
      root.declared = std::move(*declared);
      if (root.declared.empty()) continue;
      m_has_declared = true;
      for (const auto& each : root.declared) cover(root.coverage, each);
      for (auto* other = m_roots.data(); other != &root; ++other)
        other->is_covered = other->is_covered || root.coverage.covers(other->marker);
      leading.push_back(&root);
    }
    return {};
  }

  std::string origin_of(const Root& root) const {
    auto folder = tidy(root.marker.parent_path());
    if (folder.filename() == "flux-system") folder = tidy(folder.parent_path());
    return name_of(folder, is_folder(m_paths.front()));
  }

  void take_roots() {
    std::set<std::string> applications;
    for (auto& root : m_roots) {
      if (root.is_covered) continue;
      // One that Flux bootstraps from is a part of what it declares.
      if (root.own && !root.own->is_spent && !root.coverage.covers(root.marker)) {
        if (root.walk && root.declared.empty()) {
          root.own->standing = Standing::Undeclared;
          if (m_has_declared) place_at_marker(*root.own, root.marker);
          if (m_has_declared && is_placeholder(root.marker))
            root.own->target.not_evaluated = "the files that this kustomization lists are empty";
          m_plain[*root.walk].undeclared.push_back(m_found.size());
        }
        m_found.push_back(*root.own);
      }
      for (auto& each : root.declared) {
        cover(m_taken, each);
        const auto& declaration = each.declaration;
        const bool is_again =
            declaration["kind"].text() == "Application" &&
            !applications.insert(to_json(declaration["metadata"]["name"]) + to_json(declaration["spec"])).second;
        if (each.is_spent || is_again) continue;
        each.origin = origin_of(root);
        each.has_flags = root.own && root.own->has_flags;
        m_found.push_back(each);
      }
      // Declarations that lead only to each other leave nothing else to speak of.
      if (!root.declared.empty() && std::ranges::all_of(root.declared, &Candidate::is_spent) && !m_spent)
        m_spent = root.declared.front();
    }
  }

  static void place_at_marker(Candidate& candidate, const fs::path& marker) {
    const auto file = read_source_file(tidy(marker).string());
    if (!file) return;
    candidate.target.declared_in.push_back(*file);
    candidate.target.written = {file->get(), 0, static_cast<std::uint32_t>((*file)->line(1).size())};
  }

  static bool has_objects_to_check(const std::string& file, bool is_named, bool& is_skipped) {
    const std::string files[] = {file};
    const auto read = is_named ? read_manifests(files) : gather_manifests({}, files);
    is_skipped = read && read->skipped_files > 0;
    return !read || !std::ranges::all_of(read->objects, is_for_delivery);
  }

  /// Adds what is left of a walk to `source`, and says if that holds any manifest.
  bool add_rest(const Plain& plain, TargetSource& source) {
    std::vector<std::string> files;
    std::ranges::copy_if(plain.tree->plain, std::back_inserter(files),
                         [&](const std::string& file) { return !m_taken.covers(file); });
    if (!m_has_declared && plain.tree->rendered.empty() && files.size() == plain.tree->plain.size()) {
      source.paths.push_back(plain.path);
      return true;
    }
    std::vector<std::string> skipped;
    const bool has_manifests = std::ranges::any_of(files, [&](const std::string& file) {
      bool is_skipped = false;
      const bool has_objects = has_objects_to_check(file, false, is_skipped);
      if (is_skipped) skipped.push_back(file);
      return has_objects;
    });
    for (const auto& file : skipped) m_search.m_skipped.insert(real(file).string());
    if (!has_manifests) return false;
    const std::set<std::string> counted(skipped.begin(), skipped.end());
    std::erase_if(files, [&](const std::string& file) { return counted.contains(file); });
    add_files(plain.path, *plain.tree, files, source);
    return true;
  }

  /// Named files, and the manifests in folders that nothing covers, are one change.
  void take_plain() {
    Candidate rest{{.sources = {TargetSource()}, .omits_declarations = m_has_declared}};
    auto& source = rest.target.sources.front();
    for (const auto& plain : m_plain) {
      if (!plain.tree) {
        const auto is_root = [&](const Root& root) { return !root.own && root.marker == plain.path; };
        bool is_skipped = false;
        if (m_has_declared && plain.path != "-" && m_taken.covers(plain.path)) continue;
        if (std::ranges::none_of(m_roots, is_root) || has_objects_to_check(plain.path, true, is_skipped))
          source.paths.push_back(plain.path);
        continue;
      }
      const bool has_rest = add_rest(plain, source);
      if (m_has_declared) continue;
      const bool are_several = plain.undeclared.size() + (has_rest ? 1 : 0) > 1;
      for (const auto index : plain.undeclared)
        m_found[index].standing = are_several ? Standing::OneOfSeveral : Standing::Taken;
      if (!has_rest && plain.undeclared.empty() && !std::ranges::any_of(m_roots, &Root::is_covered))
        rest.target.fault = plain.path + ": found no manifests, and no kustomization or chart that stands alone";
    }
    if (source.paths.empty() && source.found.empty() && rest.target.fault.empty()) {
      if (m_found.empty() && m_spent) m_found.push_back(*m_spent);
      return;
    }
    const bool is_one_path = source.paths.size() == 1 && source.found.empty() && source.paths.front() != "-" &&
                             std::ranges::count(m_paths, source.paths.front()) > 0 && m_paths.size() > 1;
    if (m_found.empty()) {
      rest.target.name = m_listed != nullptr ? m_listed->name : "";
    } else if (m_listed != nullptr) {
      rest.target.name = tidy(fs::path(m_listed->name) / "manifests").string();
    } else {
      rest.target.name = is_one_path ? name_of(source.paths.front(), false) : "manifests";
    }
    m_found.push_back(std::move(rest));
  }

  Search& m_search;
  const TargetQuery& m_query;
  std::span<const std::string> m_paths;
  const Listed* m_listed;

  std::set<fs::path> m_seen;
  std::vector<Plain> m_plain;
  std::vector<Root> m_roots;
  Coverage m_taken;   ///< What is no manifest, or belongs to a target.
  Coverage m_copies;  ///< Of remote charts.
  bool m_has_declared = false;
  std::optional<Candidate> m_spent;
  std::vector<Candidate> m_found;
};

Search::Search(const TargetQuery& query, const Listing& listing)
    : m_query(query), m_listed(listing.targets), m_excluded(listing.excluded), m_checkout(query) {}

Result<std::vector<Candidate>> Search::under(std::span<const std::string> paths) {
  return Pass(*this, paths, nullptr).run();
}

Result<std::vector<Candidate>> Search::under(const Listed& listed) {
  auto found = Pass(*this, std::span(&listed.path, 1), &listed).run();
  if (!found) return found;
  const auto& written = listed.written;
  const bool has_chart = std::ranges::any_of(*found, &Candidate::has_flags);
  for (auto& each : *found) {
    auto& target = each.target;
    if (target.namespace_name.empty()) target.namespace_name = listed.namespace_name;
    target.snapshots = listed.snapshots;
    target.context = listed.context;
    target.declared_in.push_back(listed.file);
    if (!target.written) target.written = written["path"].span();
    each.aliases.push_back(listed.name);
    each.aliases.push_back(target.name);
    if (listed.is_named && found->size() == 1) target.name = listed.name;
    if (!is_present(listed.path)) {
      target.fault = to_string(written["path"].span()) + ": there is no file or folder " + listed.path;
    } else if (!has_chart && !is_empty(listed.helm)) {
      target.fault =
          to_string(written["path"].span()) + ": values, set and release are for a Helm chart, and this is none";
    }
  }
  return found;
}

}  // namespace podfit::targets
