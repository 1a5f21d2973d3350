#include "cli/parsing.hpp"

namespace wavepatch::cli {

void define_remove(CLI::App& /*app*/, Arguments& /*arguments*/) {}

}  // namespace wavepatch::cli
