#include <unistd.h>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "report/rule_reference.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {

Result<int> rules(const Options& options) {
  const auto& id = options.subject;
  const auto output = options.outputs.empty() ? "text" : options.outputs.front();
  std::span<const CatalogueEntry> entries = catalogue();
  if (!id.empty()) {
    if (find_rule(id) == nullptr) return fail(unknown_rule_message(id));
    entries = {find_rule(id), 1};
  }
  const auto equals = output.find('=');
  const auto format = output.substr(0, equals);
  std::string text;
  if (format == "text") {
    text = id.empty() ? rule_list(entries) : rule_explanation(entries.front());
  } else if (format == "json") {
    text = rules_json(entries);
  } else if (format == "markdown") {
    text = rules_markdown(entries);
  } else {
    return fail("-o: unknown format " + quote(format) + "; use text, json or markdown");
  }
  return (equals == std::string::npos ? write_stream(STDOUT_FILENO, text) : write_file(output.substr(equals + 1), text))
      .map([] { return k_passed; });
}

}  // namespace podfit::cli
