#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/drift/findings.hpp"
#include "analysis/failures.hpp"
#include "analysis/origins.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

Value container_item(const Value& range) {
  const auto items = range["spec"]["limits"].items();
  const auto found = std::ranges::find(items, "Container", [](const Value& item) { return item["type"].text(); });
  return found != items.end() ? *found : Value();
}

bool is_written(const Value& value) { return value && value.origin() == nullptr; }

/// One default of a live LimitRange.
struct Gift {
  Value range;
  std::string resource;
  bool gives_limit = true;  ///< False if only the request is in question.
  bool gives_request = true;

  Value live(std::string_view field) const { return container_item(range)[field][resource]; }
  std::string_view namespace_name() const { return range["metadata"]["namespace"].text(); }

  /// A container that would be given it. One with a limit of its own takes its request from that.
  Value taker(const Value& workload) const {
    for (const auto& container : all_containers(template_of(workload)["spec"])) {
      const auto& resources = container["resources"];
      if (!resources["limits"][resource] && (gives_limit || !resources["requests"][resource])) return container;
    }
    return {};
  }

  /// By the record that admission leaves on a pod: `cpu, memory request for container a; cpu limit for container a`.
  bool was_given_to(const Value& pod) const {
    const auto record = pod["metadata"]["annotations"]["kubernetes.io/limit-ranger"].text();
    return std::ranges::any_of(split(record, ';'), [&](std::string_view part) {
      const auto words = split(part, ' ');
      const auto says = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
      return (says(resource) || says(resource + ',')) && says(gives_limit ? "limit" : "request");
    });
  }
};

/// The live pods that hold a gift, and the manifests whose next pods will.
struct Takers {
  std::vector<Detail::Row> rows;
  std::vector<std::size_t> slots;
  std::int64_t pods = 0;
  std::int64_t stuck = 0;  ///< Pending for want of the resource.
};

class RangeReport {
 public:
  RangeReport(const Cluster& cluster, CheckResult& result) : m_cluster(cluster), m_result(result) {}

  void report_written(std::size_t slot, std::vector<Difference>& differences) {
    const auto& applied = m_result.outcomes[slot].applied;
    const Compared object(applied.manifest, applied.old);
    const auto wanted = container_item(object.wanted);
    const auto live = container_item(object.live);
    for (const auto& [resource, request] : live["defaultRequest"].members()) {
      const auto& limit = live["default"][resource];
      const Gift gift{object.live, resource, limit && !is_written(wanted["default"][resource]),
                      !is_written(wanted["defaultRequest"][resource])};
      if ((!gift.gives_limit && !gift.gives_request) || quantity_of(gift.gives_limit ? limit : request).is_zero())
        continue;
      // The request for such a resource must equal its limit, so whoever wrote the one meant the other.
      if (!gift.gives_limit && limit && !may_overcommit(resource)) continue;
      const auto* field = gift.gives_limit ? "default" : "defaultRequest";
      const auto& expected = wanted[field][resource];
      const bool follows_manifest = expected && quantity_of(expected) == quantity_of(gift.live(field));
      if (!follows_manifest && !was_back_filled(gift, container_item(object.applied))) continue;
      const auto takers = takers_of(gift);
      // A default for CPU or memory that no pod takes has changed nothing.
      if (!is_extended_resource(resource) && takers.rows.empty()) continue;

      auto& finding = add(gift, takers, slot);
      if (follows_manifest) {
        explain_back_fill(gift, wanted, takers, finding);
      } else {
        explain_leftover(gift, applied.manifest, takers, finding);
      }
      for (auto& each : differences) {
        if (each.sorted_as != Difference::Class::Harmless || each.written) continue;
        if (each.pattern != "spec.limits[].default." + resource &&
            each.pattern != "spec.limits[].defaultRequest." + resource)
          continue;
        each.sorted_as = Difference::Class::ConsequentialDefault;
        each.reason = "a default that pods are given";
      }
    }
  }

  /// Somebody else's LimitRange is there to give defaults for CPU and memory, but hardly to give out GPUs.
  void report_unwritten(const Value& range) {
    const auto item = container_item(range);
    for (const auto& [resource, request] : item["defaultRequest"].members()) {
      if (!is_extended_resource(resource) || quantity_of(request).is_zero()) continue;
      const Gift gift{range, resource};
      const auto takers = takers_of(gift);
      if (takers.slots.empty()) continue;
      auto& finding = add(gift, takers, takers.slots.front());
      finding.key += ' ' + name_of(range).name;
      for (const auto slot : takers.slots) {
        const auto container = gift.taker(m_result.outcomes[slot].applied.manifest);
        add_label(finding, {container["name"].span(), "does not ask for " + resource});
      }
      finding.details.push_back({"The LimitRange is not among these manifests:", {live_chain(gift)}});
      add_takers(takers, finding);
      finding.details.push_back(
          {"GitOps shows Synced, since the value is added to each pod as it is created, and never "
           "to its template. Deleting the pods will not help: the next ones get it too."});
      finding.help = fmt::format(
          "remove {0} from max, default and defaultRequest of {1}, cap it with a ResourceQuota "
          "on requests.{0} instead, and then delete the pods",
          resource, name_of(range).str());
    }
  }

