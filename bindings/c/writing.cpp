#include "bindings/c/describing.hpp"
#include "wavepatch/remove.hpp"
#include "wavepatch/support/path.hpp"
#include "wavepatch/support/ranks.hpp"
#include "wavepatch/writer.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

struct wavepatch_writer {
  CommunicatorPtr communicator;
  Writer held;
};

namespace {

static_assert(static_cast<int>(Mode::overwrite) == WAVEPATCH_OVERWRITE);
static_assert(sizeof(wavepatch_statistics) == 152);

/// A rank that left on its own failure would keep the others waiting in the writer.
void on_every_rank(const CommunicatorPtr& communicator, const std::function<void()>& check) {
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) { ranks.all_do(check); });
}

void open_writer(const CommunicatorPtr& communicator, const char* path, wavepatch_mode mode,
                 const wavepatch_options* options, wavepatch_writer** writer) {
  WriteOptions chosen;
  std::string location;
  on_every_rank(communicator, [&] {
    required(writer, "the place for the writer");
    location = required_text(path, "the path");
    if (options != nullptr) {
      options->first_failure.rethrow();
      chosen = options->held;
    }
    chosen.mode = static_cast<Mode>(mode);
  });
  *writer = new wavepatch_writer{communicator, Writer(communicator, location, chosen)};
}

const OutputStep& described_by_all(const wavepatch_writer& writer, const wavepatch_output* output) {
  on_every_rank(writer.communicator,
                [&] { required(output, "the output").first_failure.rethrow(); });
  return output->held;
}

void store(const StepStatistics& from, wavepatch_statistics* to) {
  if (to != nullptr) *to = {from.raw_bytes, from.stored_bytes, from.seconds.total, {}};
}

}  // namespace

#ifdef WAVEPATCH_WITH_MPI
wavepatch_status wavepatch_writer_open(MPI_Comm communicator, const char* path, wavepatch_mode mode,
                                       const wavepatch_options* options,
                                       wavepatch_writer** writer) {
  if (writer != nullptr) *writer = nullptr;
  return guarded([&] { open_writer(mpi_communicator(communicator), path, mode, options, writer); });
}
#endif

wavepatch_status wavepatch_writer_open_serial(const char* path, wavepatch_mode mode,
                                              const wavepatch_options* options,
                                              wavepatch_writer** writer) {
  if (writer != nullptr) *writer = nullptr;
  return guarded([&] { open_writer(nullptr, path, mode, options, writer); });
}

wavepatch_status wavepatch_write(wavepatch_writer* writer, const wavepatch_output* output,
                                 wavepatch_statistics* statistics) {
  return guarded([&] {
    const OutputStep& step = described_by_all(required(writer, "the writer"), output);
    store(writer->held.write(step), statistics);
  });
}

wavepatch_status wavepatch_write_async(wavepatch_writer* writer, const wavepatch_output* output) {
  return guarded([&] {
    const OutputStep& step = described_by_all(required(writer, "the writer"), output);
    writer->held.write_async(step);
  });
}

wavepatch_status wavepatch_wait(wavepatch_writer* writer, wavepatch_statistics* statistics) {
  return guarded([&] {
    store(required(writer, "the writer").held.wait().value_or(StepStatistics()), statistics);
  });
}

int64_t wavepatch_last_step(const wavepatch_writer* writer) {
  return writer != nullptr ? writer->held.last_step().value_or(-1) : -1;
}

void wavepatch_writer_close(wavepatch_writer* writer) {
  delete writer;
}

wavepatch_status wavepatch_remove_steps(const char* path, const int64_t* steps, int64_t count,
                                        uint64_t* freed_bytes) {
  return guarded([&] {
    if (count < 0) reject("the count of steps is ", count);
    std::vector<std::int64_t> numbers;
    if (count > 0) numbers.assign(&required(steps, "the list of steps"), steps + count);
    const Removal removal = remove_steps(detail::to_path(required_text(path, "the path")), numbers);
    if (freed_bytes != nullptr) *freed_bytes = removal.freed_bytes;
  });
}
