#include "convert/checks.hpp"

#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/grid_selection.hpp"
#include "convert/formats.hpp"
#include "convert/plotfile/formats.hpp"
#include "convert/series/file_names.hpp"
#include "core/format/manifest.hpp"
#include "wavepatch/convert.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::string particle_outputs() {
  return extensions_where(
      [](const FileFormat& format) { return format.write != nullptr && format.holds_particles; });
}

std::string series_outputs(bool for_particles) {
  return extensions_where([&](const FileFormat& format) {
    return format.write != nullptr && format.steps != FileFormat::Steps::one &&
           (format.holds_particles || !for_particles);
  });
}

void check_field_count(const Request& request, const FileFormat& format) {
  if (format.holds_one_field && request.fields.size() > 1) {
    throw UsageError(format.name, " holds one field, so give --field once");
  }
}

void check_input_options(const Request& request, const FileFormat& input) {
  check_field_count(request, input);
  if (input.check_input != nullptr) input.check_input(request);
  if (!input.takes_layout && (!request.dims.empty() || request.type || request.components ||
                              !request.origin.empty() || !request.spacing.empty())) {
    throw UsageError(
        "--dims, --type, --components, --origin and --spacing are for array files, and the input ",
        is_dataset(input) ? "is a dataset" : "describes itself");
  }
  if ((request.endian || request.offset) && !input.takes_byte_order) {
    throw UsageError("--endian and --offset are for raw files, and the input describes itself");
  }
  if (request.refinement && !input.holds_amr)
    throw UsageError("--refinement needs a plotfile or a dataset as IN");
  const bool has_several = !request.further_inputs.empty();
  if (request.steps && input.steps == FileFormat::Steps::one && !has_several)
    throw UsageError("--steps needs a dataset, a series or several files as IN");
  if (request.as_given && !has_several) throw UsageError("--as-given is for several INs");
  if (request.as_given && input.takes_several && !input.takes_layout)
    throw UsageError("--as-given is not for ", input.name,
                     ", which says itself where it is in a series");
}

void check_particles(const Request& request, const FileFormat& input, const FileFormat& output) {
  if (request.particles && !input.holds_particles) {
    throw UsageError("--particles needs a folder of .npy files, a plotfile, or a ",
                     extensions_where([](const FileFormat& format) {
                       return format.open != nullptr && format.holds_particles;
                     }),
                     " as IN");
  }
  const bool may_be_poly_data = input.holds_meshes && output.holds_meshes && !request.particles;
  if (output.holds_only_particles() && !input.holds_particles && !may_be_poly_data) {
    throw UsageError(output.name, " holds only particles, and ", input.name, " has none");
  }
  const bool only_particles =
      request.particles || input.holds_only_particles() || output.holds_only_particles();
  if (((only_particles && !may_be_poly_data) || request.selects_particles()) &&
      !output.holds_particles) {
    throw UsageError(output.name, " cannot hold particles, which go to a ", particle_outputs(),
                     ", or with --particles NAME to a folder of .npy files");
  }
  if (only_particles && request.refinement)
    throw UsageError("--refinement is for AMR meshes, not for particles");
  if (only_particles && ((request.grid && !may_be_poly_data) || request.box || request.level > 0)) {
    throw UsageError(
        "--grid, --box and --level are for grids; --bounds, --fraction and --count select "
        "particles");
  }
}

void refuse_options_of_other_formats(const Request& request, const FileFormat& output) {
  for (const auto& given : request.format_options) {
    const auto has_it = [&](const FileFormat& format) {
      return std::ranges::count(format.own_options, given.first, &Option::name) > 0;
    };
    if (has_it(output)) continue;
    const std::string extensions = extensions_where(has_it);
    throw UsageError(
        given.first,
        extensions.starts_with(".i") || extensions.starts_with(".n") ? " needs an " : " needs a ",
        extensions, " as OUT");
  }
}

void check_output(const Request& request, const FileFormat& output) {
  refuse_options_of_other_formats(request, output);
  if (output.check_output != nullptr) output.check_output(request);
  if (output.is_appendable()) return;
  check_field_count(request, output);
  const bool has_several = request.steps || (!request.further_inputs.empty() && !request.step);
  if (has_several && output.steps == FileFormat::Steps::one) {
    throw UsageError(request.steps ? "--steps needs a " : "several INs need a ",
                     series_outputs(request.particles || output.holds_only_particles()),
                     " as OUT, since ", output.name, " holds one step",
                     request.steps ? "" : "; or choose one with --step");
  }
  if (request.write.mode == Mode::append) throw UsageError("--append needs a dataset as OUT");
  if (request.time) throw UsageError("--time needs a dataset as OUT");
  for (const std::string& option : request.given) {
    const bool is_followed = option == "threads" || option == "sync" ||
                             (option == "buffer-bytes" && output.holds_particles);
    if (!is_followed) throw UsageError("--", option, " needs a dataset as OUT");
  }
}

