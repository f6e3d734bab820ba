#include "workload/custom/described.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "document/settings_reader.hpp"
#include "model/kinds.hpp"
#include "workload/custom/own_pods.hpp"
#include "workload/custom/table.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

/// Reads `spec.pools[0]["a.b"].template`. Empty if it is no such path.
Path described_path(std::string_view text) {
  Path path;
  while (!text.empty()) {
    if (text.starts_with('[')) {
      const bool is_key = text.starts_with("[\"") || text.starts_with("['");
      const auto end = is_key ? text.find(std::string{text[1], ']'}, 2) : text.find(']');
      if (end == k_nowhere) return {};
      const auto index = parse_integer(text.substr(1, end - 1)).value_or(-1);
      if (!is_key && index < 0) return {};
      is_key ? path.emplace_back(std::string(text.substr(2, end - 2)))
             : path.emplace_back(static_cast<std::size_t>(index));
      text.remove_prefix(end + (is_key ? 2 : 1));
      continue;
    }
    if (text.starts_with('.')) {
      text.remove_prefix(1);
    } else if (!path.empty()) {
      return {};
    }
    const auto key = text.substr(0, text.find_first_of(".[] *"));
    if (key.empty()) return {};
    path.emplace_back(std::string(key));
    text.remove_prefix(key.size());
  }
  return path;
}

void check_described_pods(const Value& pods, SettingsReader& reader) {
  if (!pods["template"]) reader.refuse(pods, "expected template, the path of the pod template, such as spec.template");
  for (const auto* field : {"template", "replicas"}) {
    if (pods[field] && (!pods[field].is_string() || described_path(pods[field].text()).empty()))
      reader.refuse(pods[field], R"(expected a path, such as spec.pools[0].size or spec["a.b"].template)");
  }
  if (pods["optional"] && pods["optional"].type() != Value::Type::Boolean)
    reader.refuse(pods["optional"], "expected true or false");
}

void check_described_name(const Value& description, SettingsReader& reader) {
  const auto& written = description["kind"];
  const auto kind = reader.text(written);
  const auto dot = kind.find('.');
  if (dot == k_nowhere || kind.front() < 'A' || kind.front() > 'Z' || kind.back() == '.' ||
      kind.find_first_of("/ ") != k_nowhere) {
    reader.refuse(written ? written : description, "expected kind, as Kind.group, such as TFJob.kubeflow.org");
  } else if (find_builtin_kind(kind.substr(dot + 1), kind.substr(0, dot)) != nullptr ||
             std::ranges::count(custom_kinds(), kind, &Kind::name) > 0) {
    reader.refuse(written, fmt::format("podfit models {} itself; take this entry out", kind));
  }
}

/// Whether the resource is above this owner, by any chain of controllers that the snapshot shows.
bool is_under_resource(const Applied& applied, const PodShape& shape) {
  constexpr int k_longest_chain = 8;
  const auto& cluster = applied.cluster;
  auto kind = shape.owner_kind.str();
  auto name = shape.owner_name.str();
  for (int step = 0; step < k_longest_chain && !name.empty(); ++step) {
    if (kind == applied.object["kind"].text() && name == applied.name()) return true;
    Value owner;
    for (const auto& known : cluster.seen_kinds()) {
      if (!owner && known.substr(0, known.find('.')) == kind)
        owner = cluster.objects().find(known, shape.namespace_name.text(), name);
    }
    if (!owner && kind == "ReplicaSet") {
      kind = "Deployment";
      name = name.substr(0, name.rfind('-'));
      continue;
    }
    const auto& above = controller_of(owner) ? controller_of(owner) : owner["metadata"]["ownerReferences"].at(0);
    kind = above["kind"].str();
    name = above["name"].str();
  }
  return false;
}

/// A path may name a template, or a bare pod spec. Missing if it names neither.
Value described_template(const Value& object, const Value& pods) {
  const auto& found = value_at(object, described_path(pods["template"].text()));
  if (found["containers"].is_array()) return Value::object({{"spec", found}}, found.span());
  return found["spec"]["containers"].is_array() ? found : Value();
}

std::int64_t described_count(const Value& object, const Value& pods) {
  return pods["replicas"] ? count_or(value_at(object, described_path(pods["replicas"].text())), 1) : 1;
}

/// How much a live pod looks like one of this template: by its labels, its images, and the role's name.
int likeness(const PodShape& shape, const Value& pod_template, std::string_view role) {
  int points = 0;
  for (const auto& [key, value] : pod_template["metadata"]["labels"].members()) {
    const auto* held = shape.labels.find(Symbol(key));
    points += held != nullptr && held->text() == value.text() ? 1 : -4;
  }
  const auto names_role = [&](const Labels::Entry& label) { return lowercase(label.second.text()) == lowercase(role); };
  if (std::ranges::any_of(shape.labels.entries(), names_role)) points += 4;
  const auto runs = [&](const Value& container) {
    const auto image = container["image"].text();
    return std::ranges::any_of(shape.spec->images, [&](Symbol each) { return each.text().starts_with(image); });
  };
  return points + (std::ranges::all_of(pod_template["spec"]["containers"].items(), runs) ? 2 : 0);
}

