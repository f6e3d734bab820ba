#pragma once

#include "source/helm/output.hpp"
#include "source/helm/templates.hpp"
#include "source/manifests.hpp"

namespace podfit::helm {

/// The rendering's objects, with spans in the values and templates. It adds the remarks, findings and secrets that go
/// with them to `manifests`. With null for `templates`, the spans stay in the rendered text.
std::vector<Value> trace(const Rendering& rendering, Templates* templates, Manifests& manifests);

/// Adds the release's files to `manifests`, once all is traced.
void add_files(const Templates& templates, Manifests& manifests);

/// `.Values.a.b[0]`.
std::string name_of_key(const Path& key);

}  // namespace podfit::helm
