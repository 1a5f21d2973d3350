#include "reader/step/stored_part.hpp"

#include "wavepatch/support/checksum.hpp"

namespace wavepatch::detail {

StoredPart::StoredPart(std::shared_ptr<ReadContext> context, std::shared_ptr<Part> part,
                       std::string directory)
    : context_(std::move(context)),
      part_(std::move(part)),
      directory_(std::move(directory)),
      identity_(checksum(bytes_of(directory_))) {
  for (const FileRecord& file : part_->files) {
    files_.emplace_back(*context_, file,
                        concat(directory_, '/', data_file_name(std::ssize(files_))));
  }
  for (std::int64_t t = 0; t < std::ssize(part_->tables); ++t) {
    std::deque<TableFile>& files = table_files_.emplace_back();
    const Table& table = part_->tables[t];
    for (std::int64_t f = 0; f < std::ssize(table.files); ++f) {
      files.emplace_back(*context_, table.info, table.info.files[f], table.files[f],
                         concat(directory_, '/', table_file_name(t, f, part_->version)));
    }
    if (table.overview) {
      files.emplace_back(*context_, table.info, table.overview->info, table.overview->file,
                         concat(directory_, '/', table_overview_name(t)));
    }
  }
  for (const ChunkList& list : part_->chunk_lists)
    chunk_lists_.emplace_back(*context_, list, directory_, static_cast<int>(chunk_lists_.size()));
}

const PatchMap& StoredPart::patch_map(int array) const {
  const std::lock_guard lock(mutex_);
  return patch_maps_.try_emplace(array, *part_, array).first->second;
}

Overview& StoredPart::overview(int array, int field,
                               const std::function<Overview()>& rebuild) const {
  const std::lock_guard lock(overview_mutex_);
  const std::pair key(array, field);
  if (const auto found = overviews_.find(key); found != overviews_.end()) return found->second;
  try {
    return overviews_.emplace(key, stored_overview(array, field)).first->second;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
  }
  return overviews_.emplace(key, rebuild()).first->second;
}

Overview StoredPart::stored_overview(int array, int field) const {
  Storage& storage = context_->storage;
  const std::string name = concat(directory_, '/', kOverviewName);
  const OverviewRecord& place = part_->arrays[array].overviews[field].value();
  const Bytes packed = storage.read_range(name, place.offset, place.size);
  if (!overview_opened_.exchange(true)) ++context_->files_opened;
  return examining(storage, name, [&] {
    expect(checksum(packed) == place.checksum, "it does not match its checksum");
    const PatchArray& stored = part_->arrays[array];
    Overview overview(stored, stored.grid.fields[field], place.level);
    overview.unpack(packed);
    return overview;
  });
}

std::vector<const std::vector<ChunkPlace>*> StoredField::places(int file, const Run& run,
                                                                int finest) const {
  const std::size_t first = first_section(part_->part(), part_->part().files[file], array_, field_);
  const int base_level = array().base_level;
  auto levels = part_->file(file).places(info(), first, first + base_level - finest + 1, run.count);
  levels.resize(base_level + 1);
  std::ranges::reverse(levels);
  return levels;
}

const std::vector<Interval>& StoredField::ranges(int file, const Run& run) const {
  const std::size_t end =
      first_section(part_->part(), part_->part().files[file], array_, field_ + 1);
  return part_->file(file).ranges(end - 1, run.count * ranges_per_patch(info().components));
}

}  // namespace wavepatch::detail
