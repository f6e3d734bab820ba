#pragma once

#include <cstddef>
#include <cstdint>

/// The part of libnvidia-ml.so.1's binary interface that podfit calls.
namespace podfit::loadtest::nvml {

/// Any other number is an error too.
enum class Status : std::uint32_t {
  Success = 0,
  NotSupported = 3,
  NoPermission = 4,
  NotFound = 6,
  GpuIsLost = 15,
};

/// Newer headers wrap the pointer in a struct, which is passed in the same way.
struct OpaqueDevice;
using Device = OpaqueDevice*;

/// Its `used` includes what the driver reserves.
struct Memory {
  unsigned long long total = 0;
  unsigned long long free = 0;
  unsigned long long used = 0;
};

struct MemoryV2 {
  unsigned version = 0x02000028;  ///< 2 in the highest byte, and the size.
  unsigned long long total = 0;
  unsigned long long reserved = 0;
  unsigned long long free = 0;
  unsigned long long used = 0;
};

struct Utilization {
  unsigned gpu = 0;  ///< In percent.
  unsigned memory = 0;
};

static_assert(sizeof(Memory) == 24 && offsetof(Memory, free) == 8 && offsetof(Memory, used) == 16);
static_assert(sizeof(MemoryV2) == 40 && offsetof(MemoryV2, total) == 8 && offsetof(MemoryV2, reserved) == 16 &&
              offsetof(MemoryV2, free) == 24 && offsetof(MemoryV2, used) == 32);
static_assert(sizeof(Utilization) == 8 && offsetof(Utilization, memory) == 4);

/// Enough for any name or UUID.
inline constexpr unsigned k_text_size = 96;
inline constexpr unsigned k_mig_enabled = 1;

/// One that the driver is too old for is null.
struct Functions {
  Status (*init)() = nullptr;
  const char* (*error_string)(Status) = nullptr;
  Status (*count)(unsigned*) = nullptr;
  Status (*device)(unsigned index, Device*) = nullptr;
  Status (*uuid)(Device, char*, unsigned size) = nullptr;
  Status (*name)(Device, char*, unsigned size) = nullptr;
  Status (*memory)(Device, Memory*) = nullptr;
  Status (*memory_v2)(Device, MemoryV2*) = nullptr;
  Status (*utilization)(Device, Utilization*) = nullptr;
  Status (*clock_reasons)(Device, unsigned long long*) = nullptr;
  Status (*mig_mode)(Device, unsigned* current, unsigned* pending) = nullptr;
  Status (*mig_slots)(Device, unsigned*) = nullptr;
  Status (*mig_device)(Device, unsigned slot, Device*) = nullptr;
};

}  // namespace podfit::loadtest::nvml
