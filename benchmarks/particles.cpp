// Particles beside raw file-per-process output, on the record of Kumar et al. (ICPP 2019).
//
//   mpiexec -n RANKS particle_benchmark SCRATCH_DIRECTORY [PARTICLES [REPEATS]]
//
// Times are medians of interleaved runs, of which every other goes backwards. Reads use one thread
// and find their files in the cache.
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>

#include "wavepatch/reader.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/stopwatch.hpp"
#include "wavepatch/writer.hpp"

namespace {

using namespace wavepatch;
using namespace wavepatch::detail;

struct __attribute__((packed, aligned(4))) Record {
  double position[3];  // NOLINT(modernize-avoid-c-arrays): only these can be packed.
  double stress[9];    // NOLINT(modernize-avoid-c-arrays)
  double density;
  double volume;
  double id;
  float type;
};

class Benchmark {
 public:
  Benchmark(const fs::path& scratch, std::int64_t count, int repeats)
      : directory_(scratch / "particle_benchmark"), count_(count), repeats_(repeats) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    if (rank_ == 0 && !fs::create_directory(directory_)) reject(directory_.string(), " exists");
  }

  void run() {
    for (const double occupied : {0.125, 0.25, 0.5, 1.0}) compare_balance(occupied);
    for (const bool sync : {true, false}) compare_writes(sync);
    if (rank_ > 0) return;
    const Bounds box{{0.31, 0.42, 0.23}, {0.31 + kEdge, 0.42 + kEdge, 0.23 + kEdge}};
    compare_reads("1% sample", {.range = {0, count_ / 100}},
                  [&](const Record& /*record*/, std::int64_t index) { return index % 100 == 99; });
    compare_reads("1% box", {.bounds = box}, [&](const Record& record, std::int64_t /*index*/) {
      bool inside = true;
      for (int a = 0; a < 3; ++a) {
        inside &= record.position[a] >= box.lo[a];
        inside &= record.position[a] < box.hi[a];
      }
      return inside;
    });
    fs::remove_all(directory_);
  }

 private:
  static constexpr double kEdge = 0.21544;

  /// Each rank has a slab of the unit cube, of which the first `occupied` along x has particles.
  void fill(double occupied) {
    std::mt19937_64 random(rank_);
    const auto next = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
    const std::int64_t first = count_ * rank_ / ranks_;
    records_.resize(count_ * (rank_ + 1) / ranks_ - first);
    auto id = static_cast<double>(first);
    for (Record& record : records_) {
      record = {
          {next() * occupied, next(), (rank_ + next()) / ranks_}, {}, 1 + next(), 1e-6, id++, 1};
      for (int c = 0; c < 9; ++c) record.stress[c] = next() - 0.5;
    }
  }

  StepStatistics write(WriteOptions options, Codec codec) const {
    OutputStep step;
    OutputParticles& set = step.add_particles("p");
    const auto* first = reinterpret_cast<const std::byte*>(records_.data());
    const auto add = [&](const char* name, Type type, int components) {
      set.add_field(name, type, {.components = components, .codec = codec})
          .arrays.push_back({std::ssize(records_), type, {first}, sizeof(Record)});
      first += components * size_of(type);
    };
    add(kPosition, Type::float64, 3);
    add("stress", Type::float64, 9);
    for (const char* name : {"density", "volume", "id"}) add(name, Type::float64, 1);
    add("type", Type::float32, 1);
    return Writer(MPI_COMM_WORLD, directory_ / "p.wvp", std::move(options)).write(step);
  }

  [[nodiscard]] fs::path raw_file(int rank) const { return directory_ / concat("raw-", rank); }

