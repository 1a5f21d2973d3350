#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLRectilinearGridReader.h>
#include <vtkXMLStructuredGridReader.h>

#include "convert/pipeline/file_format.hpp"
#include "convert/vtk/module/xml_cells.hpp"
#include "convert/vtk/module/xml_checks.hpp"
#include "convert/vtk/module/xml_collections.hpp"
#include "convert/vtk/module/xml_input.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool is_image(std::string_view extension) {
  return extension == ".vti" || extension == ".pvti";
}

bool has_cell_lists(std::string_view extension) {
  return extension.ends_with('u') || extension.ends_with('p');
}

/// Of a file or of its pieces. Null for an extension that is not VTK's.
const char* element_for(std::string_view extension) {
  constexpr std::array kElements{"ImageData", "RectilinearGrid", "StructuredGrid",
                                 "UnstructuredGrid", "PolyData"};
  const std::size_t place =
      std::string_view("irsup").find(extension.empty() ? ' ' : extension.back());
  if (place == std::string_view::npos) return nullptr;
  extension.remove_suffix(1);
  return extension == ".vt" || extension == ".pvt" ? kElements[place] : nullptr;
}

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
  std::array<int, 6> extent{};
  for (int i = 0; i < 6; ++i) {
    extent[i] = static_cast<int>(i % 2 == 0 ? points.lo[i / 2] : points.hi[i / 2] - 1);
  }
  errors.check(reader->UpdateExtent(extent.data()) != 0 && reader->GetErrorCode() == 0);
  return reader->GetOutputDataObject(0);
}

/// Whole rows, cut along z and then y where patches end. Neighbours share a face.
Box share_of_points(const Box& all, const Index3& patch, int rank, int ranks) {
  Box share = all;
  std::int64_t place = rank;
  std::int64_t ranks_left = ranks;
  for (const int axis : {2, 1}) {
    const std::int64_t cells = all.size()[axis] - 1;
    const std::int64_t layers = std::max<std::int64_t>((cells + patch[axis] - 1) / patch[axis], 1);
    const std::int64_t parts = std::min(layers, ranks_left);
    const std::int64_t part = place % parts;
    share.lo[axis] = all.lo[axis] + layers * part / parts * patch[axis];
    share.hi[axis] = all.lo[axis] + std::min(layers * (part + 1) / parts * patch[axis], cells) + 1;
    place /= parts;
    ranks_left /= parts;
  }
  return place == 0 ? share : Box{};
}

/// Takes the arrays of numbers away from the reader. Ghost flags stay, since they shape the grid.
void stream_arrays(XmlFile& file, const XmlPiece& piece, const Box& share, const Request& request,
                   vtkXMLReader* reader, StreamedArrays& streamed) {
  ScratchFile scratch(request.output);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    const Index3 size = samples_between(piece.points, centering).size();
    Box box = samples_between(share, centering);
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] -= piece.points.lo[axis];
      box.hi[axis] -= piece.points.lo[axis];
    }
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

/// As in VTK, the summary says where an image is, whatever its pieces say.
void place_piece(vtkXMLDataElement* summary, vtkImageData* image) {
  std::array<double, 9> values{};
  const auto has = [&](const char* name, int count) {
    return summary->GetVectorAttribute(name, count, values.data()) == count;
  };
  if (has("Origin", 3)) image->SetOrigin(values.data());
  if (has("Spacing", 3)) image->SetSpacing(values.data());
  if (has("Direction", 9)) image->SetDirectionMatrix(values.data());
}

/// VTK's own reader pastes pieces over each other, ghost layers included, and leaves gaps unset.
InputShare read_pieces(const fs::path& path, std::string_view extension, int rank, int ranks,
                       const FirstError& errors) {
  const XmlFile summary(path, concat('P', element_for(extension)).c_str(), errors);
  check_placement(summary.mesh());
  extent_attribute(summary.mesh(), "WholeExtent");
  std::vector<vtkXMLDataElement*> entries = children_of(summary.mesh());
  std::erase_if(entries, [](auto* entry) { return entry->GetAttribute("Source") == nullptr; });

  vtkNew<vtkPartitionedDataSet> pieces;
  InputShare share{pieces.Get(), {path}};
  for (auto [i, end] = share_of_list(std::ssize(entries), rank, ranks); i < end; ++i) {
    vtkXMLDataElement* entry = entries[i];
    const fs::path source = path.parent_path() / entry->GetAttribute("Source");
    in_context([&] { return concat("its piece ", quote(source.string())); },
               [&] {
                 if (has_cell_lists(extension)) {
                   const auto read = read_cell_file(source, extension == ".pvtp", 0, 1, errors);
                   for (vtkDataSet* piece : vtkCompositeDataSet::GetDataSets(read))
                     pieces->SetPartition(pieces->GetNumberOfPartitions(), piece);
                   return;
                 }
                 const std::optional<Box> listed = extent_attribute(entry, "Extent");
                 XmlFile file(source, element_for(extension), errors);
                 const Box points = points_of(check_grid_file(file));
                 const auto piece = read_points(new_reader(source, extension), points, errors);
                 if (piece == nullptr) return;
                 if (is_image(extension) && listed == points) {
                   place_piece(summary.mesh(), vtkImageData::SafeDownCast(piece));
                 }
                 pieces->SetPartition(pieces->GetNumberOfPartitions(), piece);
               });
    share.files.push_back(source);
  }
  return share;
}

}  // namespace

InputShare read_xml_input(const Request& request, int rank, int ranks, bool may_stream) {
  const FirstError& errors = catch_vtk_errors();
  const std::string extension = extension_of(request.input);
  try {
    if (extension == ".vtm") return read_multi_block(request, rank, ranks, errors);
    if (element_for(extension) == nullptr)
      fail(ErrorKind::unsupported,
           "it is not a .vti, .vtr, .vts, .vtu or .vtp file, nor their parallel form");
    if (extension.starts_with(".p"))
      return read_pieces(request.input, extension, rank, ranks, errors);
    if (!has_cell_lists(extension))
      return read_grid(request, extension, rank, ranks, may_stream, errors);
    return {read_cell_file(request.input, extension == ".vtp", rank, ranks, errors),
            {request.input}};
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "out of memory; under mpiexec, the ranks share its pieces");
  }
}

}  // namespace wavepatch::convert
