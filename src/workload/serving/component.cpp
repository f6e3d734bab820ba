#include "workload/serving/component.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "admission/kserve/storage.hpp"
#include "base/text.hpp"
#include "model/apply.hpp"
#include "model/schema_table.hpp"
#include "workload/serving/runtime.hpp"

namespace podfit::serving {
namespace {

/// What a component has besides a pod spec's fields, and what its block has besides a container's.
constexpr std::string_view k_component_fields =
    "annotations autoScaling batcher canaryTrafficPercent containerConcurrency deploymentStrategy labels logger "
    "maxReplicas minReplicas model name scaleMetric scaleMetricType scaleTarget storageContainerName storageUris "
    "timeout";
constexpr std::string_view k_block_fields =
    "confidential config modelFormat protocolVersion runtime runtimeVersion storage storageUri type";

Value from_kserve(const Value& value) { return given_by(std::string(k_kserve_defaults), value); }

/// The first container's arguments come first, and are not replaced.
Value merged_container(const Value& inherited, const Value& own) {
  if (!inherited || !own) return inherited ? inherited : own;
  auto args = inherited["args"];
  for (const auto& each : own["args"].items()) args = args.appended(each);
  return overlaid_container(inherited, own).with("args", args);
}

class Assembler {
 public:
  Assembler(const Cluster& cluster, const Value& service, const std::string& key, const KServeConfig& config,
            Objections& objections)
      : m_cluster(cluster),
        m_service(service),
        m_key(key),
        m_written(service["spec"][key]),
        m_config(config),
        m_objections(objections) {}

  std::optional<Component> run() {
    const auto blocks = implementations_of(m_key, m_written);
    if (blocks.size() != 1) {
      m_objections.unknowns.push_back(fmt::format("its {} is of a type that podfit does not model", m_key));
      return {};
    }
    m_block = blocks.front();
    const auto infix = m_key == "predictor" && !m_written["name"].empty() ? '-' + m_written["name"].str() : "";
    m_out.name = fmt::format("{}{}-{}", m_service["metadata"]["name"].text(), infix, m_key);
    m_out.site = {{"spec", m_key}, {"spec", m_key, "labels"}, {"spec", m_key, "minReplicas"}};
    m_out.inherits_change = m_config.is_changed();
    const auto spec =
        fields_of(m_written.without(m_block == "containers" ? "" : m_block), "PodSpec", k_component_fields, m_key);
    if (m_block == "containers" || m_block == "art") {
      take_custom(spec);
    } else if (!take_model(spec)) {
      return {};
    }
    add_operators_part();
    return std::move(m_out);
  }

 private:
  const Value& block() const { return m_written[m_block]; }

  /// The members that are Kubernetes' own. One that is neither that nor among `others` is stated as unknown.
  Value fields_of(const Value& written, std::string_view type, std::string_view others, std::string_view where) {
    const auto known = split(others, ' ');
    std::vector<Member> kept;
    for (const auto& member : written.members()) {
      if (std::ranges::count(known, member.key) > 0) continue;
      if (schema::struct_named(type).find(member.key) != nullptr) {
        kept.push_back(member);
      } else {
        m_objections.unknowns.push_back(fmt::format("spec.{}.{} is not a field that podfit knows", where, member.key));
      }
    }
    return written.is_object() ? written.with_members(std::move(kept)) : Value::object();
  }

  Value block_container() {
    m_out.site.containers.emplace_back(k_model_container, Path{"spec", m_key, m_block});
    return fields_of(block(), "Container", k_block_fields, m_key + '.' + m_block)
        .with("name", Value::string(k_model_container).with_span(block().span()));
  }

  /// The service's labels and annotations and then the component's, over those that are inherited.
  Value metadata_over(const Value& inherited) const {
    auto metadata = Value::object();
    for (const auto* field : {"labels", "annotations"})
      metadata = metadata.with(field, united(united(inherited[field], m_service["metadata"][field]), m_written[field]));
    auto dropped = m_config.section("inferenceService")["serviceAnnotationDisallowedList"];
    for (const auto key : {k_last_applied, k_source_annotation, std::string_view("modelFormat"),
                           std::string_view("autoscaling.knative.dev/min-scale"),
                           std::string_view("autoscaling.knative.dev/max-scale")}) {
      dropped = dropped.appended(Value::string(key));
    }
    auto annotations = metadata["annotations"];
    for (const auto& key : dropped.items()) annotations = annotations.without(key.text());
    return metadata.with("annotations", annotations);
  }

