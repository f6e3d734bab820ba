#include "cli/tell.hpp"

#include <unistd.h>

#include <tuple>

#include "report/markup.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {

void tell(std::string_view lines) { std::ignore = write_stream(STDERR_FILENO, without_workflow_commands(lines)); }

}  // namespace podfit::cli
