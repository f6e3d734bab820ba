#include "analysis/base.hpp"
#include "cli/assess.hpp"
#include "cli/dry_run.hpp"
#include "cli/targets.hpp"

namespace podfit::cli {
namespace {

/// Runs `work` with the server's admission hooked in, if it is asked for and the target's cluster is live.
Result<> with_server(Inputs& inputs, const Options& options, const std::function<void()>& work) {
  std::optional<DryRunner> server;
  if (options.server_dry_run && inputs.source.client() != nullptr) server.emplace(inputs);
  work();
  inputs.settings.dry_run = {};
  return server ? server->status() : Result<>();
}

Result<CheckResult> check_target(Inputs& inputs, const Options& options) {
  CheckResult before;
  if (inputs.base) {
    inputs.exchange(*inputs.base);
    const auto done = with_server(inputs, options, [&] { before = assess(inputs, inputs.change.objects); });
    inputs.exchange(*inputs.base);
    if (!done) return fail(done.error());
  }
  CheckResult result;
  const auto done = with_server(inputs, options, [&] {
    result =
        assess(inputs, inputs.change.objects, inputs.base ? inputs.base->change.objects : std::span<const Value>());
    if (inputs.base) subtract_base(before, result);
    if (!options.no_fixes && options.write_baseline.empty()) add_fixes(inputs, inputs.change.objects, result);
  });
  return done.map([&] { return std::move(result); });
}

}  // namespace

Result<int> check(const Options& options) {
  if (options.server_dry_run && !options.live) return fail("--server-dry-run needs --live");
  if (!options.base.empty() && !options.write_baseline.empty())
    return fail("a baseline must hold all findings, so --write-baseline cannot go with --base");
  return answer_for_targets(options, {.ask = [&](Inputs& inputs) { return check_target(inputs, options); }});
}

}  // namespace podfit::cli
