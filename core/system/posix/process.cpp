#include "wavepatch/support/process.hpp"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <limits>
#include <map>
#include <sstream>
#include <tuple>

#include "wavepatch/support/path.hpp"

namespace wavepatch::detail {
namespace {

std::string first_line(const std::string& path) {
  std::string line;
  std::ifstream file(path);
  std::getline(file, line);
  return line;
}

}  // namespace

std::int64_t process_id() {
  return ::getpid();
}

std::string host_name() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::string process_namespace() {
  std::error_code ignored;
  return first_line("/proc/sys/kernel/random/boot_id") +
         fs::read_symlink("/proc/self/ns/pid", ignored).string();
}

std::string start_of_process(std::int64_t process) {
  if (process > std::numeric_limits<pid_t>::max() ||
      (::kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH)) {
    return kProcessEnded;
  }
  // As proc(5) numbers them. The second is the program's name, which may hold anything.
  enum Field { kState = 3, kFlags = 9, kStart = 22, kPendingSignals = 31 };
  constexpr std::uint64_t kExitingOrSignalled = 0x404;
  const std::string status = first_line(concat("/proc/", process, "/stat"));
  std::istringstream text(status.substr(status.rfind(')') + 1));
  std::array<std::string, kPendingSignals + 1> fields;
  for (int i = kState; i <= kPendingSignals; ++i) text >> fields[i];
  const auto has = [&](Field field, std::uint64_t bits) {
    return (parse_number<std::uint64_t>(fields[field]).value_or(0) & bits) != 0;
  };
  const bool ended = fields[kState] == "Z" || has(kFlags, kExitingOrSignalled) ||
                     has(kPendingSignals, 1U << (SIGKILL - 1));
  return ended ? kProcessEnded : fields[kStart];
}

std::optional<std::uint64_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

std::optional<std::uint64_t> available_memory() {
  std::ifstream file("/proc/meminfo");
  for (std::string word; file >> word;) {
    if (word != "MemAvailable:" || !(file >> word)) continue;
    if (const auto kibibytes = parse_number<std::uint64_t>(word)) return *kibibytes << 10;
  }
  return std::nullopt;
}

bool standard_error_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void* function_beside(void* known, const char* name) {
  Dl_info holder{};
  if (dladdr(known, &holder) == 0) return nullptr;
  void* library = dlopen(holder.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

void block_signals_on_this_thread() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

std::shared_ptr<void> catch_ending_signals(void (*handler)(int)) {
  std::map<int, struct sigaction> replaced;
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  // Batch systems announce the end of a job with the last three.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU, SIGUSR1, SIGUSR2}) {
    struct sigaction earlier {};
    sigaction(number, nullptr, &earlier);
    // ParaView's handlers for the first two would not tidy up. Any other has its own purpose.
    const bool ends_process = number == SIGINT || number == SIGTERM ? earlier.sa_handler != SIG_IGN
                                                                    : earlier.sa_handler == SIG_DFL;
    if (ends_process) sigaction(number, &action, &replaced[number]);
  }
  return {nullptr, [replaced](void* /*nothing*/) {
            for (const auto& [number, earlier] : replaced) sigaction(number, &earlier, nullptr);
          }};
}

void prepare_command_line_program() {
  // It is then cleaned up after, like a full disk.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace wavepatch::detail
