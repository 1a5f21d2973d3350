#include "wavepatch/measure/sweep.hpp"

#include <numeric>

#include "measure/contents/contents.hpp"
#include "measure/sweep/totals.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "wavepatch/support/variables.hpp"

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
    for (const double number : {tolerance.absolute, tolerance.relative, tolerance.pointwise}) {
      if (!(number >= 0) || std::isinf(number))
        reject("a tolerance is finite and 0 or more, not ", number);
    }
  }
  tolerances.emplace_back();
  std::ranges::sort(tolerances, std::greater(), [](const ErrorBound& one) {
    return std::tuple(one.relative, one.absolute, one.pointwise);
  });
  tolerances.erase(std::unique(tolerances.begin(), tolerances.end()), tolerances.end());
  if (tolerances.size() == 1) reject("give a tolerance above 0");
  if (options.sample < 0 || options.threads < 0)
    reject("the sample and the threads cannot be negative");
  check_patch_option(options.patch);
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
    check_names();
    totals_.finish();
    return std::move(sweep_);
  }

 private:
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

  /// As far as a tolerance for all fields reaches, unless fields are named or positions are all.
  [[nodiscard]] bool is_wanted(const Mesh& mesh, const FieldInfo& field) const {
    if (!selection_.fields.empty()) return selection_.names(field.name);
    if (mesh.kind == kParticleKind && mesh.fields.size() == 1) return true;
    if (mesh.kind == kVariableKind && !input_.is_one_array)
      return takes_general_tolerance({field, mesh.shape});
    return !mesh.is_part_of_mesh(field) && !field.labels.is_coordinate;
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
    return field.described_as(info);
  }

  void try_step(const Contents& contents, std::size_t index) {
    totals_.begin_step(input_.count() > 1 ? concat("step ", input_.numbers[index]) : "");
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
        const bool wants_slice = totals_.slices_from(mesh.name_of(*field)) > 0;
        totals_.add(mesh, *field,
                    try_patches(mesh, with_fill(*field), options_, effort, wants_slice));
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
                 totals_.slices_from(mesh.name_of(*fields[0])));
    for (std::size_t f = 0; f < fields.size(); ++f) totals_.add(outline, *fields[f], trials[f]);
  }

  void report_progress(double of_step) const {
    if (!selection_.progress) return;
    selection_.progress((steps_done_ + std::min(of_step, 1.0)) /
                        static_cast<double>(sweep_.steps_tried));
  }

  void check_names() {
    std::vector<FieldInfo> all;
    std::vector<FieldInfo> exact;
    for (const auto& [name, stays_exact] : seen_) {
      all.emplace_back().name = name;
      if (stays_exact) exact.push_back(all.back());
    }
    for (const std::string& name : selection_.fields) {
      const auto is_named = [&](const FieldInfo& field) {
        return Selection::names(name, field.name);
      };
      if (std::ranges::any_of(all, is_named)) continue;
      fail(ErrorKind::not_found, input_.name, " has no field ", quote(name),
           "; its fields: ", list_names(all));
    }
    const std::string on_exact =
        concat("integers and text are always lossless: ", list_names(exact));
    if (sweep_.fields.empty()) {
      reject("no field of ", input_.name, " takes a tolerance; ",
             exact.empty()
                 ? "positions, coordinates and short lists have to be named: " + list_names(all)
                 : on_exact);
    }
    if (!exact.empty()) sweep_.notes.insert(on_exact);
  }

  const Input& input_;
  const Selection& selection_;
  SweepOptions options_;
  Sweep sweep_;
  SweepTotals totals_{options_, sweep_};
  /// By the name of each field, whether it is wanted and can take no tolerance.
  std::map<std::string, bool> seen_;
  double values_per_step_ = 1;
  double steps_done_ = 0;
};

}  // namespace

Sweep sweep(const Input& input, const Selection& selection, SweepOptions options) {
  return Sweeper(input, selection, std::move(options)).run();
}

}  // namespace wavepatch::measure
