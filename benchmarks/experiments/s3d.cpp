// The S3D workload of the PIDX paper: raw, as IDX and as patches.
#include <memory>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/measurement.hpp"
#include "benchmarks/experiments/options.hpp"
#include "benchmarks/experiments/s3d_contenders.hpp"
#include "benchmarks/experiments/selection.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "convert/idx/idx_options.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

constexpr std::array<std::pair<const char*, int>, 4> kFields{
    {{"pressure", 1}, {"temperature", 1}, {"velocity", 3}, {"species", 11}}};
constexpr int kComponents = 16;

struct S3dSetting {
  explicit S3dSetting(Selection contenders) : only(std::move(contenders)) {}

  Selection only;
  Index3 size{64, 64, 64};
  /// Its `sync` and `threads` hold for IDX too.
  WriteOptions write{.patch = detail::kUsualPatch, .sync = false};
  IdxOptions idx;
  FieldOptions lossy{.relative_tolerance = 1e-3};

  [[nodiscard]] Figures describe(const Workload& workload) const {
    Figures figures{{"size", workload.points},
                    {"rank_grid", workload.rank_grid},
                    {"raw_bytes", workload.raw_bytes()}};
    if (only.has("patches-lossy")) {
      figures.emplace_back("relative_tolerance", lossy.relative_tolerance);
    }
    figures.emplace_back("codec", to_string(lossy.codec));
    extend(figures, describe_writer(write));
    extend(figures, {{"samples_per_block", idx.samples_per_block},
                     {"blocks_per_file", idx.blocks_per_file}});
    return figures;
  }
};

Workload s3d_workload(const Ranks& ranks, const Index3& size) {
  Workload workload;
  workload.rank_grid = rank_grid_for(ranks.size());
  for (int axis = 0; axis < 3; ++axis)
    workload.points[axis] = size[axis] * workload.rank_grid[axis];
  workload.mine = brick_of({{}, workload.points}, workload.rank_grid, ranks.rank());
  ranks.all_do([&] {
    workload.samples.reserve(volume(size) * kComponents * sizeof(double));
    int first = 0;
    for (const auto& [name, components] : kFields) {
      workload.fields.push_back(
          {name, Type::float64, {.components = components}, workload.samples.size()});
      for (int c = first; c < first + components; ++c) {
        for_each_index(workload.mine,
                       [&](const Index3& at) { put(workload.samples, s3d_value(at, c)); });
      }
      first += components;
    }
  });
  return workload;
}

Contender s3d_contender(std::string_view name, const Ranks& ranks, const Workload& workload,
                        const S3dSetting& setting) {
  const bool sync = setting.write.sync;
  if (name == "raw-mpi-io") return raw_mpi_io(ranks, workload, sync);
  if (name == "raw-file-per-process") return file_per_process(ranks, workload, sync);
  if (name.starts_with("idx-")) {
    IdxOptions options = setting.idx;
    options.sync = sync;
    options.threads = setting.write.threads;
    options.aggregate = name != "idx-direct";
    if (name == "idx-zip") options.compression = IdxCompression::zip;
    return as_idx(name, ranks, workload, options);
  }
  FieldOptions compression;
  if (name == "patches-lossy") compression = setting.lossy;
  if (name == "patches-uncompressed") compression.codec = Codec::none;
  return as_patches(name, ranks, workload, setting.write, compression);
}

Measurement of_s3d_workload(const char* name, const char* help,
                            const std::shared_ptr<S3dSetting>& setting) {
  constexpr std::int64_t kLongestEdge = 4096;
  std::vector<Option> options = convert::block_options(setting->idx);
  options.insert(
      options.begin(),
      {{"--size", "N|X,Y,Z", "Points per rank (default: 64)",
        [=](const std::string& text) { setting->size = parse_edges(text, kLongestEdge); }},
       sync_option(setting->write.sync),
       setting->only.option()});
  for (const char* of_writer : {"patch", "files", "threads"}) {
    options.push_back(writer_option(of_writer, setting->write, setting->lossy));
  }
  return {name, help, options, [=](const Ranks& ranks, const RunOptions& run_options) {
            const Workload workload = s3d_workload(ranks, setting->size);
            std::vector<Contender> contenders;
            for (const std::string_view chosen : setting->only.names()) {
              contenders.push_back(s3d_contender(chosen, ranks, workload, *setting));
            }
            return run_contest(ranks, run_options, setting->describe(workload), contenders);
          }};
}

}  // namespace

Measurement s3d_measurement() {
  const auto setting = std::make_shared<S3dSetting>(
      Selection{"patches-lossy", "patches-lossless", "patches-uncompressed", "idx-aggregated",
                "raw-mpi-io", "raw-file-per-process"});
  Measurement s3d =
      of_s3d_workload("s3d", "Write 16 float64 components as patches, as IDX and raw", setting);
  s3d.options.push_back({"--relative-tolerance", "R", "Of the lossy patches (default: 0.001)",
                         [=](const std::string& text) {
                           setting->lossy.relative_tolerance = parse_at_least(text, 0.0);
                         }});
  return s3d;
}

Measurement idx_measurement() {
  const auto setting = std::make_shared<S3dSetting>(Selection{
      "idx-direct", "idx-aggregated", "idx-zip", "patches-uncompressed", "patches-lossless"});
  return of_s3d_workload(
      "idx", "Write the same as IDX, with and without aggregation, and as patches", setting);
}

}  // namespace wavepatch::cli::bench
