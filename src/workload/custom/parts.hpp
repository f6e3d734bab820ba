#pragma once

#include "workload/controller.hpp"

/// Custom resources whose operators make pods.
namespace podfit::workload {

/// One thing that an operator makes of its resource: a built-in workload, or else pods of its own.
struct Part {
  Role role;  ///< Its sample, count and pods are left out, and come from the controller. Parts may share a name.
  /// The built-in workload as the operator writes it, with its name. It is given its namespace and its owner.
  Value object = {};
  std::shared_ptr<const Controller> controller = {};
  /// The live workload is rewritten although the resource asks for the same as before, as when its runtime changes.
  bool is_stale = false;
  /// If its controller has roles of its own: the name, site and trail of each, in the place of `role`.
  std::vector<Role> inner_roles = {};
  /// The label that tells its pods, where they are not all of one owner.
  std::string_view owner_label = {};
  std::int64_t unsimulated = 0;  ///< The pods of further parts like it, which are too many to simulate.
};

struct Expansion {
  std::vector<Part> parts = {};
  Objections objections = {};  ///< With a refusal among them, no part is made.
  std::string strategy = {};   ///< By default, that of the first part which has one.
  bool is_gang = false;        ///< No pod of it is of use until all have a node.
};

/// Runs what `expand` makes of the resource. What an operator really writes has more in it than a model of it does,
/// so a live workload keeps its own template wherever `expand` gives the old resource and the new one the same.
std::unique_ptr<Controller> controller_of_parts(const Applied& applied, Expansion (*expand)(const Applied&));

}  // namespace podfit::workload
