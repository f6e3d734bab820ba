#include "source/snapshot.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <limits>
#include <unordered_set>

#include "admission/priority.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "model/pod_state.hpp"
#include "model/withheld.hpp"
#include "source/live.hpp"
#include "source/parsed_object.hpp"
#include "source/proofreader.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

/// The API server would refuse a bad quantity, but a hand-written snapshot can hold one, and it must not read as zero.
Result<> check_quantities(const Value& tree, const StreamedObject& object, bool is_list = false) {
  for (const auto& item : tree.items()) {
    if (auto checked = check_quantities(item, object); !checked) return checked;
  }
  for (const auto& [key, value] : tree.members()) {
    if (is_list && value && !Quantity::parse(value.text())) {
      return fail(fmt::format("{}: this {} has {} for {}, which is not a quantity", object.where(), object.kind(),
                              to_json(value), quote(key)));
    }
    static const std::set<std::string_view> k_lists = {"requests", "limits",  "allocatable",   "capacity",
                                                       "overhead", "hard",    "used",          "max",
                                                       "min",      "default", "defaultRequest"};
    if (auto checked = check_quantities(value, object, k_lists.contains(key)); !checked) return checked;
  }
  return {};
}

/// Fargate makes a node for one pod, and taints it so that no other goes there. A hand-written one may lack that.
Node with_fargate_taint(Node node) {
  static const Taint k_taint{Symbol("eks.amazonaws.com/compute-type"), Symbol("fargate")};
  const auto* type = node.labels.find(k_taint.key);
  if (type != nullptr && *type == k_taint.value && std::ranges::count(node.taints, k_taint) == 0)
    node.taints.push_back(k_taint);
  return node;
}

std::string_view or_default(std::string_view namespace_name) {
  return namespace_name.empty() ? "default" : namespace_name;
}

class Loader {
 public:
  Loader(const Wanted& wanted, Cluster& cluster)
      : m_wanted(wanted),
        m_needs(wanted),
        m_cluster(cluster),
        m_keeps_troubled(wanted.purpose == Wanted::Purpose::Why),
        m_keeps_operator_pods(wanted.with_operator_pods) {
    for (const auto& object : wanted.change) m_named.insert(object["metadata"]["name"].str());
  }

  Result<> read_file(const std::string& path, std::vector<Finding>& findings) {
    m_withholds = false;
    Proofreader proofreader(path);
    return stream_objects(path, [&](const StreamedObject& object) -> Result<> {
      if (!SnapshotRecord::has_type(object.api_version(), object.kind())) {
        if (auto checked = m_withholds ? Result<>() : proofreader.check(object, findings); !checked) return checked;
        return read(object);
      }
      const auto record = SnapshotRecord::decode(object.project({}));
      if (!record) return fail(object.where() + ": " + record.error().message);
      expect_digests(record->salt);
      note(*record);
      return {};
    });
  }

  /// `fetch` passes each object to the sink that it is given.
  Result<> read_live(const std::string& salt,
                     const std::function<Result<SnapshotRecord>(const LiveReader::Sink&)>& fetch) {
    expect_digests(salt);
    const auto object = ParsedObject::create("<server>");
    return fetch(
               [&](const std::string& json) { return object->parse(json, {}).and_then([&] { return read(*object); }); })
        .map([&](const SnapshotRecord& record) { note(record); });
  }

  /// Pods are added last, because a pod may come before its node.
  void finish() {
    finish_coverage();
    for (const auto& spec : m_lacking_priority) {
      spec->priority =
          static_cast<std::int32_t>(find_priority_class(m_cluster, spec->priority_class.text())["value"].integer_or(0));
    }
    const auto& nodes = m_cluster.nodes();
    for (; !m_pods.empty(); m_pods.pop_front()) {
      auto& [pod, node, nominated, pinned_to] = m_pods.front();
      pod.node = nodes.find(node);
      pod.elsewhere = !node.empty() && pod.node == k_no_node;
      pod.nominated = node.empty() ? nodes.find(nominated) : k_no_node;
      pod.pinned_to = nodes.find(pinned_to);
      pod.elsewhere = pod.elsewhere || (!pinned_to.empty() && pod.pinned_to == k_no_node);
      m_cluster.add_pod(std::move(pod));
    }
  }

