// Steps with shared parts, when their writer is killed or the system fails it at any operation.

#include <cerrno>

#include "tests/faults/scenarios.hpp"
#include "tests/support/static_mesh.hpp"
#include "wavepatch/remove.hpp"

namespace wavepatch::testing {
namespace {

struct SharingCase {
  const char* name;
  Mode mode;
  Repeat repeat;
  /// Several are a series.
  Shapes written;
  Shapes after;
  Shapes set_aside{};
  std::int64_t keep = 0;
  /// In place of writing.
  std::vector<std::int64_t> removed{};
};

const Shapes kBefore{{0, 1}, {1, 1}, {2, 2}};

const std::vector<SharingCase> kSharingCases{
    {"a new part", Mode::append, Repeat::refuse, {{3, 3}}, {{0, 1}, {1, 1}, {2, 2}, {3, 3}}},
    {"the first user goes", Mode::append, Repeat::replace, {{0, 2}}, {{0, 2}, {1, 1}, {2, 2}}},
    {"the last user goes", Mode::append, Repeat::replace, {{2, 3}}, {{0, 1}, {1, 1}, {2, 3}}},
    {"rewinding", Mode::append, Repeat::rewind, {{1, 3}}, {{0, 1}, {1, 3}}, {{1, 1}, {2, 2}}},
    {"a series", Mode::overwrite, Repeat::refuse, {{5, 3}, {6, 3}}, {{5, 3}, {6, 3}}},
    {"keeping the part of a step that goes",
     Mode::append,
     Repeat::refuse,
     {{3, 2}},
     {{3, 2}},
     {},
     1},
    {"keeping the end of a series",
     Mode::append,
     Repeat::refuse,
     {{3, 2}, {4, 3}, {5, 4}, {6, 4}, {7, 5}},
     {{6, 4}, {7, 5}},
     {},
     2},
    {"keeping after a rewind",
     Mode::append,
     Repeat::rewind,
     {{2, 3}, {3, 3}},
     {{3, 3}},
     {{2, 2}},
     1},
    {"removing", Mode::append, Repeat::refuse, {}, {{1, 1}}, {}, 0, {0, 2}},
    {"removing all", Mode::append, Repeat::refuse, {}, {}, {}, 0, {0, 1, 2}},
};

class SharingUnderFaults : public InScratch {
 protected:
  void write_case(const SharingCase& one) const {
    if (!one.removed.empty()) {
      remove_steps(path, one.removed);
      return;
    }
    WriteOptions options = terrain_options(one.mode, one.repeat);
    options.keep = one.keep;
    options.sync = true;
    WritePipeline writer(nullptr, path, options, declare_terrain);
    if (one.written.size() > 1) writer.begin_series();
    for (const auto& [step, shape] : one.written) writer.write(TerrainStep(step, shape).step);
    if (one.written.size() > 1) writer.commit_series();
  }

  /// The steps are whole, and the next writer leaves just the parts that they use.
  void expect_recovery(const SharingCase& one) const {
    Shapes found = read_shapes(path);
    const bool committed = found != kBefore;
    ASSERT_EQ(found, committed ? one.after : kBefore);
    write_shapes(path, {{100, found[100] = 9}});
    EXPECT_EQ(read_shapes(path), found);
    std::set<std::int64_t> used;
    for (const auto& [step, shape] : found) used.insert(shape);
    EXPECT_EQ(shared_folders(path).size(), used.size());
    EXPECT_EQ(names_in(path + "/steps").size(), found.size() + 1);
    if (!committed || one.set_aside.empty()) return;
    EXPECT_EQ(read_shapes(fs::directory_iterator(fs::path(path) / "set-aside")->path()),
              one.set_aside);
  }

  /// `run(case, n)` has a fault at its nth change to the files, or returns true.
  void sweep(const std::function<bool(const SharingCase&, int)>& run) const {
    for (const SharingCase& one : kSharingCases) {
      for (int number = 0; !HasFailure(); ++number) {
        SCOPED_TRACE(concat(one.name, ", operation ", number));
        fs::remove_all(path);
        write_shapes(path, kBefore);
        const bool untouched = run(one, number);
        ASSERT_FALSE(untouched && (number == 0 || read_shapes(path) != one.after));
        expect_recovery(one);
        if (untouched) break;
      }
    }
  }
};

TEST_F(SharingUnderFaults, AKillLosesNoPartAndLeavesNoneBehind) {
  sweep([&](const SharingCase& one, int number) {
    const int status = Child([&] {
                         const Injection injection(path, kill_at(number));
                         write_case(one);
                         return 0;
                       }).wait();
    EXPECT_LE(status, 0);
    return status != Child::kKilled;
  });
}

TEST_F(SharingUnderFaults, NorDoesAFullDisk) {
  sweep([&](const SharingCase& one, int number) {
    const Injection injection(path, [&](const Operation& operation) {
      const bool takes_room = operation.changes_files() && operation.call != Call::remove;
      return takes_room && number-- == 0 ? ENOSPC : kProceed;
    });
    Failure().guard([&] { write_case(one); });
    return number >= 0;
  });
}

}  // namespace
}  // namespace wavepatch::testing
