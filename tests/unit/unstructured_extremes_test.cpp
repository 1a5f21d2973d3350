// The error bound on an unstructured mesh, with values and tolerances at the ends of their types.
#include "tests/support/cell_meshes.hpp"

namespace wavepatch::testing {
namespace {

template <class T>
using Ends = std::numeric_limits<T>;

/// Each gives the finite value of a sample from its number, and from a random number in [0, 1).
template <class T>
std::vector<std::function<double(double, double)>> finite_spreads() {
  constexpr double kLargest = Ends<T>::max();
  constexpr double kSmallest = Ends<T>::denorm_min();
  return {[](double i, double random) { return 3 * std::sin(0.05 * i) + 0.1 * random; },
          [](double, double random) { return (2 * random - 1) * kLargest; },
          [](double, double random) { return (1 - 1e-3 * random) * kLargest; },
          [](double, double random) { return std::floor(2000 * random - 1000) * kSmallest; },
          [](double, double random) { return (4 * random - 2) * Ends<T>::min(); },
          [](double, double random) { return 1 + std::floor(64 * random) * Ends<T>::epsilon(); },
          [](double i, double random) {
            const double exponent =
                std::lerp(std::log2(kSmallest), std::log2(kLargest) - 1, random);
            return std::copysign(std::exp2(exponent), std::sin(i));
          },
          [](double, double random) { return random < 0.02 ? -kLargest : random; },
          [](double, double) { return 0.3; }};
}

class UnstructuredExtremes : public InScratch {
 protected:
  template <class T>
  std::vector<T> spread_over(std::int64_t count, const std::function<double(double, double)>& at) {
    return sample<T>({{}, {count, 1, 1}}, [&](const Index3& i) {
      return at(static_cast<double>(i[0]), static_cast<double>(random() >> 11) * 0x1p-53);
    });
  }

  /// Replaces about one value in ten, and the first.
  template <class T>
  void sprinkle(std::vector<T>& values, std::initializer_list<T> others) {
    for (T& value : values) {
      if (random() % 10 == 0 || &value == values.data())
        value = others.begin()[random() % others.size()];
    }
  }

  /// From below the type's precision to beyond its range, and fractions of the values' size.
  template <class T>
  static std::vector<FieldOptions> bounds_for(const std::vector<T>& values) {
    std::vector<FieldOptions> bounds{{}};
    const double size = std::abs(values[1]);
    for (const double tolerance :
         {Ends<double>::denorm_min(), 3.0 * Ends<T>::denorm_min(), double{Ends<T>::min()},
          1.5 * Ends<T>::epsilon() * size, 9 * Ends<T>::epsilon() * size, 1e-5 * size, 0.02 * size,
          0.25, double{Ends<T>::max()}, Ends<double>::max()})
      bounds.push_back({.tolerance = tolerance});
    for (const double fraction : {1e-300, 1e-7, 1e-3, 0.9})
      bounds.push_back({.relative_tolerance = fraction});
    return bounds;
  }

  OutputUnstructured& add_cells(OutputStep& step, const std::string& name = {}) const {
    OutputUnstructured& mesh = step.add_unstructured(name);
    mesh.add_piece({.points = whole.points(),
                    .cell_types = whole.cells.types,
                    .offsets = whole.cells.offsets,
                    .connectivity = whole.cells.connectivity,
                    .faces = whole.cells.faces});
    return mesh;
  }

  [[nodiscard]] Step written(const OutputStep& step) const {
    Writer(path, {.mode = Mode::overwrite, .threads = 1, .sync = false}).write(step);
    return Dataset(path).last_step();
  }

  template <class T>
  static void expect_bound(const MeshPiece& piece, const FieldInfo& field,
                           const FieldOptions& asked, const std::vector<T>& values, double fill) {
    SCOPED_TRACE(concat(field.type, " within ", asked.tolerance, " or a fraction of ",
                        asked.relative_tolerance));
    const double recorded = std::ranges::max(field.tolerance);
    if (asked.relative_tolerance == 0) {
      EXPECT_LE(recorded, asked.tolerance);
    }
    const std::span read = piece.values<T>(field.name);
    EXPECT_TRUE(within(std::vector(read.begin(), read.end()), values, recorded, fill));
    for (std::size_t i = 0; i < read.size(); ++i) {
      const auto value = static_cast<double>(read[i]);
      if (!std::isfinite(value) || value == fill) continue;
      ASSERT_TRUE(field.range[i % field.components].meets({value, value})) << value;
    }
  }

