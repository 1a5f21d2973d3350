#include "convert/plotfile/plot_header.hpp"

#include "convert/plotfile/header_lines.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::int64_t kMostPlotFields = 1 << 20;

/// The header has one ratio for all axes, and some have a surplus one, so the domains tell.
void read_domains(HeaderLines& in, int refinements, AmrGeometry& geometry) {
  in.line("the ratios");
  const std::vector<TypedBox> domains =
      in.boxes("the domain of each level", geometry.dimensions, refinements);
  geometry.domain = domains[0].box;
  for (int r = 1; r < refinements; ++r) {
    const Box& coarse = domains[r - 1].box;
    Index3& ratio = geometry.ratios.emplace_back();
    for (int axis = 0; axis < 3; ++axis)
      ratio[axis] = domains[r].box.size()[axis] / coarse.size()[axis];
    if (refined(coarse, ratio) == domains[r].box) continue;
    in.refuse("the domain ", domains[r].box, " of level ", r, " does not refine the domain ",
              coarse, " of the level before");
  }
}

}  // namespace

PlotHeader read_plot_header(const std::filesystem::path& folder) {
  HeaderLines in(folder / "Header");
  if (lower_case(in.line("the version")).starts_with("check"))
    in.refuse("it is a checkpoint, and only plotfiles can be read");
  PlotHeader header;
  for (auto left = in.integer("the number of fields", 0, kMostPlotFields); left > 0; --left) {
    header.fields.emplace_back(in.line("the name of a field"));
  }
  AmrGeometry& geometry = header.geometry;
  const int dimensions = geometry.dimensions =
      static_cast<int>(in.integer("the number of dimensions", 2, 3));
  header.time = in.reals("the time", 1)[0];
  const int refinements =
      static_cast<int>(in.integer("the finest level", 0, kMostRefinements - 1)) + 1;
  std::copy_n(in.reals("the domain's lower corner", dimensions).begin(), dimensions,
              geometry.origin.begin());
  in.reals("the domain's upper corner", dimensions);
  read_domains(in, refinements, geometry);
  header.step = in.integer("the step", 0, INT64_MAX);
  for (int r = 0; r < refinements; ++r) {
    const std::vector<double> spacing = in.reals("the size of a cell", dimensions);
    if (r == 0) std::copy_n(spacing.begin(), dimensions, geometry.spacing.begin());
  }
  header.coordinate_system = std::array{
      "", "", "cylindrical", "spherical"}[in.integer("the coordinate system", -1, 2) + 1];
  in.line("the width of the boundary");

  for (int r = 0; r < refinements; ++r) {
    const std::vector<std::int64_t> counts =
        in.integers(concat("level ", r, " and its number of boxes"), 2);
    if (counts[0] != r || counts[1] < 0 || counts[1] > kMostListedBoxes)
      in.refuse("level ", r, " and its number of boxes should be there");
    in.line("the step of a level");
    for (std::int64_t left = counts[1] * dimensions; left > 0; --left)
      in.line("the bounds of a box");
    header.multifabs.push_back(in.path_of(in.line("the path of a level")));
  }
  in_context([&] { return quote((folder / "Header").string()); },
             [&] { check_amr_geometry(geometry); });
  return header;
}

}  // namespace wavepatch::convert
