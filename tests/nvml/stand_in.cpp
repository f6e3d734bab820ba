// A stand-in for libnvidia-ml.so.1. It shares no declaration with podfit, so that a slip in either one shows.
//
// Each call reads the file that NVML_STAND_IN names, so replace that by a rename to change it. A line is one device:
//
//   uuid=GPU-a name=NVIDIA_L4 total=1024 reserved=24 used=100 busy=40 clocks=0x1
//
// Memory is in MiB. With `parent=0 slot=1` it is a MIG instance of the first card; instances come after all cards.
// `init=`, `handle=`, `memory=`, `memory2=`, `rates=` and `reasons=` give a status for those calls to return, and
// `hang=1` makes the memory calls block. With OLD_DRIVER it has only what drivers had before MIG.
//
// Each count of the cards, with which a reading starts, adds `.` to the file that NVML_STAND_IN_READINGS names. A call
// that blocks adds `!`. With `stub=1` it prints and has banners for errors, as the CUDA toolkit's stub does.

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

enum Status : int {
  Success = 0,
  Uninitialized = 1,
  InvalidArgument = 2,
  NotSupported = 3,
  NoPermission = 4,
  NotFound = 6,
  InsufficientSize = 7,
  DriverNotLoaded = 9,
  GpuIsLost = 15,
  VersionMismatch = 25
};

struct Line {
  std::map<std::string, std::string> fields;

  bool has(const std::string& key) const { return fields.contains(key); }
  std::uint64_t number(const std::string& key) const { return has(key) ? std::stoull(fields.at(key), nullptr, 0) : 0; }
  std::uint64_t bytes(const std::string& key) const { return number(key) << 20U; }
  Status status(const std::string& key) const { return static_cast<Status>(number(has("handle") ? "handle" : key)); }
};

std::atomic<bool> is_started = false;
/// A handle points at the one whose place is that of its line.
char handles[64];

