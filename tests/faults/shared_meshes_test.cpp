// An unstructured and a curvilinear mesh that steps share, when their writer is killed.

#include "tests/faults/scenarios.hpp"
#include "tests/support/cell_meshes.hpp"
#include "tests/support/static_mesh.hpp"
#include "wavepatch/remove.hpp"

namespace wavepatch::testing {
namespace {

/// The positions of both meshes follow from `shape`. The cells are the same for shapes 1 and 2.
class TwoMeshes {
 public:
  TwoMeshes(std::int64_t number, std::int64_t shape)
      : step{.step = number, .attributes = {{"shape", shape}}},
        cells_({3, 2, 1}, shape <= 2 ? 0 : shape),
        positions_(sample<float>({{}, {3 * kBlock.volume(), 1, 1}},
                                 [&](const Index3& at) { return noise(at, shape); })),
        values_(sample<float>(kBlock, [&](const Index3& at) { return noise(at, 100 + number); })) {
    cells_.drift = static_cast<double>(shape);
    pieces_.add_mesh(step, kTolerance, "cells");
    pieces_.add(cells_, 0, 1);
    OutputGrid& block = step.add_curvilinear("block").add_block(kBlock.hi);
    block.add_field<float>(kPosition, {.components = 3}).add_box(kBlock, positions_.data());
    block.add_field<float>("f").add_box(kBlock, values_.data());
  }
  TwoMeshes(const TwoMeshes&) = delete;
  TwoMeshes& operator=(const TwoMeshes&) = delete;

  void expect_in(const Step& stored) const {
    const MeshPiece piece = stored.unstructured().read();
    EXPECT_EQ(piece.points, cells_.points());
    EXPECT_EQ(piece.cells.count(), cells_.cells.count());
    EXPECT_TRUE(is_part_of(cells_, piece, kTolerance));
    EXPECT_EQ(stored.curvilinear().block().read<float>(kPosition), positions_);
    EXPECT_EQ(stored.curvilinear().block().read<float>("f"), values_);
    EXPECT_EQ(stored.verify(), std::vector<std::string>());
  }

  OutputStep step;

 private:
  static constexpr Box kBlock{{}, {5, 4, 3}};
  static constexpr double kTolerance = 0.01;

  TestMesh cells_;
  MeshPieces pieces_;
  std::vector<float> positions_;
  std::vector<float> values_;
};

void write_meshes(const fs::path& dataset, const Shapes& shapes,
                  WriteOptions options = {.sync = false}) {
  options.mode = Mode::append;
  Writer writer(dataset, options);
  for (const auto& [number, shape] : shapes) writer.write(TwoMeshes(number, shape).step);
}

/// Fails the test unless every step is whole.
Shapes read_meshes(const fs::path& path) {
  const Dataset dataset(path, {.threads = 1});
  Shapes shapes;
  for (std::int64_t place = 0; place < dataset.step_count(); ++place) {
    const Step step = dataset.step_at(place);
    const auto shape = std::get<std::int64_t>(step.info().attributes.at("shape"));
    TwoMeshes(step.info().step, shapes[step.info().step] = shape).expect_in(step);
  }
  return shapes;
}

/// Each shape has two parts with positions, and one with cells that it may share.
std::size_t parts_used_by(const Shapes& shapes) {
  std::set<std::int64_t> positions;
  std::set<std::int64_t> cells;
  for (const auto& [step, shape] : shapes) {
    positions.insert(shape);
    cells.insert(std::max<std::int64_t>(shape, 2));
  }
  return 2 * positions.size() + cells.size();
}

class KilledMeshWriter : public InScratch {
 protected:
  void kill_at_every_operation(const std::function<void()>& change, const Shapes& after,
                               const Shapes& set_aside = {}) const {
    const fs::path original = scratch_ / "original.wvp";
    write_meshes(original, before_);
    std::set<Shapes> left_by_kills;
    for (int number = 0, status = Child::kKilled; status != 0 && !HasFailure(); ++number) {
      SCOPED_TRACE(concat("operation ", number));
      fs::remove_all(path);
      fs::copy(original, path, fs::copy_options::recursive);
      status = Child([&] {
                 const Injection injection(path, kill_at(number));
                 change();
                 return 0;
               }).wait();
      ASSERT_TRUE(status == 0 || status == Child::kKilled) << status;
      const Shapes found = read_meshes(path);
      ASSERT_EQ(found, found != before_ || status == 0 ? after : before_);
      if (status != 0) left_by_kills.insert(found);
      expect_next_writer_tidies(found);
      if (found == before_ || set_aside.empty()) continue;
      EXPECT_EQ(read_meshes(fs::directory_iterator(fs::path(path) / "set-aside")->path()),
                set_aside);
    }
    EXPECT_EQ(left_by_kills, (std::set{before_, after}));
  }

 private:
  /// It shares the meshes of the last step, so it adds no part.
  void expect_next_writer_tidies(Shapes found) const {
    const std::int64_t shape = found.rbegin()->second;
    write_meshes(path, {{100, found[100] = shape}});
    EXPECT_EQ(read_meshes(path), found);
    EXPECT_EQ(shared_folders(path).size(), parts_used_by(found));
    EXPECT_EQ(names_in(path + "/steps").size(), found.size() + 1);
  }

  const Shapes before_{{0, 1}, {1, 1}, {2, 2}};
};

TEST_F(KilledMeshWriter, ReplacingTheStepThatFirstWroteTheMeshesLosesNoOther) {
  kill_at_every_operation(
      [&] {
        write_meshes(path, {{0, 3}}, {.repeat = Repeat::replace});
      },
      {{0, 3}, {1, 1}, {2, 2}});
}

// The new step shares its meshes with one that it sets aside.
TEST_F(KilledMeshWriter, RewindingLosesNeitherEarlierStepsNorThoseSetAside) {
  kill_at_every_operation(
      [&] {
        write_meshes(path, {{1, 2}}, {.repeat = Repeat::rewind});
      },
      {{0, 1}, {1, 2}}, {{1, 1}, {2, 2}});
}

TEST_F(KilledMeshWriter, RemovingStepsFreesTheirPositionsAndKeepsTheCellsThatTheyWrote) {
  kill_at_every_operation([&] { remove_steps(path, {0, 1}); }, {{2, 2}});
}

TEST_F(KilledMeshWriter, KeepingOneStepKeepsTheMeshesThatEarlierOnesWrote) {
  kill_at_every_operation([&] { write_meshes(path, {{3, 2}}, {.keep = 1}); }, {{3, 2}});
}

}  // namespace
}  // namespace wavepatch::testing
