// Adding to the step that was written last.
#include "tests/mpi/on_ranks.hpp"

namespace wavepatch::testing {
namespace {

class Extending : public OnRanks {
 protected:
  static constexpr Box kGrid{{}, {30, 22, 19}};

  [[nodiscard]] OutputStep step_with(const std::string& name,
                                     const std::vector<float>& values) const {
    OutputStep step{.step = 5, .attributes = {{"diagnostic", name}}};
    step.add_grid({.points = kGrid.hi})
        .add_field<float>(name, {.tolerance = 0.01})
        .add_box(mine, values.data());
    return step;
  }

  void add_particles(OutputStep& step, const std::string& field,
                     const std::vector<float>& values) const {
    auto& set = step.add_particles("ions");
    set.add_field<float>("position", {.components = 2})
        .add_array(mine.volume(), {first.data(), second.data()});
    set.add_field<float>(field).add_array(mine.volume(), values.data());
  }

  [[nodiscard]] std::vector<float> read(const std::string& name, int level = 0) const {
    const Field field = Dataset(path).last_step().field(name);
    return field.read<float>(field.extent(), level);
  }

  const Box mine = brick(kGrid);
  const std::vector<float> first = sample<float>(mine, turbulent);
  const std::vector<float> second = sample<float>(mine, [](const Index3& at) { return noise(at); });
};

TEST_F(Extending, KeepsEveryBitOfWhatTheStepHad) {
  for (const int files : {1, 20}) {
    Writer output = writer({.patch = {8, 8, 8}, .files = files});
    OutputStep step = step_with("E", first);
    auto& holed = step.grids[0].add_field<float>("holed", {.allow_gaps = true});
    if (rank == 0) holed.add_box({{}, {3, 1, 1}}, first.data());
    add_particles(step, "mass", first);
    output.write_async(step);
    output.wait();
    const std::array before{read("E"), read("E", 3), read("holed")};
    MPI_Barrier(MPI_COMM_WORLD);

    step = step_with("B", second);
    add_particles(step, "charge", second);
    output.add_to_last_step(step);
    step = OutputStep{5};
    step.add_particles("ions");
    auto& coarse = step.add_grid({.points = {2, 1, 1}}).add_field<float>("rho");
    if (rank == 0) coarse.add_box({{}, {2, 1, 1}}, first.data());
    output.add_to_last_step(step);

    const Step whole = Dataset(path).last_step();
    EXPECT_EQ(Dataset(path).step_count(), 1);
    EXPECT_TRUE(whole.verify().empty());
    EXPECT_TRUE(within(read("E"), before[0], 0));
    EXPECT_TRUE(within(read("E", 3), before[1], 0));
    EXPECT_TRUE(within(read("holed"), before[2], 0));
    EXPECT_TRUE(
        within(read("B"), sample<float>(kGrid, [](const Index3& at) { return noise(at); }), 0.01));
    EXPECT_EQ(whole.field("B").grid().name, "grid");
    EXPECT_EQ(whole.field("rho").grid().name, "grid (2)");
    for (const auto& [set, field] : {std::pair("ions", "mass"), std::pair("ions (2)", "charge")}) {
      const Particles found = whole.particles(set).read({});
      EXPECT_EQ(std::ssize(found.values<float>(field)), kGrid.volume());
    }
    EXPECT_EQ(whole.info().attributes, (Attributes{{"diagnostic", "E"}, {"diagnostic (2)", "B"}}));
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

TEST_F(Extending, TakesTheSameValuesAgainAndRefusesOthers) {
  Writer output = writer();
  OutputStep step = step_with("E", first);
  add_particles(step, "mass", first);
  const auto is_refused = [&](const OutputStep& more, std::string_view text,
                              ErrorKind kind = ErrorKind::exists) {
    return fails_with(kind, text, [&] { output.add_to_last_step(more); });
  };
  EXPECT_TRUE(is_refused(step, "wrote last", ErrorKind::invalid_argument));
  const std::uint64_t size = output.write(step).info.stored_bytes;
  EXPECT_EQ(output.add_to_last_step(step).info.stored_bytes, size);

  EXPECT_TRUE(is_refused(step_with("E", second), "with other values"));
  step = step_with("B", second);
  add_particles(step, "mass", second);
  EXPECT_TRUE(is_refused(step, "with other values"));
  step.time = 0.5;
  EXPECT_TRUE(is_refused(step, "the time 5"));
  EXPECT_EQ(Dataset(path).last_step().info().stored_bytes, size);
  EXPECT_EQ(output.add_to_last_step(step_with("B", second)).info.grids[0].fields.size(), 2);
}

}  // namespace
}  // namespace wavepatch::testing
