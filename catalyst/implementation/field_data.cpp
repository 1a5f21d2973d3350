#include "catalyst/implementation/field_data.hpp"

#include "wavepatch/adapt/field_data.hpp"

namespace wavepatch::in_situ {

using namespace detail;

void add_field_data(Node node, const std::string& block, const std::string& name,
                    adapt::Input& input) {
  if (node.is_text()) {
    const auto text = [&](std::int64_t /*index*/) { return node.text(); };
    return adapt::add_field_data(block, name, 1, text, ' ', input);
  }
  if (node.is_numbers()) {
    const Leaf leaf = node.leaf();
    const auto number = [&](std::int64_t index) {
      SampleBits bits = 0;
      std::memcpy(&bits, leaf.first + index * leaf.stride, size_of(leaf.type));
      return adapt::attribute_of(to_number(bits, leaf.type));
    };
    return adapt::add_field_data(block, name, leaf.count, number, ' ', input);
  }
  int place = 0;
  for (const auto& [key, child] : node.children()) {
    const std::string part = node.is_list() ? concat(place++) : key;
    add_field_data(child, block, key == "values" ? name : concat(name, '/', part), input);
  }
}

void collect_field_data(Node owner, const std::string& block, adapt::Input& input) {
  for (const auto& [name, node] : owner["state"]["fields"].children()) {
    add_field_data(node, block, name, input);
  }
}

}  // namespace wavepatch::in_situ
