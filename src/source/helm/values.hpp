#pragma once

#include <map>

#include "source/helm/release.hpp"

namespace podfit::helm {

/// The values that a release's templates see, each with the span of the layer that won.
class Values {
 public:
  explicit Values(const Release& release);

  /// With each subchart's under its name or alias. What is packed, or given on a command line, has no span.
  const Value& merged() const { return m_merged; }
  /// What they would be without one file.
  Value without(const SourceFile* file) const;
  /// The top chart's values.yaml; null if it has none on disk.
  const SourceFile* defaults_file() const;
  /// Each chart's values.yaml that is on disk.
  std::vector<Release::Layer> defaults() const;

 private:
  void read_defaults(const Chart& chart);
  Value coalesced(const Chart& chart, const Value& given, const SourceFile* left_out) const;

  const Release& m_release;
  std::map<const Chart*, Release::Layer> m_defaults;
  Value m_merged;
};

}  // namespace podfit::helm
