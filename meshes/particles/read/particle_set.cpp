#include <cmath>

#include "reader/step/stored_step.hpp"
#include "reader/tables/stored_table.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/float_environment.hpp"

namespace wavepatch {

using namespace detail;

ParticleSet Step::particles(std::string_view name) const {
  const std::vector<ParticleSetInfo>& sets = info().particles;
  if (name.empty() && sets.size() > 1) {
    reject("step ", info().step, " has several particle sets, so name one: ", list_names(sets));
  }
  for (const MeshRecord& mesh : stored_->metadata().meshes) {
    if (mesh.kind == kParticleKind && (name.empty() || mesh.name == name)) {
      return ParticleSet(std::make_shared<StoredTable>(stored_->own(), mesh.tables[0]));
    }
  }
  stored_->refuse_unreadable([&](const MeshInfo& mesh) { return mesh.name == name; });
  fail(ErrorKind::not_found, "step ", info().step, " has no particle",
       name.empty() ? "s" : concat(" set ", quote(name), "; its sets: ", list_names(sets)));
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
  stored_->read(query, particles);
}

}  // namespace wavepatch
