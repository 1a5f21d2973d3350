#include "core/codec/zfp_band.hpp"

#include <zfp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/util/checksum.hpp"

namespace wavepatch::detail {
namespace {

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

    const std::size_t room = zfp_stream_maximum_size(zfp(), field());
    bytes_ = {scratch.reserve(room), room};
    bits_.reset(stream_open(bytes_.data(), room));
    if (!bits_) throw std::bad_alloc();
    zfp_stream_set_bit_stream(zfp(), bits_.get());
  }

  zfp_field* field() { return field_.get(); }
  zfp_stream* zfp() { return zfp_.get(); }
  std::span<std::byte> bytes() { return bytes_; }

 private:
  std::unique_ptr<zfp_field, decltype(&zfp_field_free)> field_{zfp_field_alloc(), zfp_field_free};
  std::unique_ptr<bitstream, decltype(&stream_close)> bits_{nullptr, stream_close};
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
  ByteSpan stream = session.bytes().first(zfp_compress(session.zfp(), session.field()));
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
  expect(zfp_decompress(session.zfp(), session.field()) >= stream.size(),
         "a zfp stream does not end where it should");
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
