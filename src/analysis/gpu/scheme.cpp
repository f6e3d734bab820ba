#include "analysis/gpu/scheme.hpp"

#include <fmt/format.h>

#include "analysis/gpu/memory_resource.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

constexpr std::string_view k_nvidia_card = "nvidia.com/gpu";
constexpr std::string_view k_nvidia_slot = "nvidia.com/gpu.shared";
constexpr std::string_view k_gke_accelerator = "cloud.google.com/gke-accelerator";

/// GKE labels a node with its accelerator, and not with its memory. The sizes are in MiB, as the driver reports them.
constexpr std::pair<std::string_view, std::int64_t> k_accelerator_memory[] = {
    {"nvidia-a100-80gb", 81920},   {"nvidia-h100-80gb", 81559}, {"nvidia-h100-mega-80gb", 81559},
    {"nvidia-h200-141gb", 143771}, {"nvidia-l4", 23034},        {"nvidia-tesla-a100", 40960},
    {"nvidia-tesla-p100", 16384},  {"nvidia-tesla-p4", 7680},   {"nvidia-tesla-t4", 15360},
    {"nvidia-tesla-v100", 16384},
};

/// Reads one node's labels and resources.
class SchemeReader {
 public:
  SchemeReader(const Node& node, const GpuSettings& settings) : m_node(node), m_settings(settings) {}

  std::optional<Sharing> read() const {
    auto sharing = annotated();
    for (const auto reader : {&SchemeReader::gpushare, &SchemeReader::amd, &SchemeReader::intel}) {
      if (!sharing) sharing = (this->*reader)();
    }
    if (!sharing) sharing = with_hand_made(nvidia());
    for (const auto key : {std::string_view("nvidia.com/gpu.product"), k_gke_accelerator}) {
      if (sharing && sharing->product.empty()) sharing->product = label(key);
    }
    return sharing;
  }

 private:
  std::string_view label(std::string_view key) const {
    const auto& entries = m_node.labels.entries();
    const auto found = std::ranges::find_if(entries, [&](const auto& each) { return each.first == key; });
    return found != entries.end() ? found->second.text() : std::string_view();
  }

  /// 0 if it is not there, or no count.
  std::int64_t number(std::string_view key) const {
    return std::clamp<std::int64_t>(parse_integer(label(key)).value_or(0), 0, k_most_gpu_bytes);
  }

  std::optional<std::int64_t> mebibytes(std::string_view key) const {
    return number(key) > 0 ? std::optional(capped_bytes(number(key), k_mebibyte)) : std::nullopt;
  }

  std::string by_label(std::string_view key) const { return fmt::format("label {}={}", key, label(key)); }
  std::string by_resource(std::string_view name) const {
    return fmt::format("resource {}={}", name, advertised(m_node, name));
  }

  std::vector<std::string> resources_from(std::string_view prefix) const {
    std::vector<std::string> names;
    for (const auto& each : m_node.allocatable) {
      if (each.resource.text().starts_with(prefix)) names.push_back(each.resource.str());
    }
    return names;
  }

  std::optional<std::int64_t> card_memory() const {
    if (const auto labelled = mebibytes("nvidia.com/gpu.memory")) return labelled;
    for (const auto& [accelerator, size] : k_accelerator_memory) {
      if (accelerator == label(k_gke_accelerator)) return size * k_mebibyte;
    }
    return std::nullopt;
  }

  std::optional<Sharing> annotated() const {
    if (m_node.gpu_annotations["hami.io/node-nvidia-register"])
      return Sharing{Scheme::Hami, Enforcement::Enforced, "annotation hami.io/node-nvidia-register"};
    const bool is_registered = !m_node.gpu_annotations["volcano.sh/node-vgpu-register"].empty();
    if (!is_registered && advertised(m_node, "volcano.sh/vgpu-number") == 0) return std::nullopt;
    return Sharing{Scheme::Volcano, Enforcement::Enforced,
                   is_registered ? "annotation volcano.sh/node-vgpu-register" : by_resource("volcano.sh/vgpu-number"),
                   "Volcano's scheduler chooses the cards of new pods"};
  }

  std::optional<Sharing> gpushare() const {
    constexpr std::string_view k_memory = "aliyun.com/gpu-mem";
    const auto amount = advertised(m_node, k_memory);
    if (amount == 0) return std::nullopt;
    auto count = advertised(m_node, "aliyun.com/gpu-count");
    if (count == 0) count = number("nvidia.com/gpu.count");
    Sharing sharing{Scheme::Gpushare, Enforcement::Advisory, by_resource(k_memory)};
    sharing.memory_resource = k_memory;
    // No card has a thousand gibibytes, and none has less than a thousand mebibytes.
    const auto each = amount / std::max<std::int64_t>(count, 1);
    sharing.unit = each < 1000 || (count == 0 && each < 2000) ? 1024 * k_mebibyte : k_mebibyte;
    if (const auto set = m_settings.memory_units.find(k_memory); set != m_settings.memory_units.end())
      sharing.unit = set->second;
    if (count == 0) sharing.unevaluated = "the node has no aliyun.com/gpu-count";
    sharing.groups.push_back({"", count, capped_bytes(each, sharing.unit), 0});
    return sharing;
  }

