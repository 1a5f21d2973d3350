// Removing steps when the system fails, and beside damage and readers.
#include <fstream>

#include "tests/faults/scenarios.hpp"
#include "tests/support/static_mesh.hpp"
#include "wavepatch/remove.hpp"

namespace wavepatch::testing {
namespace {

class Removing : public InScratch {
 protected:
  [[nodiscard]] fs::path metadata_of(std::int64_t step) const {
    for (const StepRecord& record : Committed(path).all()) {
      if (record.step == step) return fs::path(path) / record.directory() / kStepMetadataName;
    }
    return {};
  }

  [[nodiscard]] std::uintmax_t bytes_of_steps() const {
    std::uintmax_t bytes = 0;
    for (const auto& entry : fs::recursive_directory_iterator(path + "/steps")) {
      if (entry.is_regular_file()) bytes += entry.file_size();
    }
    return bytes;
  }

  /// Checks that it frees what it says, and what a dry run has said.
  Removal remove_checked(const std::vector<std::int64_t>& steps) const {
    const std::uintmax_t before = bytes_of_steps();
    const Removal planned = remove_steps(path, steps, {.dry_run = true});
    EXPECT_EQ(bytes_of_steps(), before);
    Removal removal = remove_steps(path, steps);
    EXPECT_EQ(removal.freed_bytes, before - bytes_of_steps());
    EXPECT_EQ(removal.freed_bytes, planned.freed_bytes);
    return removal;
  }
};

TEST_F(Removing, AFailureAtAnyOperationSaysWhetherTheStepsAreGone) {
  pretend({.is_in_a_hurry = true});  // A lock that could not be given up has to run out.
  for (const bool lasting : {false, true}) {
    std::set<bool> outcomes_of_failures;
    for (int number = 0, left = -1; left < 0 && !HasFailure(); ++number) {
      SCOPED_TRACE(concat("operation ", number, lasting ? " and all later ones" : ""));
      kRemoving.prepare(path);
      left = number;
      bool removed = true;
      try {
        const Injection injection(path, [&](const Operation& /*operation*/) {
          return --left == -1 || (lasting && left < 0) ? EIO : kProceed;
        });
        kRemoving.run(path);
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::io) << error.what();
        removed = std::string_view(error.what()).starts_with("the steps are removed");
        outcomes_of_failures.insert(removed);
      }
      ASSERT_EQ(read_versions(path), removed ? kRemoving.after : kRemoving.before);
      expect_recovery(path, kRemoving, read_versions(path));
    }
    EXPECT_EQ(outcomes_of_failures.size(), 2);
  }
}

TEST_F(Removing, TheNewLogIsOnDiskBeforeTheCommitAndThatBeforeAFileGoes) {
  kRemoving.prepare(path);
  std::string order;
  const Injection injection(path, [&](const Operation& operation) {
    const auto& [call, file, target] = operation;
    if (call == Call::sync && file.filename().string().starts_with("steps-")) order += "log ";
    if (call == Call::sync && file.filename() == kNextManifestName) order += "manifest ";
    if (call == Call::sync && file == path) order += "folder ";
    if (target.filename() == kManifestName) order += "commit ";
    if (call == Call::remove && file.string().starts_with(path + "/steps")) order += "delete ";
    return kProceed;
  });
  kRemoving.run(path);
  EXPECT_TRUE(order.starts_with("log folder manifest commit folder delete")) << order;
}

TEST_F(Removing, ASharedPartGoesWithTheLastStepThatUsesIt) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  const Removal first = remove_checked({0});
  EXPECT_EQ(shared_folders(path).size(), 2);
  EXPECT_GT(remove_checked({1}).freed_bytes, first.freed_bytes + 1000);
  EXPECT_EQ(shared_folders(path).size(), 1);
  EXPECT_EQ(read_shapes(path), (Shapes{{2, 2}}));
  EXPECT_EQ(remove_checked({2}).remaining_steps, 0);
  EXPECT_EQ(names_in(path + "/steps"), std::vector<std::string>());
}

TEST_F(Removing, ADamagedStepKeepsThePartsThatItMayUseUntilItGoesToo) {
  for (const bool is_a_stranger : {false, true}) {
    fs::remove_all(path);
    write_shapes(path, {{0, 1}, {1, 1}, {2, 2}, {3, 3}});
    const fs::path file = metadata_of(1);
    const Bytes sound = read_file(file, 1 << 20);
    const Bytes wrong = is_a_stranger ? read_file(metadata_of(3), 1 << 20) : Bytes(10);
    std::ofstream(file) << text_of(wrong);
    EXPECT_GT(remove_checked({0, 2}).left_bytes, 0);
    std::ofstream(file) << text_of(sound);
    EXPECT_EQ(read_shapes(path), (Shapes{{1, 1}, {3, 3}}));

    std::ofstream(file) << text_of(wrong);
    EXPECT_EQ(remove_checked({1}).left_bytes, 0);
    EXPECT_EQ(read_shapes(path), (Shapes{{3, 3}}));
    EXPECT_EQ(shared_folders(path).size(), 1);
  }
}

TEST_F(Removing, AReaderThatMissesASharedPartDuringAnotherRemovalIsStale) {
  write_shapes(path, {{0, 1}, {1, 2}, {2, 3}});
  Storage storage(path, {});
  const std::string part = shared_parts_of(metadata_of(0).parent_path()).at(0).metadata_file();
  const fs::path last = metadata_of(2);
  remove_steps(path, {0});
  bool raced = false;
  const Injection injection(path, [&](const Operation& operation) {
    if (operation.path != last || std::exchange(raced, true)) return kProceed;
    remove_steps(path, {2});
    return kProceed;
  });
  EXPECT_TRUE(
      fails_with(ErrorKind::stale, "refresh", [&] { std::ignore = storage.read_whole(part); }));
  EXPECT_TRUE(raced);
}

}  // namespace
}  // namespace wavepatch::testing
