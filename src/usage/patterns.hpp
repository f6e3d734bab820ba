#pragma once

#include <span>
#include <string>
#include <string_view>

namespace podfit::usage {

/// A regular expression of PromQL that matches just this text.
std::string exact_pattern(std::string_view text);
/// A PromQL string for `=~`, which matches just these texts.
std::string any_of_literal(std::span<const std::string> texts);

}  // namespace podfit::usage
