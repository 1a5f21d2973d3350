#include "convert/vtk/module/xml_cells.hpp"

#include <vtkIdTypeArray.h>
#include <vtkPartitionedDataSet.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersion.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include "convert/vtk/module/xml_checks.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// VTK 9.4 began to store polyhedra in four arrays, which older versions pass over without a word.
void add_newer_faces([[maybe_unused]] XmlFile& file, [[maybe_unused]] vtkXMLDataElement* piece,
                     [[maybe_unused]] vtkUnstructuredGrid* grid) {
#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 4, 0)
  std::map<std::string, std::vector<std::int64_t>> lists;
  for (const XmlArray& array : arrays_in(piece, "Cells")) {
    if (array.name.starts_with("face_") || array.name.starts_with("polyhedron_"))
      lists[array.name] = file.read_integers(array);
  }
  if (lists.empty()) return;
  const auto at = [&](const char* name, std::int64_t place) {
    const std::vector<std::int64_t>& list = lists[name];
    expect(place >= -1 && place < std::ssize(list), "the arrays of its polyhedra do not match");
    // The lists of offsets leave their first 0 out.
    return place < 0 ? 0 : list[place];
  };
  const vtkNew<vtkIdTypeArray> locations;
  const vtkNew<vtkIdTypeArray> faces;
  for (vtkIdType cell = 0; cell < grid->GetNumberOfCells(); ++cell) {
    const std::int64_t first = at("polyhedron_offsets", cell - 1);
    const std::int64_t end = at("polyhedron_offsets", cell);
    locations->InsertNextValue(first < end ? faces->InsertNextValue(end - first) : -1);
    for (std::int64_t i = first; i < end; ++i) {
      const std::int64_t face = at("polyhedron_to_faces", i);
      const std::int64_t stop = at("face_offsets", face);
      faces->InsertNextValue(stop - at("face_offsets", face - 1));
      for (std::int64_t point = at("face_offsets", face - 1); point < stop; ++point)
        faces->InsertNextValue(at("face_connectivity", point));
    }
  }
  grid->SetCells(vtkSmartPointer(grid->GetCellTypesArray()), vtkSmartPointer(grid->GetCells()),
                 locations, faces);
#endif
}

}  // namespace

vtkSmartPointer<vtkDataObject> read_cell_file(const fs::path& path, bool is_poly_data, int rank,
                                              int ranks, const FirstError& errors) {
  XmlFile file(path, is_poly_data ? "PolyData" : "UnstructuredGrid", errors);
  check_cell_file(file);
  const std::vector<vtkXMLDataElement*> pieces = children_of(file.mesh(), "Piece");
  const int count = static_cast<int>(std::max<std::size_t>(pieces.size(), 1));
  const auto [first, end] = share_of_list(count, rank, ranks);
  vtkNew<vtkPartitionedDataSet> parts;
  for (int piece = static_cast<int>(first); piece < end; ++piece) {
    // VTK cannot read the piece that it writes for a rank without points.
    if (!pieces.empty() && count_attribute(pieces[piece], "NumberOfPoints") == 0 &&
        arrays_in(pieces[piece], "Points").empty()) {
      parts->SetPartition(parts->GetNumberOfPartitions(), vtkNew<vtkUnstructuredGrid>());
      continue;
    }
    vtkSmartPointer<vtkXMLReader> reader;
    if (is_poly_data) {
      reader.TakeReference(WithXmlParser<vtkXMLPolyDataReader>::New());
    } else {
      reader.TakeReference(WithXmlParser<vtkXMLUnstructuredGridReader>::New());
    }
    reader->SetFileName(path.c_str());
    errors.check(reader->UpdatePiece(piece, count, 0) != 0 && reader->GetErrorCode() == 0);
    vtkDataObject* read = reader->GetOutputDataObject(0);
    if (!is_poly_data && !pieces.empty())
      add_newer_faces(file, pieces[piece], vtkUnstructuredGrid::SafeDownCast(read));
    parts->SetPartition(parts->GetNumberOfPartitions(), read);
  }
  return parts.Get();
}

}  // namespace wavepatch::convert
