#include "cli/help/completion.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "source/api/kubeconfig.hpp"
#include "source/config_file.hpp"
#include "source/targets/listed.hpp"

namespace podfit::cli {
namespace {

constexpr std::string_view k_offer_files = ":0\n";
constexpr std::string_view k_offer_no_files = ":4\n";
constexpr std::string_view k_offer_folders = ":16\n";

/// Empty unless it continues what is typed. A name that could steer a terminal, or start a line, is never offered.
std::string offer(std::string_view typed, std::string_view candidate, std::string_view meaning = {}) {
  if (!candidate.starts_with(typed) || printable(candidate) != candidate) return {};
  return fmt::format("{}{}{}\n", candidate, meaning.empty() ? "" : "\t", meaning);
}

/// Follows a command's words up to the one that is being typed.
class Completer {
 public:
  explicit Completer(const CommandSyntax& command) : m_command(command) {}

  void pass(std::string_view word) {
    if (m_waiting != nullptr) {
      m_values[std::exchange(m_waiting, nullptr)->names.back()] = word;
    } else if (word == "--") {
      m_flags_ended = true;
    } else if (!is_flag(word) || word == "-") {
      m_has_argument = true;
    } else if (const auto* flag = find(word.substr(0, word.find('='))); flag != nullptr && !flag->value.empty()) {
      m_waiting = flag;
      if (const auto equals = word.find('='); equals != k_nowhere) pass(word.substr(equals + 1));
    }
  }

  std::string complete(std::string_view typed) {
    if (m_waiting != nullptr) return values(*m_waiting, typed);
    if (is_flag(typed)) {
      const auto equals = typed.find('=');
      if (equals == k_nowhere) return flags(typed);
      const auto* flag = find(typed.substr(0, equals));
      return flag == nullptr ? std::string(k_offer_no_files) : values(*flag, typed.substr(equals + 1));
    }
    const auto& argument = m_command.argument;
    if (argument && argument->value == "ARGUMENT") return m_flags_ended ? std::string(k_offer_files) : flags(typed);
    return argument && (argument->takes_many || !m_has_argument) ? values(*argument, typed) : flags(typed);
  }

 private:
  bool is_flag(std::string_view word) const { return !m_flags_ended && word.starts_with('-'); }

  const Flag* find(std::string_view name) const {
    for (const auto& flag : m_command.flags)
      if (std::ranges::count(flag.names, name) > 0) return &flag;
    return nullptr;
  }

  std::string flags(std::string_view typed) const {
    std::string answer;
    for (const auto& flag : m_command.flags)
      for (const auto& name : flag.names) answer += flag.group.empty() ? "" : offer(typed, name, flag.help);
    return answer.append(k_offer_no_files);
  }

  std::string values(const Flag& flag, std::string_view typed) {
    const auto& kind = flag.value;
    if (kind == "DIR") return std::string(k_offer_folders);
    const bool takes_file = kind.find("FILE") != k_nowhere || kind.find("PATH") != k_nowhere;
    if (takes_file && (flag.choices.empty() || typed.find('=') != k_nowhere)) return std::string(k_offer_files);
    const std::string earlier(kind.ends_with(",...") ? typed.substr(0, typed.rfind(',') + 1) : "");
    std::string answer;
    for (const auto& choice : kind == "CONTEXT" ? contexts() : (kind == "TARGET" ? targets() : flag.choices))
      answer += offer(typed, earlier + choice);
    return answer.append(k_offer_no_files);
  }

  /// The file that an earlier flag names. A shell hands over the words before it expands `~`.
  std::string path_of(const std::string& flag) {
    const auto& path = m_values[flag];
    return path.starts_with("~/") ? api::Surroundings::actual().variable("HOME") + path.substr(1) : path;
  }

  std::vector<std::string> contexts() {
    api::ClientOptions client;
    client.kubeconfig = path_of("--kubeconfig");
    return api::context_names(client, api::Surroundings::actual());
  }

  std::vector<std::string> targets() {
    const auto named = path_of("--config");
    std::vector<std::string> names;
    if (const auto listed = targets::read_listing(named.empty() ? find_config_file() : named))
      for (const auto& target : listed->targets) names.push_back(target.name);
    return names;
  }

  const CommandSyntax& m_command;
  const Flag* m_waiting = nullptr;  ///< The flag whose value comes next.
  std::map<std::string, std::string> m_values;
  bool m_flags_ended = false;
  bool m_has_argument = false;
};

}  // namespace

std::string complete(const Syntax& syntax, std::span<const std::string> words) {
  const auto typed = words.empty() ? std::string() : words.back();
  if (words.size() <= 1) {
    auto answer = typed.starts_with('-') ? offer(typed, "--help") + offer(typed, "--version") : "";
    for (const auto& command : syntax.commands) answer += offer(typed, command.name, command.summary);
    return answer.append(k_offer_no_files);
  }
  const auto* command = syntax.find(words.front());
  if (command == nullptr) return std::string(k_offer_no_files);
  Completer completer(*command);
  for (const auto& word : words.subspan(1, words.size() - 2)) completer.pass(word);
  return completer.complete(typed);
}

}  // namespace podfit::cli
