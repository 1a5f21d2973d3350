#include <mutex>
#include <numeric>

#include "core/format/limits.hpp"
#include "core/util/parallel.hpp"
#include "reader/batch_reader.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch {

using namespace detail;

namespace {

class Findings {
 public:
  /// Runs `work`, and notes the damage that it meets after `where`. False if there was any.
  template <class Work>
  bool check(const std::string& where, const Work& work) {
    try {
      work();
      return true;
    } catch (const Outage&) {
      throw;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::damaged && error.kind() != ErrorKind::io) throw;
      const std::lock_guard lock(mutex_);
      by_message_.try_emplace(error.what(), where);
      return false;
    }
  }

  [[nodiscard]] std::vector<std::string> messages() const {
    std::vector<std::string> all;
    for (const auto& [message, where] : by_message_) all.push_back(message + where);
    return all;
  }

 private:
  std::mutex mutex_;
  /// Damage to a whole file is met again and again, and told once.
  std::map<std::string, std::string> by_message_;
};

void check_sizes(const StoredStep& step, Findings& findings) {
  Storage& storage = step.context().storage;
  for (const auto& file : list_files(step.metadata())) {
    findings.check("", [&] {
      const std::string name = concat(step.record().directory(), '/', file.first);
      const std::uint64_t size = storage.size_of(name);
      if (size != file.second) {
        fail(ErrorKind::damaged, quote(storage.locate(name)), " has ", size, " bytes instead of ",
             file.second);
      }
    });
  }
}

/// Goes through a damaged batch again, patch by patch, to say which regions are lost.
void check_batch(const StoredField& field, const Batch& batch, Findings& findings) {
  const auto decode = [&](const Batch& part) {
    read_batch(field, part, nullptr, [](const PatchRequest&, const DecodedLevel&) {});
  };
  DataFile& file = field.step().file(batch.file);
  if (!findings.check("", [&] { file.places(*batch.run, field.number(), 0); })) return;
  if (Findings().check("", [&] { decode(batch); })) return;
  for (const PatchRequest& request : batch.patches) {
    findings.check(concat(" (", describe_field(field.grid().name, field.info().name), ", box ",
                          field.patches().box(request.patch), ")"),
                   [&] {
                     decode({batch.file, batch.run, {request}});
                   });
  }
}

void check_field(const StoredField& field, Findings& findings,
                 const std::function<void(double)>& progress) {
  const StoredStep& step = field.step();
  if (field.storage().overviews[field.number()]) {
    findings.check("", [&] { std::ignore = step.overview(field.grid_number(), field.number()); });
  }
  for (const PatchMap::Place& start : field.patch_map().runs()) {
    findings.check("", [&] { step.file(start.file).places(*start.run, field.number(), 0); });
    findings.check("", [&] { step.file(start.file).ranges(*start.run, field.number()); });
  }
  const Region all{field.patches().extent()};
  const auto batches =
      plan_batches({&all, 1}, field.patches(), field.patch_map(), field.tuple_bytes());
  parallel_for(batches.size(), step.context().threads, [&](std::size_t i, int worker) {
    check_batch(field, batches[i], findings);
    if (worker == 0) progress(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
  });
}

void check_particle_file(const ParticleSetInfo& set, ParticleFile& file, Findings& findings) {
  constexpr std::size_t kChunksAtOnce = 64;
  for (int field = 0; field < std::ssize(set.fields); ++field) {
    const std::string where = concat(" (", describe_field({}, set.fields[field].name), " of ",
                                     describe_set(set.name), ")");
    findings.check(where, [&] { file.ranges(field); });
    findings.check(where, [&] {
      std::vector<std::size_t> chunks(file.layout().chunks.size());
      std::iota(chunks.begin(), chunks.end(), 0);
      for (std::size_t first = 0; first < chunks.size(); first += kChunksAtOnce) {
        const std::span some(&chunks[first], std::min(kChunksAtOnce, chunks.size() - first));
        findings.check(where, [&] { file.decode(field, some, [](auto... /*values*/) {}); });
      }
    });
  }
}

}  // namespace

std::vector<std::string> Step::verify(const std::function<void(double)>& progress) const {
  Findings findings;
  check_sizes(*stored_, findings);
  auto fields = static_cast<double>(info().particles.size());
  for (const GridInfo& grid : info().grids) fields += static_cast<double>(grid.fields.size());
  double done = 0;
  for (int g = 0; g < std::ssize(info().grids); ++g) {
    for (int f = 0; f < std::ssize(info().grids[g].fields); ++f, ++done) {
      check_field(StoredField(stored_, g, f), findings, [&](double fraction) {
        if (progress) progress((done + fraction) / fields);
      });
    }
  }
  for (int s = 0; s < std::ssize(info().particles); ++s, ++done) {
    const ParticleSetInfo& set = info().particles[s];
    parallel_for(set.files.size(), stored_->context().threads, [&](std::size_t f, int worker) {
      check_particle_file(set, stored_->particle_file(s, f), findings);
      const double fraction = static_cast<double>(f + 1) / static_cast<double>(set.files.size());
      if (worker == 0 && progress) progress((done + fraction) / fields);
    });
  }
  return findings.messages();
}

}  // namespace wavepatch
