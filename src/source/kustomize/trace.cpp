#include "source/kustomize/trace.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::kustomize {
namespace {

/// Whether a reference is the written one, after its object has been given a prefix, a suffix or a hash.
bool is_renamed(const Value& built, const Value& written) {
  return !written.text().empty() && built.text().find(written.text()) != k_nowhere;
}

/// kustomize reads YAML 1.2, where `yes` and `010` are not what they are to kubectl.
bool is_spelled(const Value& built, const Value& written) {
  const auto span = written.span();
  return span && built.type() != written.type() && span.file->text().substr(0, span.end).ends_with(' ' + built.str());
}

/// Copies the spans of one replayed object onto the built one, wherever the two agree.
class Placer {
 public:
  explicit Placer(const Traced& traced) : m_traced(traced) {}

  Value placed(const Value& built, const Value& expected, std::string_view field, Span parent) const {
    if (!built.is_array() && !built.is_object())
      return built.with_span(agree(built, expected, field) ? expected.span() : parent);
    const auto span = expected.span() && expected.type() == built.type() ? expected.span() : parent;
    if (built.is_array()) return Value::array(placed_items(built, expected, field, span), span);
    std::vector<Member> members;
    members.reserve(built.members().size());
    for (const auto& [key, value] : built.members()) {
      const auto& own = expected[key];
      // A generator's data is encoded, unquoted or read from a file, and so is known by its key alone.
      const auto& data = m_traced.object["data"][key];
      const bool is_generated = m_traced.source == nullptr && (field == "data" || field == "binaryData") && data.span();
      const auto& common = set_elsewhere(field, key);
      const bool is_common = common == value && !agree(value, own, key);
      members.push_back({key, is_generated ? placed(value, {}, key, data.span())
                                           : placed(value, is_common ? common : own, key, span)});
    }
    return Value::object(std::move(members), span);
  }

 private:
  /// What a transformer would have put in a field that the replay does not follow it to.
  const Value& set_elsewhere(std::string_view field, std::string_view key) const {
    if (field == "labels" || field == "matchLabels" || field == "selector") return m_traced.labels[key];
    if (field == "annotations") return m_traced.annotations[key];
    return m_traced.object["metadata"][key == "namespace" ? key : ""];
  }

  static bool agree(const Value& built, const Value& expected, std::string_view field) {
    if (!expected.span() || expected.is_array() || expected.is_object()) return false;
    // A block that ends its file may gain a line ending in one reader and not in the other.
    if (trim(built.text()) == trim(expected.text()) || is_spelled(built, expected)) return true;
    // kustomize adds a `tagSuffix` twice to the images of some kinds.
    if (field == "image" && built.text().starts_with(expected.text())) return true;
    const bool is_reference = field == "name" || field.ends_with("Name") || field == "resourceNames";
    return (is_reference && is_renamed(built, expected)) || expected.text().find("$(") != k_nowhere;
  }

  /// Each item is paired with one that is equal, or else has its name, or else has its place in a list as long.
  std::vector<Value> placed_items(const Value& built, const Value& expected, std::string_view field, Span span) const {
    const auto items = built.items();
    std::vector<Value> free(expected.items().begin(), expected.items().end());
    std::vector<Value> twins(items.size());
    const auto pair = [&](bool may_move, const auto& fits) {
      for (std::size_t index = 0; index < items.size(); ++index) {
        if (!twins[index].is_missing()) continue;
        const auto is_twin = [&](const Value& each) { return !each.is_missing() && fits(items[index], each); };
        if (index < free.size() && is_twin(free[index])) {
          std::swap(twins[index], free[index]);
        } else if (const auto found = may_move ? std::ranges::find_if(free, is_twin) : free.end();
                   found != free.end()) {
          std::swap(twins[index], *found);
        }
      }
    };
    if (items.size() > 1 || free.size() > 1) pair(true, std::equal_to());
    pair(true, [](const Value& item, const Value& each) { return item["name"] && item["name"] == each["name"]; });
    if (items.size() == free.size()) {
      pair(false, [](const Value& item, const Value& each) {
        return !each["name"] || is_renamed(item["name"], each["name"]);
      });
    }
    for (std::size_t index = 0; index < items.size(); ++index)
      twins[index] = placed(items[index], twins[index], field, span);
    return twins;
  }

  const Traced& m_traced;
};

/// Replayed objects by group, kind and name.
class Twins {
 public:
  explicit Twins(std::span<const Traced> replayed) {
    for (const auto& each : replayed) m_by_name[key_of(each.object)].push_back(&each);
  }

  /// Null unless exactly one fits.
  const Traced* of(const Value& built) const {
    constexpr std::size_t k_hash_size = 11;
    auto key = key_of(built);
    auto found = m_by_name.find(key);
    const auto kind = built["kind"].text();
    if (found == m_by_name.end() && (kind == "ConfigMap" || kind == "Secret") && key.size() > k_hash_size)
      found = m_by_name.find(key.erase(key.size() - k_hash_size));
    if (found == m_by_name.end()) return nullptr;
    auto twins = found->second;
    if (twins.size() > 1) {
      std::erase_if(twins, [&](const Traced* each) {
        return each->object["metadata"]["namespace"].text() != built["metadata"]["namespace"].text();
      });
    }
    return twins.size() == 1 ? twins.front() : nullptr;
  }

 private:
  static std::string key_of(const Value& object) {
    return std::string(api_group(object["apiVersion"].text())) + ' ' + object["kind"].str() + ' ' +
           object["metadata"]["name"].str();
  }

  std::map<std::string, std::vector<const Traced*>> m_by_name;
};

}  // namespace

std::vector<Traced> trace(std::span<const Value> built, std::span<const Traced> replayed, Span fallback) {
  const Twins twins(replayed);
  std::vector<Traced> all;
  all.reserve(built.size());
  for (const auto& object : built) {
    const auto* twin = twins.of(object);
    auto& traced = all.emplace_back(twin != nullptr ? *twin : Traced{object});
    traced.object = Placer(traced).placed(object, traced.object, "", fallback);
  }
  return all;
}

}  // namespace podfit::kustomize
