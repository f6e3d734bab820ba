#include "source/helm/match.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace podfit::helm {
namespace {

constexpr int k_impossible = -1;
constexpr int k_unexpected = 0;
constexpr int k_possible = 1;
constexpr int k_expected = 3;
/// Of items times outlines. Longer lists are matched by position or not at all.
constexpr std::size_t k_most_pairs = 250'000;

bool is_scalar(const Value& value) { return !value.is_object() && !value.is_array(); }
bool has_action(std::string_view pattern) { return pattern.find(k_any) != std::string_view::npos; }

bool fits(std::string_view text, std::string_view pattern) {
  if (!has_action(pattern)) return text == pattern;
  const auto parts = split(pattern, k_any);
  if (!text.starts_with(parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (const auto part : std::span(parts).subspan(1, parts.size() - 2)) {
    const auto at = text.find(part);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + part.size());
  }
  return text.ends_with(parts.back());
}

int score_against(const Value& value, const Value& data) {
  if (is_scalar(value)) return is_scalar(data) && value.text() == data.text() ? k_expected : k_unexpected;
  int sum = value == data ? k_possible : 0;
  for (const auto& [key, member] : value.members()) sum += data[key] ? 1 + score_against(member, data[key]) : 0;
  for (std::size_t index = 0; index < value.items().size(); ++index)
    sum += score_against(value.at(index), data.at(index));
  return sum;
}

bool has_same_origin(const Outline& one, const Outline& other) {
  return one.place == other.place &&
         (one.datum ? one.datum->key : std::nullopt) == (other.datum ? other.datum->key : std::nullopt);
}

/// The outline with the highest score.
class Best {
 public:
  void offer(const Outline& outline, int score) {
    if (score < std::max(m_score, 0)) return;
    if (score > m_score) {
      *this = {};
      m_first = &outline;
      m_score = score;
    }
    m_last = &outline;
    m_is_one = m_is_one && has_same_origin(*m_first, outline);
    m_are_certain = m_are_certain && !outline.is_doubtful;
  }

  /// Among equals that are all printed, their order decides.
  const Outline* first() const { return m_is_one || m_are_certain ? m_first : nullptr; }
  const Outline* last() const { return m_is_one || m_are_certain ? m_last : nullptr; }

 private:
  const Outline* m_first = nullptr;
  const Outline* m_last = nullptr;
  int m_score = k_impossible;
  bool m_is_one = true;
  bool m_are_certain = true;
};

Provenance provenance_of(const Outline& outline) { return {&outline, outline.datum, outline.place}; }

/// A child that no outline accounts for is from the only action that can have printed it.
Provenance unmatched(const Provenance& parent) {
  const auto* outline = parent.outline;
  const bool has_one_hole = outline != nullptr && outline->holes.size() == 1 && outline->fills.empty();
  return {.place = has_one_hole ? outline->holes.front() : parent.place};
}

Provenance within_datum(const Provenance& parent, const Path::value_type& step) {
  const auto* outline = parent.outline;
  return {nullptr, parent.datum->child(step),
          outline != nullptr && outline->last_fill ? outline->last_fill : parent.place};
}

const Outline* named(const Outline& parent, std::string_view key) {
  const auto found = std::ranges::find(parent.children, key, &Outline::key);
  return found == parent.children.end() ? nullptr : &*found;
}

}  // namespace

int Matcher::score(const Value& value, const Outline& outline) const {
  if (value.is_missing()) return k_possible;
  if (outline.datum) return score_against(value, outline.datum->value);
  if (is_scalar(value)) {
    if (!outline.holes.empty() || (outline.shape.empty() && value.text().empty())) return k_possible;
    if (!fits(value.text(), outline.shape)) return k_impossible;
    return value.text() == outline.guess ? k_expected : fits(value.text(), outline.guess) ? k_possible : k_unexpected;
  }
  if (!outline.shape.empty()) return has_action(outline.shape) ? k_possible : k_impossible;
  int sum = k_possible;
  for (const auto& [key, member] : value.members()) {
    int best = k_impossible;
    for (const auto& child : outline.children) {
      if (!child.is_item && fits(key, child.key)) best = std::max(best, score(member, child));
    }
    sum += best + 1;
  }
  const auto items = items_of(outline, value);
  return sum + static_cast<int>(std::ranges::count_if(items, [](const Outline* item) { return item != nullptr; }));
}

const Outline* Matcher::member_of(const Outline& parent, const std::string& key, const Value& value) const {
  std::vector<const Outline*> candidates;
  for (const auto& child : parent.children) {
    if (!child.is_item && child.key == key) candidates.push_back(&child);
  }
  if (candidates.size() == 1 && !is_scalar(value) && candidates.front()->shape.empty()) return candidates.front();
  if (candidates.empty() && !value.is_missing() && parent.holes.empty()) {
    for (const auto& child : parent.children) {
      if (!child.is_item && fits(key, child.key)) candidates.push_back(&child);
    }
  }
  Best best;
  for (const auto* child : candidates) best.offer(*child, score(value, *child));
  return best.last();
}

bool Matcher::can_be_item(const Value& item, const Outline& outline) const {
  const int least = m_reading == Reading::Guess && !outline.is_from_fill ? k_unexpected : k_possible;
  if (is_scalar(item)) return score(item, outline) >= least;
  if (outline.datum) return outline.datum->value == item;
  return std::ranges::all_of(item.members(), [&](const Member& member) {
    bool is_named = false;
    for (const auto& child : outline.children) {
      if (child.is_item || !fits(member.key, child.key)) continue;
      if (!is_scalar(member.value) || score(member.value, child) >= (member.key == "name" ? least : k_unexpected))
        return true;
      is_named = true;
    }
    return !is_named && (!outline.holes.empty() || !outline.shape.empty() ||
                         (m_reading == Reading::Guess && !outline.fills.empty()));
  });
}

std::vector<const Outline*> Matcher::items_of(const Outline& parent, const Value& list) const {
  const auto count = list.items().size();
  if (count == 0) return {};
  std::vector<const Outline*> candidates;
  for (const auto& child : parent.children) {
    if (child.is_item) candidates.push_back(&child);
  }
  const bool are_certain = std::ranges::none_of(candidates, &Outline::is_doubtful);
  const bool may_have_more = !parent.holes.empty() || (m_reading == Reading::Guess && !parent.fills.empty());
  if (are_certain && !may_have_more && candidates.size() == count) return candidates;

  std::vector<const Outline*> found(count);
  for (std::size_t index = 0; index < count && count * candidates.size() <= k_most_pairs; ++index) {
    Best best;
    for (const auto* each : candidates) {
      if (can_be_item(list.at(index), *each)) best.offer(*each, score(list.at(index), *each));
    }
    found[index] = best.first();
    // A doubtful one may be a loop's body.
    if (found[index] != nullptr && !found[index]->is_doubtful) std::erase(candidates, found[index]);
  }
  return found;
}

Provenance Matcher::of_object(const Value& object, std::span<const Outline> documents) const {
  std::vector<const Outline*> candidates;
  const auto consider = [&](const Outline& outline) {
    const auto* kind = named(outline, "kind");
    if (outline.datum ? outline.datum->value["kind"] == object["kind"]
                      : kind != nullptr && member_of(outline, "kind", object["kind"]) != nullptr) {
      candidates.push_back(&outline);
    }
  };
  for (const auto& document : documents) {
    const auto* items = named(document, "items");
    items != nullptr ? void(std::ranges::for_each(items->children, consider)) : consider(document);
  }
  if (candidates.size() == 1) return provenance_of(*candidates.front());

  // A loop may give very many, so the name narrows them down first.
  const auto identity = Value::object().with({"metadata", "name"}, object["metadata"]["name"]);
  std::vector<int> scores;
  scores.reserve(candidates.size());
  for (const auto* each : candidates) scores.push_back(score(identity, *each));
  const auto highest = scores.empty() ? 0 : std::ranges::max(scores);
  Best best;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (scores[index] == highest) best.offer(*candidates[index], score(object, *candidates[index]));
  }
  return best.first() != nullptr ? provenance_of(*best.first()) : Provenance();
}

Provenance Matcher::of_member(const Provenance& parent, const std::string& key, const Value& value) const {
  if (parent.datum) return within_datum(parent, key);
  if (parent.outline == nullptr) return unmatched(parent);
  const auto& outline = *parent.outline;
  if (const auto* child = member_of(outline, key, value)) return provenance_of(*child);
  auto result = unmatched(parent);
  const bool can_be_new = value.is_missing() || (m_reading == Reading::Guess && outline.holes.empty());
  if (can_be_new && outline.fills.size() == 1 && named(outline, key) == nullptr)
    result = {nullptr, outline.fills.front().child(key), outline.last_fill};
  return result;
}

std::vector<Provenance> Matcher::of_items(const Provenance& parent, const Value& list) const {
  std::vector<Provenance> found(list.items().size(), unmatched(parent));
  const auto outlines = parent.outline != nullptr && !parent.datum ? items_of(*parent.outline, list)
                                                                   : std::vector<const Outline*>(found.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (parent.datum) found[index] = within_datum(parent, index);
    if (outlines[index] != nullptr) found[index] = provenance_of(*outlines[index]);
  }
  return found;
}

}  // namespace podfit::helm
