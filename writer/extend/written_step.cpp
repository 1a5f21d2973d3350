#include "writer/extend/written_step.hpp"

#include "core/format/file_index.hpp"
#include "core/geometry/curve.hpp"
#include "wavepatch/support/checksum.hpp"
#include "writer/plan/file_cuts.hpp"

namespace wavepatch::detail {
namespace {

class StoredFile {
 public:
  StoredFile(const fs::path& path, const FileRecord& record)
      : file_(path, File::Access::read),
        sections_(parse_directory(read({0, record.directory_size, record.directory_checksum}),
                                  record.size)),
        data_start_(sections_.back().offset + sections_.back().size),
        data_size_(record.size - data_start_) {}

  /// Of one field's run, whose sections start at `section`.
  [[nodiscard]] std::vector<EncodedPatch> patches(std::size_t section, std::int64_t count,
                                                  int base_level, int components) const {
    std::vector<EncodedPatch> run(count, {std::vector<Bytes>(base_level + 1), {}, {}, {}});
    for (int level = base_level; level >= 0; --level) {
      const auto places = parse_places(read(sections_.at(section++)), count, data_size_);
      for (std::int64_t i = 0; i < count; ++i) {
        if (places[i].size == 0) continue;
        Bytes& chunk = run[i].chunks[level] = Bytes(places[i].size);
        file_.read(data_start_ + places[i].offset, chunk);
        expect(chunk_checksum(chunk) == places[i].checksum, "a chunk does not match its checksum");
      }
    }
    const int each = ranges_per_patch(components);
    const std::vector<Interval> ranges = parse_ranges(read(sections_.at(section)), count * each);
    for (std::int64_t i = 0; i < count; ++i) {
      run[i].ranges.assign(ranges.begin() + i * each, ranges.begin() + (i + 1) * each);
    }
    return run;
  }

 private:
  [[nodiscard]] Bytes read(const Section& section) const {
    Bytes bytes(section.size);
    file_.read(section.offset, bytes);
    expect(checksum(bytes) == section.checksum, "its index does not match the checksum");
    return bytes;
  }

  File file_;
  std::vector<Section> sections_;
  std::uint64_t data_start_;
  std::uint64_t data_size_;
};

}  // namespace

std::vector<FieldWork> read_stored_fields(const WrittenStep& step, int rank, int ranks) {
  const Part& part = *step.metadata.own;
  const auto files = static_cast<int>(part.files.size());
  std::vector<FieldWork> fields;
  for (int a = 0; a < std::ssize(part.arrays); ++a) {
    const GridInfo& grid = part.arrays[a].grid;
    const Curve curve(part.arrays[a].patches().counts(), part.order);
    for (int f = 0; f < std::ssize(grid.fields); ++f) {
      FieldWork& field = fields.emplace_back();
      field.array = a;
      field.field = f;
      for (int file = 0; file < files; ++file) {
        const FileRecord& record = part.files[file];
        const auto run = std::ranges::find(record.runs, a, &Run::array);
        if (run == record.runs.end() || aggregator_of(file, files, ranks) != rank) continue;
        const fs::path path = step.directory / data_file_name(file);
        std::vector<EncodedPatch> patches =
            in_context([&] { return quote_path(path); },
                       [&] {
                         return StoredFile(path, record)
                             .patches(first_section(part, record, a, f), run->count,
                                      part.arrays[a].base_level, grid.fields[f].components);
                       });
        auto patch = patches.begin();
        for (const std::int32_t number : curve.patches(run->first, run->count)) {
          const bool is_gap = patch->chunks.back().empty();
          if (!is_gap) field.encoded[number] = HeldPatch(std::move(*patch));
          ++patch;
        }
      }
    }
  }
  return fields;
}

}  // namespace wavepatch::detail
