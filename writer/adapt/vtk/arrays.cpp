#include "wavepatch/support/strided_view.hpp"
#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {

using namespace detail;

std::string name_of(const VtkArray& array, std::size_t place) {
  return array.name.empty() ? concat("Array", place) : array.name;
}

Number number_at(const VtkArray& array, std::int64_t place) {
  const Type type = array.type.value();
  SampleBits bits{};
  std::memcpy(&bits, static_cast<const std::byte*>(array.numbers) + place * size_of(type),
              size_of(type));
  return to_number(bits, type);
}

double real_at(const VtkArray& array, std::int64_t place) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number_at(array, place));
}

Samples samples_of(const VtkArray& array, const Index3& size) {
  const std::size_t width = size_of(array.type.value());
  Samples samples{{}, packed_strides(size, width * array.components), array.owner};
  for (int c = 0; c < array.components; ++c) {
    samples.pointers.push_back(static_cast<const std::byte*>(array.numbers) + c * width);
  }
  return samples;
}

MeshArrays arrays_of(const VtkData& mesh, Centering centering, const Index3& size,
                     Annotations& annotations) {
  const std::vector<VtkArray>& all = mesh.arrays[static_cast<std::size_t>(centering)];
  const std::int64_t count = Box{{}, size}.volume();
  MeshArrays result;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const VtkArray& array = all[i];
    const std::string name = name_of(array, i);
    if (!array.type) {
      annotations.unstorable.insert(
          {name, concat("the ", centering, " array ", quote(name),
                        " cannot be stored: fields hold numbers, and it is a ", array.class_name)});
      continue;
    }
    if (array.tuples != count) {
      reject("the array ", quote(name), " has ", array.tuples, " samples for ", count, ' ',
             centering, 's');
    }
    const ArrayShape shape{name, centering, *array.type, array.components};
    if (shape == mask_array(centering)) {
      result.ghosts = {array.owner, static_cast<const std::uint8_t*>(array.numbers)};
    } else if (!result.arrays.emplace(shape, samples_of(array, size)).second) {
      reject("two ", centering, " arrays are named ", quote(name));
    }
  }
  return result;
}

}  // namespace wavepatch::adapt
