#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "report/annotation.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "report/text_finding.hpp"

namespace podfit {
namespace {

/// One object, or else all that a run says of no object.
struct TestCase {
  std::string name;
  std::string file = {};
  std::string output = {};  ///< Its verdict, and the findings that do not fail the run.
  std::string failure = {};
  std::string failure_type = {};
  std::string failure_text = {};
  std::string skipped = {};

  void fail(std::string_view type, const std::string& message) {
    if (!failure_type.empty()) return;
    failure_type = type;
    failure = message;
  }
  bool has_failed() const { return !failure_type.empty(); }
  bool is_skipped() const { return !has_failed() && !skipped.empty(); }
};

/// Suites and their cases in the order of first mention. CI servers drop a second case of one name, so there is none.
class TestSuites {
 public:
  TestCase& at(const std::string& suite, const std::string& name) {
    const auto [known_suite, is_new_suite] = m_suite_places.try_emplace(suite, m_suites.size());
    if (is_new_suite) m_suites.push_back({suite, {}});
    auto& cases = m_suites[known_suite->second].second;
    const auto [known, is_new] = m_case_places.try_emplace({suite, name}, cases.size());
    return is_new ? cases.emplace_back(TestCase{name}) : cases[known->second];
  }

  std::string xml() const {
    std::string body;
    Tally all;
    for (const auto& [name, cases] : m_suites) {
      Tally own;
      std::string inner;
      for (const auto& each : cases) {
        own.add(each);
        all.add(each);
        inner += case_xml(name, each);
      }
      body += fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n{}  </testsuite>\n", attribute(name), own.str(),
                          own.skipped, inner);
    }
    return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"podfit\" {}>\n{}</testsuites>\n",
                       all.str(), body);
  }

 private:
  struct Tally {
    int tests = 0;
    int failures = 0;
    int skipped = 0;

    void add(const TestCase& each) {
      ++tests;
      failures += each.has_failed() ? 1 : 0;
      skipped += each.is_skipped() ? 1 : 0;
    }
    std::string str() const { return fmt::format(R"(tests="{}" failures="{}" errors="0" time="0")", tests, failures); }
  };

  static std::string attribute(std::string_view text) { return xml_text(printable(text)); }

  static std::string case_xml(const std::string& suite, const TestCase& each) {
    auto out = fmt::format("    <testcase classname=\"{}\" name=\"{}\"{} time=\"0\">\n", attribute(suite),
                           attribute(each.name), each.file.empty() ? "" : " file=\"" + attribute(each.file) + '"');
    if (each.has_failed()) {
      out += fmt::format("      <failure type=\"{}\" message=\"{}\">{}</failure>\n", attribute(each.failure_type),
                         attribute(each.failure), xml_text(each.failure_text));
    }
    if (each.is_skipped()) out += fmt::format("      <skipped message=\"{}\"/>\n", attribute(each.skipped));
    if (!each.output.empty()) out += fmt::format("      <system-out>{}</system-out>\n", xml_text(each.output));
    return out + "    </testcase>\n";
  }

  std::vector<std::pair<std::string, std::vector<TestCase>>> m_suites;
  std::map<std::string, std::size_t> m_suite_places;
  std::map<std::pair<std::string, std::string>, std::size_t> m_case_places;
};

void leave_unknown(TestCase& test, const Gate& gate, const std::string& reason) {
  test.skipped = reason;
  if (gate.on_unknown) test.fail("unknown", reason + ", and --fail-on-unknown is set");
}

}  // namespace

std::string junit_report(const CheckResult& result, const ReportOptions& options) {
  const auto run = fmt::format("podfit {}", options.command);
  const auto suite_of = [&](std::string_view target) {
    return result.targets.size() > 1 && !target.empty() ? std::string(target) : run;
  };
  TestSuites suites;
  Paths paths(options.repository);
  const auto targets = target_names(result);
  const auto case_of = [&](std::size_t slot) -> TestCase& {
    return suites.at(suite_of(targets[slot]), name_of(result.outcomes[slot].applied.manifest).str());
  };
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& [applied, workload] = result.outcomes[slot];
    if (!workload) continue;
    auto& test = case_of(slot);
    if (const auto span = applied.manifest.span()) test.file = paths.of(span.file->name());
    const auto progress = printable(progress_text(*workload));
    test.output += fmt::format("{}{}{}\n", to_string(workload->verdict), progress.empty() ? "" : ": ", progress);
  }
  for (const auto& finding : result.findings) {
    auto& test = suites.at(suite_of(finding.target), finding.object ? finding.object->str() : run);
    const bool fails = fails_run(finding, options.gate);
    if (fails) test.fail(finding.rule, flowed(finding.message));
    auto& text = fails ? test.failure_text : test.output;
    text += (text.empty() ? "" : "\n") + finding_text(finding, false);
  }
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& workload = result.outcomes[slot].workload;
    if (workload && workload->verdict == Verdict::Unknown)
      leave_unknown(case_of(slot), options.gate, "its verdict is unknown");
  }
  auto& whole = suites.at(run, run);
  if (result.has_unknowns) leave_unknown(whole, options.gate, "something was not evaluated");
  whole.output += whole.output.empty() ? "" : "\n";
  whole.output += options.own_text ? options.own_text() : answer_text(result, options) + summary_line(result) + '\n';
  return suites.xml();
}

}  // namespace podfit
