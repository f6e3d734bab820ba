#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/sampler.hpp"

namespace podfit::loadtest {

/// The flags of `podfit loadtest`, as they were typed. Empty text is a flag that was left out.
struct Flags {
  std::vector<std::string> urls;
  std::vector<std::string> command;
  std::vector<std::string> workloads;

  std::vector<std::string> headers;
  std::string token_file;
  std::string authority_file;
  std::optional<std::string> body;
  std::string body_file;
  std::string preset;
  std::vector<std::string> models;
  std::vector<std::string> inputs;
  std::int64_t prompt_words = 200;
  std::int64_t max_tokens = 64;

  std::string concurrency;
  std::string batch;
  std::string rate;
  std::string duration;
  std::string warm_up;
  std::string timeout;
  std::string max_duration;
  std::int64_t max_requests = 500'000;

  std::vector<std::string> declared;
  std::string max_p99;
  double max_error_percent = 1;
  std::string save;
  SamplerOptions sampler;
};

}  // namespace podfit::loadtest
