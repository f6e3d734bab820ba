#include "cli/flags/commands.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/flags/definitions.hpp"
#include "cli/flags/shared.hpp"
#include "cli/help/help.hpp"
#include "cli/help/slips.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {
namespace {

void define_help(CLI::App& command, Options& options) {
  const auto names = command_names();
  command.add_option("command", options.subject, "The command to explain")
      ->type_name("COMMAND")
      ->check(suggests({names.begin(), names.end()}));
}

}  // namespace

std::span<const CommandEntry> command_table() {
  static const std::vector<CommandEntry> table = {
      {"check",
       "What happens if I apply this?",
       define_check,
       check,
       {{"Will these manifests run on that cluster?", "deploy/ --cluster snapshot.json"},
        {"In a pull request: only what the branch makes worse, with a comment for its reviewers",
         "deploy/ --cluster snapshot.json --base origin/main -o text -o markdown=podfit.md"}}},
      {"fix",
       "Which edits make it run? Prints them as a diff for git apply",
       define_fix,
       fix,
       {{"Show the safe edits", "deploy/ --cluster snapshot.json"},
        {"Make them, keeping comments and layout", "deploy/ --cluster snapshot.json --write"}}},
      {"why",
       "Why is this not running now?",
       define_why,
       why,
       {{"All that is stuck in a namespace, by root cause", "-n ml"},
        {"One workload, from a snapshot", "deployment/classifier -n ml --cluster snapshot.json"}}},
      {"drift",
       "Where does the cluster differ from Git, and who wrote the difference?",
       define_drift,
       drift,
       {{"Compare a folder with the live objects of a context", "deploy/ --context prod"}}},
      {"capacity",
       "How full is it, and how many more of these fit?",
       define_capacity,
       capacity,
       {{"What is free, pool by pool", ""},
        {"How many more replicas of a workload fit", "--for deploy/classifier.yaml --cluster snapshot.json"}}},
      {"outage",
       "What breaks when capacity goes away?",
       define_outage,
       outage,
       {{"Lose each node and each zone in turn, the worst first", ""},
        {"Would this drain finish?", "--node cpu-1 --drain"}}},
      {"gpu",
       "Are the shared GPUs safe?",
       define_gpu,
       gpu,
       {{"Who is on each card, and whether its memory holds them", ""},
        {"Compare what pods declare with what they used", "--prometheus http://localhost:9090 --since 14d"}}},
      {"guardrails",
       "What would prevent the next incident? Prints it as manifests",
       define_guardrails,
       guardrails,
       {{"Write alerts, quotas and policies that fit this cluster", "--out guardrails/"},
        {"Print only some, for one namespace", "--only quotas,budgets -n ml"}}},
      {"loadtest",
       "What should it declare, and how many can share a card?",
       define_load_test,
       load_test,
       {{"Send rising load to a server that may break, and watch its GPU",
         "--url http://localhost:8080 --preset kserve-v2 --model resnet --batch 1,8"},
        {"Does a program stay within 8Gi of GPU memory?", "--declared 8Gi -- python train.py --steps 20"}}},
      {"snapshot",
       "Save the cluster to a file for --cluster, with no secret in it",
       define_snapshot,
       snapshot,
       {{"Save the cluster of the current context", "snapshot.json"},
        {"Save another one, packed", "prod.json.gz --context prod"}}},
      {"rules",
       "List the rules, or explain one",
       define_rules,
       rules,
       {{"List them", ""}, {"What a finding means, and what cures it", "pod-pending"}}},
      {"version",
       "Print podfit's version, and that of the Kubernetes which it models",
       [](CLI::App&, Options&) {},
       print_version,
       {{"The same as --version", ""}}},
      {"help",
       "Show the flags of a command, and examples",
       define_help,
       print_help,
       {{"The same as check --help", "check"}}},
  };
  return table;
}

std::vector<std::string_view> command_names() {
  std::vector<std::string_view> names;
  for (const auto& entry : command_table()) names.push_back(entry.name);
  return names;
}

Result<int> print_help(const Options& options) {
  const auto syntax = command_syntax();
  if (options.subject.empty()) return print_answer(program_help(syntax));
  const auto* command = syntax.find(options.subject);
  if (command == nullptr) return fail(unknown_command_message(syntax, options.subject));
  return print_answer(command_help(*command));
}

Result<int> print_version(const Options& /*options*/) { return print_answer(version_line() + '\n'); }

Result<int> print_answer(std::string_view text) {
  return write_stream(STDOUT_FILENO, text).map([] { return k_passed; });
}

}  // namespace podfit::cli
