#include "reader/verify/verify.hpp"

#include <numeric>

#include "reader/patches/batch_reader.hpp"
#include "reader/verify/verify_table.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch {
namespace detail {
namespace {

void check_size(Storage& storage, const std::string& name, std::uint64_t size, Findings& findings) {
  std::uint64_t found = size;
  // A file that is missing is reported with what it held.
  std::ignore = fault_of([&] { found = storage.size_of(name); });
  if (found == size) return;
  findings.add({name},
               concat(quote(storage.locate(name)), " has ", found, " bytes instead of ", size));
}

/// The meshes that the arrays, tables and chunk lists of a part belong to.
struct Owners {
  std::vector<Finding::Mesh> arrays;
  std::vector<Finding::Mesh> tables;
  std::vector<Finding::Mesh> chunk_lists;
};

Finding::Mesh owner_of(const MeshRecord& mesh) {
  return {mesh.kind, mesh.name, mesh.name.empty() ? "" : concat(mesh.kind, ' ', quote(mesh.name))};
}

/// Says what is lost of an array in the indices of its mesh.
void add_loss(const PatchArray& array, const Finding& loss, const std::string& cause,
              Findings& findings) {
  if (!array.sparse || array.sparse->sheets.empty()) return findings.add(loss, cause);
  for (const ArraySheet& sheet : array.sparse->sheets) {
    const Box inside = loss.box.value().intersection(sheet.box);
    if (inside.empty()) continue;
    Finding part = loss;
    part.place = sheet.title;
    part.box = shifted(inside, negated(sheet.shift));
    if (inside.intersection({{}, array.sparse->leveled}).empty()) part.level = 0;
    findings.add(part, cause);
  }
}

/// By file, whether it can be opened.
std::vector<bool> check_data_files(const StoredPart& stored, const Owners& owners,
                                   Findings& findings) {
  std::vector<bool> opens;
  for (const FileRecord& record : stored.part().files) {
    IndexedFile& file = stored.file(static_cast<int>(opens.size()));
    const std::optional<std::string> fault = fault_of([&] { file.open(); });
    opens.push_back(!fault);
    check_size(stored.context().storage, file.name(), record.size, findings);
    if (!fault) continue;
    for (const Run& run : record.runs) {
      add_loss(stored.part().arrays[run.array],
               {.file = file.name(),
                .mesh = owners.arrays[run.array],
                .box = run.box,
                .level = stored.part().arrays[run.array].grid.max_level()},
               *fault, findings);
    }
  }
  return opens;
}

class FieldCheck {
 public:
  FieldCheck(StoredField field, const Finding::Mesh& mesh, Findings& findings)
      : field_(std::move(field)), mesh_(mesh), findings_(findings) {}

