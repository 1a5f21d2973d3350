#include "convert/vtk/module/xml_grids.hpp"

#include <vtkDataArraySelection.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLRectilinearGridReader.h>
#include <vtkXMLStructuredGridReader.h>

#include "convert/vtk/module/xml_checks.hpp"
#include "convert/vtk/module/xml_extensions.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

vtkSmartPointer<vtkXMLReader> new_reader(const fs::path& path, std::string_view extension) {
  vtkSmartPointer<vtkXMLReader> reader;
  if (extension.ends_with('s')) {
    reader.TakeReference(WithXmlParser<vtkXMLStructuredGridReader>::New());
  } else if (is_image(extension)) {
    reader.TakeReference(WithXmlParser<vtkXMLImageDataReader>::New());
  } else {
    reader.TakeReference(WithXmlParser<vtkXMLRectilinearGridReader>::New());
  }
  reader->SetFileName(path.c_str());
  return reader;
}

vtkSmartPointer<vtkDataObject> read_points(vtkXMLReader* reader, const Box& points,
                                           const FirstError& errors) {
  if (points.empty()) return nullptr;
  errors.check(reader->UpdateExtent(extent_of(points).data()) != 0 && reader->GetErrorCode() == 0);
  return reader->GetOutputDataObject(0);
}

/// Takes the arrays of numbers away from the reader. Ghost flags stay, since they shape the grid.
void stream_arrays(XmlFile& file, const XmlPiece& piece, const Box& share, const Request& request,
                   vtkXMLReader* reader, StreamedArrays& streamed) {
  ScratchFile scratch(request.output);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    const Index3 size = samples_between(piece.points, centering).size();
    const Box box = samples_within(piece.points, share, centering);
    for (const XmlArray& array : arrays_in(piece.element, data_element_name(centering))) {
      if (!array.type || array.name == adapt::kGhostArray || array.name == "vtkGhostLevels")
        continue;
      (centering == Centering::point ? reader->GetPointDataArraySelection()
                                     : reader->GetCellDataArraySelection())
          ->DisableArray(array.name.c_str());
      const bool wanted =
          request.fields.empty() || std::ranges::count(request.fields, array.name) > 0;
      streamed.add(
          {array.name, centering, *array.type, array.components}, box,
          in_context([&] { return concat("array ", quote(array.name)); },
                     [&] { return wanted ? file.open(array, size, box, scratch) : FileArray{}; }));
    }
  }
}

}  // namespace

InputShare read_grid(const Request& request, std::string_view extension, int rank, int ranks,
                     bool may_stream, const FirstError& errors) {
  XmlFile file(request.input, element_for(extension), errors);
  const std::vector<XmlPiece> pieces = check_grid_file(file);
  const Box points =
      pieces.empty() ? Box{} : share_of_points(points_of(pieces), request.write.patch, rank, ranks);
  const auto reader = new_reader(request.input, extension);
  InputShare share{nullptr, {request.input}};
  if (pieces.size() == 1 && may_stream && extension != ".vts")
    share.streamed = std::make_unique<StreamedArrays>();
  if (share.streamed && !points.empty()) {
    stream_arrays(file, pieces[0], points, request, reader, *share.streamed);
  }
  share.data = read_points(reader, points, errors);
  return share;
}

std::pair<Box, vtkSmartPointer<vtkDataObject>> read_whole_grid(const fs::path& path,
                                                               std::string_view extension,
                                                               const FirstError& errors) {
  XmlFile file(path, element_for(extension), errors);
  const Box points = points_of(check_grid_file(file));
  return {points, read_points(new_reader(path, extension), points, errors)};
}

}  // namespace wavepatch::convert
