#include "source/live.hpp"

#include <fmt/core.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"
#include "model/operator_settings.hpp"
#include "model/plural.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

using Reach = Needs::Reach;

/// The reasons that tell why a pod does not run. Other Events are noise, or free text from any controller.
constexpr std::string_view k_event_reasons[] = {
    "BackOff",
    "BackoffLimitExceeded",
    "DeadlineExceeded",
    "ErrImageNeverPull",
    "Evicted",
    "ExternalProvisioning",
    "Failed",
    "FailedAttachVolume",
    "FailedBinding",
    "FailedCreate",
    "FailedCreatePodContainer",
    "FailedCreatePodSandBox",
    "FailedDaemonPod",
    "FailedMapVolume",
    "FailedMount",
    "FailedPostStartHook",
    "FailedScheduling",
    "FailedToRetrieveImagePullSecret",
    "InspectFailed",
    "NetworkNotReady",
    "NodeAffinity",
    "NodeNotReady",
    "NodePorts",
    "Nominated",
    "NotTriggerScaleUp",
    "Preempted",
    "Preempting",
    "ProvisioningFailed",
    "ReplicaSetCreateError",
    "TopologyAffinityError",
    "TriggeredScaleUp",
    "UnexpectedAdmissionError",
    "Unhealthy",
};

constexpr std::string_view k_event_subjects[] = {"CronJob",
                                                 "DaemonSet",
                                                 "Deployment",
                                                 "Job",
                                                 "PersistentVolumeClaim",
                                                 "Pod",
                                                 "ReplicaSet",
                                                 "ReplicationController",
                                                 "StatefulSet"};

bool explains_a_pod(const Value& event) {
  const auto reason = event["reason"].text();
  return std::ranges::count(k_event_subjects, event["involvedObject"]["kind"].text()) > 0 &&
         (std::ranges::count(k_event_reasons, reason) > 0 || reason.starts_with("OutOf") ||
          (reason == "Killing" && event["message"].text().find(" probe") != std::string_view::npos));
}

/// One reading of the cluster.
class Pass {
 public:
  Pass(api::Client& client, SnapshotRecord blank, const LiveReader::Sink& sink)
      : m_client(client), m_record(std::move(blank)), m_sink(sink) {}

  SnapshotRecord& record() { return m_record; }

  Result<> read_everywhere(const SnapshotKind& kind, const Coverage::Names& fallback) {
    return with_resource(kind, [&](const api::Resource& resource) -> Result<> {
      const auto is_read = list(resource, {});
      if (!is_read) return fail(is_read.error());
      return *is_read ? Result<>() : read_in(resource, fallback, true);
    });
  }

  /// With `hides_rest`, the kind is recorded as unknown elsewhere, even if all these namespaces can be read.
  Result<> read_in(const SnapshotKind& kind, const Coverage::Names& namespaces, bool hides_rest) {
    return with_resource(kind,
                         [&](const api::Resource& resource) { return read_in(resource, namespaces, hides_rest); });
  }

  /// `home` is the namespace of a custom resource that names none, if its kind turns out to need one.
  Result<> read_named(const ObjectName& name, const std::string& home) {
    return with_resource(name.api_version, name.kind, [&](const api::Resource& resource) {
      const auto& written = name.namespace_name.empty() ? home : name.namespace_name;
      const auto namespace_name = resource.namespaced ? written : std::string();
      return get(resource, namespace_name, name.name).map([&](bool is_read) {
        auto& tried = m_tried_singly[kind_of(resource)];
        (is_read ? tried.allowed : tried.refused).insert(namespace_name);
      });
    });
  }

  /// An aggregated API is often down or forbidden. Only a fault of the sink is an error.
  Result<> read_if_offered(const SnapshotKind& kind) {
    const auto found = m_client.discover(kind.api_version, kind.kind).value_or(std::nullopt);
    if (!found) return {};
    Result<> passed;
    std::ignore = m_client.list({*found, {}}, [&](std::string_view json) {
      const auto page = parse_json(json).value_or(Value());
      for (const auto& item : page["items"].items()) passed = passed.and_then([&] { return pass_on(*found, item); });
      return passed;
    });
    return passed;
  }

  /// For a reading that lists the ConfigMaps of other namespaces only. It says nothing of what is covered.
  Result<> read_autoscaler_status() {
    const api::Resource resource{"v1", "ConfigMap", "configmaps", true};
    const auto reply = m_client.get(resource, "kube-system", "cluster-autoscaler-status");
    if (!reply) return fail(reply.error());
    return reply->is_ok() ? pass_on(resource, reply->body) : Result<>();
  }

