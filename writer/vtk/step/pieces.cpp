#include "wavepatch/vtk_step/pieces.hpp"

#include <vtkCellArray.h>
#include <vtkCompositeDataIterator.h>
#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSmartPointer.h>
#include <vtkStructuredGrid.h>
#include <vtkUniformGrid.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#include "wavepatch/adapt/field_data.hpp"
#include "wavepatch/adapt/vtk_data.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace adapt;
using Kind = VtkData::Kind;

static_assert(kDuplicate == vtkDataSetAttributes::DUPLICATEPOINT &&
              kHiddenPoint == vtkDataSetAttributes::HIDDENPOINT &&
              kRefinedCell == vtkDataSetAttributes::REFINEDCELL &&
              kHiddenCell == vtkDataSetAttributes::HIDDENCELL);

Type type_of_array(vtkDataArray* array) {
  switch (array->GetDataType()) {
    vtkTemplateMacro(return type_of<VTK_TT>());
    default:
      return Type::uint8;  // Bits.
  }
}

Attribute item_of(const vtkVariant& value) {
  if (!value.IsNumeric()) return value.ToString();
  if (value.IsFloat() || value.IsDouble()) return attribute_of(value.ToDouble());
  if (value.ToDouble() < 0) return static_cast<std::int64_t>(value.ToTypeInt64());
  return attribute_of(static_cast<std::uint64_t>(value.ToTypeUInt64()));
}

/// Most arrays of numbers are read in place.
VtkArray describe(vtkAbstractArray* array, bool with_items = false) {
  if (array == nullptr) return {};
  VtkArray described{.name = array->GetName() != nullptr ? array->GetName() : "",
                     .class_name = array->GetClassName(),
                     .components = array->GetNumberOfComponents(),
                     .tuples = array->GetNumberOfTuples()};
  auto* numbers = vtkDataArray::SafeDownCast(array);
  if (numbers == nullptr) {
    for (vtkIdType i = 0; with_items && i < array->GetNumberOfValues(); ++i) {
      described.items.push_back(item_of(array->GetVariantValue(i)));
    }
    return described;
  }
  const auto held = std::make_shared<vtkSmartPointer<vtkDataArray>>(numbers);
  const bool bits = numbers->GetDataType() == VTK_BIT;
  if (bits || !numbers->HasStandardMemoryLayout()) {
    held->TakeReference(
        vtkDataArray::CreateDataArray(bits ? VTK_UNSIGNED_CHAR : numbers->GetDataType()));
    (*held)->DeepCopy(numbers);
  }
  described.type = type_of_array(numbers);
  described.numbers = (*held)->GetVoidPointer(0);
  described.owner = held;
  return described;
}

bool has_only_vertices(vtkPointSet* mesh) {
  if (auto* poly = vtkPolyData::SafeDownCast(mesh))
    return poly->GetNumberOfVerts() == poly->GetNumberOfCells();
  for (vtkIdType cell = 0, count = mesh->GetNumberOfCells(); cell < count; ++cell) {
    const int type = mesh->GetCellType(cell);
    if (type != VTK_VERTEX && type != VTK_POLY_VERTEX) return false;
  }
  return true;
}

void add_cells(vtkCellArray* cells, VtkData& described) {
  described.structure.push_back(describe(cells->GetOffsetsArray()));
  described.structure.push_back(describe(cells->GetConnectivityArray()));
}

void describe_points(vtkPointSet* mesh, VtkData& described) {
  described.kind = Kind::points;
  if (described.points == 0) return;
  described.structure = {describe(mesh->GetPoints()->GetData())};
  auto* poly = vtkPolyData::SafeDownCast(mesh);
  auto* grid = vtkUnstructuredGrid::SafeDownCast(mesh);
  vtkCellArray* cells = poly != nullptr   ? poly->GetVerts()
                        : grid != nullptr ? grid->GetCells()
                                          : nullptr;
  if (cells == nullptr || described.arrays[1].empty()) return;
  add_cells(cells, described);
}

void add_faces(vtkUnstructuredGrid* grid, VtkData& described) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
  if (grid->GetPolyhedronFaces() == nullptr || grid->GetPolyhedronFaces()->GetNumberOfCells() == 0)
    return;
  described.structure.push_back(
      describe(grid->GetPolyhedronFaceLocations()->GetConnectivityArray()));
  described.structure.push_back(describe(grid->GetPolyhedronFaceLocations()->GetOffsetsArray()));
  add_cells(grid->GetPolyhedronFaces(), described);
#else
  if (grid->GetFaces() == nullptr || grid->GetFaceLocations() == nullptr) return;
  described.structure.push_back(describe(grid->GetFaces()));
  described.structure.push_back(describe(grid->GetFaceLocations()));
#endif
}

void describe_cells(vtkPointSet* mesh, VtkData& described) {
  described.structure = {
      describe(mesh->GetPoints() != nullptr ? mesh->GetPoints()->GetData() : nullptr)};
  if (auto* block = vtkStructuredGrid::SafeDownCast(mesh)) {
    described.kind = Kind::curvilinear;
    block->GetExtent(described.extent.data());
  } else if (auto* poly = vtkPolyData::SafeDownCast(mesh)) {
    described.kind = Kind::poly_data;
    for (vtkCellArray* cells :
         {poly->GetVerts(), poly->GetLines(), poly->GetPolys(), poly->GetStrips()})
      add_cells(cells, described);
  } else if (auto* grid = vtkUnstructuredGrid::SafeDownCast(mesh)) {
    described.kind = Kind::unstructured;
    add_cells(grid->GetCells(), described);
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
    described.structure.push_back(describe(grid->GetCellTypes()));
#else
    described.structure.push_back(describe(grid->GetCellTypesArray()));
#endif
    add_faces(grid, described);
  }
}

