#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/formats/vtk_sink.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/writer.hpp"

// What convert and extract say at the end: one line on standard error, or JSON on standard output.
namespace wavepatch::cli {

void report_dataset(const Arguments& arguments, const std::vector<StepStatistics>& steps,
                    const ReadStatistics& read, double seconds);

void report_array(const Arguments& arguments, const StepInfo& step, const FieldInfo& field,
                  const Index3& size, const ReadStatistics& read, double seconds);

void report_vtk(const Arguments& arguments, const std::vector<std::int64_t>& steps,
                const VtkOutput& output, const ReadStatistics& read, double seconds);

/// Such as "3 steps".
std::string counted(std::int64_t count, std::string_view noun);
/// Such as "within 0.01" or "lossless".
std::string describe_bound(const FieldInfo& field);

}  // namespace wavepatch::cli
