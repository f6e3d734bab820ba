#include "workload/custom/parts.hpp"

#include <algorithm>

#include "model/defaults.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

Value live_workload(const Cluster& cluster, const Value& object) {
  const auto& metadata = object["metadata"];
  return cluster.objects().find(kind_of(object), metadata["namespace"].text(), metadata["name"].text());
}

/// A selector cannot change, and the operator's own may differ from the model's.
Value with_selector_of(const Value& live, Value object) {
  const auto& selector = live["spec"]["selector"];
  for (const auto& [key, value] : selector["matchLabels"].members())
    object = object.with({"spec", "template", "metadata", "labels", key}, value);
  return selector ? object.with({"spec", "selector"}, selector) : object;
}

bool asks_as_before(const Part& part, const Expansion& before) {
  return !part.is_stale && std::ranges::any_of(before.parts, [&](const Part& old) {
    return old.object["metadata"]["name"] == part.object["metadata"]["name"] &&
           equivalent(template_of(with_defaults(old.object)), template_of(with_defaults(part.object)));
  });
}

Role as_written(Role made, const Role& written) {
  auto trail = written.trail;
  trail.add(made.trail);
  made.name = written.name;
  made.site = written.site;
  made.trail = std::move(trail);
  return made;
}

class Parts final : public CopyableController<Parts> {
 public:
  Parts(const Applied& applied, Expansion expansion, const Expansion& before)
      : m_objections(std::move(expansion.objections)),
        m_strategy(std::move(expansion.strategy)),
        m_is_gang(expansion.is_gang) {
    for (auto& part : expansion.parts) {
      const Symbol job(part.object["kind"].text() == "Job" ? part.object["metadata"]["name"].text() : "");
      if (part.controller) {
        m_parts.push_back({.role = std::move(part.role),
                           .controller = OwnedController(part.controller->clone()),
                           .inner_roles = std::move(part.inner_roles),
                           .owner_label = part.owner_label,
                           .job = job});
        continue;
      }
      auto object = part.object.with({"metadata", "namespace"}, applied.object["metadata"]["namespace"]);
      if (!controller_of(object))
        object = object.with({"metadata", "ownerReferences"}, owner_references(applied.object));
      const auto live = live_workload(applied.cluster, object);
      const bool keeps_template = live && asks_as_before(part, before);
      if (keeps_template) {
        auto kept = live;
        for (const auto& [key, value] : object["spec"].members()) {
          if (key != "template" && key != "selector") kept = kept.with({"spec", key}, value);
        }
        object = kept;
      } else if (live) {
        object = with_selector_of(live, object);
      }
      const auto stored = with_defaults(object.with("status", live["status"]));
      const bool is_settled = keeps_template && equivalent(stored["spec"], live["spec"]);
      m_parts.push_back({std::move(part.role), OwnedController(make_controller({applied.cluster, stored, live})),
                         is_settled ? Value() : object, live});
      m_parts.back().job = job;
      m_parts.back().unsimulated = part.unsimulated;
    }
  }

  bool sync(PodControl& control) override {
    if (!m_objections.refusals.empty()) return false;
    bool acted = false;
    for (auto& part : m_parts) {
      if (part.unsent) {
        // Webhooks may change it on its way.
        const auto stored = control.replace_object(part.unsent);
        if (!stored) continue;
        part.controller = OwnedController(make_controller({control.cluster(), stored, part.live}));
        part.unsent = {};
      }
      acted = part.controller->sync(control) || acted;
    }
    return acted;
  }

  bool is_done(const Cluster& cluster) const override {
    return std::ranges::all_of(m_parts, [&](const Running& part) { return part.controller->is_done(cluster); });
  }

  std::int64_t desired() const override {
    std::int64_t total = 0;
    for (const auto& part : m_parts) total += part.controller->desired() + part.unsimulated;
    return total;
  }

  PodRequest sample() const override { return m_parts.empty() ? PodRequest() : m_parts.front().controller->sample(); }

  std::vector<PodId> pods(const Cluster& cluster) const override {
    std::vector<PodId> all;
    for (const auto& part : m_parts) std::ranges::copy(part.controller->pods(cluster), std::back_inserter(all));
    return all;
  }

  bool is_updated(const Cluster& cluster, PodId pod) const override {
    const auto& shape = cluster.shape_of(pod);
    const auto is_of = [&](const Running& part) {
      if (!part.job.empty()) return shape.owner_name == part.job && shape.owner_kind == "Job";
      const auto sample = part.controller->sample();
      if (!part.owner_label.empty())
        return label_of(cluster, pod, Symbol(part.owner_label)) ==
               sample.pod["metadata"]["labels"][part.owner_label].text();
      const auto& owner = controller_of(sample.pod);
      return shape.owner_kind == owner["kind"].text() && shape.owner_name == owner["name"].text();
    };
    return std::ranges::any_of(
        m_parts, [&](const Running& part) { return is_of(part) && part.controller->is_updated(cluster, pod); });
  }

  std::string strategy() const override {
    auto text = m_strategy;
    for (const auto& part : m_parts) {
      if (text.empty()) text = part.controller->strategy();
    }
    return text;
  }

  std::vector<Role> roles(const Cluster& cluster) const override {
    std::vector<Role> all;
    for (const auto& part : m_parts) {
      if (!part.inner_roles.empty()) {
        std::ranges::transform(part.controller->roles(cluster), part.inner_roles, std::back_inserter(all), as_written);
        continue;
      }
      auto role = std::ranges::find(all, part.role.name, &Role::name);
      if (role == all.end()) {
        role = all.insert(role, part.role);
        role->sample = part.controller->sample();
      }
      role->desired += part.controller->desired() + part.unsimulated;
      std::ranges::copy(part.controller->pods(cluster), std::back_inserter(role->pods));
    }
    return all;
  }

  std::vector<Gang> gangs(const Cluster& cluster) const override {
    if (m_is_gang) return {{{}, desired(), pods(cluster)}};
    std::vector<Gang> all;
    for (const auto& part : m_parts) std::ranges::move(part.controller->gangs(cluster), std::back_inserter(all));
    return all;
  }

  Objections objections() const override { return m_objections; }

 private:
  struct Running {
    Role role;
    OwnedController controller;
    Value unsent = {};  ///< Its workload, until the API server has taken it.
    Value live = {};
    std::vector<Role> inner_roles = {};
    std::string_view owner_label = {};
    Symbol job = {};  ///< Its name, if it is a Job. A set has too many of those to make a sample of each for each pod.
    std::int64_t unsimulated = 0;
  };

  std::vector<Running> m_parts;
  Objections m_objections;
  std::string m_strategy;
  bool m_is_gang;
};

}  // namespace

std::unique_ptr<Controller> controller_of_parts(const Applied& applied, Expansion (*expand)(const Applied&)) {
  const auto before = applied.old ? expand({applied.cluster, applied.old, applied.old}) : Expansion();
  return std::make_unique<Parts>(applied, expand(applied), before);
}

}  // namespace podfit::workload
