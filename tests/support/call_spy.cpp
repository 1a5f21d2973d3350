// Preloaded into a program, this logs calls on the files under $SPY_FOLDER, and disturbs them.
// spy.py describes the variables.
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mpi.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

namespace fs = std::filesystem;

std::string setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return value != nullptr ? value : "";
}

bool pretends(const char* trait) {
  return setting("SPY_PRETEND").find(trait) != std::string::npos;
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string path_of(int descriptor) {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored).string();
}

void log_call(const std::string& call, const std::string& path, long first = 0, long second = 0) {
  const std::string line = std::to_string(getpid()) + '\t' + call + '\t' + path + '\t' +
                           std::to_string(first) + '\t' + std::to_string(second) + '\n';
  const int log = open(setting("SPY_LOG").c_str(), O_WRONLY | O_APPEND | O_CREAT, 0600);
  if (write(log, line.data(), line.size()) < 0) std::abort();
  close(log);
}

/// False if the call is to fail. A lock's heartbeat comes when it will, so it is left out.
bool admit(const std::string& call, const fs::path& name, long first = 0, long second = 0) {
  std::error_code ignored;
  const std::string path = fs::absolute(name, ignored).lexically_normal().string();
  if (!path.starts_with(setting("SPY_FOLDER")) || name.filename() == "owner") return true;
  log_call(call, path, first, second);
  static std::atomic<int> count = 0;
  if (setting("SPY_CALLS").find(call) == std::string::npos) return true;
  const std::string action = setting("SPY_ACTION");
  const int number = count++;
  if (number < std::stoi(setting("SPY_AT"))) return true;
  if (action == "hold") {
    log_call("held", path);
    while (access(setting("SPY_GO").c_str(), F_OK) != 0) usleep(5000);
  }
  if (number > std::stoi(setting("SPY_AT"))) return true;
  if (action == "kill") raise(SIGKILL);
  errno = EIO;
  return action != "fail";
}

int refuse_as_unsupported() {
  errno = ENOSYS;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-exception-escape)
extern "C" {

ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  if (!admit("write", path_of(descriptor), offset, static_cast<long>(size))) return -1;
  return real(pwrite, "pwrite")(descriptor, bytes, size, offset);
}

int fsync(int descriptor) {
  return admit("sync", path_of(descriptor)) ? 0 : -1;
}

int rename(const char* from, const char* to) noexcept {
  return admit("rename", to) ? real(rename, "rename")(from, to) : -1;
}

int remove(const char* path) noexcept {
  return admit("remove", path) ? real<int(const char*) noexcept>(remove, "remove")(path) : -1;
}

int link(const char* from, const char* to) noexcept {
  if (pretends("no-links")) return refuse_as_unsupported();
  return admit("link", to) ? real(link, "link")(from, to) : -1;
}

int symlink(const char* from, const char* to) noexcept {
  return pretends("no-links") ? refuse_as_unsupported() : real(symlink, "symlink")(from, to);
}

int flock(int descriptor, int operation) noexcept {
  return pretends("no-flock") ? refuse_as_unsupported()
                              : real(flock, "flock")(descriptor, operation);
}

int statfs(const char* path, struct statfs* system) noexcept {
  const int result =
      real<int(const char*, struct statfs*) noexcept>(statfs, "statfs")(path, system);
  if (pretends("nfs") && std::string(path).starts_with(setting("SPY_FOLDER"))) {
    system->f_type = NFS_SUPER_MAGIC;
  }
  return result;
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  log_call("wait", "", count);
  return real(MPI_Waitall, "MPI_Waitall")(count, requests, statuses);
}

int MPI_Waitsome(int count, MPI_Request* requests, int* done, int* which, MPI_Status* statuses) {
  log_call("wait", "", count);
  return real(MPI_Waitsome, "MPI_Waitsome")(count, requests, done, which, statuses);
}

int MPI_Testsome(int count, MPI_Request* requests, int* done, int* which, MPI_Status* statuses) {
  log_call("wait", "", count);
  return real(MPI_Testsome, "MPI_Testsome")(count, requests, done, which, statuses);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-exception-escape)
