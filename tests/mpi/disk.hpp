#pragma once

// The test program has its own fsync(), through which tests control the disk of one rank.
namespace wavepatch::testing {

enum class Disk { working, stalled, failing };

/// A stalled disk keeps every sync waiting until it is set otherwise.
void set_disk(Disk disk);

}  // namespace wavepatch::testing
