#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/delivery.hpp"

namespace podfit {

struct HelmOptions {
  /// A file, or values that are written in an Application or a HelmRelease, with their spans.
  struct Values {
    std::string path = {};
    Value written = {};
  };
  struct Parameter {
    std::string flag;  ///< `--set`, `--set-string` or `--set-file`.
    std::string assignment;
    Span span = {};
  };

  std::string release = {};         ///< Empty for the chart's name.
  std::vector<Values> values = {};  ///< The last wins.
  std::vector<Parameter> parameters = {};
  std::string kube_version = {};  ///< Empty for the one that podfit models.
  std::vector<std::string> api_versions = {};
  bool skips_crds = false;
};

/// One place that objects come from. Paths are as the user would type them from the working directory.
struct TargetSource {
  enum class Kind : std::uint8_t { Plain, Kustomize, Helm };

  Kind kind = Kind::Plain;
  std::vector<std::string> paths = {};  ///< Files, folders or `-` for `Plain`, and otherwise one folder.
  HelmOptions helm = {};
  /// Fields of a kustomization, with their spans, that Argo CD or Flux put into the folder's own before they build it.
  /// Scalars replace, `images` and `replicas` replace by name, maps merge, and other lists are appended. A folder that
  /// has no kustomization gets one of these alone, so that `resources` must then be among them.
  Value kustomization = {};
  Value substitutions = {};            ///< Flux's `postBuild.substitute`.
  std::string unread_variables = {};   ///< Where more of those come from that this checkout lacks; empty if nowhere.
  Value common_metadata = {};          ///< Flux's `commonMetadata`, which reaches no template.
  std::string release_namespace = {};  ///< Empty for the target's.
  /// More files for `Plain`, which a walk came upon: those that are not Kubernetes objects are skipped.
  std::vector<std::string> found = {};
  /// Flux lets a kustomization name any file below this folder, and not only those below its own.
  std::string load_root = {};
};

/// What is rendered and checked as one change, against one cluster.
struct Target {
  std::string name = {};  ///< Empty for plain files that are the run's only target.
  std::vector<TargetSource> sources = {};
  std::string namespace_name = {};  ///< Of the objects that name none.
  std::vector<std::string> snapshots = {};
  std::string context = {};
  Delivery delivery = {};

  std::string not_evaluated = {};  ///< Why it cannot be rendered from this checkout; empty if it can.
  Span written = {};               ///< Where it is declared, if it is.
  std::vector<std::shared_ptr<const SourceFile>> declared_in = {};  ///< What its spans point into.
  std::vector<std::string> watched = {};  ///< Folders in which a new or deleted file changes its sources.
  std::string fault = {};           ///< The error that rendering it gives, so that other targets can still be run.
  bool omits_declarations = false;  ///< The objects of Argo CD and Flux in it became targets, and are left out.
};

}  // namespace podfit