void describe_mesh(vtkDataSet* mesh, VtkData& described) {
  described.points = mesh->GetNumberOfPoints();
  described.cells = mesh->GetNumberOfCells();
  auto* points = vtkPointSet::SafeDownCast(mesh);
  if (auto* image = vtkImageData::SafeDownCast(mesh)) {
    described.kind = Kind::image;
    image->GetExtent(described.extent.data());
    image->GetOrigin(described.origin.data());
    image->GetSpacing(described.spacing.data());
    vtkMatrix3x3::DeepCopy(described.direction.data(), image->GetDirectionMatrix());
  } else if (auto* grid = vtkRectilinearGrid::SafeDownCast(mesh)) {
    described.kind = Kind::rectilinear;
    grid->GetExtent(described.extent.data());
    described.structure = {describe(grid->GetXCoordinates()), describe(grid->GetYCoordinates()),
                           describe(grid->GetZCoordinates())};
  } else if (points != nullptr) {
    const bool is_cloud = mesh->IsA("vtkStructuredGrid") == 0 && has_only_vertices(points);
    (is_cloud ? describe_points : describe_cells)(points, described);
  }
}

VtkData describe(vtkDataObject* data);

void add_child(vtkDataObject* child, unsigned index, const char* name, VtkData& parent) {
  if (child == nullptr) return;
  VtkData& added = parent.children.emplace_back(describe(child));
  added.index = index;
  added.name = name != nullptr ? name : "";
}

template <class Tree>
const char* name_in(Tree* tree, unsigned index) {
  return tree->HasMetaData(index) != 0 ? tree->GetMetaData(index)->Get(vtkCompositeDataSet::NAME())
                                       : nullptr;
}

void describe_boxes(vtkOverlappingAMR* mesh, VtkData& described) {
  for (unsigned level = 0; level < mesh->GetNumberOfLevels(); ++level) {
    const std::size_t first = described.children.size();
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
    for (unsigned i = 0; i < mesh->GetNumberOfBlocks(level); ++i) {
      add_child(mesh->GetDataSetAsCartesianGrid(level, i), mesh->GetAbsoluteBlockIndex(level, i),
                nullptr, described);
    }
#else
    for (unsigned i = 0; i < mesh->GetNumberOfDataSets(level); ++i) {
      add_child(mesh->GetDataSet(level, i), mesh->GetCompositeIndex(level, i), nullptr, described);
    }
#endif
    for (VtkData& box : std::span(described.children).subspan(first)) box.refinement = level;
  }
}

void describe_children(vtkCompositeDataSet* tree, VtkData& described) {
  described.kind = Kind::blocks;
  if (auto* mesh = vtkOverlappingAMR::SafeDownCast(tree)) {
    describe_boxes(mesh, described);
  } else if (auto* parts = vtkPartitionedDataSet::SafeDownCast(tree)) {
    described.kind = Kind::partitions;
    for (unsigned i = 0; i < parts->GetNumberOfPartitions(); ++i) {
      add_child(parts->GetPartitionAsDataObject(i), i, nullptr, described);
    }
  } else if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(tree)) {
    for (unsigned i = 0; i < blocks->GetNumberOfBlocks(); ++i) {
      add_child(blocks->GetBlock(i), i, name_in(blocks, i), described);
    }
  } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(tree)) {
    for (unsigned i = 0; i < sets->GetNumberOfPartitionedDataSets(); ++i) {
      add_child(sets->GetPartitionedDataSet(i), i, name_in(sets, i), described);
    }
  } else {
    const auto leaf = vtkSmartPointer<vtkCompositeDataIterator>::Take(tree->NewIterator());
    for (leaf->InitTraversal(); leaf->IsDoneWithTraversal() == 0; leaf->GoToNextItem()) {
      add_child(leaf->GetCurrentDataObject(), leaf->GetCurrentFlatIndex(), nullptr, described);
    }
  }
}

VtkData describe(vtkDataObject* data) {
  VtkData described{.class_name = data->GetClassName()};
  for (int place = 0; place < std::ssize(described.arrays); ++place) {
    vtkFieldData* arrays = data->GetAttributesAsFieldData(place);
    for (int i = 0; arrays != nullptr && i < arrays->GetNumberOfArrays(); ++i) {
      described.arrays[place].push_back(
          describe(arrays->GetAbstractArray(i), place == vtkDataObject::FIELD));
      auto* attributes = vtkDataSetAttributes::SafeDownCast(arrays);
      described.arrays[place].back().is_global_ids =
          attributes != nullptr && attributes->GetGlobalIds() == arrays->GetAbstractArray(i);
    }
  }
  if (auto* tree = vtkCompositeDataSet::SafeDownCast(data)) describe_children(tree, described);
  if (auto* mesh = vtkDataSet::SafeDownCast(data)) describe_mesh(mesh, described);
  return described;
}

}  // namespace

void collect_pieces(vtkDataObject* data, Input& input) {
  if (data != nullptr) add_vtk_data(describe(data), input);
}

}  // namespace wavepatch::vtkio
