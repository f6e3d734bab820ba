// One page that loads nothing.

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <span>

#include "base/text.hpp"
#include "document/json.hpp"
#include "report/html/page_data.hpp"
#include "report/markup.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_skeleton[] = {
#include "page_skeleton.inc"
};
constexpr std::string_view k_styles[] = {
#include "page_styles.inc"
};
constexpr std::string_view k_scripts[] = {
#include "page_scripts.inc"
};

std::string joined(std::span<const std::string_view> files) { return fmt::to_string(fmt::join(files, "\n")); }

/// As a Content-Security-Policy names the one script or style that it allows.
std::string hash_source(std::string_view content) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(content.data()), content.size(), digest.data());
  std::array<unsigned char, std::size_t{2} * SHA256_DIGEST_LENGTH> base64{};
  EVP_EncodeBlock(base64.data(), digest.data(), SHA256_DIGEST_LENGTH);
  return fmt::format("sha256-{}", reinterpret_cast<const char*>(base64.data()));
}

/// Only `<` can end a script element, or change how it is read.
std::string data_markup(const Value& data) {
  return without_workflow_commands(replace_all(to_json(data), "<", "\\u003c"));
}

/// The text report, for the viewers that forbid scripts, as many CI servers do.
std::string fallback_markup(CheckResult result, const ReportOptions& options) {
  // It would make each run's page differ.
  result.snapshot_age.reset();
  const auto text = xml_text(printable_lines(options.own_text ? options.own_text() : text_report(result, {})));
  // The page may be printed to a job's log, where these start workflow commands.
  return replace_all(replace_all(text, "::", "&#58;:"), "##[", "##&#91;");
}

}  // namespace

std::string html_report(const CheckResult& result, const ReportOptions& options) {
  const auto style = joined(k_styles);
  const auto script = joined(k_scripts);
  return fmt::format(fmt::runtime(joined(k_skeleton)), fmt::arg("command", options.command), fmt::arg("style", style),
                     fmt::arg("style_hash", hash_source(style)), fmt::arg("script", script),
                     fmt::arg("script_hash", hash_source(script)), fmt::arg("text", fallback_markup(result, options)),
                     fmt::arg("data", data_markup(page_data(result, options))));
}

}  // namespace podfit