std::vector<Line> lines() {
  const char* const path = std::getenv("NVML_STAND_IN");
  std::ifstream file(path != nullptr ? path : "");
  std::vector<Line> all;
  for (std::string text; std::getline(file, text);) {
    auto& line = all.emplace_back();
    std::istringstream words(text);
    for (std::string word; words >> word;)
      line.fields[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  return all;
}

void note(char mark) {
  if (const char* const path = std::getenv("NVML_STAND_IN_READINGS")) std::ofstream(path, std::ios::app) << mark;
}

/// Fills in the answer only if the call succeeds.
template <class Fill>
Status answer(const char* device, const std::string& call, Fill fill) {
  if (!is_started) return Uninitialized;
  const auto all = lines();
  if (device == nullptr || device - handles >= std::ssize(all)) return InvalidArgument;
  const auto& line = all[static_cast<std::size_t>(device - handles)];
  while (line.has("hang") && call.starts_with("memory")) {
    note('!');
    pause();
  }
  return line.status(call) != Success ? line.status(call) : fill(line);
}

Status answer_text(const char* device, const std::string& key, char* text, unsigned size) {
  return answer(device, "handle", [&](const Line& line) {
    if (!line.has(key)) return NotSupported;
    auto value = line.fields.at(key);
    if (value.size() >= size) return InsufficientSize;
    std::ranges::replace(value, '_', ' ');
    std::memcpy(text, value.c_str(), value.size() + 1);
    return Success;
  });
}

Status answer_reasons(const char* device, std::uint64_t* reasons) {
  return answer(device, "reasons", [&](const Line& line) {
    if (line.has("parent")) return InvalidArgument;
    *reasons = line.number("clocks");
    return Success;
  });
}

}  // namespace

extern "C" {

Status nvmlInit_v2() {
  const auto all = lines();
  const auto status = all.empty() ? DriverNotLoaded : static_cast<Status>(all.front().number("init"));
  if (!all.empty() && all.front().has("stub")) std::puts("This is the wrong library.");
  is_started = status == Success;
  return status;
}

const char* nvmlErrorString(Status status) {
  if (const auto all = lines(); !all.empty() && all.front().has("stub")) return "\n!!!\nThis is a stub library.\n!!!\n";
  if (status == NoPermission) return "Insufficient Permissions";
  if (status == DriverNotLoaded) return "Driver Not Loaded";
  return status == GpuIsLost ? "GPU is lost" : "Unknown Error";
}

Status nvmlDeviceGetCount_v2(unsigned* count) {
  if (!is_started) return Uninitialized;
  note('.');
  *count = static_cast<unsigned>(std::ranges::count_if(lines(), [](const Line& line) { return !line.has("parent"); }));
  return Success;
}

Status nvmlDeviceGetHandleByIndex_v2(unsigned index, const char** device) {
  if (index >= sizeof(handles)) return InvalidArgument;
  return answer(&handles[index], "handle", [&](const Line&) {
    *device = &handles[index];
    return Success;
  });
}

Status nvmlDeviceGetUUID(const char* device, char* text, unsigned size) {
  return answer_text(device, "uuid", text, size);
}
Status nvmlDeviceGetName(const char* device, char* text, unsigned size) {
  return answer_text(device, "name", text, size);
}

/// Three words: total, free and used.
Status nvmlDeviceGetMemoryInfo(const char* device, std::uint64_t* memory) {
  return answer(device, "memory", [&](const Line& line) {
    memory[0] = line.bytes("total");
    memory[2] = line.bytes("reserved") + line.bytes("used");
    memory[1] = memory[0] - memory[2];
    return Success;
  });
}

/// Two half words: the cores' and the memory's.
Status nvmlDeviceGetUtilizationRates(const char* device, std::uint32_t* rates) {
  return answer(device, "rates", [&](const Line& line) {
    if (line.has("parent")) return InvalidArgument;
    rates[0] = static_cast<std::uint32_t>(line.number("busy"));
    rates[1] = 7;
    return Success;
  });
}

#ifdef OLD_DRIVER

Status nvmlDeviceGetCurrentClocksThrottleReasons(const char* device, std::uint64_t* reasons) {
  return answer_reasons(device, reasons);
}

#else

Status nvmlDeviceGetCurrentClocksEventReasons(const char* device, std::uint64_t* reasons) {
  return answer_reasons(device, reasons);
}

/// Five words: the version in the first half of one, total, reserved, free and used.
Status nvmlDeviceGetMemoryInfo_v2(const char* device, std::uint64_t* memory) {
  std::uint32_t version = 0;
  std::memcpy(&version, memory, sizeof(version));
  if (version != (5 * sizeof(std::uint64_t) | 2U << 24U)) return VersionMismatch;
  return answer(device, "memory", [&](const Line& line) {
    if (line.has("memory2")) return line.status("memory2");
    memory[1] = line.bytes("total");
    memory[2] = line.bytes("reserved");
    memory[4] = line.bytes("used");
    memory[3] = memory[1] - memory[2] - memory[4];
    return Success;
  });
}

Status nvmlDeviceGetMigMode(const char* device, unsigned* current, unsigned* pending) {
  return answer(device, "handle", [&](const Line&) {
    const auto is_its = [&](const Line& line) {
      return line.has("parent") && &handles[line.number("parent")] == device;
    };
    *current = *pending = std::ranges::any_of(lines(), is_its) ? 1 : 0;
    return Success;
  });
}

Status nvmlDeviceGetMaxMigDeviceCount(const char* device, unsigned* count) {
  return answer(device, "handle", [&](const Line&) {
    *count = 7;
    return Success;
  });
}

Status nvmlDeviceGetMigDeviceHandleByIndex(const char* device, unsigned slot, const char** instance) {
  const auto all = lines();
  const auto found = std::ranges::find_if(all, [&](const Line& line) {
    return line.has("parent") && &handles[line.number("parent")] == device && line.number("slot") == slot;
  });
  if (found == all.end()) return NotFound;
  *instance = &handles[found - all.begin()];
  return Success;
}

#endif

}  // extern "C"
