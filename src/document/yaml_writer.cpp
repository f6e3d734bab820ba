#include "document/yaml_writer.hpp"

#include "document/styled_writer.hpp"

namespace podfit {

std::string to_yaml(const Value& value) { return StyledWriter(Style()).document(value); }

}  // namespace podfit
