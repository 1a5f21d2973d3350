// Compares the codecs with plain zfp, and the lossless path with byte-shuffle + zstd, on one core.
//
//   codec_benchmark [--repeats N] [--no-avx512] NAME_XxYxZ_float32.raw ...
//
// Times are from a whole array in memory to compressed bytes in memory, and back. Sizes are those
// of real datasets, metadata and index included. Every output is checked against the bound.
#include <hwy/targets.h>

#include <cmath>
#include <cstdio>

#include "benchmarks/contenders.hpp"
#include "core/codec/scan.hpp"
#include "core/util/file.hpp"
#include "core/util/names.hpp"
#include "core/util/stopwatch.hpp"

namespace wavepatch::benchmarks {
namespace {

struct Result {
  double ratio = 1;
  double encode = 1;  // MB/s
  double decode = 1;
  double psnr = 0;
};

Array load_array(const fs::path& path) {
  Array array;
  array.name = path.stem().string();
  const auto take_ending = [&] {
    const std::size_t mark = array.name.rfind('_');
    if (mark == std::string::npos)
      reject(quote(path.string()), " is not named NAME_XxYxZ_TYPE.raw");
    return std::exchange(array.name, array.name.substr(0, mark)).substr(mark + 1);
  };
  array.type = parse_enum<Type>(take_ending());
  std::string dims = take_ending();
  for (std::int64_t& size : array.size) {
    size = std::stoll(dims);
    dims.erase(0, dims.find('x') + 1);
  }
  array.samples = read_file(path, UINT64_MAX);
  if (array.samples.size() != volume(array.size) * size_of(array.type)) {
    reject(quote(path.string()), " does not have the size that its name says");
  }
  return array;
}

/// Throws if the bound is broken.
double checked_psnr(const Array& array, const Bytes& decoded, double tolerance, double range) {
  if (tolerance == 0 && decoded != array.samples) reject("lossless output differs");
  if (tolerance == 0) return HUGE_VAL;
  return with_float(array.type, [&]<class T>(T /*zero*/) {
    double squares = 0;
    double count = 0;
    for (std::size_t at = 0; at < decoded.size(); at += sizeof(T)) {
      const double original = load<T>(&array.samples[at]);
      if (!std::isfinite(original)) continue;
      const double error = std::abs(load<T>(&decoded[at]) - original);
      if (!(error <= tolerance)) reject("an error of ", error, " passes the tolerance ", tolerance);
      squares += error * error;
      ++count;
    }
    return 10 * std::log10(range * range * count / squares);
  });
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The contenders take turns, so that a noisy machine slows all alike.
std::vector<Result> race(const Array& array, const Contenders& contenders, double tolerance,
                         double range, int repeats) {
  std::vector<std::array<std::vector<double>, 2>> seconds(contenders.size());
  std::vector<Result> results(contenders.size());
  const auto bytes = static_cast<double>(array.samples.size());
  Bytes decoded(array.samples.size());
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (repeat == 0) std::fill(decoded.begin(), decoded.end(), std::byte{0});
      Stopwatch stopwatch;
      contenders[i]->encode(array, tolerance);
      seconds[i][0].push_back(stopwatch.lap());
      contenders[i]->decode(array, tolerance, decoded);
      seconds[i][1].push_back(stopwatch.lap());
      if (repeat > 0) continue;
      results[i].psnr = checked_psnr(contenders[i]->as_encoded(array), decoded, tolerance, range);
      results[i].ratio = bytes / static_cast<double>(contenders[i]->stored_bytes(array, tolerance));
    }
  }
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    results[i].encode = bytes / median(seconds[i][0]) / 1e6;
    results[i].decode = bytes / median(seconds[i][1]) / 1e6;
  }
  return results;
}

/// The first contender is the baseline.
void compare(const std::vector<Array>& arrays, const Contenders& contenders,
             const std::vector<double>& relative_tolerances, int repeats) {
  std::printf("%-18s %-9s %-13s %8s %8s %11s %11s\n", "field", "tolerance", "codec", "ratio",
              "PSNR", "encode MB/s", "decode MB/s");
  std::vector<Result> means(contenders.size());
  const double share = 1 / static_cast<double>(arrays.size() * relative_tolerances.size());
  for (const Array& array : arrays) {
    const Interval range = scan_range(array.type, array.samples.data(), volume(array.size), {});
    for (const double relative : relative_tolerances) {
      const double width = range.max - range.min;
      const std::vector<Result> results = race(array, contenders, relative * width, width, repeats);
      for (std::size_t i = 0; i < results.size(); ++i) {
        const Result& result = results[i];
        std::printf("%-18s %-9g %-13s %8.2f %8.1f %11.0f %11.0f\n", array.name.c_str(), relative,
                    contenders[i]->name().c_str(), result.ratio, result.psnr, result.encode,
                    result.decode);
        means[i].ratio *= std::pow(result.ratio, share);
        means[i].encode *= std::pow(result.encode, share);
        means[i].decode *= std::pow(result.decode, share);
      }
    }
  }
  for (std::size_t i = 0; i < means.size(); ++i) {
    const Result& mean = means[i];
    std::printf(
        "geometric mean, %-13s ratio %6.2f (%.2fx), encode %5.0f MB/s (%.2fx), decode %5.0f MB/s "
        "(%.2fx)\n",
        contenders[i]->name().c_str(), mean.ratio, mean.ratio / means[0].ratio, mean.encode,
        mean.encode / means[0].encode, mean.decode, mean.decode / means[0].decode);
  }
  std::printf("\n");
}

void run(std::vector<std::string> words) {
  int repeats = 7;
  if (words.size() >= 2 && words[0] == "--repeats") {
    repeats = std::max(std::stoi(words[1]), 1);
    words.erase(words.begin(), words.begin() + 2);
  }
  if (std::erase(words, "--no-avx512") > 0) hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  std::vector<Array> arrays;
  for (const std::string& path : words) {
    if (Array array = load_array(path); is_float(array.type)) arrays.push_back(std::move(array));
  }
  if (arrays.empty())
    reject("usage: codec_benchmark [--repeats N] [--no-avx512] NAME_XxYxZ_float32.raw ...");
  compare(arrays, {plain_zfp(), patch_codec(Codec::interp), patch_codec(Codec::zfp)},
          {1e-2, 1e-3, 1e-4}, repeats);
  compare(arrays, {shuffled_zstd(), patch_codec(Codec::interp)}, {0}, repeats);
}

}  // namespace
}  // namespace wavepatch::benchmarks

int main(int argc, char** argv) {
  try {
    wavepatch::benchmarks::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "codec_benchmark: %s\n", error.what());
    return 1;
  }
}
