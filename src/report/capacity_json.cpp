#include "analysis/capacity.hpp"
#include "report/capacity.hpp"
#include "report/json_parts.hpp"

namespace podfit {
namespace {

template <class Amounts>
Value amounts_json(const Amounts& amounts) {
  std::vector<Member> members;
  members.reserve(amounts.size());
  for (const auto& [resource, amount] : amounts) members.push_back({resource.str(), Value::integer(amount)});
  return Value::object(std::move(members));
}

Value figures_json(const Room& room) {
  std::vector<Member> members;
  members.reserve(room.figures.size());
  for (const auto& figure : room.figures) {
    members.push_back({figure.resource.str(), Value::object({{"allocatable", Value::integer(figure.allocatable)},
                                                             {"requested", Value::integer(figure.requested)},
                                                             {"limits", Value::integer(figure.limits)},
                                                             {"free", Value::integer(figure.free)},
                                                             {"stranded", Value::integer(figure.stranded)},
                                                             {"used", integer_or_null(figure.used)}})});
  }
  return Value::object(std::move(members));
}

Value group_json(const Room& room) {
  return Value::object({{"name", text_or_null(room.name.text())},
                        {"nodes", Value::integer(room.nodes)},
                        {"closedNodes", Value::integer(room.closed_nodes)},
                        {"measuredNodes", Value::integer(room.measured_nodes)},
                        {"resources", figures_json(room)}});
}

Value pool_json(const Room& room) {
  return group_json(room).with("growsTo", room.ceiling ? amounts_json(*room.ceiling) : Value::null());
}

Value node_json(const NodeRoom& node) {
  return Value::object({{"name", Value::string(node.room.name.text())},
                        {"pool", text_or_null(node.pool.text())},
                        {"zone", text_or_null(node.zone.text())},
                        {"cordoned", Value::boolean(node.is_cordoned)},
                        {"ready", Value::boolean(node.is_ready)},
                        {"taints", array_of(node.taints, Value::string)},
                        {"strandedBy", text_or_null(node.exhausted.text())},
                        {"resources", figures_json(node.room)}});
}

Value largest_json(const LargestPod& largest, const NodeRoom& node) {
  std::vector<Amount> free;
  for (const auto& figure : node.room.figures) {
    if (figure.free > 0 && figure.resource != "pods") free.push_back({figure.resource, figure.free});
  }
  return Value::object({{"by", Value::string(largest.resource.text())},
                        {"node", Value::string(node.room.name.text())},
                        {"requests", amounts_json(free)},
                        {"taints", array_of(node.taints, Value::string)}});
}

Value quota_json(const QuotaRoom& quota) {
  return Value::object({{"namespace", Value::string(quota.namespace_name)},
                        {"name", Value::string(quota.name)},
                        {"resource", Value::string(quota.resource)},
                        {"hard", Value::string(quota.hard.str())},
                        {"used", Value::string(quota.used.str())},
                        {"left", Value::string(quota.left().str())}});
}

std::string_view limit_of(const Fit& fit) {
  if (!fit.count || fit.is_truncated) return {};
  if (fit.refusals.empty()) return "nodes";
  return fit.is_quota_bound ? "quota" : "admission";
}

Value fit_json(const Fit& fit) {
  const auto place_json = [](const auto& entry) {
    return Value::object({{"name", text_or_null(entry.first.text())}, {"fits", Value::integer(entry.second)}});
  };
  return Value::object(
      {{"apiVersion", Value::string(fit.workload.api_version)},
       {"kind", Value::string(fit.workload.kind)},
       {"namespace", text_or_null(fit.workload.namespace_name)},
       {"name", Value::string(fit.workload.name)},
       {"fits", integer_or_null(fit.count)},
       {"fitsWithoutQuota", fit.count ? Value::integer(fit.room_on_nodes) : Value::null()},
       {"live", Value::integer(fit.live)},
       {"requests", amounts_json(fit.requests)},
       {"pools", array_of(fit.pools, place_json)},
       {"zones", array_of(fit.zones, place_json)},
       {"nodes", array_of(fit.nodes, place_json)},
       {"limitedBy", text_or_null(limit_of(fit))},
       {"message", text_or_null(fit.refusals.empty() ? fit.diagnosis.message : fit.refusals.front().message)},
       {"blockers", array_of(fit.diagnosis.blockers, blocker_json)},
       {"autoscaler", text_or_null(fit.growth)}});
}

}  // namespace

Value capacity_json(const CapacityReport& report) {
  if (!report.fits.empty()) {
    return Value::object(
        {{"fits", integer_or_null(report.fits.front().count)}, {"replicas", array_of(report.fits, fit_json)}});
  }
  const auto largest = [&](const LargestPod& each) { return largest_json(each, report.nodes[each.node]); };
  return Value::object({{"total", group_json(report.total).without("name")},
                        {"pools", array_of(report.pools, pool_json)},
                        {"zones", array_of(report.zones, group_json)},
                        {"nodes", array_of(report.nodes, node_json)},
                        {"largestPods", array_of(report.largest, largest)},
                        {"quotas", array_of(report.quotas, quota_json)},
                        {"pending", Value::object({{"pods", Value::integer(report.pending_pods)},
                                                   {"requests", amounts_json(report.pending_requests)}})}});
}

}  // namespace podfit
