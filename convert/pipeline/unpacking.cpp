#include "convert/pipeline/unpacking.hpp"

#include "convert/pipeline/field_options.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/packing.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Returns the packing that was taken off `field`, if any.
std::optional<Packing> unpack_info(FieldInfo& field, const FieldOptions& options,
                                   const Request& request) {
  const bool is_lossy = !options.bound().is_exact() && options.codec != Codec::none;
  if (request.keeps_packing && !is_lossy) return std::nullopt;
  std::optional<Packing> packing = Packing::of(field);
  if (packing) field = packing->unpacked();
  return packing;
}

void unpack_grids(StepContent& content, const Request& request) {
  std::map<std::pair<int, int>, std::pair<Packing, std::size_t>> packed;
  for (int g = 0; g < std::ssize(content.info.grids); ++g) {
    for (int f = 0; f < std::ssize(content.info.grids[g].fields); ++f) {
      FieldInfo& field = content.info.grids[g].fields[f];
      const std::size_t width = size_of(field.type);
      const bool is_position = f == 0 && content.mesh_of_block.contains(g);
      if (auto packing = unpack_info(field, options_for(field, request, is_position), request))
        packed[{g, f}] = {*packing, width};
    }
  }
  if (packed.empty()) return;
  content.load = [load = content.load, packed](int grid, int field, const Box& box,
                                               Buffer& buffer) {
    const auto found = packed.find({grid, field});
    if (found == packed.end()) return load(grid, field, box, buffer);
    const auto& [packing, stored_width] = found->second;
    const std::size_t width = size_of(packing.unpacked().type);
    Buffer as_loaded;
    std::vector<ConstView> views = load(grid, field, box, as_loaded);
    Bytes numbers(box.volume() * stored_width);
    std::byte* next = buffer.reserve(box.volume() * width * views.size());
    for (ConstView& view : views) {
      copy_box(view, packed_view(numbers.data(), box, stored_width), box, stored_width);
      packing.unpack(numbers.data(), box.volume(), next);
      view = packed_view(std::exchange(next, next + box.volume() * width), box, width);
    }
    return views;
  };
}

void unpack_variables(StepContent& content, const Request& request) {
  std::map<int, std::pair<Packing, std::size_t>> packed;
  for (int v = 0; v < std::ssize(content.info.variables); ++v) {
    VariableInfo& variable = content.info.variables[v];
    const std::size_t width = size_of(variable.type);
    if (auto packing = unpack_info(variable, options_for(variable, request), request))
      packed[v] = {*packing, width};
  }
  if (packed.empty()) return;
  content.load_variable = [load = content.load_variable, packed](int variable, const Slab& slab,
                                                                 void* out) {
    const auto found = packed.find(variable);
    if (found == packed.end()) return load(variable, slab, out);
    Bytes numbers(slab.volume() * found->second.second);
    load(variable, slab, numbers.data());
    found->second.first.unpack(numbers.data(), slab.volume(), out);
  };
}

}  // namespace

void unpack_where_needed(StepContent& content, const Request& request) {
  unpack_grids(content, request);
  unpack_variables(content, request);
}

}  // namespace wavepatch::convert
