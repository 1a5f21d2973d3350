#include "tests/mpi/disk.hpp"

#include <atomic>
#include <cerrno>

namespace wavepatch::testing {
namespace {
std::atomic<Disk> state = Disk::working;
}

void set_disk(Disk disk) {
  state = disk;
  state.notify_all();
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int /*descriptor*/) {
  state.wait(Disk::stalled);
  if (state == Disk::working) return 0;
  errno = ENOSPC;
  return -1;
}

}  // namespace wavepatch::testing
