#include "writer/files/shared_files.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

#include "writer/ranks/messages.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::uint64_t kMostKeptBytes = 8 << 20;

/// Scattered, since the pages that are shared often lie at a regular stride.
int owner_of_page(int file, std::uint64_t page, int ranks) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return static_cast<int>(((page + file * kGoldenRatio) * kGoldenRatio >> 32) % ranks);
}

}  // namespace

SharedFiles::SharedFiles(const Ranks& ranks, std::function<fs::path(int)> path_of, bool share_pages)
    : ranks_(ranks), path_of_(std::move(path_of)), share_pages_(share_pages || ranks.size() == 1) {}

void SharedFiles::write(int file, std::uint64_t offset, ByteSpan bytes, Stretch own) {
  if (share_pages_) return write_here(file, offset, bytes);
  const std::uint64_t end = offset + bytes.size();
  if (offset < own.begin || end > own.end) own = {offset, end};
  const std::uint64_t first =
      std::clamp((own.begin + kPageBytes - 1) / kPageBytes * kPageBytes, offset, end);
  const std::size_t head = first - offset;
  const std::size_t whole = std::clamp(own.end / kPageBytes * kPageBytes, first, end) - first;
  write_fragment(file, offset, bytes.first(head));
  write_here(file, offset + head, bytes.subspan(head, whole));
  write_fragment(file, offset + head + whole, bytes.subspan(head + whole));
}

void SharedFiles::write_here(int file, std::uint64_t offset, ByteSpan bytes) {
  if (bytes.empty()) return;
  if (!open_ || open_number_ != file) {
    close_open_file();
    open_.emplace(path_of_(file), File::Access::change);
    open_number_ = file;
    written_.insert(file);
  }
  open_->write(offset, bytes);
}

void SharedFiles::write_fragment(int file, std::uint64_t offset, ByteSpan bytes) {
  if (bytes.empty()) return;
  const int owner = owner_of_page(file, offset / kPageBytes, ranks_.size());
  if (owner == ranks_.rank()) return write_here(file, offset, bytes);
  Bytes& message = fragments_[owner];
  const std::size_t before = message.size();
  put(message, file);
  put(message, offset);
  put_sized(message, bytes);
  kept_bytes_ += message.size() - before;
  if (message.size() > INT_MAX) fail(ErrorKind::unsupported, "small writes pass 2 GiB at once");
}

void SharedFiles::close_open_file() {
  if (open_) open_->close(false);
  open_.reset();
}

// After an error too the file is closed first, since NFS cannot remove an open one.
void SharedFiles::all_write(const std::function<void()>& work) {
  Failure failure;
  failure.guard(work);
  failure.guard([&] { close_open_file(); });
  open_.reset();
  ranks_.agree(failure);
}

void SharedFiles::in_parts(std::size_t count, const std::function<void(std::size_t)>& write_part) {
  std::size_t next = 0;
  for (bool more = true; more;) {
    all_write([&] {
      while (next < count && kept_bytes_ < kMostKeptBytes) write_part(next++);
    });
    std::array<std::uint64_t, 2> left_and_full{count - next, kept_bytes_ >= kMostKeptBytes};
    ranks_.sum(left_and_full);
    more = left_and_full[0] > 0;
    if (left_and_full[1] > 0) exchange_fragments();
  }
}

void SharedFiles::exchange_fragments() {
  if (share_pages_) return;
  std::vector<std::uint64_t> sizes;
  ranks_.all_do([&] {
    sizes.resize(ranks_.size());
    for (const auto& [owner, message] : fragments_) sizes[owner] = message.size();
  });
  ranks_.all_to_all(sizes);
  Bytes received;
  ranks_.all_do([&] { received.resize(std::reduce(sizes.begin(), sizes.end())); });

  Messages messages(ranks_);
  std::span room(received);
  for (int rank = 0; rank < ranks_.size(); room = room.subspan(sizes[rank++])) {
    if (sizes[rank] > 0) messages.receive(room.first(sizes[rank]), rank);
  }
  for (const auto& [owner, message] : fragments_) messages.send(ByteSpan(message), owner);
  messages.wait_for_all();
  fragments_.clear();
  kept_bytes_ = 0;

  all_write([&] {
    std::map<std::pair<int, std::uint64_t>, ByteSpan> in_order;
    for (ByteReader in(received); !in.done();) {
      const auto file = in.get<int>();
      const auto offset = in.get<std::uint64_t>();
      in_order[{file, offset}] = in.sized();
    }
    for (const auto& [place, bytes] : in_order) write_here(place.first, place.second, bytes);
  });
}

void SharedFiles::close(bool sync) {
  exchange_fragments();
  ranks_.all_do([&] {
    close_open_file();
    if (!sync) return;
    for (const int file : written_) File(path_of_(file), File::Access::change).close(true);
    written_.clear();
  });
}

}  // namespace wavepatch::detail
