#include "benchmarks/experiments/s3d_contenders.hpp"

#include <bit>
#include <cmath>

#include "benchmarks/experiments/shared_file.hpp"
#include "core/geometry/patch_grid.hpp"
#include "idx/reader.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

/// The writers divide their time differently, but both can say how much went into moving bytes.
Figures phases(double encode, double transfer, std::int64_t files, std::uint64_t bytes) {
  return {{"encode", encode}, {"transfer", transfer}, {"files", files}, {"stored_bytes", bytes}};
}

/// A raw dump is all transfer.
Figures raw_phases(const Ranks& ranks, const Workload& workload, int files,
                   const std::function<void()>& write) {
  Stopwatch stopwatch;
  write();
  double seconds = stopwatch.lap();
  ranks.max({&seconds, 1});
  return phases(0, seconds, files, workload.raw_bytes());
}

void require_intact(bool intact, const fs::path& path) {
  if (!intact) fail(ErrorKind::damaged, quote(path.string()), " does not hold what was written");
}

int components_of(const Workload& workload) {
  return static_cast<int>(workload.samples.size() / sizeof(double) / workload.mine.volume());
}

/// One call writes all components: they are the slowest axis of the file's array.
int write_subarray(MPI_File file, const Workload& workload) {
  const auto with = [](const Index3& index, int component) {
    return std::array{static_cast<int>(index[0]), static_cast<int>(index[1]),
                      static_cast<int>(index[2]), component};
  };
  const int components = components_of(workload);
  MPI_Datatype brick = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(4, with(workload.points, components).data(),
                           with(workload.mine.size(), components).data(),
                           with(workload.mine.lo, 0).data(), MPI_ORDER_FORTRAN, MPI_DOUBLE, &brick);
  MPI_Type_commit(&brick);
  const int viewed = MPI_File_set_view(file, 0, MPI_DOUBLE, brick, "native", MPI_INFO_NULL);
  const int written = MPI_File_write_all(file, workload.samples.data(),
                                         static_cast<int>(workload.samples.size() / sizeof(double)),
                                         MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_Type_free(&brick);
  return viewed != MPI_SUCCESS ? viewed : written;
}

/// A brick is thousands of short rows in the file, so a rank checks a run of that size instead.
bool holds_run_of_samples(const File& file, const Workload& workload, int rank) {
  // A compiler may round the same formula differently in two places.
  constexpr double kRounding = 1e-9;
  std::vector<double> found(workload.samples.size() / sizeof(double));
  std::int64_t place = rank * std::ssize(found);
  file.read(place * sizeof(double), std::as_writable_bytes(std::span(found)));
  const Index3& points = workload.points;
  for (const double value : found) {
    const std::int64_t row = place / points[0];
    const Index3 at{place % points[0], row % points[1], row / points[1] % points[2]};
    const auto component = static_cast<int>(place++ / volume(points));
    if (!(std::abs(value - s3d_value(at, component)) <= kRounding)) return false;
  }
  return true;
}

/// IDX pads each axis to a power of two, and has no file for blocks that lie wholly in the padding.
WriteCost idx_cost(const Workload& workload, const IdxOptions& options) {
  std::uint64_t padded = 1;
  for (const std::int64_t edge : workload.points) {
    padded *= std::bit_ceil(static_cast<std::uint64_t>(edge));
  }
  const auto files =
      static_cast<std::int64_t>(padded / options.samples_per_block / options.blocks_per_file);
  return {workload.raw_bytes(), std::max<std::int64_t>(files, 1)};
}

}  // namespace

double s3d_value(const Index3& at, int component) {
  const auto phase = [&](int axis, double rate) { return rate * static_cast<double>(at[axis]); };
  return std::sin(phase(0, 0.11) + component) * std::cos(phase(1, 0.07) + phase(2, 0.05));
}

Contender file_per_process(const Ranks& ranks, const Workload& workload, bool sync) {
  const std::string name = concat("rank-", ranks.rank(), ".bin");
  return {{{"name", "raw-file-per-process"}},
          {workload.raw_bytes(), ranks.size()},
          [&, name, sync](const fs::path& folder) {
            return raw_phases(ranks, workload, ranks.size(), [&] {
              ranks.all_do([&] { write_new_file(folder / name, workload.samples, sync); });
            });
          },
          [&, name](const fs::path& folder) {
            ranks.all_do([&] {
              Bytes found(workload.samples.size());
              File(folder / name, File::Access::read).read(0, found);
              require_intact(found == workload.samples, folder / name);
            });
            return Figures();
          }};
}

Contender raw_mpi_io(const Ranks& ranks, const Workload& workload, bool sync) {
  MPI_Comm all = communicator_for_mpi_io(ranks);
  if (workload.samples.size() > INT32_MAX) reject("--size: MPI-IO takes under 2 GiB from a rank");
  return {{{"name", "raw-mpi-io"}},
          {workload.raw_bytes(), 1},
          [&, all, sync](const fs::path& folder) {
            return raw_phases(ranks, workload, 1, [&] {
              write_shared_file(ranks, all, folder / "s3d.raw", sync,
                                [&](MPI_File file) { return write_subarray(file, workload); });
            });
          },
          [&](const fs::path& folder) {
            ranks.all_do([&] {
              const File file(folder / "s3d.raw", File::Access::read);
              require_intact(holds_run_of_samples(file, workload, ranks.rank()),
                             folder / "s3d.raw");
            });
            return Figures();
          }};
}

Contender as_idx(std::string_view name, const Ranks& ranks, const Workload& workload,
                 const IdxOptions& options) {
  return {{{"name", name}},
          idx_cost(workload, options),
          [&, options](const fs::path& folder) {
            const IdxStatistics done =
                write_once<IdxWriter>(ranks, folder / "s3d.idx", options, workload.step());
            Figures figures =
                phases(done.seconds.encode, done.seconds.aggregate + done.seconds.write, done.files,
                       done.stored_bytes);
            figures.emplace_back("writes", done.writes);
            return figures;
          },
          [&](const fs::path& folder) {
            ranks.all_do([&] {
              idx::Reader reader(folder / "s3d.idx");
              for (int i = 0; i < std::ssize(workload.fields); ++i) {
                const WorkloadField& field = workload.fields[i];
                Bytes found(workload.mine.volume() * field.options.components * sizeof(double));
                reader.read(0, i, workload.mine, found.data());
                workload.check(field, found);
              }
            });
            return Figures();
          }};
}

Contender as_patches(std::string_view name, const Ranks& ranks, const Workload& workload,
                     const WriteOptions& options, const FieldOptions& compression) {
  OutputStep step = workload.step();
  for (OutputField& field : step.grids[0].fields) {
    field.options.codec = compression.codec;
    field.options.relative_tolerance = compression.relative_tolerance;
  }
  return {{{"name", name}},
          workload.cost(options),
          [&, step, options](const fs::path& folder) {
            const StepStatistics done =
                write_once<Writer>(ranks, folder / "s3d.wvp", options, step);
            return phases(done.seconds.encode,
                          done.seconds.distribute + done.seconds.aggregate + done.seconds.commit,
                          done.info.files, done.stored_bytes);
          },
          [&](const fs::path& folder) {
            workload.check_dataset(ranks, folder / "s3d.wvp");
            return Figures();
          }};
}

}  // namespace wavepatch::cli::bench
