#include "benchmarks/contenders.hpp"

#include <zfp.h>

#include <cmath>

#include "core/codec/bound.hpp"
#include "core/codec/exact_kernels.hpp"
#include "core/codec/patch_codec.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::benchmarks {
namespace {

class PatchCodec : public Contender {
 public:
  explicit PatchCodec(Codec codec) : codec_(codec) {}

  [[nodiscard]] std::string name() const override { return std::string(to_string(codec_)); }

  void encode(const Array& array, double tolerance) override {
    encoded_.clear();
    const std::size_t width = size_of(array.type);
    const ConstView whole = packed_view(array.samples.data(), {{}, array.size}, width);
    for_each_patch(array, [&](const PatchShape& shape, const Box& box) {
      copy_box(whole, packed_view(component_buffer(shape, 0, scratch_), box, width), box, width);
      encoded_.push_back(encode_patch(shape, codec_, {&tolerance, 1}, scratch_));
    });
  }

  void decode(const Array& array, double /*tolerance*/, Bytes& out) override {
    const std::size_t width = size_of(array.type);
    const View whole = packed_view(out.data(), {{}, array.size}, width);
    auto patch = encoded_.begin();
    for_each_patch(array, [&](const PatchShape& shape, const Box& box) {
      const Destination destination(whole, box, box, width);
      levels_.resize(shape.base_level + 1);
      for (int k = shape.base_level; k >= 0; --k) {
        levels_[k].components.resize(1);
        decode_level(shape, patch->chunks[k], k < shape.base_level ? &levels_[k + 1] : nullptr,
                     levels_[k], scratch_, {&destination, k == 0 ? 1U : 0U});
      }
      ++patch;
    });
  }

  std::uint64_t stored_bytes(const Array& array, double tolerance) override {
    const fs::path path =
        fs::temp_directory_path() / concat("wavepatch-", hex(random_token()), ".wvp");
    OutputStep step;
    step.add_grid({.points = array.size})
        .add_field(array.name, array.type, {.tolerance = tolerance, .codec = codec_})
        .boxes.push_back({{{}, array.size}, array.type, {array.samples.data()}});
    Writer(path, {.sync = false}).write(step);
    std::uint64_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) bytes += entry.file_size();
    }
    fs::remove_all(path);
    return bytes;
  }

 private:
  template <class Visit>
  static void for_each_patch(const Array& array, const Visit& visit) {
    GridInfo grid;
    grid.geometry.points = array.size;
    grid.patch = choose_patch(array.size, kAnyPatch);
    const PatchGrid patches(grid, Centering::point);
    for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
      const Box box = patches.box(patch);
      visit(PatchShape{array.type, box.size(), choose_base_level(grid)}, box);
    }
  }

  Codec codec_;
  Scratch scratch_;
  std::vector<EncodedPatch> encoded_;
  std::vector<DecodedLevel> levels_;
};

class PlainZfp : public Contender {
 public:
  [[nodiscard]] std::string name() const override { return "plain zfp"; }

  void encode(const Array& array, double tolerance) override {
    as_encoded(array);
    size_ = call(zfp_compress, finite_.samples.data(), tolerance);
  }
  void decode(const Array& /*array*/, double tolerance, Bytes& out) override {
    call(zfp_decompress, out.data(), tolerance);
  }
  std::uint64_t stored_bytes(const Array& /*array*/, double /*tolerance*/) override {
    return size_;
  }

  const Array& as_encoded(const Array& array) override {
    if (source_ == &array) return finite_;
    source_ = &array;
    finite_ = array;
    with_float(array.type, [&]<class T>(T previous) {
      for (T& value : std::span(reinterpret_cast<T*>(finite_.samples.data()), volume(array.size))) {
        previous = value = std::isfinite(value) ? value : previous;
      }
    });
    return finite_;
  }

 private:
  template <class Function>
  std::size_t call(const Function& function, void* samples, double tolerance) {
    const Index3& n = finite_.size;
    zfp_field* field =
        zfp_field_3d(samples, finite_.type == Type::float32 ? zfp_type_float : zfp_type_double,
                     n[0], n[1], n[2]);
    zfp_stream* zfp = zfp_stream_open(nullptr);
    zfp_stream_set_accuracy(zfp, tolerance);
    const std::size_t room = zfp_stream_maximum_size(zfp, field);
    bitstream* bits = stream_open(stream_.reserve(room), room);
    zfp_stream_set_bit_stream(zfp, bits);
    const std::size_t size = function(zfp, field);
    stream_close(bits);
    zfp_stream_close(zfp);
    zfp_field_free(field);
    return size;
  }

  const Array* source_ = nullptr;
  Array finite_;
  Buffer stream_;
  std::size_t size_ = 0;
};

class ShuffledZstd : public Contender {
 public:
  [[nodiscard]] std::string name() const override { return "shuffle+zstd"; }

  void encode(const Array& array, double /*tolerance*/) override {
    const std::size_t bytes = array.samples.size();
    split_planes(array.samples.data(), planes_.reserve(bytes), volume(array.size),
                 size_of(array.type));
    const std::size_t room = ZSTD_compressBound(bytes);
    size_ = ZSTD_compress(frame_.reserve(room), room, planes_.data(), bytes, 1);
  }
  void decode(const Array& array, double /*tolerance*/, Bytes& out) override {
    ZSTD_decompress(planes_.data(), out.size(), frame_.data(), size_);
    join_planes(planes_.data(), volume(array.size), out.data(), volume(array.size),
                size_of(array.type));
  }
  std::uint64_t stored_bytes(const Array& /*array*/, double /*tolerance*/) override {
    return size_;
  }

 private:
  Buffer planes_;
  Buffer frame_;
  std::size_t size_ = 0;
};

}  // namespace

std::shared_ptr<Contender> patch_codec(Codec codec) {
  return std::make_shared<PatchCodec>(codec);
}
std::shared_ptr<Contender> plain_zfp() {
  return std::make_shared<PlainZfp>();
}
std::shared_ptr<Contender> shuffled_zstd() {
  return std::make_shared<ShuffledZstd>();
}

}  // namespace wavepatch::benchmarks
