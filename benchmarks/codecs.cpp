// Compares the codecs with plain zfp, and the lossless path with byte-shuffle + zstd, on one core.
//
//   codec_benchmark [--repeats N] [--tolerance R] [--json] [--no-avx512] NAME_XxYxZ_float32.raw ...
//
// R is a fraction of the range, or 0 for lossless; without it, 1e-2, 1e-3, 1e-4 and 0 are run.
// Times are from a whole array in memory to compressed bytes in memory, and back. Sizes are those
// of real datasets, metadata and index included. Every output is checked against the bound.
#include <hwy/targets.h>
#include <zfp.h>
#include <zstd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "benchmarks/contenders.hpp"
#include "core/codec/scan.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch::benchmarks {
namespace {

struct Result {
  double ratio = 1;
  double encode = 1;  // MB/s
  double decode = 1;
  double psnr = HUGE_VAL;
  double error_over_bound = 0;
};

struct Settings {
  int repeats = 7;
  std::vector<double> relative_tolerances{1e-2, 1e-3, 1e-4, 0};
  bool json = false;
};

/// One array at one tolerance, with a result for each contender.
struct Heat {
  std::string field;
  double relative_tolerance = 0;
  std::vector<Result> results;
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

void measure_errors(const Array& array, const Bytes& decoded, double tolerance, double range,
                    Result& result) {
  if (tolerance == 0) {
    if (decoded != array.samples) reject("lossless output differs");
    return;
  }
  with_float(array.type, [&]<class T>(T /*zero*/) {
    double squares = 0;
    double count = 0;
    double worst = 0;
    for (std::size_t at = 0; at < decoded.size(); at += sizeof(T)) {
      const double original = load<T>(&array.samples[at]);
      const double value = load<T>(&decoded[at]);
      if (std::isfinite(original) && std::isfinite(value)) {
        const double error = std::abs(value - original);
        worst = std::max(worst, error);
        squares += error * error;
        ++count;
      } else if (std::isnan(original) ? !std::isnan(value) : value != original) {
        reject("a sample of ", original, " came back as ", value);
      }
    }
    result.psnr = 10 * std::log10(range * range * count / squares);
    result.error_over_bound = std::max(result.error_over_bound, worst / tolerance);
  });
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The contenders take turns, so that a noisy machine slows all alike. The first is the peer, whose
/// miss of the bound is reported; for the others it is an error.
std::vector<Result> race(const Array& array, const Contenders& contenders, double tolerance,
                         double range, int repeats) {
  std::vector<std::array<std::vector<double>, 2>> seconds(contenders.size());
  std::vector<Result> results(contenders.size());
  const auto bytes = static_cast<double>(array.samples.size());
  Bytes decoded(array.samples.size());
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      std::fill(decoded.begin(), decoded.end(), std::byte{0});
      contenders[i]->as_encoded(array);  // Prepares the input, which is not to be timed.
      Stopwatch stopwatch;
      contenders[i]->encode(array, tolerance);
      seconds[i][0].push_back(stopwatch.lap());
      contenders[i]->decode(array, tolerance, decoded);
      seconds[i][1].push_back(stopwatch.lap());
      measure_errors(contenders[i]->as_encoded(array), decoded, tolerance, range, results[i]);
      if (i > 0 && results[i].error_over_bound > 1) {
        reject(contenders[i]->name(), " has an error of ", results[i].error_over_bound,
               " times the tolerance on ", quote(array.name));
      }
      if (repeat > 0) continue;
      results[i].ratio = bytes / static_cast<double>(contenders[i]->stored_bytes(array, tolerance));
    }
  }
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    results[i].encode = bytes / median(seconds[i][0]) / 1e6;
    results[i].decode = bytes / median(seconds[i][1]) / 1e6;
  }
  return results;
}

/// Tables are built at a codec's first use, which takes longer than a small array does.
void warm_up(const Contenders& contenders, bool lossless) {
  static const Array kWaves = [] {
    std::vector<float> values(std::size_t{32} * 32 * 32);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<float>(i));
    const auto bytes = std::as_bytes(std::span(values));
    return Array{"warm-up", Type::float32, {32, 32, 32}, {bytes.begin(), bytes.end()}};
  }();
  race(kWaves, contenders, lossless ? 0 : 1e-2, 2, 1);
}

