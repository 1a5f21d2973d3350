#include "benchmarks/experiments/field_source.hpp"

#include <cmath>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

constexpr std::int64_t kLongestJetEdge = 1 << 16;
constexpr double kDefaultRelativeTolerance = 1e-3;

/// Waves of ever shorter length, whose strength is the jet's. It depends only on the position.
void fill_with_jet(Workload& workload) {
  constexpr int kWaves = 5;
  const Box& mine = workload.mine;
  std::array<std::vector<std::array<float, kWaves>>, 3> waves;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t i = mine.lo[axis]; i < mine.hi[axis]; ++i) {
      std::array<float, kWaves>& at = waves[axis].emplace_back();
      for (int wave = 0; wave < kWaves; ++wave) {
        const double rate = (0.02 + 0.003 * axis) * std::pow(2.9, wave);
        at[wave] = static_cast<float>(std::pow(0.8, wave) *
                                      std::sin(rate * static_cast<double>(i) + wave + axis));
      }
    }
  }
  std::byte* out = workload.samples.data();
  for_each_index(mine, [&](const Index3& at) {
    const auto wave = [&](int number) {
      return waves[0][at[0] - mine.lo[0]][number] * waves[1][at[1] - mine.lo[1]][number] *
             waves[2][at[2] - mine.lo[2]][number];
    };
    float eddies = 1;
    for (int number = 1; number < kWaves; ++number) eddies += wave(number);
    const float value =
        0.2F * wave(0) + static_cast<float>(turbulence_in(workload.points, at)) * eddies;
    std::memcpy(out, &value, sizeof value);
    out += sizeof value;
  });
}

Workload with_one_field(const Ranks& ranks, const Index3& points, WorkloadField field) {
  const Index3 rank_grid = rank_grid_for(ranks.size(), points);
  Workload workload{points, rank_grid, brick_of({{}, points}, rank_grid, ranks.rank())};
  workload.samples.resize(workload.mine.volume() * field.options.components * size_of(field.type));
  workload.fields.push_back(std::move(field));
  return workload;
}

/// A dataset keeps absolute tolerances. They differ by component if a relative one made them.
void take_tolerance(const FieldInfo& info, FieldOptions& options) {
  if (std::ranges::min(info.tolerance) == std::ranges::max(info.tolerance)) {
    options.tolerance = info.tolerance[0];
    return;
  }
  for (int c = 0; c < info.components; ++c) {
    const double range = info.range[c].max - info.range[c].min;
    if (range > 0) {
      options.relative_tolerance = std::max(options.relative_tolerance, info.tolerance[c] / range);
    }
  }
}

}  // namespace

std::vector<Option> FieldSource::options(std::initializer_list<std::string_view> of_writer) {
  std::vector<Option> all =
      dataset_options(dataset_, "Take a field of this dataset, not a synthetic jet",
                      "Which of its fields (default: the only one)");
  all.push_back({"--size", "N|X,Y,Z",
                 concat("Points of the jet's grid (default: ", brick_edge_,
                        " a rank and axis, and at least ", least_edge_, ')'),
                 [this](const std::string& text) {
                   if (!dataset_.path.empty()) reject("give --dataset or --size, not both");
                   size_ = parse_edges(text, kLongestJetEdge);
                 }});
  for (const auto& [name, help] :
       {std::pair{"tolerance", "Largest error of any sample; 0 is lossless"},
        {"relative-tolerance",
         "The same, as a fraction of the range (default: 0.001, or the dataset's tolerance)"}}) {
    const Option bound = writer_option(name, write_, field_);
    all.push_back({bound.name, bound.value, help, [this, bound](const std::string& text) {
                     if (has_bound_) reject("give --tolerance or --relative-tolerance, not both");
                     bound.set(text);
                     has_bound_ = true;
                   }});
  }
  for (const std::string_view name : of_writer) {
    Option& option = all.emplace_back(writer_option(name, write_, field_));
    if (name != "codec" && name != "patch") continue;
    option.help.insert(option.help.size() - 1, ", or the dataset's");
    option.set = [given = name == "codec" ? &has_codec_ : &has_patch_,
                  set = option.set](const std::string& text) {
      set(text);
      *given = true;
    };
  }
  return all;
}

Workload FieldSource::make_jet(const Ranks& ranks) {
  if (!has_bound_) field_.relative_tolerance = kDefaultRelativeTolerance;
  Index3 points = rank_grid_for(ranks.size());
  for (std::int64_t& edge : points) edge = std::max(edge * brick_edge_, least_edge_);
  Workload workload =
      with_one_field(ranks, size_.value_or(points), {"field", Type::float32, field_});
  fill_with_jet(workload);
  return workload;
}

Workload FieldSource::read_dataset(const Ranks& ranks) {
  const Dataset dataset(dataset_.path, {.threads = 1});
  const Step step = dataset_.step ? dataset.step(*dataset_.step) : dataset.last_step();
  const Field field = step.field(dataset_.field, dataset_.grid);
  const FieldInfo& info = field.info();
  dataset_ = {dataset_.path, field.grid().name, info.name, step.info().step};
  field_.components = info.components;
  field_.fill = info.fill;
  if (!has_patch_) write_.patch = field.grid().patch;
  if (!has_codec_) field_.codec = info.codec;
  if (!has_bound_) take_tolerance(info, field_);
  Workload workload = with_one_field(ranks, field.extent().hi, {"field", info.type, field_});
  const Region region{workload.mine, 0, workload.samples.data(), {.planar = true}};
  if (!workload.mine.empty()) field.read({&region, 1});
  return workload;
}

Workload FieldSource::load(const Ranks& ranks) {
  Workload workload;
  ranks.all_do([&] { workload = dataset_.path.empty() ? make_jet(ranks) : read_dataset(ranks); });
  return workload;
}

Figures FieldSource::describe(const Workload& workload) const {
  Figures figures{{"data", dataset_.step ? "dataset" : "jet"}};
  if (dataset_.step) {
    extend(figures, {describe_dataset(dataset_.path),
                     {"grid", dataset_.grid},
                     {"field", dataset_.field},
                     {"step", *dataset_.step}});
  }
  const Type type = workload.fields[0].type;
  const bool may_lose = is_float(type) && field_.codec != Codec::none;
  extend(figures, {{"size", workload.points},
                   {"rank_grid", workload.rank_grid},
                   {"type", to_string(type)},
                   {"fields", workload.fields.size()},
                   {"raw_bytes", workload.raw_bytes()},
                   {"codec", to_string(field_.codec)},
                   may_lose && field_.relative_tolerance > 0
                       ? Figure("relative_tolerance", field_.relative_tolerance)
                       : Figure("tolerance", may_lose ? field_.tolerance : 0)});
  return figures;
}

}  // namespace wavepatch::cli::bench
