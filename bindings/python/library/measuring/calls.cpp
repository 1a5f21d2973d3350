// The calls for sweep() and compare(). Python's callback gives step i of input s for 2 * i + s.
#include "bindings/python/library/calls.hpp"
#include "wavepatch/measure/reports.hpp"
#include "wavepatch/options.hpp"

namespace wavepatch::python {
namespace {

using namespace detail;

/// An input whose steps Python has stored or describes.
class MeasuredInput final : public convert::StepSource {
 public:
  MeasuredInput(const Call& call, const char* argument, int side)
      : callback_(call.callback()), side_(side) {
    using Part = std::tuple<std::string, std::string, std::optional<std::string>>;
    const auto given = call.get<std::map<std::string, Json>>(argument);
    input_.name = as<std::string>(given.at("name"));
    input_.numbers = as<std::vector<std::int64_t>>(given.at("numbers"));
    input_.times = as<std::vector<double>>(given.at("times"));
    input_.attributes = as<Attributes>(given.at("attributes"));
    input_.is_one_array = as<bool>(given.at("is_one_array"));
    input_.may_lack_geometry = true;
    input_.holds_markers = !input_.times.empty();
    input_.unpacked = as<std::map<std::string, double>>(given.at("unpacked"));
    if (const auto part = as<std::optional<Part>>(given.at("part")))
      input_.part = {std::get<0>(*part), std::get<1>(*part), std::get<2>(*part)};
    if (input_.times.empty()) {
      input_.source = this;
    } else {
      input_.stored = [this](std::size_t index) { return ask_for<Step>(index); };
    }
  }

  [[nodiscard]] const measure::Input& input() const { return input_; }

  [[nodiscard]] std::size_t count() const override { return input_.count(); }
  [[nodiscard]] convert::OpenStep open(std::size_t index) override {
    return [this, index](std::optional<std::int64_t> last_written, const auto& write) {
      auto& step = ask_for<OutputStep>(index);
      if (input_.numbers.empty()) step.step = last_written.value_or(-1) + 1;
      write(step);
    };
  }

 private:
  template <class T>
  [[nodiscard]] T& ask_for(std::size_t index) const {
    const void* reply = callback_(2 * static_cast<std::int64_t>(index) + side_);
    // Python then raises what it has kept.
    if (reply == nullptr) reject("the step could not be described");
    return static_cast<const Reply*>(reply)->as<T>();
  }

  Callback callback_;
  int side_;
  measure::Input input_;
};

measure::Selection selection_to_measure(const Call& call) {
  measure::Selection selection{call.get<std::vector<std::string>>("fields")};
  if (auto steps = call.get<std::optional<std::vector<std::int64_t>>>("steps"))
    selection.choose_steps(std::move(*steps));
  return selection;
}

/// Returns the report as JSON text.
Json compare_inputs(Call& call) {
  const MeasuredInput first(call, "first", 0);
  const MeasuredInput second(call, "second", 1);
  return report_json(measure::compare(first.input(), second.input(), selection_to_measure(call)));
}

Json place_of_numbers(const auto& numbers) {
  return {address_of(numbers.data()), std::span(numbers).size_bytes()};
}

/// Returns the report as JSON text, and each field's slice, whose arrays the reply holds.
Json sweep_input(Call& call) {
  WriteSettings settings;
  for (const auto& [name, value] : call.get<std::map<std::string, std::string>>("settings"))
    settings.set(name, value);
  const FieldOptions of_fields = settings.options_for({}, false);
  measure::SweepOptions options{.codec = of_fields.codec,
                                .fill = of_fields.fill,
                                .patch = settings.write.patch,
                                .threads = call.get<int>("threads"),
                                .sample = call.get<std::int64_t>("sample"),
                                .slices = call.get<std::size_t>("slices")};
  for (const auto& [absolute, relative, pointwise] :
       call.get<std::vector<std::array<double, 3>>>("tolerances"))
    options.tolerances.push_back({absolute, relative, pointwise});
  const MeasuredInput given(call, "first", 0);
  const auto& sweep = call.make<measure::Sweep>(
      measure::sweep(given.input(), selection_to_measure(call), std::move(options)));

  Json slices = Json::array();
  for (const measure::FieldSweep& field : sweep.fields) {
    slices.emplace_back();
    if (!field.slice) continue;
    slices.back() = {{"caption", field.slice->caption},
                     {"trial", field.slice->trial},
                     {"bound", plain(field.slice->bound)},
                     {"width", field.slice->width},
                     {"places", place_of_numbers(field.slice->places)},
                     {"values", place_of_numbers(field.slice->values)},
                     {"differences", place_of_numbers(field.slice->differences)}};
  }
  return {{"report", report_json(sweep)}, {"slices", slices}};
}

}  // namespace

Calls measuring_calls() {
  return {{"compare", compare_inputs}, {"sweep", sweep_input}};
}

}  // namespace wavepatch::python
