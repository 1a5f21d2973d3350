#include "writer/vtk/step/pieces.hpp"

#include <vtkCompositeDataIterator.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkUnsignedCharArray.h>

#include "core/util/text.hpp"
#include "writer/vtk/step/mesh.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

Type type_of_array(vtkDataArray* array) {
  switch (array->GetDataType()) {
    vtkTemplateMacro(return type_of<VTK_TT>());
    default:
      return Type::uint8;  // Bits.
  }
}

vtkSmartPointer<vtkDataArray> side_by_side(vtkDataArray* array) {
  const bool bits = array->GetDataType() == VTK_BIT;
  if (!bits && array->HasStandardMemoryLayout()) return array;
  auto copy = vtkSmartPointer<vtkDataArray>::Take(
      vtkDataArray::CreateDataArray(bits ? VTK_UNSIGNED_CHAR : array->GetDataType()));
  copy->DeepCopy(array);
  return copy;
}

void add_arrays(vtkDataSet* mesh, Centering centering, Piece& piece, Annotations& annotations) {
  vtkDataSetAttributes* data = mesh->GetAttributes(
      centering == Centering::point ? vtkDataObject::POINT : vtkDataObject::CELL);
  const std::int64_t samples = piece.shape.geometry.extent(centering).volume();
  for (int i = 0; i < data->GetNumberOfArrays(); ++i) {
    const char* given = data->GetAbstractArray(i)->GetName();
    const std::string name = given != nullptr && *given != 0 ? given : concat("Array", i);
    vtkDataArray* array = data->GetArray(i);
    if (array == nullptr) {
      annotations.warnings.insert(concat("the ", centering, " array ", quote(name),
                                         " is left out: fields hold numbers, and it is a ",
                                         data->GetAbstractArray(i)->GetClassName()));
      continue;
    }
    if (array->GetNumberOfTuples() != samples) {
      reject("the array ", quote(name), " has ", array->GetNumberOfTuples(), " samples for ",
             samples, ' ', centering, 's');
    }
    auto* flags = vtkUnsignedCharArray::SafeDownCast(array);
    if (flags != nullptr && name == vtkDataSetAttributes::GhostArrayName()) {
      const std::uint8_t* first = flags->GetPointer(0);
      piece.ghosts[static_cast<int>(centering)] = first;
      piece.shape.hides[static_cast<int>(centering)] =
          std::any_of(first, first + samples,
                      [hidden = hidden_flags(centering)](auto flag) { return flag & hidden; });
    } else {
      piece.arrays[{name, centering, type_of_array(array), array->GetNumberOfComponents()}] =
          side_by_side(array);
    }
  }
}

class Collector {
 public:
  explicit Collector(Annotations& annotations) : annotations_(annotations) {}

  void visit(vtkDataObject* data, const PieceShape& place) {
    if (data == nullptr) return;
    annotations_.add(data->GetFieldData());
    if (auto* parts = vtkPartitionedDataSet::SafeDownCast(data)) {
      for (unsigned i = 0; i < parts->GetNumberOfPartitions(); ++i) {
        visit(parts->GetPartitionAsDataObject(i), place);
      }
    } else if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(data)) {
      for (unsigned i = 0; i < blocks->GetNumberOfBlocks(); ++i) {
        visit(blocks->GetBlock(i), child(place, blocks, i));
      }
    } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
      for (unsigned i = 0; i < sets->GetNumberOfPartitionedDataSets(); ++i) {
        visit(sets->GetPartitionedDataSet(i), child(place, sets, i));
      }
    } else if (auto* other = vtkCompositeDataSet::SafeDownCast(data)) {
      const auto leaf = vtkSmartPointer<vtkCompositeDataIterator>::Take(other->NewIterator());
      for (leaf->InitTraversal(); leaf->IsDoneWithTraversal() == 0; leaf->GoToNextItem()) {
        visit(leaf->GetCurrentDataObject(), child(place, leaf->GetCurrentFlatIndex(), nullptr));
      }
    } else {
      in_context([&] { return place.block.empty() ? "the input" : quote(place.block_name); },
                 [&] { add_piece(data, place); });
    }
  }

  std::vector<Piece> pieces;

 private:
  static PieceShape child(PieceShape place, unsigned index, const char* name) {
    place.block_name += place.block.empty() ? "" : "/";
    place.block_name += name != nullptr && *name != 0 ? name : concat("Block", index);
    place.block.push_back(index);
    return place;
  }

  template <class Tree>
  static PieceShape child(const PieceShape& place, Tree* tree, unsigned index) {
    return child(place, index,
                 tree->HasMetaData(index) != 0
                     ? tree->GetMetaData(index)->Get(vtkCompositeDataSet::NAME())
                     : nullptr);
  }

  void add_piece(vtkDataObject* data, const PieceShape& place) {
    auto* mesh = vtkDataSet::SafeDownCast(data);
    if (mesh != nullptr && mesh->GetNumberOfPoints() == 0) return;
    Piece piece{place, {}, {}};
    piece.shape.geometry = geometry_of(data);
    add_arrays(mesh, Centering::point, piece, annotations_);
    add_arrays(mesh, Centering::cell, piece, annotations_);
    for (const auto& entry : piece.arrays) piece.shape.arrays.push_back(entry.first);
    leave_out_ghosts(piece.ghosts, piece.shape);
    if (!piece.shape.points.empty()) pieces.push_back(std::move(piece));
  }

  Annotations& annotations_;
};

}  // namespace

std::uint8_t hidden_flags(Centering centering) {
  if (centering == Centering::point) return vtkDataSetAttributes::HIDDENPOINT;
  return vtkDataSetAttributes::HIDDENCELL | vtkDataSetAttributes::REFINEDCELL;
}

std::vector<Piece> collect_pieces(vtkDataObject* data, Annotations& annotations) {
  Collector collector(annotations);
  collector.visit(data, {});
  return std::move(collector.pieces);
}

}  // namespace wavepatch::vtkio