  std::optional<Sharing> amd() const {
    Sharing sharing{Scheme::Amd, Enforcement::Exclusive, "", "AMD's device plugin is not modelled"};
    for (const auto& name : resources_from("amd.com/")) {
      const bool is_whole = name == "amd.com/gpu";
      if (!is_whole && name.find("px_nps") == k_nowhere) continue;
      sharing.groups.push_back({name, advertised(m_node, name)});
      if (!is_whole) sharing.groups.back().id_prefix = name.substr(name.find('/') + 1) + '/';
      // The labeller writes gibibytes as `64G`.
      const auto size = label("amd.com/gpu.vram");
      const auto gibibytes = size.ends_with('G') ? parse_integer(size.substr(0, size.size() - 1)) : std::nullopt;
      if (is_whole && gibibytes > 0) sharing.groups.back().memory = capped_bytes(*gibibytes, 1024 * k_mebibyte);
    }
    if (sharing.groups.empty()) return std::nullopt;
    sharing.evidence = by_resource(sharing.groups.front().resource);
    sharing.product = label("amd.com/gpu.product-name");
    return sharing;
  }

  /// The plugin may advertise each card several times, so the amount is no count of cards.
  std::optional<Sharing> intel() const {
    // Many processors hold an Intel GPU, beside the cards that the node is there for.
    if (!resources_from("nvidia.com/").empty()) return std::nullopt;
    Sharing sharing{Scheme::Intel, Enforcement::Unknown, "", "Intel's device plugin is not modelled"};
    for (const auto* name : {"gpu.intel.com/i915", "gpu.intel.com/xe"}) {
      if (advertised(m_node, name) > 0) sharing.groups.push_back({name});
    }
    if (sharing.groups.empty()) return std::nullopt;
    sharing.evidence = by_resource(sharing.groups.front().resource);
    sharing.product = label("gpu.intel.com/product");
    return sharing;
  }

  /// `count` and `slots` are what labels say, or 0. The amount that is advertised counts for more than they do.
  CardGroup group_of(std::string_view resource, std::int64_t count, std::int64_t slots) const {
    const auto amount = advertised(m_node, resource);
    slots = std::max<std::int64_t>(slots, 1);
    if (count == 0) count = (amount + slots - 1) / slots;
    count = std::min(count, k_most_cards);
    if (amount > 0 && amount % count == 0) slots = amount / count;
    if (amount > 0) slots = std::clamp(slots, (amount + count - 1) / count, amount);
    return {std::string(resource), count, card_memory(), slots};
  }

  std::string_view plugin_resource() const {
    return resources_from(k_nvidia_slot).empty() ? k_nvidia_card : k_nvidia_slot;
  }

  static Sharing as_mig(std::string evidence, std::vector<CardGroup> groups) {
    for (auto& group : groups) group.is_divided = group.slots == 1;
    const bool is_sliced = !std::ranges::all_of(groups, &CardGroup::is_divided);
    if (is_sliced) evidence += ", with time-slicing on top";
    return {Scheme::Mig,      is_sliced ? Enforcement::Advisory : Enforcement::Enforced, std::move(evidence), "", "",
            std::move(groups)};
  }

  std::optional<Sharing> mixed_mig() const {
    constexpr std::string_view k_prefix = "nvidia.com/mig-";
    std::vector<CardGroup> groups;
    for (const auto& name : resources_from(k_prefix)) {
      const auto profile = name.substr(0, name.rfind(".shared"));
      auto group = group_of(name, number(profile + ".count"), number(profile + ".replicas"));
      group.memory = mebibytes(profile + ".memory");
      group.id_prefix = profile.substr(k_prefix.size()) + '/';
      groups.push_back(std::move(group));
    }
    if (groups.empty()) return std::nullopt;
    auto evidence = by_resource(groups.front().resource);
    // Here `gpu.count` may include the cards that are divided.
    if (advertised(m_node, plugin_resource()) > 0)
      groups.push_back(group_of(plugin_resource(), 0, number("nvidia.com/gpu.replicas")));
    return as_mig(std::move(evidence), std::move(groups));
  }

  std::optional<Sharing> gke() const {
    constexpr std::string_view k_strategy = "cloud.google.com/gke-gpu-sharing-strategy";
    constexpr std::string_view k_partition = "cloud.google.com/gke-gpu-partition-size";
    const auto strategy = lowercase(label(k_strategy));
    const bool is_shared = strategy == "time-sharing" || strategy == "mps";
    if (!is_shared && label(k_partition).empty()) return std::nullopt;
    auto group = group_of(k_nvidia_card, 0, is_shared ? number("cloud.google.com/gke-max-shared-clients-per-gpu") : 1);
    if (!label(k_partition).empty()) {
      group.memory.reset();
      return as_mig(by_label(k_partition), {group});
    }
    group.is_divided = strategy == "mps";
    return Sharing{group.is_divided ? Scheme::GkeMps : Scheme::GkeTimeSharing,
                   group.is_divided ? Enforcement::Enforced : Enforcement::Advisory,
                   by_label(k_strategy),
                   "",
                   "",
                   {group}};
  }

