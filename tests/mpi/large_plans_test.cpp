// Steps with so many boxes or patches that no rank knows of them all.
#include "tests/mpi/on_ranks.hpp"
#include "writer/plan/homes.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::testing {
namespace {

class LargePlans : public OnRanks {
 protected:
  /// Boxes of 5 x 3 x 4 that are strewn over the ranks, of which the first has the most.
  [[nodiscard]] OutputStep strewn(std::int64_t shared_layers,
                                  const FieldOptions& options = {}) const {
    OutputStep step;
    OutputField& field = step.add_grid({.points = kAll.hi}).add_field<float>("f", options);
    const Box counts{{}, {kAll.hi[0] / 5, kAll.hi[1] / 3, kAll.hi[2] / 4}};
    static_assert(kAll.hi[0] / 5 * (kAll.hi[1] / 3) * (kAll.hi[2] / 4) > Homes::kMostBoxesWithout);
    for_each_index(counts, [&](const Index3& at) {
      if (static_cast<int>(noise(at) * noise(at) * ranks) != rank) return;
      Box box{{5 * at[0], 3 * at[1], 4 * at[2]}, {5 * at[0] + 5, 3 * at[1] + 3, 4 * at[2] + 4}};
      for (std::int64_t& end : box.hi) end += shared_layers;
      field.add_box(box.intersection(kAll), all_.data(), {.array = kAll});
    });
    return step;
  }

  static constexpr Box kAll{{}, {70, 45, 44}};
  std::vector<float> all_ = sample<float>(kAll, turbulent);
};

TEST_F(LargePlans, GiveTheBitsOfOneRankAndShareOutTheWork) {
  for (const auto& [order, shared_layers] : {std::pair(Order::hilbert, 0), {Order::row, 1}}) {
    const FieldOptions options{.tolerance = 0.01};
    const Index3 patch{8, 8, 8};
    const StepStatistics done =
        writer({.patch = patch, .files = 5, .order = order}).write(strewn(shared_layers, options));
    expect_as_if_alone(kAll.hi, all_, options, patch);
    EXPECT_EQ(done.moved_bytes > 0, ranks > 1);
    EXPECT_LT(done.moved_bytes, done.raw_bytes);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

TEST_F(LargePlans, NameOverlapsAndGapsOnEveryRank) {
  Writer output = writer({.patch = {8, 8, 8}});
  OutputStep step = strewn(0);
  std::vector<OutputBox>& boxes = step.grids[0].fields[0].boxes;
  const Box last{{65, 42, 40}, kAll.hi};
  std::erase_if(boxes, [&](const OutputBox& given) { return given.box == last; });
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, concat("no rank has the points ", last),
                         [&] { output.write(step); }));
  step.grids[0].fields[0].options.allow_gaps = true;
  output.write(step);
  EXPECT_TRUE(std::isnan(read_all<float>().back()));
  EXPECT_EQ(read_all<float>().front(), all_.front());

  step.step = 1;
  if (rank == 0) step.grids[0].fields[0].add_box({{31, 22, 21}, {33, 23, 23}}, all_.data());
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "both hold", [&] { output.write(step); }));
}

TEST_F(LargePlans, CutALongCurveIntoEvenFiles) {
  const Index3 size{133, 119, 75};
  static_assert(34 * 30 * 19 > Homes::kMostPatchesWithout);
  const auto value = [](const Index3& at) { return at[0] < 40 ? noise(at) : 1.0; };
  const std::vector<float> all = sample<float>({{}, size}, value);
  OutputStep step;
  step.add_grid({.points = size})
      .add_field<float>("f")
      .add_box(brick({{}, size}), all.data(), {.array = Box{{}, size}});
  const StepStatistics done = writer({.patch = {4, 4, 4}, .files = 19}).write(step);
  EXPECT_EQ(done.info.files, 19);
  EXPECT_LT(done.largest_file_bytes, done.info.stored_bytes / 19 * 21 / 20);
  if (rank == ranks - 1) {
    EXPECT_TRUE(within(read_all<float>(), all, 0));
    EXPECT_TRUE(within(read_all<float>(2), subsample(all, {{}, size}, {{}, size}, 2), 0));
  }
}

TEST_F(LargePlans, ParcelsAndRunningTotalsReachEveryRank) {
  const auto parcel = [](int from, int to) {
    return Bytes(noise({from, to, 0}) < 0.4 ? 0 : from + 3 * to + 1, static_cast<std::byte>(from));
  };
  Ranks::with(mpi_communicator(MPI_COMM_WORLD), [&](const Ranks& all) {
    Parcels outgoing;
    Parcels expected;
    for (int other = 0; other < ranks; ++other) {
      outgoing[other] = parcel(rank, other);
      if (!parcel(other, rank).empty()) expected[other] = parcel(other, rank);
    }
    EXPECT_TRUE(deliver(all, outgoing) == expected);
    const auto [before, total] = before_and_total(all, 2 * rank + 1);
    EXPECT_EQ(before, rank * rank);
    EXPECT_EQ(total, ranks * ranks);
  });
}

}  // namespace
}  // namespace wavepatch::testing
