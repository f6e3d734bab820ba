#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/helm/term.hpp"

namespace podfit::helm {

/// In an outline's texts, it stands for whatever an action prints.
inline constexpr char k_any = '\x01';

/// A member, an item or a document that a template may print.
struct Outline {
  bool is_item = false;
  std::string key = {};
  std::string shape = {};  ///< Of a scalar: its literal text, with `k_any` for every action. Empty if there is none.
  std::string guess = {};  ///< The same, with what the actions are expected to print.
  std::optional<Datum> datum = {};  ///< Set if it is this and nothing else.
  std::vector<Datum> inputs = {};   ///< The values in a scalar that is made of several parts.

  std::vector<Outline> children = {};
  std::vector<Datum> fills = {};  ///< Mappings or lists that are printed among the children, and are in them too.
  Span last_fill = {};            ///< Its action.
  std::vector<Span> holes = {};   ///< Actions that print children which cannot be told.

  Span written =
      {};           ///< Its line from the key or the dash on, in a template or a helper. Nowhere if an action gave it.
  Span place = {};  ///< The same, or the action in the template that gave it.
  const void* block = nullptr;
  bool is_doubtful = false;
  bool is_from_fill = false;
};

/// The documents of a sketch, read by indentation alone, since both branches of a condition together are seldom YAML.
std::vector<Outline> outlines_of(const Sketch& sketch);

}  // namespace podfit::helm
