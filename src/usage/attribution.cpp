#include "usage/attribution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"
#include "usage/labels.hpp"
#include "usage/merging.hpp"
#include "usage/tenancy.hpp"

namespace podfit::usage {
namespace {

enum class Doubt : std::uint8_t { Arbitrary, Repeated, Blind, Assumed, NoPods, NoHamiPods, NoCard, NoServer, NoMemory };

struct DoubtWords {
  std::string_view noun;
  std::string_view what;  ///< `{}` is what it is about, counted and named.
  std::string_view cure;
};

constexpr std::string_view k_per_pod_cure =
    "run dcgm-exporter 4.5.3-4.8.2 or later with KUBERNETES_VIRTUAL_GPUS=true and hostPID: true";

/// In the order of `Doubt`.
constexpr std::array<DoubtWords, 9> k_doubt_words = {{
    {"shared card",
     "no pod is charged with the memory of {}: dcgm-exporter gives the whole card's value under one tenant's name",
     k_per_pod_cure},
    {"shared card",
     "no pod is charged with the memory of {}: dcgm-exporter repeats the whole card's value for each tenant",
     k_per_pod_cure},
    {"pod", "the memory of {} is unknown: dcgm-exporter reports 0 for processes that it cannot see",
     "set hostPID: true for dcgm-exporter"},
    {"card",
     "the pod that dcgm-exporter names is assumed to be alone on {}: nothing shows sharing, and nothing rules it out",
     "give a snapshot that has these nodes; if their cards are shared, set KUBERNETES_VIRTUAL_GPUS=true for "
     "dcgm-exporter"},
    {"card", "memory is in use on {}, and dcgm-exporter names no pod",
     "set DCGM_EXPORTER_KUBERNETES=true, and list a renamed resource such as nvidia.com/gpu.shared in "
     "--nvidia-resource-names"},
    {"card", "memory is in use on {}, and HAMi names no pod",
     "scrape hami_vgpu_memory_used_bytes from HAMi's vGPU monitor"},
    {"metric", "series of {} name no card, and are left out", "keep the label UUID in the query or the scrape"},
    {"metric", "series of {} name no pod, and are left out", "keep or add the labels namespace and pod in the scrape"},
    {"card", "there is no series for the memory of {}",
     "add DCGM_FI_DEV_FB_USED to dcgm-exporter's counters, or to the query"},
}};

struct CardRecord {
  CardUse use;
  TenantSeries tenants = {};
  std::map<Meaning, Series> labelled = {};  ///< Under any pod's name, as the larger of them.
  std::map<Meaning, Series> unlabelled = {};
  bool is_mig = false;
  bool has_hami_pods = false;
};

class Attribution {
 public:
  explicit Attribution(const Occupancy& occupancy) : m_occupancy(&occupancy) {}

  void add(LabelledSeries series, const WorkloadLabels& labels) {
    // DCGM marks "no value" with numbers near the largest integer.
    constexpr double k_first_blank = 0x7FFFFFF0;
    constexpr double k_most_bytes = 0x1p50;
    const auto* const metric = find_metric(series.label("__name__"));
    if (metric == nullptr) return;
    const auto limit = metric->exporter == Exporter::Dcgm ? k_first_blank : k_most_bytes;
    std::erase_if(series.samples, [&](const Sample& sample) { return sample.value < 0 || sample.value >= limit; });
    if (series.samples.empty()) return;
    for (auto& sample : series.samples) sample.value *= metric->scale;
    const auto pod = labels.pod(series, metric->exporter);
    if (metric->meaning >= Meaning::ContainerUsed)
      add_of_pod(*metric, pod, std::move(series));
    else
      add_of_card(*metric, metric->exporter == Exporter::Dcgm ? pod : PodName(), std::move(series));
  }

