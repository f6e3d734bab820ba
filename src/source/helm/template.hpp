#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "document/value.hpp"

namespace podfit::helm {

/// A pipeline is nested calls: `a | f b` is `f b a`.
struct Expression {
  enum class Kind : std::uint8_t {
    Constant,
    Variable,  ///< `name` is `.`, `$` or `$x`.
    Call,      ///< `name` is empty for a method.
  };

  Kind kind = Kind::Constant;
  Value constant = {};
  std::string name = {};
  std::vector<Expression> arguments = {};
  std::vector<std::string> fields = {};  ///< Taken from the result, one after another.
};

struct Statement {
  enum class Kind : std::uint8_t { Text, Print, Set, If, With, Range, Jump };

  Kind kind = Kind::Text;
  Span span = {};  ///< Of the text once it is trimmed, or of the action with its braces.
  Expression expression = {};
  std::vector<std::string> variables = {};  ///< Those that take the expression's value.
  bool declares = true;                     ///< `:=` and not `=`.
  std::vector<Statement> body = {};
  std::vector<Statement> otherwise = {};
};

using Block = std::vector<Statement>;

struct Template {
  Block body;
  std::map<std::string, Block> definitions;
};

/// Reads Go's template language. Nothing if the file is not in it, which is for Helm to report.
std::optional<Template> parse_template(const SourceFile& file);

}  // namespace podfit::helm
