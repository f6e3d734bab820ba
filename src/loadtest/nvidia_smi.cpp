#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"
#include "loadtest/card_source.hpp"
#include "source/process.hpp"
#include "source/usage/cells.hpp"
#include "source/usage/formats.hpp"

namespace podfit::loadtest {
namespace {

constexpr std::chrono::seconds k_smi_first_limit{20};
constexpr std::chrono::seconds k_smi_read_limit{5};
constexpr double k_smi_interval = 0.25;
constexpr int k_smi_bad_argument = 2;

/// From the newest drivers' fields to the oldest's. One that a driver does not know fails the whole query.
constexpr std::array<std::string_view, 4> k_smi_driver_fields = {
    "mig.mode.current,memory.reserved,clocks_event_reasons.active",
    "mig.mode.current,memory.reserved,clocks_throttle_reasons.active",
    "mig.mode.current,clocks_throttle_reasons.active", "clocks_throttle_reasons.active"};

CommandOutcome query_nvidia_smi(std::string_view fields, std::chrono::seconds limit) {
  return run_command(
      {.arguments = {"nvidia-smi",
                     fmt::format("--query-gpu=index,uuid,name,memory.total,memory.used,utilization.gpu,{}", fields),
                     "--format=csv"},
       .time_limit = limit,
       .most_output = std::size_t{1} << 20});
}

/// It writes its complaints to either stream.
tl::unexpected<Error> smi_failure(const CommandOutcome& outcome) {
  constexpr std::size_t k_most_shown = 200;
  const auto said = trim(trim(outcome.errors).empty() ? outcome.output : outcome.errors);
  const auto line = trim(said.substr(0, std::min(said.find('\n'), k_most_shown)));
  return fail(fmt::format("it {}{}", outcome.cause, line.empty() ? "" : ": " + quote(line)));
}

class SmiCardRows {
 public:
  explicit SmiCardRows(std::string_view text) : m_table("its output", text, ',') {}

  CardList read() {
    // Warnings, and a line for each card that is lost, stand before the header or between the rows.
    while (m_table.header().empty() && m_table.next().value_or(false))
      if (m_table.cells().front() == "index") m_table.keep_header();
    if (!m_table.column({"memory.used"})) return fail("its output has no header with memory.used");
    std::vector<ListedCard> cards;
    while (true) {
      const auto has_row = m_table.next();
      if (!has_row) return fail(has_row.error());
      if (!*has_row) return cards;
      if (!parse_integer(m_table.cells().front())) continue;
      auto card = read_row();
      if (!card) return fail(card.error());
      cards.push_back(std::move(*card));
    }
  }

 private:
  std::string_view cell(std::optional<std::size_t> column) const {
    return column && !cells::is_missing(m_table.cells()[*column]) ? m_table.cells()[*column] : "";
  }

  Result<std::optional<bool>> is_throttled() const {
    const auto column = m_table.column({"clocks_event_reasons.active", "clocks_throttle_reasons.active"});
    auto text = cell(column);
    if (text.empty()) return std::nullopt;
    if (text.starts_with("0x")) text.remove_prefix(2);
    std::uint64_t reasons = 0;
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), reasons, 16);
    if (fault != std::errc() || end != text.end()) return m_table.fault(*column, "is not a hexadecimal number");
    return has_clock_fault(reasons);
  }

  Result<ListedCard> read_row() {
    constexpr double k_mebibyte = 1 << 20;
    if (const auto name = m_table.column({"name"})) m_table.absorb_extra_cells(*name);
    if (const auto width = m_table.check_width(); !width) return fail(width.error());
    const auto total = nvidia_smi_amount(m_table, m_table.column({"memory.total"}), "MiB");
    const auto reserved = nvidia_smi_amount(m_table, m_table.column({"memory.reserved"}), "MiB");
    const auto used = nvidia_smi_amount(m_table, m_table.column({"memory.used"}), "MiB");
    const auto busy = nvidia_smi_amount(m_table, m_table.column({"utilization.gpu"}), "%");
    for (const auto* amount : {&total, &reserved, &used, &busy})
      if (!*amount) return fail(amount->error());
    const auto throttled = is_throttled();
    if (!throttled) return fail(throttled.error());

    const std::string index(m_table.cells().front());
    const std::string uuid(cell(m_table.column({"uuid"})));
    ListedCard card{{uuid.empty() ? index : uuid, std::string(cell(m_table.column({"name"})))}, index};
    // The query knows no instances, and no process can have the whole of a card that is split into them.
    if (cell(m_table.column({"mig.mode.current"})) == "Enabled")
      card.reading.product += ", all MIG instances";
    else if (const auto usable = total->value_or(0) - reserved->value_or(0); usable > 0)
      card.reading.total = static_cast<std::int64_t>(usable * k_mebibyte);
    if (*used) card.reading.used = static_cast<std::int64_t>(**used * k_mebibyte);
    if (*busy && **busy <= 100) card.reading.utilization = **busy / 100;
    card.reading.is_throttled = *throttled;
    if (std::ranges::count(m_table.cells(), "[GPU is lost]") > 0) card.fault = "GPU is lost";
    return card;
  }

  CsvTable m_table;
};

/// With one card lost it fails, and still lists the others.
CardList cards_in_smi_outcome(const CommandOutcome& outcome) {
  auto cards = SmiCardRows(outcome.output).read();
  if (outcome.succeeded() || (outcome.exit_status > 0 && cards && !cards->empty())) return cards;
  return smi_failure(outcome);
}

}  // namespace

Result<CardSource> open_nvidia_smi() {
  CommandOutcome outcome;
  for (const auto fields : k_smi_driver_fields) {
    outcome = query_nvidia_smi(fields, k_smi_first_limit);
    if (outcome.exit_status == k_smi_bad_argument) continue;
    if (const auto cards = cards_in_smi_outcome(outcome); !cards) return fail(cards.error());
    return CardSource{.name = "nvidia-smi", .interval = k_smi_interval, .list = [fields] {
                        return cards_in_smi_outcome(query_nvidia_smi(fields, k_smi_read_limit));
                      }};
  }
  return smi_failure(outcome);
}

}  // namespace podfit::loadtest
