#include "measure/contents/contents.hpp"
#include "measure/contents/scratch_dataset.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

template <class Field>
FieldInfo given_info(const Field& field) {
  return in_context(
      [&] { return describe_field({}, field.name); },
      [&] { return declared_field(declare_field(field.name, field.type, field.options)).info; });
}

void copy_part(const FieldInfo& info, const OutputBox& given, const Box& part, const Box& box,
               std::byte* out) {
  const std::size_t width = size_of(info.type);
  if (given.source && part == box) return given.source(box, out);
  Buffer buffer;
  if (given.source) given.source(part, buffer.reserve(part.volume() * info.components * width));
  const std::vector<ConstView> views =
      given.source ? checked_views(info, given.type, {buffer.data()}, part, {.planar = true})
                   : checked_views(info, given.type, given.pointers, given.box, given.memory);
  for (const ConstView& view : views)
    copy_box(view, packed_view(std::exchange(out, out + box.volume() * width), box, width), part,
             width);
}

Layer given_layer(const FieldInfo& info, std::vector<OutputBox> given, BoxList boxes,
                  Distance distance) {
  std::erase_if(given, [](const OutputBox& one) { return one.box.empty(); });
  // As in the writer, the upper box counts on a face that two share.
  std::ranges::stable_sort(given, in_row_order, &OutputBox::box);
  std::vector<Box> places;
  places.reserve(given.size());
  for (const OutputBox& one : given) places.push_back(one.box);
  const auto read = [info, held = std::make_shared<const std::vector<OutputBox>>(std::move(given)),
                     list = BoxList(std::move(places))](const Box& box, std::byte* out) {
    const std::size_t width = size_of(info.type);
    if (!cover_of(box, list.within(box)).uncovered.empty()) {
      const SampleBits gap =
          info.fill ? to_sample(*info.fill, info.type) : gap_value(info.type, {});
      for (int c = 0; c < info.components; ++c)
        fill_box(gap, packed_view(out + c * box.volume() * width, box, width), box, width);
    }
    for (const std::int64_t place : list.meeting(box))
      copy_part(info, (*held)[place], list[place].intersection(box), box, out);
  };
  return {std::move(boxes), read, std::move(distance)};
}

Samples given_samples(const OutputField& field, const Box& extent, Distance distance) {
  Samples samples(given_info(field));
  std::vector<Box> boxes;
  for (const OutputBox& given : field.boxes) {
    if (!given.box.empty() && !extent.contains(given.box))
      reject(describe_field({}, field.name), " has the box ", given.box, " outside ", extent);
    if (!given.box.empty()) boxes.push_back(given.box);
  }
  if (!extent.empty() && !field.options.allow_gaps) {
    const std::vector<Box> gaps = cover_of(extent, std::move(boxes)).uncovered;
    if (!gaps.empty()) reject(describe_field({}, field.name), " has no samples in ", gaps[0]);
  }
  samples.layers = {
      given_layer(samples.stored(), field.boxes, only_box(extent), std::move(distance))};
  return samples;
}

void add_given_fields(const OutputGrid& grid, Mesh& mesh) {
  check_grid({grid.name, mesh.geometry, mesh.patch, {}});
  for (const OutputField& field : grid.fields) {
    const Centering centering = field.options.centering;
    mesh.fields.push_back(given_samples(field, mesh.geometry.extent(centering),
                                        distances_on(mesh.geometry, centering)));
  }
}

/// The mesh has the boxes that any of its fields has.
BoxList given_cells(const OutputAmr& amr, int refinement) {
  std::map<std::pair<Index3, Index3>, Box> distinct;
  for (const OutputAmrField& field : amr.fields) {
    for (const auto& [r, given] : field.boxes) {
      check_refinement(amr.geometry, r);
      const Box cells = cells_under(given.box, field.nodal);
      if (r == refinement && !cells.empty()) distinct[{cells.lo, cells.hi}] = cells;
    }
  }
  std::vector<Box> boxes;
  boxes.reserve(distinct.size());
  for (const auto& entry : distinct) boxes.push_back(entry.second);
  return BoxList(std::move(boxes));
}

Mesh given_amr(const OutputAmr& amr) {
  check_amr_geometry(amr.geometry);
  Mesh mesh{.kind = kAmrKind, .name = amr.name, .attributes = amr.attributes, .amr = amr.geometry};
  for (int r = 0; r < amr.geometry.refinements(); ++r)
    mesh.amr_cells.push_back(given_cells(amr, r));
  for (const OutputAmrField& field : amr.fields) {
    FieldInfo info = given_info(field);
    info.nodal = field.nodal;
    info.centering = field.nodal == Nodal{} ? Centering::cell : Centering::point;
    Samples& samples = mesh.fields.emplace_back(info);
    for (int r = 0; r < amr.geometry.refinements(); ++r) {
      std::vector<OutputBox> given;
      for (const auto& entry : field.boxes) {
        if (entry.first == r) given.push_back(entry.second);
      }
      std::vector<Box> boxes;
      for (const Box& cells : mesh.amr_cells[r]) boxes.push_back(samples_on(cells, field.nodal));
      samples.layers.push_back(given_layer(info, std::move(given), BoxList(std::move(boxes)),
                                           even_distances(amr.geometry.spacing_at(r))));
    }
  }
  return mesh;
}

