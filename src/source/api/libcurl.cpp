#include "source/api/libcurl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace podfit::api {
namespace {

bool is_control(char character) { return (character >= 0 && character < ' ') || character == '\x7F'; }

}  // namespace

CURL* new_handle() {
  // libcurl would write the keys of each connection there, and with them anyone could read the token.
  ::unsetenv("SSLKEYLOGFILE");
  auto* const handle = curl_easy_init();
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

Result<StringList> header_list(const NamedValues& fields) {
  StringList headers;
  for (const auto& [name, value] : fields) {
    if (std::ranges::any_of(value, is_control))
      return fail(fmt::format("the {} header would hold a line break or control character", name));
    headers.add(trim(value).empty() ? name + ';' : fmt::format("{}: {}", name, value));
  }
  return headers;
}

void set_pem(CURL* handle, CURLoption option, const std::string& text) {
  curl_blob blob{const_cast<char*>(text.data()), text.size(), CURL_BLOB_COPY};
  curl_easy_setopt(handle, option, &blob);
}

void trust_only(CURL* handle, const std::string& authority) {
  for (const auto option : {CURLOPT_CAINFO, CURLOPT_CAPATH}) curl_easy_setopt(handle, option, nullptr);
  set_pem(handle, CURLOPT_CAINFO_BLOB, authority);
}

TransportError describe(CURLcode code, std::string_view detail) {
  using Kind = TransportError::Kind;
  const auto cause = detail.empty() ? std::string(curl_easy_strerror(code)) : std::string(trim(detail));
  switch (code) {
    case CURLE_COULDNT_CONNECT:
      return {Kind::Refused, "could not connect"};
    case CURLE_PARTIAL_FILE:
      return {Kind::Broken, "the response is cut off"};
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
      return {Kind::Broken, "the connection broke: " + cause};
    case CURLE_SSL_CONNECT_ERROR:
      return {Kind::Refused, "the TLS handshake failed: " + cause};
    case CURLE_OPERATION_TIMEDOUT:
      return {Kind::Lasting, "timed out"};
    case CURLE_PEER_FAILED_VERIFICATION:
      return {Kind::Lasting, "its certificate is not trusted: " + cause};
    case CURLE_SSL_CACERT_BADFILE:
      return {Kind::Lasting, "the certificate authority cannot be used: " + cause};
    case CURLE_SSL_CERTPROBLEM:
      return {Kind::Lasting, "the client certificate or its key cannot be used: " + cause};
    default:
      return {Kind::Lasting, cause};
  }
}

}  // namespace podfit::api
