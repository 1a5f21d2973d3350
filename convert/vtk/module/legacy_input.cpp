#include "convert/vtk/module/legacy_input.hpp"

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkDataSetReader.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>

#include "convert/vtk/module/grid_share.hpp"
#include "convert/vtk/module/legacy_outline.hpp"

// VTK reads a file at once and whole, and takes "nan" in text for the end of an array. So it gets
// grids and text files without their plain arrays, which are read from the outline.
namespace wavepatch::convert {
namespace {

using namespace detail;

/// Nothing if it is longer than the text that VTK's reader takes.
std::optional<std::string> text_without(const File& file, const std::vector<LegacyArray>& arrays) {
  std::string text;
  const auto add = [&](std::uint64_t begin, std::uint64_t end) {
    const std::size_t before = text.size();
    if (before + (end - begin) > INT32_MAX) return false;
    text.resize(before + (end - begin));
    file.read(begin, std::as_writable_bytes(std::span(text)).subspan(before));
    return true;
  };
  std::uint64_t from = 0;
  for (const LegacyArray& array : arrays) {
    if (!add(from, array.begin)) return std::nullopt;
    text += array.is_in_field ? "\nNULL_ARRAY\n" : "\n";
    from = array.end;
  }
  if (!add(from, file.size())) return std::nullopt;
  return text;
}

vtkSmartPointer<vtkDataSet> read_with_vtk(const std::string& path, std::optional<std::string> text,
                                          const FirstError& errors) {
  const vtkNew<vtkDataSetReader> reader;
  if (text) {
    reader->ReadFromInputStringOn();
    reader->SetBinaryInputString(text->data(), static_cast<int>(text->size()));
    text.reset();
  } else {
    reader->SetFileName(path.c_str());
  }
  reader->ReadAllScalarsOn();
  reader->ReadAllVectorsOn();
  reader->ReadAllNormalsOn();
  reader->ReadAllTensorsOn();
  reader->ReadAllColorScalarsOn();
  reader->ReadAllTCoordsOn();
  reader->ReadAllFieldsOn();
  reader->Update();
  errors.check(reader->GetErrorCode() == 0 && reader->GetOutput() != nullptr);
  return reader->GetOutput();
}

void parse_array(const File& file, const LegacyHeader& header, const LegacyArray& array,
                 const ByteSink& sink) {
  in_context([&] { return concat("array ", quote(array.name)); },
             [&] {
               LegacyStream(file, array.values)
                   .read_numbers(header.is_binary, array.type, array.tuples * array.components,
                                 sink);
             });
}

void load_array(const File& file, const LegacyHeader& header, const LegacyArray& array,
                vtkDataSet* data) {
  // In the order of Type.
  constexpr std::array kTypes{VTK_TYPE_INT8,    VTK_TYPE_UINT8,  VTK_TYPE_INT16, VTK_TYPE_UINT16,
                              VTK_TYPE_INT32,   VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64,
                              VTK_TYPE_FLOAT32, VTK_TYPE_FLOAT64};
  const auto values =
      vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(kTypes[static_cast<int>(array.type)]));
  values->SetName(array.name.c_str());
  values->SetNumberOfComponents(array.components);
  values->SetNumberOfTuples(array.tuples);
  parse_array(file, header, array, [&](std::uint64_t at, ByteSpan bytes) {
    std::ranges::copy(bytes, static_cast<std::byte*>(values->GetVoidPointer(0)) + at);
  });
  data->GetAttributes(array.centering == Centering::point ? vtkDataObject::POINT
                                                          : vtkDataObject::CELL)
      ->AddArray(values);
}

Box points_of(vtkDataSet* grid) {
  auto* image = vtkImageData::SafeDownCast(grid);
  const int* ends =
      image != nullptr ? image->GetExtent() : vtkRectilinearGrid::SafeDownCast(grid)->GetExtent();
  return {{ends[0], ends[2], ends[4]}, {ends[1] + 1, ends[3] + 1, ends[5] + 1}};
}

/// For a grid without arrays.
void crop(vtkDataSet* grid, const Box& all, const Box& part) {
  std::array<int, 6> extent = extent_of(part);
  if (auto* image = vtkImageData::SafeDownCast(grid)) return image->SetExtent(extent.data());
  const auto cut = [&](vtkDataArray* coordinates, int axis) {
    auto kept = vtk::TakeSmartPointer(coordinates->NewInstance());
    kept->InsertTuples(0, part.size()[axis], part.lo[axis] - all.lo[axis], coordinates);
    return kept;
  };
  auto* axes = vtkRectilinearGrid::SafeDownCast(grid);
  axes->SetExtent(extent.data());
  axes->SetYCoordinates(cut(axes->GetYCoordinates(), 1));
  axes->SetZCoordinates(cut(axes->GetZCoordinates(), 2));
}

std::unique_ptr<StreamedArrays> stream_arrays(const std::shared_ptr<const File>& file,
                                              const LegacyHeader& header,
                                              const std::vector<LegacyArray>& arrays,
                                              const Box& all, const Box& own,
                                              const Request& request) {
  auto streamed = std::make_unique<StreamedArrays>();
  ScratchFile scratch(request.output);
  for (const LegacyArray& array : arrays) {
    const Box rows = samples_within(all, own, array.centering);
    ArrayLayout layout{.type = array.type,
                       .size = samples_between(all, array.centering).size(),
                       .components = array.components};
    FileArray samples;
    if (header.is_binary) {
      layout.header_bytes = array.values;
      layout.big_endian = true;
      samples = {file, layout};
    } else if (request.fields.empty() || std::ranges::count(request.fields, array.name) > 0) {
      samples = scratch.unpack(
          layout, rows, [&](const ByteSink& sink) { parse_array(*file, header, array, sink); });
    }
    streamed->add({array.name, array.centering, array.type, array.components}, rows, samples);
  }
  return streamed;
}

/// Simulations say there what the file is. VTK's own writer does not.
void add_title(const std::string& title, vtkDataSet* data) {
  if (title.empty() || title == "vtk output" || data->GetFieldData()->HasArray("title") != 0)
    return;
  const vtkNew<vtkStringArray> text;
  text->SetName("title");
  text->InsertNextValue(as_utf8(title));
  data->GetFieldData()->AddArray(text);
}

}  // namespace

