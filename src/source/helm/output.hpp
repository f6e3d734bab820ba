#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit::helm {

/// The part of Helm's output that one `# Source:` comment stands for.
struct Section {
  std::string source;   ///< `web/charts/db/templates/service.yaml`.
  std::size_t comment;  ///< Where the comment starts.
  std::size_t begin;    ///< Of the line after it.
  std::size_t end;
};

std::vector<Section> sections_of(std::string_view output);

/// All that one template gave, as a file of its own.
struct Rendering {
  std::string source;
  std::shared_ptr<const SourceFile> file = {};
  std::vector<Value> objects = {};
  std::vector<std::size_t> sections = {};  ///< For each object, the index of its section.
  std::vector<Finding> findings = {};
};

/// `name_of` gives the file's name for a source.
Result<std::vector<Rendering>> read_sections(std::string_view output, const std::vector<Section>& sections,
                                             const std::function<std::string(const std::string&)>& name_of);

/// An object, by the index of its rendering and its index there.
struct Slot {
  std::size_t rendering;
  std::size_t object;
};

/// In the order that Helm printed them.
std::vector<Slot> slots_of(const std::vector<Rendering>& renderings);

}  // namespace podfit::helm
