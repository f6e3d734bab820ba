#include "source/targets/checkout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "source/process.hpp"

namespace podfit::targets {
namespace {

fs::path from_root(std::string_view path) { return tidy(fs::path(path).relative_path()); }

std::string_view last_part(std::string_view url) { return url.substr(url.rfind('/') + 1); }

/// A clone of a local folder says nothing about which repository it is.
bool is_local(const std::string& url) { return url.starts_with('/') || url.starts_with('.'); }

/// Many repositories have a `deploy`, and all have a `.`.
int distinctness(const fs::path& path) { return path == "." ? 0 : (path.has_parent_path() ? 2 : 1); }

}  // namespace

std::string normal_url(std::string_view url) {
  auto text = lowercase(trim(url));
  const auto scheme = text.find("://");
  if (scheme != std::string::npos) text.erase(0, scheme + 3);
  if (const auto user = text.rfind('@', text.find('/')); user != std::string::npos) text.erase(0, user + 1);
  if (const auto colon = text.find(':'); colon < text.find('/')) {
    const auto end = scheme == std::string::npos ? colon + 1 : text.find_first_not_of("0123456789", colon + 1);
    text.replace(colon, end - colon, end < text.size() && text[end] == '/' ? "" : "/");
  }
  while (text.ends_with('/')) text.pop_back();
  if (text.ends_with(".git")) text.resize(text.size() - 4);
  return text;
}

Result<fs::path> resolve_within(const fs::path& root, const fs::path& folder, std::string_view path) {
  auto resolved = tidy(path.starts_with('/') ? root / from_root(path) : folder / path);
  if (!is_within(real(resolved), real(root))) return fail("the path " + quote(path) + " leads out of the checkout");
  return resolved == "-" ? "./-" : resolved;
}

std::vector<fs::path> Checkout::roots(const fs::path& from) const {
  if (!m_query.checkout.empty()) return {tidy(m_query.checkout)};
  const auto here = real(".");
  const auto spelled = [&](const fs::path& path) { return from.is_absolute() ? path : path.lexically_relative(here); };
  const auto start = real(from);
  for (auto folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_present(folder / ".git")) return {spelled(folder)};
  }
  auto bounds = m_query.paths;
  bounds.push_back(m_query.folder);
  if (!m_query.config_path.empty()) bounds.push_back(fs::path(m_query.config_path).parent_path().string());
  auto top = start;
  for (const auto& bound : bounds) {
    if (is_within(top, real(bound))) top = real(bound);
  }
  std::vector<fs::path> guesses = {spelled(start)};
  for (auto folder = start; folder != top;) {
    folder = folder.parent_path();
    guesses.insert(guesses.begin(), spelled(folder));
  }
  return guesses;
}

std::optional<fs::path> Checkout::root_with(const fs::path& from, std::string_view path) const {
  for (const auto& root : roots(from)) {
    if (is_present(root / from_root(path))) return root;
  }
  return std::nullopt;
}

const std::vector<std::string>& Checkout::remotes(const fs::path& from) {
  const auto root = roots(from).front();
  const auto [entry, is_new] = m_remotes.try_emplace(root);
  if (!is_new || !is_present(root / ".git")) return entry->second;
  const auto listed = run_command({.arguments = {"git", "config", "--get-regexp", R"(^remote\..*\.(push)?url$)"},
                                   .directory = root.string(),
                                   .time_limit = std::chrono::seconds(20)});
  for (const auto line : split(listed.output, '\n')) {
    if (!line.empty()) entry->second.push_back(normal_url(line.substr(line.find(' ') + 1)));
  }
  return entry->second;
}

bool Checkout::is_remote(const fs::path& from, std::string_view url) {
  return std::ranges::count(remotes(from), normal_url(url)) > 0;
}

void Checkout::note(const fs::path& from, std::string_view url, std::string_view path) {
  if (url.empty() || url.find("{{") != std::string_view::npos || path.find("{{") != std::string_view::npos) return;
  m_evidence[normal_url(url)][std::string(path)] = root_with(from, path) ? distinctness(from_root(path)) : -1;
}

Result<fs::path> Checkout::root_of(const fs::path& from, std::string_view url, std::string_view path) {
  if (is_remote(from, url)) return roots(from).front();
  // Without its scheme and user, a URL holds no password.
  const auto name = normal_url(url);
  const auto elsewhere = fail("its source is another repository, " + name);
  auto known = remotes(from);
  std::erase_if(known, is_local);
  if (!url.empty() && !known.empty()) {
    const auto is_named = [&](const std::string& remote) { return m_evidence.contains(remote); };
    const auto is_fork = [&](const std::string& remote) { return last_part(remote) == last_part(name); };
    if (std::ranges::any_of(known, is_named) || std::ranges::none_of(known, is_fork)) return elsewhere;
  }
  const auto root = root_with(from, path);
  if (!root) return fail(fmt::format("this checkout has no {}{}", quote(path), url.empty() ? "" : " of " + name));
  if (url.empty() || !known.empty() || distinctness(from_root(path)) > 1) return *root;

  note(from, url, path);
  const auto fit = [](const auto& entry) {
    int sum = 0;
    for (const auto& [noted, points] : entry.second) sum += points;
    return sum;
  };
  const auto own = m_evidence.find(name);
  if (own != m_evidence.end() && fit(*std::ranges::max_element(m_evidence, {}, fit)) > fit(*own)) return elsewhere;
  return *root;
}

std::vector<Checkout::Written> Checkout::objects_of_kind(const fs::path& from, const std::string& kind) {
  const auto root = roots(from).front();
  const auto [entry, is_new] = m_written.try_emplace({root, kind});
  if (is_new) {
    auto tree = walk(root);
    append(tree.plain, tree.kustomized);
    const std::string_view words[] = {kind};
    for (const auto& path : tree.plain) {
      if (!mentions(path, words)) continue;
      const std::string found[] = {tidy(path).string()};
      const auto read = gather_manifests({}, found);
      if (!read) continue;
      for (const auto& object : read->objects) {
        if (object["kind"].text() == kind) entry->second.push_back({object, read->files.front()});
      }
    }
  }
  auto all = entry->second;
  const auto start = real(from);
  for (auto& written : all) {
    const auto path = real(written.file->name());
    const auto common = std::mismatch(start.begin(), start.end(), path.begin(), path.end()).first;
    written.nearness = static_cast<std::size_t>(std::distance(start.begin(), common));
  }
  std::ranges::stable_sort(all, std::greater(), &Written::nearness);
  return all;
}

}  // namespace podfit::targets
