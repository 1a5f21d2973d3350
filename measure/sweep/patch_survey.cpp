#include "measure/sweep/patch_survey.hpp"

#include <numeric>

#include "core/codec/patch_codec.hpp"
#include "measure/errors/meter.hpp"
#include "measure/sweep/sampling.hpp"
#include "meshes/amr/write/stacking.hpp"
#include "meshes/variable/patch.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

Patches amr_patches(const Mesh& mesh, const Nodal& nodal, const Index3& size) {
  const Stacking stacking = stack_refinements(mesh.amr_cells, mesh.amr.dimensions, size);
  Patches patches{{}, choose_base_level({{}, {.points = stacking.points}, stacking.patch, {}})};
  for (int r = 0; r < std::ssize(mesh.amr_cells); ++r) {
    std::vector<BoxList> alone(r + 1);
    alone[r] = mesh.amr_cells[r];
    if (alone[r].empty()) continue;
    const Box hull = samples_on(alone[r].hull(), nodal);
    const SparsePatches stacked = patches_for(alone, nodal, stacking, Order::row);
    for (const Box& box : stacked.boxes)
      patches.all.push_back({r, shifted(box, negated(stacking.shifts[r])).intersection(hull)});
  }
  return patches;
}

/// Neighbours along x, which a file gives in one go.
struct Band {
  std::size_t first;
  std::size_t end;
  Box box;
};

std::vector<Band> bands_of(const std::vector<Patch>& patches, std::size_t tuple_bytes) {
  constexpr std::size_t kBandBytes = 16 << 20;
  std::vector<Band> bands;
  for (std::size_t p = 0; p < patches.size(); ++p) {
    const Box& box = patches[p].box;
    if (p > 0 && patches[p].layer == patches[p - 1].layer) {
      Band& band = bands.back();
      const Box both = hull(band.box, box);
      if (box.lo[0] == band.box.hi[0] && both.volume() == band.box.volume() + box.volume() &&
          band.box.volume() * tuple_bytes < kBandBytes) {
        band = {band.first, p + 1, both};
        continue;
      }
    }
    bands.push_back({p, p + 1, box});
  }
  return bands;
}

/// As the attributes valid_range, valid_min and valid_max have it.
Interval declared_valid_range(const FieldInfo& field) {
  const auto numbers = [&](const char* name) {
    std::vector<double> held;
    if (field.attributes.contains(name)) held = numbers_of(field.attributes.at(name));
    for (double& number : held) number = field.type == Type::float32 ? float(number) : number;
    return held;
  };
  Interval valid{-HUGE_VAL, HUGE_VAL};
  if (const auto both = numbers("valid_range"); both.size() == 2) valid = {both[0], both[1]};
  if (const auto lowest = numbers("valid_min"); lowest.size() == 1) valid.min = lowest[0];
  if (const auto highest = numbers("valid_max"); highest.size() == 1) valid.max = highest[0];
  return valid;
}

class Surveyor {
 public:
  Surveyor(const Samples& field, const Samples* mask, const std::vector<Patch>& patches)
      : field_(field),
        mask_(mask),
        patches_(patches),
        info_(field.info()),
        width_(size_of(info_.type)),
        fill_(protected_mark(info_)),
        marks_(Decoder(info_).marks()),
        survey_{std::vector<Extremes>(info_.components)} {}

  Survey run(const Effort& effort) {
    const std::vector<Band> bands = bands_of(patches_, width_ * info_.components);
    double volume = 0;
    for (const Band& band : bands) volume += real_volume(band.box);
    // At least a few, however large they are.
    const auto share = [&](double values, std::size_t of, double least) {
      const double count = static_cast<double>(of);
      return static_cast<std::size_t>(std::min(
          count, std::max(least, std::ceil(count * values / (volume * info_.components)))));
    };
    for (const std::size_t b :
         scattered_places(bands.size(), share(effort.surveyed, bands.size(), 4)))
      scan_band(bands[b]);
    const Interval valid = declared_valid_range(info_);
    for (std::size_t c = 0; c < survey_.extremes.size(); ++c) {
      // A dataset knows its ranges.
      if (c < info_.range.size() && !info_.range[c].empty() && seen_.size() < patches_.size()) {
        survey_.extremes[c].include(info_.range[c].min);
        survey_.extremes[c].include(info_.range[c].max);
      }
      const Interval range = survey_.extremes[c].range();
      survey_.has_other_marks |= range.min < valid.min || range.max > valid.max;
    }
    choose(share(effort.compressed, patches_.size(), 4), volume);
    return survey_;
  }

 private:
  struct Seen {
    std::size_t patch;
    double spread;
  };

