#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "source/usage/cells.hpp"
#include "source/usage/formats.hpp"
#include "usage/merging.hpp"

namespace podfit {
namespace {

using SmiColumn = std::optional<std::size_t>;

SmiColumn smi_memory_column(const CsvTable& table) {
  return table.column({"memory.used", "used_gpu_memory", "used_memory"});
}

/// A round is one pass of nvidia-smi over the cards or processes. Its rows differ in time by milliseconds.
class SmiReader {
 public:
  explicit SmiReader(CsvTable& table) : m_table(&table) {}

  Result<UsageReading> read() {
    if (m_is_of_processes && !m_pid) return m_table->fault("the header has no pid; add it to --query-compute-apps");
    m_reading.has_times = m_timestamp.has_value();
    while (true) {
      const auto has_row = m_table->next();
      if (!has_row) return fail(has_row.error());
      if (!*has_row) break;
      if (m_table->repeats_header())
        m_in_round.clear();
      else if (const auto added = add_row(); !added)
        return fail(added.error());
    }
    finish();
    return std::move(m_reading);
  }

 private:
  static constexpr double k_mebibyte = 1 << 20;

  std::string cell(SmiColumn column) const {
    return column && !cells::is_missing(m_table->cells()[*column]) ? std::string(m_table->cells()[*column]) : "";
  }

  /// Moves to a new round if this row starts one.
  Result<> place_row(const std::string& subject) {
    const bool is_new = m_in_round.empty() || m_in_round.contains(subject);
    auto time = m_time + (is_new ? 1 : 0);
    if (m_timestamp) {
      const auto written = cells::to_time(m_table->cells()[*m_timestamp], m_table->separator());
      if (!written) return m_table->fault(*m_timestamp, written.error().message);
      auto& gaps = m_reading.observations.gaps;
      if (!written->has_zone && gaps.empty()) gaps.push_back(read_as_utc(*m_table));
      time = is_new || std::abs(written->seconds - m_time) > 0.5 ? written->seconds : m_time;
    }
    if (time != m_time) m_in_round.clear();
    m_time = time;
    m_in_round.insert(subject);
    return {};
  }

  /// With no column that names the card, all rows count as one card's.
  std::string card_id() const {
    for (const auto& id : {cell(m_uuid), cell(m_bus)})
      if (!id.empty()) return id;
    return fmt::format("{}:{}", m_table->file_name(), m_index ? cell(m_index) : "gpu");
  }

  Result<> add_row() {
    if (m_is_of_processes && m_name) m_table->absorb_extra_cells(*m_name);
    if (auto width = m_table->check_width(); !width) return width;
    const auto id = card_id();
    if (auto placed = place_row(id + '/' + cell(m_pid)); !placed) return placed;
    auto& card = m_cards.try_emplace(id, usage::CardUse{.id = id}).first->second;
    card.index = parse_integer(cell(m_index));
    card.product = cell(m_product);
    const auto used = nvidia_smi_amount(*m_table, m_used, "MiB");
    if (!used) return fail(used.error());
    if (!*used) ++m_unmeasured;
    if (m_is_of_processes) {
      add_process(id, *used);
      return {};
    }
    if (*used) card.memory.push_back({m_time, **used * k_mebibyte});
    const auto total = nvidia_smi_amount(*m_table, m_total, "MiB");
    if (!total) return fail(total.error());
    if (*total > 0) card.total = **total * k_mebibyte;
    for (const auto& [column, series] :
         {std::pair(m_compute, &card.compute), std::pair(m_bandwidth, &card.bandwidth)}) {
      const auto percent = nvidia_smi_amount(*m_table, column, "%");
      if (!percent) return fail(percent.error());
      if (*percent) series->push_back({m_time, **percent / 100});
    }
    return {};
  }

  void add_process(const std::string& card, std::optional<double> used) {
    // A process that was not measured makes the card's sum unknown.
    m_sums[card][m_time] += used ? *used * k_mebibyte : NAN;
    if (!used) return;
    const auto path = cell(m_name);
    const auto program = path.empty() ? "pid" : path.substr(path.rfind('/') + 1);
    auto& process = m_reading.observations.pods[{"", fmt::format("{}[{}]", program, cell(m_pid))}];
    process.gpu_memory.push_back({m_time, *used * k_mebibyte});
    process.is_process = true;
    if (names_cards()) process.cards.insert(card);
  }

