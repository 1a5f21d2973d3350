#include "writer/ranks/parcels.hpp"

#include <algorithm>
#include <numeric>

#include "writer/ranks/messages.hpp"

namespace wavepatch::detail {
namespace {

struct Announcement {
  std::int32_t from;
  std::int32_t to;
  std::uint64_t size;
};

/// Sends `bytes` so far up the ring of ranks, and returns those that come from below.
Bytes pass_on(const Ranks& ranks, ByteSpan bytes, std::int64_t distance, Failure& failure) {
  const auto from = static_cast<int>((ranks.rank() + ranks.size() - distance) % ranks.size());
  Messages messages(ranks);
  messages.send(bytes, static_cast<int>((ranks.rank() + distance) % ranks.size()));
  Bytes arrived = receive_next(*ranks.communicator(), from, failure);
  messages.wait_for_all();
  return arrived;
}

/// Tells each rank who has a parcel for it. In turn k, an announcement moves 2^k ranks on if that
/// bit of its distance is set (J. Bruck et al., 1997).
std::vector<Announcement> announce(const Ranks& ranks, const Parcels& outgoing, Failure& failure) {
  std::vector<Announcement> held;
  ranks.all_do([&] {
    for (const auto& [to, bytes] : outgoing) {
      if (!bytes.empty()) held.push_back({ranks.rank(), to, bytes.size()});
    }
  });
  for (std::int64_t distance = 1; distance < ranks.size(); distance *= 2) {
    const auto leaving = std::partition(held.begin(), held.end(), [&](const Announcement& one) {
      return ((std::int64_t{one.to} + ranks.size() - ranks.rank()) % ranks.size() & distance) == 0;
    });
    const Bytes arrived =
        pass_on(ranks, std::as_bytes(std::span(leaving, held.end())), distance, failure);
    held.erase(leaving, held.end());
    failure.guard([&] {
      for (ByteReader in(arrived); !in.done();) held.push_back(in.get<Announcement>());
    });
  }
  return held;
}

}  // namespace

Parcels deliver(const Ranks& ranks, Parcels outgoing) {
  constexpr std::size_t kLargestMessage = 1 << 30;
  Failure failure;
  const std::vector<Announcement> announced = announce(ranks, outgoing, failure);
  Parcels incoming;
  failure.guard([&] {
    for (const auto& [from, to, size] : announced)
      incoming[from] = from == to ? std::move(outgoing[from]) : Bytes(size);
    outgoing.erase(ranks.rank());
  });
  ranks.agree(failure);
  const auto in_messages = [&](Bytes& bytes, const auto& post) {
    for (std::size_t at = 0; at < bytes.size(); at += kLargestMessage)
      post(std::span(bytes).subspan(at, std::min(kLargestMessage, bytes.size() - at)));
  };
  Messages messages(ranks);
  for (auto& parcel : incoming) {
    if (parcel.first == ranks.rank()) continue;
    in_messages(parcel.second, [&](auto part) { messages.receive(part, parcel.first); });
  }
  for (auto& parcel : outgoing)
    in_messages(parcel.second, [&](ByteSpan part) { messages.send(part, parcel.first); });
  messages.wait_for_all();
  return incoming;
}

Bytes gather_along_tree(const Ranks& ranks, Bytes mine) {
  const int lowest_bit = ranks.rank() & -ranks.rank();
  std::vector<int> children;
  for (std::int64_t distance = 1; distance != lowest_bit && ranks.rank() + distance < ranks.size();
       distance *= 2) {
    children.push_back(static_cast<int>(ranks.rank() + distance));
  }
  Messages messages(ranks);
  const auto pass_up = [&](ByteSpan bytes) {
    if (ranks.rank() > 0) messages.send(bytes, ranks.rank() - lowest_bit);
    messages.wait_for_all();
  };

  // The sizes go first, so that a lack of memory leaves no rank waiting.
  std::vector<std::uint64_t> sizes(children.size());
  for (std::size_t i = 0; i < children.size(); ++i) {
    messages.receive(std::as_writable_bytes(std::span(&sizes[i], 1)), children[i]);
  }
  messages.wait_for_all();
  std::uint64_t end = mine.size();
  const std::uint64_t total = std::accumulate(sizes.begin(), sizes.end(), end);
  pass_up(std::as_bytes(std::span(&total, 1)));
  ranks.all_do([&] { mine.resize(total); });

  for (std::size_t i = 0; i < children.size(); end += sizes[i++]) {
    messages.receive(std::span(mine).subspan(end, sizes[i]), children[i]);
  }
  messages.wait_for_all();
  pass_up(mine);
  return mine;
}

std::pair<std::int64_t, std::int64_t> before_and_total(const Ranks& ranks, std::int64_t mine) {
  auto total = static_cast<std::uint64_t>(mine);
  ranks.sum({&total, 1});
  // After turn k it is the sum over the 2^k ranks up to this one.
  std::int64_t so_far = mine;
  Messages messages(ranks);
  for (std::int64_t distance = 1; distance < ranks.size(); distance *= 2) {
    std::int64_t lower = 0;
    if (ranks.rank() >= distance) {
      messages.receive(std::as_writable_bytes(std::span(&lower, 1)),
                       static_cast<int>(ranks.rank() - distance));
    }
    if (ranks.rank() + distance < ranks.size())
      messages.send(std::as_bytes(std::span(&so_far, 1)),
                    static_cast<int>(ranks.rank() + distance));
    messages.wait_for_all();
    so_far += lower;
  }
  return {so_far - mine, total};
}

}  // namespace wavepatch::detail
