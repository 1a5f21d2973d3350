// A last asynchronous step that nobody waits for is written, or the process fails.
#include <sys/resource.h>

#include <csignal>

#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

class UnawaitedStep : public InScratch {
 protected:
  enum class Ending { destroying_the_writer, leaving_it_open };

  [[noreturn]] void write_and_exit(Ending ending, rlim_t largest_file, int status) const {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{largest_file, largest_file};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::optional<Writer> writer(std::in_place, path,
                                 WriteOptions{.mode = Mode::overwrite, .sync = false});
    writer->write_async(whole_step(0, kSize, samples));
    if (ending == Ending::destroying_the_writer) writer.reset();
    std::exit(status);
  }

  static constexpr Index3 kSize{64, 64, 64};
  const std::vector<float> samples = sample<float>({{}, kSize}, turbulent);
};

TEST_F(UnawaitedStep, ThatFailsMakesTheProcessFail) {
  using ::testing::ExitedWithCode;
  EXPECT_EXIT(write_and_exit(Ending::destroying_the_writer, 10'000, 0), ExitedWithCode(1),
              "step failed");
  EXPECT_EXIT(write_and_exit(Ending::leaving_it_open, 10'000, 0), ExitedWithCode(1), "step failed");
  EXPECT_EXIT(write_and_exit(Ending::destroying_the_writer, 10'000, 7), ExitedWithCode(7),
              "step failed");
}

TEST_F(UnawaitedStep, IsFinishedAtTheExit) {
  EXPECT_EXIT(write_and_exit(Ending::leaving_it_open, 1 << 30, 0), ::testing::ExitedWithCode(0),
              "");
  EXPECT_EQ(read_all<float>(), samples);
}

}  // namespace
}  // namespace wavepatch::testing
