#include "wavepatch/adapt/field_data.hpp"

#include "wavepatch/support/amr.hpp"
#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {

void add_field_arrays(const VtkData& data, const std::string& block, Input& input) {
  constexpr std::string_view kErrorBoundPrefix = "ErrorBound:";
  for (std::size_t i = 0; i < data.arrays[2].size(); ++i) {
    const VtkArray& array = data.arrays[2][i];
    const std::string name = name_of(array, i);
    if (name == "ViewDependentLevel") {
      detail::reject(
          "the data depends on the view and is not the whole; turn the reader's Progressive off, "
          "and save again");
    }
    if (name == "__CatalystChannel__" || name == detail::kRefinementArray) continue;
    const std::int64_t count = array.tuples * array.components;
    if (!array.type) {
      add_field_data(
          block, name, std::ssize(array.items), [&](std::int64_t at) { return array.items[at]; },
          '\n', input);
    } else if (name.starts_with(kErrorBoundPrefix)) {
      std::vector<double> bound(count);
      for (std::int64_t c = 0; c < count; ++c) bound[c] = real_at(array, c);
      input.annotations.add_error_bound(name.substr(kErrorBoundPrefix.size()), bound);
    } else {
      add_field_data(
          block, name, count, [&](std::int64_t at) { return attribute_of(number_at(array, at)); },
          ' ', input);
    }
  }
}

}  // namespace wavepatch::adapt
