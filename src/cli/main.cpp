#include <CLI/CLI.hpp>

#include <cstdio>

#include "cli/options.hpp"
#include "report/terminal.hpp"

namespace podfit::cli {
namespace {

void add_simulation_flags(CLI::App& command, Options& options) {
  command.add_option("paths", options.paths, "Manifests: files, folders, or - for standard input")->type_name("PATH");
  command
      .add_option("--cluster", options.clusters,
                  "A snapshot, such as `kubectl get ... -A -o json` output; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("-n,--namespace", options.namespace_name, "The namespace of manifests that name none")
      ->type_name("NAME");
  command.add_option("--scheduler-config", options.scheduler_config, "The cluster's KubeSchedulerConfiguration")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--enable-admission-plugins", [&](const std::string& list) { options.admission_plugins = list; },
          "Optional plugins that the API server runs, or none; inferred if left out")
      ->type_name("LIST");
  command.add_option("--tie-breaks", options.tie_breaks)->group("");
}

void add_report_flags(CLI::App& command, Options& options) {
  command.add_option("-o,--output", options.outputs, "text or json; may be repeated")
      ->type_name("FORMAT[=FILE]")
      ->allow_extra_args(false);
  command.add_flag("--explain", options.explain, "Show every value that each pod gains, and its nodes' scores");
  command.add_flag("-v,--verbose", options.verbose, "List every workload and node");
  const auto set_severity = [&](const std::string& name) {
    options.fail_on = name == "error" ? Severity::Error : (name == "warning" ? Severity::Warning : Severity::Note);
  };
  command
      .add_option_function<std::string>("--fail-on", set_severity,
                                        "The lowest severity that gives exit status 1 (default error)")
      ->check(CLI::IsMember({"error", "warning", "note"}))
      ->type_name("SEVERITY");
  command.add_option("--config", options.config, "Settings to use instead of the nearest .podfit.yaml")
      ->type_name("FILE");
  command.add_option("--baseline", options.baseline, "Leave out the findings that this file accepts")
      ->type_name("FILE");
  command.add_flag("--fail-on-unknown", options.fail_on_unknown, "Exit with 1 if any verdict is unknown");
}

int complain(std::string_view message) {
  std::fputs(("podfit: " + printable(message) + '\n').c_str(), stderr);
  return k_failed;
}

int run(int argc, char** argv) {
  CLI::App app("Predicts what Kubernetes will do with a change, before you apply it.", "podfit");
  app.set_version_flag("--version", "podfit " PODFIT_VERSION ", for Kubernetes 1.34");
  Options options;
  auto& check_command = *app.add_subcommand("check", "What happens if I apply this?");
  add_simulation_flags(check_command, options);
  add_report_flags(check_command, options);
  check_command.add_flag("--no-fixes", options.no_fixes, "Do not search for fixes");
  check_command.add_option("--write-baseline", options.write_baseline, "Accept the present findings, and save them")
      ->type_name("FILE");
  auto& fix_command = *app.add_subcommand("fix", "Which edits make it run? Prints them as a diff for git apply");
  add_simulation_flags(fix_command, options);
  add_report_flags(fix_command, options);
  fix_command.add_flag("--write", options.write, "Make the edits in the files");
  fix_command.add_flag("--unsafe", options.unsafe, "Also take fixes that change how the application behaves");
  fix_command.add_option("--rule", options.rules, "Fix only this rule's findings, notes too; may be repeated")
      ->type_name("ID")
      ->allow_extra_args(false);
  std::string rule_id;
  std::string rules_output = "text";
  auto& rules_command = *app.add_subcommand("rules", "List the rules, or explain one");
  rules_command.add_option("id", rule_id, "The rule to explain")->type_name("ID");
  rules_command.add_option("-o,--output", rules_output, "text, json or markdown")->type_name("FORMAT[=FILE]");
  app.require_subcommand(0, 1);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0 ? app.exit(error) : complain(std::string(error.what()) + "; see podfit --help");
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return k_failed;
  }
  const auto status =
      rules_command.parsed() ? rules(rule_id, rules_output) : (fix_command.parsed() ? fix(options) : check(options));
  return status ? *status : complain(status.error().message);
}

}  // namespace
}  // namespace podfit::cli

int main(int argc, char** argv) {
  try {
    return podfit::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "podfit: cannot go on: %s\n", error.what());
    return podfit::cli::k_failed;
  }
}
