#include "convert/volumes/formats.hpp"

#include "convert/arrays/array_source.hpp"
#include "convert/pipeline/box_source.hpp"
#include "convert/volumes/volume.hpp"
#include "core/geometry/patch_grid.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The rows around a rank's share of the patches.
Box rows_of_rank(const PatchGrid& patches, int rank, int ranks) {
  const std::int64_t first = patches.count() * rank / ranks;
  const std::int64_t end = patches.count() * (rank + 1) / ranks;
  if (first == end) return {};
  Box rows = hull(patches.box(first), patches.box(end - 1));
  const bool one_layer = patches.position(first)[2] == patches.position(end - 1)[2];
  for (int axis = 0; axis < (one_layer ? 1 : 2); ++axis) {
    rows.lo[axis] = 0;
    rows.hi[axis] = patches.extent().hi[axis];
  }
  return rows;
}

/// Only this rank's equal share of the patches, in row order, can be loaded.
template <Volume (*read_header)(const fs::path&)>
StepContent describe_volume(const Job& job) {
  const Request& request = job.request;
  const fs::path path = request.input;
  return with_input_file(request, [&](const auto& /*file*/) {
    const Volume volume = read_header(path);
    check_volume_fits(volume);
    GridInfo grid =
        grid_of_one_field(request, volume.geometry(), volume.layout, path.stem().string());
    const Box rows = rows_of_rank({grid, Centering::point}, job.ranks.rank(), job.ranks.size());
    ScratchFile scratch(request.output);
    return source_of_array(std::move(grid),
                           rows.empty() ? FileArray{} : open_volume(volume, rows, scratch),
                           fs::file_size(volume.data_file));
  });
}

}  // namespace

FileFormat nrrd_format() {
  return {.name = "an NRRD file",
          .extensions = {".nrrd", ".nhdr"},
          .holds_one_field = true,
          .open = open_file<describe_volume<read_nrrd_header>>};
}

FileFormat meta_image_format() {
  return {.name = "a MetaImage file",
          .extensions = {".mhd", ".mha"},
          .holds_one_field = true,
          .open = open_file<describe_volume<read_meta_header>>};
}

}  // namespace wavepatch::convert
