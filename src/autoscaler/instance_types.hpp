#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/result.hpp"
#include "model/node.hpp"

namespace podfit::autoscaler {

/// The qualified kind of the object that holds a cluster's instance types.
inline constexpr std::string_view k_instance_types_kind = "InstanceTypes.podfit";

/// A machine as its provider advertises it, before anything is reserved.
struct InstanceType {
  Symbol name;
  std::int64_t millicores = 0;
  std::int64_t memory = 0;
  std::int64_t pods = 0;  ///< As many as its network interfaces have addresses for.
  std::int64_t local_storage = 0;
  std::vector<Amount> devices = {};
  std::vector<Amount> allocatable = {};  ///< Figures that are given outright.
  Labels labels = {};
  std::vector<Symbol> zones = {};  ///< Empty for all.
  std::optional<double> price = {};
};

/// What EC2 spells in a name such as `m7i-flex.large`.
Labels labels_implied_by(Symbol type_name);

/// From podfit's own format or the output of `aws ec2 describe-instance-types`, the object that a snapshot embeds.
Result<Value> instance_types_object(const Value& document);

/// Those of such an object. The last one's are kept, since every round of a simulation asks again.
std::shared_ptr<const std::vector<InstanceType>> decode_instance_types(const Value& object);

}  // namespace podfit::autoscaler
