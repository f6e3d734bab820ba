#pragma once

#include <span>

#include "workload/controller.hpp"

namespace podfit::workload {

/// The custom resources that are modelled, by their qualified kinds.
std::span<const Kind> custom_kinds();

/// The entry of the settings' `kinds` for this qualified kind; missing if there is none.
const Value& description_of(const Cluster& cluster, std::string_view kind);
std::unique_ptr<Controller> described_kind(const Applied& applied);

}  // namespace podfit::workload
