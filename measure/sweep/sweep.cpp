#include "wavepatch/measure/sweep.hpp"

#include <numeric>

#include "measure/contents/contents.hpp"
#include "measure/sweep/trials.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// Reading and scanning a value takes about a tenth of the time of all its trials.
constexpr double kSurveyedPerCompressed = 10;
/// A particle or a cell takes about as long as so many values of a grid.
constexpr double kValuesPerRow = 64;

SweepOptions completed(SweepOptions options) {
  std::vector<ErrorBound>& tolerances = options.tolerances;
  if (tolerances.empty()) {
    for (const double relative : {1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6})
      tolerances.push_back({0, relative});
  }
  for (const ErrorBound& tolerance : tolerances) {
    for (const double number : {tolerance.absolute, tolerance.relative}) {
      if (!(number >= 0) || std::isinf(number))
        reject("a tolerance is finite and 0 or more, not ", number);
    }
  }
  tolerances.emplace_back();
  std::ranges::sort(tolerances, std::greater(),
                    [](const ErrorBound& one) { return std::pair(one.relative, one.absolute); });
  tolerances.erase(std::ranges::unique(tolerances).begin(), tolerances.end());
  if (tolerances.size() == 1) reject("give a tolerance above 0");
  if (options.sample < 0 || options.threads < 0)
    reject("the sample and the threads cannot be negative");
  check_patch(options.patch);
  if (options.threads == 0) options.threads = available_cores();
  return options;
}

class Sweeper {
 public:
  Sweeper(const Input& input, const Selection& selection, SweepOptions options)
      : input_(input),
        selection_(selection),
        options_(completed(std::move(options))),
        sweep_{input.name} {}

  Sweep run() {
    const std::vector<std::size_t> steps = selected_steps();
    sweep_.steps = std::ssize(steps);
    // The step in the middle says how many to take, and is one of them.
    const std::size_t middle = steps.size() / 2;
    visit_step(input_, steps[middle], [&](const Contents& contents) {
      plan(contents);
      try_step(contents, steps[middle]);
    });
    for (std::int64_t i = 0; i < sweep_.steps_tried; ++i) {
      const std::size_t place = (2 * i + 1) * sweep_.steps / (2 * sweep_.steps_tried);
      if (place == middle) continue;
      visit_step(input_, steps[place],
                 [&](const Contents& contents) { try_step(contents, steps[place]); });
    }
    return finish();
  }

 private:
  struct Totals {
    Trials trials;
    /// It is stored once, however many steps there are.
    bool is_static = false;
  };

  [[nodiscard]] std::vector<std::size_t> selected_steps() const {
    std::vector<std::size_t> places(input_.count());
    std::iota(places.begin(), places.end(), 0);
    if (!selection_.steps || input_.numbers.empty()) return places;
    const std::vector<std::int64_t> chosen = selection_.steps(input_.numbers);
    std::erase_if(places, [&](std::size_t place) {
      return !std::ranges::binary_search(chosen, input_.numbers[place]);
    });
    if (places.empty()) fail(ErrorKind::not_found, input_.name, " has none of the chosen steps");
    return places;
  }

  [[nodiscard]] bool is_named(const std::string& name) const {
    return std::ranges::count(selection_.fields, name) > 0;
  }

  /// As far as a tolerance for all fields reaches, unless fields are named.
  [[nodiscard]] bool is_wanted(const Mesh& mesh, const FieldInfo& field) const {
    if (!selection_.fields.empty()) return is_named(field.name);
    return !mesh.is_part_of_mesh(field) && !field.labels.is_coordinate &&
           (mesh.kind != kVariableKind || mesh.shape.size() > 1 || input_.is_one_array);
  }

  [[nodiscard]] bool is_tried(const Mesh& mesh, const Samples& field) const {
    return is_wanted(mesh, field.info()) &&
           is_float((mesh.has_rows() ? field.stored() : field.info()).type) &&
           (mesh.has_rows() || field.count() > 0);
  }

