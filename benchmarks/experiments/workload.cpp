#include "benchmarks/experiments/workload.hpp"

#include <cmath>

#include "core/geometry/patch_grid.hpp"
#include "wavepatch/reader.hpp"
#include "writer/plan/file_cuts.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

void Workload::repeat_field(int count) {
  while (std::ssize(fields) < count) {
    WorkloadField copy = fields[0];
    copy.name = concat("copy ", fields.size());
    fields.push_back(std::move(copy));
  }
}

std::uint64_t Workload::raw_bytes() const {
  std::uint64_t bytes = 0;
  for (const WorkloadField& field : fields) {
    bytes += volume(points) * field.options.components * size_of(field.type);
  }
  return bytes;
}

std::int64_t Workload::patch_count(const Index3& patch) const {
  return PatchGrid({"", {.points = points}, patch, {}}, Centering::point).count();
}

WriteCost Workload::cost(const WriteOptions& options) const {
  return {raw_bytes(), choose_file_count(options.files, raw_bytes(), patch_count(options.patch),
                                         static_cast<int>(volume(rank_grid)))};
}

OutputStep Workload::step() const {
  OutputStep described;
  OutputGrid& grid = described.add_grid({.points = points});
  for (const WorkloadField& field : fields) {
    grid.add_field(field.name, field.type, field.options)
        .boxes.push_back({mine, field.type, {samples.data() + field.offset}, {.planar = true}});
  }
  return described;
}

ConstView Workload::view(const WorkloadField& field, int component) const {
  const std::size_t width = size_of(field.type);
  return packed_view(samples.data() + field.offset + component * mine.volume() * width, mine,
                     width);
}

void Workload::check(const WorkloadField& field, ByteSpan found,
                     std::span<const double> tolerances) const {
  const int components = field.options.components;
  const std::int64_t count = mine.volume();
  with_type(field.type, [&]<class T>(T /*zero*/) {
    for (int c = 0; c < components; ++c) {
      const std::byte* written = view(field, c).first;
      const double tolerance = tolerances.empty() ? 0 : tolerances[c];
      for (std::int64_t i = 0; i < count; ++i) {
        const T a = load<T>(written + i * sizeof(T));
        const T b = load<T>(&found[(i * components + c) * sizeof(T)]);
        const auto first = static_cast<double>(a);
        const auto second = static_cast<double>(b);
        if (bits_of(a) == bits_of(b)) continue;
        if (tolerance > 0 && std::abs(first - second) <= tolerance) continue;
        if (tolerance > 0 && std::isnan(first) && std::isnan(second)) continue;
        fail(ErrorKind::damaged, "a sample of ", quote(field.name), " in ", mine,
             " was written as ", first, " and read back as ", second);
      }
    }
  });
}

void Workload::check_dataset(const Ranks& ranks, const std::filesystem::path& path) const {
  ranks.all_do([&] {
    if (mine.empty()) return;
    const Step step = Dataset(path.string(), {.threads = 1}).last_step();
    Bytes found;
    for (const WorkloadField& field : fields) {
      const Field stored = step.field(field.name);
      found.resize(mine.volume() * field.options.components * size_of(field.type));
      const Region region{mine, 0, found.data()};
      stored.read({&region, 1});
      check(field, found, stored.info().tolerance);
    }
  });
}

}  // namespace wavepatch::cli::bench
