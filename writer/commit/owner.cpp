#include "writer/commit/owner.hpp"

#include <array>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <sstream>
#include <thread>

#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/process.hpp"

namespace wavepatch::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto kBeat = 2s;
/// The waiting writer counts this time, so the nodes' clocks need not agree.
constexpr auto kLease = 30s;
constexpr auto kLook = 250ms;

/// A record has a line for each. `kInode` is that of the staging folder, which differs in a copy of
/// the dataset.
enum Line { kBeats, kHost, kNode, kProcess, kStarted, kInode, kLines };
using Lines = std::array<std::string, kLines>;

std::optional<Lines> parse(const std::string& record) {
  Lines lines;
  std::istringstream text(record);
  for (std::string& line : lines) std::getline(text, line);
  return text.good() ? std::optional(lines) : std::nullopt;
}

Lines own_lines(const fs::path& folder) {
  const std::optional<std::uint64_t> inode = inode_of(folder);
  return {hex(0),
          host_name(),
          process_namespace(),
          concat(process_id()),
          start_of_process(process_id()),
          inode ? concat(*inode) : ""};
}

/// Nothing if this node cannot tell.
std::optional<bool> looks_alive_here(const Lines& theirs, const Lines& mine) {
  const std::int64_t process = parse_number<std::int64_t>(theirs[kProcess]).value_or(0);
  if (theirs[kHost] != mine[kHost] || theirs[kNode] != mine[kNode] || process <= 0) return {};
  if (theirs[kInode] != mine[kInode] && !theirs[kInode].empty() && !mine[kInode].empty()) {
    return false;
  }
  const std::string started = start_of_process(process);
  if (started == kProcessEnded) return false;
  if (started.empty() || theirs[kStarted].empty()) return {};
  if (started != theirs[kStarted]) return false;
  // A writer of this very process may have closed and failed to say so.
  return process == process_id() ? std::nullopt : std::optional(true);
}

/// Looks twice, since nothing marks a process that has taken its fatal signal and not yet acted on
/// it.
std::optional<bool> lives_here(const Lines& theirs, const Lines& mine) {
  if (looks_alive_here(theirs, mine) == false) return false;
  std::this_thread::sleep_for(kLook);
  return looks_alive_here(theirs, mine);
}

}  // namespace

struct Heartbeat::Pulse {
  fs::path path;
  std::int64_t process = process_id();
  std::mutex mutex;
  std::condition_variable changed;
  bool stopping = false;
  std::thread thread;

  void run() {
    block_signals_on_this_thread();
    std::unique_lock lock(mutex);
    for (std::uint64_t beats = 1; !changed.wait_for(lock, kBeat, [&] { return stopping; });) {
      try {
        // Opened each time, since NFS shows other nodes only what has been closed.
        File(path, File::Access::change).write(0, bytes_of(hex(beats++)));
      } catch (const std::exception&) {
        continue;  // The next step finds out whether the lock is lost.
      }
    }
  }
};

Heartbeat::Heartbeat(const fs::path& folder) : pulse_(std::make_unique<Pulse>()) {
  pulse_->path = folder / kOwnerName;
  std::string record;
  for (const std::string& line : own_lines(folder)) record += line + '\n';
  write_new_file(pulse_->path, bytes_of(record), false);
  pulse_->thread = std::thread([pulse = pulse_.get()] { pulse->run(); });
}

Heartbeat::~Heartbeat() {
  if (pulse_->process != process_id()) {
    std::ignore = pulse_.release();  // A forked child would wait for a thread that it has not got.
    return;
  }
  {
    const std::lock_guard lock(pulse_->mutex);
    pulse_->stopping = true;
  }
  pulse_->changed.notify_all();
  pulse_->thread.join();
}

std::string read_owner(const fs::path& folder) {
  try {
    const File file(folder / kOwnerName, File::Access::read);
    Bytes record(std::min<std::uint64_t>(file.size(), 4096));
    file.read(0, record);
    return std::string(text_of(record));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    return {};
  }
}

bool owner_lives(const fs::path& folder, const std::string& record) {
  // One that has not finished its record holds no lock yet, and tries again if it lives.
  const std::optional<Lines> theirs = parse(record);
  if (!theirs) return false;
  if (const std::optional<bool> known = lives_here(*theirs, own_lines(folder))) return *known;
  for (auto waited = 0ms; waited < kLease; waited += kLook) {
    sleep_interruptibly(kLook);
    if (const std::string now = read_owner(folder); now != record) return !now.empty();
  }
  return false;
}

bool owner_has_died_here(const fs::path& folder) {
  const std::optional<Lines> theirs = parse(read_owner(folder));
  return theirs && lives_here(*theirs, own_lines(folder)) == false;
}

std::string describe_owner(const std::string& record) {
  const Lines lines = parse(record).value_or(Lines());
  const std::optional<std::int64_t> process = parse_number<std::int64_t>(lines[kProcess]);
  return process ? concat("process ", *process, " on ", quote(lines[kHost])) : "it is unnamed";
}

}  // namespace wavepatch::detail
