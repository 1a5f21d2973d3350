#pragma once

#include "wavepatch/measure/compare.hpp"
#include "wavepatch/measure/sweep.hpp"

namespace wavepatch::measure {

/// Such as "relative 0.001" or "lossless".
std::string describe(const ErrorBound& tolerance);

// Tables for people.
std::string report_text(const Sweep& sweep);
std::string report_text(const Comparison& comparison);

// One line. Its member "text" has the table.
std::string report_json(const Sweep& sweep);
std::string report_json(const Comparison& comparison);

}  // namespace wavepatch::measure
