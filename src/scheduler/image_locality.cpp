#include <algorithm>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

constexpr std::int64_t k_least_bytes = std::int64_t{23} << 20;
constexpr std::int64_t k_most_bytes_per_container = std::int64_t{1000} << 20;

class ImageLocality final : public Scorer {
 public:
  explicit ImageLocality(const Context& context) : m_context(context) {}

  void add_to(Ranking& ranking, Points weight) override {
    if (m_points.empty()) work_out(weight);
    ranking.add(m_points);
  }

 private:
  void work_out(Points weight) {
    const auto& nodes = m_context.nodes();
    std::vector<std::int64_t> bytes(nodes.size());
    NodeSet holders(nodes.size(), false);
    for (const auto name : m_context.spec.images) {
      const auto* image = nodes.image(name);
      if (image == nullptr) continue;
      const auto share = static_cast<double>(image->nodes.size()) / static_cast<double>(nodes.present().count());
      for (const auto node : image->nodes) {
        bytes[node] += static_cast<std::int64_t>(static_cast<double>(image->bytes) * share);
        holders.set(node, true);
      }
    }
    const auto most = k_most_bytes_per_container * std::ssize(m_context.spec.images);
    m_points.resize(holders.padded_size());
    holders.for_each([&](NodeId node) {
      const auto counted = std::clamp(bytes[node], k_least_bytes, most) - k_least_bytes;
      m_points[node] = points_of(k_max_score * counted / (most - k_least_bytes), weight);
    });
  }

  Context m_context;
  std::vector<Points> m_points;
};

}  // namespace

std::unique_ptr<Scorer> image_locality_scorer(const Context& context) {
  const auto is_cached = [&](Symbol name) { return context.nodes().image(name) != nullptr; };
  return std::ranges::any_of(context.spec.images, is_cached) ? std::make_unique<ImageLocality>(context) : nullptr;
}

}  // namespace podfit::scheduler
