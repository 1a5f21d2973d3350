#include "cli/commands.hpp"
#include "cli/formats/array_sink.hpp"
#include "cli/formats/dataset_source.hpp"
#include "cli/formats/format.hpp"
#include "cli/formats/vtk_sink.hpp"
#include "cli/formats/vtk_source.hpp"
#include "cli/input.hpp"
#include "cli/report.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

class Transfer {
 public:
  Transfer(const Ranks& ranks, const Arguments& arguments, Format input)
      : ranks_(ranks),
        arguments_(arguments),
        report_(arguments, ranks.rank() == 0),
        input_(ranks, arguments, input) {}

  void run() {
    const Format output = output_format(arguments_);
    if (needs_vtk(input_.format())) return from_vtk();
    if (holds_steps(output)) return to_steps();
    if (arguments_.command == Command::convert) ranks_.first_does([&] { refuse_losses(output); });
    if (holds_particles(output)) return to_particle_files(output);
    is_array(output) ? to_array() : to_vtk();
  }

 private:
  /// The progress line is gone by the time that the result is reported.
  template <class Work>
  auto with_progress(const char* activity, const Work& work) const {
    Progress progress(activity, ranks_.rank() == 0, arguments_.progress);
    return work(progress);
  }

  /// `extract` picks what OUT can hold. `convert` takes everything, unless options choose.
  void refuse_losses(Format output) const {
    const Dataset& dataset = *input_.dataset();
    if (!arguments_.step && output != Format::pvd && dataset.step_count() > 1) {
      reject(quote(arguments_.output), " holds one step, and the input has ", dataset.step_count(),
             "; choose one with --step");
    }
    const bool for_particles = holds_particles(output);
    if (arguments_.particles || arguments_.grid || !arguments_.fields.empty()) return;
    for (const std::int64_t number : input_.steps()) {
      const Step step = dataset.step(number);
      if (for_particles ? step.info().grids.empty() : step.info().particles.empty()) continue;
      reject(quote(arguments_.output), " cannot hold the ", for_particles ? "grids" : "particles",
             " of step ", number, "; choose what it can hold with ",
             for_particles ? "--particles" : "--grid or --field");
    }
  }

  void to_steps() {
    ranks_.first_does([&] {
      if (!arguments_.selects_particles() || arguments_.particles) return;
      const auto has_particles = [&](std::int64_t step) {
        return !input_.dataset()->step(step).info().particles.empty();
      };
      if (std::ranges::any_of(input_.steps(), has_particles)) return;
      reject("--fraction, --count and --where select particles, and no chosen step has any");
    });
    copy_steps(ranks_, input_, arguments_, report_);
  }

  void to_array() {
    std::optional<Step> step;
    std::optional<Field> field;
    Box box;
    ranks_.all_do([&] {
      step = input_.dataset()->step(input_.steps()[0]);
      field = step->field(arguments_.fields.empty() ? "" : arguments_.fields[0],
                          arguments_.grid.value_or(""));
      box = selected_box(*field, arguments_);
    });
    with_progress("Extracting", [&](Progress& progress) {
      write_array_file(ranks_, *field, box, arguments_, progress);
    });
    report_.array(step->info(), field->info(), box.at_level(arguments_.level).size(),
                  input_.total_read());
  }

  void to_vtk() {
    const VtkOutput output = with_progress("Extracting", [&](Progress& progress) {
      return write_vtk_files(ranks_, *input_.dataset(), input_.steps(), arguments_, progress);
    });
    report_.vtk(input_.steps(), output, input_.total_read());
  }

  void to_particle_files(Format format) {
    std::optional<Step> step;
    std::optional<ParticleSelection> selection;
    ranks_.all_do([&] {
      step = input_.dataset()->step(input_.steps()[0]);
      selection = select_particles(step->particles(arguments_.particles.value_or("")), arguments_,
                                   arguments_.bounds, arguments_.fields);
    });
    const ParticleOutput output = with_progress("Extracting", [&](Progress& progress) {
      const ParticleExtraction work{ranks_, arguments_, *selection, step->info().time, progress};
      return format == Format::vtp ? write_vtp_file(work) : write_particle_folder(work);
    });
    report_.particles(step->info(), *selection, output, input_.total_read());
  }

  void from_vtk() {
    const VtkConversion result = with_progress("Writing", [&](Progress& progress) {
      Arguments arguments = arguments_;
      arguments.write.progress = [&](double fraction) { progress.show(fraction); };
      return convert_with_vtk(ranks_, arguments);
    });
    std::array counts{result.bytes_read, result.files_opened};
    ranks_.sum(counts);
    report_.warn(result.warnings);
    report_.dataset({result.statistics}, {.bytes_read = counts[0], .files_opened = counts[1]});
  }

  const Ranks& ranks_;
  const Arguments& arguments_;
  Report report_;
  Input input_;
};

}  // namespace

void transfer(const Ranks& ranks, Arguments arguments, Format input) {
  // Launchers that do not bind ranks would give each of them every core.
  if (ranks.size() > 1 && !arguments.was_given("threads")) arguments.write.threads = 1;
  Transfer(ranks, arguments, input).run();
}

}  // namespace wavepatch::cli
