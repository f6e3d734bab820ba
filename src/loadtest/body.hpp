#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace podfit::loadtest {

/// A request's body, with the placeholders that docs/loadtest.md lists.
class BodyTemplate {
 public:
  /// An error starts with `name:line:column: `.
  static Result<BodyTemplate> parse(const std::string& name, const std::string& text);
  static BodyTemplate verbatim(std::string bytes);

  bool uses_batch() const { return m_uses_batch; }
  /// Whether each request gets another body.
  bool varies() const { return m_varies; }
  /// It stops soon after `k_most_bytes`.
  std::string render(std::int64_t batch, std::mt19937_64& random) const;

  static constexpr std::size_t k_most_bytes = std::size_t{256} << 20;

 private:
  struct Part {
    enum class Kind : std::uint8_t { Text, Batch, Random, Words, Repeat };
    Kind kind = Kind::Text;
    std::string text = {};
    std::int64_t count = 0;  ///< For `Repeat`, 0 is the batch size.
    std::vector<Part> parts = {};
  };

  static void append(const std::vector<Part>& parts, std::int64_t batch, std::mt19937_64& random, std::string& out);

  std::vector<Part> m_parts;
  bool m_uses_batch = false;
  bool m_varies = false;
};

}  // namespace podfit::loadtest
