#include "tests/faults/scenarios.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <set>

#include "wavepatch/remove.hpp"
#include "writer/commit/committed.hpp"

namespace wavepatch::testing {
namespace {

const Versions kRun{{0, 1}, {50, 2}, {100, 3}};
/// Much like the name of a data file.
constexpr const char* kUsersFile = "data-0.bin.txt";

std::int64_t count_users_files(const fs::path& dataset) {
  const fs::recursive_directory_iterator entries(dataset);
  return std::count_if(begin(entries), end(entries),
                       [](const auto& entry) { return entry.path().filename() == kUsersFile; });
}

std::set<std::string> names_besides_the_users(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  names.erase(kUsersFile);
  return names;
}

void expect_exact(const Step& step, std::int64_t version) {
  const Field field = step.field();
  const Payload expected(0, version, {.edge = field.extent().hi[1]});
  EXPECT_TRUE(field.read<float>(field.extent()) == expected.samples);
  const Particles particles = step.particles().read();
  const std::span read = particles.values<double>(kPosition);
  std::vector<double> positions(read.begin(), read.end());
  std::sort(positions.begin(), positions.end());
  EXPECT_TRUE(positions == expected.positions);
}

/// Files with their contents, each after its folder.
using Image = std::vector<std::pair<fs::path, std::optional<Bytes>>>;

Image write_image(const fs::path& dataset, const Versions& versions) {
  {
    Writer writer(dataset, appending());
    for (const auto& [number, version] : versions) Payload(number, version).write(writer);
  }
  std::ofstream(dataset / kUsersFile) << "mine";
  for (const auto& entry : fs::directory_iterator(dataset / "steps")) {
    std::ofstream(entry.path() / kUsersFile) << "mine";
  }
  Image image;
  for (const auto& entry : fs::recursive_directory_iterator(dataset)) {
    image.emplace_back(entry.path().lexically_relative(dataset), std::nullopt);
    if (entry.is_regular_file()) image.back().second = read_file(entry.path(), 1 << 20);
  }
  fs::remove_all(dataset);
  return image;
}

}  // namespace

const Scenario kCreating{"creating", Mode::create, Repeat::refuse, 50, {}, {{50, kNewVersion}}};
const Scenario kAppending{"appending",    Mode::append,
                          Repeat::refuse, 150,
                          kRun,           {{0, 1}, {50, 2}, {100, 3}, {150, kNewVersion}}};
const Scenario kOverwriting{"overwriting", Mode::overwrite,    Repeat::refuse, 50,
                            kRun,          {{50, kNewVersion}}};
const Scenario kReplacing{"replacing", Mode::append, Repeat::replace,
                          50,          kRun,         {{0, 1}, {50, kNewVersion}, {100, 3}}};
const Scenario kRewinding{
    "rewinding",        Mode::append, Repeat::rewind, 50, kRun, {{0, 1}, {50, kNewVersion}},
    {{50, 2}, {100, 3}}};
const Scenario kKeeping{.name = "keeping",
                        .step = 150,
                        .before = kRun,
                        .after = {{100, 3}, {150, kNewVersion}},
                        .keep = 2};
const Scenario kRemoving{
    .name = "removing", .before = kRun, .after = {{50, 2}}, .removed = {0, 100}};

const std::vector<Scenario>& all_scenarios() {
  static const std::vector all{kCreating,  kAppending, kOverwriting,
                               kReplacing, kRewinding, kKeeping};
  return all;
}

std::vector<Scenario> all_scenarios_and_removal() {
  std::vector<Scenario> all = all_scenarios();
  all.push_back(kRemoving);
  return all;
}

WriteOptions appending(int ranks) {
  return kAppending.options(ranks);
}

WriteOptions Scenario::options(int ranks) const {
  return {.mode = mode, .repeat = repeat, .patch = {4, 4, 4}, .files = ranks, .keep = keep};
}

void Scenario::run(const fs::path& dataset, bool async) const {
  if (!removed.empty()) {
    remove_steps(dataset, removed);
    return;
  }
  Writer writer(dataset, options());
  Payload(step, kNewVersion).write(writer, async);
}

void Scenario::prepare(const fs::path& dataset) const {
  fs::remove_all(dataset);
  if (before.empty()) return;
  // Copied, since thousands of trials would spend most of their time on writing it.
  static std::map<Versions, Image> images;
  if (!images.contains(before)) images[before] = write_image(dataset, before);
  fs::create_directory(dataset);
  for (const auto& [file, bytes] : images[before]) {
    if (bytes) {
      write_new_file(dataset / file, *bytes, false);
    } else {
      fs::create_directory(dataset / file);
    }
  }
  // It is to be an original, and no copy.
  Manifest manifest = read_manifest_of(dataset);
  manifest.inode = inode_of(dataset);
  std::ofstream(dataset / kManifestName) << text_of(serialise(manifest));
}

Payload::Payload(std::int64_t number, std::int64_t version, const Share& share)
    : step{.step = number, .attributes = {{"version", version}}} {
  const auto [rank, ranks, edge] = share;
  const Box slab{{0, 0, edge * rank / ranks}, {3 * edge, edge, edge * (rank + 1) / ranks}};
  samples = sample<float>(slab, [&](const Index3& at) { return noise(at, version); });
  step.add_grid({.points = {3 * edge, edge, edge}})
      .add_field<float>("f")
      .add_box(slab, samples.data());
  // They rise, so that sorting undoes the writer's order.
  for (std::int64_t i = rank; i < edge * edge * edge / 4; i += ranks) {
    const auto x = static_cast<double>(10 * i + version);
    positions.insert(positions.end(), {x, x + 0.5});
  }
  step.add_particles("p")
      .add_field<double>(kPosition, {.components = 2})
      .add_array(std::ssize(positions) / 2, positions.data());
}

void Payload::write(Writer& writer, bool async) const {
  if (async) {
    writer.write_async(step);
    writer.wait();
  } else {
    writer.write(step);
  }
}

Versions read_versions(const fs::path& dataset) {
  Versions found;
  if (!fs::exists(dataset / "manifest.json")) return found;
  const Dataset opened(dataset, {.threads = 1});
  for (const StepEntry& entry : opened.steps()) {
    const Step step = opened.step(entry.step);
    const auto version = std::get<std::int64_t>(step.info().attributes.at("version"));
    EXPECT_TRUE(found.emplace(entry.step, version).second) << entry.step << " is there twice";
    expect_exact(step, version);
  }
  return found;
}

void expect_no_leftovers(const fs::path& dataset) {
  std::set<std::string> top = names_besides_the_users(dataset);
  for (const char* name : {"manifest.json", "steps", "writers", "set-aside"}) top.erase(name);
  const Manifest manifest = read_manifest_of(dataset);
  EXPECT_EQ(top,
            (std::set{log_name(manifest.log), closed_mark_name(manifest.log, manifest.steps)}));
  EXPECT_EQ(names_besides_the_users(dataset / "writers"), std::set<std::string>());
  std::int64_t steps = 0;
  for (const auto& entry : fs::directory_iterator(dataset / "steps")) {
    const bool is_the_users =
        fs::exists(entry.path() / kUsersFile) && names_besides_the_users(entry.path()).empty();
    if (!is_the_users) ++steps;
  }
  EXPECT_EQ(steps, Dataset(dataset).step_count());
}

void expect_recovery(const fs::path& dataset, const Scenario& scenario, Versions found) {
  const bool committed = found != scenario.before;
  {
    Writer next(dataset, appending());
    EXPECT_EQ(next.last_step().value_or(-1), found.empty() ? -1 : found.rbegin()->first);
    Payload(1'000'000, 7).write(next);
  }
  found[1'000'000] = 7;
  EXPECT_EQ(read_versions(dataset), found);
  expect_no_leftovers(dataset);
  EXPECT_EQ(count_users_files(dataset), scenario.before.empty() ? 0 : scenario.before.size() + 1);
  if (committed && !scenario.set_aside.empty()) {
    const std::set<std::string> aside = names_besides_the_users(dataset / "set-aside");
    ASSERT_EQ(aside.size(), 1);
    EXPECT_EQ(read_versions(dataset / "set-aside" / *aside.begin()), scenario.set_aside);
  } else {
    EXPECT_FALSE(fs::exists(dataset / "set-aside"));
  }
}

Child::Child(const std::function<int()>& work) : process_(fork()) {
  if (process_ < 0) throw std::runtime_error("cannot fork");
  if (process_ > 0) return;
  try {
    _exit(work());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  _exit(99);
}

Child::~Child() {
  signal(SIGKILL);
  if (process_ > 0) waitpid(process_, nullptr, 0);
}

int Child::wait() {
  int status = 0;
  waitpid(process_, &status, WUNTRACED);
  if (WIFSTOPPED(status)) return kStopped;
  process_ = 0;
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
  return kKilled;
}

void Child::signal(int number) const {
  if (process_ > 0) kill(process_, number);
}

bool write_in_child(const fs::path& dataset, const Scenario& scenario, bool async,
                    const Hook& hook) {
  const int status = Child([&] {
                       const Injection injection(dataset, hook);
                       scenario.run(dataset, async);
                       return 0;
                     }).wait();
  EXPECT_LE(status, 0);
  return status != Child::kKilled;
}

}  // namespace wavepatch::testing
