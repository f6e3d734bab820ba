#include "analysis/why/symptoms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/origins.hpp"
#include "analysis/why/kubelet_messages.hpp"
#include "analysis/why/workloads.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"

namespace podfit::why {
namespace {

/// Reads one pod.
class Examination {
 public:
  Examination(const Value& pod, const Cluster& cluster, const Events& events)
      : m_pod(pod), m_status(masked(pod)["status"]), m_cluster(cluster), m_events(events.about(pod)) {}

  std::vector<Symptom> run() {
    if (m_status["phase"].text() == "Succeeded") return {};
    if (m_pod["metadata"]["deletionTimestamp"]) {
      examine_deletion();
    } else if (m_status["phase"].text() == "Failed" && m_status["reason"]) {
      examine_failure();
    } else {
      for (const auto& [statuses, list] :
           {std::pair{"initContainerStatuses", "initContainers"}, {"containerStatuses", "containers"}}) {
        const auto containers = m_pod["spec"][list].items();
        for (const auto& status : m_status[statuses].items()) {
          const auto spec =
              std::ranges::find(containers, status["name"], [](const Value& each) { return each["name"]; });
          if (spec != containers.end()) examine_container(*spec, status, list == std::string_view("initContainers"));
        }
      }
      const auto is_present = [](const Symptom& each) { return !each.over_since; };
      if (std::ranges::none_of(m_found, is_present)) examine_start();
    }
    return std::move(m_found);
  }

 private:
  std::string_view namespace_name() const { return m_pod["metadata"]["namespace"].text(); }
  std::string node_name() const { return m_pod["spec"]["nodeName"].str(); }

  /// The latest with one of these reasons whose message holds `part`; empty if there is none.
  std::string event(std::initializer_list<std::string_view> reasons, std::string_view part = {},
                    std::string_view container = {}) const {
    const auto found = std::ranges::find_if(m_events, [&](const Event& each) {
      return std::ranges::count(reasons, each.reason) > 0 && contains(each.message, part) &&
             (container.empty() || each.container.empty() || each.container == container);
    });
    return found == m_events.end() ? "" : found->message;
  }

  bool is_node_down() const {
    const auto node = m_cluster.nodes().find(Symbol(node_name()));
    return node != k_no_node && std::ranges::any_of(m_cluster.nodes()[node].taints, [](const Taint& taint) {
             return taint.key == "node.kubernetes.io/unreachable" || taint.key == "node.kubernetes.io/not-ready";
           });
  }

  /// `256Mi, from LimitRange ml/limits`.
  static std::string amount_of(const Value& container, std::string_view side, std::string_view resource) {
    const auto& value = container["resources"][side][resource];
    if (!value) return "none";
    if (const auto* injector = injector_of(value))
      return fmt::format("{}, which it did not set: from {}", value.text(), injector->actor);
    return value.origin() != nullptr ? value.str() + ", copied from its limit" : value.str();
  }

  void examine_deletion() {
    const auto& metadata = m_pod["metadata"];
    std::vector<std::string> finalizers;
    for (const auto& each : metadata["finalizers"].items()) finalizers.push_back(each.str());
    // The kubelet sets the grace period to 0 once it has stopped the pod.
    if (is_node_down()) {
      m_found.push_back({"pod-stuck-terminating",
                         "no kubelet confirms its deletion",
                         "the node " + node_name() + ", which is down",
                         Severity::Warning,
                         {},
                         {{"node", node_name()}},
                         "bring the node back, or taint it node.kubernetes.io/out-of-service once it is surely off"});
    } else if (!finalizers.empty() && metadata["deletionGracePeriodSeconds"].integer_or(-1) == 0) {
      m_found.push_back({"pod-stuck-terminating",
                         "it is deleted, and held by " + abridged(finalizers),
                         "the finalizer " + finalizers.front(),
                         Severity::Warning,
                         {},
                         {},
                         "see whether the controller that owns the finalizer runs"});
    }
  }

