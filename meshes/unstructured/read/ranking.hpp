#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace wavepatch::detail {

/// The places that numbers have among the different ones of a list, once those are sorted.
class Ranking {
 public:
  /// The numbers are not negative.
  explicit Ranking(std::vector<std::int64_t> numbers) {
    if (numbers.empty()) return;
    const auto [lowest, highest] = std::ranges::minmax(numbers);
    lowest_ = lowest;
    // A bit for each possible number is much faster than sorting, unless they lie far apart.
    if ((highest - lowest) / 128 > std::ssize(numbers)) {
      std::ranges::sort(numbers);
      numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
      sorted_ = std::move(numbers);
      size_ = std::ssize(sorted_);
      return;
    }
    words_.resize((highest - lowest) / 64 + 1);
    for (const std::int64_t number : numbers) words_[(number - lowest) / 64].bits |= bit(number);
    for (Word& word : words_) size_ = (word.before = size_) + std::popcount(word.bits);
  }

  [[nodiscard]] std::int64_t size() const { return size_; }

  [[nodiscard]] bool contains(std::int64_t number) const {
    if (words_.empty()) return std::ranges::binary_search(sorted_, number);
    return number >= lowest_ && (number - lowest_) / 64 < std::ssize(words_) &&
           (words_[(number - lowest_) / 64].bits & bit(number)) != 0;
  }

  /// Of a number that it contains.
  [[nodiscard]] std::int64_t place_of(std::int64_t number) const {
    if (words_.empty()) return std::ranges::lower_bound(sorted_, number) - sorted_.begin();
    const Word& word = words_[(number - lowest_) / 64];
    return word.before + std::popcount(word.bits & (bit(number) - 1));
  }

 private:
  struct Word {
    std::uint64_t bits = 0;
    std::int64_t before = 0;
  };

  [[nodiscard]] std::uint64_t bit(std::int64_t number) const {
    return std::uint64_t{1} << ((number - lowest_) & 63);
  }

  std::int64_t lowest_ = 0;
  std::int64_t size_ = 0;
  std::vector<Word> words_;
  std::vector<std::int64_t> sorted_;
};

}  // namespace wavepatch::detail
