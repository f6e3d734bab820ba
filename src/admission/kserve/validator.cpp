#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/config.hpp"
#include "admission/kserve/webhook.hpp"

namespace podfit::admission {
namespace {

/// A component, and the words in which KServe lists what it may hold.
struct ComponentChoices {
  std::string_view key;
  std::string_view type;
  std::string_view fields;
};

constexpr ComponentChoices k_component_choices[] = {
    {"predictor", "PredictorSpec",
     "Name, SKLearn, XGBoost, Tensorflow, PyTorch, Triton, ONNX, HuggingFace, PMML, LightGBM, Paddle, Model, "
     "StorageUris, StorageContainerName, WorkerSpec, PodSpec"},
    {"transformer", "TransformerSpec", "PodSpec, ComponentExtensionSpec"},
    {"explainer", "ExplainerSpec", "ART, PodSpec, ComponentExtensionSpec"}};

bool is_service_name(std::string_view name) {
  const auto is_letter = [](char each) { return each >= 'a' && each <= 'z'; };
  const auto is_allowed = [&](char each) { return is_letter(each) || each == '-' || (each >= '0' && each <= '9'); };
  return !name.empty() && is_letter(name.front()) && name.back() != '-' && std::ranges::all_of(name, is_allowed);
}

std::optional<Refusal::Culprit> component_fault(const ComponentChoices& choices, const Value& spec) {
  const auto& component = spec[choices.key];
  if (!component && choices.key != "predictor") return {};
  if (serving::implementations_of(choices.key, component).size() != 1) {
    return {{component ? component : spec,
             fmt::format("exactly one of [{}] must be specified in {}", choices.fields, choices.type)}};
  }
  const auto least = component["minReplicas"].integer_or(1);
  const auto most = component["maxReplicas"].integer_or(0);
  if (least < 0) return {{component["minReplicas"], "'MinReplicas' cannot be less than 0"}};
  if (most < 0) return {{component["maxReplicas"], "'MaxReplicas' cannot be less than 0"}};
  if (most != 0 && least > most)
    return {{component["minReplicas"], "'MinReplicas' cannot be greater than MaxReplicas"}};
  return {};
}

std::optional<Refusal::Culprit> service_fault(const Value& service, const Value& old) {
  const auto& mode = service["metadata"]["annotations"][serving::k_mode_annotation];
  const auto asked = serving::current_mode_name(mode.text());
  const auto recorded = serving::current_mode_name(old["status"]["deploymentMode"].text());
  if (mode && !recorded.empty() && asked != recorded)
    return {
        {mode, fmt::format("update rejected: deploymentMode cannot be changed from '{}' to '{}'", recorded, asked)}};
  if (const auto& name = service["metadata"]["name"]; name && !is_service_name(name.text())) {
    return {{name, fmt::format("the InferenceService \"{}\" is invalid: a InferenceService name must consist of lower "
                               "case alphanumeric characters or '-', and must start with alphabetical character. (e.g. "
                               "\"my-name\" or \"abc-123\", regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')",
                               name.text())}};
  }
  for (const auto& choices : k_component_choices) {
    // Earlier releases had other explainers, and a cluster may still run one of them.
    const auto& component = service["spec"][choices.key];
    if (component["alibi"] || component["aix"]) continue;
    if (auto fault = component_fault(choices, service["spec"])) return fault;
  }
  return {};
}

}  // namespace

void validate_inference_service(Request& request) {
  const auto& object = request.object;
  if (object["apiVersion"].text() != "serving.kserve.io/v1beta1" || object["kind"].text() != "InferenceService") return;
  if (auto fault = service_fault(object, request.old)) {
    request.refusals.push_back(
        {"KServe",
         R"(admission webhook "inferenceservice.kserve-webhook-server.validator" denied the request: )" + fault->text,
         true,
         {*fault}});
  }
}

}  // namespace podfit::admission
