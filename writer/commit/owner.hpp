#pragma once

#include <memory>
#include <string>

#include "wavepatch/support/file.hpp"

// The record by which a writer says who it is, and its heartbeat that it still lives.
namespace wavepatch::detail {

constexpr const char* kOwnerName = "owner";

/// Writes this process's record into `folder`, and changes it every few seconds from a thread.
class Heartbeat {
 public:
  explicit Heartbeat(const fs::path& folder);
  ~Heartbeat();
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

 private:
  struct Pulse;
  std::unique_ptr<Pulse> pulse_;
};

/// Empty if there is none.
std::string read_owner(const fs::path& folder);
/// Whether the writer whose `record` was read from `folder` is still at work. A process on this
/// node is looked up. Of any other the heartbeat is watched, for half a minute at most.
bool owner_lives(const fs::path& folder, const std::string& record);
/// Also if it has been killed and is not gone yet.
bool owner_has_died_here(const fs::path& folder);
/// Such as "process 12 on 'node7'".
std::string describe_owner(const std::string& record);

}  // namespace wavepatch::detail
