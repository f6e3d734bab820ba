#include "source/helm/trace.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "model/withheld.hpp"

namespace podfit::helm {
namespace {

constexpr auto k_as_rendered = "This is the template's output, since its own text is not at hand.";

/// Whether the values give what was rendered. Quotes come and go in a template, so a scalar's type does not count.
bool agrees(const Value& rendered, const Value& data) {
  if (rendered.is_object() != data.is_object() || rendered.is_array() != data.is_array()) return false;
  const auto is_kept = [&](const Member& each) { return !each.value || agrees(each.value, data[each.key]); };
  const auto is_rendered = [&](const Member& each) { return !rendered[each.key].is_missing(); };
  return !data.is_missing() && rendered.text() == data.text() && std::ranges::all_of(rendered.members(), is_kept) &&
         std::ranges::all_of(data.members(), is_rendered) && std::ranges::equal(rendered.items(), data.items(), agrees);
}

/// A document in which `secret_values` finds just these.
Value as_secret(std::vector<Value> values) {
  return Value::object({{"kind", Value::string("Secret")}, {"data", Value::array(std::move(values))}});
}

/// A template may disguise a value beyond tracing, so the name of its key counts too.
void add_named_secrets(const Value& tree, std::vector<Value>& secrets) {
  for (const auto& item : tree.items()) add_named_secrets(item, secrets);
  for (const auto& [key, value] : tree.members()) {
    const auto name = lowercase(key);
    for (const std::string_view word :
         {"password", "passwd", "secret", "token", "credential", "apikey", "accesskey", "privatekey"}) {
      if (value.is_string() && name.find(word) != std::string::npos) secrets.push_back(value);
    }
    add_named_secrets(value, secrets);
  }
}

bool has_own_line(const Provenance& provenance) {
  const auto& place = provenance.place;
  return provenance.outline != nullptr && !place.file->text().substr(place.begin).starts_with("{{");
}

class Tracer {
 public:
  Tracer(const Rendering& rendering, Templates* templates, Manifests& manifests)
      : m_rendering(rendering),
        m_templates(templates),
        m_manifests(manifests),
        m_reading(templates != nullptr ? templates->reading() : Reading::Guess),
        m_matcher(m_reading) {
    if (templates == nullptr) return;
    const auto* file = templates->locate(rendering.source).file;
    if (templates->is_on_disk(file)) m_template = file;
    m_is_copy = m_template != nullptr && rendering.file->text().starts_with(m_template->text());
  }

  std::vector<Value> run() {
    std::vector<Value> traced;
    for (const auto& object : m_rendering.objects) {
      for (const auto& value : secret_values(object)) m_secret_starts.insert(value.span().begin);
      const auto provenance = m_templates != nullptr && !m_is_copy
                                  ? m_templates->provenance_of(m_rendering.source, object, m_reading)
                                  : Provenance();
      traced.push_back(walk(object, provenance, Role::Object));
    }
    for (auto finding : m_rendering.findings) {
      if (m_template != nullptr && !finding.labels.empty()) {
        const auto moved = m_moved.find(finding.labels.front().span.begin);
        finding.labels.resize(1);
        finding.labels.front().span = moved != m_moved.end() ? moved->second : Span{m_template, 0, 0};
      }
      m_manifests.findings.push_back(std::move(finding));
    }
    m_manifests.files.push_back(m_rendering.file);
    m_manifests.sources.push_back(as_secret(std::move(m_secrets)));
    if (m_template == nullptr) std::ranges::copy(m_rendering.objects, std::back_inserter(m_manifests.sources));
    return traced;
  }

 private:
  /// All but `Other` stay in the template, wherever their content comes from.
  enum class Role : std::uint8_t { Object, Metadata, Name, Other };

  Value walk(const Value& value, const Provenance& provenance, Role role) {
    auto result = value;
    if (value.is_object()) {
      std::vector<Member> members;
      for (const auto& [key, member] : value.members()) {
        const auto inner = role == Role::Object && key == "metadata"                            ? Role::Metadata
                           : role == Role::Metadata && (key == "name" || key == "generateName") ? Role::Name
                                                                                                : Role::Other;
        members.push_back({key, walk(member, m_matcher.of_member(provenance, key, member), inner)});
      }
      result = value.with_members(std::move(members));
    } else if (value.is_array()) {
      std::vector<Value> items;
      for (const auto& each : m_matcher.of_items(provenance, value))
        items.push_back(walk(value.at(items.size()), each, Role::Other));
      result = value.with_items(std::move(items));
    }
    const auto span = span_of(value, provenance, role);
    if (!m_rendering.findings.empty()) m_moved.try_emplace(value.span().begin, span);
    return result.with_span(span);
  }

