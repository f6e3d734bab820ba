#include <CLI/CLI.hpp>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/loadtest_flags.hpp"
#include "cli/options.hpp"
#include "report/terminal.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {
namespace {

void add_connection_flags(CLI::App& command, Options& options) {
  auto& client = options.client;
  const std::string group = "Connection, as for kubectl";
  command.add_option("--kubeconfig", client.kubeconfig, "The kubeconfig to use")->type_name("FILE")->group(group);
  command.add_option("--context", client.context, "The context to use")->type_name("NAME")->group(group);
  command.add_option("--as", client.as_user, "A user to impersonate")->type_name("USER")->group(group);
  command.add_option("--as-group", client.as_groups, "A group to impersonate; may be repeated")
      ->type_name("GROUP")
      ->allow_extra_args(false)
      ->group(group);
  command.add_option("--request-timeout", client.request_timeout, "How long one request may take, such as 30s")
      ->type_name("DURATION")
      ->group(group);
}

void add_cluster_flags(CLI::App& command, Options& options) {
  command.add_option("--cluster", options.clusters, "A snapshot: podfit's own, or kubectl's output; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--max-snapshot-age", options.max_snapshot_age, "Fail if the snapshot is older, such as 24h or 7d")
      ->type_name("DURATION");
  add_connection_flags(command, options);
}

void add_manifest_flags(CLI::App& command, Options& options) {
  command.add_option("paths", options.paths, "Files, folders, overlays, charts, or - for standard input")
      ->type_name("PATH");
  const auto repeatable = [&](const char* name, std::vector<std::string>& list, const char* type, const char* help) {
    return command.add_option(name, list, help)->type_name(type)->allow_extra_args(false);
  };
  repeatable("--target", options.targets, "NAME", "Take only this target; may be repeated");
  const std::string charts = "Charts, as for helm";
  repeatable("--values", options.values, "FILE", "A values file; may be repeated")->group(charts);
  repeatable("--set", options.set, "KEY=VALUE", "Values; may be repeated")->group(charts);
  repeatable("--set-string", options.set_string, "KEY=VALUE", "Values that are strings; may be repeated")
      ->group(charts);
  command.add_option("--release,--release-name", options.release, "The release's name; by default the chart's")
      ->type_name("NAME")
      ->group(charts);
  command.add_option("-n,--namespace", options.namespace_name, "The namespace of manifests that name none")
      ->type_name("NAME");
}

void add_instance_types_flag(CLI::App& command, Options& options) {
  command.add_option("--instance-types", options.instance_types, "The machines that Karpenter may launch")
      ->type_name("FILE");
}

void add_simulation_flags(CLI::App& command, Options& options) {
  add_instance_types_flag(command, options);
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

void add_usage_flags(CLI::App& command, Options& options) {
  auto& usage = options.usage;
  const std::string group = "Measured use";
  command.add_option("--usage", usage.files, "Saved Prometheus JSON, nvidia-smi CSV or plain CSV; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(group);
  auto* url =
      command.add_option("--prometheus", usage.prometheus, "A Prometheus to query")->type_name("URL")->group(group);
  command.add_option("--since", usage.since, "How far back to read (default 7d, and all of a file)")
      ->type_name("DURATION")
      ->group(group);
  command.add_option("--token-file", usage.token_file, "Its bearer token; or set PODFIT_PROMETHEUS_TOKEN")
      ->type_name("FILE")
      ->needs(url)
      ->group(group);
  command.add_option("--header", usage.headers, "A header to send it, as 'Name: value'; may be repeated")
      ->type_name("HEADER")
      ->allow_extra_args(false)
      ->needs(url)
      ->group(group);
  command.add_option("--ca-file", usage.authority_file, "The authority that signed its certificate")
      ->type_name("FILE")
      ->needs(url)
      ->group(group);
}

void add_change_flags(CLI::App& command, Options& options) {
  add_manifest_flags(command, options);
  const auto without_sign = [](const std::string& text) {
    return text.ends_with('%') ? text.substr(0, text.size() - 1) : text;
  };
  command
      .add_option_function<double>(
          "--max-utilization", [&](double percent) { options.max_utilization = percent; },
          "Fail if the change raises a pool's CPU or memory requests to above this percentage")
      ->check(CLI::Range(1.0, 100.0))
      ->transform(without_sign)
      ->type_name("PERCENT");
  command.add_flag("--live", options.live, "Read the cluster of the kubeconfig's context");
  add_usage_flags(command, options);
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
}

CLI::App& add_check(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("check", "What happens if I apply this?");
  add_change_flags(command, options);
  command
      .add_option("--base", options.base, "The old side: what it alone has is pruned, and its findings do not count")
      ->type_name("REF|PATH");
  command
      .add_option("--changed-since", options.changed_since,
                  "Take only the targets whose inputs differ from this commit")
      ->type_name("REF");
  command.add_flag("--server-dry-run", options.server_dry_run,
                   "With --live: send each pod through the server's own admission, webhooks included");
  command.add_flag("--no-fixes", options.no_fixes, "Do not search for fixes");
  command.add_option("--write-baseline", options.write_baseline, "Accept the present findings, and save them")
      ->type_name("FILE");
  return command;
}

CLI::App& add_fix(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("fix", "Which edits make it run? Prints them as a diff for git apply");
  add_change_flags(command, options);
  command.add_flag("--write", options.write, "Make the edits in the files");
  command.add_flag("--unsafe", options.unsafe, "Also take fixes that change how the application behaves");
  command.add_option("--rule", options.rules, "Fix only this rule's findings, notes too; may be repeated")
      ->type_name("ID")
      ->allow_extra_args(false);
  return command;
}

CLI::App& add_why(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("why", "Why is this not running now?");
  command.add_option("name", options.subject, "A pod, or kind/name; without it, all that is stuck")->type_name("NAME");
  command.add_option("-n,--namespace", options.namespace_name, "The namespace to look in")->type_name("NAME");
  command.add_flag("-A,--all-namespaces", options.all_namespaces, "Look in every namespace");
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  command.add_flag("--no-fixes", options.no_fixes, "Do not search for fixes");
  return command;
}

CLI::App& add_drift(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("drift", "Where does the cluster differ from Git, and who wrote the difference?");
  add_manifest_flags(command, options);
  add_cluster_flags(command, options);
  add_report_flags(command, options);
  command.remove_option(command.get_option("--explain"));
  command.get_option("--verbose")->description("Also list the harmless differences");
  command.get_option("--fail-on-unknown")->description("Exit with 1 if any object could not be compared");
  command.add_option("--write-baseline", options.write_baseline, "Accept the present findings, and save them")
      ->type_name("FILE");
  return command;
}

CLI::App& add_capacity(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("capacity", "How full is it, and how many more of these fit?");
  const auto repeatable = [&](const char* name, std::vector<std::string>& list, const char* type, const char* help) {
    return command.add_option(name, list, help)->type_name(type)->allow_extra_args(false);
  };
  auto* paths = repeatable("--for", options.paths, "PATH", "Count the replicas of this workload that still fit");
  add_manifest_flags(command, options);
  command.remove_option(command.get_option("paths"));
  for (const auto* name : {"--values", "--set", "--set-string", "--release"}) command.get_option(name)->needs(paths);
  command.get_option("--namespace")->description("The namespace of manifests that name none, or of the quotas to show");
  for (auto* option : {command.add_option("--top", options.top, "Saved output of kubectl top nodes")->type_name("FILE"),
                       repeatable("--node", options.nodes, "NAME", "Show only this node; may be repeated"),
                       repeatable("--zone", options.zones, "NAME", "Show only this zone; may be repeated"),
                       repeatable("--pool", options.pools, "NAME", "Show only this pool; may be repeated")}) {
    option->excludes(paths)->excludes("--target");
  }
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  command.remove_option(command.get_option("--explain"));
  command.get_option("--verbose")->description("List every node and quota");
  command.get_option("--fail-on-unknown")->description("Exit with 1 if the answer rests on something unknown");
  return command;
}

CLI::App& add_outage(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("outage", "What breaks when capacity goes away?");
  const auto repeatable = [&](const char* name, std::vector<std::string>& list, const char* help) {
    return command.add_option(name, list, help)->type_name("NAME")->allow_extra_args(false);
  };
  auto* nodes = repeatable("--node", options.nodes, "Lose this node; may be repeated. By default, each in turn");
  auto* zones = repeatable("--zone", options.zones, "Lose this zone; may be repeated");
  auto* pools = repeatable("--pool", options.pools, "Lose this node pool; may be repeated");
  auto* deleted = command.add_flag("--deleted", options.deleted, "The nodes are deleted, and do not stay unreachable");
  auto* drain = command.add_flag("--drain", options.drain, "Cordon the nodes, and evict their pods through budgets");
  auto* upgrade = command.add_option("--upgrade", options.upgrade, "Replace the nodes of this pool one after another")
                      ->type_name("POOL")
                      ->check([](const std::string& name) { return name.empty() ? "needs a pool's name" : ""; })
                      ->excludes(nodes, zones, pools, deleted);
  drain->excludes(deleted);
  command.add_option("--surge", options.surge, "With --upgrade: how many nodes are added first (default 1)")
      ->type_name("N")
      ->check(CLI::Range(0, 5000).description(""))
      ->needs(upgrade);
  add_manifest_flags(command, options);
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  command.add_flag("--no-fixes", options.no_fixes, "Do not search for fixes");
  return command;
}

CLI::App& add_gpu(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("gpu", "Are the shared GPUs safe?");
  const auto repeatable = [&](const char* name, std::vector<std::string>& list, const char* help) {
    command.add_option(name, list, help)->type_name("NAME")->allow_extra_args(false);
  };
  repeatable("--node", options.nodes, "Show only this node; may be repeated");
  repeatable("--pool", options.pools, "Show only this pool; may be repeated");
  command.add_option("-n,--namespace", options.namespace_name, "Show only the nodes on which it has a GPU")
      ->type_name("NAME");
  command.add_flag("-A,--all-namespaces", options.all_namespaces, "Show every namespace, as is the default")
      ->excludes("--namespace");
  add_usage_flags(command, options);
  add_cluster_flags(command, options);
  add_report_flags(command, options);
  command.remove_option(command.get_option("--explain"));
  command.get_option("--verbose")->description("List every card and finding");
  command.get_option("--fail-on-unknown")->description("Exit with 1 if any node was not evaluated");
  command.add_option("--write-baseline", options.write_baseline, "Accept the present findings, and save them")
      ->type_name("FILE");
  return command;
}

CLI::App& add_guardrails(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("guardrails", "What would prevent the next incident? Prints it as manifests");
  auto& own = options.guardrails;
  auto* out = command.add_option("--out", own.out, "Write the files there, with a kustomization")
                  ->type_name("DIR")
                  ->check([](const std::string& name) { return name.empty() ? "needs a folder's name" : ""; });
  command.add_flag("--overwrite", own.overwrite, "Change files that are there")->needs(out);
  command
      .add_option("--only", own.only,
                  "alerts, audit, quotas, limit-ranges, budgets, pod-security, policies, tolerations or taints")
      ->type_name("GROUP,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("-n,--namespace", options.namespace_name, "Make only the guardrails of this namespace")
      ->type_name("NAME");
  command.add_flag("--enforce", own.enforce, "Have the admission policies refuse, and not only warn");
  command.add_flag("--rule-file", own.as_rule_file, "Give the alerts as a plain rule file, and no PrometheusRule");
  command.add_option("--rules", own.rule_files, "Existing alert rules to audit; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  add_usage_flags(command, options);
  for (const auto* name : {"--usage", "--since"}) command.remove_option(command.get_option(name));
  for (const auto* name : {"--prometheus", "--token-file", "--header", "--ca-file"})
    command.get_option(name)->group("Prometheus");
  command.get_option("--prometheus")->description("Fit the alerts to its metrics, and audit its rules");
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  for (const auto* name : {"--explain", "--fail-on-unknown"}) command.remove_option(command.get_option(name));
  command.get_option("--verbose")->description("List all that is left out");
  return command;
}

CLI::App& add_snapshot(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("snapshot", "Save the cluster to a file for --cluster, with no secret in it");
  command.add_option("file", options.subject, "Where to: a name that ends in .gz is packed, and - is standard output")
      ->type_name("FILE");
  command
      .add_option("-n,--namespace", options.namespace_name, "Where to read the kinds that are forbidden cluster-wide")
      ->type_name("NAME");
  add_instance_types_flag(command, options);
  add_connection_flags(command, options);
  return command;
}

CLI::App& add_rules(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("rules", "List the rules, or explain one");
  command.add_option("id", options.subject, "The rule to explain")->type_name("ID");
  command.add_option("-o,--output", options.outputs, "text, json or markdown")->type_name("FORMAT[=FILE]")->expected(1);
  return command;
}

struct Command {
  CLI::App& (*add)(CLI::App&, Options&);
  Result<int> (*run)(const Options&);
};

/// In the order that `--help` lists them.
constexpr Command k_commands[] = {
    {add_check, check},         {add_fix, fix},           {add_why, why},     {add_drift, drift},
    {add_capacity, capacity},   {add_outage, outage},     {add_gpu, gpu},     {add_guardrails, guardrails},
    {add_load_test, load_test}, {add_snapshot, snapshot}, {add_rules, rules},
};

int complain(std::string_view message) {
  // A message may end in a list. No other line break is kept, so that quoted input cannot start a line of its own.
  constexpr std::string_view k_item = "\n  - ";
  std::string text = "podfit: ";
  for (auto end = message.find(k_item); end != std::string_view::npos; end = message.find(k_item)) {
    (text += printable(message.substr(0, end))) += k_item;
    message.remove_prefix(end + k_item.size());
  }
  std::fputs((text + printable(message) + '\n').c_str(), stderr);
  return k_failed;
}

Result<> read_thread_count() {
  constexpr std::int64_t k_most = 64;
  const char* text = std::getenv("PODFIT_THREADS");
  if (text == nullptr || *text == '\0') return {};
  const auto count = parse_integer(text).value_or(0);
  if (count < 1 || count > k_most)
    return fail("PODFIT_THREADS is " + quote(text) + "; expected a number from 1 to " + std::to_string(k_most));
  set_thread_count(static_cast<std::size_t>(count));
  return {};
}

int run(int argc, char** argv) {
  CLI::App app("Predicts what Kubernetes will do with a change, before you apply it.", "podfit");
  app.set_version_flag("--version", "podfit " PODFIT_VERSION ", for Kubernetes 1.34");
  Options options;
  Result<int> (*chosen)(const Options&) = nullptr;
  for (const auto& command : k_commands) command.add(app, options).callback([&] { chosen = command.run; });
  app.require_subcommand(0, 1);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) return complain(std::string(error.what()) + "; see podfit --help");
    std::ostringstream help;
    app.exit(error, help);
    const auto written = write_stream(STDOUT_FILENO, help.str());
    return written ? k_passed : complain(written.error().message);
  }
  if (chosen == nullptr) {
    std::fputs(app.help().c_str(), stderr);
    return k_failed;
  }
  const auto status = read_thread_count().and_then([&] { return chosen(options); });
  return status ? *status : complain(status.error().message);
}

}  // namespace
}  // namespace podfit::cli

int main(int argc, char** argv) {
  // A write past the file size limit then fails as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return podfit::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    return podfit::cli::complain("out of memory");
  } catch (const std::exception& error) {
    return podfit::cli::complain(std::string("cannot go on: ") + error.what());
  }
}
