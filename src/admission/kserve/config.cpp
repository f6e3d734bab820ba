#include "admission/kserve/config.hpp"

#include <fmt/core.h>

#include "admission/kserve/inheritance.hpp"
#include "document/json.hpp"

namespace podfit::serving {
namespace {

const Value& shipped_sections() {
  static const auto k_shipped = given_by(std::string(k_kserve_defaults), literal(R"({
    "deploy": {"defaultDeploymentMode": "Knative"},
    "inferenceService": {"resource": {"cpuRequest": "1", "cpuLimit": "1", "memoryRequest": "2Gi", "memoryLimit": "2Gi"}},
    "explainers": {"art": {"image": "kserve/art-explainer", "defaultImageVersion": "latest"}},
    "security": {"autoMountServiceAccountToken": true},
    "storageInitializer": {"image": "kserve/storage-initializer:latest", "cpuRequest": "100m", "cpuLimit": "1",
      "memoryRequest": "100Mi", "memoryLimit": "1Gi", "enableModelcar": true, "cpuModelcar": "10m",
      "memoryModelcar": "15Mi", "uidModelcar": 1010},
    "agent": {"image": "kserve/agent:latest", "cpuRequest": "100m", "cpuLimit": "1", "memoryRequest": "100Mi",
      "memoryLimit": "1Gi"}})"));
  return k_shipped;
}

}  // namespace

KServeConfig::KServeConfig(const Cluster& cluster)
    : m_config_map(operator_config(cluster, "inferenceservice-config")) {}

Value KServeConfig::section(std::string_view name) const {
  const auto& shipped = shipped_sections()[name];
  const auto& text = m_config_map["data"][name];
  const auto parsed = text ? parse_json(text.text()).value_or(Value()) : Value();
  if (!parsed.is_object()) return shipped;
  auto own = given_by(actor_of(m_config_map), parsed, text.span());
  for (const auto* key : {"image", "cpuModelcar", "memoryModelcar", "art"}) {
    if (own[key].empty()) own = own.with(key, shipped[key]);
  }
  return own;
}

std::string KServeConfig::fault() const {
  for (const auto& each : shipped_sections().members()) {
    const auto& text = m_config_map["data"][each.key];
    if (text && !parse_json(text.text()).value_or(Value()).is_object())
      return fmt::format("data.{} of {} is withheld, or is not a JSON object", each.key, actor_of(m_config_map));
  }
  return {};
}

bool KServeConfig::is_changed() const { return is_from_change(m_config_map); }

Value resources_from(const Value& settings) {
  auto resources = Value::object();
  for (const std::string name : {"cpu", "memory"}) {
    for (const auto& [side, suffix] : {std::pair("requests", "Request"), std::pair("limits", "Limit")}) {
      if (const auto& amount = settings[name + suffix]; !amount.empty())
        resources = resources.with({side, name}, amount);
    }
  }
  return resources;
}

std::string_view current_mode_name(std::string_view mode) {
  if (mode == "RawDeployment") return "Standard";
  return mode == "Serverless" ? "Knative" : mode;
}

std::vector<std::string_view> implementations_of(std::string_view name, const Value& component) {
  std::vector<std::string_view> found;
  const bool is_predictor = name == "predictor";
  if (is_predictor) {
    for (const auto* key : {"sklearn", "tensorflow", "xgboost", "pytorch", "triton", "onnx", "huggingface", "pmml",
                            "lightgbm", "paddle"}) {
      if (component[key]) found.emplace_back(key);
    }
    // An older block is turned into `model`, and replaces the one that is there.
    if (found.empty() && component["model"]) found.emplace_back("model");
  }
  if (name == "explainer" && component["art"]) found.emplace_back("art");
  const auto& containers = component["containers"];
  if (!containers.empty() && (found.empty() || !is_predictor || item_named(containers, k_model_container)))
    found.emplace_back("containers");
  return found;
}

}  // namespace podfit::serving
