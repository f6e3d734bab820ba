#include "source/input_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include "document/limits.hpp"

namespace podfit {
namespace {

tl::unexpected<Error> system_failure(const std::string& name) {
  const auto cause = std::generic_category().message(errno);
  return fail(name + ": " + cause);
}

}  // namespace

void InputFile::Close::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

Result<InputFile> InputFile::open(const std::string& path) {
  if (path == "-") return InputFile("<stdin>", stdin);
  auto* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) return system_failure(path);
  return InputFile(path, file);
}

Result<std::string_view> InputFile::read_stored() {
  // Most manifests fit the first piece. The later ones still fit the processor's cache.
  constexpr std::size_t k_first_piece = std::size_t{8} << 10;
  constexpr std::size_t k_later_piece = std::size_t{128} << 10;
  const bool at_end = std::feof(m_file.get()) != 0;
  if (!at_end) m_bytes.resize(m_bytes.empty() ? k_first_piece : k_later_piece);
  const auto size = at_end ? 0 : std::fread(m_bytes.data(), 1, m_bytes.size(), m_file.get());
  if (std::ferror(m_file.get()) != 0) return system_failure(m_name);
  return std::string_view(m_bytes.data(), size);
}

Result<std::string_view> InputFile::read_unpacked() {
  if (!m_gzip) {
    const auto stored = read_stored();
    if (!std::exchange(m_allows_gzip, false) || !stored || !is_gzip(*stored)) return stored;
    m_gzip.emplace().feed(*stored);
  }
  auto& gzip = *m_gzip;
  for (m_unpacked.clear(); m_unpacked.empty();) {
    if (gzip.needs_input()) {
      auto stored = read_stored();
      if (!stored || (stored->empty() && gzip.is_whole())) return stored;
      if (stored->empty()) return fail(m_name + ": the gzip stream ends too soon; the file seems to be cut off");
      gzip.feed(*stored);
    }
    if (const auto unpacked = gzip.unpack(m_unpacked); !unpacked) return fail(m_name + ": " + unpacked.error().message);
  }
  return m_unpacked;
}

Result<bool> InputFile::read(std::string& text) {
  const auto bytes = read_unpacked();
  if (!bytes) return fail(bytes.error());
  if (const auto decoded = m_decoder.decode(*bytes, text); !decoded) {
    return fail(m_name + ":1:1: " + decoded.error().message);
  }
  return !bytes->empty();
}

Result<std::shared_ptr<const SourceFile>> read_source_file(const std::string& path) {
  auto file = InputFile::open(path);
  if (!file) return fail(file.error());
  std::string text;
  while (text.size() <= k_most_bytes) {
    const auto has_more = file->read(text);
    if (!has_more) return fail(has_more.error());
    if (!*has_more) return std::make_shared<const SourceFile>(file->name(), std::move(text));
  }
  return fail(file->name() + ": " + past_size_limit("this file"));
}

}  // namespace podfit
