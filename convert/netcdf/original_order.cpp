#include "convert/netcdf/original_order.hpp"

#include "wavepatch/support/bytes.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

constexpr const char* kOrderName = "xarray_dimensions";

/// `axes` has the stored axis for each of the result.
void read_transposed(const OutputArray& stored, const std::vector<std::size_t>& axes,
                     const Slab& slab, void* out) {
  Slab wanted = slab;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    wanted.start[axes[axis]] = slab.start[axis];
    wanted.count[axes[axis]] = slab.count[axis];
  }
  Slab held = wanted;
  if (stored.has_components) {
    held.start.back() = 0;
    held.count.back() = stored.info.shape.back();
  }
  const auto width = static_cast<std::int64_t>(size_of(stored.info.type)) * stored.info.components;
  Bytes values(held.volume() * width);
  stored.read(held, values.data());

  Shape strides(axes.size(), width);
  for (std::size_t axis = axes.size() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * held.count[axis];
  std::int64_t from = (wanted.start.back() - held.start.back()) * width;
  Shape at(axes.size());
  auto* next = static_cast<std::byte*>(out);
  for (std::int64_t left = slab.volume(); left > 0; --left) {
    next = std::copy_n(&values[from], width, next);
    for (std::size_t axis = axes.size(); axis-- > 0;) {
      from += strides[axes[axis]];
      if (++at[axis] < slab.count[axis]) break;
      from -= strides[axes[axis]] * std::exchange(at[axis], 0);
    }
  }
}

}  // namespace

OutputArray in_original_order(OutputArray stored) {
  const Labels& labels = stored.info.labels;
  const auto noted = stored.info.attributes.find(kOrderName);
  if (noted == stored.info.attributes.end() || labels.dimensions.empty() ||
      stored.info.meaning == Meaning::text)
    return stored;
  const auto* all_names = std::get_if<std::vector<std::string>>(&noted->second);
  if (all_names == nullptr) return stored;
  std::vector<std::string> names = *all_names;
  std::erase(names, labels.step_dimension);
  if (!std::ranges::is_permutation(names, labels.dimensions)) return stored;

  OutputArray original{stored.info};
  original.info.attributes.erase(kOrderName);
  original.info.labels.dimensions = names;
  std::vector<std::size_t> axes;
  for (const std::string& name : names) {
    axes.push_back(std::ranges::find(labels.dimensions, name) - labels.dimensions.begin());
    original.info.shape[axes.size() - 1] = stored.info.shape[axes.back()];
  }
  original.read = [stored = std::move(stored), axes](const Slab& slab, void* out) {
    read_transposed(stored, axes, slab, out);
  };
  return original;
}

}  // namespace wavepatch::convert::netcdf
