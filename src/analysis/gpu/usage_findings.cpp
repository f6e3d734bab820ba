#include "analysis/gpu/usage_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "workload/controller.hpp"

namespace podfit::gpu {
namespace {

constexpr double k_idle_cache = 0.5;
constexpr double k_often_starved = 0.02;

std::string size_text(std::int64_t bytes) { return bytes_text(static_cast<double>(bytes)); }

Finding about_workload(const MeasuredWorkload& workload, std::string rule, Severity severity, std::string_view text) {
  Finding finding{std::move(rule), severity, fmt::format("{}: {}", workload.name(), text)};
  if (workload.tenant) finding.object = workload.tenant->workload;
  finding.key = workload.family.name;
  return finding;
}

Detail evidence_for(const MeasuredWorkload& workload) {
  const auto& use = *workload.use;
  Detail detail{fmt::format("Measured on {} over {}:", counted(workload.pods, "pod"), span_text(use.last - use.first)),
                {{"median", bytes_text(use.median)},
                 {"99th percentile", bytes_text(use.p99)},
                 {"peak", fmt::format("{}, in {}", bytes_text(use.peak), workload.fullest_pod)}}};
  if (!workload.recommended) return detail;
  auto basis =
      workload.peers > 1 ? fmt::format("by the bursts of {} pods like it", workload.peers) : "its peak and a margin";
  if (workload.preallocates) basis = "what it takes at its start";
  if (workload.recommended == workload.card_memory) basis = "a whole card";
  detail.rows.push_back({"recommended", fmt::format("{}, {}", size_text(*workload.recommended), basis)});
  return detail;
}

void judge_declaration(const MeasuredWorkload& workload, const UsageLimits& limits, std::vector<UsageFinding>& found) {
  if (!workload.use || !workload.declared() || !workload.recommended) return;
  const auto declared = *workload.declared();
  const auto peak = workload.use->peak;
  const auto add = [&](Finding finding, std::string help) {
    finding.details.push_back(evidence_for(workload));
    if (!workload.can_redeclare()) finding.help = std::move(help);
    found.push_back({std::move(finding), workload.can_redeclare() ? &workload : nullptr});
  };
  if (peak > static_cast<double>(declared)) {
    auto finding =
        about_workload(workload, "gpu-usage-exceeds-declared", Severity::Warning,
                       fmt::format("it declares {} of GPU memory and has used {}; it was over for {} of the time",
                                   size_text(declared), bytes_text(peak), share_text(workload.share_over_declared)));
    finding.details.push_back(
        {workload.tenant->is_held
             ? "It is held to its declaration, so at that load its allocations fail."
             : "Nothing holds it to its declaration, so the rest comes out of its neighbours' room."});
    add(std::move(finding), "give it a larger share of a card");
  } else if (workload.can_redeclare() &&
             static_cast<double>(declared) > static_cast<double>(*workload.recommended) * limits.overdeclared_ratio &&
             declared - *workload.recommended >= workload.tenant->unit) {
    add(about_workload(workload, "gpu-overdeclared", Severity::Note,
                       fmt::format("it declares {} of GPU memory and has never used more than {}", size_text(declared),
                                   bytes_text(peak))),
        {});
  }
}

void judge_server(const MeasuredWorkload& workload, std::vector<UsageFinding>& found) {
  if (!workload.cache_peak) return;
  const auto queue = workload.queue_peak;
  if (workload.share_starved >= k_often_starved) {
    auto finding =
        about_workload(workload, "gpu-cache-saturated", Severity::Warning,
                       fmt::format("for {} of the time its KV cache is full and requests wait, up to {:g} of them",
                                   share_text(workload.share_starved), queue.value_or(0)));
    finding.help = "add replicas, raise --gpu-memory-utilization if its card has room, or lower --max-model-len";
    found.push_back({std::move(finding)});
  } else if (*workload.cache_peak < k_idle_cache && queue == 0.0) {
    auto finding = about_workload(workload, "gpu-overdeclared", Severity::Note,
                                  fmt::format("its KV cache was never more than {} full, and no request waited",
                                              share_text(*workload.cache_peak)));
    finding.key += " cache";
    finding.help = "it takes its memory at its start, so lower --gpu-memory-utilization, and its declaration with it";
    found.push_back({std::move(finding)});
  }
}

void judge_card(const MeasuredCard& card, const UsageLimits& limits, std::vector<UsageFinding>& found) {
  if (card.most_tenants < 2) return;
  std::vector<std::string> faults;
  const bool overflows = card.total && card.company.size() > 1 && card.peaks_together() > *card.total;
  if (overflows) {
    faults.push_back(fmt::format("its tenants' peaks add up to {}, and it holds {}", bytes_text(card.peaks_together()),
                                 bytes_text(*card.total)));
  }
  for (const auto& [what, share] :
       {std::pair("compute", card.share_compute_saturated), {"memory bandwidth", card.share_bandwidth_saturated}}) {
    if (share && *share > 0 && *share * 100 >= limits.saturated_percent)
      faults.push_back(fmt::format("its {} is saturated for {} of the time", what, share_text(*share)));
  }
  if (faults.empty()) return;
  Finding finding{"gpu-contention", Severity::Warning, fmt::format("{}: {}", card.name(), join(faults, "; "))};
  if (card.id.empty())
    finding.message = fmt::format("{}: their tenants' peaks add up to {}, and they hold {}", card.name(),
                                  bytes_text(card.peaks_together()), bytes_text(*card.total));
  if (!card.node.empty()) finding.object = {"v1", "Node", {}, card.node};
  finding.key = card.id;
  auto& tenants =
      finding.details.emplace_back(Detail{overflows ? "When they peak together, whichever allocates last fails:"
                                                    : "They take turns, so each slows the others:"});
  for (const auto& each : card.company) {
    tenants.rows.push_back({each.name.str(), each.peak ? fmt::format("peak {}{}", bytes_text(*each.peak),
                                                                     each.is_new ? ", as its workload's" : "")
                                                       : "memory not measured"});
  }
  finding.help =
      overflows ? "declare what is recommended, so that the scheduler keeps them apart" : "put fewer tenants on a card";
  found.push_back(
      {std::move(finding), nullptr, overflows && std::ranges::any_of(card.company, &MeasuredCard::Neighbour::is_new)});
}

void note_doubts(const Measurements& measurements, std::vector<UsageFinding>& found) {
  const auto note = [&](std::string rule, std::string message, std::string help) {
    Finding finding{
        .rule = std::move(rule), .severity = Severity::Note, .message = std::move(message), .help = std::move(help)};
    finding.key = finding.message;
    found.push_back({std::move(finding)});
  };
  for (const auto& [what, cure] : measurements.gaps) note("not-evaluated", what, cure);
  for (const auto& warning : measurements.warnings)
    note("not-evaluated", "the source of measurements warns: " + warning, {});

  std::vector<std::string> unmeasured;
  for (const auto& pod : measurements.pods) {
    if (!pod.use) unmeasured.push_back(pod.name.str());
  }
  if (!unmeasured.empty()) note("not-evaluated", "no GPU memory was measured for " + abridged(unmeasured), {});

  std::vector<std::string> brief;
  for (const auto& workload : measurements.workloads) {
    if (workload.use && workload.use->last - workload.use->first < usage::k_whole_day) brief.push_back(workload.name());
  }
  if (brief.empty()) return;
  const auto window = measurements.window->second - measurements.window->first;
  note("gpu-window-too-short",
       window < usage::k_whole_day
           ? fmt::format("{} of measurements is too short to have seen a daily peak", span_text(window))
           : fmt::format("less than a day was measured of {}, which is too short to have seen a daily peak",
                         abridged(brief)),
       "measure for a week before you lower a declaration");
}

}  // namespace

std::string bytes_text(double bytes) {
  return readable_amount("memory", static_cast<std::int64_t>(std::clamp(std::round(bytes), 0.0, 0x1p62)));
}

std::string share_text(double share) {
  return share > 0 && share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", share * 100);
}

std::string span_text(double seconds) {
  constexpr std::pair<double, const char*> k_units[] = {{86400, "day"}, {3600, "hour"}, {60, "minute"}};
  for (const auto& [size, noun] : k_units) {
    if (seconds >= 2 * size) return counted(std::llround(std::min(seconds / size, 1e9)), noun);
  }
  return counted(std::llround(seconds), "second");
}

std::vector<UsageFinding> usage_findings(const Measurements& measurements, const UsageLimits& limits) {
  std::vector<UsageFinding> found;
  if (!measurements.has_source) return found;
  for (const auto& workload : measurements.workloads) {
    judge_declaration(workload, limits, found);
    judge_server(workload, found);
  }
  for (const auto& card : measurements.cards) judge_card(card, limits, found);
  note_doubts(measurements, found);
  return found;
}

Candidate redeclaration(const Cluster& cluster, const MeasuredWorkload& workload, const Value& object,
                        std::size_t slot) {
  const auto& tenant = *workload.tenant;
  auto bytes = proposals::round_up("memory", *workload.recommended);
  if (workload.card_memory && *workload.recommended <= *workload.card_memory)
    bytes = std::min(bytes, *workload.card_memory);
  const auto units = bytes == workload.card_memory ? bytes / tenant.unit : (bytes + tenant.unit - 1) / tenant.unit;
  auto risk = bytes > tenant.declared ? std::string("fewer pods fit a card, so some may stay Pending")
                                      : "a load that was not measured may need more";
  if (workload.use->last - workload.use->first < usage::k_whole_day) risk += "; less than a day was measured";
  Candidate candidate{fmt::format("declare {} ({}: {})", size_text(units * tenant.unit), tenant.resource, units),
                      std::move(risk), Invasiveness::Value};

  auto site = site_of(object, {});
  const auto stored = cluster.objects().find(kind_of(object), tenant.namespace_name, tenant.workload.name);
  if (stored && site.spec.empty() && has_controller(cluster, kind_of(stored))) {
    for (const auto& role : make_controller({cluster, stored, stored})->roles(cluster)) {
      if (std::ranges::count(role.pods, tenant.pod) > 0 && !role.site.holder) site = role.site;
    }
  }
  const auto container = site.container(object, tenant.container);
  if (container.empty()) return candidate;
  auto& edits = candidate.edits.emplace_back(ManifestEdit{slot, {}}).edits;
  for (const std::string side : {"limits", "requests"}) {
    const auto path = container / Path{"resources", side, tenant.resource};
    if (side == "limits" || value_at(object, path)) edits.push_back(proposals::set(path, std::to_string(units)));
  }
  return candidate;
}

void check_against_use(const Cluster& cluster, const Measurements& measurements, const UsageLimits& limits,
                       CheckResult& result) {
  std::map<std::string, std::size_t> slots;
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    if (result.outcomes[slot].workload) slots[name_of(result.outcomes[slot].applied.manifest).str()] = slot;
  }
  auto own = measurements;
  std::erase_if(own.workloads, [&](const MeasuredWorkload& each) { return !slots.contains(each.name()); });
  // New pods have no series of their own.
  std::erase_if(own.pods, [&](const MeasuredPod& each) {
    const auto is_its = [&](const MeasuredWorkload& workload) {
      return workload.use && workload.name() == each.workload->str();
    };
    return !each.workload || !slots.contains(each.workload->str()) || std::ranges::any_of(own.workloads, is_its);
  });
  if (own.pods.empty() && own.workloads.empty()) own.gaps.clear();

  for (auto& [finding, workload, is_of_new_pods] : usage_findings(own, limits)) {
    if (finding.rule == "gpu-contention" && !is_of_new_pods) continue;
    if (const auto* slot = finding.object ? find_in(slots, finding.object->str()) : nullptr) {
      const auto& manifest = result.outcomes[*slot].applied.manifest;
      finding.slot = *slot;
      if (auto cure = workload != nullptr ? redeclaration(cluster, *workload, manifest, *slot) : Candidate();
          !cure.edits.empty()) {
        add_label(finding, {value_at(manifest, cure.edits.front().edits.front().path).span()});
        finding.cure = result.cures.size();
        result.cures.push_back(std::move(cure));
      }
      if (finding.labels.empty()) add_label(finding, name_label(manifest));
    }
    result.findings.push_back(std::move(finding));
  }
}

}  // namespace podfit::gpu
