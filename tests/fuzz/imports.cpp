// The files of other programs: raw and .npy arrays, NRRD, MetaImage and IDX.
#include <zlib.h>

#include <numeric>

#include "convert/arrays/byte_order.hpp"
#include "convert/arrays/npy.hpp"
#include "convert/arrays/raw_file.hpp"
#include "convert/volumes/volume.hpp"
#include "idx/reader.hpp"
#include "tests/fuzz/targets.hpp"
#include "wavepatch/idx_writer.hpp"

namespace wavepatch::fuzz {
namespace {

using namespace convert;

enum ArrayFile : std::uint8_t {
  kGrid,
  kVectors,
  kColumn,
  kPositionColumn,
  kNrrd,
  kMeta,
  kRawFloats,
  kRawIntegers,
  kArrayFiles
};

void read_volume(const fs::path& path, int kind) {
  const Volume volume = kind == kNrrd ? read_nrrd_header(path) : read_meta_header(path);
  const Index3& size = volume.layout.size;
  require(!Box{{}, size}.empty() && volume.layout.components > 0, "a volume is empty");
  const fs::path name = volume.data_file.lexically_relative(path.parent_path());
  require(name.empty() || *name.begin() != "..", "a data file lies outside");
  check_volume_fits(volume);
  std::ignore = volume.geometry();
  const Box rows{{0, size[1] / 2, size[2] / 2}, size};
  ScratchFile scratch(path);
  Buffer buffer;
  std::ignore = open_volume(volume, rows, scratch).load(rows, buffer);
}

/// 48 bytes of samples, after none or after a record marker.
void read_raw(const fs::path& path, int kind) {
  const File file(path, File::Access::read);
  const ArrayLayout layout =
      kind == kRawFloats ? locate_raw_samples(file, {Type::float32, {3, 2, 2}}, {.offset = 4})
                         : locate_raw_samples(file, {Type::int16, {3, 2, 2}, 3, 2}, {});
  looks_big_endian(file, layout);
  Buffer buffer;
  load_box(file, layout, {{1, 0, 0}, layout.size}, buffer);
}

std::string deflated(const std::string& text) {
  std::string packed(compressBound(text.size()), '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(text.data()), text.size());
  return packed.substr(0, size);
}

std::string fortran_subrecord(std::int32_t head, std::int32_t tail) {
  Bytes bytes;
  put(bytes, head);
  for (int i = 0; i < std::abs(head); ++i) put<std::uint8_t>(bytes, 7 * i);
  put(bytes, tail);
  return std::string(text_of(bytes));
}

void read_array(const fs::path& path, int kind) {
  if (kind >= kRawFloats) return read_raw(path, kind);
  if (kind >= kNrrd) return read_volume(path, kind);
  const File file(path, File::Access::read);
  const ArrayLayout layout =
      kind >= kColumn ? read_npy_column_header(file, kind == kPositionColumn)
                      : read_npy_header(file, kind == kVectors ? std::optional(2) : std::nullopt);
  require(layout.components > 0 && std::ranges::min(layout.size) >= 0, "a size is impossible");
  check_data_size(layout, file.size());
  const Box all{{}, layout.size};
  Buffer buffer;
  if (!all.empty()) load_box(file, layout, {{layout.size[0] / 2, 0, 0}, all.hi}, buffer);
}

constexpr std::string_view kNrrdHeader =
    "NRRD0005\ntype: unsigned short\ndimension: 4\nsizes: 2 3 2 2\nendian: big\nencoding: raw\n"
    "kinds: vector domain domain domain\nspace: LPS\nspace origin: (1,2,3)\n# a\nkey:=value\n"
    "space directions: none (1,0,0) (0,-2,0) (0,0,3)\nline skip: 1\nbyte skip: -1\n\nline\n";
constexpr std::string_view kDetachedNrrdHeader =
    "NRRD0001\ntype: float\ndimension: 2\nsizes: 3 2\nencoding: ascii\nspacings: 1 nan\n"
    "axis mins: 0 1\naxis maxs: 2 5\ncenters: cell node\nspace dimension: 2\ndata file: ./input\n"
    "line skip: 13\n\n1, 2e-50 nan\n-4.5 +5 6\n";
constexpr std::string_view kPackedNrrdHeader =
    "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 3 2\nencoding: gzip\nbyte skip: -3\n\n";
constexpr std::string_view kMetaHeader =
    "NDims = 2\nDimSize = 3 2\nElementType = MET_SHORT_ARRAY\nElementNumberOfChannels = 2\n"
    "Offset = 1 2\nTransformMatrix = 1 0 0 -1\nElementSpacing = 1 2\nBinaryData = True\n"
    "CompressedData = False\nElementByteOrderMSB = 1\nHeaderSize = -1\nElementDataFile = ./input\n";

/// With what IdxWriter does not write.
constexpr std::string_view kForeignIdx =
    "(version)\n6.1\n(box)\n1 8 0 5 0 1\n(physic_box)\n0 1 0 1 0 1\n(bits)\nV01012010\n"
    "(fields)\nf uint8[2] default_layout(1) + # a\n(bitsperblock)\n5\n(blocksperfile)\n4\n"
    "(interleave block)\n1\n(arco)\n0\n(io mode)\nidx\n(time)\n* * time%09d/\n"
    "(filename_template)\n$(CurrentFileDirectory)/raw/%04x.bin\n";

void read_idx(const fs::path& path) {
  const idx::Header parsed = idx::read_header(path);
  for (const std::int64_t number : {0, 1 << 30}) {
    const std::int64_t block =
        number % (std::int64_t{1} << (parsed.order.bits() - parsed.block_bits));
    const fs::path name = fs::path(idx::block_file_name(parsed, number, block)).lexically_normal();
    require(name.is_relative() && (name.empty() || *name.begin() != ".."),
            "a template leads outside");
  }
  idx::Reader reader(path);
  const idx::Header& header = reader.header();
  const std::int64_t step = header.steps.begin()->first;
  const Index3 size = header.box.size();
  const Box corner = Box{{}, size}.intersection(Box{size, size}.grown({5, 5, 5}));
  for (const int field : {0, static_cast<int>(header.names.size() - 1)}) {
    Bytes out(corner.volume() * header.tuple_bytes(field));
    reader.read(step, field, corner, out.data());
    if (header.box.volume() <= 4096) reader.check(step, field);
  }
}

}  // namespace

Target arrays_target(const fs::path& folder) {
  Target target;
  const auto add = [&](ArrayFile kind, std::string_view header, std::size_t bytes) {
    target.seeds.push_back(chosen(kind, bytes_of(concat(header, std::string(bytes, '1')))));
  };
  add(kGrid, npy_header({Type::int16, {3, 2, 2}}), 24);
  add(kVectors, npy_header({Type::float32, {3, 2, 1}, 2, 2}), 48);
  add(kColumn, npy_header({Type::uint64, {3, 1, 1}, 1}), 24);
  add(kPositionColumn, npy_header({Type::float64, {2, 1, 1}, 1, 3}), 48);
  const std::string fortran = "{'descr':'>i2','fortran_order':True,'shape':(2L,1,2,3)}\n";
  add(kGrid,
      concat("\x93NUMPY\2", '\0', static_cast<char>(fortran.size()), std::string(3, '\0'), fortran),
      24);
  add(kNrrd, kNrrdHeader, 48);
  add(kNrrd, kDetachedNrrdHeader, 0);
  add(kNrrd, concat(kPackedNrrdHeader, deflated(std::string(20, '1'))), 0);
  add(kMeta, kMetaHeader, 0);
  add(kRawFloats, fortran_subrecord(48, 48) + fortran_subrecord(4, 4), 0);
  add(kRawFloats, fortran_subrecord(-30, 30) + fortran_subrecord(18, -18), 0);
  add(kRawIntegers, fortran_subrecord(40, 40), 0);
  target.run = [path = folder / "input"](ByteSpan input) {
    const int kind = ByteReader(input).get<std::uint8_t>() % kArrayFiles;
    replace_file(path, input.subspan(1));
    read_array(path, kind);
  };
  return target;
}

Target idx_target(const fs::path& folder) {
  const Box box{{}, {9, 6, 2}};
  std::vector<std::uint8_t> samples(2 * box.volume());
  std::iota(samples.begin(), samples.end(), 0);
  OutputStep step{2, 0.5, {{"text", "a"}}};
  step.add_grid({.points = box.hi})
      .add_field<std::uint8_t>("f", {.components = 2})
      .add_box(box, samples.data());
  IdxOptions options{
      .mode = Mode::append, .samples_per_block = 32, .blocks_per_file = 4, .sync = false};
  IdxWriter(folder / "raw.idx", options).write(step);
  options.compression = IdxCompression::zip;
  for (const int number : {2, 4, 5}) {
    step.step = number;
    IdxWriter(folder / "zip.idx", options).write(step);
  }
  replace_file(folder / "foreign.idx", bytes_of(kForeignIdx));

  std::vector<fs::path> files =
      files_in(folder, [](const auto& name) { return name.ends_with(".idx"); });
  for (const char* name : {"raw", "zip"}) {
    files.push_back(
        files_in(folder / name, [](const auto& file) { return file == "0000.bin"; }).at(0));
  }
  return replacing(files, [](const fs::path& file) {
    if (file.extension() == ".idx") return read_idx(file);
    read_idx(file.parent_path().parent_path().concat(".idx"));
  });
}

}  // namespace wavepatch::fuzz
