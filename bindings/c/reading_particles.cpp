#include "bindings/c/reading.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

const ParticleSet& held_by(const wavepatch_particle_set* set) {
  return required(set, "the particle set").held;
}

ParticleQuery query_from_c(const wavepatch_query& given) {
  check_reserved(given, "wavepatch_query");
  ParticleQuery query{.range = {given.first, given.end}};
  copy_conditions(given, query);
  return query;
}

void select(const ParticleRange& range, wavepatch_query* query) {
  required(query, "the query").first = range.first;
  query->end = range.end;
}

}  // namespace

wavepatch_query wavepatch_all_particles() {
  wavepatch_query all{};
  all.end = ParticleRange().end;
  std::ranges::fill(all.lo, -Bounds::kFar);
  std::ranges::fill(all.hi, Bounds::kFar);
  all.parts = 1;
  return all;
}

wavepatch_status wavepatch_particle_set_open(const wavepatch_step* step, const char* name,
                                             wavepatch_particle_set** set) {
  return create(set,
                [&] { return required(step, "the step").held.particles(optional_text(name)); });
}

wavepatch_status wavepatch_particle_set_open_at(const wavepatch_step* step, int index,
                                                wavepatch_particle_set** set) {
  return create(set, [&] {
    const Step& held = required(step, "the step").held;
    const std::vector<ParticleSetInfo>& sets = held.info().particles;
    if (index < 0 || index >= std::ssize(sets)) {
      fail(ErrorKind::not_found, "step ", held.info().step, " has no such particle set; it has ",
           sets.size());
    }
    return held.particles(sets[index].name);
  });
}

wavepatch_status wavepatch_particle_set_inquire(const wavepatch_particle_set* set,
                                                wavepatch_particle_set_info* info) {
  return guarded([&] {
    const ParticleSetInfo& held = held_by(set).info();
    required(info, "the info") = {held.name.c_str(),
                                  held.count,
                                  static_cast<int>(held.fields.size()),
                                  to_c(held.attributes),
                                  {}};
  });
}

wavepatch_status wavepatch_particle_field_inquire(const wavepatch_particle_set* set, int index,
                                                  wavepatch_field_info* info) {
  return guarded([&] {
    const std::vector<FieldInfo>& fields = held_by(set).info().fields;
    if (index < 0 || index >= std::ssize(fields)) {
      fail(ErrorKind::not_found, "the particles have no such field; they have ", fields.size());
    }
    required(info, "the info") = to_c(fields[index]);
  });
}

wavepatch_status wavepatch_select_fraction(const wavepatch_particle_set* set, double fraction,
                                           wavepatch_query* query) {
  return guarded([&] { select(held_by(set).fraction(fraction), query); });
}

wavepatch_status wavepatch_select_level(const wavepatch_particle_set* set, int level, int readers,
                                        int64_t per_reader, double scale, wavepatch_query* query) {
  return guarded([&] { select(held_by(set).level(level, readers, per_reader, scale), query); });
}

wavepatch_status wavepatch_read_particles(const wavepatch_particle_set* set,
                                          const wavepatch_query* query,
                                          wavepatch_particles** particles) {
  return guarded([&] {
    const ParticleQuery converted = query != nullptr ? query_from_c(*query) : ParticleQuery();
    wavepatch_particles*& result = required(particles, "the place for the particles");
    if (result != nullptr) {
      held_by(set).read(converted, result->held);
    } else {
      result = new wavepatch_particles{held_by(set).read(converted)};
    }
  });
}

void wavepatch_particle_set_close(wavepatch_particle_set* set) {
  delete set;
}

int64_t wavepatch_particle_count(const wavepatch_particles* particles) {
  return particles != nullptr ? particles->held.count : 0;
}

wavepatch_status wavepatch_particle_values(const wavepatch_particles* particles, const char* field,
                                           wavepatch_type type, const void** values,
                                           int* components) {
  return guarded([&] {
    const ParticleColumn& column = required(particles, "the list of particles")
                                       .held.column(required_text(field, "the name"), from_c(type));
    required(values, "the place for the values") = column.bytes.data();
    if (components != nullptr) *components = column.components;
  });
}

void wavepatch_particles_free(wavepatch_particles* particles) {
  delete particles;
}
