#include <deque>
#include <numeric>

#include "measure/contents/contents.hpp"
#include "measure/contents/scratch_dataset.hpp"
#include "measure/errors/decoder.hpp"
#include "measure/errors/meter.hpp"
#include "measure/sweep/row_samples.hpp"
#include "measure/sweep/slices.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::vector<Extremes> extremes_of_rows(const Mesh& mesh, const Samples& field) {
  const FieldInfo& info = field.info();
  const Box all = row_of(field.rows());
  const std::size_t width = size_of(info.type);
  std::vector<Extremes> components(info.components);
  if (all.empty()) return components;
  const std::vector<std::uint8_t> flags = flags_of(field, mesh.mask_of(field), 0, all);
  Buffer buffer;
  Buffer visible;
  const std::byte* values = field.read_values(0, all, buffer);
  for (Extremes& component : components) {
    SampleRows rows{std::exchange(values, values + all.volume() * width), all.volume()};
    if (!flags.empty()) {
      rows.length =
          copy_visible(rows.first, width, flags, kHidden, visible.reserve(rows.length * width));
      rows.first = visible.data();
    }
    component.scan(info.type, rows, protected_mark(info));
  }
  return components;
}

double sum_of_ranges(const std::vector<Extremes>& components) {
  double sum = 0;
  for (const Extremes& component : components) {
    const Interval range = component.valid_range();
    sum += range.empty() ? 0 : range.max - range.min;
  }
  return sum;
}

/// Rows have no patches to try one by one, so a real writer stores them.
class RowTrier {
 public:
  RowTrier(const Mesh& mesh, const std::vector<const Samples*>& fields, const SweepOptions& options,
           double rows)
      : options_(options),
        is_sampled_(static_cast<double>(element_count(mesh)) > 1.5 * rows),
        sample_(is_sampled_ ? sample_of(mesh, static_cast<std::int64_t>(rows)) : mesh),
        scratch_(options.threads) {
    if (is_sampled_)
      times_ =
          static_cast<double>(element_count(mesh)) / static_cast<double>(element_count(sample_));
    for (const Samples* whole : fields) {
      Tried& tried =
          tried_.emplace_back(Tried{sample_.find(whole->name()), extremes_of_rows(mesh, *whole)});
      const double own = sum_of_ranges(extremes_of_rows(sample_, *tried.field));
      if (own > 0) tried.widening = sum_of_ranges(tried.extremes) / own;
      tried.trials.values = whole->count();
      tried.trials.values_tried = tried.field->count();
      note_markers(tried.extremes[0], tried.trials);
    }
    describe_step();
  }

  std::vector<Trials> run(std::size_t slices) {
    for (std::size_t t = 0; t < options_.tolerances.size(); ++t) {
      const Mesh stored = store(options_.tolerances[t]);
      for (std::size_t f = 0; f < tried_.size(); ++f)
        measure(tried_[f], stored, f < slices && t == trial_of_slice(options_));
    }
    std::vector<Trials> all;
    all.reserve(tried_.size());
    for (Tried& tried : tried_) all.push_back(std::move(tried.trials));
    return all;
  }

 private:
  struct Tried {
    const Samples* field;
    /// Of the whole mesh.
    std::vector<Extremes> extremes;
    /// How much wider its range is there than in the sample.
    double widening = 1;
    Trials trials{};
  };

  std::deque<OutputTableField>& output_fields() {
    return sample_.cells ? step_.unstructured[0].fields : step_.particles[0].fields;
  }

  void describe_step() {
    const std::int64_t points = sample_.find(kPosition)->rows();
    if (const Cells* cells = sample_.cells.get()) {
      step_.add_unstructured().add_piece({.points = points,
                                          .cell_types = cells->types,
                                          .offsets = cells->offsets,
                                          .connectivity = cells->connectivity,
                                          .faces = cells->faces});
    } else {
      // Particles come back in another order.
      while (sample_.find(row_name_) != nullptr) row_name_ += '_';
      row_numbers_.resize(points);
      std::iota(row_numbers_.begin(), row_numbers_.end(), 0);
      step_.add_particles("sample").add_field<std::int64_t>(row_name_).add_array(
          points, row_numbers_.data());
    }
    for (const Samples& field : sample_.fields) {
      const FieldInfo& info = field.info();
      FieldOptions options{
          .components = info.components, .centering = info.centering, .meaning = info.meaning};
      if (const std::optional<SampleBits> fill = protected_mark(info))
        options.fill = to_number(*fill, info.type);
      RowArray array{field.rows(), info.type};
      const std::byte* values = field.read_values(0, row_of(array.count), buffers_.emplace_back());
      for (int c = 0; c < info.components; ++c)
        array.pointers.push_back(values + c * array.count * size_of(info.type));
      output_fields().push_back({info.name, info.type, options, {array}});
    }
  }

  Mesh store(const ErrorBound& tolerance) {
    for (const Tried& tried : tried_) {
      FieldOptions& options =
          std::ranges::find(output_fields(), tried.field->name(), &OutputTableField::name)->options;
      options.set_bound(tolerance);
      options.relative_tolerance *= tried.widening;
      options.codec = options_.codec;
    }
    Mesh stored =
        meshes_of(scratch_.store(step_)).at(0).load([](const auto& /*name*/) { return true; });
    if (stored.cells) return stored;
    const std::vector<Decoded> numbers = decode_rows(*stored.find(row_name_));
    std::vector<std::int64_t> places(row_numbers_.size());
    for (std::int64_t place = 0; place < std::ssize(places); ++place)
      places[static_cast<std::size_t>(numbers[0].high[place])] = place;
    for (Samples& field : stored.fields) field = field.picked(places);
    return stored;
  }

  void measure(Tried& tried, const Mesh& stored, bool wants_slice) const {
    const FieldPair pair{*tried.field, *stored.find(tried.field->name()),
                         sample_.mask_of(*tried.field)};
    const FieldInfo& info = pair.other.info();
    Tally tally = tally_field(pair, info.tolerance, sample_.patch);
    if (sample_.cells && info.centering == Centering::point && !sample_.is_position(info))
      tally.slopes = slopes_in_cells(pair, *sample_.cells, *sample_.find(kPosition));
    for (int c = 0; c < info.components; ++c) tally.ranges[c].include(tried.extremes[c].range());
    Outcome& outcome = tried.trials.outcomes.emplace_back(
        Outcome{overall_bound(info.tolerance, info.meaning),
                times_ * static_cast<double>(info.stored_bytes)});
    outcome.tally.add(tally, times_);
    if (!wants_slice || tried.field->rows() == 0) return;
    tried.trials.slice = slice_of_rows(pair, places_of(sample_, info.centering));
    tried.trials.slice->bound = info.tolerance[0];
  }

  const SweepOptions& options_;
  bool is_sampled_;
  Mesh sample_;
  /// For how many like it the sample stands.
  double times_ = 1;
  std::vector<Tried> tried_;
  std::string row_name_ = "row";
  std::vector<std::int64_t> row_numbers_;
  std::deque<Buffer> buffers_;
  OutputStep step_;
  ScratchDataset scratch_;
};

}  // namespace

std::vector<Trials> try_rows(const Mesh& mesh, const std::vector<const Samples*>& fields,
                             const SweepOptions& options, double rows, std::size_t slices) {
  return RowTrier(mesh, fields, options, rows).run(slices);
}

}  // namespace wavepatch::measure
