#include "bindings/c/describing.hpp"
#include "bindings/fortran/array.hpp"
#include "wavepatch/mpi.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

/// The box or particle array that still lacks the array's components; `fresh` if there is none.
/// `pointers_of` gives null for a piece in another place.
template <class Piece, class PointersOf>
Piece& piece_for(std::vector<Piece>& pieces, const FortranArray& array, const Piece& fresh,
                 const PointersOf& pointers_of) {
  const std::size_t components = pointers_of(fresh)->size();
  if (std::cmp_equal(array.end_component - array.first_component, components))
    return pieces.emplace_back(fresh);
  const auto found = std::ranges::find_if(pieces, [&](const Piece& piece) {
    const std::vector<const void*>* pointers = pointers_of(piece);
    return pointers != nullptr && pointers->size() == components &&
           (*pointers)[array.first_component] == nullptr;
  });
  return found != pieces.end() ? *found : pieces.emplace_back(fresh);
}

void point_to(std::vector<const void*>& pointers, const FortranArray& array) {
  for (int c = array.first_component; c < array.end_component; ++c) {
    pointers[c] = array.component(c);
  }
}

struct GivenBox {
  const CFI_cdesc_t& samples;
  const CFI_cdesc_t* first;
  const CFI_cdesc_t* ghosts;
  ComponentChoice choice;
};

/// Has `find` look for the box that the array belongs to, given one without any components.
template <class Field, class Find>
void add_to_box(const Field& field, int axes, const GivenBox& given, const Find& find) {
  const FortranArray array(given.samples, axes, given.choice, field.type, field.options.components);
  const auto [box, with_ghosts] = place(array, axes, given.first, given.ghosts);
  if (box.empty()) return;
  OutputBox& piece =
      find(array, OutputBox{box, field.type, std::vector<const void*>(field.options.components),
                            Memory{.array = with_ghosts, .strides = array.strides}});
  if (piece.memory.array != with_ghosts || piece.memory.strides != array.strides) {
    reject("the arrays of its components must have the same shape and strides");
  }
  point_to(piece.pointers, array);
}

void add_grid_box(wavepatch_output_field& handle, const GivenBox& given) {
  OutputField& field = handle.of_grid();
  add_to_box(field, handle.axes, given,
             [&](const FortranArray& array, const OutputBox& fresh) -> OutputBox& {
               const Box extent = handle.grid->geometry.extent(field.options.centering);
               if (!extent.contains(fresh.box)) {
                 reject("the array lies at ", as_section(fresh.box, handle.axes),
                        ", but the grid's ", field.options.centering, "s are ",
                        as_section(extent, handle.axes));
               }
               return piece_for(field.boxes, array, fresh, [&](const OutputBox& other) {
                 return other.box == fresh.box ? &other.pointers : nullptr;
               });
             });
}

void add_amr_box(wavepatch_output_field& handle, int refinement, const GivenBox& given) {
  OutputAmrField& field = handle.of_amr();
  add_to_box(field, handle.axes, given,
             [&](const FortranArray& array, const OutputBox& fresh) -> OutputBox& {
               const auto pointers_of = [&](const std::pair<int, OutputBox>& other) {
                 return other.first == refinement && other.second.box == fresh.box
                            ? &other.second.pointers
                            : nullptr;
               };
               return piece_for(field.boxes, array, {refinement, fresh}, pointers_of).second;
             });
}

void add_array(wavepatch_output_field& handle, const CFI_cdesc_t& values,
               const ComponentChoice& choice) {
  OutputParticleField& field = handle.of_rows();
  const FortranArray array(values, 1, choice, field.type, field.options.components);
  if (array.size[0] == 0) return;
  const ParticleArray fresh{array.size[0], field.type,
                            std::vector<const void*>(field.options.components), array.strides[0]};
  ParticleArray& piece = piece_for(field.arrays, array, fresh,
                                   [](const ParticleArray& other) { return &other.pointers; });
  if (piece.count != fresh.count || piece.stride != fresh.stride) {
    reject("the arrays of its components must have the same size and stride");
  }
  point_to(piece.pointers, array);
}

void check_trusted(bool trusted, const char* instead) {
  if (trusted) return;
  reject(
      "gfortran misplaces a member of a derived or complex array: point to it, as in p => "
      "cells%rho, and pass the pointer to ",
      instead, "; if it is no member, pass it as a section, as in t(:, :)");
}

}  // namespace

extern "C" {

void wavepatch_fortran_add_box(wavepatch_output_field* field, const CFI_cdesc_t* samples,
                               bool trusted, const CFI_cdesc_t* first, const CFI_cdesc_t* ghosts,
                               const int* component_dim, const int* component,
                               const int* refinement) {
  describing_field(field, [&](wavepatch_output_field& found) {
    check_trusted(trusted, "wavepatch_add_member_box");
    const GivenBox given{*samples, first, ghosts, {component_dim, component}};
    if (refinement != nullptr) {
      add_amr_box(found, *refinement, given);
    } else {
      add_grid_box(found, given);
    }
  });
}

void wavepatch_fortran_add_array(wavepatch_output_field* field, const CFI_cdesc_t* values,
                                 bool trusted, const int* component_dim, const int* component) {
  describing_field(field, [&](wavepatch_output_field& found) {
    check_trusted(trusted, "wavepatch_add_member_array");
    add_array(found, *values, {component_dim, component});
  });
}

void wavepatch_fortran_add_variable(wavepatch_output* output, const char* name,
                                    const CFI_cdesc_t* values, const int* first, const int* total,
                                    wavepatch_output_field** field) {
  wavepatch_type type{};
  std::vector<std::int64_t> shape;
  const wavepatch_status status = describing(output, [&](wavepatch_output& /*found*/) {
    type = type_in_c(*values);
    shape = shape_of(*values);
    if ((first != nullptr) != (total != nullptr) || (total != nullptr && shape.empty()))
      reject("variable ", quote(name), ": a part of an array needs both first and total");
  });
  if (status != WAVEPATCH_OK) return;
  const bool is_part = first != nullptr && total != nullptr;
  const std::int64_t rows = is_part ? std::exchange(shape[0], *total) : 0;
  wavepatch_add_variable(output, name, type, static_cast<int>(shape.size()), shape.data(),
                         is_part ? nullptr : values->base_addr, field);
  if (is_part && *field != nullptr) wavepatch_add_rows(*field, *first - 1, rows, values->base_addr);
}

void wavepatch_fortran_reject_output(wavepatch_output* output, const char* message) {
  describing(output, [&](wavepatch_output& /*found*/) { reject(message); });
}

wavepatch_status wavepatch_fortran_writer_open(int communicator, const char* path,
                                               wavepatch_mode mode,
                                               const wavepatch_options* options,
                                               wavepatch_writer** writer) {
  // Converting a handle would abort without MPI, whereas the writer refuses any communicator.
  MPI_Comm converted =
      mpi_is_running() ? MPI_Comm_f2c(static_cast<MPI_Fint>(communicator)) : MPI_COMM_WORLD;
  return wavepatch_writer_open(converted, path, mode, options, writer);
}
}