  void plan(const Contents& contents) {
    double values = 0;
    bool has_rows = false;
    for (const Mesh& mesh : contents.meshes) {
      for (const Samples& field : mesh.fields) {
        if (!is_tried(mesh, field)) continue;
        values += static_cast<double>(field.count());
        has_rows = has_rows || mesh.has_rows();
      }
    }
    // Each is odd, so that the step in the middle is among them.
    constexpr std::int64_t kFewestSteps = 5;
    constexpr std::int64_t kMostSteps = 63;
    const double affordable =
        has_rows ? 0 : static_cast<double>(options_.sample) / std::max(values, 1.0);
    const std::int64_t steps =
        static_cast<std::int64_t>(std::clamp<double>(affordable, kFewestSteps, kMostSteps)) | 1;
    sweep_.steps_tried = options_.sample == 0 ? sweep_.steps : std::min(steps, sweep_.steps);
    values_per_step_ = std::max(values, 1.0);
  }

  [[nodiscard]] double effort_per_step() const {
    return options_.sample == 0
               ? HUGE_VAL
               : static_cast<double>(options_.sample) / static_cast<double>(sweep_.steps_tried);
  }

  [[nodiscard]] Samples with_fill(const Samples& field) const {
    FieldInfo info = field.stored();
    if (options_.fill && is_float(info.type)) info.fill = options_.fill;
    Samples copy(info);
    copy.layers = field.layers;
    return copy;
  }

  [[nodiscard]] std::size_t place_of(const FieldName& name) const {
    return std::ranges::find(sweep_.fields, name, &FieldSweep::name) - sweep_.fields.begin();
  }

  /// How many more fields get a slice, from that one on.
  [[nodiscard]] std::size_t slices_from(const FieldName& name) const {
    const bool is_new = place_of(name) == sweep_.fields.size();
    return is_new ? options_.slices - std::min(options_.slices, sweep_.fields.size()) : 0;
  }

  void try_step(const Contents& contents, std::size_t index) {
    step_ = input_.count() > 1 ? concat("step ", input_.numbers[index]) : "";
    double done = 0;
    for (const Mesh& mesh : contents.meshes) {
      std::vector<const Samples*> fields;
      for (const Samples& field : mesh.fields) {
        seen_.emplace(field.name(), is_wanted(mesh, field.info()) && !is_float(field.info().type));
        if (is_tried(mesh, field)) fields.push_back(&field);
      }
      if (mesh.has_rows()) {
        if (!fields.empty()) try_mesh_with_rows(mesh);
        continue;
      }
      for (const Samples* field : fields) {
        const double share = static_cast<double>(field->count()) / values_per_step_;
        const Effort effort{effort_per_step() * share,
                            effort_per_step() * share * kSurveyedPerCompressed};
        const bool wants_slice = slices_from(mesh.name_of(*field)) > 0;
        add(mesh, *field, try_patches(mesh, with_fill(*field), options_, effort, wants_slice));
        report_progress(done += share);
      }
    }
    report_progress(1);
    ++steps_done_;
  }

  void try_mesh_with_rows(const Mesh& outline) {
    Mesh mesh = outline.load([&](const std::string& name) {
      return outline.find(name) != nullptr && is_tried(outline, *outline.find(name));
    });
    std::erase_if(mesh.fields, [&](const Samples& field) {
      return !is_tried(mesh, field) && !mesh.is_part_of_mesh(field.info());
    });
    if (mesh.find(kPosition)->rows() == 0) return;
    std::vector<const Samples*> fields;
    for (Samples& field : mesh.fields) {
      if (!mesh.is_position(field.info())) field = with_fill(field);
      if (is_tried(mesh, field)) fields.push_back(&field);
    }
    const std::vector<Trials> trials =
        try_rows(mesh, fields, options_, std::max(effort_per_step() / kValuesPerRow, 65536.0),
                 slices_from(mesh.name_of(*fields[0])));
    for (std::size_t f = 0; f < fields.size(); ++f) add(outline, *fields[f], trials[f]);
  }

  void report_progress(double of_step) const {
    if (!selection_.progress) return;
    selection_.progress((steps_done_ + std::min(of_step, 1.0)) /
                        static_cast<double>(sweep_.steps_tried));
  }

