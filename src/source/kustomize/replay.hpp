#pragma once

#include <string>
#include <vector>

#include "source/kustomize/tree.hpp"

namespace podfit::kustomize {

/// An object as podfit expects kustomize to build it. It is good for its spans alone: what is checked is always
/// kustomize's own output.
struct Traced {
  struct Name {
    std::string name;
    std::string namespace_name;
  };

  Value object;
  const Document* source = nullptr;  ///< Null for a generated one.
  std::vector<Name> earlier_names = {};
  std::string prefix = {};
  std::string suffix = {};
  /// What transformers also put into its selectors and templates.
  Value labels = {};
  Value annotations = {};

  std::vector<const Document*> patches = {};
  std::vector<Value> versions = {};  ///< As each generator and patch left it, with the values that later ones replace.
  Value after_patches = {};          ///< As the last layer's `patches` leave it, before its other transformers.
};

std::vector<Traced> replay(const Layer& layer);

}  // namespace podfit::kustomize
