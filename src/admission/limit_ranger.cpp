#include <fmt/core.h>

#include <algorithm>

#include "admission/plugin.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::admission {
namespace {

/// Also notes what it set, in the words of the `kubernetes.io/limit-ranger` annotation.
Value with_item_defaults(Value container, std::string_view role, const Value& item, const std::string& actor,
                         std::vector<std::string>& notes) {
  struct Side {
    const char* source;
    const char* target;
    const char* noun;
  };
  for (const auto& [source, target, noun] :
       {Side{"defaultRequest", "requests", "request"}, {"default", "limits", "limit"}}) {
    std::vector<std::string> set;
    for (const auto& [resource, quantity] : item[source].members()) {
      if (container["resources"][target][resource]) continue;
      container = container.with({"resources", target, resource},
                                 quantity.with_origin({Origin::Kind::LimitRange, actor, source, quantity}));
      set.push_back(resource);
    }
    std::ranges::sort(set);
    if (!set.empty())
      notes.push_back(fmt::format("{} {} for {} {}", join(set, ", "), noun, role, container["name"].text()));
  }
  return container;
}

/// What one LimitRange item bounds: a container, a whole pod, or a claim.
struct Subject {
  Value holder;
  ResourceList requests;
  ResourceList limits;
};

class RangeCheck {
 public:
  explicit RangeCheck(const Value& range) : m_range(name_of(range)) {}

  void check(const Value& item, const Subject& subject) {
    m_type = item["type"].text();
    m_subject = &subject;
    for (const auto& bound : item["min"].members()) check_min(bound);
    for (const auto& bound : item["max"].members()) check_max(bound);
    if (m_type == "PersistentVolumeClaim") return;
    for (const auto& bound : item["maxLimitRequestRatio"].members()) check_ratio(bound);
  }

  void report(Request& request) {
    if (m_complaints.empty()) return;
    const auto all = join(m_complaints, ", ");
    auto& refusal = request.forbid("LimitRanger", m_complaints.size() == 1 ? all : '[' + all + ']');
    refusal.culprits = std::move(m_found.culprits);
    refusal.bounds = std::move(m_found.bounds);
    refusal.facts = std::move(m_found.facts);
  }

 private:
  const Quantity* side(std::string_view noun, const Member& bound) const {
    const auto& list = noun == "request" ? m_subject->requests : m_subject->limits;
    return find_in(list, bound.key);
  }

  void check_min(const Member& bound) {
    const auto least = quantity_of(bound.value);
    const auto start = fmt::format("minimum {} usage per {} is {}", bound.key, m_type, least.str());
    if (side("request", bound) == nullptr)
      return complain("min", bound, "request", start + ".  No request is specified");
    for (const auto* noun : {"request", "limit"}) {
      if (const auto* has = side(noun, bound); has != nullptr && *has < least) {
        return complain("min", bound, noun, fmt::format("{}, but {} is {}", start, noun, has->str()));
      }
    }
  }

  void check_max(const Member& bound) {
    const auto most = quantity_of(bound.value);
    const auto start = fmt::format("maximum {} usage per {} is {}", bound.key, m_type, most.str());
    const auto* needed = m_type == "PersistentVolumeClaim" ? "request" : "limit";
    if (side(needed, bound) == nullptr)
      return complain("max", bound, needed, fmt::format("{}.  No {} is specified", start, needed));
    for (const auto* noun : {needed, "request"}) {
      if (const auto* has = side(noun, bound); has != nullptr && *has > most) {
        return complain("max", bound, noun, fmt::format("{}, but {} is {}", start, noun, has->str()));
      }
    }
  }

