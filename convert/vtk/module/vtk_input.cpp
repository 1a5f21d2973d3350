#include "convert/vtk/module/vtk_input.hpp"

#include "convert/vtk/formats.hpp"
#include "convert/vtk/module/legacy_input.hpp"
#include "convert/vtk/module/xml_cells.hpp"
#include "convert/vtk/module/xml_collections.hpp"
#include "convert/vtk/module/xml_extensions.hpp"
#include "convert/vtk/module/xml_grids.hpp"
#include "convert/vtk/module/xml_pieces.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool starts_as_legacy_file(const fs::path& path) {
  const File file(path, File::Access::read);
  Bytes start(std::min<std::uint64_t>(file.size(), kLegacyVtkSignature.size()));
  file.read(0, start);
  return text_of(start) == kLegacyVtkSignature;
}

}  // namespace

InputShare read_vtk_input(const Request& request, int rank, int ranks, bool may_stream) {
  const FirstError& errors = catch_vtk_errors();
  const std::string extension = extension_of(request.input);
  const bool is_xml = extension == ".vtm" || element_for(extension) != nullptr;
  const bool is_legacy = extension == ".vtk" || starts_as_legacy_file(request.input);
  if (is_xml && is_legacy)
    fail(ErrorKind::damaged, "it is a legacy VTK file, so its name must end in .vtk");
  if (!is_xml && !is_legacy) {
    fail(ErrorKind::unsupported,
         "it is not a .vti, .vtr, .vts, .vtu or .vtp file, nor their parallel form, nor a .vtk "
         "file");
  }
  try {
    if (is_legacy) return read_legacy_file(request, rank, ranks, may_stream, errors);
    if (extension == ".vtm") return read_multi_block(request, rank, ranks, errors);
    if (extension.starts_with(".p"))
      return read_pieces(request.input, extension, rank, ranks, errors);
    if (!has_cell_lists(extension))
      return read_grid(request, extension, rank, ranks, may_stream, errors);
    return {read_cell_file(request.input, extension == ".vtp", rank, ranks, errors),
            {request.input}};
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "out of memory",
         is_legacy ? "" : "; under mpiexec, the ranks share its pieces");
  }
}

}  // namespace wavepatch::convert