  void scan_band(const Band& band) {
    check_interruption();
    const int layer = patches_[band.first].layer;
    const std::byte* values = field_.read_values(layer, band.box, values_);
    const std::vector<std::uint8_t> flags = flags_of(field_, mask_, layer, band.box);
    for (std::size_t p = band.first; p < band.end; ++p) {
      const Box& box = patches_[p].box;
      std::vector<std::uint8_t> own_flags(flags.empty() ? 0 : box.volume());
      if (!flags.empty()) {
        copy_box(packed_view(reinterpret_cast<const std::byte*>(flags.data()), band.box, 1),
                 packed_view(reinterpret_cast<std::byte*>(own_flags.data()), box, 1), box, 1);
      }
      Seen& seen = seen_.emplace_back(Seen{p, 0});
      for (int c = 0; c < info_.components; ++c) {
        std::byte* samples = patch_.reserve(box.volume() * width_);
        copy_box(packed_view(values + c * band.box.volume() * width_, band.box, width_),
                 packed_view(samples, box, width_), box, width_);
        const Interval range = scan(
            c, samples,
            flags.empty() ? box.volume()
                          : copy_visible(samples, width_, own_flags, kHidden | kAbsent, samples));
        if (!range.empty()) seen.spread = std::max(seen.spread, range.max / 2 - range.min / 2);
      }
    }
  }

  Interval scan(int component, const std::byte* samples, std::int64_t count) {
    Extremes extremes;
    extremes.scan(info_.type, {samples, count}, fill_);
    survey_.extremes[component].include(extremes);
    for (const SampleBits mark : marks_) {
      for (std::int64_t i = 0; i < count && mark != fill_ && !survey_.has_other_marks; ++i)
        survey_.has_other_marks = std::memcmp(samples + i * width_, &mark, width_) == 0;
    }
    return extremes.valid_range();
  }

  void choose(std::size_t wanted, double whole_volume) {
    std::ranges::stable_sort(seen_, {}, &Seen::spread);
    std::vector<double> sizes;
    double volume = 0;
    for (const Seen& seen : seen_) {
      const double relative = seen.spread > 0 ? seen.spread / seen_.back().spread : 0;
      volume += real_volume(patches_[seen.patch].box);
      // About its bits for each sample, at a tolerance in the middle.
      sizes.push_back(real_volume(patches_[seen.patch].box) *
                      (0.5 + std::log2(1 + 1e4 * relative)));
    }
    const std::vector<double> weights = pick_by_size(sizes, wanted);
    std::map<std::size_t, double> in_order;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      if (weights[i] > 0) in_order[seen_[i].patch] = weights[i] * (whole_volume / volume);
    }
    for (const auto& [patch, weight] : in_order)
      survey_.chosen.push_back({patches_[patch].layer, patches_[patch].box, weight});
  }

  const Samples& field_;
  const Samples* mask_;
  const std::vector<Patch>& patches_;
  const FieldInfo& info_;
  std::size_t width_;
  std::optional<SampleBits> fill_;
  std::vector<SampleBits> marks_;
  Survey survey_;
  std::vector<Seen> seen_;
  Buffer values_;
  Buffer patch_;
};

}  // namespace

Patches patches_of(const Mesh& mesh, const Samples& field, const Index3& size) {
  if (mesh.kind == kAmrKind) return amr_patches(mesh, field.info().nodal, sparse_patch(size));
  const Box extent = field.layers.at(0).boxes.hull();
  const bool is_variable = mesh.kind == kVariableKind;
  const GridInfo grid{
      {},
      {.points = is_variable ? extent.hi : mesh.geometry.points},
      is_variable ? variable_patch(extent.hi, size) : choose_patch(mesh.geometry.points, size),
      {}};
  check_grid(grid);
  check_patch_bytes(grid, field.info());
  Patches patches{{}, choose_base_level(grid)};
  for_each_index(coarsened(extent, grid.patch), [&](const Index3& at) {
    const Box whole = refined({at, {at[0] + 1, at[1] + 1, at[2] + 1}}, grid.patch);
    patches.all.push_back({0, whole.intersection(extent)});
  });
  return patches;
}

std::optional<SampleBits> protected_mark(const FieldInfo& field) {
  const Decoder decoder(field);
  return decoder.marks().empty() ? std::optional<SampleBits>() : decoder.marks()[0];
}

Survey survey_patches(const Samples& field, const Samples* mask, const std::vector<Patch>& patches,
                      const Effort& effort) {
  return Surveyor(field, mask, patches).run(effort);
}

}  // namespace wavepatch::measure
