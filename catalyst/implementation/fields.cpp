#include "catalyst/implementation/fields.hpp"

#include "catalyst/implementation/field_data.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

constexpr const char* kAscentGhosts = "ascent_ghosts";

/// ParaView looks it up by the field's key, also if the field is shown by another name.
Node metadata_of(Node domain, const std::string& key, const std::string& name) {
  const Node all = domain["state"]["metadata"]["vtk_fields"];
  return all[key] ? all[key] : all[name];
}

/// Conduit makes nested nodes of a name with a slash.
void find_fields(Node parent, const std::string& prefix,
                 std::vector<std::pair<std::string, Node>>& found) {
  for (const auto& [name, node] : parent.children()) {
    const bool is_field = node["topology"].is_text() || node["association"].is_text() ||
                          node["values"] || node.is_numbers() || node.is_text();
    if (is_field) {
      found.emplace_back(prefix + name, node);
    } else {
      find_fields(node, concat(prefix, name, '/'), found);
    }
  }
}

/// Gives all components one type and stride, with a copy if need be.
Samples aligned(const std::vector<Leaf>& leaves, Type type) {
  Samples samples{{}, {leaves[0].stride}};
  const auto fits = [&](const Leaf& leaf) {
    return leaf.type == type && leaf.stride == leaves[0].stride;
  };
  if (std::all_of(leaves.begin(), leaves.end(), fits)) {
    for (const Leaf& leaf : leaves) samples.pointers.push_back(leaf.first);
    return samples;
  }
  const auto width = static_cast<std::int64_t>(size_of(type));
  const auto copy = std::make_shared<Bytes>(leaves.size() * leaves[0].count * width);
  std::byte* to = copy->data();
  for (const Leaf& leaf : leaves) {
    samples.pointers.push_back(to);
    for (std::int64_t i = 0; i < leaf.count; ++i, to += width) {
      const double number = leaf.type == type ? 0 : leaf.number(i);
      std::memcpy(
          to, leaf.type == type ? leaf.first + i * leaf.stride : static_cast<const void*>(&number),
          width);
    }
  }
  return {samples.pointers, {width}, copy};
}

Type common_type(const std::vector<Leaf>& leaves) {
  const auto same = [&](const Leaf& leaf) { return leaf.type == leaves[0].type; };
  return std::all_of(leaves.begin(), leaves.end(), same) ? leaves[0].type : Type::float64;
}

Index3 per_axis(Node list, Index3 otherwise) {
  const Leaf leaf = list.leaf();
  for (int axis = 0; axis < std::min<std::int64_t>(leaf.count, 3); ++axis) {
    const double value = leaf.number(axis);
    if (!(value >= 0 && value < 0x1p53)) list.refuse("holds ", value);
    otherwise[axis] = static_cast<std::int64_t>(value);
  }
  return otherwise;
}

/// Narrows a list of `count` samples to a box of `size`. False if the list does not fit the box.
bool select_box(Node layout, const Index3& size, std::int64_t count, Samples& samples) {
  // A padded array counts these in elements.
  const Index3 offsets = per_axis(layout["offsets"], {});
  const Index3 strides = per_axis(layout["strides"], packed_strides(size, 1));
  double last = 0;
  for (int axis = 0; axis < 3; ++axis) {
    last +=
        static_cast<double>(offsets[axis] + size[axis] - 1) * static_cast<double>(strides[axis]);
  }
  const auto end = static_cast<double>(count);
  const bool padded = layout["offsets"] || layout["strides"];
  if (last >= end || (!padded && last + 1 != end)) return false;
  const std::int64_t stride = samples.strides[0];
  for (int axis = 0; axis < 3; ++axis) {
    samples.strides[axis] = strides[axis] * stride;
    for (const void*& pointer : samples.pointers) {
      pointer = static_cast<const std::byte*>(pointer) + offsets[axis] * samples.strides[axis];
    }
  }
  return true;
}

/// A domain may have several ghost fields.
std::shared_ptr<const std::uint8_t> united(const std::shared_ptr<const std::uint8_t>& a,
                                           const std::shared_ptr<const std::uint8_t>& b,
                                           std::int64_t count) {
  if (!a) return b;
  const auto both = std::make_shared<std::vector<std::uint8_t>>(count);
  std::transform(a.get(), a.get() + count, b.get(), both->begin(), std::bit_or<std::uint8_t>());
  return {both, both->data()};
}

}  // namespace

