#include "convert/arrays/byte_order.hpp"

#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <unordered_set>

namespace wavepatch::convert {
namespace {

using namespace detail;

template <class T>
T with_bytes_reversed(T value) {
  std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

/// Calls `visit` with runs of one component's samples from all over the file, until it returns
/// false. Its second argument is the number of runs that the file has.
template <class Word, class Visit>
void visit_runs(const File& file, const ArrayLayout& layout, int component, const Visit& visit) {
  constexpr std::uint64_t kRunBytes = 16 << 10;
  constexpr std::uint64_t kMostRuns = 4096;
  const std::uint64_t tuple_bytes = sizeof(Word) * layout.components;
  const std::uint64_t run_bytes = std::max<std::uint64_t>(kRunBytes / tuple_bytes, 1) * tuple_bytes;
  const std::uint64_t total = Box{{}, layout.size}.volume() * tuple_bytes;
  const std::uint64_t runs = (total + run_bytes - 1) / run_bytes;
  // Steps of the golden ratio spread evenly, however early they stop.
  auto step = static_cast<std::uint64_t>(0.618 * static_cast<double>(runs));
  while (std::gcd(step, runs) != 1) ++step;
  Bytes bytes;
  std::vector<Word> words;
  for (std::uint64_t i = 0, run = 0; i < std::min(runs, kMostRuns);
       ++i, run = (run + step) % runs) {
    bytes.resize(std::min(run_bytes, total - run * run_bytes));
    read_array_bytes(file, layout, run * run_bytes, bytes);
    if (std::memcmp(bytes.data(), bytes.data() + tuple_bytes, bytes.size() - tuple_bytes) == 0) {
      bytes.resize(tuple_bytes);
    }
    words.clear();
    for (std::size_t at = component * sizeof(Word); at < bytes.size(); at += tuple_bytes) {
      words.push_back(load<Word>(&bytes[at]));
    }
    if (!visit(words, runs)) return;
  }
}

/// A float in both byte orders.
struct TwoReadings {
  double little;
  double big;
  /// The little-endian reading has a zero exponent, or nearly so. That is how a big-endian number
  /// with few digits looks, such as a whole one.
  bool tiny;
};

/// Each value counts once, so that a marker or a flat area has no weight.
template <class Float, class Word>
std::vector<TwoReadings> distinct_floats(const File& file, const ArrayLayout& layout,
                                         int component) {
  constexpr std::size_t kWanted = 4096;
  constexpr std::size_t kFromOneRun = 64;
  std::unordered_set<Word> seen;
  std::vector<TwoReadings> values;
  visit_runs<Word>(file, layout, component, [&](const std::vector<Word>& run, std::uint64_t runs) {
    const std::size_t end = values.size() + std::max<std::size_t>(kFromOneRun, kWanted / runs);
    for (auto word = run.begin(); word != run.end() && values.size() < end; ++word) {
      if (!seen.insert(*word).second) continue;
      const auto little = from_bits<Float>(*word);
      const auto big = from_bits<Float>(with_bytes_reversed(*word));
      if (little == 0 || big == 0 || !std::isfinite(big)) continue;
      values.push_back({little, big, (*word >> (8 * sizeof(Word) - 8) & 0x7f) == 0});
    }
    return values.size() < kWanted;
  });
  return values;
}

bool is_between(double value, double lowest, double highest) {
  return std::abs(value) >= lowest && std::abs(value) <= highest;
}

/// As a number that somebody has typed.
template <class Float>
bool has_few_digits(double value) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(),
                            static_cast<Float>(std::abs(value)), std::chars_format::scientific)
                  .ptr;
  return std::find(text.data(), end, 'e') - text.data() <= std::ssize("1.234") - 1;
}

/// Whether the little-endian values are a few numbers times powers of two. Those would pass for a
/// nearly constant big-endian field, but such a field gives only every other power.
bool are_doublings(const std::vector<TwoReadings>& values) {
  std::map<double, std::set<bool>> parities;
  for (const TwoReadings& value : values) {
    if (!std::isfinite(value.little)) continue;
    int exponent = 0;
    const double significand = std::abs(std::frexp(value.little, &exponent));
    parities[significand].insert(exponent % 2 == 0);
  }
  return parities.size() < 4 &&
         std::ranges::any_of(parities, [](const auto& entry) { return entry.second.size() == 2; });
}

/// Scrambled exponents are spread evenly, so nearly half of the values are huge. The big-endian
/// reading may well have a tail that underflows, but not that.
bool only_little_endian_is_huge(const std::vector<TwoReadings>& values, double huge) {
  const auto count_huge = [&](double TwoReadings::*reading) {
    return std::ranges::count_if(
        values, [&](const TwoReadings& value) { return !(std::abs(value.*reading) < huge); });
  };
  const auto negative =
      std::ranges::count_if(values, [&](const TwoReadings& value) { return value.little < -huge; });
  const std::int64_t scrambled = count_huge(&TwoReadings::little);
  return negative >= 4 && scrambled - negative >= 4 && scrambled > std::ssize(values) / 8 &&
         count_huge(&TwoReadings::big) <= std::min<std::int64_t>(scrambled / 16, 3);
}

/// In the wrong order, the last digits of a float become its exponent. Magnitudes then jump about,
/// or are all tiny.
template <class Float, class Word>
bool floats_look_big_endian(const File& file, const ArrayLayout& layout, int component) {
  const std::vector<TwoReadings> values = distinct_floats<Float, Word>(file, layout, component);
  const std::size_t count = values.size();
  constexpr std::size_t kFew = 8;
  if (count < kFew) {
    // So few say something only if they are plain numbers, as in a mask or a shock tube, and at
    // least one of them is absurd as it is.
    const auto is_plain = [](const TwoReadings& value) {
      return is_between(value.big, 1e-3, 1e6) && has_few_digits<Float>(value.big);
    };
    const auto is_absurd = [](const TwoReadings& value) {
      return !is_between(value.little, 1e-7, 1e7) && !has_few_digits<Float>(value.little);
    };
    const auto is_tiny = [](const TwoReadings& value) {
      return std::abs(value.little) < 0x1p16 * std::numeric_limits<Float>::denorm_min() &&
             is_between(value.big, 1e-3, 1e6);
    };
    return count > 0 &&
           (std::ranges::all_of(values, is_tiny) ||
            (std::ranges::all_of(values, is_plain) && std::ranges::any_of(values, is_absurd)));
  }
  if (are_doublings(values)) return false;
  if (only_little_endian_is_huge(values, std::sqrt(std::numeric_limits<Float>::max()))) return true;
  const auto is_jump = [](double from, double to) { return !is_between(to / from, 1e-5, 1e5); };
  // Neighbours tell even in a field of many decades, and distant samples even in a steady ramp.
  for (const std::size_t stride : {1, 7919}) {
    std::size_t odd_little = 0;
    std::size_t odd_big = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const TwoReadings& value = values[i];
      const TwoReadings& other = values[(i * stride + 1) % count];
      if (value.tiny || is_jump(value.little, other.little)) ++odd_little;
      if (is_jump(value.big, other.big) ||
          std::abs(value.big) < 1e3 * std::numeric_limits<Float>::min() ||
          (value.tiny && !is_between(value.big, 1e-15, 1e15))) {
        ++odd_big;
      }
    }
    if (odd_little > count / 2 && odd_big <= (count - kFew) / 4) return true;
  }
  return false;
}

