#include "bindings/c/reading.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

wavepatch_type type_in_c(const VariableInfo& info) {
  if (info.meaning != Meaning::complex) return static_cast<wavepatch_type>(info.type);
  return info.type == Type::float32 ? WAVEPATCH_COMPLEX64 : WAVEPATCH_COMPLEX128;
}

Variable variable_named(const wavepatch_step* step, const char* name) {
  return required(step, "the step").held.variable(required_text(name, "the variable's name"));
}

}  // namespace

wavepatch_status wavepatch_variable_inquire(const wavepatch_step* step, const char* name,
                                            wavepatch_variable_info* info) {
  return guarded([&] {
    const Variable variable = variable_named(step, name);
    const VariableInfo& held = variable.info();
    required(info, "the info") = {held.name.c_str(),
                                  type_in_c(held),
                                  held.meaning == Meaning::text ? 1 : 0,
                                  static_cast<int>(held.shape.size()),
                                  held.shape.data(),
                                  held.count(),
                                  to_c(held.attributes),
                                  {}};
  });
}

wavepatch_status wavepatch_variable_inquire_at(const wavepatch_step* step, int index,
                                               wavepatch_variable_info* info) {
  const char* name = nullptr;
  const wavepatch_status status = guarded([&] {
    const StepInfo& held = required(step, "the step").held.info();
    name = item_at(held.variables, index, concat("step ", held.step), "variable").name.c_str();
  });
  return status == WAVEPATCH_OK ? wavepatch_variable_inquire(step, name, info) : status;
}

wavepatch_status wavepatch_read_variable(const wavepatch_step* step, const char* name,
                                         wavepatch_type type, int64_t capacity, void* out) {
  return guarded([&] {
    const Variable variable = variable_named(step, name);
    const VariableInfo& info = variable.info();
    const auto described = [](wavepatch_type one) {
      return concat(is_complex(one) ? "complex " : "", from_c(one));
    };
    if (type != type_in_c(info))
      reject("variable ", quote(name), " is ", described(type_in_c(info)), ", not ",
             described(type));
    if (capacity < info.count())
      reject("variable ", quote(name), " has ", info.count(), " values, but there is room for ",
             capacity);
    variable.read(std::vector<std::int64_t>(info.shape.size()), info.shape, out);
  });
}

wavepatch_status wavepatch_variable_text(const wavepatch_step* step, const char* name,
                                         int64_t index, const char** text) {
  return guarded([&] {
    const Variable variable = variable_named(step, name);
    const std::vector<std::string>& texts = variable.info().texts;
    if (index < 0 || index >= std::ssize(texts))
      fail(ErrorKind::not_found, "variable ", quote(name), " has ", texts.size(), " texts");
    required(text, "the place for the text") = texts[index].c_str();
  });
}