  /// Writes the values under each of the bounds, as fields of one mesh.
  template <class T>
  void expect_fields(const std::vector<T>& values, Centering centering,
                     const std::vector<FieldOptions>& bounds, std::optional<T> fill = {}) {
    const auto positions = spread_over<float>(3 * whole.points(), finite_spreads<float>()[0]);
    OutputStep step;
    OutputUnstructured& mesh = add_cells(step);
    mesh.add_field<float>(kPosition, {.components = 3}).add_array(whole.points(), positions.data());
    for (FieldOptions options : bounds) {
      options.centering = centering;
      if (fill) options.fill = static_cast<double>(*fill);
      mesh.add_field<T>(concat(mesh.fields.size()), options)
          .add_array(std::ssize(values), values.data());
    }
    const UnstructuredMesh stored = written(step).unstructured();
    const MeshPiece piece = stored.read();
    for (const FieldInfo& field : std::span(stored.info().fields).subspan(1)) {
      const FieldOptions asked =
          std::integral<T> ? FieldOptions() : bounds[std::stoi(field.name) - 1];
      expect_bound(piece, field, asked, values, fill ? static_cast<double>(*fill) : NAN);
    }
    EXPECT_EQ(piece.columns.size(), bounds.size() + 1);
  }

  template <class T>
  void expect_float_fields() {
    int number = 0;
    for (const auto& spread : finite_spreads<T>()) {
      for (const Centering centering : {Centering::point, Centering::cell}) {
        SCOPED_TRACE(concat("spread ", number++ / 2, " on the ", centering, 's'));
        std::vector<T> values = spread_over<T>(count(centering), spread);
        const std::vector<FieldOptions> bounds = bounds_for(values);
        expect_fields(values, centering, bounds);
        // A fill value among the others, or at a multiple of every step.
        const T fill = centering == Centering::point ? values[2] : 0;
        sprinkle<T>(values, {Ends<T>::quiet_NaN(), -Ends<T>::signaling_NaN(), Ends<T>::infinity(),
                             -Ends<T>::infinity(), fill, Ends<T>::denorm_min(), -T{0}});
        expect_fields<T>(values, centering, bounds, fill);
      }
    }
  }

  template <class T>
  void expect_positions() {
    int number = 0;
    for (const auto& spread : finite_spreads<T>()) {
      SCOPED_TRACE(concat("spread ", number++));
      const std::vector<T> positions = spread_over<T>(3 * whole.points(), spread);
      std::vector<FieldOptions> bounds = bounds_for(positions);
      OutputStep step;
      for (FieldOptions& options : bounds) {
        options.components = 3;
        add_cells(step, concat(step.unstructured.size()))
            .add_field<T>(kPosition, options)
            .add_array(whole.points(), positions.data());
      }
      const Step stored = written(step);
      for (std::size_t i = 0; i < bounds.size(); ++i) {
        const UnstructuredMesh mesh = stored.unstructured(concat(i));
        const MeshPiece piece = mesh.read();
        EXPECT_EQ(piece.cells.connectivity, whole.cells.connectivity);
        expect_bound(piece, mesh.info().fields[0], bounds[i], positions, NAN);
      }
    }
  }

  [[nodiscard]] std::int64_t count(Centering centering) const {
    return centering == Centering::point ? whole.points() : whole.cells.count();
  }

  const TestMesh whole{{7, 6, 5}, 1};
  std::mt19937_64 random{5};
};

TEST_F(UnstructuredExtremes, PointAndCellFieldsKeepTheirBound) {
  expect_float_fields<float>();
  expect_float_fields<double>();
}

TEST_F(UnstructuredExtremes, PositionsKeepTheirBoundAndTheirCells) {
  expect_positions<float>();
  expect_positions<double>();
}

TEST_F(UnstructuredExtremes, AFieldWithoutAFiniteValueComesBackAsItWas) {
  for (const float value : {NAN, INFINITY, -9999.0F}) {
    const std::vector values(whole.points(), value);
    expect_fields<float>(values, Centering::point, {{.tolerance = 1}, {.relative_tolerance = 0.1}},
                         -9999.0F);
  }
}

TEST_F(UnstructuredExtremes, IntegersOfEveryTypeAreExactAtAnyTolerance) {
  for (int number = 0; number < 10; ++number) {
    with_type(static_cast<Type>(number), [&]<class T>(T /*zero*/) {
      if constexpr (std::integral<T>) {
        for (const Centering centering : {Centering::point, Centering::cell}) {
          std::vector<T> values(count(centering));
          for (T& value : values) value = static_cast<T>(random());
          sprinkle<T>(values, {Ends<T>::min(), Ends<T>::max(), 0, 7});
          expect_fields<T>(values, centering,
                           {{}, {.tolerance = 1e30}, {.relative_tolerance = 0.5}}, 7);
        }
      }
    });
  }
}

}  // namespace
}  // namespace wavepatch::testing
