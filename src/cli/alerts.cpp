#include "cli/alerts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <optional>

#include "analysis/alerts/plan.hpp"
#include "source/input_file.hpp"
#include "source/prometheus/client.hpp"

namespace podfit::cli {
namespace {

using alerts::ExistingRule;

/// The rules of the files that the flags name, and then those of the cluster's objects. `inputs` keeps the files.
Result<std::vector<ExistingRule>> written_rules(const Options& options, Inputs& inputs) {
  std::vector<ExistingRule> rules;
  for (const auto& path : options.guardrails.rule_files) {
    auto read = read_source_file(path).and_then(
        [&](auto file) { return alerts::read_rule_file(*inputs.manifests.files.emplace_back(std::move(file))); });
    if (!read) return read;
    std::ranges::move(*read, std::back_inserter(rules));
  }
  std::vector<ExistingRule> live;
  for (const auto& object : inputs.cluster.objects().list_everywhere(alerts::k_rule_object_kind)) {
    auto read = alerts::read_rule_object(object);
    // The API server takes some that the operator then passes over, and one of them must not stop the command.
    if (read)
      std::ranges::move(*read, std::back_inserter(live));
    else
      inputs.assumptions.push_back({"alert-rule-broken", Severity::Warning, read.error().message});
  }
  alerts::merge_rules(rules, std::move(live));
  return rules;
}

std::vector<ExistingRule> loaded_rules(const std::vector<prometheus::Rule>& listed) {
  std::vector<ExistingRule> rules;
  rules.reserve(listed.size());
  for (const auto& each : listed) {
    rules.push_back({.group = each.group,
                     .name = each.name,
                     .is_alert = each.type != "recording",
                     .expression = each.query,
                     .source = "Prometheus",
                     .last_error = each.last_error,
                     .is_loaded = true});
  }
  return rules;
}

/// Asks each question once. After an error it asks no more, and what it has answered is of no use.
class SeriesProbe {
 public:
  SeriesProbe(prometheus::Client& client, std::int64_t now) : m_client(client), m_now(now) {}

  bool matches(const std::string& selector) {
    const auto [answer, is_new] = m_answers.try_emplace(selector, false);
    if (!is_new || m_error) return answer->second;
    const auto found = m_client.query(fmt::format("count(count_over_time({}[1h]))", selector), m_now);
    if (!found) m_error = found.error();
    return answer->second = found && !found->empty();
  }

  const std::optional<Error>& error() const { return m_error; }

 private:
  prometheus::Client& m_client;
  std::int64_t m_now;
  std::map<std::string, bool> m_answers;
  std::optional<Error> m_error;
};

}  // namespace

Result<guardrails::Plan> plan_alerts(const Options& options, Inputs& inputs, bool makes_alerts, bool audits) {
  auto rules = written_rules(options, inputs);
  if (!rules) return fail(rules.error());
  const auto traits = alerts::traits_of(inputs.cluster, inputs.settings, inputs.config.pool_label);
  alerts::Request request{makes_alerts, audits, options.guardrails.as_rule_file,
                          !options.guardrails.rule_files.empty() || inputs.cluster.shows(alerts::k_rule_object_kind)};
  const auto& flags = options.usage;
  if (flags.prometheus.empty()) return alerts::plan(inputs.cluster, traits, {}, *rules, request);

  auto client = prometheus::Client::open({flags.prometheus, flags.token_file, flags.authority_file, flags.headers});
  if (!client) return fail(client.error());
  const std::int64_t now = std::time(nullptr);
  const auto names = client->label_values("__name__", now - (std::int64_t{alerts::k_inventory_days} * 86400), now);
  if (!names) return fail(names.error());
  // A server that only answers queries has no such endpoint.
  const auto listed = client->rules();
  if (listed) alerts::merge_rules(*rules, loaded_rules(*listed));
  request.sees_rules |= listed.has_value();

  SeriesProbe probe(*client, now);
  const alerts::Inventory inventory({names->begin(), names->end()},
                                    [&](const std::string& selector) { return probe.matches(selector); });
  auto plan = alerts::plan(inputs.cluster, traits, inventory, *rules, request);
  if (probe.error()) return fail(*probe.error());
  if (!listed) plan.omissions.push_back({"audit", "the rules that Prometheus has loaded", listed.error().message});
  return plan;
}

}  // namespace podfit::cli
