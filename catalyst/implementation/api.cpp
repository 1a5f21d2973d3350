// The functions that libcatalyst calls.
#include <unistd.h>

#include "catalyst/implementation/channels.hpp"
#include "catalyst/recording/sources.hpp"
#include "wavepatch/mpi.hpp"
#include "wavepatch/support/float_environment.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

constexpr int kOk = 0;
/// libcatalyst has no status for a failure of the implementation; ParaView's own start here too.
constexpr int kFailed = 100;

std::optional<Recorder> recorder;
bool speaks = true;
/// Something has failed where the simulation could not hear of it. catalyst_finalize tells it.
bool has_unheard_failure = false;

/// Null for a simulation without MPI.
CommunicatorPtr communicator_of(Node catalyst) {
  if (!mpi_is_running()) return nullptr;
  const std::optional<std::int64_t> handle = catalyst["mpi_comm"].integer();
  MPI_Comm given = handle ? MPI_Comm_f2c(static_cast<MPI_Fint>(*handle)) : MPI_COMM_WORLD;
  if (given == MPI_COMM_NULL || given == MPI_Comm{}) {
    catalyst["mpi_comm"].refuse("is no communicator; pass the result of MPI_Comm_c2f");
  }
  return mpi_communicator(given);
}

std::vector<std::string> texts_of(Node node) {
  if (node.is_text()) return {node.text()};
  std::vector<std::string> texts;
  for (const auto& child : node.children()) {
    for (std::string& text : texts_of(child.second)) texts.push_back(std::move(text));
  }
  const Leaf leaf = node.is_numbers() ? node.leaf() : Leaf{};
  for (std::int64_t i = 0; i < leaf.count; ++i) {
    texts.push_back(with_type(leaf.type, [&](auto zero) {
      return concat(+load<decltype(zero)>(leaf.first + i * leaf.stride));
    }));
  }
  return texts;
}

void add_settings(Node parent, const Settings::Key& prefix, Settings& settings) {
  for (const auto& [name, node] : parent.children()) {
    Settings::Key key = prefix;
    key.push_back(name);
    if (node.is_text()) {
      settings.set(key, node.text());
    } else if (node.is_list() || node.is_numbers()) {
      settings.set_list(key, texts_of(node));
    } else {
      add_settings(node, key, settings);
    }
  }
}

/// Many simulations can pass nothing but scripts, so one that is JSON holds settings.
Settings settings_of(Node root) {
  Settings settings;
  add_settings(root["catalyst"]["wavepatch"], {}, settings);
  std::vector<std::string> files = settings.take({"config"});
  for (const auto& [name, script] : root["catalyst"]["scripts"].children()) {
    const std::string path = script.is_text() ? script.text() : script["filename"].text();
    if (path.ends_with(".json")) {
      files.push_back(path);
    } else if (!path.empty()) {
      print_report(Severity::warning,
                   concat("the script ", quote(path), " needs ParaView, and is not run"));
    }
  }
  if (root["catalyst"]["pipelines"]) {
    print_report(Severity::warning, "catalyst/pipelines need ParaView, and are not run");
  }
  if (root["wavepatch"]) reject("settings belong under catalyst/wavepatch, not under wavepatch");
  settings.set_list({"config"}, files);
  return settings;
}

void end_run() {
  if (recorder && !recorder->finish()) has_unheard_failure = true;
  recorder.reset();
}

bool finalize(Node /*root*/) {
  if (recorder) require_thread_may_call_mpi();
  end_run();
  return !std::exchange(has_unheard_failure, false);
}

void start(const CommunicatorPtr& communicator, Settings settings) {
  recorder.emplace(communicator, std::move(settings));
  // Some simulations end MPI first.
  at_mpi_finalize(end_run);
}

/// Some start MPI after Catalyst. Each rank would then write its part as if it were the whole.
void join_ranks_that_started_late() {
  if (!recorder || recorder->communicator() != nullptr || !mpi_is_running()) return;
  Settings settings = recorder->settings();
  end_run();
  const CommunicatorPtr world = mpi_communicator(MPI_COMM_WORLD);
  speaks = world->rank() == 0;
  start(world, std::move(settings));
}

bool initialize(Node root) {
  require_thread_may_call_mpi();
  end_run();
  const CommunicatorPtr communicator = communicator_of(root["catalyst"]);
  Ranks::with(communicator, [&](const Ranks& ranks) {
    speaks = ranks.rank() == 0;
    in_context([] { return "nothing will be written"; },
               [&] {
                 Settings settings = gather_settings(ranks, [&] { return settings_of(root); });
                 start(communicator, std::move(settings));
               });
  });
  return true;
}

bool record(Node root) {
  if (!recorder) return false;
  Failure wrong_thread;
  wrong_thread.guard(require_thread_may_call_mpi);
  if (const std::optional<Error>& error = wrong_thread.error()) {
    recorder->say(Severity::error, concat("a step was not written: ", error->what()));
    return false;
  }
  join_ranks_that_started_late();
  try {
    return recorder->record(frames_of(root["catalyst"], *recorder));
  } catch (const Error& error) {
    recorder->say(Severity::error, concat("a step was not written: ", error.what()));
    return !recorder->settings_of({}).strict;
  }
}

bool execute(Node root) {
  const bool good = record(root);
  // libcatalyst's worker thread does not pass the status on.
  if (!good && gettid() != getpid()) has_unheard_failure = true;
  return good;
}

bool about(Node root) {
  root.set_text("catalyst/implementation", "wavepatch");
  root.set_text("catalyst/wavepatch/version", WAVEPATCH_VERSION);
  root.append_text("catalyst/capabilities", "wavepatch");
  return true;
}

bool results(Node /*root*/) {
  return true;
}

/// No exception may reach the simulation, and none of its floating-point traps may fire in here.
template <bool (*Call)(Node)>
int guarded(const void* node) {
  const DefaultFloatEnvironment environment;
  bool good = false;
  Failure failure;
  failure.guard([&] { good = Call(Node(node)); });
  const std::optional<Error>& error = failure.error();
  if (error && speaks) print_report(Severity::error, error->what());
  return good ? kOk : kFailed;
}

}  // namespace

/// The layout of libcatalyst's `struct catalyst_impl`.
struct Implementation {
  int version;
  std::array<int (*)(const void*), 5> functions;
  /// From version 2 on.
  std::uint64_t conduit_is_external;
};

/// The oldest loaders take only version 1, which later ones read as a bundled Conduit.
static Implementation describe() noexcept {
  const bool external = conduit_is_external();
  return {
      external ? 2 : 1,
      {guarded<initialize>, guarded<execute>, guarded<finalize>, guarded<about>, guarded<results>},
      external ? 1U : 0U};
}

extern "C" {
/// Set while the library is loaded, before libcatalyst reads it.
Implementation catalyst_api_impl = describe();
}

}  // namespace wavepatch::in_situ
