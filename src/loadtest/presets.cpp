#include "loadtest/presets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::loadtest {
namespace {

constexpr std::string_view k_infer_suffix = "/infer";

/// One input of the Open Inference Protocol.
struct Tensor {
  std::string name;
  std::string datatype;
  std::vector<std::int64_t> shape = {};  ///< -1 is the batch size.
};

/// A JSON string in which the template finds no placeholder.
std::string template_string(std::string_view text) {
  std::string out;
  for (const char each : to_json(Value::string(text))) out += each == '{' ? "\\u007b" : std::string(1, each);
  return out;
}

std::optional<std::string_view> tensor_element(std::string_view datatype) {
  if (datatype == "BOOL") return "true";
  if (datatype == "BYTES") return R"("{{words 20}}")";
  if (datatype.starts_with("FP") || datatype == "BF16") return "0.5";
  if (datatype.starts_with("INT") || datatype.starts_with("UINT")) return "1";
  return {};
}

Result<> set_body(Endpoint& endpoint, const std::string& text) {
  return BodyTemplate::parse("--preset", text).map([&](BodyTemplate body) { endpoint.body = std::move(body); });
}

Result<> set_tensors(Endpoint& endpoint, const std::vector<Tensor>& tensors) {
  std::vector<std::string> inputs;
  for (const auto& [name, datatype, shape] : tensors) {
    const auto element = tensor_element(datatype);
    if (!element) return fail(fmt::format("input {} has the unknown datatype {}", quote(name), quote(datatype)));
    std::string data(*element);
    std::vector<std::string> sizes;
    for (const auto size : shape) {
      if (size == 0 || size < -1 || (size == -1 && !sizes.empty())) {
        return fail(fmt::format("input {} has a size that is not fixed; give it as in --input {}:{}:-1x128",
                                quote(name), name, datatype));
      }
      sizes.push_back(size < 0 ? "{{batch}}" : std::to_string(size));
      data = size < 0 ? fmt::format("{{{{#batch}}}}{}{{{{/batch}}}}", data)
                      : fmt::format("{{{{#repeat {}}}}}{}{{{{/repeat}}}}", size, data);
    }
    inputs.push_back(fmt::format(R"({{"name":{},"datatype":{},"shape":[{}],"data":[{}]}})", template_string(name),
                                 template_string(datatype), join(sizes, ","), data));
  }
  return set_body(endpoint, R"({"inputs":[)" + join(inputs, ",") + "]}");
}

/// TensorFlow's names hold colons, so the text is taken apart from its end.
std::optional<Tensor> parse_tensor(const std::string& text) {
  const auto last = text.rfind(':');
  const auto first = last == k_nowhere || last == 0 ? k_nowhere : text.rfind(':', last - 1);
  if (first == k_nowhere || first == 0) return {};
  Tensor tensor{text.substr(0, first), text.substr(first + 1, last - first - 1)};
  for (const auto each : split(std::string_view(text).substr(last + 1), 'x')) {
    const auto size = parse_integer(each);
    if (!size) return {};
    tensor.shape.push_back(*size);
  }
  return tensor;
}

Result<> apply_kserve(const Flags& flags, const std::string& model, Endpoint& endpoint) {
  endpoint.answer_field = "outputs";
  endpoint.path = endpoint.url.path;
  if (!endpoint.path.ends_with(k_infer_suffix)) {
    if (model.empty()) return fail("--preset kserve-v2 needs --model, or a --url that ends in /infer");
    endpoint.path += fmt::format("{}/models/{}/infer", endpoint.path.ends_with("/v2") ? "" : "/v2", api::escape(model));
  }
  if (endpoint.body) return {};
  std::vector<Tensor> tensors;
  for (const auto& input : flags.inputs) {
    const auto tensor = parse_tensor(input);
    if (!tensor) return fail("--input: write NAME:DATATYPE:SHAPE, such as image:FP32:-1x3x224x224");
    tensors.push_back(*tensor);
  }
  endpoint.awaits_metadata = tensors.empty();
  return tensors.empty() ? Result<>() : set_tensors(endpoint, tensors);
}

Result<> apply_openai(const Flags& flags, const std::string& model, Endpoint& endpoint) {
  const bool is_chat = flags.preset == "openai-chat";
  const bool embeds = flags.preset == "openai-embeddings";
  const std::string_view suffix = is_chat ? "/chat/completions" : (embeds ? "/embeddings" : "/completions");
  endpoint.answer_field = embeds ? "data" : "choices";
  auto& path = endpoint.path = endpoint.url.path;
  if (!is_chat && path.ends_with("/chat/completions")) return fail("this --url is for --preset openai-chat");
  if (!path.ends_with(suffix)) (path += path.ends_with("/v1") ? "" : "/v1") += suffix;
  if (endpoint.body) return {};
  if (model.empty()) return fail(fmt::format("--preset {} needs --model", flags.preset));
  // Each prompt differs from its first word on, so that a prefix cache does not spare the server its work.
  const auto prompt = R"("{{random}} {{words )" + std::to_string(flags.prompt_words) + R"(}}")";
  const auto prompts = "[{{#batch}}" + prompt + "{{/batch}}]";
  auto fields = is_chat ? R"("messages":[{"role":"user","content":)" + prompt + R"(}],"n":{{batch}})"
                        : (embeds ? R"("input":)" : R"("prompt":)") + prompts;
  if (!embeds) fields += fmt::format(R"(,"max_tokens":{})", flags.max_tokens);
  return set_body(endpoint, fmt::format(R"({{"model":{},{}}})", template_string(model), fields));
}

}  // namespace

Result<> apply_preset(const Flags& flags, const std::string& model, Endpoint& endpoint) {
  if (flags.preset == "kserve-v2") return apply_kserve(flags, model, endpoint);
  return flags.inputs.empty() ? apply_openai(flags, model, endpoint) : fail("--input is for --preset kserve-v2");
}

Endpoint Endpoint::metadata() const {
  return {url, path.substr(0, path.size() - k_infer_suffix.size()), query, headers, authority_file};
}

Result<> Endpoint::take_metadata(std::string_view text) {
  const auto model = parse_json(text).value_or(Value());
  std::vector<Tensor> tensors;
  for (const auto& input : model["inputs"].items()) {
    auto& tensor = tensors.emplace_back(Tensor{input["name"].str(), input["datatype"].str()});
    for (const auto& size : input["shape"].items()) tensor.shape.push_back(size.integer_or(0));
  }
  if (tensors.empty()) return fail("the model's metadata lists no inputs; name them with --input");
  awaits_metadata = false;
  return set_tensors(*this, tensors);
}

}  // namespace podfit::loadtest
