#pragma once

#include <utility>

#include "bindings/python/library/call.hpp"

namespace wavepatch::python {

/// A Python object whose methods the library calls, during a call that Python has made.
///
/// The callback gets the address of a JSON list with a method's name and arguments. It returns that
/// of the JSON of its result. wavepatch_paraview/partner.py is the other side.
class Partner {
 public:
  /// Calls may be nested, and each has a callback of its own.
  template <class Work>
  auto during(const Call& call, const Work& work) {
    const std::unique_ptr<Callback, std::function<void(Callback*)>> restore(
        &callback_,
        [outer = std::exchange(callback_, call.callback())](Callback* own) { *own = outer; });
    return work();
  }

  template <class Result = void, class... Arguments>
  Result ask(const char* method, const Arguments&... arguments) const {
    const std::string question = Json::array({Json(method), Json(arguments)...})
                                     .dump(-1, ' ', false, Json::error_handler_t::replace);
    const void* text = callback_(reinterpret_cast<std::intptr_t>(question.c_str()));
    // Python then raises what it has kept.
    if (text == nullptr) detail::reject("the plugin failed in ", method);
    const Json answer = Json::parse(static_cast<const char*>(text));
    if (answer.contains("error")) detail::fail(ErrorKind::io, as<std::string>(answer["error"]));
    if constexpr (!std::is_void_v<Result>) return as<Result>(answer.at("result"));
  }

 private:
  Callback callback_ = nullptr;
};

}  // namespace wavepatch::python
