#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "wavepatch/support/huge_pages.hpp"

namespace wavepatch::detail {

/// Reusable, uninitialised memory with slack on both sides, so that vector loops need no tail.
class Buffer {
 public:
  static constexpr std::size_t kSlack = 512;

  /// Room for `count` elements. Growing discards the contents.
  template <class T = std::byte>
  T* reserve(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (!memory_ || bytes > capacity_) {
      memory_.reset();
      memory_.reset(static_cast<std::byte*>(::operator new(bytes + 2 * kSlack, kAlignment)));
      capacity_ = bytes;
      prefer_huge_pages(memory_.get(), bytes);
    }
    return data<T>();
  }

  /// The same, with some to spare, for sizes that vary a little from use to use.
  template <class T = std::byte>
  T* reserve_about(std::size_t count) {
    return reserve<T>(memory_ && count * sizeof(T) <= capacity_ ? count : count + count / 8);
  }

  template <class T = std::byte>
  [[nodiscard]] T* data() {
    return reinterpret_cast<T*>(memory_.get() + kSlack);
  }
  template <class T = std::byte>
  [[nodiscard]] const T* data() const {
    return reinterpret_cast<const T*>(memory_.get() + kSlack);
  }
  [[nodiscard]] std::size_t footprint() const { return memory_ ? capacity_ + 2 * kSlack : 0; }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(std::byte* memory) const { ::operator delete(memory, kAlignment); }
  };
  std::unique_ptr<std::byte, Free> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace wavepatch::detail
