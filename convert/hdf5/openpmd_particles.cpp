#include "convert/hdf5/openpmd_particles.hpp"

#include "convert/dataset/particle_selection.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr const char* kPatches = "particlePatches";
constexpr const char* kPositionOffset = "positionOffset";
constexpr std::int64_t kRowsAtOnce = 1 << 18;

struct RecordColumn {
  FieldInfo info;
  /// Each gives an equal share of the components. One that is null gives zeros.
  std::vector<ArrayReader> readers{};
};

struct Species {
  std::int64_t count = 0;
  std::vector<RecordColumn> columns{};
};

bool has_cartesian_position(const Hdf5File& file, const std::string& species) {
  const std::vector<std::string>& labels = file.names_in(joined_path(species, kPosition));
  return !labels.empty() && std::ranges::all_of(labels, [](const std::string& label) {
    return axis_labelled(label).has_value();
  });
}

void add_as_variables(const std::string& group, const std::string& prefix, double time_unit,
                      ArrayStep& step) {
  const Hdf5File& file = step.file();
  step.add_group(prefix, *file.attributes(group));
  for (const std::string& record : file.names_in(group)) {
    if (record == kPatches) continue;
    const std::string name = joined_path(prefix, record);
    try {
      for (const RecordComponent& one :
           read_record(file, joined_path(group, record), name, time_unit)) {
        const RecordComponent scaled = one.in_si();
        step.add_variable({scaled.info, scaled.shape}, scaled.reader);
      }
    } catch (const Error& error) {
      step.add_obstacle(name, error);
    }
  }
}

class SpeciesReader {
 public:
  SpeciesReader(const Hdf5File& file, std::string path, double time_unit, const Request& request)
      : file_(file), path_(std::move(path)), time_unit_(time_unit), request_(request) {}

  Species read(const std::string& name) {
    if (!has_cartesian_position(file_, path_)) return {};
    add_position();
    std::vector<FieldInfo> offered{columns_[0].info};
    for (const std::string& record : file_.names_in(path_)) {
      if (record == kPosition || record == kPositionOffset || record == kPatches) continue;
      offered.emplace_back().name = record;
      const auto is_in_record = [&](const std::string& field) {
        return (field + '/').starts_with(record + '/');
      };
      if (request_.fields.empty() || std::ranges::any_of(request_.fields, is_in_record))
        add_record(record);
    }
    for (const std::string& field : request_.fields) {
      const auto is_named = [&](const RecordColumn& column) { return names(field, column.info); };
      if (std::ranges::any_of(columns_, is_named)) continue;
      fail(ErrorKind::not_found, describe_set(name), " has no field ", quote(field),
           "; its fields: ", list_names(offered));
    }
    return {count_.value_or(0), std::move(columns_)};
  }

 private:
  static bool names(const std::string& field, const FieldInfo& column) {
    return (column.name + '/').starts_with(field + '/');
  }

  std::vector<RecordComponent> components_of(const std::string& record) {
    const std::string path = joined_path(path_, record);
    if (file_.attributes(path) == nullptr) return {};
    return in_context([&] { return quote(path); },
                      [&] {
                        std::vector<RecordComponent> components =
                            read_record(file_, path, record, time_unit_);
                        for (const RecordComponent& one : components) {
                          if (one.shape.size() != 1)
                            fail(ErrorKind::damaged, "it has ", one.shape.size(), " axes");
                          if (!count_) count_ = one.shape[0];
                          if (one.shape[0] != *count_) {
                            fail(ErrorKind::damaged, "it has ", counted(one.shape[0], "value"),
                                 " for ", counted(*count_, "particle"));
                          }
                        }
                        return components;
                      });
  }

  /// The sum of two records. It keeps its type if there is nothing to add or to scale.
  void add_position() {
    std::vector<RecordComponent> terms = components_of(kPosition);
    RecordColumn position{terms[0].info};
    position.info.name = kPosition;
    position.info.fill.reset();
    for (const RecordComponent& offset : components_of(kPositionOffset)) {
      if (!offset.is_zero) terms.push_back(offset);
    }
    std::array<std::vector<RecordComponent>, 3> by_axis;
    bool is_as_stored = is_float(position.info.type);
    for (const RecordComponent& term : terms) {
      const std::optional<int> axis = axis_labelled(term.label);
      if (!axis || term.info.meaning != Meaning::number)
        fail(ErrorKind::damaged, quote(joined_path(path_, term.info.name)), " is no coordinate");
      is_as_stored &=
          by_axis[*axis].empty() && term.unit == 1 && term.info.type == terms[0].info.type;
      by_axis[*axis].push_back(term);
    }
    if (!is_as_stored) position.info.type = Type::float64;
    position.info.components = by_axis[2].empty() ? 2 : 3;
    for (const auto& of_axis : std::span(by_axis).first(position.info.components)) {
      position.readers.push_back(of_axis.empty() ? nullptr
                                 : is_as_stored  ? of_axis[0].reader
                                                 : sum_of(of_axis));
    }
    columns_.push_back(std::move(position));
  }

