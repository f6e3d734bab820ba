#include <unistd.h>

#include <algorithm>

#include "cli/assess.hpp"
#include "cli/targets.hpp"
#include "remedy/file_edits.hpp"
#include "remedy/repair.hpp"
#include "source/file_writer.hpp"
#include "source/rewrite.hpp"
#include "source/signals.hpp"

namespace podfit::cli {
namespace {

Result<std::vector<EditedFile>> edited_files(const Inputs& inputs, const Plan& plan) {
  if (const auto rendering = inputs.rendering(); rendering.editor != nullptr && !plan.empty())
    return rendering.editor->edit(rendering.edits_of(plan));
  std::vector<EditedFile> files;
  for (const auto& each : file_edits(inputs.change.objects, plan)) {
    auto text = splice(*each.file, each.objects);
    if (!text) return fail(text.error());
    files.push_back({each.file, std::move(*text)});
  }
  return files;
}

Result<std::vector<Rewrite>> prepare_rewrites(const std::vector<EditedFile>& files) {
  std::vector<Rewrite> rewrites;
  for (const auto& [file, text] : files) {
    auto rewrite = prepare_rewrite(*file, text);
    if (!rewrite) return fail(rewrite.error());
    rewrites.push_back(std::move(*rewrite));
  }
  return rewrites;
}

/// The fixes were verified together, so if one file cannot be written, those before it are put back.
Result<> write_all(std::span<const Rewrite> rewrites) {
  const HeldSignals held;
  for (std::size_t done = 0; done < rewrites.size(); ++done) {
    auto written = write_file(rewrites[done].path, rewrites[done].after, rewrites[done].before);
    if (written) continue;
    for (const auto& earlier : rewrites.first(done)) {
      const bool is_new = earlier.diff.starts_with("--- /dev/null");
      if (is_new ? ::unlink(earlier.path.c_str()) != 0 : !write_file(earlier.path, earlier.before, earlier.after))
        written.error().message += "; " + earlier.path + " is fixed already";
    }
    return written;
  }
  return {};
}

/// Notes are left alone unless they are asked for.
bool is_to_be_fixed(const Finding& finding, const Options& options) {
  if (!options.rules.empty()) return std::ranges::count(options.rules, finding.rule) > 0;
  return finding.severity >= std::min(options.fail_on, Severity::Warning);
}

Result<CheckResult> fix_target(Inputs& inputs, const Options& options) {
  const auto findings_to_fix = [&](std::span<const Value> objects) {
    auto result = assess(inputs, objects);
    std::erase_if(result.findings, [&](const Finding& finding) { return !is_to_be_fixed(finding, options); });
    return result;
  };
  auto repaired = repair(inputs.cluster, inputs.settings, inputs.change.objects, inputs.rendering(), options.unsafe,
                         findings_to_fix);
  const auto rewrites = edited_files(inputs, repaired.plan).and_then(prepare_rewrites);
  if (!rewrites) return fail(rewrites.error());
  const bool writes = options.write && !rewrites->empty();
  if (writes) {
    // Read again, so that the findings that are left point at the lines as they now stand.
    if (auto written = write_all(*rewrites).and_then([&] { return render_again(options, inputs); }); !written)
      return fail(written.error());
  }

  const auto objects = writes ? inputs.change.objects : edited_objects(inputs.change.objects, repaired.plan);
  auto result = assess(inputs, objects);
  add_fixes(inputs, objects, result);
  result.repair = {std::move(repaired.taken), {}, {}, options.write, options.unsafe};
  for (const auto& finding : result.findings) {
    if (is_to_be_fixed(finding, options) && std::ranges::count(result.repair->rules, finding.rule) == 0)
      result.repair->rules.push_back(finding.rule);
  }
  for (const auto& rewrite : *rewrites) result.repair->diff += rewrite.diff;
  for (auto& error : repaired.refused) result.repair->refusals.push_back(std::move(error.message));
  return result;
}

}  // namespace

Result<int> fix(const Options& options) {
  if (options.write && std::ranges::count(options.paths, "-") > 0)
    return fail("--write cannot change standard input; name the files");
  for (const auto& id : options.rules) {
    if (find_rule(id) == nullptr) return fail("--rule: " + unknown_rule_message(id));
  }
  return answer_for_targets(
      options, {.takes_one_target = true, .ask = [&](Inputs& inputs) { return fix_target(inputs, options); }});
}

}  // namespace podfit::cli
