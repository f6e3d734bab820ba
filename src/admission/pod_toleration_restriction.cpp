#include <algorithm>

#include "admission/plugin.hpp"
#include "document/json.hpp"
#include "model/tolerations.hpp"

namespace podfit::admission {
namespace {

constexpr auto k_restriction_plugin = "PodTolerationRestriction";
constexpr auto k_defaults = "scheduler.alpha.kubernetes.io/defaultTolerations";
constexpr auto k_whitelist = "scheduler.alpha.kubernetes.io/tolerationsWhitelist";

bool has_refused(const Request& request) {
  return std::ranges::any_of(request.refusals, [](const Refusal& each) { return each.plugin == k_restriction_plugin; });
}

std::vector<Value> listed_tolerations(Request& request, const char* annotation) {
  const auto written = request.namespace_object()["metadata"]["annotations"][annotation];
  std::vector<Value> listed;
  if (written.empty()) return listed;
  const auto parsed = parse_json(written.text()).value_or(Value());
  if (!parsed.is_array()) {
    request.refusals.push_back({k_restriction_plugin,
                                std::string("the namespace's annotation ") + annotation + " is not a JSON list",
                                false,
                                {{written, "no pod can be created while this does not parse"}}});
  }
  for (const auto& each : parsed.items()) {
    listed.push_back(
        each.with_origin({Origin::Kind::Admission, "Namespace " + request.namespace_name, annotation, written}));
  }
  return listed;
}

}  // namespace

void add_namespace_tolerations(Request& request) {
  auto more = listed_tolerations(request, k_defaults);
  if (qos_class(request.spec()) != "BestEffort") {
    more.push_back(added_by(std::string(k_restriction_plugin) + " admission",
                            exists_toleration("node.kubernetes.io/memory-pressure", "NoSchedule")));
  }
  if (!more.empty()) request.set_spec("tolerations", merge_tolerations(request.spec()["tolerations"], more));
  check_toleration_whitelist(request);
}

void check_toleration_whitelist(Request& request) {
  if (has_refused(request)) return;
  const auto whitelist = listed_tolerations(request, k_whitelist);
  if (whitelist.empty()) return;
  Refusal refusal{
      k_restriction_plugin,
      "pod tolerations (possibly merged with namespace default tolerations) conflict with its namespace whitelist"};
  for (const auto& each : request.spec()["tolerations"].items()) {
    if (std::ranges::any_of(whitelist, [&](const Value& allowed) { return covers(allowed, each); })) continue;
    refusal.culprits.push_back({each, "not on the namespace's whitelist"});
    refusal.facts.push_back({"not on the whitelist", to_json(each)});
  }
  if (!refusal.facts.empty()) request.refusals.push_back(std::move(refusal));
}

}  // namespace podfit::admission
