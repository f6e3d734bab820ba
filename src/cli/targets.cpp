#include "cli/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <list>

#include "analysis/base.hpp"
#include "base/text.hpp"
#include "cli/baseline_file.hpp"
#include "cli/merge.hpp"
#include "cli/old_side.hpp"
#include "cli/output.hpp"
#include "source/config_file.hpp"
#include "source/git.hpp"
#include "source/targets/render.hpp"

namespace podfit::cli {
namespace {

TargetQuery query_of(const Options& options) {
  TargetQuery query{.paths = options.paths,
                    .config_path = options.config.empty() ? find_config_file() : options.config,
                    .names = options.targets,
                    // Overlays are seldom all for the one cluster that the flags name.
                    .takes_all = !options.changed_since.empty() && !options.live && options.clusters.empty(),
                    .helm = {options.release},
                    .names_cluster = options.live || !options.clusters.empty(),
                    .overrides_clusters = !options.clusters.empty() || !options.client.context.empty(),
                    .snapshots = options.clusters};
  for (const auto& path : options.values) query.helm.values.push_back({path});
  for (const auto& each : options.set) query.helm.parameters.push_back({"--set", each});
  for (const auto& each : options.set_string) query.helm.parameters.push_back({"--set-string", each});
  return query;
}

/// kubectl refuses an object that names another namespace than `-n`. Helm, Argo CD and Flux do not.
Result<Change> change_of(const Manifests& manifests, const Target& target, const Options& options,
                         const std::string& of_context) {
  const auto& flag = options.namespace_name;
  const auto& fallback = !flag.empty() ? flag : (target.namespace_name.empty() ? of_context : target.namespace_name);
  return prepare_change(manifests.objects, target.delivery.tool == Delivery::Tool::Kubectl ? flag : "", fallback);
}

Result<Side> render_side(const Target& target, const Options& options, const std::string& of_context) {
  const bool has_own = options.namespace_name.empty() && !target.namespace_name.empty();
  auto manifests = render(target, has_own ? target.namespace_name : of_context);
  if (!manifests) return fail(manifests.error());
  return change_of(*manifests, target, options, of_context).map([&](Change change) {
    return Side{std::move(*manifests), std::move(change), target.delivery};
  });
}

/// Whether it is of plain files, and none of them is left.
bool is_emptied(const Target& target) {
  const auto is_gone = [](const std::string& path) {
    std::error_code ignored;
    if (path == "-") return false;
    if (!std::filesystem::exists(path, ignored)) return true;
    const auto left = gather_manifests({&path, 1}, {});
    return left && left->objects.empty();
  };
  return !target.sources.empty() && std::ranges::all_of(target.sources, [&](const TargetSource& source) {
    return source.kind == TargetSource::Kind::Plain && std::ranges::all_of(source.paths, is_gone);
  });
}

Finding not_evaluated(std::string message, const Span& span = {}) {
  Finding finding{.rule = "not-evaluated", .severity = Severity::Note, .message = std::move(message)};
  if (span) finding.labels.push_back({span});
  return finding;
}

/// One target on its way through a run.
struct Unit {
  Target target;
  Options options = {};  ///< The flags, with its own cluster if they name none.
  bool is_live = false;
  TargetSummary::State state = TargetSummary::State::Checked;
  Side side = {};
  std::optional<Side> base = {};
  std::vector<Finding> remarks = {};
  CheckResult result = {};
  std::deque<SourceFile> redacted_files = {};
};

class Run {
 public:
  Run(const Options& options, const Question& question) : m_options(options), m_question(question) {}