  void run(const std::vector<bool>& opens, const std::function<void(double)>& progress) {
    const StoredPart& part = field_.part();
    if (field_.array().overviews[field_.number()]) {
      findings_.check(aid(concat(part.directory(), '/', kOverviewName), "overview"), [&] {
        std::ignore = part.stored_overview(field_.array_number(), field_.number());
      });
    }
    std::map<int, int> finest_indexed;
    for (const PatchMap::Place& start : field_.patch_map().runs()) {
      if (opens[start.file]) finest_indexed[start.file] = check_index(start);
    }
    const Region all{field_.patches().extent()};
    const auto batches =
        plan_batches({&all, 1}, field_.patches(), field_.patch_map(), field_.tuple_bytes());
    parallel_for(batches.size(), part.context().threads, [&](std::size_t i, int worker) {
      if (opens[batches[i].file]) check_batch(batches[i], finest_indexed.at(batches[i].file));
      if (worker == 0) progress(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
    });
  }

 private:
  [[nodiscard]] int base_level() const { return field_.array().base_level; }

  [[nodiscard]] Finding aid(const std::string& file, std::string_view which) const {
    return {.file = file, .mesh = mesh_, .field = field_.info().name, .aid = which};
  }

  /// Goes from the base level to `finest`, until `work(level)` fails. Returns the last good level.
  template <class Work>
  int check_levels(int file, const Box& box, int finest, const Work& work) {
    Finding loss = aid(field_.part().file(file).name(), {});
    loss.box = box.intersection(field_.patches().extent());
    for (int level = base_level(); level >= finest; --level) {
      loss.level = level == base_level() ? field_.grid().max_level() : level;
      const std::optional<std::string> fault = fault_of([&] { work(level); });
      if (!fault) continue;
      add_loss(field_.array(), loss, *fault, findings_);
      return level + 1;
    }
    return finest;
  }

  int check_index(const PatchMap::Place& start) {
    findings_.check(aid(field_.part().file(start.file).name(), "ranges"),
                    [&] { std::ignore = field_.ranges(start.file, *start.run); });
    const auto load = [&](int level) {
      std::ignore = field_.places(start.file, *start.run, level);
    };
    return fault_of([&] { load(0); }) ? check_levels(start.file, start.run->box, 0, load) : 0;
  }

  /// Goes through a damaged batch again, patch by patch, to say which regions are lost.
  void check_batch(const Batch& batch, int finest) {
    const auto decode = [&](std::vector<PatchRequest> patches, int level) {
      for (PatchRequest& request : patches) request.levels = 1U << level;
      read_batch(field_, {batch.file, batch.run, std::move(patches)}, nullptr,
                 [](const PatchRequest&, const DecodedLevel&) {});
    };
    if (finest > base_level() || !fault_of([&] { decode(batch.patches, finest); })) return;
    for (const PatchRequest& request : batch.patches) {
      check_levels(batch.file, field_.patches().box(request.patch), finest,
                   [&](int level) { decode({request}, level); });
    }
  }

  StoredField field_;
  const Finding::Mesh& mesh_;
  Findings& findings_;
};

/// By their checksums, since only their kind of mesh can decode them.
void check_chunk_list(const StoredPart& stored, int number, const Finding::Mesh& mesh,
                      Findings& findings) {
  constexpr std::int64_t kChunksAtOnce = 64;
  const StoredChunks& chunks = stored.chunks(number);
  const ChunkList& list = chunks.list();
  parallel_for(list.files.size(), stored.context().threads, [&](std::size_t f, int /*worker*/) {
    const Run& run = list.files[f].runs[0];
    const std::string& name = chunks.file(f).name();
    check_size(stored.context().storage, name, list.files[f].size, findings);
    const Finding loss{
        .file = name,
        .mesh = mesh,
        .place = concat("some of the chunks ", run.first, " to ", run.first + run.count - 1)};
    for (int stream = 0; stream < std::ssize(list.ranges_per_chunk); ++stream) {
      findings.check(loss, [&] {
        std::ignore = chunks.ranges(stream, run.first);
        for (std::int64_t first = 0; first < run.count; first += kChunksAtOnce) {
          std::vector<std::int64_t> some(std::min(kChunksAtOnce, run.count - first));
          std::iota(some.begin(), some.end(), run.first + first);
          chunks.read(stream, some, [](std::size_t /*place*/, ByteSpan /*bytes*/) {});
        }
      });
    }
  });
}

void check_part(const std::shared_ptr<const StoredPart>& stored, const Owners& owners,
                Findings& findings, const std::function<void(double)>& progress) {
  const Part& part = stored->part();
  const std::vector<bool> opens = check_data_files(*stored, owners, findings);
  auto items = static_cast<double>(part.tables.size());
  for (const PatchArray& array : part.arrays)
    items += static_cast<double>(array.grid.fields.size());
  double done = 0;
  const auto show = [&](double fraction) {
    if (progress) progress((done + fraction) / items);
  };
  for (int a = 0; a < std::ssize(part.arrays); ++a) {
    for (int f = 0; f < std::ssize(part.arrays[a].grid.fields); ++f, ++done) {
      FieldCheck(StoredField(stored, a, f), owners.arrays[a], findings).run(opens, show);
    }
  }
  for (int list = 0; list < std::ssize(part.chunk_lists); ++list)
    check_chunk_list(*stored, list, owners.chunk_lists[list], findings);
  for (int t = 0; t < std::ssize(part.tables); ++t, ++done) {
    const std::vector<FileRecord>& files = part.tables[t].files;
    parallel_for(files.size(), stored->context().threads, [&](std::size_t f, int worker) {
      TableFileCheck(*stored, t, f, owners.tables[t], findings).run();
      check_size(stored->context().storage, stored->table_file(t, f).name(), files[f].size,
                 findings);
      if (worker == 0) show(static_cast<double>(f + 1) / static_cast<double>(files.size()));
    });
    if (part.tables[t].overview) check_table_overview(*stored, t, owners.tables[t], findings);
  }
}

}  // namespace

bool is_finding(const Error& error) {
  return dynamic_cast<const Outage*>(&error) == nullptr &&
         dynamic_cast<const Refusal*>(&error) == nullptr &&
         (error.kind() == ErrorKind::damaged || error.kind() == ErrorKind::io ||
          error.kind() == ErrorKind::unsupported);
}

std::vector<Finding> find_damage(const StoredStep& step,
                                 const std::function<void(double)>& progress,
                                 std::set<std::uint64_t>& intact_parts) {
  const DefaultFloatEnvironment environment;
  const Part& own = step.own()->part();
  Findings findings;
  Owners owners{std::vector<Finding::Mesh>(own.arrays.size()),
                std::vector<Finding::Mesh>(own.tables.size()),
                std::vector<Finding::Mesh>(own.chunk_lists.size())};
  auto info = step.info().meshes.begin();
  for (const MeshRecord& mesh : step.metadata().meshes) {
    const std::string file = concat(step.record().directory(), '/', kStepMetadataName);
    if (mesh.kind != kVariableRecord) findings.check({file}, [&] { (info++)->require_readable(); });
    const Finding::Mesh owner = owner_of(mesh);
    for (const int a : mesh.arrays) owners.arrays[a] = owner;
    for (const int list : mesh.chunk_lists) owners.chunk_lists[list] = owner;
    for (const int t : mesh.tables)
      owners.tables[t] = {mesh.kind, mesh.name, own.tables[t].title()};
    for (const SharedReference& reference : mesh.shared) {
      const std::shared_ptr<const StoredPart>& shared = step.shared(reference);
      if (intact_parts.contains(shared->identity())) continue;
      const std::size_t before = findings.size();
      check_part(shared,
                 {std::vector(shared->part().arrays.size(), owner),
                  std::vector(shared->part().tables.size(), owner),
                  std::vector(shared->part().chunk_lists.size(), owner)},
                 findings, {});
      if (findings.size() == before) intact_parts.insert(shared->identity());
    }
  }
  check_part(step.own(), owners, findings, progress);
  return findings.all();
}

}  // namespace detail

std::string Finding::message() const {
  using namespace detail;
  if (!mesh) return cause;
  const std::string what = concat(field ? describe_field({}, *field) : "every field",
                                  mesh->title.empty() ? "" : " of ", mesh->title);
  if (!aid.empty()) return concat(cause, " (lost: the ", aid, " of ", what, ", but no values)");
  if (box) {
    return concat(cause, " (lost: ", what, place.empty() ? "" : ", ", place,
                  level > 0 ? ", levels 0 to " : ", level ", level, ", box ", *box, ')');
  }
  if (!place.empty())
    return concat(cause, " (lost: ", place, mesh->title.empty() ? "" : " of ", mesh->title, ')');
  std::string where;
  for (const Interval& range : bounds) {
    where += concat(where.empty() ? "" : ",", range.min, ':', range.max);
  }
  return concat(cause, " (lost: ", what, ", ", rows, " among the places ", places.first, ':',
                places.end, ", bounds ", where, ')');
}

std::vector<std::string> Step::verify(const std::function<void(double)>& progress) const {
  std::set<std::uint64_t> intact_parts;
  std::vector<std::string> messages;
  for (const Finding& finding : detail::find_damage(*stored_, progress, intact_parts)) {
    messages.push_back(finding.message());
  }
  return messages;
}

}  // namespace wavepatch
