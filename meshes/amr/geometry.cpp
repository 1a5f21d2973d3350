#include <cmath>

#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch {

using namespace detail;

Index3 AmrGeometry::ratio_between(int coarse, int fine) const {
  check_refinement(*this, coarse);
  check_refinement(*this, fine);
  Index3 ratio{1, 1, 1};
  for (int r = coarse; r < fine; ++r) {
    for (int axis = 0; axis < 3; ++axis) ratio[axis] *= ratios[r][axis];
  }
  return ratio;
}

Box AmrGeometry::domain_at(int refinement) const {
  return refined(domain, ratio_between(0, refinement));
}

std::array<double, 3> AmrGeometry::spacing_at(int refinement) const {
  const Index3 ratio = ratio_between(0, refinement);
  std::array<double, 3> size{};
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = spacing[axis] / static_cast<double>(ratio[axis]);
  return size;
}

std::array<double, 3> AmrGeometry::corner_of(int refinement, const Index3& cell) const {
  const Index3 first = domain_at(refinement).lo;
  std::array<double, 3> corner = spacing_at(refinement);
  for (int axis = 0; axis < 3; ++axis) {
    corner[axis] = origin[axis] + static_cast<double>(cell[axis] - first[axis]) * corner[axis];
  }
  return corner;
}

namespace detail {
namespace {

bool fits_indices(const Box& domain) {
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.lo[axis] < -kLargestAmrIndex || domain.hi[axis] > kLargestAmrIndex ||
        domain.size()[axis] > kLargestAmrIndex) {
      return false;
    }
  }
  return true;
}

}  // namespace

void check_amr_geometry(const AmrGeometry& geometry) {
  const bool flat = geometry.dimensions == 2;
  if (!flat && geometry.dimensions != 3)
    reject("it has 2 or 3 dimensions, not ", geometry.dimensions);
  Box domain = geometry.domain;
  if (domain.empty()) reject("the domain ", domain, " has no cells");
  if (flat && (domain.lo[2] != 0 || domain.hi[2] != 1)) {
    reject("a 2D domain goes from 0 to 1 in z, unlike ", domain);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = geometry.spacing[axis];
    if (!std::isfinite(geometry.origin[axis]))
      reject("the origin's ", "xyz"[axis], " is not finite");
    if (!std::isfinite(spacing) || spacing <= 0) {
      reject("the spacing along ", "xyz"[axis], " is ", spacing, "; it must be finite and above 0");
    }
  }
  if (geometry.ratios.size() >= kMostRefinements) {
    reject("it has ", geometry.ratios.size() + 1, " refinements; the limit is ", kMostRefinements);
  }
  for (int r = 0;; ++r) {
    if (!fits_indices(domain)) {
      reject("refinement ", r, " has the domain ", domain, "; indices and lengths are limited to ",
             kLargestAmrIndex);
    }
    if (r == std::ssize(geometry.ratios)) return;
    const Index3& ratio = geometry.ratios[r];
    if (std::ranges::min(ratio) < 1 || std::ranges::max(ratio) > kLargestAmrIndex ||
        (flat && ratio[2] != 1)) {
      reject("refinement ", r + 1, " has the ratio ", ratio,
             "; ratios are 1 or more, and 1 in z if the mesh is 2D");
    }
    domain = refined(domain, ratio);
  }
}

void check_refinement(const AmrGeometry& geometry, int refinement) {
  if (refinement >= 0 && refinement < geometry.refinements()) return;
  reject("there is no refinement ", refinement, "; the refinements are 0 to ",
         geometry.refinements() - 1);
}

std::string describe_amr(std::string_view name) {
  return name.empty() ? "the AMR mesh" : concat("AMR mesh ", quote(name));
}

std::string describe_centering(const Nodal& nodal, int dimensions) {
  const auto count = std::ranges::count(nodal, true);
  if (count == 0) return "cells";
  if (count == dimensions) return "points";
  // A face is named after the axis across it, and an edge after the one along it.
  const auto axis = std::ranges::find(nodal, count == 1) - nodal.begin();
  return concat("xyz"[axis], count == 1 ? " faces" : " edges");
}

int finest_refinement(const AmrInfo& mesh) {
  int finest = mesh.geometry.refinements() - 1;
  while (finest > 0 && mesh.boxes[finest].empty()) --finest;
  return finest;
}

Box cells_around(const AmrInfo& mesh, int refinement) {
  return refined(mesh.boxes[0].hull(), mesh.geometry.ratio_between(0, refinement));
}

bool is_solid(const AmrInfo& mesh) {
  return real_volume(mesh.boxes[0].hull()) == static_cast<double>(mesh.boxes[0].volume());
}

Geometry grid_of(const AmrGeometry& geometry, int refinement, const Box& cells) {
  return {.points = samples_on(cells, {true, true, geometry.dimensions == 3}).size(),
          .origin = geometry.corner_of(refinement, cells.lo),
          .spacing = geometry.spacing_at(refinement),
          .dimensions = geometry.dimensions};
}

}  // namespace detail
}  // namespace wavepatch
