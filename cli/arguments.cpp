#include "cli/arguments.hpp"

#include "cli/parsing.hpp"
#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/convert/request_builder.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::cli {
namespace {

using convert::RequestBuilder;

class Parser {
 public:
  explicit Parser(Arguments& arguments) : a_(arguments) {
    a_.threads = detail::threads_within_limits();
    app_.set_version_flag("--version", "wavepatch " WAVEPATCH_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Run convert and extract alone or under mpiexec. Each command has its own --help.");
    define_conversion("convert", "Write a file or a dataset in another format", convert_);
    define_conversion("extract", "Read a region of a dataset at any level", extract_);
    define_sweep_and_compare(app_, a_);
    define_info();
    define_verify();
    define_repair();
    define_remove(app_, a_);
    define_bench();
  }

  bool parse(int argc, const char* const* argv, bool speak) {
    if (!parse_words(app_, argc, argv, speak)) return false;
    if (app_.get_subcommands().empty()) {
      throw UsageError(
          "name a command: convert, extract, sweep, compare, info, verify, repair, remove or "
          "bench");
    }
    return true;
  }

 private:
  void begin(Command command, const char* name, const char* help, const std::string& input) {
    command_ = app_.add_subcommand(name, help);
    command_->callback([this, command] { a_.command = command; });
    command_->add_option("IN", a_.input, input)->required()->type_name("");
  }

  template <class T, class Target>
  void number(const char* name, const char* value, const char* help, Target& target, T lowest) {
    add_option(*command_, {name, value, help, [&target, lowest](const std::string& text) {
                             target = convert::parse_at_least(text, lowest);
                           }});
  }

  void add_entry(RequestBuilder& builder, const RequestBuilder::Entry& entry) {
    const Option& option = entry.option;
    const auto set_each = [&](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) builder.set(option.name, text);
    };
    CLI::Option* added =
        option.value.empty() ? command_->add_flag_callback(
                                   option.name, [&] { builder.set(option.name, ""); }, option.help)
        : entry.is_repeatable
            ? command_
                  ->add_option_function<std::vector<std::string>>(option.name, set_each,
                                                                  option.help)
                  ->allow_extra_args(false)
            : command_->add_option_function<std::string>(
                  option.name, [=](const std::string& text) { set_each({text}); }, option.help);
    added->type_name(option.value)->group(entry.group);
  }

  void define_conversion(const char* name, const char* help, RequestBuilder& builder) {
    begin(Command::convert, name, help, builder.input_help());
    command_->add_option("OUT", paths_, builder.output_help())
        ->required()
        ->type_name("")
        ->expected(1, &builder == &convert_ ? -1 : 1)
        ->allow_extra_args(&builder == &convert_);
    for (const RequestBuilder::Entry& entry : builder.entries()) add_entry(builder, entry);
    command_->callback([this, &builder] {
      a_.command = Command::convert;
      a_.request = builder.request(a_.input, paths_.back());
      a_.request.further_inputs.assign(paths_.begin(), paths_.end() - 1);
    });
  }

  void define_info() {
    begin(Command::info, "info", "Describe a dataset", extract_.input_help());
    number<std::int64_t>("--step", "N", "Describe this step (default: the last; all in JSON)",
                         a_.step, 0);
    command_->add_flag("--json", a_.json, "Print JSON");
  }

  void define_verify() {
    begin(Command::verify, "verify", "Check and decode every byte of a dataset",
          extract_.input_help());
    number<std::int64_t>("--step", "N", "Check only this step", a_.step, 0);
    number("--threads", "N", "Threads (default: all cores)", a_.threads, 0);
    command_->add_flag("--json", a_.json, "Print JSON");
  }

  void define_repair() {
    begin(Command::repair, "repair", "Rebuild a dataset's manifest and log from its whole steps",
          "The dataset");
    command_->add_flag("--dry-run", a_.dry_run, "Only say what would be done");
    command_->add_flag("--adopt", a_.adopt, "Also list whole steps that the log does not have");
    command_->add_flag("--json", a_.json, "Print JSON");
  }

  /// Only for the list of commands: main() hands it to another program before any parsing.
  void define_bench() {
    app_.add_subcommand("bench", "Run an experiment, alone or under mpiexec")
        ->prefix_command()
        ->callback([] { throw UsageError("bench has to be the first argument"); });
  }

  Arguments& a_;
  CLI::App app_{"Compressed, multiresolution simulation output", "wavepatch"};
  CLI::App* command_ = nullptr;
  RequestBuilder convert_{false};
  RequestBuilder extract_{true};
  /// Those after the first. The last is the output.
  std::vector<std::string> paths_;
};

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv, bool speak) {
  Arguments arguments;
  if (!Parser(arguments).parse(argc, argv, speak)) return std::nullopt;
  return arguments;
}

}  // namespace wavepatch::cli