 private:
  struct ReadPod {
    Pod pod;
    Symbol node;
    Symbol nominated;
    Symbol pinned_to;
  };

  /// The change's own values are put back for their digests, so that what it leaves as it is compares equal.
  void expect_digests(const std::string& salt) {
    m_withholds = true;
    for (const auto& object : m_wanted.change) m_known.learn(object, salt);
  }

  /// One snapshot fills the gaps of another.
  void note(const SnapshotRecord& record) {
    const auto& added = record.coverage;
    if (!m_coverage.withholds) m_coverage = added;
    m_coverage.taken_at = std::min(m_coverage.taken_at, added.taken_at);
    for (const auto& [kind, namespaces] : added.forbidden)
      m_coverage.forbidden[kind].insert(namespaces.begin(), namespaces.end());
    for (const auto& kind : record.covered) {
      m_cluster.note_kind(kind);
      if (!added.forbidden.contains(kind)) m_whole_kinds.insert(kind);
    }
  }

  /// A dump is taken to be whole wherever it shows an object of a kind.
  void finish_coverage() {
    auto& forbidden = m_coverage.forbidden;
    for (const auto& [kind, namespaces] : m_dumped) {
      if (namespaces.contains("")) m_whole_kinds.insert(kind);
      if (forbidden.contains(kind)) forbidden[kind].insert(namespaces.begin(), namespaces.end());
    }
    for (const auto& kind : m_whole_kinds) forbidden.erase(kind);
    m_needs.narrow(m_coverage);
    m_cluster.set_coverage(m_coverage);
  }

  Result<> read(const StreamedObject& object) {
    // Objects of one kind come together.
    if (object.kind() != m_type.kind || object.api_version() != m_type.api_version) {
      m_type = {std::string(object.api_version()), std::string(object.kind()),
                qualified_kind(object.api_version(), object.kind())};
      m_cluster.note_kind(m_type.qualified);
    }
    const auto& kind = m_type.qualified;
    if (kind == "Event" && !m_keeps_troubled) return {};
    const auto name = object.text_at({"metadata", "name"});
    auto namespace_name = object.text_at({"metadata", "namespace"});
    if (name.empty()) return fail(fmt::format("{}: this {} has no metadata.name", object.where(), object.kind()));
    if (!m_withholds) note_dumped(kind, kind == "Namespace" ? name : namespace_name);
    if (kind == "Pod") return read_pod(object, name, or_default(namespace_name));
    if (kind == "Node") return read_node(object, name);

    const auto* builtin = find_builtin_kind(api_group(object.api_version()), object.kind());
    if (builtin == nullptr && object.api_version() == "v1" &&
        (lowercase(object.kind()) == "pod" || lowercase(object.kind()) == "node"))
      return fail(
          fmt::format(R"({}: there is no kind {}; write "Pod" or "Node")", object.where(), quote(object.kind())));
    if (builtin != nullptr) namespace_name = builtin->namespaced ? or_default(namespace_name) : "";
    if (kind == "LimitRange" || kind == "ResourceQuota") {
      if (auto checked = check_quantities(object.project(m_body), object); !checked) return checked;
    }
    return keep(object, kind, namespace_name);
  }

  void note_dumped(const std::string& kind, std::string_view namespace_name) {
    auto& namespaces = m_dumped[kind];
    if (!namespaces.contains(namespace_name)) namespaces.emplace(namespace_name);
  }

  Result<> keep(const StreamedObject& object, const std::string& kind, std::string_view namespace_name) {
    const auto head = object.project(m_identity);
    auto json = object.json();
    if (!head["kind"] || !head["apiVersion"] || head["metadata"]["namespace"].text() != namespace_name) {
      json = to_json(
          parse_json(json)
              .value_or(Value())
              .with("apiVersion", Value::string(object.api_version()))
              .with("kind", Value::string(object.kind()))
              .with({"metadata", "namespace"}, namespace_name.empty() ? Value() : Value::string(namespace_name)));
    }
    // A custom resource of the change may name no namespace.
    const bool is_nearby = namespace_name.empty() || m_needs.namespaces().contains(namespace_name) ||
                           m_named.contains(head["metadata"]["name"].text());
    if (m_withholds && is_nearby) json = m_known.restore(std::move(json));
    if (!m_withholds && holds_digest(json)) {
      return fail(fmt::format("{}: this {} has withheld values, but the Snapshot record that belongs above it is gone",
                              object.where(), object.kind()));
    }
    m_cluster.load_object(kind, namespace_name, head["metadata"]["name"].text(), std::move(json));
    return {};
  }

