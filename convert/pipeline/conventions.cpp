#include "convert/pipeline/conventions.hpp"

#include "wavepatch/support/packing.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool is_lossy(const FieldOptions& options) {
  return !options.bound().is_exact() && options.codec != Codec::none;
}

/// Returns the packing that was taken off `field`, if any.
std::optional<Packing> unpack_info(FieldInfo& field, const FieldOptions& options,
                                   const Request& request) {
  if (request.keeps_packing && !is_lossy(options)) return std::nullopt;
  std::optional<Packing> packing = Packing::of(field);
  if (packing) field = packing->unpacked();
  return packing;
}

void unpack_grids(StepContent& content, const Request& request) {
  std::map<std::pair<int, int>, std::pair<Packing, std::size_t>> packed;
  for (int g = 0; g < std::ssize(content.info.grids); ++g) {
    for (int f = 0; f < std::ssize(content.info.grids[g].fields); ++f) {
      FieldInfo& field = content.info.grids[g].fields[f];
      const std::size_t width = size_of(field.type);
      const bool is_position = f == 0 && content.mesh_of_block.contains(g);
      if (auto packing = unpack_info(field, options_for(field, request, is_position), request))
        packed[{g, f}] = {*packing, width};
    }
  }
  if (packed.empty()) return;
  content.load = [load = content.load, packed](int grid, int field, const Box& box,
                                               Buffer& buffer) {
    const auto found = packed.find({grid, field});
    if (found == packed.end()) return load(grid, field, box, buffer);
    const auto& [packing, stored_width] = found->second;
    const std::size_t width = size_of(packing.unpacked().type);
    Buffer as_loaded;
    std::vector<ConstView> views = load(grid, field, box, as_loaded);
    Bytes numbers(box.volume() * stored_width);
    std::byte* next = buffer.reserve(box.volume() * width * views.size());
    for (ConstView& view : views) {
      copy_box(view, packed_view(numbers.data(), box, stored_width), box, stored_width);
      packing.unpack(numbers.data(), box.volume(), next);
      view = packed_view(std::exchange(next, next + box.volume() * width), box, width);
    }
    return views;
  };
}

void unpack_variables(StepContent& content, const Request& request) {
  std::map<int, std::pair<Packing, std::size_t>> packed;
  for (int v = 0; v < std::ssize(content.info.variables); ++v) {
    VariableInfo& variable = content.info.variables[v];
    const std::size_t width = size_of(variable.type);
    if (auto packing = unpack_info(variable, options_for(variable, request), request))
      packed[v] = {*packing, width};
  }
  if (packed.empty()) return;
  content.load_variable = [load = content.load_variable, packed](int variable, const Slab& slab,
                                                                 void* out) {
    const auto found = packed.find(variable);
    if (found == packed.end()) return load(variable, slab, out);
    Bytes numbers(slab.volume() * found->second.second);
    load(variable, slab, numbers.data());
    found->second.first.unpack(numbers.data(), slab.volume(), out);
  };
}

/// The ways in which attributes mark a float as missing.
template <class T>
class MissingMarks {
 public:
  explicit MissingMarks(const Attributes& attributes) {
    const auto numbers = [&](const char* name) {
      std::vector<T> held;
      if (!attributes.contains(name)) return held;
      for (const double number : numbers_of(attributes.at(name))) {
        if (std::abs(number) <= std::numeric_limits<T>::max())
          held.push_back(static_cast<T>(number));
      }
      return held;
    };
    values = numbers("missing_value");
    if (const auto range = numbers("valid_range"); range.size() == 2) valid = {range[0], range[1]};
    if (const auto lowest = numbers("valid_min"); lowest.size() == 1) valid.min = lowest[0];
    if (const auto highest = numbers("valid_max"); highest.size() == 1) valid.max = highest[0];
  }

  [[nodiscard]] bool are_none() const {
    return values.empty() && valid == Interval{-HUGE_VAL, HUGE_VAL};
  }
  [[nodiscard]] bool meet(T sample) const {
    return std::isfinite(sample) && (sample < valid.min || sample > valid.max ||
                                     std::ranges::find(values, sample) != values.end());
  }

  std::vector<T> values;
  Interval valid{-HUGE_VAL, HUGE_VAL};
};

template <class T>
bool has_unsafe_marks(const Ranks& ranks, OutputField& field) {
  FieldOptions& options = field.options;
  MissingMarks<T> marks(options.attributes);
  if (!options.fill && !marks.values.empty()) options.fill = as_number(marks.values[0]);
  const T fill = options.fill ? from_bits<T>(to_sample(*options.fill, field.type)) : NAN;
  std::erase(marks.values, fill);
  if (marks.are_none()) return false;
  std::uint64_t marked = 0;
  ranks.all_do([&] {
    std::vector<T> samples;
    for (const OutputBox& given : field.boxes) {
      samples.resize(given.box.volume() * options.components);
      given.source(given.box, samples.data());
      marked +=
          std::ranges::count_if(samples, [&](T one) { return one != fill && marks.meet(one); });
    }
  });
  ranks.sum({&marked, 1});
  return marked > 0;
}

}  // namespace

FieldOptions options_for(const FieldInfo& field, const Request& request, bool is_position) {
  FieldOptions options = request.options_for(field.name, is_position || field.labels.is_coordinate);
  options.components = field.components;
  options.centering = field.centering;
  options.inherited_error = field.tolerance;
  options.attributes = field.attributes;
  options.meaning = field.meaning;
  options.labels = field.labels;
  if (!options.fill) options.fill = field.fill;
  return options;
}

FieldOptions options_for(const VariableInfo& variable, const Request& request) {
  return options_for(variable, request, variable.shape.size() < 2);
}

void unpack_where_needed(StepContent& content, const Request& request) {
  unpack_grids(content, request);
  unpack_variables(content, request);
}

bool protect_missing_samples(const Ranks& ranks, OutputField& field) {
  if (!is_float(field.type) || !is_lossy(field.options)) return false;
  const auto scan =
      field.type == Type::float32 ? has_unsafe_marks<float> : has_unsafe_marks<double>;
  if (!scan(ranks, field)) return false;
  field.options.tolerance = field.options.relative_tolerance = 0;
  return true;
}

}  // namespace wavepatch::convert
