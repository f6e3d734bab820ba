#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <future>
#include <map>
#include <thread>

#include "loadtest/card_source.hpp"
#include "loadtest/nvml_abi.hpp"

namespace podfit::loadtest {
namespace {

/// A driver that is not kept loaded takes seconds for each card to start.
constexpr std::chrono::seconds k_nvml_start_limit{30};
constexpr std::chrono::seconds k_nvml_read_limit{3};
constexpr double k_nvml_interval = 0.02;

/// The library stays loaded until podfit ends, since a call that never returned may still be in it.
Result<nvml::Functions> load_nvml() {
  void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return fail(dlerror());
  const auto bind = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    return function != nullptr;
  };
  nvml::Functions call;
  if (!bind(call.init, "nvmlInit_v2") || !bind(call.error_string, "nvmlErrorString") ||
      !bind(call.count, "nvmlDeviceGetCount_v2") || !bind(call.device, "nvmlDeviceGetHandleByIndex_v2") ||
      !bind(call.uuid, "nvmlDeviceGetUUID") || !bind(call.name, "nvmlDeviceGetName") ||
      !bind(call.memory, "nvmlDeviceGetMemoryInfo") || !bind(call.utilization, "nvmlDeviceGetUtilizationRates"))
    return fail(dlerror());
  bind(call.memory_v2, "nvmlDeviceGetMemoryInfo_v2");
  if (!bind(call.clock_reasons, "nvmlDeviceGetCurrentClocksEventReasons"))
    bind(call.clock_reasons, "nvmlDeviceGetCurrentClocksThrottleReasons");
  if (bind(call.mig_slots, "nvmlDeviceGetMaxMigDeviceCount") &&
      bind(call.mig_device, "nvmlDeviceGetMigDeviceHandleByIndex"))
    bind(call.mig_mode, "nvmlDeviceGetMigMode");
  return call;
}

class NvmlCards {
 public:
  explicit NvmlCards(const nvml::Functions& functions) : m_call(functions) {}

  Result<> start() const {
    if (const auto status = m_call.init(); status != Status::Success) return fail(describe(status));
    return {};
  }

  CardList list() {
    unsigned count = 0;
    if (const auto status = m_call.count(&count); status != Status::Success) return fail(describe(status));
    std::vector<ListedCard> cards;
    for (unsigned index = 0; index < count; ++index) add_card(index, cards);
    return cards;
  }

 private:
  using Status = nvml::Status;

  std::string describe(Status status) const {
    const char* const text = m_call.error_string(status);
    if (text == nullptr) return fmt::format("error {}", static_cast<unsigned>(status));
    // The toolkit's library for linking answers with a banner of many lines.
    if (std::strstr(text, "stub") != nullptr) return "libnvidia-ml.so.1 is the CUDA toolkit's stub, not a driver's";
    return text;
  }

  static std::string text_of(nvml::Device device, Status (*get)(nvml::Device, char*, unsigned)) {
    std::array<char, nvml::k_text_size + 1> text = {};
    return get(device, text.data(), nvml::k_text_size) == Status::Success ? text.data() : "";
  }

  /// A card that is lost no longer gives its UUID, so that is remembered.
  ListedCard identify(const std::string& index, nvml::Device device) {
    auto& known = m_known.try_emplace(index, CardReading{index}).first->second;
    if (device != nullptr) {
      if (auto uuid = text_of(device, m_call.uuid); !uuid.empty() && uuid != known.id)
        known = {std::move(uuid), text_of(device, m_call.name)};
    }
    return {known, index};
  }

  void read_memory(nvml::Device device, ListedCard& card) const {
    const auto keep = [&](unsigned long long total, unsigned long long used) {
      // All ones stands for no value.
      constexpr unsigned long long k_most_bytes = 1ULL << 60;
      if (total > 0 && total < k_most_bytes) card.reading.total = static_cast<std::int64_t>(total);
      if (used < k_most_bytes) card.reading.used = static_cast<std::int64_t>(used);
    };
    if (nvml::MemoryV2 v2; m_call.memory_v2 != nullptr && m_call.memory_v2(device, &v2) == Status::Success) {
      keep(v2.total - std::min(v2.reserved, v2.total), v2.used);
      return;
    }
    nvml::Memory v1;
    const auto status = m_call.memory(device, &v1);
    if (status == Status::Success) keep(v1.total, v1.used);
    if (status == Status::GpuIsLost) card.fault = describe(status);
  }