  Result<> read_node(const StreamedObject& object, std::string_view name) {
    if (m_cluster.nodes().find(Symbol(name)) != k_no_node) return {};
    const auto tree = object.project(m_node);
    if (auto checked = check_quantities(tree["status"], object); !checked) return checked;
    m_cluster.put_node(with_fargate_taint(Node::decode(tree)));
    return m_named.contains(name) ? keep(object, "Node", {}) : Result<>();
  }

  Result<> read_pod(const StreamedObject& object, std::string_view name, std::string_view namespace_name) {
    if (!m_pod_names.emplace(m_key.assign(namespace_name).append("/").append(name)).second) return {};

    const Symbol node(object.text_at({"spec", "nodeName"}));
    const auto& state = state_of(object, node);
    const auto known_shapes = m_cluster.shape_count();
    const auto shape_id = shape_of(object, namespace_name, state.of_daemon_set);
    if (!shape_id) return fail(shape_id.error());
    const auto& shape = m_cluster.shape(*shape_id);
    if (shape.owner_name.empty() || m_named.contains(name) || (*shape_id >= known_shapes && is_new_revision(shape)) ||
        (m_keeps_troubled && state.is_troubled) ||
        (m_keeps_operator_pods && (shape.owner_kind == "Pod" || !is_workload_kind(shape.owner_kind.text())))) {
      if (auto kept = keep(object, "Pod", namespace_name); !kept) return kept;
    }

    auto& read = m_pods.emplace_back(ReadPod{state.pod, node, state.nominated, {}});
    auto& pod = read.pod;
    pod.name = name;
    pod.shape = *shape_id;
    pod.created =
        std::min(parse_time(object.text_at({"metadata", "creationTimestamp"})).value_or(0), k_simulated_epoch - 1);
    pod.started =
        parse_time(object.text_at({"status", "startTime"})).value_or(std::numeric_limits<std::int32_t>::max());
    pod.claims = shape.spec->claims(name);
    if (state.of_daemon_set) read.pinned_to = node.empty() ? pinned_node(object) : node;
    return {};
  }

  /// Most pods are in one of a few states, and only the first in each is decoded.
  const PodState& state_of(const StreamedObject& object, Symbol node) {
    m_key = node.empty() ? "-" : "+";
    object.append_key(m_pod_state, m_key);
    auto found = m_states.find(m_key);
    if (found == m_states.end()) {
      const auto tree = object.project(m_pod_state).with({"spec", "nodeName"}, Value::string(node.text()));
      found = m_states.emplace(m_key, PodState::decode(tree)).first;
    }
    return found->second;
  }

