#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "wavepatch/measure/errors.hpp"

// What the reports of sweep and compare share.
namespace wavepatch::measure {

using TableRow = std::vector<std::string>;
using ReportJson = nlohmann::ordered_json;

/// The first column is set to the left, and the others to the right.
std::string format_table(const std::vector<TableRow>& rows);

void add_error_headings(TableRow& row);
void add_errors(const Errors& errors, TableRow& row);
void add_errors(const Errors& errors, ReportJson& json);

ReportJson name_to_json(const FieldName& name);
/// A name need not be UTF-8.
std::string one_line(const ReportJson& json);

/// With a capital, a full stop and the end of the line.
std::string as_sentence(std::string text);

}  // namespace wavepatch::measure
