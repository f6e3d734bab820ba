#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/cluster_source.hpp"
#include "document/json.hpp"
#include "report/terminal.hpp"
#include "rules/config.hpp"
#include "source/config_file.hpp"
#include "source/file_writer.hpp"
#include "source/gzip.hpp"
#include "source/instance_types.hpp"
#include "source/live.hpp"
#include "source/object_stream.hpp"
#include "source/settings_file.hpp"

namespace podfit::cli {
namespace {

/// Only what can be taken again is replaced: a snapshot, or a dump with nodes or pods whose objects all came from a
/// server. An exported manifest has a `uid` too, but is seldom a Node or a Pod.
Result<> check_replaceable(const std::string& path) {
  std::error_code missing;
  if (path != "-" && std::filesystem::is_directory(path, missing))
    return fail(path + ": this is a folder; name a file");
  if (path == "-" || !std::filesystem::is_regular_file(path, missing) || std::filesystem::file_size(path, missing) == 0)
    return {};
  const auto identity = Projection::parse("metadata{uid}");
  bool is_snapshot = false;
  std::int64_t nodes_and_pods = 0;
  const auto read = stream_objects(path, [&](const StreamedObject& object) -> Result<> {
    is_snapshot = SnapshotRecord::has_type(object.api_version(), object.kind());
    if (is_snapshot || object.project(identity)["metadata"]["uid"].empty()) return fail("that settles it");
    if (object.kind() == "Node" || object.kind() == "Pod") ++nodes_and_pods;
    return {};
  });
  if (is_snapshot || (read && nodes_and_pods > 1)) return {};
  return fail(path + ": this file is no snapshot and no dump of a cluster, and will not be overwritten");
}

/// The record comes first and is known last, so the objects wait in a spool. Each part is a gzip member of its own.
class SnapshotWriter {
 public:
  SnapshotWriter(Spool spool, bool packs) : m_spool(std::move(spool)), m_packs(packs) {}

  Result<> add(std::string_view json) {
    constexpr std::size_t k_batch = std::size_t{1} << 20;
    m_batch.append(",\n").append(json);
    return m_batch.size() < k_batch ? Result<>() : flush(false);
  }

  Result<> finish(const SnapshotRecord& record) {
    m_batch += "\n]}\n";
    const auto head = R"({"apiVersion":"v1","kind":"List","items":[)" + ('\n' + to_json(record.encode()));
    return flush(true).and_then([&] { return m_spool.commit(m_packs ? GzipWriter().pack(head, true) : head); });
  }

 private:
  Result<> flush(bool is_last) {
    const auto batch = std::exchange(m_batch, {});
    return m_spool.append(m_packs ? m_packer.pack(batch, is_last) : batch);
  }

  Spool m_spool;
  bool m_packs;
  GzipWriter m_packer;
  std::string m_batch;
};

Result<Value> described_kinds(const Options& options) {
  const auto path = options.config.empty() ? find_config_file() : options.config;
  if (path.empty()) return Value();
  return read_settings_file(path).and_then(Config::decode).map([](const Config& config) { return config.kinds; });
}

std::string summary(const std::string& path, const SnapshotRecord& record, std::int64_t objects) {
  const auto& coverage = record.coverage;
  std::string text;
  for (const auto& finding : coverage_findings(coverage)) {
    text += printable(fmt::format("{}[{}]: {}", to_string(finding.severity), finding.rule, finding.message)) + '\n';
    text += fmt::format("  help: {}\n", finding.help);
  }
  return text +
         printable(fmt::format("{} of context {} (Kubernetes {}) saved to {}", counted(objects, "object"),
                               quote(coverage.context), coverage.server_version,
                               path == "-" ? "standard output" : path)) +
         '\n';
}

}  // namespace

Result<int> snapshot(const Options& options) {
  const auto& path = options.subject;
  if (path.empty()) return fail("name the file to write, or - for standard output");
  if (auto checked = check_replaceable(path); !checked) return fail(checked.error());
  const auto types = read_instance_types(options.instance_types);
  if (!types) return fail(types.error());
  const auto described = described_kinds(options);
  if (!described) return fail(described.error());
  ClusterSource source;
  if (auto opened = source.open(options, true); !opened) return fail(opened.error());
  auto spool = Spool::open(path);
  if (!spool) return fail(spool.error());
  SnapshotWriter writer(std::move(*spool), path.ends_with(".gz"));

  const auto started = seconds_now();
  std::int64_t objects = 0;
  auto record = LiveReader::open(*source.client()).and_then([&](const LiveReader& reader) {
    return reader.read({}, source.namespace_name(), *described, [&](const std::string& json) {
      ++objects;
      return writer.add(json);
    });
  });
  if (!record) return fail(record.error());
  if (record->covered.empty()) return fail(nothing_readable(source.namespace_name()));
  record->coverage.taken_at = started;
  if (auto added = *types ? writer.add(to_json(*types)) : Result<>(); !added) return fail(added.error());
  return writer.finish(*record)
      .and_then([&] { return write_stream(STDERR_FILENO, summary(path, *record, objects)); })
      .map([] { return k_passed; });
}

}  // namespace podfit::cli