 private:
  /// Of a default that the manifest does not lead to: whether it came from a max, and not from somebody's hand.
  static bool was_back_filled(const Gift& gift, const Value& applied) {
    const auto& earlier = applied["default"][gift.resource];
    if (!gift.gives_limit || is_written(earlier)) return false;
    const auto limit = quantity_of(gift.live("default"));
    return limit == quantity_of(gift.live("max")) || limit == quantity_of(earlier) ||
           (!gift.live("max") && is_extended_resource(gift.resource));
  }

  Takers takers_of(const Gift& gift) const {
    Takers takers;
    std::map<std::pair<std::string, std::string>, std::vector<PodId>> by_workload;
    for (const auto id : m_cluster.shapes_in(Symbol(gift.namespace_name()))) {
      const auto& shape = m_cluster.shape(id);
      if (!(gift.gives_limit ? shape.spec->limits : shape.spec->requests).contains(gift.resource)) continue;
      const auto owner = find(gift, shape.owner_kind.text(), shape.owner_name.text());
      const bool has_template = is_workload_kind(shape.owner_kind.text()) && owner;
      if (has_template && !gift.taker(owner)) continue;
      const auto is_marked = [&](PodId each) { return gift.was_given_to(find(gift, "Pod", m_cluster.pod(each).name)); };
      const bool has_marks = !shape.owner_name.empty() && std::ranges::any_of(m_cluster.pods_of(id), is_marked);
      const auto& top = controller_of(owner);
      for (const auto each : m_cluster.pods_of(id)) {
        const auto& pod = m_cluster.pod(each);
        if (!pod.exists() || !(has_template || has_marks || is_marked(each))) continue;
        if (shape.owner_name.empty()) {
          by_workload[{"Pod", pod.name}].push_back(each);
        } else {
          by_workload[top ? std::pair(top["kind"].str(), top["name"].str())
                          : std::pair(shape.owner_kind.str(), shape.owner_name.str())]
              .push_back(each);
        }
      }
    }
    for (const auto& [workload, pods] : by_workload) {
      std::vector<std::string> names;
      for (const auto each : pods) names.push_back(m_cluster.pod(each).name);
      std::ranges::sort(names);
      const auto stuck = std::ranges::count_if(pods, [&](PodId each) {
        const auto& pod = m_cluster.pod(each);
        return pod.is_unplaced() && pod.reported.text().find("Insufficient " + gift.resource) != std::string_view::npos;
      });
      takers.pods += std::ssize(pods);
      takers.stuck += stuck;
      takers.rows.push_back({workload.first + ' ' + workload.second,
                             abridged(names) + (stuck > 0 ? fmt::format(": {} Pending for want of it", stuck) : "")});
    }
    for (std::size_t slot = 0; slot < m_result.outcomes.size(); ++slot) {
      const auto& manifest = m_result.outcomes[slot].applied.manifest;
      const auto name = name_of(manifest);
      if (name.namespace_name != gift.namespace_name() ||
          !is_workload_kind(qualified_kind(name.api_version, name.kind)) || !gift.taker(manifest))
        continue;
      takers.slots.push_back(slot);
      if (!by_workload.contains({name.kind, name.name}))
        takers.rows.push_back({name.kind + ' ' + name.name, "each pod that it makes from now on"});
    }
    return takers;
  }

  Value find(const Gift& gift, std::string_view kind, std::string_view name) const {
    return m_cluster.objects().find(kind, gift.namespace_name(), name);
  }

  Finding& add(const Gift& gift, const Takers& takers, std::size_t slot) {
    const auto name = name_of(gift.range);
    const auto* noun = gift.gives_limit ? "limit" : "request";
    const auto request = gift.live("defaultRequest");
    const auto amount = gift.gives_limit ? gift.live("default") : request;
    if (gift.gives_limit && gift.gives_request && quantity_of(amount) == quantity_of(request))
      noun = "request and limit";
    auto message =
        fmt::format("{}: every container that sets no {} gets a {} of {}, a default that these manifests never wrote",
                    name.str(), gift.resource, noun, amount.text());
    if (takers.stuck > 0) message += fmt::format("; it keeps {} Pending", counted(takers.stuck, "pod"));
    return m_result.findings.emplace_back(Finding{.rule = "consequential-default",
                                                  .severity = takers.stuck > 0 ? Severity::Error : Severity::Warning,
                                                  .message = std::move(message),
                                                  .object = name,
                                                  .slot = slot,
                                                  .key = gift.resource});
  }

