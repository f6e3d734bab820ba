#include "workload/serving/runtime.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "admission/kserve/config.hpp"
#include "admission/kserve/inheritance.hpp"
#include "base/text.hpp"

namespace podfit::serving {
namespace {

constexpr std::string_view k_runtime_kind = "ServingRuntime.serving.kserve.io";
constexpr std::string_view k_cluster_runtime_kind = "ClusterServingRuntime.serving.kserve.io";

bool speaks(const Value& runtime, std::string_view protocol) {
  const auto& protocols = runtime["spec"]["protocolVersions"];
  return protocol.empty() || protocols.empty() || protocols.contains(protocol);
}

bool serves_format(const Value& runtime, const Value& model) {
  const auto& format = model["modelFormat"];
  return std::ranges::any_of(runtime["spec"]["supportedModelFormats"].items(), [&](const Value& offered) {
    return (model["runtime"] || offered["autoSelect"].is_true()) && offered["name"].text() == format["name"].text() &&
           (!format["version"] || offered["version"].text() == format["version"].text());
  });
}

bool is_candidate(const Value& runtime, const Value& model) {
  const auto& spec = runtime["spec"];
  return !spec["disabled"].is_true() && !spec["multiModel"].is_true() && !spec["workerSpec"] &&
         serves_format(runtime, model) &&
         speaks(runtime, model["protocolVersion"] ? model["protocolVersion"].text() : "v1");
}

/// The least is taken: by priority, then by the oldest protocol, then the newest, then by name.
auto preference(const Value& runtime, const Value& model) {
  constexpr std::string_view k_protocols[] = {"v1", "v2", "grpc-v1", "grpc-v2"};
  const auto& spec = runtime["spec"];
  const auto& offered = item_named(spec["supportedModelFormats"], model["modelFormat"]["name"].text());
  const auto* protocol =
      std::ranges::find_if(k_protocols, [&](std::string_view each) { return spec["protocolVersions"].contains(each); });
  const auto created = parse_time(runtime["metadata"]["creationTimestamp"].text()).value_or(INT64_MAX);
  return std::tuple(-std::max<std::int64_t>(offered["priority"].integer_or(0), 0), protocol - k_protocols, -created,
                    runtime["metadata"]["name"].str());
}

Refusal runtime_refusal(std::string message, const Value& at, std::string label, std::string help = {}) {
  return {
      .plugin = "KServe", .message = std::move(message), .culprits = {{at, std::move(label)}}, .help = std::move(help)};
}

/// Why the controller does not use the runtime that a model names.
std::optional<Refusal> unsuitability(const Value& runtime, const Value& model) {
  const auto specified = fmt::format("specified runtime {} ", runtime["metadata"]["name"].text());
  if (runtime["spec"]["disabled"].is_true())
    return runtime_refusal(specified + "is disabled", model["runtime"], "is disabled");
  if (!speaks(runtime, model["protocolVersion"].text())) {
    return runtime_refusal(specified + "does not support specified protocol version",
                           model["protocolVersion"].span() ? model["protocolVersion"] : model["runtime"],
                           "the protocol is not among the runtime's protocolVersions");
  }
  if (!serves_format(runtime, model)) {
    return runtime_refusal(specified + "does not support specified framework/version", model["modelFormat"]["name"],
                           "is not among the runtime's supportedModelFormats");
  }
  const auto& containers = runtime["spec"]["containers"];
  if (item_named(containers, k_model_container)) return {};
  return runtime_refusal("failed to find kserve-container in ServingRuntime containers",
                         containers.span() ? containers : model,
                         actor_of(runtime) + " has no container named kserve-container");
}

Refusal absence(const Value& model, const std::vector<Value>& runtimes) {
  if (const auto& name = model["runtime"]) {
    std::vector<std::string_view> names;
    names.reserve(runtimes.size());
    for (const auto& each : runtimes) names.push_back(each["metadata"]["name"].text());
    const auto meant = nearest(name.text(), names);
    return runtime_refusal("No ServingRuntimes or ClusterServingRuntimes with the name: " + name.str(), name,
                           "is not there",
                           meant ? fmt::format("did you mean {}?", quote(*meant)) : "add the runtime to the change");
  }
  const auto& format = model["modelFormat"];
  return runtime_refusal(
      fmt::format("no runtime found to support predictor with model type: {{{} {}}}", format["name"].text(),
                  format["version"] ? format["version"].text() : "<nil>"),
      format["name"] ? format["name"] : model, "no runtime is selected for this",
      fmt::format("name a runtime in model.runtime, or add one that has autoSelect for this format and the protocol {}",
                  model["protocolVersion"] ? model["protocolVersion"].text() : "v1"));
}

}  // namespace

Value runtime_for(const Cluster& cluster, std::string_view namespace_name, const Value& model, Objections& objections) {
  const auto& name = model["runtime"];
  std::vector<Value> seen;
  Value found;
  for (const auto& scope : {cluster.objects().list(k_runtime_kind, namespace_name),
                            cluster.objects().list_everywhere(k_cluster_runtime_kind)}) {
    if (found) break;
    for (const auto& each : scope) {
      seen.push_back(each);
      const bool suits = name ? each["metadata"]["name"].text() == name.text() : is_candidate(each, model);
      if (suits && (!found || preference(each, model) < preference(found, model))) found = each;
    }
  }
  const bool hides_own = cluster.coverage().hides(k_runtime_kind, namespace_name);
  if (found) {
    if (hides_own && kind_of(found) != k_runtime_kind)
      objections.unknowns.emplace_back("a ServingRuntime would come first, and that kind could not be listed");
    auto refusal = unsuitability(found, model);
    if (!refusal) return found;
    objections.refusals.push_back(std::move(*refusal));
  } else if (cluster.shows(k_cluster_runtime_kind) && !hides_own &&
             (cluster.saw(k_runtime_kind) || !cluster.may_hide(k_runtime_kind))) {
    objections.refusals.push_back(absence(model, seen));
  } else {
    objections.unknowns.push_back(fmt::format(
        "its pods come from {}, which is in neither the change nor the snapshot",
        name ? "the runtime " + quote(name.text()) : "a runtime for " + quote(model["modelFormat"]["name"].text())));
  }
  return {};
}

Value served_image(const Value& container, const Value& model, const Value& runtime) {
  const auto& image = container["image"];
  const auto text = image.str();
  if (text.empty() || text.find("@sha256:") != k_nowhere) return image;
  const auto last = text.find_last_of(":/");
  const auto colon = last != k_nowhere && text[last] == ':' ? last : text.size();
  const auto repository = text.substr(0, colon);
  if (const auto& version = model["runtimeVersion"])
    return version.with_scalar(Value::Type::String, repository + ':' + version.str());
  if (colon == text.size()) return image;

  auto type = runtime["metadata"]["annotations"]["serving.kserve.io/server-type"].str();
  if (const auto name = runtime["metadata"]["name"].text(); type.empty() && name.starts_with("kserve-"))
    type = name.substr(7);
  if (container["resources"]["limits"]["nvidia.com/gpu"]) {
    const bool has_variant = type == "tensorflow-serving" || type == "torchserve" || type == "huggingfaceserver";
    return has_variant && !text.ends_with("-gpu") ? image.with_scalar(Value::Type::String, text + "-gpu") : image;
  }
  if (type != "vllmserver" || repository.ends_with("-cpu")) return image;
  return image.with_scalar(Value::Type::String, repository + "-cpu" + text.substr(colon));
}

}  // namespace podfit::serving
