#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "convert/pipeline/file_format.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/steps.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {

/// The input of a conversion, cut down to what the request selects.
class InputSource : public StepSource {
 public:
  /// The chosen steps. Empty for a file, whose one step has no number.
  [[nodiscard]] const std::vector<std::int64_t>& steps() const { return steps_; }
  [[nodiscard]] std::size_t count() const final { return std::max<std::size_t>(steps_.size(), 1); }
  /// False if steps() only counts files. After the steps of an output, they get other numbers.
  [[nodiscard]] virtual bool has_own_numbers() const { return true; }
  /// Throws, on the one rank that calls it, if any of several steps could not be opened. With
  /// `samples` it also reads them.
  virtual void check_series(bool /*samples*/) const {}

  [[nodiscard]] virtual Attributes attributes() const { return {}; }
  /// Null unless the input is a wavepatch dataset.
  [[nodiscard]] virtual const Dataset* dataset() const { return nullptr; }
  /// Of this rank.
  [[nodiscard]] virtual ReadStatistics statistics() const = 0;
  /// What had to be renamed.
  [[nodiscard]] virtual std::set<std::string> warnings() const { return {}; }

 protected:
  /// Takes the request's one step, or else those that `choose` returns on rank 0. One rank decides,
  /// since a running simulation may add a step between two ranks' looks. Collective.
  void choose_steps(const Job& job, const std::function<std::vector<std::int64_t>()>& choose);

 private:
  std::vector<std::int64_t> steps_;
};

/// Opens the input file and hands it to `read`, whose errors then name the file.
template <class Read>
auto with_input_file(const Request& request, const Read& read) {
  const auto file = std::make_shared<const detail::File>(request.input, detail::File::Access::read);
  return detail::in_context(
      [&] { return detail::concat("cannot read ", detail::quote(request.input)); },
      [&] { return read(file); });
}

/// Those of the ascending numbers `present` that are within the request's range. Throws if none is.
std::vector<std::int64_t> steps_within(const std::vector<std::int64_t>& present,
                                       const Request& request);

}  // namespace wavepatch::convert
