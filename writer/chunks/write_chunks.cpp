#include "writer/chunks/write_chunks.hpp"

#include <numeric>

#include "wavepatch/support/checksum.hpp"
#include "writer/plan/file_cuts.hpp"
#include "writer/ranks/messages.hpp"
#include "writer/ranks/parcels.hpp"
#include "writer/step/reductions.hpp"

namespace wavepatch::detail {
namespace {

/// What one rank has of one file.
struct Contribution {
  int file = 0;
  /// By stream.
  std::vector<ByteSpan> bytes{};
};

/// A file that this rank writes.
struct AggregatedFile {
  /// By stream. The offsets are still to be set.
  std::vector<std::vector<ChunkPlace>> places;
  std::vector<std::vector<Interval>> ranges;
  /// By stream, each sender and its bytes.
  std::vector<std::vector<std::pair<int, std::size_t>>> senders;
};

class ListWriter {
 public:
  ListWriter(const Ranks& ranks, const EncodedChunks& streams, const WriteOptions& options)
      : ranks_(ranks),
        streams_(streams),
        window_(std::clamp<std::int64_t>(options.buffer_bytes, 1, 1 << 30)) {}

  /// Sets the list's count and the runs of its files.
  void cut(ChunkList& list, int wanted_files, Aggregation aggregation) {
    std::vector<std::uint64_t> mine(streams_.empty() ? 0 : streams_[0].sizes.size());
    for (const EncodedStream& stream : streams_)
      std::ranges::transform(mine, stream.sizes, mine.begin(), std::plus<>());
    first_ = before_and_total(ranks_, std::ssize(mine)).first;
    end_ = first_ + std::ssize(mine);
    const Bytes gathered = ranks_.concatenate(std::as_bytes(std::span(mine)), true);
    std::vector<std::uint64_t> sizes(gathered.size() / sizeof(std::uint64_t));
    std::ranges::copy(gathered, std::as_writable_bytes(std::span(sizes)).begin());
    list.count = std::ssize(sizes);
    const std::uint64_t bytes = std::reduce(sizes.begin(), sizes.end());
    cuts_ = cut_into_files(sizes, choose_file_count(wanted_files, bytes, list.count, ranks_.size()),
                           aggregation);
    for (int file = 0; file < files(); ++file)
      list.files.push_back({.runs = {{0, cuts_[file], cuts_[file + 1] - cuts_[file], {}}}});
  }

  /// Tells the aggregators what the indexes have to say of this rank's chunks.
  void announce() {
    Parcels entries;
    std::vector<std::size_t> taken(streams_.size());
    for (int file = 0; file < files(); ++file) {
      const std::int64_t first = std::max(cuts_[file], first_) - first_;
      const std::int64_t end = std::min(cuts_[file + 1], end_) - first_;
      if (first < end) contribute(file, first, end, taken, entries[aggregator(file)]);
    }
    for (const auto& [sender, bytes] : deliver(ranks_, std::move(entries))) {
      for (ByteReader in(bytes); !in.done();) take_entries(sender, in);
    }
  }

  void write(int number, ChunkList& list, StepFiles& output) {
    Buffer window;
    ranks_.all_do([&] { window.reserve(aggregated_.empty() ? 0 : window_); });
    Messages messages(ranks_);
    for (const Contribution& mine : contributions_) {
      for (ByteSpan bytes : mine.bytes) {
        while (!bytes.empty() && aggregator(mine.file) != ranks_.rank()) {
          const std::size_t size = std::min(window_, bytes.size());
          messages.send(bytes.first(size), aggregator(mine.file), kSent);
          bytes = bytes.subspan(size);
        }
      }
    }
    // After a failure the messages are still received, or their senders would wait for ever.
    Failure failure;
    for (auto& entry : aggregated_) {
      const int file = entry.first;
      FileRecord& record = list.files[file];
      const auto append = [&](ByteSpan bytes) {
        failure.guard([&] { output.write(record.size, bytes); });
        record.size += bytes.size();
      };
      failure.guard([&] {
        output.create(chunk_file_name(number, file));
        const Bytes index = index_of(entry.second, record);
        output.write(0, index);
        record.size = index.size();
      });
      for (std::size_t s = 0; s < streams_.size(); ++s) {
        for (const auto& [sender, bytes] : entry.second.senders[s]) {
          sender == ranks_.rank()
              ? append(std::ranges::find(contributions_, file, &Contribution::file)->bytes[s])
              : receive(messages, sender, bytes, window, append);
        }
      }
      failure.guard([&] { output.close(); });
    }
    messages.wait_for_all();
    ranks_.agree(failure);
    share_file_records(ranks_, list.files);
  }

