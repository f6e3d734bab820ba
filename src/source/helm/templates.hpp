#pragma once

#include <map>
#include <set>

#include "source/helm/match.hpp"
#include "source/helm/sketch.hpp"
#include "source/helm/values.hpp"

namespace podfit::helm {

/// A release's templates and values, and what each template is expected to print. It works that out once, when asked.
class Templates {
 public:
  /// The file that a `# Source:` comment names.
  struct Located {
    const Chart* chart = nullptr;  ///< Null if the release has no such file.
    std::string relative = {};
    Path values_key = {};  ///< Of its chart's values.
    const SourceFile* file = nullptr;
  };

  /// `reading` is `Guess` if the release stands for one that somebody else rendered.
  Templates(Release release, Reading reading);
  Templates(const Templates&) = delete;
  Templates& operator=(const Templates&) = delete;

  const Release& release() const { return m_release; }
  const Values& values() const { return m_values; }
  Reading reading() const { return m_reading; }

  Located locate(const std::string& source);
  Provenance provenance_of(const std::string& source, const Value& object, Reading reading);

  bool is_on_disk(const SourceFile* file) const { return file != nullptr && !m_packed.contains(file); }
  /// All on disk that have been read so far.
  std::vector<std::shared_ptr<const SourceFile>> files() const;

 private:
  struct File {
    std::shared_ptr<const SourceFile> text;
    std::optional<Template> parsed = {};
  };

  File& file_of(const Chart& chart, const std::string& relative);
  const Template& parsed(File& file);
  void read_helpers(const Chart& chart);
  Term context_of(const Located& located) const;

  Release m_release;
  Reading m_reading;
  Values m_values;
  std::map<std::pair<std::string, std::string>, File> m_files;  ///< By the chart's path, and the file's in it.
  std::set<const SourceFile*> m_packed;
  Helpers m_helpers;
  std::map<std::pair<std::string, Reading>, std::vector<Outline>> m_outlines;
};

}  // namespace podfit::helm
