#include <complex>
#include <numeric>
#include <random>

#include "tests/mpi/on_ranks.hpp"
#include "wavepatch/support/slabs.hpp"

namespace wavepatch::testing {
namespace {

class Variables : public OnRanks {
 protected:
  [[nodiscard]] Step last() const { return Dataset(path).last_step(); }
  bool is_refused(const OutputStep& step, const std::string& words) {
    return fails_with(ErrorKind::invalid_argument, words, [&] { writer().write(step); });
  }
};

TEST_F(Variables, ComeFromOneRankFromAllOrInRows) {
  std::vector<std::int32_t> table(5 * 3 * 4 * 70);
  std::iota(table.begin(), table.end(), 0);
  const int first = 5 * rank / ranks;
  OutputStep step;
  step.add_number("energy", 1.5);
  step.add_number("phase", std::complex(1.F, -2.F));
  if (rank == ranks - 1) step.add_texts("species", {"H", "", "Hé"});
  step.add_variable<std::int32_t>("table", {5, 3, 4, 70})
      .add_rows(first, 5 * (rank + 1) / ranks - first, table.data() + first * table.size() / 5);
  step.add_variable<float>("none", {0, 3});
  writer().write(step);

  const Step read = last();
  EXPECT_TRUE(read.info().meshes.empty());
  EXPECT_TRUE(read.verify().empty());
  EXPECT_EQ(read.variable("energy").read<double>(), std::vector{1.5});
  EXPECT_EQ(read.variable("phase").read<std::complex<float>>()[0], std::complex(1.F, -2.F));
  EXPECT_EQ(read.variable("species").info().texts, (std::vector<std::string>{"H", "", "Hé"}));
  EXPECT_EQ(read.variable("table").read<std::int32_t>(), table);
  EXPECT_TRUE(read.variable("none").read<float>().empty());
  std::vector<std::int32_t> part(4);
  read.variable("table").read({3, 1, 2, 69}, {2, 2, 1, 1}, part.data());
  EXPECT_EQ(part, (std::vector{3009, 3289, 3849, 4129}));
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "has 5 values along axis 0", [&] {
    read.variable("table").read({4, 0, 0, 0}, {2, 1, 1, 1}, part.data());
  }));
  EXPECT_TRUE(fails_with(ErrorKind::not_found, "its variables: 'energy'",
                         [&] { std::ignore = read.variable("mass"); }));
}

TEST_F(Variables, MustBeWholeAndAgreedOn) {
  OutputStep differing;
  differing.add_number("load", rank);
  if (ranks > 1) {
    EXPECT_TRUE(is_refused(differing, "disagree on 'values' of variable 'load'"));
  }
  OutputStep without_values;
  without_values.add_variable<float>("spectrum", {8});
  EXPECT_TRUE(is_refused(without_values, "'spectrum'"));
  OutputStep misnamed;
  misnamed.add_number("x", 1, {.labels = {.dimensions = {"k"}}});
  EXPECT_TRUE(is_refused(misnamed, "has 0 dimensions, and names for 1"));
}

TEST_F(Variables, AreStoredOnceIfTheyAreTheSameInAllSteps) {
  const std::vector<double> depths{0, 5, 20};
  const FieldOptions constant{.labels = {.dimensions = {"depth"}, .step_dimension = ""}};
  Writer series = writer();
  for (const int number : {0, 1, 2}) {
    OutputStep step{.step = number};
    step.add_variable<double>("depth", {3}, constant).add_values(depths.data());
    step.add_number("count", number);
    series.write_async(step);
  }
  series.wait();
  const fs::directory_iterator shared(fs::path(path) / "steps/shared");
  EXPECT_EQ(std::distance(begin(shared), end(shared)), 1);
  EXPECT_EQ(last().variable("depth").read<double>(), depths);
  EXPECT_EQ(last().variable("depth").info().labels, constant.labels);
  EXPECT_EQ(last().variable("count").read<int>()[0], 2);
}

TEST_F(Variables, JoinAStepButDoNotReplaceThoseThatItHas) {
  Writer joining = writer();
  OutputStep first;
  first.add_number("energy", 1.0);
  joining.write(first);
  OutputStep second = first;
  second.add_texts("notes", {"a"});
  second.add_grid({.points = {2, 2, 2}});
  joining.add_to_last_step(second);
  EXPECT_EQ(last().info().variables.size(), 2);
  EXPECT_EQ(last().variable("energy").read<double>()[0], 1);
  OutputStep other;
  other.add_number("energy", 2.0);
  EXPECT_TRUE(fails_with(ErrorKind::exists, "'energy'", [&] { joining.add_to_last_step(other); }));
}

TEST_F(Variables, SlabsAndFoldedBoxesHaveTheSameValues) {
  const std::vector<std::int64_t> shape{2, 3, 4, 2, 5};
  const Box box{{1, 0, 3}, {4, 2, 14}};
  std::vector<Box> layers;
  for (const Slab& slab : slabs_of(box, shape))
    std::ranges::copy(boxes_of(slab, shape), std::back_inserter(layers));
  std::int64_t z = box.lo[2];
  for (const Box& layer : layers) {
    EXPECT_EQ(layer, (Box{{1, 0, z}, {4, 2, layer.hi[2]}}));
    z = layer.hi[2];
  }
  EXPECT_EQ(z, box.hi[2]);
}

using ComplexFields = OnRanks;

TEST_F(ComplexFields, KeepTheModulusOfTheErrorWithinTheTolerance) {
  const Box all{{}, {20, 18, 16}};
  std::mt19937 random(7);
  std::normal_distribution<float> noise;
  // Two whole components, one after the other.
  std::vector<std::complex<float>> values(2 * all.volume());
  for (std::complex<float>& value : values) value = {noise(random), noise(random)};
  OutputStep step;
  step.add_grid({.points = all.hi})
      .add_field<std::complex<float>>("psi", {.components = 2, .tolerance = 0.1})
      .add_box(brick(all), values.data(), {.array = all, .planar = true});
  writer().write(step);
  const Field field = Dataset(path).last_step().field();
  const auto read = field.read<std::complex<float>>(all);
  double largest = 0;
  for (std::int64_t i = 0; i < std::ssize(read); ++i)
    largest = std::max<double>(largest, std::abs(read[i] - values[i / 2 + i % 2 * all.volume()]));
  EXPECT_EQ(read.size(), values.size());
  EXPECT_LE(largest, 0.1);
  EXPECT_GT(largest, 0.09);
}

using ListAttributes = OnRanks;

TEST_F(ListAttributes, KeepTheirTypesAndEveryBit) {
  Numbers matrix = std::vector<std::uint64_t>{0, 1, 2, UINT64_MAX};
  matrix.shape = {2, 2};
  OutputStep step;
  step.attributes = {{"floats", std::vector{0.1F, NAN, -HUGE_VALF}},
                     {"matrix", matrix},
                     {"none", std::vector<std::int8_t>()},
                     {"no texts", std::vector<std::string>()},
                     {"texts", std::vector<std::string>{"a, b", ""}}};
  writer().write(step);
  EXPECT_TRUE(Dataset(path).last_step().info().attributes == step.attributes);

  std::get<Numbers>(step.attributes["matrix"]).shape = {3};
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "attribute 'matrix': its shape",
                         [&] { writer().write(step); }));
}

}  // namespace
}  // namespace wavepatch::testing
