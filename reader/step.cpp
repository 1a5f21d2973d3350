#include "reader/particles/stored_particles.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch {

using namespace detail;

const StepInfo& Step::info() const& {
  return stored_->metadata().info;
}

std::uint64_t Step::token() const {
  return stored_->record().token;
}

Field Step::field(std::string_view name, std::string_view grid) const {
  const std::vector<GridInfo>& grids = info().grids;
  const auto is_named = [&](const GridInfo& candidate) { return candidate.name == grid; };
  if (!grid.empty() && std::none_of(grids.begin(), grids.end(), is_named)) {
    fail(ErrorKind::not_found, "step ", info().step, " has no grid ", quote(grid),
         "; its grids: ", list_names(grids));
  }
  struct Candidate {
    std::string_view name;
    int grid;
    int field;
  };
  std::vector<Candidate> all;
  std::vector<Candidate> matches;
  for (int g = 0; g < std::ssize(grids); ++g) {
    if (!grid.empty() && !is_named(grids[g])) continue;
    for (int f = 0; f < std::ssize(grids[g].fields); ++f) {
      all.push_back({grids[g].fields[f].name, g, f});
      if (name.empty() || name == all.back().name) matches.push_back({grids[g].name, g, f});
    }
  }
  if (matches.empty()) {
    fail(ErrorKind::not_found, "step ", info().step, " has no field",
         name.empty() ? "s" : concat(' ', quote(name), "; its fields: ", list_names(all)));
  }
  if (matches.size() > 1 && name.empty()) {
    reject("step ", info().step, " has several fields, so name one: ", list_names(all));
  }
  if (matches.size() > 1) {
    // An empty name means the grid without a name, where there is one.
    const auto unnamed = std::find_if(matches.begin(), matches.end(),
                                      [](const Candidate& match) { return match.name.empty(); });
    if (unnamed == matches.end()) {
      reject("several grids have a field ", quote(name), ", so name one: ", list_names(matches));
    }
    matches = {*unnamed};
  }
  return Field(std::make_shared<StoredField>(stored_, matches[0].grid, matches[0].field));
}

ParticleSet Step::particles(std::string_view name) const {
  const std::vector<ParticleSetInfo>& sets = info().particles;
  if (name.empty() && sets.size() > 1) {
    reject("step ", info().step, " has several particle sets, so name one: ", list_names(sets));
  }
  const auto found =
      name.empty() ? sets.begin() : std::ranges::find(sets, name, &ParticleSetInfo::name);
  if (found == sets.end()) {
    fail(ErrorKind::not_found, "step ", info().step, " has no particle",
         name.empty() ? "s" : concat(" set ", quote(name), "; its sets: ", list_names(sets)));
  }
  return ParticleSet(std::make_shared<StoredParticles>(stored_, found - sets.begin()));
}

}  // namespace wavepatch