  void examine_failure() {
    const auto reason = m_status["reason"].str();
    const auto message = m_status["message"].str();
    if (reason == "Evicted" && !contains_any(message, {"Pod was rejected", "The node had condition"}))
      return examine_eviction(message);
    const bool is_refusal = reason.starts_with("OutOf") || reason == "Evicted" ||
                            contains_any(message, {"Pod was rejected", "Predicate ", "Pod Node didn't"}) ||
                            contains_any(reason, {"Admission", "Affinity", "Forbidden", "NodePorts", "NotSupported",
                                                  "Alignment", "AppArmor"});
    if (is_refusal) {
      m_found.push_back(
          {"pod-rejected",
           fmt::format("the kubelet refuses it ({})", reason),
           fmt::format("the kubelet of {} ({})", node_name(), reason),
           Severity::Error,
           message,
           {{"node", node_name()}},
           m_pod["spec"]["nodeName"].origin() == nullptr
               ? "spec.nodeName skips the scheduler, so nothing checked that the pod fits; use a nodeSelector instead"
               : "unless spec.nodeName skips the scheduler, the node was not as the scheduler saw it: look at its "
                 "devices and its static pods"});
      if (reason == "Evicted") m_found.back().help = "the node takes no such pod while it is under that pressure";
    } else {
      m_found.push_back({"pod-failed",
                         fmt::format("it has failed ({})", reason),
                         fmt::format("a failure ({})", reason),
                         Severity::Error,
                         message,
                         {{"node", node_name()}}});
    }
  }

  void examine_eviction(const std::string& message) {
    const auto resource = evicted_for(message);
    const bool is_requested = resource == "memory" || resource == "ephemeral-storage";
    const bool is_pressure = contains(message, "low on resource");
    Symptom symptom{"pod-evicted",
                    is_pressure ? "it is evicted, since its node ran short" : "it is evicted",
                    is_pressure
                        ? fmt::format("{} pressure on {}", resource.empty() ? "resource" : resource, node_name())
                        : "a storage limit of their own",
                    Severity::Error,
                    message,
                    {{"node", node_name()}, {"QoS class", std::string(qos_class(m_pod["spec"]))}}};
    if (is_pressure && !resource.empty()) symptom.headline += " of " + resource;
    for (const auto& container : is_requested ? m_pod["spec"]["containers"].items() : std::span<const Value>()) {
      symptom.facts.push_back(
          {"container " + quote(container["name"].text()),
           fmt::format("{} request {}; limit {}", resource, amount_of(container, "requests", resource),
                       amount_of(container, "limits", resource))});
    }
    symptom.help = is_pressure
                       ? "the kubelet first evicts pods that use more than they request, so request what it really uses"
                       : "raise the limit that the message names, or write less";
    if (is_pressure && !is_requested) symptom.help = "see what else on the node uses it up";
    m_found.push_back(std::move(symptom));
  }

  void examine_container(const Value& container, const Value& status, bool is_init) {
    const auto name = fmt::format("{}container {}", is_init ? "init " : "", quote(container["name"].text()));
    const auto reason = status["state"]["waiting"]["reason"].text();
    const auto message = status["state"]["waiting"]["message"].str();
    if (contains_any(reason, {"ImagePull", "ImageName", "ImageNeverPull", "ImageInspect", "RegistryUnavailable",
                              "SignatureValidation"}))
      return examine_pull(container, name, message);
    if (contains_any(reason, {"CreateContainer", "RunContainer", "StartHook", "CreateHook"}))
      return examine_refused_start(name + " cannot start", message);

    const auto& ended =
        status["state"]["terminated"] ? status["state"]["terminated"] : status["lastState"]["terminated"];
    const bool restarts = is_init ? is_sidecar(container) : m_pod["spec"]["restartPolicy"].text() == "Always";
    const bool has_succeeded = ended["exitCode"].integer_or(0) == 0 && ended["reason"].text() != "OOMKilled";
    if (!ended && reason == "CrashLoopBackOff") {
      m_found.push_back({"container-crashes",
                         name + " is in CrashLoopBackOff",
                         "a crash of " + container["image"].str(),
                         Severity::Error,
                         message,
                         {},
                         log_help(container, true)});
    }
    // The kubelet makes up the code 137 for a container that it has lost track of.
    if (!ended || (has_succeeded && !restarts) || ended["reason"].text() == "ContainerStatusUnknown") return;
    if (contains_any(ended["reason"].text(), {"StartError", "ContainerCannotRun"}))
      return examine_refused_start(name + " cannot start", ended["message"].str());

    const auto restart_count = status["restartCount"].integer_or(0);
    const auto probe = event({"Killing"}, " probe", container["name"].text());
    auto symptom = ended["reason"].text() == "OOMKilled"                     ? out_of_memory(container, name)
                   : !probe.empty() || was_probed_to_death(container, ended) ? probe_kill(container, name)
                   : has_succeeded                                           ? clean_exit(name)
                                   : crash(container, name, ended, restart_count);
    if (restart_count > 0) symptom.facts.push_back({"restarts", std::to_string(restart_count)});
    const auto started = parse_time(ended["startedAt"].text());
    const auto finished = parse_time(ended["finishedAt"].text());
    if (started && finished && *started > 0)
      symptom.facts.push_back({"its last run", fmt::format("took {} s, and ended at {}", *finished - *started,
                                                           ended["finishedAt"].text())});
    if (status["ready"].is_true()) {
      symptom.severity = Severity::Warning;
      symptom.over_since = finished.value_or(INT64_MAX);
      symptom.facts.push_back({"now", "it is ready again"});
    }
    m_found.push_back(std::move(symptom));
  }