  std::optional<Sharing> nvidia() const {
    constexpr std::string_view k_strategy = "nvidia.com/gpu.sharing-strategy";
    constexpr std::string_view k_product = "nvidia.com/gpu.product";
    constexpr std::string_view k_count = "nvidia.com/gpu.count";
    if (auto sharing = mixed_mig()) return sharing;
    const auto resource = plugin_resource();
    const auto amount = advertised(m_node, resource);
    if (amount == 0 && number(k_count) == 0) return std::nullopt;
    if (auto sharing = gke()) return sharing;

    auto group = group_of(resource, number(k_count), number("nvidia.com/gpu.replicas"));
    // The label `mig.strategy=single` is the GPU Operator's default, also where no card is divided.
    if (label(k_product).find("-MIG-") != k_nowhere) return as_mig(by_label(k_product), {group});
    Sharing sharing{Scheme::TimeSlicing, Enforcement::Advisory};
    if (label(k_strategy) == "mps" || (label(k_strategy).empty() && label("nvidia.com/mps.capable") == "true")) {
      sharing = {Scheme::Mps, Enforcement::Enforced,
                 by_label(label(k_strategy).empty() ? "nvidia.com/mps.capable" : k_strategy)};
    } else if (label(k_strategy) == "time-slicing") {
      sharing.evidence = by_label(k_strategy);
    } else if (group.slots > 1 || resource == k_nvidia_slot) {
      sharing.evidence = by_resource(resource) + (group.slots > 1 ? " on " + counted(group.count, "card") : "");
    } else if (label(k_product).ends_with("-SHARED") && number(k_count) == 0) {
      sharing.evidence = by_label(k_product);
    } else {
      sharing = {Scheme::WholeCards, Enforcement::Exclusive, amount > 0 ? by_resource(resource) : by_label(k_count)};
    }
    if (sharing.scheme != Scheme::WholeCards && number(k_count) == 0 && group.slots == 1) {
      sharing.unevaluated = "no label counts its cards: set nvidia.com/gpu.count on the node";
      group.count = 0;
    }
    group.is_divided = sharing.scheme != Scheme::TimeSlicing;
    sharing.groups.push_back(std::move(group));
    return sharing;
  }

  /// Where the plugin holds tenants to a part of a card, that part counts, and no declaration.
  std::optional<Sharing> with_hand_made(std::optional<Sharing> plugin) const {
    if (plugin && (plugin->enforcement == Enforcement::Enforced || plugin->groups.size() > 1)) return plugin;
    auto group = plugin ? plugin->groups.front() : CardGroup{"", 0, card_memory()};
    const bool has_plugin = advertised(m_node, group.resource) > 0;
    const auto found = memory_resource_of(m_node, m_settings, group.count * group.memory.value_or(0), has_plugin);
    if (!found) return plugin;

    const bool is_on_top = plugin && plugin->scheme != Scheme::WholeCards;
    auto sharing = is_on_top ? std::move(*plugin) : Sharing{Scheme::HandMade, Enforcement::Advisory};
    sharing.evidence += (is_on_top ? ", and " : "") + by_resource(found->name);
    sharing.memory_resource = found->name;
    sharing.unit = found->unit;
    if (found->unit == 0) {
      sharing.unevaluated =
          fmt::format("the node's labels do not show the unit of {}: set it under gpu.memoryUnits in .podfit.yaml{}",
                      found->name, group.count == 0 ? ", and set nvidia.com/gpu.count on the node" : "");
    } else if (group.count == 0) {
      sharing.unevaluated = "no label counts its cards: set nvidia.com/gpu.count on the node";
    } else if (!group.memory) {
      group.memory = capped_bytes(found->amount, found->unit) / group.count;
    }
    group.is_divided = false;
    if (!has_plugin) group.slots = 0;
    sharing.groups = {std::move(group)};
    return sharing;
  }

  const Node& m_node;
  const GpuSettings& m_settings;
};

}  // namespace

std::optional<Sharing> sharing_of(const Node& node, const GpuSettings& settings) {
  static const Symbol k_card_count("nvidia.com/gpu.count");
  const auto is_device = [](const Amount& each) { return is_extended_resource(each.resource.text()); };
  if (!node.gpu_annotations && node.labels.find(k_card_count) == nullptr &&
      std::ranges::none_of(node.capacity, is_device) && std::ranges::none_of(node.allocatable, is_device))
    return std::nullopt;
  auto sharing = SchemeReader(node, settings).read();
  if (sharing) {
    for (auto& group : sharing->groups) group.count = std::min(group.count, k_most_cards);
  }
  return sharing;
}

std::string_view to_string(Scheme scheme) {
  constexpr std::string_view k_names[] = {"whole-cards", "time-slicing", "mps",      "mig",       "gke-time-sharing",
                                          "gke-mps",     "hami",         "gpushare", "hand-made", "volcano",
                                          "kai",         "amd",          "intel",    "dra"};
  return k_names[static_cast<std::size_t>(scheme)];
}

}  // namespace podfit::gpu