  void take_own(const Value& spec, const Value& inherited_metadata) {
    m_out.assembly.step(
        actor_of(m_service),
        Value::object({{"metadata", metadata_over(inherited_metadata)}, {"spec", spec}}, m_written.span()));
  }

  /// A component with no runtime. Only its first container is given KServe's default resources.
  void take_custom(const Value& spec) {
    std::vector<Value> containers(spec["containers"].items().begin(), spec["containers"].items().end());
    if (m_block == "art") containers = {block_container()};
    if (containers.empty()) containers.push_back(Value::object());
    auto& first = containers.front();
    if (m_block != "art" && (m_key != "predictor" || containers.size() == 1 || first["name"].empty())) {
      const auto span = first["name"].span() ? first["name"].span() : first["image"].span();
      first = first.with("name", Value::string(k_model_container).with_span(span));
      m_out.site.containers.emplace_back(k_model_container, Path{"spec", m_key, "containers", std::size_t{0}});
    }
    take_own(spec.with("containers", Value::array(containers)), {});

    const auto defaults = resources_from(m_config.section("inferenceService")["resource"]);
    for (const auto& [side, amounts] : defaults.members())
      first = first.with({"resources", side}, united(amounts, first["resources"][side]));
    if (m_block == "art" && first["image"].empty()) {
      const auto art = m_config.section("explainers")["art"];
      const auto tag = (block()["runtimeVersion"] ? block()["runtimeVersion"] : art["defaultImageVersion"]).str();
      first = first.with("image", from_kserve(Value::string(art["image"].str() + ':' + tag)));
    }
    m_pod = m_out.assembly.pod.with({"spec", "containers"}, Value::array(std::move(containers)));
  }

  /// The block as `model`, which an older one such as `sklearn` is turned into.
  Value as_model() const {
    auto model = block();
    if (m_block != "model") model = model.with({"modelFormat", "name"}, Value::string(m_block).with_span(model.span()));
    const auto format = model["modelFormat"]["name"].text();
    const bool needs_v2 = format == "triton" || format == "vLLM" || m_block == "onnx" || m_block == "huggingface";
    return needs_v2 && !model["protocolVersion"] ? model.with("protocolVersion", Value::string("v2")) : model;
  }

  Value resolved(const Value& container) const {
    const auto& metadata = m_service["metadata"];
    return with_placeholders(container, [&](std::string_view expression) {
      if (expression == ".Name") return metadata["name"];
      if (expression == ".Namespace") return metadata["namespace"];
      if (expression.starts_with(".Labels.")) return metadata["labels"][expression.substr(8)];
      return expression.starts_with(".Annotations.") ? metadata["annotations"][expression.substr(13)] : Value();
    });
  }

  bool take_model(const Value& spec) {
    const auto model = as_model();
    const auto runtime = runtime_for(m_cluster, m_service["metadata"]["namespace"].text(), model, m_objections);
    if (!runtime) return false;
    m_out.inherits_change = m_out.inherits_change || is_from_change(runtime);
    const auto offered = given_by(actor_of(runtime), runtime["spec"]);
    auto base = Value::object();
    for (const auto* field : {"nodeSelector", "affinity", "tolerations", "volumes", "imagePullSecrets", "schedulerName",
                              "resourceClaims"}) {
      base = base.with(field, offered[field]);
    }
    const auto& inherited = offered["containers"];
    const auto metadata = Value::object().with("labels", offered["labels"]).with("annotations", offered["annotations"]);
    m_out.assembly.step(actor_of(runtime), Value::object({{"metadata", metadata},
                                                          {"spec", base.with("containers", resolved(inherited))}}));

    const auto server = resolved(merged_container(item_named(inherited, k_model_container), block_container()));
    std::vector<Value> containers{server};
    const auto transformer = merged_container(item_named(inherited, k_transformer_container),
                                              item_named(spec["containers"], k_transformer_container));
    if (transformer) containers.push_back(resolved(transformer));
    for (const auto& list : {inherited, spec["containers"]}) {
      std::ranges::copy_if(list.items(), std::back_inserter(containers), [](const Value& each) {
        return each["name"].text() != k_model_container && each["name"].text() != k_transformer_container;
      });
    }
    take_own(overlaid_spec(base, spec).with("containers", Value::array(containers)), metadata);
    containers.front() = server.with("image", served_image(server, model, runtime));
    m_pod = m_out.assembly.pod.with({"spec", "containers"}, Value::array(std::move(containers)));
    return true;
  }

