// fuzzer --target=NAME --folder=EMPTY [--cpu-seconds=N] [libFuzzer's options and corpora]
// The target's seeds are checked, and then written to EMPTY/seeds.
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <map>

#include "tests/fuzz/targets.hpp"

namespace wavepatch::fuzz {
namespace {

Target running;
std::clock_t last_tick = std::numeric_limits<std::clock_t>::max();

Target make_target(const std::string& name, const fs::path& folder) {
  const std::map<std::string, Target (*)(const fs::path&)> all{
      {"metadata", metadata_target},     {"index", index_target},
      {"particles", particles_target},   {"exact", exact_target},
      {"interp", interp_target},         {"bands", bands_target},
      {"logarithms", logarithms_target}, {"wavelet", wavelet_target},
      {"arrays", arrays_target},         {"idx", idx_target},
      {"settings", settings_target},     {"plotfile", plotfile_target},
      {"cells", cells_target},           {"values", values_target},
      {"meshes", meshes_target},         {"chunks", chunks_target},
      {"pictures", pictures_target},     {"blocks", blocks_target}};
  require(all.contains(name), concat("there is no target ", quote(name)));
  make_directories(folder);
  return all.at(name)(folder);
}

std::string option(std::span<char*> arguments, const std::string& name) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(name + '=')) return std::string(argument.substr(name.size() + 1));
  }
  return {};
}

void start(std::span<char*> arguments) {
  const fs::path folder = option(arguments, "--folder");
  require(!folder.empty(), "--folder is missing");
  accept_all_checksums();
  running = make_target(option(arguments, "--target"), fs::absolute(folder / "work"));
  make_directories(folder / "seeds");
  require(!running.seeds.empty(), "there are no seeds");
  for (std::size_t i = 0; i < running.seeds.size(); ++i) {
    replace_file(folder / "seeds" / concat(i), running.seeds[i]);
    // A harness that refuses valid input would never get far into the code.
    in_context([&] { return concat("seed ", i); }, [&] { running.run(running.seeds[i]); });
  }
  if (const auto seconds = parse_number<std::clock_t>(option(arguments, "--cpu-seconds"))) {
    last_tick = std::clock() + *seconds * CLOCKS_PER_SEC;
  }
}

// libFuzzer's own limits count wall time, which on a busy machine says little.
void run_one(ByteSpan input) {
  constexpr itimerval kHang{{}, {20, 0}};
  constexpr itimerval kOff{};
  std::signal(SIGPROF, [](int /*signal*/) { std::abort(); });
  setitimer(ITIMER_PROF, &kHang, nullptr);
  try {
    running.run(input);
  } catch (const Error& error) {
    require(error.kind() != ErrorKind::out_of_memory, error.what());
  }
  setitimer(ITIMER_PROF, &kOff, nullptr);
  if (std::clock() < last_tick) return;
  last_tick = std::numeric_limits<std::clock_t>::max();
  std::raise(SIGUSR1);  // Asks libFuzzer to finish.
}

}  // namespace

void require(bool holds, std::string_view otherwise) {
  if (holds) return;
  std::fputs(concat("fuzzer: ", otherwise, '\n').c_str(), stderr);
  std::abort();
}

void replace_file(const fs::path& path, ByteSpan bytes) {
  // Some file systems flush a file that is truncated and written again.
  fs::remove(path);
  std::ofstream file(path, std::ios::binary);
  require(!(file << text_of(bytes)).flush().fail(), "cannot write an input");
}

Bytes chosen(std::size_t choice, ByteSpan rest) {
  Bytes input{static_cast<std::byte>(choice)};
  put_bytes(input, rest);
  return input;
}

Target replacing(const std::vector<fs::path>& files,
                 const std::function<void(const fs::path&)>& read) {
  std::vector<Bytes> seeds;
  seeds.reserve(files.size());
  for (const fs::path& file : files)
    seeds.push_back(chosen(seeds.size(), read_file(file, 1 << 20)));
  return {seeds, [=](ByteSpan input) {
            const std::size_t i = ByteReader(input).get<std::uint8_t>() % files.size();
            const auto restore = [&] { replace_file(files[i], ByteSpan(seeds[i]).subspan(1)); };
            replace_file(files[i], input.subspan(1));
            try {
              read(files[i]);
            } catch (const Error&) {
              restore();
              throw;
            }
            restore();
          }};
}

std::vector<fs::path> files_in(const fs::path& folder,
                               const std::function<bool(const std::string&)>& wanted) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && wanted(entry.path().filename())) files.push_back(entry);
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace wavepatch::fuzz

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  wavepatch::fuzz::start({*argv, static_cast<std::size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wavepatch::fuzz::run_one(std::as_bytes(std::span(data, size)));
  return 0;
}
