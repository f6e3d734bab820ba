#include "admission/server_answer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/observed.hpp"
#include "admission/resource_quota.hpp"
#include "admission/webhooks.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const auto at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find(end));
}

/// The server's sentence, with podfit's name for the pod in the place of the random one.
std::string message_of(const ServerAnswer& answer, const Value& submitted) {
  auto message = answer.body["message"].str();
  if (is_denial(message)) message = scrubbed(message, submitted);
  const auto prefix = submitted["metadata"]["generateName"].str().substr(0, 58);
  const auto quoted = between(message, "\"" + prefix, "\"");
  if (prefix.empty() || quoted.size() != 5) return message;
  const auto random = prefix + std::string(quoted);
  return message.replace(message.find(random), random.size(), submitted["metadata"]["name"].text());
}

/// Whether the amounts in `requested: cpu=1,pods=1` are those that podfit charges for the pod.
bool charges_the_same(std::string_view message, const Value& pod) {
  const auto spec = PodSpec::decode(pod);
  const auto usage = QuotaUsage::of_pod({}, spec);
  return std::ranges::all_of(split(between(message, "requested: ", ", used: "), ','), [&](std::string_view entry) {
    const auto* own = find_in(usage.amounts, std::string(entry.substr(0, entry.find('='))));
    return own != nullptr && Quantity::parse(entry.substr(entry.find('=') + 1)) == *own;
  });
}

/// Whether live pods of the same workload may make way for it.
bool has_live_kin(const Value& pod, const Cluster& cluster) {
  auto labels = pod["metadata"]["labels"];
  for (const auto& [key, value] : pod["metadata"]["labels"].members()) {
    if (value.origin() != nullptr) labels = labels.without(key);
  }
  const auto selector = Selector::from_map(labels);
  const auto is_live = [&](PodId id) { return cluster.pod(id).created < k_simulated_epoch; };
  return std::ranges::any_of(cluster.shapes_in(Symbol(pod["metadata"]["namespace"].text())), [&](ShapeId id) {
    const auto& shape = cluster.shape(id);
    const auto owner = controller_of(pod)["name"].text();
    const bool is_kin = (!labels.empty() && selector.matches(shape.labels)) ||
                        (!owner.empty() && shape.owner_name.text().starts_with(owner.substr(0, owner.rfind('-'))));
    return is_kin && std::ranges::any_of(cluster.pods_of(id), is_live);
  });
}

void take_refusal(const ServerAnswer& answer, const Value& submitted, const Cluster& cluster, Admitted& admitted) {
  const auto message = message_of(answer, submitted);
  auto& dry_run = admitted.dry_run;
  const auto leave_open = [&](std::string reason) { admitted.unknowns.push_back(dry_run.skipped = std::move(reason)); };
  if (answer.body["reason"].text() == "AlreadyExists") return;
  // A webhook that is down gives a 500, and stops real pods too. Any other such status says nothing of the pod.
  const bool is_busy = (answer.status == 429 || answer.status >= 500) && !contains(message, "webhook");
  if (is_busy || contains(message, "cannot create resource \"pods\"") || contains(message, "does not support dry run"))
    return leave_open("the server refuses the dry run: " + message);
  if (std::ranges::count(admitted.refusals, message, &Refusal::message) > 0) {
    dry_run.is_answered = true;
    return;
  }
  if (contains(message, "exceeded quota: ") && admitted.refusals.empty()) {
    const bool is_known = cluster.shows("ResourceQuota", submitted["metadata"]["namespace"].text());
    if (is_known && charges_the_same(message, admitted.object)) {
      dry_run.skipped = "its quota is full before the change, so the server does not show the pod as admitted";
      return;
    }
    if (has_live_kin(submitted, cluster))
      return leave_open("the server finds no quota for one more pod, and a rollout may free some: " + message);
  } else if (holds_withheld(submitted)) {
    return leave_open("the server refuses the pod, which lacks values that only the live object has: " + message);
  }
  dry_run.is_answered = true;
  dry_run.differences.push_back({"admission", admitted.refusals.empty()
                                                  ? "the server refuses the pod, and podfit would let it in"
                                                  : "the server refuses the pod for another reason than podfit"});
  admitted.refusals.insert(
      admitted.refusals.begin(),
      {refuser(message), message, answer.body["reason"].text() == "Invalid" && refuser(message) == "the server"});
}

