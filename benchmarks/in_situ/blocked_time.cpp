// How long each way of writing a step keeps the Gray-Scott simulation from computing.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <wavepatch/writer.hpp>

#include "catalyst2_adaptor.hpp"
#include "legacy_adaptor.hpp"

namespace {

namespace fs = std::filesystem;

struct Settings {
  std::string scratch;
  int size = 192;
  int spin_up = 2000;
  int interval = 30;
  int rounds = 15;
  std::string tolerance = "1e-3";
  bool thread_multiple = false;
};

struct Contender {
  std::string name;
  /// In the scratch folder.
  std::string output;
  Output write;
  std::vector<double> seconds{};
};

void require(bool done, const char* what) {
  if (!done) throw std::runtime_error(std::string(what) + " failed");
}

Contender direct(const Settings& settings, bool async) {
  const std::string path = async ? "direct_async.wvp" : "direct.wvp";
  const auto writer = std::make_shared<wavepatch::Writer>(MPI_COMM_WORLD, path);
  const wavepatch::FieldOptions options{.tolerance = std::stod(settings.tolerance)};
  return {async ? "C++ API, async" : "C++ API", path,
          [=](const GrayScott& solver, int size, std::int64_t iteration) {
            wavepatch::OutputStep step{.step = iteration};
            auto& grid = step.add_grid({.points = {size, size, size}});
            const wavepatch::Memory ghosted{.array = solver.array()};
            grid.add_field<float>("U", options).add_box(solver.box(), solver.u().data(), ghosted);
            grid.add_field<float>("V", options).add_box(solver.box(), solver.v().data(), ghosted);
            async ? writer->write_async(step) : static_cast<void>(writer->write(step));
          }};
}

Contender catalyst2(bool async) {
  const std::string channel = async ? "catalyst2_async" : "catalyst2";
  return {async ? "Catalyst 2, async" : "Catalyst 2", channel + ".wvp",
          [channel, adaptor = Catalyst2Adaptor()](const GrayScott& solver, int,
                                                  std::int64_t iteration) mutable {
            require(adaptor.execute(solver, iteration, channel), "catalyst_execute");
          }};
}

/// Under a processor of its own, with the writer's defaults but for `properties`.
Contender extractor(const std::string& name, const std::string& output, const std::string& kind,
                    const std::string& properties, bool speaks) {
  const std::string script = output + "_script.py";
  if (speaks) {
    std::ofstream(script) << "from paraview import catalyst\n"
                          << "from paraview.simple import *\n"
                          << "grid = TrivialProducer(registrationName='grid')\n"
                          << "writer = CreateExtractor('" << kind << "', grid).Writer\n"
                          << properties << "\noptions = catalyst.Options()\n"
                          << "options.ExtractsOutputDirectory = '" << output << "'\n";
  }
  MPI_Barrier(MPI_COMM_WORLD);
  const auto adaptor = std::make_shared<LegacyAdaptor>();
  require(adaptor->add_script(script), "loading a Catalyst script");
  return {name, output, [=](const GrayScott& solver, int size, std::int64_t iteration) {
            require(adaptor->execute(solver, size, iteration), "CoProcess");
          }};
}

/// In each round all write the same state, in an order of their own. After each, a second solver
/// stands for the computing that an asynchronous step overlaps. Round 0 opens files and is not
/// timed.
void race(const Settings& settings, std::vector<Contender>& contenders) {
  GrayScott solver(MPI_COMM_WORLD, settings.size);
  GrayScott busy(MPI_COMM_WORLD, settings.size);
  for (int i = 0; i < settings.spin_up; ++i) solver.advance();
  std::vector<Contender*> order;
  order.reserve(contenders.size());
  for (Contender& contender : contenders) order.push_back(&contender);
  std::mt19937 same_on_all_ranks(1);
  for (int round = 0; round <= settings.rounds; ++round) {
    std::shuffle(order.begin(), order.end(), same_on_all_ranks);
    for (Contender* contender : order) {
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = MPI_Wtime();
      contender->write(solver, settings.size, round);
      double seconds = MPI_Wtime() - start;
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      if (round > 0) contender->seconds.push_back(seconds);
      for (int i = 0; i < settings.interval; ++i) busy.advance();
    }
    for (int i = 0; i < settings.interval; ++i) solver.advance();
  }
}

/// The last contender is the baseline.
void print(const Settings& settings, std::vector<Contender>& contenders) {
  for (Contender& one : contenders) std::sort(one.seconds.begin(), one.seconds.end());
  const auto quantile = [](const Contender& one, int quarters) {
    return 1e3 * one.seconds[one.seconds.size() * quarters / 4];
  };
  std::printf("| Output | Blocked, ms (quartiles) | Of .pvti's | MB a step |\n");
  std::printf("| --- | --- | --- | --- |\n");
  for (const Contender& one : contenders) {
    std::uintmax_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(one.output)) {
      if (entry.is_regular_file()) bytes += entry.file_size();
    }
    std::printf("| %s | %.1f (%.1f to %.1f) | %.2f | %.3g |\n", one.name.c_str(), quantile(one, 2),
                quantile(one, 1), quantile(one, 3),
                quantile(one, 2) / quantile(contenders.back(), 2),
                static_cast<double>(bytes) / 1e6 / (settings.rounds + 1));
  }
}