  static void add_takers(const Takers& takers, Finding& finding) {
    constexpr std::size_t k_most_rows = 12;
    auto rows = takers.rows;
    if (rows.size() > k_most_rows) {
      rows.resize(k_most_rows);
      rows.push_back({fmt::format("and {} more", takers.rows.size() - k_most_rows), ""});
    }
    if (takers.pods > 0) {
      finding.details.push_back({fmt::format("It was given to {}:", counted(takers.pods, "pod")), std::move(rows)});
    } else {
      finding.details.push_back({rows.empty() ? "No pod has been given it yet." : "It will be given to:", rows});
    }
  }

  static Detail::Row live_chain(const Gift& gift) {
    std::vector<std::string> steps;
    for (const auto* field : {"max", "default", "defaultRequest"}) {
      if (const auto value = gift.live(field); value && quantity_of(value) == quantity_of(gift.live("default")))
        steps.push_back(fmt::format("{} {}", field, value.text()));
    }
    steps.push_back(fmt::format("limits.{} {}", gift.resource, gift.live("default").text()));
    return {name_of(gift.range).str(), join(steps, " → ")};
  }

  void explain_back_fill(const Gift& gift, const Value& wanted, const Takers& takers, Finding& finding) {
    const auto& resource = gift.resource;
    const auto* field = gift.gives_request ? "defaultRequest" : "default";
    const auto& source = wanted[field][resource] ? wanted[field][resource] : wanted["default"][resource];
    const auto given = source.with_origin({Origin::Kind::LimitRange, finding.object->str(), field, source});
    auto label = origin_label(source);
    if (source.origin() != nullptr && source.origin()->from_field == "default" && !gift.gives_limit)
      label.text = "a default with no defaultRequest becomes the default request";
    add_label(finding, std::move(label));
    finding.details.push_back({"The API server fills in what the manifest leaves out, and admission passes it on:",
                               {origin_chain(given, (gift.gives_request ? "requests." : "limits.") + resource)}});
    add_takers(takers, finding);
    finding.details.push_back(
        {"GitOps shows Synced, and kubectl diff shows nothing: the manifest leads to this very "
         "object, so nobody has changed it."});
    finding.details.push_back(
        {"Deleting the LimitRange will not help: the next sync makes it again, with the same "
         "default. Pods keep what they were given until they are made again."});
    if (!is_extended_resource(resource)) {
      finding.help = fmt::format("write the {} for {} that you mean, beside it",
                                 !gift.gives_limit ? "defaultRequest" : "default and defaultRequest", resource);
      return;
    }
    const auto slot = finding.slot.value_or(0);
    auto [title, risk, edits, quota] =
        proposals::remove_injection(m_cluster, m_result.outcomes, m_result.outcomes[slot].applied.manifest, resource);
    finding.cure = m_result.cures.size();
    m_result.cures.push_back(
        {std::move(title), std::move(risk), Invasiveness::Value, {{slot, std::move(edits), std::move(quota)}}});
    if (takers.pods > 0) finding.help = "apply the edit, and then delete the pods above so that they are made again";
  }

  static void explain_leftover(const Gift& gift, const Value& manifest, const Takers& takers, Finding& finding) {
    add_label(finding, {container_item(manifest)["type"].span(), "this gives no such default for " + gift.resource});
    if (finding.labels.empty()) add_label(finding, name_label(manifest));
    const bool has_max = quantity_of(gift.live("max")) == quantity_of(gift.live("default"));
    finding.details.push_back({has_max
                                   ? "The live object has a max that the manifest does not, and it became the default:"
                                   : "No max accounts for it now. A default that came from a max stays behind when "
                                     "kubectl edit or patch removes or changes only the max:",
                               {live_chain(gift)}});
    add_takers(takers, finding);
    finding.help = "apply the manifest, which replaces the whole list of limits, and then delete the pods that hold it";
  }

  const Cluster& m_cluster;
  CheckResult& m_result;
};

}  // namespace

void report_limit_range_defaults(const Cluster& cluster, std::span<std::vector<Difference>> differences,
                                 CheckResult& result) {
  RangeReport report(cluster, result);
  std::map<std::string, std::set<std::string>> written;
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& applied = result.outcomes[slot].applied;
    const auto name = name_of(applied.manifest);
    auto& names = written[name.namespace_name];
    if (qualified_kind(name.api_version, name.kind) != "LimitRange" || !applied.old) continue;
    names.insert(name.name);
    report.report_written(slot, differences[slot]);
  }
  for (const auto& [namespace_name, names] : written) {
    for (const auto& range : cluster.objects().list("LimitRange", namespace_name)) {
      if (!names.contains(name_of(range).name)) report.report_unwritten(range);
    }
  }
}

}  // namespace podfit
