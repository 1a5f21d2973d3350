// The calls that remove steps.
#include "bindings/python/library/calls.hpp"
#include "wavepatch/remove.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::python {
namespace {

template <class Steps>
Json remove_and_describe(const Call& call, const Steps& steps) {
  const Removal removal = remove_steps(detail::to_path(call.get<ByteString>("path").bytes), steps,
                                       {.dry_run = call.get<bool>("dry_run")});
  return {removal.steps, removal.remaining_steps, removal.freed_bytes, removal.left_bytes};
}

Json remove_listed_steps(Call& call) {
  return remove_and_describe(call, call.get<std::vector<std::int64_t>>("steps"));
}

Json remove_range_of_steps(Call& call) {
  return remove_and_describe(
      call, StepRange{call.get<std::int64_t>("first"), call.get<std::int64_t>("last"),
                      call.get<std::int64_t>("stride")});
}

}  // namespace

Calls removing_calls() {
  return {{"remove_listed_steps", remove_listed_steps},
          {"remove_range_of_steps", remove_range_of_steps}};
}

}  // namespace wavepatch::python
