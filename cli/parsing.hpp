#pragma once

#include <CLI/CLI.hpp>

#include "cli/arguments.hpp"

// Connects options and errors to CLI11.
namespace wavepatch::cli {

// Each adds commands that set `arguments.action` once they are parsed.
void define_remove(CLI::App& app, Arguments& arguments);
void define_sweep_and_compare(CLI::App& app, Arguments& arguments);

/// An error in its value names the option.
inline CLI::Option* add_option(CLI::App& command, const Option& option) {
  const auto set = [option](const std::string& text) {
    detail::in_context([&] { return option.name; }, [&] { option.set(text); });
  };
  return command.add_option_function<std::string>(option.name, set, option.help)
      ->type_name(option.value);
}

/// False if the words only ask for help or the version, which it prints if `speak` is set.
inline bool parse_words(CLI::App& app, int argc, const char* const* argv, bool speak) {
  app.get_formatter()->column_width(36);
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    if (speak) app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace wavepatch::cli