InputShare read_legacy_file(const Request& request, int rank, int ranks, bool may_stream,
                            const FirstError& errors) {
  const auto file = std::make_shared<const File>(request.input, File::Access::read);
  LegacyStream in(*file);
  const LegacyHeader header = read_legacy_header(in);
  const bool streams = header.is_grid() && may_stream;
  if (!streams && rank > 0) return {};
  LegacyOutline outline = read_legacy_outline(in, header);
  std::optional<std::string> text;
  if (streams || !header.is_binary) text = text_without(*file, outline.arrays);
  if (!text) outline = {{}, true};
  if (outline.has_other_arrays && rank > 0) return {};

  const vtkSmartPointer<vtkDataSet> data = read_with_vtk(request.input, std::move(text), errors);
  add_title(header.title, data);
  InputShare share{data, {}};
  if (rank == 0) share.files = {request.input};
  if (!streams || data->GetNumberOfPoints() == 0) {
    for (const LegacyArray& array : outline.arrays) load_array(*file, header, array, data);
    return share;
  }
  const Box all = points_of(data);
  const Box own =
      outline.has_other_arrays ? all : share_of_points(all, request.write.patch, rank, ranks);
  if (own.empty()) return {};
  if (own != all) crop(data, all, own);
  share.streamed = stream_arrays(file, header, outline.arrays, all, own, request);
  return share;
}

}  // namespace wavepatch::convert
