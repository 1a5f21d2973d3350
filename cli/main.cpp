#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "wavepatch/support/process.hpp"

namespace wavepatch::cli {
namespace {

/// Under a launcher, each process that is given one of these works on its own argument.
bool works_alone(std::string_view command) {
  return command == "info" || command == "verify" || command == "repair";
}

}  // namespace
}  // namespace wavepatch::cli

int main(int argc, char** argv) {
  using namespace wavepatch::cli;
  wavepatch::detail::prepare_command_line_program();
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "bench") {
    return exit_status_of(argc, argv, nullptr, [&](bool /*speak*/) { start_bench(argv); });
  }
  if (works_alone(command)) return run(argc, argv, nullptr);
  return with_mpi_if_launched(argc, argv, [&](const wavepatch::CommunicatorPtr& communicator) {
    return run(argc, argv, communicator);
  });
}
