#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <functional>
#include <random>
#include <vector>

#include "core/geometry/patch_grid.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::testing {

using namespace detail;

/// `value(index)` for each sample of the box, x fastest.
template <class T, class Value>
std::vector<T> sample(const Box& box, const Value& value) {
  std::vector<T> samples;
  for_each_index(box, [&](const Index3& at) { samples.push_back(static_cast<T>(value(at))); });
  return samples;
}

/// The same on every rank, and in [0, 1).
inline double noise(const Index3& at, std::uint64_t seed = 0) {
  std::uint64_t bits = seed + at[0] * 0x9e3779b97f4a7c15U + at[1] * 0xc2b2ae3d27d4eb4fU +
                       at[2] * 0x165667b19e3779f9U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9U;
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

/// Between 0 and 100.
inline double smooth(const Index3& at) {
  const auto wave = [&](int axis, double rate) { return rate * static_cast<double>(at[axis]); };
  return 50 + 30 * std::sin(wave(0, 0.21) + wave(2, 0.05)) * std::cos(wave(1, 0.13)) +
         19 * std::sin(wave(2, 0.17));
}

/// Smooth, with noise that grows along x.
inline double turbulent(const Index3& at) {
  return smooth(at) + noise(at) * std::ldexp(1.0, static_cast<int>(at[0] % 64 / 6) - 10);
}

/// The samples that a level has of `all`, which covers `extent`, inside a level-0 box.
template <class T>
std::vector<T> subsample(const std::vector<T>& all, const Box& extent, const Box& box, int level,
                         int components = 1) {
  std::vector<T> samples;
  for_each_index(box.at_level(level), [&](const Index3& at) {
    const std::int64_t i = (at[0] + extent.hi[0] * (at[1] + extent.hi[1] * at[2])) << level;
    samples.insert(samples.end(), all.begin() + i * components, all.begin() + (i + 1) * components);
  });
  return samples;
}

/// Each sample has the same bits, or is within a tolerance above 0 and neither is the fill value.
template <class T>
::testing::AssertionResult within(const std::vector<T>& read, const std::vector<T>& written,
                                  double tolerance, double fill = NAN) {
  if (read.size() != written.size()) {
    return ::testing::AssertionFailure() << read.size() << " samples instead of " << written.size();
  }
  for (std::size_t i = 0; i < read.size(); ++i) {
    if (bits_of(read[i]) == bits_of(written[i])) continue;
    const long double error = std::abs(static_cast<long double>(read[i]) - written[i]);
    if (tolerance > 0 && error <= tolerance && read[i] != fill && written[i] != fill) continue;
    return ::testing::AssertionFailure() << concat("sample ", i, " is ", read[i], " instead of ",
                                                   written[i], " within ", tolerance);
  }
  return ::testing::AssertionSuccess();
}

/// `work` throws an Error of this kind whose message has `text` in it.
inline ::testing::AssertionResult fails_with(ErrorKind kind, std::string_view text,
                                             const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.kind() == kind &&
        std::string_view(error.what()).find(text) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "error of kind " << static_cast<int>(error.kind()) << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "no error";
}

template <class T>
OutputStep whole_step(std::int64_t number, const Index3& size, const std::vector<T>& samples,
                      const FieldOptions& options = {}) {
  OutputStep step{number};
  step.add_grid({.points = size}).add_field<T>("f", options).add_box({{}, size}, samples.data());
  return step;
}

/// A fixture with a directory of its own.
class InScratch : public ::testing::Test {
 protected:
  InScratch() { fs::create_directories(scratch_); }
  ~InScratch() override {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
  }

  /// Replaces the dataset at `path` by one step with the field "f".
  template <class T>
  StepStatistics write(const Index3& size, const std::vector<T>& samples,
                       const FieldOptions& field = {}, WriteOptions options = {}) {
    options.mode = Mode::overwrite;
    options.sync = false;
    return Writer(path, options).write(whole_step(0, size, samples, field));
  }
  [[nodiscard]] Field open() const { return Dataset(path).last_step().field(); }
  template <class T>
  [[nodiscard]] std::vector<T> read_all(int level = 0) const {
    const Field field = open();
    return field.read<T>(field.extent(), level);
  }

  fs::path scratch_ = fs::temp_directory_path() / ("wavepatch test " + hex(random_token()));
  std::string path = (scratch_ / "données.wvp").string();
};

}  // namespace wavepatch::testing