/// Gives each live pod, deleted or not, to the role that it looks most like; of equals, to one that still lacks pods.
void share_live_pods(const Applied& applied, std::span<const Value> entries, std::vector<OwnPods>& groups) {
  const auto& cluster = applied.cluster;
  const auto& before = applied.old ? applied.old : applied.object;
  for (const auto id : cluster.shapes_in(applied.namespace_name())) {
    if (groups.empty() || !is_under_resource(applied, cluster.shape(id))) continue;
    for (const auto pod : cluster.pods_of(id)) {
      std::ranges::max_element(groups, {}, [&](const OwnPods& group) {
        const auto& entry = entries[static_cast<std::size_t>(&group - groups.data())];
        return std::pair(likeness(cluster.shape(id), described_template(before, entry), group.role.name),
                         std::ssize(group.role.pods) < described_count(before, entry));
      })->role.pods.push_back(pod);
    }
  }
}

Role described_role(const Applied& applied, const Value& entry, Objections& objections) {
  const auto at = described_path(entry["template"].text());
  const auto replicas = described_path(entry["replicas"].text());
  const bool is_bare = value_at(applied.object, at)["containers"].is_array();
  Role role{.name = entry["name"].str(),
            .site = is_bare ? PodSite{at, {}, replicas} : PodSite::of_template(at, replicas),
            .sample = {pod_from_template(applied.object, described_template(applied.object, entry))},
            .desired = described_count(applied.object, entry)};
  if (replicas.empty()) return role;
  if (const auto& count = value_at(applied.object, replicas); !count) {
    role.trail.note(
        {fmt::format("{} of {} {}", entry["replicas"].text(), applied.object["kind"].text(), applied.name()),
         "it is not set, so one pod is assumed", entry["replicas"].span()});
  } else if (count.integer_or(-1) < 0) {
    objections.unknowns.push_back(fmt::format("its {} is no count of pods", entry["replicas"].text()));
  }
  return role;
}

}  // namespace

Result<> check_descriptions(const Value& kinds) {
  SettingsReader reader;
  std::set<std::string_view> seen;
  for (const auto& each : reader.list(kinds)) {
    reader.fields(each, {"kind", "template", "replicas", "pods"});
    check_described_name(each, reader);
    if (!seen.insert(each["kind"].text()).second) reader.refuse(each["kind"], "this kind is described twice");
    if (!each["pods"]) {
      check_described_pods(each, reader);
    } else if (each["template"] || each["replicas"]) {
      reader.refuse(each["pods"], "give either pods, or template and replicas");
    }
    std::set<std::string_view> names;
    for (const auto& pods : reader.list(each["pods"])) {
      reader.fields(pods, {"name", "template", "replicas", "optional"});
      const auto name = reader.text(pods["name"]);
      if (name.empty() || !names.insert(name).second)
        reader.refuse(pods ? pods : each["pods"], "each entry of pods needs a name of its own");
      check_described_pods(pods, reader);
    }
  }
  return reader.result(true).map([](bool) {});
}

const Value& description_of(const Cluster& cluster, std::string_view kind) {
  const auto& kinds = cluster.described_kinds();
  std::size_t index = 0;
  while (index < kinds.items().size() && kinds.at(index)["kind"].text() != kind) ++index;
  return kinds.at(index);
}

std::unique_ptr<Controller> described_kind(const Applied& applied) {
  const auto& description = description_of(applied.cluster, kind_of(applied.object));
  OwnPodsPlan plan{.strategy = "taken to replace all its pods at once"};
  std::vector<Value> entries;
  const auto all = description["pods"] ? description["pods"].items() : std::span(&description, 1);
  for (const auto& entry : all) {
    if (described_template(applied.object, entry)) {
      entries.push_back(entry);
      plan.groups.push_back({described_role(applied, entry, plan.objections)});
    } else if (!entry["optional"].is_true() || value_at(applied.object, described_path(entry["template"].text()))) {
      plan.objections.unknowns.push_back(fmt::format("it has no pod template at {}, where {} says that there is one",
                                                     entry["template"].text(), to_string(entry["template"].span())));
    }
  }
  if (!all.empty() && entries.empty() && plan.objections.unknowns.empty())
    plan.objections.unknowns.push_back("it has none of the pod templates that " + to_string(description.span()) +
                                       " lists");
  share_live_pods(applied, entries, plan.groups);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    auto& group = plan.groups[i];
    const auto seen = std::ssize(group.role.pods);
    group.role.pods = existing(applied.cluster, std::move(group.role.pods));
    const auto before = described_template(applied.old, entries[i]);
    if (!before) continue;
    group.replaces_live_pods = !is_same_template(before, described_template(applied.object, entries[i]));
    // Its pods may have finished, or be out of sight, so only those that were deleted or that the change adds are made.
    const auto left = Replicas{{}, 0, group.role.pods}.active(applied.cluster);
    const auto deleted = seen - std::ssize(group.role.pods);
    const auto active = std::max(left, std::min(left + deleted, described_count(applied.old, entries[i])));
    const auto added = group.role.desired - described_count(applied.old, entries[i]);
    if (!group.replaces_live_pods) group.kept = added < 0 ? std::min(active, group.role.desired) : active + added;
  }
  return controller_of_own_pods(applied, std::move(plan));
}

}  // namespace podfit::workload
