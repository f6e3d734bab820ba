#include "source/top.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/kubectl_notice.hpp"
#include "source/input_file.hpp"

namespace podfit {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::string_view k_unknown = "<unknown>";
constexpr std::string_view k_columns = "NAME, CPU(cores), CPU(%), MEMORY(bytes) and MEMORY(%)";

Cells cells_of(std::string_view line) {
  constexpr std::string_view k_blank = " \t\r";
  Cells cells;
  for (auto begin = line.find_first_not_of(k_blank); begin != std::string_view::npos;) {
    const auto end = line.find_first_of(k_blank, begin);
    cells.push_back(line.substr(begin, end - begin));
    begin = line.find_first_not_of(k_blank, end);
  }
  return cells;
}

/// Older releases write `CPU%` for `CPU(%)`. Columns of swap may follow.
bool is_node_header(const Cells& cells) {
  return cells.size() >= 5 && cells[0] == "NAME" && cells[1] == "CPU(cores)" && cells[3] == "MEMORY(bytes)";
}

Result<std::optional<std::int64_t>> read_amount(std::string_view resource, std::string_view cell) {
  if (cell == k_unknown) return std::nullopt;
  const auto quantity = Quantity::parse(cell);
  if (!quantity || quantity->is_negative())
    return fail(fmt::format("{} is not an amount of {}", quote(cell.substr(0, 40)), resource));
  return scheduler_amount(resource, *quantity);
}

/// The percentages are left aside, since `--show-capacity` changes what they are of.
Result<> read_row(std::string_view line, MeasuredUse& use) {
  const auto cells = cells_of(line);
  if (cells.empty() || is_node_header(cells) || is_kubectl_notice(line)) return {};
  const auto is_share = [](std::string_view cell) { return cell == k_unknown || cell.ends_with('%'); };
  if ((cells.size() != 5 && cells.size() != 7) || !is_share(cells[2]) || !is_share(cells[4]) || !is_share(cells.back()))
    return fail(fmt::format("this is not a line of kubectl top nodes, which has the columns {}", k_columns));
  const auto cpu = read_amount("cpu", cells[1]);
  const auto memory = read_amount("memory", cells[3]);
  if (!cpu || !memory) return fail((cpu ? memory : cpu).error());
  if (!use.emplace(Symbol(cells[0]), NodeUse{*cpu, *memory}).second)
    return fail(fmt::format("the node {} is listed twice; give the output of one run", quote(cells[0])));
  return {};
}

}  // namespace

Result<MeasuredUse> read_top_nodes(const std::string& path) {
  const auto file = read_source_file(path);
  if (!file) return fail(file.error());
  MeasuredUse use;
  std::size_t number = 0;
  auto text = (*file)->text();
  for (const char ending = text.find('\n') == k_nowhere ? '\r' : '\n'; !text.empty();) {
    const auto line = text.substr(0, text.find(ending));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    ++number;
    if (auto read = read_row(line, use); !read)
      return fail(fmt::format("{}:{}: {}", (*file)->name(), number, read.error().message));
  }
  if (use.empty()) return fail((*file)->name() + ": it lists no nodes; save the output of kubectl top nodes");
  return use;
}

}  // namespace podfit
