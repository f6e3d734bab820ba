#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "usage/labelled_series.hpp"

namespace podfit::prometheus {

struct Rule {
  std::string group = {};
  std::string name = {};
  std::string type = {};  ///< `alerting` or `recording`.
  std::string query = {};
  std::string health = {};
  std::string last_error = {};
};

/// One answer of the HTTP API. Which parts it has depends on the question.
struct Answer {
  std::string error = {};                  ///< With its type, as in `bad_data: ...`. Empty for a success.
  std::vector<std::string> warnings = {};  ///< Its infos too.
  usage::Dataset series = {};              ///< Samples that are not finite are left out.
  std::vector<std::string> values = {};    ///< Of a label.
  std::vector<Rule> rules = {};
};

/// It also takes an answer's `data`, its `result`, or one series of that, as `jq` and `promtool` give them, and a list
/// of answers. An error is a cause, and names no file.
Result<Answer> parse_answer(std::string_view json);

}  // namespace podfit::prometheus
