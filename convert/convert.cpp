#include "convert/convert.hpp"

#include "convert/checks.hpp"
#include "convert/formats.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Rank 0 looks for all, since ranks that saw different formats would wait for each other.
const FileFormat* agreed_input_format(MPI_Comm communicator, const Request& request) {
  const FileFormat* seen = input_format(request);
  Bytes place;
  put<std::int64_t>(place, seen != nullptr ? seen - all_formats().data() : -1);
  Ranks::with(communicator, [&](const Ranks& ranks) { ranks.broadcast(place); });
  const auto index = load<std::int64_t>(place.data());
  return index >= 0 ? &all_formats()[index] : nullptr;
}

Summary run_job(const Job& job, const FileFormat& input) {
  const std::unique_ptr<StepSource> source = input.open(job);
  const bool writes_files = !job.output.is_appendable();
  if (writes_files && !job.request.is_extraction) {
    job.ranks.first_does([&] { refuse_losses(job, *source); });
  }
  Summary summary = job.output.write(job, *source);

  const ReadStatistics mine = source->statistics();
  std::array counts{mine.bytes_read, mine.reads, mine.files_opened};
  job.ranks.sum(counts);
  summary.read = {counts[0], counts[1], counts[2]};
  summary.warnings = source->warnings();
  if (writes_files) {
    summary.text +=
        concat("; read ", byte_size(static_cast<double>(summary.read.bytes_read)), " from ",
               counted(static_cast<std::int64_t>(summary.read.files_opened), "file"));
  }
  return summary;
}

}  // namespace

Summary run(MPI_Comm communicator, Request request, const Progress& progress) {
  const FileFormat* input = agreed_input_format(communicator, request);
  const FileFormat* output = output_format(request);
  check_formats(request, input, output);
  Summary summary;
  Ranks::with(communicator, [&](const Ranks& ranks) {
    // Launchers that do not bind ranks would give each of them every core.
    if (ranks.size() > 1 && !request.was_given("threads")) request.write.threads = 1;
    summary = run_job({ranks, request, *output, progress}, *input);
  });
  return summary;
}

}  // namespace wavepatch::convert
