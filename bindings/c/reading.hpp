#pragma once

#include "bindings/c/boundary.hpp"
#include "wavepatch/reader.hpp"

struct wavepatch_dataset {
  wavepatch::Dataset held;
};
struct wavepatch_step {
  wavepatch::Step held;
};
struct wavepatch_field {
  wavepatch::Field held;
};
struct wavepatch_amr {
  wavepatch::AmrMesh held;
};
struct wavepatch_amr_field {
  wavepatch::AmrField held;
};
struct wavepatch_curvilinear {
  wavepatch::CurvilinearMesh held;
};
struct wavepatch_block {
  wavepatch::CurvilinearBlock held;
};
struct wavepatch_unstructured {
  wavepatch::UnstructuredMesh held;
};
struct wavepatch_cells {
  wavepatch::MeshPiece held;
};
struct wavepatch_particle_set {
  wavepatch::ParticleSet held;
};
struct wavepatch_particles {
  wavepatch::Particles held;
};

namespace wavepatch::bindings {

wavepatch_geometry to_c(const Geometry& geometry);
/// What fields of all meshes have in common.
wavepatch_field_info to_c(const FieldInfo& info);
wavepatch_field_info to_c(const FieldInfo& info, const GridInfo& grid);

/// Sets `count`, and fills `boxes` unless that is null.
void give_boxes(const std::vector<Box>& found, std::int64_t capacity, wavepatch_box* boxes,
                std::int64_t* count);

ValueFilter filter_from_c(const wavepatch_filter& given);

/// Copies what queries of particles and of cells have in common.
template <class Given, class Query>
void copy_conditions(const Given& given, Query& query) {
  query.bounds = {std::to_array(given.lo), std::to_array(given.hi)};
  query.part = given.part;
  query.parts = given.parts;
  for (int i = 0; i < given.filter_count; ++i) {
    query.filters.push_back(filter_from_c((&required(given.filters, "the list of filters"))[i]));
  }
  for (int i = 0; i < given.field_count; ++i) {
    const char* name = (&required(given.fields, "the list of fields"))[i];
    query.fields.push_back(required_text(name, "a field's name"));
  }
}

/// Throws ErrorKind::not_found unless `owner` has a `noun` at that index.
template <class Item>
const Item& item_at(const std::vector<Item>& items, int index, std::string_view owner,
                    std::string_view noun) {
  if (index >= 0 && index < std::ssize(items)) return items[index];
  fail(ErrorKind::not_found, owner, " has no such ", noun, "; it has ", items.size());
}

}  // namespace wavepatch::bindings
