#pragma once

#include "source/helm/templates.hpp"

namespace podfit::helm {

struct RenderedObject {
  Value object;
  std::string source = {};                    ///< Empty if it is not from Helm.
  std::shared_ptr<Templates> templates = {};  ///< Null if its chart was not found.
};

/// One difference that is wanted in an object, and where it has to be made.
struct Route {
  Edit edit;                      ///< Never a `Rename`. Its path holds in the object as it was rendered.
  std::vector<Edit> in_values;    ///< Empty if the template has to change.
  std::vector<Provenance> chain;  ///< Of the object, and of each value along the path that is rendered.
};

std::vector<Route> routes_for(const RenderedObject& rendered, std::span<const Edit> edits);

/// The text of `SourceEditor::suggest`.
std::string suggestion(std::span<const RenderedObject> objects, std::span<const RenderedEdits> changes);

/// The file that takes new values: the last that the user gave, or else the chart's own. Null if there is none.
const SourceFile* values_file_of(const Templates& templates);

/// What sets the key and wins over that file, such as `--set a.b`. Empty if nothing does.
std::string overrider_of(const Templates& templates, const Path& key);

/// For a change that only adds an object: a sentence that names the chart's own template of that kind, which renders
/// nothing now, and the values that it asks about. Empty if there is none.
std::string dormant_template_for(std::span<const RenderedObject> objects, const RenderedEdits& change);

/// A new object as it goes into the template of its neighbour, where it follows the release's namespace if that does.
Value for_template(const Value& added, const RenderedObject& neighbour);

/// A new object names its namespace only if the one beside it does.
Value like_neighbour(const Value& added, const Value& neighbour);

}  // namespace podfit::helm
