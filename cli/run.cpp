#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "wavepatch/convert.hpp"

#include <algorithm>

namespace wavepatch::cli {

int exit_status_of(int argc, const char* const* argv, const CommunicatorPtr& communicator,
                   const std::function<void(bool speak)>& work) {
  return convert::exit_status_of(std::span(argv, argc).subspan(std::min(argc, 1)), communicator,
                                 work);
}

int run(int argc, const char* const* argv, const CommunicatorPtr& communicator) {
  return exit_status_of(argc, argv, communicator, [&](bool speak) {
    const std::optional<Arguments> arguments = parse_arguments(argc, argv, speak);
    if (!arguments) return;
    if (arguments->action) {
      arguments->action(communicator);
      return flush_output();
    }
    if (arguments->command == Command::convert)
      return convert::run_and_report(communicator, arguments->request);
    convert::refuse_foreign_dataset(arguments->input);
    if (arguments->command == Command::info) info(*arguments);
    if (arguments->command == Command::verify) verify(*arguments);
    if (arguments->command == Command::repair) repair(*arguments);
    flush_output();
  });
}

}  // namespace wavepatch::cli