/// Coordinates only say where other values are.
void refuse_lost_variables(const StepInfo& step, const Job& job) {
  for (const VariableInfo& variable : step.variables) {
    if (job.output.holds_variables || variable.labels.is_coordinate) continue;
    reject(quote(job.request.output),
           job.output.holds_one_field ? " holds one array, and would lack" : " cannot hold",
           " the variable ", quote(variable.name), " of step ", step.step,
           "; choose what it can hold with ",
           job.output.holds_only_particles() ? "--particles" : "--field");
  }
}

}  // namespace

void refuse_foreign_dataset(const std::string& path) {
  const FileFormat* format = format_of(path);
  if (format == nullptr || is_dataset(*format) || !format->is_appendable()) return;
  throw UsageError("only convert reads ", format->name, ", so convert ", quote(path), " to a .wvp");
}

void check_input(const Request& request, const FileFormat* format) {
  if (format == nullptr) {
    throw UsageError("the format of ", quote(request.input), " is not known: name a ",
                     list_extensions(true), ", or give --dims and --type for raw samples");
  }
  check_input_options(request, *format);
}

void check_formats(const Request& request, const FileFormat* input, const FileFormat* output) {
  std::error_code ignored;
  if (request.is_extraction && looks_like_plotfile(request.input) &&
      !exists(fs::path(request.input) / kManifestName, ignored)) {
    throw UsageError("only convert reads a plotfile, so convert ", quote(request.input),
                     " to a .wvp");
  }
  if (request.is_extraction) refuse_foreign_dataset(request.input);
  if (!scheme_of(request.output).empty()) {
    throw UsageError("a URL can only be read; OUT has to be a path on this machine");
  }
  check_input(request, input);
  if (output == nullptr || output->write == nullptr) {
    throw UsageError("the name ", quote(request.output), " must end in ",
                     request.particles
                         ? particle_outputs() + " or, for a folder of .npy files, a slash"
                         : list_extensions(false) + "; with --particles NAME it may be a folder");
  }
  if (output->holds_amr && !output->holds_grids && !input->holds_amr) {
    throw UsageError(output->name, " holds only an AMR mesh, and ", input->name, " has none");
  }
  check_particles(request, *input, *output);
  check_output(request, *output);
}

void refuse_input_as_output(const Request& request, const FileFormat* input) {
  if (request.further_inputs.empty() || input == nullptr || !path_exists(request.output)) return;
  Request as_input = request;
  as_input.input = request.output;
  if (input_format(as_input) != input) return;
  const std::string& last = request.further_inputs.back();
  const bool is_next = are_named_alike(last, request.output);
  const bool is_written = input->write != nullptr;
  const Mode mode = request.write.mode;
  // Later parts of a run may well be appended to its first.
  if (is_written && mode == Mode::append && (!is_next || request.output < last)) return;
  if (is_written && mode == Mode::overwrite && !is_next) return;
  fail(ErrorKind::exists, "OUT seems to be missing: the last name, ", quote(request.output),
       ", is ", input->name, " like the inputs; add a name for the output",
       !is_written ? ""
       : is_next   ? ". If that file is an old output, remove it first"
                   : ". If that file is an old output, give --overwrite");
}

void refuse_losses(const Job& job, const InputSource& source) {
  const Request& request = job.request;
  const Dataset& dataset = *source.dataset();
  if (!request.step && job.output.steps == FileFormat::Steps::one && dataset.step_count() > 1) {
    reject(quote(request.output), " holds one step, and the input has ", dataset.step_count(),
           "; choose one with --step");
  }
  if (!request.particles && !job.output.holds_one_field) {
    for (const std::int64_t number : source.steps())
      refuse_averaging(dataset.step(number), request);
  }
  if (request.particles || request.grid || !request.fields.empty()) return;
  for (const std::int64_t number : source.steps()) {
    const Step step = dataset.step(number);
    require_convertible(step.info());
    refuse_lost_variables(step.info(), job);
    const bool has_meshes = !step.info().curvilinear.empty() || !step.info().unstructured.empty();
    const bool takes_particles = job.output.holds_particles && !step.info().particles.empty();
    const bool loses_grids =
        (!job.output.holds_grids && !step.info().grids.empty()) ||
        (has_meshes && !job.output.holds_grids && (takes_particles || !job.output.holds_meshes)) ||
        (job.output.holds_only_particles() && !step.info().amr.empty());
    if (!loses_grids && (job.output.holds_particles || step.info().particles.empty())) continue;
    reject(quote(request.output), " cannot hold the ", loses_grids ? "grids" : "particles",
           " of step ", number, "; choose what it can hold with ",
           job.output.holds_particles ? "--particles" : "--grid or --field");
  }
}

}  // namespace wavepatch::convert
