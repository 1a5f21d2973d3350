// The calls for writing, most of which involve all ranks.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/communicator.hpp"
#include "bindings/python/library/open_writer.hpp"
#include "wavepatch/steps.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/path.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::python {
namespace {

using namespace detail;

CommunicatorPtr communicator_of(const Call& call) {
  return communicator_from(call.get<std::optional<int>>("communicator"));
}

Json rank_and_size(Call& call) {
  const CommunicatorPtr communicator = communicator_of(call);
  return communicator ? Json{communicator->rank(), communicator->size()} : Json{0, 1};
}

/// Throws one rank's mistake on all. Without any, it returns all ranks' notes in their order.
Json agree(Call& call) {
  std::string notes;
  Ranks::with(communicator_of(call), [&](const Ranks& ranks) {
    std::string note;
    ranks.all_do([&] {
      if (call.get<bool>("interrupted")) throw Interrupted();
      if (const auto mistake = call.get<std::optional<std::pair<int, std::string>>>("mistake")) {
        fail(static_cast<ErrorKind>(mistake->first), mistake->second);
      }
      note = call.get<std::string>("note");
    });
    std::uint64_t size = note.size();
    ranks.sum({&size, 1});
    if (size > 0) notes = text_of(ranks.concatenate(bytes_of(note), true));
  });
  return notes;
}

Json open_writer(Call& call) {
  call.make<OpenWriter>(communicator_of(call), to_path(call.get<ByteString>("path").bytes),
                        call.self<WriteOptions>());
  return {};
}

/// Asks Python for each step only when the one before it has been written.
class PythonSteps final : public convert::StepSource {
 public:
  PythonSteps(std::size_t count, Callback describe) : count_(count), describe_(describe) {}

  [[nodiscard]] std::size_t count() const override { return count_; }
  [[nodiscard]] convert::OpenStep open(std::size_t index) override {
    return [this, index](std::optional<std::int64_t> /*last_written*/, const auto& write) {
      const auto* output = static_cast<const Reply*>(describe_(static_cast<std::int64_t>(index)));
      // Python then raises what it has kept, on every rank.
      if (output == nullptr) reject("the step could not be described");
      write(output->as<OutputStep>());
    };
  }

 private:
  std::size_t count_;
  Callback describe_;
};

Json summary(const StepStatistics& statistics) {
  return {statistics.raw_bytes, statistics.stored_bytes, statistics.seconds.total};
}

/// Returns the totals of the steps, except for one that is asynchronous.
Json write_steps(Call& call) {
  PythonSteps source(call.get<std::size_t>("count"), call.callback());
  convert::DatasetSink sink(call.self<OpenWriter>().writer(), call.get<bool>("may_return_early"));
  convert::copy_steps(source, sink);
  StepStatistics total;
  for (const StepStatistics& step : sink.written()) {
    total.raw_bytes += step.raw_bytes;
    total.stored_bytes += step.stored_bytes;
    total.seconds.total += step.seconds.total;
  }
  return summary(total);
}

Json wait_for_step(Call& call) {
  const std::optional<StepStatistics> statistics = call.self<OpenWriter>().writer().wait();
  return statistics ? summary(*statistics) : Json();
}

Json last_step(Call& call) {
  const std::optional<std::int64_t> step = call.self<OpenWriter>().writer().last_step();
  return step ? Json(*step) : Json();
}

Json close_writer(Call& call) {
  call.self<OpenWriter>().close();
  return {};
}

}  // namespace

Calls writing_calls() {
  return {{"rank_and_size", rank_and_size}, {"agree", agree},
          {"open_writer", open_writer},     {"write_steps", write_steps},
          {"wait_for_step", wait_for_step}, {"last_step", last_step},
          {"close_writer", close_writer}};
}

}  // namespace wavepatch::python
