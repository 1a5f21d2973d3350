#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver.hpp"

using Output = std::function<void(const GrayScott& solver, int size, std::int64_t iteration)>;

/// Runs the solver on all ranks, as `arguments` say, and calls `output` at each step. Returns an
/// exit status.
int simulate(const std::vector<std::string>& arguments, const Output& output);

/// VTK's flags for the points of the solver's arrays: 1 in the ghost layer.
std::vector<std::uint8_t> ghost_flags(const GrayScott& solver);
