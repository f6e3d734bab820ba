#include "analysis/gpu/usage_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/failures.hpp"
#include "analysis/gpu/wording.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "workload/controller.hpp"

namespace podfit::gpu {
namespace {

constexpr double k_idle_cache = 0.5;
constexpr double k_often_starved = 0.02;

Finding about_workload(const MeasuredWorkload& workload, std::string rule, Severity severity, std::string_view text) {
  Finding finding{std::move(rule), severity, fmt::format("{}: {}", workload.name(), text)};
  if (workload.tenant) finding.object = workload.tenant->workload;
  finding.key = workload.family.name;
  return finding;
}

std::string recommendation_text(const MeasuredWorkload& workload) {
  auto basis = workload.peers > 1 && !workload.is_sized_by_test
                   ? fmt::format("by the bursts of {} pods like it", workload.peers)
                   : "its peak and a margin";
  if (workload.preallocates) basis = "what it takes at its start";
  if (workload.recommended == workload.card_memory) basis = "a whole card";
  return fmt::format("{}, {}", memory_text(*workload.recommended), basis);
}

Detail evidence_for(const MeasuredWorkload& workload) {
  const auto& use = *workload.use;
  Detail detail{fmt::format("Measured on {} over {}:", counted(workload.pods, "pod"), span_text(use.last - use.first)),
                {{"median", memory_text(use.median)},
                 {"99th percentile", memory_text(use.p99)},
                 {"peak", fmt::format("{}, in {}", memory_text(use.peak), workload.fullest_pod)}}};
  if (!workload.recommended || workload.is_sized_by_test) return detail;
  detail.rows.push_back({"recommended", recommendation_text(workload)});
  return detail;
}

Detail evidence_for(const MeasuredWorkload& workload, const TestedUse& test) {
  Detail detail{fmt::format("Measured by the load test {}:", test.file)};
  const auto add = [&](std::string title, const TestedUse::Step& step) {
    detail.rows.push_back({std::move(title), fmt::format("{}{} at {}", test.is_among_others ? "at least " : "",
                                                         memory_text(step.peak), step.load)});
  };
  if (test.idle) detail.rows.push_back({"idle", memory_text(*test.idle) + ", of all that was on the card"});
  const auto* const crossing = test.first_above(*workload.declared());
  if (crossing != nullptr && crossing != test.fullest()) add("first over", *crossing);
  if (const auto* step = test.fullest()) add("peak", *step);
  if (const auto* step = test.first_break()) add("broke with", *step);
  if (workload.is_sized_by_test && test.recommended == workload.recommended)
    detail.rows.push_back({"recommended", recommendation_text(workload)});
  return detail;
}

/// The words after "it declares ... and", if it has gone over that. Of several sources, the one that saw most speaks.
std::string excess_text(const MeasuredWorkload& workload) {
  std::string text;
  auto largest = static_cast<double>(*workload.declared());
  if (workload.use && workload.use->peak > largest) {
    largest = workload.use->peak;
    text = fmt::format("has used {}; it was over for {} of the time", memory_text(largest),
                       share_text(workload.share_over_declared));
  }
  for (const auto& test : workload.tests) {
    const auto* const crossing = test.first_above(*workload.declared());
    if (crossing == nullptr) continue;
    const auto peak = std::max(crossing->peak, test.fullest() != nullptr ? test.fullest()->peak : 0);
    if (static_cast<double>(peak) <= largest) continue;
    largest = static_cast<double>(peak);
    text = fmt::format("used {}{} in a load test; it goes over at {}", test.is_among_others ? "at least " : "",
                       memory_text(peak), crossing->load);
  }
  return text;
}

/// Whether anything shows all that it needs, and not only the least.
bool has_seen_peak(const MeasuredWorkload& workload) {
  const auto is_whole = [](const TestedUse& test) { return test.recommended && !test.may_miss_peak; };
  const auto is_more = [&](const TestedUse& test) {
    return test.fullest() != nullptr && test.fullest()->peak > workload.recommended;
  };
  return (workload.use || std::ranges::any_of(workload.tests, is_whole)) &&
         std::ranges::none_of(workload.tests, is_more);
}

void judge_declaration(const MeasuredWorkload& workload, const UsageLimits& limits, std::vector<UsageFinding>& found) {
  if (!workload.declared()) return;
  const auto declared = *workload.declared();
  const auto add = [&](Finding finding, bool is_curable) {
    if (workload.use) finding.details.push_back(evidence_for(workload));
    for (const auto& test : workload.tests)
      if (!test.steps.empty()) finding.details.push_back(evidence_for(workload, test));
    found.push_back({std::move(finding), is_curable ? &workload : nullptr});
  };
  if (const auto excess = excess_text(workload); !excess.empty()) {
    auto finding = about_workload(workload, "gpu-usage-exceeds-declared", Severity::Warning,
                                  fmt::format("it declares {} of GPU memory and {}", memory_text(declared), excess));
    finding.details.push_back(
        {workload.tenant->is_held
             ? "It is held to its declaration, so at that load its allocations fail."
             : "Nothing holds it to its declaration, so the rest comes out of its neighbours' room."});
    // Otherwise it went over only in a step that did not hold, or beside other targets, and neither gives a size.
    const bool needs_more = workload.peak() > static_cast<double>(declared);
    if (!needs_more)
      finding.help =
          "keep its concurrency and batch size below that step, or test it alone at the load that it must bear";
    else if (!workload.can_redeclare())
      finding.help = "declare more, or give it a larger share of a card";
    add(std::move(finding), needs_more && workload.can_redeclare());
  } else if (workload.can_redeclare() && has_seen_peak(workload) &&
             static_cast<double>(declared) > static_cast<double>(*workload.recommended) * limits.overdeclared_ratio &&
             declared - *workload.recommended >= workload.tenant->unit) {
    add(about_workload(workload, "gpu-overdeclared", Severity::Note,
                       fmt::format("it declares {} of GPU memory and {} {}", memory_text(declared),
                                   workload.use ? "has never used more than" : "bore its load test with",
                                   memory_text(*workload.peak()))),
        true);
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

/// Empty if the peaks fit.
std::string overflow_of(const MeasuredCard& card) {
  if (card.company.size() < 2 || !card.total) return {};
  const bool is_node = card.id.empty();
  if (card.peaks_together() > *card.total) {
    return fmt::format("{} tenants' peaks add up to {}, and {} {}", is_node ? "their" : "its",
                       memory_text(card.peaks_together()), is_node ? "they hold" : "it holds",
                       memory_text(*card.total));
  }
  if (card.peaks_fit != Holds::Never && card.peaks_fit != Holds::Sometimes) return {};
  return fmt::format("{} {} on a card of {}",
                     card.peaks_fit == Holds::Never ? "no assignment fits their tenants' peaks: the best leaves"
                                                    : "some assignments put peaks of",
                     memory_text(card.fullest), memory_text(card.largest));
}

void judge_card(const MeasuredCard& card, const UsageLimits& limits, std::vector<UsageFinding>& found) {
  const auto perhaps = card.id.empty() ? std::span<const usage::PodName>() : card.perhaps;
  if (card.most_tenants + std::ssize(perhaps) < 2) return;
  std::vector<std::string> faults = {overflow_of(card)};
  const bool overflows = !faults.front().empty();
  if (!overflows) faults.clear();
  for (const auto& [what, share] :
       {std::pair("compute", card.share_compute_saturated), {"memory bandwidth", card.share_bandwidth_saturated}}) {
    if (share && *share > 0 && *share * 100 >= limits.saturated_percent)
      faults.push_back(fmt::format("its {} is saturated for {} of the time", what, share_text(*share)));
  }
  const bool is_undecided = faults.empty() && card.peaks_fit == Holds::Unknown;
  if (is_undecided) faults.emplace_back("it is not known whether any assignment fits their tenants' peaks");
  if (faults.empty()) return;
  Finding finding{is_undecided ? "not-evaluated" : "gpu-contention",
                  is_undecided || card.peaks_fit == Holds::Sometimes ? Severity::Note : Severity::Warning,
                  fmt::format("{}: {}", card.name(), join(faults, "; "))};
  if (!card.node.empty()) finding.object = {"v1", "Node", {}, card.node};
  finding.key = card.id;
  const bool is_of_memory = overflows || is_undecided;
  auto& tenants =
      finding.details.emplace_back(Detail{is_of_memory ? "When they peak together, whichever allocates last fails:"
                                                       : "They take turns, so each slows the others:"});
  for (const auto& each : card.company) {
    tenants.rows.push_back({each.name.str(), each.peak ? fmt::format("peak {}{}", memory_text(*each.peak),
                                                                     each.is_new ? ", as its workload's" : "")
                                                       : "memory not measured"});
  }
  for (const auto& name : perhaps) tenants.rows.push_back({name.str(), "on this card or another of the node"});
  finding.help = is_of_memory ? "declare what is recommended, so that the scheduler keeps them apart"
                              : "put fewer tenants on a card";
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
  for (const auto& gap : measurements.gaps)
    note(gap.kind == usage::Gap::Kind::Assumed ? "gpu-usage-assumed" : "not-evaluated", gap.what, gap.cure);
  std::set<std::string> said;
  std::set<std::string> tested;
  for (const auto& test : measurements.tests) {
    if (test.workload && !test.steps.empty()) tested.insert(test.workload->str());
    for (const auto& gap : test.gaps)
      if (said.insert(gap.what).second) note("not-evaluated", gap.what, gap.cure);
  }
  for (const auto& warning : measurements.warnings)
    note("not-evaluated", "the source of measurements warns: " + warning, {});

  std::vector<std::string> unmeasured;
  for (const auto& pod : measurements.pods) {
    if (!pod.use && pod.holds_card && !(pod.workload && tested.contains(pod.workload->str())))
      unmeasured.push_back(pod.name.str());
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
  if (workload.use && workload.tests.empty() && workload.use->last - workload.use->first < usage::k_whole_day)
    risk += "; less than a day was measured";
  Candidate candidate{fmt::format("declare {} ({}: {})", memory_text(units * tenant.unit), tenant.resource, units),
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
  std::set<std::string> measured;
  for (const auto& workload : own.workloads) {
    if (workload.use) measured.insert(workload.name());
  }
  // New pods have no series of their own.
  std::erase_if(own.pods, [&](const MeasuredPod& each) {
    return !each.workload || !slots.contains(each.workload->str()) || measured.contains(each.workload->str());
  });
  if (own.pods.empty() && own.workloads.empty())
    std::erase_if(own.gaps, [](const usage::Gap& gap) { return gap.kind != usage::Gap::Kind::OfContainers; });
  std::erase_if(own.cards, [](const MeasuredCard& card) {
    return std::ranges::none_of(card.company, &MeasuredCard::Neighbour::is_new);
  });
  // One that could be given to no workload may be meant for the change.
  std::erase_if(own.tests,
                [&](const TestedUse& test) { return test.workload && !slots.contains(test.workload->str()); });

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
