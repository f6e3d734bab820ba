#include "loadtest/sampler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "loadtest/card_source.hpp"

namespace podfit::loadtest {
namespace {

/// Keeps to the cards that were chosen at the start, so that no reading is of another one.
class ChosenCardsSampler final : public Sampler {
 public:
  ChosenCardsSampler(CardSource source, std::vector<std::string> ids)
      : m_source(std::move(source)), m_ids(std::move(ids)) {}

  std::string name() const override { return m_source.name; }
  double interval() const override { return m_source.interval; }
  double staleness() const override { return m_source.staleness; }

  Result<std::vector<CardReading>> read() override {
    const auto cards = m_source.list();
    if (!cards) return fail(fmt::format("{}: {}", name(), cards.error().message));
    std::vector<CardReading> readings;
    for (const auto& id : m_ids) {
      const auto card = std::ranges::find(*cards, id, [](const ListedCard& each) { return each.reading.id; });
      if (card == cards->end()) return fail(fmt::format("{}: the card {} is gone", name(), id));
      if (!card->fault.empty()) return fail(fmt::format("{}: the card {}: {}", name(), id, card->fault));
      readings.push_back(card->reading);
    }
    return readings;
  }

 private:
  CardSource m_source;
  std::vector<std::string> m_ids;
};

struct WorkingSource {
  CardSource source;
  std::vector<ListedCard> cards;  ///< At least one has no fault.
};

Result<WorkingSource> try_card_source(Result<CardSource> source, std::string_view title) {
  if (!source) return fail(fmt::format("{}: {}", title, source.error().message));
  auto cards = source->list();
  if (!cards) return fail(fmt::format("{}: {}", source->name, cards.error().message));
  if (cards->empty()) return fail(source->name + ": it lists no card");
  if (std::ranges::none_of(*cards, &std::string::empty, &ListedCard::fault))
    return fail(fmt::format("{}: {}", source->name, cards->front().fault));
  return WorkingSource{std::move(*source), std::move(*cards)};
}

bool answers_to(const ListedCard& card, std::string_view wanted) {
  const auto is_it = [&](const std::string& name) { return lowercase(name) == lowercase(wanted); };
  return is_it(card.index) || is_it(card.reading.id) || std::ranges::any_of(card.parents, is_it);
}

Result<OpenedSampler> choose_sampled_cards(WorkingSource working, const std::string& wanted) {
  std::vector<std::string> ids;
  std::vector<std::string> others;
  for (const auto& card : working.cards) {
    const bool is_named = !wanted.empty() && answers_to(card, wanted);
    if (is_named && !card.fault.empty())
      return fail(fmt::format("--card {}: {}: {}", quote(wanted), working.source.name, card.fault));
    if (!card.fault.empty()) continue;
    if (is_named || wanted.empty()) ids.push_back(card.reading.id);
    others.push_back(fmt::format("{} ({}, {})", card.index, card.reading.id, card.reading.product));
  }
  if (ids.empty())
    return fail(fmt::format("--card {}: there is no such card; {} has {}", quote(wanted), working.source.name,
                            abridged(others, others.size())));
  return OpenedSampler{std::make_unique<ChosenCardsSampler>(std::move(working.source), std::move(ids))};
}

Result<WorkingSource> open_named_source(const SamplerOptions& options) {
  if (!options.dcgm_url.empty()) return try_card_source(open_dcgm(options.dcgm_url), "dcgm-exporter");
  if (options.source == "nvml") return try_card_source(open_nvml(), "NVML");
  if (options.source == "nvidia-smi") return try_card_source(open_nvidia_smi(), "nvidia-smi");
  if (options.source == "dcgm") return fail("--gpu-source dcgm needs --dcgm-url");
  return fail(quote(options.source) + " is no source; there are auto, nvml, nvidia-smi, dcgm and none");
}

}  // namespace

Result<OpenedSampler> open_sampler(const SamplerOptions& options) {
  if (!options.dcgm_url.empty() && options.source != "auto" && options.source != "dcgm")
    return fail(fmt::format("--gpu-source {} takes no --dcgm-url", options.source));
  if (options.source == "none" && !options.card.empty()) return fail("--gpu-source none takes no --card");
  if (options.source == "none") return OpenedSampler{nullptr, "sampling is turned off"};
  if (options.source != "auto" || !options.dcgm_url.empty()) {
    auto named = open_named_source(options);
    if (!named) return fail(named.error());
    return choose_sampled_cards(std::move(*named), options.card);
  }
  auto library = try_card_source(open_nvml(), "NVML");
  if (library) return choose_sampled_cards(std::move(*library), options.card);
  auto program = try_card_source(open_nvidia_smi(), "nvidia-smi");
  if (program) return choose_sampled_cards(std::move(*program), options.card);
  auto why = fmt::format("{}; {}", library.error().message, program.error().message);
  if (!options.card.empty()) return fail(fmt::format("--card {}: no card can be read: {}", quote(options.card), why));
  return OpenedSampler{nullptr, std::move(why)};
}

}  // namespace podfit::loadtest
