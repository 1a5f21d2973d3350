#include "writer/tables/exchange.hpp"

#include "writer/plan/file_cuts.hpp"
#include "writer/tables/records.hpp"

namespace wavepatch::detail {
namespace {

constexpr int kSlots = 4;
constexpr std::int64_t kLargestMessage = 256 << 10;

/// From so many ranks an aggregator receives at once, with a receive for each of their slots.
constexpr int kMostSenders = 64;

/// Senders and aggregators both take their partners by rising distance. The nearest pair that has
/// not finished is then always ready, so a bounded number of receives cannot deadlock.
int ring_distance(int sender, int aggregator, int ranks) {
  return aggregator >= sender ? aggregator - sender : aggregator - sender + ranks;
}

/// Packs a rank's rows for one file, some at a time.
class Packing {
 public:
  Packing(const TableWork& work, const Routes::File& file)
      : work_(work), group_(file.own.begin()) {}

  std::byte* next(std::size_t count, std::byte* out) {
    while (count > 0) {
      const std::size_t taken = std::min(count, group_->chosen.size() - done_);
      out = pack_records(work_, *group_->segment, group_->chosen.subspan(done_, taken), out);
      count -= taken;
      done_ = (done_ + taken) % group_->chosen.size();
      if (done_ == 0) ++group_;
    }
    return out;
  }

 private:
  const TableWork& work_;
  std::vector<Routes::Group>::const_iterator group_;
  std::size_t done_ = 0;
};

}  // namespace

/// The receives of one aggregator. Their labels follow those of the slots.
class RowExchange::Arrivals {
 public:
  Arrivals(Messages& messages, std::size_t message_bytes)
      : messages_(messages), message_bytes_(message_bytes) {}

  void expect(int rank, std::span<std::byte> records) { senders_.push_back({rank, records}); }

  void start(const Ranks& ranks) {
    std::ranges::sort(senders_, {}, [&](const Sender& sender) {
      return ring_distance(sender.rank, ranks.rank(), ranks.size());
    });
    for (int i = 0; i < kMostSenders; ++i) admit_sender();
  }

  void replace(int label) {
    const int number = label - kSlots;
    --senders_[number].posted;
    post(number);
    if (senders_[number].posted == 0) admit_sender();
  }

 private:
  struct Sender {
    int rank;
    /// The records for which no receive is posted yet.
    std::span<std::byte> rest;
    int posted = 0;
  };

  void admit_sender() {
    if (admitted_ < std::ssize(senders_)) post(admitted_++);
  }

  void post(int number) {
    Sender& sender = senders_[number];
    for (; sender.posted < kSlots && !sender.rest.empty(); ++sender.posted) {
      const std::size_t bytes = std::min(sender.rest.size(), message_bytes_);
      messages_.receive(sender.rest.first(bytes), sender.rank, kSlots + number);
      sender.rest = sender.rest.subspan(bytes);
    }
  }

  Messages& messages_;
  std::size_t message_bytes_;
  std::vector<Sender> senders_;
  int admitted_ = 0;
};

RowExchange::RowExchange(const Ranks& ranks, const TableWork& work, const Routes& routes,
                         std::int64_t buffer_bytes)
    : ranks_(ranks),
      work_(work),
      routes_(routes),
      files_(static_cast<int>(routes.files.size())),
      waves_((files_ + ranks.size() - 1) / ranks.size()),
      piece_(std::max<std::int64_t>(std::min(buffer_bytes / kSlots, kLargestMessage) /
                                        static_cast<std::int64_t>(work.record_bytes),
                                    1)) {}

int RowExchange::aggregator(int file) const {
  return aggregator_of(file, files_, ranks_.size());
}

std::map<int, std::int64_t> RowExchange::exchange_counts(int wave,
                                                         std::optional<int> own_file) const {
  std::map<int, std::int64_t> counts;
  Messages messages(ranks_);
  for (int file = wave; file < files_; file += waves_) {
    const std::int64_t& count = routes_.files[file].own_count;
    if (count == 0) continue;
    if (file == own_file) {
      counts[ranks_.rank()] = count;
    } else {
      messages.send(std::as_bytes(std::span(&count, 1)), aggregator(file));
    }
  }
  while (own_file && std::ssize(counts) < routes_.files[*own_file].senders) {
    std::int64_t count = 0;
    const int sender = ranks_.communicator()->receive(std::as_writable_bytes(std::span(&count, 1)),
                                                      Communicator::kAnyRank);
    counts[sender] = count;
  }
  messages.wait_for_all();
  return counts;
}

void RowExchange::advance(Messages& messages, Arrivals& arrivals, bool wait) {
  for (const int label : messages.collect(wait)) {
    label < kSlots ? free_slots_.push_back(label) : arrivals.replace(label);
  }
}

void RowExchange::send(int file, Messages& messages, Arrivals& arrivals, Failure& failure) {
  Packing packing(work_, routes_.files[file]);
  for (std::int64_t left = routes_.files[file].own_count; left > 0; left -= piece_) {
    advance(messages, arrivals, false);
    while (free_slots_.empty()) advance(messages, arrivals, true);
    const int slot = free_slots_.back();
    free_slots_.pop_back();
    const std::int64_t count = std::min(left, piece_);
    std::byte* message = slots_.data() + slot * piece_ * work_.record_bytes;
    failure.guard([&] { packing.next(count, message); });
    messages.send(ByteSpan(message, count * work_.record_bytes), aggregator(file), slot);
    sent_ += count;
  }
}

std::optional<int> RowExchange::run(int wave) {
  std::optional<int> own_file;
  std::vector<int> others;
  for (int file = wave; file < files_; file += waves_) {
    if (aggregator(file) == ranks_.rank()) {
      own_file = file;
    } else if (routes_.files[file].own_count > 0) {
      others.push_back(file);
    }
  }
  std::ranges::sort(others, {}, [&](int file) {
    return ring_distance(ranks_.rank(), aggregator(file), ranks_.size());
  });
  const std::map<int, std::int64_t> counts = exchange_counts(wave, own_file);
  Messages messages(ranks_);
  Arrivals arrivals(messages, piece_ * work_.record_bytes);
  std::byte* own_place = nullptr;
  // Counts are received from any rank, so no rank may send rows until all have left this call.
  ranks_.all_do([&] {
    free_slots_ = {0, 1, 2, 3};
    slots_.reserve(kSlots * piece_ * work_.record_bytes);
    if (!own_file) return;
    std::byte* place = records_.reserve_about(routes_.files[*own_file].count * work_.record_bytes);
    for (const auto& [rank, count] : counts) {
      const std::span records(place, count * work_.record_bytes);
      if (rank == ranks_.rank()) {
        own_place = place;
      } else {
        arrivals.expect(rank, records);
      }
      place += records.size();
    }
  });

  arrivals.start(ranks_);
  Failure failure;
  for (const int file : others) send(file, messages, arrivals, failure);
  if (own_file) {
    Packing packing(work_, routes_.files[*own_file]);
    for (std::int64_t left = routes_.files[*own_file].own_count; left > 0; left -= piece_) {
      failure.guard([&] { own_place = packing.next(std::min(left, piece_), own_place); });
      advance(messages, arrivals, false);
    }
  }
  while (!messages.idle()) advance(messages, arrivals, true);
  ranks_.agree(failure);
  return own_file;
}

}  // namespace wavepatch::detail
