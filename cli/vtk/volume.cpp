#include "cli/vtk/volume.hpp"

#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtk_zlib.h>

#include <cmath>
#include <fstream>
#include <memory>

#include "core/format/limits.hpp"
#include "core/util/sample.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// In the order of Type.
constexpr std::array kVtkTypes{
    VTK_SIGNED_CHAR, VTK_UNSIGNED_CHAR, VTK_SHORT,     VTK_UNSIGNED_SHORT,
    VTK_INT,         VTK_UNSIGNED_INT,  VTK_LONG_LONG, VTK_UNSIGNED_LONG_LONG,
    VTK_FLOAT,       VTK_DOUBLE};
constexpr std::uint64_t kChunkBytes = 1 << 20;

/// A run of the decoded samples' bytes.
struct Window {
  std::uint64_t start;
  std::span<std::byte> out;

  /// Takes its part of `bytes`, which start at `at`.
  void offer(std::uint64_t at, ByteSpan bytes) const {
    const std::uint64_t from = std::max(at, start);
    const std::uint64_t to = std::min(at + bytes.size(), start + out.size());
    if (from < to) std::memcpy(&out[from - start], &bytes[from - at], to - from);
  }
};

/// Returns the size of all that is there, as the next function does.
std::uint64_t inflate_into(const File& file, std::uint64_t offset, const Window& window) {
  z_stream stream{};
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  const std::uint64_t size = file.size();
  Bytes in(kChunkBytes);
  Bytes out(kChunkBytes);
  std::uint64_t total = 0;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    if (stream.avail_in == 0 && offset < size) {
      stream.avail_in = std::min(kChunkBytes, size - offset);
      stream.next_in = reinterpret_cast<Bytef*>(in.data());
      file.read(offset, {in.data(), stream.avail_in});
      offset += stream.avail_in;
    }
    stream.avail_out = kChunkBytes;
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    status = inflate(&stream, Z_NO_FLUSH);
    expect(status == Z_OK || status == Z_STREAM_END, "its compressed data is damaged or cut short");
    window.offer(total, {out.data(), kChunkBytes - stream.avail_out});
    total += kChunkBytes - stream.avail_out;
  }
  return total;
}

std::uint64_t parse_into(const Volume& volume, const Window& window) {
  std::ifstream in(volume.data_file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(volume.offset));
  return with_type(volume.type, [&]<class T>(T /*zero*/) {
    std::uint64_t total = 0;
    for (std::string word; in >> word; total += sizeof(T)) {
      if (word.size() > 1 && word.back() == ',') word.pop_back();
      const std::optional<T> value = parse_number<T>(word);
      if (!value) {
        reject("value ", total / sizeof(T) + 1, " is ", quote(word.substr(0, 40)), ", which is no ",
               volume.type);
      }
      window.offer(total, std::as_bytes(std::span(&*value, 1)));
    }
    return total;
  });
}

/// With an empty window, it only checks that the file has as many samples as the header says.
void read_samples(const Volume& volume, std::uint64_t total, const Window& window) {
  const File file(volume.data_file, File::Access::read);
  const std::size_t width = size_of(volume.type);
  std::uint64_t present = file.size() - std::min(file.size(), volume.offset);
  if (volume.encoding == Volume::Encoding::text) present = parse_into(volume, window);
  if (volume.encoding == Volume::Encoding::deflated)
    present = inflate_into(file, volume.offset, window);
  const bool raw = volume.encoding == Volume::Encoding::raw;
  if (present < total || (present > total && !(raw && volume.at_end))) {
    reject(quote(volume.data_file.string()), " has ",
           static_cast<double>(present) / static_cast<double>(width), " values of ", volume.type,
           ", but the header describes ", total / width);
  }
  if (raw) file.read(file.size() - total + window.start, window.out);
  if (!volume.big_endian || volume.encoding == Volume::Encoding::text) return;
  for (std::size_t at = 0; at < window.out.size(); at += width) {
    std::reverse(&window.out[at], &window.out[at] + width);
  }
}

void place(const Volume& volume, vtkImageData* image) {
  std::array<double, 3> spacing{};
  std::array<double, 9> direction{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::array<double, 3>& step = volume.steps[axis];
    spacing[axis] = std::hypot(step[0], step[1], step[2]);
    if (!std::isnormal(spacing[axis]))
      reject("its spacing along ", "xyz"[axis], " is ", spacing[axis]);
    for (int row = 0; row < 3; ++row) direction[3 * row + axis] = step[row] / spacing[axis];
  }
  image->SetOrigin(volume.origin.data());
  image->SetSpacing(spacing.data());
  image->SetDirectionMatrix(direction.data());
}

}  // namespace

fs::path data_file_named(const fs::path& header, const std::string& name) {
  fs::path path = header.parent_path() / name;
  if (!path_exists(path) && (name.starts_with("LIST") || name.find('%') != std::string::npos)) {
    fail(ErrorKind::unsupported, "its samples are in several files (", quote(name),
         "); join them, or open it in ParaView and use Save Data");
  }
  return path;
}

InputShare read_volume(const Volume& volume, const std::string& name, int rank, int ranks) {
  const Index3& size = volume.size;
  if (std::max({size[0], size[1], size[2]}) > std::numeric_limits<int>::max() ||
      volume.components > kMostComponents ||
      1.0L * size[0] * size[1] * size[2] * volume.components > 0x1p56) {
    reject("it is too large: ", size, " samples of ", volume.components, " components");
  }
  const int axis = size[2] > 1 ? 2 : 1;
  Box slab{{}, size};
  const std::uint64_t total = slab.volume() * volume.components * size_of(volume.type);
  const std::uint64_t layer_bytes = total / size[axis];
  slab.lo[axis] = size[axis] * rank / ranks;
  slab.hi[axis] = size[axis] * (rank + 1) / ranks;
  if (slab.empty()) return {};
  // A wrong size in the header should not show as a lack of memory.
  if (volume.encoding == Volume::Encoding::raw) read_samples(volume, total, {0, {}});

  vtkNew<vtkImageData> image;
  image->SetExtent(0, static_cast<int>(size[0] - 1), static_cast<int>(slab.lo[1]),
                   static_cast<int>(slab.hi[1] - 1), static_cast<int>(slab.lo[2]),
                   static_cast<int>(slab.hi[2] - 1));
  place(volume, image);
  const auto array = vtkSmartPointer<vtkDataArray>::Take(
      vtkDataArray::CreateDataArray(kVtkTypes[static_cast<int>(volume.type)]));
  array->SetName(name.c_str());
  array->SetNumberOfComponents(static_cast<int>(volume.components));
  array->SetNumberOfTuples(slab.volume());
  if (array->GetNumberOfTuples() != slab.volume()) throw std::bad_alloc();
  read_samples(
      volume, total,
      {slab.lo[axis] * layer_bytes,
       {static_cast<std::byte*>(array->GetVoidPointer(0)), slab.size()[axis] * layer_bytes}});
  image->GetPointData()->AddArray(array);
  return {image.Get(), {volume.data_file}};
}

}  // namespace wavepatch::cli