  Symbol pinned_node(const StreamedObject& object) const {
    const auto tree = object.project(m_node_affinity);
    const auto& required = tree["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    return Symbol(required["nodeSelectorTerms"].at(0)["matchFields"].at(0)["values"].at(0).text());
  }

  bool is_new_revision(const PodShape& shape) {
    static const Symbol k_revision("controller-revision-hash");
    const auto* revision = shape.labels.find(k_revision);
    return m_revisions.emplace(shape.namespace_name, shape.owner_name, revision != nullptr ? *revision : Symbol())
        .second;
  }

  /// Only the first of many alike pods is decoded. The others cost a key and two look-ups.
  Result<ShapeId> shape_of(const StreamedObject& object, std::string_view namespace_name, bool of_daemon_set) {
    m_key.clear();
    object.append_key(m_spec_key, m_key);
    if (!of_daemon_set) object.append_key(m_node_affinity, m_key);
    auto& spec = m_specs[m_key];
    // A volume's name is left out of the key, since the token's is random. It counts only where it names a claim.
    const auto is_ephemeral = [](const ClaimVolume& volume) { return volume.claim.empty(); };
    if (!spec || std::ranges::any_of(spec->claim_volumes, is_ephemeral)) {
      const auto tree =
          object.project(m_spec).with("apiVersion", Value::string("v1")).with("kind", Value::string("Pod"));
      if (auto checked = check_quantities(tree["spec"], object); !checked) return fail(checked.error());
      spec = std::make_shared<PodSpec>(PodSpec::decode(with_defaults(tree)));
      if (!tree["spec"]["priority"] && !spec->priority_class.empty()) m_lacking_priority.push_back(spec);
    }

    const auto address = std::bit_cast<std::array<char, sizeof(void*)>>(spec.get());
    m_key.assign(address.begin(), address.end());
    object.append_key(m_shape, m_key);
    const bool may_use_gpu = spec->may_use_gpu();
    if (may_use_gpu) object.append_key(m_gpu, m_key);
    const auto [entry, is_new] = m_shapes.try_emplace(m_key);
    if (is_new) {
      auto shape = PodShape::decode(object.project(m_shape), spec);
      shape.namespace_name = Symbol(namespace_name);
      if (may_use_gpu) shape.gpu_pod = object.project(m_gpu);
      entry->second = m_cluster.add_shape(std::move(shape));
    }
    return entry->second;
  }

  static Projection whole_spec() {
    std::string fields(PodSpec::k_fields);
    for (const auto& [mark, more] : {std::pair{"affinity{", "nodeAffinity "}, {"volumes{", "name "}}) {
      fields.insert(fields.find(mark) + std::string_view(mark).size(), more);
    }
    return Projection::parse(fields);
  }

  const Projection m_identity = Projection::parse("apiVersion kind metadata{name namespace}");
  const Projection m_body = Projection::parse("spec status");
  const Projection m_node = Projection::parse(Node::k_fields);
  const Projection m_shape = Projection::parse(PodShape::k_fields);
  const Projection m_gpu = Projection::parse(PodShape::k_gpu_fields);
  const Projection m_spec_key = Projection::parse(PodSpec::k_fields);
  const Projection m_spec = whole_spec();
  const Projection m_node_affinity = Projection::parse("spec{affinity{nodeAffinity}}");
  const Projection m_pod_state = Projection::parse(PodState::k_fields);

  const Wanted& m_wanted;
  Needs m_needs;
  Cluster& m_cluster;
  bool m_keeps_troubled;
  bool m_keeps_operator_pods;
  bool m_withholds = false;  ///< Of what is being read.
  KnownValues m_known;
  Coverage m_coverage;
  Coverage::Names m_whole_kinds;
  std::map<std::string, Coverage::Names> m_dumped;  ///< Namespaces by kind, in files that have no record.
  std::set<std::string, std::less<>> m_named;
  std::unordered_set<std::string> m_pod_names;
  std::set<std::tuple<Symbol, Symbol, Symbol>> m_revisions;
  std::unordered_map<std::string, std::shared_ptr<PodSpec>> m_specs;
  std::vector<std::shared_ptr<PodSpec>> m_lacking_priority;  ///< Of hand-written pods, which admission never saw.
  std::unordered_map<std::string, ShapeId> m_shapes;
  std::unordered_map<std::string, PodState> m_states;
  std::string m_key;
  struct {
    std::string api_version;
    std::string kind;
    std::string qualified;
  } m_type;  ///< Of the last object.
  std::deque<ReadPod> m_pods;
};

}  // namespace

Result<std::vector<Finding>> load_snapshot(std::span<const std::string> paths, const Wanted& wanted, Cluster& cluster) {
  Loader loader(wanted, cluster);
  std::vector<Finding> findings;
  for (const auto& path : paths) {
    if (auto read = loader.read_file(path, findings); !read) return fail(read.error());
  }
  loader.finish();
  return findings;
}

Result<> load_live(api::Client& client, const std::string& home, const Wanted& wanted, Cluster& cluster) {
  const auto reader = LiveReader::open(client);
  if (!reader) return fail(reader.error());
  const Needs needs(wanted);
  if (wanted.on_namespace && !wanted.namespace_name.empty()) {
    Cluster nearby;
    Loader loader(wanted, nearby);
    const auto fetch = [&](const LiveReader::Sink& sink) { return reader->read_namespaces(needs, sink); };
    if (auto read = loader.read_live(reader->salt(), fetch); !read) return read;
    loader.finish();
    wanted.on_namespace(nearby);
  }
  Loader loader(wanted, cluster);
  const auto fetch = [&](const LiveReader::Sink& sink) {
    return reader->read(needs, home, cluster.described_kinds(), sink);
  };
  return loader.read_live(reader->salt(), fetch).map([&] { loader.finish(); });
}

}  // namespace podfit
