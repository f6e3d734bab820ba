#include "analysis/gpu/card_cures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "analysis/gpu/wording.hpp"
#include "base/text.hpp"
#include "simulation/simulation.hpp"

namespace podfit::gpu {
namespace {

/// Each search replays the change up to some twenty times.
constexpr int k_most_card_cures = 3;

class CardCure {
 public:
  CardCure(Cluster& cluster, std::span<const Value> objects, const SimulationSettings& settings, std::size_t slot,
           const WorkloadOutcome& workload)
      : m_cluster(cluster),
        m_objects(objects),
        m_settings(settings),
        m_slot(slot),
        m_site(site_of(objects[slot], workload)) {}

  std::optional<Candidate> fewer_replicas() const {
    if (m_site.replicas.empty()) return std::nullopt;
    const auto edits = [&](std::int64_t count) {
      return std::vector<Edit>{{Edit::Kind::Set, m_site.replicas, Value::integer(count)}};
    };
    const auto count = largest_that_fits(value_at(m_objects[m_slot], m_site.replicas).integer_or(1) - 1, edits);
    if (count == 0) return std::nullopt;
    return candidate(fmt::format("run {}, as many as the cards hold", counted(count, "replica")),
                     "fewer pods carry the load", edits(count));
  }

  std::optional<Candidate> lower_declaration(const Tenant& tenant) const {
    if (m_site.holder || tenant.unit <= 0) return std::nullopt;
    const auto container = m_site.container(m_objects[m_slot], tenant.container);
    if (container.empty()) return std::nullopt;
    const auto resources = container / Path{"resources"};
    const auto& written = value_at(m_objects[m_slot], resources);
    const auto& limit = written["limits"][tenant.resource];
    const auto step = std::max<std::int64_t>(256 * k_mebibyte / tenant.unit, 1);
    const auto edits = [&](std::int64_t steps) {
      const auto size = Quantity::of(steps * step, quantity_of(limit).format());
      const auto amount = limit.is_string() ? Value::string(size.str()) : Value::integer(size.value());
      std::vector<Edit> all;
      for (const auto* field : {"limits", "requests"}) {
        if (written[field][tenant.resource])
          all.push_back({Edit::Kind::Set, resources / Path{field, tenant.resource}, amount});
      }
      return all;
    };
    const auto steps = largest_that_fits((quantity_of(limit).value() - 1) / step, edits);
    if (steps == 0) return std::nullopt;
    return candidate(fmt::format("declare {}, the most that the cards hold", memory_text(steps * step * tenant.unit)),
                     "it helps only if the application can be made to need no more", edits(steps));
  }

 private:
  Candidate candidate(std::string title, std::string risk, std::vector<Edit> edits) const {
    return {std::move(title), std::move(risk), Invasiveness::Value, {{m_slot, std::move(edits)}}};
  }

  bool fits(std::span<const Edit> edits) const {
    std::vector<Value> objects(m_objects.begin(), m_objects.end());
    objects[m_slot] = apply_edits(objects[m_slot], edits);
    const auto earlier_pods = m_cluster.pod_count();
    const Cluster::Fork fork(m_cluster);
    const auto outcomes = simulate(m_cluster, objects, m_settings);
    const auto& workload = outcomes[m_slot].workload;
    return workload && workload->verdict >= Verdict::ScalesUp &&
           Arrivals(m_cluster, earlier_pods, outcomes, {}, Arrivals::Reach::TouchedNodes).overfilling(m_slot) ==
               nullptr;
  }

  /// By halves, from 1 to `most`; 0 if it finds none. What it returns was itself simulated.
  std::int64_t largest_that_fits(std::int64_t most, const std::function<std::vector<Edit>(std::int64_t)>& edits) const {
    std::int64_t found = 0;
    while (found < most) {
      const auto middle = most - (most - found) / 2;
      if (fits(edits(middle))) {
        found = middle;
      } else {
        most = middle - 1;
      }
    }
    return found;
  }

  Cluster& m_cluster;
  std::span<const Value> m_objects;
  const SimulationSettings& m_settings;
  std::size_t m_slot;
  PodSite m_site;
};

bool is_card_error(const Finding& finding) {
  return finding.rule == rule_of(Concern::Kind::ExceedsCard) && finding.severity == Severity::Error && finding.slot;
}

}  // namespace

void add_card_cures(const Arrivals& arrivals, Cluster& cluster, std::span<const Value> objects,
                    const SimulationSettings& settings, CheckResult& result) {
  int left = k_most_card_cures;
  for (auto& finding : result.findings) {
    if (!is_card_error(finding) || *finding.slot >= objects.size() || left-- <= 0) continue;
    const auto slot = *finding.slot;
    const CardCure search(cluster, objects, settings, slot, *result.outcomes[slot].workload);
    auto cure = search.fewer_replicas();
    if (!cure) cure = search.lower_declaration(*arrivals.overfilling(slot));
    if (!cure) continue;
    finding.cure = result.cures.size();
    result.cures.push_back(std::move(*cure));
  }
}

void mark_card_cures(CheckResult& result) {
  for (auto& finding : result.findings) {
    if (finding.rule != rule_of(Concern::Kind::ExceedsCard) || !finding.cure || finding.fixes.empty()) continue;
    finding.fixes.front().verified = true;
    finding.fixes.front().result = "simulated: its pods run, and an assignment fits the cards";
  }
}

}  // namespace podfit::gpu
