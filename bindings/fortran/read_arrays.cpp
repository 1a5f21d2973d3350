#include <functional>

#include "bindings/c/reading.hpp"
#include "bindings/fortran/array.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/strided_view.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

/// From samples of `box` that are packed, with their components side by side.
void scatter(const std::byte* packed, const Box& box, Type type, int components,
             const FortranArray& array, const Index3& array_corner) {
  const std::size_t width = size_of(type);
  for (int c = array.first_component; c < array.end_component; ++c) {
    detail::copy_box(detail::packed_view(packed + c * width, box, width * components),
                     {array.component(c), array_corner, array.strides}, box, width);
  }
}

/// How the reader can fill the array in place, if it can.
std::optional<Memory> as_memory(const FortranArray& array, const Box& spanned,
                                const FieldInfo& info) {
  if (array.end_component - array.first_component != info.components) return std::nullopt;
  const auto width = static_cast<std::int64_t>(size_of(info.type));
  if (info.components == array.parts || array.component_stride == width * array.parts) {
    return Memory{.array = spanned, .strides = array.strides};
  }
  Index3 packed = detail::packed_strides(array.size, width);
  if (array.strides[2] == 0) packed[2] = 0;
  if (array.parts == 1 && array.strides == packed &&
      array.component_stride == width * spanned.volume()) {
    return Memory{.array = spanned, .planar = true};
  }
  return std::nullopt;
}

/// Has `read` put the samples of `box` into the array: in place, if it can.
void fill(const FortranArray& array, const Placement& placement, const Box& box,
          const FieldInfo& info, const std::function<void(void*, const Memory&)>& read) {
  if (const std::optional<Memory> memory = as_memory(array, placement.with_ghosts, info)) {
    read(array.start, *memory);
    return;
  }
  std::vector<std::byte> packed(box.volume() * info.components * size_of(info.type));
  read(packed.data(), {});
  scatter(packed.data(), box, info.type, info.components, array, placement.with_ghosts.lo);
}

void read_into(const Field& field, const FortranArray& array, const Placement& placement,
               int level) {
  const int axes = field.grid().geometry.dimensions;
  detail::check_level(field.grid(), level);
  if (placement.box.empty()) return;
  const Box extent = field.extent().at_level(level);
  if (!extent.contains(placement.box)) {
    reject("the array lies at ", as_section(placement.box, axes), ", but level ", level, " has ",
           as_section(extent, axes));
  }
  const Box box = placement.with_ghosts.intersection(extent);
  fill(array, placement, box, field.info(), [&](void* out, const Memory& memory) {
    Region region{.box = {}, .level = level, .out = out, .memory = memory};
    for (int axis = 0; axis < 3; ++axis) {
      region.box.lo[axis] = box.lo[axis] << level;
      region.box.hi[axis] = ((box.hi[axis] - 1) << level) + 1;
    }
    field.read({&region, 1});
  });
}

void read_into(const AmrField& field, const FortranArray& array, const Placement& placement,
               int refinement) {
  const int axes = field.mesh().geometry.dimensions;
  const Box extent = field.extent(refinement);
  if (placement.box.empty()) return;
  if (!extent.contains(placement.box)) {
    reject("the array lies at ", as_section(placement.box, axes), ", but refinement ", refinement,
           " has ", as_section(extent, axes));
  }
  const Box box = placement.with_ghosts.intersection(extent);
  fill(array, placement, box, field.info(), [&](void* out, const Memory& memory) {
    const AmrRegion region{refinement, box, out, memory};
    field.read({&region, 1});
  });
}

void read_into(const CurvilinearBlock& block, const FieldInfo& info, const FortranArray& array,
               int axes, const Placement& placement, int level) {
  const Box extent = block.extent(info.centering, level);
  if (placement.box.empty()) return;
  if (!extent.contains(placement.box)) {
    reject("the array lies at ", as_section(placement.box, axes), ", but level ", level, " has ",
           as_section(extent, axes));
  }
  const Box box = placement.with_ghosts.intersection(extent);
  fill(array, placement, box, info,
       [&](void* out, const Memory& memory) { block.read(info.name, box, level, out, memory); });
}

const TableColumn& column_named(const std::vector<TableColumn>& columns, std::string_view name) {
  const auto column = std::ranges::find(columns, name, &TableColumn::name);
  if (column != columns.end()) return *column;
  fail(ErrorKind::not_found, "it was not read; those that were: ", detail::list_names(columns));
}

/// The column has a row for each of `count` particles, points or cells, which `noun` names.
void copy_column(const TableColumn& column, std::int64_t count, std::string_view noun,
                 const CFI_cdesc_t& out, const ComponentChoice& choice) {
  const FortranArray array(out, 1, choice, column.type, column.components);
  if (array.size[0] < count) {
    reject("there are ", count, ' ', noun, "s, but the array has room for ", array.size[0]);
  }
  if (count == 0) return;
  scatter(column.bytes.data(), {{}, {count, 1, 1}}, column.type, column.components, array, {});
}

}  // namespace

