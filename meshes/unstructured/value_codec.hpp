#pragma once

#include <optional>

#include "meshes/unstructured/integer_codec.hpp"
#include "meshes/unstructured/neighbour_codec.hpp"

// One component of a field on a chunk. A lossy value becomes a multiple of a step that holds for
// the whole field. What it reads as thus depends on nothing but the value itself, so a point has
// the same in every chunk and on any number of ranks.
namespace wavepatch::detail {

struct ValueCoding {
  Type type = Type::float32;
  /// 0 is lossless.
  double tolerance = 0;
  std::optional<SampleBits> fill{};
  /// Values inside it stay inside. Its ends, and all others, come back exactly.
  Interval range{};
  /// If above 0, the bound is this fraction of each value's magnitude.
  double pointwise = 0;
};

/// It keeps memory from one call to the next.
class ValueCodec {
 public:
  /// Changes the packed and aligned `values` to what they decode to.
  void encode(const ValueCoding& coding, std::byte* values, Centering centering,
              Neighbourhood& chunk, Bytes& out);
  void decode(ByteReader& in, Type type, Centering centering, Neighbourhood& chunk,
              std::byte* values);

  IntegerCodec& integers() { return integers_; }

 private:
  void put_exact(Bytes& out, Type type, const void* values, std::size_t count);
  void get_exact(ByteReader& in, Type type, void* values, std::size_t count);
  void put_multiples(Bytes& out, Centering centering, Neighbourhood& chunk);
  void get_multiples(ByteReader& in, Centering centering, Neighbourhood& chunk);
  template <class T>
  void encode_lossy(const ValueCoding& coding, std::span<T> values, Centering centering,
                    Neighbourhood& chunk, Bytes& out);
  template <class T>
  void decode_lossy(ByteReader& in, std::span<T> values, Centering centering, Neighbourhood& chunk);
  void encode_logarithms(const ValueCoding& coding, std::byte* values, Centering centering,
                         Neighbourhood& chunk, Bytes& out);
  void decode_logarithms(ByteReader& in, Type type, std::byte* values, Centering centering,
                         Neighbourhood& chunk);
  void put_exceptions(Bytes& out, Type type, const std::byte* values,
                      std::span<const std::uint32_t> places);
  void get_exceptions(ByteReader& in, Type type, std::byte* values);

  IntegerCodec integers_;
  std::vector<std::int64_t> multiples_;
  Buffer scratch_;
};

}  // namespace wavepatch::detail