void run(const Settings& settings, bool speaks) {
  const bool unused = !fs::exists(settings.scratch) || fs::is_empty(settings.scratch);
  MPI_Barrier(MPI_COMM_WORLD);
  if (!unused) throw std::runtime_error("the scratch folder is not empty");
  fs::create_directories(settings.scratch);
  fs::current_path(settings.scratch);
  setenv("CATALYST_IMPLEMENTATION_NAME", "wavepatch", 1);
  setenv("WAVEPATCH_CATALYST_TOLERANCE", settings.tolerance.c_str(), 1);
  setenv("WAVEPATCH_CATALYST_CHANNEL", R"({"catalyst2_async": {"async": true}})", 1);
  require(Catalyst2Adaptor::initialize(), "catalyst_initialize");

  const std::string lossy = "writer.Tolerance = " + settings.tolerance;
  std::vector<Contender> contenders{
      direct(settings, false),
      direct(settings, true),
      catalyst2(false),
      catalyst2(true),
      extractor("Extractor", "extractor", "WavePatch", lossy, speaks),
      extractor("Extractor, async", "extractor_async", "WavePatch", lossy + "\nwriter.Async = 1",
                speaks),
      extractor("ParaView's .pvti extractor", "pvti", "VTI", "", speaks)};
  race(settings, contenders);
  require(Catalyst2Adaptor::finalize(), "catalyst_finalize");
  if (speaks) print(settings, contenders);
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  CLI::App app("The time that a simulation is blocked per step, by the slowest rank");
  app.option_defaults()->always_capture_default();
  app.add_option("scratch", settings.scratch, "A new or empty folder")->required();
  app.add_option("--size", settings.size, "Points per axis")->check(CLI::Range(8, 4096));
  app.add_option("--spin-up", settings.spin_up, "Iterations before the first step");
  app.add_option("--interval", settings.interval, "Iterations between two writes");
  app.add_option("--rounds", settings.rounds, "Timed steps")->check(CLI::PositiveNumber);
  app.add_option("--tolerance", settings.tolerance, "0 is lossless")->check(CLI::NonNegativeNumber);
  app.add_flag("--thread-multiple", settings.thread_multiple, "Ask for MPI_THREAD_MULTIPLE");
  CLI11_PARSE(app, argc, argv);

  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv,
                  settings.thread_multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  run(settings, rank == 0);
  MPI_Finalize();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "in_situ_benchmark: %s\n", error.what());
  return 1;
}
