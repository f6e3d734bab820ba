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

/// So that the findings that are left point at the lines as they now stand.
Result<> read_again(Inputs& inputs, const Options& options) {
  return read_manifests(options.paths).and_then([&](Manifests manifests) {
    inputs.manifests = std::move(manifests);
    return prepare_change(inputs.manifests.objects, options.namespace_name).map([&](Change change) {
      inputs.change = std::move(change);
    });
  });
}

}  // namespace

Result<int> fix(const Options& options) {
  if (options.write && std::ranges::count(options.paths, "-") > 0)
    return fail("--write cannot change standard input; name the files");
  Inputs inputs;
  if (auto read = inputs.read(options); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs.manifests); !checked) return fail(checked.error());

  auto repaired = repair(inputs.cluster, inputs.settings, inputs.change.objects, options.unsafe);
  const auto rewrites = prepare_rewrites(inputs.change.objects, repaired.plan);
  if (!rewrites) return fail(rewrites.error());
  const bool writes = options.write && !rewrites->empty();
  if (writes) {
    if (auto written = write_all(*rewrites).and_then([&] { return read_again(inputs, options); }); !written)
      return fail(written.error());
  }

  auto result =
      assess(inputs, writes ? inputs.change.objects : edited_objects(inputs.change.objects, repaired.plan), true);
  result.repair = {std::move(repaired.taken), {}, {}, options.write, options.unsafe};
  for (const auto& rewrite : *rewrites) result.repair->diff += rewrite.diff;
  for (auto& error : repaired.refused) result.repair->refusals.push_back(std::move(error.message));
  return write_reports(result, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli
