#include "cli/formats/format.hpp"
#include "cli/formats/vtk_source.hpp"
#include "cli/vtk/volume.hpp"
#include "writer/vtk/step/write_step.hpp"

using namespace wavepatch;
using namespace wavepatch::cli;
using namespace wavepatch::detail;

namespace {

InputShare read_share(const Ranks& ranks, const Arguments& arguments) {
  const fs::path path = arguments.input;
  const Format format = format_of(path);
  if (!is_volume(format)) return read_xml_input(path, ranks.rank(), ranks.size());
  const Volume volume = format == Format::nrrd ? read_nrrd_header(path) : read_meta_header(path);
  return read_volume(volume, arguments.fields.empty() ? path.stem().string() : arguments.fields[0],
                     ranks.rank(), ranks.size());
}

}  // namespace

void wavepatch_convert_with_vtk(const Ranks& ranks, const Arguments& arguments,
                                VtkConversion& result) {
  InputShare share;
  ranks.all_do([&] {
    const File readable(arguments.input, File::Access::read);
    share = in_context([&] { return concat("cannot read ", quote(arguments.input)); },
                       [&] { return read_share(ranks, arguments); });
    result.files_opened = share.files.size();
    for (const fs::path& file : share.files) result.bytes_read += fs::file_size(file);
  });
  Writer writer = vtkio::open_writer(ranks, arguments.output, arguments.write);
  const bool points = format_of(arguments.input) == Format::vtp;
  vtkio::StepRequest request{
      arguments.step,
      arguments.time,
      arguments.field,
      arguments.fields,
      arguments.grid.value_or(""),
      arguments.particles.value_or(fs::path(arguments.input).stem().string())};
  for (const auto& [name, bound] : arguments.field_bounds) {
    request.by_field[name] = arguments.options_for(name, points && name == kPosition);
  }
  vtkio::WrittenStep written = vtkio::write_step(ranks, writer, share.data, request);
  result.statistics = std::move(written.statistics);
  result.warnings = std::move(written.warnings);
}
