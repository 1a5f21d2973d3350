// The calls that describe and read variables.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/describing.hpp"
#include "bindings/python/library/scratch_file.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/slabs.hpp"

namespace wavepatch::python {
namespace {

using Indices = std::vector<std::int64_t>;

/// Whole rows become one box, which lets the writer see that ranks have the same values.
std::vector<Box> joined_boxes(const detail::Slab& slab, const Indices& shape) {
  std::vector<Box> boxes;
  for (const Box& box : detail::boxes_of(slab, shape)) {
    if (!boxes.empty() && boxes.back().hi[2] == box.lo[2]) {
      boxes.back().hi[2] = box.hi[2];
    } else {
      boxes.push_back(box);
    }
  }
  return boxes;
}

Json add_variable(Call& call) {
  OutputVariable& variable = call.self<OutputStep>().add_variable(
      call.get<std::string>("name"), parse_enum<Type>(call.get<std::string>("type")),
      call.get<Indices>("shape"), field_options(call));
  detail::check_shape(variable.shape);
  variable.texts = call.get<std::vector<std::string>>("texts");
  const int parts = variable.options.components;
  const std::int64_t bytes = parts * static_cast<std::int64_t>(size_of(variable.type));
  for (const auto& [start, count, array] :
       call.get<std::vector<std::tuple<Indices, Indices, Array>>>("slabs")) {
    const detail::Slab slab{start, count};
    const auto* first = static_cast<const std::byte*>(
        array.file.empty() ? array.packed(variable.type, slab.volume() * parts) : nullptr);
    std::int64_t done = 0;
    for (const Box& box : joined_boxes(slab, variable.shape)) {
      variable.boxes.push_back(array.file.empty() ? OutputBox{box, variable.type, {first + done}}
                                                  : box_in_file(box, variable.type, parts,
                                                                array.file, array.offset + done));
      done += box.volume() * bytes;
    }
  }
  return {};
}

Json open_variable(Call& call) {
  call.make<Variable>(call.self<Step>().variable(call.get<std::string>("name")));
  return {};
}

Json variable_texts(Call& call) {
  return call.self<Variable>().info().texts;
}

Json read_variable(Call& call) {
  const auto& variable = call.self<Variable>();
  const detail::Slab slab{call.get<Indices>("start"), call.get<Indices>("count")};
  const VariableInfo& info = variable.info();
  variable.read(slab.start, slab.count,
                call.get<Array>("out").packed(info.type, slab.volume() * info.components));
  return {};
}

}  // namespace

Calls variable_calls() {
  return {{"add_variable", add_variable},
          {"open_variable", open_variable},
          {"variable_texts", variable_texts},
          {"read_variable", read_variable}};
}

}  // namespace wavepatch::python
