// Preloaded into programs, this makes their writes to regular files wait for one shared disk of
// limited bandwidth, which has no cache. slow_disk.py describes the state that they share.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

struct Disk {
  std::atomic<std::int64_t> bytes_per_second;
  std::atomic<std::int64_t> bytes_written;
  std::atomic<Clock::time_point> busy_until;
};

Disk* open_disk() {
  const char* path = std::getenv("SLOW_DISK");  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  void* state = mmap(nullptr, sizeof(Disk), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return state == MAP_FAILED ? nullptr : static_cast<Disk*>(state);
}

Disk* const kDisk = open_disk();

/// The real write, into the machine's cache, takes place while the disk is busy with it.
template <class Function, class... Arguments>
ssize_t paced(Function* /*ours*/, const char* name, int file, Arguments... arguments) {
  auto* const real = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  const Clock::time_point start = Clock::now();
  const ssize_t written = real(file, arguments...);
  const std::int64_t rate = kDisk != nullptr ? kDisk->bytes_per_second.load() : 0;
  struct stat status {};
  if (rate == 0 || written <= 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
    return written;
  }
  kDisk->bytes_written += written;
  const std::chrono::nanoseconds needed(written * 1'000'000'000 / rate);
  Clock::time_point busy_until = kDisk->busy_until;
  while (
      !kDisk->busy_until.compare_exchange_weak(busy_until, std::max(busy_until, start) + needed)) {
  }
  std::this_thread::sleep_until(std::max(busy_until, start) + needed);
  return written;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" {

ssize_t write(int file, const void* bytes, size_t count) {
  return paced(write, "write", file, bytes, count);
}
ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  return paced(pwrite, "pwrite", file, bytes, count, offset);
}
ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
  return paced(pwrite64, "pwrite64", file, bytes, count, offset);
}
ssize_t writev(int file, const iovec* pieces, int count) {
  return paced(writev, "writev", file, pieces, count);
}
ssize_t pwritev(int file, const iovec* pieces, int count, off_t offset) {
  return paced(pwritev, "pwritev", file, pieces, count, offset);
}
ssize_t pwritev64(int file, const iovec* pieces, int count, off64_t offset) {
  return paced(pwritev64, "pwritev64", file, pieces, count, offset);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
