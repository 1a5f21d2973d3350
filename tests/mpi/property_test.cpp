// Random shapes, decompositions, memory layouts, types, codecs, storage options and queries.
#include "tests/mpi/on_ranks.hpp"

namespace wavepatch::testing {
namespace {

class Property : public OnRanks {
 protected:
  // Every rank draws the same numbers.
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }
  template <class Enum>
  Enum one_of(int count) {
    return static_cast<Enum>(below(count));
  }

  std::vector<Box> split(const Box& all, std::int64_t cuts, bool share_faces) {
    std::vector<Box> boxes{all};
    while (cuts-- > 0) {
      Box& lower = boxes[below(std::ssize(boxes))];
      const std::int64_t axis = below(3);
      if (lower.size()[axis] < 3) continue;
      Box upper = lower;
      upper.lo[axis] += 1 + below(lower.size()[axis] - 2);
      lower.hi[axis] = upper.lo[axis] + (share_faces ? 1 : 0);
      boxes.push_back(upper);
    }
    return boxes;
  }

  Box box_in(const Box& all) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = below(all.hi[axis]);
      box.hi[axis] = box.lo[axis] + 1 + below(all.hi[axis] - box.lo[axis]);
    }
    return box;
  }

  /// Holds the box interleaved with ghosts, planar, backwards with a pointer per component, or not
  /// at all, behind a source.
  template <class T, class Value>
  void add_box(OutputField& field, const Box& box, std::int64_t style, const Value& value,
               std::deque<std::vector<T>>& arrays) {
    const int components = field.options.components;
    const auto planar = [=](const Box& part) {
      std::vector<T> samples;
      for (int c = 0; c < components; ++c) {
        for_each_index(part, [&](const Index3& at) { samples.push_back(value(at, c)); });
      }
      return samples;
    };
    std::vector<T>& samples = arrays.emplace_back(planar(box));
    if (style == 0) {
      const Box array = box.grown({1, 2, 0});
      samples.clear();
      for_each_index(array, [&](const Index3& at) {
        for (int c = 0; c < components; ++c) samples.push_back(value(at, c));
      });
      field.add_box(box, samples.data(), {.array = array});
    } else if (style == 1) {
      field.add_box(box, samples.data(), {.planar = true});
    } else if (style == 2) {
      std::reverse(samples.begin(), samples.end());
      constexpr auto kBack = -static_cast<std::int64_t>(sizeof(T));
      OutputBox& added = field.boxes.emplace_back(OutputBox{box, type_of<T>()});
      added.memory.strides = {kBack, kBack * box.size()[0], kBack * box.size()[0] * box.size()[1]};
      for (int c = 0; c < components; ++c)
        added.pointers.push_back(&samples.back() - c * box.volume());
    } else {
      field.add_box(box, [=](const Box& part, void* out) {
        std::ranges::copy(planar(part), static_cast<T*>(out));
      });
    }
  }

  template <class T>
  void trial() {
    const Box all{{}, {1 + below(45), 1 + below(30), below(4) == 0 ? 1 : 1 + below(30)}};
    const FieldOptions options{
        .components = static_cast<int>(1 + below(3)),
        .relative_tolerance = below(3) == 0 ? 0 : std::pow(10.0, -1 - below(5)),
        .codec = one_of<Codec>(3)};
    const WriteOptions storage{.patch = {4 << below(4), 4 << below(3), 4 << below(3)},
                               .files = static_cast<int>(below(below(4) == 0 ? 24 : 6)),
                               .order = one_of<Order>(3),
                               .layout = one_of<Layout>(2),
                               .distribution = one_of<Distribution>(3),
                               .aggregation = one_of<Aggregation>(2),
                               .buffer_bytes = 4096 << below(8),
                               .threads = static_cast<int>(1 + below(2))};
    const auto value = [](const Index3& at, int c) {
      return static_cast<T>(turbulent({at[0] + 64, at[1] + 5 * c, at[2]}) / (c + 1));
    };

    std::deque<std::vector<T>> arrays;
    OutputStep step;
    OutputField& field = step.add_grid({.points = all.hi}).add_field<T>("f", options);
    const bool share_faces = below(2) == 0;
    for (const Box& box : split(all, below(20), share_faces)) {
      const std::int64_t style = below(4);
      if (below(ranks) == rank) add_box(field, box, style, value, arrays);
    }
    writer(storage).write(step);

    std::vector<T> samples;
    for_each_index(all, [&](const Index3& at) {
      for (int c = 0; c < options.components; ++c) samples.push_back(value(at, c));
    });
    expect_as_if_alone(all.hi, samples, options, storage.patch);
    const Field read =
        Dataset(path, {static_cast<int>(1 + below(2)), static_cast<std::size_t>(below(3) * 20000)})
            .last_step()
            .field();
    const std::vector<double>& tolerances = read.info().tolerance;
    const double tolerance = *std::max_element(tolerances.begin(), tolerances.end());
    EXPECT_LE(tolerance, options.relative_tolerance * 101);
    for (int query = 0; query < 6; ++query) {
      const Box box = box_in(all);
      const auto level =
          static_cast<int>(options.codec == Codec::zfp ? 0 : below(read.grid().max_level() + 1));
      EXPECT_TRUE(within(read.read<T>(box, level),
                         subsample(samples, all, box, level, options.components), tolerance));
    }
  }

  std::mt19937_64 random_;
};

TEST_F(Property, AnyStepReadsBackWithinItsBoundAndAsIfWrittenAlone) {
  for (int seed = 100 * ranks; seed < 100 * ranks + 40; ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    random_.seed(seed);
    const auto type = static_cast<Type>(below(2) == 0 ? 8 + below(2) : below(10));
    with_type(type, [&]<class T>(T /*zero*/) { trial<T>(); });
  }
}

}  // namespace
}  // namespace wavepatch::testing