std::vector<BlueprintField> fields_of(Node domain, const std::string& block, Input& input) {
  std::vector<std::pair<std::string, Node>> all;
  find_fields(domain["fields"], {}, all);
  std::vector<BlueprintField> fields;
  for (const auto& [key, node] : all) {
    const std::string name = node["display_name"].is_text() ? node["display_name"].text() : key;
    const std::string topology = node["topology"].text();
    const std::string association = node["association"].text();
    const bool on_samples = association == "vertex" || association == "element";
    const auto cannot_store = [&](const char* reason) {
      input.annotations.unstorable.insert(
          {name, concat("the field ", quote(name), " cannot be stored: ", reason)});
    };
    if (!on_samples && topology.empty()) {
      add_field_data(node["values"] ? node["values"] : node, block, name, input);
    } else if (topology.empty() || !domain["topologies"][topology]) {
      cannot_store("its topology does not exist");
    } else if (!on_samples) {
      cannot_store("it is on neither vertices nor elements");
    } else if (!node["values"] || node["values"].is_text()) {
      cannot_store("its values are not numbers");
    } else {
      const Node metadata = metadata_of(domain, key, name);
      const std::string role = lower_case(metadata["attribute_type"].text());
      fields.push_back({name, topology, node,
                        association == "vertex" ? Centering::point : Centering::cell, metadata,
                        name == kAscentGhosts || name == kGhostArray || role == "ghosts",
                        role == "globalids"});
    }
  }
  for (const char* kind : {"matsets", "specsets"}) {
    for (const auto& set : domain[kind].children()) {
      input.annotations.unstorable.insert(
          {set.first, concat(quote(concat(kind, '/', set.first)),
                             " cannot be stored: a dataset holds no materials or species")});
    }
  }
  return fields;
}

std::vector<Leaf> components_of(Node values) {
  std::vector<Leaf> leaves;
  for (const auto& child : values.children()) leaves.push_back(child.second.leaf());
  if (leaves.empty()) leaves.push_back(values.leaf());
  for (const Leaf& leaf : leaves) {
    if (leaf.count != leaves[0].count) values.refuse("has components of different lengths");
  }
  return leaves;
}

bool is_empty(const BlueprintField& field) {
  return components_of(field.node["values"])[0].count == 0;
}

std::pair<ArrayShape, Samples> array_of(const BlueprintField& field, const Index3& size) {
  const std::vector<Leaf> leaves = components_of(field.node["values"]);
  const Type type = common_type(leaves);
  Samples samples = aligned(leaves, type);
  if (!select_box(field.node, size, leaves[0].count, samples))
    field.node.refuse("has ", leaves[0].count, " values for ", size, ' ', field.centering, 's');
  return {{field.name, field.centering, type, static_cast<int>(leaves.size())}, samples};
}

std::pair<ArrayShape, Samples> positions_of(const std::vector<Leaf>& axes) {
  const Type type = is_float(common_type(axes)) ? common_type(axes) : Type::float64;
  return {{kPosition, Centering::point, type, static_cast<int>(axes.size())}, aligned(axes, type)};
}

std::pair<ArrayShape, Samples> positions_in(const std::vector<Leaf>& axes, Node dims,
                                            const Index3& size) {
  std::pair<ArrayShape, Samples> positions = positions_of(axes);
  if (!select_box(dims, size, axes[0].count, positions.second))
    dims.refuse("describes ", size, " points, but the coordset has ", axes[0].count);
  return positions;
}

std::shared_ptr<const std::uint8_t> ghost_flags(const BlueprintField& field, const Index3& size) {
  const auto [array, samples] = array_of(field, size);
  const Node metadata = field.metadata;
  const Leaf from = metadata["values_to_replace"].leaf();
  const Leaf to = metadata["replacement_values"].leaf();
  if (from.count != to.count) metadata.refuse("has not one replacement for each value");
  const bool has_levels = field.is_on_levels;
  const ConstView view{static_cast<const std::byte*>(samples.pointers[0]), {}, samples.strides};
  if (array.type == Type::uint8 && from.count == 0 && !has_levels &&
      view.strides == packed_strides(size, 1)) {
    return {samples.owner, reinterpret_cast<const std::uint8_t*>(view.first)};
  }

  const auto flags = std::make_shared<std::vector<std::uint8_t>>(Box{{}, size}.volume());
  with_type(array.type, [&](auto zero) {
    using T = decltype(zero);
    const auto flag_of = [&](T value) {
      for (std::int64_t i = 0; i < from.count; ++i) {
        if (from.number(i) == static_cast<double>(value)) return static_cast<int>(to.number(i));
      }
      return static_cast<int>(value);
    };
    const bool any_is_ghost = field.name == kAscentGhosts;
    std::uint8_t* out = flags->data();
    for (std::int64_t row = 0; row < size[1] * size[2]; ++row, out += size[0]) {
      const std::byte* in = view.at({0, row % size[1], row / size[1]});
      for (std::int64_t x = 0, end = size[0], stride = view.strides[0]; x < end; ++x) {
        const T value = load<T>(in + x * stride);
        out[x] = any_is_ghost ? (value != 0 ? kDuplicate : 0) : flag_of(value);
        if (has_levels) out[x] = uncovered_flags(out[x]);
      }
    }
  });
  return {flags, flags->data()};
}

void add_field(const BlueprintField& field, const Index3& size,
               std::map<ArrayShape, Samples>& arrays,
               std::array<std::shared_ptr<const std::uint8_t>, 2>& ghosts) {
  if (field.marks_ghosts) {
    auto& flags = ghosts[static_cast<int>(field.centering)];
    flags = united(flags, ghost_flags(field, size), Box{{}, size}.volume());
  } else if (!arrays.insert(array_of(field, size)).second) {
    field.node.refuse("has the name ", quote(field.name), ", as another field does");
  }
}

}  // namespace wavepatch::in_situ
