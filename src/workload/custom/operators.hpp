#pragma once

#include "workload/controller.hpp"

namespace podfit::workload {

std::unique_ptr<Controller> argo_rollout(const Applied& applied);
/// The update of a live Rollout, told as that of the Deployment whose template it borrows.
std::unique_ptr<Controller> borrowing_rollout(const Cluster& cluster, const Value& rollout);
std::unique_ptr<Controller> job_set(const Applied& applied);
std::unique_ptr<Controller> leader_worker_set(const Applied& applied);
std::unique_ptr<Controller> pytorch_job(const Applied& applied);
std::unique_ptr<Controller> ray_cluster(const Applied& applied);

}  // namespace podfit::workload
