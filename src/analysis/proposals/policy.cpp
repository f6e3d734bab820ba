#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "admission/resource_quota.hpp"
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

/// The steps in which a quota is raised, and how many of them may be needed.
struct Increments {
  std::vector<Quantity> steps;  ///< One for each bound.
  std::int64_t count;
};

/// A pod at a time. But the workload's pods may take what another of the namespace had, and then the quota must grow
/// for that one too, whose pods are of another size.
Increments increments_for(const Situation& situation, const std::vector<Bound>& bounds) {
  constexpr std::int64_t k_most = 1 << 16;
  const auto& first = bounds.front();
  auto step = first.asked.milli();
  auto needed =
      first.asked.times(std::max<std::int64_t>(situation.workload.desired - situation.workload.updated_pods, 1));
  for (const auto& other : situation.unedited) {
    if (!other.workload || other.workload->scheduled == 0 || &other == &situation.unedited[situation.slot]) continue;
    if (other.applied.manifest["metadata"]["namespace"].text() != first.holder.namespace_name) continue;
    const auto spec = PodSpec::decode(other.workload->pod);
    const auto each = QuotaUsage::of_pod({}, spec).amounts[first.resource];
    needed += each.times(other.workload->scheduled);
    if (bounds.size() == 1) step = std::gcd(step, each.milli());
  }
  if (needed.milli() / step >= k_most) step = first.asked.milli();
  Increments increments{{}, std::clamp<std::int64_t>(needed.milli() / step + 1, 1, k_most)};
  for (const auto& bound : bounds)
    increments.steps.push_back(bounds.size() == 1 ? Quantity::of_milli(step) : bound.asked);
  return increments;
}

void raise_quota(const Situation& situation, const std::vector<Bound>& bounds, Proposals& found) {
  const auto& holder = bounds.front().holder;
  const auto quota = find_policy(situation, holder);
  if (!quota) return;
  const auto increments = increments_for(situation, bounds);
  const auto candidate = [situation, bounds, quota, steps = increments.steps](std::size_t index) {
    std::vector<Edit> edits;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < bounds.size(); ++i) {
      const auto& bound = bounds[i];
      const auto needed = (bound.used + bound.asked + steps[i].times(static_cast<std::int64_t>(index))).str();
      edits.push_back(set({"spec", "hard", bound.resource}, needed));
      parts.push_back(fmt::format("{} from {} to {}", bound.resource, bound.bound.text(), needed));
    }
    Candidate raised{fmt::format("raise {} in {}", abridged(parts), bounds.front().holder.str()), k_loosens,
                     Invasiveness::Policy};
    edit_policy(situation, quota, std::move(edits), raised);
    return raised;
  };
  found.push_back({fmt::format("raise {} {}", holder.str(), bounds.front().resource), candidate,
                   static_cast<std::size_t>(increments.count), Proposal::Goal::WithinQuota});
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
  const Path item_path = {"spec", "limits", static_cast<std::size_t>(item - items.begin())};
  std::vector<Edit> edits = {set(item_path / Path{bound.field, bound.resource}, needed.str())};
  // A bound that also served as the default must go on doing so, for the containers that set nothing.
  const auto has = [&](const char* field) { return static_cast<bool>((*item)[field][bound.resource]); };
  const bool is_default = bound.field == "max"
                              ? !has("default")
                              : bound.field == "min" && !has("max") && !has("default") && !has("defaultRequest");
  if (is_default && !bound.container.empty()) {
    edits.push_back(
        set(item_path / Path{bound.field == "max" ? "default" : "defaultRequest", bound.resource}, bound.bound.text()));
  }
  edit_policy(situation, range, std::move(edits), loosened);
  propose(found, std::move(loosened));
}

/// For a bound that cannot be checked, because a request or a limit is not there at all.
void state_missing(const Situation& situation, const Bound& bound, Proposals& found) {
  if (bound.resource != "cpu" && bound.resource != "memory") return;
  std::vector<Bound> missing;
  for (const auto& container : all_containers(situation.workload.pod["spec"])) {
    if (!bound.container.empty() && container["name"].text() != bound.container) continue;
    const std::string side = bound.field == "min" ? "requests" : "limits";
    if (!container["resources"][side][bound.resource])
      missing.push_back({{}, {}, side + '.' + bound.resource, container["name"].str()});
  }
  state_required(situation, missing, found);
}

void obey_range(const Situation& situation, const Bound& bound, Proposals& found) {
  const auto& resource = bound.resource;
  const auto allowed = quantity_of(bound.bound);
  if (bound.asked.is_zero()) return state_missing(situation, bound, found);
  if (bound.field == "max") {
    const Cap cap{resource, scheduler_amount(resource, allowed), true};
    return bound.container.empty() ? propose_caps(situation, {cap}, Proposal::Goal::WithinMax, found)
                                   : propose(found, capped(situation, {cap}));
  }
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
  const auto leave_root = [&](const Value& context, const Path& path) {
    constexpr std::int64_t k_unprivileged_user = 65532;
    if (lacks("runAsNonRoot=false") && context["runAsNonRoot"].is_false())
      edits.push_back({Edit::Kind::Set, path / Path{"runAsNonRoot"}, Value::boolean(true)});
    if (lacks("runAsUser=0") && context["runAsUser"].integer_or(1) == 0)
      edits.push_back({Edit::Kind::Set, path / Path{"runAsUser"}, Value::integer(k_unprivileged_user)});
  };
  if (lacks("runAsUser=0") || lacks("runAsNonRoot=false"))
    risks.emplace_back("it runs as another user, who may not read or write its files");
  leave_root(situation.workload.pod["spec"]["securityContext"], pod);
  if (lacks("must set securityContext.seccompProfile.type"))
    edits.push_back(set(pod / Path{"seccompProfile", "type"}, "RuntimeDefault"));
  for (const auto& container : all_containers(situation.workload.pod["spec"])) {
    const auto path = container_path(situation, container["name"].text());
    if (path.empty()) continue;
    const auto& context = container["securityContext"];
    leave_root(context, path / Path{"securityContext"});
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
