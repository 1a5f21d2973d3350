#include "convert/pipeline/input_source.hpp"

namespace wavepatch::convert {

using namespace detail;

void InputSource::choose_steps(const Job& job,
                               const std::function<std::vector<std::int64_t>()>& choose) {
  Bytes numbers;
  job.ranks.first_does([&] {
    for (const std::int64_t step : job.request.step ? std::vector{*job.request.step} : choose()) {
      put(numbers, step);
    }
  });
  job.ranks.broadcast(numbers);
  for (ByteReader in(numbers); !in.done();) steps_.push_back(in.get<std::int64_t>());
}

std::vector<std::int64_t> steps_within(const std::vector<std::int64_t>& present,
                                       const Request& request) {
  std::vector<std::int64_t> chosen = request.steps.value_or(StepRange()).among(present);
  if (chosen.empty()) {
    fail(ErrorKind::not_found, "no step is within --steps; the dataset has ",
         counted(std::ssize(present), "step"), ", from ", present[0], " to ", present.back());
  }
  return chosen;
}

}  // namespace wavepatch::convert
