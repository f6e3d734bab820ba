#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/validation/field.hpp"

namespace podfit::validation {

/// What the server holds against a text; nothing if it is well formed.
using Faults = std::vector<std::string>;
using TextFormat = Faults (*)(std::string_view);

Faults dns_label(std::string_view text);
Faults dns_1035_label(std::string_view text);
Faults dns_subdomain(std::string_view text);
Faults path_segment(std::string_view text);
/// A label's key.
Faults qualified_name(std::string_view text);
Faults label_value(std::string_view text);

/// A name that is still to get a random suffix may end in a dash.
std::string as_prefix(std::string_view name);

/// Complains of each fault, and returns whether there was none.
bool check_text(const Field& field, TextFormat format);
/// For a text that is not the field's value, such as a key.
bool check_text(const Field& field, std::string_view text, TextFormat format);

void check_labels(const Field& labels);
void check_annotations(const Field& annotations);
void check_relative_path(const Field& path);
/// The path of a file that the kubelet writes into a volume.
void check_projected_path(const Field& path);
void check_file_mode(const Field& mode);
/// A count or a percentage.
void check_amount(const Field& amount);
/// A count, or a percentage of at most 100.
void check_share(const Field& share);

using Check = void (*)(const Field&);
/// The check that the schema's table calls `name`. It must exist.
Check format_named(std::string_view name);

}  // namespace podfit::validation
