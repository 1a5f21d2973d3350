#include <iostream>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "reader/location.hpp"

namespace wavepatch::cli {

using namespace detail;

void verify(const Arguments& arguments) {
  const Dataset dataset(arguments.input, {arguments.write.threads});
  const std::int64_t steps = arguments.step ? 1 : dataset.step_count();
  std::vector<std::string> findings;
  std::int64_t damaged = 0;
  {
    Progress progress("Verifying", true, false);
    for (std::int64_t i = 0; i < steps; ++i) {
      const std::size_t before = findings.size();
      try {
        const Step step = arguments.step ? dataset.step(*arguments.step) : dataset.step_at(i);
        const auto show = [&](double fraction) {
          progress.show((static_cast<double>(i) + fraction) / static_cast<double>(steps));
        };
        for (const std::string& finding : step.verify(show)) {
          findings.push_back(concat("step ", step.info().step, ": ", finding));
        }
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::damaged) throw;
        findings.emplace_back(error.what());
      }
      if (findings.size() > before) ++damaged;
    }
  }
  for (const std::string& finding : findings) std::cerr << finding << '\n';
  if (damaged > 0) {
    fail(ErrorKind::damaged, quote(shown_location(arguments.input)), " has damage in ", damaged,
         " of ", counted(steps, "step"));
  }
  std::cerr << concat(
      quote(shown_location(arguments.input)), " is intact: ", counted(steps, "step"), ", ",
      byte_size(static_cast<double>(dataset.statistics().bytes_read)), " checked\n");
}

}  // namespace wavepatch::cli