 private:
  static constexpr int kSent = 0;
  static constexpr int kReceived = 1;

  [[nodiscard]] int files() const { return static_cast<int>(cuts_.size() - 1); }
  [[nodiscard]] int aggregator(int file) const {
    return aggregator_of(file, files(), ranks_.size());
  }

  /// `taken` has, by stream, the bytes that went to the files before.
  void contribute(int file, std::int64_t first, std::int64_t end, std::vector<std::size_t>& taken,
                  Bytes& entries) {
    Contribution& mine = contributions_.emplace_back(Contribution{file});
    put_varint(entries, file);
    put_varint(entries, end - first);
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      const EncodedStream& stream = streams_[s];
      const std::size_t start = taken[s];
      for (std::int64_t chunk = first; chunk < end; taken[s] += stream.sizes[chunk++]) {
        const ByteSpan bytes = ByteSpan(stream.bytes).subspan(taken[s], stream.sizes[chunk]);
        put(entries, ChunkPlace{0, stream.sizes[chunk], chunk_checksum(bytes)});
        for (int r = 0; r < stream.ranges_per_chunk; ++r)
          put(entries, stream.ranges[chunk * stream.ranges_per_chunk + r]);
      }
      mine.bytes.push_back(ByteSpan(stream.bytes).subspan(start, taken[s] - start));
    }
  }

  void take_entries(int sender, ByteReader& in) {
    AggregatedFile& file = aggregated_[static_cast<int>(in.varint())];
    const std::uint64_t chunks = in.varint();
    file.places.resize(streams_.size());
    file.ranges.resize(streams_.size());
    file.senders.resize(streams_.size());
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      std::size_t& bytes = file.senders[s].emplace_back(sender, 0).second;
      for (std::uint64_t chunk = 0; chunk < chunks; ++chunk) {
        bytes += file.places[s].emplace_back(in.get<ChunkPlace>()).size;
        for (int r = 0; r < streams_[s].ranges_per_chunk; ++r)
          file.ranges[s].push_back(in.get<Interval>());
      }
    }
  }

  static Bytes index_of(AggregatedFile& file, FileRecord& record) {
    std::vector<Bytes> sections;
    std::uint64_t end = 0;
    for (std::size_t s = 0; s < file.places.size(); ++s) {
      for (ChunkPlace& place : file.places[s]) place.offset = std::exchange(end, end + place.size);
      sections.push_back(serialise_places(file.places[s]));
      sections.push_back(serialise_ranges(file.ranges[s]));
    }
    return serialise_index(sections, record);
  }

  void receive(Messages& messages, int sender, std::size_t bytes, Buffer& window,
               const std::function<void(ByteSpan)>& append) const {
    while (bytes > 0) {
      const std::span part(window.data(), std::min(window_, bytes));
      messages.receive(part, sender, kReceived);
      while (std::ranges::count(messages.collect(true), kReceived) == 0) {
      }
      append(part);
      bytes -= part.size();
    }
  }

  const Ranks& ranks_;
  const EncodedChunks& streams_;
  std::size_t window_;
  /// This rank's chunks.
  std::int64_t first_ = 0;
  std::int64_t end_ = 0;
  std::vector<std::int64_t> cuts_;
  std::vector<Contribution> contributions_;
  std::map<int, AggregatedFile> aggregated_;
};

}  // namespace

void write_chunk_lists(const Ranks& ranks, PartWork& work, StepFiles& output,
                       const WriteOptions& options) {
  for (int number = 0; number < std::ssize(work.chunks); ++number) {
    const GivenChunks& given = work.chunks[number];
    ChunkList& list = work.part->chunk_lists[number];
    ListWriter writer(ranks, *given.streams, options);
    writer.cut(list, given.follows_file_option ? options.files : 0, options.aggregation);
    writer.announce();
    writer.write(number, list, output);
  }
}

}  // namespace wavepatch::detail
