#include "cli/parsing.hpp"

namespace wavepatch::cli {

void define_sweep_and_compare(CLI::App& /*app*/, Arguments& /*arguments*/) {}

}  // namespace wavepatch::cli
