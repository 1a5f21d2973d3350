#include "convert/checks.hpp"

#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/grid_selection.hpp"
#include "convert/formats.hpp"
#include "convert/plotfile/formats.hpp"
#include "core/format/manifest.hpp"
#include "wavepatch/convert.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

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
  if (!request.further_inputs.empty() && !input.takes_several) {
    throw UsageError("only plotfiles can be several INs, and ", quote(request.input),
                     " is not one");
  }
  if (request.refinement && !input.holds_amr)
    throw UsageError("--refinement needs a plotfile or a dataset as IN");
  if (request.steps && input.steps == FileFormat::Steps::one) {
    throw UsageError("--steps needs a dataset as IN");
  }
}

void check_particles(const Request& request, const FileFormat& input, const FileFormat& output) {
  if (request.particles && !input.holds_particles) {
    throw UsageError("--particles needs a folder of .npy files, a .vtp or a .wvp as IN");
  }
  const bool may_be_poly_data = input.holds_meshes && output.holds_meshes && !request.particles;
  if (output.holds_only_particles() && !input.holds_particles && !may_be_poly_data) {
    throw UsageError(output.name, " holds only particles, and ", input.name, " has none");
  }
  const bool only_particles =
      request.particles || input.holds_only_particles() || output.holds_only_particles();
  if (((only_particles && !may_be_poly_data) || request.selects_particles()) &&
      !output.holds_particles) {
    throw UsageError(output.name, " cannot hold particles, which go to a .wvp, a .vtp or, with ",
                     "--particles NAME, a folder of .npy files");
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
  for (const FileFormat& format : all_formats()) {
    for (const Option& option : format.own_options) {
      if (&format == &output || !request.format_options.contains(option.name)) continue;
      throw UsageError(option.name, " needs an ", format.extensions[0], " as OUT");
    }
  }
}

void check_output(const Request& request, const FileFormat& output) {
  refuse_options_of_other_formats(request, output);
  if (output.check_output != nullptr) output.check_output(request);
  if (output.is_appendable()) return;
  check_field_count(request, output);
  if (request.steps && output.steps == FileFormat::Steps::one) {
    throw UsageError("--steps needs a ", output.holds_grids ? ".pvd or a " : "", "dataset as OUT");
  }
  if (request.write.mode == Mode::append) throw UsageError("--append needs a dataset as OUT");
  if (request.time) throw UsageError("--time needs a dataset as OUT");
  for (const std::string& option : request.given) {
    const bool is_followed = option == "threads" || option == "sync" ||
                             (option == "buffer-bytes" && output.holds_particles);
    if (!is_followed) throw UsageError("--", option, " needs a dataset as OUT");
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
                         ? ".wvp, .vtp or, for a folder of .npy files, a slash"
                         : list_extensions(false) + "; with --particles NAME it may be a folder");
  }
  if (output->holds_amr && !output->holds_grids && !input->holds_amr) {
    throw UsageError(output->name, " holds only an AMR mesh, and ", input->name, " has none");
  }
  check_particles(request, *input, *output);
  check_output(request, *output);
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
