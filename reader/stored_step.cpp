#include "reader/stored_step.hpp"

#include "core/util/checksum.hpp"

namespace wavepatch::detail {

StoredStep::StoredStep(std::shared_ptr<ReadContext> context, const StepRecord& record)
    : context_(std::move(context)), record_(record) {
  const std::string directory = record.directory() + '/';
  const Bytes text = context_->storage.read_whole(directory + kStepMetadataName);
  metadata_ = examining(context_->storage, directory + kStepMetadataName, [&] {
    expect(checksum(text) == record.metadata_checksum,
           "it does not match its checksum, or it belongs to another step");
    return parse_step_metadata(text);
  });
  for (const FileRecord& file : metadata_.files) {
    files_.emplace_back(*context_, metadata_, file, directory + data_file_name(std::ssize(files_)));
  }
  for (std::int64_t s = 0; s < std::ssize(metadata_.particle_files); ++s) {
    const ParticleSetInfo& set = metadata_.info.particles[s];
    std::deque<ParticleFile>& files = particle_files_.emplace_back();
    for (std::int64_t f = 0; f < std::ssize(set.files); ++f) {
      files.emplace_back(*context_, set, set.files[f], metadata_.particle_files[s][f],
                         directory + particle_file_name(s, f));
    }
  }
}

const PatchMap& StoredStep::patch_map(int grid) const {
  const std::lock_guard lock(mutex_);
  return patch_maps_.try_emplace(grid, metadata_, grid).first->second;
}

Overview& StoredStep::overview(int grid, int field) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = overviews_.find({grid, field}); found != overviews_.end()) {
    return found->second;
  }
  Storage& storage = context_->storage;
  const std::string name = concat(record_.directory(), '/', kOverviewName);
  const OverviewRecord& place = metadata_.storage[grid].overviews[field].value();
  const Bytes packed = storage.read_range(name, place.offset, place.size);
  if (overviews_.empty()) ++context_->files_opened;
  return examining(storage, name,
                   [&] {
                     expect(checksum(packed) == place.checksum, "it does not match its checksum");
                     const GridInfo& info = metadata_.info.grids[grid];
                     Overview overview(info, info.fields[field], place.level);
                     overview.unpack(packed);
                     return overviews_.emplace(std::pair(grid, field), std::move(overview)).first;
                   })
      ->second;
}

}  // namespace wavepatch::detail