  void read_load(nvml::Device device, nvml::Device whole_card, ListedCard& card) const {
    if (nvml::Utilization rates; m_call.utilization(device, &rates) == Status::Success && rates.gpu <= 100)
      card.reading.utilization = rates.gpu / 100.0;
    unsigned long long reasons = 0;
    if (m_call.clock_reasons != nullptr && m_call.clock_reasons(whole_card, &reasons) == Status::Success)
      card.reading.is_throttled = has_clock_fault(reasons);
  }

  /// Returns whether there is one.
  bool add_instances(nvml::Device device, const ListedCard& whole, std::vector<ListedCard>& cards) {
    unsigned mode = 0;
    unsigned pending = 0;
    unsigned slots = 0;
    if (m_call.mig_mode == nullptr || m_call.mig_mode(device, &mode, &pending) != Status::Success ||
        mode != nvml::k_mig_enabled || m_call.mig_slots(device, &slots) != Status::Success)
      return false;
    const auto before = cards.size();
    for (unsigned slot = 0; slot < slots; ++slot) {
      nvml::Device instance = nullptr;
      if (m_call.mig_device(device, slot, &instance) != Status::Success) continue;
      auto& card = cards.emplace_back(identify(fmt::format("{}:{}", whole.index, slot), instance));
      card.parents = {whole.index, whole.reading.id};
      read_memory(instance, card);
      read_load(instance, device, card);
    }
    return cards.size() > before;
  }

  void add_card(unsigned index, std::vector<ListedCard>& cards) {
    nvml::Device device = nullptr;
    const auto status = m_call.device(index, &device);
    auto card = identify(std::to_string(index), status == Status::Success ? device : nullptr);
    if (status != Status::Success) {
      card.fault = describe(status);
    } else {
      if (add_instances(device, card, cards)) return;
      read_memory(device, card);
      read_load(device, device, card);
    }
    cards.push_back(std::move(card));
  }

  nvml::Functions m_call;
  std::map<std::string, CardReading> m_known;  ///< By index, with no values.
};

/// A call into a driver whose card hangs may never return, and cannot be cancelled. Its thread is then left behind.
template <class Work>
auto call_driver_apart(Work work) {
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto answer = task.get_future().share();
  std::thread(std::move(task)).detach();
  return answer;
}

tl::unexpected<Error> silent_driver(std::chrono::seconds limit) {
  return fail(fmt::format("the driver did not answer in {} seconds", limit.count()));
}

/// While it lives, what a library prints goes to standard error, and so stays out of the report.
class DivertedOutput {
 public:
  DivertedOutput() {
    if (m_output >= 0) ::dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  DivertedOutput(const DivertedOutput&) = delete;
  DivertedOutput(DivertedOutput&&) = delete;
  DivertedOutput& operator=(const DivertedOutput&) = delete;
  DivertedOutput& operator=(DivertedOutput&&) = delete;
  ~DivertedOutput() {
    if (m_output < 0) return;
    [[maybe_unused]] const int flushed = std::fflush(stdout);
    ::dup2(m_output, STDOUT_FILENO);
    ::close(m_output);
  }

 private:
  int m_output = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
};

}  // namespace

Result<CardSource> open_nvml() {
  const DivertedOutput diverted;
  const auto functions = load_nvml();
  if (!functions) return fail(functions.error());
  const auto cards = std::make_shared<NvmlCards>(*functions);
  const auto started = call_driver_apart([cards] { return cards->start(); });
  if (started.wait_for(k_nvml_start_limit) != std::future_status::ready) return silent_driver(k_nvml_start_limit);
  if (!started.get()) return fail(started.get().error());

  auto list = [cards, answer = std::shared_future<CardList>()]() mutable -> CardList {
    // An answer that came late is of another time, and is dropped.
    if (answer.valid() && answer.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return silent_driver(k_nvml_read_limit);
    answer = call_driver_apart([cards] { return cards->list(); });
    if (answer.wait_for(k_nvml_read_limit) != std::future_status::ready) return silent_driver(k_nvml_read_limit);
    return answer.get();
  };
  return CardSource{.name = "NVML", .interval = k_nvml_interval, .list = std::move(list)};
}

}  // namespace podfit::loadtest
