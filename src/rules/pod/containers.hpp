#pragma once

#include "rules/rule.hpp"

/// What the rules about a pod's own spec share.
namespace podfit::rules::containers {

/// `container "app"`, or `init container "setup"`.
std::string named(const WrittenContainer& container);

/// Whether this CPU or memory value is so far out of scale that its unit is the likely mistake.
bool has_wrong_unit(const Subject& subject, const Value& holder, std::string_view side, std::string_view resource);

/// The lowest round limit that is `ratio` times the request.
std::int64_t limit_for(std::string_view resource, std::int64_t request, double ratio);
/// Whether the pod's own limit and the namespace's LimitRanges let the container have this limit.
bool may_raise_limit(const Subject& subject, const WrittenContainer& container, std::string_view resource,
                     std::int64_t limit);
/// The finding, without a cure, if the container has a limit that is under `ratio` times its request.
std::optional<Advice> tight_limit(const Subject& subject, const WrittenContainer& container, std::string_view resource,
                                  double ratio);
/// Sets the limit, and writes down a request that would otherwise rise with it.
Cure raised_limit(const WrittenContainer& container, std::string_view resource, std::int64_t limit, std::string risk);

/// One simple command: a program and its arguments, each with the `command` or `args` item that holds it.
struct Word {
  std::string_view text;
  const Value* source;
};
using Command = std::vector<Word>;

/// What a container or an exec handler runs: one command, or those of a `sh -c` script in order. Quoting and control
/// flow are not understood. The words live as long as `holder`.
std::vector<Command> commands_of(const Value& holder);
std::string_view base_name(std::string_view path);
/// Whether `word` is in a list whose entries are set apart by spaces.
bool is_listed(std::string_view word, std::string_view list);

}  // namespace podfit::rules::containers
