#include "core/codec/zfp_band.hpp"

#include <zfp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/process.hpp"

namespace wavepatch::detail {
namespace {

// CFITSIO, which ParaView loads first, also exports stream_open, stream_close, stream_flush and
// stream_size. So the first two are looked up in zfp itself, and zfp_compress and zfp_decompress,
// which would call the others, give way to loops over blocks.
template <class Function>
Function* zfp_own(const char* name, Function* linked) {
  void* own = function_beside(reinterpret_cast<void*>(&zfp_stream_open), name);
  return own != nullptr ? reinterpret_cast<Function*>(own) : linked;
}

bitstream* open_bits(void* buffer, std::size_t size) {
  static const auto open = zfp_own("stream_open", stream_open);
  return open(buffer, size);
}

void close_bits(bitstream* bits) {
  static const auto close = zfp_own("stream_close", stream_close);
  close(bits);
}

/// Calls one of zfp's functions for blocks of one, two or three axes on each block, in zfp's order.
template <class T, class One, class Two, class Three>
void for_blocks(zfp_stream* zfp, const zfp_field& f, One one, Two two, Three three) {
  const auto edge = [](std::size_t size, std::size_t at) {
    return std::min<std::size_t>(size - at, 4);
  };
  for (std::size_t z = 0; z < std::max<std::size_t>(f.nz, 1); z += 4) {
    for (std::size_t y = 0; y < std::max<std::size_t>(f.ny, 1); y += 4) {
      for (std::size_t x = 0; x < f.nx; x += 4) {
        T* block = static_cast<T*>(f.data) + x * f.sx + y * f.sy + z * f.sz;
        if (f.nz > 0) {
          three(zfp, block, edge(f.nx, x), edge(f.ny, y), edge(f.nz, z), f.sx, f.sy, f.sz);
        } else if (f.ny > 0) {
          two(zfp, block, edge(f.nx, x), edge(f.ny, y), f.sx, f.sy);
        } else {
          one(zfp, block, edge(f.nx, x), f.sx);
        }
      }
    }
  }
}

constexpr std::size_t kWordBytes = 8;

/// zfp's objects for one band, with a stream over `scratch` that holds the largest possible output.
class Session {
 public:
  Session(const ZfpBand& band, Buffer& scratch) {
    if (!field_ || !zfp_) throw std::bad_alloc();
    // zfp pads every axis to four samples, so those with one are left out.
    std::array<std::size_t, 3> n{1, 1, 1};
    std::array<std::ptrdiff_t, 3> s{1, 1, 1};
    int axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (band.size[axis] == 1) continue;
      n[axes] = band.size[axis];
      s[axes++] = band.strides[axis];
    }
    zfp_field_set_type(field(), band.type == Type::float32 ? zfp_type_float : zfp_type_double);
    zfp_field_set_pointer(field(), band.first);
    if (axes <= 1) {
      zfp_field_set_size_1d(field(), n[0]);
    } else if (axes == 2) {
      zfp_field_set_size_2d(field(), n[0], n[1]);
    } else {
      zfp_field_set_size_3d(field(), n[0], n[1], n[2]);
    }
    zfp_field_set_stride_3d(field(), s[0], s[1], s[2]);
    zfp_stream_set_accuracy(zfp(), std::ldexp(1.0, band.exponent));

    const std::size_t room = zfp_stream_maximum_size(zfp(), field()) + kWordBytes;
    bytes_ = {scratch.reserve(room), room};
    bits_.reset(open_bits(bytes_.data(), room));
    if (!bits_) throw std::bad_alloc();
    zfp_stream_set_bit_stream(zfp(), bits_.get());
  }

  /// Returns the bytes written, as decode() returns those read.
  std::size_t encode() {
    if (field_->type == zfp_type_float) {
      for_blocks<float>(zfp(), *field_, zfp_encode_partial_block_strided_float_1,
                        zfp_encode_partial_block_strided_float_2,
                        zfp_encode_partial_block_strided_float_3);
    } else {
      for_blocks<double>(zfp(), *field_, zfp_encode_partial_block_strided_double_1,
                         zfp_encode_partial_block_strided_double_2,
                         zfp_encode_partial_block_strided_double_3);
    }
    const std::size_t size = (stream_wtell(bits_.get()) + 7) / 8;
    stream_pad(bits_.get(), 8 * kWordBytes);  // Pushes out the last word.
    return size;
  }

  std::size_t decode() {
    if (field_->type == zfp_type_float) {
      for_blocks<float>(zfp(), *field_, zfp_decode_partial_block_strided_float_1,
                        zfp_decode_partial_block_strided_float_2,
                        zfp_decode_partial_block_strided_float_3);
    } else {
      for_blocks<double>(zfp(), *field_, zfp_decode_partial_block_strided_double_1,
                         zfp_decode_partial_block_strided_double_2,
                         zfp_decode_partial_block_strided_double_3);
    }
    return (stream_rtell(bits_.get()) + 7) / 8;
  }

  zfp_field* field() { return field_.get(); }
  zfp_stream* zfp() { return zfp_.get(); }
  std::span<std::byte> bytes() { return bytes_; }

 private:
  std::unique_ptr<zfp_field, decltype(&zfp_field_free)> field_{zfp_field_alloc(), zfp_field_free};
  std::unique_ptr<bitstream, decltype(&close_bits)> bits_{nullptr, close_bits};
  std::unique_ptr<zfp_stream, decltype(&zfp_stream_close)> zfp_{zfp_stream_open(nullptr),
                                                                zfp_stream_close};
  std::span<std::byte> bytes_;
};

template <class T>
std::uint64_t round_trip_checksum() {
  std::array<T, 210> samples{};
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<T>(i * i % 97) / 7 - 5;
  const ZfpBand band{type_of<T>(), samples.data(), {7, 6, 5}, {1, 7, 42}, -6};
  Buffer scratch;
  Bytes stream;
  put_band(stream, band, scratch);
  ByteReader in(stream);
  get_band(in, band, scratch);
  return checksum(std::as_bytes(std::span(samples)), checksum(stream));
}

}  // namespace

void put_band(Bytes& out, const ZfpBand& band, Buffer& scratch) {
  Session session(band, scratch);
  ByteSpan stream = session.bytes().first(session.encode());
  // Builds of zfp pad to words of different sizes; without trailing zeros they all agree.
  while (!stream.empty() && stream.back() == std::byte{0}) stream = stream.first(stream.size() - 1);
  put_sized(out, stream);
}

void get_band(ByteReader& in, const ZfpBand& band, Buffer& scratch) {
  // zfp does not check where its input ends, so it gets all that it could ever read.
  Session session(band, scratch);
  const ByteSpan stream = in.sized();
  const std::span<std::byte> padded = session.bytes();
  expect(stream.size() <= padded.size(), "a zfp stream is too long");
  std::fill(std::copy(stream.begin(), stream.end(), padded.begin()), padded.end(), std::byte{0});
  expect(session.decode() >= stream.size(), "a zfp stream does not end where it should");
}

void require_standard_zfp() {
  static const bool standard = round_trip_checksum<float>() == 0x723708c4b9e86cb8 &&
                               round_trip_checksum<double>() == 0x93a464f099cb9391;
  if (!standard) {
    fail(ErrorKind::unsupported, "this build of ", zfp_version_string,
         " does not give the standard results, so the error bound would not hold; use one built "
         "without ZFP_ROUNDING_MODE and ZFP_WITH_TIGHT_ERROR");
  }
}

}  // namespace wavepatch::detail
