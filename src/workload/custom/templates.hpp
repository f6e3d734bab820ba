#pragma once

#include "workload/controller.hpp"

/// What operators do to the pod templates that their resources hold.
namespace podfit::workload {

/// As a built-in workload would store it, so that two that mean the same are `equivalent`.
Value stored_template(const Value& pod_template);
bool is_same_template(const Value& a, const Value& b);

/// An operator asks for no strict decoding, so the API server drops the fields that it does not know.
Value without_unknown_fields(const Value& object);

/// The labels replace any of the template's own.
Value with_operator_labels(Value pod_template, std::string_view kind,
                           std::initializer_list<std::pair<std::string_view, std::string_view>> labels);

/// A container that the operator of `kind` adds, with CPU and memory for its requests and for its limits.
Value operator_container(std::string_view kind, std::string_view name, const Value& image,
                         std::pair<std::string_view, std::string_view> requests,
                         std::pair<std::string_view, std::string_view> limits);

/// With `item` at the end of the list at `path`.
Value with_appended(const Value& tree, const Path& path, Value item);

/// `{key, operator, values}`; with no values if `value` is empty.
Value label_requirement(std::string_view key, std::string_view op, std::string_view value = {});

/// Keeps the pods whose `label` is `group` in one domain of `topology`, and every other group out of it.
Value with_exclusive_topology(const Value& pod_template, std::string_view kind, const Value& topology,
                              std::string_view label, std::string_view group);

/// The trail of a pod that the operator of `owner` makes of `finished`, where `written` is what its author gave.
Trail operator_trail(const Value& owner, const Value& written, const Value& finished);

/// With an empty volume for each claim template, so that mounts are valid although the claims are not modelled.
Value with_volumes_for(Value pod_template, const Value& claim_templates);

/// Refuses the resource if the template at `path` has a misspelt or mistyped field.
void check_template_fields(const Value& resource, const Path& path, Objections& objections);

/// The refusal of an operator's own validating webhook.
Refusal denied_by(std::string_view webhook, const FieldError& error);

/// Whether one of these conditions of its status is true.
bool has_true_condition(const Value& resource, std::initializer_list<std::string_view> types);

/// The pods in its namespace whose `label` is the resource's name, finished ones too.
std::vector<PodId> pods_labelled(const Applied& applied, std::string_view label);

}  // namespace podfit::workload