  Observations finish() && {
    for (auto& [whose, parts] : m_parts) settle_parts(std::get<0>(whose), std::get<1>(whose), parts);
    for (auto& [id, card] : m_cards) settle_card(card);
    for (const auto& [doubt, subjects] : m_doubts) {
      const auto& words = k_doubt_words.at(static_cast<std::size_t>(doubt));
      const auto about = fmt::format("{} ({})", counted(std::ssize(subjects), words.noun),
                                     abridged(std::vector(subjects.begin(), subjects.end()), 2));
      m_result.gaps.push_back({fmt::format(fmt::runtime(words.what), about), std::string(words.cure),
                               doubt == Doubt::Assumed ? Gap::Kind::Assumed : Gap::Kind::OfGpus});
    }
    return std::move(m_result);
  }

 private:
  /// Null if the series names none.
  CardRecord* find_card(const LabelledSeries& series) {
    const auto card = card_of(series);
    if (card.id.empty()) return nullptr;
    auto& record = m_cards.try_emplace(card.id, CardRecord{card}).first->second;
    if (record.use.node.empty()) record.use.node = card.node;
    if (record.use.product.empty()) record.use.product = card.product;
    if (!record.use.index) record.use.index = card.index;
    record.is_mig = !series.label("GPU_I_ID").empty();
    return &record;
  }

  void add_of_pod(const Metric& metric, const PodName& pod, LabelledSeries series) {
    if (pod.name.empty()) {
      m_doubts[Doubt::NoServer].emplace(metric.name);
      return;
    }
    std::string place;
    if (auto* const card = metric.meaning == Meaning::ContainerUsed ? find_card(series) : nullptr) {
      card->has_hami_pods = true;
      place = card->use.id;
      note_stay(m_result.pods[pod], place, {series.samples.front().time, series.samples.back().time});
    }
    merge_larger(m_parts[{pod, metric.meaning, place}][part_of(series)], std::move(series.samples));
  }

  void add_of_card(const Metric& metric, const PodName& pod, LabelledSeries series) {
    auto* const card = find_card(series);
    if (card == nullptr) {
      m_doubts[Doubt::NoCard].emplace(metric.name);
    } else if (metric.exporter != Exporter::Dcgm || metric.meaning != Meaning::Used) {
      merge_larger((pod.name.empty() ? card->unlabelled : card->labelled)[metric.meaning], std::move(series.samples));
    } else {
      auto& tenants = card->tenants;
      tenants.has_slots = tenants.has_slots || !series.label("vgpu").empty();
      tenants.has_pod_uids = tenants.has_pod_uids || (!pod.name.empty() && !series.label("pod_uid").empty());
      merge_larger(pod.name.empty() ? tenants.unlabelled : tenants.by_pod[pod], std::move(series.samples));
    }
  }

  void settle_parts(const PodName& name, Meaning meaning, std::map<std::string, Series>& parts) {
    Series whole;
    for (auto& [part, series] : parts) {
      if (meaning == Meaning::Cache || whole.empty())
        merge_larger(whole, std::move(series));
      else
        merge_sum(whole, series);
    }
    auto& pod = m_result.pods[name];
    merge_larger(meaning == Meaning::Cache      ? pod.cache
                 : meaning == Meaning::Queue    ? pod.queue
                 : meaning == Meaning::Restarts ? pod.restarts
                                                : pod.gpu_memory,
                 std::move(whole));
    for (const auto& card : pod.cards)
      if (pod.node.empty()) pod.node = m_cards.at(card).use.node;
  }

  /// Of a pod that is gone, the snapshot may still know the node.
  std::optional<bool> is_alone(const PodName& pod, const std::string& node) const {
    if (!m_occupancy->is_alone) return std::nullopt;
    const auto known = m_occupancy->is_alone(pod, node);
    return known || node.empty() ? known : m_occupancy->is_alone({}, node);
  }

  /// Whether the pod is charged with its series on this card.
  bool is_its_own(const PodName& pod, const CardRecord& card, Tenancy tenancy) {
    // HAMi's pods share cards, and HAMi has measured each.
    if (card.has_hami_pods) return false;
    if (tenancy == Tenancy::PerPod) {
      const auto& series = card.tenants.by_pod.at(pod);
      if (series.empty()) m_doubts[Doubt::Blind].insert(pod.str());
      return !series.empty();
    }
    const auto alone = is_alone(pod, card.use.node);
    const bool is_repeated = tenancy == Tenancy::Shared;
    const bool is_own =
        is_repeated ? alone == true && card.tenants.by_pod.size() == 1 : alone.value_or(tenancy == Tenancy::OneAtATime);
    if (!is_own)
      m_doubts[is_repeated && card.tenants.has_slots ? Doubt::Repeated : Doubt::Arbitrary].insert(card.use.id);
    else if (!alone)
      m_doubts[Doubt::Assumed].insert(card.use.id);
    return is_own;
  }

