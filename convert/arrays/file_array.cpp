#include "convert/arrays/file_array.hpp"

#include <cstdlib>

namespace wavepatch::convert {
namespace {

using namespace detail;

fs::path scratch_folder(const fs::path& output) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the command never changes its environment.
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != 0 && may_write_into(chosen)) return chosen;
  fs::path folder = (fs::absolute(output) / "").parent_path().parent_path();
  while (!path_exists(folder)) folder = folder.parent_path();
  return may_write_into(folder) ? folder : "/tmp";
}

}  // namespace

std::vector<ConstView> FileArray::load(const Box& box, Buffer& buffer) const {
  Box inside = box;
  for (int axis = 0; axis < 3; ++axis) {
    inside.lo[axis] -= corner[axis];
    inside.hi[axis] -= corner[axis];
  }
  if (!Box{{}, layout.size}.contains(inside)) reject("the box ", box, " is not this rank's");
  std::vector<ConstView> views = load_box(*file, layout, inside, buffer);
  for (ConstView& view : views) view.corner = box.lo;
  return views;
}

FileArray ScratchFile::unpack(const ArrayLayout& layout, const Box& rows,
                              const std::function<void(const ByteSink&)>& decode) {
  if (!file_) {
    const fs::path path = scratch_folder(output_) / (".wavepatch-scratch-" + hex(random_token()));
    file_ = std::make_shared<File>(path, File::Access::scratch);
  }
  FileArray part{file_, layout, rows.lo};
  part.layout.size = rows.size();
  part.layout.header_bytes = size_;
  const std::uint64_t row_bytes = layout.size[0] * layout.components * size_of(layout.type);
  // Whole slices follow each other without a gap, and make one run.
  const std::int64_t slices = rows.size()[1] == layout.size[1] ? rows.size()[2] : 1;
  const std::uint64_t slice_bytes = layout.size[1] * row_bytes;
  const std::uint64_t run_bytes = slices * rows.size()[1] * row_bytes;
  const std::uint64_t runs = rows.size()[2] / slices;
  const std::uint64_t first = rows.lo[2] * slice_bytes + rows.lo[1] * row_bytes;
  size_ += runs * run_bytes;

  std::uint64_t run = 0;
  decode([&](std::uint64_t at, ByteSpan bytes) {
    for (; run < runs; ++run) {
      const std::uint64_t start = first + run * slice_bytes;
      const std::uint64_t from = std::max(at, start);
      const std::uint64_t to = std::min(at + bytes.size(), start + run_bytes);
      if (from < to) {
        in_context([] { return "its samples are unpacked on disk, in TMPDIR if that is set"; },
                   [&] {
                     file_->write(part.layout.header_bytes + run * run_bytes + (from - start),
                                  bytes.subspan(from - at, to - from));
                   });
      }
      if (to < start + run_bytes) break;
    }
  });
  return part;
}

}  // namespace wavepatch::convert
