#include "analysis/gpu/packing.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace podfit::gpu {
namespace {

/// The search recurses once for each piece.
constexpr std::size_t k_most_searched_pieces = 2000;

struct Bin {
  std::int64_t load = 0;
  std::int64_t free_slots = 0;

  auto operator<=>(const Bin&) const = default;
  bool has_slot_for(const Piece& piece) const { return !piece.takes_slot || free_slots > 0; }
  void add(const Piece& piece, std::int64_t times = 1) {
    load += times * piece.size;
    if (piece.takes_slot) free_slots -= times;
  }
};

using Bins = std::vector<Bin>;

std::int64_t fullest_of(const Bins& bins) { return std::ranges::max(bins, {}, &Bin::load).load; }

Bins filled(Bins bins, std::span<const Piece> pieces, const Assignment& assignment) {
  for (std::size_t i = 0; i < assignment.size(); ++i) bins[assignment[i]].add(pieces[i]);
  return bins;
}

/// Assigns the pieces that `assignment` lacks, each to the bin with a slot that `is_better` than all others.
template <class Compare>
Assignment completed(const Bins& start, std::span<const Piece> pieces, Assignment assignment, Compare is_better) {
  auto bins = filled(start, pieces, assignment);
  for (const auto& piece : pieces.subspan(assignment.size())) {
    std::size_t chosen = 0;
    for (std::size_t bin = 1; bin < bins.size(); ++bin) {
      if (bins[bin].has_slot_for(piece) && (!bins[chosen].has_slot_for(piece) || is_better(bins[bin], bins[chosen])))
        chosen = bin;
    }
    bins[chosen].add(piece);
    assignment.push_back(chosen);
  }
  return assignment;
}

bool is_emptier(const Bin& a, const Bin& b) { return a.load != b.load ? a.load < b.load : a.free_slots > b.free_slots; }
bool is_fuller(const Bin& a, const Bin& b) { return a.load > b.load; }

/// Swaps pieces between bins while that brings two loads closer. It settles most large problems with no search.
void even_out(const Bins& start, std::span<const Piece> pieces, Assignment& assignment, std::int64_t budget) {
  auto bins = filled(start, pieces, assignment);
  for (bool has_changed = true; has_changed && budget > 0;) {
    has_changed = false;
    for (std::size_t large = 0; large < pieces.size() && budget > 0; ++large) {
      for (auto small = large + 1; small < pieces.size(); ++small, --budget) {
        auto& from = bins[assignment[large]];
        auto& to = bins[assignment[small]];
        const auto moved = pieces[large].size - pieces[small].size;
        if (moved == 0 || moved >= from.load - to.load || pieces[large].takes_slot != pieces[small].takes_slot)
          continue;
        from.load -= moved;
        to.load += moved;
        std::swap(assignment[large], assignment[small]);
        has_changed = true;
      }
    }
  }
}

/// Looks for an assignment that keeps every bin within a limit. The pieces have sizes, and the largest come first.
class PackingSearch {
 public:
  PackingSearch(Bins start, std::span<const Piece> pieces)
      : m_start(std::move(start)), m_pieces(pieces), m_rest(pieces.size() + 1), m_assignment(pieces.size()) {
    for (auto i = pieces.size(); i-- > 0;) m_rest[i] = m_rest[i + 1] + pieces[i].size;
    for (const auto& piece : pieces) m_grain = std::gcd(m_grain, piece.size);
    m_all_take_slots = std::ranges::all_of(pieces, &Piece::takes_slot);
  }

  void allow(std::int64_t budget) { m_budget = m_pieces.size() > k_most_searched_pieces ? 0 : budget; }
  /// If so, a search that found nothing proves nothing.
  bool is_spent() const { return m_budget < 0; }

  std::optional<Assignment> within(std::int64_t limit) {
    m_limit = limit;
    m_bins = m_start;
    m_dead_ends.clear();
    if (fullest_of(m_bins) > limit || !place_from(0)) return std::nullopt;
    return m_assignment;
  }

 private:
  bool is_like_previous(std::size_t piece) const {
    return piece > 0 && m_pieces[piece].size == m_pieces[piece - 1].size &&
           m_pieces[piece].takes_slot == m_pieces[piece - 1].takes_slot;
  }

  /// Whether the room that can still be used is enough for the pieces from `next` on.
  bool has_room(std::size_t next) const {
    const auto left = static_cast<std::int64_t>(m_pieces.size() - next);
    std::int64_t room = 0;
    for (const auto& bin : m_bins) {
      const auto free = (m_limit - bin.load) / m_grain * m_grain;
      const auto most = static_cast<std::size_t>(m_all_take_slots ? std::min(bin.free_slots, left) : left);
      if (free >= m_pieces.back().size) room += std::min(free, m_rest[next] - m_rest[next + most]);
    }
    return room >= m_rest[next];
  }

