#include "cli/commands.hpp"
#include "cli/formats/array_source.hpp"
#include "cli/formats/format.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

void check_input(const Arguments& arguments) {
  const Format input = format_of(arguments.input);
  const bool dataset = reads_dataset(arguments);
  if (dataset || input == Format::idx || is_vtk_grid(input) || is_volume(input)) {
    if (!arguments.dims.empty() || arguments.type || arguments.components ||
        !arguments.origin.empty() || !arguments.spacing.empty()) {
      throw UsageError(
          "--dims, --type, --components, --origin and --spacing are for array files, and the "
          "input ",
          dataset ? "is a dataset" : "describes itself");
    }
    if (is_volume(input) && arguments.fields.size() > 1) {
      throw UsageError("the input holds one field, so give --field once");
    }
  } else if (input == Format::pvd) {
    throw UsageError(
        "convert does not read a .pvd series: convert each of its files with --append, or open it "
        "in ParaView and use Save Data");
  } else if (input == Format::unknown && arguments.dims.empty()) {
    throw UsageError(
        "the format of ", quote(arguments.input),
        " is not known: name a .raw, .npy, .wvp, .idx, .vti, .vtr, .pvti, .pvtr, .nrrd or "
        ".mhd, or give --dims and --type for raw samples");
  } else {
    check_array_arguments(arguments);
  }
  if (arguments.steps && !dataset && input != Format::idx) {
    throw UsageError("--steps needs a dataset as IN");
  }
}

void check_idx_output(const Arguments& arguments) {
  const Format input = format_of(arguments.input);
  if (!reads_dataset(arguments) && (is_vtk_grid(input) || is_volume(input))) {
    throw UsageError("convert ", quote(arguments.input), " to a .wvp first, and that to an .idx");
  }
  constexpr std::array kShared{"threads", "sync", "repeat", "buffer-bytes", "fill"};
  for (const std::string& option : arguments.given) {
    if (std::find(kShared.begin(), kShared.end(), option) != kShared.end()) continue;
    throw UsageError(option.ends_with("tolerance") ? "IDX is lossless: --" : "--", option,
                     " needs a .wvp as OUT");
  }
}

void check_file_output(const Arguments& arguments, Format output) {
  if (is_array(output) && arguments.fields.size() > 1) {
    throw UsageError("an array file holds one field, so give --field once");
  }
  if (arguments.steps && output != Format::pvd) {
    throw UsageError("--steps needs a .pvd or a dataset as OUT");
  }
  if (arguments.write.mode == Mode::append) throw UsageError("--append needs a dataset as OUT");
  if (arguments.time) throw UsageError("--time needs a dataset as OUT");
  for (const std::string& option : arguments.given) {
    if (option != "threads") throw UsageError("--", option, " needs a dataset as OUT");
  }
}

}  // namespace

bool reads_dataset(const Arguments& arguments) {
  std::error_code ignored;
  const Format format = format_of(arguments.input);
  return arguments.command == Command::extract || format == Format::dataset ||
         (format == Format::unknown && std::filesystem::is_directory(arguments.input, ignored));
}

void check_formats(const Arguments& arguments) {
  if (arguments.command != Command::convert && format_of(arguments.input) == Format::idx) {
    throw UsageError("only convert reads IDX, so convert ", quote(arguments.input), " to a .wvp");
  }
  if (arguments.command != Command::convert && arguments.command != Command::extract) return;
  if (is_url(arguments.output)) {
    throw UsageError("a URL can only be read; OUT has to be a path on this machine");
  }
  const Format output = format_of(arguments.output);
  if (output == Format::unknown || is_volume(output)) {
    throw UsageError("the name ", quote(arguments.output), " must end in .wvp",
                     reads_dataset(arguments)
                         ? ", .idx, .raw, .npy, .vti, .vtr, .pvti, .pvtr or .pvd"
                         : " or .idx");
  }
  if (!holds_steps(output) && !reads_dataset(arguments)) {
    throw UsageError(quote(arguments.input), " converts to a dataset, whose name ends in .wvp");
  }
  check_input(arguments);
  if (output == Format::idx) return check_idx_output(arguments);
  if (!arguments.idx_option.empty())
    throw UsageError(arguments.idx_option, " needs an .idx as OUT");
  if (output != Format::dataset) check_file_output(arguments, output);
}

}  // namespace wavepatch::cli