Mesh given_variable(const OutputVariable& variable) {
  Mesh mesh{.kind = kVariableKind, .name = variable.name};
  mesh.shape = variable.shape;
  mesh.texts = variable.texts;
  const bool has_numbers = variable.options.meaning != Meaning::text && check_shape(mesh.shape) > 0;
  mesh.fields.push_back(has_numbers ? given_samples(variable, {{}, folded(mesh.shape)}, {})
                                    : Samples(given_info(variable)));
  return mesh;
}

Samples given_rows(const OutputTableField& field) {
  if (field.options.stored && field.arrays.empty())
    fail(ErrorKind::unsupported, "give the step that has ", quote(field.name), ", not its parts");
  Samples samples(given_info(field));
  std::vector<OutputBox> boxes;
  std::int64_t count = 0;
  for (const RowArray& array : field.arrays) {
    Memory memory;
    if (array.stride) memory.strides = {*array.stride, 0, 0};
    boxes.push_back(
        {shifted(row_of(array.count), {count, 0, 0}), array.type, array.pointers, memory});
    count += array.count;
  }
  samples.layers = {given_layer(samples.stored(), std::move(boxes), only_box(row_of(count)), {})};
  return samples;
}

Mesh given_particles(const OutputParticles& set) {
  Mesh mesh{.kind = kParticleKind, .name = set.name, .attributes = set.attributes};
  for (const OutputTableField& field : set.fields) mesh.fields.push_back(given_rows(field));
  const Samples* position = mesh.find(kPosition);
  if (position == nullptr && !mesh.fields.empty())
    reject(mesh.describe(), " has no field ", quote(kPosition));
  for (const Samples& field : mesh.fields) {
    if (field.rows() == position->rows()) continue;
    reject(mesh.describe(), " has ", position->rows(), " positions, but ", field.rows(), " of ",
           quote(field.name()));
  }
  mesh.load = [whole = mesh](const FieldFilter& /*is_wanted*/) { return whole; };
  return mesh;
}

/// The writer knows how to join pieces and drop ghosts, so the mesh is read back from a lossless
/// copy.
Mesh given_unstructured(const OutputUnstructured& given) {
  Mesh mesh{.kind = kUnstructuredKind, .name = given.name, .attributes = given.attributes};
  for (const OutputTableField& field : given.fields) mesh.fields.push_back(given_rows(field));
  for (const bool of_points : {true, false}) {
    const auto has_ids = [&](const OutputPiece& piece) {
      return (of_points ? piece.point_ids : piece.cell_ids).count > 0;
    };
    FieldInfo ids;
    ids.name = of_points ? given.point_id_name : given.cell_id_name;
    ids.type = Type::int64;
    ids.centering = of_points ? Centering::point : Centering::cell;
    if (std::ranges::any_of(given.pieces, has_ids)) mesh.fields.emplace_back(ids);
  }
  mesh.load = [&given, outline = mesh](const FieldFilter& is_wanted) {
    OutputStep step;
    OutputUnstructured& copy = step.unstructured.emplace_back(given);
    std::erase_if(copy.fields, [&](const OutputTableField& field) {
      return !is_wanted(field.name) && !outline.is_part_of_mesh(outline.find(field.name)->info());
    });
    for (OutputTableField& field : copy.fields) field.options.codec = Codec::none;
    ScratchDataset scratch(0);
    return meshes_of(scratch.store(std::move(step))).at(0).load(is_wanted);
  };
  return mesh;
}

}  // namespace

std::vector<Mesh> meshes_of(const OutputStep& step) {
  std::vector<Mesh> meshes;
  for (const OutputGrid& grid : step.grids)
    add_given_fields(grid, meshes.emplace_back(Mesh{kGridKind, grid.name, {}, {}, grid.geometry}));
  for (const OutputCurvilinear& mesh : step.curvilinear) {
    for (const OutputGrid& block : mesh.blocks) {
      meshes.push_back(
          {kCurvilinearKind, mesh.name, block.name, {}, {.points = block.geometry.points}});
      meshes.back().attributes = mesh.attributes;
      add_given_fields(block, meshes.back());
    }
  }
  for (const OutputAmr& amr : step.amr) meshes.push_back(given_amr(amr));
  for (const OutputUnstructured& mesh : step.unstructured)
    meshes.push_back(given_unstructured(mesh));
  for (const OutputParticles& set : step.particles) meshes.push_back(given_particles(set));
  for (const OutputVariable& variable : step.variables) meshes.push_back(given_variable(variable));
  return meshes;
}

}  // namespace wavepatch::measure
