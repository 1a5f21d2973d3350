#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

// What the operating system knows of this process and of others.
namespace wavepatch::detail {

std::int64_t process_id();
std::string host_name();
/// Equal only where process ids mean the same, since host names are not unique. It may be empty.
std::string process_namespace();

constexpr const char* kProcessEnded = "ended";
/// Tells a process from an earlier one with its id. It is kProcessEnded for one that is gone or
/// ending, and empty where the system does not tell.
std::string start_of_process(std::int64_t process);

/// In bytes, as batch systems may set it.
std::optional<std::uint64_t> address_space_limit();
/// The bytes that the machine can give without swapping. Nothing where the system does not tell.
std::optional<std::uint64_t> available_memory();
bool standard_error_is_terminal();

/// The function `name` of the shared library that holds `known`, or null.
void* function_beside(void* known, const char* name);

/// For a thread of the library, since the caller's handlers expect the caller's threads.
void block_signals_on_this_thread();
/// Sends the signals that would end the process to `handler`, until the result is destroyed.
std::shared_ptr<void> catch_ending_signals(void (*handler)(int));

/// For main(): a limit on file sizes becomes an error, and a console shows UTF-8.
void prepare_command_line_program();

}  // namespace wavepatch::detail
