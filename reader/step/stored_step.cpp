#include "reader/step/stored_step.hpp"

#include "core/format/json.hpp"
#include "core/format/line_ends.hpp"
#include "core/util/checksum.hpp"
#include "reader/catalogue/unknown_codec.hpp"

namespace wavepatch::detail {
namespace {

/// Calls `visit(holder's index, field's index, codec)` for the fields of grids or of particle sets.
template <class Visit>
void for_each_codec(Json& holders, const Visit& visit) {
  for (std::size_t h = 0; h < holders.size(); ++h) {
    Json& fields = holders.at(h).at("fields");
    for (std::size_t f = 0; f < fields.size(); ++f) visit(h, f, fields.at(f).at("codec"));
  }
}

StepMetadata parse_with_any_codec(ByteSpan text) {
  try {
    return parse_step_metadata(text);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::unsupported) throw;
  }
  return parse_stored([&] {
    Json json = unseal(text);
    json.erase("checksum");
    std::array<std::vector<std::pair<std::size_t, std::size_t>>, 2> unknown;
    for (const int particles : {0, 1}) {
      for_each_codec(json.at(particles != 0 ? "particles" : "grids"),
                     [&](auto h, auto f, Json& codec) {
                       if (std::count(Names<Codec>::all.begin(), Names<Codec>::all.end(),
                                      codec.get<std::string>()) > 0)
                         return;
                       codec = to_string(Codec::none);
                       unknown[particles].emplace_back(h, f);
                     });
    }
    StepMetadata step = parse_step_metadata(seal(json));
    for (const auto& [h, f] : unknown[0]) step.info.grids[h].fields[f].codec = kUnknownCodec;
    for (const auto& [h, f] : unknown[1]) step.info.particles[h].fields[f].codec = kUnknownCodec;
    return step;
  });
}

}  // namespace

StoredStep::StoredStep(std::shared_ptr<ReadContext> context, const StepRecord& record)
    : context_(std::move(context)), record_(record) {
  const std::string directory = record.directory() + '/';
  const Bytes text = json_as_written(context_->storage.read_whole(directory + kStepMetadataName));
  metadata_ = examining(context_->storage, directory + kStepMetadataName, [&] {
    expect(checksum(text) == record.metadata_checksum,
           "it does not match its checksum, or it belongs to another step");
    return parse_with_any_codec(text);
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

Overview& StoredStep::overview(int grid, int field,
                               const std::function<Overview()>& rebuild) const {
  const std::lock_guard lock(overview_mutex_);
  const std::pair key(grid, field);
  if (const auto found = overviews_.find(key); found != overviews_.end()) return found->second;
  try {
    return overviews_.emplace(key, stored_overview(grid, field)).first->second;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
  }
  return overviews_.emplace(key, rebuild()).first->second;
}

Overview StoredStep::stored_overview(int grid, int field) const {
  Storage& storage = context_->storage;
  const std::string name = concat(record_.directory(), '/', kOverviewName);
  const OverviewRecord& place = metadata_.storage[grid].overviews[field].value();
  const Bytes packed = storage.read_range(name, place.offset, place.size);
  if (!overview_opened_.exchange(true)) ++context_->files_opened;
  return examining(storage, name, [&] {
    expect(checksum(packed) == place.checksum, "it does not match its checksum");
    const GridInfo& info = metadata_.info.grids[grid];
    Overview overview(info, info.fields[field], place.level);
    overview.unpack(packed);
    return overview;
  });
}

}  // namespace wavepatch::detail
