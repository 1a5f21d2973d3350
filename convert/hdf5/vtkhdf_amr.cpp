#include "convert/hdf5/vtkhdf_meshes.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// What is read at once, unless a single box is larger.
constexpr std::int64_t kAmrBatchBytes = 32 << 20;

std::string level_group(int refinement) {
  return concat("Level", refinement, '/');
}

void refuse_amr_that_does_not_fit(const AmrSelection& amr) {
  const AmrGeometry& geometry = amr.mesh.info().geometry;
  if (geometry.dimensions == 2)
    reject("VTK cannot read a 2D AMR mesh from a VTKHDF file; extract it to a .vthb or a .vti");
  for (const Index3& ratio : std::span(geometry.ratios).first(amr.refinement)) {
    if (ratio[1] == ratio[0] && ratio[2] == ratio[0]) continue;
    reject("VTK has one ratio for all axes, and the mesh has ", ratio,
           "; extract to a .vti or a .wvp, or give a lower --refinement");
  }
  for (const FieldInfo& field : amr.fields) {
    if (field.nodal == Nodal{} || is_on_points(field, 3)) continue;
    reject("a VTKHDF file cannot hold field ", quote(field.name), ", which is on the ",
           describe_centering(field.nodal, 3),
           "; choose others with --field, or extract to a .vthb, which averages it to the cells");
  }
}

/// Many boxes lie in one patch, so they are read together.
void append_boxes(const AmrField& field, int refinement, std::span<const Box> boxes,
                  VtkHdfWriter& file) {
  const FieldInfo& info = field.info();
  const auto width = static_cast<std::int64_t>(size_of(info.type)) * info.components;
  Buffer buffer;
  while (!boxes.empty()) {
    std::vector<AmrRegion> regions;
    std::int64_t count = 0;
    for (; !boxes.empty() && count * width < kAmrBatchBytes; boxes = boxes.subspan(1)) {
      regions.push_back({refinement, samples_on(boxes[0], info.nodal)});
      count += regions.back().box.volume();
    }
    std::byte* next = buffer.reserve(count * width);
    for (AmrRegion& region : regions)
      region.out = std::exchange(next, next + region.box.volume() * width);
    field.read(regions);
    file.append(level_group(refinement) + path_in_vtkhdf(info), count, buffer.data());
  }
}

}  // namespace

VtkHdfMesh vtkhdf_amr(const AmrSelection& amr, const Request& request, bool is_series) {
  refuse_amr_that_does_not_fit(amr);
  const AmrInfo& info = amr.mesh.info();
  const Box cells = BoxList(info.boxes[0].within(selected_cells(amr, request))).hull();
  VtkHdfMesh mesh{{"OverlappingAMR", is_series}, amr.fields, "cell"};
  VtkHdfLayout& layout = mesh.layout;
  const auto as_list = [](const std::array<double, 3>& point) {
    return Numbers(std::vector(point.begin(), point.end()));
  };
  layout.groups[""]["Origin"] = as_list(info.geometry.corner_of(0, cells.lo));
  if (is_series) layout.needs_version(2, 3);
  std::vector<std::vector<Box>> boxes;
  for (int r = 0; r <= amr.refinement; ++r) {
    std::vector<Box> taken =
        info.boxes[r].within(refined(cells, info.geometry.ratio_between(0, r)));
    if (taken.empty()) break;
    boxes.push_back(std::move(taken));
    const std::string level = level_group(r);
    layout.groups[concat("Level", r)]["Spacing"] = as_list(info.geometry.spacing_at(r));
    for (const char* group : {"PointData", "CellData", "FieldData"}) layout.groups[level + group];
    layout.add_list(level + "AMRBox", Type::int64, 6);
    layout.add_offsets(level + "AMRBoxOffsets", level + "AMRBox");
    if (is_series) layout.add_list(concat("Steps/", level, "NumberOfAMRBoxes"));
    for (const FieldInfo& field : amr.fields)
      layout.add_list(layout.place_field(field, level), field.type, field.components);
  }

  // So the steps of a series have to agree in it: VTK crashes on a refinement without boxes.
  layout.groups[""]["NumberOfLevels"] = static_cast<std::int64_t>(boxes.size());

  mesh.write = [=](VtkHdfWriter& file, const Progress& progress) {
    const AmrGeometry& geometry = amr.mesh.info().geometry;
    double all = 0;
    for (const std::vector<Box>& level : boxes) {
      for (const Box& box : level) all += real_volume(box);
    }
    std::int64_t done = 0;
    for (int r = 0; r < std::ssize(boxes); ++r) {
      const std::vector<Box>& own = boxes[r];
      if (is_series)
        file.append(concat("Steps/", level_group(r), "NumberOfAMRBoxes"), std::ssize(own));
      const Index3 first = refined(cells, geometry.ratio_between(0, r)).lo;
      std::vector<std::int64_t> ends;
      for (const Box& box : own) {
        const auto [lo, hi] = shifted(box, negated(first));
        ends.insert(ends.end(), {lo[0], hi[0] - 1, lo[1], hi[1] - 1, lo[2], hi[2] - 1});
        done += box.volume();
      }
      file.append(level_group(r) + "AMRBox", std::ssize(own), ends.data());
      for (const FieldInfo& field : amr.fields)
        append_boxes(amr.mesh.field(field.name), r, own, file);
      progress(static_cast<double>(done) / all);
    }
    return done;
  };
  return mesh;
}

}  // namespace wavepatch::convert
