#include <fmt/core.h>

#include <algorithm>

#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "model/hami_cluster.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

/// A bare amount of memory under this is more likely meant in Gi than in Mi.
constexpr std::int64_t k_most_gibibytes = 16;

/// Empty if there is no good guess.
std::string likely_meant(std::string_view resource, const Value& value) {
  const auto number = value.text().substr(0, value.text().find_first_not_of("0123456789."));
  const auto unit = value.text().substr(number.size());
  if (number.empty()) return {};
  if (resource == "cpu") return is_listed(unit, "M Mi") || unit.empty() ? fmt::format("{}m", number) : "";
  if (unit.empty()) return fmt::format("{}{}", number, quantity_of(value).value() < k_most_gibibytes ? "Gi" : "Mi");
  return is_listed(unit, "m k Ki") ? fmt::format("{}Mi", number) : "";
}

std::string as_read(std::string_view resource, const Value& value) {
  const auto quantity = quantity_of(value);
  if (resource == "cpu") return counted(quantity.value(), "core");
  return quantity.milli() == 1000 ? "1 byte" : fmt::format("{} bytes", static_cast<double>(quantity.milli()) / 1000);
}

/// A guess of a million cores or of terabytes is no better than what was written.
bool is_plausible(const Subject& subject, const Value& holder, std::string_view resource) {
  constexpr std::int64_t k_most_bytes = std::int64_t{1} << 38;
  const auto request = amount_in(holder, "requests", resource);
  const auto limit = amount_in(holder, "limits", resource);
  return (limit == 0 || request <= limit) && !has_wrong_unit(subject, holder, "requests", resource) &&
         !has_wrong_unit(subject, holder, "limits", resource) && std::max(request, limit) < k_most_bytes;
}

/// A request and its limit are mended together, since one alone may pass the other.
void check_holder(const Subject& subject, const Value& admitted, const Path& path, const std::string& who,
                  std::vector<Advice>& found) {
  const auto& written = value_at(subject.manifest(), path);
  for (const std::string resource : {"cpu", "memory", "ephemeral-storage"}) {
    Advice advice{"", {}, fmt::format("{}/{}", written["name"].text(), resource)};
    std::vector<std::string> readings;
    std::vector<std::string> guesses;
    std::vector<Edit> edits;
    auto mended = admitted;
    for (const std::string_view side : {"requests", "limits"}) {
      if (!has_wrong_unit(subject, written, side, resource)) continue;
      const auto& value = written["resources"][side][resource];
      readings.push_back(fmt::format("{}.{}: {} means {}", side, resource, value.text(), as_read(resource, value)));
      const auto guess = likely_meant(resource, value);
      advice.labels.push_back({value.span(), as_read(resource, value)});
      if (guess.empty()) continue;
      guesses.push_back(fmt::format("{} for {}", guess, value.text()));
      edits.push_back(proposals::set(path / Path{"resources", std::string(side), resource}, guess));
      mended = mended.with({"resources", side, resource}, Value::string(guess));
      if (!written["resources"]["requests"][resource])
        mended = mended.with({"resources", "requests", resource}, Value());
    }
    if (readings.empty()) continue;
    advice.message = fmt::format("in {}, {}", who, join(readings, ", and "));
    if (is_plausible(subject, mended, resource)) {
      if (guesses.front() == guesses.back()) guesses.resize(1);
      advice.cure = {"write " + join(guesses, " and "), "that is a guess at what was meant", std::move(edits)};
    } else {
      advice.help = resource == "cpu" ? "write cores, or thousandths of a core with m" : "write the amount in Mi or Gi";
    }
    found.push_back(std::move(advice));
  }
}

void check_card_memory(const Subject& subject, const WrittenContainer& container, std::vector<Advice>& found) {
  const hami::Request request{value_at(subject.manifest(), container.path)};
  const auto slip = hami::unit_slip(request);
  if (slip.empty()) return;
  const auto& value = request.written(hami::k_memory);
  const auto meant = std::to_string(std::max<std::int64_t>(quantity_of(value).value() / k_mebibyte, 1));
  std::vector<Edit> edits;
  for (const std::string side : {"requests", "limits"}) {
    if (request.container["resources"][side][hami::k_memory])
      edits.push_back(proposals::set(container.path / Path{"resources", side, std::string(hami::k_memory)}, meant));
  }
  found.push_back({.message = fmt::format("in {}, {}", named(container), slip),
                   .labels = {{value.span(), "takes no unit"}},
                   .key = fmt::format("{}/{}", request.container["name"].text(), hami::k_memory),
                   .cure = Cure{fmt::format("write {} for {}", meant, value.text()),
                                "that is a guess at what was meant", std::move(edits)}});
}

std::vector<Advice> check_suspicious_quantity(const Subject& subject) {
  std::vector<Advice> found;
  check_holder(subject, subject.pod()["spec"], subject.pod_spec_path, "the pod's resources", found);
  for (const auto& container : subject.containers) {
    check_holder(subject, container.admitted, container.path, named(container), found);
    check_card_memory(subject, container, found);
  }
  return found;
}

}  // namespace

const Rule k_suspicious_quantity{
    .id = "suspicious-quantity",
    .severity = Severity::Warning,
    .summary = "a quantity has the wrong unit",
    .harm =
        "Kubernetes accepts `memory: 256m` as a quarter of a byte, `memory: 512` as 512 bytes and `cpu: 500` as 500 "
        "cores. Such a request reserves nothing or fits no node, and under such a memory limit the container cannot "
        "start. A hundred cores or more are believed if a node has them, or if the container has the memory to match. "
        "HAMi's `nvidia.com/gpumem` counts MiB, and takes no unit.",
    .cure = "Write memory and storage in `Mi` or `Gi`, and thousandths of a core with `m`.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      resources:
        requests: {cpu: 100m, memory: 256m}
)",
    .check = check_suspicious_quantity,
};

}  // namespace podfit::rules