/// Any bytes are a fine integer, and a smoother reading proves nothing: 8-bit data that was scaled
/// to 16 bits has one. The proof is in the carries. Where the rest of a smooth field rises by one,
/// its lowest byte wraps around.
template <class Word>
bool integers_look_big_endian(const File& file, const ArrayLayout& layout, int component) {
  const auto distance = [](Word a, Word b) {
    return static_cast<double>(std::min(static_cast<Word>(a - b), static_cast<Word>(b - a)));
  };
  double little_variation = 0;
  double big_variation = 0;
  std::size_t visited = 0;
  std::set<std::pair<Word, Word>> carries;
  visit_runs<Word>(file, layout, component, [&](const std::vector<Word>& run, std::uint64_t) {
    for (std::size_t i = 1; i < run.size(); ++i) {
      const Word a = with_bytes_reversed(run[i - 1]);
      const Word b = with_bytes_reversed(run[i]);
      // Logarithms, so that a few edges do not decide.
      little_variation += std::log2(1 + distance(run[i - 1], run[i]));
      big_variation += std::log2(1 + distance(a, b));
      if (distance(a >> 8, b >> 8) == 1) carries.emplace(a, b);
    }
    visited += run.size();
    return visited < 1 << 18;
  });
  std::size_t wrapped = 0;
  std::size_t opposite = 0;
  for (const auto& [a, b] : carries) {
    if (distance(a, b) < 128) ++wrapped;
    if (distance(a, b) > 384) ++opposite;
  }
  return wrapped > 4 * opposite + 32 && little_variation > 1.5 * big_variation;
}

}  // namespace

bool looks_big_endian(const File& file, const ArrayLayout& layout) {
  const auto tells = [&](int component) {
    if (layout.type == Type::float32) {
      return floats_look_big_endian<float, std::uint32_t>(file, layout, component);
    }
    if (layout.type == Type::float64) {
      return floats_look_big_endian<double, std::uint64_t>(file, layout, component);
    }
    return with_width(size_of(layout.type), [&]<class Word>(Word /*zero*/) {
      return sizeof(Word) > 1 && integers_look_big_endian<Word>(file, layout, component);
    });
  };
  for (int component = 0; component < std::min(layout.components, 3); ++component) {
    if (tells(component)) return true;
  }
  return false;
}

}  // namespace wavepatch::convert
