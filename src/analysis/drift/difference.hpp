#pragma once

#include <optional>
#include <string>
#include <vector>

#include "document/edit.hpp"
#include "model/managed_fields.hpp"

namespace podfit {

/// One place where a live object is not what its manifest says.
struct Difference {
  enum class Change { Added, Changed, Removed, Reordered };
  enum class Class { Harmless, Ignored, NotEvaluated, ConsequentialDefault, LiveDrift };

  Change change = Change::Changed;
  std::string field = {};    ///< For people: `spec.ports[port=80].nodePort`.
  std::string pattern = {};  ///< With nothing of the items, and no quotes: `spec.ports[].nodePort`.
  Path manifest_path = {};
  Path live_path = {};  ///< An item that one side lacks has an index past the end of that side's list.
  Span span = {};       ///< Of the written value, or of the nearest written thing above it.

  /// These may be secret. Reports take the two paths into `masked` objects instead.
  Value written = {};
  Value wanted = {};  ///< As written, with its defaults.
  Value live = {};
  Value applied = {};           ///< As the last-applied annotation has it, with its defaults.
  bool means_the_same = false;  ///< The live value is the wanted one, though that is not what was written.
  bool is_in_replaced = false;  ///< It is inside a written list that an apply replaces as a whole.

  Class sorted_as = Class::Harmless;
  std::string reason = {};  ///< A few words: "a default", "changed by kubectl-edit at 2025-03-01T10:00:00Z".
  std::optional<FieldManager> manager = {};
  bool is_unapplied = false;  ///< The live value is that of an earlier manifest.
  bool apply_undoes = false;  ///< Applying the manifest would change the live value.
};

/// The versions of one object.
struct Compared {
  Compared(const Value& manifest, Value live_object);

  Value written;
  Value wanted;   ///< With its defaults.
  Value live;     ///< With its defaults.
  Value applied;  ///< The last-applied annotation, with its defaults; missing if there is none.
  ManagedFields fields;
};

/// Every difference, unsorted, in the manifest's order. Status and the server's own metadata are passed over.
std::vector<Difference> find_differences(const Compared& object);

/// Gives each difference its class, reason and manager. `autoscaler` names what scales the object, if anything does.
void sort_differences(const Compared& object, const std::string& autoscaler, std::vector<Difference>& differences);

}  // namespace podfit
