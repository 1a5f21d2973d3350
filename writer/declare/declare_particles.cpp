#include "writer/declare/declare_particles.hpp"

#include <set>

#include "core/format/limits.hpp"
#include "core/format/mask.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::detail {
namespace {

/// One field's arrays, taken from the front.
class Arrays {
 public:
  Arrays(const FieldInfo& info, const OutputParticleField* given) {
    if (given == nullptr) return;
    for (const ParticleArray& array : given->arrays) {
      if (array.count < 0 || array.count > kMostParticles - count_) {
        reject("a rank has 0 to ", kMostParticles, " particles, not ", array.count);
      }
      if (array.count == 0) continue;
      count_ += array.count;
      Memory memory;
      if (array.stride) memory.strides = {*array.stride, 0, 0};
      arrays_.push_back({array.count, checked_views(info, array.type, array.pointers,
                                                    {{}, {array.count, 1, 1}}, memory)});
    }
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t left_in_array() const { return arrays_[next_].count - taken_; }

  void take(Segment& segment) {
    for (const ConstView& view : arrays_[next_].views) {
      segment.columns.push_back({view.at({taken_, 0, 0}), view.strides[0]});
    }
    taken_ += segment.count;
    if (left_in_array() > 0) return;
    ++next_;
    taken_ = 0;
  }

 private:
  struct Array {
    std::int64_t count;
    std::vector<ConstView> views;
  };

  std::vector<Array> arrays_;
  std::int64_t count_ = 0;
  std::size_t next_ = 0;
  std::int64_t taken_ = 0;
};

std::vector<Segment> cut_into_segments(const ParticleSetInfo& set, const OutputParticles& given) {
  std::vector<Arrays> fields;
  for (const FieldInfo& field : set.fields) {
    const auto found = std::ranges::find(given.fields, field.name, &OutputParticleField::name);
    in_context(
        [&] { return describe_field({}, field.name); },
        [&] { fields.emplace_back(field, found == given.fields.end() ? nullptr : &*found); });
    if (fields.back().count() != fields[0].count()) {
      reject("there are ", fields[0].count(), " positions, but ", describe_field({}, field.name),
             " has values for ", fields.back().count(), " particles");
    }
  }
  std::vector<Segment> segments;
  for (std::int64_t start = 0; !fields.empty() && start < fields[0].count();) {
    Segment& segment = segments.emplace_back(Segment{start, Segment::kLongest, {}});
    for (const Arrays& field : fields)
      segment.count = std::min(segment.count, field.left_in_array());
    for (Arrays& field : fields) field.take(segment);
    start += segment.count;
  }
  return segments;
}

void add_field(const Json& declared, ParticleSetInfo& set, ParticleWork& work) {
  const DeclaredField field = declared_field(declared);
  const ColumnCoding coding{field.info.type, field.info.codec, field.tolerance,
                            shape_of(field.info, 0).fill};
  if (is_mask(field.info)) {
    work.mask_column = work.columns.size();
    work.hiding_bit = hiding_bit(Centering::point);
  }
  for (int c = 0; c < field.info.components; ++c) {
    work.columns.push_back({static_cast<int>(set.fields.size()), work.record_bytes,
                            size_of(coding.type), coding, field.relative_tolerance});
    work.record_bytes += size_of(coding.type);
  }
  set.fields.push_back(field.info);
}

}  // namespace

Json declare_particles(const OutputStep& step) {
  Json sets = Json::array();
  std::set<std::string_view> set_names;
  for (const OutputParticles& set : step.particles) {
    check_particle_set({set.name, 0, {}, set.attributes, {}});
    if (!set_names.insert(set.name).second) reject("two particle sets are named ", quote(set.name));
    Json fields = Json::array();
    std::set<std::string_view> names;
    for (const OutputParticleField& field : set.fields) {
      in_context(
          [&] { return concat(describe_set(set.name), ": ", describe_field({}, field.name)); },
          [&] {
            if (!names.insert(field.name).second) reject("it is added twice");
            FieldOptions options = field.options;
            options.centering = Centering::point;
            options.allow_gaps = false;
            fields.push_back(declare_field(field.name, field.type, options));
          });
    }
    sets.push_back({{"name", set.name},
                    {"attributes", attributes_to_json(set.attributes)},
                    {"fields", std::move(fields)}});
  }
  return sets;
}

void start_particles(const Json& declared, const OutputStep& step, StepWork& work) {
  for (const Json& entry : declared) {
    ParticleWork& particles = work.particles.emplace_back();
    particles.set = static_cast<int>(work.particles.size() - 1);
    work.metadata.particle_files.emplace_back();
    ParticleSetInfo& set = work.metadata.info.particles.emplace_back();
    set.name = entry["name"];
    set.attributes = attributes_from_json(entry["attributes"]);
    for (const bool position : {true, false}) {
      for (const Json& field : entry["fields"]) {
        if ((field["name"] == kPosition) == position) add_field(field, set, particles);
      }
    }
    check_particle_set(set);
    if (!set.fields.empty()) particles.dimensions = set.fields[0].components;
    const auto given = std::ranges::find(step.particles, set.name, &OutputParticles::name);
    if (given == step.particles.end()) continue;
    particles.segments = in_context([&] { return describe_set(set.name); },
                                    [&] { return cut_into_segments(set, *given); });
  }
}

}  // namespace wavepatch::detail
