#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr std::string_view k_tasks =
    "migrate migration migrations db:migrate db:seed db:setup db:prepare migrate:latest migration:run seed loaddata "
    "collectstatic backfill train finetune pg_dump pg_dumpall pg_restore mysqldump mongodump "
    "mongorestore pytest ansible-playbook";
constexpr std::string_view k_tasks_with_verb[] = {"alembic upgrade", "liquibase update", "terraform apply",
                                                  "kubectl apply",   "helm upgrade",     "helm install"};
constexpr std::string_view k_brief_programs =
    "echo printf true exit date ls cat cp mv rm mkdir touch chmod chown tar gzip curl wget cd set export printenv "
    "nvidia-smi";
constexpr std::string_view k_lasting_words =
    "serve server runserver start worker daemon controller operator agent watch cron crond schedule scheduler loop "
    "loop-ms interval while sleep tail wait";
constexpr std::string_view k_task_names = "migrate migration migrations seed backfill oneoff oneshot";

/// `train` of `/app/train.py`, and `watch` of `--watch=5`.
std::string_view stem(std::string_view word) {
  word = base_name(word.substr(0, word.find('=')));
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  return word.substr(0, word.find('.'));
}

bool may_last(const Command& command) {
  return std::ranges::any_of(command, [](const Word& word) { return is_listed(stem(word.text), k_lasting_words); });
}

/// Only the words before the first flag are the program and its subcommand.
bool is_task(const Command& command) {
  if (may_last(command)) return false;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const auto word = command[i].text;
    if (word.starts_with('-') && !is_listed(word, "-m -u")) break;
    if (is_listed(stem(word), k_tasks) &&
        (i == 0 || !word.starts_with('/') || word.ends_with(".py") || word.ends_with(".sh")))
      return true;
    if (i > 0 && std::ranges::count(k_tasks_with_verb, fmt::format("{} {}", stem(command[i - 1].text), word)) > 0)
      return true;
  }
  return false;
}

bool is_brief(const Command& command) {
  const auto program = base_name(command[0].text);
  // With no operand cat waits for input, which is a common way to keep a container alive.
  if (program == "cat" && command.size() == 1) return false;
  if (program == "nvidia-smi" && command.size() > 1) return command.size() == 2 && is_listed(command[1].text, "-L -q");
  return is_listed(program, k_brief_programs);
}

/// The command that shows the script to end: a task with only brief ones after it, or the last of all brief ones.
const Command* ending(const std::vector<Command>& commands, bool names_program) {
  for (const auto& command : std::views::reverse(commands)) {
    if (!names_program || !is_brief(command)) return is_task(command) ? &command : nullptr;
  }
  return commands.empty() ? nullptr : &commands.back();
}

bool may_serve(const Value& container) {
  return !container["ports"].empty() || container["readinessProbe"] || container["livenessProbe"] ||
         container["startupProbe"] || container["stdin"].is_true() || container["tty"].is_true();
}

/// A Deployment called `mail-job` is as likely to be a queue's worker.
bool is_named_as_task(const Subject& subject) {
  const auto last = split(subject.name(), '-').back();
  return is_listed(last, k_task_names) || (last == "job" && subject.kind() == "Pod");
}

std::string shown(const Command& command) {
  constexpr std::size_t k_most = 40;
  std::string text(command[0].text);
  for (const auto& word : std::span(command).subspan(1)) {
    if (text.size() + word.text.size() > k_most) return text + " …";
    text.append(" ").append(word.text);
  }
  return text;
}

std::optional<Advice> judge_command(const Subject& subject, const WrittenContainer& container) {
  const auto& written = container.written;
  if (container.is_init || written["restartPolicy"] || may_serve(container.admitted)) return {};
  const auto commands = commands_of(written);
  const bool is_script = !commands.empty() && commands[0][0].text != commands[0][0].source->text();
  if (const auto* last = ending(commands, is_script || !written["command"].empty())) {
    const auto what = subject.around.cluster.coverage().withholds ? "a command that ends"
                                                                  : fmt::format("`{}`, which ends", shown(*last));
    return Advice{fmt::format("{} runs {}, and is then restarted for ever", named(container), what),
                  {{last->front().source->span(), "runs again each time that it ends"}},
                  container.name};
  }
  if (subject.pod()["spec"]["containers"].items().size() > 1 || subject.workload().desired > 1 || commands.size() > 1 ||
      std::ranges::any_of(commands, may_last) || !is_named_as_task(subject))
    return {};
  return Advice{fmt::format("it is named like a one-off task and serves nothing, but {} is restarted whenever it ends",
                            named(container)),
                {{subject.manifest()["kind"].span(), "restarts its containers always"}},
                container.name};
}

std::optional<Cure> running_once(const Subject& subject) {
  constexpr std::size_t k_longest_job_name = 63;
  const auto policy = proposals::set(subject.pod_spec_path / Path{"restartPolicy"}, "OnFailure");
  // Neither a live pod's policy nor a live object's kind can be changed in place.
  if (subject.outcome.applied.old) return {};
  if (subject.kind() == "Pod")
    return Cure{"set restartPolicy: OnFailure", "it no longer runs again after it succeeds", {policy}};
  if (subject.name().size() > k_longest_job_name || subject.workload().desired != 1) return {};
  Cure cure{"make it a Job",
            "it runs once, and its template cannot be changed afterwards",
            {proposals::set({"apiVersion"}, "batch/v1"), proposals::set({"kind"}, "Job"), policy}};
  for (const auto& member : subject.manifest()["spec"].members()) {
    if (member.key != "template") cure.edits.push_back({Edit::Kind::Remove, {"spec", member.key}});
  }
  if (!subject.manifest()["status"].is_missing()) cure.edits.push_back({Edit::Kind::Remove, {"status"}});
  return cure;
}

std::vector<Advice> check_batch_restarts_forever(const Subject& subject) {
  const auto& spec = subject.pod()["spec"];
  if (!is_listed(subject.kind(), "Pod Deployment ReplicaSet ReplicationController") ||
      is_listed(spec["restartPolicy"].text(), "OnFailure Never"))
    return {};
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    if (auto advice = judge_command(subject, container)) found.push_back(std::move(*advice));
  }
  const bool only_tasks =
      std::cmp_equal(found.size(), std::ranges::count(subject.containers, false, &WrittenContainer::is_init));
  for (auto& advice : found) {
    if (only_tasks) advice.cure = running_once(subject);
    if (!advice.cure) advice.help = only_tasks ? "replace it with a Job" : "move it to initContainers, or to a Job";
  }
  return found;
}

}  // namespace

const Rule k_batch_restarts_forever{
    .id = "batch-restarts-forever",
    .severity = Severity::Warning,
    .summary = "a one-off task is restarted whenever it ends",
    .harm =
        "With `restartPolicy: Always`, which is a Pod's default and a Deployment's only choice, a container that ends "
        "well is started again. The task repeats for ever, and the pod shows CrashLoopBackOff. A task is known by its "
        "command, or by a name such as `db-migrate` where nothing suggests a server. Init containers, containers with "
        "ports or probes, and scripts that go on to start something else are left alone.",
    .cure =
        "Run it as a Job, or give the Pod `restartPolicy: OnFailure`. A step that prepares a server belongs in "
        "`initContainers`.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: schema
spec:
  containers:
    - name: app
      image: web:1.0
      command: [python, manage.py, migrate]
)",
    .check = check_batch_restarts_forever,
};

}  // namespace podfit::rules
