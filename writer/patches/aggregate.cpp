#include "writer/patches/aggregate.hpp"

#include <array>

#include "wavepatch/support/interruption.hpp"
#include "writer/patches/file_layout.hpp"
#include "writer/plan/file_cuts.hpp"
#include "writer/ranks/messages.hpp"
#include "writer/ranks/parcels.hpp"
#include "writer/step/reductions.hpp"

namespace wavepatch::detail {
namespace {

/// Calls `visit(extent's index, bytes to skip in it, part)` for the parts of `extents` in `window`.
template <class Visit>
void for_each_part(const std::vector<FileRange>& extents, const FileRange& window,
                   const Visit& visit) {
  auto extent = std::partition_point(extents.begin(), extents.end(), [&](const FileRange& e) {
    return e.offset + e.size <= window.offset;
  });
  for (; extent != extents.end() && extent->offset < window.offset + window.size; ++extent) {
    const std::uint64_t first = std::max(extent->offset, window.offset);
    const std::uint64_t end = std::min(extent->offset + extent->size, window.offset + window.size);
    visit(extent - extents.begin(), first - extent->offset, FileRange{first, end - first});
  }
}

/// What this rank has of one file.
struct Contribution {
  int aggregator;
  std::vector<HeldChunk> chunks;
  std::vector<FileRange> extents;
  /// For each of the two windows, what was read from the scratch file to be sent.
  std::array<Buffer, 2> staging{};
};

/// Writes at most one file per rank. Files pass through the aggregators' memory a window at a
/// time, and the next window fills while one is written.
class Wave {
 public:
  Wave(const Ranks& ranks, PartWork& work, StepFiles& output, const WriteOptions& options,
       StepProgress& progress)
      : ranks_(ranks),
        work_(work),
        output_(output),
        progress_(progress),
        window_size_(std::min<std::uint64_t>(options.buffer_bytes / 2, 1 << 30)) {}

  void contribute(int aggregator, std::span<const Item> items) {
    std::vector<HeldChunk> chunks = chunks_of(work_, items);
    const std::size_t count = chunks.size();
    contributions_.push_back({aggregator, std::move(chunks), std::vector<FileRange>(count)});
    descriptions_[aggregator] = describe_items(work_, items);
  }

  void take_file(int file, std::vector<Item> items) {
    record_ = &work_.part->files[file];
    items_ = std::move(items);
    output_.create(data_file_name(file));
  }

  void run() {
    const Parcels descriptions = deliver(ranks_, std::move(descriptions_));
    ranks_.all_do([&] {
      if (record_ == nullptr) return;
      layout_ = lay_out_file(work_, items_, descriptions, *record_);
      windows_[0].reserve(std::min(window_size_, record_->size));
      if (record_->size > window_size_) windows_[1].reserve(window_size_);
    });
    exchange_extents();
    ranks_.all_do([&] { reserve_staging(); });
    stream_windows();
  }

 private:
  [[nodiscard]] bool is_me(int rank) const { return rank == ranks_.rank(); }

  void exchange_extents() {
    Messages messages(ranks_);
    for (Contribution& mine : contributions_) {
      if (is_me(mine.aggregator)) {
        mine.extents = layout_.extents.at(mine.aggregator);
      } else {
        messages.receive(std::as_writable_bytes(std::span(mine.extents)), mine.aggregator);
      }
    }
    for (const auto& [rank, extents] : layout_.extents) {
      if (!is_me(rank)) messages.send(std::as_bytes(std::span(extents)), rank);
    }
    messages.wait_for_all();
  }

  /// Beforehand, since a rank that lacked the memory later could not send what others wait for.
  void reserve_staging() {
    for (Contribution& mine : contributions_) {
      if (is_me(mine.aggregator)) continue;
      std::uint64_t most = 0;
      const FileRange& last = mine.extents.back();
      for (std::uint64_t offset = 0; offset < last.offset + last.size; offset += window_size_) {
        std::uint64_t bytes = 0;
        for_each_part(mine.extents, {offset, window_size_},
                      [&](std::size_t i, std::size_t /*skip*/, const FileRange& part) {
                        const HeldChunk& chunk = mine.chunks[i];
                        if (chunk.patch->in_memory(chunk.level).empty()) bytes += part.size;
                      });
        most = std::max(most, bytes);
      }
      for (Buffer& staging : mine.staging) staging.reserve(most);
    }
  }

