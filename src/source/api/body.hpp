#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace podfit::api {

/// Of one response, before and after it is unpacked. A page of 500 full ConfigMaps fits.
inline constexpr std::size_t k_most_response_bytes = std::size_t{512} << 20;

/// It is an error if the bytes are cut off or damaged, or hold more than the limit.
Result<std::string> gunzip(std::string_view bytes);
/// Fast rather than small.
std::string gzip(std::string_view text);

/// What paging needs to know of one page of a list.
struct PageHead {
  std::string next;            ///< The `continue` token; empty on the last page.
  std::int64_t remaining = 0;  ///< Zero if the server does not say.
};

/// It steps over the items without reading them. It is an error if `json` is not a whole list.
Result<PageHead> read_page_head(std::string_view json);

/// Whether `text` opens a JSON object and ends before closing it.
bool is_cut_off(std::string_view text);

}  // namespace podfit::api
