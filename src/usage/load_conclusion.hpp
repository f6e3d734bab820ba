#pragma once

#include "usage/load_test.hpp"

namespace podfit::usage {

/// How much is added to a measured peak, for the inputs that the test did not send.
inline constexpr double k_load_margin = 0.15;
/// How much of a card its tenants may declare: the default of the rule `gpu-headroom`.
inline constexpr double k_load_card_share = 0.8;

/// Whether more of its requests failed than the test allows.
bool broke(const LoadTest& test, const LoadStep& step);
/// Whether it ran to its end, and did not break.
bool held(const LoadTest& test, const LoadStep& step);
/// Successes a second.
double throughput(const LoadStep& step);
/// The step in which its target had the same load with its neighbours idle; null if that was not run.
const LoadStep* same_load_alone(const LoadTest& test, const LoadStep& step);
/// What the card may hold in that step: the sum of all declarations, since every target is on it even when idle.
std::optional<std::int64_t> declared_in_all(const LoadTest& test);
/// The idle level, or the most that the other targets can have held while this one ran alone, since a server may keep
/// what it took under an earlier load.
std::int64_t held_by_other_targets(const LoadTest& test, std::size_t target);
/// The step's peak less that. Among several targets it is a lower bound; in a step together there is none.
std::optional<std::int64_t> added_alone(const LoadTest& test, const LoadStep& step);
/// Whether its peak is above all declarations, or one target alone added more than it declares.
bool exceeds_declaration(const LoadTest& test, const LoadStep& step);

/// The most load that a target bore at one batch size, with no error, latency or memory over its limit.
struct SafeLoad {
  std::int64_t batch = 1;
  bool is_together = false;
  const LoadStep* step = nullptr;  ///< Null if the lightest was too much.
  const LoadStep* next = nullptr;  ///< The first that was too much; null if none was.
};

/// It points into the test.
struct LoadConclusion {
  /// The card's, over the steps that held. With several targets it holds the others' idle memory too.
  std::optional<std::int64_t> peak = {};
  const LoadStep* peak_step = nullptr;
  std::optional<std::int64_t> growth = {};  ///< How much of that peak the load added.
  /// Of one among several targets there is none, since the card does not say whose its idle memory is.
  std::optional<std::int64_t> recommended = {};
  std::optional<std::int64_t> tenants = {};  ///< How many times the card holds that.
  const LoadStep* first_break = nullptr;
  std::vector<SafeLoad> safe = {};
};

/// Of one target. Its memory is from the steps in which it ran alone.
LoadConclusion conclude(const LoadTest& test, std::size_t target);
/// Of all targets as one tenant, over every step. It has no `safe`.
LoadConclusion conclude(const LoadTest& test);

}  // namespace podfit::usage
