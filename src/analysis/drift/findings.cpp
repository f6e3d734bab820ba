#include "analysis/drift/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "document/building.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

using Class = Difference::Class;

constexpr std::string_view k_class_names[] = {"harmless", "ignored", "not-evaluated", "consequential-default",
                                              "live-drift"};
constexpr std::string_view k_change_names[] = {"added", "changed", "removed", "reordered"};

/// The two sides of an object, with every value that may be secret masked.
struct Shown {
  Value manifest;
  Value wanted;
  Value live;

  explicit Shown(const Compared& object)
      : manifest(masked(object.written)), wanted(masked(object.wanted)), live(masked(object.live)) {}

  Value manifest_value(const Difference& each) const {
    return each.written ? value_at(manifest, each.manifest_path) : Value();
  }
  Value live_value(const Difference& each) const { return each.live ? value_at(live, each.live_path) : Value(); }

  /// `manifest 2, live 5`; empty where the values would say nothing.
  std::string values(const Difference& each) const {
    const auto mine = each.wanted && !each.written ? value_at(wanted, each.manifest_path) : manifest_value(each);
    const auto theirs = live_value(each);
    if (each.change == Difference::Change::Reordered || (each.written && mine == theirs)) return {};
    std::vector<std::string> parts;
    if (mine && (each.written || !each.means_the_same))
      parts.push_back((each.written ? "manifest " : "default ") + brief(mine, theirs));
    if (theirs) parts.push_back("live " + brief(theirs, mine));
    return join(parts, ", ");
  }

  /// Quotes only tell a string from the number or boolean that `other` is.
  static std::string brief(const Value& value, const Value& other) {
    constexpr std::size_t k_widest = 100;
    const bool is_plain = !value.text().empty() && (value == other || value.text() != other.text());
    auto text = is_plain ? value.str() : to_json(value);
    return is_plain ? text : truncated(text, k_widest);
  }
};

std::vector<std::string> fields_of(std::span<const Difference* const> group) {
  std::vector<std::string> fields;
  for (const auto* each : group) fields.push_back(each->field);
  return fields;
}

/// Who made the drift, as the end of a sentence.
std::string authors(std::span<const Difference* const> group) {
  std::vector<std::string> names;
  for (const auto* each : group) {
    if (each->manager && !each->is_unapplied && std::ranges::count(names, each->manager->str()) == 0)
      names.push_back(each->manager->str());
  }
  if (!names.empty()) return ", written by " + abridged(names);
  return std::ranges::all_of(group, &Difference::is_unapplied) ? ", which is not applied yet" : "";
}

/// Of a `Difference::field`, in which a dot inside brackets is no separator.
std::string last_step(const std::string& field) {
  const auto bracket = field.ends_with(']') ? field.rfind('[') : field.size();
  return field.substr(field.rfind('.', bracket) + 1);
}

std::string label_text(const Shown& shown, const Difference& each) {
  if (each.change == Difference::Change::Reordered) return "the cluster has these in another order";
  if (!each.live) return "the cluster does not have this";
  if (!each.written) return "the cluster also has " + last_step(each.field);
  const auto live = shown.live_value(each);
  const auto mine = shown.manifest_value(each);
  return live == mine ? "the cluster has another value" : "the cluster has " + Shown::brief(live, mine);
}

void advise(const Compared& object, std::span<const Difference* const> drift, Finding& finding) {
  const auto is_edit = [](const Difference* each) { return !each->is_unapplied; };
  const auto is_unsigned_removal = [&](const Difference* each) {
    return is_edit(each) && !each->live && !each->manager;
  };
  if (object.fields.empty() && std::ranges::any_of(drift, is_edit)) {
    finding.details.push_back(
        {"The snapshot has no managedFields, so it does not say who did this: give kubectl get "
         "--show-managed-fields, or use podfit snapshot."});
  } else if (std::ranges::any_of(drift, is_unsigned_removal)) {
    finding.details.push_back({"A removal leaves no owner in managedFields. Only the audit log says who made it."});
  }
  if (std::ranges::none_of(drift, is_edit)) {
    finding.help = "apply the manifest";
  } else if (drift.back()->apply_undoes) {
    finding.help = "apply the manifest to undo this, or copy the live value into it";
  } else if (drift.front()->apply_undoes) {
    finding.help =
        "copy what should stay into the manifest, and apply it; an apply leaves the additions, so take the others off "
        "the live object";
  } else {
    finding.help =
        "an apply leaves what the manifest does not write, and GitOps does not see it: write it in the "
        "manifest, or take it off the live object";
  }
}

