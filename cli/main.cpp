#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/program.hpp"

namespace wavepatch::cli {
namespace {

/// Under a launcher, each process that is given one of these works on its own argument.
bool works_alone(std::string_view command) {
  return command == "info" || command == "verify" || command == "repair";
}

/// Replaces this process with the program of the experiments, which lies beside this one.
[[noreturn]] void start_bench(char** argv) {
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("wavepatch-bench");
  execv(program.c_str(), argv);
  const std::string cause = std::generic_category().message(errno);
  detail::fail(ErrorKind::io, "cannot start ", detail::quote(program.string()), ": ", cause);
}

}  // namespace
}  // namespace wavepatch::cli

int main(int argc, char** argv) {
  using namespace wavepatch::cli;
  // Passing a limit on file sizes is then an error like a full disk, and is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "bench") {
    return exit_status_of(argc, argv, nullptr, [&](bool /*speak*/) { start_bench(argv); });
  }
  if (works_alone(command)) return run(argc, argv, nullptr);
  return with_mpi_if_launched(argc, argv, [&](const wavepatch::CommunicatorPtr& communicator) {
    return run(argc, argv, communicator);
  });
}