  Value storage_uri() const {
    if (m_block == "containers")
      return item_named(item_named(m_pod["spec"]["containers"], k_model_container)["env"], "STORAGE_URI")["value"];
    const auto& path = block()["storage"]["path"];
    return path ? path.with_scalar(Value::Type::String, "<scheme-placeholder>://" + path.str()) : block()["storageUri"];
  }

  /// A predictor with no model of its own is given models later, by the agent.
  bool pulls_models() const {
    if (m_key != "predictor") return false;
    if (const auto& containers = m_written["containers"]; !containers.empty())
      return item_named(containers.at(0)["env"], "MULTI_MODEL_SERVER")["value"].text() == "true";
    return !block()["storageUri"] && !block()["storage"] && m_written["storageUris"].empty() &&
           as_model()["modelFormat"]["name"].text() != "huggingface";
  }

  void annotate(std::string_view key, const Value& value) {
    if (!value.empty()) m_pod = m_pod.with({"metadata", "annotations", key}, from_kserve(value));
  }

  void add_operators_part() {
    m_pod = m_pod.with({"metadata", "labels", k_service_label}, from_kserve(m_service["metadata"]["name"]))
                .with({"metadata", "labels", "component"}, from_kserve(Value::string(m_key)));
    const auto because_of = [](const Value& cause) {
      return cause ? Value::string("true").with_span(cause.span()) : Value();
    };
    annotate(k_source_annotation, storage_uri());
    annotate(k_storage_container_annotation, m_written["storageContainerName"]);
    annotate(k_logger_annotation, because_of(m_written["logger"]));
    annotate(k_batcher_annotation, because_of(m_written["batcher"]));
    if (pulls_models()) annotate(k_puller_annotation, because_of(block()));
    const auto automounts = m_config.section("security")["autoMountServiceAccountToken"];
    if (automounts.is_false() && !m_pod["spec"]["automountServiceAccountToken"])
      m_pod = m_pod.with({"spec", "automountServiceAccountToken"}, automounts);

    // The controller itself adds what a list of URIs needs. A single one is left to the pod webhook.
    const auto uris = m_written["storageUris"].items();
    for (std::size_t index = 0; index < uris.size(); ++index) {
      const auto custom =
          storage_container_for(m_cluster, uris.front()["uri"].text(), m_written["storageContainerName"].text());
      ModelSource source{.uri = uris[index]["uri"], .storage_container = custom, .index = index};
      if (const auto& path = uris[index]["mountPath"]; !path.empty()) source.mount_path = path.str();
      m_pod = m_pod.with("spec", with_model(m_pod["spec"], source, m_config));
    }
    m_out.assembly.step(std::string(k_kserve_defaults), m_pod);
  }

  const Cluster& m_cluster;
  const Value& m_service;
  const std::string& m_key;
  const Value& m_written;
  const KServeConfig& m_config;
  Objections& m_objections;
  std::string m_block;  ///< See `implementations_of`.
  Component m_out;
  Value m_pod;  ///< The template while KServe's defaults are added.
};

}  // namespace

std::optional<Component> assemble_component(const Cluster& cluster, const Value& service, const std::string& key,
                                            const KServeConfig& config, Objections& objections) {
  return Assembler(cluster, service, key, config, objections).run();
}

}  // namespace podfit::serving
