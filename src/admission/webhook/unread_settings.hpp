#pragma once

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Notes each ConfigMap of an operator or a mesh that shapes this pod, and that podfit asked for and did not get.
void note_unread_settings(Request& request);

}  // namespace podfit::admission
