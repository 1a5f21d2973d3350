// Writes an unstructured mesh twice and reads it, and prints the seconds and the bytes as JSON.
//
//   unstructured_benchmark DATASET tetrahedra|hexahedra CELLS

#include <sys/resource.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>

#include "wavepatch/reader.hpp"
#include "wavepatch/writer.hpp"

namespace {

using namespace wavepatch;

/// A lattice in the unit cube whose points are moved at random. Hexahedra come row by row.
/// Tetrahedra and their points come in no order within stretches of the lattice, as a mesh
/// generator leaves them.
struct Mesh {
  Mesh(bool of_tetrahedra, double cells)
      : type(of_tetrahedra ? CellType::tetrahedron : CellType::hexahedron),
        corners(of_tetrahedra ? 4 : 8),
        edge(static_cast<std::int64_t>(std::ceil(std::cbrt(cells / (of_tetrahedra ? 6 : 1))))) {
    const std::vector<std::int64_t> numbers = in_order((edge + 1) * (edge + 1) * (edge + 1));
    positions.resize(3 * numbers.size());
    std::uniform_real_distribution jitter(-0.15, 0.15);
    for (std::int64_t i = 0; i < std::ssize(numbers); ++i) {
      for (std::int64_t axis = 0, rest = i; axis < 3; ++axis, rest /= edge + 1) {
        const std::int64_t along = rest % (edge + 1);
        const double moved = static_cast<double>(along) + (along % edge == 0 ? 0 : jitter(random));
        positions[3 * numbers[i] + axis] = static_cast<float>(moved / static_cast<double>(edge));
      }
    }
    add_cells(numbers);
  }

  std::vector<std::int64_t> in_order(std::int64_t count) {
    std::vector<std::int64_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (std::int64_t first = 0; first < count && corners == 4; first += 100000)
      std::shuffle(&numbers[first], numbers.data() + std::min(first + 100000, count), random);
    return numbers;
  }

  void add_cells(const std::vector<std::int64_t>& numbers) {
    // The corners of a cube have a bit for each axis.
    const std::vector<int> of_cube = corners == 4 ? std::vector{0, 1, 3, 7, 0, 3, 2, 7, 0, 2, 6, 7,
                                                                0, 6, 4, 7, 0, 4, 5, 7, 0, 5, 1, 7}
                                                  : std::vector{0, 1, 3, 2, 4, 5, 7, 6};
    const std::int64_t each = std::ssize(of_cube) / corners;
    connectivity.reserve(edge * edge * edge * of_cube.size());
    for (const std::int64_t cell : in_order(edge * edge * edge * each)) {
      const std::int64_t cube = cell / each;
      for (int i = 0; i < corners; ++i) {
        const int corner = of_cube[cell % each * corners + i];
        const std::int64_t y = cube / edge % edge + (corner >> 1 & 1);
        const std::int64_t z = cube / edge / edge + (corner >> 2);
        connectivity.push_back(
            numbers[cube % edge + (corner & 1) + (edge + 1) * (y + (edge + 1) * z)]);
      }
    }
  }

  [[nodiscard]] std::int64_t points() const { return std::ssize(positions) / 3; }
  [[nodiscard]] std::int64_t cells() const { return std::ssize(connectivity) / corners; }

  /// Waves of several lengths, of which the shortest span a few cells.
  [[nodiscard]] float wave(std::int64_t point, float phase) const {
    const float* at = &positions[3 * point];
    float sum = 0;
    for (float number = 5; number < static_cast<float>(edge); number *= 2.7F, phase += 1) {
      sum += std::sin(number * (at[0] + 0.6F * at[1]) + phase) *
             std::cos(number * (at[2] - 0.7F * at[1]) + 2 * phase) / number;
    }
    return sum;
  }

  CellType type;
  int corners;
  std::int64_t edge;
  std::mt19937 random{1};
  std::vector<float> positions;
  std::vector<std::int64_t> connectivity;
};

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

void measure(const std::string& path, const Mesh& mesh) {
  std::vector<float> velocity(3 * mesh.points());
  std::vector<float> temperature(mesh.points());
  std::vector<float> pressure(mesh.cells());
  OutputStep step;
  OutputUnstructured& output = step.add_unstructured();
  output.add_piece(
      {.points = mesh.points(), .cell_type = mesh.type, .connectivity = mesh.connectivity});
  output.add_field<float>(kPosition, {.components = 3})
      .add_array(mesh.points(), mesh.positions.data());
  output.add_field<float>("temperature", {.relative_tolerance = 1e-3})
      .add_array(mesh.points(), temperature.data());
  output.add_field<float>("velocity", {.components = 3, .relative_tolerance = 1e-3})
      .add_array(mesh.points(), velocity.data());
  output.add_field<float>("pressure", {.centering = Centering::cell, .relative_tolerance = 1e-3})
      .add_array(mesh.cells(), pressure.data());
  const double before = peak_bytes();
  std::cout << "{\"cells\": " << mesh.cells();
  Writer writer(path, {.mode = Mode::overwrite});
  for (const char* name : {"first_step", "further_step"}) {
    const auto time = static_cast<float>(step.step);
    for (std::int64_t i = 0; i < std::ssize(velocity); ++i)
      velocity[i] = mesh.wave(i / 3, time + static_cast<float>(i % 3));
    for (std::int64_t i = 0; i < mesh.points(); ++i) temperature[i] = mesh.wave(i, time + 5);
    for (std::int64_t i = 0; i < mesh.cells(); ++i) {
      pressure[i] = velocity[3 * mesh.connectivity[mesh.corners * i + 1]] +
                    temperature[mesh.connectivity[mesh.corners * i + 2]];
    }
    std::uint64_t bytes = 0;
    std::cout << ", \"" << name
              << "_seconds\": " << seconds_of([&] { bytes = writer.write(step).stored_bytes; });
    std::cout << ", \"" << name << "_bytes\": " << bytes;
    ++step.step;
  }
  std::cout << ", \"writing_memory\": " << peak_bytes() - before;
}

void measure_read(const std::string& path, const char* name, const CellQuery& query) {
  const Dataset dataset(path, {.threads = 1});
  std::int64_t cells = 0;
  std::cout << ", \"" << name << "_seconds\": " << seconds_of([&] {
    cells = dataset.last_step().unstructured().read(query).cells.count();
  });
  std::cout << ", \"" << name << "_cells\": " << cells << ", \"" << name
            << "_bytes\": " << dataset.statistics().bytes_read;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) {
    std::cerr << "usage: unstructured_benchmark DATASET tetrahedra|hexahedra CELLS\n";
    return 2;
  }
  measure(arguments[1],
          Mesh(std::string_view(arguments[2]) == "tetrahedra", std::stod(arguments[3])));
  // Across the middle, where the most chunks meet.
  measure_read(arguments[1], "box", {.bounds = {{0.4, 0.38, 0.41}, {0.615, 0.595, 0.625}}});
  measure_read(arguments[1], "whole", {});
  std::cout << ", \"reading_memory\": " << peak_bytes() << "}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