  void examine_pull(const Value& container, const std::string& name, const std::string& waiting) {
    const auto image = container["image"].str();
    auto message = event({"Failed"}, "Failed to pull image", container["name"].text());
    if (message.empty()) message = waiting;
    Symptom symptom{"image-pull-failed", fmt::format("the image {} of {} cannot be pulled", image, name),
                    "the image " + image, Severity::Error, message};
    if (const auto* injector = injector_of(container["image"]))
      symptom.facts.push_back({"image", "is set by " + injector->actor});
    if (auto secrets = event({"FailedToRetrieveImagePullSecret"}); !secrets.empty())
      symptom.facts.push_back({"also", std::move(secrets)});
    symptom.help = pull_help(message, image, m_pod);
    m_found.push_back(std::move(symptom));
  }

  void examine_refused_start(const std::string& headline, const std::string& message) {
    m_found.push_back(refused_start(headline, message, m_cluster, namespace_name()));
  }

  Symptom out_of_memory(const Value& container, const std::string& name) const {
    const auto& own = container["resources"]["limits"]["memory"];
    const auto& limit = own ? own : m_pod["spec"]["resources"]["limits"]["memory"];
    Symptom symptom{"container-oom-killed", name + " is OOMKilled, and has no memory limit",
                    "memory running out on " + node_name()};
    symptom.facts = {
        {"memory limit", own || !limit ? amount_of(container, "limits", "memory") : limit.str() + " for the whole pod"},
        {"memory request", amount_of(container, "requests", "memory")}};
    symptom.help = "its node ran out of memory; request what it really uses, so that the scheduler leaves it room";
    if (!limit) return symptom;
    const auto* injector = injector_of(limit);
    symptom.headline = fmt::format("{} is OOMKilled at its memory limit of {}", name, limit.text());
    symptom.cause = injector != nullptr ? "the memory limit of " + injector->actor : "a memory limit that is too low";
    symptom.help = injector != nullptr
                       ? "give the container a memory limit of its own, above what it needs"
                       : "raise the limit and the request, or cap what the program takes, such as its heap";
    return symptom;
  }

  /// A probe's kill is a SIGTERM, and a SIGKILL if that is ignored.
  bool was_probed_to_death(const Value& container, const Value& ended) const {
    const auto code = ended["exitCode"].integer_or(0);
    return (code == 0 || code == 137 || code == 143) &&
           !event({"Unhealthy"}, "Liveness probe", container["name"].text()).empty();
  }

  Symptom probe_kill(const Value& container, const std::string& name) const {
    const bool is_startup = !event({"Killing"}, "startup probe", container["name"].text()).empty();
    const auto& probe = container[is_startup ? "startupProbe" : "livenessProbe"];
    const auto* which = is_startup ? "startup" : "liveness";
    const auto patience = probe["initialDelaySeconds"].integer_or(0) +
                          (probe["periodSeconds"].integer_or(10) * probe["failureThreshold"].integer_or(3));
    return {
        "container-crashes",
        fmt::format("{} is killed, since its {} probe fails", name, which),
        fmt::format("a {} probe that fails", which),
        Severity::Error,
        event({"Unhealthy"}, is_startup ? "Startup probe" : "Liveness probe", container["name"].text()),
        {{fmt::format("its {} probe", which), fmt::format("gives it about {} s from its start", patience)}},
        "if it only starts slowly, give it a startupProbe with time enough; otherwise check the probe's port and path"};
  }