  static ArrayReader sum_of(const std::vector<RecordComponent>& terms) {
    return [terms](ChunkCache& cache, const Slab& slab, void* out) {
      auto* sums = static_cast<double*>(out);
      read_scaled(terms[0], cache, slab, sums);
      if (terms.size() == 1) return;
      std::vector<double> offsets(slab.volume());
      read_scaled(terms[1], cache, slab, offsets.data());
      for (std::size_t i = 0; i < offsets.size(); ++i) sums[i] += offsets[i];
    };
  }

  void add_record(const std::string& record) {
    std::vector<RecordComponent> components = components_of(record);
    for (RecordComponent& component : components) {
      if (record != "id") component = component.in_si();
    }
    if (const std::optional<FieldInfo> vector = as_vector(components, record, request_)) {
      columns_.push_back({*vector});
      for (const RecordComponent& one : components) columns_.back().readers.push_back(one.reader);
      return;
    }
    for (const RecordComponent& one : components) {
      const auto is_named = [&](const std::string& field) { return names(field, one.info); };
      if (request_.fields.empty() || std::ranges::any_of(request_.fields, is_named))
        columns_.push_back({one.info, {one.reader}});
    }
  }

  const Hdf5File& file_;
  std::string path_;
  double time_unit_;
  const Request& request_;
  std::optional<std::int64_t> count_;
  std::vector<RecordColumn> columns_;
};

TableColumn read_column(const RecordColumn& column, ChunkCache& cache, std::int64_t first,
                        std::int64_t count) {
  const FieldInfo& info = column.info;
  const std::size_t row_bytes = size_of(info.type) * info.components;
  const std::size_t share = row_bytes / column.readers.size();
  Bytes rows(count * row_bytes);
  Buffer buffer;
  for (std::size_t r = 0; r < column.readers.size(); ++r) {
    for (std::int64_t done = 0; column.readers[r] && done < count; done += kRowsAtOnce) {
      const std::int64_t now = std::min(kRowsAtOnce, count - done);
      std::byte* values = buffer.reserve(now * share);
      column.readers[r](cache, {{first + done}, {now}}, values);
      for (std::int64_t i = 0; i < now; ++i)
        std::memcpy(&rows[(done + i) * row_bytes + r * share], values + i * share, share);
    }
    cache.skip_rest();
  }
  return {info.name, info.type, info.components, std::move(rows)};
}

}  // namespace

OpenPmdSpecies::OpenPmdSpecies(std::string group, double time_unit, ArrayStep& step)
    : group_(std::move(group)), time_unit_(time_unit) {
  const Hdf5File& file = step.file();
  for (const std::string& name : file.names_in(group_)) {
    const std::string path = joined_path(group_, name);
    if (const ArrayEntry* array = file.array(path)) {
      step.add_array(*array, name);
      continue;
    }
    const std::string patches = joined_path(path, kPatches);
    const bool has_patches = file.groups().contains(patches);
    if (has_patches) add_as_variables(patches, joined_path(name, kPatches), time_unit, step);
    if (has_cartesian_position(file, path) || file.names_in(path).size() == (has_patches ? 1 : 0)) {
      sets_.push_back({name, 0, {}, *file.attributes(path), {}});
    } else {
      add_as_variables(path, name, time_unit, step);
    }
  }
}

void OpenPmdSpecies::add_sets(const ArrayStep& step, StepContent& content) const {
  const Request& request = step.request();
  if (!request.particles && (!request.fields.empty() || step.takes_one_grid())) return;
  std::vector<Species> all;
  for (const ParticleSetInfo& set : sets_) {
    if (request.particles.value_or(set.name) != set.name) continue;
    const Species& species = all.emplace_back(
        SpeciesReader(step.file(), joined_path(group_, set.name), time_unit_, request)
            .read(set.name));
    ParticleSetInfo& info = content.info.particles.emplace_back(set);
    for (const RecordColumn& column : species.columns) {
      info.fields.push_back(column.info);
      content.bytes += species.count * size_of(column.info.type) * column.info.components;
    }
  }
  if (request.particles && all.empty()) {
    fail(ErrorKind::not_found, "it has no ", describe_set(*request.particles),
         "; its sets: ", list_names(sets_));
  }
  content.load_particles = [all, cache = step.cache()](int set, int rank, int ranks) {
    const Species& species = all[set];
    const std::int64_t each = species.count / ranks + 1;
    const std::int64_t first = std::min(each * rank, species.count);
    Particles particles{std::min(each, species.count - first), {}};
    for (const RecordColumn& column : species.columns)
      particles.columns.push_back(read_column(column, *cache, first, particles.count));
    return particles;
  };
}

}  // namespace wavepatch::convert