  /// The same for the settings of the operators whose webhooks were read, wherever `is_listed` is false.
  Result<> read_operator_settings(const std::function<bool(const std::string&)>& is_listed) {
    const api::Resource resource{"v1", "ConfigMap", "configmaps", true};
    for (const auto& [namespace_name, name] : m_settings) {
      if (is_listed(namespace_name)) continue;
      const auto reply = m_client.get(resource, namespace_name, name);
      if (!reply) return fail(reply.error());
      if (auto passed = reply->is_ok() ? pass_on(resource, reply->body) : Result<>(); !passed) return passed;
    }
    return {};
  }

  /// Each ConstraintTemplate that was read makes a kind of its own.
  Result<> read_constraints() {
    for (const auto& kind : m_constraint_kinds) {
      if (auto read = read_everywhere({"constraints.gatekeeper.sh/v1beta1", kind}, {}); !read) return read;
    }
    return {};
  }

  /// A namespace counts as readable only if each object that was asked for there is.
  void note_refused_objects() {
    for (const auto& [kind, tried] : m_tried_singly) {
      if (tried.refused.empty()) continue;
      auto& readable = m_record.coverage.forbidden[kind];
      std::ranges::set_difference(tried.allowed, tried.refused, std::inserter(readable, readable.end()));
      readable.erase("");
    }
  }

 private:
  struct Tried {
    Coverage::Names allowed;
    Coverage::Names refused;
  };

  static std::string kind_of(const api::Resource& resource) {
    return qualified_kind(resource.api_version, resource.kind);
  }

  /// Most clusters serve few of the custom resources of a snapshot.
  Result<> with_resource(const SnapshotKind& kind, const std::function<Result<>(const api::Resource&)>& read) {
    const auto group = api_group(kind.api_version);
    if (find_builtin_kind(group, kind.kind) != nullptr) return with_resource(kind.api_version, kind.kind, read);
    std::vector<std::string> versions = {std::string(kind.api_version)};
    for (const auto other : split(kind.other_versions, ' ')) {
      if (!other.empty()) versions.push_back(fmt::format("{}/{}", group, other));
    }
    for (const auto& version : versions) {
      const auto found = m_client.discover(version, kind.kind);
      // The list then tells whether it is forbidden, not served, or failing.
      if (!found) return read({version, std::string(kind.kind), plural_of(group, kind.kind), kind.is_namespaced});
      if (const auto& resource = *found) return read(*resource);
    }
    // Anybody may learn that it is not served, so that alone must not count as having read something.
    if (!m_record.covered.empty()) m_record.covered.insert(qualified_kind(kind.api_version, kind.kind));
    return {};
  }

  /// A kind that is not served has no objects, and so is covered.
  Result<> with_resource(std::string_view api_version, std::string_view kind,
                         const std::function<Result<>(const api::Resource&)>& read) {
    if (const auto* builtin = find_builtin_kind(api_group(api_version), kind))
      return read({std::string(api_version), std::string(kind), std::string(builtin->plural), builtin->namespaced});
    const auto found = m_client.discover(api_version, kind);
    if (!found) return fail(found.error());
    if (const auto& resource = *found) return read(*resource);
    m_record.covered.insert(qualified_kind(api_version, kind));
    return {};
  }

  Result<> read_in(const api::Resource& resource, const Coverage::Names& namespaces, bool hides_rest) {
    Coverage::Names readable;
    for (const auto& name : namespaces) {
      if (!resource.namespaced && kind_of(resource) != "Namespace") break;
      const auto is_read = resource.namespaced ? list(resource, name) : get(resource, {}, name);
      if (!is_read) return fail(is_read.error());
      if (*is_read) readable.insert(name);
    }
    if (hides_rest || readable != namespaces) m_record.coverage.forbidden[kind_of(resource)] = std::move(readable);
    return {};
  }

