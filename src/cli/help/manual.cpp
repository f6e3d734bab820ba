#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "cli/help/help.hpp"
#include "cli/help/wording.hpp"

namespace podfit::cli {
namespace {

/// One line of text, in which roff finds no request, and whose dashes and quotes can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char each : text) {
    if (each == '-')
      escaped += "\\-";
    else if (each == '\\')
      escaped += "\\e";
    else if (each == '\'')
      escaped += "\\(aq";
    else
      escaped += each;
  }
  return escaped;
}

std::string roff_entries(const Section& section) {
  std::string page;
  for (const auto& [term, meaning] : section.entries)
    page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
  return page;
}

std::string roff_section(const Section& section) {
  auto title = section.title;
  std::ranges::transform(title, title.begin(),
                         [](unsigned char each) { return static_cast<char>(std::toupper(each)); });
  return fmt::format(".SH {}\n{}", title, roff_entries(section));
}

std::string roff_examples(std::span<const Example> examples, std::string_view command) {
  std::string page;
  for (const auto& [purpose, arguments] : examples)
    page += fmt::format(".TP 4\n{}\n\\fB{}\\fR\n", roff(purpose), roff(trim(fmt::format("{} {}", command, arguments))));
  return page;
}

std::string roff_command(const CommandSyntax& command) {
  auto page = fmt::format(".SS podfit {}\n{}\n", roff(synopsis(command)), roff(command.summary)) +
              roff_examples(command.examples, fmt::format("podfit {}", command.name));
  for (const auto& section : flag_sections(command))
    page += fmt::format(".PP\n\\fI{}\\fR\n{}", roff(section.title), roff_entries(section));
  return page;
}

Section environment_variables() {
  return {"Environment",
          {{"KUBECONFIG", "The kubeconfig files, as for kubectl. With none, podfit in a pod uses its ServiceAccount"},
           {"HTTPS_PROXY, HTTP_PROXY, NO_PROXY", "The proxy to the API server"},
           {"SSL_CERT_FILE", "The authorities to trust in place of the system's"},
           {"PODFIT_PROMETHEUS_TOKEN", "The bearer token for --prometheus"},
           {"PODFIT_THREADS", "How many threads to use, from 1 to 64"},
           {"NO_COLOR", "Turns colour off"}}};
}

Section files_read() {
  return {"Files",
          {{".podfit.yaml", "Settings, ignores and targets. The nearest from the working directory upwards is read"},
           {"share/doc/podfit", "Under the prefix that podfit is installed to: the whole manual, and examples"}}};
}

}  // namespace

std::string manual_page(const Syntax& syntax) {
  auto page = fmt::format(R"(.TH PODFIT 1 "" "{}" "User Commands"
.nh
.ad l
.SH NAME
podfit, kubectl\-podfit \- predict what Kubernetes will do with a change
.SH SYNOPSIS
\fBpodfit\fR \fICOMMAND\fR [\fIFLAG\fR...]
.br
\fBkubectl podfit\fR \fICOMMAND\fR [\fIFLAG\fR...]
.SH DESCRIPTION
{}
It never changes a cluster.
{}.SH COMMANDS
)",
                          version_line(), roff(k_purpose), roff_examples(k_first_steps, "podfit"));
  for (const auto& command : syntax.commands) page += roff_command(command);
  return page + roff_section(exit_statuses()) + roff_section(environment_variables()) + roff_section(files_read()) +
         ".SH SEE ALSO\n\\fBkubectl\\fR(1), \\fBgit\\fR(1)\n";
}

}  // namespace podfit::cli
