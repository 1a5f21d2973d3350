#pragma once

#include "wavepatch/measure/sweep.hpp"

// All that the command knows of the module that draws.
namespace wavepatch::cli {

enum class PictureFormat { png, svg, pdf };

/// A picture shows so many of the first fields.
constexpr std::size_t kMostDrawnFields = 6;

}  // namespace wavepatch::cli

/// Gives the bytes of the file. It throws an Error if Cairo fails.
extern "C" void wavepatch_draw_sweep(const wavepatch::measure::Sweep& sweep,
                                     wavepatch::cli::PictureFormat format, std::string& bytes);