  void check_ratio(const Member& bound) {
    constexpr auto k_field = "maxLimitRequestRatio";
    const auto most = quantity_of(bound.value);
    const auto start = fmt::format("{} max limit to request ratio per {} is {}, but ", bound.key, m_type, most.str());
    for (const auto* noun : {"request", "limit"}) {
      if (const auto* has = side(noun, bound); has == nullptr || has->is_zero()) {
        return complain(k_field, bound, noun, fmt::format("{0}no {1} is specified or {1} is 0", start, noun));
      }
    }
    // The plugin itself divides in floating point, and its rounding decides the borderline cases.
    const auto ratio =
        static_cast<double>(side("limit", bound)->milli()) / static_cast<double>(side("request", bound)->milli());
    if (ratio * 1000 > static_cast<double>(most.milli())) {
      complain(k_field, bound, "limit", fmt::format("{}provided ratio is {:f}", start, ratio));
    }
  }

  void complain(const char* field, const Member& bound, const std::string& noun, std::string text) {
    const auto& holder = m_subject->holder;
    const auto& written = holder["resources"][noun + 's'][bound.key];
    const auto* has = side(noun, bound);
    const auto container = m_type == "Container" ? holder["name"].str() : "";
    m_found.culprits.push_back({written ? written : (holder["name"] ? holder["name"] : holder), text});
    m_found.culprits.push_back({bound.value, fmt::format("the {} per {}", field, m_type)});
    m_found.bounds.push_back({m_range, field, bound.key, container, bound.value, has != nullptr ? *has : Quantity()});
    const auto shown = [&](std::string_view name) {
      return side(name, bound) != nullptr ? side(name, bound)->str() : "none";
    };
    m_found.facts.push_back({container.empty() ? lowercase(m_type) : "container " + quote(container),
                             fmt::format("{}: request {}, limit {}; {} has {} {}", bound.key, shown("request"),
                                         shown("limit"), m_range.str(), field, bound.value.text())});
    if (std::ranges::count(m_complaints, text) == 0) m_complaints.push_back(std::move(text));
  }

  ObjectName m_range;
  std::string_view m_type;
  const Subject* m_subject = nullptr;
  std::vector<std::string> m_complaints;
  Refusal m_found{{}, {}};
};

std::vector<Subject> subjects(const Value& object, std::string_view type) {
  const auto& spec = object["spec"];
  const auto own = [](const Value& holder) {
    return Subject{holder, resource_list(holder["resources"]["requests"]),
                   resource_list(holder["resources"]["limits"])};
  };
  std::vector<Subject> found;
  if (object["kind"].text() != "Pod") {
    if (type == "PersistentVolumeClaim") found.push_back(own(spec));
  } else if (type == "Pod") {
    const auto without_overhead = spec.without("overhead");
    found.push_back({spec, pod_requests(without_overhead), pod_limits(without_overhead)});
  } else if (type == "Container") {
    for (const auto* list : {"containers", "initContainers"}) {
      for (const auto& container : spec[list].items()) found.push_back(own(container));
    }
  }
  return found;
}

}  // namespace

void add_limit_range_defaults(Request& request) {
  for (const auto& range : request.cluster.objects().list("LimitRange", request.namespace_name)) {
    const auto actor = name_of(range).str();
    std::vector<std::string> notes;
    for (const auto& item : range["spec"]["limits"].items()) {
      if (item["type"].text() != "Container") continue;
      for (const auto& [list, role] : {std::pair{"containers", "container"}, {"initContainers", "init container"}}) {
        std::vector<Value> containers;
        for (const auto& each : request.spec()[list].items())
          containers.push_back(with_item_defaults(each, role, item, actor, notes));
        if (!containers.empty()) request.set_spec(list, request.spec()[list].with_items(std::move(containers)));
      }
    }
    if (notes.empty()) continue;
    const auto note = added_by(actor, Value::string("LimitRanger plugin set: " + join(notes, "; ")));
    request.object = request.object.with({"metadata", "annotations", "kubernetes.io/limit-ranger"}, note);
  }
}

void check_limit_ranges(Request& request) {
  for (const auto& range : request.cluster.objects().list("LimitRange", request.namespace_name)) {
    RangeCheck check(range);
    for (const auto& item : range["spec"]["limits"].items()) {
      for (const auto& subject : subjects(request.object, item["type"].text())) check.check(item, subject);
    }
    check.report(request);
  }
}

}  // namespace podfit::admission
