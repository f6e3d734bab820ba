#include "analysis/origins.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit {
namespace {

/// The first step of the chain.
const Origin* root_of(const Value& value) {
  const auto* origin = value.origin();
  while (origin != nullptr && origin->from.origin() != nullptr && !origin->from.origin()->from_field.empty())
    origin = origin->from.origin();
  return origin;
}

std::string shown(const Value& value) { return value.is_object() || value.is_array() ? to_json(value) : value.str(); }

/// A live LimitRange holds its defaults as if somebody had written them.
bool may_come_from_max(const Value& value, std::string_view resource, const Cluster& cluster) {
  const auto name = limit_range_behind(value);
  if (!name || value.span() || root_of(value)->from_field == "max") return false;
  const auto range = cluster.objects().find(name->kind, name->namespace_name, name->name);
  for (const auto& item : range["spec"]["limits"].items()) {
    if (item["type"].text() == "Container") return item["max"][resource] == value;
  }
  return false;
}

void collect_gains(const Value& value, const std::string& path, std::vector<Gain>& gains) {
  const auto before = gains.size();
  if (value.origin() == nullptr || value.origin()->kind == Origin::Kind::ApiDefault) {
    for (const auto& [key, member] : value.members())
      collect_gains(member, path.empty() ? key : fmt::format("{}.{}", path, key), gains);
    for (std::size_t i = 0; i < value.items().size(); ++i)
      collect_gains(value.at(i), fmt::format("{}[{}]", path, i), gains);
  }
  if (value.origin() != nullptr && gains.size() == before) gains.push_back({path, value});
}

}  // namespace

const Origin* injector_of(const Value& value) {
  const auto* origin = value.origin();
  while (origin != nullptr && origin->kind == Origin::Kind::ApiDefault) origin = origin->from.origin();
  return origin;
}

std::optional<ObjectName> limit_range_behind(const Value& value) {
  const auto* injector = injector_of(value);
  if (injector == nullptr || injector->kind != Origin::Kind::LimitRange) return std::nullopt;
  const auto name = split(split(injector->actor, ' ').back(), '/');
  return ObjectName{"v1", "LimitRange", std::string(name.front()), std::string(name.back())};
}

Detail::Row origin_chain(const Value& value, std::string_view field) {
  auto chain = field.empty() ? shown(value) : fmt::format("{} {}", field, shown(value));
  for (const auto* step = value.origin(); step != nullptr && !step->from_field.empty(); step = step->from.origin()) {
    chain.insert(0, fmt::format("{} {} → ", step->from_field, shown(step->from)));
  }
  const auto* source = injector_of(value) != nullptr ? injector_of(value) : value.origin();
  return {source != nullptr ? source->actor : "as written", chain};
}

Label origin_label(const Value& value) {
  constexpr std::pair<std::string_view, std::string_view> k_rules[] = {
      {"max", "a max with no default becomes the default"},
      {"min", "a min with no defaultRequest becomes the default request"},
      {"default", "a container that does not set this is given it"},
      {"defaultRequest", "a container with no request is given this one"},
      {"limits", "a limit with no request becomes the request"},
      {"containerPort", "with hostNetwork, this is a host port too"}};
  const auto* root = root_of(value);
  if (root == nullptr) return {value.span()};
  for (const auto& [field, rule] : k_rules) {
    if (root->from_field == field) return {value.span(), std::string(rule)};
  }
  return {value.span(), root->actor + " adds this to the pod"};
}

Detail describe_injection(const Value& container, std::string_view side, std::string_view resource,
                          const Cluster& cluster) {
  const auto& value = container["resources"][side][resource];
  const auto noun = side.substr(0, side.size() - 1);
  Detail detail{fmt::format("Container {} sets no {} {}, and is admitted with {}:", quote(container["name"].text()),
                            resource, noun, value.text()),
                {origin_chain(value, fmt::format("{}.{}", side, resource))}};
  if (container.origin() != nullptr) {
    detail.text = fmt::format("Container {} is added to the pod, with a {} {} of {}:", quote(container["name"].text()),
                              resource, noun, value.text());
  } else if (value.origin() != nullptr && value.origin()->from_field == "written") {
    detail.text = fmt::format(
        "Container {} is admitted with another {} {} than it sets:", quote(container["name"].text()), resource, noun);
  }
  if (may_come_from_max(value, resource, cluster)) {
    detail.rows.push_back(
        {"", fmt::format("its max is {} too, and a max with no default becomes the default", value.text())});
  }
  return detail;
}

std::string injection_help(const Value& request, std::string_view resource) {
  const auto* injector = injector_of(request);
  if (injector == nullptr || injector->kind != Origin::Kind::LimitRange || !is_extended_resource(resource)) return {};
  return fmt::format("remove {0} from {1}, and cap it with a ResourceQuota on requests.{0} instead", resource,
                     injector->actor);
}

std::vector<Gain> gains_of(const Value& pod) {
  std::vector<Gain> gains;
  collect_gains(pod.without("status"), "", gains);
  return gains;
}

}  // namespace podfit