extern "C" {

wavepatch_status wavepatch_fortran_read(const wavepatch_field* handle, const CFI_cdesc_t* out,
                                        const CFI_cdesc_t* first, const CFI_cdesc_t* ghosts,
                                        const int* level, const int* component_dim,
                                        const int* component) {
  return guarded([&] {
    const Field& field = required(handle, "the field").held;
    const FieldInfo& info = field.info();
    const int axes = field.grid().geometry.dimensions;
    detail::in_context([&] { return detail::describe_field(field.grid().name, info.name); },
                       [&] {
                         const FortranArray array(*out, axes, {component_dim, component}, info.type,
                                                  info.components);
                         read_into(field, array, place(array, axes, first, ghosts),
                                   level != nullptr ? *level : 0);
                       });
  });
}

wavepatch_status wavepatch_fortran_read_amr(const wavepatch_amr_field* handle, int refinement,
                                            const CFI_cdesc_t* out, const CFI_cdesc_t* first,
                                            const CFI_cdesc_t* ghosts, const int* component_dim,
                                            const int* component) {
  return guarded([&] {
    const AmrField& field = required(handle, "the field").held;
    const FieldInfo& info = field.info();
    const int axes = field.mesh().geometry.dimensions;
    detail::in_context([&] { return detail::describe_field({}, info.name); },
                       [&] {
                         const FortranArray array(*out, axes, {component_dim, component}, info.type,
                                                  info.components);
                         read_into(field, array, place(array, axes, first, ghosts), refinement);
                       });
  });
}

wavepatch_status wavepatch_fortran_get_values(const wavepatch_particles* handle, const char* name,
                                              const CFI_cdesc_t* out, const int* component_dim,
                                              const int* component) {
  return guarded([&] {
    const Particles& particles = required(handle, "the list of particles").held;
    detail::in_context([&] { return concat("field ", quote(name)); },
                       [&] {
                         copy_column(column_named(particles.columns, name), particles.count,
                                     "particle", *out, {component_dim, component});
                       });
  });
}

wavepatch_status wavepatch_fortran_read_block(const wavepatch_block* handle, const char* name,
                                              const CFI_cdesc_t* out, const CFI_cdesc_t* first,
                                              const CFI_cdesc_t* ghosts, const int* level,
                                              const int* component_dim, const int* component) {
  return guarded([&] {
    const CurvilinearBlock& block = required(handle, "the block").held;
    const FieldInfo info = block.field(name).info();
    // A block with one point along z may have been written as 2D or as 3D.
    const int axes = std::clamp(out->rank - (component_dim != nullptr ? 1 : 0),
                                block.info().geometry.dimensions, 3);
    detail::in_context([&] { return detail::describe_field({}, info.name); },
                       [&] {
                         const FortranArray array(*out, axes, {component_dim, component}, info.type,
                                                  info.components);
                         read_into(block, info, array, axes, place(array, axes, first, ghosts),
                                   level != nullptr ? *level : 0);
                       });
  });
}

wavepatch_status wavepatch_fortran_get_cell_values(const wavepatch_cells* handle, const char* name,
                                                   const CFI_cdesc_t* out, const int* component_dim,
                                                   const int* component) {
  return guarded([&] {
    const MeshPiece& piece = required(handle, "the list of cells").held;
    detail::in_context([&] { return concat("field ", quote(name)); },
                       [&] {
                         const TableColumn& column = column_named(piece.columns, name);
                         const bool on_cells = column.centering == Centering::cell;
                         copy_column(column, on_cells ? piece.cells.count() : piece.points,
                                     to_string(column.centering), *out, {component_dim, component});
                       });
  });
}

wavepatch_status wavepatch_fortran_read_variable(const wavepatch_step* step, const char* name,
                                                 const CFI_cdesc_t* out) {
  wavepatch_variable_info info{};
  wavepatch_type type{};
  wavepatch_status status = wavepatch_variable_inquire(step, name, &info);
  if (status != WAVEPATCH_OK) return status;
  status = guarded([&] {
    type = type_in_c(*out);
    // Fortran has no unsigned integers, and each comes after the signed one of its width.
    if (type < WAVEPATCH_FLOAT32 && info.type == type + 1) type = info.type;
    if (!std::ranges::equal(shape_of(*out), std::span(info.shape, info.axes)))
      reject("the array does not have the shape of variable ", quote(name));
  });
  if (status != WAVEPATCH_OK) return status;
  return wavepatch_read_variable(step, name, type, info.count, out->base_addr);
}

wavepatch_status wavepatch_fortran_reject(const char* message) {
  return guarded([&] { reject(message); });
}
}
