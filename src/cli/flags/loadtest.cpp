#include "cli/flags/definitions.hpp"
#include "cli/flags/shared.hpp"

namespace podfit::cli {

void define_load_test(CLI::App& command, Options& options) {
  auto& flags = options.load;
  std::string group;
  const auto add = [&](const char* name, auto& target, const char* type, const std::string& help) {
    return command.add_option(name, target, help)->type_name(type)->allow_extra_args(false)->group(group);
  };
  const auto counts = CLI::Range(1, 100'000'000).description("");
  command.add_option("command", flags.command, "After --: a program to run for each step, in place of --url")
      ->type_name("ARGUMENT");

  group = "Requests";
  auto* url = add("--url", flags.urls, "URL", "Where to send; several run alone and then together");
  add("--header", flags.headers, "HEADER", "As 'Name: value'; may be repeated")->needs(url);
  add("--token-file", flags.token_file, "FILE", "A bearer token, kept off the command line")->needs(url);
  auto* body =
      add("--body", flags.body, "TEMPLATE", "What to POST, with {{batch}} or {{#batch}}ITEM{{/batch}}")->needs(url);
  add("--body-file", flags.body_file, "FILE", "The same, from a file")->needs(url)->excludes(body);
  const std::vector<std::string> presets = {"kserve-v2", "openai", "openai-chat", "openai-embeddings"};
  auto* preset = add("--preset", flags.preset, "NAME", either(presets))->check(CLI::IsMember(presets))->needs(url);
  add("--model", flags.models, "NAME", "The preset's model; once, or once for each URL")->needs(preset);
  add("--input", flags.inputs, "NAME:TYPE:SHAPE", "A tensor, such as x:FP32:-1x4; by default from the model's metadata")
      ->needs(preset);
  add("--prompt-words", flags.prompt_words, "N", "The length of each prompt (default 200)")
      ->check(counts)
      ->needs(preset);
  add("--max-tokens", flags.max_tokens, "N", "The most tokens of each completion (default 64)")
      ->check(counts)
      ->needs(preset);
  add("--ca-file", flags.authority_file, "FILE", "The authority that signed the server's certificate")->needs(url);

  group = "Steps";
  add("--concurrency", flags.concurrency, "LIST", "Requests open at once (default 1,2,4,8,16,32)");
  add("--batch", flags.batch, "LIST", "Batch sizes (default 1)");
  add("--rate", flags.rate, "LIST", "Send this many requests a second, however slow the answers")->needs(url);
  add("--duration", flags.duration, "DURATION", "Of each step (default 10s)");
  add("--warm-up", flags.warm_up, "DURATION", "Before each step (default 2s)")->needs(url);
  add("--timeout", flags.timeout, "DURATION", "Of one request (default 30s), or one run of a command (10m)");
  add("--max-duration", flags.max_duration, "DURATION", "Of the whole test (default 30m)");
  add("--max-requests", flags.max_requests, "N", "Of the whole test (default 500000)")->check(counts)->needs(url);

  group = "The GPU";
  const std::vector<std::string> sources = {"auto", "nvml", "nvidia-smi", "dcgm", "none"};
  add("--gpu-source", flags.sampler.source, "SOURCE", either(sources))->check(CLI::IsMember(sources));
  add("--dcgm-url", flags.sampler.dcgm_url, "URL", "The metrics of a dcgm-exporter");
  add("--card", flags.sampler.card, "INDEX|UUID", "By default, the one whose memory follows the load");

  group = "Gates and results";
  add("--declared", flags.declared, "SIZE", "Fail if memory goes above this; once, or once for each URL");
  add("--max-p99", flags.max_p99, "DURATION", "Fail if a step's p99 is above this")->needs(url);
  add("--max-errors", flags.max_error_percent, "PERCENT", "A step with more errors broke (default 1)")
      ->transform(without_percent_sign)
      ->needs(url);
  add("--save", flags.save, "FILE", "Write the result, for the --usage of gpu and check");
  add("--workload", flags.workloads, "NAMESPACE/NAME", "What is tested; one for each URL");
  add_output_flag(command, options)->group(group);
}

}  // namespace podfit::cli
