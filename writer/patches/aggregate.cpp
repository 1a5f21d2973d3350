#include "writer/patches/aggregate.hpp"

#include <array>

#include "wavepatch/support/interruption.hpp"
#include "writer/patches/file_layout.hpp"
#include "writer/plan/file_cuts.hpp"
#include "writer/ranks/messages.hpp"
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
  Bytes description;
  std::vector<ByteSpan> chunks;
  std::vector<FileRange> extents;
};

/// Writes at most one file per rank. Files pass through the aggregators' memory a window at a
/// time, and the next window fills while one is written.
class Wave {
 public:
  Wave(const Ranks& ranks, PartWork& work, StepFiles& output, const WriteOptions& options)
      : ranks_(ranks),
        work_(work),
        output_(output),
        window_size_(std::min<std::uint64_t>(options.buffer_bytes / 2, 1 << 30)) {}

  void contribute(int aggregator, std::span<const Item> items) {
    std::vector<ByteSpan> chunks = chunks_of(work_, items);
    const std::size_t count = chunks.size();
    contributions_.push_back({aggregator, describe_items(work_, items), std::move(chunks),
                              std::vector<FileRange>(count)});
  }

  void take_file(int file, std::vector<Item> items) {
    record_ = &work_.part->files[file];
    items_ = std::move(items);
    descriptions_ = expected_descriptions(work_, items_);
    output_.create(data_file_name(file));
  }

  void run() {
    exchange_descriptions();
    ranks_.all_do([&] {
      if (record_ == nullptr) return;
      layout_ = lay_out_file(work_, items_, descriptions_, *record_);
      windows_[0].reserve(std::min(window_size_, record_->size));
      if (record_->size > window_size_) windows_[1].reserve(window_size_);
    });
    exchange_extents();
    stream_windows();
  }

 private:
  [[nodiscard]] bool is_me(int rank) const { return rank == ranks_.rank(); }

  void exchange_descriptions() {
    Messages messages(ranks_);
    for (auto& [rank, description] : descriptions_) {
      if (!is_me(rank)) messages.receive(description, rank);
    }
    for (Contribution& mine : contributions_) {
      if (is_me(mine.aggregator)) {
        descriptions_[mine.aggregator].swap(mine.description);
      } else {
        messages.send(mine.description, mine.aggregator);
      }
    }
    messages.wait_for_all();
  }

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

  void start_window(std::uint64_t offset, Buffer& memory, Messages& messages) {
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
    for (const Contribution& mine : contributions_) {
      std::vector<ByteSpan> parts;
      for_each_part(mine.extents, window,
                    [&](std::size_t i, std::size_t skip, const FileRange& part) {
                      if (is_me(mine.aggregator)) {
                        std::memcpy(place(part), mine.chunks[i].data() + skip, part.size);
                      } else {
                        parts.push_back(mine.chunks[i].subspan(skip, part.size));
                      }
                    });
      if (!parts.empty()) messages.send(parts, mine.aggregator);
    }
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
    // A failed aggregator goes on receiving, so that no contributor is left waiting.
    Failure failure;
    std::array messages{Messages(ranks_), Messages(ranks_)};
    start_window(0, windows_[0], messages[0]);
    for (std::uint64_t offset = 0, turn = 0; offset < end; offset += window_size_, turn ^= 1) {
      start_window(offset + window_size_, windows_[turn ^ 1], messages[turn ^ 1]);
      messages[turn].wait_for_all();
      if (offset >= file_size) continue;
      failure.guard([&] {
        check_interruption();
        output_.write(offset, {windows_[turn].data(), std::min(window_size_, file_size - offset)});
      });
    }
    if (record_ != nullptr) failure.guard([&] { output_.close(); });
    ranks_.agree(failure);
  }

  const Ranks& ranks_;
  PartWork& work_;
  StepFiles& output_;
  std::uint64_t window_size_;
  std::vector<Contribution> contributions_;

  // Of the file that this rank writes, if there is one.
  FileRecord* record_ = nullptr;
  std::vector<Item> items_;
  std::map<int, Bytes> descriptions_;
  FileLayout layout_;
  std::array<Buffer, 2> windows_;
};

}  // namespace

void aggregate(const Ranks& ranks, PartWork& work, const FilePlan& plan, StepFiles& output,
               const WriteOptions& options) {
  const auto files = static_cast<int>(work.part->files.size());
  // An aggregator's files are consecutive and no more than the waves, so each has a wave alone.
  const int waves = (files + ranks.size() - 1) / ranks.size();
  std::map<int, std::vector<Item>> own_items;
  for (int number = 0; number < waves; ++number) {
    Wave wave(ranks, work, output, options);
    ranks.all_do([&] {
      if (number == 0) own_items = plan.own_items(work);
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
