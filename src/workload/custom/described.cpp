#include "workload/custom/described.hpp"

#include "base/text.hpp"
#include "document/settings_reader.hpp"
#include "workload/custom/parts.hpp"
#include "workload/custom/table.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

Path dotted_path(const Value& written) {
  Path path;
  for (const auto key : split(written.text(), '.')) path.emplace_back(std::string(key));
  return written ? path : Path();
}

Expansion expand_described(const Applied& applied) {
  const auto& description = description_of(applied.cluster, kind_of(applied.object));
  const auto at = dotted_path(description["template"]);
  const auto replicas = dotted_path(description["replicas"]);
  const auto set = Value::object({{"apiVersion", Value::string("apps/v1")}, {"kind", Value::string("ReplicaSet")}})
                       .with("metadata", applied.object["metadata"])
                       .with({"spec", "template"}, value_at(applied.object, at))
                       .with({"spec", "replicas"}, Value::integer(count_or(value_at(applied.object, replicas), 1)));
  return {{{.role = {{}, PodSite::of_template(at, replicas)}, .controller = replica_set({applied.cluster, set, {}})}}};
}

}  // namespace

Result<> check_descriptions(const Value& kinds) {
  SettingsReader reader;
  for (const auto& each : reader.list(kinds)) reader.fields(each, {"kind", "template", "replicas"});
  return reader.result(true).map([](bool) {});
}

const Value& description_of(const Cluster& cluster, std::string_view kind) {
  const auto& kinds = cluster.described_kinds();
  std::size_t index = 0;
  while (index < kinds.items().size() && kinds.at(index)["kind"].text() != kind) ++index;
  return kinds.at(index);
}

std::unique_ptr<Controller> described_kind(const Applied& applied) {
  return controller_of_parts(applied, expand_described);
}

}  // namespace podfit::workload
