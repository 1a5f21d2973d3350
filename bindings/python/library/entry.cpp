// The library's C interface, which wavepatch/_library.py calls through ctypes. So one library
// serves every version of Python and NumPy. It is private, and changes together with the package.
#include <chrono>

#include "bindings/python/library/calls.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/interruption.hpp"

#ifdef _WIN32
#define WAVEPATCH_EXPORT extern "C" __declspec(dllexport)
#else
#define WAVEPATCH_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace wavepatch::python {
namespace {

Handler handler_named(std::string_view name) {
  static const Calls all = [] {
    Calls calls;
    for (const auto& list : kListsOfCalls) calls.merge(list());
    return calls;
  }();
  const auto found = all.find(name);
  if (found == all.end()) detail::reject("the library has no call ", detail::quote(name));
  return found->second;
}

/// Asks only now and then, since getting Python's lock from a busy thread takes 5 ms.
std::function<bool()> interruption_by(Callback run_signal_handlers) {
  using Clock = std::chrono::steady_clock;
  if (run_signal_handlers == nullptr) return {};
  return [run_signal_handlers, last = Clock::now(), raised = false]() mutable {
    if (raised || Clock::now() < last + std::chrono::milliseconds(100)) return raised;
    raised = run_signal_handlers(0) == nullptr;
    last = Clock::now();
    return raised;
  };
}

Json failure(ErrorKind kind, const char* message) {
  return {{"error", static_cast<int>(kind)}, {"message", message}};
}

/// In a catch block.
Json current_failure() {
  try {
    throw;
  } catch (const Error& error) {
    Json reply = failure(error.kind(), error.what());
    if (detail::was_interruption(error)) reply["interrupted"] = true;
    return reply;
  } catch (const Json::out_of_range&) {
    return failure(ErrorKind::invalid_argument, "a number is too large");
  } catch (const std::bad_alloc&) {
    return failure(ErrorKind::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    return failure(ErrorKind::io, error.what());
  }
}

}  // namespace
}  // namespace wavepatch::python

using namespace wavepatch;
using namespace wavepatch::python;

/// Runs the call `name` on `self`, with the arguments in a JSON object. `*reply` is left null only
/// if there is no memory for it. Each callback may be null.
WAVEPATCH_EXPORT void wavepatch_call(const char* name, Reply* self, const char* arguments,
                                     Callback run_signal_handlers, Callback callback,
                                     Reply** reply) noexcept {
  try {
    auto made = std::make_unique<Reply>();
    Json answer;
    try {
      const detail::DefaultFloatEnvironment environment;
      const detail::Interruptible interruptible(interruption_by(run_signal_handlers));
      Call call(Json::parse(arguments), self, callback, *made);
      answer = {{"result", handler_named(name)(call)}};
    } catch (const std::exception&) {
      answer = current_failure();
    }
    made->text = answer.dump(-1, ' ', false, Json::error_handler_t::replace);
    *reply = made.release();
  } catch (const std::exception&) {
    *reply = nullptr;
  }
}

/// A JSON object, with "result" or with "error" and "message".
WAVEPATCH_EXPORT const char* wavepatch_reply_text(const Reply* reply) noexcept {
  return reply->text.c_str();
}

WAVEPATCH_EXPORT void wavepatch_reply_free(Reply* reply) noexcept {
  delete reply;
}
