#include <iostream>

#include "cli/measuring/measuring_command.hpp"
#include "cli/measuring/picture_file.hpp"
#include "wavepatch/convert/console.hpp"
#include "wavepatch/convert/inputs.hpp"
#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/measure/reports.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

template <class Result>
void print_result(const Result& result, bool as_json) {
  std::cout << (as_json ? report_json(result) + '\n' : report_text(result));
  convert::flush_output();
}

class SweepCommand {
 public:
  explicit SweepCommand(CLI::App& command) : shared_(command) {
    command.add_option("IN", paths_, shared_.input_help())->required()->type_name("");
    add_tolerances(command, "--tolerance", "T,T...", "Absolute tolerances to try",
                   &ErrorBound::absolute);
    add_tolerances(command, "--relative-tolerance", "R,R...",
                   "Fractions of each field's range to try (default: 1e-1 to 1e-6)",
                   &ErrorBound::relative);
    add_tolerances(command, "--pointwise-tolerance", "P,P...", "Fractions of each value to try",
                   &ErrorBound::pointwise);
    add_option(command,
               {"--sample", "N|all", "About how many values to compress (default: 16777216)",
                [this](const std::string& text) {
                  options_.sample =
                      text == "all" ? 0 : convert::parse_at_least<std::int64_t>(text, 1);
                }});
    command.add_option("--plot", picture_, "Draw the curves and a slice, as .png, .svg or .pdf")
        ->type_name("FILE");
    shared_.borrow_option("--overwrite", "Replace that file if it exists");
    for (const char* name : {"--codec", "--fill", "--patch"}) shared_.borrow_option(name);
  }

  void run() {
    const convert::Request request = shared_.request();
    const FieldOptions of_fields = request.options_for({}, false);
    options_.codec = of_fields.codec;
    options_.fill = of_fields.fill;
    options_.patch = request.write.patch;
    options_.threads = request.write.threads;
    std::optional<PictureFile> picture;
    if (picture_) picture.emplace(*picture_, request.write.mode == Mode::overwrite);
    options_.slices = picture ? kMostDrawnFields : 0;

    measure::Sweep sweep;
    shared_.run({paths_}, "Sweeping", [&](const auto& inputs, const measure::Selection& selection) {
      sweep = measure::sweep(inputs[0], selection, options_);
    });
    print_result(sweep, request.json);
    if (picture) picture->draw(sweep);
  }

 private:
  void add_tolerances(CLI::App& command, const char* name, const char* form, const char* help,
                      double ErrorBound::*member) {
    const auto add_each = [this, name, member](const std::vector<std::string>& lists) {
      for (const std::string& list : lists) {
        for (const std::string_view text : convert::split(list, ',')) {
          const double value =
              in_context([&] { return name; }, [&] { return convert::parse_value<double>(text); });
          // This also catches a decimal comma, as in 0,01.
          if (value <= 0) reject(name, ": each must be above 0, and ", quote(text), " is not");
          options_.tolerances.emplace_back().*member = value;
        }
      }
    };
    command.add_option_function<std::vector<std::string>>(name, add_each, help)
        ->allow_extra_args(false)
        ->type_name(form);
  }

  MeasuringCommand shared_;
  std::vector<std::string> paths_;
  measure::SweepOptions options_;
  std::optional<std::string> picture_;
};

class CompareCommand {
 public:
  explicit CompareCommand(CLI::App& command) : shared_(command) {
    command.add_option("A", first_, shared_.input_help())->required()->type_name("");
    command.add_option("B", paths_, "Another. Beside a dataset, several files are a series.")
        ->required()
        ->type_name("");
    command.footer(
        "The exit status is 1 if a value differs by more than the recorded bound, or if the\n"
        "steps, meshes or fields differ.");
  }

  void run() {
    paths_.insert(paths_.begin(), first_);
    const bool series_is_last =
        convert::names_dataset(first_) && !convert::names_dataset(paths_.back());
    const auto middle = series_is_last ? paths_.begin() + 1 : paths_.end() - 1;
    std::vector<std::vector<std::string>> groups(2);
    groups[0].assign(paths_.begin(), middle);
    groups[1].assign(middle, paths_.end());

    measure::Comparison comparison;
    shared_.run(groups, "Comparing", [&](const auto& inputs, const measure::Selection& selection) {
      comparison = measure::compare(inputs[0], inputs[1], selection);
    });
    print_result(comparison, shared_.request().json);
    if (!comparison.agree()) reject(comparison.first, " and ", comparison.second, " differ");
  }

 private:
  MeasuringCommand shared_;
  std::string first_;
  std::vector<std::string> paths_;
};

template <class Measuring>
void define_measuring(CLI::App& app, const char* name, const char* help, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&arguments, measuring = std::make_shared<Measuring>(command)] {
    arguments.action = [measuring](const CommunicatorPtr& communicator) {
      on_first_rank(communicator, [&] { measuring->run(); });
    };
  });
}

}  // namespace

void define_sweep_and_compare(CLI::App& app, Arguments& arguments) {
  define_measuring<SweepCommand>(app, "sweep", "Show the size and the errors at several tolerances",
                                 arguments);
  define_measuring<CompareCommand>(app, "compare",
                                   "Check that two inputs agree within their bounds", arguments);
}

}  // namespace wavepatch::cli
