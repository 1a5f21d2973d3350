// The first picture of particles that lie in many files.
#include <set>

#include "tests/mpi/on_ranks.hpp"
#include "tests/support/clouds.hpp"
#include "wavepatch/repair.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::testing {
namespace {

class ParticleOverview : public OnRanks {
 protected:
  using Shown = std::multiset<std::pair<std::uint64_t, float>>;
  static constexpr std::int64_t kCount = 200'000;

  /// Expects the first picture to have the first rows of the order, in any number of pieces.
  /// Returns the files that it opens.
  static std::int64_t check_first_picture(const fs::path& dataset) {
    const Particles first =
        Dataset(dataset).last_step().particles("p").read({.range = {0, kCount / 16}});
    Shown expected;
    for (const Particle& one : sorted(first)) expected.emplace(one.id, one.mass);
    const Dataset opened(dataset);
    Shown shown;
    for (int piece = 0; piece < 3; ++piece) {
      ViewSession view(opened.last_step(), {kParticleKind, "p", {"id", "mass"}});
      const view::Block block =
          view.picture({.drawings = {}, .budget_bytes = 1e9}, {piece, 3}).blocks.at(0);
      const auto array = [&](std::string_view name) {
        const auto& fields = view.fields();
        return block.arrays[std::ranges::find(fields, name, &FieldInfo::name) - fields.begin()]
            .get();
      };
      for (std::int64_t i = 0; i < block.geometry.points[0]; ++i)
        shown.emplace(load<std::uint64_t>(array("id") + 8 * i), load<float>(array("mass") + 4 * i));
    }
    EXPECT_TRUE(shown == expected);
    return opened.statistics().files_opened;
  }

  std::vector<Particle> mine_ = cloud(kCount * rank / ranks, kCount*(rank + 1) / ranks);
};

TEST_F(ParticleOverview, GivesTheFirstPictureFromOneFileAlsoAfterAddingAndCopying) {
  Writer output = writer({.files = 21});
  output.write_async(step_of(mine_, {.tolerance = 1e-3}));
  output.wait();
  EXPECT_LE(check_first_picture(path), 3);
  MPI_Barrier(MPI_COMM_WORLD);

  OutputStep more;
  more.add_particles("others");
  output.add_to_last_step(more);
  const Step step = Dataset(path).last_step();
  EXPECT_TRUE(step.verify().empty());
  OutputStep copy;
  OutputParticles& set = copy.add_particles("p");
  for (const FieldInfo& field : step.particles("p").info().fields) {
    set.add_field(field.name, field.type,
                  {.components = field.components,
                   .tolerance = field.name == "mass" ? 0.1 : 0,
                   .stored = step.stored(kParticleKind, "p", field.name)});
  }
  Writer(MPI_COMM_WORLD, path + "/../copy.wvp", {.sync = false}).write(copy);
  EXPECT_LE(check_first_picture(path + "/../copy.wvp"), 3);
}

TEST_F(ParticleOverview, CostsNoRowsWhenItIsDamaged) {
  writer({.files = 17}).write(step_of(mine_));
  if (rank != 0) return;
  const fs::path file = fs::directory_iterator(path + "/steps")->path() / "overview-0.bin";
  File(file, File::Access::change).write(fs::file_size(file) - 9, bytes_of("spoilt"));
  const std::vector<std::string> findings = Dataset(path).last_step().verify();
  EXPECT_EQ(findings.size(), 1U);
  EXPECT_NE(findings.at(0).find("but no values"), std::string::npos);
  fs::resize_file(file, 100);
  EXPECT_GE(check_first_picture(path), 17);
}

TEST_F(ParticleOverview, IsNotNeededToRepairAStep) {
  writer({.files = 17}).write(step_of(mine_));
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank != 0) return;
  fs::remove(fs::directory_iterator(path + "/steps")->path() / "overview-0.bin");
  fs::remove(path + "/manifest.json");
  Repair repair(path);
  EXPECT_EQ(Dataset(path).last_step().particles("p").read().count, kCount);
}

TEST_F(ParticleOverview, DoesNotThinLaterPictures) {
  writer({.files = 17}).write(step_of(mine_));
  ViewSession view(Dataset(path).last_step(), {kParticleKind, "p", {"id"}});
  const view::Focus nothing{.drawings = {}, .budget_bytes = 1e9};
  EXPECT_EQ(view.picture(nothing).points, kCount / 16);
  EXPECT_TRUE(view.refine(nothing));
  EXPECT_EQ(view.picture(nothing).points, 100'000);
}

}  // namespace
}  // namespace wavepatch::testing
