#pragma once

#include <CLI/CLI.hpp>

#include <span>
#include <string>
#include <vector>

#include "cli/options.hpp"

/// The flags that several commands have. CLI11 is slow to compile, so only this folder's unit includes it.
namespace podfit::cli {

/// A flag that takes one value each time it is given. See `Flag::value` for what `type` decides.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& list,
                      const std::string& type, const std::string& help);
/// Has completion offer these, as it does those of `CLI::IsMember`, and leaves it to the command to refuse others.
CLI::Validator suggests(const std::vector<std::string>& values);
/// "a, b or c".
std::string either(std::span<const std::string> values);
std::string without_percent_sign(const std::string& text);

void add_change_flags(CLI::App& command, Options& options);
void add_cluster_flags(CLI::App& command, Options& options);
void add_connection_flags(CLI::App& command, Options& options);
void add_instance_types_flag(CLI::App& command, Options& options);
void add_manifest_flags(CLI::App& command, Options& options);
CLI::Option* add_output_flag(CLI::App& command, Options& options);
void add_report_flags(CLI::App& command, Options& options);
void add_simulation_flags(CLI::App& command, Options& options);
void add_usage_flags(CLI::App& command, Options& options);
void add_write_baseline_flag(CLI::App& command, Options& options);

}  // namespace podfit::cli