  Result<int> answer() {
    if (auto done = find().and_then([&] { return skip_unchanged(); }); !done) return fail(done.error());
    std::list<std::vector<Unit*>> groups;
    for (auto& unit : m_units) {
      if (unit.state == TargetSummary::State::Unchanged) continue;
      if (auto chosen = choose_cluster(unit); !chosen) return fail(chosen.error());
      const auto group = std::ranges::find_if(groups, [&](const std::vector<Unit*>& each) {
        const auto& other = *each.front();
        return other.options.clusters == unit.options.clusters && other.is_live == unit.is_live &&
               other.options.client.context == unit.options.client.context;
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&unit);
    }
    if (groups.empty()) {
      if (auto checked = check_outputs(m_options, Inputs()); !checked) return fail(checked.error());
    }
    for (const auto& group : groups) {
      if (auto done = ask_all(group); !done) return fail(done.error());
    }
    if (auto checked = check_something_rendered(); !checked) return fail(checked.error());
    auto result = merged();
    if (!m_options.write_baseline.empty()) {
      if (auto written = write_baseline(m_options.write_baseline, result); !written) return fail(written.error());
    }
    return write_reports(result, m_options).map([&] { return exit_status(result, m_options); });
  }

 private:
  Result<> find() {
    const auto query = query_of(m_options);
    auto found = find_targets(query);
    if (!found) return fail(found.error());
    m_skipped_files = found->skipped_files;
    std::vector<std::string> names;
    for (auto& target : found->targets) {
      names.push_back(target.name);
      m_units.push_back({std::move(target)});
    }
    if (m_question.takes_one_target && names.size() > 1)
      return fail(fmt::format("this takes one target at a time; choose among {} with --target or by its path",
                              abridged(names, 8)));
    if (m_options.base.empty()) return {};
    return OldSide::open(m_options.base, query).map([&](OldSide side) { m_old = std::move(side); });
  }

  /// A remote source is beyond podfit, and is said to be. A step that was forgotten must not pass as an empty run.
  Result<> check_something_rendered() const {
    const auto is_unevaluated = [](const Unit& unit) { return unit.state == TargetSummary::State::NotEvaluated; };
    const auto unbuilt =
        std::ranges::find_if(m_units, [](const Unit& unit) { return unit.side.manifests.lacks_dependencies; });
    if (unbuilt == m_units.end() || !std::ranges::all_of(m_units, is_unevaluated)) return {};
    return fail(fmt::format("{} cannot be checked: {}", unbuilt->target.name, unbuilt->side.manifests.not_evaluated));
  }

  Result<> skip_unchanged() {
    if (m_options.changed_since.empty()) return {};
    const auto changed = Commit::find(m_options.changed_since).and_then(&Commit::changed_files);
    if (!changed) return fail("--changed-since: " + changed.error().message);
    for (auto& unit : m_units) {
      auto inputs = inputs_of(unit.target);
      inputs.insert(inputs.end(), unit.target.snapshots.begin(), unit.target.snapshots.end());
      if (!any_has_changed(inputs, *changed)) unit.state = TargetSummary::State::Unchanged;
    }
    return {};
  }

  /// `--cluster` and `--context` win over what a target says.
  Result<> choose_cluster(Unit& unit) const {
    auto& options = unit.options = m_options;
    const auto& target = unit.target;
    const bool is_drift = m_question.purpose == Wanted::Purpose::Drift;
    if (options.clusters.empty() && options.client.context.empty()) {
      if (!target.context.empty() && !options.live && !is_drift) {
        return fail(
            fmt::format("{}: the target {} names the context {}, and podfit contacts a cluster only with --live",
                        to_string(target.written), quote(target.name), quote(target.context)));
      }
      options.client.context = target.context;
      options.clusters = target.snapshots;
      if (!target.snapshots.empty()) {
        options.live = options.server_dry_run = false;
        options.client = {};
      }
    }
    unit.is_live = is_drift ? options.clusters.empty() : options.live;
    return {};
  }

  Result<> render_sides(Unit& unit, const std::string& of_context) const {
    auto side = render_side(unit.target, m_options, of_context);
    const auto lead = m_units.size() > 1 ? "target " + unit.target.name + ": " : "";
    if (!side && m_old && is_emptied(unit.target)) {
      const auto old = m_old->render(unit.target, m_units.size() == 1, m_options.namespace_name, of_context);
      if (old && !old->manifests.objects.empty())
        side = Side{.manifests = {}, .change = {}, .delivery = unit.target.delivery};
    }
    if (!side) return fail(lead + side.error().message);
    unit.side = std::move(*side);
    if (const auto& reason = unit.side.manifests.not_evaluated; !reason.empty()) {
      unit.state = TargetSummary::State::NotEvaluated;
      unit.remarks.push_back(not_evaluated(
          (m_units.size() > 1 ? "it" : unit.target.name) + " was not checked: " + reason, unit.target.written));
      return {};
    }
    if (!m_old) return {};
    auto old = m_old->render(unit.target, m_units.size() == 1, m_options.namespace_name, of_context);
    if (old && !old->manifests.not_evaluated.empty()) old = fail(old->manifests.not_evaluated);
    auto change = old.and_then(
        [&](const OldSide::Rendered& each) { return change_of(each.manifests, each.target, m_options, of_context); });
    if (change) {
      unit.base = Side{std::move(old->manifests), std::move(*change), old->target.delivery};
    } else {
      // The change that mends a broken overlay must be able to pass.
      unit.remarks.push_back(not_evaluated(
          "the old side cannot be rendered, so nothing is pruned and all findings count: " + change.error().message));
    }
    return {};
  }

  /// These share a cluster.
  Result<> ask_all(const std::vector<Unit*>& units) {
    const auto& options = units.front()->options;
    Inputs inputs;
    if (auto read = inputs.read_settings(options, units.front()->is_live); !read) return read;
    if (!options.write_baseline.empty()) inputs.baseline = {};
    inputs.max_utilization = options.max_utilization;
    std::vector<Value> objects;
    for (auto* unit : units) {
      if (auto rendered = render_sides(*unit, inputs.source.namespace_name()); !rendered) return rendered;
      objects.insert(objects.end(), unit->side.change.objects.begin(), unit->side.change.objects.end());
    }
    // An object that moves to another target of the cluster stays there.
    auto named = objects;
    for (auto* unit : units) {
      if (!unit->base) continue;
      const auto& before = unit->base->change.objects;
      auto& [manifests, change, delivery] = unit->side;
      const bool shares_cluster = units.front()->is_live || !options.clusters.empty();
      delivery.vanished =
          m_old->relabelled(vanished_objects(before, shares_cluster ? objects : change.objects), manifests.files);
      manifests.sources.insert(manifests.sources.end(), delivery.vanished.begin(), delivery.vanished.end());
      named.insert(named.end(), before.begin(), before.end());
    }
    if (auto read = inputs.read_cluster(options, {m_question.purpose, named}); !read) return read;
    for (auto* unit : units) {
      if (auto asked = ask(*unit, inputs); !asked) return asked;
    }
    return {};
  }

  Result<> ask(Unit& unit, Inputs& inputs) const {
    inputs.target = unit.target;
    inputs.base = unit.base;
    inputs.exchange(unit.side);
    auto result = check_outputs(unit.options, inputs).and_then([&] {
      return unit.state == TargetSummary::State::Checked ? m_question.ask(inputs) : Result<CheckResult>();
    });
    if (!result) return fail(result.error());
    unit.result = std::move(*result);
    unit.result.has_unknowns = unit.result.has_unknowns || !unit.remarks.empty();
    unit.result.skipped_files = inputs.manifests.skipped_files;
    std::ranges::move(unit.remarks, std::back_inserter(unit.result.findings));
    unit.redacted_files = seal(unit.result, inputs);
    inputs.exchange(unit.side);
    return {};
  }

  CheckResult merged() {
    std::vector<TargetResult> parts;
    parts.reserve(m_units.size());
    for (auto& unit : m_units) parts.push_back({unit.target.name, unit.state, std::move(unit.result)});
    auto result = merge(std::move(parts));
    for (std::size_t i = 0; i < m_units.size(); ++i) {
      if (const auto& files = m_units[i].options.clusters; !files.empty()) result.targets[i].snapshot = files.front();
    }
    if (m_question.purpose == Wanted::Purpose::Drift) result.question = CheckResult::Question::Drift;
    result.skipped_files += m_skipped_files;
    const auto old_names = m_old && m_options.targets.empty() ? m_old->names() : std::vector<std::string>();
    for (const auto& name : old_names) {
      const auto is_it = [&](const Unit& unit) { return unit.target.name == name; };
      if ((m_units.size() == 1 && old_names.size() == 1) || std::ranges::any_of(m_units, is_it)) continue;
      result.findings.push_back(not_evaluated("only the old side has the target " + name +
                                              ", and what its removal deletes is not simulated"));
      result.findings.back().target = name;
      result.has_unknowns = true;
    }
    return result;
  }

  const Options& m_options;
  const Question& m_question;
  std::deque<Unit> m_units;
  std::optional<OldSide> m_old;
  std::int64_t m_skipped_files = 0;
};

}  // namespace

Result<int> answer_for_targets(const Options& options, const Question& question) {
  return Run(options, question).answer();
}

Result<> render_again(const Options& options, Inputs& inputs) {
  // An edit may have gone into the Application or the settings that declare it.
  auto found = find_targets(query_of(options));
  if (!found) return fail(found.error());
  inputs.target = std::move(found->targets.front());
  return render_side(inputs.target, options, inputs.source.namespace_name()).map([&](Side side) {
    side.manifests.files.insert(side.manifests.files.end(), inputs.target.declared_in.begin(),
                                inputs.target.declared_in.end());
    inputs.exchange(side);
  });
}

}  // namespace podfit::cli