/// With podfit's name for the token's volume in the place of the random one.
Value with_plain_token(const Value& pod) {
  constexpr std::string_view k_plain = "\"kube-api-access-xxxxx\"";
  const auto lead = k_plain.substr(0, k_plain.size() - 6);
  auto json = to_json(pod);
  for (auto at = json.find(lead); at != std::string::npos; at = json.find(lead, at + 1)) {
    if (json.find('"', at + 1) == at + k_plain.size() - 1) json.replace(at, k_plain.size(), k_plain);
  }
  return parse_json(json).value_or(pod);
}

void take_pod(const ServerAnswer& answer, const Cluster& cluster, Admitted& admitted) {
  const auto& own = admitted.object;
  const auto real = with_defaults(with_plain_token(answer.body));
  const auto shown_own = masked(own);
  const auto shown_real = masked(real);
  const auto webhooks = called_webhooks(mutating_webhooks(cluster, own));
  Origin origin{Origin::Kind::Admission, webhooks.empty() ? "the server's admission" : webhooks};
  auto& differences = admitted.dry_run.differences;
  if (!admitted.refusals.empty())
    differences.push_back(
        {"admission", "the server lets the pod in, where podfit expects: " + admitted.refusals.front().message});

  const auto merged = reconcile(own, real, [&](const Deviation& deviation) {
    const auto& [path, expected, observed] = deviation;
    const auto field = pod_field(observed ? real : own, path);
    // LimitRanger's note only repeats the values that it set.
    if (field.ends_with("kubernetes.io/limit-ranger")) return origin;
    auto text = observed ? "gains " + brief_value(shown_real, path) : "loses " + brief_value(shown_own, path);
    if (observed && expected) {
      const auto now = brief_value(shown_real, path);
      const bool is_plain = now == observed.text() && !now.empty();
      text = is_plain ? fmt::format("is {}, not {}", now, expected.text()) : "is changed";
    }
    differences.push_back({field, observed ? fmt::format("{} ({})", text, origin.actor) : text});
    return origin;
  });
  for (const auto& warning : answer.warnings) {
    if (std::ranges::count(admitted.warnings, warning, &Refusal::message) == 0)
      differences.push_back({"warning", warning});
  }
  admitted.object = own.with({"metadata", "labels"}, merged["metadata"]["labels"])
                        .with({"metadata", "annotations"}, merged["metadata"]["annotations"])
                        .with("spec", merged["spec"])
                        .with({"status", "qosClass"}, real["status"]["qosClass"]);
  admitted.refusals.clear();
  admitted.unknowns.clear();
  admitted.priority_is_assumed = false;
  admitted.dry_run.is_answered = true;
}

}  // namespace

std::string refuser(std::string_view message) {
  if (const auto name = between(message, "webhook \"", "\""); !name.empty()) return fmt::format("webhook {}", name);
  if (const auto name = between(message, "ValidatingAdmissionPolicy '", "'"); !name.empty())
    return fmt::format("ValidatingAdmissionPolicy {}", name);
  for (const auto& [words, plugin] :
       {std::pair{" quota: ", "ResourceQuota"}, {"PodSecurity", "PodSecurity"}, {" usage per ", "LimitRanger"}}) {
    if (contains(message, words)) return plugin;
  }
  return "the server";
}

Value dry_run_request(const Value& submitted) {
  return submitted["metadata"]["generateName"] ? submitted.with({"metadata", "name"}, Value()) : submitted;
}

void take_answer(const ServerAnswer& answer, const Value& submitted, const Cluster& cluster, Admitted& admitted) {
  const bool is_pod = answer.status >= 200 && answer.status < 300 && answer.body["kind"].text() == "Pod";
  is_pod ? take_pod(answer, cluster, admitted) : take_refusal(answer, submitted, cluster, admitted);
}

}  // namespace podfit