  void clear(const fs::path& path) const {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank_ == 0) fs::remove_all(path);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  /// A virtual machine is slow to hand out pages of the file cache that it has not used lately.
  void warm_pages() const {
    const fs::path path = directory_ / concat("warm-", rank_);
    write_new_file(path, std::as_bytes(std::span(records_)), false);
    MPI_Barrier(MPI_COMM_WORLD);
    remove_file(path);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  void compare_balance(double occupied) {
    fill(occupied);
    const auto fullest = [&](const WriteOptions& options) {
      clear(directory_ / "p.wvp");
      const ParticleSetInfo set = write(options, Codec::none).info.particles[0];
      return 8.0 *
             static_cast<double>(std::ranges::max(set.files, {}, &ParticleFileInfo::count).count) /
             static_cast<double>(count_);
    };
    const double by_count = fullest({.files = 8, .sync = false});
    const double by_grid =
        fullest({.partition_factor = {{2, 2, 2}}, .rank_grid = {{4, 4, 4}}, .sync = false});
    if (rank_ > 0) return;
    std::printf(
        "in %5.1f%% of the domain, fullest of 8 files / mean: %.3f by count, %.3f by grid\n",
        100 * occupied, by_count, by_grid);
  }

  static double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  void compare_writes(bool sync) {
    std::map<std::string, std::vector<double>> seconds;
    std::map<std::string, StepStatistics> last;
    std::vector<std::string> turns{"raw", "lossless", "none"};
    // The last round goes forwards, so that the reads find the dataset of `none`.
    if (repeats_ % 2 == 1) std::ranges::reverse(turns);
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      std::ranges::reverse(turns);
      for (const std::string& name : turns) {
        if (name == "raw") {
          for (int rank = 0; rank < ranks_; ++rank) clear(raw_file(rank));
        } else {
          clear(directory_ / "p.wvp");
        }
        warm_pages();
        Stopwatch stopwatch;
        if (name == "raw") {
          write_new_file(raw_file(rank_), std::as_bytes(std::span(records_)), sync);
          MPI_Barrier(MPI_COMM_WORLD);
        } else {
          last[name] = write({.sync = sync}, name == "none" ? Codec::none : Codec::interp);
        }
        seconds[name].push_back(stopwatch.lap());
      }
    }
    if (rank_ > 0) return;
    const double raw = median(seconds["raw"]);
    std::printf("write, sync %s: raw %.3f s\n", sync ? "on" : "off", raw);
    for (const auto& [name, written] : last) {
      std::printf(
          "  %-8s %.3f s (%.2f times raw), ratio %.2f; plan %.2f, distribute %.2f, "
          "encode %.2f, write %.2f\n",
          name.c_str(), median(seconds[name]), median(seconds[name]) / raw, written.ratio(),
          written.seconds.plan, written.seconds.distribute, written.seconds.encode,
          written.seconds.aggregate);
    }
  }

  template <class Keep>
  [[nodiscard]] std::int64_t filter_raw(const Keep& keep) const {
    std::vector<Record> block(4096);
    std::vector<Record> kept;
    std::int64_t index = 0;
    for (int rank = 0; rank < ranks_; ++rank) {
      const File file(raw_file(rank), File::Access::read);
      const std::size_t count = file.size() / sizeof(Record);
      for (std::size_t first = 0; first < count; first += block.size()) {
        const std::span some(block.data(), std::min(block.size(), count - first));
        file.read(first * sizeof(Record), std::as_writable_bytes(some));
        for (const Record& record : some) {
          if (keep(record, index++)) kept.push_back(record);
        }
      }
    }
    return std::ssize(kept);
  }

  template <class Keep>
  void compare_reads(const char* name, const ParticleQuery& query, const Keep& keep) const {
    std::vector<double> raw;
    std::vector<double> ours;
    double share = 0;
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      Stopwatch stopwatch;
      const std::int64_t expected = filter_raw(keep);
      raw.push_back(stopwatch.lap());
      const Dataset dataset(directory_ / "p.wvp", {.threads = 1});
      const Step step = dataset.last_step();
      if (step.particles().read(query).count != expected) reject("the ", name, " differs");
      ours.push_back(stopwatch.lap());
      share = static_cast<double>(dataset.statistics().bytes_read) /
              static_cast<double>(step.info().stored_bytes);
    }
    std::printf("read %s: raw %.4f s, wavepatch %.4f s (%.1f times as fast), %.2f%% of the bytes\n",
                name, median(raw), median(ours), median(raw) / median(ours), 100 * share);
  }

  fs::path directory_;
  std::int64_t count_;
  int repeats_;
  int rank_ = 0;
  int ranks_ = 1;
  std::vector<Record> records_;
};

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    const auto count = parse_number<std::int64_t>(argc > 2 ? argv[2] : "10000000").value_or(0);
    const int repeats = parse_number<int>(argc > 3 ? argv[3] : "5").value_or(0);
    if (argc < 2 || count < 1000 || repeats < 1) {
      reject("usage: particle_benchmark SCRATCH_DIRECTORY [PARTICLES, from 1000 [REPEATS]]");
    }
    Benchmark(argv[1], count, repeats).run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "particle_benchmark: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
