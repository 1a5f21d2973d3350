#include "reader/catalogue/catalogue.hpp"
#include "tests/support/clouds.hpp"
#include "wavepatch/verify.hpp"

namespace wavepatch::testing {
namespace {

constexpr int kSteps = 3;
constexpr std::int64_t kParticles = 6;

/// One read, and whether a finding says that it is lost.
struct Probe {
  std::function<Bytes(const Step&)> read;
  std::function<bool(const Finding&)> is_lost;
  Bytes expected{};
};

std::vector<Probe> probes_of(const StepInfo& step) {
  std::vector<Probe> probes;
  const auto add = [&](const GridInfo& grid, const std::string& name, const Box& box, int level) {
    const auto read = [=](const Step& from) {
      const std::vector<float> values = from.field(name).read<float>(box, level);
      const ByteSpan bytes = std::as_bytes(std::span(values));
      return Bytes(bytes.begin(), bytes.end());
    };
    probes.push_back({read, [=, holder = grid.name](const Finding& loss) {
                        return loss.mesh && loss.mesh->name == holder &&
                               loss.field.value_or(name) == name && loss.box &&
                               loss.level >= level && !loss.box->intersection(box).empty();
                      }});
  };
  for (const GridInfo& grid : step.grids) {
    for (const FieldInfo& field : grid.fields) {
      const PatchGrid patches(grid, field.centering);
      for (int level = 0; level <= grid.max_level(); ++level) {
        for (std::int64_t p = 0; p < patches.count(); ++p)
          add(grid, field.name, patches.box(p), level);
      }
    }
  }
  for (const ParticleSetInfo& set : step.particles) {
    for (const FieldInfo& field : set.fields) {
      for (std::int64_t count = 1; count <= set.count; ++count) {
        const ParticleQuery query{.range = {0, count}, .fields = {field.name}};
        probes.push_back(
            {[=](const Step& from) { return from.particles().read(query).columns[0].bytes; },
             [=, name = field.name](const Finding& loss) {
               return loss.rows > 0 && loss.field.value_or(name) == name &&
                      loss.places.first < count;
             }});
      }
    }
  }
  return probes;
}

/// Step 0 has several levels and fields, step 1 an overview, and step 2 particles.
void write_steps(const fs::path& path, std::int64_t seed) {
  const auto values = [&](const Index3& size) {
    return sample<float>({{}, size},
                         [&](const Index3& at) { return smooth(at) + noise(at, seed); });
  };
  const Index3 size{20, 12, 9};
  const std::vector<float> samples = values(size);
  OutputStep first = whole_step(0, size, samples, {.tolerance = 0.5});
  first.grids[0]
      .add_field<float>("g", {.centering = Centering::cell, .tolerance = 2, .codec = Codec::zfp})
      .add_box({{}, {19, 11, 8}}, samples.data());
  Writer(path, {.patch = {16, 16, 16}, .files = 2, .sync = false}).write(first);
  Writer(path, {.mode = Mode::append, .patch = {8, 8, 8}, .files = 17, .sync = false})
      .write(whole_step(1, {130, 1, 1}, values({130, 1, 1}), {.tolerance = 0.5}));
  const std::vector<Particle> particles = cloud(seed, seed + kParticles);
  OutputStep last = step_of(particles, {.tolerance = 0.01});
  last.step = 2;
  Writer(path, {.mode = Mode::append, .files = 1, .sync = false}).write(last);
}

std::vector<fs::path> files_of(const fs::path& path) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with("closed-"))
      files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

class Damage : public InScratch {
 protected:
  Damage() {
    write_steps(path, 0);
    for (int number = 0; number < kSteps; ++number) {
      const Step step = Dataset(path).step(number);
      probes_[number] = probes_of(step.info());
      for (Probe& probe : probes_[number]) probe.expected = probe.read(step);
    }
  }

  static void replace(const fs::path& file, ByteSpan bytes) {
    fs::remove(file);
    write_new_file(file, bytes, false);
  }

  /// Either `work` succeeds, or it says that `file` is damaged.
  template <class Work>
  static bool succeeds(const fs::path& file, const Work& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      const std::string message = error.what();
      EXPECT_TRUE(error.kind() == ErrorKind::damaged &&
                  message.find(file.string()) != std::string::npos)
          << message;
      return false;
    }
  }

  /// Verifying names the file and all that is lost; everything else has the right values.
  void expect_findings(const fs::path& file, const Step& step, int number) {
    const std::vector<Finding> findings = Verification(path, {.step = number}).findings;
    EXPECT_FALSE(findings.empty());
    for (const Finding& finding : findings) {
      EXPECT_EQ(fs::path(path) / finding.file, file);
      EXPECT_NE(finding.message().find(file.string()), std::string::npos) << finding.message();
    }
    for (const Probe& probe : probes_[number]) {
      const bool reads = succeeds(file, [&] { EXPECT_TRUE(probe.read(step) == probe.expected); });
      EXPECT_NE(reads, std::any_of(findings.begin(), findings.end(), probe.is_lost));
    }
  }

