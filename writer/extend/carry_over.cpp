#include "writer/extend/carry_over.hpp"

#include <algorithm>

#include "core/format/limits.hpp"
#include "core/util/checksum.hpp"

namespace wavepatch::detail {
namespace {

/// `name`, or else "name (2)", "name (3)" and so on.
std::string unused_name(const std::string& name,
                        const std::function<bool(const std::string&)>& is_used) {
  std::string unused = name;
  for (int number = 2; is_used(unused); ++number) unused = concat(name, " (", number, ')');
  return unused;
}

/// Whether unused_name() may have made `name` of `given`.
bool stems_from(const std::string& name, const std::string& given) {
  return name == given || name.starts_with(given + " (");
}

template <class Named>
bool has_name(const std::vector<Named>& list, const std::string& name) {
  return std::ranges::find(list, name, &Named::name) != list.end();
}

[[noreturn]] void reject_other_values(const StepInfo& step, const std::string& what) {
  fail(ErrorKind::exists, "step ", step.step, " already has ", what, ", with other values");
}

void add_attributes(const Attributes& added, Attributes& to) {
  for (const auto& attribute : added) {
    const auto has_other = [&](const std::string& key) {
      return to.contains(key) && to.at(key) != attribute.second;
    };
    to[unused_name(attribute.first, has_other)] = attribute.second;
  }
}

bool have_same_chunks(const Ranks& ranks, const FieldWork& first, const FieldWork& second) {
  std::array<std::uint64_t, 2> sums{};
  for (const int which : {0, 1}) {
    for (const auto& [number, patch] : (which == 0 ? first : second).encoded) {
      std::uint64_t hash = number;
      for (const Bytes& chunk : patch.chunks) hash = checksum(chunk, hash);
      sums[which] += hash;
    }
  }
  ranks.sum(sums);
  return sums[0] == sums[1];
}

/// The index in `joined` of the grid that takes the fields of `added`'s grid, which may be new.
int place_grid(const StepMetadata& added, int index, StepMetadata& joined) {
  const GridInfo& grid = added.info.grids[index];
  std::vector<GridInfo>& grids = joined.info.grids;
  for (int g = 0; g < std::ssize(grids); ++g) {
    if (grids[g].geometry == grid.geometry &&
        (grid.name.empty() || stems_from(grids[g].name, grid.name)))
      return g;
  }
  // Several grids need names.
  if (grids.size() == 1 && grids[0].name.empty()) grids[0].name = "grid";
  const std::string name =
      unused_name(grid.name.empty() && !grids.empty() ? "grid" : grid.name,
                  [&](const std::string& used) { return has_name(grids, used); });
  grids.push_back({name, grid.geometry, grid.patch, {}});
  joined.storage.push_back({added.storage[index].base_level, {}});
  return static_cast<int>(grids.size() - 1);
}

bool have_same_field_names(const ParticleSetInfo& first, const ParticleSetInfo& second) {
  return std::ranges::is_permutation(first.fields, second.fields, {}, &FieldInfo::name,
                                     &FieldInfo::name);
}

void copy_particle_file(const fs::path& from, std::uint64_t size, const std::string& name,
                        StepFiles& output, std::uint64_t buffer_bytes) {
  const File file(from, File::Access::read);
  Bytes buffer;
  output.create(name);
  for (std::uint64_t offset = 0; offset < size; offset += buffer.size()) {
    buffer.resize(std::min(buffer_bytes, size - offset));
    file.read(offset, buffer);
    output.write(offset, buffer);
  }
  output.close();
}

}  // namespace

void carry_over_grids(const Ranks& ranks, const WrittenStep& earlier, StepWork& work) {
  StepWork joined{earlier.metadata, {}, {}};
  StepInfo& step = joined.metadata.info;
  if (step.time != work.metadata.info.time) {
    fail(ErrorKind::exists, "step ", step.step, " already has the time ", step.time, ", not ",
         work.metadata.info.time);
  }
  ranks.all_do([&] { joined.fields = read_stored_fields(earlier, ranks.rank(), ranks.size()); });
  add_attributes(work.metadata.info.attributes, step.attributes);
  std::vector<int> places;
  places.reserve(work.metadata.info.grids.size());
  for (int g = 0; g < std::ssize(work.metadata.info.grids); ++g) {
    places.push_back(place_grid(work.metadata, g, joined.metadata));
  }
  for (FieldWork& field : work.fields) {
    const FieldInfo& info = work.info(field);
    field.grid = places[field.grid];
    GridInfo& grid = step.grids[field.grid];
    const auto same = std::ranges::find_if(joined.fields, [&](const FieldWork& other) {
      return other.grid == field.grid && joined.info(other).name == info.name;
    });
    if (same == joined.fields.end()) {
      field.field = static_cast<int>(grid.fields.size());
      grid.fields.push_back(info);
      joined.fields.push_back(std::move(field));
    } else if (!have_same_chunks(ranks, *same, field) || joined.info(*same).type != info.type ||
               joined.info(*same).centering != info.centering) {
      reject_other_values(step, describe_field(grid.name, info.name));
    }
  }
  std::ranges::stable_sort(joined.fields, {}, &FieldWork::grid);
  for (std::size_t g = 0; g < step.grids.size(); ++g) {
    joined.metadata.storage[g].overviews.assign(step.grids[g].fields.size(), std::nullopt);
  }
  work.fields = std::move(joined.fields);
  work.metadata.storage = std::move(joined.metadata.storage);
  work.metadata.info.grids = std::move(step.grids);
  work.metadata.info.attributes = std::move(step.attributes);
}

void carry_over_particles(const Ranks& ranks, const WrittenStep& earlier, StepMetadata& step,
                          StepFiles& output, std::int64_t buffer_bytes) {
  std::vector<ParticleSetInfo>& sets = step.info.particles;
  const std::vector<ParticleSetInfo>& earlier_sets = earlier.metadata.info.particles;
  for (std::int64_t s = 0; s < std::ssize(earlier_sets); ++s) {
    const ParticleSetInfo& set = earlier_sets[s];
    const std::vector<FileRecord>& files = earlier.metadata.particle_files[s];
    const auto added = std::ranges::find(sets, set.name, &ParticleSetInfo::name);
    if (added != sets.end() && set.count == 0) continue;
    if (added != sets.end() && added->count > 0) {
      if (have_same_field_names(set, *added)) {
        if (std::ranges::equal(files, step.particle_files[added - sets.begin()], {},
                               &FileRecord::directory_checksum, &FileRecord::directory_checksum)) {
          continue;
        }
        reject_other_values(step.info, describe_set(set.name));
      }
      // Particles are stored in an order of their own, so fields cannot be added to a set.
      added->name = unused_name(set.name, [&](const std::string& used) {
        return has_name(sets, used) || has_name(earlier_sets, used);
      });
    }
    // It takes the place of an empty set with its name.
    const auto place = std::ranges::find(sets, set.name, &ParticleSetInfo::name) - sets.begin();
    ranks.all_do([&] {
      for (std::int64_t f = ranks.rank(); f < std::ssize(files); f += ranks.size()) {
        copy_particle_file(earlier.directory / particle_file_name(s, f), files[f].size,
                           particle_file_name(place, f), output, buffer_bytes);
      }
    });
    for (const FileRecord& file : files) step.info.stored_bytes += file.size;
    step.info.files += static_cast<int>(files.size());
    sets.resize(std::max(std::ssize(sets), place + 1));
    step.particle_files.resize(sets.size());
    sets[place] = set;
    step.particle_files[place] = files;
  }
}

}  // namespace wavepatch::detail