  /// Copies this rank's part of a window into place if it is the aggregator, and else sends it.
  void supply(Contribution& mine, const FileRange& window, std::size_t turn, Messages& messages) {
    const bool is_own = is_me(mine.aggregator);
    std::byte* next = is_own ? nullptr : mine.staging[turn].data();
    std::vector<ByteSpan> parts;
    for_each_part(mine.extents, window,
                  [&](std::size_t i, std::size_t skip, const FileRange& part) {
                    const HeldChunk& chunk = mine.chunks[i];
                    supplied_ += part.size;
                    const ByteSpan held = chunk.patch->in_memory(chunk.level);
                    if (!is_own && !held.empty())
                      return parts.push_back(held.subspan(skip, part.size));
                    if (is_own) next = windows_[turn].data() + (part.offset - window.offset);
                    const std::span room(std::exchange(next, next + part.size), part.size);
                    failure_.guard([&] { chunk.patch->read(chunk.level, skip, room); });
                    if (!is_own) parts.emplace_back(room);
                  });
    if (!parts.empty()) messages.send(parts, mine.aggregator);
  }

  void start_window(std::uint64_t offset, std::size_t turn, Messages& messages) {
    Buffer& memory = windows_[turn];
    const FileRange window{offset, window_size_};
    const auto place = [&](const FileRange& part) {
      return memory.data() + (part.offset - offset);
    };
    for (const auto& [rank, extents] : layout_.extents) {
      if (is_me(rank)) continue;
      std::vector<std::span<std::byte>> parts;
      for_each_part(extents, window, [&](std::size_t, std::size_t, const FileRange& part) {
        if (!parts.empty() && std::to_address(parts.back().end()) == place(part)) {
          parts.back() = {parts.back().data(), parts.back().size() + part.size};
        } else {
          parts.emplace_back(place(part), part.size);
        }
      });
      if (!parts.empty()) messages.receive(parts, rank);
    }
    for (Contribution& mine : contributions_) supply(mine, window, turn, messages);
    if (offset < layout_.index.size()) {
      std::memcpy(memory.data(), layout_.index.data() + offset,
                  std::min(window_size_, layout_.index.size() - offset));
    }
  }

  void stream_windows() {
    const std::uint64_t file_size = record_ != nullptr ? record_->size : 0;
    std::uint64_t end = file_size;
    for (const Contribution& mine : contributions_) {
      end = std::max(end, mine.extents.back().offset + mine.extents.back().size);
    }
    std::array messages{Messages(ranks_), Messages(ranks_)};
    start_window(0, 0, messages[0]);
    for (std::uint64_t offset = 0, turn = 0; offset < end; offset += window_size_, turn ^= 1) {
      start_window(offset + window_size_, turn ^ 1, messages[turn ^ 1]);
      messages[turn].wait_for_all();
      failure_.guard([&] { progress_.written(static_cast<double>(std::exchange(supplied_, 0))); });
      if (offset >= file_size) continue;
      failure_.guard([&] {
        check_interruption();
        output_.write(offset, {windows_[turn].data(), std::min(window_size_, file_size - offset)});
      });
    }
    if (record_ != nullptr) failure_.guard([&] { output_.close(); });
    ranks_.agree(failure_);
  }

  const Ranks& ranks_;
  PartWork& work_;
  StepFiles& output_;
  StepProgress& progress_;
  std::uint64_t window_size_;
  /// After it, messages still flow, so that no other rank is left waiting.
  Failure failure_;
  /// Since progress was last reported.
  std::uint64_t supplied_ = 0;
  std::vector<Contribution> contributions_;
  /// By aggregator.
  Parcels descriptions_;

  // Of the file that this rank writes, if there is one.
  FileRecord* record_ = nullptr;
  std::vector<Item> items_;
  FileLayout layout_;
  std::array<Buffer, 2> windows_;
};

}  // namespace

void aggregate(const Ranks& ranks, PartWork& work, const FilePlan& plan, StepFiles& output,
               const WriteOptions& options, StepProgress& progress) {
  const auto files = static_cast<int>(work.part->files.size());
  // An aggregator's files are consecutive and no more than the waves, so each has a wave alone.
  const int waves = (files + ranks.size() - 1) / ranks.size();
  std::map<int, std::vector<Item>> own_items;
  for (int number = 0; number < waves; ++number) {
    Wave wave(ranks, work, output, options, progress);
    ranks.all_do([&] {
      if (number == 0) own_items = plan.own_items();
      for (int file = number; file < files; file += waves) {
        const int aggregator = aggregator_of(file, files, ranks.size());
        if (own_items.contains(file)) wave.contribute(aggregator, own_items[file]);
        if (aggregator == ranks.rank()) wave.take_file(file, plan.items_of(work, file));
      }
    });
    wave.run();
  }
  share_file_records(ranks, work.part->files);
}

}  // namespace wavepatch::detail
