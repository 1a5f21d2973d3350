#include "cli/formats/format.hpp"
#include "cli/formats/vtk_source.hpp"
#include "cli/vtk/input.hpp"
#include "writer/adapt/step_builder.hpp"
#include "writer/vtk/step/pieces.hpp"
#include "writer/vtk/step/write_step.hpp"

using namespace wavepatch;
using namespace wavepatch::cli;
using namespace wavepatch::detail;

namespace {

/// As vtkio::write_step(), with the arrays that are still in their file.
vtkio::WrittenStep write_streamed_step(const Ranks& ranks, Writer& writer, const InputShare& share,
                                       const vtkio::StepRequest& request) {
  adapt::StepBuilder builder;
  const auto collect = [&](adapt::Input& input) {
    vtkio::collect_pieces(share.data, input);
    for (adapt::GridPiece& piece : input.grids) share.streamed->add_placeholders(piece);
  };
  OutputStep step = vtkio::build_step(ranks, builder, collect, request, writer);
  ranks.all_do([&] { share.streamed->replace_placeholders(step); });
  return {writer.write(step), builder.warnings()};
}

}  // namespace

void wavepatch_convert_with_vtk(const Ranks& ranks, const Arguments& arguments,
                                VtkConversion& result) {
  InputShare share;
  ranks.all_do([&] {
    const File readable(arguments.input, File::Access::read);
    share = in_context([&] { return concat("cannot read ", quote(arguments.input)); },
                       [&] { return read_xml_input(arguments, ranks.rank(), ranks.size()); });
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
  vtkio::WrittenStep written = share.streamed
                                   ? write_streamed_step(ranks, writer, share, request)
                                   : vtkio::write_step(ranks, writer, share.data, request);
  result.statistics = std::move(written.statistics);
  result.warnings = std::move(written.warnings);
}