  /// Returns how many steps can still be opened.
  int expect_noticed(const fs::path& file) {
    std::optional<Dataset> dataset;
    if (!succeeds(file, [&] { dataset.emplace(path, ReadOptions{.threads = 1}); })) {
      EXPECT_EQ(file.parent_path(), path);
      EXPECT_TRUE(fails_with(ErrorKind::damaged, "wavepatch repair", [&] { Dataset{path}; }));
      return 0;
    }
    const std::vector<StepEntry> listed = dataset->steps();
    EXPECT_EQ(listed.size(), kSteps);
    int opened = 0;
    bool verified = false;
    for (int number = 0; number < kSteps; ++number) {
      const bool holds_file =
          file.parent_path().filename().string().starts_with(concat("00000", number));
      std::optional<Step> step;
      if (!succeeds(file, [&] { step = dataset->step_at(number); })) {
        EXPECT_TRUE(holds_file || file.extension() == ".txt");
        continue;
      }
      ++opened;
      EXPECT_EQ(listed[number].step, number);
      const Probe& probe = probes_[number].back();
      EXPECT_TRUE(holds_file || probe.read(*step) == probe.expected);
      if (holds_file) expect_findings(file, *step, number);
      verified = verified || holds_file;
    }
    EXPECT_TRUE(verified || opened < kSteps);
    return opened;
  }

  std::array<std::vector<Probe>, kSteps> probes_;
};

TEST_F(Damage, EveryFlippedByteEveryCutAndEveryMissingFileIsNamedWithWhatItLoses) {
  const std::vector<fs::path> files = files_of(path);
  ASSERT_EQ(files.size(), 2 + kSteps + 2 + 17 + 1 + 1);
  for (const fs::path& file : files) {
    const Bytes original = read_file(file, 1 << 20);
    const bool is_log = file.extension() == ".txt";
    for (std::size_t at = 0; at < original.size() && !HasFailure(); ++at) {
      SCOPED_TRACE(concat(file.string(), " at ", at));
      Bytes flipped = original;
      flipped[at] ^= static_cast<std::byte>(1 << at % 8);
      replace(file, flipped);
      const int after_flip = expect_noticed(file);
      replace(file, ByteSpan(original).first(at));
      const int after_cut = expect_noticed(file);
      EXPECT_TRUE(!is_log ||
                  (after_flip == kSteps - 1 && std::cmp_equal(after_cut, at / kLogLineSize)));
    }
    SCOPED_TRACE(file.string() + " is missing");
    fs::remove(file);
    expect_noticed(file);
    replace(file, original);
  }
  for (int step = 0; step < kSteps; ++step) EXPECT_TRUE(Dataset(path).step(step).verify().empty());
}

TEST_F(Damage, AnyOtherFileOfThisOrAnotherDatasetIsNoticed) {
  write_steps(scratch_ / "other.wvp", 1);
  std::vector<Bytes> strangers;
  for (const fs::path& file : files_of(scratch_)) strangers.push_back(read_file(file, 1 << 20));
  for (const fs::path& file : files_of(path)) {
    const Bytes original = read_file(file, 1 << 20);
    for (const Bytes& stranger : strangers) {
      if (stranger == original || HasFailure()) continue;
      SCOPED_TRACE(concat(file.string(), " from file ", &stranger - strangers.data()));
      replace(file, stranger);
      expect_noticed(file);
    }
    replace(file, original);
  }
}

TEST_F(Damage, ALostOverviewIsMadeFromThePatches) {
  const auto coarse = [&] {
    return Dataset(path).step(1).field().read<float>({{}, {130, 1, 1}}, 3);
  };
  const std::vector<float> expected = coarse();
  for (const fs::path& file : files_of(path)) {
    if (file.filename() == "overview.bin") fs::remove(file);
  }
  EXPECT_EQ(coarse(), expected);
  EXPECT_EQ(Dataset(path).step(1).verify().size(), 1);
}

TEST_F(Damage, ADamagedLogLineIsListedAndNeverPassedOver) {
  const std::string log = log_name(read_manifest(*open_directory(path)).log);
  File(fs::path(path) / log, File::Access::update).write(2 * kLogLineSize, bytes_of("x"));
  const Dataset dataset(path);
  for (const int step : {0, 1}) EXPECT_EQ(dataset.step(step).info().step, step);
  EXPECT_EQ(dataset.steps()[2].step, -1);
  EXPECT_TRUE(std::isnan(dataset.steps()[2].time));
  EXPECT_TRUE(fails_with(ErrorKind::damaged, "line 3", [&] { std::ignore = dataset.step(2); }));
  EXPECT_TRUE(fails_with(ErrorKind::damaged, "wavepatch repair",
                         [&] { std::ignore = dataset.last_step(); }));
}

TEST_F(Damage, AGridWithoutFieldsIsIntact) {
  OutputStep step;
  step.add_grid({.points = {100, 2, 2}});
  Writer(scratch_ / "bare.wvp").write(step);
  EXPECT_EQ(Dataset(scratch_ / "bare.wvp").last_step().verify(), std::vector<std::string>());
}

}  // namespace
}  // namespace wavepatch::testing
