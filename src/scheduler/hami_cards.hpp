#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/hami.hpp"
#include "model/hami_cluster.hpp"

/// HAMi's choice of cards on one node.
namespace podfit::hami {

/// Why a card is passed over, in the order of HAMi's tests.
enum class Misfit : std::uint8_t {
  None,
  Health,
  Cordon,
  Type,
  Uuid,
  Slots,
  Quota,
  Memory,
  Cores,
  Exclusive,
  NoCoresLeft,
  Numa,
  TooFew,  ///< Counts the cards that do fit, where more are needed.
};
inline constexpr auto k_misfit_count = static_cast<std::size_t>(Misfit::TooFew) + 1;

/// HAMi's word: `CardInsufficientMemory`.
std::string_view to_string(Misfit misfit);

struct LoadedCard {
  Card card;
  Misfit barred = Misfit::None;  ///< What rules it out for the pod in hand, whatever is on it.
  std::int64_t slots = 0;        ///< These three are in use.
  std::int64_t memory = 0;
  std::int64_t cores = 0;

  void add(const Share& share, int delta);
};

/// What a pod's containers and annotations ask for.
struct Wishes {
  explicit Wishes(const Value& asking);
  Misfit bars(const Card& card) const;

  Value pod;
  std::vector<Request> requests;
  bool packs_cards = false;
  bool wants_idle_cards = false;
  bool binds_numa = false;
};

/// The first container that does not fit.
struct Shortfall {
  std::size_t container = 0;
  std::vector<LoadedCard> cards = {};  ///< With the pod's earlier containers on them.
  std::vector<Misfit> misfits = {};    ///< For each of those. Empty if the node has too few cards to try.
  std::array<std::size_t, k_misfit_count> counts = {};
};

/// `left` is what the namespace's quota still allows.
tl::expected<Assignment, Shortfall> assign(const Wishes& wishes, std::vector<LoadedCard> cards, const Allowance& left);

/// The shares in use of the slots, the cores and the memory, added up: from 0 to 3.
float load_of(std::span<const LoadedCard> cards);

}  // namespace podfit::hami
