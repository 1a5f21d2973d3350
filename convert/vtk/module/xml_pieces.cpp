#include "convert/vtk/module/xml_pieces.hpp"

#include <vtkImageData.h>
#include <vtkPartitionedDataSet.h>

#include "convert/vtk/module/xml_cells.hpp"
#include "convert/vtk/module/xml_extensions.hpp"
#include "convert/vtk/module/xml_grids.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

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

}  // namespace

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
                 const auto [points, piece] = read_whole_grid(source, extension, errors);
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

}  // namespace wavepatch::convert
