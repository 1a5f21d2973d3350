#include "cli/formats/array_sink.hpp"

#include "cli/formats/format.hpp"
#include "cli/formats/npy.hpp"
#include "core/geometry/view.hpp"
#include "core/util/buffer.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

constexpr std::int64_t kTileBytes = 32 << 20;

/// Parts of the box that end at patch boundaries, so that each patch is decoded once, and that
/// span whole rows, so that they are a few long runs of the file.
std::vector<Box> tiles_of(const Box& box, const Field& field, int level, std::int64_t tuple_bytes) {
  const Index3& patch = field.grid().patch;
  const std::int64_t row_bytes = box.at_level(level).size()[0] * tuple_bytes;
  const std::int64_t patch_rows = (patch[1] * std::min(patch[2], box.size()[2]) >> 2 * level) + 1;
  const std::int64_t height =
      patch[1] * std::max<std::int64_t>(kTileBytes / row_bytes / patch_rows, 1);
  std::vector<Box> tiles;
  for (std::int64_t z = box.lo[2] / patch[2] * patch[2]; z < box.hi[2]; z += patch[2]) {
    for (std::int64_t y = box.lo[1] / patch[1] * patch[1]; y < box.hi[1]; y += height) {
      tiles.push_back(box.intersection({{0, y, z}, {box.hi[0], y + height, z + patch[2]}}));
    }
  }
  return tiles;
}

void write_tiles(const Ranks& ranks, const Field& field, const Box& box, int level,
                 const File& file, std::uint64_t header_bytes, Progress& progress) {
  const auto tuple_bytes =
      static_cast<std::int64_t>(size_of(field.info().type)) * field.info().components;
  const Box all = box.at_level(level);
  const Index3 strides = packed_strides(all.size(), tuple_bytes);
  const std::vector<Box> tiles = tiles_of(box, field, level, tuple_bytes);
  const std::size_t first = tiles.size() * ranks.rank() / ranks.size();
  const std::size_t end = tiles.size() * (ranks.rank() + 1) / ranks.size();
  Buffer buffer;
  for (std::size_t i = first; i < end; ++i) {
    const Box part = tiles[i].at_level(level);
    const Region region{tiles[i], level, buffer.reserve(part.volume() * tuple_bytes)};
    field.read({&region, 1});
    const std::size_t plane_bytes = part.size()[1] * strides[1];
    for (std::int64_t z = part.lo[2]; z < part.hi[2]; ++z) {
      file.write(
          header_bytes + (z - all.lo[2]) * strides[2] + (part.lo[1] - all.lo[1]) * strides[1],
          {buffer.data() + (z - part.lo[2]) * plane_bytes, plane_bytes});
    }
    progress.show(static_cast<double>(i + 1 - first) / static_cast<double>(end - first));
  }
}

void refuse_existing(const Arguments& arguments) {
  if (fs::is_directory(arguments.output))
    fail(ErrorKind::exists, quote(arguments.output), " is a directory");
  if (path_exists(arguments.output) && arguments.write.mode != Mode::overwrite) {
    fail(ErrorKind::exists, quote(arguments.output), " exists; give --overwrite to replace it");
  }
}

}  // namespace

void write_array_file(const Ranks& ranks, const Field& field, const Box& box,
                      const Arguments& arguments, Progress& progress) {
  const ArrayLayout layout{field.info().type, box.at_level(arguments.level).size(),
                           field.grid().geometry.dimensions, field.info().components};
  const std::string header = format_of(arguments.output) == Format::npy ? npy_header(layout) : "";
  std::string partial;
  ranks.first_does([&] {
    refuse_existing(arguments);
    partial = concat(arguments.output, ".partial-", hex(random_token()).substr(8));
    write_new_file(partial, {}, false);
  });
  ranks.broadcast(partial);
  try {
    ranks.all_do([&] {
      File file(partial, File::Access::update);
      if (ranks.rank() == 0) file.write(0, bytes_of(header));
      write_tiles(ranks, field, box, arguments.level, file, header.size(), progress);
      file.close(false);
    });
    ranks.first_does([&] {
      refuse_existing(arguments);
      rename_file(partial, arguments.output);
    });
  } catch (const Error&) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

}  // namespace wavepatch::cli