std::vector<Heat> compare(const std::vector<Array>& arrays, const Contenders& contenders,
                          const Settings& settings, bool lossless) {
  warm_up(contenders, lossless);
  std::vector<Heat> heats;
  for (const Array& array : arrays) {
    const Interval range = scan_range(array.type, array.samples.data(), volume(array.size), {});
    const double width = range.max - range.min;
    for (const double relative : settings.relative_tolerances) {
      if ((relative == 0) != lossless) continue;
      if (!lossless && !(width > 0)) reject(quote(array.name), " has no range of values");
      const double tolerance = lossless ? 0 : relative * width;
      heats.push_back(
          {array.name, relative, race(array, contenders, tolerance, width, settings.repeats)});
    }
  }
  return heats;
}

void add_json(const Contenders& contenders, const std::vector<Heat>& heats, nlohmann::json& runs) {
  for (const Heat& heat : heats) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const Result& result = heat.results[i];
      runs.push_back({{"field", heat.field},
                      {"tolerance", heat.relative_tolerance},
                      {"codec", contenders[i]->name()},
                      {"ratio", result.ratio},
                      {"psnr", result.psnr},  // null if there is no error
                      {"encode", result.encode},
                      {"decode", result.decode},
                      {"error_over_bound", result.error_over_bound}});
    }
  }
}

void print_table(const Contenders& contenders, const std::vector<Heat>& heats) {
  std::printf("%-18s %-9s %-13s %8s %8s %11s %11s\n", "field", "tolerance", "codec", "ratio",
              "PSNR", "encode MB/s", "decode MB/s");
  std::vector<Result> means(contenders.size());
  const double share = 1 / static_cast<double>(heats.size());
  for (const Heat& heat : heats) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const Result& result = heat.results[i];
      std::printf("%-18s %-9g %-13s %8.2f %8.1f %11.0f %11.0f%s\n", heat.field.c_str(),
                  heat.relative_tolerance, contenders[i]->name().c_str(), result.ratio, result.psnr,
                  result.encode, result.decode,
                  result.error_over_bound > 1 ? "  missed the bound" : "");
      means[i].ratio *= std::pow(result.ratio, share);
      means[i].encode *= std::pow(result.encode, share);
      means[i].decode *= std::pow(result.decode, share);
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

/// Removes an option and its value from the words.
std::optional<double> take_number(std::vector<std::string>& words, const std::string& option,
                                  double least, double most) {
  const auto found = std::find(words.begin(), words.end(), option);
  if (found == words.end()) return std::nullopt;
  const std::string text = found + 1 == words.end() ? "" : found[1];
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(value >= least && value <= most)) {
    reject(option, " takes a number from ", least, " to ", most, ", not ", quote(text));
  }
  words.erase(found, found + 2);
  return value;
}

void run(std::vector<std::string> words) {
  Settings settings;
  if (const auto repeats = take_number(words, "--repeats", 1, 10000)) {
    settings.repeats = static_cast<int>(*repeats);
  }
  if (const auto relative = take_number(words, "--tolerance", 0, 1)) {
    settings.relative_tolerances = {*relative};
  }
  settings.json = std::erase(words, "--json") > 0;
  if (std::erase(words, "--no-avx512") > 0) hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  std::vector<Array> arrays;
  for (const std::string& path : words) {
    if (Array array = load_array(path); is_float(array.type)) arrays.push_back(std::move(array));
  }
  if (arrays.empty()) {
    reject("usage: codec_benchmark [--repeats N] [--tolerance R] [--json] [--no-avx512] ",
           "NAME_XxYxZ_float32.raw ...");
  }
  nlohmann::json runs = nlohmann::json::array();
  for (const bool lossless : {false, true}) {
    const Contenders contenders =
        lossless ? Contenders{shuffled_zstd(), patch_codec(Codec::interp)}
                 : Contenders{plain_zfp(), patch_codec(Codec::interp), patch_codec(Codec::zfp)};
    const std::vector<Heat> heats = compare(arrays, contenders, settings, lossless);
    add_json(contenders, heats, runs);
    if (!settings.json && !heats.empty()) print_table(contenders, heats);
  }
  if (!settings.json) return;
  const nlohmann::json versions{
      {"libzfp", ZFP_VERSION_STRING}, {"zstd", ZSTD_versionString()}, {"compiler", __VERSION__}};
  const nlohmann::json all{{"versions", versions}, {"runs", runs}};
  std::puts(all.dump(1, ' ', true, nlohmann::json::error_handler_t::replace).c_str());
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
