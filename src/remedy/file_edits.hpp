#pragma once

#include <span>
#include <vector>

#include "document/splice.hpp"
#include "remedy/replayer.hpp"

namespace podfit {

struct FileEdits {
  const SourceFile* file;
  std::vector<ObjectEdits> objects;
};

/// The plan's edits by file, in the order that it first touches them. An edit of an object that the plan itself added
/// becomes part of that object.
std::vector<FileEdits> file_edits(std::span<const Value> objects, const Plan& plan);

}  // namespace podfit
