#include "wavepatch/convert/console.hpp"

#include <iostream>

#include "convert/console/same_command.hpp"
#include "convert/pipeline/signal_watch.hpp"
#include "wavepatch/convert.hpp"
#include "wavepatch/convert/progress_line.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/ranks.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool is_first_rank(const CommunicatorPtr& communicator) {
  return !communicator || communicator->rank() == 0;
}

void report(const Request& request, const Summary& summary, double seconds) {
  for (const std::string& warning : summary.warnings) {
    std::cerr << concat("wavepatch: warning: ", warning, '\n');
  }
  if (!request.json) {
    std::cerr << concat("Wrote ", quote(request.output), ": ", summary.text, ", ",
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

}  // namespace

void run_and_report(const CommunicatorPtr& communicator, const Request& request) {
  require_same_files(communicator, request);
  const SignalWatch signal_watch;
  Stopwatch stopwatch;
  // The progress line is gone by the time that the result is reported.
  const Summary summary = [&] {
    ProgressLine progress(request.is_extraction ? "Extracting" : "Writing",
                          is_first_rank(communicator), request.progress);
    return run(communicator, request, [&](double fraction) { progress.show(fraction); });
  }();
  // A failure to print is a failure of all ranks.
  Ranks::with(communicator, [&](const Ranks& ranks) {
    ranks.first_does([&] {
      report(request, summary, stopwatch.lap());
      flush_output();
    });
  });
}

int exit_status_of(std::span<const char* const> words, const CommunicatorPtr& communicator,
                   const std::function<void(bool speak)>& work) {
  // Every rank fails alike, so only one has to say so.
  const bool speak = is_first_rank(communicator);
  const auto say = [&](std::string message) {
    for (const char* word : words) erase_secrets(word, message);
    if (speak) std::cerr << "wavepatch: " + message + '\n';
  };
  try {
    require_same_words(communicator, words);
    work(speak);
    std::cout.flush();
    return 0;
  } catch (const UsageError& error) {
    say(concat(error.what(), " (see --help)"));
    return 2;
  } catch (const std::exception& error) {
    say(error.what());
    return 1;
  }
}

void flush_output() {
  if (!std::cout.flush()) fail(ErrorKind::io, "cannot write to standard output");
}

}  // namespace wavepatch::convert
