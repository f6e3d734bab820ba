#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

/// What was measured. A value that is absent here was not measured, and is never to be read as zero.
namespace podfit::usage {

struct Sample {
  double time = 0;  ///< Seconds since 1970.
  double value = 0;
};

/// In order of time, with one finite sample for each.
using Series = std::vector<Sample>;

struct PodName {
  std::string namespace_name;
  std::string name;

  auto operator<=>(const PodName&) const = default;
  std::string str() const { return namespace_name.empty() ? name : namespace_name + '/' + name; }
};

/// Over the whole window.
struct ContainerUse {
  std::optional<double> peak_memory = {};      ///< Of its working set, in bytes.
  std::optional<double> peak_cpu = {};         ///< In cores, as a rate over a few minutes.
  std::optional<double> throttled_share = {};  ///< Of its CFS periods, from 0 to 1.
  std::optional<std::int64_t> oom_kills = {};
};

struct Period {
  double first = 0;
  double last = 0;
};

struct PodUse {
  Series gpu_memory = {};            ///< Its own bytes, on the fullest of its cards.
  std::set<std::string> cards = {};  ///< The ids of those that it was seen on.
  std::string node = {};
  Series restarts = {};  ///< The counters of its containers, added up.
  Series cache = {};     ///< vLLM's KV cache, from 0 to 1.
  Series queue = {};     ///< vLLM's waiting requests.
  std::map<std::string, ContainerUse, std::less<>> containers = {};
  std::map<std::string, Period> times = {};  ///< When it was on each of `cards`, where a series shows that.
  bool is_process = false;                   ///< As nvidia-smi lists them. It may be part of a pod that is listed too.
};

/// A card, or a MIG instance.
struct CardUse {
  std::string id;  ///< Its UUID, or else its node and index.
  std::string node = {};
  std::optional<std::int64_t> index = {};
  std::string product = {};
  std::optional<double> total = {};  ///< In bytes.
  Series memory = {};                ///< Bytes in use.
  Series compute = {};               ///< From 0 to 1, as is the next.
  Series bandwidth = {};
  bool is_exclusive = false;  ///< Its pods were charged with all of it, one after another.
};

/// Something that could not be measured or given to a pod, or that had to be assumed.
struct Gap {
  enum class Kind : std::uint8_t { OfGpus, OfContainers, Assumed };

  std::string what;
  std::string cure;  ///< The exporter's setting that would close it.
  Kind kind = Kind::OfGpus;
};

struct LoadTest;

struct LoadTestFile {
  std::string name;
  std::shared_ptr<const LoadTest> test;
};

struct Observations {
  std::map<PodName, PodUse> pods;
  std::vector<CardUse> cards;  ///< By node, index and id.
  std::vector<Gap> gaps;
  std::vector<std::string> warnings;  ///< As the source gave them.
  std::vector<LoadTestFile> load_tests = {};
};

/// What a snapshot knows that a card's series does not say.
struct Occupancy {
  /// Whether no other pod can be on the pod's cards; nothing if the snapshot does not show that.
  std::function<std::optional<bool>(const PodName& pod, std::string_view node)> is_alone;
};

}  // namespace podfit::usage
