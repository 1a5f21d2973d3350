#include "idx/write/blocks.hpp"

#include <zlib.h>

#include "idx/write/window.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

struct Round {
  std::span<const Portion> portions;
  /// Of each portion; they are spread evenly over the ranks.
  std::vector<int> aggregators;
  /// The portion that this rank aggregates, if any.
  const Portion* own = nullptr;
};

Round round_from(const BlockWork& work, std::size_t first) {
  const std::span rest = std::span(work.plan.portions).subspan(first);
  Round round{rest.first(std::min<std::size_t>(rest.size(), work.ranks.size())), {}};
  for (std::size_t i = 0; i < round.portions.size(); ++i) {
    round.aggregators.push_back(static_cast<int>(i * work.ranks.size() / round.portions.size()));
    if (round.aggregators[i] == work.ranks.rank()) round.own = &round.portions[i];
  }
  return round;
}

std::vector<std::uint32_t> raw_sizes(const Header& header, const Portion& portion) {
  const std::int64_t block_bytes = header.block_bytes(portion.field);
  std::vector<std::uint32_t> sizes(portion.bytes / block_bytes, block_bytes);
  return sizes;
}

/// Compresses each block, and changes `sizes` to match.
Bytes zip_blocks(const std::byte* blocks, std::vector<std::uint32_t>& sizes, int threads) {
  const std::size_t raw = sizes[0];
  const std::size_t room = compressBound(raw);
  Bytes zipped(room * sizes.size());
  parallel_for(sizes.size(), threads_or_all(threads), [&](std::size_t i, int) {
    uLongf size = room;
    const int status =
        compress2(reinterpret_cast<Bytef*>(&zipped[i * room]), &size,
                  reinterpret_cast<const Bytef*>(blocks + i * raw), raw, Z_BEST_SPEED);
    if (status != Z_OK) throw std::bad_alloc();
    sizes[i] = size;
  });
  std::size_t end = 0;
  for (std::size_t i = 0; i < sizes.size(); end += sizes[i++]) {
    std::memmove(&zipped[end], &zipped[i * room], sizes[i]);
  }
  zipped.resize(end);
  return zipped;
}

void note_done(const BlockWork& work, const Portion& last) {
  const std::size_t done = &last + 1 - work.plan.portions.data();
  for (int field = 0; field < last.field; ++field) work.fields[field].release();
  if (!work.options.progress) return;
  work.options.progress(static_cast<double>(done) / static_cast<double>(work.plan.portions.size()));
}

void encode_round(const BlockWork& work, const Round& round, std::byte* window,
                  std::vector<Parcel>& parcels) {
  parcels.clear();
  parcels.resize(round.portions.size());
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    const Portion& portion = round.portions[i];
    OwnSamples& samples = work.fields[portion.field];
    if (&portion != round.own) {
      samples.pack(work.header, work.plan, portion, parcels[i]);
      continue;
    }
    if (work.header.box != work.header.order.padded()) std::memset(window, 0, portion.bytes);
    samples.place(work.header, work.plan, portion, window);
  }
}

void run_round(const BlockWork& work, const Round& round, const Window& window) {
  Stopwatch stopwatch;
  std::vector<Parcel> parcels;
  work.ranks.all_do([&] { encode_round(work, round, window.data, parcels); });
  work.seconds.encode += stopwatch.lap();

  window.deliver(parcels, round.aggregators);
  parcels.clear();
  work.seconds.aggregate += stopwatch.lap();

  std::vector<std::uint32_t> sizes;
  Bytes zipped;
  ByteSpan payload;
  std::vector<std::uint64_t> places(round.portions.size());
  work.ranks.all_do([&] {
    if (round.own == nullptr) return;
    sizes = raw_sizes(work.header, *round.own);
    if (work.header.zip) zipped = zip_blocks(window.data, sizes, work.options.threads);
    payload = work.header.zip ? ByteSpan(zipped) : ByteSpan(window.data, round.own->bytes);
    places[round.own - round.portions.data()] = payload.size();
  });
  work.seconds.encode += stopwatch.lap();

  work.ranks.sum(places);
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = work.files.allot(round.portions[i], places[i]);
  }
  work.files.in_parts(1, [&](std::size_t /*part*/) {
    if (round.own != nullptr) {
      work.files.write_blocks(*round.own, places[round.own - round.portions.data()], sizes,
                              payload);
    }
    note_done(work, round.portions.back());
  });
  work.seconds.write += stopwatch.lap();
}

}  // namespace

void write_aggregated(const BlockWork& work) {
  const std::size_t count = work.plan.portions.size();
  std::int64_t largest = 0;
  for (std::size_t first = 0; first < count; first += work.ranks.size()) {
    const Portion* own = round_from(work, first).own;
    if (own != nullptr) largest = std::max(largest, own->bytes);
  }
  Stopwatch stopwatch;
  with_window(work.ranks, largest, [&](const Window& window) {
    work.seconds.aggregate += stopwatch.lap();
    for (std::size_t first = 0; first < count; first += work.ranks.size()) {
      run_round(work, round_from(work, first), window);
    }
    stopwatch.lap();
  });
  work.seconds.aggregate += stopwatch.lap();
}

void write_directly(const BlockWork& work) {
  Stopwatch stopwatch;
  Parcel parcel;
  work.files.in_parts(work.plan.portions.size(), [&](std::size_t i) {
    const Portion& portion = work.plan.portions[i];
    work.fields[portion.field].pack(work.header, work.plan, portion, parcel);
    work.seconds.encode += stopwatch.lap();
    const std::uint64_t offset = work.files.allot(portion, portion.bytes);
    if (static_cast<int>(i % work.ranks.size()) == work.ranks.rank()) {
      work.files.write_blocks(portion, offset, raw_sizes(work.header, portion), {});
    }
    work.files.write_runs(portion, offset, parcel);
    note_done(work, portion);
    work.seconds.write += stopwatch.lap();
  });
}

}  // namespace wavepatch::idx
