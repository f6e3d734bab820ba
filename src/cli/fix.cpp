#include <algorithm>

#include "cli/assess.hpp"
#include "cli/output.hpp"
#include "remedy/file_edits.hpp"
#include "remedy/repair.hpp"
#include "source/file_writer.hpp"
#include "source/rewrite.hpp"

namespace podfit::cli {
namespace {

Result<std::vector<Rewrite>> prepare_rewrites(std::span<const Value> objects, const Plan& plan) {
  std::vector<Rewrite> rewrites;
  for (const auto& each : file_edits(objects, plan)) {
    auto rewrite = splice(*each.file, each.objects).and_then([&](const std::string& text) {
      return prepare_rewrite(*each.file, text);
    });
    if (!rewrite) return fail(rewrite.error());
    rewrites.push_back(std::move(*rewrite));
  }
  return rewrites;
}

/// The fixes were verified together, so if one file cannot be written, those before it are put back.
Result<> write_all(std::span<const Rewrite> rewrites) {
  for (std::size_t done = 0; done < rewrites.size(); ++done) {
    auto written = write_file(rewrites[done].path, rewrites[done].after, rewrites[done].before);
    if (written) continue;
    for (const auto& earlier : rewrites.first(done)) {
      if (!write_file(earlier.path, earlier.before, earlier.after))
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

/// So that the findings that are left point at the lines as they now stand.
Result<> read_again(Inputs& inputs, const Options& options) {
  return read_manifests(options.paths).and_then([&](Manifests manifests) {
    inputs.manifests = std::move(manifests);
    return prepare_change(inputs.manifests.objects, options.namespace_name, inputs.source.namespace_name())
        .map([&](Change change) { inputs.change = std::move(change); });
  });
}

}  // namespace

Result<int> fix(const Options& options) {
  if (options.write && std::ranges::count(options.paths, "-") > 0)
    return fail("--write cannot change standard input; name the files");
  for (const auto& id : options.rules) {
    if (find_rule(id) == nullptr) return fail("--rule: " + unknown_rule_message(id));
  }
  Inputs inputs;
  if (auto read = inputs.read(options); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs); !checked) return fail(checked.error());

  auto repaired = repair(
      inputs.cluster, inputs.settings, inputs.change.objects, options.unsafe, [&](std::span<const Value> objects) {
        auto result = assess(inputs, objects);
        std::erase_if(result.findings, [&](const Finding& finding) { return !is_to_be_fixed(finding, options); });
        return result;
      });
  const auto rewrites = prepare_rewrites(inputs.change.objects, repaired.plan);
  if (!rewrites) return fail(rewrites.error());
  const bool writes = options.write && !rewrites->empty();
  if (writes) {
    if (auto written = write_all(*rewrites).and_then([&] { return read_again(inputs, options); }); !written)
      return fail(written.error());
  }

  const auto objects = writes ? inputs.change.objects : edited_objects(inputs.change.objects, repaired.plan);
  auto result = assess(inputs, objects);
  add_fixes(inputs, objects, result);
  result.repair = {std::move(repaired.taken), {}, {}, options.write, options.unsafe};
  for (const auto& rewrite : *rewrites) result.repair->diff += rewrite.diff;
  for (auto& error : repaired.refused) result.repair->refusals.push_back(std::move(error.message));
  return write_reports(result, inputs, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli
