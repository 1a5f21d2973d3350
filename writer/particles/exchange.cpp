#include "writer/particles/exchange.hpp"

#include "writer/particles/records.hpp"
#include "writer/plan/file_cuts.hpp"

namespace wavepatch::detail {
namespace {

constexpr int kSlots = 4;
constexpr std::int64_t kLargestMessage = 256 << 10;
constexpr int kCountTag = 2;

/// Packs a rank's particles for one file, some at a time.
class Packing {
 public:
  Packing(const ParticleWork& work, const Routes::File& file)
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
  const ParticleWork& work_;
  std::vector<Routes::Group>::const_iterator group_;
  std::size_t done_ = 0;
};

}  // namespace

ParticleExchange::ParticleExchange(const Ranks& ranks, const ParticleWork& work,
                                   const Routes& routes, std::int64_t buffer_bytes)
    : ranks_(ranks),
      work_(work),
      routes_(routes),
      files_(static_cast<int>(routes.files.size())),
      waves_((files_ + ranks.size() - 1) / ranks.size()),
      piece_(std::max<std::int64_t>(std::min(buffer_bytes / kSlots, kLargestMessage) /
                                        static_cast<std::int64_t>(work.record_bytes),
                                    1)) {}

int ParticleExchange::aggregator(int file) const {
  return aggregator_of(file, files_, ranks_.size());
}

std::map<int, std::int64_t> ParticleExchange::exchange_counts(int wave,
                                                              std::optional<int> own_file) const {
  std::map<int, std::int64_t> counts;
  std::vector<MPI_Request> requests;
  for (int file = wave; file < files_; file += waves_) {
    const std::int64_t& count = routes_.files[file].own_count;
    if (count == 0) continue;
    if (file == own_file) {
      counts[ranks_.rank()] = count;
    } else {
      check_mpi(MPI_Isend(&count, 1, MPI_INT64_T, aggregator(file), kCountTag,
                          ranks_.communicator(), &requests.emplace_back()));
    }
  }
  while (own_file && std::ssize(counts) < routes_.files[*own_file].senders) {
    std::int64_t count = 0;
    MPI_Status status;
    check_mpi(MPI_Recv(&count, 1, MPI_INT64_T, MPI_ANY_SOURCE, kCountTag, ranks_.communicator(),
                       &status));
    counts[status.MPI_SOURCE] = count;
  }
  for (MPI_Request& request : requests) check_mpi(MPI_Wait(&request, MPI_STATUS_IGNORE));
  return counts;
}

void ParticleExchange::send(int file, Messages& sends, Failure& failure) {
  Packing packing(work_, routes_.files[file]);
  for (std::int64_t left = routes_.files[file].own_count; left > 0; left -= piece_) {
    for (const int slot : sends.collect(free_slots_.empty())) free_slots_.push_back(slot);
    const int slot = free_slots_.back();
    free_slots_.pop_back();
    const std::int64_t count = std::min(left, piece_);
    std::byte* message = slots_.data() + slot * piece_ * work_.record_bytes;
    failure.guard([&] { packing.next(count, message); });
    sends.send(ByteSpan(message, count * work_.record_bytes), aggregator(file), slot);
    sent_ += count;
  }
}

std::optional<int> ParticleExchange::run(int wave) {
  std::optional<int> own_file;
  std::vector<int> others;
  for (int file = wave; file < files_; file += waves_) {
    if (aggregator(file) == ranks_.rank()) {
      own_file = file;
    } else if (routes_.files[file].own_count > 0) {
      others.push_back(file);
    }
  }
  // Ranks start with different aggregators.
  std::rotate(others.begin(), others.begin() + ranks_.rank() * std::ssize(others) / ranks_.size(),
              others.end());
  const std::map<int, std::int64_t> counts = exchange_counts(wave, own_file);
  ranks_.all_do([&] {
    free_slots_ = {0, 1, 2, 3};
    slots_.reserve(kSlots * piece_ * work_.record_bytes);
    if (own_file) records_.reserve_about(routes_.files[*own_file].count * work_.record_bytes);
  });

  // Every message has its place before any is sent, so waiting for a slot cannot deadlock.
  Messages receives(ranks_);
  std::byte* own_place = nullptr;
  std::byte* place = own_file ? records_.data() : nullptr;
  for (const auto& [rank, count] : counts) {
    if (rank == ranks_.rank()) own_place = place;
    for (std::int64_t left = count; left > 0; left -= piece_) {
      const std::span message(place, std::min(left, piece_) * work_.record_bytes);
      if (rank != ranks_.rank()) receives.receive(message, rank);
      place += message.size();
    }
  }
  Failure failure;
  Messages sends(ranks_);
  for (const int file : others) send(file, sends, failure);
  if (own_file) {
    Packing packing(work_, routes_.files[*own_file]);
    for (std::int64_t left = routes_.files[*own_file].own_count; left > 0; left -= piece_) {
      failure.guard([&] { own_place = packing.next(std::min(left, piece_), own_place); });
      receives.collect(false);
    }
  }
  sends.wait_for_all();
  receives.wait_for_all();
  ranks_.agree(failure);
  return own_file;
}

}  // namespace wavepatch::detail
