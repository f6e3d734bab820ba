#include "document/line_diff.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace podfit {
namespace {

using Lines = std::span<const std::string_view>;

struct Point {
  std::size_t x = 0;  ///< In the old lines.
  std::size_t y = 0;  ///< In the new lines.
};

/// The longest chain of lines that each text holds exactly once, as in patience diff.
std::vector<Point> landmarks(Lines before, Lines after, Point from, Point to) {
  struct Seen {
    std::size_t old_count = 0;
    std::size_t new_count = 0;
    std::size_t y = 0;
  };
  std::unordered_map<std::string_view, Seen> seen;
  for (auto x = from.x; x < to.x; ++x) ++seen[before[x]].old_count;
  for (auto y = from.y; y < to.y; ++y) {
    auto& line = seen[after[y]];
    ++line.new_count;
    line.y = y;
  }
  struct Link {
    Point point;
    std::size_t previous;
  };
  std::vector<Link> links;
  std::vector<std::size_t> tails;  // For each length, the chain that ends earliest.
  for (auto x = from.x; x < to.x; ++x) {
    const auto& line = seen[before[x]];
    if (line.old_count != 1 || line.new_count != 1) continue;
    auto tail = std::ranges::lower_bound(tails, line.y, {}, [&](std::size_t link) { return links[link].point.y; });
    links.push_back({{x, line.y}, tail == tails.begin() ? 0 : *(tail - 1)});
    if (tail == tails.end()) tail = tails.insert(tail, 0);
    *tail = links.size() - 1;
  }
  std::vector<Point> chain(tails.size());
  for (std::size_t left = chain.size(), link = tails.empty() ? 0 : tails.back(); left > 0; --left) {
    chain[left - 1] = links[link].point;
    link = links[link].previous;
  }
  return chain;
}

class Differ {
 public:
  Differ(Lines before, Lines after) : m_before(before), m_after(after) {}

  std::vector<LineChange> changes() && {
    Point to{m_before.size(), m_after.size()};
    auto from = slide({}, to);
    while (to.x > from.x && to.y > from.y && m_before[to.x - 1] == m_after[to.y - 1]) to = {to.x - 1, to.y - 1};
    for (const auto landmark : landmarks(m_before, m_after, from, to)) {
      compare(from, landmark);
      from = {landmark.x + 1, landmark.y + 1};
    }
    compare(from, to);
    return std::move(m_changes);
  }

 private:
  /// The furthest point on one diagonal, and the step that led to it.
  struct Reach {
    Point point = {};
    bool inserts = false;
    bool exists = false;
  };

  Point slide(Point at, Point to) const {
    while (at.x < to.x && at.y < to.y && m_before[at.x] == m_after[at.y]) at = {at.x + 1, at.y + 1};
    return at;
  }

  void record(Point from, Point to) {
    if (from.x == to.x && from.y == to.y) return;
    if (m_changes.empty() || m_changes.back().old_end != from.x || m_changes.back().new_end != from.y) {
      m_changes.push_back({from.x, to.x, from.y, to.y});
    }
    m_changes.back().old_end = to.x;
    m_changes.back().new_end = to.y;
  }

  void compare(Point from, Point to) {
    from = slide(from, to);
    while (from.x < to.x && from.y < to.y) from = advance(from, to);
    record(from, to);
  }

  /// Myers' search, given up at a fixed cost in favour of the path that got furthest. Returns where that path ends.
  Point advance(Point from, Point to) {
    constexpr std::size_t k_most_cost = 128;
    // Indexed by the number of steps, and then by how many of them delete.
    std::vector<std::vector<Reach>> rounds{{{from, false, true}}};
    const auto progress = [](const Reach& reach) { return reach.exists ? reach.point.x + reach.point.y : 0; };
    std::size_t best = 0;
    while (rounds.size() <= k_most_cost && progress(rounds.back()[best]) < to.x + to.y) {
      const auto& last = rounds.back();
      std::vector<Reach> next(last.size() + 1);
      for (std::size_t deleted = 0; deleted < last.size(); ++deleted) {
        if (!last[deleted].exists) continue;
        const auto [x, y] = last[deleted].point;
        auto& inserting = next[deleted];
        if (y < to.y && (!inserting.exists || inserting.point.x <= x)) inserting = {{x, y + 1}, true, true};
        if (x < to.x) next[deleted + 1] = {{x + 1, y}, false, true};
      }
      for (auto& reach : next) {
        if (reach.exists) reach.point = slide(reach.point, to);
      }
      best = static_cast<std::size_t>(std::ranges::max_element(next, {}, progress) - next.begin());
      rounds.push_back(std::move(next));
    }
    std::vector<Reach> path(rounds.size());
    for (auto round = rounds.size(); round-- > 0;) {
      path[round] = rounds[round][best];
      if (round > 0 && !path[round].inserts) --best;
    }
    for (std::size_t step = 1; step < path.size(); ++step) {
      const auto [x, y] = path[step - 1].point;
      record({x, y}, path[step].inserts ? Point{x, y + 1} : Point{x + 1, y});
    }
    return path.back().point;
  }

  Lines m_before;
  Lines m_after;
  std::vector<LineChange> m_changes;
};

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::vector<LineChange> changed_lines(Lines before, Lines after) { return Differ(before, after).changes(); }

}  // namespace podfit
