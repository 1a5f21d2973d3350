// The S3D workload of the PIDX paper, as IDX and as patches.
#include <cmath>
#include <memory>

#include "cli/bench/contest.hpp"
#include "cli/bench/experiment.hpp"
#include "cli/idx_options.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/writer.hpp"
#include "writer/options.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

constexpr std::array<std::pair<const char*, int>, 4> kFields{
    {{"pressure", 1}, {"temperature", 1}, {"velocity", 3}, {"species", 11}}};
constexpr int kComponents = 16;

struct Setting {
  Index3 size{64, 64, 64};
  IdxOptions idx{.sync = false};
};

/// One brick a rank. Each component is an array of its own, as in S3D.
class Workload {
 public:
  Workload(const Ranks& ranks, const Index3& size) {
    std::array<int, 3> bricks{};
    if (ranks.size() == 1) bricks.fill(1);
    if (ranks.size() > 1) check_mpi(MPI_Dims_create(ranks.size(), 3, bricks.data()));
    for (int axis = 0, rest = ranks.rank(); axis < 3; rest /= bricks[axis++]) {
      mine_.lo[axis] = size[axis] * (rest % bricks[axis]);
      mine_.hi[axis] = mine_.lo[axis] + size[axis];
      points_[axis] = size[axis] * bricks[axis];
    }
    ranks.all_do([&] {
      samples_.reserve(mine_.volume() * kComponents);
      for (int c = 0; c < kComponents; ++c) {
        for_each_index(mine_, [&](const Index3& at) { samples_.push_back(wave(at, c)); });
      }
    });
  }

  [[nodiscard]] double bytes() const {
    return static_cast<double>(volume(points_) * kComponents * sizeof(double));
  }

  [[nodiscard]] OutputStep step(Codec codec) const {
    OutputStep described;
    OutputGrid& grid = described.add_grid({.points = points_});
    const double* next = samples_.data();
    for (const auto& [name, components] : kFields) {
      grid.add_field<double>(name, {.components = components, .codec = codec})
          .add_box(mine_, next, {.planar = true});
      next += mine_.volume() * components;
    }
    return described;
  }

 private:
  static double wave(const Index3& at, int component) {
    const auto phase = [&](int axis, double rate) { return rate * static_cast<double>(at[axis]); };
    return std::sin(phase(0, 0.11) + component) * std::cos(phase(1, 0.07) + phase(2, 0.05));
  }

  Index3 points_{};
  Box mine_;
  std::vector<double> samples_;
};

template <class AnyWriter, class Options>
auto write_once(const Ranks& ranks, const std::filesystem::path& path, const Options& options,
                const OutputStep& step) {
  return (ranks.size() > 1 ? AnyWriter(ranks.communicator(), path, options)
                           : AnyWriter(path, options))
      .write(step);
}

void run(const Ranks& ranks, const Arguments& arguments, const Setting& setting) {
  const Workload workload(ranks, setting.size);
  const auto figures = [](double encode, double exchange, double write, auto files, auto bytes) {
    return Figures{{"encode", encode},
                   {"exchange", exchange},
                   {"write", write},
                   {"files", static_cast<double>(files)},
                   {"stored_bytes", static_cast<double>(bytes)}};
  };
  const auto as_idx = [&](bool aggregate, IdxCompression compression) {
    return [&, aggregate, compression](const std::filesystem::path& folder) {
      IdxOptions options = setting.idx;
      options.aggregate = aggregate;
      options.compression = compression;
      const IdxStatistics done =
          write_once<IdxWriter>(ranks, folder / "s3d.idx", options, workload.step(Codec::none));
      Figures all = figures(done.seconds.encode, done.seconds.aggregate, done.seconds.write,
                            done.files, done.stored_bytes);
      all.emplace_back("writes", done.writes);
      return all;
    };
  };
  const auto as_patches = [&](Codec codec) {
    return [&, codec](const std::filesystem::path& folder) {
      const StepStatistics done = write_once<Writer>(
          ranks, folder / "s3d.wvp", WriteOptions{.sync = setting.idx.sync}, workload.step(codec));
      return figures(done.seconds.encode, done.seconds.distribute, done.seconds.aggregate,
                     done.info.files, done.stored_bytes);
    };
  };
  run_contest(ranks, arguments, {{"raw_bytes", workload.bytes()}},
              {{"idx-direct", as_idx(false, IdxCompression::raw)},
               {"idx-aggregated", as_idx(true, IdxCompression::raw)},
               {"idx-zip", as_idx(true, IdxCompression::zip)},
               {"patches-uncompressed", as_patches(Codec::none)},
               {"patches-lossless", as_patches(Codec::interp)}});
}

void parse_size(const std::string& text, Index3& size) {
  constexpr std::int64_t kLongestEdge = 4096;
  const std::vector<std::int64_t> edges = parse_sizes(text);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    size[axis] = edges[std::min(axis, edges.size() - 1)];
    if (size[axis] < 1 || size[axis] > kLongestEdge) {
      reject("an edge is 1 to ", kLongestEdge, ", not ", size[axis]);
    }
  }
}

}  // namespace

Experiment idx_experiment() {
  const auto setting = std::make_shared<Setting>();
  Experiment experiment{
      "idx",
      "Write 16 float64 components as IDX, with and without aggregation, and as patches",
      {{"--size", "N|X,Y,Z", "Points per rank (default: 64)",
        [=](const std::string& text) { parse_size(text, setting->size); }},
       {"--sync", "on|off", "Wait for the disk (default: off)",
        [=](const std::string& text) { setting->idx.sync = parse_switch(text); }}},
      [=](const Ranks& ranks, const Arguments& arguments) { run(ranks, arguments, *setting); }};
  for (Option& option : block_options(setting->idx)) {
    experiment.options.push_back(std::move(option));
  }
  return experiment;
}

}  // namespace wavepatch::cli
