#include "cli/flags/definitions.hpp"

#include "analysis/guardrails/plan.hpp"
#include "cli/flags/shared.hpp"
#include "rules/catalogue.hpp"

namespace podfit::cli {
namespace {

std::vector<std::string> rule_ids() {
  std::vector<std::string> ids;
  for (const auto& entry : catalogue()) ids.emplace_back(entry.rule->id);
  return ids;
}

}  // namespace

void define_check(CLI::App& command, Options& options) {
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
  add_write_baseline_flag(command, options);
}

void define_fix(CLI::App& command, Options& options) {
  add_change_flags(command, options);
  command.add_flag("--write", options.write, "Make the edits in the files");
  command.add_flag("--unsafe", options.unsafe, "Also take fixes that change how the application behaves");
  add_list(command, "--rule", options.rules, "ID", "Fix only this rule's findings, notes too; may be repeated")
      ->check(suggests(rule_ids()));
}

void define_why(CLI::App& command, Options& options) {
  command.add_option("name", options.subject, "A pod, or kind/name; without it, all that is stuck")->type_name("NAME");
  command.add_option("-n,--namespace", options.namespace_name, "The namespace to look in")->type_name("NAME");
  command.add_flag("-A,--all-namespaces", options.all_namespaces, "Look in every namespace");
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  command.add_flag("--no-fixes", options.no_fixes, "Do not search for fixes");
}

void define_drift(CLI::App& command, Options& options) {
  add_manifest_flags(command, options);
  add_cluster_flags(command, options);
  add_report_flags(command, options);
  command.remove_option(command.get_option("--explain"));
  command.get_option("--verbose")->description("Also list the harmless differences");
  command.get_option("--fail-on-unknown")->description("Exit with 1 if any object could not be compared");
  add_write_baseline_flag(command, options);
}

void define_capacity(CLI::App& command, Options& options) {
  auto* paths = add_list(command, "--for", options.paths, "PATH", "Count the replicas of this workload that still fit");
  add_manifest_flags(command, options);
  command.remove_option(command.get_option("paths"));
  for (const auto* name : {"--values", "--set", "--set-string", "--release"}) command.get_option(name)->needs(paths);
  command.get_option("--namespace")->description("The namespace of manifests that name none, or of the quotas to show");
  for (auto* option : {command.add_option("--top", options.top, "Saved output of kubectl top nodes")->type_name("FILE"),
                       add_list(command, "--node", options.nodes, "NAME", "Show only this node; may be repeated"),
                       add_list(command, "--zone", options.zones, "NAME", "Show only this zone; may be repeated"),
                       add_list(command, "--pool", options.pools, "NAME", "Show only this pool; may be repeated")}) {
    option->excludes(paths)->excludes("--target");
  }
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  command.remove_option(command.get_option("--explain"));
  command.get_option("--verbose")->description("List every node and quota");
  command.get_option("--fail-on-unknown")->description("Exit with 1 if the answer rests on something unknown");
}

void define_outage(CLI::App& command, Options& options) {
  auto* nodes =
      add_list(command, "--node", options.nodes, "NAME", "Lose this node; may be repeated. By default, each in turn");
  auto* zones = add_list(command, "--zone", options.zones, "NAME", "Lose this zone; may be repeated");
  auto* pools = add_list(command, "--pool", options.pools, "NAME", "Lose this node pool; may be repeated");
  auto* deleted = command.add_flag("--deleted", options.deleted, "The nodes are deleted, and do not stay unreachable");
  auto* drain = command.add_flag("--drain", options.drain, "Cordon the nodes, and evict their pods through budgets");
  auto* upgrade = command.add_option("--upgrade", options.upgrade, "Replace the nodes of this pool one after another")
                      ->type_name("POOL")
                      ->check([](const std::string& name) { return name.empty() ? "needs a pool's name" : ""; })
                      ->excludes(nodes, zones, pools, deleted);
  drain->excludes(deleted);
  command.add_option("--surge", options.surge, "How many nodes are added first (default 1)")
      ->type_name("N")
      ->check(CLI::Range(0, 5000).description(""))
      ->needs(upgrade);
  add_manifest_flags(command, options);
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
  command.add_flag("--no-fixes", options.no_fixes, "Do not search for fixes");
}

void define_gpu(CLI::App& command, Options& options) {
  add_list(command, "--node", options.nodes, "NAME", "Show only this node; may be repeated");
  add_list(command, "--pool", options.pools, "NAME", "Show only this pool; may be repeated");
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
  add_write_baseline_flag(command, options);
}

void define_guardrails(CLI::App& command, Options& options) {
  auto& own = options.guardrails;
  auto* out = command.add_option("--out", own.out, "Write the files there, with a kustomization")
                  ->type_name("DIR")
                  ->check([](const std::string& name) { return name.empty() ? "needs a folder's name" : ""; });
  command.add_flag("--overwrite", own.overwrite, "Change files that are there")->needs(out);
  const std::vector<std::string> groups(std::begin(guardrails::k_groups), std::end(guardrails::k_groups));
  add_list(command, "--only", own.only, "GROUP,...", either(groups))->delimiter(',')->check(suggests(groups));
  command.add_option("-n,--namespace", options.namespace_name, "Make only the guardrails of this namespace")
      ->type_name("NAME");
  command.add_flag("--enforce", own.enforce, "Have the admission policies refuse, and not only warn");
  command.add_flag("--rule-file", own.as_rule_file, "Give the alerts as a plain rule file, and no PrometheusRule");
  add_list(command, "--rules", own.rule_files, "FILE", "Existing alert rules to audit; may be repeated");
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
}

void define_snapshot(CLI::App& command, Options& options) {
  command.add_option("file", options.subject, "Where to: a name that ends in .gz is packed, and - is standard output")
      ->type_name("FILE");
  command
      .add_option("-n,--namespace", options.namespace_name, "Where to read the kinds that are forbidden cluster-wide")
      ->type_name("NAME");
  add_instance_types_flag(command, options);
  add_connection_flags(command, options);
}

void define_rules(CLI::App& command, Options& options) {
  command.add_option("id", options.subject, "The rule to explain")->type_name("ID")->check(suggests(rule_ids()));
  const std::vector<std::string> formats = {"text", "json", "markdown"};
  add_list(command, "-o,--output", options.outputs, "FORMAT[=FILE]", either(formats))
      ->expected(1)
      ->check(suggests(formats));
}

}  // namespace podfit::cli
