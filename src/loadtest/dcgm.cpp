#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "loadtest/card_source.hpp"
#include "source/http.hpp"
#include "source/prometheus/exposition.hpp"
#include "usage/labels.hpp"

namespace podfit::loadtest {
namespace {

constexpr std::chrono::seconds k_dcgm_read_limit{5};
constexpr double k_dcgm_interval = 1;
/// The exporter's default `--collect-interval`. Its page does not tell the real one.
constexpr double k_dcgm_staleness = 30;
constexpr std::string_view k_dcgm_prefix = "DCGM_FI_";

struct DcgmCard {
  ListedCard card;
  bool is_instance = false;
  std::map<std::string, double, std::less<>> values = {};  ///< By name, without the prefix.

  std::optional<double> value(std::string_view name) const {
    const auto found = values.find(name);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }

  ListedCard finished() const {
    constexpr double k_mebibyte = 1 << 20;
    auto listed = card;
    auto& reading = listed.reading;
    const auto used = value("DEV_FB_USED");
    const auto free = value("DEV_FB_FREE");
    const auto total =
        used && free ? *used + *free : value("DEV_FB_TOTAL").value_or(0) - value("DEV_FB_RESERVED").value_or(0);
    if (used) reading.used = static_cast<std::int64_t>(*used * k_mebibyte);
    if (total > 0) reading.total = static_cast<std::int64_t>(total * k_mebibyte);
    // Under MIG the usual measure reads 0 whatever runs.
    const auto percent = is_instance ? std::nullopt : value("DEV_GPU_UTIL");
    if (const auto busy = percent ? *percent / 100 : value("PROF_GR_ENGINE_ACTIVE"))
      reading.utilization = std::min(*busy, 1.0);
    for (const auto* name : {"DEV_CLOCK_THROTTLE_REASONS", "DEV_CLOCKS_EVENT_REASONS"})
      if (const auto reasons = value(name))
        reading.is_throttled = has_clock_fault(static_cast<std::uint64_t>(*reasons));
    return listed;
  }
};

CardList cards_on_dcgm_page(std::string_view page) {
  // DCGM writes numbers from 0x7ffffff0 up for a value that it does not have.
  constexpr double k_first_blank = 0x7ffffff0;
  const auto dataset = prometheus::read_exposition(page, k_dcgm_prefix);
  if (!dataset) return fail(dataset.error());
  if (dataset->empty()) return fail("its page has no DCGM_FI_ metric; give the URL of dcgm-exporter's /metrics");
  std::map<std::string, DcgmCard> found;
  for (const auto& series : *dataset) {
    const auto use = usage::card_of(series);
    const auto value = series.samples.front().value;
    if (use.id.empty() || value < 0 || value >= k_first_blank) continue;
    auto& each = found[use.id];
    each.card = {{use.id, use.product}, std::string(series.label("gpu"))};
    each.is_instance = !series.label("GPU_I_ID").empty();
    if (each.is_instance) each.card.parents = {std::string(series.label("UUID"))};
    // A shared card's series comes again for each tenant, with the card's value or with the tenant's part of it.
    auto& largest = each.values[std::string(series.label("__name__").substr(k_dcgm_prefix.size()))];
    largest = std::max(largest, value);
  }
  std::vector<ListedCard> cards;
  cards.reserve(found.size());
  for (const auto& [id, each] : found) cards.push_back(each.finished());
  std::ranges::stable_sort(cards, {}, [](const ListedCard& card) { return std::pair(card.index.size(), card.index); });
  return cards;
}

}  // namespace

Result<CardSource> open_dcgm(const std::string& url) {
  auto opened = http::Client::open(url, {.time_limit = k_dcgm_read_limit, .most_bytes = std::size_t{16} << 20});
  if (!opened) return fail(opened.error());
  const auto client = std::make_shared<http::Client>(std::move(*opened));
  const http::Request request{.path = api::Url::parse(url)->path.empty() ? "/metrics" : ""};
  auto list = [client, request]() -> CardList {
    const auto response = client->exchange(request);
    if (!response) return fail(response.error());
    if (response->status != 200) return fail(fmt::format("it answered with status {}", response->status));
    return cards_on_dcgm_page(response->text);
  };
  return CardSource{client->address(), k_dcgm_interval, k_dcgm_staleness, std::move(list)};
}

}  // namespace podfit::loadtest
