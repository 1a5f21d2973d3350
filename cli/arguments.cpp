#include "cli/arguments.hpp"

#include <sys/resource.h>

#include <functional>
#include <iostream>

#include "cli/parsing.hpp"
#include "cli/particle_options.hpp"
#include "cli/values.hpp"
#include "convert/formats.hpp"
#include "core/util/parallel.hpp"
#include "writer/declare/options.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

constexpr const char* kDataset = "The dataset: a path, or an http:// or https:// URL";

/// 0 means all cores. Batch systems may limit the address space, and each thread reserves up to
/// 140 MB of it for its stack and its heap, however little it uses.
int default_threads() {
  constexpr rlim_t kBytesPerThread = 256 << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return 0;
  return static_cast<int>(
      std::clamp<rlim_t>(limit.rlim_cur / kBytesPerThread, 1, available_cores()));
}

class Parser {
 public:
  explicit Parser(Arguments& arguments) : a_(arguments) {
    a_.write.threads = default_threads();
    app_.set_version_flag("--version", "wavepatch " WAVEPATCH_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Run convert and extract alone or under mpiexec. Each command has its own --help.");
    define_convert();
    define_extract();
    define_info();
    define_verify();
    define_repair();
    define_bench();
  }

  bool parse(int argc, const char* const* argv, bool speak) {
    if (!parse_words(app_, argc, argv, speak)) return false;
    if (app_.get_subcommands().empty()) {
      throw UsageError("name a command: convert, extract, info, verify, repair or bench");
    }
    return true;
  }

 private:
  void begin(Command command, const char* name, const char* help, const std::string& input) {
    command_ = app_.add_subcommand(name, help);
    command_->callback([this, command] { a_.command = command; });
    command_->add_option("IN", a_.input, input)->required()->type_name("");
    group_ = "Options";
  }

  CLI::Option* option(const std::string& name, const std::string& value, const std::string& help,
                      const std::function<void(const std::string&)>& set) {
    return add_option(*command_, {name, value, help, set})->group(group_);
  }

  void repeatable(const Option& one) {
    const auto each = [this, one](const std::vector<std::string>& texts) {
      if (one.name.ends_with("tolerance")) a_.given.push_back(one.name.substr(2));
      in_context([&] { return one.name; }, [&] { std::ranges::for_each(texts, one.set); });
    };
    command_->add_option_function<std::vector<std::string>>(one.name, each, one.help)
        ->type_name(one.value)
        ->allow_extra_args(false)
        ->group(group_);
  }

  template <class T, class Target>
  void number(const char* name, const char* value, const char* help, Target& target, T lowest) {
    option(name, value, help,
           [&target, lowest](const std::string& text) { target = parse_at_least(text, lowest); });
  }

  void named_option(const NamedOption& named) {
    const auto set = [this, &named](const std::string& text) {
      try {
        named.set(text, a_.write, a_.field);
      } catch (const Error& error) {
        throw UsageError("--", error.what());
      }
      a_.given.push_back(named.name);
    };
    option("--" + named.name, named.value, named.help, set);
  }

  void define_names(const char* grid, const char* field, const char* particles, const char* step) {
    option("--grid", "NAME", grid, [this](const std::string& name) { a_.grid = name; });
    option("--particles", "NAME", particles,
           [this](const std::string& name) { a_.particles = name; });
    command_->add_option("--field", a_.fields, field)->type_name("NAME")->allow_extra_args(false);
    number<std::int64_t>("--step", "N", step, a_.step, 0);
    option("--steps", "FIRST:LAST", "A dataset's step numbers, ends included; \":\" is all",
           [this](const std::string& text) { a_.steps = parse_steps(text); })
        ->excludes("--step");
  }

  void define_output(const std::string& help, const char* options_group) {
    command_->add_option("OUT", a_.output, help)->required()->type_name("");
    const auto mode = [this](const char* name, Mode value, const char* effect) {
      return command_->add_flag_callback(
          name, [this, value] { a_.write.mode = value; }, effect);
    };
    mode("--append", Mode::append, "Add to the dataset OUT")
        ->excludes(mode("--overwrite", Mode::overwrite, "Replace OUT if it exists"));
    command_->add_flag("--json", a_.json, "Print statistics as JSON");
    command_->add_flag("--progress", a_.progress,
                       "Show progress outside a terminal, as under mpiexec");
    for (const NamedOption& named : named_options()) {
      group_ = named.name == "threads" ? "Options" : options_group;
      named_option(named);
    }
    group_ = options_group;
    for (const Option& one : field_tolerance_options(a_)) repeatable(one);
    for (const convert::FileFormat& format : convert::all_formats()) {
      group_ = concat("Where OUT is ", format.name);
      for (const Option& one : format.own_options) {
        option(one.name, one.value, one.help, [this, &one](const std::string& text) {
          one.set(text);
          a_.format_options[one.name] = text;
        });
      }
    }
    group_ = "Options";
  }

  void define_convert() {
    begin(Command::convert, "convert", "Write a file, or another dataset, as a dataset",
          concat("A ", convert::list_extensions(true), ", or a folder of particles' .npy files"));
    define_names("Name of the grid",
                 "Name of the field (default: from the file's name), or which of several to take",
                 "Name of the particle set, or the only part of a dataset to take",
                 "Step number (default: 0, or the next when appending; all of a dataset)");
    number("--time", "T", "Time of the step (default: its number)", a_.time, -HUGE_VAL);
    define_output("The dataset, such as run.wvp or run.idx", "Compression and storage");
    group_ = "Array files (NAME_XxYxZ_TYPE.raw and .npy need none of these)";
    option("--dims", "X,Y,Z", "Samples per axis, x fastest",
           [this](const std::string& text) { a_.dims = parse_sizes(text); });
    option("--type", "TYPE", "float32, float64, or int8, uint8 ... uint64",
           [this](const std::string& text) { a_.type = parse_enum<Type>(text); });
    number("--components", "N", "Values per sample, side by side", a_.components, 1);
    option("--endian", "big|little", "Byte order of a raw file (default: little)",
           [this](const std::string& text) { a_.endian = parse_endian(text); });
    number<std::int64_t>("--offset", "BYTES",
                         "Bytes before a raw file's samples; 4 for a Fortran record", a_.offset, 0);
    option("--origin", "X,Y,Z", "Place of the first sample (default: 0)",
           [this](const std::string& text) { a_.origin = parse_point(text); });
    option("--spacing", "X,Y,Z", "Distance between samples (default: 1)",
           [this](const std::string& text) { a_.spacing = parse_point(text); });
  }

  void define_extract() {
    begin(Command::extract, "extract", "Read a region of a dataset at any level", kDataset);
    define_names("Which grid (default: the one with the field)",
                 "Which field (default: the only one; all for a .wvp, a VTK file or particles)",
                 "Take only this particle set; OUT may then be a folder of .npy files",
                 "Step number (default: the last)");
    option("--box", "X0:X1,Y0:Y1,Z0:Z1", "Level-0 indices, ends excluded (default: everything)",
           [this](const std::string& text) { a_.box = parse_ranges<std::int64_t>(text); })
        ->excludes(
            option("--bounds", "X0:X1,Y0:Y1,Z0:Z1", "World coordinates, ends included",
                   [this](const std::string& text) { a_.bounds = parse_ranges<double>(text); }));
    number("--level", "K", "Every 2^K-th sample (default: 0, full resolution)", a_.level, 0);
    group_ = "Which particles";
    for (const Option& one : sample_options(a_)) option(one.name, one.value, one.help, one.set);
    command_->get_option("--count")->excludes("--fraction");
    repeatable(where_option(a_));
    define_output(concat("A new ", convert::list_extensions(false)), "Where OUT is a dataset");
  }

  void define_info() {
    begin(Command::info, "info", "Describe a dataset", kDataset);
    number<std::int64_t>("--step", "N", "Describe this step (default: the last; all in JSON)",
                         a_.step, 0);
    command_->add_flag("--json", a_.json, "Print JSON");
  }

  void define_verify() {
    begin(Command::verify, "verify", "Check and decode every byte of a dataset", kDataset);
    number<std::int64_t>("--step", "N", "Check only this step", a_.step, 0);
    number("--threads", "N", "Threads (default: all cores)", a_.write.threads, 0);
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
  std::string group_;
};

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv, bool speak) {
  Arguments arguments;
  if (!Parser(arguments).parse(argc, argv, speak)) return std::nullopt;
  arguments.is_extraction = arguments.command == Command::extract;
  if (arguments.was_given("tolerance") && arguments.was_given("relative-tolerance")) {
    throw UsageError("give --tolerance or --relative-tolerance, not both");
  }
  return arguments;
}

}  // namespace wavepatch::cli
