#include "core/format/json.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

class Damage : public InScratch {
 protected:
  static void replace(const fs::path& file, ByteSpan bytes) {
    fs::remove(file);
    write_new_file(file, bytes, false);
  }

  /// Reading gives the right values or names the file, and opening or verifying always names it.
  void expect_noticed(const fs::path& file, const std::vector<float>& expected) const {
    const auto names_file = [&](std::string_view message) {
      return message.find(file.string()) != std::string_view::npos;
    };
    try {
      const Step step = Dataset(path, {.threads = 1}).last_step();
      const std::vector<std::string> findings = step.verify();
      ASSERT_FALSE(findings.empty());
      EXPECT_TRUE(names_file(findings[0])) << findings[0];
      EXPECT_EQ(step.field().read<float>(kAll), expected);
    } catch (const Error& error) {
      EXPECT_TRUE(error.kind() == ErrorKind::damaged && names_file(error.what())) << error.what();
    }
  }

  static constexpr Box kAll{{}, {20, 12, 9}};
  std::vector<float> samples_ = sample<float>(kAll, turbulent);
};

TEST_F(Damage, EveryFlippedByteAndEveryCutNamesItsFile) {
  write(kAll.hi, samples_, {.tolerance = 0.1}, {.patch = {16, 16, 16}, .files = 2});
  const std::vector<float> expected = read_all<float>();
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.is_regular_file() && entry.file_size() > 0) files.push_back(entry.path());
  }
  ASSERT_EQ(files.size(), 5);
  for (const fs::path& file : files) {
    const Bytes original = read_file(file, 1 << 20);
    for (std::size_t at = 0; at < original.size() && !HasFailure(); ++at) {
      SCOPED_TRACE(concat(file.string(), " at ", at));
      Bytes flipped = original;
      flipped[at] ^= static_cast<std::byte>(1 << at % 8);
      replace(file, flipped);
      expect_noticed(file, expected);
      replace(file, ByteSpan(original).first(at));
      expect_noticed(file, expected);
    }
    fs::remove(file);
    if (file.filename() != "manifest.json") expect_noticed(file, expected);
    replace(file, original);
  }
  EXPECT_TRUE(Dataset(path).last_step().verify().empty());
}

TEST_F(Damage, AFileFromAnotherStepIsNoticedAndOtherRegionsStayReadable) {
  const auto second_file = [&] {
    return fs::directory_iterator(path + "/steps")->path() / "data-1.bin";
  };
  const WriteOptions storage{.patch = {16, 16, 16}, .files = 2};
  write(kAll.hi, sample<float>(kAll, smooth), {.codec = Codec::none}, storage);
  const Bytes foreign = read_file(second_file(), 1 << 20);
  write(kAll.hi, samples_, {.codec = Codec::none}, storage);
  replace(second_file(), foreign);
  EXPECT_TRUE(
      fails_with(ErrorKind::damaged, "data-1.bin", [&] { std::ignore = read_all<float>(); }));
  const Box intact{{}, {16, 12, 9}};
  EXPECT_EQ(open().read<float>(intact), subsample(samples_, kAll, intact, 0));
}

TEST_F(Damage, ADamagedLogLineLosesOnlyItsStep) {
  {
    Writer writer(path, {.sync = false});
    for (int step = 0; step < 7; ++step) writer.write(whole_step(step, kAll.hi, samples_));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (entry.path().extension() == ".txt")
      File(entry.path(), File::Access::update).write(3 * 97, bytes_of("x"));
  }
  const Dataset dataset(path);
  for (const int step : {0, 1, 2, 4, 5, 6}) EXPECT_EQ(dataset.step(step).info().step, step);
  EXPECT_TRUE(fails_with(ErrorKind::damaged, "line 4", [&] { std::ignore = dataset.step(3); }));
}

TEST_F(Damage, ANewerFormatIsRefusedByName) {
  write(kAll.hi, samples_);
  replace(path + "/manifest.json", seal({{"format", "wavepatch"}, {"version", 99}}));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "version 99", [&] { std::ignore = open(); }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "version 99", [&] { write(kAll.hi, samples_); }));
}

}  // namespace
}  // namespace wavepatch::testing
