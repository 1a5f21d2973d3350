// Takes libFuzzer's place in an ordinary build: it runs the seeds, and the files that are named.
#include "wavepatch/support/file.hpp"

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv);
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

// NOLINTNEXTLINE(bugprone-exception-escape): that is how a finding shows.
int main(int argc, char** argv) {
  LLVMFuzzerInitialize(&argc, &argv);
  for (const char* argument : std::span(argv + 1, argv + argc)) {
    if (*argument == '-') continue;
    const auto input = wavepatch::detail::read_file(argument, 1 << 20);
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  }
  return 0;
}
