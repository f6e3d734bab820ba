#pragma once

#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

namespace podfit::alerts {

/// How far back a metric counts as one that exists.
inline constexpr int k_inventory_days = 7;

/// What one Prometheus has. With none to ask, it stands for the exporters' defaults.
class Inventory {
 public:
  using Names = std::set<std::string, std::less<>>;
  /// Whether a selector matches any recent series.
  using Probe = std::function<bool(const std::string& selector)>;

  Inventory() = default;
  Inventory(Names names, Probe probe) : m_names(std::move(names)), m_probe(std::move(probe)) {}

  bool is_known() const { return m_probe != nullptr; }
  const Names& names() const { return m_names; }

  /// False if nothing is known.
  bool shows(std::string_view metric) const { return m_names.contains(metric); }
  bool shows(std::string_view metric, std::string_view matchers) const;
  bool shows_label(std::string_view metric, std::string_view label) const;

  /// True if nothing is known. Some metrics have series only while something is wrong, and for those it is enough
  /// that their exporter is there.
  bool may_have(std::string_view metric) const;

  /// The first that is there; empty if none is. With nothing known, the first.
  std::string pick(std::initializer_list<std::string_view> metrics) const;
  /// The first of the labels that the metric has, or else `fallback`.
  std::string pick_label(std::string_view metric, std::initializer_list<std::string_view> labels,
                         std::string_view fallback) const;

 private:
  Names m_names;
  Probe m_probe;
};

/// What brings a metric into Prometheus, as a sentence; empty if its exporter is not known.
std::string how_to_export(std::string_view metric);

/// For a name that is often written and that nothing exports, the one that is meant. Otherwise empty.
std::string_view meant_by(std::string_view metric);

/// The names under which other releases export the same.
std::set<std::string_view> other_names_of(std::string_view metric);

}  // namespace podfit::alerts
