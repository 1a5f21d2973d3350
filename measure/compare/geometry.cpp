#include "measure/compare/geometry.hpp"

#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// A uniform axis and a list of its coordinates differ by rounding.
bool are_one_place(double first, double second, double spacing) {
  return std::abs(first - second) <= 1e-6 * std::abs(spacing) + 1e-15 * std::abs(first);
}

std::string describe_shape(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += concat(text.empty() ? "" : ", ", size);
  return concat('(', text, ')');
}

void compare_grids(const Mesh& mesh, const Geometry& a, const Geometry& b, Findings& findings) {
  for (std::size_t i = 0; i < a.direction.size(); ++i) {
    if (std::abs(a.direction[i] - b.direction[i]) <= 1e-12) continue;
    return findings.differ(concat(mesh.describe(), " is turned differently"));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t last = a.points[axis] - 1;
    const bool is_uniform = a.coordinates[axis].empty() && b.coordinates[axis].empty();
    for (std::int64_t i = 0; i <= last; i += is_uniform ? std::max<std::int64_t>(last, 1) : 1) {
      const Both<double> places{a.coordinate(axis, i), b.coordinate(axis, i)};
      const std::int64_t neighbour = i > 0 ? i - 1 : std::min<std::int64_t>(last, 1);
      if (are_one_place(places[0], places[1], a.coordinate(axis, neighbour) - places[0])) continue;
      return findings.differ(concat(mesh.describe(), " has point ", i, " of its ", "xyz"[axis],
                                    " axis at ",
                                    findings.contrast(concat(places[0]), concat(places[1]))));
    }
  }
}

bool is_covered_by(const BoxList& boxes, const BoxList& others) {
  return std::ranges::all_of(
      boxes, [&](const Box& box) { return cover_of(box, others.within(box)).uncovered.empty(); });
}

int refinements_in_use(const Mesh& mesh) {
  int count = static_cast<int>(mesh.amr_cells.size());
  while (count > 0 && mesh.amr_cells[count - 1].empty()) --count;
  return count;
}

bool compare_amr(const Mesh& a, const Mesh& b, Findings& findings) {
  const auto differ = [&](const auto&... parts) {
    findings.differ(concat(a.describe(), parts...));
    return false;
  };
  const int count = refinements_in_use(a);
  if (count != refinements_in_use(b)) {
    return differ(" has ",
                  findings.contrast(counted(count, "refinement"), concat(refinements_in_use(b))));
  }
  for (int r = 0; r < count; ++r) {
    if (a.amr.domain_at(r) != b.amr.domain_at(r)) {
      return differ(" has in refinement ", r, " the domain ",
                    findings.contrast(concat(a.amr.domain_at(r)), concat(b.amr.domain_at(r))));
    }
    if (!is_covered_by(a.amr_cells[r], b.amr_cells[r]) ||
        !is_covered_by(b.amr_cells[r], a.amr_cells[r]))
      return differ(" has other cells in refinement ", r);
  }
  for (const Index3& corner : {a.amr.domain.lo, a.amr.domain.hi}) {
    for (int axis = 0; axis < a.amr.dimensions; ++axis) {
      const Both<double> ends{a.amr.corner_of(0, corner)[axis], b.amr.corner_of(0, corner)[axis]};
      if (are_one_place(ends[0], ends[1], a.amr.spacing_at(std::max(count - 1, 0))[axis])) continue;
      differ(" has an end of its ", "xyz"[axis], " axis at ",
             findings.contrast(concat(ends[0]), concat(ends[1])));
      return true;
    }
  }
  return true;
}

Index3 size_of_field(const Samples& field) {
  return field.layers.empty() ? Index3{} : field.layers[0].boxes.hull().size();
}

}  // namespace

bool compare_sizes(const MeshPair& pair, Findings& findings) {
  return std::ranges::all_of(pair.fields, [&](const Both<const Samples*>& fields) {
    const Both<Index3> sizes{size_of_field(*fields[0]), size_of_field(*fields[1])};
    if (sizes[0] == sizes[1]) return true;
    findings.differ(concat(describe(pair.meshes[0]->name_of(*fields[0])), " has ",
                           findings.contrast(concat(sizes[0], " samples"), concat(sizes[1]))));
    return false;
  });
}

bool is_axis_of(const Geometry& grid, const std::vector<double>& places) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t more = grid.points[axis] - std::ssize(places);
    bool fits = more == 0 || more == 1;
    for (std::int64_t i = 0; fits && i < std::ssize(places); ++i) {
      const double place = (grid.coordinate(axis, i) + grid.coordinate(axis, i + more)) / 2;
      const std::int64_t neighbour =
          i > 0 ? i - 1 : std::min<std::int64_t>(grid.points[axis] - 1, 1);
      fits = are_one_place(place, places[i], grid.coordinate(axis, neighbour) - place);
    }
    if (fits) return true;
  }
  return false;
}

bool compare_geometry(const MeshPair& pair, Findings& findings) {
  const Mesh& a = *pair.meshes[0];
  const Mesh& b = *pair.meshes[1];
  // An array that has no place, or whose coordinates are variables, needs only the right size.
  if (!a.is_placed || !b.is_placed) {
    const Mesh& other = a.is_placed ? a : b;
    const Geometry plain{.points = other.geometry.points, .dimensions = other.geometry.dimensions};
    if (other.geometry != plain || other.kind == kCurvilinearKind) {
      findings.note(concat(findings.name(a.is_placed ? 1 : 0),
                           " does not say where its samples are, so that is not compared"));
    }
    return compare_sizes(pair, findings);
  }
  if (a.kind != b.kind) {
    const auto has_dimensions = [](const Samples* field) {
      return !field->info().labels.dimensions.empty();
    };
    if (!std::ranges::all_of(pair.fields.at(0), has_dimensions)) {
      findings.differ(concat(quote(pair.fields[0][0]->name()), " is on ",
                             findings.contrast(a.describe(), b.describe())));
    }
    return compare_sizes(pair, findings);
  }
  if (a.kind == kAmrKind) return compare_amr(a, b, findings);
  if (a.shape != b.shape) {
    findings.differ(concat(a.describe(), " has the shape ",
                           findings.contrast(describe_shape(a.shape), describe_shape(b.shape))));
    return false;
  }
  if (a.texts != b.texts) findings.differ(concat(a.describe(), " has other texts"));
  if (a.geometry.points != b.geometry.points) {
    findings.differ(
        concat(a.describe(), " has ",
               findings.contrast(concat(a.geometry.points, " points"), concat(b.geometry.points))));
    return false;
  }
  compare_grids(a, a.geometry, b.geometry, findings);
  return true;
}

}  // namespace wavepatch::measure
