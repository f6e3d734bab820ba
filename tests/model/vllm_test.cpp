#include "model/vllm.hpp"

#include <gtest/gtest.h>

#include "support/yaml_value.hpp"

namespace podfit::gpu {
namespace {

TEST(Vllm, ReadsTheShareThatAContainerTakes) {
  const std::pair<std::string_view, std::optional<double>> rows[] = {
      {"{image: vllm/vllm-openai, args: [--model, m]}", 0.9},
      {"{image: vllm/vllm-openai, args: [--gpu-memory-utilization, '0.4']}", 0.4},
      {"{image: kserve/huggingfaceserver, args: [--gpu_memory_utilization=.5]}", 0.5},
      {"{image: kserve/huggingfaceserver, args: [--backend=vllm]}", 0.9},
      {"{image: kserve/huggingfaceserver}", {}},
      {"{image: a, command: [python3, -m, vllm.entrypoints.openai.api_server]}", 0.9},
      {R"({image: a, command: [sh, -c, "vllm serve $MODEL \\\n --gpu-memory-utilization '0.3'; exit"]})", 0.3},
      {R"({image: a, command: [sh, -c, "# --gpu-memory-utilization 0.3\nvllm serve $MODEL"]})", 0.9},
      {"{image: vllm, args: ['--gpu-memory-utilization=$(PART)'], env: [{name: PART, value: '0.2'}]}", 0.2},
      {"{image: vllm, args: ['--gpu-memory-utilization=$(PART)']}", {}},
      {"{image: vllm, args: [--gpu-memory-utilization=nan]}", {}},
      {"{image: vllm, args: [--gpu-memory-utilization]}", {}},
      {"{image: vllm, args: [--config, c.yaml]}", {}},
      {"{image: vllm, args: ['withheld:0123456789abcdef0123456789abcdef']}", {}},
      {"{image: a, command: [sh, -c, 'vllm serve m ${MORE}']}", {}},
      {"{image: vllm, command: [sleep, infinity]}", {}},
      {"{image: a, args: ['$', '${']}", {}},
  };
  for (const auto& [container, share] : rows)
    EXPECT_EQ(vllm_share_of(yaml_value(std::string(container))), share) << container;
}

}  // namespace
}  // namespace podfit::gpu