  /// Whether, for each size, the bins have places for all the pieces that are at least so large.
  bool has_places(std::size_t next) {
    for (auto end = next + 1; end <= m_pieces.size(); ++end) {
      if (end < m_pieces.size() && is_like_previous(end)) continue;
      std::int64_t places = 0;
      for (const auto& bin : m_bins) {
        const auto by_size = (m_limit - bin.load) / m_pieces[end - 1].size;
        places += m_all_take_slots ? std::min(by_size, bin.free_slots) : by_size;
      }
      m_budget -= std::ssize(m_bins);
      if (places < static_cast<std::int64_t>(end - next)) return false;
    }
    return true;
  }

  /// Success ends the search, so a state that comes again, with the bins in whatever order, has failed.
  bool is_new_state(std::size_t next) {
    auto state = m_bins;
    std::ranges::sort(state);
    m_budget -= 8 * std::ssize(m_bins);
    return m_dead_ends.emplace(next, std::move(state)).second;
  }

  /// Of assignments that differ only by swapping equal pieces or equal bins, it tries the first in the order of bins.
  bool place_from(std::size_t next) {
    if (next == m_pieces.size()) return true;
    m_budget -= 2 * std::ssize(m_bins);
    const bool repeats = is_like_previous(next);
    if (!has_room(next) || !has_places(next) || is_spent() || (!repeats && !is_new_state(next))) return false;
    const auto& piece = m_pieces[next];
    for (auto index = repeats ? m_assignment[next - 1] : 0; index < m_bins.size() && !is_spent(); ++index) {
      auto& bin = m_bins[index];
      if (!bin.has_slot_for(piece) || bin.load + piece.size > m_limit || &*std::ranges::find(m_bins, bin) != &bin)
        continue;
      bin.add(piece);
      m_assignment[next] = index;
      if (place_from(next + 1)) return true;
      bin.add(piece, -1);
    }
    return false;
  }

  Bins m_start;
  std::span<const Piece> m_pieces;
  std::vector<std::int64_t> m_rest;  ///< The sum of the sizes from each piece on.
  std::int64_t m_grain = 0;          ///< Every size is a multiple of it.
  bool m_all_take_slots = true;
  std::int64_t m_budget = 0;
  std::int64_t m_limit = 0;
  Bins m_bins;
  Assignment m_assignment;
  std::set<std::pair<std::size_t, Bins>> m_dead_ends;
};

/// As `pack`, with the largest pieces first.
Packing pack_sorted(const Bins& start, std::span<const Piece> pieces, std::int64_t memory, std::int64_t budget) {
  const auto fullest = [&](const Assignment& assignment) { return fullest_of(filled(start, pieces, assignment)); };
  // Pieces with no size only need a slot, and any assignment of the others leaves them enough.
  const auto sized = pieces.first(std::ranges::count_if(pieces, [](const Piece& each) { return each.size > 0; }));
  auto best = completed(start, sized, {}, is_emptier);
  const auto adopt = [&](Assignment found) {
    even_out(start, sized, found, budget / 20);
    best = std::move(found);
  };
  adopt(best);

  PackingSearch search(start, sized);
  search.allow(budget);
  if (auto found = fullest(best) > memory ? search.within(memory) : std::nullopt) adopt(std::move(*found));
  const bool is_undecided = search.is_spent();
  search.allow(budget / 20);
  while (auto found = search.within(fullest(best) - 1)) best = std::move(*found);

  // The card that starts fullest gets the largest pieces that its slots allow.
  auto worst = completed(start, pieces, {}, is_fuller);
  auto fits = is_undecided ? Holds::Unknown : Holds::Never;
  if (fullest(best) <= memory) fits = fullest(worst) <= memory ? Holds::Always : Holds::Sometimes;
  return {fits, completed(start, pieces, std::move(best), is_emptier), std::move(worst)};
}

}  // namespace

Packing pack(const PackingProblem& problem, std::int64_t budget) {
  std::vector<std::size_t> order(problem.pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](std::size_t i) { return std::tuple(-problem.pieces[i].size, !problem.pieces[i].takes_slot, i); });
  std::vector<Piece> pieces;
  pieces.reserve(order.size());
  for (const auto i : order) pieces.push_back(problem.pieces[i]);
  Bins start;
  for (const auto load : problem.loads) start.push_back({load, problem.slots > 0 ? problem.slots : std::ssize(pieces)});

  const auto sorted = pack_sorted(start, pieces, problem.memory, budget);
  auto packing = sorted;
  for (std::size_t i = 0; i < order.size(); ++i) {
    packing.best[order[i]] = sorted.best[i];
    packing.worst[order[i]] = sorted.worst[i];
  }
  return packing;
}

}  // namespace podfit::gpu
