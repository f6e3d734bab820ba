#include "cli/flags/shared.hpp"

#include "admission/admission.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"

namespace podfit::cli {

CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& list,
                      const std::string& type, const std::string& help) {
  return command.add_option(name, list, help)->type_name(type)->allow_extra_args(false);
}

CLI::Validator suggests(const std::vector<std::string>& values) {
  return CLI::Validator('{' + join(values, ",") + '}');
}

std::string either(std::span<const std::string> values) {
  return join(values.first(values.size() - 1), ", ") + " or " + values.back();
}

std::string without_percent_sign(const std::string& text) {
  return text.ends_with('%') ? text.substr(0, text.size() - 1) : text;
}

void add_connection_flags(CLI::App& command, Options& options) {
  auto& client = options.client;
  const std::string group = "Connection, as for kubectl";
  command.add_option("--kubeconfig", client.kubeconfig, "The kubeconfig to use")->type_name("FILE")->group(group);
  command.add_option("--context", client.context, "The context to use")->type_name("CONTEXT")->group(group);
  command.add_option("--as", client.as_user, "A user to impersonate")->type_name("USER")->group(group);
  add_list(command, "--as-group", client.as_groups, "GROUP", "A group to impersonate; may be repeated")->group(group);
  command.add_option("--request-timeout", client.request_timeout, "How long one request may take, such as 30s")
      ->type_name("DURATION")
      ->group(group);
}

void add_cluster_flags(CLI::App& command, Options& options) {
  add_list(command, "--cluster", options.clusters, "FILE",
           "A snapshot: podfit's own, or kubectl's output; may be repeated");
  command
      .add_option("--max-snapshot-age", options.max_snapshot_age, "Fail if the snapshot is older, such as 24h or 7d")
      ->type_name("DURATION");
  if (command.get_option_no_throw("--live") == nullptr)
    command.add_flag("--live")
        ->description("Read the cluster of the kubeconfig's context, as is the default")
        ->excludes("--cluster");
  add_connection_flags(command, options);
}

void add_manifest_flags(CLI::App& command, Options& options) {
  command.add_option("paths", options.paths, "Files, folders, overlays, charts, or - for standard input")
      ->type_name("PATH");
  add_list(command, "--target", options.targets, "TARGET", "Take only this target; may be repeated");
  const std::string charts = "Charts, as for helm";
  add_list(command, "--values", options.values, "FILE", "A values file; may be repeated")->group(charts);
  add_list(command, "--set", options.set, "KEY=VALUE", "Values; may be repeated")->group(charts);
  add_list(command, "--set-string", options.set_string, "KEY=VALUE", "Values that are strings; may be repeated")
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
  std::vector<std::string> plugins(std::begin(k_optional_plugins), std::end(k_optional_plugins));
  plugins.emplace_back("none");
  add_instance_types_flag(command, options);
  command.add_option("--scheduler-config", options.scheduler_config, "The cluster's KubeSchedulerConfiguration")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--enable-admission-plugins", [&](const std::string& list) { options.admission_plugins = list; },
          "Optional plugins that the API server runs, or none; inferred if left out")
      ->type_name("PLUGIN,...")
      ->check(suggests(plugins));
  command.add_option("--tie-breaks", options.tie_breaks)->group("");
}

CLI::Option* add_output_flag(CLI::App& command, Options& options) {
  const auto formats = format_names();
  return add_list(command, "-o,--output", options.outputs, "FORMAT[=FILE]", either(formats) + "; may be repeated")
      ->check(suggests(formats));
}

void add_write_baseline_flag(CLI::App& command, Options& options) {
  command.add_option("--write-baseline", options.write_baseline, "Accept the present findings, and save them")
      ->type_name("FILE");
}

void add_report_flags(CLI::App& command, Options& options) {
  add_output_flag(command, options);
  command.add_flag("--explain", options.explain, "Show every value that each pod gains, and its nodes' scores");
  command.add_flag("-v,--verbose", options.verbose, "List every workload and node");
  const auto set_severity = [&](const std::string& name) {
    options.fail_on = name == "error" ? Severity::Error : (name == "warning" ? Severity::Warning : Severity::Note);
  };
  command
      .add_option_function<std::string>(
          "--fail-on", set_severity,
          "The lowest severity that gives exit status 1: error (the default), warning or note")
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
  add_list(command, "--usage", usage.files, "FILE",
           "Saved Prometheus JSON, nvidia-smi CSV or plain CSV; may be repeated")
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
  add_list(command, "--header", usage.headers, "HEADER", "A header to send it, as 'Name: value'; may be repeated")
      ->needs(url)
      ->group(group);
  command.add_option("--ca-file", usage.authority_file, "The authority that signed its certificate")
      ->type_name("FILE")
      ->needs(url)
      ->group(group);
}

void add_change_flags(CLI::App& command, Options& options) {
  add_manifest_flags(command, options);
  command
      .add_option_function<double>(
          "--max-utilization", [&](double percent) { options.max_utilization = percent; },
          "Fail if the change raises a pool's CPU or memory requests to above this percentage")
      ->check(CLI::Range(1.0, 100.0).description(""))
      ->transform(without_percent_sign)
      ->type_name("PERCENT");
  command.add_flag("--live", options.live, "Read the cluster of the kubeconfig's context");
  add_usage_flags(command, options);
  add_cluster_flags(command, options);
  add_simulation_flags(command, options);
  add_report_flags(command, options);
}

}  // namespace podfit::cli
