#include <algorithm>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

constexpr std::int64_t k_least_bytes = std::int64_t{23} << 20;
constexpr std::int64_t k_most_bytes_per_container = std::int64_t{1000} << 20;

class ImageLocality final : public Scorer {
 public:
  explicit ImageLocality(const Context& context) : m_scores(context.nodes().size()) {
    for (const auto name : context.spec.images) {
      const auto* image = context.nodes().image(name);
      if (image == nullptr) continue;
      const auto present = std::ranges::count(context.nodes(), false, &Node::is_deleted);
      const auto share = static_cast<double>(image->nodes.size()) / static_cast<double>(present);
      for (const auto node : image->nodes)
        m_scores[node] += static_cast<std::int64_t>(static_cast<double>(image->bytes) * share);
    }
    const auto most = k_most_bytes_per_container * std::ssize(context.spec.images);
    for (auto& score : m_scores) {
      score = k_max_score * (std::clamp(score, k_least_bytes, most) - k_least_bytes) / (most - k_least_bytes);
    }
  }

  void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) override {
    for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] = m_scores[nodes[i]];
  }

 private:
  std::vector<std::int64_t> m_scores;
};

}  // namespace

std::unique_ptr<Scorer> image_locality_scorer(const Context& context) {
  const auto is_cached = [&](Symbol name) { return context.nodes().image(name) != nullptr; };
  return std::ranges::any_of(context.spec.images, is_cached) ? std::make_unique<ImageLocality>(context) : nullptr;
}

}  // namespace podfit::scheduler
