#include "model/gpu_settings.hpp"

#include "base/quantity.hpp"
#include "document/settings_reader.hpp"
#include "model/resources.hpp"

namespace podfit {

Result<GpuSettings> GpuSettings::decode(const Value& written) {
  SettingsReader reader;
  GpuSettings settings;
  reader.fields(written, {"memoryUnits", "failRequestsGreaterThanOne"});
  const auto& units = written["memoryUnits"];
  if (units && !units.is_object()) reader.refuse(units, "expected a mapping of resource names to sizes, such as 1Mi");
  for (const auto& [resource, unit] : units.members()) {
    const auto size = Quantity::parse(unit.text());
    if (!is_extended_resource(resource))
      reader.refuse(unit, "expected an extended resource, such as example.com/gpu-memory");
    if (!size || size->value() < 1) reader.refuse(unit, "expected the size of one unit, such as 1Mi or 1Gi");
    if (size) settings.memory_units[resource] = size->value();
  }
  const auto& fails = written["failRequestsGreaterThanOne"];
  if (fails && fails.type() != Value::Type::Boolean) reader.refuse(fails, "expected true or false");
  settings.fails_requests_greater_than_one = fails.is_true();
  return reader.result(std::move(settings));
}

}  // namespace podfit
