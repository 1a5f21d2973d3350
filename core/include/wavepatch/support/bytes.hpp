#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "wavepatch/support/sample.hpp"
#include "wavepatch/support/text.hpp"

// Little-endian numbers and LEB128 varints in byte strings.
namespace wavepatch::detail {

using Bytes = std::vector<std::byte>;
using ByteSpan = std::span<const std::byte>;

inline ByteSpan bytes_of(std::string_view text) {
  return std::as_bytes(std::span(text));
}

inline std::string_view text_of(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline void put_bytes(Bytes& out, const void* data, std::size_t size) {
  const std::size_t at = out.size();
  out.resize(at + size);
  if (size > 0) std::memcpy(out.data() + at, data, size);
}

inline void put_bytes(Bytes& out, ByteSpan bytes) {
  put_bytes(out, bytes.data(), bytes.size());
}

template <class T>
void put(Bytes& out, const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  put_bytes(out, &value, sizeof value);
}

inline void put_varint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::byte>(value | 0x80));
  out.push_back(static_cast<std::byte>(value));
}

/// The bytes, after their length.
inline void put_sized(Bytes& out, ByteSpan bytes) {
  put_varint(out, bytes.size());
  put_bytes(out, bytes);
}

/// Reports a stream that breaks the format. Callers add the file's name.
inline void expect(bool holds, const char* otherwise) {
  if (!holds) fail(ErrorKind::damaged, otherwise);
}

/// Never reads past its bytes.
class ByteReader {
 public:
  explicit ByteReader(ByteSpan bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  ByteSpan take(std::uint64_t size) {
    expect(size <= rest_.size(), "data ends too early");
    const ByteSpan taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class T>
  T get() {
    return load<T>(take(sizeof(T)).data());
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = get<std::uint8_t>();
      value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    fail(ErrorKind::damaged, "a number is too long");
  }

  ByteSpan sized() { return take(varint()); }

 private:
  ByteSpan rest_;
};

}  // namespace wavepatch::detail
