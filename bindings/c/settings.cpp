// Options and attributes that are set by name.
#include <utility>

#include "bindings/c/describing.hpp"
#include "wavepatch/options.hpp"
#include "wavepatch/support/sample.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

template <class Options>
void set_named(Options& options, const char* name, const wavepatch_value& value) {
  const std::string key = required_text(name, "an option's name");
  const std::string text = detail::in_context([&] { return concat("option ", quote(key)); },
                                              [&] {
                                                return value.kind == WAVEPATCH_TEXT
                                                           ? required_text(value.text, "the text")
                                                           : detail::to_text(to_number(value));
                                              });
  NamedOption::find(key).apply(text, options);
}

template <class Item>
std::vector<Item> items_of(const wavepatch_value& list) {
  constexpr std::int64_t kMostItems = 1 << 24;
  if (list.integer < 0 || list.integer > kMostItems)
    reject("a list has 0 to ", kMostItems, " items, not ", list.integer);
  if (list.integer == 0) return {};
  const Item* first = &required(reinterpret_cast<const Item*>(list.text), "the list");
  return {first, first + list.integer};
}

Attribute to_attribute(const wavepatch_value& value) {
  if (value.kind == WAVEPATCH_REAL_LIST) return items_of<double>(value);
  if (value.kind == WAVEPATCH_INTEGER_LIST) return items_of<std::int64_t>(value);
  if (value.kind == WAVEPATCH_TEXT_LIST) {
    std::vector<std::string> texts;
    for (const char* text : items_of<const char*>(value))
      texts.push_back(required_text(text, "a text"));
    return texts;
  }
  if (value.kind == WAVEPATCH_TEXT) return required_text(value.text, "the text");
  const Number number = to_number(value);
  if (const auto* real = std::get_if<double>(&number)) return *real;
  if (value.kind == WAVEPATCH_UNSIGNED && value.integer < 0) {
    reject(detail::to_text(number), " does not fit a signed 64-bit integer");
  }
  return value.integer;
}

void set_attribute(Attributes& attributes, const char* name, const wavepatch_value& value) {
  const std::string key = required_text(name, "an attribute's name");
  attributes[key] = detail::in_context([&] { return concat("attribute ", quote(key)); },
                                       [&] { return to_attribute(value); });
}

}  // namespace

wavepatch_status wavepatch_options_create(wavepatch_options** options) {
  return create(options, [] { return WriteOptions(); });
}

void wavepatch_options_free(wavepatch_options* options) {
  delete options;
}

wavepatch_status wavepatch_set_writer_option(wavepatch_options* options, const char* name,
                                             wavepatch_value value) {
  return describing(options, [&](auto& found) { set_named(found.held, name, value); });
}

wavepatch_status wavepatch_set_field_option(wavepatch_output_field* field, const char* name,
                                            wavepatch_value value) {
  return describing_field(field, [&](auto& found) { set_named(found.options(), name, value); });
}

wavepatch_status wavepatch_set_dataset_attribute(wavepatch_options* options, const char* name,
                                                 wavepatch_value value) {
  return describing(options,
                    [&](auto& found) { set_attribute(found.held.attributes, name, value); });
}

wavepatch_status wavepatch_set_step_attribute(wavepatch_output* output, const char* name,
                                              wavepatch_value value) {
  return describing(output,
                    [&](auto& found) { set_attribute(found.held.attributes, name, value); });
}

wavepatch_status wavepatch_set_amr_attribute(wavepatch_output_amr* mesh, const char* name,
                                             wavepatch_value value) {
  return describing(mesh, [&](auto& found) { set_attribute(found.held->attributes, name, value); });
}

wavepatch_status wavepatch_set_curvilinear_attribute(wavepatch_output_curvilinear* mesh,
                                                     const char* name, wavepatch_value value) {
  return describing(mesh, [&](auto& found) { set_attribute(found.held->attributes, name, value); });
}

wavepatch_status wavepatch_set_unstructured_attribute(wavepatch_output_unstructured* mesh,
                                                      const char* name, wavepatch_value value) {
  return describing(mesh, [&](auto& found) { set_attribute(found.held->attributes, name, value); });
}

wavepatch_status wavepatch_set_particles_attribute(wavepatch_output_particles* particles,
                                                   const char* name, wavepatch_value value) {
  return describing(particles,
                    [&](auto& found) { set_attribute(found.held->attributes, name, value); });
}

wavepatch_status wavepatch_set_field_attribute(wavepatch_output_field* field, const char* name,
                                               wavepatch_value value) {
  return describing_field(
      field, [&](auto& found) { set_attribute(found.options().attributes, name, value); });
}
