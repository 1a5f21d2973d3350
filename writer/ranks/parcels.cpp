#include "writer/ranks/parcels.hpp"

#include <numeric>

#include "writer/ranks/messages.hpp"

namespace wavepatch::detail {

Parcels deliver(const Ranks& ranks, Parcels outgoing) {
  constexpr std::size_t kLargestMessage = 1 << 30;
  std::vector<std::uint64_t> sizes(ranks.size());
  for (const auto& [to, bytes] : outgoing) sizes[to] = bytes.size();
  ranks.all_to_all(sizes);
  Parcels incoming;
  ranks.all_do([&] {
    for (int from = 0; from < ranks.size(); ++from) {
      if (sizes[from] == 0) continue;
      incoming[from] = from == ranks.rank() ? std::move(outgoing[from]) : Bytes(sizes[from]);
    }
    outgoing.erase(ranks.rank());
  });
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

std::pair<std::int64_t, std::int64_t> before_and_total(const Ranks& ranks, std::int64_t mine) {
  std::vector<std::uint64_t> counts(ranks.size());
  counts[ranks.rank()] = mine;
  ranks.sum(counts);
  return {std::accumulate(counts.begin(), counts.begin() + ranks.rank(), std::uint64_t{0}),
          std::accumulate(counts.begin(), counts.end(), std::uint64_t{0})};
}

}  // namespace wavepatch::detail
