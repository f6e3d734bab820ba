#pragma once

#include "source/targets/checkout.hpp"
#include "source/targets/listed.hpp"

namespace podfit::targets {

/// An Application, an ApplicationSet, or Flux's Kustomization or HelmRelease.
bool is_declaration(const Value& object);
/// Those, and the objects that only tell Argo CD or Flux where to look.
bool is_for_delivery(const Value& object);
/// By a search of its text, which may say yes too often.
bool may_hold_declarations(const fs::path& path);

/// A target on its way to being named and chosen.
struct Candidate {
  enum class Standing : std::uint8_t {
    Taken,
    OneOfSeveral,  ///< The user must choose.
    Undeclared,    ///< Beside targets that are declared, so it runs only when it is chosen.
  };

  Target target;
  std::string destination = {};           ///< The cluster, where the declaration tells.
  std::vector<std::string> claimed = {};  ///< What belongs to it beyond what it reads.
  Value declaration = {};
  std::string origin = {};                ///< Where it was found, which tells it from others of its name.
  std::vector<std::string> aliases = {};  ///< What else `--target` may call it, such as the names of its parents.
  Standing standing = Standing::Taken;
  bool has_flags = false;  ///< Helm's flags went to it, or to the chart that declares it.
  bool is_spent = false;   ///< It holds nothing but declarations.

  /// Says why it cannot be rendered from this checkout. The first reason stands.
  void give_up(const std::string& reason);
  /// Says what is wrong with its declaration. The first fault stands.
  void refuse(const Value& at, const std::string& cause);
};

/// What a declaration is read with.
struct Scope {
  Checkout& checkout;
  const ChartCopies& charts;
  fs::path from;
  std::vector<const Manifests*> around = {};  ///< What it was found among, and what its parents were.
};

Candidate read_application(const Value& application, const Scope& scope);
std::vector<Candidate> read_application_set(const Value& set, const Scope& scope);
Candidate read_flux_kustomization(const Value& kustomization, const Scope& scope);
Candidate read_helm_release(const Value& release, const Scope& scope);

/// Lets the checkout know of the sources that the declarations name.
void note_sources(const Manifests& manifests, const Scope& scope);
/// The targets that `manifests` declare, and those that these declare in turn.
Result<std::vector<Candidate>> follow(const Manifests& manifests, Scope scope);
/// The same for what `parent` renders. If that fails there are none, and running `parent` says why.
Result<std::vector<Candidate>> follow(Candidate& parent, const Scope& scope);

/// A target with its name and place, and nothing else yet.
Candidate declared_by(const Value& declaration, Delivery::Tool tool);
/// The local copy of a remote chart, or else what to do about it.
Result<std::string> copy_of_chart(const Scope& scope, std::string_view url, std::string_view chart);
/// The YAML that a string holds, with its spans in the string's own file.
Result<Value> embedded_yaml(const Value& text);
/// As a JSON merge patch, but that a null is kept.
Value overlaid(const Value& base, const Value& patch);

}  // namespace podfit::targets