  static Symptom clean_exit(const std::string& name) {
    return {"container-exits",
            name + " exits with 0, and is restarted each time",
            "a container that ends and is restarted",
            Severity::Error,
            {},
            {{"restartPolicy", "Always, which restarts a container that succeeded too"}},
            "run a task as a Job, a CronJob or an init container; keep a server in the foreground"};
  }

  Symptom crash(const Value& container, const std::string& name, const Value& ended, std::int64_t restart_count) const {
    const auto code = ended["exitCode"].integer_or(0);
    const auto meaning = exit_meaning(code);
    return {"container-crashes",
            fmt::format("{} exits with {}{}", name, code, meaning.empty() ? "" : fmt::format(" ({})", meaning)),
            "a crash of " + container["image"].str(),
            Severity::Error,
            {},
            {},
            log_help(container, restart_count > 0)};
  }

  std::string log_help(const Value& container, bool is_previous) const {
    return fmt::format("read its log: kubectl logs -n {} {} -c {}{}", namespace_name(),
                       m_pod["metadata"]["name"].text(), container["name"].text(), is_previous ? " --previous" : "");
  }

  /// For a pod whose containers have nothing to tell.
  void examine_start() {
    const auto ready = condition_of(Value::object({{"status", m_status}}), "Ready");
    if (ready["status"].text() == "True") return;
    if (m_status["phase"].text() == "Failed") {
      m_found.push_back({"pod-failed",
                         "it has failed, and its status does not say why",
                         "a failure with no reason",
                         Severity::Error,
                         m_status["message"].str(),
                         {{"node", node_name()}}});
    } else if (is_node_down() || m_status["phase"].text() == "Unknown") {
      m_found.push_back({"pod-not-ready",
                         "its node does not report",
                         "the node " + node_name() + ", which is down",
                         Severity::Warning,
                         {},
                         {{"node", node_name()}}});
    } else if (m_status["phase"].text() == "Pending") {
      // Once a container has run, its volumes and its network are there, whatever failed before.
      const auto has_run = [](const Value& each) { return each["state"]["running"] || each["state"]["terminated"]; };
      if (std::ranges::any_of(m_status["initContainerStatuses"].items(), has_run)) return examine_init();
      auto message = event({"FailedMount", "FailedAttachVolume", "FailedMapVolume"}, " for volume ");
      if (message.empty()) message = event({"FailedMount"});
      if (!message.empty()) return examine_refused_start("a volume is not mounted", message);
      message = event({"FailedCreatePodSandBox", "NetworkNotReady"});
      if (!message.empty()) return examine_refused_start("its sandbox is not created", message);
      examine_silence();
    } else if (ready) {
      auto message = event({"Unhealthy"}, " probe ");
      m_found.push_back({"pod-not-ready", "it runs, and is not ready", "a readiness check that fails",
                         Severity::Warning, message.empty() ? ready["message"].str() : std::move(message)});
    }
  }

  void examine_silence() {
    const bool is_seen = m_status["startTime"] || !m_status["containerStatuses"].empty();
    Symptom symptom{"pod-not-ready",
                    is_seen ? "it has a node, and has not started" : "it has a node, whose kubelet has not taken it up",
                    is_seen ? "a start that takes long" : "the kubelet of " + node_name() + ", which is silent",
                    Severity::Warning,
                    {},
                    {{"node", node_name()}}};
    if (!m_events.empty()) symptom.facts.push_back({"its last Event", m_events.front().message});
    const auto& placed = condition_of(m_pod, "PodScheduled")["lastTransitionTime"];
    symptom.starting_since = parse_time((placed ? placed : m_pod["metadata"]["creationTimestamp"]).text()).value_or(0);
    m_found.push_back(std::move(symptom));
  }

  void examine_init() {
    for (const auto& status : m_status["initContainerStatuses"].items()) {
      if (!status["state"]["running"] || status["ready"].is_true()) continue;
      m_found.push_back({"pod-not-ready",
                         fmt::format("init container {} has not finished", quote(status["name"].text())),
                         "an init container that has not finished",
                         Severity::Warning,
                         {},
                         {{"it runs since", status["state"]["running"]["startedAt"].str()}}});
    }
  }

  const Value& m_pod;
  Value m_status;
  const Cluster& m_cluster;
  std::vector<Event> m_events;
  std::vector<Symptom> m_found;
};

}  // namespace

std::vector<Symptom> symptoms_of(const Value& pod, const Cluster& cluster, const Events& events) {
  return Examination(pod, cluster, events).run();
}

}  // namespace podfit::why
