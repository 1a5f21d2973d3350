#include "convert/vtk/step_values.hpp"

#include <cmath>
#include <set>

#include "convert/dataset/variable_selection.hpp"
#include "convert/vtk/vtk_elements.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/packing.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Field data is text, and every file of a step has it.
constexpr std::int64_t kMostFieldValues = 1 << 16;

std::string values_element(const FieldInfo& field, ByteSpan values) {
  std::string text;
  with_type(field.type, [&]<class T>(T /*zero*/) {
    for (std::size_t at = 0; at < values.size(); at += sizeof(T)) {
      const T value = load<T>(&values[at]);
      // VTK reads no "-nan".
      text += std::isnan(static_cast<double>(value)) ? "nan " : concat(+value, ' ');
    }
  });
  const std::size_t tuples = values.size() / size_of(field.type) / field.components;
  return concat(start_array_element("", field.name, field.type, field.components),
                component_names(field), attribute("NumberOfTuples", tuples), " format=\"ascii\">",
                text, "</DataArray>\n");
}

/// VTK has a text as the numbers of its bytes, and then a zero.
std::string texts_element(const std::string& name, const std::vector<std::string>& texts) {
  std::string bytes;
  for (const std::string& text : texts) {
    for (const char c : text.substr(0, text.find('\0')))
      bytes += concat(static_cast<int>(static_cast<signed char>(c)), ' ');
    bytes += "0 ";
  }
  return concat("<Array type=\"String\"", attribute("Name", name),
                attribute("NumberOfTuples", texts.size()), " format=\"ascii\">", bytes,
                "</Array>\n");
}

std::string numbers_attribute_element(const std::string& name, Type type, ByteSpan values) {
  FieldInfo field;
  field.name = name;
  field.type = type;
  return values_element(field, values);
}

std::string attribute_element(const std::string& name, const Attribute& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return texts_element(name, {*text});
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value))
    return texts_element(name, *texts);
  if (const auto* numbers = std::get_if<Numbers>(&value))
    return numbers_attribute_element(name, numbers->type, samples_of(*numbers));
  if (const auto* whole = std::get_if<std::int64_t>(&value))
    return numbers_attribute_element(name, Type::int64, std::as_bytes(std::span(whole, 1)));
  return numbers_attribute_element(name, Type::float64,
                                   std::as_bytes(std::span(&std::get<double>(value), 1)));
}

std::string variable_element(const Variable& variable) {
  const VariableInfo& info = variable.info();
  if (info.meaning == Meaning::text) return texts_element(info.name, info.texts);
  const std::int64_t count = info.count() * info.components;
  Bytes stored(count * size_of(info.type));
  if (count > 0)
    variable.read(std::vector<std::int64_t>(info.shape.size()), info.shape, stored.data());
  if (info.meaning == Meaning::character) {
    const std::int64_t length = info.shape.empty() ? 1 : info.shape.back();
    std::vector<std::string> rows;
    for (std::int64_t at = 0; at < count; at += length)
      rows.emplace_back(text_of(stored).substr(at, length));
    return texts_element(info.name, rows);
  }
  const std::optional<Packing> packing = Packing::of(info);
  if (!packing) return values_element(info, stored);
  Bytes values(count * size_of(packing->unpacked().type));
  packing->unpack(stored.data(), count, values.data());
  return values_element(packing->unpacked(), values);
}

}  // namespace

std::string step_value_elements(const Step& step, const Request& request) {
  const StepInfo& info = step.info();
  std::string text = numbers_element("TimeValue", {info.time});
  std::set<std::string> names{"TimeValue"};
  const bool takes_all = request.fields.empty() && !request.grid && !request.particles;
  for (const VariableInfo& variable : info.variables) {
    const bool is_named = std::ranges::count(request.fields, variable.name) > 0;
    if (!is_named && (!takes_all || variable.labels.is_coordinate)) continue;
    if (variable.count() <= kMostFieldValues && names.insert(variable.name).second) {
      text += variable_element(step.variable(variable.name));
    } else if (is_named || !request.is_extraction) {
      reject("a VTK file cannot hold the variable ", quote(variable.name), " of step ", info.step,
             variable.count() > kMostFieldValues
                 ? concat(", which has more than ", kMostFieldValues, " values")
                 : ", since the time has that name",
             "; choose what it can hold with --field");
    }
  }
  for (const auto& [name, value] : info.attributes) {
    // Those that came from VTK's files would be stale.
    const bool is_own = name.starts_with("FillValue:") || name.starts_with("ErrorBound:");
    if (!is_own && names.insert(name).second) text += attribute_element(name, value);
  }
  return text;
}

Request request_for_meshes(const StepInfo& step, const Request& request) {
  if (std::optional<Request> rest = without_variables(step, request)) return std::move(*rest);
  reject("a VTK file holds variables only beside a mesh, and none is taken from step ", step.step,
         "; write to a .nc, or one variable to a .npy");
}

}  // namespace wavepatch::convert
