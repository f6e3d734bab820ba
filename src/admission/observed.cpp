#include "admission/observed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/webhook/mesh.hpp"
#include "base/text.hpp"
#include "document/building.hpp"
#include "document/json.hpp"
#include "model/defaults.hpp"

namespace podfit {
namespace {

/// The rest of its name is random.
bool is_token_volume(const Value& name) { return name.text().starts_with("kube-api-access-"); }

/// What tells an item from the others in its list; empty if only its whole content does.
std::string_view identity(const Value& item) {
  for (const auto* key : {"mountPath", "containerPort", "name"}) {
    if (item[key]) return is_token_volume(item[key]) ? "kube-api-access" : item[key].text();
  }
  return {};
}

/// The model of a mesh's container has only what counts for admission and scheduling, so the rest is not compared.
bool is_modelled_sidecar(const Value& expected, const Value& observed) {
  return expected["image"] && expected.origin() != nullptr && observed && observed.origin() == nullptr &&
         admission::is_mesh_container(expected["name"].text());
}

class Reconciler {
 public:
  explicit Reconciler(const Blame& blame) : m_blame(blame) {}

  /// `here` is the place in the real pod, and `there` the same place in the expected one.
  Value merge(const Value& expected, const Value& observed, const Path& here, const Path& there) const {
    if (equivalent(expected, observed) || (is_token_volume(expected) && is_token_volume(observed))) return expected;
    if (is_modelled_sidecar(expected, observed)) {
      const Path step = {"resources"};
      return stamped(observed, *expected.origin())
          .with("resources", merge(expected["resources"], observed["resources"], here / step, there / step));
    }
    const auto& either = observed ? observed : expected;
    // The words of a command mean nothing one by one.
    const bool holds_objects = either.is_array() && either.at(0).is_object();
    if (!either.empty() && either.is_object()) return merge_members(expected, observed, here, there);
    if (holds_objects) return merge_items(expected, observed, here, there);
    return deviate(expected, observed, observed ? here : there);
  }

 private:
  Value deviate(const Value& expected, const Value& observed, const Path& path) const {
    auto origin = m_blame({path, expected, observed});
    const bool is_amount = std::ranges::count(path, Path::value_type("resources")) > 0;
    if (is_amount && !expected.text().empty() && expected.origin() == nullptr) {
      origin.from_field = "written";
      origin.from = expected;
    }
    return observed ? stamped(observed, origin).with_span(expected.span()) : Value();
  }

  Value merge_members(const Value& expected, const Value& observed, const Path& here, const Path& there) const {
    std::vector<Member> members;
    for (const auto& [key, value] : observed.members())
      members.push_back({key, merge(expected[key], value, here / Path{key}, there / Path{key})});
    for (const auto& [key, value] : expected.members()) {
      if (observed[key].is_missing()) merge(value, {}, here / Path{key}, there / Path{key});
    }
    std::erase_if(members, [](const Member& member) { return member.value.is_missing(); });
    return observed ? Value::object(std::move(members), expected.span()) : Value();
  }

  Value merge_items(const Value& expected, const Value& observed, const Path& here, const Path& there) const {
    const auto known = expected.items();
    std::vector<bool> is_taken(known.size());
    std::vector<Value> items;
    for (const auto& item : observed.items()) {
      const auto id = identity(item);
      std::size_t twin = 0;
      while (twin < known.size() &&
             (is_taken[twin] || (id.empty() ? !equivalent(known[twin], item) : identity(known[twin]) != id))) {
        ++twin;
      }
      const auto place = here / Path{items.size()};
      if (twin < known.size()) is_taken[twin] = true;
      items.push_back(twin < known.size() ? merge(known[twin], item, place, there / Path{twin})
                                          : deviate({}, item, place));
    }
    for (std::size_t index = 0; index < known.size(); ++index) {
      if (!is_taken[index]) deviate(known[index], {}, there / Path{index});
    }
    return observed ? Value::array(std::move(items), expected.span()) : Value();
  }

  const Blame& m_blame;
};

}  // namespace

Value stamped(const Value& value, const Origin& origin) {
  if (value.origin() != nullptr && !value.origin()->from_field.empty()) return value;
  return with_children(value, [&](const Value& child) { return stamped(child, origin); }).with_origin(origin);
}

bool is_set_by_limit_ranger(const Value& pod, std::string_view list, std::string_view container, std::string_view side,
                            std::string_view resource) {
  const auto ending = fmt::format(" {} for {}container {}", side.substr(0, side.size() - 1),
                                  list == "containers" ? "" : "init ", container);
  auto note = pod["metadata"]["annotations"]["kubernetes.io/limit-ranger"].text();
  note.remove_prefix(std::min(note.size(), note.find(':') + 1));
  return std::ranges::any_of(split(note, ';'), [&](std::string_view part) {
    if (!part.ends_with(ending)) return false;
    part.remove_suffix(ending.size());
    return std::ranges::any_of(split(part, ','), [&](std::string_view each) { return trim(each) == resource; });
  });
}

Value reconcile(const Value& expected, const Value& observed, const Blame& blame) {
  const auto part = [&](const Path& path) {
    return Reconciler(blame).merge(value_at(expected, path), value_at(observed, path), path, path);
  };
  auto pod = observed.with({"metadata", "labels"}, part({"metadata", "labels"}));
  pod = pod.with({"metadata", "annotations"}, part({"metadata", "annotations"}));
  return pod.with("spec", part({"spec"}));
}

std::string pod_field(const Value& pod, const Path& path) {
  std::string field;
  const auto* value = &pod;
  for (const auto& step : path) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      if (value != &pod) field += (field.empty() ? "" : ".") + *key;
      value = &(*value)[*key];
    } else {
      value = &value->at(std::get<std::size_t>(step));
      const auto id = identity(*value);
      if (!id.empty()) field += fmt::format("[{}]", id);
    }
  }
  return field;
}

std::string brief_value(const Value& masked_pod, const Path& path) {
  constexpr std::size_t k_longest = 100;
  const auto& value = value_at(masked_pod, path);
  if (value["image"]) {
    std::vector<std::string> requests;
    for (const auto& [resource, amount] : value["resources"]["requests"].members())
      requests.push_back(fmt::format("{} {}", resource, amount.text()));
    return requests.empty() ? "a container with no requests" : "a container that requests " + join(requests, ", ");
  }
  auto text =
      value.is_object() || value.is_array() ? to_json(value.is_object() ? value.without("name") : value) : value.str();
  if (text.size() <= k_longest) return text;
  auto end = k_longest;
  while ((static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return text.substr(0, end) + "…";
}

}  // namespace podfit
