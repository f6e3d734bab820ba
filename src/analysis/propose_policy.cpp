#include <fmt/core.h>

#include <algorithm>

#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"

namespace podfit::proposals {
namespace {

using Bound = Refusal::Bound;
constexpr auto k_loosens = "it loosens a policy that somebody chose for the whole namespace";

Value container_named(const Situation& situation, std::string_view name) {
  for (const auto& container : all_containers(situation.workload.pod["spec"])) {
    if (container["name"].text() == name) return container;
  }
  return {};
}

/// Does nothing for a container that the manifest does not hold.
void set_resource(const Situation& situation, std::string_view container, const char* side, const std::string& resource,
                  std::string_view text, std::vector<Edit>& edits) {
  if (const auto path = container_path(situation, container); !path.empty())
    edits.push_back(set(path / Path{"resources", side, resource}, text));
}

void raise_quota(const Situation& situation, const std::vector<Bound>& bounds, Proposals& found) {
  const auto& holder = bounds.front().holder;
  const auto quota = find_policy(situation, holder);
  if (!quota) return;
  const auto candidate = [situation, bounds, quota](std::size_t index) {
    std::vector<Edit> edits;
    std::vector<std::string> parts;
    for (const auto& bound : bounds) {
      const auto needed = (bound.used + bound.asked.times(static_cast<std::int64_t>(index) + 1)).str();
      edits.push_back(set({"spec", "hard", bound.resource}, needed));
      parts.push_back(fmt::format("{} from {} to {}", bound.resource, bound.bound.text(), needed));
    }
    Candidate raised{fmt::format("raise {} in {}", abridged(parts), bounds.front().holder.str()), k_loosens,
                     Invasiveness::Policy};
    edit_policy(situation, quota, std::move(edits), raised);
    return raised;
  };
  const auto lacking =
      std::clamp<std::int64_t>(situation.workload.desired - situation.workload.updated_pods, 1, 1 << 16);
  found.push_back({fmt::format("raise {} {}", holder.str(), bounds.front().resource), candidate,
                   static_cast<std::size_t>(lacking), Proposal::Goal::WithinQuota});
}

void shrink_into_quota(const Situation& situation, const std::vector<Bound>& bounds, Proposals& found) {
  if (!injected_resources(situation.workload.pod).empty()) return;
  std::vector<Cap> caps;
  for (const auto& bound : bounds) {
    const bool on_limits = bound.resource.starts_with("limits.");
    const auto resource = on_limits || bound.resource.starts_with("requests.")
                              ? bound.resource.substr(bound.resource.find('.') + 1)
                              : bound.resource;
    caps.push_back({resource, scheduler_amount(resource, quantity_of(bound.bound)), on_limits});
  }
  propose_caps(situation, caps, Proposal::Goal::WithinQuota, found);
}

/// Nothing says what the container needs, so it gets its other side's value, or else a modest one.
void state_required(const Situation& situation, const std::vector<Bound>& bounds, Proposals& found) {
  std::vector<Edit> edits;
  std::vector<std::string> parts;
  for (const auto& bound : bounds) {
    const bool is_limit = bound.resource.starts_with("limits.");
    const auto resource = bound.resource.substr(bound.resource.find('.') + 1);
    const auto request = container_named(situation, bound.container)["resources"]["requests"][resource];
    const auto text = request ? request.str() : (resource == "cpu" ? "100m" : "128Mi");
    set_resource(situation, bound.container, is_limit ? "limits" : "requests", resource, text, edits);
    parts.push_back(fmt::format("{} {} for {}", bound.resource, text, bound.container));
  }
  propose(found, editing(situation, "set " + abridged(parts),
                         "the amounts are a guess, and too low a limit throttles or kills a container",
                         Invasiveness::Value, std::move(edits)));
}

void loosen_range(const Situation& situation, const Bound& bound, Proposals& found) {
  const auto range = find_policy(situation, bound.holder);
  const auto items = range["spec"]["limits"].items();
  const auto item = std::ranges::find_if(items, [&](const Value& each) {
    const auto& held = each[bound.field][bound.resource];
    return held && quantity_of(held) == quantity_of(bound.bound) &&
           (each["type"].text() == "Container") != bound.container.empty();
  });
  if (item == items.end() || bound.asked.is_zero()) return;
  auto needed = bound.asked;
  if (bound.field == "maxLimitRequestRatio") {
    const auto request =
        bound.container.empty()
            ? pod_requests(situation.workload.pod["spec"].without("overhead"))[bound.resource]
            : quantity_of(container_named(situation, bound.container)["resources"]["requests"][bound.resource]);
    if (request.is_zero()) return;
    needed = Quantity::of((bound.asked.milli() - 1) / request.milli() + 1);
  }
  Candidate loosened{fmt::format("{} the {} {} in {} from {} to {}", bound.field == "min" ? "lower" : "raise",
                                 bound.resource, bound.field, bound.holder.str(), bound.bound.text(), needed.str()),
                     k_loosens, Invasiveness::Policy};
  const Path path = {"spec", "limits", static_cast<std::size_t>(item - items.begin()), bound.field, bound.resource};
  edit_policy(situation, range, {set(path, needed.str())}, loosened);
  propose(found, std::move(loosened));
}

void obey_range(const Situation& situation, const Bound& bound, Proposals& found) {
  const auto& resource = bound.resource;
  const auto allowed = quantity_of(bound.bound);
  if (bound.field == "max")
    return propose(found, capped(situation, {{resource, scheduler_amount(resource, allowed), true}}));
  if (bound.container.empty() || allowed.is_zero()) return;
  const auto limit = quantity_of(container_named(situation, bound.container)["resources"]["limits"][resource]);
  auto request = allowed.str();
  if (bound.field != "min") {
    if (limit.is_zero()) return;
    const auto least = (Quantity::of(scheduler_amount(resource, limit)).milli() - 1) / allowed.milli() + 1;
    request = spelled(resource, std::min(round_up(resource, least), scheduler_amount(resource, limit)));
  }
  std::vector<Edit> edits;
  set_resource(situation, bound.container, "requests", resource, request, edits);
  if (bound.field == "min" && !limit.is_zero() && limit < allowed)
    set_resource(situation, bound.container, "limits", resource, request, edits);
  propose(found, editing(situation, fmt::format("raise the {} request of {} to {}", resource, bound.container, request),
                         "it reserves more of its node and its quota", Invasiveness::Value, std::move(edits)));
}

/// A request that is above the limit which a LimitRange gives.
void outgrow_default_limit(const Situation& situation, Proposals& found) {
  for (const auto& container : all_containers(situation.workload.pod["spec"])) {
    for (const auto& [resource, limit] : container["resources"]["limits"].members()) {
      const auto& request = container["resources"]["requests"][resource];
      if (injector_of(limit) == nullptr || quantity_of(request) <= quantity_of(limit)) continue;
      std::vector<Edit> edits;
      set_resource(situation, container["name"].text(), "limits", resource, request.text(), edits);
      propose(found,
              editing(situation,
                      fmt::format("give {} its own {} limit of {}", container["name"].text(), resource, request.text()),
                      "it can never use more than it requests", Invasiveness::Value, std::move(edits)));
    }
  }
}

/// Only what the restricted level wants added. Nothing that the pod asks for, such as a host path, is taken away.
void add_security_context(const Situation& situation, const Refusal& refusal, Proposals& found) {
  const auto lacks = [&](std::string_view words) { return refusal.message.find(words) != std::string::npos; };
  const auto pod = pod_spec_path(situation) / Path{"securityContext"};
  std::vector<Edit> edits;
  std::vector<std::string> risks;
  if (lacks("must set securityContext.runAsNonRoot=true")) {
    edits.push_back({Edit::Kind::Set, pod / Path{"runAsNonRoot"}, Value::boolean(true)});
    risks.emplace_back("an image that runs as root will not start");
  }
  if (lacks("must set securityContext.seccompProfile.type"))
    edits.push_back(set(pod / Path{"seccompProfile", "type"}, "RuntimeDefault"));
  for (const auto& container : all_containers(situation.workload.pod["spec"])) {
    const auto path = container_path(situation, container["name"].text());
    if (path.empty()) continue;
    const auto& context = container["securityContext"];
    if (lacks("allowPrivilegeEscalation != false") && !context["allowPrivilegeEscalation"].is_false()) {
      edits.push_back(
          {Edit::Kind::Set, path / Path{"securityContext", "allowPrivilegeEscalation"}, Value::boolean(false)});
    }
    if (lacks("securityContext.capabilities.drop=") && !context["capabilities"]["drop"].contains("ALL")) {
      edits.push_back(
          {Edit::Kind::Append, path / Path{"securityContext", "capabilities", "drop"}, Value::string("ALL")});
    }
  }
  risks.emplace_back("a program that needs a capability, setuid or an unusual system call will fail");
  propose(found, editing(situation, "add the security context that Pod Security asks for", join(risks, "; "),
                         Invasiveness::Rule, std::move(edits)));
}

}  // namespace

void for_policies(const Situation& situation, Proposals& found) {
  if (situation.workload.refusals.empty()) return;
  // Later refusals get their turn once this one is cured.
  const auto& refusal = situation.workload.refusals.front();
  if (refusal.plugin == "validation") outgrow_default_limit(situation, found);
  if (refusal.plugin == "PodSecurity") add_security_context(situation, refusal, found);
  if (refusal.bounds.empty()) return;
  const auto& first = refusal.bounds.front();
  if (first.field == "required") {
    state_required(situation, refusal.bounds, found);
  } else if (first.field == "hard") {
    shrink_into_quota(situation, refusal.bounds, found);
    raise_quota(situation, refusal.bounds, found);
  } else {
    obey_range(situation, first, found);
    loosen_range(situation, first, found);
  }
}

}  // namespace podfit::proposals
