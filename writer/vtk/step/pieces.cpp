#include "wavepatch/vtk_step/pieces.hpp"

#include <vtkCompositeDataIterator.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkSmartPointer.h>

#include "writer/vtk/step/arrays.hpp"
#include "writer/vtk/step/field_data.hpp"
#include "writer/vtk/step/mesh.hpp"
#include "writer/vtk/step/points.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;
using namespace adapt;

/// Where in a collection a piece is.
struct Place {
  std::vector<unsigned> block;
  std::string block_name;
  /// Only the names that were given, since simulations often make a nameless block per rank.
  std::string point_set;

  [[nodiscard]] Place child(unsigned index, const char* name) const {
    Place place = *this;
    const bool named = name != nullptr && *name != 0;
    place.block_name += concat(block.empty() ? "" : "/", named ? name : concat("Block", index));
    if (named) place.point_set += concat(point_set.empty() ? "" : "/", name);
    place.block.push_back(index);
    return place;
  }

  template <class Tree>
  [[nodiscard]] Place child(Tree* tree, unsigned index) const {
    return child(index, tree->HasMetaData(index) != 0
                            ? tree->GetMetaData(index)->Get(vtkCompositeDataSet::NAME())
                            : nullptr);
  }
};

void add_piece(vtkDataObject* data, const Place& place, Input& input) {
  if (vtkPointSet* points = as_point_cloud(data)) {
    PointPiece piece = points_of(points, input.annotations);
    piece.set = place.point_set;
    input.add(std::move(piece));
    return;
  }
  auto* mesh = vtkDataSet::SafeDownCast(data);
  if (mesh != nullptr && mesh->GetNumberOfPoints() == 0) return;
  GridPiece piece{};
  piece.shape.block = place.block;
  piece.shape.block_name = place.block_name;
  piece.shape.geometry = geometry_of(data);
  note_precision(data, piece.shape);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    MeshArrays found =
        arrays_of(mesh, centering, piece.shape.geometry.extent(centering).hi, input.annotations);
    piece.arrays.merge(found.arrays);
    piece.ghosts[static_cast<int>(centering)] = found.ghosts;
  }
  input.add(std::move(piece));
}

void visit(vtkDataObject* data, const Place& place, Input& input) {
  if (data == nullptr) return;
  add_field_data(data->GetFieldData(), place.block_name, input);
  if (auto* parts = vtkPartitionedDataSet::SafeDownCast(data)) {
    for (unsigned i = 0; i < parts->GetNumberOfPartitions(); ++i) {
      visit(parts->GetPartitionAsDataObject(i), place, input);
    }
  } else if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(data)) {
    for (unsigned i = 0; i < blocks->GetNumberOfBlocks(); ++i) {
      visit(blocks->GetBlock(i), place.child(blocks, i), input);
    }
  } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
    for (unsigned i = 0; i < sets->GetNumberOfPartitionedDataSets(); ++i) {
      visit(sets->GetPartitionedDataSet(i), place.child(sets, i), input);
    }
  } else if (auto* other = vtkCompositeDataSet::SafeDownCast(data)) {
    const auto leaf = vtkSmartPointer<vtkCompositeDataIterator>::Take(other->NewIterator());
    for (leaf->InitTraversal(); leaf->IsDoneWithTraversal() == 0; leaf->GoToNextItem()) {
      visit(leaf->GetCurrentDataObject(), place.child(leaf->GetCurrentFlatIndex(), nullptr), input);
    }
  } else {
    in_context([&] { return place.block.empty() ? "the input" : quote(place.block_name); },
               [&] { add_piece(data, place, input); });
  }
}

}  // namespace

void collect_pieces(vtkDataObject* data, Input& input) {
  visit(data, {}, input);
}

}  // namespace wavepatch::vtkio
