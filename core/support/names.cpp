#include "wavepatch/support/names.hpp"

namespace wavepatch {

std::string_view to_string(Type type) {
  return detail::name_of(type);
}
std::string_view to_string(Centering centering) {
  return detail::name_of(centering);
}
std::string_view to_string(Codec codec) {
  return detail::name_of(codec);
}
std::string_view to_string(Order order) {
  return detail::name_of(order);
}
std::string_view to_string(Meaning meaning) {
  return detail::name_of(meaning);
}

std::string_view to_string(Layout layout) {
  return detail::name_of(layout);
}

}  // namespace wavepatch
