#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "document/projection.hpp"
#include "document/value.hpp"

namespace podfit {

/// One object of a snapshot, valid only while it is being visited. Its trees have no spans, and may be kept.
class StreamedObject {
 public:
  virtual ~StreamedObject() = default;

  /// An item of a `PodList` or the like has these from its list.
  virtual std::string_view api_version() const = 0;
  virtual std::string_view kind() const = 0;

  /// As `Value::text` of that member.
  virtual std::string_view text_at(std::initializer_list<std::string_view> path) const = 0;
  /// Only the chosen fields, at a cost that hardly depends on the rest.
  virtual Value project(const Projection& projection) const = 0;
  /// Appends bytes that are the same for two objects only if their projections are. It builds no tree.
  virtual void append_key(const Projection& projection, std::string& key) const = 0;
  /// The whole object, minified.
  virtual std::string json() const = 0;
  /// `file:line:column` of its start.
  virtual std::string where() const = 0;
};

using ObjectVisitor = std::function<Result<>(const StreamedObject&)>;

/// Visits each object in a file (or `-`) of JSON or YAML, gzipped or not, with Lists flattened, in memory that does not
/// grow with the file.
/// Only items that take their kind from below them are held until the end of their List.
/// The visitor may be called on another thread, for one object at a time.
/// It stops at the visitor's first error. A file that is cut off or empty is an error; an empty List is not.
Result<> stream_objects(const std::string& path, const ObjectVisitor& visit);

}  // namespace podfit
