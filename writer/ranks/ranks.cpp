#include "wavepatch/support/ranks.hpp"

#include <array>
#include <climits>
#include <exception>
#include <numeric>

#include "writer/ranks/messages.hpp"

namespace wavepatch::detail {
namespace {

int as_count(std::uint64_t size) {
  if (size > INT_MAX) fail(ErrorKind::unsupported, "the ranks' descriptions pass 2 GiB in all");
  return static_cast<int>(size);
}

template <class T>
std::span<std::byte> bytes_in(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

}  // namespace

void Failure::guard(const std::function<void()>& work) {
  if (error_) return;
  try {
    work();
  } catch (const Error& error) {
    error_ = error;
  } catch (const std::bad_alloc&) {
    error_.emplace(ErrorKind::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    error_.emplace(ErrorKind::io, error.what());
  } catch (...) {
    error_.emplace(ErrorKind::io, "a callback threw an exception of unknown type");
  }
}

void Ranks::with(const CommunicatorPtr& communicator,
                 const std::function<void(const Ranks&)>& work) {
  Ranks ranks;
  if (communicator) {
    ranks.size_ = communicator->size();
    ranks.rank_ = communicator->rank();
    if (ranks.size_ > 1) ranks.communicator_ = communicator->duplicate();
  }
  const auto with_ranks = [&] { work(ranks); };
  ranks.together(with_ranks);
}

Ranks Ranks::duplicate() const {
  Ranks copy = *this;
  if (communicator_) copy.communicator_ = communicator_->duplicate();
  return copy;
}

bool Ranks::share_error(std::optional<Error>& error, bool leaving) const {
  if (size_ == 1) return leaving;
  // Their maxima tell the lowest rank that failed, whether any did not, and whether any stays.
  std::array outcome{-1.0 * (error ? rank_ : size_), error ? 0.0 : 1.0, leaving ? 0.0 : 1.0};
  communicator_->max(outcome);
  const auto first = static_cast<int>(-outcome[0]);
  const bool all_failed = outcome[1] == 0;
  const bool all_leaving = outcome[2] == 0;
  if (first == size_) return all_leaving;

  std::string report;
  if (rank_ == first) report = concat(static_cast<char>(error->kind()), error->what());
  int size = as_count(report.size());
  communicator_->broadcast(bytes_in(size), first);
  report.resize(size);
  communicator_->broadcast(std::as_writable_bytes(std::span(report)), first);
  const bool worth_naming =
      first > 0 && !all_failed && report.find(concat("rank ", first, ':')) == std::string::npos;
  error.emplace(static_cast<ErrorKind>(report[0]),
                concat(worth_naming ? concat("rank ", first, ": ") : "", report.substr(1)));
  return all_leaving;
}

void Ranks::agree(const Failure& failure) const {
  std::optional<Error> error = failure.error();
  share_error(error, false);
  if (error) throw Error(*error);
}

void Ranks::together(const std::function<void()>& work) const {
  Failure failure;
  failure.guard(work);
  std::optional<Error> error = failure.error();
  // A rank that failed alone meets the others at their next call, and again when they get here.
  while (!share_error(error, true) && error) continue;
  if (error) throw Error(*error);
}

void Ranks::all_do(const std::function<void()>& work) const {
  Failure failure;
  failure.guard(work);
  agree(failure);
}

void Ranks::first_does(const std::function<void()>& work) const {
  all_do([&] {
    if (rank_ == 0) work();
  });
}

void Ranks::sum(std::span<std::uint64_t> values) const {
  if (size_ == 1 || values.empty()) return;
  agree({});
  communicator_->sum(values.first(as_count(values.size())));
}

void Ranks::max(std::span<double> values) const {
  if (size_ == 1 || values.empty()) return;
  agree({});
  communicator_->max(values.first(as_count(values.size())));
}

void Ranks::all_to_all(std::span<std::uint64_t> values) const {
  if (size_ == 1) return;
  agree({});
  communicator_->all_to_all(values);
}

void Ranks::broadcast(Bytes& bytes, int root) const {
  if (size_ == 1) return;
  agree({});
  std::uint64_t size = bytes.size();
  communicator_->broadcast(bytes_in(size), root);
  all_do([&] { bytes.resize(as_count(size)); });
  communicator_->broadcast(bytes, root);
}

void Ranks::broadcast(std::string& text, int root) const {
  Bytes bytes;
  put_bytes(bytes, bytes_of(text));
  broadcast(bytes, root);
  text = text_of(bytes);
}

Bytes Ranks::concatenate(ByteSpan mine, bool on_all) const {
  if (size_ == 1) return {mine.begin(), mine.end()};
  std::vector<std::uint64_t> sizes(size_);
  sizes[rank_] = mine.size();
  sum(sizes);
  std::vector<int> counts;
  std::vector<int> offsets(size_);
  Bytes all;
  all_do([&] {
    const int total = as_count(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}));
    if (on_all || rank_ == 0) all.resize(total);
    counts.assign(sizes.begin(), sizes.end());
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  });
  communicator_->gather(mine, counts, offsets, all, on_all);
  return all;
}

Bytes Ranks::fold(Bytes mine, const std::function<Bytes(ByteSpan, ByteSpan)>& merge) const {
  agree({});
  Failure failure;
  for (std::int64_t distance = 1; distance < size_; distance *= 2) {
    if ((rank_ & distance) != 0) {
      communicator_->send({mine.data(), static_cast<std::size_t>(as_count(mine.size()))},
                          static_cast<int>(rank_ - distance));
      break;
    }
    if (rank_ + distance >= size_) continue;
    const Bytes theirs = receive_next(*communicator_, static_cast<int>(rank_ + distance), failure);
    failure.guard([&] {
      if (theirs != mine) mine = merge(mine, theirs);
    });
  }
  agree(failure);
  broadcast(mine);
  return mine;
}

}  // namespace wavepatch::detail
