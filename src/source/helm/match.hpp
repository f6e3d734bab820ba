#pragma once

#include <span>

#include "source/helm/outline.hpp"

namespace podfit::helm {

/// What a rendered value comes from, as far as that can be told.
struct Provenance {
  const Outline* outline = nullptr;
  std::optional<Datum> datum = {};  ///< What the template prints there. It may differ from what was rendered.
  Span place = {};                  ///< Its own line of the template, or that of something around it.
};

/// Matches rendered values with a template's outlines. Where two lines fit as well, it takes neither.
class Matcher {
 public:
  explicit Matcher(Reading reading) : m_reading(reading) {}

  Provenance of_object(const Value& object, std::span<const Outline> documents) const;
  /// `value` is missing for a member that is not rendered yet.
  Provenance of_member(const Provenance& parent, const std::string& key, const Value& value) const;
  std::vector<Provenance> of_items(const Provenance& parent, const Value& list) const;

 private:
  /// Higher for more that agrees, and negative if the outline cannot give the value.
  int score(const Value& value, const Outline& outline) const;
  bool can_be_item(const Value& item, const Outline& outline) const;
  const Outline* member_of(const Outline& parent, const std::string& key, const Value& value) const;
  std::vector<const Outline*> items_of(const Outline& parent, const Value& list) const;

  Reading m_reading;
};

}  // namespace podfit::helm
