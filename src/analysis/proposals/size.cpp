#include <fmt/core.h>

#include <algorithm>

#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace podfit::proposals {
namespace {

bool is_bytes(std::string_view resource) {
  return resource == "memory" || resource.ends_with("storage") || is_huge_pages(resource);
}

/// The gap between the round amounts around `amount`.
std::int64_t step_at(std::string_view resource, std::int64_t amount) {
  using Scale = std::initializer_list<std::pair<std::int64_t, std::int64_t>>;
  const auto pick = [&](Scale scale, std::int64_t unit) {
    for (const auto& [below, step] : scale) {
      if (amount < below * unit) return step * unit;
    }
    auto step = std::rbegin(scale)->second * unit;
    while (amount / step >= 256) step *= 2;
    return step;
  };
  if (resource == "cpu") return pick({{100, 10}, {1000, 50}, {2000, 100}, {4000, 250}, {16000, 500}, {32000, 1000}}, 1);
  if (is_huge_pages(resource))
    return std::max<std::int64_t>(quantity_of(Value::string(resource.substr(resource.find('-') + 1))).value(), 1);
  if (is_bytes(resource))
    return pick({{256, 16}, {1024, 64}, {2048, 128}, {4096, 256}, {16384, 512}, {32768, 1024}}, k_mebibyte);
  return pick({{1, 1}}, 1);
}

/// The containers, and the pod's own spec if it has resources.
std::vector<Value> holders_of(const Value& spec) {
  auto holders = all_containers(spec);
  if (spec["resources"]) holders.push_back(spec);
  return holders;
}

std::int64_t largest_amount(const Value& spec, const Cap& cap) {
  std::int64_t largest = 0;
  for (const auto& holder : holders_of(spec))
    largest = std::max(largest, amount_in(holder, cap.on_limits ? "limits" : "requests", cap.resource));
  return largest;
}

void cap_holder(const Value& holder, const Path& path, const Cap& cap, std::vector<Edit>& edits) {
  const auto& request = holder["resources"]["requests"][cap.resource];
  const auto& limit = holder["resources"]["limits"][cap.resource];
  const bool request_is_over = amount_in(holder, "requests", cap.resource) > cap.amount;
  const bool follows_limit = request.origin() != nullptr && injector_of(request) == nullptr;
  // A limit that was written equal to the request stays equal, and so does the pod's QoS class.
  const bool is_tied =
      !may_overcommit(cap.resource) || (request.origin() == nullptr && limit.origin() == nullptr && request == limit);
  const bool lowers_limit =
      cap.on_limits ? amount_in(holder, "limits", cap.resource) > cap.amount : request_is_over && is_tied;
  const auto text = spelled(cap.resource, cap.amount);
  if (request_is_over && !(lowers_limit && follows_limit))
    edits.push_back(set(path / Path{"resources", "requests", cap.resource}, text));
  if (lowers_limit) edits.push_back(set(path / Path{"resources", "limits", cap.resource}, text));
}

std::string risk_of(const Cap& cap) {
  if (cap.resource == "cpu") return cap.on_limits ? "it is throttled sooner" : "it gets less CPU when its node is busy";
  if (cap.resource == "memory") return "it may be evicted or OOM-killed if it needs more memory than that";
  return fmt::format("it must work with less {}", cap.resource);
}

}  // namespace

std::int64_t round_down(std::string_view resource, std::int64_t amount) {
  return amount <= 0 ? 0 : amount - amount % step_at(resource, amount);
}

std::int64_t round_up(std::string_view resource, std::int64_t amount) {
  const auto down = round_down(resource, amount);
  return down == amount || amount > INT64_MAX / 2 ? amount : down + step_at(resource, amount);
}

std::string spelled(std::string_view resource, std::int64_t amount) {
  if (resource == "cpu") return Quantity::of_milli(amount).str();
  if (!is_bytes(resource)) return std::to_string(amount);
  return Quantity::of(amount, amount % 1024 == 0 && amount % 1'000'000 != 0 ? Quantity::Format::Binary
                                                                            : Quantity::Format::Decimal)
      .str();
}