  /// False if it is forbidden.
  Result<bool> list(const api::Resource& resource, const std::string& namespace_name) {
    // No URL can spell such a namespace, and none can exist. That is the manifest's fault, and is reported as such.
    if (namespace_name.starts_with('.') || namespace_name.find_first_of("/%") != std::string::npos) {
      m_record.covered.insert(kind_of(resource));
      return true;
    }
    const auto listed = m_client.list({resource, namespace_name}, [&](std::string_view json) -> Result<> {
      const auto page = parse_json(json);
      if (!page) return fail(fmt::format("the server's list of {}: {}", resource.plural, page.error().message));
      for (const auto& item : (*page)["items"].items()) {
        if (auto passed = pass_on(resource, item); !passed) return passed;
      }
      return {};
    });
    if (!listed) return fail(listed.error());
    if (*listed != api::Listed::Forbidden) m_record.covered.insert(kind_of(resource));
    return *listed != api::Listed::Forbidden;
  }

  /// False if it is forbidden.
  Result<bool> get(const api::Resource& resource, std::string_view namespace_name, std::string_view name) {
    const auto reply = m_client.get(resource, namespace_name, name);
    if (!reply) return fail(reply.error());
    if (reply->status == 403) return false;
    if (!reply->is_ok() && reply->status != 404) {
      return fail(fmt::format("cannot read {} {}: the server answers {}: {}", resource.kind, quote(name), reply->status,
                              reply->body["message"].text()));
    }
    m_record.covered.insert(kind_of(resource));
    return (reply->is_ok() ? pass_on(resource, reply->body) : Result<>()).map([] { return true; });
  }

  Result<> pass_on(const api::Resource& resource, const Value& item) {
    std::vector<Member> members = {{"apiVersion", Value::string(resource.api_version)},
                                   {"kind", Value::string(resource.kind)}};
    std::ranges::copy_if(item.members(), std::back_inserter(members),
                         [](const Member& each) { return each.key != "apiVersion" && each.key != "kind"; });
    auto object = Value::object(std::move(members));
    if (kind_of(resource) == "Event") {
      if (!explains_a_pod(object)) return {};
      const auto message = object["message"].str();
      const auto subject = is_denial(message) ? subject_of(object) : Value();
      object = object.with("message", Value::string(scrubbed(message, subject)));
    }
    note_leads(object);
    return m_sink(to_json(
        withhold(with_mesh_settings(object), [&](const Value& value) { return digest_of(value, m_record.salt); })));
  }

  /// What else the object makes worth reading.
  void note_leads(const Value& object) {
    const auto kind = object["kind"].text();
    if (const auto& made = object["spec"]["crd"]["spec"]["names"]["kind"]; made && kind == "ConstraintTemplate")
      m_constraint_kinds.insert(made.str());
    if (kind != "MutatingWebhookConfiguration") return;
    for (const auto& webhook : object["webhooks"].items()) {
      const auto& home = webhook["clientConfig"]["service"]["namespace"];
      for (auto& name : home ? settings_behind(webhook) : std::vector<std::string>())
        m_settings.emplace(home.str(), std::move(name));
    }
  }

  /// The object that an Event is about; missing if it cannot be read, or is another of the same name by now.
  Value subject_of(const Value& event) {
    const auto& about = event["involvedObject"];
    const auto* builtin = find_builtin_kind(api_group(about["apiVersion"].text()), about["kind"].text());
    if (builtin == nullptr || about["name"].empty() || about["namespace"].empty()) return {};
    const auto key = to_json(about.without("resourceVersion"));
    if (key != m_last_subject.first) {
      const auto reply =
          m_client.get({about["apiVersion"].str(), about["kind"].str(), std::string(builtin->plural), true},
                       about["namespace"].text(), about["name"].text());
      const bool is_it = reply && reply->is_ok() && reply->body["metadata"]["uid"] == about["uid"];
      m_last_subject = {key, is_it ? reply->body : Value()};
    }
    return m_last_subject.second;
  }

  api::Client& m_client;
  SnapshotRecord m_record;
  const LiveReader::Sink& m_sink;
  std::map<std::string, Tried> m_tried_singly;
  std::set<std::string> m_constraint_kinds;
  std::set<std::pair<std::string, std::string>> m_settings;  ///< ConfigMaps, by namespace and name.
  std::pair<std::string, Value> m_last_subject;              ///< An object's Events are listed together.
};

/// Whether an object of the change has to be asked for by its name.
bool is_read_singly(const Value& object, const Needs& needs) {
  const auto name = name_of(object);
  const auto kind = qualified_kind(name.api_version, name.kind);
  if (kind == "Secret" || name.name.empty() || check_served(object)) return false;
  const auto kinds = snapshot_kinds();
  const auto found = std::ranges::find(
      kinds, kind, [](const SnapshotKind& each) { return qualified_kind(each.api_version, each.kind); });
  return found == kinds.end() || needs.reach(*found) == Reach::NamedObjects;
}