  bool names_cards() const { return m_uuid || m_bus || m_index; }

  void finish() {
    auto& observations = m_reading.observations;
    for (auto& [id, card] : m_cards) {
      for (const auto& [time, bytes] : m_sums[id])
        if (!std::isnan(bytes)) card.memory.push_back({time, bytes});
      if (names_cards() || !m_is_of_processes) observations.cards.push_back(std::move(card));
    }
    auto& gaps = observations.gaps;
    const auto& file = m_table->file_name();
    gaps.push_back({m_is_of_processes ? "nvidia-smi names processes and no pods, so each process is listed by itself"
                                      : "nvidia-smi measures whole cards, so no pod is charged with their memory",
                    "run dcgm-exporter with KUBERNETES_VIRTUAL_GPUS=true, or give a CSV that names pods"});
    if (m_unmeasured > 0)
      gaps.push_back({fmt::format("{}: there is no value for the memory in {}", file, counted(m_unmeasured, "row")),
                      "run nvidia-smi on the node, as root"});
    if (!m_timestamp)
      gaps.push_back({file + " has no times, so its rounds count as a second apart", "add timestamp to the query",
                      usage::Gap::Kind::Assumed});
    if (!names_cards())
      gaps.push_back({file + " does not say which card a row is of",
                      m_is_of_processes ? "add gpu_uuid to the query" : "add uuid to the query"});
  }

  CsvTable* m_table;
  bool m_is_of_processes = !m_table->column({"memory.used"});
  SmiColumn m_used = smi_memory_column(*m_table);
  SmiColumn m_timestamp = m_table->column({"timestamp"});
  SmiColumn m_uuid = m_table->column({"uuid", "gpu_uuid"});
  SmiColumn m_bus = m_table->column({"pci.bus_id", "gpu_bus_id"});
  SmiColumn m_index = m_table->column({"index"});
  SmiColumn m_product = m_is_of_processes ? m_table->column({"gpu_name"}) : m_table->column({"name", "gpu_name"});
  SmiColumn m_total = m_table->column({"memory.total"});
  SmiColumn m_compute = m_table->column({"utilization.gpu"});
  SmiColumn m_bandwidth = m_table->column({"utilization.memory"});
  SmiColumn m_pid = m_table->column({"pid"});
  SmiColumn m_name = m_table->column({"process_name", "name"});

  UsageReading m_reading;
  std::map<std::string, usage::CardUse> m_cards;
  std::map<std::string, std::map<double, double>> m_sums;  ///< Of each card's processes, by time.
  std::set<std::string> m_in_round;
  double m_time = -1;
  std::int64_t m_unmeasured = 0;
};

}  // namespace

Result<std::optional<double>> nvidia_smi_amount(const CsvTable& table, std::optional<std::size_t> column,
                                                std::string_view unit) {
  constexpr double k_most_amount = 1e9;
  if (!column || cells::is_missing(table.cells()[*column])) return std::nullopt;
  auto text = table.cells()[*column];
  const auto& title = table.header()[*column];
  if (title.ends_with(']') && !lowercase(title).ends_with(fmt::format("[{}]", lowercase(unit))))
    return table.fault(*column, fmt::format("is not in {}, as nvidia-smi writes it", unit));
  if (text.ends_with(unit)) text.remove_suffix(unit.size());
  const auto number = cells::to_number(trim(text), table.separator());
  if (!number) return table.fault(*column, number.error().message);
  if (*number < 0 || *number > k_most_amount) return table.fault(*column, "is out of range");
  return *number;
}

bool is_nvidia_smi_csv(const CsvTable& table) { return smi_memory_column(table).has_value(); }

Result<UsageReading> read_nvidia_smi_csv(CsvTable& table) { return SmiReader(table).read(); }

}  // namespace podfit
