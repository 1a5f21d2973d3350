#include "cli/commands.hpp"
#include "cli/formats/array_source.hpp"
#include "cli/formats/format.hpp"
#include "cli/particles/folder.hpp"
#include "core/format/manifest.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// Throws if a named option was given that is not one of `allowed`.
void allow_only(const Arguments& arguments, std::initializer_list<std::string_view> allowed) {
  const bool idx = format_of(arguments.output) == Format::idx;
  for (const std::string& option : arguments.given) {
    if (std::find(allowed.begin(), allowed.end(), option) != allowed.end()) continue;
    throw UsageError(idx && option.ends_with("tolerance") ? "IDX is lossless: --" : "--", option,
                     idx ? " needs a .wvp as OUT" : " needs a dataset as OUT");
  }
}

void check_input(const Arguments& arguments, Format input) {
  if (input == Format::pvd) {
    throw UsageError(
        "convert does not read a .pvd series: convert each of its files with --append, or open it "
        "in ParaView and use Save Data");
  }
  if (input == Format::unknown && arguments.dims.empty()) {
    throw UsageError(
        "the format of ", quote(arguments.input),
        " is not known: name a .raw, .npy, .wvp, .idx, .vti, .vtr, .vtp, .pvti, .pvtr, "
        ".nrrd or .mhd, or give --dims and --type for raw samples");
  }
  if (input == Format::unknown || is_array(input)) {
    check_array_arguments(arguments);
  } else if (!arguments.dims.empty() || arguments.type || arguments.components ||
             !arguments.origin.empty() || !arguments.spacing.empty()) {
    throw UsageError(
        "--dims, --type, --components, --origin and --spacing are for array files, and the input ",
        input == Format::dataset ? "is a dataset" : "describes itself");
  }
  if ((arguments.endian || arguments.offset) && input != Format::raw && input != Format::unknown) {
    throw UsageError("--endian and --offset are for raw files, and the input describes itself");
  }
  if (is_volume(input) && arguments.fields.size() > 1) {
    throw UsageError("the input holds one field, so give --field once");
  }
  if (arguments.steps && !holds_steps(input)) throw UsageError("--steps needs a dataset as IN");
  if (needs_vtk(input) && format_of(arguments.output) == Format::idx) {
    throw UsageError("convert ", quote(arguments.input), " to a .wvp first, and that to an .idx");
  }
}

void check_particles(const Arguments& arguments, Format input, Format output) {
  if (input == Format::folder && !arguments.particles) {
    throw UsageError(quote(arguments.input), " has particles; name them with --particles NAME");
  }
  if (arguments.particles && input != Format::dataset && !holds_particles(input)) {
    throw UsageError("--particles needs a folder of .npy files, a .vtp or a .wvp as IN");
  }
  const bool only_particles =
      arguments.particles || holds_particles(input) || holds_particles(output);
  if ((only_particles || arguments.selects_particles()) && output != Format::dataset &&
      !holds_particles(output)) {
    throw UsageError(output == Format::idx ? "IDX cannot hold particles, which" : "particles",
                     " go to a .wvp, a .vtp or, with --particles NAME, a folder of .npy files");
  }
  if (only_particles && (arguments.grid || arguments.box || arguments.level > 0)) {
    throw UsageError(
        "--grid, --box and --level are for grids; --bounds, --fraction and --count select "
        "particles");
  }
}

void check_output(const Arguments& arguments, Format output) {
  if (output == Format::idx) {
    return allow_only(arguments, {"threads", "sync", "repeat", "buffer-bytes", "fill"});
  }
  if (!arguments.idx_option.empty())
    throw UsageError(arguments.idx_option, " needs an .idx as OUT");
  if (output == Format::dataset) return;
  if (is_array(output) && arguments.fields.size() > 1) {
    throw UsageError("an array file holds one field, so give --field once");
  }
  if (arguments.steps && output != Format::pvd) {
    throw UsageError("--steps needs a ", holds_particles(output) ? "" : ".pvd or a ",
                     "dataset as OUT");
  }
  if (arguments.write.mode == Mode::append) throw UsageError("--append needs a dataset as OUT");
  if (arguments.time) throw UsageError("--time needs a dataset as OUT");
  allow_only(arguments, {"threads", "sync", holds_particles(output) ? "buffer-bytes" : "threads"});
}

}  // namespace

Format input_format(const Arguments& arguments) {
  if (arguments.command == Command::extract) return Format::dataset;
  const Format format = format_of(arguments.input);
  if (format != Format::unknown) return format;
  const std::filesystem::path path = arguments.input;
  std::error_code ignored;
  if (exists(path / kManifestName, ignored)) return Format::dataset;
  if (!exists(path, ignored)) return arguments.particles ? Format::folder : format;
  if (!is_directory(path, ignored)) return format;
  return arguments.particles || exists(path / kPositionFile, ignored) ? Format::folder
                                                                      : Format::dataset;
}

Format output_format(const Arguments& arguments) {
  const Format format = format_of(arguments.output);
  if (format != Format::unknown || !arguments.particles || arguments.output.empty()) return format;
  // "halo.h5" asks for a format; "halo_0.1" and "halo.h5/" do not.
  const std::string extension =
      lower_case(std::filesystem::path(arguments.output).extension().string());
  return extension.size() > 1 && extension[1] >= 'a' && extension[1] <= 'z' ? format
                                                                            : Format::folder;
}

void check_formats(const Arguments& arguments, Format input) {
  if (arguments.command != Command::convert && format_of(arguments.input) == Format::idx) {
    throw UsageError("only convert reads IDX, so convert ", quote(arguments.input), " to a .wvp");
  }
  if (arguments.command != Command::convert && arguments.command != Command::extract) return;
  if (!scheme_of(arguments.output).empty()) {
    throw UsageError("a URL can only be read; OUT has to be a path on this machine");
  }
  const Format output = output_format(arguments);
  if (input != Format::dataset && !holds_steps(output)) {
    throw UsageError(quote(arguments.input), " converts to a dataset, whose name ends in .wvp",
                     holds_particles(input) ? "" : " or .idx");
  }
  if (output == Format::unknown || is_volume(output)) {
    throw UsageError("the name ", quote(arguments.output), " must end in .wvp, ",
                     arguments.particles ? ".vtp or, for a folder of .npy files, a slash"
                                         : ".idx, .raw, .npy, .vti, .vtr, .vtp, .pvti, .pvtr or "
                                           ".pvd; with --particles NAME it may be a folder");
  }
  check_particles(arguments, input, output);
  check_input(arguments, input);
  check_output(arguments, output);
}

}  // namespace wavepatch::cli
