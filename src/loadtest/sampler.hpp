#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace podfit::loadtest {

/// One look at one card. What the source does not give is absent, and is never zero.
struct CardReading {
  std::string id;  ///< Its UUID, or else its index.
  std::string product = {};
  std::optional<std::int64_t> total = {};  ///< The bytes that processes can have.
  std::optional<std::int64_t> used = {};
  std::optional<double> utilization = {};  ///< From 0 to 1.
  std::optional<bool> is_throttled = {};   ///< By heat or a power fault, and not by being idle or at its power cap.
};

/// The flags that say where readings come from.
struct SamplerOptions {
  std::string source = "auto";  ///< `auto`, `nvml`, `nvidia-smi`, `dcgm` or `none`.
  std::string dcgm_url = {};
  std::string card = {};  ///< An index or a UUID; empty for all.
};

/// One thread at a time may use it.
class Sampler {
 public:
  virtual ~Sampler() = default;
  /// `NVML`, `nvidia-smi`, or the exporter's address.
  virtual std::string name() const = 0;
  /// The least seconds between readings that are worth taking.
  virtual double interval() const = 0;
  /// How many seconds old a reading may be. A step that is shorter cannot be told from its neighbours.
  virtual double staleness() const { return 0; }
  /// It returns within a few seconds, whatever the source does.
  virtual Result<std::vector<CardReading>> read() = 0;
};

struct OpenedSampler {
  std::unique_ptr<Sampler> sampler;  ///< Null if there is no source.
  std::string why_none = {};
};

/// An error if a source that is asked for by name does not work.
Result<OpenedSampler> open_sampler(const SamplerOptions& options);

}  // namespace podfit::loadtest
