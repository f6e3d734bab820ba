#pragma once

#include <memory>
#include <string>

#include "source/parsed_object.hpp"

namespace podfit {

/// Takes parsed objects to a visitor, in order. Once a file proves large, the visitor runs on a thread of its own.
class ObjectRelay {
 public:
  ObjectRelay(std::string file_name, const ObjectVisitor& visit);
  ObjectRelay(const ObjectRelay&) = delete;
  ObjectRelay& operator=(const ObjectRelay&) = delete;
  ~ObjectRelay();

  /// What to parse into. It is another after each `pass`.
  ParsedObject& object() { return *m_object; }
  /// An error is the visitor's, for this object or an earlier one.
  Result<> pass();
  /// Waits until all have been visited.
  Result<> finish();

 private:
  class Worker;

  std::string m_file_name;
  const ObjectVisitor& m_visit;
  std::unique_ptr<ParsedObject> m_object;
  std::size_t m_passed_bytes = 0;
  bool m_wants_worker = true;
  std::unique_ptr<Worker> m_worker;
};

}  // namespace podfit
