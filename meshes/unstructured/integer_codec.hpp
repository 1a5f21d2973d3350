#pragma once

#include <span>
#include <vector>

#include "core/codec/entropy/packer.hpp"

// Lists of integers whose length the reader knows.
namespace wavepatch::detail {

class IntegerCodec {
 public:
  /// As byte planes, which suits small numbers.
  void put(Bytes& out, std::span<const std::uint64_t> numbers);
  std::span<std::uint64_t> get(ByteReader& in, std::size_t count);

  /// Each as its difference from the one before, which wraps at the width of T.
  template <class T>
  void put_differences(Bytes& out, std::span<const T> values) {
    using Signed = std::make_signed_t<T>;
    if (values.empty()) return;
    put_varint(out, zigzagged(static_cast<Signed>(values[0])));
    numbers_.resize(values.size() - 1);
    for (std::size_t i = 1; i < values.size(); ++i) {
      const std::uint64_t difference =
          static_cast<std::uint64_t>(values[i]) - static_cast<std::uint64_t>(values[i - 1]);
      numbers_[i - 1] = zigzagged(static_cast<Signed>(difference));
    }
    put(out, numbers_);
  }

  template <class T>
  void get_differences(ByteReader& in, std::span<T> values) {
    if (values.empty()) return;
    auto value = static_cast<std::uint64_t>(unzigzagged(in.varint()));
    values[0] = static_cast<T>(value);
    T* next = values.data() + 1;
    for (const std::uint64_t number : get(in, values.size() - 1))
      *next++ = static_cast<T>(value += static_cast<std::uint64_t>(unzigzagged(number)));
  }

  Packer& packer() { return packer_; }

  static std::uint64_t zigzagged(std::int64_t value) {
    return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
  }
  static std::int64_t unzigzagged(std::uint64_t number) {
    return static_cast<std::int64_t>(number >> 1 ^ (0 - (number & 1)));
  }

 private:
  Packer packer_;
  std::vector<std::uint64_t> numbers_;
  Bytes plane_;
};

}  // namespace wavepatch::detail
