#include "benchmarks/experiments/byte_stream.hpp"

#include <algorithm>
#include <random>

#include "benchmarks/experiments/shared_file.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/file.hpp"
#include "writer/plan/file_cuts.hpp"
#include "writer/ranks/messages.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

fs::path file_in(const fs::path& folder, int file) {
  return folder / concat("data-", file, ".bin");
}

}  // namespace

ByteStream::ByteStream(const Ranks& ranks, const std::vector<std::uint64_t>& sizes, bool sync)
    : ranks_(ranks), sync_(sync) {
  ranks.all_do([&] {
    for (const std::uint64_t size : sizes) starts_.push_back(starts_.back() + size);
    // Like compressed data, it gives a file system nothing to compress.
    std::mt19937_64 random(ranks.rank());
    mine_.reserve(sizes[ranks.rank()] + sizeof(std::uint64_t));
    while (mine_.size() < sizes[ranks.rank()]) put(mine_, random());
    mine_.resize(sizes[ranks.rank()]);
  });
}

int ByteStream::first_rank_of(int group, int files) const {
  return aggregator_of(group, files, ranks_.size());
}

int ByteStream::group_of_rank(int files) const {
  return static_cast<int>(((ranks_.rank() + std::int64_t{1}) * files - 1) / ranks_.size());
}

ByteStream::Cuts ByteStream::cuts_between_ranks(int files) const {
  Cuts cuts;
  for (int group = 0; group <= files; ++group) cuts.push_back(starts_[first_rank_of(group, files)]);
  return cuts;
}

ByteSpan ByteStream::own_part(std::uint64_t first, std::uint64_t end) const {
  const auto inside = [&](std::uint64_t place) {
    return mine_.data() +
           (std::clamp(place, own_start(), own_start() + mine_.size()) - own_start());
  };
  return {inside(first), inside(end)};
}

void ByteStream::write_file_per_process(const fs::path& folder) const {
  ranks_.all_do([&] { write_new_file(file_in(folder, ranks_.rank()), mine_, sync_); });
}

void ByteStream::write_collectively(const fs::path& folder, int files, MPI_Comm group) const {
  const int number = group_of_rank(files);
  const auto offset = static_cast<MPI_Offset>(own_start() - starts_[first_rank_of(number, files)]);
  write_shared_file(ranks_, group, file_in(folder, number), sync_, [&](MPI_File file) {
    return MPI_File_write_at_all(file, offset, mine_.data(), static_cast<int>(mine_.size()),
                                 MPI_BYTE, MPI_STATUS_IGNORE);
  });
}

void ByteStream::write_aggregated(const fs::path& folder, const Cuts& cuts,
                                  std::uint64_t window) const {
  const auto files = static_cast<int>(cuts.size() - 1);
  const int number = group_of_rank(files);
  const bool aggregates = first_rank_of(number, files) == ranks_.rank();
  const std::uint64_t first = cuts[number];
  const std::uint64_t end = aggregates ? cuts[number + 1] : first;
  std::optional<File> file;
  std::array<Buffer, 2> windows;
  ranks_.all_do([&] {
    if (aggregates) file.emplace(file_in(folder, number), File::Access::create);
    for (Buffer& memory : windows) memory.reserve(std::min(window, end - first));
  });

  Messages sent(ranks_);
  for (int other = 0; other < files; ++other) {
    if (aggregates && other == number) continue;
    if (own_part(cuts[other], cuts[other + 1]).empty()) continue;
    for (std::uint64_t at = cuts[other]; at < cuts[other + 1]; at += window) {
      const ByteSpan part = own_part(at, std::min(at + window, cuts[other + 1]));
      if (!part.empty()) sent.send(part, first_rank_of(other, files));
    }
  }
  std::array received{Messages(ranks_), Messages(ranks_)};
  const auto start_window = [&](std::uint64_t start, int turn) {
    for (std::uint64_t at = start; at < std::min(start + window, end);) {
      const auto next = std::upper_bound(starts_.begin(), starts_.end(), at);
      const auto rank = static_cast<int>(next - starts_.begin() - 1);
      const std::span part(windows[turn].data() + (at - start),
                           std::min({*next, start + window, end}) - at);
      if (rank != ranks_.rank()) received[turn].receive(part, rank);
      if (rank == ranks_.rank()) std::ranges::copy(own_part(at, at + part.size()), part.begin());
      at += part.size();
    }
  };
  // A failed aggregator goes on receiving, so that no other rank is left waiting.
  Failure failure;
  start_window(first, 0);
  int turn = 0;
  for (std::uint64_t at = first; at < end; at += window, turn ^= 1) {
    start_window(at + window, turn ^ 1);
    received[turn].wait_for_all();
    failure.guard([&] {
      file->write(at - first, {windows[turn].data(), std::min(window, end - at)});
    });
  }
  sent.wait_for_all();
  if (file) failure.guard([&] { file->close(sync_); });
  ranks_.agree(failure);
}

void ByteStream::check(const fs::path& folder, const Cuts& cuts) const {
  ranks_.all_do([&] {
    for (int number = 0; number + 1 < std::ssize(cuts); ++number) {
      const ByteSpan part = own_part(cuts[number], cuts[number + 1]);
      if (part.empty()) continue;
      const File file(file_in(folder, number), File::Access::read);
      Bytes found(part.size());
      file.read(std::max(own_start(), cuts[number]) - cuts[number], found);
      if (file.size() != cuts[number + 1] - cuts[number] || !std::ranges::equal(found, part)) {
        fail(ErrorKind::damaged, quote(file_in(folder, number).string()),
             " does not hold what was written");
      }
    }
  });
}

}  // namespace wavepatch::cli::bench
