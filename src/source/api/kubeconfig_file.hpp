#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit::api {

/// Kubeconfig files, merged: the first to name an entry supplies all of it.
struct Kubeconfig {
  using Entries = std::map<std::string, Value, std::less<>>;

  std::vector<std::shared_ptr<const SourceFile>> files;  ///< What the spans point into.
  Value current_context;
  Entries clusters;
  Entries users;
  Entries contexts;

  /// No error quotes the file.
  Result<> add(const std::string& path);
};

/// Reads the fields of a kubeconfig, and keeps the first fault. A value of the wrong type reads as empty.
class KubeconfigFields {
 public:
  std::string text(const Value& parent, std::string_view key);
  bool flag(const Value& parent, std::string_view key);
  Value mapping(const Value& parent, std::string_view key);
  std::span<const Value> list(const Value& parent, std::string_view key);
  std::vector<std::string> texts(const Value& parent, std::string_view key);
  /// A relative one starts at the folder of the file that holds it.
  std::string path(const Value& parent, std::string_view key);
  /// What the file at `key` holds, or what `key-data` holds in base64.
  std::string content(const Value& parent, const std::string& key);

  void refuse(const Value& place, std::string_view cause);
  Result<> outcome() const;

 private:
  const Value& typed(const Value& parent, std::string_view key, Value::Type type, std::string_view expected);

  std::optional<Error> m_fault;
};

}  // namespace podfit::api
