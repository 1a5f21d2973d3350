#include "convert/dataset/dataset_sets.hpp"

#include "convert/dataset/particle_selection.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The part of the world that --box selects. A flat grid sets no limit across itself.
Ranges<double> bounds_of_box(const std::vector<GridSelection>& grids,
                             const std::vector<AmrInfo>& amr, const Request& request) {
  std::array<Interval, 3> hull;
  for (const AmrInfo& mesh : amr) {
    const AmrGeometry& geometry = mesh.geometry;
    for (int axis = 0; axis < geometry.dimensions; ++axis) {
      hull[axis].include({geometry.origin[axis], geometry.corner_of(0, geometry.domain.hi)[axis]});
    }
  }
  for (const GridSelection& grid : grids) {
    const Geometry& geometry = grid.info().geometry;
    if (grid.is_curvilinear || geometry.is_rotated())
      reject(
          "--box cannot select the particles around a curvilinear or rotated grid, so give "
          "--bounds, --grid or --field");
    const Box points = selected_mesh(grid.fields, request, 0).points;
    for (int axis = 0; axis < 3; ++axis) {
      for (const std::int64_t point : {points.lo[axis], points.hi[axis] - 1}) {
        const double place = geometry.coordinate(axis, point);
        if (geometry.points[axis] > 1) hull[axis].include({place, place});
      }
    }
  }
  Ranges<double> bounds;
  for (int axis = 0; axis < 3; ++axis) {
    if (!hull[axis].empty()) bounds[axis] = {hull[axis].min, hull[axis].max};
  }
  return bounds;
}

std::vector<ParticleSelection> select_sets(const Step& step,
                                           const std::vector<GridSelection>& grids,
                                           const StepInfo& taken, const Job& job) {
  const std::vector<AmrInfo>& amr = taken.amr;
  const Request& request = job.request;
  if (request.particles) {
    return {select_particles(step.particles(*request.particles), request, request.bounds,
                             request.fields)};
  }
  const StepInfo& info = step.info();
  const bool has_meshes = !grids.empty() || !amr.empty() || !taken.unstructured.empty();
  const bool names_grids = has_meshes && (request.grid || !request.fields.empty());
  if (names_grids && !request.selects_particles()) return {};
  std::vector<ParticleSelection> sets;
  for (const ParticleSetInfo& set : info.particles) {
    if (!job.output.holds_particles) {
      reject(job.output.name, " cannot hold ", describe_set(set.name), " of step ", info.step,
             "; choose what it can hold with --grid or --field");
    }
    if (!has_meshes && (request.grid || request.box || request.level > 0)) {
      reject("step ", info.step,
             " has only particles, and --grid, --box and --level are for grids");
    }
    sets.push_back(
        select_particles(step.particles(set.name), request,
                         request.box ? bounds_of_box(grids, amr, request) : request.bounds,
                         !has_meshes ? request.fields : std::vector<std::string>()));
  }
  return sets;
}

}  // namespace

void add_particle_sets(const Step& step, const std::vector<GridSelection>& grids, const Job& job,
                       StepContent& source) {
  const std::vector<ParticleSelection> sets = select_sets(step, grids, source.info, job);
  source.info.particles.clear();
  for (const ParticleSelection& one : sets) {
    source.info.particles.push_back(
        {one.set.info().name, 0, one.fields, one.set.info().attributes, {}});
  }
  source.load_particles = [sets](int set, int rank, int ranks) {
    return sets[set].read(rank, ranks);
  };
}

}  // namespace wavepatch::convert
