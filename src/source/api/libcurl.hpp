#pragma once

#include <curl/curl.h>

#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "source/api/transport.hpp"

/// What every use of libcurl needs.
namespace podfit::api {

class StringList {
 public:
  void add(const std::string& text) {
    auto* const head = curl_slist_append(m_head.get(), text.c_str());
    if (head == nullptr) throw std::bad_alloc();
    if (!m_head) m_head.reset(head);
  }
  curl_slist* get() const { return m_head.get(); }

 private:
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> m_head{nullptr, curl_slist_free_all};
};

/// The caller owns it. It logs no TLS keys, whatever the environment says.
CURL* new_handle();

/// It is an error if a value could start another header. The error shows no value.
Result<StringList> header_list(const NamedValues& fields);

void set_pem(CURL* handle, CURLoption option, const std::string& text);
/// The authority replaces the system's. It does not join them.
void trust_only(CURL* handle, const std::string& authority);

/// `detail` is libcurl's error buffer.
TransportError describe(CURLcode code, std::string_view detail);

}  // namespace podfit::api
