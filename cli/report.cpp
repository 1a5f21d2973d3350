#include "cli/report.hpp"

#include <iostream>

namespace wavepatch::cli {

using namespace detail;

void report(const Arguments& arguments, const convert::Summary& summary, double seconds) {
  for (const std::string& warning : summary.warnings) {
    std::cerr << concat("wavepatch: warning: ", warning, '\n');
  }
  if (!arguments.json) {
    std::cerr << concat("Wrote ", quote(arguments.output), ": ", summary.text, ", ",
                        significant(seconds, 2), " s\n");
    return;
  }
  nlohmann::ordered_json json{{"bytes_read", summary.read.bytes_read},
                              {"files_opened", summary.read.files_opened},
                              {"reads", summary.read.reads},
                              {"seconds", seconds}};
  json.update(summary.json);
  // A path need not be UTF-8.
  std::cout << json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

}  // namespace wavepatch::cli
