#include "wavepatch/support/process.hpp"

#include <io.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "core/system/windows/windows.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::detail {

std::int64_t process_id() {
  return GetCurrentProcessId();
}

std::string host_name() {
  std::array<wchar_t, 256> name{};
  DWORD size = name.size();
  GetComputerNameExW(ComputerNameDnsFullyQualified, name.data(), &size);
  return path_text(name.data());
}

/// A Linux subsystem has the same host name, and other processes.
std::string process_namespace() {
  return "windows";
}

std::string start_of_process(std::int64_t process) {
  const Handle handle = owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE,
                                          static_cast<DWORD>(process)));
  if (!handle) return GetLastError() == ERROR_INVALID_PARAMETER ? kProcessEnded : "";
  if (WaitForSingleObject(handle.get(), 0) == WAIT_OBJECT_0) return kProcessEnded;
  FILETIME start{};
  FILETIME other{};
  if (GetProcessTimes(handle.get(), &start, &other, &other, &other) == 0) return "";
  return concat(joined(start.dwHighDateTime, start.dwLowDateTime));
}

std::optional<std::uint64_t> address_space_limit() {
  return std::nullopt;
}

std::optional<std::uint64_t> available_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) != 0 ? std::optional(status.ullAvailPhys) : std::nullopt;
}

bool standard_error_is_terminal() {
  return _isatty(_fileno(stderr)) != 0;
}

/// A DLL's imports name their library, so another one cannot stand in for it.
void* function_beside(void* /*known*/, const char* /*name*/) {
  return nullptr;
}

/// Handlers run on a thread of their own.
void block_signals_on_this_thread() {}

std::shared_ptr<void> catch_ending_signals(void (*handler)(int)) {
  const auto on_ctrl_c = std::signal(SIGINT, handler);
  const auto on_closing = std::signal(SIGBREAK, handler);
  return {nullptr, [=](void* /*nothing*/) {
            std::signal(SIGINT, on_ctrl_c);
            std::signal(SIGBREAK, on_closing);
          }};
}

void prepare_command_line_program() {
  // The console outlives the program.
  static const UINT earlier = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(earlier); });
}

}  // namespace wavepatch::detail
