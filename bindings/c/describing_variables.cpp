#include "bindings/c/describing.hpp"
#include "wavepatch/support/limits.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

void add_copy(wavepatch_output& output, OutputVariable& variable, const Box& box,
              const void* values) {
  if (box.empty()) return;
  const std::byte* first = &required(static_cast<const std::byte*>(values), "the array");
  const std::size_t bytes = box.volume() * size_of(variable.type) * variable.options.components;
  variable.boxes.push_back(
      {box, variable.type, {output.copies.emplace_back(first, first + bytes).data()}});
}

}  // namespace

wavepatch_status wavepatch_add_variable(wavepatch_output* output, const char* name,
                                        wavepatch_type type, int axes, const int64_t* shape,
                                        const void* values, wavepatch_output_field** field) {
  wavepatch_output_field* unused = nullptr;
  const auto add = [&](wavepatch_output& owner) -> wavepatch_output_field& {
    const std::string key = required_text(name, "a variable's name");
    std::vector<std::int64_t> sizes;
    detail::in_context([&] { return concat("variable ", quote(key)); },
                       [&] {
                         if (axes < 0 || axes > detail::kMostDimensions)
                           reject("it has 0 to ", detail::kMostDimensions, " axes, not ", axes);
                         if (axes > 0) sizes.assign(&required(shape, "the shape"), shape + axes);
                         detail::check_shape(sizes);
                       });
    OutputVariable& added = owner.held.add_variable(key, from_c(type), sizes, options_of(type, 1));
    if (values != nullptr) add_copy(owner, added, {{}, folded(sizes)}, values);
    return owner.fields.emplace_back(wavepatch_output_field{{output}, axes, &added});
  };
  return add_part(output, field != nullptr ? field : &unused, add);
}

wavepatch_status wavepatch_add_rows(wavepatch_output_field* variable, int64_t first, int64_t count,
                                    const void* values) {
  return describing_field(variable, [&](wavepatch_output_field& found) {
    OutputVariable& held = found.of_variable();
    const std::int64_t rows = held.shape.empty() ? 1 : held.shape[0];
    if (first < 0 || count < 0 || count > rows - first)
      reject("it has ", rows, " rows, and not ", count, " after the first ", first);
    add_copy(*found.output, held, held.rows(first, count), values);
  });
}