bool lists_config_maps(const Needs& needs, const SnapshotRecord& record, const std::string& namespace_name) {
  const bool was_asked = needs.reach({"v1", "ConfigMap", SnapshotKind::Use::Nearby}) == Reach::Everywhere ||
                         needs.namespaces().contains(namespace_name);
  return was_asked && !record.coverage.hides("ConfigMap", namespace_name);
}

/// The settings name a kind with its group alone, so the usual versions are tried. One that is read anyway is not.
Result<> read_described(Pass& pass, const Value& described, const Coverage::Names& fallback) {
  for (const auto& entry : described.items()) {
    const auto qualified = entry["kind"].text();
    const auto dot = qualified.find('.');
    const auto is_it = [&](const SnapshotKind& each) {
      return qualified_kind(each.api_version, each.kind) == qualified;
    };
    if (dot == k_nowhere || std::ranges::any_of(snapshot_kinds(), is_it)) continue;
    const auto version = fmt::format("{}/v1", qualified.substr(dot + 1));
    const SnapshotKind kind{version, qualified.substr(0, dot), SnapshotKind::Use::Model, true,
                            "v2 v1beta2 v1beta1 v2beta1 v2alpha1 v1alpha3 v1alpha2 v1alpha1"};
    if (auto read = pass.read_everywhere(kind, fallback); !read) return read;
  }
  return {};
}

/// What placing pods needs beyond the kinds of the table.
Result<> read_beyond_the_table(Pass& pass, const Needs& needs, const Value& described,
                               const Coverage::Names& fallback) {
  const auto is_listed = [&](const std::string& name) { return lists_config_maps(needs, pass.record(), name); };
  return (is_listed("kube-system") ? Result<>() : pass.read_autoscaler_status())
      .and_then([&] { return pass.read_operator_settings(is_listed); })
      .and_then([&] { return pass.read_constraints(); })
      .and_then([&] { return read_described(pass, described, fallback); });
}

}  // namespace

Result<LiveReader> LiveReader::open(api::Client& client) {
  const auto version = client.server_version();
  if (!version) return fail(version.error());
  std::array<unsigned char, 16> random{};
  if (RAND_bytes(random.data(), random.size()) != 1) return fail("the system gives no random numbers for a salt");
  SnapshotRecord blank{{client.context(), *version, {}, true, {}}, {}, {}};
  for (const auto byte : random) blank.salt += fmt::format("{:02x}", byte);
  return LiveReader(client, std::move(blank));
}

Result<SnapshotRecord> LiveReader::read(const Needs& needs, const std::string& home, const Value& described,
                                        const Sink& sink) const {
  Pass pass(*m_client, m_blank, sink);
  auto fallback = needs.namespaces();
  if (!home.empty()) fallback.insert(home);
  for (const auto& kind : snapshot_kinds()) {
    const auto reach = needs.reach(kind);
    if (reach != Reach::Everywhere && reach != Reach::Namespaces) continue;
    if (kind.use == SnapshotKind::Use::Measurement || kind.use == SnapshotKind::Use::Devices ||
        kind.use == SnapshotKind::Use::Alerts) {
      if (const auto read = pass.read_if_offered(kind); !read) return fail(read.error());
      continue;
    }
    const auto read = reach == Reach::Everywhere ? pass.read_everywhere(kind, fallback)
                                                 : pass.read_in(kind, needs.namespaces(), false);
    if (!read) return fail(read.error());
  }
  const bool places_pods = needs.reach({"v1", "Node"}) == Reach::Everywhere;
  if (places_pods) {
    if (const auto read = read_beyond_the_table(pass, needs, described, fallback); !read) return fail(read.error());
  }
  for (const auto& object : needs.named_objects()) {
    if (!is_read_singly(object, needs)) continue;
    if (const auto read = pass.read_named(name_of(object), home); !read) return fail(read.error());
  }
  pass.note_refused_objects();
  return std::move(pass.record());
}

Result<SnapshotRecord> LiveReader::read_namespaces(const Needs& needs, const Sink& sink) const {
  Pass pass(*m_client, m_blank, sink);
  for (const auto& kind : snapshot_kinds()) {
    if (needs.reach(kind) == Reach::Nothing) continue;
    if (const auto read = pass.read_in(kind, needs.namespaces(), true); !read) return fail(read.error());
  }
  return std::move(pass.record());
}

}  // namespace podfit
