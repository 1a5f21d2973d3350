#include "cli/measuring/measuring_command.hpp"

#include "wavepatch/convert/inputs.hpp"
#include "wavepatch/convert/progress_line.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

measure::Input input_to_measure(const convert::OpenInput& input,
                                const std::vector<std::string>& paths) {
  std::string name = quote(shown_location(paths[0]));
  if (paths.size() > 1)
    name = concat("the series ", name, " to ", quote(shown_location(paths.back())));
  if (input.dataset != nullptr) return measure::Input::of(*input.dataset, name);
  return {.name = name,
          .numbers = input.numbers,
          .attributes = input.attributes,
          .source = input.source,
          .is_one_array = input.is_one_array,
          .may_lack_geometry = input.may_lack_geometry,
          .holds_markers = convert::names_dataset(paths[0])};
}

}  // namespace

MeasuringCommand::MeasuringCommand(CLI::App& command) : command_(command) {
  borrow_option("--field", "Only this field, variable or group; it may be given several times");
  borrow_option("--particles", "Only this particle set");
  borrow_option("--step", "Only this step");
  borrow_option("--steps", "Only these step numbers, ends included");
  borrow_option("--json", "Print JSON");
  borrow_option("--progress", "Show progress outside a terminal");
  borrow_option("--threads", "Threads (default: all cores)");
  for (const char* name :
       {"--dims", "--type", "--components", "--endian", "--offset", "--origin", "--spacing"})
    borrow_option(name);
}

void MeasuringCommand::borrow_option(const std::string& name, const std::string& help) {
  const auto entry =
      std::ranges::find(builder_.entries(), name, [](const auto& one) { return one.option.name; });
  const std::string& text = help.empty() ? entry->option.help : help;
  const auto set_each = [this, name](const std::vector<std::string>& values) {
    for (const std::string& value : values) builder_.set(name, value);
  };
  CLI::Option* added =
      entry->option.value.empty() ? command_.add_flag_callback(
                                        name, [=] { set_each({""}); }, text)
      : entry->is_repeatable
          ? command_.add_option_function<std::vector<std::string>>(name, set_each, text)
                ->allow_extra_args(false)
          : command_.add_option_function<std::string>(
                name, [=](const std::string& value) { set_each({value}); }, text);
  added->type_name(entry->option.value)->group(entry->group);
}

void MeasuringCommand::run(const std::vector<std::vector<std::string>>& groups,
                           const char* activity, const Work& work) const {
  const convert::Request given = request();
  convert::with_inputs(groups, given, [&](const std::vector<convert::OpenInput>& opened) {
    std::vector<measure::Input> inputs;
    inputs.reserve(opened.size());
    for (std::size_t i = 0; i < opened.size(); ++i)
      inputs.push_back(input_to_measure(opened[i], groups[i]));
    for (measure::Input& input : inputs) {
      if (given.particles) input.part = {kParticleKind, *given.particles, {}};
    }
    convert::ProgressLine progress(activity, true, given.progress);
    measure::Selection selection{
        given.fields, {}, [&](double fraction) { progress.show(fraction); }};
    if (given.step) selection.choose_steps({*given.step});
    if (given.steps)
      selection.steps = [&](const auto& present) { return given.steps->among(present); };
    work(inputs, selection);
  });
}

void on_first_rank(const CommunicatorPtr& communicator, const std::function<void()>& work) {
  if (!communicator) return work();
  Ranks::with(communicator, [&](const Ranks& ranks) { ranks.first_does(work); });
}

}  // namespace wavepatch::cli