Value encoded(const Compared& object, const Shown& shown, const Difference& each) {
  const auto name = name_of(object.live);
  const auto manager = each.manager.value_or(FieldManager());
  return Value::object({{"object", Value::object({{"apiVersion", text_or_null(name.api_version)},
                                                  {"kind", text_or_null(name.kind)},
                                                  {"namespace", text_or_null(name.namespace_name)},
                                                  {"name", text_or_null(name.name)}})},
                        {"path", text_or_null(each.field)},
                        {"class", Value::string(k_class_names[static_cast<int>(each.sorted_as)])},
                        {"change", Value::string(k_change_names[static_cast<int>(each.change)])},
                        {"manifest", or_null(shown.manifest_value(each))},
                        {"live", or_null(shown.live_value(each))},
                        {"manager", text_or_null(manager.name)},
                        {"operation", text_or_null(manager.operation)},
                        {"subresource", text_or_null(manager.subresource)},
                        {"time", text_or_null(manager.time)},
                        {"notAppliedYet", Value::boolean(each.is_unapplied)},
                        {"reason", text_or_null(each.reason)}});
}

}  // namespace

Finding& add_finding(CheckResult& result, std::size_t slot, std::string rule, Severity severity,
                     std::string_view text) {
  auto name = name_of(result.outcomes[slot].applied.manifest);
  auto message = fmt::format("{}: {}", name.str(), text);
  return result.findings.emplace_back(Finding{.rule = std::move(rule),
                                              .severity = severity,
                                              .message = std::move(message),
                                              .object = std::move(name),
                                              .slot = slot});
}

std::vector<Value> report_differences(std::size_t slot, const Compared& object, std::span<const Difference> differences,
                                      bool notes_harmless, CheckResult& result) {
  std::vector<Value> listed;
  const Shown shown(object);
  std::map<Class, std::vector<const Difference*>> groups;
  for (const auto& each : differences) {
    groups[each.sorted_as].push_back(&each);
    if (each.sorted_as != Class::Harmless || notes_harmless) listed.push_back(encoded(object, shown, each));
  }
  const auto add_table = [&](Class sorted_as, std::string rule, Severity severity, std::string_view text) -> auto& {
    auto& finding = add_finding(result, slot, std::move(rule), severity, text);
    auto& rows = finding.details.emplace_back().rows;
    for (const auto* each : groups[sorted_as]) {
      const auto values = shown.values(*each);
      rows.push_back({each->field, values.empty() ? each->reason : values + ": " + each->reason});
      if (severity != Severity::Note) add_label(finding, {each->span, label_text(shown, *each)});
    }
    if (finding.labels.empty()) add_label(finding, name_label(object.written));
    if (severity != Severity::Note) finding.key = join(fields_of(groups[sorted_as]), " ");
    return finding;
  };

  if (auto& drift = groups[Class::LiveDrift]; !drift.empty()) {
    std::ranges::stable_partition(drift, &Difference::apply_undoes);
    const auto what =
        drift.size() == 1 ? drift.front()->field + " differs" : counted(std::ssize(drift), "field") + " differ";
    advise(object, drift,
           add_table(Class::LiveDrift, "live-drift", drift.front()->apply_undoes ? Severity::Error : Severity::Warning,
                     what + " from the manifest" + authors(drift)));
  }
  // A LimitRange's have findings of their own.
  if (const auto& gained = groups[Class::ConsequentialDefault];
      !gained.empty() && object.live["kind"].text() != "LimitRange") {
    auto& finding =
        add_table(Class::ConsequentialDefault, "consequential-default", Severity::Warning,
                  fmt::format("its pods get {}, which the manifest never wrote", abridged(fields_of(gained))));
    finding.details.push_back({"GitOps shows Synced, since it compares only the fields that the manifest writes."});
    finding.help = "write the value that you want in the manifest, or change the webhook or LimitRange that adds it";
  }
  if (const auto& unsure = groups[Class::NotEvaluated]; !unsure.empty())
    add_table(Class::NotEvaluated, "not-evaluated", Severity::Note, "not compared in full: " + unsure.front()->reason);
  const auto& harmless = groups[Class::Harmless];
  if (!harmless.empty() && notes_harmless)
    add_table(Class::Harmless, "harmless-difference", Severity::Note,
              counted(std::ssize(harmless), "harmless difference"));
  return listed;
}

}  // namespace podfit
