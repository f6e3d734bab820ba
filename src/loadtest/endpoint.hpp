#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loadtest/body.hpp"
#include "loadtest/flags.hpp"
#include "source/http.hpp"

namespace podfit::loadtest {

/// One URL, and what to send to it.
struct Endpoint {
  api::Url url;
  std::string path = {};   ///< Escaped. Unlike the URL's, it keeps a final slash.
  std::string query = {};  ///< With its `?`. It may hold a key.
  api::NamedValues headers = {};
  std::string authority_file = {};
  std::optional<BodyTemplate> body = {};  ///< With none, requests are GETs.
  /// Of a preset: a field that the start of a real answer has.
  std::string answer_field = {};
  /// Of KServe's protocol with no `--input`: the body is to be made from the model's metadata.
  bool awaits_metadata = false;

  /// Safe to show.
  std::string name() const { return url.origin() + path; }
  /// For showing what the server wrote, which may repeat a credential.
  std::string without_secrets(std::string text) const;
  /// Where KServe's protocol describes the model.
  Endpoint metadata() const;
  Result<> take_metadata(std::string_view text);
};

/// One for each `--url`. It reads `--body-file`.
Result<std::vector<Endpoint>> endpoints_of(const Flags& flags);

}  // namespace podfit::loadtest
