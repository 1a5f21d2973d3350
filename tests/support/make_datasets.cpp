// Writes, into the current directory, the datasets that the command line cannot make from arrays.
#include <cmath>
#include <deque>
#include <iostream>

#include "core/geometry/patch_grid.hpp"
#include "wavepatch/writer.hpp"

namespace {

using namespace wavepatch;
using Point = std::array<double, 3>;

class StepBuilder {
 public:
  explicit StepBuilder(std::int64_t number, double time) : step_{number, time} {}

  /// "index" and "cell_index" hold i + 100 j + 10000 k + shift. The others are smooth in space.
  void add_grid(const std::string& name, const Geometry& geometry, double shift = 0) {
    OutputGrid& grid = step_.add_grid(geometry, name);
    Point centre{};
    for (int a = 0; a < 3; ++a)
      centre[a] = (geometry.coordinate(a, 0) + geometry.coordinate(a, geometry.points[a] - 1)) / 2;
    const auto offset = [&](const Index3& at, int axis) {
      return geometry.coordinate(axis, at[axis]) - centre[axis];
    };
    const auto index = [&](const Index3& at, int) {
      return static_cast<double>(at[0] + 100 * at[1] + 10000 * at[2]) + shift;
    };
    const auto distance = [&](const Index3& at, int) {
      return std::hypot(offset(at, 0), offset(at, 1), offset(at, 2));
    };
    const auto ripple = [&](const Index3& at, int c) {
      return std::sin(distance(at, c) / 2 + c) * (c + 1) + offset(at, c) / 30;
    };
    add_field(grid, "distance", {.tolerance = 1e-3}, distance);
    add_field(grid, "ripple", {}, ripple);
    add_field(grid, "velocity", {.components = 3}, ripple);
    add_field(grid, "index", {.fill = 101.0}, index);
    add_field(grid, "cell_ripple", {.centering = Centering::cell}, ripple);
    add_field(grid, "cell_index", {.centering = Centering::cell}, index);
  }

  [[nodiscard]] const OutputStep& step() const { return step_; }

 private:
  template <class Value>
  void add_field(OutputGrid& grid, const char* name, const FieldOptions& options,
                 const Value& value) {
    const Box box = grid.geometry.extent(options.centering);
    std::vector<float>& samples = arrays_.emplace_back();
    detail::for_each_index(box, [&](const Index3& at) {
      for (int c = 0; c < options.components; ++c)
        samples.push_back(static_cast<float>(value(at, c)));
    });
    grid.add_field<float>(name, options).add_box(box, samples.data());
  }

  OutputStep step_;
  std::deque<std::vector<float>> arrays_;
};

Geometry stretched(const Index3& points) {
  Geometry geometry{.points = points};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t i = 0; i < points[axis]; ++i)
      geometry.coordinates[axis].push_back(std::pow(i + 4, 1.2) / 2);
  }
  return geometry;
}

/// A grid that moves, with a particle at the centre of its one hot cell; and particles alone, in
/// 2D, which the first step lacks.
void write_particles() {
  Writer moving("moving.wvp", {.sync = false});
  Writer alone("alone.wvp", {.sync = false});
  std::vector<float> heat(std::size_t{8} * 8 * 8);
  heat[2 + 8 * (5 + 8 * 3)] = 1;
  for (std::int64_t i = 0; i < 3; ++i) {
    const double shift = 10.25 * static_cast<double>(i);
    const Point centre{shift + 2.5 * 0.5, 1 + 5.5 * 2, 3.5 - shift};
    OutputStep step{i};
    step.add_grid({{9, 9, 9}, {shift, 1, -shift}, {0.5, 2, 1}})
        .add_field<float>("heat", {.centering = Centering::cell})
        .add_box({{}, {8, 8, 8}}, heat.data());
    step.add_particles("p")
        .add_field<double>(kPosition, {.components = 3})
        .add_array(1, centre.data());
    moving.write(step);

    OutputStep flat{i};
    if (i > 0) {
      flat.add_particles("p")
          .add_field<double>(kPosition, {.components = 2})
          .add_array(1, centre.data());
    }
    alone.write(flat);
  }
}

void write_all() {
  write_particles();
  const WriteOptions options{.patch = {16, 16, 16}, .files = 3, .sync = false};
  StepBuilder small(0, 0);
  for (const std::int64_t n : {8, 9, 13}) {
    small.add_grid(std::to_string(n),
                   {.points = {n, n, n}, .origin = {1, 2, 3}, .spacing = {1, 2, 5}});
  }
  small.add_grid("stretched", stretched({13, 9, 8}));
  small.add_grid("flat", {.points = {13, 9, 1}, .dimensions = 2});
  Writer("small.wvp", options).write(small.step());

  // Each is just large enough to start at a coarse level.
  StepBuilder large(0, 0);
  large.add_grid("volume", {.points = {121, 105, 97}});
  large.add_grid("stretched", stretched({121, 105, 97}));
  large.add_grid("flat", {.points = {1201, 901, 1}, .spacing = {0.1, 0.1, 1}, .dimensions = 2});
  Writer("large.wvp", options).write(large.step());

  Writer series("series.wvp", options);
  for (std::int64_t i = 0; i < 3; ++i) {
    StepBuilder step(10 * i, 0.1 * static_cast<double>(i));
    step.add_grid("", {.points = {104 + 8 * i, 101, 101}, .origin = {static_cast<double>(i), 0, 0}},
                  0.25 * static_cast<double>(i));
    series.write(step.step());
  }
}

}  // namespace

int main() {
  try {
    write_all();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