Candidate capped(const Situation& situation, const std::vector<Cap>& caps) {
  const auto& spec = situation.workload.pod["spec"];
  std::vector<Edit> edits;
  std::vector<std::string> parts;
  std::vector<std::string> risks;
  auto invasiveness = Invasiveness::Value;
  for (const auto& cap : caps) {
    int lowered = 0;
    for (const auto& holder : holders_of(spec)) {
      const auto earlier = edits.size();
      const auto path = holder["name"] ? container_path(situation, holder["name"].text()) : pod_spec_path(situation);
      if (!path.empty()) cap_holder(holder, path, cap, edits);
      lowered += edits.size() > earlier ? 1 : 0;
    }
    const auto before = largest_amount(spec, cap);
    parts.push_back(fmt::format("the {} {} from {} to {}", cap.resource, cap.on_limits ? "limit" : "request",
                                readable_amount(cap.resource, before), spelled(cap.resource, cap.amount)));
    if (lowered > 1) parts.back() += fmt::format(" (in {} containers)", lowered);
    risks.push_back(risk_of(cap));
    if (cap.amount < before / 4) invasiveness = Invasiveness::Drastic;
  }
  return editing(situation, "lower " + abridged(parts), join(risks, "; "), invasiveness, std::move(edits));
}

void propose_caps(const Situation& situation, const std::vector<Cap>& highest, Proposal::Goal goal, Proposals& found) {
  const auto is_sensible = [](const Cap& cap, std::int64_t amount) { return amount > 0 && amount >= cap.ceiling / 10; };
  std::string id = "lower";
  std::vector<std::vector<Cap>> rungs(1);
  for (auto cap : highest) {
    const auto asked = largest_amount(situation.workload.pod["spec"], cap);
    cap.ceiling = std::min(asked, std::max(cap.amount, cap.ceiling));
    cap.amount = round_down(cap.resource, std::min(cap.amount, asked - 1));
    if (!is_sensible(cap, cap.amount)) return;
    id += fmt::format(" {}{}", cap.on_limits ? "limits." : "", cap.resource);
    rungs.front().push_back(std::move(cap));
  }
  if (highest.empty() || std::ranges::count(found, id, &Proposal::id) > 0) return;
  constexpr std::size_t k_most_rungs = 1024;
  for (bool is_lower = true; is_lower && rungs.size() < k_most_rungs;) {
    auto next = rungs.back();
    is_lower = false;
    for (auto& cap : next) {
      const auto lower = round_down(cap.resource, cap.amount - 1);
      if (!is_sensible(cap, lower)) continue;
      cap.amount = lower;
      is_lower = true;
    }
    if (is_lower) rungs.push_back(std::move(next));
  }
  const auto count = rungs.size();
  found.push_back({id, [situation, all = std::move(rungs)](std::size_t index) { return capped(situation, all[index]); },
                   count, goal});
}

void for_size(const Situation& situation, Proposals& found) {
  const auto& workload = situation.workload;
  const auto injected = injected_resources(workload.pod);
  const auto can_shrink = [&](const Cause& cause) {
    return cause.kind == Cause::Kind::Resource && cause.resource != "pods" &&
           std::ranges::none_of(injected, [&](const auto& each) { return cause.resource == each.first; });
  };
  // The workload's other pods shrink too, and then leave more room than is free now.
  const bool has_others = workload.updated_pods + workload.old_pods > 0;
  for (const auto& blocker : workload.diagnosis.blockers) {
    if (!std::ranges::all_of(blocker.causes, can_shrink)) continue;
    std::vector<Cap> caps;
    caps.reserve(blocker.causes.size());
    for (const auto& cause : blocker.causes)
      caps.push_back({cause.resource.str(), has_others ? cause.allocatable : cause.free, false, cause.allocatable});
    const auto before = found.size();
    propose_caps(situation, caps, Proposal::Goal::NotPending, found);
    if (found.size() > before) return;
  }
}

}  // namespace podfit::proposals
