#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

/// Each gives one command its flags, and binds them to `options`.
namespace podfit::cli {

void define_capacity(CLI::App& command, Options& options);
void define_check(CLI::App& command, Options& options);
void define_drift(CLI::App& command, Options& options);
void define_fix(CLI::App& command, Options& options);
void define_gpu(CLI::App& command, Options& options);
void define_guardrails(CLI::App& command, Options& options);
void define_load_test(CLI::App& command, Options& options);
void define_outage(CLI::App& command, Options& options);
void define_rules(CLI::App& command, Options& options);
void define_snapshot(CLI::App& command, Options& options);
void define_why(CLI::App& command, Options& options);

}  // namespace podfit::cli
