#pragma once

#include "reader/catalogue/catalogue.hpp"
#include "reader/step/stored_step.hpp"
#include "reader/tables/stored_table.hpp"
#include "tests/support/samples.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "writer/declare/declaration.hpp"
#include "writer/pipeline.hpp"

// A kind of mesh that only the tests know, with a patch array and a table in a shared part.
namespace wavepatch::testing {

/// One rank's share of a step. The shared part's values follow from `shape`, and those of the
/// step's own field from the step's number.
class TerrainStep {
 public:
  static constexpr Box kExtent{{}, {12, 4, 4}};
  static constexpr std::int64_t kMarkers = 20;

  TerrainStep(std::int64_t number, std::int64_t shape, int rank = 0, int ranks = 1)
      : step{.step = number, .attributes = {{"shape", shape}}} {
    Box slab = kExtent;
    slab.lo[0] = kExtent.hi[0] * rank / ranks;
    slab.hi[0] = kExtent.hi[0] * (rank + 1) / ranks;
    wind = sample<float>(slab, [&](const Index3& at) { return noise(at, 1000 + number); });
    heights = sample<float>(slab, [&](const Index3& at) { return noise(at, shape); });
    for (std::int64_t i = rank; i < kMarkers; i += ranks) {
      markers.insert(markers.end(), 2, static_cast<double>(100 * i + shape));
    }
    step.add_grid({.points = kExtent.hi}).add_field<float>("wind").add_box(slab, wind.data());
    step.add_grid({.points = kExtent.hi}).add_field<float>("height").add_box(slab, heights.data());
    step.add_particles("markers")
        .add_field<double>(kPosition, {.components = 2})
        .add_array(std::ssize(markers) / 2, markers.data());
  }
  TerrainStep(const TerrainStep&) = delete;
  TerrainStep& operator=(const TerrainStep&) = delete;

  std::vector<float> wind;
  std::vector<float> heights;
  std::vector<double> markers;
  OutputStep step;
};

inline void declare_terrain(const Ranks& /*ranks*/, const OutputStep& step,
                            const WriteOptions& options, MeshPlans& /*plans*/,
                            std::vector<MeshDeclaration>& meshes) {
  const auto array_of = [&](const OutputGrid& grid) {
    return ArrayDeclaration{&grid, choose_patch(grid.geometry.points, options.patch)};
  };
  meshes.push_back(
      {.name = "hills",
       .kind = "terrain",
       .own = {.arrays = {array_of(step.grids[0])}},
       .shared = {{.arrays = {array_of(step.grids[1])}, .tables = {&step.particles[0]}}}});
}

inline WriteOptions terrain_options(Mode mode = Mode::append, Repeat repeat = Repeat::refuse) {
  return {.mode = mode, .repeat = repeat, .patch = {4, 4, 4}, .sync = false};
}

/// A step as it is stored, which no Dataset would hand out, since it does not know the kind.
struct StoredTerrain {
  StoredTerrain(const std::shared_ptr<ReadContext>& context, const StepRecord& record)
      : step(context, record), shared(step.shared(step.metadata().meshes.at(0).shared.at(0))) {}

  [[nodiscard]] std::vector<float> heights() const {
    return StoredField(shared, 0, 0).to_field().read<float>(TerrainStep::kExtent);
  }

  /// Fails the test unless all values are the ones that were written.
  [[nodiscard]] std::int64_t checked_shape() const {
    const auto shape = std::get<std::int64_t>(step.info().attributes.at("shape"));
    const TerrainStep expected(step.info().step, shape);
    EXPECT_EQ(StoredField(step.own(), 0, 0).to_field().read<float>(TerrainStep::kExtent),
              expected.wind);
    EXPECT_EQ(heights(), expected.heights);
    Rows rows;
    StoredTable(shared, 0).read({}, rows);
    const std::span positions = rows.values<double>(kPosition);
    EXPECT_TRUE(std::ranges::is_permutation(positions, expected.markers));
    return shape;
  }

  StoredStep step;
  std::shared_ptr<const StoredPart> shared;
};

/// By step number.
using Shapes = std::map<std::int64_t, std::int64_t>;

inline Shapes read_shapes(const fs::path& dataset) {
  Shapes shapes;
  if (!fs::exists(dataset / kManifestName)) return shapes;
  const auto context = std::make_shared<ReadContext>(dataset, ReadOptions{});
  const Catalogue catalogue = read_catalogue(context->storage.source());
  for (const StepRecord& record : catalogue.log.all()) {
    shapes[record.step] = StoredTerrain(context, record).checked_shape();
  }
  return shapes;
}

inline void write_shapes(const fs::path& dataset, const Shapes& shapes,
                         const WriteOptions& options = terrain_options()) {
  WritePipeline writer(nullptr, dataset, options, declare_terrain);
  for (const auto& [number, shape] : shapes) writer.write(TerrainStep(number, shape).step);
}

inline std::vector<fs::path> shared_folders(const fs::path& dataset) {
  if (!fs::exists(dataset / kSharedDirectory)) return {};
  const fs::directory_iterator entries(dataset / kSharedDirectory);
  std::vector<fs::path> folders(begin(entries), end(entries));
  std::ranges::sort(folders);
  return folders;
}

}  // namespace wavepatch::testing
