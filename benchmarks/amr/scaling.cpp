// How the time and memory of an AMR mesh depend on its number of boxes and on the space between
// them. Each case runs in a process of its own, so that its peak memory is its own.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <wavepatch/reader.hpp>
#include <wavepatch/writer.hpp>

namespace {

using namespace wavepatch;

constexpr std::int64_t kEdge = 16;
constexpr std::int64_t kBoxesPerRow = 32;
constexpr int kRepeats = 5;

template <class Work>
double median_seconds(const Work& work) {
  std::array<double, kRepeats> seconds{};
  for (double& one : seconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    one = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return seconds[kRepeats / 2];
}

/// Half of the boxes are of refinement 0, `pitch` cells apart, and each has one of refinement 1.
OutputStep scattered(std::int64_t boxes, std::int64_t pitch, const float* values) {
  OutputStep step;
  const std::int64_t layers = boxes / 2 / (kBoxesPerRow * kBoxesPerRow) + 1;
  OutputAmrField& field =
      step.add_amr({.domain = {{}, {kBoxesPerRow * pitch, kBoxesPerRow * pitch, layers * pitch}},
                    .ratios = {{2, 2, 2}}})
          .add_field<float>("f", {.tolerance = 1e-3});
  step.amr[0].allow_gaps = true;
  for (std::int64_t i = 0; i < boxes; ++i) {
    const std::int64_t place = i / 2;
    const std::int64_t scale = pitch << i % 2;
    const Index3 lo{place % kBoxesPerRow * scale, place / kBoxesPerRow % kBoxesPerRow * scale,
                    place / (kBoxesPerRow * kBoxesPerRow) * scale};
    field.add_box(static_cast<int>(i % 2), {lo, {lo[0] + kEdge, lo[1] + kEdge, lo[2] + kEdge}},
                  values);
  }
  return step;
}

void read_all_boxes(const std::string& path) {
  constexpr std::size_t kBoxesPerRead = 1024;
  const AmrField field = Dataset(path, {.threads = 1}).last_step().amr().field();
  std::vector<float> out(kBoxesPerRead * kEdge * kEdge * kEdge);
  for (int r = 0; r < 2; ++r) {
    const std::vector<Box> boxes = field.boxes(r);
    for (std::size_t first = 0; first < boxes.size(); first += kBoxesPerRead) {
      std::vector<AmrRegion> regions;
      for (std::size_t i = first; i < std::min(first + kBoxesPerRead, boxes.size()); ++i)
        regions.push_back({r, boxes[i], &out[regions.size() * kEdge * kEdge * kEdge]});
      field.read(regions);
    }
  }
}

void measure(const std::string& path, std::int64_t boxes, std::int64_t pitch) {
  std::vector<float> values(kEdge * kEdge * kEdge);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::sin(static_cast<float>(i) / 2000);
  const OutputStep step = scattered(boxes, pitch, values.data());
  const double write = median_seconds(
      [&] { Writer(path, {.mode = Mode::overwrite, .threads = 1, .sync = false}).write(step); });
  const double open = median_seconds([&] { std::ignore = Dataset(path).last_step().amr(); });
  const double read = median_seconds([&] { read_all_boxes(path); });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const Index3 size = step.amr[0].geometry.domain_at(1).size();
  std::printf(
      "%7lld %12.1e %9.3f %9.4f %9.3f %9.0f\n", static_cast<long long>(boxes),
      static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]),
      write, open, read, static_cast<double>(usage.ru_maxrss) / 1e3);
}

}  // namespace

int main(int argc, char** argv) {
  const std::int64_t fewest = argc == 3 ? std::strtoll(argv[2], nullptr, 10) : 10000;
  if (argc < 2 || argc > 3 || fewest < 2) {
    std::fputs("usage: amr_scaling SCRATCH_DIRECTORY [FEWEST_BOXES]\n", stderr);
    return 2;
  }
  std::puts("  boxes  index space  write, s   open, s   read, s  peak, MB");
  for (const std::int64_t pitch : {1 << 7, 1 << 22}) {
    for (const std::int64_t boxes : {fewest, 10 * fewest}) {
      std::fflush(stdout);
      if (fork() == 0) {
        measure(std::string(argv[1]) + "/boxes.wvp", boxes, pitch);
        return 0;
      }
      int status = 0;
      if (wait(&status) < 0 || status != 0) return 1;
    }
  }
}