  void add(const Mesh& mesh, const Samples& field, const Trials& trials) {
    const FieldInfo& info = field.stored();
    const FieldName name = mesh.name_of(field);
    const std::size_t place = place_of(name);
    if (place == sweep_.fields.size()) {
      const std::string* units = text_attribute(info.attributes, "units");
      sweep_.fields.push_back({name, info.type, info.components, units != nullptr ? *units : ""});
      totals_.push_back({{std::vector<Outcome>(trials.outcomes.size())},
                         mesh.kind == kVariableKind && info.labels.step_dimension.empty()});
      if (trials.slice) add_slice(mesh, *trials.slice);
    } else if (totals_[place].is_static) {
      return;
    }
    Trials& total = totals_[place].trials;
    total.values += trials.values;
    total.values_tried += trials.values_tried;
    sweep_.fields[place].raw_bytes += static_cast<double>(trials.values * size_of(info.type));
    for (std::size_t t = 0; t < total.outcomes.size(); ++t) {
      total.outcomes[t].bound = std::max(total.outcomes[t].bound, trials.outcomes[t].bound);
      total.outcomes[t].bytes += trials.outcomes[t].bytes;
      total.outcomes[t].tally.add(trials.outcomes[t].tally);
    }
    if (total.notes.empty()) total.notes = trials.notes;
    if (total.notes.empty() && std::ranges::max(info.tolerance) > 0)
      total.notes.emplace_back(" is lossy already, and these errors come on top of its own");
  }

  /// To the last field.
  void add_slice(const Mesh& mesh, Slice slice) {
    const std::string within = std::exchange(slice.caption, step_);
    for (const std::string& part :
         {mesh.block.empty() ? "" : "block " + quote(mesh.block),
          std::string(mesh.kind == kAmrKind ? "refinement 0" : ""),
          std::string(sweep_.fields.back().components > 1 ? "component 0" : ""), within})
      slice.caption += concat(slice.caption.empty() || part.empty() ? "" : ", ", part);
    slice.trial = trial_of_slice(options_);
    sweep_.fields.back().slice = std::move(slice);
  }

  void check_names() {
    std::vector<FieldInfo> all;
    std::vector<FieldInfo> exact;
    for (const auto& [name, stays_exact] : seen_) {
      all.emplace_back().name = name;
      if (stays_exact) exact.push_back(all.back());
    }
    for (const std::string& name : selection_.fields) {
      if (seen_.contains(name)) continue;
      fail(ErrorKind::not_found, input_.name, " has no field ", quote(name),
           "; its fields: ", list_names(all));
    }
    const std::string on_exact =
        concat("integers and text are always lossless: ", list_names(exact));
    if (sweep_.fields.empty()) {
      reject("no field of ", input_.name, " takes a tolerance; ",
             exact.empty() ? "positions, coordinates and lists have to be named: " + list_names(all)
                           : on_exact);
    }
    if (!exact.empty()) sweep_.notes.insert(on_exact);
  }

  Sweep finish() {
    check_names();
    for (std::size_t f = 0; f < totals_.size(); ++f) {
      FieldSweep& field = sweep_.fields[f];
      const Trials& total = totals_[f].trials;
      const double times = totals_[f].is_static ? 1
                                                : static_cast<double>(sweep_.steps) /
                                                      static_cast<double>(sweep_.steps_tried);
      field.raw_bytes *= times;
      if (total.values > 0)
        field.fraction = std::min(1.0, static_cast<double>(total.values_tried) /
                                           static_cast<double>(total.values)) /
                         times;
      for (std::size_t t = 0; t < total.outcomes.size(); ++t) {
        const Outcome& outcome = total.outcomes[t];
        field.trials.push_back({options_.tolerances[t], outcome.bound,
                                std::max(outcome.bytes * times, 1.0), outcome.tally.errors()});
      }
      for (const std::string& note : total.notes) sweep_.notes.insert(describe(field.name) + note);
    }
    return std::move(sweep_);
  }

  const Input& input_;
  const Selection& selection_;
  SweepOptions options_;
  Sweep sweep_;
  /// By field of the sweep.
  std::vector<Totals> totals_;
  /// By the name of each field, whether it is wanted and can take no tolerance.
  std::map<std::string, bool> seen_;
  double values_per_step_ = 1;
  double steps_done_ = 0;
  /// What to call the one that is being tried.
  std::string step_;
};

}  // namespace

Sweep sweep(const Input& input, const Selection& selection, SweepOptions options) {
  return Sweeper(input, selection, std::move(options)).run();
}

}  // namespace wavepatch::measure
