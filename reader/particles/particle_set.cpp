#include <cmath>

#include "core/format/limits.hpp"
#include "core/util/float_environment.hpp"
#include "reader/particles/slice_plan.hpp"

namespace wavepatch {

using namespace detail;

namespace {

std::vector<ParticleColumn> columns_for(const StoredParticles& set, const ParticleQuery& query) {
  std::vector<ParticleColumn> columns;
  const auto add = [&](const FieldInfo& field) {
    if (std::ranges::count(columns, field.name, &ParticleColumn::name) > 0) return;
    columns.push_back({field.name, field.type, field.components, {}});
  };
  for (const std::string& name : query.fields) add(set.info().fields[set.field_number(name)]);
  if (query.fields.empty()) std::ranges::for_each(set.info().fields, add);
  return columns;
}

bool alike(const ParticleColumn& a, const ParticleColumn& b) {
  return a.name == b.name && a.type == b.type && a.components == b.components;
}

}  // namespace

int StoredParticles::field_number(std::string_view name) const {
  const auto found = std::ranges::find(info().fields, name, &FieldInfo::name);
  if (found == info().fields.end()) {
    fail(ErrorKind::not_found, describe_set(info().name), " has no field ", quote(name),
         "; its fields: ", list_names(info().fields));
  }
  return static_cast<int>(found - info().fields.begin());
}

const ParticleColumn& Particles::column(std::string_view name, Type type) const& {
  const auto found = std::ranges::find(columns, name, &ParticleColumn::name);
  if (found == columns.end()) {
    fail(ErrorKind::not_found, "no field ", quote(name), " was read, only: ", list_names(columns));
  }
  if (found->type != type) reject(describe_field({}, name), " is ", found->type, ", not ", type);
  return *found;
}

const ParticleSetInfo& ParticleSet::info() const& {
  return stored_->info();
}

ParticleRange ParticleSet::fraction(double fraction) const {
  const DefaultFloatEnvironment environment;
  if (!(fraction >= 0 && fraction <= 1)) reject("a fraction is from 0 to 1, not ", fraction);
  return {0, std::llround(fraction * static_cast<double>(info().count))};
}

ParticleRange ParticleSet::level(int level, int readers, std::int64_t per_reader,
                                 double scale) const {
  const DefaultFloatEnvironment environment;
  if (level < 0 || readers < 1 || per_reader < 1 || !(scale >= 1)) {
    reject("a level is 0 or more, and the readers, the particles for each and the scale are 1 or ",
           "more; not ", level, ", ", readers, ", ", per_reader, " and ", scale);
  }
  const auto count = static_cast<double>(info().count);
  double size = static_cast<double>(readers) * static_cast<double>(per_reader);
  double first = 0;
  for (int below = 0; below < level && first < count; ++below, size *= scale) {
    first += std::floor(size);
  }
  return {static_cast<std::int64_t>(std::min(first, count)),
          static_cast<std::int64_t>(std::min(first + std::floor(size), count))};
}

Particles ParticleSet::read(const ParticleQuery& query) const {
  Particles particles;
  read(query, particles);
  return particles;
}

void ParticleSet::read(const ParticleQuery& query, Particles& particles) const {
  const DefaultFloatEnvironment environment;
  const std::vector<Condition> conditions = conditions_of(*stored_, query);
  std::vector<ParticleColumn> columns = columns_for(*stored_, query);
  const bool is_new = particles.columns.empty() && particles.count == 0;
  if (!is_new && !std::ranges::equal(particles.columns, columns, alike)) {
    reject("the fields ", list_names(columns), " cannot be appended to ",
           list_names(particles.columns), ": their names, order, types and components must agree");
  }
  Particles fresh{0, std::move(columns)};
  try {
    read_slices(*stored_, plan_slices(*stored_, query, conditions), conditions,
                is_new ? fresh : particles);
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "the particles do not fit in memory; read them in ranges");
  }
  if (is_new) particles = std::move(fresh);
}

}  // namespace wavepatch
