#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/targets/target.hpp"

namespace podfit::kustomize {

/// One thing that a user wrote and a build reads. Its spans are in a real file, even if it is written in a string.
struct Document {
  enum class Role : std::uint8_t { Resource, MergePatch, JsonPatch, Settings };

  Role role = Role::Resource;
  Value root = {};
  Value entry = {};  ///< Of a patch: the kustomization's entry for it.

  Value inline_in = {};                             ///< The string that it is written in, if any.
  std::shared_ptr<const SourceFile> own_text = {};  ///< That string, as a file.
  Span own_span = {};                               ///< Its place in `own_text`.
};

/// One run of a built-in generator or transformer.
struct Step {
  enum class Kind : std::uint8_t {
    Generate,
    Patch,
    Namespace,
    Prefix,
    Suffix,
    Labels,
    Annotations,
    Replicas,
    Image,
    Replacement
  };

  Kind kind;
  Value entry;
  std::vector<const Document*> patches = {};
  Value generated = {};  ///< With a Secret's values not yet encoded, and null for the content of a file.
};

/// One kustomization or component. Its parts are in the order that they take effect.
struct Layer {
  struct Resource {
    const Document* document = nullptr;
    const Layer* base = nullptr;
  };

  std::string folder;
  std::vector<Resource> resources = {};
  std::vector<Step> generators = {};
  std::vector<const Layer*> components = {};
  std::vector<Step> transformers = {};
  std::size_t first_patches = 0;  ///< How many of the transformers run up to the end of `patches`.
  bool has_own_schema = false;
};

/// All that a build reads, found without running it. Faults that kustomize will report are passed over.
struct Tree {
  struct Link {
    std::string path;
    std::string folder;
  };

  std::deque<Layer> layers;        ///< The target's own is the first.
  std::deque<Document> documents;  ///< The target's kustomization is the first, if it has one.
  std::vector<std::shared_ptr<const SourceFile>> files;
  std::vector<std::string> inputs;
  std::vector<Link> links;  ///< Folders that are named through a symbolic link.

  std::string path;     ///< Of the target's kustomization, which need not exist.
  Value written;        ///< Its fields, as the file has them.
  Value overrides;      ///< `TargetSource::kustomization`.
  std::string remote;   ///< The first thing that kustomize would fetch, in a sentence.
  Result<> legibility;  ///< An error if something that may name a remote source cannot be read.

  bool may_leave_folders = false;  ///< Whether it has a `load_root`, and names no file outside that.

  const Layer& root() const { return layers.front(); }
};

enum class Reading : std::uint8_t { Everything, OnlyInputs };

std::unique_ptr<const Tree> read_tree(const TargetSource& source, Reading reading);

}  // namespace podfit::kustomize