  Span span_of(const Value& value, const Provenance& provenance, Role role) {
    if (m_is_copy) return {m_template, value.span().begin, value.span().end};
    const bool is_secret = !value.text().empty() && m_secret_starts.contains(value.span().begin);
    const auto& datum = provenance.datum;
    if (is_secret && datum) m_secrets.push_back(datum->value);
    if (is_secret && provenance.outline != nullptr) {
      for (const auto& input : provenance.outline->inputs) m_secrets.push_back(input.value);
    }

    auto place = m_template != nullptr ? provenance.place : value.span();
    if (role == Role::Other && datum && datum->key && !datum->is_fallback && datum->value.span() &&
        agrees(value, datum->value)) {
      add_remark(datum->value.span(), {place, "rendered here, from " + name_of_key(*datum->key)});
      return datum->value.span();
    }
    auto remark = remark_on(value, provenance);
    if (m_template == nullptr) remark += (remark.empty() ? "" : " ") + std::string(k_as_rendered);
    if (m_template != nullptr) place = set_apart(place, remark);
    // A secret is blotted out by its span, and this line does not hold it.
    if (is_secret && m_template != nullptr && !has_own_line(provenance)) place.end = place.begin;
    if (!remark.empty()) add_remark(place, {place, remark});
    return place;
  }

  /// For a value that stays in the template, the keys that it is made from.
  std::string remark_on(const Value& value, const Provenance& provenance) const {
    std::vector<std::string> keys;
    if (const auto& datum = provenance.datum; datum && datum->key) {
      if (m_reading != Reading::Guess && !agrees(value, datum->value)) return {};
      if (datum->is_fallback) return "This is the template's default for " + name_of_key(*datum->key) + '.';
      keys.push_back(name_of_key(*datum->key));
    } else if (provenance.outline != nullptr && !value.text().empty()) {
      for (const auto& input : provenance.outline->inputs) {
        const auto key = name_of_key(*input.key);
        const auto part = input.value.text();
        const bool is_in_it = !part.empty() && value.text().find(part) != std::string_view::npos;
        if ((is_in_it || m_reading == Reading::Guess) && std::ranges::count(keys, key) == 0) keys.push_back(key);
      }
    }
    return keys.empty() ? "" : "The template takes this from " + abridged(keys) + '.';
  }

  /// Remarks go by where a span starts, and one action prints many values. So each remark starts one character on,
  /// and the last character has none.
  Span set_apart(Span place, std::string& remark) {
    const auto text = place.file->text().substr(place.begin, place.end - place.begin);
    const auto is_plain = [](char each) { return each >= ' ' && each <= '~'; };
    const auto room = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    auto& taken = m_remarks_at[place.begin];
    auto shift = static_cast<std::size_t>(std::ranges::find(taken, remark) - taken.begin());
    if (shift + 1 >= room) {
      remark.clear();
      shift = std::max<std::size_t>(room, 1) - 1;
    } else if (shift == taken.size()) {
      taken.push_back(remark);
    }
    place.begin += static_cast<std::uint32_t>(shift);
    return place;
  }

  /// A values line has one for each template. An item starts where its first member does, and speaks for both.
  void add_remark(Span span, Label label) {
    const auto key = std::pair(span.file, span.begin);
    const auto [begin, end] = m_manifests.remarks.equal_range(key);
    const auto same = std::find_if(begin, end, [&](auto& each) { return each.second.span.file == label.span.file; });
    if (same == end) {
      m_manifests.remarks.emplace(key, std::move(label));
    } else if (same->second.span == label.span) {
      same->second = std::move(label);
    }
  }

  const Rendering& m_rendering;
  Templates* m_templates;
  Manifests& m_manifests;
  Reading m_reading;
  Matcher m_matcher;
  const SourceFile* m_template = nullptr;  ///< Null unless it is on disk.
  bool m_is_copy = false;                  ///< It was printed as it is written, as a file in `crds/` is.
  std::set<std::uint32_t> m_secret_starts;
  std::vector<Value> m_secrets;           ///< The values that went into those.
  std::map<std::uint32_t, Span> m_moved;  ///< By where it starts in the rendered text.
  std::map<std::uint32_t, std::vector<std::string>> m_remarks_at;
};

}  // namespace

std::vector<Value> trace(const Rendering& rendering, Templates* templates, Manifests& manifests) {
  return Tracer(rendering, templates, manifests).run();
}

void add_files(const Templates& templates, Manifests& manifests) {
  std::ranges::copy(templates.files(), std::back_inserter(manifests.files));
  std::vector<Value> secrets;
  for (const auto& layers : {templates.values().defaults(), templates.release().layers}) {
    for (const auto& layer : layers) {
      manifests.sources.push_back(layer.values);
      add_named_secrets(layer.values, secrets);
    }
  }
  manifests.sources.push_back(as_secret(std::move(secrets)));
}

std::string name_of_key(const Path& key) { return key.empty() ? ".Values" : ".Values." + to_string(key); }

}  // namespace podfit::helm
