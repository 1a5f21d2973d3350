#include "measure/compare/axis_order.hpp"

#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// The fastest first, and without that of the components.
std::vector<std::string> names_of_axes(const FieldInfo& field) {
  const std::vector<std::string>& names = field.labels.dimensions;
  const bool has_components = field.components > (field.meaning == Meaning::complex ? 2 : 1);
  return {names.rbegin() + (has_components && !names.empty() ? 1 : 0), names.rend()};
}

/// `axes` has the field's own axis for each of the box.
void read_in_order(const Samples& field, const std::array<int, 3>& axes, const Box& box,
                   std::byte* out) {
  Box own;
  for (int axis = 0; axis < 3; ++axis) {
    own.lo[axes[axis]] = box.lo[axis];
    own.hi[axes[axis]] = box.hi[axis];
  }
  Buffer buffer;
  const std::byte* numbers = field.read_stored(0, own, buffer);
  const std::size_t width = size_of(field.stored().type);
  const Index3 strides = packed_strides(own.size(), width);
  for (int c = 0; c < field.stored().components; ++c) {
    const std::size_t start = c * box.volume() * width;
    copy_box({numbers + start, box.lo, {strides[axes[0]], strides[axes[1]], strides[axes[2]]}},
             packed_view(out + start, box, width), box, width);
  }
}

}  // namespace

bool are_reordered(const FieldInfo& first, const FieldInfo& second) {
  const std::vector<std::string>& own = first.labels.dimensions;
  const std::vector<std::string>& others = second.labels.dimensions;
  for (std::size_t i = 0; i < own.size() && own.size() == others.size(); ++i) {
    if (own[i] != others[i] && std::ranges::count(others, own[i]) > 0) return true;
  }
  return false;
}

std::optional<Samples> in_order_of(const Samples& field, const FieldInfo& like) {
  const std::vector<std::string> own = names_of_axes(field.info());
  const std::vector<std::string> wanted = names_of_axes(like);
  if (own.size() > 3 || field.layers.size() != 1 || !std::ranges::is_permutation(own, wanted))
    return {};
  std::array<int, 3> axes{0, 1, 2};
  for (std::size_t axis = 0; axis < wanted.size(); ++axis)
    axes[axis] = static_cast<int>(std::ranges::find(own, wanted[axis]) - own.begin());
  // A name may stand for two axes.
  if (!std::ranges::is_permutation(axes, std::array{0, 1, 2})) return {};
  const Index3 size = field.layers[0].boxes.hull().size();
  Samples copy(field.stored());
  copy.layers = {
      {only_box({{}, {size[axes[0]], size[axes[1]], size[axes[2]]}}),
       [&field, axes](const Box& box, std::byte* out) { read_in_order(field, axes, box, out); }}};
  return copy;
}

std::string describe_dimensions(const FieldInfo& field) {
  std::string text;
  for (const std::string& name : field.labels.dimensions)
    text += concat(text.empty() ? "" : ", ", name);
  return quote(concat('(', text, ')'));
}

}  // namespace wavepatch::measure
