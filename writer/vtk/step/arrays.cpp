#include "writer/vtk/step/arrays.hpp"

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkSmartPointer.h>

#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::vtkio {

using namespace detail;
using namespace adapt;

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

Samples samples_of(vtkDataArray* array, const Index3& size) {
  const auto held = std::make_shared<vtkSmartPointer<vtkDataArray>>(array);
  const bool bits = array->GetDataType() == VTK_BIT;
  if (bits || !array->HasStandardMemoryLayout()) {
    held->TakeReference(
        vtkDataArray::CreateDataArray(bits ? VTK_UNSIGNED_CHAR : array->GetDataType()));
    (*held)->DeepCopy(array);
  }
  const std::size_t width = size_of(type_of_array(array));
  Samples samples{{}, packed_strides(size, width * array->GetNumberOfComponents()), held};
  for (int c = 0; c < array->GetNumberOfComponents(); ++c) {
    samples.pointers.push_back((*held)->GetVoidPointer(c));
  }
  return samples;
}

MeshArrays arrays_of(vtkDataSet* mesh, Centering centering, const Index3& size,
                     Annotations& annotations) {
  vtkDataSetAttributes* data = mesh->GetAttributes(
      centering == Centering::point ? vtkDataObject::POINT : vtkDataObject::CELL);
  const std::int64_t count = Box{{}, size}.volume();
  MeshArrays result;
  for (int i = 0; i < data->GetNumberOfArrays(); ++i) {
    const char* given = data->GetAbstractArray(i)->GetName();
    const std::string name = given != nullptr && *given != 0 ? given : concat("Array", i);
    vtkDataArray* array = data->GetArray(i);
    if (array == nullptr) {
      annotations.unstorable.insert(
          {name, concat("the ", centering, " array ", quote(name),
                        " cannot be stored: fields hold numbers, and it is a ",
                        data->GetAbstractArray(i)->GetClassName())});
      continue;
    }
    if (array->GetNumberOfTuples() != count) {
      reject("the array ", quote(name), " has ", array->GetNumberOfTuples(), " samples for ", count,
             ' ', centering, 's');
    }
    const ArrayShape shape{name, centering, type_of_array(array), array->GetNumberOfComponents()};
    Samples samples = samples_of(array, size);
    if (shape == mask_array(centering)) {
      result.ghosts = {samples.owner, static_cast<const std::uint8_t*>(samples.pointers[0])};
    } else if (!result.arrays.emplace(shape, std::move(samples)).second) {
      reject("two ", centering, " arrays are named ", quote(name));
    }
  }
  return result;
}

}  // namespace wavepatch::vtkio
