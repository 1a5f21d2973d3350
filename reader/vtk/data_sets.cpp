#include "reader/vtk/data_sets.hpp"

#include <vtkCellArray.h>
#include <vtkDataObjectTypes.h>
#include <vtkDataSetAttributes.h>
#include <vtkIdList.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUniformGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersion.h>

#include <map>
#include <mutex>

namespace wavepatch::vtkio {
namespace {

/// VTK frees an array's memory through a plain function, which gets only the address.
struct SharedValues {
  std::mutex mutex;
  std::multimap<void*, std::shared_ptr<std::byte>> by_address;

  static SharedValues& all() {
    static auto* const instance = new SharedValues;  // Arrays may outlive any static.
    return *instance;
  }
  static void release(void* address) {
    const std::lock_guard lock(all().mutex);
    const auto found = all().by_address.find(address);
    if (found != all().by_address.end()) all().by_address.erase(found);
  }
};

void set_range(vtkInformation* information, vtkInformationDoubleVectorKey* key,
               const Interval& range) {
  if (!range.empty()) information->Set(key, std::array{range.min, range.max}.data(), 2);
}

void declare_ranges(const DataArray& described, vtkInformation* information) {
  set_range(information, vtkDataArray::L2_NORM_RANGE(), described.magnitude_range);
  set_range(information, vtkDataArray::L2_NORM_FINITE_RANGE(), described.magnitude_range);
  for (auto* key : {vtkAbstractArray::PER_COMPONENT(), vtkAbstractArray::PER_FINITE_COMPONENT()}) {
    const vtkNew<vtkInformationVector> components;
    components->SetNumberOfInformationObjects(described.components);
    for (int c = 0; c < described.components; ++c) {
      set_range(components->GetInformationObject(c), vtkDataArray::COMPONENT_RANGE(),
                described.ranges[c]);
    }
    information->Set(key, components);
  }
}

vtkSmartPointer<vtkCellArray> cell_array(const DataArray& offsets, const DataArray& connectivity) {
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(to_vtk(offsets), to_vtk(connectivity));
  return cells;
}

void set_cells(const DataSet& described, vtkUnstructuredGrid* grid) {
  const auto cells = cell_array(described.offsets, described.connectivity);
  const vtkSmartPointer<vtkUnsignedCharArray> types =
      vtkUnsignedCharArray::SafeDownCast(to_vtk(described.cell_types));
  const std::vector<DataArray>& lists = described.further_cells;
  if (lists.empty()) return grid->SetCells(types, cells);
  const auto faces = cell_array(lists[0], lists[1]);
  const auto faces_of_cells = cell_array(lists[2], lists[3]);
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
  grid->SetPolyhedralCells(types, cells, faces_of_cells, faces);
#else
  const vtkNew<vtkIdTypeArray> locations;
  const vtkNew<vtkIdTypeArray> stream;
  const vtkNew<vtkIdList> points;
  for (vtkIdType cell = 0, face = 0; cell < cells->GetNumberOfCells(); ++cell) {
    const vtkIdType count = faces_of_cells->GetCellSize(cell);
    locations->InsertNextValue(count > 0 ? stream->InsertNextValue(count) : -1);
    for (const vtkIdType end = face + count; face < end; ++face) {
      faces->GetCellAtId(face, points);
      stream->InsertNextValue(points->GetNumberOfIds());
      for (const vtkIdType point : *points) stream->InsertNextValue(point);
    }
  }
  grid->SetCells(types, cells, locations, stream);
#endif
}

void set_points_and_cells(const DataSet& described, vtkPointSet* mesh) {
  const vtkNew<vtkPoints> points;
  points->SetData(to_vtk(described.positions));
  mesh->SetPoints(points);
  if (auto* block = vtkStructuredGrid::SafeDownCast(mesh))
    return block->SetExtent(to_extent(described.points).data());
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(mesh)) return set_cells(described, grid);
  auto* poly = vtkPolyData::SafeDownCast(mesh);
  poly->SetVerts(cell_array(described.offsets, described.connectivity));
  const std::vector<DataArray>& lists = described.further_cells;
  if (lists.empty()) return;
  poly->SetLines(cell_array(lists[0], lists[1]));
  poly->SetPolys(cell_array(lists[2], lists[3]));
  poly->SetStrips(cell_array(lists[4], lists[5]));
}

void set_structure(const DataSet& described, vtkDataSet* mesh) {
  if (auto* image = vtkImageData::SafeDownCast(mesh)) {
    image->SetExtent(to_extent(described.points).data());
    image->SetOrigin(described.origin.data());
    image->SetSpacing(described.spacing.data());
    image->SetDirectionMatrix(described.direction.data());
  } else if (auto* grid = vtkRectilinearGrid::SafeDownCast(mesh)) {
    grid->SetExtent(to_extent(described.points).data());
    grid->SetXCoordinates(to_vtk(described.coordinates[0]));
    grid->SetYCoordinates(to_vtk(described.coordinates[1]));
    grid->SetZCoordinates(to_vtk(described.coordinates[2]));
  } else {
    set_points_and_cells(described, vtkPointSet::SafeDownCast(mesh));
  }
}

}  // namespace

vtkSmartPointer<vtkDataArray> to_vtk(const DataArray& described) {
  auto array =
      vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(described.type_in_vtk()));
  if (!described.name.empty()) array->SetName(described.name.c_str());
  array->SetNumberOfComponents(described.components);
  if (described.count > 0) {
    {
      const std::lock_guard lock(SharedValues::all().mutex);
      SharedValues::all().by_address.emplace(described.values.get(), described.values);
    }
    array->SetVoidArray(described.values.get(), described.count * described.components, 0,
                        vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(&SharedValues::release);
  }
  if (!described.ranges.empty()) declare_ranges(described, array->GetInformation());
  return array;
}

vtkSmartPointer<vtkDataObject> new_data_object(DataType type) {
  return vtkSmartPointer<vtkDataObject>::Take(vtkDataObjectTypes::NewDataObject(class_name(type)));
}

vtkSmartPointer<vtkDataSet> to_vtk(const DataSet& described) {
  vtkSmartPointer<vtkDataSet> mesh = vtkDataSet::SafeDownCast(new_data_object(described.type));
  if (described.amr) mesh = vtkSmartPointer<vtkUniformGrid>::New();
  set_structure(described, mesh);
  for (int place = 0; place < std::ssize(described.arrays); ++place) {
    for (const DataArray& one : described.arrays[place]) {
      const vtkSmartPointer<vtkDataArray> array = to_vtk(one);
      mesh->GetAttributesAsFieldData(place)->AddArray(array);
      if (one.attribute != DataArray::Attribute::none)
        mesh->GetAttributes(place)->SetAttribute(array, static_cast<int>(one.attribute));
    }
  }
  if (described.owned) mesh->GenerateGhostArray(to_extent(*described.owned).data());
  return mesh;
}

}  // namespace wavepatch::vtkio