  void settle_card(CardRecord& card) {
    auto& [use, tenants, labelled, unlabelled, is_mig, has_hami_pods] = card;
    const auto tenancy = judge_tenancy(tenants);
    for (const auto& [name, series] : tenants.by_pod)
      note_stay(m_result.pods[name], use.id, {series.front().time, series.back().time});
    use.memory = tenants.unlabelled;
    if (tenancy == Tenancy::PerPod) {
      drop_blind_zeros(tenants);
      labelled.erase(Meaning::Busy);
    } else {
      for (const auto& [pod, series] : tenants.by_pod) merge_larger(use.memory, series);
    }
    const bool is_from_hami = use.memory.empty() && unlabelled.contains(Meaning::Used);
    for (auto& [meaning, series] : labelled) merge_larger(unlabelled[meaning], std::move(series));
    settle_measures(card);

    for (auto& [name, series] : tenants.by_pod) {
      auto& pod = m_result.pods[name];
      if (pod.node.empty()) pod.node = use.node;
      if (!is_its_own(name, card, tenancy)) continue;
      merge_larger(pod.gpu_memory, std::move(series));
      use.is_exclusive = tenancy != Tenancy::PerPod;
    }
    if (tenants.by_pod.empty() && !has_hami_pods) {
      // The driver takes some memory of an idle card.
      constexpr double k_surely_used = 1 << 30;
      if (use.memory.empty())
        m_doubts[Doubt::NoMemory].insert(use.id);
      else if (std::ranges::max(use.memory, {}, &Sample::value).value > k_surely_used)
        m_doubts[is_from_hami ? Doubt::NoHamiPods : Doubt::NoPods].insert(use.id);
    }
    m_result.cards.push_back(std::move(use));
  }

  static void settle_measures(CardRecord& card) {
    auto& use = card.use;
    auto& measures = card.unlabelled;
    // The parts are not always read at one moment, and of the sums of two maxima the least is nearest the truth.
    for (const auto& [time, free] : measures[Meaning::Free]) {
      const auto used = value_at(use.memory, time);
      const auto& reserved = measures[Meaning::Reserved];
      const auto sum = used.value_or(0) + free + (reserved.empty() ? 0 : reserved.back().value);
      if (used && sum > 0) use.total = std::min(use.total.value_or(sum), sum);
    }
    if (const auto& total = measures[Meaning::Total]; !total.empty() && total.back().value > 0)
      use.total = total.back().value;
    if (use.memory.empty()) use.memory = std::move(measures[Meaning::Used]);
    const auto better = [&](Meaning profiled, Meaning sampled) {
      return std::move(measures[measures[profiled].empty() && !card.is_mig ? sampled : profiled]);
    };
    use.compute = better(Meaning::EngineActive, Meaning::Busy);
    use.bandwidth = better(Meaning::MemoryActive, Meaning::Copying);
  }

  const Occupancy* m_occupancy;
  std::map<std::string, CardRecord> m_cards;
  /// By pod, meaning and card, and then by part.
  std::map<std::tuple<PodName, Meaning, std::string>, std::map<std::string, Series>> m_parts;
  std::map<Doubt, std::set<std::string>> m_doubts;
  Observations m_result;
};

}  // namespace

Observations attribute(std::vector<Dataset> datasets, const Occupancy& occupancy) {
  Attribution attribution(occupancy);
  for (auto& dataset : datasets) {
    const WorkloadLabels labels(dataset);
    for (auto& series : dataset) attribution.add(std::move(series), labels);
  }
  return std::move(attribution).finish();
}

}  // namespace podfit::usage
